// WeakReference and WeakMap, and the builtins of the cycle collector.
#include "core/memory.h"
#include "core/members.h"
#include "core/shortcuts.h"

extern Class class_WeakReference;

// For the handle of each object that is weakly held: the handle of its one holder, or a table with those as its keys.
static Array *holders_by_handle;

typedef struct {
    Object *target; // not counted; NULL once it is gone
} WeakReference;

static Value holders_of(Object *target) { return array_get_int(holders_by_handle, target->handle); }
static Object *holder_at(Array *holders, int64_t position) {
    return object_table[array_key_at(holders, position).bits];
}

// Gives the value that a map had for the target.
static Value holder_let_go(Object *holder, Object *target) {
    if (holder->class == &class_WeakReference) {
        NATIVE_STATE(WeakReference, holder)->target = NULL;
        return NULL_VALUE;
    }
    Value *slot = holder->slots[0].tag == TAG_REF ? &as_ref(holder->slots[0])->value : &holder->slots[0];
    Array *values = array_own_slot(slot);
    int64_t position = array_find(values, int_value(target->handle));
    if (position < 0) return NULL_VALUE;
    Value orphan = value_retain(array_raw_at(values, position));
    array_remove_at(values, position);
    return orphan;
}

// All holders let go before any value of a map is released, since that may run PHP code.
static void holders_notify(Object *target) {
    Value holders = value_retain(holders_of(target));
    target->flags &= ~OBJECT_WEAKLY_HELD;
    array_remove(holders_by_handle, int_value(target->handle));
    if (holders.tag == TAG_INT) return value_release(holder_let_go(object_table[holders.bits], target));
    Array *orphans = array_new(0);
    ARRAY_EACH(as_array(holders), position) {
        array_push(orphans, holder_let_go(holder_at(as_array(holders), position), target));
    }
    value_release(holders);
    array_release(orphans);
}

void php___weak_map_watch(Object *holder, Object *target) {
    weak_holders_notify = holders_notify;
    if (!holders_by_handle) holders_by_handle = array_new_hash(0);
    target->flags |= OBJECT_WEAKLY_HELD;
    Value *holders = hash_slot(holders_by_handle, int_value(target->handle));
    if (holders->tag == TAG_NULL) *holders = int_value(holder->handle);
    if (holders->tag == TAG_INT) {
        int64_t first = holders->bits;
        if (first == holder->handle) return;
        *holders = array_value(array_new_hash(2));
        array_set_int(as_array(*holders), first, TRUE_VALUE);
    }
    array_set_int(as_array(*holders), holder->handle, TRUE_VALUE);
}

void php___weak_map_forget(Object *holder, Object *target) {
    if (!(target->flags & OBJECT_WEAKLY_HELD)) return;
    Value holders = holders_of(target);
    if (holders.tag == TAG_ARRAY) return array_remove(as_array(holders), int_value(holder->handle));
    if (holders.bits != holder->handle) return;
    target->flags &= ~OBJECT_WEAKLY_HELD;
    array_remove(holders_by_handle, int_value(target->handle));
}

Object *php___object_with_id(int64_t handle) { return object_retain(object_table[handle]); }

Object *php_WeakReference_create(Class *called, Object *target) {
    Value holders = target->flags & OBJECT_WEAKLY_HELD ? holders_of(target) : NULL_VALUE;
    if (holders.tag == TAG_INT && object_table[holders.bits]->class == called)
        return object_retain(object_table[holders.bits]);
    Array *several = holders.tag == TAG_ARRAY ? as_array(holders) : &empty_array;
    ARRAY_EACH(several, position) {
        if (holder_at(several, position)->class == called) return object_retain(holder_at(several, position));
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

static Value map_offset(Object *map, OffsetMethod method, Value key, Value value) {
    Array *values = slot_own_array(&map->slots[0]);
    if (key.tag != TAG_OBJECT || !values) return UNDEF_VALUE;
    int64_t handle = as_object(key)->handle;
    if (method == OFFSET_GET) return value_retain(value_deref(array_get_int(values, handle)));
    if (method == OFFSET_EXISTS) return bool_value(value_deref(array_get_int(values, handle)).tag > TAG_NULL);
    if (method != OFFSET_SET) return UNDEF_VALUE;
    php___weak_map_watch(map, as_object(key));
    array_set_int(values, handle, value_retain(value));
    return NULL_VALUE;
}

int64_t php_WeakMap___shortcuts(Class *called) {
    static const Shortcuts shortcuts = {.offset = map_offset};
    (void)called;
    return (int64_t)&shortcuts;
}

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
