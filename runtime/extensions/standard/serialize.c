// serialize(). Values are numbered as they are written, so that an object or a reference met again is just its number.
#include "core/digits.h"
#include "core/members.h"
#include "core/lazy.h"
#include "variables.h"

typedef struct {
    Array *numbers; // by address; -1 for an object that was written as null
    Array *held;    // so that no address is used twice
    int64_t count;
} Numbering;

// While Serializable::serialize() runs, calls to serialize() continue the numbering of the outer one.
static Numbering *shared_numbering;

static void write_value(Builder *out, Numbering *numbering, Value value);

INLINED void write_head(Builder *out, char type, int64_t number, char end) {
    char *text = builder_reserve(out, INT_TEXT_SIZE + 3);
    text[0] = type;
    text[1] = ':';
    int64_t length = int_text_length(number);
    int_text_before(text + 2 + length, number);
    text[length + 2] = end;
    out->length += length + 3;
}

static void write_quoted(Builder *out, char type, String *text, char end) {
    write_head(out, type, text->length, ':');
    char *target = builder_reserve(out, text->length + 3);
    *target++ = '"';
    target = bytes_copy(target, text->data, text->length);
    target[0] = '"';
    target[1] = end;
    out->length += text->length + 3;
}

// An array can hold itself through a reference that nothing else shares, which gets no number. That is written as null.
static void write_referenced_array(Builder *out, Numbering *numbering, Array *outer, Array *nested) {
    if (unlikely(nested == outer || nested->flags & ARRAY_VISITING)) return write_value(out, numbering, NULL_VALUE);
    array_retain(nested)->flags |= ARRAY_VISITING;
    write_value(out, numbering, array_value(nested));
    nested->flags &= ~ARRAY_VISITING;
    array_release(nested);
}

static void write_entries(Builder *out, Numbering *numbering, Array *entries, bool are_names) {
    op_stack_check();
    builder_add_int(out, entries->count);
    builder_add_c(out, ":{");
    array_retain(entries);
    ARRAY_EACH(entries, position) {
        Value key = array_key_at(entries, position);
        if (key.tag == TAG_INT && !are_names) {
            write_head(out, 'i', key.bits, ';');
        } else if (key.tag == TAG_STRING) {
            write_quoted(out, 's', as_string(key), ';');
        } else {
            String *name = string_of_value(key);
            write_quoted(out, 's', name, ';');
            string_release(name);
        }
        Value value = array_stored_at(entries, position);
        bool is_unshared_array = value.tag == TAG_ARRAY && array_raw_at(entries, position).tag == TAG_REF;
        if (unlikely(is_unshared_array)) write_referenced_array(out, numbering, entries, as_array(value));
        else write_value(out, numbering, value);
        if (unlikely(pending_exception)) break;
    }
    array_release(entries);
    builder_add_byte(out, '}');
}

// Adds the property that __sleep() names: a public one, or else a private one of the class, or else a protected one.
static void add_sleeping_property(Array *chosen, Array *properties, Class *class, String *name) {
    Value zero = string_value(string_of_byte(0)),
          owners[] = {NULL_VALUE, string_value(class->name), string_value(string_of_byte('*'))};
    for (int attempt = 0; attempt < 3; attempt++) {
        String *mangled =
            attempt ? op_concat((Value[]){zero, owners[attempt], zero, string_value(name)}, 4) : string_retain(name);
        Value key = string_to_key(mangled), value = array_get(properties, key);
        if (value.tag != TAG_UNDEF && array_find(chosen, key) >= 0)
            raise_builtin_error(E_WARNING, "\"%s\" is returned from __sleep() multiple times", name->data);
        else if (value.tag != TAG_UNDEF) array_set(chosen, key, value_retain(value));
        string_release(mangled);
        if (value.tag != TAG_UNDEF) return;
    }
    Property *property = names_find(&class->properties, name);
    if (property && property->type && property->slot >= 0) return;
    raise_builtin_error(E_WARNING, "\"%s\" returned as member variable from __sleep() but does not exist", name->data);
}

static COLD void warn_about_sleep(Class *class) {
    raise_builtin_error(
        E_WARNING, "%s::__sleep() should return an array only containing the names of instance-variables to serialize",
        class->name->data);
}

// Empty if it throws.
static Array *stored_properties(Object *object) {
    if (is_lazy(object)) object = lazy_hooks->to_serialize(object);
    return object ? object_to_array(object) : array_new(0);
}

static Array *sleeping_properties(Object *object, Function *sleep) {
    Value names = callee_call(callee_of(sleep, object), 0, NULL);
    if (names.tag != TAG_ARRAY) {
        if (!pending_exception) warn_about_sleep(object->class);
        value_release(names);
        return NULL;
    }
    Array *properties = stored_properties(object), *chosen = array_new_hash(as_array(names)->count);
    ARRAY_EACH(as_array(names), position) {
        Value given = array_value_at(as_array(names), position);
        if (given.tag != TAG_STRING) warn_about_sleep(object->class);
        String *name = string_of_value(given);
        if (!pending_exception) add_sleeping_property(chosen, properties, object->class, name);
        string_release(name);
    }
    array_release(properties);
    value_release(names);
    return chosen;
}

