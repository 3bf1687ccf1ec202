// The builtins that ask about classes and objects.
#include "core/members.h"
#include "core/lazy.h"
#include "core/overloads.h"

String *php_get_class(Object *object) { return string_retain(object->class->name); }
int64_t php_spl_object_id(Object *object) { return object->handle; }
Array *php_get_object_vars(Object *object) { return object_variables(object, calling_scope()); }
Array *php_get_mangled_object_vars(Object *object) { return object_own_properties(object, true); }

String *php_spl_object_hash(Object *object) {
    String *hash = string_allocate(32);
    __builtin_memset(hash->data, '0', 32);
    for (uint32_t handle = object->handle, at = 15; handle; handle /= 16)
        hash->data[at--] = "0123456789abcdef"[handle % 16];
    return hash;
}

Object *php_clone(Object *object, Array *changes) {
    return object_clone_with(object_value(object), calling_scope(), changes->count ? changes : NULL);
}

static Class *visible_class(String *name, bool autoload) {
    Class *class = class_find(name, autoload);
    return class && !(class->flags & IS_HIDDEN) ? class : NULL;
}

static Class *class_of(Value object_or_name, bool autoload) {
    if (object_or_name.tag == TAG_OBJECT) return as_object(object_or_name)->class;
    return object_or_name.tag == TAG_STRING ? visible_class(as_string(object_or_name), autoload) : NULL;
}

static Class *existing_class_of(Value object_or_name) {
    Class *class = class_of(object_or_name, true);
    if (!class)
        throw_argument_error(&class_TypeError, 1, "must be an object or a valid class name, %s given",
                             value_given_name(object_or_name));
    return class;
}

static Class *possible_class_of(Value object_or_name, bool autoload) {
    if (object_or_name.tag != TAG_OBJECT && object_or_name.tag != TAG_STRING)
        throw_argument_error(&class_TypeError, 1, "must be of type object|string, %s given",
                             value_given_name(object_or_name));
    return class_of(object_or_name, autoload);
}

Value php_get_parent_class(Value object_or_name) {
    Class *class = existing_class_of(object_or_name);
    return class && class->parent ? string_value(string_retain(class->parent->name)) : FALSE_VALUE;
}

static bool descends(Value subject, String *name, bool allows_string, bool allows_same) {
    Class *class = subject.tag == TAG_OBJECT || allows_string ? class_of(subject, true) : NULL;
    Class *ancestor = class ? class_find(name, false) : NULL;
    return ancestor && class_is(class, ancestor) && (allows_same || class != ancestor);
}

bool php_is_a(Value subject, String *name, bool allows_string) { return descends(subject, name, allows_string, true); }

bool php_is_subclass_of(Value subject, String *name, bool allows_string) {
    return descends(subject, name, allows_string, false);
}

// A class's own properties come before those that it inherits.
static void defaults_add(Array *defaults, Class *class, Class *scope, int64_t wanted_static) {
    for (Class *owner = class; owner; owner = owner->parent) {
        for (int64_t index = 0; index < owner->declaration->property_count; index++) {
            Property *property = names_find(&class->properties, owner->declaration->properties[index].name);
            if ((property->flags & MODIFIER_STATIC) != wanted_static ||
                (property->flags & (IS_HIDDEN | MODIFIER_VIRTUAL)))
                continue;
            if (property->class != owner || !member_is_visible(property->flags, owner, property->root, scope)) continue;
            Value value = wanted_static ? initializer_evaluate(property->declaration->initializer, owner)
                                        : value_retain(class->defaults[property->slot]);
            array_set_string(defaults, property->name, value.tag == TAG_UNDEF ? NULL_VALUE : value);
        }
    }
}

Array *php_get_class_vars(String *name) {
    Class *class = visible_class(name, true), *scope = calling_scope();
    if (!class) throw_argument_error(&class_TypeError, 1, "must be a valid class name, %s given", name->data);
    if (!class || !class_evaluate(class)) return NULL;
    Array *defaults = array_new(0);
    defaults_add(defaults, class, scope, 0);
    defaults_add(defaults, class, scope, MODIFIER_STATIC);
    return defaults;
}

Array *php_get_class_methods(Value object_or_name) {
    Class *class = existing_class_of(object_or_name), *scope = calling_scope();
    if (!class) return NULL;
    NameTable *methods = class_methods(class);
    Array *names = array_new(methods->count);
    for (uint32_t index = 0; index < methods->count; index++) {
        Function *method = methods->entries[index].item;
        if (!(method->flags & IS_HIDDEN) && method_is_visible(method, scope))
            array_push(names, string_value(string_retain(method->name)));
    }
    return names;
}

bool php_method_exists(Value object_or_name, String *name) {
    Class *class = possible_class_of(object_or_name, true);
    Function *method = class ? class_method(class, name) : NULL;
    if (!method || (method->flags & IS_HIDDEN)) return class == &class_Closure && has_name(name, LITERAL("__invoke"));
    return object_or_name.tag == TAG_OBJECT || !(method->flags & MODIFIER_PRIVATE) || method->class == class;
}

