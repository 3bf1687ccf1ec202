// The cycle collector. Releasing a count costs nothing here: instead, when cycles_schedule.c says, it subtracts
// from every count what other objects account for. What still has a count is held from outside, and keeps alive all
// that it reaches; the rest is garbage.
//
// Arrays, references and objects without a handle take part when an object reaches them, or a reference that may lie
// in an array. The top bit of a count says "not yet known to be alive".
#include "members.h"
#include "lazy.h"
#include "memory.h"

#define DOUBTED 0x80000000u

bool cycles_await_destructors, cycles_are_being_collected;
Survivors survivors;
int64_t cycles_runs, cycles_collected;

typedef struct {
    Value *items;
    size_t count, capacity;
} Stack;

static Stack containers, unvisited, weak_tables;
static Stack watched; // a watched reference has its place here, plus one, as its `flags`
static Candidates *candidates;

// Visits each object that is not yet known to be alive.
#define EACH_DOUBTED(object)                                                                                           \
    for (size_t next = !candidates, end = candidates ? candidates->count : object_table_used; next < end; next++)      \
        for (Object *object = doubted_at(candidates ? candidates->handles[next] : next); object; object = NULL)

static void stack_push(Stack *stack, Value value) {
    if (unlikely(stack->count == stack->capacity)) {
        size_t capacity = stack->capacity ? stack->capacity * 2 : 256;
        stack->items = heap_reallocate(stack->items, capacity * sizeof(Value));
        stack->capacity = capacity;
    }
    stack->items[stack->count++] = value;
}

static void stack_free(Stack *stack) {
    heap_free(stack->items);
    *stack = (Stack){0};
}

static uint32_t *count_of(Value value) { return &((Counted *)value.bits)->refcount; }

static inline bool has_handle(Value value) { return value.tag == TAG_OBJECT && as_object(value)->handle; }

static inline bool takes_part(Value value) {
    if (has_handle(value)) return true;
    if (value.tag == TAG_ARRAY && as_array(value)->kind < ARRAY_VALUES) return false;
    bool is_container = value.tag == TAG_ARRAY || value.tag == TAG_OBJECT || value.tag == TAG_REF;
    return is_container && (*count_of(value) & ~DOUBTED) < IMMORTAL_COUNT / 2;
}

static inline __attribute__((always_inline)) void children_visit(Value parent, Visit visit) {
    if (parent.tag == TAG_REF) return visit(as_ref(parent)->value);
    if (parent.tag == TAG_ARRAY) {
        Array *array = as_array(parent);
        ARRAY_EACH(array, position) visit(array_raw_at(array, position));
        return;
    }
    Object *object = as_object(parent);
    Class *class = object->class;
    for (int64_t slot = 0; slot < class->slot_count; slot++) visit(object->slots[slot]);
    if (object->dynamic) visit(array_value(object->dynamic));
    if (is_lazy(object)) lazy_hooks->traverse(object, visit);
    if (class->native && class->native->traverse) class->native->traverse(object, visit);
}

static inline void doubt_container(Value value) {
    if (*count_of(value) & DOUBTED) return;
    *count_of(value) |= DOUBTED;
    stack_push(&containers, value);
}

static inline void subtract(Value value) {
    if (unlikely(value.tag == TAG_RESOURCE)) survivors.can_be_noticed = true;
    if (!takes_part(value)) return;
    if (!has_handle(value)) doubt_container(value);
    --*count_of(value);
}

static inline void restore(Value value) {
    if (takes_part(value)) ++*count_of(value);
}

static inline void restore_and_trust(Value value) {
    if (!takes_part(value)) return;
    uint32_t *count = count_of(value);
    if (*count & DOUBTED) stack_push(&unvisited, value);
    *count = (*count & ~DOUBTED) + 1;
}

static bool awaits_destructor(Object *object) {
    Class *class = object->class;
    if (object->flags & OBJECT_DESTRUCTED) return false;
    if (class->magic[MAGIC_DESTRUCT]) return true;
    return class->native && class->native->close && (!class->native->must_close || class->native->must_close(object));
}

static inline void count_survivor(Object *object) {
    Class *class = object->class;
    survivors.objects++;
    if (unlikely(class->flags & CLASS_NEEDS_CLOSING))
        survivors.can_be_noticed |= class->magic[MAGIC_DESTRUCT] || (class->native && class->native->close);
}

static void trust(Value value) {
    *count_of(value) &= ~DOUBTED;
    for (;; value = unvisited.items[--unvisited.count]) {
        if (value.tag == TAG_ARRAY) survivors.elements += as_array(value)->count;
        if (value.tag == TAG_OBJECT) count_survivor(as_object(value));
        if (value.tag == TAG_ARRAY && (as_array(value)->flags & ARRAY_WEAKLY_KEYED)) stack_push(&weak_tables, value);
        else children_visit(value, restore_and_trust);
        if (!unvisited.count) return;
    }
}

// A living WeakMap keeps a value alive only once its key is known to be alive.
static void trust_weak_values(void) {
    for (bool has_changed = weak_tables.count; has_changed;) {
        has_changed = false;
        for (size_t index = 0; index < weak_tables.count; index++) {
            Array *table = as_array(weak_tables.items[index]);
            ARRAY_EACH(table, position) {
                Value value = array_raw_at(table, position);
                bool has_living_key = !(object_table[array_key_at(table, position).bits]->refcount & DOUBTED);
                if (!has_living_key || !takes_part(value) || !(*count_of(value) & DOUBTED)) continue;
                trust(value);
                has_changed = true;
            }
        }
    }
}

static Object *doubted_at(uint32_t handle) {
    Object *object = object_at(handle);
    return object && (object->refcount & DOUBTED) ? object : NULL;
}

