// Calls of accessors. Each holds the object, since a warning may run an error handler that drops it.
#include "overloads.h"

Value accessors_read(const Accessors *accessors, Object *object, Value key, int64_t fetch) {
    Value value = accessors->read(object_retain(object), key, fetch & FETCH_KIND);
    object_release(object);
    return value;
}

void accessors_write(const Accessors *accessors, Object *object, Value key, Value value) {
    accessors->write(object_retain(object), key, value);
    object_release(object);
}

bool accessors_test(const Accessors *accessors, Object *object, Value key, bool must_be_true) {
    bool passes = accessors->test(object_retain(object), key, must_be_true);
    object_release(object);
    return passes;
}

void accessors_unset(const Accessors *accessors, Object *object, Value key) {
    accessors->unset(object_retain(object), key);
    object_release(object);
}
