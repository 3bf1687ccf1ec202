// A callable that is kept for later. It is resolved at once, while the scope that named it is still running.
#pragma once

#include "core/process.h"

typedef struct {
    Value value; // null for none; it keeps the callee's context alive
    Callee callee;
} Callback;

static inline Callback callback_keep(Value callable) {
    Callback callback = {NULL_VALUE, {0}};
    String *why_not = NULL;
    if (callable.tag != TAG_NULL && callable_resolve(callable, &callback.callee, &why_not)) {
        callback.value = value_retain(callable);
    }
    if (why_not) string_release(why_not);
    return callback;
}
