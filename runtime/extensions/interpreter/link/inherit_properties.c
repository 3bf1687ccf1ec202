// Properties, hooks and constants against those that they override.
#include "link.h"

#define NAME_OF(property) (property)->class->name->data, (property)->name->data

static bool is_virtual(const Property *property) { return property->flags & MODIFIER_VIRTUAL; }
static Function *hook_of(const Property *property, bool is_setter) { return is_setter ? property->set : property->get; }
static Function *own_hook(const Property *property, bool is_setter) {
    return is_setter ? property->declaration->set : property->declaration->get;
}
static bool lacks(const Property *property, bool is_setter) {
    return is_virtual(property) && !hook_of(property, is_setter);
}

// As restricted beyond reading, or zero.
static int64_t write_restriction(int64_t flags) {
    int64_t level = flags & MODIFIER_PRIVATE_SET                           ? MODIFIER_PRIVATE
                    : flags & (MODIFIER_PROTECTED_SET | MODIFIER_READONLY) ? MODIFIER_PROTECTED
                                                                           : 0;
    return level > (flags & VISIBILITY) ? level : 0;
}

static void check_modifiers(Class *class, const Property *child, const Property *parent) {
    int64_t differing = child->flags ^ parent->flags, restriction = write_restriction(parent->flags);
    const char *own = class->name->data, *name = child->name->data;
    bool is_static = child->flags & MODIFIER_STATIC, is_readonly = child->flags & MODIFIER_READONLY;
    if ((parent->flags & MODIFIER_FINAL) || restriction == MODIFIER_PRIVATE)
        link_refuse(class, "Cannot override final property %s::$%s", NAME_OF(parent));
    if (differing & MODIFIER_STATIC)
        link_refuse(class, "Cannot redeclare %sstatic %s::$%s as %sstatic %s::$%s", is_static ? "non " : "",
                    NAME_OF(parent), is_static ? "" : "non ", own, name);
    if ((differing & MODIFIER_READONLY) && !(parent->flags & MODIFIER_ABSTRACT) &&
        !(parent->class->flags & IS_INTERFACE))
        link_refuse(class, "Cannot redeclare %sreadonly property %s::$%s as %sreadonly %s::$%s",
                    is_readonly ? "non-" : "", NAME_OF(parent), is_readonly ? "" : "non-", own, name);
    if (write_restriction(child->flags) > (restriction ?: parent->flags & VISIBILITY) && !lacks(parent, true))
        link_refuse(class, "Set access level of %s::$%s must be %s (as in class %s)%s", own, name,
                    restriction ? "protected(set)" : "omitted", parent->class->name->data,
                    restriction ? " or weaker" : "");
    if ((child->flags & VISIBILITY) > (parent->flags & VISIBILITY))
        refuse_access_level(class, NULL, string_printf("%s::$%s", own, name), parent->flags, parent->class, "class");
}

static bool is_subtype(const Type *subtype, const Type *supertype, const Class *self) {
    return type_is_subtype(subtype, supertype, self, true).answer == FITS;
}

// A property that is only read may narrow its type, and one that is only written may widen it.
static void check_type(Class *class, const Property *child, const Property *parent) {
    if (!parent->type && child->type)
        link_refuse(class, "Type of %s::$%s must be omitted to match the parent definition in class %s", NAME_OF(child),
                    parent->class->name->data);
    bool may_narrow = lacks(parent, true), may_widen = lacks(parent, false);
    if (!parent->type || (child->type && (may_widen || is_subtype(child->type, parent->type, child->class)) &&
                          (may_narrow || is_subtype(parent->type, child->type, parent->class))))
        return;
    link_refuse(class, "Type of %s::$%s must be %s%s (as in class %s)", NAME_OF(child),
                may_narrow  ? "subtype of "
                : may_widen ? "supertype of "
                            : "",
                parent->type->text->data, parent->class->name->data);
}

void properties_check_against(Class *class, Class *ancestor) {
    for (uint32_t index = 0; index < ancestor->properties.count; index++) {
        const Property *parent = ancestor->properties.entries[index].item,
                       *child = names_find(&class->properties, parent->name);
        if (child == parent || (parent->flags & (MODIFIER_PRIVATE | IS_HIDDEN))) continue;
        check_modifiers(class, child, parent);
        for (int is_setter = 0; is_setter < 2; is_setter++) {
            const Function *own = own_hook(child, is_setter), *inherited = hook_of(parent, is_setter);
            if (!own || !inherited) continue;
            if (inherited->flags & MODIFIER_FINAL)
                link_refuse(class, "Cannot override final property hook %s()",
                            function_title((Function *)inherited)->data);
            signature_check(class, own, inherited, inherited->class);
        }
        check_type(class, child, parent);
    }
}

