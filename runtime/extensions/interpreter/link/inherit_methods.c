// Methods against those that they override or implement.
#include "link.h"

static const char *owner_name(const Function *method) { return method->class->declaration->name->data; }
static bool is_constructor(const Function *method) { return has_name(method->name, LITERAL("__construct")); }
static bool is_abstract(const Function *method) { return method->flags & MODIFIER_ABSTRACT; }

void refuse_access_level(const Class *class, const Function *method, String *member, int64_t flags, const Class *owner,
                         const char *kind) {
    link_refuse_at(class, method, "Access level to %s must be %s (as in %s %s)%s", member->data, visibility_name(flags),
                   kind, owner->name->data, flags & MODIFIER_PUBLIC ? "" : " or weaker");
}

static void check_staticness(Class *class, const Function *child, const Function *parent, const Class *parent_owner) {
    if (!((child->flags ^ parent->flags) & MODIFIER_STATIC)) return;
    bool is_static = child->flags & MODIFIER_STATIC;
    link_refuse_at(class, child, "Cannot make %sstatic method %s::%s() %sstatic in class %s", is_static ? "non " : "",
                   parent_owner->name->data, parent->name->data, is_static ? "" : "non ", owner_name(child));
}

// Only an abstract constructor binds those below it.
static const Function *constructor_contract(const Function *constructor) {
    Class *owner = constructor->class;
    for (Class *class = owner; class; class = class->parent) {
        const Function *declared = class_method(class, constructor->name);
        if (declared && is_abstract(declared)) return declared;
    }
    for (int64_t index = 0; index < owner->interface_count; index++) {
        const Function *declared = class_method(owner->interfaces[index], constructor->name);
        if (declared) return declared;
    }
    return NULL;
}

static void check_override(Class *class, const Function *child, const Function *parent) {
    if (child == parent || (child->flags & parent->flags & IS_BUILTIN) || ((child->flags | parent->flags) & IS_HIDDEN))
        return;
    if ((parent->flags & MODIFIER_PRIVATE) && !is_abstract(parent) && !is_constructor(parent)) return;
    if (parent->flags & MODIFIER_FINAL)
        link_refuse_at(class, child, "Cannot override final method %s::%s()", owner_name(parent), parent->name->data);
    check_staticness(class, child, parent, parent->class);
    if (is_abstract(child) && !is_abstract(parent))
        link_refuse_at(class, child, "Cannot make non abstract method %s::%s() abstract in class %s",
                       owner_name(parent), parent->name->data, owner_name(child));
    const Function *contract = is_constructor(parent) ? constructor_contract(parent) : parent;
    if (!contract) return;
    if ((child->flags & VISIBILITY) > (parent->flags & VISIBILITY))
        refuse_access_level(class, child, string_printf("%s::%s()", owner_name(child), child->name->data),
                            parent->flags, contract->class, "class");
    signature_check(class, child, contract, contract->class);
}

void methods_check_against(Class *class, Class *ancestor) {
    const NameTable *inherited = class_methods(ancestor);
    for (uint32_t index = 0; index < inherited->count; index++) {
        const Function *own = class_method(class, inherited->entries[index].name);
        if (own) check_override(class, own, inherited->entries[index].item);
    }
}

// An abstract method of a trait asks for a signature, but not for a visibility.
void methods_check_requirements(LoadedClass *loaded) {
    for (const Requirement *required = loaded->requirements; required; required = required->next) {
        const Function *method = class_method(&loaded->class, required->method->name);
        check_staticness(&loaded->class, method, required->method, required->trait);
        signature_check(&loaded->class, method, required->method, required->trait);
    }
}

static bool is_overridable(Class *ancestor, String *name) {
    const Function *method = class_method(ancestor, name);
    return method && !(method->flags & IS_HIDDEN) &&
           (is_abstract(method) || !((method->flags & MODIFIER_PRIVATE) || is_constructor(method)));
}

void methods_check_override_attributes(LoadedClass *loaded) {
    Class *class = &loaded->class;
    for (int64_t index = 0; index < loaded->declaration.method_count; index++) {
        const Function *method = loaded->declaration.methods[index];
        if (!annotations_have(method->annotations, LITERAL("Override"))) continue;
        bool overrides = class->parent && is_overridable(class->parent, method->name);
        for (int64_t other = 0; other < class->interface_count; other++)
            overrides |= is_overridable(class->interfaces[other], method->name);
        for (const Requirement *required = loaded->requirements; required; required = required->next)
            overrides |= has_name(required->method->name, method->name);
        if (!overrides)
            link_refuse_at(class, method, "%s::%s() has #[\\Override] attribute, but no matching parent method exists",
                           class->name->data, method->name->data);
    }
}

// Even an abstract class must implement a trait's private method, since no subclass could.
static void list_missing(Class *class, Class *source, Array *names) {
    const NameTable *methods = class_methods(source);
    for (uint32_t index = 0; index < methods->count; index++) {
        Function *method = methods->entries[index].item, *found = class_method(class, method->name);
        if (!is_abstract(method) || (found && found != method) ||
            ((class->flags & MODIFIER_ABSTRACT) && !(method->flags & MODIFIER_PRIVATE)))
            continue;
        String *key = string_lower(method->name);
        if (array_get_string(names, key).tag == TAG_UNDEF)
            array_set_string(names, key, string_value(function_title(method)));
        string_release(key);
    }
}

void methods_check_complete(Class *class) {
    enum { LONGEST_LIST = 3 };
    Array *names = array_new(0);
    list_missing(class, class, names);
    for (int64_t index = 0; index < class->interface_count; index++)
        list_missing(class, class->interfaces[index], names);
    if (!(class->flags & MODIFIER_ABSTRACT)) properties_list_missing_hooks(class, names);
    int count = names->count;
    if (!count) return array_release(names);
    Builder list = {0};
    for (int index = 0; index < count && index <= LONGEST_LIST; index++)
        builder_printf(&list, "%s%s", index ? ", " : "",
                       index < LONGEST_LIST ? as_string(array_value_at(names, index))->data : "...");
    const char *noun = count > 1 ? "methods" : "method", *listed = builder_finish(&list)->data;
    if (class->flags & (MODIFIER_ABSTRACT | IS_ANONYMOUS | IS_ENUM))
        link_refuse(class, "%s must implement %d abstract %s (%s)", class_title(class), count, noun, listed);
    link_refuse(class,
                "%s contains %d abstract %s and must therefore be declared abstract or implement the remaining %s (%s)",
                class_title(class), count, noun, noun, listed);
}
