// The slow paths of fast/generated.h.
#include <string.h>

#include "php.h"

static Ref *reference_in(Value object, int64_t slot) {
    if (object.tag != TAG_OBJECT) return NULL;
    Value stored = as_object(object)->slots[slot];
    return stored.tag == TAG_REF ? as_ref(stored) : NULL;
}

Value slot_property_get(Value object, int64_t slot, String *name, Class *scope, int64_t fetch, const Site *site) {
    Ref *ref = reference_in(object, slot);
    return ref ? value_retain(ref->value) : property_get(object, name, NULL, scope, fetch, site);
}

Value slot_property_borrow(Value object, int64_t slot, String *name, Class *scope, int64_t fetch, const Site *site) {
    Ref *ref = reference_in(object, slot);
    return ref ? ref->value : property_borrow(object, name, NULL, scope, fetch, site);
}

Callee callback_resolve(Value callable, const Site *site) {
    current_site = site;
    return callable_invocation(callable, calling_scope(), NULL, site);
}

void closure_name_resolve(Function *function) {
    const char *before = function->name->data + 1;
    const char *after = before + strlen(before) + 1;
    function->name = string_printf("%s%s%s", before, op_file_path(function->file)->data, after);
}

String *op_constant_name(Value name, const Site *site) {
    if (name.tag == TAG_STRING) return string_retain(as_string(name));
    current_site = site;
    throw_error(&class_Error, "Cannot use value of type %s as class constant name", value_type_name(name));
    return NULL;
}

void op_require_enum(Value object, const Site *site) {
    if (object.tag != TAG_OBJECT || (as_object(object)->class->flags & IS_ENUM)) return;
    op_throw_error(&class_Error, LITERAL("Fetching properties on non-enums in constant expressions is not allowed"),
                   site);
}

void op_notice_unless_reference(Value argument, const Site *site) {
    if (argument.tag != TAG_REF) op_raise(E_NOTICE, LITERAL("Only variables should be passed by reference"), site);
}

Ref *op_pass_computed(Callee callee, int64_t index, String *name, OWNED Value value, int64_t is_temporary,
                      const Site *site) {
    bool needs_reference = op_passing_mode(callee, index, name) == 1;
    if (needs_reference && is_temporary) op_notice_unless_reference(value, site);
    else if (needs_reference) op_cannot_pass_by_reference(callee, index, name, site);
    return op_to_reference(value);
}

bool op_assertions_enabled(void) {
    static int64_t revision = -1, level;
    if (unlikely(revision != ini_revision)) revision = ini_revision, level = ini_integer("zend.assertions", 1);
    return level > 0;
}

Value array_get_elsewhere(Array *array, int64_t index) { return array_get_int(array, index); }

Array *op_array_union(Array *array, Array *other) {
    if (other->count > 0 && array != other) array_union(array = array_own(array), other);
    return array;
}

Class *op_class_load(String *name, const Site *site) {
    current_site = site;
    return class_find(name, true);
}
