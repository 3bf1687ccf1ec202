// An object seen as something else: an array of its properties, a string, or one side of a comparison.
#include "array_storage.h"
#include "members.h"
#include "lazy.h"
#include "overloads.h"

String *property_key(Property *property) {
    if (!(property->flags & (MODIFIER_PRIVATE | MODIFIER_PROTECTED))) return property->name;
    if (property->key) return property->key;
    Builder key = {0};
    builder_add_byte(&key, '\0');
    builder_add_string(&key, property->flags & MODIFIER_PRIVATE ? property->class->name : LITERAL("*"));
    builder_add_byte(&key, '\0');
    builder_add_string(&key, property->name);
    return property->key = builder_finish(&key);
}

bool dynamic_is_shadowed(Object *object, int64_t position, Class *scope) {
    Value key = array_key_at(object->dynamic, position);
    Property *property;
    return scope && object->class->slot_count && key.tag == TAG_STRING &&
           property_find(object->class, as_string(key), scope, true, &property) == FOUND_DECLARED;
}

static bool may_have_numeric_name(Array *dynamic) {
    if (dynamic->kind != ARRAY_HASH || dynamic->next_index != NO_NEXT_INDEX) return true;
    for (Bucket *bucket = array_buckets(dynamic), *end = bucket + dynamic->used; bucket < end; bucket++)
        if ((bucket->hash & STRING_HASH_BIT) && string_may_be_index((String *)bucket->key)) return true;
    return false;
}

// Whether an array and an object can have this one table until either is written to.
static bool is_shareable(Array *table) {
    return table->kind == ARRAY_HASH && table->next_index == NO_NEXT_INDEX && !table->pointer && !table->iterators;
}

Array *dynamic_as_array(Object *object) {
    Array *dynamic = object->class == &class_stdClass && !is_lazy(object) ? object->dynamic : NULL;
    return dynamic && is_shareable(dynamic) && !may_have_numeric_name(dynamic) ? dynamic : NULL;
}

static void dynamic_copy(Array *target, Object *object, bool makes_keys) {
    Array *dynamic = object->dynamic;
    if (!dynamic) return;
    if (!target->used && !(makes_keys && may_have_numeric_name(dynamic)) && hash_try_start_as(target, dynamic)) return;
    ARRAY_EACH(dynamic, position) {
        Value key = array_key_at(dynamic, position);
        if (makes_keys && key.tag == TAG_STRING) key = string_to_key(as_string(key));
        if (array_get(target, key).tag == TAG_UNDEF)
            array_set(target, key, value_retain(array_stored_at(dynamic, position)));
    }
}

// What a builtin class shows in place of its properties, or NULL.
static Array *builtin_view(Object *object, int purpose) {
    Class *class = object->class;
    if (class->flags & CLASS_IS_THROWABLE) throwable_expose(object);
    if (class->native && class->native->properties) return class->native->properties(object, purpose);
    if (!class->magic[MAGIC_PROPERTIES] || purpose == PURPOSE_VARIABLES) return NULL;
    // The method may itself ask for the ordinary properties.
    static Mark *viewing;
    for (Mark *mark = viewing; mark; mark = mark->next)
        if (mark->subject == object) return NULL;
    Mark mark = {.subject = object};
    mark_add(&viewing, &mark);
    Value argument = int_value(purpose),
          view = callee_call(callee_of(class->magic[MAGIC_PROPERTIES], object), 1, &argument);
    mark_remove(&viewing, &mark);
    return view.tag == TAG_ARRAY ? as_array(view) : NULL;
}

Array *object_own_properties(Object *object, bool makes_keys) {
    object = behind_proxies(object);
    Class *class = object->class;
    if (class->flags & CLASS_IS_THROWABLE) throwable_expose(object);
    Array *properties = array_new_hash(class->slot_count + (object->dynamic ? object->dynamic->count : 0));
    for (int64_t slot = 0; slot < class->slot_count; slot++) {
        Property *property = class->slot_properties[slot];
        if (object->slots[slot].tag != TAG_UNDEF && !(property->flags & IS_HIDDEN))
            array_set_string(properties, property_key(property), value_retain(value_unshared(object->slots[slot])));
    }
    dynamic_copy(properties, object, makes_keys);
    return properties;
}

