// C that does the usual work of a builtin container's methods, which spares `$object[$key]` and `foreach` their calls.
// A class gives the address of its Shortcuts from a hidden static method, `__shortcuts()`.
#pragma once

#include "offsets.h"

typedef enum { ITERATOR_REWIND, ITERATOR_VALID, ITERATOR_CURRENT, ITERATOR_KEY, ITERATOR_NEXT } IteratorMethod;

// Each gives the method's result, or UNDEF if it has to be called after all. Rewinding and advancing give the result of
// the `valid()` that would follow. A subclass that overrides one of the methods has no shortcut for their interface.
typedef struct {
    Value (*offset)(Object *object, OffsetMethod method, Value key, Value value); // or NULL
    Value (*iterate)(Object *object, IteratorMethod method);                      // or NULL
} Shortcuts;

typedef struct {
    Class *class;
    Shortcuts shortcuts;
} KnownShortcuts;

enum { KNOWN_SHORTCUTS_COUNT = 64 };
extern KnownShortcuts known_shortcuts[KNOWN_SHORTCUTS_COUNT];
COLD void shortcuts_search(KnownShortcuts *known, Class *class);

static inline Shortcuts class_shortcuts(Class *class) {
    KnownShortcuts *known = &known_shortcuts[class->number % KNOWN_SHORTCUTS_COUNT];
    if (unlikely(known->class != class)) shortcuts_search(known, class);
    return known->shortcuts;
}

static inline Value offset_shortcut(Object *object, OffsetMethod method, Value key, Value value) {
    Shortcuts shortcuts = class_shortcuts(object->class);
    return shortcuts.offset ? shortcuts.offset(object, method, key, value) : UNDEF_VALUE;
}
