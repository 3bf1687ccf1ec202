// Changing properties: assignment, compound assignment, writes through them, references and unset().
#include "descriptions.h"
#include "overloads.h"

static bool is_object(Value value, String *name, const char *action) {
    if (likely(value.tag == TAG_OBJECT)) return true;
    if (value.tag != TAG_FAILED)
        throw_error(&class_Error, "Attempt to %s property \"%s\" on %s", action, name->data,
                    value.tag == TAG_UNDEF ? "null" : value_given_name(value));
    return false;
}

static bool is_hooked(Property *property, int64_t fetch) {
    return (property->get || property->set) && (!(fetch & FETCH_RAW) || property->slot < 0);
}

void property_refuse_write(Property *property, Class *scope, const char *action) {
    const char *visibility = property->flags & MODIFIER_PRIVATE_SET ? "private(set)"
                             : property->flags & MODIFIER_READONLY  ? "protected(set) readonly"
                                                                    : "protected(set)";
    throw_error(&class_Error, "Cannot %s %s property %s::$%s from %s%s", action, visibility,
                property->class->name->data, property->name->data, SCOPE_WORDS(scope));
}

COLD static void readonly_refuse(Property *property, const char *action) {
    throw_error(&class_Error, "Cannot %s readonly property %s::$%s", action, property->class->name->data,
                property->name->data);
}

// While an object is being cloned, each readonly property may be written once more.
static bool *rewrite_permit(Object *object, Property *property) {
    for (Mark *mark = clones_in_progress; mark; mark = mark->next)
        if (mark->subject == object) return (bool *)mark->data + property->slot;
    return NULL;
}

static bool may_replace(Object *object, Property *property, Class *scope, const char *action) {
    if (likely(!(property->flags & RESTRICTS_WRITES))) return true;
    if ((property->flags & MODIFIER_READONLY) && object->slots[property->slot].tag != TAG_UNDEF) {
        bool *is_spent = rewrite_permit(object, property);
        if (!is_spent || *is_spent) {
            readonly_refuse(property, action);
            return false;
        }
    }
    if (property_is_writable(property, scope)) return true;
    property_refuse_write(property, scope, action);
    return false;
}

// Whether a declared property takes the access itself, rather than the magic method.
static bool slot_is_in_charge(Object *object, Property *property, int magic) {
    Value stored = object->slots[property->slot];
    return stored.tag != TAG_UNDEF || !stored.bits || !magic_is_available(object, property->name, magic);
}

static bool has_dynamic(Object *object, String *name) {
    return object->dynamic && array_get_string(object->dynamic, name).tag != TAG_UNDEF;
}

static Value *dynamic_slot(Object *object, String *name) {
    object->dynamic = object->dynamic ? array_own(object->dynamic) : array_new_hash(0);
    return array_slot(object->dynamic, string_value(name));
}

// Of an object that has undeclared properties.
INLINED bool takes_plain_writes(Object *object) {
    return object->dynamic->refcount == 1 && !(object->class->flags & CONVERTS_PROPERTIES);
}

static void store_converted(Object *object, String *name, Value value) {
    Value converted = method_call(object_retain(object), LITERAL("__convert"), 2, (Value[]){string_value(name), value});
    if (converted.tag == TAG_ARRAY)
        op_slot_assign(dynamic_slot(object, name), value_retain(array_get_int(as_array(converted), 0)), NULL,
                       current_site);
    else if (!pending_exception && magic_is_available(object, name, MAGIC_SET))
        value_release(magic_call(object, name, MAGIC_SET, &value));
    value_release(converted);
    object_release(object);
}

// Old code earns this for each property of each object, and mostly has it silenced, so the messages are kept.
static void deprecate_dynamic(Class *class, String *name) {
    static Lookup messages[64];
    Lookup *known = &messages[lookup_index(class, name, NULL) % 64];
    if (known->class != class || known->name != name) {
        if (known->class) string_release(known->name), string_release(known->member);
        String *text =
            string_printf("Creation of dynamic property %s::$%s is deprecated", class->name->data, name->data);
        *known = (Lookup){class, string_retain(name), NULL, text};
    }
    String *message = string_retain(known->member);
    raise_message(E_DEPRECATED, message);
    string_release(message);
}