static Array *all_properties(Object *object, int purpose) {
    return builtin_view(object, purpose) ?: object_own_properties(object, purpose == PURPOSE_CAST);
}

Array *object_to_array(Object *object) {
    if (object->class != &class_Closure) return all_properties(object, PURPOSE_CAST);
    Array *list = array_new(1);
    array_push(list, object_value(object_retain(object)));
    return list;
}

Array *object_debug_info(Object *object) {
    Function *method = object->class->magic[MAGIC_DEBUG_INFO];
    if (!method && is_lazy(object) && lazy_hooks->instance(object)) {
        Array *view = array_new_hash(1);
        array_set_string(view, LITERAL("instance"), object_value(object_retain(lazy_hooks->instance(object))));
        return view;
    }
    if (!method) return all_properties(object, PURPOSE_DEBUG);
    Value info = callee_call(callee_of(method, object), 0, NULL);
    if (info.tag == TAG_ARRAY) return as_array(info);
    if (pending_exception) return array_new(0);
    if (info.tag != TAG_NULL) raise_fatal("__debuginfo() must return an array");
    raise_error(E_DEPRECATED, "Returning null from %s::__debugInfo() is deprecated, return an empty array instead",
                object->class->name->data);
    return array_new(0);
}

// Virtual properties have no slot, but do have a place in the order.
int64_t listed_property_count(Class *class) {
    return class->flags & CLASS_HAS_HOOKS ? class->properties.count : class->slot_count;
}

Property *listed_declaration(Class *class, int64_t index) {
    return class->flags & CLASS_HAS_HOOKS ? class->properties.entries[index].item : class->slot_properties[index];
}

Property *listed_property(Object *object, int64_t index, Class *scope) {
    Class *class = object->class;
    Property *listed = listed_declaration(class, index), *found;
    if (property_find(class, listed->name, scope, true, &found) != FOUND_DECLARED || (found->flags & IS_HIDDEN))
        return NULL;
    if (found != listed && !(class->flags & CLASS_HAS_HOOKS)) return NULL;
    return found->get || (found->slot >= 0 && object->slots[found->slot].tag != TAG_UNDEF) ? found : NULL;
}

// Ancestors come first, with the private properties that a subclass has hidden.
static void export_declared(Array *properties, Object *object, Class *class) {
    if (class->parent) export_declared(properties, object, class->parent);
    for (uint32_t index = 0; index < class->properties.count && !pending_exception; index++) {
        Property *property = class->properties.entries[index].item;
        if (property->class != class || (property->flags & IS_HIDDEN)) continue;
        if (!(property->flags & MODIFIER_PRIVATE)) property = names_find(&object->class->properties, property->name);
        bool is_stored = property->slot >= 0 && object->slots[property->slot].tag != TAG_UNDEF;
        String *key = property_key(property);
        if ((property->get || is_stored) && array_get_string(properties, key).tag == TAG_UNDEF)
            array_set_string(properties, key, property_read(object, property->name, property->class));
    }
}

Array *object_exported(Object *object) {
    if (!(object = initialized(object))) return array_new(0);
    Class *class = object->class;
    if (!(class->flags & CLASS_HAS_HOOKS)) return object_to_array(object);
    Array *properties = array_new(0);
    export_declared(properties, object, class);
    dynamic_copy(properties, object, true);
    return properties;
}

Array *object_variables(Object *object, Class *scope) {
    Array *shared = dynamic_as_array(object);
    if (shared) return array_retain(shared);
    if (!(object = initialized(object))) return array_new(0);
    Array *variables = builtin_view(object, PURPOSE_VARIABLES);
    if (variables) return variables;
    int64_t count = listed_property_count(object->class);
    variables = array_new_hash(count + (object->dynamic ? object->dynamic->count : 0));
    for (int64_t index = 0; index < count && !pending_exception; index++) {
        Property *property = listed_property(object, index, scope);
        if (!property) continue;
        Value value = property->get ? dereference_owned(hook_call(object, property->get, NULL))
                                    : value_retain(value_unshared(object->slots[property->slot]));
        array_set_string(variables, property->name, value);
    }
    dynamic_copy(variables, object, true);
    return variables;
}

