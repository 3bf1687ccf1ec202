// The access to arrays and objects that SPL's classes need and PHP code does not have.
#include "core/members.h"

Value php___key_at_position(Array *array, int64_t position) { return value_retain(array_key_at(array, position)); }
Value php___value_at_position(Array *array, int64_t position) { return value_retain(array_value_at(array, position)); }

int64_t php___position_of_key(Array *array, Value key) {
    return array_find(array, key.tag == TAG_STRING ? string_to_key(as_string(key)) : key);
}

bool php___has_holes(Array *array) { return array->count < array->used; }

Value php___object_if_alive(int64_t id) {
    Object *object = id < object_table_used ? object_at(id) : NULL;
    return object ? object_value(object_retain(object)) : NULL_VALUE;
}

bool php___is_overridden(Object *object, String *name) {
    return !(object->class->flags & IS_BUILTIN) && !(class_method(object->class, name)->flags & IS_BUILTIN);
}

Value php___only_dynamic_properties(Object *object) {
    bool is_whole = object->dynamic && !object->class->slot_count && !object->class->native;
    return is_whole ? array_value(array_retain(object->dynamic)) : NULL_VALUE;
}

Object *php___new_unconstructed(String *name) {
    Class *class = op_class_of(string_value(name), NULL, NULL, current_site);
    return class ? op_new(class, current_site) : NULL;
}

void php___run_constructor(Object *object, Array *arguments) {
    Function *constructor = object->class->magic[MAGIC_CONSTRUCT];
    if (!constructor) return;
    value_discard(op_call_array((Callee){(int64_t)constructor, (uint64_t)object}, array_copy(arguments), current_site));
}

void php___write_property(Object *object, String *name, Value value) {
    property_write(object, name, object->class, value_retain(value));
}

static Property *declared(Object *object, String *key) {
    if (key->data[0]) {
        Property *named = names_find(&object->class->properties, key);
        return named && named->slot >= 0 && !(named->flags & IS_HIDDEN) && property_key(named) == named->name ? named
                                                                                                              : NULL;
    }
    for (int64_t index = 0; index < object->class->slot_count; index++) {
        Property *property = object->class->slot_properties[index];
        if (!(property->flags & IS_HIDDEN) && string_equals(property_key(property), key)) return property;
    }
    return NULL;
}

static Value *raw_slot(Object *object, String *key) {
    Property *property = declared(object, key);
    if (property) return &object->slots[property->slot];
    object->dynamic = object->dynamic ? array_own(object->dynamic) : array_new_hash(0);
    return array_slot(object->dynamic, string_value(key));
}

// Generated code trusts the types of properties, so these are kept to, unlike visibility.
void php___raw_property_set(Object *object, String *key, Value value) {
    Property *property = declared(object, key);
    if (property && property->type) {
        op_property_assign(object_value(object), property->name, NULL, property->class, FETCH_WRITE | FETCH_RAW,
                           value_retain(value), NULL, current_site);
    } else {
        op_slot_assign(raw_slot(object, key), value_retain(value), NULL, current_site);
    }
}

void php___raw_properties_set(Object *object, Array *values) {
    bool are_all_new = !object->dynamic;
    for (int64_t slot = 0; slot < object->class->slot_count; slot++) {
        Property *property = object->class->slot_properties[slot];
        are_all_new &= (property->flags & IS_HIDDEN) || !hash_find_string(values, property_key(property));
    }
    if (are_all_new) {
        object->dynamic = array_retain(values);
        return;
    }
    ARRAY_EACH(values, position) {
        if (pending_exception) return;
        php___raw_property_set(object, as_string(array_key_at(values, position)), array_value_at(values, position));
    }
}

void php___raw_property_unset(Object *object, String *key) {
    Property *property = declared(object, key);
    if (property && object->slots[property->slot].tag != TAG_UNDEF) {
        op_property_unset(object_value(object), property->name, property->class, current_site);
    } else if (object->dynamic) {
        array_remove(object->dynamic = array_own(object->dynamic), string_value(key));
    }
}

void php___raw_property_bind(Object *object, String *key, Ref *variable) {
    Property *property = declared(object, key);
    Value *slot = raw_slot(object, key);
    if (slot->tag != TAG_UNDEF) ref_assign(variable, value_retain(value_deref(*slot)));
    value_retain(ref_value(variable));
    if (property && property->type) {
        op_property_bind(object_value(object), property->name, property->class, variable, current_site);
    } else {
        op_slot_bind(slot, variable);
    }
}

void php___restore_properties(Object *object, Array *properties) {
    ARRAY_EACH(properties, position) {
        String *key = value_to_string(array_key_at(properties, position));
        Property *property = key->data[0] ? names_find(&object->class->properties, key) : NULL;
        if (property && ((property->flags & IS_HIDDEN) || property->slot < 0)) property = NULL;
        if (!property && !declared(object, key) && !(object->class->flags & ALLOWS_DYNAMIC_PROPERTIES) &&
            key->data[0]) {
            raise_error(E_DEPRECATED, "Creation of dynamic property %s::$%s is deprecated", object->class->name->data,
                        key->data);
        }
        if (!pending_exception) {
            php___raw_property_set(object, property ? property_key(property) : key,
                                   array_value_at(properties, position));
        }
        string_release(key);
    }
}