static bool may_add_dynamic(Object *object, String *name) {
    Class *class = object->class;
    if (likely(class->flags & ALLOWS_DYNAMIC_PROPERTIES)) return true;
    if (!refuses_dynamic_properties(class)) {
        object_retain(object);
        deprecate_dynamic(class, name);
        bool survives = object->refcount > 1;
        object_release(object);
        if (survives || pending_exception) return !pending_exception;
    }
    throw_error(&class_Error, "Cannot create dynamic property %s::$%s", class->name->data, name->data);
    return false;
}

// These take the value and set the result only if they give true.
static bool declared_store(Object *object, String *name, Property *property, Cache *cache, Class *scope, Value *value,
                           Value *result) {
    if (!may_replace(object, property, scope, "modify")) return false;
    Class *class = object->class, *given = value->tag == TAG_OBJECT ? as_object(*value)->class : NULL;
    object_retain(object);
    bool fits = property_coerce_as(property, value, site_is_strict(current_site));
    if (unlikely(object->refcount == 1) && fits) {
        throw_error(&class_Error, "Object was released while assigning to property %s::$%s",
                    property->class->name->data, property->name->data);
        fits = false;
    }
    object_release(object);
    if (!fits) return false;
    property_remember(cache, class, name, property, scope);
    if (cache && cache->class == class && value->tag == TAG_OBJECT) cache->accepted_class = given;
    bool *is_spent = property->flags & MODIFIER_READONLY ? rewrite_permit(object, property) : NULL;
    if (is_spent) *is_spent = true;
    op_slot_assign(&object->slots[property->slot], *value, result, current_site);
    return true;
}

static bool hooked_store(Object *object, Property *property, Class *scope, int64_t fetch, Value *value, Value *result) {
    const char *class_name = object->class->name->data, *name = property->name->data;
    if (fetch & FETCH_RAW) throw_error(&class_Error, "Must not write to virtual property %s::$%s", class_name, name);
    else if (!property->set && property->slot >= 0)
        return declared_store(object, property->name, property, NULL, scope, value, result);
    else if (!property->set) throw_error(&class_Error, "Property %s::$%s is read-only", class_name, name);
    else if (!property_is_writable(property, scope)) property_refuse_write(property, scope, "modify");
    else value_release(hook_call(object, property->set, value));
    return false;
}

static bool store(Object *object, String *name, Cache *cache, Class *scope, int64_t fetch, Value *value,
                  Value *result) {
    const Accessors *accessors = property_accessors(object, name);
    if (accessors) {
        accessors_write(accessors, object, string_value(name), *value);
        return false;
    }
    if (!(object = receiver_of(object, name, scope, fetch, MAGIC_SET))) return false;
    Property *property;
    Found found = property_find(object->class, name, scope, object->class->magic[MAGIC_SET], &property);
    if (found == FOUND_DECLARED && is_hooked(property, fetch))
        return hooked_store(object, property, scope, fetch, value, result);
    if (found == FOUND_DECLARED && slot_is_in_charge(object, property, MAGIC_SET))
        return declared_store(object, name, property, cache, scope, value, result);
    bool exists = found == FOUND_DYNAMIC && has_dynamic(object, name);
    if (!exists && magic_is_available(object, name, MAGIC_SET)) {
        value_release(magic_call(object, name, MAGIC_SET, value));
    } else if (found == FOUND_FORBIDDEN) {
        property_refuse(object->class, name, property);
    } else if (exists && (object->class->flags & CONVERTS_PROPERTIES)) {
        store_converted(object, name, *value);
    } else if (exists || may_add_dynamic(object, name)) {
        op_slot_assign(dynamic_slot(object, name), *value, result, current_site);
        return true;
    }
    return false;
}

static Property *cached_property(Cache *cache) {
    return cache->class->slot_properties[(cache->offset - offsetof(Object, slots)) / sizeof(Value)];
}

// The cache knows one class of value, and the type that it stands for may take many.
static bool cached_type_accepts(Cache *cache, Value value) {
    if (cache_accepts(cache, value)) return true;
    Type *type = cached_property(cache)->type;
    if (value.tag != TAG_OBJECT || !type || !type_accepts(type, value, NULL)) return false;
    cache->accepted_class = as_object(value)->class;
    return true;
}

