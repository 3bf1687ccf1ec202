// Lazy ghosts and proxies. The state of each is kept here, by its handle, so that other objects are no larger.
#include "core/lazy.h"
#include "core/members.h"

#include "../core/callback.h"

#include <string.h>

enum { SKIP_INITIALIZATION_ON_SERIALIZE = 8, SKIP_DESTRUCTOR = 16 };

typedef struct {
    Callback initializer; // null once a proxy has its instance
    Object *instance;
    bool is_proxy, serializes_as_it_is;
} State;

static Array *states;           // addresses, by handle
static Mark *being_initialized; // which are not lazy meanwhile
static Object *last_proxy;      // to pass an access on

static State *state_of(Object *object) { return (State *)array_get_int(states, object->handle).bits; }
static bool is_lazy_slot(Value slot) { return slot.tag == TAG_UNDEF && slot.bits == LAZY_SLOT.bits; }
static bool is_waiting(Object *object) { return is_lazy(object) && !state_of(object)->instance; }

// A lazy object has no destructor of its own.
static void state_attach(Object *object, State *state) {
    if (!states) states = array_new_hash(0);
    array_set_int(states, object->handle, int_value((int64_t)state));
    object->flags |= OBJECT_IS_LAZY | OBJECT_DESTRUCTED;
}

static State *state_detach(Object *object) {
    State *state = state_of(object);
    array_remove(states, int_value(object->handle));
    object->flags &= ~OBJECT_IS_LAZY;
    if (last_proxy == object) last_proxy = NULL;
    return state;
}

static State *state_new(State state) { return memcpy(heap_allocate(sizeof state), &state, sizeof state); }

static void state_free(State *state) {
    State old = *state;
    heap_free(state);
    value_release(old.initializer.value);
    if (old.instance) object_release(old.instance);
}

static void forget(Object *object) { state_free(state_detach(object)); }

static void become_ordinary(Object *object) {
    object->flags &= ~OBJECT_DESTRUCTED;
    forget(object);
}

static void become_ordinary_if_complete(Object *object) {
    for (int64_t slot = 0; slot < object->class->slot_count; slot++)
        if (is_lazy_slot(object->slots[slot])) return;
    if (is_waiting(object)) become_ordinary(object);
}

static void slot_overwrite(Object *object, int64_t slot, OWNED Value value) {
    Value old = object->slots[slot];
    Property *property = object->class->slot_properties[slot];
    object->slots[slot] = value;
    if (old.tag == TAG_REF) ref_unbind(as_ref(old), property);
    if (value.tag == TAG_REF) ref_bind(as_ref(value), property);
    value_release(old);
}

static void dynamic_replace(Object *object, OWNED Array *dynamic) {
    Array *old = object->dynamic;
    object->dynamic = dynamic;
    if (old) array_release(old);
}

static void lazy_slots_fill(Object *object) {
    for (int64_t slot = 0; slot < object->class->slot_count; slot++)
        if (is_lazy_slot(object->slots[slot])) object->slots[slot] = value_retain(object->class->defaults[slot]);
}

static bool may_stand_for(Class *proxy, Class *real) {
    return class_is(proxy, real) && proxy->slot_count == real->slot_count &&
           proxy->magic[MAGIC_DESTRUCT] == real->magic[MAGIC_DESTRUCT] &&
           proxy->magic[MAGIC_CLONE] == real->magic[MAGIC_CLONE];
}

static void check_initializer_result(Object *object, bool is_proxy, Value result) {
    const char *name = object->class->name->data;
    if (!is_proxy) {
        if (result.tag != TAG_NULL)
            throw_error(&class_TypeError, "Lazy object initializer must return NULL or no value");
    } else if (result.tag != TAG_OBJECT) {
        throw_error(&class_TypeError,
                    "Lazy proxy factory must return an instance of a class compatible with %s, %s returned", name,
                    value_given_name(result));
    } else if (!may_stand_for(object->class, as_object(result)->class)) {
        throw_error(
            &class_TypeError,
            "The real instance class %s is not compatible with the proxy class %s. The proxy must be a instance "
            "of the same class as the real instance, or a sub-class with no additional properties, and no "
            "overrides of the __destructor or __clone methods.",
            value_type_name(result), name);
    } else if (as_object(result) == object || is_lazy(as_object(result))) {
        throw_error(&class_Error, "Lazy proxy factory must return a non-lazy object");
    }
}

