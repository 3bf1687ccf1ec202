// The objects of an SplObjectStorage. It has a count of each, and finds them by the ids that are the keys of its table.
#include "core/shortcuts.h"

enum { INFOS_SLOT, HAS_OWN_HASH_SLOT };

void php___storage_hold(Object *object) { object_retain(object); }
Object *php___storage_take(int64_t id) { return object_table[id]; }

static bool is_keyed_by_id(Object *storage) { return storage->slots[HAS_OWN_HASH_SLOT].tag == TAG_FALSE; }
static Array *infos_of(Object *storage) { return as_array(value_deref(storage->slots[INFOS_SLOT])); }

static void objects_each(Object *storage, Visit visit) {
    Array *infos = infos_of(storage);
    ARRAY_EACH(infos, position) visit(object_value(object_table[array_key_at(infos, position).bits]));
}

static void retain(Value object) { value_retain(object); }
static void release(Value object) { value_release(object); }

static void storage_traverse(Object *storage, Visit visit) {
    if (is_keyed_by_id(storage)) objects_each(storage, visit);
}

static void storage_clone(Object *copy, Object *original) {
    (void)original;
    storage_traverse(copy, retain);
}

static void storage_free(Object *storage) {
    if (!is_keyed_by_id(storage)) return;
    storage->slots[HAS_OWN_HASH_SLOT] = NULL_VALUE; // the collector may come by while they are released
    objects_each(storage, release);
}

const NativeClass object_storage_native = {.free = storage_free, .clone = storage_clone, .traverse = storage_traverse};

static Value storage_offset(Object *storage, OffsetMethod method, Value object, Value info) {
    if (object.tag != TAG_OBJECT || !is_keyed_by_id(storage)) return UNDEF_VALUE;
    int64_t id = as_object(object)->handle;
    if (method == OFFSET_GET) return value_retain(value_deref(array_get_int(infos_of(storage), id)));
    if (method == OFFSET_EXISTS) return bool_value(array_get_int(infos_of(storage), id).tag != TAG_UNDEF);
    Array *infos = slot_own_array(&storage->slots[INFOS_SLOT]);
    if (method != OFFSET_SET || !infos) return UNDEF_VALUE;
    uint32_t count = infos->count;
    Value *slot = array_slot(infos, int_value(id));
    if (infos->count > count) value_retain(object);
    slot_replace(slot, value_retain(info));
    return NULL_VALUE;
}

int64_t php_SplObjectStorage___shortcuts(Class *called) {
    static const Shortcuts shortcuts = {.offset = storage_offset};
    (void)called;
    return (int64_t)&shortcuts;
}