static bool doubt(uint32_t handle) {
    Object *object = object_at(handle);
    if (!object || (object->refcount & DOUBTED)) return false;
    object->refcount |= DOUBTED;
    return true;
}

// A handle is listed again each time that it is reused.
static void doubt_candidates(void) {
    size_t kept = 0;
    for (size_t index = 0; index < candidates->count; index++)
        if (doubt(candidates->handles[index])) candidates->handles[kept++] = candidates->handles[index];
    candidates->count = kept;
}

static void subtract_inner_counts(void) {
    if (candidates) doubt_candidates();
    else
        for (uint32_t handle = 1; handle < object_table_used; handle++) doubt(handle);
    EACH_DOUBTED(object) children_visit(object_value(object), subtract);
    for (size_t index = 0; index < watched.count && !candidates; index++)
        if (takes_part(watched.items[index])) doubt_container(watched.items[index]);
    for (size_t index = 0; index < containers.count; index++) children_visit(containers.items[index], subtract);
}

// Finds the garbage. Objects that await their destructor go to `undestructed`, and keep alive what they reach.
// Gives the number of arrays among the garbage.
static int64_t garbage_find(Stack *garbage, Stack *undestructed) {
    subtract_inner_counts();
    EACH_DOUBTED(object) if (object->refcount != DOUBTED) trust(object_value(object));
    for (size_t index = 0; index < containers.count; index++)
        if (*count_of(containers.items[index]) > DOUBTED) trust(containers.items[index]);
    trust_weak_values();
    EACH_DOUBTED(object) if (awaits_destructor(object)) stack_push(undestructed, object_value(object));
    for (size_t index = 0; index < undestructed->count; index++)
        if (*count_of(undestructed->items[index]) & DOUBTED) trust(undestructed->items[index]);

    trust_weak_values();
    for (size_t index = 0; index < weak_tables.count; index++) children_visit(weak_tables.items[index], restore);

    int64_t array_count = 0;
    EACH_DOUBTED(object) {
        stack_push(garbage, object_value(object));
        if (object->dynamic && (object->dynamic->refcount & DOUBTED)) array_count--;
    }
    for (size_t index = 0; index < containers.count; index++) {
        Value container = containers.items[index];
        if (!(*count_of(container) & DOUBTED)) continue;
        array_count += container.tag == TAG_ARRAY;
        stack_push(garbage, container);
    }
    for (size_t index = 0; index < garbage->count; index++) children_visit(garbage->items[index], restore);
    for (size_t index = 0; index < garbage->count; index++) *count_of(garbage->items[index]) &= ~DOUBTED;
    stack_free(&containers);
    stack_free(&unvisited);
    stack_free(&weak_tables);
    return array_count;
}

// Every cycle passes through an object or a reference, so emptying those lets the counts do the rest.
static int64_t garbage_free(Stack *garbage) {
    int64_t object_count = 0;
    for (size_t index = 0; index < garbage->count; index++) value_retain(garbage->items[index]);
    for (size_t index = 0; index < garbage->count; index++) {
        Value value = garbage->items[index];
        if (value.tag == TAG_OBJECT && (as_object(value)->flags & OBJECT_WEAKLY_HELD))
            weak_holders_notify(as_object(value));
    }
    for (size_t index = 0; index < garbage->count; index++) {
        Value value = garbage->items[index];
        if (value.tag == TAG_OBJECT) object_clear(as_object(value));
        if (value.tag != TAG_REF) continue;
        Value held = as_ref(value)->value;
        as_ref(value)->value = NULL_VALUE;
        value_release(held);
    }
    for (size_t index = garbage->count; index-- > 0;) {
        Value value = garbage->items[index];
        object_count += has_handle(value);
        if (value.tag == TAG_OBJECT) object_deallocate(as_object(value));
        else value_release(value);
    }
    stack_free(garbage);
    return object_count;
}

int64_t cycles_run(Candidates *among, bool runs_destructors) {
    candidates = among;
    cycles_are_being_collected = true;
    int64_t collected = 0;
    for (int round = 0; round < 2; round++) {
        Stack garbage = {0}, undestructed = {0};
        survivors = (Survivors){0};
        collected += garbage_find(&garbage, &undestructed);
        bool has_undestructed = undestructed.count;
        cycles_await_destructors = has_undestructed && !runs_destructors;
        if (!runs_destructors) undestructed.count = 0;
        for (size_t index = 0; index < undestructed.count; index++) value_retain(undestructed.items[index]);
        collected += garbage_free(&garbage);
        for (size_t index = 0; index < undestructed.count; index++)
            if (awaits_destructor(as_object(undestructed.items[index])))
                object_destruct(as_object(undestructed.items[index]));
        for (size_t index = 0; index < undestructed.count; index++) value_release(undestructed.items[index]);
        stack_free(&undestructed);
        if (!has_undestructed || !runs_destructors) break;
    }
    cycles_runs++;
    cycles_collected += collected;
    cycles_are_being_collected = false;
    return collected;
}

size_t watched_count(void) { return watched.count; }

void ref_watch(Ref *ref) {
    if (ref->flags && ref->flags != REF_AWAITS_ARRAY) return;
    if (watched.count >= watched_threshold || cycles_are_due) cycles_collect_quietly();
    stack_push(&watched, ref_value(ref));
    ref->flags = watched.count;
}

void ref_unwatch(Ref *ref) {
    if (ref->flags == REF_AWAITS_ARRAY) return;
    Value last = watched.items[--watched.count];
    watched.items[ref->flags - 1] = last;
    as_ref(last)->flags = ref->flags;
}