String *object_to_string(Object *object) {
    Function *method = object->class->magic[MAGIC_TO_STRING];
    Value cast = !method || (method->flags & IS_BUILTIN) ? overloaded_cast(object, CAST_STRING) : UNDEF_VALUE;
    if (cast.tag != TAG_UNDEF) return cast.tag == TAG_STRING ? as_string(cast) : NULL;
    if (!method) {
        throw_error(&class_Error, "Object of class %s could not be converted to string", object->class->name->data);
        return NULL;
    }
    Value result = dereference_owned(hook_call(object, method, NULL));
    if (result.tag == TAG_STRING && !pending_exception) return as_string(result);
    if (!pending_exception)
        throw_error(&class_Error, "%s::__toString() must return a string", method->class->name->data);
    value_release(result);
    return NULL;
}

static int64_t properties_compare(Object *left, Object *right) {
    if (left->class == &class_stdClass && left->dynamic && right->dynamic)
        return value_compare(array_value(left->dynamic), array_value(right->dynamic));
    if (left->dynamic || right->dynamic || (left->class->flags & CLASS_IS_THROWABLE)) {
        Value sides[] = {array_value(all_properties(left, PURPOSE_DEBUG)),
                         array_value(all_properties(right, PURPOSE_DEBUG))};
        int64_t order = value_compare(sides[0], sides[1]);
        value_release(sides[0]);
        value_release(sides[1]);
        return order;
    }
    for (int64_t slot = 0; slot < left->class->slot_count; slot++) {
        Value first = left->slots[slot], second = right->slots[slot];
        if ((first.tag == TAG_UNDEF) != (second.tag == TAG_UNDEF)) return 1;
        if (first.tag == TAG_UNDEF || (left->class->slot_properties[slot]->flags & IS_HIDDEN)) continue;
        int64_t order = value_compare(value_deref(first), value_deref(second));
        if (order) return order;
    }
    return 0;
}

int64_t object_compare(Object *left, Object *right) {
    if (left == right) return 0;
    Class *class = left->class;
    if (class->native && class->native->compare && class->native == right->class->native)
        return class->native->compare(left, right);
    if (class->magic[MAGIC_COMPARE] && right->class->magic[MAGIC_COMPARE]) {
        Value other = object_value(right);
        Value order = callee_call(callee_of(class->magic[MAGIC_COMPARE], left), 1, &other);
        return order.tag == TAG_INT ? order.bits : 1;
    }
    if (class != right->class || (class->flags & IS_ENUM)) return 1;
    if (!(left = initialized(left)) || !(right = initialized(right))) return 1;
    if (left->flags & OBJECT_COMPARING) {
        throw_error(&class_Error, "Nesting level too deep - recursive dependency?");
        return 1;
    }
    left->flags |= OBJECT_COMPARING;
    int64_t order = properties_compare(object_retain(left), object_retain(right));
    left->flags &= ~OBJECT_COMPARING;
    object_release(left);
    object_release(right);
    return order;
}

Object *op_to_object(Value value, const Site *site) {
    if (value.tag == TAG_OBJECT) return object_retain(as_object(value));
    current_site = site;
    Object *object = object_new(&class_stdClass);
    if (value.tag == TAG_NULL) return object;
    if (value.tag != TAG_ARRAY) {
        if (value_is_nan(value)) warn_nan_coerced("object", site);
        property_write(object, LITERAL("scalar"), NULL, value_retain(value));
        return object;
    }
    Array *array = as_array(value);
    object->dynamic = is_shareable(array) ? array_retain(array) : array_new_hash(array->count);
    if (object->dynamic == array || hash_try_start_as(object->dynamic, array)) return object;
    ARRAY_EACH(array, position) {
        String *name = value_to_string(array_key_at(array, position));
        array_set_string(object->dynamic, name, value_retain(array_stored_at(array, position)));
        string_release(name);
    }
    return object;
}
