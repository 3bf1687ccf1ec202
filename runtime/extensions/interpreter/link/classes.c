// Links a loaded class to its traits, its parent and its interfaces, in PHP's order, so that the first fault is PHP's.
#include "core/process.h"
#include "link.h"

#include <stdarg.h>
#include <stdlib.h>

// Comparing types may ask about a class whose ancestors are being loaded.
static Mark *being_declared;

const ClassDeclaration *declaration_find(String *name, bool autoload) {
    for (Mark *mark = being_declared; mark; mark = mark->next)
        if (has_name(mark->name, name)) return mark->subject;
    Class *class = class_find(name, autoload);
    return class ? class->declaration : NULL;
}

static _Noreturn void refuse(const Class *class, const Function *method, const char *format, va_list values) {
    bool has_place = method && method->file;
    raise_list_at(has_place ? method->file : class->declaration->file,
                  has_place ? method->line : class->declaration->line, E_COMPILE_ERROR, format, values);
    abort();
}

void link_refuse(const Class *class, const char *format, ...) {
    va_list values;
    va_start(values, format);
    refuse(class, NULL, format, values);
}

void link_refuse_at(const Class *class, const Function *method, const char *format, ...) {
    va_list values;
    va_start(values, format);
    refuse(class, method, format, values);
}

// A class cannot be left half checked.
void link_stop_if_thrown(const Class *class, const char *format, ...) {
    if (!pending_exception) return;
    if (pending_exception == &exit_signal) program_finish();
    va_list values;
    va_start(values, format);
    String *circumstance = string_vprintf_list(format, values);
    va_end(values);
    link_refuse(class, "%s: Uncaught %s", circumstance->data, throwable_to_string(op_exception_take())->data);
}

const char *class_title(const Class *class) {
    String *title = string_printf("%s %s", class_kind((Class *)class), NAME(class));
    title->data[0] += 'A' - 'a';
    return title->data;
}

bool annotations_have(const Annotations *annotations, String *attribute) {
    for (int64_t index = 0; annotations && index < annotations->attribute_count; index++)
        if (has_name(annotations->attributes[index].name, attribute)) return true;
    return false;
}

static void check_parent(Class *class, Class *parent) {
    bool is_readonly = class->declaration->flags & MODIFIER_READONLY;
    if (parent->flags & (IS_INTERFACE | IS_TRAIT | IS_ENUM))
        link_refuse(class, "Class %s cannot extend %s %s", NAME(class), class_kind(parent), NAME(parent));
    if (parent->flags & MODIFIER_FINAL)
        link_refuse(class, "Class %s cannot extend final class %s", NAME(class), NAME(parent));
    if (is_readonly != !!(parent->flags & MODIFIER_READONLY))
        link_refuse(class, "%s class %s cannot extend %sreadonly class %s", is_readonly ? "Readonly" : "Non-readonly",
                    NAME(class), is_readonly ? "non-" : "", NAME(parent));
}

static void check_interfaces(Class *class, Class *parent, Class **interfaces) {
    const ClassDeclaration *declaration = class->declaration;
    for (int64_t index = 0; index < declaration->interface_count; index++) {
        Class *interface = interfaces[index];
        if (!(interface->flags & IS_INTERFACE))
            link_refuse(class, "%s cannot implement %s - it is not an interface", NAME(class), NAME(interface));
        bool is_repeated = (interface == &class_UnitEnum && (declaration->flags & IS_ENUM)) ||
                           (interface == &class_BackedEnum && declaration->backing_type);
        for (int64_t earlier = 0; earlier < index; earlier++)
            is_repeated |= interfaces[earlier] == interface && !(parent && class_is(parent, interface));
        if (is_repeated)
            link_refuse(class, "%s cannot implement previously implemented interface %s", class_title(class),
                        NAME(interface));
    }
}

static bool is_builtin_kind(Class *class, String *name) {
    Class *builtin = class_find(name, false);
    return builtin && class_is(class, builtin);
}

static void check_serializable(Class *class) {
    if (class_method(class, LITERAL("__serialize")) && class_method(class, LITERAL("__unserialize"))) return;
    raise_at(class->declaration->file, class->declaration->line, E_DEPRECATED,
             "%s implements the Serializable interface, which is deprecated. Implement __serialize() and "
             "__unserialize() instead (or in addition, if support for old PHP versions is necessary)",
             NAME(class));
    link_stop_if_thrown(class, "During inheritance of %s, while implementing Serializable", NAME(class));
}

// Some of PHP's interfaces say who may implement them.
static void check_builtin_interface(Class *class, Class *interface) {
    bool is_enum = class->flags & IS_ENUM, is_abstract = class->flags & MODIFIER_ABSTRACT;
    if (interface == &class_Throwable && !class_is(class, &class_Exception) && !class_is(class, &class_Error))
        link_refuse(class, "%s cannot implement interface Throwable%s", class_title(class),
                    is_enum ? "" : ", extend Exception or Error instead");
    if (interface == &class_Traversable && !is_abstract && !class_is(class, &class_Iterator) &&
        !class_is(class, &class_IteratorAggregate))
        raise_at(NULL, 0, E_COMPILE_ERROR,
                 "%s must implement interface Traversable as part of either Iterator or IteratorAggregate",
                 class_title(class));
    if (interface == &class_Iterator && class_is(class, &class_IteratorAggregate))
        link_refuse(class, "Class %s cannot implement both Iterator and IteratorAggregate at the same time",
                    NAME(class));
    if ((interface == &class_UnitEnum || interface == &class_BackedEnum) && !is_enum)
        link_refuse(class, "Non-enum class %s cannot implement interface %s", NAME(class), NAME(interface));
    if (interface == &class_BackedEnum && !class->declaration->backing_type)
        link_refuse(class, "Non-backed enum %s cannot implement interface BackedEnum", NAME(class));
    if (has_name(interface->name, LITERAL("DateTimeInterface")) && !is_builtin_kind(class, LITERAL("DateTime")) &&
        !is_builtin_kind(class, LITERAL("DateTimeImmutable")))
        link_refuse(class, "DateTimeInterface can't be implemented by user classes");
    if (has_name(interface->name, LITERAL("Serializable")) && !is_abstract) check_serializable(class);
}

