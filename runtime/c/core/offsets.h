// What reading and writing elements share: keys, offsets into strings, and the methods of ArrayAccess.
#pragma once

#include "../php.h"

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
