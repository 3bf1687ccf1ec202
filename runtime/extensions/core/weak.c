// WeakReference and WeakMap, and the builtins of the cycle collector.
#include "core/memory.h"
#include "core/members.h"

extern Class class_WeakReference;

// For the handle of each object that is weakly held, a table whose keys are the handles of its holders.
static Array *holders_by_handle;

typedef struct {
    Object *target; // not counted; NULL once it is gone
} WeakReference;

static Array *holders_of(Object *target) { return as_array(array_get_int(holders_by_handle, target->handle)); }
static Object *holder_at(Array *holders, int64_t position) {
    return object_table[array_key_at(holders, position).bits];
}

// All holders let go before any value of a map is released, since that may run PHP code.
static void holders_notify(Object *target) {
    Array *holders = array_retain(holders_of(target)), *orphans = array_new(0);
    Value key = int_value(target->handle);
    target->flags &= ~OBJECT_WEAKLY_HELD;
    array_remove(holders_by_handle, key);
    ARRAY_EACH(holders, position) {
        Object *holder = holder_at(holders, position);
        if (holder->class == &class_WeakReference) {
            NATIVE_STATE(WeakReference, holder)->target = NULL;
            continue;
        }
        Value *slot = holder->slots[0].tag == TAG_REF ? &as_ref(holder->slots[0])->value : &holder->slots[0];
        Array *values = array_own_slot(slot);
        if (array_get(values, key).tag != TAG_UNDEF) array_push(orphans, value_retain(array_get(values, key)));
        array_remove(values, key);
    }
    array_release(holders);
    array_release(orphans);
}

void php___weak_map_watch(Object *holder, Object *target) {
    weak_holders_notify = holders_notify;
    if (!holders_by_handle) holders_by_handle = array_new_hash(0);
    if (!(target->flags & OBJECT_WEAKLY_HELD))
        array_set_int(holders_by_handle, target->handle, array_value(array_new_hash(1)));
    target->flags |= OBJECT_WEAKLY_HELD;
    array_set_int(holders_of(target), holder->handle, TRUE_VALUE);
}

void php___weak_map_forget(Object *holder, Object *target) {
    if (target->flags & OBJECT_WEAKLY_HELD) array_remove(holders_of(target), int_value(holder->handle));
}

Object *php___object_with_id(int64_t handle) { return object_retain(object_table[handle]); }

Object *php_WeakReference_create(Class *called, Object *target) {
    if (target->flags & OBJECT_WEAKLY_HELD) {
        Array *holders = holders_of(target);
        ARRAY_EACH(holders, position) {
            if (holder_at(holders, position)->class == called) return object_retain(holder_at(holders, position));
        }
    }
    Object *reference = object_new(called);
    NATIVE_STATE(WeakReference, reference)->target = target;
    php___weak_map_watch(reference, target);
    return reference;
}

Value php_WeakReference_get(Object *this) {
    Object *target = NATIVE_STATE(WeakReference, this)->target;
    return target ? object_value(object_retain(target)) : NULL_VALUE;
}

static void reference_free(Object *object) {
    Object *target = NATIVE_STATE(WeakReference, object)->target;
    if (target) php___weak_map_forget(object, target);
}

static Array *reference_properties(Object *object, int purpose) {
    if (purpose != PURPOSE_DEBUG) return NULL;
    Array *info = array_new(0);
    array_set_string(info, LITERAL("object"), php_WeakReference_get(object));
    return info;
}

const NativeClass weak_reference_native = {
    .size = sizeof(WeakReference), .free = reference_free, .properties = reference_properties};

static void keys_each(Object *map, void (*action)(Object *map, Object *key)) {
    Array *values = as_array(value_deref(map->slots[0]));
    ARRAY_EACH(values, position) action(map, holder_at(values, position));
}

static void map_free(Object *map) { keys_each(map, php___weak_map_forget); }

static void map_clone(Object *copy, Object *original) {
    (void)original;
    keys_each(copy, php___weak_map_watch);
}

static void map_traverse(Object *map, Visit visit) {
    (void)visit;
    Array *values = as_array(value_deref(map->slots[0]));
    if (values->count) values->flags |= ARRAY_WEAKLY_KEYED;
}

const NativeClass weak_map_native = {.traverse = map_traverse, .free = map_free, .clone = map_clone};

int64_t php_gc_collect_cycles(void) { return cycles_collect_on_request(); }
bool php_gc_enabled(void) { return cycles_enabled; }

// This collector has no buffer of roots, and keeps no times.
Array *php_gc_status(void) {
    const struct {
        String *key;
        Value value;
    } fields[] = {
        {LITERAL("running"), bool_value(cycles_are_being_collected)},
        {LITERAL("protected"), FALSE_VALUE},
        {LITERAL("full"), FALSE_VALUE},
        {LITERAL("runs"), int_value(cycles_runs)},
        {LITERAL("collected"), int_value(cycles_collected)},
        {LITERAL("threshold"), int_value(cycles_threshold)},
        {LITERAL("buffer_size"), int_value(0)},
        {LITERAL("roots"), int_value(0)},
        {LITERAL("application_time"), float_value(0)},
        {LITERAL("collector_time"), float_value(0)},
        {LITERAL("destructor_time"), float_value(0)},
        {LITERAL("free_time"), float_value(0)},
    };
    Array *status = array_new(0);
    for (size_t index = 0; index < sizeof fields / sizeof *fields; index++)
        array_set_string(status, fields[index].key, fields[index].value);
    return status;
}
