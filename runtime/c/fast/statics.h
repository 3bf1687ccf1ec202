// The fast paths of writes to static properties. A value of the tag that is already there always fits the type.
#pragma once

Value *static_property_slot(Class *class, String *name, Cache *cache, Class *scope, int64_t fetch, const Site *site);
void static_property_assign(Class *class, String *name, Cache *cache, Class *scope, OWNED Value value, Value *result,
                            const Site *site);
void static_property_update(Class *class, String *name, Cache *cache, Class *scope, int64_t update, Value operand,
                            Value *result, const Site *site);

FAST bool cache_writes_static(Cache *cache, Class *class) {
    return cache && likely(cache->class == class) &&
           likely(!(cache->property->flags & (MODIFIER_PRIVATE_SET | MODIFIER_PROTECTED_SET)));
}

FAST Value *op_static_property_slot(Class *class, String *name, Cache *cache, Class *scope, int64_t fetch,
                                    const Site *site) {
    if ((fetch & FETCH_KIND) != FETCH_REFERENCE && cache_writes_static(cache, class) && cache->value->tag == TAG_ARRAY)
        return cache->value;
    return static_property_slot(class, name, cache, scope, fetch, site);
}

FAST void op_static_property_assign(Class *class, String *name, Cache *cache, Class *scope, OWNED Value value,
                                    Value *result, const Site *site) {
    if (!value_is_number(value) || !cache_writes_static(cache, class) || unlikely(cache->value->tag != value.tag))
        return static_property_assign(class, name, cache, scope, value, result, site);
    cache->value->bits = value.bits;
    if (result) *result = value;
}

FAST void op_static_property_update(Class *class, String *name, Cache *cache, Class *scope, int64_t update,
                                    Value operand, Value *result, const Site *site) {
    if (update != UPDATE_CONCAT && cache_writes_static(cache, class)) {
        Value old = *cache->value, updated = number_update(update, old, operand);
        if (likely(updated.tag == old.tag && old.tag != TAG_UNDEF)) {
            cache->value->bits = updated.bits;
            if (result) *result = update_gives_old_value(update) ? old : updated;
            return;
        }
    }
    static_property_update(class, name, cache, scope, update, operand, result, site);
}
