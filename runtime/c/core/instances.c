// The life of an object: its handle, its creation and cloning, its destructor and its end.
//
// Handles are PHP's object ids. The one freed last is the next to be taken, and an object gives up its own after
// everything that it held.
#include "members.h"
#include "lazy.h"
#include "memory.h"
#include "process.h"

#include <string.h>

Object **object_table;
uint32_t object_table_used = 1, first_free_handle;
void (*weak_holders_notify)(Object *object);
Mark *clones_in_progress;
const LazyHooks *lazy_hooks;

static uint32_t table_extend(void) {
    static uint32_t capacity;
    if (unlikely(object_table_used >= capacity)) {
        object_destroy_hook = object_destroy;
        uncaught_hook = report_uncaught;
        destructors_hook = run_destructors;
        if (capacity == 1 << 27) raise_fatal("Too many objects");
        capacity = capacity ? capacity * 2 : 128;
        size_t size = capacity * sizeof(Object *);
        object_table = heap_reallocate(object_table, size);
    }
    return object_table_used++;
}

uint32_t handle_extend(void) {
    if (unlikely(cycles_are_due || (!first_free_handle && object_table_used >= cycles_threshold)))
        cycles_collect_quietly();
    uint32_t handle = first_free_handle;
    if (handle) first_free_handle = (uintptr_t)object_table[handle] >> 1;
    else handle = table_extend();
    if (unlikely(handle_floor)) cycles_note_new(handle);
    return handle;
}

static size_t native_size(Class *class) { return class->native ? NATIVE_SIZE(class->native->size) : 0; }

static Object *instance_allocate(Class *class, const Value *slots) {
    uint32_t handle = handle_take();
    size_t prefix = native_size(class);
    char *block = heap_allocate(prefix + sizeof(Object) + class->slot_count * sizeof(Value));
    if (prefix) memset(block, 0, prefix);
    Object *object = object_start((Object *)(block + prefix), class, handle);
    for (int64_t slot = 0; slot < class->slot_count; slot++) object->slots[slot] = value_retain(slots[slot]);
    return object;
}

COLD static Object *special_new(Class *class) {
    class_ready(class);
    if (class->flags & (IS_INTERFACE | IS_TRAIT | IS_ENUM | MODIFIER_ABSTRACT)) {
        const char *kind = class->flags & (IS_INTERFACE | IS_TRAIT | IS_ENUM) ? class_kind(class) : "abstract class";
        throw_error(&class_Error, "Cannot instantiate %s %s", kind, class->name->data);
        return NULL;
    }
    return class_evaluate(class) ? object_new(class) : NULL;
}

Object *object_new(Class *class) {
    if (likely(class->flags & CLASS_IS_PLAIN)) return instance_allocate(class, class->defaults);
    int64_t state = class->flags & (CLASS_IS_EVALUATED | IS_INTERFACE | IS_TRAIT | IS_ENUM | MODIFIER_ABSTRACT);
    if (state != CLASS_IS_EVALUATED) return special_new(class);
    Object *object = instance_allocate(class, class->defaults);
    if (class->native && class->native->initialize) class->native->initialize(object);
    if (class->flags & CLASS_IS_THROWABLE) throwable_initialize(object);
    return object;
}

// Garbage with destructors waits for a place where PHP code may run. False if one throws.
static inline bool destruct_garbage(void) {
    if (likely(!cycles_await_destructors)) return true;
    cycles_collect();
    return !pending_exception;
}

Object *op_new(Class *class, const Site *site) {
    current_site = site;
    if (!destruct_garbage()) return NULL;
    const NativeClass *native = class->declaration->native;
    if (likely(!native || !native->refusal) || site_is_internal(site)) return object_new(class);
    throw_error(&class_Error, "%s", native->refusal);
    return NULL;
}

Object *object_construct(Class *class, int64_t count, const Value *args) {
    Object *object = object_new(class);
    if (!object || !class->magic[MAGIC_CONSTRUCT]) return object;
    value_release(callee_call(callee_of(class->magic[MAGIC_CONSTRUCT], object), count, args));
    if (!pending_exception) return object;
    op_construction_failed(object);
    object_release(object);
    return NULL;
}

void op_construction_failed(Object *object) { object->flags |= OBJECT_DESTRUCTED; }