// Gives the result, after checking it. The object is an ordinary one meanwhile.
static Value call_initializer(Object *object, State *state) {
    Mark mark = {.subject = object};
    mark_add(&being_initialized, &mark);
    Value argument = object_value(object), result = callee_call(state->initializer.callee, 1, &argument);
    mark_remove(&being_initialized, &mark);
    if (!pending_exception) check_initializer_result(object, state->is_proxy, result);
    if (pending_exception) value_release(result);
    return pending_exception ? UNDEF_VALUE : result;
}

// If the initializer fails, the ghost is put back as it was.
static void ghost_initialize(Object *object) {
    int64_t count = object->class->slot_count;
    Value *saved = heap_allocate(count * sizeof(Value));
    for (int64_t slot = 0; slot < count; slot++) saved[slot] = value_retain(object->slots[slot]);
    Array *saved_dynamic = object->dynamic ? array_retain(object->dynamic) : NULL;
    State *state = state_detach(object);
    lazy_slots_fill(object);
    if (call_initializer(object, state).tag == TAG_UNDEF) {
        state_attach(object, state);
        for (int64_t slot = 0; slot < count; slot++) slot_overwrite(object, slot, saved[slot]);
        dynamic_replace(object, saved_dynamic);
    } else {
        object->flags &= ~OBJECT_DESTRUCTED;
        for (int64_t slot = 0; slot < count; slot++) value_release(saved[slot]);
        if (saved_dynamic) array_release(saved_dynamic);
        state_free(state);
    }
    heap_free(saved);
}

static void proxy_connect(Object *proxy, OWNED Object *instance) {
    state_attach(proxy, state_new((State){.instance = instance, .is_proxy = true}));
    dynamic_replace(proxy, NULL);
    for (int64_t slot = 0; slot < proxy->class->slot_count; slot++) slot_overwrite(proxy, slot, LAZY_SLOT);
}

static void proxy_initialize(Object *object) {
    State *state = state_detach(object);
    Value instance = call_initializer(object, state);
    if (instance.tag == TAG_UNDEF) return state_attach(object, state);
    proxy_connect(object, as_object(instance));
    state_free(state);
}

static Object *initialize(Object *object) {
    for (object = behind_proxies(object); is_lazy(object); object = behind_proxies(object)) {
        if (pending_exception) return NULL;
        (state_of(object)->is_proxy ? proxy_initialize : ghost_initialize)(object_retain(object));
        bool survives = object->refcount > 1;
        if (!survives) throw_error(&class_Error, "Lazy object was released during initialization");
        object_release(object);
        if (pending_exception) return NULL;
    }
    return object;
}

static bool needs_state(Object *object, String *name, Class *scope, int64_t fetch, int magic) {
    Property *property;
    Found found = property_find(object->class, name, scope, true, &property);
    if (found == FOUND_DECLARED) {
        Function *hook = fetch & FETCH_RAW ? NULL : magic == MAGIC_SET ? property->set : property->get;
        bool is_refused = magic == MAGIC_UNSET ? property->get || property->set
                                               : magic == MAGIC_SET && !property_is_writable(property, scope);
        return !hook && !is_refused && property->slot >= 0 && is_lazy_slot(object->slots[property->slot]);
    }
    if (found == FOUND_FORBIDDEN || magic_is_available(object, name, magic)) return false;
    return (fetch & FETCH_KIND) != FETCH_QUIET || !magic_is_available(object, name, MAGIC_ISSET);
}

static Object *receiver(Object *object, String *name, Class *scope, int64_t fetch, int magic) {
    if (!needs_state(object, name, scope, fetch, magic)) return object;
    Object *instance = state_of(object)->instance ?: initialize(object);
    if (!instance || instance == object) return instance;
    last_proxy = object;
    return receiver_of(instance, name, scope, fetch, magic);
}

static Object *instance_of(Object *object) { return state_of(object)->instance; }
static Object *proxy_of(Object *instance) {
    return last_proxy && instance_of(last_proxy) == instance ? last_proxy : NULL;
}
static const char *kind(Object *object) { return state_of(object)->is_proxy ? "proxy" : "ghost"; }

static Object *to_serialize(Object *object) {
    return is_waiting(object) && state_of(object)->serializes_as_it_is ? object : initialize(object);
}

static Object *clone_proxy(Object *proxy, Object *instance) {
    Object *copy = object_new(proxy->class);
    proxy_connect(copy, instance);
    return copy;
}

static void traverse(Object *object, Visit visit) {
    State *state = state_of(object);
    visit(state->instance ? object_value(state->instance) : state->initializer.value);
}