// Whether the slot holds something, perhaps a reference, and the place may change it.
static bool cache_may_modify(Cache *cache, Value object) {
    return cache && (cache->replaced & TAG_BIT(TAG_NULL)) && cached_slot(cache, object)->tag != TAG_UNDEF;
}

static bool cache_has_untyped_reference(Cache *cache, Value object) {
    return cache_may_modify(cache, object) && cached_slot(cache, object)->tag == TAG_REF &&
           !as_ref(*cached_slot(cache, object))->bindings;
}

static bool cache_may_fill(Cache *cache, Value object) {
    return cache_fits(cache, object) && (cache->replaced & FILLS_UNLESS_LAZY) && !is_lazy(as_object(object)) &&
           cached_slot(cache, object)->tag == TAG_UNDEF;
}

// With a count. NULL if it throws.
static Object *receiver_to_modify(Value subject, String *name, Class *scope, int64_t fetch) {
    Object *object = receiver_of(as_object(subject), name, scope, fetch, MAGIC_GET);
    return object ? object_retain(object) : NULL;
}

// False if the warning about an undefined value ran an error handler that dropped the object.
COLD static bool survives_warning(Value subject, Value value) {
    if (subject.tag == TAG_FAILED) return true;
    value_retain(subject);
    warn_if_undefined_value(value);
    bool survives = subject.tag != TAG_OBJECT || as_object(subject)->refcount > 1;
    value_release(subject);
    return survives;
}

OUTLINED void any_property_set(Value object, String *name, Cache *cache, Class *scope, int64_t fetch, OWNED Value value,
                               Value *result, const Site *site) {
    name = property_name_interned(object, name);
    Value *slot = undeclared_slot(object, name, scope);
    if (slot && takes_plain_writes(as_object(object))) return op_slot_assign(slot, value, result, site);
    if (slot && (as_object(object)->class->flags & CONVERTS_PROPERTIES) && !deferred_warnings) {
        current_site = site;
        store_converted(as_object(object), name, value);
        result_set(result, value);
        return value_release(value);
    }
    bool is_plain = object.tag == TAG_OBJECT && as_object(object)->class == &class_stdClass;
    if (is_plain && name->data[0] && !is_lazy(as_object(object)) && !deferred_warnings)
        return op_slot_assign(dynamic_slot(as_object(object), name), value, result, site);
    Cache *known = cache_for(cache, object, name, scope);
    bool may_store =
        cache_may_replace(known, object) || cache_may_fill(known, object) || cache_has_untyped_reference(known, object);
    if (may_store && cached_type_accepts(known, value))
        return op_slot_assign(cached_slot(known, object), value, result, site);
    current_site = site;
    if (unlikely(deferred_warnings) && !survives_warning(object, value)) return result_set(result, value);
    if (is_object(object, name, "assign") && store(as_object(object), name, cache, scope, fetch, &value, result))
        return;
    result_set(result, pending_exception ? NULL_VALUE : value);
    value_release(value);
}

void property_set(Value object, String *name, Cache *cache, Class *scope, int64_t fetch, Value value, Value *result,
                  const Site *site) {
    Value *slot = undeclared_slot_at_hand(object, name, scope);
    if (slot && takes_plain_writes(as_object(object))) return op_slot_assign(slot, value, result, site);
    Cache *known = cache_for(cache, object, name, scope);
    if ((cache_may_replace(known, object) || cache_may_fill(known, object)) && cache_accepts(known, value))
        return op_slot_assign(cached_slot(known, object), value, result, site);
    any_property_set(object, name, cache, scope, fetch, value, result, site);
}

void property_write(Object *object, String *name, Class *scope, Value value) {
    property_set(object_value(object), name, NULL, scope, FETCH_WRITE, value, NULL, current_site);
}

COLD static void warn_undefined(Object *object, String *name) {
    raise_error(E_WARNING, "Undefined property: %s::$%s", object->class->name->data, name->data);
}