COLD static bool destructor_is_visible(Object *object, Function *destructor) {
    Class *scope = calling_scope();
    const char *visibility = visibility_name(destructor->flags), *name = object->class->name->data;
    if (!current_location().file) {
        raise_error(E_WARNING, "Call to %s %s::__destruct() from global scope during shutdown ignored", visibility,
                    name);
        return false;
    }
    if (destructor->flags & MODIFIER_PRIVATE ? scope == object->class : method_is_visible(destructor, scope))
        return true;
    throw_error(&class_Error, "Call to %s %s::__destruct() from %s%s", visibility, name, SCOPE_WORDS(scope));
    return false;
}

void object_destruct(Object *object) {
    object->flags |= OBJECT_DESTRUCTED;
    Class *class = object->class;
    Function *destructor = class->magic[MAGIC_DESTRUCT];
    void (*close)(Object *) = class->native ? class->native->close : NULL;
    if ((!destructor && !close) || destructors_disabled) return;
    const Site *site = current_site;
    Object *earlier = op_exception_take();
    object->refcount++;
    int depth = destroy_depth;
    destroy_depth = 0; // what a destructor drops is freed at once, however deep its object lay
    if (destructor &&
        (!(destructor->flags & (MODIFIER_PRIVATE | MODIFIER_PROTECTED)) || destructor_is_visible(object, destructor)))
        value_release(callee_call(callee_of(destructor, object), 0, NULL));
    destroy_depth = depth;
    if (close) close(object);
    object->refcount--;
    current_site = site;
    if (!earlier) return;
    Object *later = op_exception_take();
    pending_exception = earlier;
    if (later) throw_object(later);
}

// Objects free each other directly, which is faster than `value_destroy`, while a destructor would have stack to spare.
static inline bool has_stack_to_spare(void) {
#ifdef __wasm__
    return false; // the engine's stack is small, and cannot be measured
#else
    char here;
    return (uintptr_t)&here > (uintptr_t)stack_limit + (4 << 20);
#endif
}

static inline void slots_release(Object *object, bool leaves_empty) {
    Class *class = object->class;
    if (unlikely(object->dynamic)) {
        Array *dynamic = object->dynamic;
        object->dynamic = NULL;
        array_release(dynamic);
    }
    for (int64_t slot = 0, count = class->slot_count; slot < count; slot++) {
        Value value = object->slots[slot];
        if (value.tag < TAG_STRING) continue;
        if (leaves_empty) object->slots[slot] = UNDEF_VALUE;
        if (unlikely(value.tag == TAG_REF)) ref_unbind(as_ref(value), class->slot_properties[slot]);
        if (--((Counted *)value.bits)->refcount) continue;
        if (value.tag == TAG_OBJECT && likely(has_stack_to_spare())) object_destroy(as_object(value));
        else value_destroy(value);
    }
}

static inline void handle_free(uint32_t handle) {
    object_table[handle] = (Object *)((uintptr_t)first_free_handle * 2 + 1);
    first_free_handle = handle;
}

// The highest free handle is taken first, so the newest objects are not the ones that keep the table long next time.
void object_table_trim(void) {
    while (object_table_used > 1 && handle_is_free(object_table_used - 1)) object_table_used--;
    first_free_handle = 0;
    for (uint32_t handle = 1; handle < object_table_used; handle++)
        if (handle_is_free(handle)) handle_free(handle);
}

void object_clear(Object *object) {
    if (object->flags & OBJECT_WEAKLY_HELD) weak_holders_notify(object);
    if (is_lazy(object)) lazy_hooks->forget(object);
    const NativeClass *native = object->class->native;
    if (native && native->free) native->free(object);
    slots_release(object, true);
}

void object_drop_handle(Object *object) {
    if (object->handle) handle_free(object->handle);
    object->handle = 0;
}

void object_deallocate(Object *object) {
    object_drop_handle(object);
    heap_free((char *)object - native_size(object->class));
}

OUTLINED __attribute__((flatten)) void close_and_destroy(Object *object) {
    if (!(object->flags & OBJECT_DESTRUCTED)) object_destruct(object);
    if (object->refcount) return;
    object_clear(object);
    object_deallocate(object);
}

// An object without a count is one that is being freed, which whoever walks the table passes over.
void object_destroy(Object *object) {
    if (likely(!(object->class->flags & CLASS_NEEDS_CLOSING) &&
               !(object->flags & (OBJECT_WEAKLY_HELD | OBJECT_IS_LAZY)))) {
        slots_release(object, false);
        handle_free(object->handle);
        heap_free(object);
        return;
    }
    close_and_destroy(object);
}

