// Properties that a class declares in PHP and computes in C, for #[Overloads('properties')].
#pragma once

#include "core/overloads.h"

typedef struct {
    const char *name;
    Value (*get)(Object *object);
    void (*set)(Object *object, BORROWED Value value); // NULL if read-only; the value has the declared type
    bool is_deprecated;
    bool skips_check; // of its table
    Class *owner;     // if not NULL, other classes have a later entry for the name
} VirtualProperty;

// One table serves a class and its descendants. Their declarations say which of them has which property.
typedef struct {
    Accessors accessors;
    const VirtualProperty *properties; // up to one without a name
    bool (*check)(Object *object);     // throws unless the properties can be used; or NULL
} PropertyTable;

bool virtual_handles(Object *object, Value key);
Value virtual_read(Object *object, Value key, int64_t fetch);
void virtual_write(Object *object, Value key, Value value);
bool virtual_test(Object *object, Value key, bool must_be_true);
void virtual_unset(Object *object, Value key);

#define VIRTUAL_ACCESSORS                                                                                              \
    { virtual_handles, virtual_read, virtual_write, virtual_test, virtual_unset }

Array *virtual_view(Object *object, int purpose); // for NativeClass.properties: only var_dump() sees them
