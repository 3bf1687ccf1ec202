// Finds the Shortcuts of a class.
#include "shortcuts.h"
#include "members.h"

KnownShortcuts known_shortcuts[KNOWN_SHORTCUTS_COUNT];

const Shortcuts *shortcuts_search(Class *class) {
    static const Shortcuts none;
    Function *method = class_method(class, LITERAL("__shortcuts"));
    if (!method || !(method->flags & IS_HIDDEN)) return &none;
    return (const Shortcuts *)callee_call(callee_of(method, class), 0, NULL).bits ?: &none;
}
