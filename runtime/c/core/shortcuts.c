// Finds the Shortcuts of a class.
#include "shortcuts.h"
#include "members.h"

KnownShortcuts known_shortcuts[KNOWN_SHORTCUTS_COUNT];

static bool overrides_any(Class *class, String *const *names) {
    for (; *names; names++)
        if (!(class_method(class, *names)->flags & IS_BUILTIN)) return true;
    return false;
}

void shortcuts_search(KnownShortcuts *known, Class *class) {
    String *offsets[] = {LITERAL("offsetGet"), LITERAL("offsetSet"), LITERAL("offsetExists"), NULL};
    String *steps[] = {LITERAL("rewind"), LITERAL("valid"), LITERAL("current"), LITERAL("key"), LITERAL("next"), NULL};
    Function *method = class_method(class, LITERAL("__shortcuts"));
    Shortcuts found = {0};
    if (method && (method->flags & IS_HIDDEN)) {
        const Shortcuts *given = (const Shortcuts *)callee_call(callee_of(method, class), 0, NULL).bits;
        if (given) found = *given;
    }
    if (found.offset && overrides_any(class, offsets)) found.offset = NULL;
    if (found.iterate && overrides_any(class, steps)) found.iterate = NULL;
    *known = (KnownShortcuts){class, found};
}
