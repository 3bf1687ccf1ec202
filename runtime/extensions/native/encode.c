// Writes a value for JavaScript in the form that its declaration promises. PHP does not enforce doc comments, so this
// checks the value against its type on the way.
#include "../standard/utf8.h"
#include "wire.h"

#include <string.h>

// A type is a list of these, and the kinds are in the order of src/exports/prologue.ts.
enum { TYPE_KIND, TYPE_WORDS, TYPE_DETAIL, TYPE_CLASS, TYPE_REQUIRED };
enum {
    KIND_MIXED, // also the index of that type
    KIND_NULL,
    KIND_VOID,
    KIND_BOOL,
    KIND_INT,
    KIND_FLOAT,
    KIND_STRING,
    KIND_LITERAL, // the detail is its value
    KIND_ARRAY,
    KIND_LIST, // the detail is the type of its items, as for a map and a stream
    KIND_MAP,
    KIND_TUPLE, // the detail gives each field's type by name, as for a shape and data
    KIND_SHAPE,
    KIND_UNION, // the detail lists the types
    KIND_ENUM,
    KIND_DATE,
    KIND_DATA,
    KIND_OBJECT, // data of any class
    KIND_HANDLE,
    KIND_STREAM,
};

// What __ExportedObjects::sortOf() says of a class.
enum { SORT_PLAIN, SORT_DECLARED, SORT_EXPORTED, SORT_ENUM, SORT_DATE, SORT_SERIALIZABLE, SORT_TRAVERSABLE };
enum { FORM_BINARY = 1, FORM_BIGINT = 2 };
enum { KEY_SLOTS = 128, TEXT_LIMIT = 500 << 20 };

#define SAFE_INTEGER ((1LL << 53) - 1)

typedef enum {
    WRITTEN,
    OTHER_KIND, // nothing is written
    WRONG,      // further in; `problem` says where and how
    HOPELESS,   // likewise, and no other member of a union will do; or PHP code threw
} Outcome;

typedef struct {
    Builder out;
    int64_t form, depth;
    Value self;
    String *problem;
    Array *kept; // by id, the objects that the message hands out; or NULL
    String *keys[KEY_SLOTS];
} Encoder;

static int64_t last_id;

static Outcome write_value(Encoder *encoder, Value value, int64_t type);
static Outcome attempt(Encoder *encoder, Value value, int64_t type);

static COLD Outcome refuse(Encoder *encoder, Outcome outcome, OWNED String *problem) {
    encoder->problem = problem;
    return outcome;
}

static COLD Outcome refuse_under(Encoder *encoder, Outcome outcome, Value key) {
    if (outcome == HOPELESS) return outcome;
    String *inner = encoder->problem;
    encoder->problem = key.tag == TAG_INT ? string_printf("[%lld]%s", (long long)key.bits, inner->data)
                                          : string_printf("[\"%s\"]%s", as_string(key)->data, inner->data);
    string_release(inner);
    return outcome;
}

INLINED Outcome put(Encoder *encoder, char tag, const void *bytes, int64_t size) {
    char *out = builder_reserve(&encoder->out, 1 + size);
    *out = tag;
    memcpy(out + 1, bytes, size);
    encoder->out.length += 1 + size;
    return WRITTEN;
}

INLINED Outcome put_tag(Encoder *encoder, char tag) { return put(encoder, tag, "", 0); }
INLINED Outcome put_word(Encoder *encoder, char tag, int32_t word) { return put(encoder, tag, &word, sizeof word); }
INLINED Outcome put_double(Encoder *encoder, char tag, double number) { return put(encoder, tag, &number, 8); }

static bool is_safe(int64_t number) { return number >= -SAFE_INTEGER && number <= SAFE_INTEGER; }

static Outcome put_int(Encoder *encoder, int64_t number, int64_t form) {
    if (form & FORM_BIGINT || !is_safe(number)) return put(encoder, WIRE_BIGINT, &number, sizeof number);
    return number == (int32_t)number ? put_word(encoder, WIRE_INT, number) : put_double(encoder, WIRE_FLOAT, number);
}

