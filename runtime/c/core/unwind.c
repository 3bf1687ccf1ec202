// Releases the values of a function that an exception leaves, in the reverse of the order in which they are handed in.
#include "php.h"

typedef struct Deferred {
    Value value;
    struct Deferred *earlier;
} Deferred;

static Deferred *latest;

void op_defer_discard(OWNED Value value) {
    if (value.tag < TAG_STRING || !value.bits) return;
    Deferred *deferred = heap_allocate(sizeof(Deferred));
    *deferred = (Deferred){value, latest};
    latest = deferred;
}

void op_discard_deferred(void) {
    // A destructor may unwind functions of its own, so the list is taken first.
    Deferred *next = latest;
    latest = NULL;
    while (next) {
        Deferred taken = *next;
        heap_free_sized(next, sizeof(Deferred));
        value_release(taken.value);
        next = taken.earlier;
    }
}