// Caches of properties depend on whether there are hooks, so they are set before any is filled.
__attribute__((constructor)) static void install_hooks(void) {
    static const LazyHooks hooks = {initialize,  receiver, instance_of, proxy_of, to_serialize,
                                    clone_proxy, kind,     traverse,    forget};
    lazy_hooks = &hooks;
}

static bool may_be_lazy(Class *class) {
    for (Class *ancestor = class; ancestor; ancestor = ancestor->parent) {
        if (!(ancestor->flags & IS_BUILTIN) || ancestor == &class_stdClass) continue;
        if (ancestor == class)
            throw_error(&class_Error, "Cannot make instance of internal class lazy: %s is internal", class->name->data);
        else
            throw_error(&class_Error, "Cannot make instance of internal class lazy: %s inherits internal class %s",
                        class->name->data, ancestor->name->data);
        return false;
    }
    return true;
}

// Only the properties that `class` has become lazy. An object that has none stays ordinary.
static void make_lazy(Object *object, Class *class, Value initializer, bool is_proxy, int64_t options) {
    State *state =
        state_new((State){callback_keep(initializer), NULL, is_proxy, options & SKIP_INITIALIZATION_ON_SERIALIZE});
    dynamic_replace(object, NULL);
    for (int64_t slot = 0; slot < class->slot_count; slot++) {
        int64_t flags = object->class->slot_properties[slot]->flags;
        bool is_fixed = (flags & MODIFIER_READONLY) && ((flags | object->class->flags) & MODIFIER_FINAL);
        if (!is_fixed || object->slots[slot].tag == TAG_UNDEF) slot_overwrite(object, slot, LAZY_SLOT);
    }
    if (is_lazy(object)) forget(object); // by a destructor of what it held
    state_attach(object, state);
    become_ordinary_if_complete(object);
}

Object *php___LazyObjects_create(Class *called, int64_t address, Value initializer, bool is_proxy, int64_t options) {
    (void)called;
    Class *class = (Class *)address;
    Object *object = may_be_lazy(class) ? object_new(class) : NULL;
    if (object) make_lazy(object, class, initializer, is_proxy, options);
    return object;
}

// False if it is lazy already.
bool php___LazyObjects_reset(Class *called, int64_t address, Object *object, Value initializer, bool is_proxy,
                             int64_t options) {
    (void)called;
    if (is_waiting(object)) return false;
    for (Mark *mark = being_initialized; mark; mark = mark->next)
        if (mark->subject == object) throw_error(&class_Error, "Can not reset an object while it is being initialized");
    // Compiled code may have made the object without asking its class for the defaults.
    if (pending_exception || !may_be_lazy(object->class) || !class_evaluate(object->class)) return true;
    if (is_lazy(object)) {
        forget(object);
    } else if (!(options & SKIP_DESTRUCTOR) && !(object->flags & OBJECT_DESTRUCTED)) {
        object_destruct(object);
    }
    if (!pending_exception) make_lazy(object, (Class *)address, initializer, is_proxy, options);
    return true;
}

Value php___LazyObjects_initializer(Class *called, Object *object) {
    (void)called;
    return is_waiting(object) ? value_retain(state_of(object)->initializer.value) : NULL_VALUE;
}

void php___LazyObjects_markInitialized(Class *called, Object *object) {
    (void)called;
    if (!is_waiting(object)) return;
    lazy_slots_fill(object);
    become_ordinary(object);
}

bool php___LazyObjects_isLazy(Class *called, Object *object, int64_t address) {
    (void)called;
    object = behind_proxies(object);
    Property *property = (Property *)address;
    return property->slot >= 0 && property->slot < object->class->slot_count &&
           is_lazy_slot(object->slots[property->slot]);
}

// Without a value, the property gets its default.
void php___LazyObjects_settle(Class *called, Object *object, int64_t address, Value value) {
    Property *property = (Property *)address;
    bool was_lazy = php___LazyObjects_isLazy(called, object, address);
    object = object_retain(behind_proxies(object));
    Value *slot = &object->slots[property->slot];
    if (was_lazy) *slot = value.tag == TAG_UNDEF ? value_retain(object->class->defaults[property->slot]) : UNDEF_VALUE;
    if (value.tag != TAG_UNDEF) {
        op_property_assign(object_value(object), property->name, NULL, property->class, FETCH_WRITE | FETCH_RAW,
                           value_retain(value), NULL, current_site);
        if (was_lazy && slot->tag == TAG_UNDEF && is_waiting(object)) *slot = LAZY_SLOT;
    }
    if (was_lazy) become_ordinary_if_complete(object);
    object_release(object);
}
