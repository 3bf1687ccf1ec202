// Static properties. The value lies in the Property, which subclasses share unless they redeclare it.
#include "members.h"

OUTLINED Property *static_lookup(Class *class, String *name, Cache *cache, Class *scope, bool is_quiet) {
    Property *property = names_find(&class_ready(class)->properties, name);
    if (property && !member_is_visible(property->flags, property->class, property->root, scope)) {
        if (!is_quiet) property_refuse(class, name, property);
        return NULL;
    }
    if (!property || !(property->flags & MODIFIER_STATIC)) {
        if (!is_quiet)
            throw_error(&class_Error, "Access to undeclared static property %s::$%s", class->name->data, name->data);
        return NULL;
    }
    if (!class_evaluate(class)) return NULL;
    if (class->flags & IS_TRAIT) {
        raise_error(E_DEPRECATED,
                    "Accessing static trait property %s::$%s is deprecated, it should only be accessed on a class "
                    "using the trait",
                    property->class->name->data, name->data);
    } else if (cache) {
        cache->class = class;
        cache->value = &property->value;
        cache->property = property;
    }
    return property;
}

static Property *static_find(Class *class, String *name, Cache *cache, Class *scope, int64_t fetch, const Site *site) {
    current_site = site;
    fetch &= FETCH_KIND;
    Property *property =
        cache && cache->class == class ? cache->property
                                       : static_lookup(class, name, cache, scope, fetch == FETCH_QUIET);
    bool is_read = fetch == FETCH_READ || fetch == FETCH_LIST || fetch == FETCH_UPDATE;
    if (!property || property->value.tag != TAG_UNDEF || !is_read) return property;
    throw_error(&class_Error, "Typed static property %s::$%s must not be accessed before initialization",
                property->class->name->data, name->data);
    return NULL;
}

static bool static_is_writable(Property *property, Class *scope, const char *action) {
    if (!property || property_is_writable(property, scope)) return property;
    property_refuse_write(property, scope, action);
    return false;
}

Value static_property_read(Class *class, String *name, Cache *cache, Class *scope, int64_t fetch, const Site *site) {
    Property *property = static_find(class, name, cache, scope, fetch, site);
    return property && property->value.tag != TAG_UNDEF ? value_retain(value_deref(property->value)) : NULL_VALUE;
}

Value *static_property_slot(Class *class, String *name, Cache *cache, Class *scope, int64_t fetch, const Site *site) {
    Property *property = static_find(class, name, cache, scope, fetch, site);
    if (!property) return &failed_slot;
    bool only_reaches_object = property->value.tag == TAG_OBJECT && (fetch & FETCH_KIND) != FETCH_REFERENCE;
    if (!only_reaches_object && !static_is_writable(property, scope, "indirectly modify")) return &failed_slot;
    return typed_slot_prepare(property, &property->value, fetch);
}

void static_property_assign(Class *class, String *name, Cache *cache, Class *scope, Value value, Value *result,
                            const Site *site) {
    Property *property = static_find(class, name, cache, scope, FETCH_WRITE, site);
    if (static_is_writable(property, scope, "modify"))
        return typed_slot_assign(property, &property->value, value, result);
    value_release(value);
    result_set(result, NULL_VALUE);
}

void static_property_update(Class *class, String *name, Cache *cache, Class *scope, int64_t update, Value operand,
                            Value *result, const Site *site) {
    Property *property = static_find(class, name, cache, scope, FETCH_UPDATE, site);
    if (static_is_writable(property, scope, "indirectly modify"))
        typed_slot_update(property, &property->value, update, operand, result);
    else result_set(result, NULL_VALUE);
}

COLD void op_static_property_unset(Class *class, String *name, const Site *site) {
    current_site = site;
    throw_error(&class_Error, "Attempt to unset static property %s::$%s", class->name->data, name->data);
}

void op_static_property_bind(Class *class, String *name, Cache *cache, Class *scope, Ref *ref, const Site *site) {
    Property *property = static_find(class, name, cache, scope, FETCH_WRITE, site);
    if (static_is_writable(property, scope, "indirectly modify")) typed_slot_bind(property, &property->value, ref);
    else value_release(ref_value(ref));
}
