// Reads a message from JavaScript, which has checked the values against their types.
//
// After PHP code has thrown, the rest is still read, without running any more, so that every loan in it is given back.
#include "core/members.h"
#include "wire.h"

#include <string.h>

typedef struct {
    const char *at, *end;
    int64_t depth;
    bool is_damaged;
    int key_count;
    Value keys[KEY_END];
} Decoder;

static Value read_value(Decoder *decoder);

static COLD Value damaged(Decoder *decoder) {
    if (!decoder->is_damaged) throw_error(&class_Error, "The message from JavaScript arrived damaged");
    decoder->is_damaged = true;
    decoder->at = decoder->end;
    return NULL_VALUE;
}

// Leaves the target alone if the message ends first.
INLINED void read_into(Decoder *decoder, void *target, int64_t size) {
    if (unlikely(decoder->end - decoder->at < size)) {
        damaged(decoder);
        return;
    }
    memcpy(target, decoder->at, size);
    decoder->at += size;
}

#define READ(Type, decoder, otherwise)                                                                                 \
    ({                                                                                                                 \
        Type number = otherwise;                                                                                       \
        read_into(decoder, &number, sizeof number);                                                                    \
        number;                                                                                                        \
    })

// Of things that take at least a byte each.
static int64_t read_count(Decoder *decoder) {
    int64_t count = READ(uint32_t, decoder, 0);
    if (likely(count <= decoder->end - decoder->at)) return count;
    damaged(decoder);
    return 0;
}

static Value read_bytes(Decoder *decoder) {
    int64_t length = read_count(decoder);
    String *string = string_allocate(length);
    bytes_copy(string->data, decoder->at, length);
    decoder->at += length;
    return string_value(string);
}

static Value read_pieces(Decoder *decoder) {
    Builder text = {0};
    for (int64_t count = read_count(decoder); count > 0 && !decoder->is_damaged; count--) {
        if (READ(uint8_t, decoder, 0) != WIRE_BYTES) damaged(decoder);
        int64_t length = read_count(decoder);
        builder_add(&text, decoder->at, length);
        decoder->at += length;
    }
    return string_value(builder_finish(&text));
}

// UNDEF for an argument or a property that is left out.
static Value read_optional(Decoder *decoder) {
    if (decoder->at == decoder->end || *decoder->at != WIRE_ABSENT) return read_value(decoder);
    decoder->at++;
    return UNDEF_VALUE;
}

// What is left out leaves a gap in the keys.
static Value read_list(Decoder *decoder) {
    int64_t count = read_count(decoder);
    Array *list = array_new(count);
    for (int64_t index = 0; index < count && !decoder->is_damaged; index++) {
        Value item = read_optional(decoder);
        if (likely(item.tag != TAG_UNDEF && list->count == index)) array_push(list, item);
        else if (item.tag != TAG_UNDEF) array_set_int(list, index, item);
    }
    return array_value(list);
}

// UNDEF at the end of the entries.
static Value read_key(Decoder *decoder) {
    int slot = READ(uint8_t, decoder, KEY_END);
    if (likely(slot < decoder->key_count)) return value_retain(decoder->keys[slot]);
    if (slot == KEY_END) return UNDEF_VALUE;
    bool is_new = slot == KEY_NEW;
    slot = READ(uint8_t, decoder, 0);
    if (!is_new || slot > decoder->key_count || slot >= KEY_END || READ(uint8_t, decoder, 0) != WIRE_BYTES) {
        damaged(decoder);
        return UNDEF_VALUE;
    }
    Value name = read_bytes(decoder), key = value_retain(string_to_key(as_string(name)));
    value_release(name);
    if (slot == decoder->key_count) decoder->key_count++;
    else value_release(decoder->keys[slot]);
    return value_retain(decoder->keys[slot] = key);
}

static Value read_map(Decoder *decoder) {
    int64_t hint = READ(uint32_t, decoder, 0), room = decoder->end - decoder->at;
    Array *map = array_new_hash(hint < room ? hint : room);
    for (Value key; (key = read_key(decoder)).tag != TAG_UNDEF; value_release(key)) {
        array_set(map, key, read_value(decoder));
    }
    return array_value(map);
}

// Arguments have names from the first that is left out.
static Object *construct(Class *class, Array *names, Value *arguments) {
    int64_t count = names->count, given = 0;
    while (count > 0 && arguments[count - 1].tag == TAG_UNDEF) count--;
    while (given < count && arguments[given].tag != TAG_UNDEF) given++;
    if (given == count) return object_construct(class, count, arguments);
    Object *object = object_new(class);
    if (!object) return NULL;
    Array *named = array_new_hash(count);
    for (int64_t index = 0; index < count; index++) {
        Value key = index < given ? int_value(index) : array_get_int(names, index);
        if (arguments[index].tag != TAG_UNDEF) array_set(named, key, value_retain(arguments[index]));
    }
    value_release(callee_call_array(callee_of(class->magic[MAGIC_CONSTRUCT], object), named));
    array_release(named);
    if (pending_exception) op_construction_failed(object);
    return object;
}

static void assign(Object *object, Value name, OWNED Value value) {
    if (value.tag == TAG_UNDEF || pending_exception) return value_release(value);
    String *text = value_to_string(name);
    property_write(object, text, NULL, value);
    string_release(text);
}

// The details of a class whose instances are copied, as lists of names.
enum { PARAMETERS, ASSIGNABLE, LOCKED };

