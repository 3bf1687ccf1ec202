// What reading and writing elements share: keys, offsets into strings, and the methods of ArrayAccess.
#pragma once

#include "../php.h"

#define IS_INDEXED (1LL << 43) // #[Indexed]; subclasses do not inherit it

typedef enum { OFFSET_GET, OFFSET_LEND, OFFSET_SET, OFFSET_EXISTS, OFFSET_UNSET } OffsetMethod;

// Throws for an object that is no ArrayAccess. `value` is for OFFSET_SET. The result may be a reference.
Value offset_call(Value object, OffsetMethod method, Value key, Value value);

// False if the key is no offset: that throws, unless `quiet` and the key is a string.
bool string_offset(Value key, bool quiet, int64_t *offset);

COLD void warn_undefined_key(Value key);

static inline Value dereference_owned(OWNED Value value) {
    if (likely(value.tag != TAG_REF)) return value;
    Value inner = value_retain(as_ref(value)->value);
    value_release(value);
    return inner;
}

// The slot of the list in which an #[Indexed] object has an element under the key, or NULL.
static inline Value *indexed_items(Value object, Value key) {
    if (object.tag != TAG_OBJECT || key.tag != TAG_INT || !(as_object(object)->class->flags & IS_INDEXED)) return NULL;
    Value *slot = as_object(object)->slots, items = value_deref(*slot);
    return items.tag == TAG_ARRAY && value_is_plain(array_get_int(as_array(items), key.bits)) ? slot : NULL;
}