bool php_property_exists(Value object_or_name, String *name) {
    Class *class = possible_class_of(object_or_name, true);
    if (!class) return false;
    Property *property = names_find(&class->properties, name);
    if (property && !(property->flags & IS_HIDDEN) &&
        (!(property->flags & MODIFIER_PRIVATE) || property->class == class))
        return true;
    if (object_or_name.tag != TAG_OBJECT) return false;
    Object *object = initialized(as_object(object_or_name));
    if (!object) return false;
    const Accessors *accessors = property_accessors(object, name);
    if (accessors) return accessors_test(accessors, object, string_value(name), false);
    if (property_find(class, name, calling_scope(), true, &property) == FOUND_DECLARED)
        return !(property->flags & IS_HIDDEN) && property->slot >= 0 && object->slots[property->slot].tag != TAG_UNDEF;
    if (object->dynamic && array_get_string(object->dynamic, name).tag != TAG_UNDEF) return true;
    return magic_takes_purpose(object, MAGIC_ISSET) &&
           magic_call(object, name, MAGIC_ISSET, &TRUE_VALUE).tag == TAG_TRUE;
}

static bool exists_as(String *name, bool autoload, int64_t mask, int64_t kind) {
    Class *class = visible_class(name, autoload);
    return class && (class->flags & mask) == kind;
}

bool php_class_exists(String *name, bool autoload) { return exists_as(name, autoload, IS_INTERFACE | IS_TRAIT, 0); }
bool php_interface_exists(String *name, bool autoload) { return exists_as(name, autoload, IS_INTERFACE, IS_INTERFACE); }
bool php_trait_exists(String *name, bool autoload) { return exists_as(name, autoload, IS_TRAIT, IS_TRAIT); }
bool php_enum_exists(String *name, bool autoload) { return exists_as(name, autoload, IS_ENUM, IS_ENUM); }

static bool is_reserved_class_name(String *name) {
    static const char *const reserved[] = {"bool",     "false",  "float",  "int",   "null",    "parent",
                                           "self",     "static", "string", "true",  "void",    "never",
                                           "iterable", "object", "mixed",  "array", "callable"};
    for (size_t index = 0; index < sizeof reserved / sizeof *reserved; index++)
        if (__builtin_strcasecmp(name->data, reserved[index]) == 0) return true;
    return false;
}

bool php_class_alias(String *name, String *written, bool autoload) {
    Class *class = visible_class(name, autoload);
    if (!class) {
        if (!pending_exception) raise_error(E_WARNING, "Class \"%s\" not found", name->data);
        return false;
    }
    int64_t skipped = written->data[0] == '\\';
    String *alias = string_new(written->data + skipped, written->length - skipped), *key = string_lower(alias);
    if (is_reserved_class_name(key))
        raise_error(E_COMPILE_ERROR, "Cannot use \"%s\" as a class alias as it is reserved", key->data);
    bool is_added = names_add(&declared_classes, key, class);
    if (!is_added) class_refuse_name(alias, class, E_WARNING);
    string_release(alias);
    string_release(key);
    return is_added;
}

static Array *declared_names(int64_t kind) {
    class_register_builtins();
    Array *names = array_new(0);
    for (uint32_t index = 0; index < declared_classes.count; index++) {
        NameEntry *entry = &declared_classes.entries[index];
        if ((((Class *)entry->item)->declaration->flags & (IS_INTERFACE | IS_TRAIT | IS_HIDDEN)) == kind)
            array_push(names, string_value(string_retain(entry->name)));
    }
    return names;
}

Array *php_get_declared_classes(void) { return declared_names(0); }
Array *php_get_declared_traits(void) { return declared_names(IS_TRAIT); }
Array *php_get_declared_interfaces(void) { return declared_names(IS_INTERFACE); }

static Class *class_or_warn(Value object_or_name, bool autoload) {
    Class *class = possible_class_of(object_or_name, autoload);
    if (!class && !pending_exception)
        raise_builtin_error(E_WARNING, "Class %s does not exist%s", as_string(object_or_name)->data,
                            autoload ? " and could not be loaded" : "");
    return class;
}

static void name_add(Array *names, Class *class) {
    if (!(class->flags & IS_HIDDEN)) array_set_string(names, class->name, string_value(string_retain(class->name)));
}

Value php_class_implements(Value object_or_name, bool autoload) {
    Class *class = class_or_warn(object_or_name, autoload);
    if (!class) return FALSE_VALUE;
    Array *names = array_new(0);
    for (int64_t index = 0; index < class->interface_count; index++) name_add(names, class->interfaces[index]);
    return array_value(names);
}

Value php_class_parents(Value object_or_name, bool autoload) {
    Class *class = class_or_warn(object_or_name, autoload);
    if (!class) return FALSE_VALUE;
    Array *names = array_new(0);
    while ((class = class->parent)) name_add(names, class);
    return array_value(names);
}

Value php_class_uses(Value object_or_name, bool autoload) {
    Class *class = class_or_warn(object_or_name, autoload);
    if (!class) return FALSE_VALUE;
    Array *names = array_new(0);
    for (int64_t index = 0; !(class->flags & IS_BUILTIN) && index < class->declaration->trait_count; index++)
        name_add(names, class_find(class->declaration->traits[index], false));
    return array_value(names);
}

String *php_get_called_class(void) {
    Class *called = calling_code().called;
    if (!called) throw_error(&class_Error, "get_called_class() must be called from within a class");
    return called ? string_retain(called->name) : NULL;
}