static void write_custom(Builder *out, Numbering *numbering, Object *object) {
    shared_numbering = numbering;
    Value data = method_call(object, LITERAL("serialize"), 0, NULL);
    shared_numbering = NULL;
    if (data.tag == TAG_STRING) {
        write_quoted(out, 'C', object->class->name, ':');
        builder_printf(out, "%lld:{", (long long)as_string(data)->length);
        builder_add_string(out, as_string(data));
        builder_add_byte(out, '}');
    } else if (data.tag == TAG_NULL) {
        array_set_int(numbering->numbers, (int64_t)object / 8, int_value(-1));
        builder_add_c(out, "N;");
    } else {
        throw_error(&class_Exception, "%s::serialize() must return a string or NULL", object->class->name->data);
    }
    value_release(data);
}

static void write_object(Builder *out, Numbering *numbering, Object *object) {
    Class *class = object->class;
    if (forbids_serializing(class))
        return throw_error(&class_Exception, "Serialization of '%s' is not allowed", class->name->data);
    if (class->flags & IS_ENUM) {
        String *name = op_concat(
            (Value[]){string_value(class->name), string_value(string_of_byte(':')), object->slots[ENUM_NAME]}, 3);
        write_quoted(out, 'E', name, ';');
        return string_release(name);
    }
    Function *describe = class_method(class, LITERAL("__serialize")), *sleep = class_method(class, LITERAL("__sleep"));
    if (!describe && class_is(class, &class_Serializable)) return write_custom(out, numbering, object);
    Array *entries;
    if (describe) {
        Value data = callee_call(callee_of(describe, object), 0, NULL);
        entries = data.tag == TAG_ARRAY ? as_array(data) : NULL;
        if (!entries && !pending_exception)
            throw_error(&class_TypeError, "%s::__serialize() must return an array", class->name->data);
        if (!entries) value_release(data);
    } else if (class == &class___PHP_Incomplete_Class) {
        entries = array_retain(as_array(object->slots[INCOMPLETE_MEMBERS]));
    } else {
        entries = sleep ? sleeping_properties(object, sleep) : stored_properties(object);
    }
    if (!entries) return builder_add_c(out, "N;");
    bool has_lost_class = class == &class___PHP_Incomplete_Class && object->slots[INCOMPLETE_NAME].tag == TAG_STRING;
    write_quoted(out, 'O', has_lost_class ? as_string(object->slots[INCOMPLETE_NAME]) : class->name, ':');
    write_entries(out, numbering, entries, !describe);
    array_release(entries);
}

// Numbers the value. If it has a number already, writes that instead. A reference to an object counts as the object.
INLINED bool write_repetition(Builder *out, Numbering *numbering, Value value) {
    bool is_reference = value.tag == TAG_REF;
    numbering->count++;
    if (value_deref(value).tag == TAG_OBJECT) value = value_deref(value);
    else if (!is_reference) return false;
    Value *number = array_slot(numbering->numbers, int_value(value.bits / 8));
    if (number->tag == TAG_NULL) {
        *number = int_value(numbering->count);
        array_push(numbering->held, value_retain(value));
        return false;
    }
    if (number->bits < 0) builder_add_c(out, "N;");
    else write_head(out, is_reference ? 'R' : 'r', number->bits, ';');
    numbering->count -= is_reference && number->bits > 0;
    return true;
}

static void write_value(Builder *out, Numbering *numbering, Value value) {
    if (write_repetition(out, numbering, value)) return;
    value = value_deref(value);
    switch (value.tag) {
    case TAG_NULL: return builder_add_c(out, "N;");
    case TAG_FALSE:
    case TAG_TRUE: return write_head(out, 'b', value.tag == TAG_TRUE, ';');
    case TAG_INT: return write_head(out, 'i', value.bits, ';');
    case TAG_FLOAT:
        builder_add_c(out, "d:");
        builder_add_float(out, as_float(value), ini_serialize_precision);
        return builder_add_byte(out, ';');
    case TAG_STRING: return write_quoted(out, 's', as_string(value), ';');
    case TAG_ARRAY: builder_add_c(out, "a:"); return write_entries(out, numbering, as_array(value), false);
    case TAG_OBJECT: return write_object(out, numbering, as_object(value));
    default: builder_add_c(out, "i:0;");
    }
}

static Numbering numbering_new(void) { return (Numbering){array_new_hash(0), array_new(0), 0}; }

static void numbering_release(Numbering *numbering) {
    array_release(numbering->numbers);
    array_release(numbering->held);
}

// `own` is used unless an outer call is under way.
static String *text_of(Value value, Numbering *own) {
    Numbering *outer = shared_numbering;
    Builder out = {0};
    shared_numbering = NULL;
    write_value(&out, outer ? outer : own, value);
    shared_numbering = outer;
    return builder_finish(&out);
}

String *php_serialize(Value value) {
    Numbering own = numbering_new();
    String *text = text_of(value, &own);
    numbering_release(&own);
    return text;
}

Array *php___serialize_parts(Array *values) {
    Numbering own = numbering_new();
    Array *parts = array_new(values->count);
    ARRAY_EACH(values, position) {
        if (pending_exception) break;
        array_push(parts, string_value(text_of(array_value_at(values, position), &own)));
    }
    numbering_release(&own);
    return parts;
}