// The rules that depend on whether a property is virtual, which its ancestors have a say in.
static void check_hooked(Class *class, const Property *property) {
    const Function *getter = own_hook(property, false), *setter = own_hook(property, true);
    // Without a parent PHP checks at once, having just compiled the last hook.
    Function last = *(!getter || (setter && setter->end_line > getter->end_line) ? setter : getter),
             *place = class->parent ? NULL : &last;
    last.line = last.end_line;
    // An untyped property gets null without asking for it.
    Value initial = property->declaration->initializer;
    if (is_virtual(property) && initial.tag != TAG_UNDEF && (property->type || initial.tag != TAG_NULL))
        link_refuse_at(class, place, "Cannot specify default value for virtual hooked property %s::$%s",
                       NAME_OF(property));
    if (!is_virtual(property) && property->set && property->get && (property->get->flags & IS_BY_REFERENCE))
        link_refuse_at(class, place, "Get hook of backed property %s::%s with set hook may not return by reference",
                       NAME_OF(property));
    if ((property->flags & MODIFIER_ABSTRACT) && (!getter || getter->entry) && (!setter || setter->entry))
        link_refuse_at(class, place, "Abstract property %s::$%s must specify at least one abstract hook",
                       NAME_OF(property));
    if (is_virtual(property) && write_restriction(property->flags) && !(property->get && property->set))
        link_refuse_at(class, place, "%s-only virtual property %s::$%s must not specify asymmetric visibility",
                       property->get ? "Read" : "Write", NAME_OF(property));
    const Parameter *parameter = setter ? setter->parameters : NULL;
    if (parameter && parameter->type && property->type && !is_subtype(property->type, parameter->type, class))
        link_refuse_at(class, setter,
                       "Type of parameter $%s of hook %s::$%s::set must be compatible with property type",
                       parameter->name->data, NAME_OF(property));
}

// Its parent for -1, and else an interface.
static Class *ancestor_at(Class *class, int64_t index) { return index < 0 ? class->parent : class->interfaces[index]; }

static void check_override_attributes(Class *class, const Property *property) {
    bool is_inherited = false, has_hook[2] = {false, false};
    for (int64_t index = class->parent ? -1 : 0; index < class->interface_count; index++) {
        const Property *other = names_find(&ancestor_at(class, index)->properties, property->name);
        if (!other || (other->flags & MODIFIER_PRIVATE)) continue;
        is_inherited = true;
        for (int is_setter = 0; is_setter < 2; is_setter++) has_hook[is_setter] |= !lacks(other, is_setter);
    }
    if (!is_inherited && annotations_have(property->declaration->annotations, LITERAL("Override")))
        link_refuse(class, "%s::$%s has #[\\Override] attribute, but no matching parent property exists",
                    NAME_OF(property));
    for (int is_setter = 0; is_setter < 2; is_setter++) {
        Function *hook = own_hook(property, is_setter);
        if (hook && !has_hook[is_setter] && annotations_have(hook->annotations, LITERAL("Override")))
            link_refuse_at(class, hook, "%s() has #[\\Override] attribute, but no matching parent method exists",
                           function_title(hook)->data);
    }
}

void properties_check_own(Class *class) {
    for (int64_t index = 0; index < class->declaration->property_count; index++) {
        const Property *property = names_find(&class->properties, class->declaration->properties[index].name);
        if (own_hook(property, false) || own_hook(property, true)) check_hooked(class, property);
        if (!(class->flags & IS_TRAIT)) check_override_attributes(class, property);
    }
}

static Function *missing_hook(Class *class, const Property *property, bool is_setter) {
    Function *hook = hook_of(property, is_setter);
    if (hook) return hook->entry ? NULL : hook;
    if (!is_virtual(property) && !(is_setter && (property->flags & MODIFIER_READONLY))) return NULL;
    for (int64_t index = class->parent ? -1 : 0; !hook && index < class->interface_count; index++) {
        const Property *other = names_find(&ancestor_at(class, index)->properties, property->name);
        hook = other && !(other->flags & MODIFIER_PRIVATE) ? hook_of(other, is_setter) : NULL;
    }
    return hook;
}

void properties_list_missing_hooks(Class *class, Array *names) {
    for (uint32_t index = 0; index < class->properties.count; index++) {
        for (int is_setter = 0; is_setter < 2; is_setter++) {
            Function *hook = missing_hook(class, class->properties.entries[index].item, is_setter);
            if (hook) array_push(names, string_value(function_title(hook)));
        }
    }
}

static void check_constant(Class *class, const ClassConstant *child, const ClassConstant *parent,
                           const Class *through) {
    const ConstantDeclaration *own = child->declaration, *inherited = parent->declaration;
    const char *owner = child->class->name->data, *ancestor = parent->class->name->data, *name = own->name->data;
    if (inherited->flags & MODIFIER_FINAL)
        link_refuse(class, "%s::%s cannot override final constant %s::%s", owner, name, ancestor, name);
    if (child->class != class)
        link_refuse(class, "%s inherits both %s::%s and %s::%s, which is ambiguous", class_title(class), owner, name,
                    ancestor, name);
    if ((own->flags & VISIBILITY) > (inherited->flags & VISIBILITY))
        refuse_access_level(class, NULL, string_printf("%s::%s", owner, name), inherited->flags, parent->class,
                            through->flags & IS_INTERFACE ? "interface" : "class");
    if (inherited->type && !(own->type && is_subtype(own->type, inherited->type, class)))
        link_refuse(class, "Type of %s::%s must be compatible with %s::%s of type %s", owner, name, ancestor, name,
                    inherited->type->text->data);
}

void constants_check_against(Class *class, Class *ancestor) {
    for (uint32_t index = 0; index < ancestor->constants.count; index++) {
        const ClassConstant *parent = ancestor->constants.entries[index].item,
                            *child = names_find(&class->constants, parent->declaration->name);
        if (!child || child == parent || (parent->declaration->flags & (MODIFIER_PRIVATE | IS_HIDDEN))) continue;
        // An ancestor has been checked against its own interfaces.
        if (child->class == class || !class_is(child->class, parent->class))
            check_constant(class, child, parent, ancestor);
    }
}