static char tag_of_string(String *string, int64_t form) {
    if (form & FORM_BINARY) return WIRE_BYTES;
    const char *end = string->data + string->length, *rest = skip_ascii(string->data, end);
    return rest == end ? WIRE_ASCII : utf8_is_valid(rest, end) ? WIRE_TEXT : WIRE_BYTES;
}

static Outcome put_string(Encoder *encoder, char tag, String *string) {
    if (unlikely(string->length > (tag == WIRE_BYTES ? WIRE_SIZE_LIMIT : TEXT_LIMIT)))
        return refuse(encoder, HOPELESS, string_from_c(" holds a string over the limit: 500 MB of text, or 1 GB"));
    put_word(encoder, tag, string->length);
    bytes_copy(builder_reserve(&encoder->out, string->length), string->data, string->length);
    encoder->out.length += string->length;
    return WRITTEN;
}

static Outcome put_scalar(Encoder *encoder, Value value, int64_t form) {
    switch (value.tag) {
    case TAG_INT: return put_int(encoder, value.bits, form);
    case TAG_FLOAT: return put_double(encoder, WIRE_FLOAT, as_float(value));
    case TAG_STRING: return put_string(encoder, tag_of_string(as_string(value), form), as_string(value));
    case TAG_TRUE: return put_tag(encoder, WIRE_TRUE);
    case TAG_FALSE: return put_tag(encoder, WIRE_FALSE);
    default: return put_tag(encoder, WIRE_NULL);
    }
}

static Outcome put_key(Encoder *encoder, Value key) {
    if (key.tag == TAG_INT) {
        put_tag(encoder, (char)KEY_INT);
        return put_int(encoder, key.bits, 0);
    }
    String *name = as_string(key);
    uint8_t slot = string_hash(name) % KEY_SLOTS;
    // Two keys of a record that share a slot would otherwise push each other out in every row.
    for (int tries = 0; tries < 3 && encoder->keys[slot]; tries++, slot = (slot + 1) % KEY_SLOTS) {
        if (string_equals(encoder->keys[slot], name)) return put_tag(encoder, slot);
    }
    if (encoder->keys[slot] && string_equals(encoder->keys[slot], name)) return put_tag(encoder, slot);
    if (tag_of_string(name, 0) == WIRE_BYTES)
        return refuse(encoder, HOPELESS, string_from_c(" has a key that is not UTF-8 text"));
    if (encoder->keys[slot]) string_release(encoder->keys[slot]);
    encoder->keys[slot] = string_retain(name);
    put_tag(encoder, (char)KEY_NEW);
    return put_string(encoder, slot, name);
}

static void forget_keys(Encoder *encoder) {
    for (int slot = 0; slot < KEY_SLOTS; slot++) {
        if (encoder->keys[slot]) string_release(encoder->keys[slot]);
        encoder->keys[slot] = NULL;
    }
}

static COLD Outcome refuse_lacking(Encoder *encoder, Array *array, Array *required) {
    ARRAY_EACH(required, position) {
        Value key = array_key_at(required, position);
        if (array_get(array, key).tag != TAG_UNDEF) continue;
        String *name = value_to_string(key), *problem = string_printf(" lacks \"%s\"", name->data);
        string_release(name);
        return refuse(encoder, WRONG, problem);
    }
    return WRITTEN;
}

// An entry has the type that `record` gives its key, if any, and otherwise `item_type`.
static Outcome write_entries(Encoder *encoder, Array *array, bool is_list, Array *record, int64_t item_type) {
    Array *fields = record ? array_at(record, TYPE_DETAIL) : NULL;
    int64_t known_count = 0;
    Outcome outcome = put_word(encoder, is_list ? WIRE_LIST : WIRE_MAP, array->count);
    array_retain(array); // jsonSerialize() may change the place that it came from
    ARRAY_EACH(array, position) {
        Value key = array_key_at(array, position), field = fields ? array_get(fields, key) : UNDEF_VALUE;
        known_count += field.tag == TAG_INT;
        if (!is_list && (outcome = put_key(encoder, key)) != WRITTEN) break;
        outcome = write_value(encoder, array_value_at(array, position), field.tag == TAG_INT ? field.bits : item_type);
        if (likely(outcome == WRITTEN)) continue;
        refuse_under(encoder, outcome, key);
        break;
    }
    if (!is_list) put_tag(encoder, (char)KEY_END);
    if (outcome == WRITTEN && fields && known_count < fields->count)
        outcome = refuse_lacking(encoder, array, array_at(record, TYPE_REQUIRED));
    array_release(array);
    return outcome;
}

