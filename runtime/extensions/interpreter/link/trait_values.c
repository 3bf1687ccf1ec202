// Copies the constants and properties of traits. One that the class has already must be declared in the same way.
#include "link.h"

static bool types_are_same(const Type *left, const Type *right, const Class *self) {
    if (!left || !right) return left == right;
    return type_is_subtype(left, right, self, true).answer == FITS &&
           type_is_subtype(right, left, self, true).answer == FITS;
}

// The class cannot answer for `self::` yet, so each value is computed where it was written. One that cannot be is let
// by.
static bool values_are_same(Value left, Class *left_scope, Value right, Class *right_scope) {
    if (left.tag == TAG_UNDEF || right.tag == TAG_UNDEF) return left.tag == right.tag;
    if (left.tag >= TAG_THUNK && !left_scope->number) return true;
    Value first = initializer_evaluate(left, left_scope), second = initializer_evaluate(right, right_scope);
    bool is_same = pending_exception || value_identical(first, second);
    object_discard(op_exception_take());
    value_release(first);
    value_release(second);
    return is_same;
}

static _Noreturn void refuse_difference(Class *class, Class *first, Class *trait, const char *kind, const char *sigil,
                                        String *name) {
    link_refuse(class,
                "%s and %s define the same %s (%s%s) in the composition of %s. However, the definition differs and is "
                "considered incompatible. Class was composed",
                NAME(first), NAME(trait), kind, sigil, name->data, NAME(class));
}

// `sources` has the class or trait that each member came from.
static void copy_constant(LoadedClass *loaded, Class **sources, Class *trait, ConstantDeclaration constant) {
    ClassDeclaration *declaration = &loaded->declaration;
    constant.type = type_in_class(loaded->unit, constant.type, declaration);
    for (int64_t index = 0; index < declaration->constant_count; index++) {
        const ConstantDeclaration *existing = &declaration->constants[index];
        Class *source = sources[index] ?: &loaded->class;
        if (!string_equals(existing->name, constant.name)) continue;
        if (((existing->flags ^ constant.flags) & (VISIBILITY | MODIFIER_FINAL | IS_ENUM_CASE)) ||
            !types_are_same(existing->type, constant.type, &loaded->class) ||
            !values_are_same(existing->initializer, source, constant.initializer, trait))
            refuse_difference(&loaded->class, source, trait, "constant", "", constant.name);
        return;
    }
    sources[declaration->constant_count] = trait;
    declaration->constants[declaration->constant_count++] = constant;
}

static void check_same_property(Class *class, const PropertyDeclaration *existing, Class *source,
                                const PropertyDeclaration *property, Class *trait) {
    if (existing->get || existing->set || property->get || property->set)
        link_refuse(class,
                    "%s and %s define the same hooked property ($%s) in the composition of %s. Conflict resolution "
                    "between hooked properties is currently not supported. Class was composed",
                    NAME(source), NAME(trait), property->name->data, NAME(class));
    if (((existing->flags ^ property->flags) & (VISIBILITY | MODIFIER_STATIC | MODIFIER_READONLY)) ||
        !types_are_same(existing->type, property->type, class) ||
        !values_are_same(existing->initializer, source, property->initializer, trait))
        refuse_difference(class, source, trait, "property", "$", property->name);
}

static void copy_property(LoadedClass *loaded, Class **sources, Class *trait, PropertyDeclaration property) {
    ClassDeclaration *declaration = &loaded->declaration;
    Class *class = &loaded->class;
    property.type = type_in_class(loaded->unit, property.type, declaration);
    for (int64_t index = 0; index < declaration->property_count; index++)
        if (string_equals(declaration->properties[index].name, property.name))
            return check_same_property(class, &declaration->properties[index], sources[index] ?: class, &property,
                                       trait);
    if (declaration->flags & ~property.flags & MODIFIER_READONLY)
        link_refuse(class, "Readonly class %s cannot use trait with a non-readonly property %s::$%s", NAME(class),
                    NAME(trait), property.name->data);
    if (declaration->flags & IS_ENUM) link_refuse(class, "Enum %s cannot include properties", NAME(class));
    property.get = trait_function_copy(loaded, property.get);
    property.set = trait_function_copy(loaded, property.set);
    sources[declaration->property_count] = trait;
    declaration->properties[declaration->property_count++] = property;
}

void traits_copy_values(LoadedClass *loaded, Class **traits, int64_t count) {
    ClassDeclaration *declaration = &loaded->declaration;
    int64_t constants = 0, properties = 0;
    for (int64_t index = 0; index < count; index++) {
        constants += traits[index]->declaration->constant_count;
        properties += traits[index]->declaration->property_count;
    }
    declaration->constants = unit_extend(loaded->unit, declaration->constants, declaration->constant_count, constants,
                                         sizeof(ConstantDeclaration));
    declaration->properties = unit_extend(loaded->unit, declaration->properties, declaration->property_count,
                                          properties, sizeof(PropertyDeclaration));
    Class **constant_sources = allocate_zeroed((declaration->constant_count + constants) * sizeof(Class *));
    Class **property_sources = allocate_zeroed((declaration->property_count + properties) * sizeof(Class *));
    for (Class **trait = traits; trait < traits + count; trait++)
        for (int64_t index = 0; index < (*trait)->declaration->constant_count; index++)
            copy_constant(loaded, constant_sources, *trait, (*trait)->declaration->constants[index]);
    for (Class **trait = traits; trait < traits + count; trait++)
        for (int64_t index = 0; index < (*trait)->declaration->property_count; index++)
            copy_property(loaded, property_sources, *trait, (*trait)->declaration->properties[index]);
    heap_free(constant_sources);
    heap_free(property_sources);
}
