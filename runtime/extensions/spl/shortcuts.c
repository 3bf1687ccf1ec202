// The usual cases of the containers' methods: see core/shortcuts.h. All else is left to their PHP.
#include "core/shortcuts.h"

// Subclasses keep the slots of the builtin class that declares these properties.
static int64_t slot_named(Class *class, String *name) {
    while (!(class->flags & IS_BUILTIN)) class = class->parent;
    return ((Property *)names_find(&class->properties, name))->slot;
}

static inline Array *array_in(Object *object, int64_t slot) { return as_array(value_deref(object->slots[slot])); }

// `absent` is the result for a key that the array lacks.
static inline Value element_or(Array *array, OffsetMethod method, Value key, Value absent) {
    Value element = value_deref(array_get(array, key));
    if (element.tag == TAG_UNDEF) return absent;
    return method == OFFSET_GET ? value_retain(element) : bool_value(element.tag != TAG_NULL);
}

static inline Value assign(Object *object, int64_t slot, Value key, Value value) {
    op_element_assign(&object->slots[slot], key, value_retain(value), NULL, current_site);
    return NULL_VALUE;
}

// ArrayObject and ArrayIterator.

typedef struct {
    int64_t items, source, is_self, is_sorting, position, iterator_ids;
} StorageSlots;

static StorageSlots object_slots, iterator_slots;

static StorageSlots storage_slots(Class *class) {
    return (StorageSlots){slot_named(class, LITERAL("__items")),    slot_named(class, LITERAL("__source")),
                          slot_named(class, LITERAL("__isSelf")),   slot_named(class, LITERAL("__isSorting")),
                          slot_named(class, LITERAL("__position")), slot_named(class, LITERAL("__iteratorIds"))};
}

static inline bool has_own_items(Object *object, const StorageSlots *slots) {
    return object->slots[slots->source].tag == TAG_NULL && object->slots[slots->is_self].tag == TAG_FALSE;
}

// As `__mayMoveElements()`.
static inline bool may_move_elements(Object *object, const StorageSlots *slots) {
    Array *items = array_in(object, slots->items);
    return unlikely(items->count < items->used) &&
           (object->slots[slots->position].bits || array_in(object, slots->iterator_ids)->count);
}

INLINED Value storage_offset(const StorageSlots *slots, Object *object, OffsetMethod method, Value key, Value value) {
    if (!has_own_items(object, slots) || (key.tag != TAG_INT && key.tag != TAG_STRING)) return UNDEF_VALUE;
    if (method == OFFSET_SET && object->slots[slots->is_sorting].tag == TAG_FALSE && !may_move_elements(object, slots))
        return assign(object, slots->items, key, value);
    if (method != OFFSET_GET && method != OFFSET_EXISTS) return UNDEF_VALUE;
    if (key.tag == TAG_STRING) key = string_to_key(as_string(key));
    return element_or(array_in(object, slots->items), method, key, method == OFFSET_GET ? UNDEF_VALUE : FALSE_VALUE);
}

static Value array_object_offset(Object *object, OffsetMethod method, Value key, Value value) {
    return storage_offset(&object_slots, object, method, key, value);
}

static Value array_iterator_offset(Object *object, OffsetMethod method, Value key, Value value) {
    return storage_offset(&iterator_slots, object, method, key, value);
}

// NULL unless they are its own, or those of the ArrayObject that made it or the iterator that it is a clone of.
static inline Array *iterated_items(Object *iterator) {
    if (has_own_items(iterator, &iterator_slots)) return array_in(iterator, iterator_slots.items);
    Value source = iterator->slots[iterator_slots.source];
    if (source.tag != TAG_OBJECT) return NULL;
    Object *owner = as_object(source);
    const StorageSlots *slots = &iterator_slots;
    if (owner->class != iterator->class) {
        if (class_shortcuts(owner->class).offset != array_object_offset) return NULL;
        slots = &object_slots;
    }
    return has_own_items(owner, slots) ? array_in(owner, slots->items) : NULL;
}

static Value array_iterator_iterate(Object *iterator, IteratorMethod method) {
    Array *items = iterated_items(iterator);
    if (!items) return UNDEF_VALUE;
    int64_t *next = &iterator->slots[iterator_slots.position].bits, position = array_seek(items, *next);
    if (method == ITERATOR_CURRENT) return position < 0 ? NULL_VALUE : value_retain(array_value_at(items, position));
    if (method == ITERATOR_KEY) return position < 0 ? NULL_VALUE : value_retain(array_key_at(items, position));
    if (method == ITERATOR_REWIND) *next = 0;
    else if (position >= 0) *next = position + 1;
    return bool_value(array_seek(items, *next) >= 0);
}

int64_t php_ArrayObject___shortcuts(Class *called) {
    static const Shortcuts shortcuts = {.offset = array_object_offset};
    object_slots = storage_slots(called);
    return (int64_t)&shortcuts;
}

int64_t php_ArrayIterator___shortcuts(Class *called) {
    static const Shortcuts shortcuts = {array_iterator_offset, array_iterator_iterate};
    iterator_slots = storage_slots(called);
    return (int64_t)&shortcuts;
}

// SplFixedArray, whose first property is its list.

static Value fixed_offset(Object *object, OffsetMethod method, Value key, Value value) {
    Array *items = array_in(object, 0);
    if (key.tag != TAG_INT || (uint64_t)key.bits >= items->count) return UNDEF_VALUE;
    if (method == OFFSET_SET) return assign(object, 0, key, value);
    return method == OFFSET_GET || method == OFFSET_EXISTS ? element_or(items, method, key, UNDEF_VALUE) : UNDEF_VALUE;
}

static int64_t index_slot, owner_slot;

static Value fixed_iterate(Object *iterator, IteratorMethod method) {
    int64_t *index = &iterator->slots[index_slot].bits;
    Array *items = array_in(as_object(iterator->slots[owner_slot]), 0);
    if (method == ITERATOR_CURRENT) return element_or(items, OFFSET_GET, int_value(*index), UNDEF_VALUE);
    if (method == ITERATOR_KEY) return int_value(*index);
    *index = method == ITERATOR_NEXT ? *index + 1 : 0;
    return bool_value(*index < items->count);
}

int64_t php_SplFixedArray___shortcuts(Class *called) {
    static const Shortcuts shortcuts = {.offset = fixed_offset};
    (void)called;
    return (int64_t)&shortcuts;
}

int64_t php___FixedArrayIterator___shortcuts(Class *called) {
    static const Shortcuts shortcuts = {.iterate = fixed_iterate};
    index_slot = slot_named(called, LITERAL("index"));
    owner_slot = slot_named(called, LITERAL("array"));
    return (int64_t)&shortcuts;
}