// The slot to change in place; NULL if the access must go through a read and a write, and `failed_slot` if it threw.
static Value *direct_slot(Object *object, String *name, Cache *cache, Class *scope, int64_t fetch,
                          Property **declared) {
    *declared = NULL;
    if (property_accessors(object, name)) return NULL;
    Found found = property_find(object->class, name, scope, object->class->magic[MAGIC_GET], declared);
    Property *property = *declared;
    bool is_update = (fetch & FETCH_KIND) == FETCH_UPDATE;
    if (found == FOUND_DECLARED) {
        if (is_hooked(property, fetch) || !slot_is_in_charge(object, property, MAGIC_GET)) return NULL;
        Value *slot = &object->slots[property->slot];
        if (slot->tag == TAG_UNDEF && is_update && property->type) {
            property_refuse_uninitialized(property);
            return &failed_slot;
        }
        if ((property->flags & MODIFIER_READONLY) || !property_is_writable(property, scope)) return NULL;
        if (slot->tag == TAG_UNDEF && is_update) warn_undefined(object, name);
        if (slot->tag == TAG_UNDEF && !property->type) *slot = NULL_VALUE;
        property_remember(cache, object->class, name, property, scope);
        return slot;
    }
    *declared = NULL;
    if (found == FOUND_DYNAMIC && has_dynamic(object, name))
        return is_update && (object->class->flags & CONVERTS_PROPERTIES) && value_is_number(*dynamic_slot(object, name))
                   ? NULL
                   : dynamic_slot(object, name);
    if (magic_is_available(object, name, MAGIC_GET)) return NULL;
    if (found == FOUND_FORBIDDEN) property_refuse(object->class, name, property);
    if (found == FOUND_FORBIDDEN || !may_add_dynamic(object, name)) return &failed_slot;
    if (is_update) warn_undefined(object, name);
    return dynamic_slot(object, name);
}

// A restricted property can still lead to an object, which may then be changed.
static Value indirect_read(Object *object, String *name, Property *property, Class *scope, int64_t fetch) {
    if (!property || is_hooked(property, fetch) || !slot_is_in_charge(object, property, MAGIC_GET))
        return property_fetch(object, name, NULL, scope, fetch);
    Value stored = object->slots[property->slot];
    if (stored.tag == TAG_OBJECT) return value_retain(stored);
    if (stored.tag == TAG_UNDEF && (fetch & FETCH_KIND) == FETCH_UNSET) return NULL_VALUE;
    if (property->flags & MODIFIER_READONLY) readonly_refuse(property, "indirectly modify");
    else property_refuse_write(property, scope, "indirectly modify");
    return NULL_VALUE;
}

// An error handler may drop the last other count of the object, and with it the slot.
static Value *release_holder(Object *object, Value *slot) {
    bool survives = object->refcount > 1;
    object_release(object);
    return survives && !pending_exception ? slot : &failed_slot;
}

Value *property_slot(Value subject, String *name, Cache *cache, Class *scope, int64_t fetch, Value *scratch,
                     const Site *site) {
    current_site = site;
    name = property_name_interned(subject, name);
    Cache *known = cache_for(cache, subject, name, scope);
    Value *slot = cache_may_modify(known, subject) ? cached_slot(known, subject) : NULL;
    if (slot && !cached_property(known)->type) return typed_slot_prepare(NULL, slot, fetch);
    if (slot && (fetch & FETCH_KIND) != FETCH_REFERENCE && value_is_plain(*slot) && slot->tag >= TAG_STRING)
        return slot;
    slot = undeclared_slot(subject, name, scope);
    if (slot && takes_plain_writes(as_object(subject))) return typed_slot_prepare(NULL, slot, fetch);
    if (subject.tag != TAG_OBJECT && (fetch & FETCH_KIND) == FETCH_UNSET) return &failed_slot;
    if (!is_object(subject, name, "modify")) return &failed_slot;
    Object *object = receiver_to_modify(subject, name, scope, fetch);
    if (!object) return &failed_slot;
    Property *property;
    slot = direct_slot(object, name, cache, scope, fetch, &property);
    if (slot) return release_holder(object, slot == &failed_slot ? slot : typed_slot_prepare(property, slot, fetch));
    Value value = indirect_read(object, name, property, scope, fetch), previous = *scratch;
    *scratch = value;
    value_release(previous);
    object_release(object);
    return pending_exception ? &failed_slot : typed_slot_prepare(NULL, scratch, fetch);
}

static void update_by_parts(Object *object, String *name, Class *scope, int64_t fetch, int64_t update, Value operand,
                            Value *result) {
    Value old = dereference_owned(property_fetch(object, name, NULL, scope, FETCH_READ | (fetch & FETCH_RAW)));
    Value updated = pending_exception ? NULL_VALUE : value_update(update, old, operand);
    result_set(result, update >= UPDATE_POST_INCREMENT ? old : updated);
    if (pending_exception) value_release(updated);
    else property_set(object_value(object), name, NULL, scope, fetch, updated, NULL, current_site);
    value_release(old);
}

