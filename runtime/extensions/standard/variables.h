// What printing and serializing values share.
#pragma once

#include "text.h"

// The parts of a mangled key. `owner` is NULL for a public property, "*" for a protected one, and else the class.
typedef struct {
    const char *bytes;
    int64_t length;
    const char *owner;
} PropertyName;

PropertyName property_name_of(String *key);

extern Class class_Serializable, class___PHP_Incomplete_Class;

// The slots of __PHP_Incomplete_Class.
enum { INCOMPLETE_NAME, INCOMPLETE_MEMBERS };

static inline bool forbids_serializing(Class *class) {
    return class->flags & (IS_ANONYMOUS | IS_NOT_SERIALIZABLE) && !(class->flags & IS_ENUM);
}
