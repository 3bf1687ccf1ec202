// How the core treats lazy ghosts and proxies. It reaches their code through hooks, which only a program that can make
// them has.
#pragma once

#include "../php.h"

// An object that is not initialised yet, or a proxy. Its slots that await a value are LAZY_SLOT.
enum { OBJECT_IS_LAZY = 16 };
#define LAZY_SLOT ((Value){2, TAG_UNDEF})

// In Cache.replaced, in place of the bit for an empty slot, if the program has lazy objects.
#define FILLS_UNLESS_LAZY (1 << TAG_FAILED)

// The results are borrowed, and NULL if initialising throws.
typedef struct {
    Object *(*initialize)(Object *object); // gives the one that holds the properties
    Object *(*receiver)(Object *object, String *name, Class *scope, int64_t fetch, int magic);
    Object *(*instance)(Object *object); // of a proxy that has one, or NULL
    Object *(*proxy)(Object *instance);  // that has just passed an access on to it, or NULL
    Object *(*to_serialize)(Object *object);
    OWNED Object *(*clone_proxy)(Object *proxy, OWNED Object *instance_copy);
    const char *(*kind)(Object *object); // "ghost" or "proxy"
    void (*traverse)(Object *object, Visit visit);
    void (*forget)(Object *object);
} LazyHooks;

extern const LazyHooks *lazy_hooks; // set before the program starts, or never

static inline bool is_lazy(Object *object) { return unlikely(object->flags & OBJECT_IS_LAZY); }
static inline Object *initialized(Object *object) { return is_lazy(object) ? lazy_hooks->initialize(object) : object; }

// The object that serves an access, for which `magic` names the magic method. It initialises one that must be.
static inline Object *receiver_of(Object *object, String *name, Class *scope, int64_t fetch, int magic) {
    return is_lazy(object) ? lazy_hooks->receiver(object, name, scope, fetch, magic) : object;
}

// The object behind any proxies, without initialising it.
static inline Object *behind_proxies(Object *object) {
    while (is_lazy(object) && lazy_hooks->instance(object)) object = lazy_hooks->instance(object);
    return object;
}