void property_update(Value subject, String *name, Cache *cache, Class *scope, int64_t fetch, int64_t update,
                     Value operand, Value *result, const Site *site) {
    name = property_name_interned(subject, name);
    Cache *known = cache_for(cache, subject, name, scope);
    if (cache_may_replace(known, subject) &&
        op_try_update(cached_slot(known, subject), update, operand, known->accepted, result))
        return;
    Value *undeclared = undeclared_slot(subject, name, scope);
    if (undeclared && takes_plain_writes(as_object(subject)) && slot_try_update(undeclared, update, operand, result))
        return;
    current_site = site;
    if (unlikely(deferred_warnings) && !survives_warning(subject, operand)) return result_set(result, NULL_VALUE);
    if (!is_object(subject, name, update >= UPDATE_PRE_INCREMENT ? "increment/decrement" : "assign"))
        return result_set(result, NULL_VALUE);
    Object *object = receiver_to_modify(subject, name, scope, fetch);
    if (!object) return result_set(result, NULL_VALUE);
    Property *property;
    Value *slot = direct_slot(object, name, cache, scope, FETCH_UPDATE | (fetch & FETCH_RAW), &property);
    if (!slot) update_by_parts(object, name, scope, fetch, update, operand, result);
    else if (slot == &failed_slot || pending_exception) result_set(result, NULL_VALUE);
    else if (property) typed_slot_update(property, slot, update, operand, result);
    else op_slot_update(slot, update, operand, result, site);
    object_release(object);
}

void op_property_bind(Value subject, String *name, Class *scope, Ref *ref, const Site *site) {
    current_site = site;
    ref_watch(ref); // a cast of the object would put it in an array
    if (!is_object(subject, name, "modify")) return value_release(ref_value(ref));
    Object *object = receiver_to_modify(subject, name, scope, FETCH_WRITE);
    if (!object) return value_release(ref_value(ref));
    Property *property;
    Value *slot = direct_slot(object, name, NULL, scope, FETCH_WRITE, &property);
    if (!slot) {
        value_release(indirect_read(object, name, property, scope,
                                    property && is_hooked(property, 0) ? FETCH_READ : FETCH_WRITE));
        if (!pending_exception) throw_error(&class_Error, "Cannot assign by reference to overloaded object");
    }
    if (pending_exception) value_release(ref_value(ref));
    else if (property) typed_slot_bind(property, slot, ref);
    else op_slot_bind(slot, ref);
    object_release(object);
}

void op_property_unset(Value subject, String *name, Class *scope, const Site *site) {
    if (subject.tag != TAG_OBJECT) return;
    current_site = site;
    Object *object = as_object(subject);
    const Accessors *accessors = property_accessors(object, name);
    if (accessors) return accessors_unset(accessors, object, string_value(name));
    if (!(object = receiver_of(object, name, scope, FETCH_UNSET, MAGIC_UNSET))) return;
    Property *property;
    Found found = property_find(object->class, name, scope, object->class->magic[MAGIC_UNSET], &property);
    if (found == FOUND_DECLARED && (property->get || property->set)) {
        throw_error(&class_Error, "Cannot unset hooked property %s::$%s", object->class->name->data, name->data);
    } else if (found == FOUND_DECLARED && slot_is_in_charge(object, property, MAGIC_UNSET)) {
        if (!may_replace(object, property, scope, "unset")) return;
        Value old = object->slots[property->slot];
        object->slots[property->slot] = UNSET_SLOT;
        if (old.tag == TAG_REF) ref_unbind(as_ref(old), property);
        value_release(old);
    } else if (found == FOUND_DYNAMIC && has_dynamic(object, name)) {
        object->dynamic = array_own(object->dynamic);
        array_remove(object->dynamic, string_value(name));
    } else if (magic_is_available(object, name, MAGIC_UNSET)) {
        value_release(magic_call(object, name, MAGIC_UNSET, NULL));
    } else if (found == FOUND_FORBIDDEN) {
        property_refuse(object->class, name, property);
    }
}