void objects_destruct_all(void) {
    for (uint32_t handle = 1; handle < object_table_used && !pending_exception; handle++) {
        Object *object = object_at(handle);
        if (!object || (object->flags & OBJECT_DESTRUCTED) || !(object->class->flags & CLASS_NEEDS_CLOSING)) continue;
        // What destructors create must come later in the table, to have its turn.
        first_free_handle = 0;
        object_destruct(object);
    }
}

// A reference that only the original holds is copied as a value.
Object *instance_copy(Object *original) {
    Class *class = original->class;
    if (class->native && class->native->duplicate) return class->native->duplicate(original);
    Object *copy = instance_allocate(class, original->slots);
    for (int64_t slot = 0; slot < class->slot_count; slot++) {
        if (likely(copy->slots[slot].tag != TAG_REF)) continue;
        Ref *ref = as_ref(copy->slots[slot]);
        if (ref->refcount == 2) copy->slots[slot] = dereference_owned(copy->slots[slot]);
        else ref_bind(ref, class->slot_properties[slot]);
    }
    Array *dynamic = original->dynamic;
    if (dynamic) copy->dynamic = dynamic->iterators ? array_copy(dynamic) : array_retain(dynamic);
    if (class->native && class->native->clone) class->native->clone(copy, original);
    else if (class->native && class->native->initialize) class->native->initialize(copy);
    return copy;
}

static bool is_cloneable(Value value, Class *scope) {
    if (value.tag != TAG_OBJECT) {
        throw_error(&class_TypeError, "clone(): Argument #1 ($object) must be of type object, %s given",
                    value_given_name(value));
        return false;
    }
    Class *class = as_object(value)->class;
    Function *method = class->magic[MAGIC_CLONE];
    if (class->flags & IS_NOT_CLONEABLE) {
        throw_error(&class_Error, "Trying to clone an uncloneable object of class %s", class->name->data);
        return false;
    }
    if (!method || method_is_visible(method, scope)) return true;
    throw_error(&class_Error, "Call to %s method %s::__clone() from %s%s", visibility_name(method->flags),
                method->class->name->data, SCOPE_WORDS(scope));
    return false;
}

static void changes_apply(Object *copy, Class *scope, Array *changes) {
    ARRAY_EACH(changes, position) {
        Value value = array_stored_at(changes, position);
        if (value.tag == TAG_REF)
            return throw_error(&class_Error, "Cannot assign by reference when cloning with updated properties");
        String *name = value_to_string(array_key_at(changes, position));
        property_write(copy, name, scope, value_retain(value));
        string_release(name);
        if (pending_exception) return;
    }
}

Object *object_clone_with(Value object, Class *scope, Array *changes) {
    if (!is_cloneable(object, scope) || !destruct_garbage() || !initialized(as_object(object))) return NULL;
    if (is_lazy(as_object(object))) {
        Object *instance = object_clone_with(object_value(lazy_hooks->instance(as_object(object))), scope, changes);
        return instance ? lazy_hooks->clone_proxy(as_object(object), instance) : NULL;
    }
    Object *copy = instance_copy(as_object(object));
    Function *builtin = copy->class->magic[MAGIC_CLONED], *method = copy->class->magic[MAGIC_CLONE];
    if (!builtin && !method && !changes) return copy;
    if (builtin) value_release(callee_call(callee_of(builtin, copy), 1, &object));
    bool rewritten[copy->class->slot_count + 1];
    memset(rewritten, 0, sizeof rewritten);
    Mark mark = {.subject = copy, .data = rewritten};
    mark_add(&clones_in_progress, &mark);
    if (method && !pending_exception) value_release(callee_call(callee_of(method, copy), 0, NULL));
    // An empty property needs no permit for its first write, and gets no second one.
    for (int64_t slot = 0; slot < copy->class->slot_count; slot++) rewritten[slot] = copy->slots[slot].tag == TAG_UNDEF;
    if (changes && !pending_exception) changes_apply(copy, scope, changes);
    mark_remove(&clones_in_progress, &mark);
    if (!pending_exception) return copy;
    object_release(copy);
    return NULL;
}

Object *op_clone(Value object, Class *scope, const Site *site) {
    current_site = site;
    return object_clone_with(object, scope, NULL);
}