static void check_enum(Class *class) {
    for (int64_t index = 0; index < class->declaration->method_count; index++) {
        const char *name = magic_method_unfit_for_enums(class->declaration->methods[index]->name);
        if (name) link_refuse(class, "Enum %s cannot include magic method %s", NAME(class), name);
    }
    if (is_builtin_kind(class, LITERAL("Serializable")))
        link_refuse(class, "Enum %s cannot implement the Serializable interface", NAME(class));
}

static void check_members(LoadedClass *loaded, Class **interfaces) {
    Class *class = &loaded->class;
    if (class->parent) {
        properties_check_against(class, class->parent);
        constants_check_against(class, class->parent);
        methods_check_against(class, class->parent);
    }
    methods_check_requirements(loaded);
    for (int64_t index = 0; index < loaded->declaration.interface_count; index++) {
        constants_check_against(class, interfaces[index]);
        methods_check_against(class, interfaces[index]);
        properties_check_against(class, interfaces[index]);
    }
    properties_check_own(class);
    if (!(class->flags & (IS_INTERFACE | IS_TRAIT))) {
        for (int64_t index = 0; index < class->interface_count; index++)
            if (class->interfaces[index]->flags & IS_BUILTIN) check_builtin_interface(class, class->interfaces[index]);
        methods_check_complete(class);
    }
    if (class->flags & IS_ENUM) check_enum(class);
    if (!(class->flags & IS_TRAIT)) methods_check_override_attributes(loaded);
}

static void link_and_check(LoadedClass *loaded, const Site *site) {
    const ClassDeclaration *declaration = &loaded->declaration;
    Class *class = &loaded->class, *parent, *traits[declaration->trait_count + 1],
          *interfaces[declaration->interface_count + 1];
    if (!class_load_ancestors(declaration, &parent, traits, interfaces) || class->number) return;
    if (declaration->trait_count && !loaded->has_traits_copied) traits_copy(loaded, parent, traits);
    loaded->has_traits_copied = true;
    if (parent) check_parent(class, parent);
    check_interfaces(class, parent, interfaces);
    op_class_declare(class, site);
    if (class->number) check_members(loaded, interfaces);
}

void loaded_class_declare(LoadedClass *loaded, const Site *site) {
    if (loaded->class.number || class_find(loaded->declaration.name, false))
        return op_class_declare(&loaded->class, site);
    unit_declares(loaded->unit, "class", loaded->declaration.name, site);
    Mark mark = {.subject = &loaded->declaration, .name = loaded->declaration.name};
    mark_add(&being_declared, &mark);
    link_and_check(loaded, site);
    mark_remove(&being_declared, &mark);
}

static bool is_decidable(const Type *own, const Type *inherited, const Class *class) {
    return !own || !inherited || type_is_subtype(own, inherited, class, false).answer != FITS_UNKNOWN;
}

// Whether it can be checked against its parent without loading any class.
static bool is_checkable(LoadedClass *loaded, Class *parent) {
    const ClassDeclaration *declaration = &loaded->declaration;
    for (int64_t index = 0; index < declaration->method_count; index++) {
        const Function *own = declaration->methods[index], *inherited = class_method(parent, own->name);
        if (inherited && !(inherited->flags & MODIFIER_PRIVATE) &&
            signature_fits(own, inherited, false).answer == FITS_UNKNOWN)
            return false;
    }
    for (int64_t index = 0; index < declaration->property_count; index++) {
        const Property *inherited = names_find(&parent->properties, declaration->properties[index].name);
        if (inherited && !is_decidable(declaration->properties[index].type, inherited->type, &loaded->class))
            return false;
    }
    for (int64_t index = 0; index < declaration->constant_count; index++) {
        const ClassConstant *inherited = names_find(&parent->constants, declaration->constants[index].name);
        if (inherited &&
            !is_decidable(declaration->constants[index].type, inherited->declaration->type, &loaded->class))
            return false;
    }
    return true;
}

static bool needs_late_link(const ClassDeclaration *declaration) {
    if (declaration->trait_count || declaration->interface_count || (declaration->flags & IS_ENUM)) return true;
    // An interface stops early binding even when it is the Stringable that __toString implies.
    for (int64_t index = 0; index < declaration->method_count && !(declaration->flags & IS_TRAIT); index++)
        if (has_name(declaration->methods[index]->name, LITERAL("__toString"))) return true;
    for (int64_t index = 0; index < declaration->property_count; index++) {
        const PropertyDeclaration *property = &declaration->properties[index];
        if (property->set && property->type && property->type->group_count &&
            !has_name(property->type->text, property->set->parameters->type->text))
            return true;
    }
    return false;
}

bool loaded_class_can_link_early(LoadedClass *loaded) {
    const ClassDeclaration *declaration = &loaded->declaration;
    if (needs_late_link(declaration) || class_find(declaration->name, false)) return false;
    Class *parent = declaration->parent ? class_find(declaration->parent, false) : NULL;
    if (!parent) return !declaration->parent;
    Mark mark = {.subject = &loaded->declaration, .name = declaration->name};
    mark_add(&being_declared, &mark);
    bool can = is_checkable(loaded, parent);
    mark_remove(&being_declared, &mark);
    return can;
}
