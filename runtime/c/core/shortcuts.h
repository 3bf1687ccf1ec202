// C that does the usual work of a builtin container's methods, which spares `$object[$key]` and `foreach` their calls.
// A class gives the address of its Shortcuts from a hidden static method, `__shortcuts()`.
#pragma once

#include "offsets.h"

typedef enum { ITERATOR_REWIND, ITERATOR_VALID, ITERATOR_CURRENT, ITERATOR_KEY, ITERATOR_NEXT } IteratorMethod;

// Each gives the method's result, or UNDEF if it has to be called after all. None is used for an overridden method.
typedef struct {
    Value (*offset)(Object *object, OffsetMethod method, Value key, Value value); // or NULL
    Value (*iterate)(Object *object, IteratorMethod method);                      // or NULL
} Shortcuts;

typedef struct {
    Class *class;
    const Shortcuts *shortcuts;
} KnownShortcuts;

enum { KNOWN_SHORTCUTS_COUNT = 64 };
extern KnownShortcuts known_shortcuts[KNOWN_SHORTCUTS_COUNT];
const Shortcuts *shortcuts_search(Class *class);

// Never NULL.
static inline const Shortcuts *class_shortcuts(Class *class) {
    KnownShortcuts *known = &known_shortcuts[class->number % KNOWN_SHORTCUTS_COUNT];
    if (unlikely(known->class != class)) *known = (KnownShortcuts){class, shortcuts_search(class)};
    return known->shortcuts;
}
