// The fast paths of classes, instances and properties. Each is a check of a cache, and one call if that fails.
#pragma once

extern uint32_t handle_floor; // zero, or above every handle while the collector must hear of a new object

uint32_t handle_extend(void);
COLD Class *class_name_load(ClassName *name, const Site *site);
Class *class_name_resolve(ClassName *name); // without autoloading
BORROWED Value class_constant_fetch(Class *class, String *name, Cache *cache, Class *scope, const Site *site);
Value static_property_read(Class *class, String *name, Cache *cache, Class *scope, int64_t fetch, const Site *site);
Value property_get(Value object, String *name, Cache *cache, Class *scope, int64_t fetch, const Site *site);
BORROWED Value property_borrow(Value object, String *name, Cache *cache, Class *scope, int64_t fetch, const Site *site);
bool property_test(Value object, String *name, Cache *cache, Class *scope, int64_t fetch, bool must_be_true,
                   const Site *site);
Value *property_slot(Value object, String *name, Cache *cache, Class *scope, int64_t fetch, Value *scratch,
                     const Site *site);
void property_set(Value object, String *name, Cache *cache, Class *scope, int64_t fetch, OWNED Value value,
                  Value *result, const Site *site);
void property_update(Value object, String *name, Cache *cache, Class *scope, int64_t fetch, int64_t update,
                     Value operand, Value *result, const Site *site);

FAST Object *object_retain(Object *object) {
    object->refcount++;
    return object;
}

FAST void object_release(OWNED Object *object) {
    if (--object->refcount == 0) object_destroy(object);
}

FAST bool handle_is_free(uint32_t handle) { return (uintptr_t)object_table[handle] & 1; }

// NULL if the handle is free, or its object is being freed.
FAST BORROWED Object *object_at(uint32_t handle) {
    Object *object = object_table[handle];
    return handle_is_free(handle) || !object->refcount ? NULL : object;
}

// May collect cycles, so it comes before the memory of the object is taken.
FAST uint32_t handle_take(void) {
    uint32_t handle = first_free_handle;
    if (unlikely(handle <= handle_floor)) return handle_extend();
    first_free_handle = (uintptr_t)object_table[handle] >> 1;
    return handle;
}

FAST Object *object_start(Object *object, Class *class, uint32_t handle) {
    *(uint64_t *)object = 1 | (uint64_t)handle << 32; // the count, the handle and no flags, in one store
    object->class = class;
    object->dynamic = NULL;
    return object_table[handle] = object;
}

FAST Object *object_allocate(Class *class, size_t size) {
    uint32_t handle = handle_take();
    return object_start(heap_allocate(size), class, handle);
}

FAST Object *op_new_plain(Class *class, int64_t slot_count) {
    return object_allocate(class, sizeof(Object) + slot_count * sizeof(Value));
}

FAST bool class_is(Class *class, Class *ancestor) {
    uint64_t number = ancestor->number;
    return class == ancestor || (number < class->number && (class->ancestors[number / 64] >> number % 64 & 1));
}

FAST Class *op_class_named(ClassName *name, const Site *site) {
    return likely(name->class) ? name->class : class_name_load(name, site);
}

FAST bool op_instance_of_class(Value value, Class *class) {
    return value.tag == TAG_OBJECT && class_is(as_object(value)->class, class);
}

FAST bool op_instance_of_named(Value value, ClassName *name) {
    if (value.tag != TAG_OBJECT) return false;
    Class *class = likely(name->class) ? name->class : class_name_resolve(name);
    return class && class_is(as_object(value)->class, class);
}

FAST void op_cache_for_scope(Cache *cache, Class *scope) {
    if (likely(cache->scope == scope)) return;
    cache->class = NULL;
    cache->scope = scope;
}

FAST BORROWED Value op_class_constant(Class *class, String *name, Cache *cache, Class *scope, const Site *site) {
    return likely(cache && cache->class == class) ? *cache->value
                                                  : class_constant_fetch(class, name, cache, scope, site);
}

FAST Value op_static_property(Class *class, String *name, Cache *cache, Class *scope, int64_t fetch, const Site *site) {
    if (likely(cache && cache->class == class && value_is_plain(*cache->value))) return value_retain(*cache->value);
    return static_property_read(class, name, cache, scope, fetch, site);
}

FAST bool cache_fits(Cache *cache, Value object) {
    return cache && likely(object.tag == TAG_OBJECT) && likely(as_object(object)->class == cache->class);
}

FAST Value *cached_slot(Cache *cache, Value object) { return (Value *)(object.bits + cache->offset); }

FAST bool cache_has_value(Cache *cache, Value object) {
    return cache_fits(cache, object) && likely(value_is_plain(*cached_slot(cache, object)));
}

FAST Value op_property(Value object, String *name, Cache *cache, Class *scope, int64_t fetch, const Site *site) {
    if (cache_has_value(cache, object)) return value_retain(*cached_slot(cache, object));
    return property_get(object, name, cache, scope, fetch, site);
}

FAST BORROWED Value op_property_peek(Value object, String *name, Cache *cache, Class *scope, int64_t fetch,
                                     const Site *site) {
    if (cache_has_value(cache, object)) return *cached_slot(cache, object);
    return property_borrow(object, name, cache, scope, fetch, site);
}

FAST bool op_property_isset(Value object, String *name, Cache *cache, Class *scope, int64_t fetch, const Site *site) {
    if (cache_has_value(cache, object)) return cached_slot(cache, object)->tag != TAG_NULL;
    return property_test(object, name, cache, scope, fetch, false, site);
}

FAST bool op_property_empty(Value object, String *name, Cache *cache, Class *scope, int64_t fetch, const Site *site) {
    return !property_test(object, name, cache, scope, fetch, true, site);
}

FAST bool cache_may_replace(Cache *cache, Value object) {
    return cache_fits(cache, object) && likely(cache->replaced >> cached_slot(cache, object)->tag & 1);
}

FAST Value *op_property_slot(Value object, String *name, Cache *cache, Class *scope, int64_t fetch, Value *scratch,
                             const Site *site) {
    if ((fetch & FETCH_KIND) != FETCH_REFERENCE && cache_may_replace(cache, object) &&
        likely(cached_slot(cache, object)->tag >= TAG_STRING))
        return cached_slot(cache, object);
    return property_slot(object, name, cache, scope, fetch, scratch, site);
}

FAST bool cache_accepts(Cache *cache, Value value) {
    return (cache->accepted >> value.tag & 1) ||
           (value.tag == TAG_OBJECT && as_object(value)->class == cache->accepted_class);
}

FAST void op_property_assign(Value object, String *name, Cache *cache, Class *scope, int64_t fetch, OWNED Value value,
                             Value *result, const Site *site) {
    if (unlikely(!cache_may_replace(cache, object) || !cache_accepts(cache, value)))
        return property_set(object, name, cache, scope, fetch, value, result, site);
    Value *slot = cached_slot(cache, object), old = *slot;
    *slot = value;
    if (result) *result = value_retain(value);
    value_release_at(old, site);
}

FAST void op_property_update(Value object, String *name, Cache *cache, Class *scope, int64_t fetch, int64_t update,
                             Value operand, Value *result, const Site *site) {
    if (cache_may_replace(cache, object) &&
        op_try_update(cached_slot(cache, object), update, operand, cache->accepted, result))
        return;
    property_update(object, name, cache, scope, fetch, update, operand, result, site);
}
