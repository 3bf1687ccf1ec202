// var_dump(), debug_zval_dump(), print_r() and var_export().
//
// A container is marked while it is being printed, and held, since __debugInfo() and error handlers can run meanwhile.
#include "core/members.h"
#include "core/lazy.h"
#include "variables.h"

PropertyName property_name_of(String *key) {
    PropertyName plain = {key->data, key->length, NULL};
    if (key->length < 3 || key->data[0] != 0) return plain;
    // The name of an anonymous class has a zero byte of its own.
    const char *end = memchr(key->data + 1, 0, (size_t)key->length - 1);
    if (!end) return plain;
    const char *second = memchr(end + 1, 0, (size_t)(string_end(key) - end - 1));
    const char *name = (second ? second : end) + 1;
    return (PropertyName){name, string_end(key) - name, key->data + 1};
}

static bool enter(Value container) {
    op_stack_check();
    if (container.tag == TAG_ARRAY ? as_array(container)->flags & ARRAY_VISITING
                                   : as_object(container)->flags & OBJECT_VISITING)
        return false;
    if (container.tag == TAG_ARRAY) as_array(container)->flags |= ARRAY_VISITING;
    else as_object(container)->flags |= OBJECT_VISITING;
    value_retain(container);
    return true;
}

static void leave(Value container) {
    if (container.tag == TAG_ARRAY) as_array(container)->flags &= ~ARRAY_VISITING;
    else as_object(container)->flags &= ~OBJECT_VISITING;
    value_release(container);
}

static void flush(Builder *out) {
    int64_t length = out->length;
    out->length = 0;
    if (length) output_write(out->string->data, length);
}

static void print_and_discard(Builder *out) {
    flush(out);
    builder_discard(out);
}

static void add_case_name(Builder *out, Object *object) {
    builder_printf(out, "%s::%s", object->class->name->data, as_string(object->slots[ENUM_NAME])->data);
}

// `quote` is what surrounds names.
INLINED void add_key(Builder *out, Value key, bool is_property, const char *quote) {
    builder_add_byte(out, '[');
    if (key.tag == TAG_INT) {
        builder_add_int(out, key.bits);
    } else {
        String *text = as_string(key);
        PropertyName name = is_property ? property_name_of(text) : (PropertyName){text->data, text->length, NULL};
        builder_add_c(out, quote);
        builder_add(out, name.bytes, name.length);
        builder_add_c(out, quote);
        if (name.owner && *name.owner == '*') builder_add_c(out, ":protected");
        else if (name.owner) builder_printf(out, ":%s%s%s:private", quote, name.owner, quote);
    }
    builder_add_byte(out, ']');
}

typedef struct {
    Builder out;
    bool shows_counts;
} Dump;

static void dump_value(Dump *dump, Value value, int64_t indent, int64_t own_counts);

static void dump_label(Dump *dump, Value key, bool is_property, int64_t indent) {
    builder_repeat(&dump->out, ' ', indent);
    add_key(&dump->out, key, is_property, "\"");
    builder_add_c(&dump->out, "=>\n");
}

static void dump_count(Dump *dump, uint32_t count, const char *before_brace) {
    if (!dump->shows_counts) builder_add_c(&dump->out, before_brace);
    else if (count >= IMMORTAL_COUNT / 2) builder_printf(&dump->out, " interned%s", before_brace);
    else builder_printf(&dump->out, " refcount(%u)", count);
}

static void dump_array(Dump *dump, Array *array, int64_t indent, uint32_t count) {
    builder_add_c(&dump->out, "array(");
    builder_add_int(&dump->out, array->count);
    builder_add_byte(&dump->out, ')');
    if (dump->shows_counts && array->kind != ARRAY_HASH && array->count) builder_add_c(&dump->out, " packed");
    dump_count(dump, count, " ");
    builder_add_c(&dump->out, "{\n");
    ARRAY_EACH(array, position) {
        dump_label(dump, array_key_at(array, position), false, indent + 2);
        dump_value(dump, array_raw_at(array, position), indent + 2, 0);
    }
}

// Shows the typed properties from `slot` on that have no value, up to one that has, and gives the slot after that.
static int64_t dump_uninitialized(Dump *dump, Object *object, int64_t slot, int64_t indent) {
    Class *class = object->class;
    if (class->magic[MAGIC_DEBUG_INFO] || behind_proxies(object) != object) return slot;
    for (; slot < class->slot_count; slot++) {
        Property *property = class->slot_properties[slot];
        if (property->flags & IS_HIDDEN) continue;
        if (object->slots[slot].tag != TAG_UNDEF) return slot + 1;
        if (!property->type) continue;
        dump_label(dump, string_value(property_key(property)), true, indent);
        builder_repeat(&dump->out, ' ', indent);
        builder_printf(&dump->out, "uninitialized(%s)\n", property->type->text->data);
    }
    return slot;
}

