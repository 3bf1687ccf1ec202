// Finds the C behind a virtual property, and gives it PHP's rules for types, `isset` and var_dump().
#include "virtual_properties.h"

#include "core/members.h"

#include <string.h>

typedef struct {
    Class *class;
    String *name;
    Property *declared;
    const VirtualProperty *computed; // NULL for an ordinary property
} Resolved;

static const PropertyTable *table_of(Object *object) {
    return (const PropertyTable *)object->class->native->overloads->properties;
}

static const VirtualProperty *table_find(Object *object, String *name) {
    for (const VirtualProperty *property = table_of(object)->properties; property->name; property++) {
        if (property->name[0] != name->data[0] || strcmp(property->name, name->data)) continue;
        if (!property->owner || class_is(object->class, property->owner)) return property;
    }
    return NULL;
}

OUTLINED Resolved resolve_anew(Object *object, String *name) {
    Property *declared = names_find(&object->class->properties, name);
    bool is_virtual = declared && (declared->root->flags & IS_BUILTIN) && !(declared->flags & IS_HIDDEN);
    return (Resolved){object->class, name, declared, is_virtual ? table_find(object, name) : NULL};
}

static inline Resolved resolve(Object *object, Value key) {
    static Resolved known[512];
    String *name = as_string(key);
    Resolved *entry = &known[lookup_index(object->class, name, NULL) % 512];
    if (likely(entry->name == name && entry->class == object->class)) return *entry;
    Resolved resolved = resolve_anew(object, name);
    if (is_immortal(name)) *entry = resolved;
    return resolved;
}

bool virtual_handles(Object *object, Value key) { return resolve(object, key).computed; }

static bool is_usable(Object *object) { return !table_of(object)->check || table_of(object)->check(object); }

Value virtual_read(Object *object, Value key, int64_t fetch) {
    (void)fetch;
    Resolved property = resolve(object, key);
    if (unlikely(property.computed->is_deprecated))
        raise_error(E_DEPRECATED, "Property %s::$%s is deprecated", property.declared->root->name->data,
                    property.name->data);
    return property.computed->skips_check || is_usable(object) ? property.computed->get(object) : NULL_VALUE;
}

void virtual_write(Object *object, Value key, Value value) {
    Resolved property = resolve(object, key);
    if (!property.computed->set)
        return throw_error(&class_Error, "Cannot modify readonly property %s::$%s", object->class->name->data,
                           property.name->data);
    value_retain(value);
    if (property_coerce_as(property.declared, &value, site_is_strict(current_site)) &&
        (property.computed->skips_check || is_usable(object)))
        property.computed->set(object, value);
    value_release(value);
}

bool virtual_test(Object *object, Value key, bool must_be_true) {
    Value value = virtual_read(object, key, FETCH_QUIET);
    bool passes = must_be_true ? value_to_bool(value) : value.tag != TAG_NULL;
    value_release(value);
    return passes;
}

void virtual_unset(Object *object, Value key) {
    throw_error(&class_Error, "Cannot unset %s::$%s", object->class->name->data, as_string(key)->data);
}

Array *virtual_view(Object *object, int purpose) {
    if (purpose != PURPOSE_DEBUG) return NULL;
    Array *view = object_own_properties(object, false);
    if (!is_usable(object)) return view;
    for (Class *class = object->class; class; class = class->parent) {
        const ClassDeclaration *declaration = class->declaration;
        for (int64_t index = 0; (class->flags & IS_BUILTIN) && index < declaration->property_count; index++) {
            String *name = declaration->properties[index].name;
            const VirtualProperty *property = table_find(object, name);
            Value value = property ? property->get(object) : UNDEF_VALUE;
            // What cannot be read, such as the owner of a notation, is left out.
            if (pending_exception) object_release(op_exception_take());
            else if (value.tag == TAG_OBJECT)
                array_set_string(view, name, string_value(string_retain(LITERAL("(object value omitted)"))));
            else if (property) array_set_string(view, name, value_retain(value));
            value_release(value);
        }
    }
    return view;
}