static BORROWED Array *read_class(Decoder *decoder, Class **class, bool is_enum) {
    int64_t index = READ(int32_t, decoder, -1);
    if (!pending_exception) *class = wire_class(index, true);
    Value details = wire_schema.class_details ? array_get_int(wire_schema.class_details, index) : UNDEF_VALUE;
    bool fits = details.tag == TAG_ARRAY && (array_get_int(as_array(details), 0).tag != TAG_ARRAY) == is_enum;
    if (fits && (*class || pending_exception)) return as_array(details);
    if (fits)
        throw_error(&class_Error, "Class \"%s\" not found",
                    as_string(array_get_int(wire_schema.class_names, index))->data);
    else damaged(decoder);
    return fits ? as_array(details) : NULL;
}

static Value read_instance(Decoder *decoder) {
    Class *class = NULL;
    Array *details = read_class(decoder, &class, false);
    if (!details) return NULL_VALUE;
    Array *parameters = array_at(details, PARAMETERS), *assignable = array_at(details, ASSIGNABLE);
    Value arguments[parameters->count + 1];
    for (uint32_t index = 0; index < parameters->count; index++) arguments[index] = read_optional(decoder);
    Object *object = pending_exception ? NULL : construct(class, parameters, arguments);
    for (uint32_t index = 0; index < parameters->count; index++) value_release(arguments[index]);

    ARRAY_EACH(assignable, position) assign(object, array_value_at(assignable, position), read_optional(decoder));
    Array *locked = array_at(details, LOCKED);
    ARRAY_EACH(locked, position) {
        Value value = read_optional(decoder);
        if (value.tag != TAG_UNDEF && !pending_exception)
            value_release(
                ASK(HELPER_OBJECTS, "compare", object_value(object), array_value_at(locked, position), value));
        value_release(value);
    }
    for (Value key; (key = read_key(decoder)).tag != TAG_UNDEF; value_release(key)) {
        assign(object, key, read_value(decoder));
    }
    return object ? object_value(object) : NULL_VALUE;
}

static Value read_enum(Decoder *decoder) {
    Class *class = NULL;
    Array *names = read_class(decoder, &class, true);
    Value name = names ? array_get_int(names, READ(uint32_t, decoder, 0)) : UNDEF_VALUE;
    if (name.tag != TAG_STRING) return damaged(decoder);
    Value found = pending_exception ? NULL_VALUE : enum_case_find(class, as_string(name));
    return found.tag == TAG_UNDEF ? damaged(decoder) : value_retain(found);
}

static Value read_loan(Decoder *decoder, int tag) {
    Object *object = loan_new(READ(double, decoder, 0));
    Value signature = int_value(tag == WIRE_CALLBACK ? READ(int32_t, decoder, 0) : 0);
    if (!object) return NULL_VALUE;
    Value loan = object_value(object);
    if (tag == WIRE_LOAN) return loan;
    Value value = tag == WIRE_CALLBACK ? ASK(HELPER_CALLBACKS, "callback", loan, signature)
                                       : ASK(HELPER_CALLBACKS, "iterator", loan);
    object_release(object);
    return value;
}

static Value read_tagged(Decoder *decoder, int tag) {
    switch (tag) {
    case WIRE_NULL: return NULL_VALUE;
    case WIRE_FALSE: return FALSE_VALUE;
    case WIRE_TRUE: return TRUE_VALUE;
    case WIRE_INT: return int_value(READ(int32_t, decoder, 0));
    case WIRE_BIGINT: return int_value(READ(int64_t, decoder, 0));
    case WIRE_FLOAT: return float_value(READ(double, decoder, 0));
    case WIRE_BYTES: return read_bytes(decoder);
    case WIRE_PIECES: return read_pieces(decoder);
    case WIRE_LIST: return read_list(decoder);
    case WIRE_MAP: return read_map(decoder);
    case WIRE_INSTANCE: return read_instance(decoder);
    case WIRE_ENUM: return read_enum(decoder);
    case WIRE_DATE: {
        Value class = int_value(READ(int32_t, decoder, 0)), time = float_value(READ(double, decoder, 0));
        return pending_exception ? NULL_VALUE : ASK(HELPER_OBJECTS, "date", class, time);
    }
    case WIRE_HANDLE: {
        Value id = int_value(value_to_int(float_value(READ(double, decoder, 0))));
        return pending_exception ? NULL_VALUE : ASK(HELPER_OBJECTS, "find", id);
    }
    case WIRE_CALLBACK:
    case WIRE_ITERATOR:
    case WIRE_LOAN: return wire_schema.helpers[HELPER_CALLBACKS] ? read_loan(decoder, tag) : damaged(decoder);
    default: return damaged(decoder);
    }
}

static Value read_value(Decoder *decoder) {
    // The arguments' own list is one more level.
    if (unlikely(decoder->depth > WIRE_DEPTH_LIMIT + 1)) return damaged(decoder);
    decoder->depth++;
    Value value = read_tagged(decoder, READ(uint8_t, decoder, UINT8_MAX));
    decoder->depth--;
    return value;
}

Array *php___wire_decode(String *message) {
    Decoder decoder; // the keys are set as they come
    decoder.at = message->data + (message->length > 0);
    decoder.end = message->data + message->length;
    decoder.depth = decoder.key_count = decoder.is_damaged = 0;
    Array *values = array_new(4);
    while (decoder.at < decoder.end) array_push(values, read_value(&decoder));
    while (decoder.key_count > 0) value_release(decoder.keys[--decoder.key_count]);
    return values;
}