static void dump_object(Dump *dump, Object *object, int64_t indent, uint32_t count) {
    flush(&dump->out);
    Array *properties = object_debug_info(object);
    if (is_lazy(object)) builder_printf(&dump->out, "lazy %s ", lazy_hooks->kind(object));
    builder_printf(&dump->out, "object(%s)#%u (%u)", object->class->name->data, (unsigned)object->handle,
                   properties->count);
    dump_count(dump, count, " ");
    builder_add_c(&dump->out, "{\n");
    int64_t slot = 0;
    ARRAY_EACH(properties, position) {
        slot = dump_uninitialized(dump, object, slot, indent + 2);
        dump_label(dump, array_key_at(properties, position), true, indent + 2);
        dump_value(dump, array_raw_at(properties, position), indent + 2, properties->refcount == 1);
    }
    dump_uninitialized(dump, object, slot, indent + 2);
    array_release(properties);
}

static void dump_leaf(Dump *dump, Value value, uint32_t count) {
    Builder *out = &dump->out;
    switch (value.tag) {
    case TAG_FALSE: return builder_add_c(out, "bool(false)");
    case TAG_TRUE: return builder_add_c(out, "bool(true)");
    case TAG_INT:
        builder_add_c(out, "int(");
        builder_add_int(out, value.bits);
        return builder_add_byte(out, ')');
    case TAG_FLOAT:
        builder_add_c(out, "float(");
        builder_add_float(out, as_float(value), ini_serialize_precision);
        return builder_add_byte(out, ')');
    case TAG_STRING:
        builder_add_c(out, "string(");
        builder_add_int(out, as_string(value)->length);
        builder_add_c(out, ") \"");
        builder_add_string(out, as_string(value));
        builder_add_byte(out, '"');
        return dump_count(dump, count, "");
    case TAG_RESOURCE:
        builder_printf(out, "resource(%lld) of type (%s)", (long long)as_resource(value)->id,
                       as_resource(value)->type_name);
        return dump_count(dump, count, "");
    case TAG_OBJECT:
        builder_add_c(out, "enum(");
        add_case_name(out, as_object(value));
        return builder_add_byte(out, ')');
    default: builder_add_c(out, "NULL");
    }
}

// `own_counts` is how many counts of the value belong to a temporary list of properties.
static void dump_value(Dump *dump, Value value, int64_t indent, int64_t own_counts) {
    Builder *out = &dump->out;
    if (out->length > 1 << 16) flush(out);
    builder_repeat(out, ' ', indent);
    uint32_t count = value.tag >= TAG_STRING ? ((Counted *)value.bits)->refcount - (uint32_t)own_counts : 0;
    const char *sign = value.tag == TAG_REF && count > 1 ? "&" : "";
    if (value.tag == TAG_REF && dump->shows_counts) {
        builder_printf(out, "reference refcount(%u) {\n", count);
        dump_value(dump, as_ref(value)->value, indent + 2, 0);
    } else {
        value = value_deref(value);
        if ((value.tag != TAG_ARRAY && value.tag != TAG_OBJECT) || (is_enum_case(value) && !dump->shows_counts)) {
            builder_add_c(out, sign);
            dump_leaf(dump, value, count);
            return builder_add_byte(out, '\n');
        }
        if (!enter(value)) return builder_add_c(out, "*RECURSION*\n");
        builder_add_c(out, sign);
        if (value.tag == TAG_ARRAY) dump_array(dump, as_array(value), indent, count);
        else dump_object(dump, as_object(value), indent, count);
        leave(value);
    }
    builder_repeat(out, ' ', indent);
    builder_add_c(out, "}\n");
}

static void dump_all(Value first, Array *others, bool shows_counts) {
    Dump dump = {.shows_counts = shows_counts};
    dump_value(&dump, first, 0, 0);
    ARRAY_EACH(others, position) dump_value(&dump, array_value_at(others, position), 0, 0);
    print_and_discard(&dump.out);
}

void php_var_dump(Value value, Array *values) { dump_all(value, values, false); }
void php_debug_zval_dump(Value value, Array *values) { dump_all(value, values, true); }