static int64_t sort_of(Value object) {
    static Array *sorts;
    if (!sorts) sorts = array_new_hash(0);
    int64_t class = as_object(object)->class->number;
    Value sort = array_get_int(sorts, class);
    if (sort.tag == TAG_UNDEF) array_set_int(sorts, class, sort = ASK(HELPER_OBJECTS, "sortOf", object));
    return sort.bits;
}

static COLD Outcome refuse_opaque(Encoder *encoder, Value value) {
    const char *name = value.tag == TAG_OBJECT ? as_object(value)->class->name->data : "resource";
    return refuse(encoder, WRONG, string_printf(" of type %s cannot be returned to JavaScript", name));
}

// Refuses what keeps its content anywhere but in public properties, and would arrive empty.
static Outcome write_properties(Encoder *encoder, Value object, Array *record) {
    Array *properties = object_variables(as_object(object), NULL);
    bool is_opaque = !pending_exception && !properties->count && sort_of(object) == SORT_PLAIN;
    Outcome outcome = pending_exception ? HOPELESS
                      : is_opaque       ? refuse_opaque(encoder, object)
                                        : write_entries(encoder, properties, false, record, KIND_MIXED);
    array_discard(properties);
    return outcome;
}

static void put_kept(Encoder *encoder, char tag, OWNED Value object) {
    if (!encoder->kept) encoder->kept = array_new_hash(0);
    array_set_int(encoder->kept, ++last_id, object);
    put_double(encoder, tag, last_id);
}

static Outcome write_handle(Encoder *encoder, Value object, int64_t declared_class) {
    if (encoder->self.tag == TAG_OBJECT && encoder->self.bits == object.bits) return put_tag(encoder, WIRE_SELF);
    Value classes = ASK(HELPER_HANDLES, "classesOf", object, int_value(declared_class));
    if (pending_exception) return HOPELESS;
    put_kept(encoder, WIRE_HANDLE, value_retain(object));
    builder_add_string(&encoder->out, as_string(classes));
    value_release(classes);
    return WRITTEN;
}

static Outcome write_date(Encoder *encoder, Value date) {
    Value time = ASK(HELPER_OBJECTS, "timeOf", date);
    if (pending_exception) return HOPELESS;
    if (time.tag == TAG_FLOAT) return put_double(encoder, WIRE_DATE, as_float(time));
    return refuse(encoder, WRONG, string_from_c(" is outside the range of a Date"));
}

static BORROWED Value case_value(Object *enum_case) {
    return enum_case->slots[enum_case->class->declaration->backing_type ? ENUM_VALUE : ENUM_NAME];
}

static COLD Outcome refuse_depth(Encoder *encoder) {
    return refuse(encoder, HOPELESS, string_printf(" contains itself, or is nested over %d deep", WIRE_DEPTH_LIMIT));
}

// An object where its class is not what the type names.
static Outcome write_stand_in(Encoder *encoder, Value object, int64_t type, int64_t kind) {
    bool takes_any = kind == KIND_MIXED || kind == KIND_OBJECT, takes_array = kind >= KIND_ARRAY && kind <= KIND_SHAPE;
    Value stand_in;
    switch (sort_of(object)) {
    case SORT_EXPORTED: return takes_any ? write_handle(encoder, object, -1) : OTHER_KIND;
    case SORT_DATE: return takes_any ? write_date(encoder, object) : OTHER_KIND;
    case SORT_ENUM: return kind == KIND_ENUM ? OTHER_KIND : attempt(encoder, case_value(as_object(object)), type);
    case SORT_SERIALIZABLE: stand_in = method_call(as_object(object), LITERAL("jsonSerialize"), 0, NULL); break;
    case SORT_TRAVERSABLE:
        if (!takes_array) return takes_any ? refuse_opaque(encoder, object) : OTHER_KIND;
        stand_in = ASK(HELPER_OBJECTS, "collect", object, bool_value(kind == KIND_MAP));
        break;
    default: return takes_any ? write_properties(encoder, object, NULL) : OTHER_KIND;
    }
    bool is_itself = stand_in.tag == TAG_OBJECT && stand_in.bits == object.bits;
    encoder->depth++;
    Outcome outcome = pending_exception                   ? HOPELESS
                      : encoder->depth > WIRE_DEPTH_LIMIT ? refuse_depth(encoder)
                      : !is_itself                        ? attempt(encoder, stand_in, takes_any ? KIND_MIXED : type)
                      : takes_any                         ? write_properties(encoder, object, NULL)
                                                          : OTHER_KIND;
    encoder->depth--;
    value_release(stand_in);
    return outcome;
}

