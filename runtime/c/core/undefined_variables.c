// Warnings about undefined variables. For the keys and the value of a write they wait until the write gets to them.
#include "../php.h"

#include <string.h>

enum { MOST_WAITING = 8 };

static struct Waiting {
    String *name;
    bool is_key;
    Frame *frame; // the write may run an error handler, whose own writes must leave this alone
    const Site *site;
} waiting[MOST_WAITING];

void op_undefined_variable(String *name, const Site *site) {
    current_site = site;
    raise_error(E_WARNING, "Undefined variable $%s", name->data);
}

void op_undefined_defer(String *name, int64_t is_key, const Site *site) {
    if (deferred_warnings == MOST_WAITING) return op_undefined_variable(name, site);
    waiting[deferred_warnings++] = (struct Waiting){name, is_key, current_frame, site};
}

bool undefined_warn_next(bool is_key) {
    for (int64_t index = 0; index < deferred_warnings; index++) {
        struct Waiting next = waiting[index];
        if (next.frame != current_frame || next.is_key != is_key) continue;
        memmove(waiting + index, waiting + index + 1, (size_t)(--deferred_warnings - index) * sizeof next);
        op_undefined_variable(next.name, next.site);
        return true;
    }
    return false;
}

void op_undefined_settle(void) {
    while (undefined_warn_next(true) || undefined_warn_next(false)) continue;
}