static void print_value(Builder *out, Value value, int64_t indent) {
    if (value.tag == TAG_INT) return builder_add_int(out, value.bits);
    if (value.tag != TAG_ARRAY && value.tag != TAG_OBJECT) {
        String *text = string_of_value(value);
        builder_add_string(out, text);
        return string_release(text);
    }
    bool is_object = value.tag == TAG_OBJECT;
    if (!is_object) builder_add_c(out, "Array");
    else builder_printf(out, is_enum_case(value) ? "%s Enum" : "%s Object", value_type_name(value));
    if (is_enum_case(value) && as_object(value)->class->declaration->backing_type)
        builder_printf(out, ":%s", value_type_name(as_object(value)->slots[ENUM_VALUE]));
    builder_add_byte(out, '\n');
    if (!enter(value)) return builder_add_c(out, " *RECURSION*");
    Array *entries = is_object ? object_debug_info(as_object(value)) : array_retain(as_array(value));
    builder_repeat(out, ' ', indent);
    builder_add_c(out, "(\n");
    ARRAY_EACH(entries, position) {
        builder_repeat(out, ' ', indent + 4);
        add_key(out, array_key_at(entries, position), is_object, "");
        builder_add_c(out, " => ");
        print_value(out, array_value_at(entries, position), indent + 8);
        builder_add_byte(out, '\n');
    }
    builder_repeat(out, ' ', indent);
    builder_add_c(out, ")\n");
    array_release(entries);
    leave(value);
}

Value php_print_r(Value value, bool returns) {
    Builder out = {0};
    print_value(&out, value, 0);
    if (returns) return string_value(builder_finish(&out));
    print_and_discard(&out);
    return TRUE_VALUE;
}

static void export_bytes(Builder *out, const char *bytes, int64_t length) {
    builder_add_byte(out, '\'');
    for (const char *end = bytes + length; bytes < end; bytes++) {
        if (*bytes == '\'' || *bytes == '\\') builder_add_byte(out, '\\');
        if (*bytes) builder_add_byte(out, *bytes);
        else builder_add_c(out, "' . \"\\0\" . '");
    }
    builder_add_byte(out, '\'');
}

static void export_scalar(Builder *out, Value value) {
    int64_t start = out->length;
    switch (value.tag) {
    case TAG_FALSE: return builder_add_c(out, "false");
    case TAG_TRUE: return builder_add_c(out, "true");
    case TAG_INT:
        return value.bits == INT64_MIN ? builder_add_c(out, "-9223372036854775807-1")
                                       : builder_add_int(out, value.bits);
    case TAG_FLOAT:
        builder_add_float(out, as_float(value), ini_serialize_precision);
        if (php_is_finite(as_float(value)) && !memchr(out->string->data + start, '.', (size_t)(out->length - start)))
            builder_add_c(out, ".0");
        return;
    case TAG_STRING: return export_bytes(out, as_string(value)->data, as_string(value)->length);
    default: builder_add_c(out, "NULL");
    }
}

static void export_value(Builder *out, Value value, int64_t indent);

// `class` is NULL for an array. The int keys that a builtin container shows are indexes, and not names.
static void export_entries(Builder *out, Array *entries, int64_t indent, Class *class) {
    bool are_properties = class;
    ARRAY_EACH(entries, position) {
        builder_repeat(out, ' ', indent + 2 + are_properties);
        Value key = array_key_at(entries, position);
        if (key.tag == TAG_INT) {
            if (class && !class->magic[MAGIC_PROPERTIES]) builder_printf(out, "'%lld'", (long long)key.bits);
            else builder_add_int(out, key.bits);
        } else if (are_properties) {
            PropertyName name = property_name_of(as_string(key));
            export_bytes(out, name.bytes, name.length);
        } else {
            export_scalar(out, key);
        }
        builder_add_c(out, " => ");
        export_value(out, array_value_at(entries, position), indent + 2);
        builder_add_c(out, ",\n");
    }
    builder_repeat(out, ' ', indent);
}

static void export_object(Builder *out, Object *object, int64_t indent) {
    bool is_plain = object->class == &class_stdClass;
    if (!is_plain) builder_add_byte(out, '\\');
    if (object->class->flags & IS_ENUM) return add_case_name(out, object);
    if (!is_plain) builder_add_string(out, object->class->name);
    builder_add_c(out, is_plain ? "(object) array(\n" : "::__set_state(array(\n");
    Array *properties = object_exported(object);
    export_entries(out, properties, indent, object->class);
    array_release(properties);
    builder_add_c(out, is_plain ? ")" : "))");
}

static void export_value(Builder *out, Value value, int64_t indent) {
    if (value.tag != TAG_ARRAY && value.tag != TAG_OBJECT) return export_scalar(out, value);
    if (!enter(value)) {
        builder_add_c(out, "NULL");
        return raise_error(E_WARNING, "var_export does not handle circular references");
    }
    if (indent) builder_add_byte(out, '\n');
    builder_repeat(out, ' ', indent);
    if (value.tag == TAG_OBJECT) {
        export_object(out, as_object(value), indent);
    } else {
        builder_add_c(out, "array (\n");
        export_entries(out, as_array(value), indent, NULL);
        builder_add_byte(out, ')');
    }
    leave(value);
}

Value php_var_export(Value value, bool returns) {
    Builder out = {0};
    export_value(&out, value, 0);
    if (returns) return string_value(builder_finish(&out));
    print_and_discard(&out);
    return NULL_VALUE;
}