static Outcome attempt_object(Encoder *encoder, Value object, int64_t type, Array *row, int64_t kind) {
    int64_t class_index = array_get_int(row, TYPE_CLASS).bits;
    Class *class = wire_class(class_index, false);
    if (kind == KIND_STREAM) {
        Value stream =
            ASK(HELPER_STREAMS, "tryOpen", object, array_get_int(row, TYPE_DETAIL), int_value(encoder->form));
        if (stream.tag != TAG_OBJECT) return pending_exception ? HOPELESS : OTHER_KIND;
        put_kept(encoder, WIRE_STREAM, stream);
        return WRITTEN;
    }
    if (!class || !class_is(as_object(object)->class, class)) return write_stand_in(encoder, object, type, kind);
    switch (kind) {
    case KIND_ENUM: return put_scalar(encoder, case_value(as_object(object)), 0);
    case KIND_DATE: return write_date(encoder, object);
    case KIND_HANDLE: return write_handle(encoder, object, class_index);
    default: return write_properties(encoder, object, row);
    }
}

// PHP has one kind of array, so a list will do wherever a map is declared.
static Outcome attempt_array(Encoder *encoder, Array *array, Array *row, int64_t kind) {
    if ((kind == KIND_LIST || kind == KIND_TUPLE) && !array_is_list(array)) return OTHER_KIND;
    switch (kind) {
    case KIND_MIXED:
    case KIND_ARRAY: return write_entries(encoder, array, array_is_list(array), NULL, KIND_MIXED);
    case KIND_LIST:
    case KIND_MAP: return write_entries(encoder, array, kind == KIND_LIST, NULL, array_get_int(row, TYPE_DETAIL).bits);
    case KIND_TUPLE:
    case KIND_SHAPE: return write_entries(encoder, array, kind == KIND_TUPLE, row, KIND_MIXED);
    default: return OTHER_KIND;
    }
}

// The first member that fits is taken.
static Outcome attempt_union(Encoder *encoder, Value value, Array *members) {
    int64_t length = encoder->out.length, id_before = last_id;
    String *first_problem = NULL;
    Outcome outcome = OTHER_KIND;
    ARRAY_EACH(members, position) {
        outcome = attempt(encoder, value, array_value_at(members, position).bits);
        if (outcome == WRITTEN || outcome == HOPELESS) break;
        if (outcome == OTHER_KIND) continue;
        if (first_problem) string_release(encoder->problem);
        else first_problem = encoder->problem;
        encoder->problem = NULL;
        encoder->out.length = length;
        forget_keys(encoder);
        for (int64_t id = last_id; id > id_before && encoder->kept; id--) array_remove(encoder->kept, int_value(id));
    }
    if (!first_problem) return outcome;
    if (outcome != WRITTEN && outcome != HOPELESS) return refuse(encoder, WRONG, first_problem);
    string_release(first_problem);
    return outcome;
}

static Outcome attempt_scalar(Encoder *encoder, Value value, Array *row, int64_t kind) {
    int64_t form = encoder->form;
    switch (kind) {
    case KIND_MIXED: return put_scalar(encoder, value, form);
    case KIND_NULL: return value.tag == TAG_NULL ? put_tag(encoder, WIRE_NULL) : OTHER_KIND;
    case KIND_BOOL: return value.tag == TAG_TRUE || value.tag == TAG_FALSE ? put_scalar(encoder, value, 0) : OTHER_KIND;
    case KIND_FLOAT:
        return value.tag == TAG_FLOAT || (value.tag == TAG_INT && is_safe(value.bits)) ? put_scalar(encoder, value, 0)
                                                                                       : OTHER_KIND;
    case KIND_LITERAL:
        return value_identical(value, array_get_int(row, TYPE_DETAIL)) ? put_scalar(encoder, value, 0) : OTHER_KIND;
    case KIND_INT:
        if (value.tag != TAG_INT) return OTHER_KIND;
        if (likely(is_safe(value.bits) || form & FORM_BIGINT)) return put_int(encoder, value.bits, form);
        return refuse(encoder, WRONG,
                      string_printf(" is %lld, which a number cannot hold exactly; use #[Native\\Export(bigint: true)]",
                                    (long long)value.bits));
    case KIND_STRING: {
        if (value.tag != TAG_STRING) return OTHER_KIND;
        char tag = tag_of_string(as_string(value), form);
        if (likely(tag != WIRE_BYTES || form & FORM_BINARY)) return put_string(encoder, tag, as_string(value));
        return refuse(encoder, WRONG, string_from_c(" is not UTF-8 text; use #[Native\\Export(binary: true)]"));
    }
    default: return OTHER_KIND;
    }
}

static Outcome attempt(Encoder *encoder, Value value, int64_t type) {
    Array *row = array_at(wire_schema.types, type);
    int64_t kind = array_get_int(row, TYPE_KIND).bits;
    if (kind == KIND_UNION) return attempt_union(encoder, value, array_at(row, TYPE_DETAIL));
    if (kind == KIND_VOID) return put_tag(encoder, WIRE_ABSENT);
    if (value.tag < TAG_ARRAY) return attempt_scalar(encoder, value, row, kind);
    if (value.tag == TAG_ARRAY) return attempt_array(encoder, as_array(value), row, kind);
    if (value.tag != TAG_OBJECT) return refuse_opaque(encoder, value);
    Outcome outcome = attempt_object(encoder, value_retain(value), type, row, kind);
    value_release(value);
    return pending_exception ? HOPELESS : outcome;
}

static COLD Outcome refuse_kind(Encoder *encoder, Value value, int64_t type) {
    Value found = ASK(HELPER_OBJECTS, "describe", value);
    if (pending_exception) return HOPELESS;
    String *wanted = as_string(array_get_int(array_at(wire_schema.types, type), TYPE_WORDS));
    String *problem = string_printf(" must be of type %s, %s returned", wanted->data, as_string(found)->data);
    value_release(found);
    return refuse(encoder, WRONG, problem);
}

static Outcome write_value(Encoder *encoder, Value value, int64_t type) {
    if (unlikely(encoder->depth > WIRE_DEPTH_LIMIT)) return refuse_depth(encoder);
    encoder->depth++;
    Outcome outcome = attempt(encoder, value, type);
    encoder->depth--;
    if (unlikely(outcome == WRITTEN && encoder->out.length > WIRE_SIZE_LIMIT))
        return refuse(encoder, HOPELESS, string_from_c(" is over the limit of 1 GB"));
    return unlikely(outcome == OTHER_KIND) ? refuse_kind(encoder, value, type) : outcome;
}

Value php___wire_encode(int64_t kind, double loan_id, Value value, int64_t type, int64_t form, Value self) {
    Encoder encoder = {.form = form, .self = self};
    put_double(&encoder, kind, loan_id);
    bool is_written = write_value(&encoder, value, type) == WRITTEN;
    forget_keys(&encoder);
    if (is_written && encoder.kept) value_release(ASK(HELPER_OBJECTS, "keepAll", array_value(encoder.kept)));
    if (encoder.kept) array_release(encoder.kept);
    if (is_written) return string_value(builder_finish(&encoder.out));
    builder_discard(&encoder.out);
    Value problem = string_value(encoder.problem ?: string_from_c(""));
    return array_value(op_array_from_list(&problem, 1));
}
