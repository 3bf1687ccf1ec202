// Turns a declaration into a Class. The compiler or the interpreter checks inheritance and copies traits in, so this
// only merges tables. Whatever can wait for its first use does: methods, defaults and constants' values.
#include "descriptions.h"
#include "loaded.h"

#include <string.h>
#include <strings.h>

static const char *const magic_names[MAGIC_COUNT] = {
    "__construct",  "__destruct",        "__get",      "__set",    "__isset",     "__unset",   "__call",
    "__callStatic", "__clone",           "__toString", "__invoke", "__debugInfo", "__compare", "__properties",
    "__cloned",     "__takesProperties",
};

static void ancestors_include(Class *class, Class *ancestor) {
    for (uint64_t word = 0; word <= ancestor->number / 64; word++) class->ancestors[word] |= ancestor->ancestors[word];
}

static void interface_list(Class *class, Class *interface) {
    for (int64_t index = 0; index < class->interface_count; index++)
        if (class->interfaces[index] == interface) return;
    size_t size = (class->interface_count + 1) * sizeof(Class *);
    class->interfaces = heap_reallocate(class->interfaces, size);
    class->interfaces[class->interface_count++] = interface;
}

static void link_magic(Class *class) {
    const ClassDeclaration *declaration = class->declaration;
    if (class->parent) memcpy(class->magic, class->parent->magic, sizeof class->magic);
    for (int64_t index = 0; index < declaration->method_count; index++) {
        Function *method = declaration->methods[index];
        if (method->name->data[0] != '_' || method->name->data[1] != '_') continue;
        for (int magic = 0; magic < MAGIC_COUNT; magic++) {
            bool is_reserved = magic < MAGIC_COMPARE || (method->flags & IS_BUILTIN);
            if (is_reserved && strcasecmp(method->name->data, magic_names[magic]) == 0) class->magic[magic] = method;
        }
    }
}

// Reflection shows this order: the parent's interfaces, the declared ones, and then what those extend.
static void link_interfaces(Class *class, Class **declared) {
    int64_t declared_count = class->declaration->interface_count;
    Class *parent = class->parent;
    for (int64_t index = 0; parent && index < parent->interface_count; index++)
        interface_list(class, parent->interfaces[declared_count ? index : parent->interface_count - 1 - index]);
    int64_t inherited_count = class->interface_count;
    for (int64_t index = 0; index < declared_count; index++) interface_list(class, declared[index]);
    if (class->flags & IS_ENUM) interface_list(class, class_ready(&class_UnitEnum));
    if (class->declaration->backing_type) interface_list(class, class_ready(&class_BackedEnum));
    if (class->magic[MAGIC_TO_STRING] && class != &class_Stringable && !(class->flags & IS_TRAIT))
        interface_list(class, class_ready(&class_Stringable));
    for (int64_t index = inherited_count; index < class->interface_count; index++) {
        Class *interface = class->interfaces[index];
        for (int64_t inner = interface->interface_count; inner-- > 0;)
            interface_list(class, interface->interfaces[inner]);
    }
}

static void link_ancestors(Class *class) {
    static uint64_t linked_count;
    class->number = ++linked_count;
    class->ancestors = allocate_zeroed((class->number / 64 + 1) * sizeof(uint64_t));
    class->ancestors[class->number / 64] = 1ULL << class->number % 64;
    if (class->parent) ancestors_include(class, class->parent);
    for (int64_t index = 0; index < class->interface_count; index++) ancestors_include(class, class->interfaces[index]);
}

static Function *hook_inherit(Function *own, Function *inherited, bool is_backed) {
    if (own) return own;
    return inherited && (inherited->entry || !is_backed) ? inherited : NULL;
}

static void property_add(Class *class, const PropertyDeclaration *declaration) {
    Property *inherited = names_find(&class->properties, declaration->name);
    if (inherited && (inherited->flags & MODIFIER_PRIVATE)) inherited = NULL;
    Property *property = heap_allocate(sizeof(Property));
    *property = (Property){.name = declaration->name,
                           .flags = declaration->flags | (class->flags & IS_INTERFACE ? MODIFIER_ABSTRACT : 0),
                           .type = declaration->type,
                           .class = class,
                           .root = inherited ? inherited->root : class,
                           .declaration = declaration,
                           .slot = inherited ? inherited->slot : -1};
    if (property->slot < 0 && !(property->flags & (MODIFIER_STATIC | MODIFIER_VIRTUAL)))
        property->slot = class->slot_count++;
    if (property->slot >= 0) {
        property->flags &= ~MODIFIER_VIRTUAL;
        class->slot_properties[property->slot] = property;
    }
    property->get = hook_inherit(declaration->get, inherited ? inherited->get : NULL, property->slot >= 0);
    property->set = hook_inherit(declaration->set, inherited ? inherited->set : NULL, property->slot >= 0);
    if (property->get || property->set) class->flags |= CLASS_HAS_HOOKS;
    names_replace(&class->properties, property->name, property);
}

static void enum_add_property(Class *class, String *name, Type *type) {
    if (names_find(&class->properties, name)) return;
    PropertyDeclaration *declaration = heap_allocate(sizeof(PropertyDeclaration));
    *declaration = (PropertyDeclaration){.name = name, .flags = MODIFIER_PUBLIC | MODIFIER_READONLY, .type = type};
    property_add(class, declaration);
}

static void link_properties(Class *class) {
    const ClassDeclaration *declaration = class->declaration;
    Class *parent = class->parent;
    class->properties = parent ? names_copy(&parent->properties) : (NameTable){.is_exact = true};
    class->slot_count = parent ? parent->slot_count : 0;
    class->slot_properties = heap_allocate((class->slot_count + declaration->property_count + 2) * sizeof(Property *));
    if (parent) memcpy(class->slot_properties, parent->slot_properties, parent->slot_count * sizeof(Property *));
    for (int64_t index = 0; index < declaration->property_count; index++)
        property_add(class, &declaration->properties[index]);
    if (class->flags & IS_ENUM) {
        static Type name_type = {.mask = TAG_BIT(TAG_STRING)};
        name_type.text = LITERAL("string");
        enum_add_property(class, LITERAL("name"), &name_type);
        if (declaration->backing_type) enum_add_property(class, LITERAL("value"), declaration->backing_type);
    }
}

static void names_inherit(NameTable *table, const NameTable *inherited) {
    for (uint32_t index = 0; index < inherited->count; index++)
        names_add(table, inherited->entries[index].name, inherited->entries[index].item);
}

static void link_constants(Class *class) {
    const ClassDeclaration *declaration = class->declaration;
    class->constants.is_exact = true;
    size_t size = declaration->constant_count * sizeof(ClassConstant);
    ClassConstant *own = size ? allocate_zeroed(size) : NULL;
    for (int64_t index = 0; index < declaration->constant_count; index++) {
        own[index] = (ClassConstant){.declaration = &declaration->constants[index], .class = class};
        names_add(&class->constants, declaration->constants[index].name, &own[index]);
    }
    for (uint32_t index = 0; class->parent && index < class->parent->constants.count; index++) {
        ClassConstant *constant = class->parent->constants.entries[index].item;
        if (!(constant->declaration->flags & MODIFIER_PRIVATE))
            names_add(&class->constants, constant->declaration->name, constant);
    }
}

static void link_flags(Class *class) {
    Class *parent = class->parent;
    int64_t inherited =
        ALLOWS_DYNAMIC_PROPERTIES | IS_NOT_SERIALIZABLE | IS_NOT_CLONEABLE | CLASS_HAS_HOOKS | CONVERTS_PROPERTIES;
    if (parent) class->flags |= parent->flags & inherited;
    if (class == &class_stdClass) class->flags |= ALLOWS_DYNAMIC_PROPERTIES;
    if (class->flags & IS_ENUM) class->flags |= IS_NOT_SERIALIZABLE | IS_NOT_CLONEABLE | MODIFIER_FINAL;
    if (class_is(class, &class_Throwable)) class->flags |= CLASS_IS_THROWABLE | IS_NOT_CLONEABLE;
    class->native = class->declaration->native ? class->declaration->native : parent ? parent->native : NULL;
    if (class->native || class->magic[MAGIC_DESTRUCT]) class->flags |= CLASS_NEEDS_CLOSING;
}

bool class_load_ancestors(const ClassDeclaration *declaration, Class **parent, Class **traits, Class **interfaces) {
    *parent = declaration->parent ? class_require(declaration->parent, "Class") : NULL;
    if (declaration->parent && !*parent) return false;
    for (int64_t index = 0; index < declaration->trait_count; index++) {
        Class *trait = traits[index] = class_require(declaration->traits[index], "Trait");
        if (trait && !(trait->flags & IS_TRAIT))
            throw_error(&class_Error, "%s cannot use %s - it is not a trait", declaration->name->data,
                        trait->name->data);
        if (!trait || !(trait->flags & IS_TRAIT)) return false;
        if (trait->flags & ~declaration->flags & IS_LOADED)
            raise_fatal("The compiled class %s cannot use the trait %s, which the build did not see: add the trait's "
                        "file with --include",
                        declaration->name->data, trait->name->data);
    }
    for (int64_t index = 0; index < declaration->interface_count; index++)
        if (!(interfaces[index] = class_require(declaration->interfaces[index], "Interface"))) return false;
    return true;
}

void class_link(Class *class) {
    const ClassDeclaration *declaration = class->declaration;
    Class *parent, *traits[declaration->trait_count + 1], *interfaces[declaration->interface_count + 1];
    if (!class_load_ancestors(declaration, &parent, traits, interfaces)) return;
    if (class->number) return; // an autoloader got there first

    class->name = declaration->name;
    class->parent = parent;
    class->flags = declaration->flags;
    link_magic(class);
    link_interfaces(class, interfaces);
    link_ancestors(class);
    link_properties(class);
    link_constants(class);
    for (int64_t index = 0; index < class->interface_count; index++) {
        names_inherit(&class->constants, &class->interfaces[index]->constants);
        names_inherit(&class->properties, &class->interfaces[index]->properties);
    }
    link_flags(class);
}

NameTable *class_methods(Class *class) {
    NameTable *methods = &class->methods;
    if (methods->count) return methods;
    const ClassDeclaration *declaration = class->declaration;
    for (int64_t index = 0; index < declaration->method_count; index++)
        names_add(methods, declaration->methods[index]->name, declaration->methods[index]);
    if (class->flags & IS_ENUM) enum_add_methods(class);
    if (class->parent) names_inherit(methods, class_methods(class->parent));
    if (class->flags & (IS_INTERFACE | MODIFIER_ABSTRACT))
        for (int64_t index = 0; index < class->interface_count; index++)
            names_inherit(methods, class_methods(class->interfaces[index]));
    return methods;
}

Function *class_method(Class *class, String *name) {
    static Lookup lookups[LOOKUP_COUNT];
    name = name_interned(name);
    Lookup *lookup = lookup_find(lookups, class, name, NULL);
    if (lookup) return lookup->member;
    Function *method = names_find(class_methods(class), name);
    if (class->number) lookup_add(lookups, class, name, NULL, method);
    return method;
}

const char *class_kind(Class *class) {
    int64_t flags = class->declaration->flags;
    return flags & IS_INTERFACE ? "interface" : flags & IS_TRAIT ? "trait" : flags & IS_ENUM ? "enum" : "class";
}

bool member_is_visible(int64_t flags, Class *owner, Class *root, Class *scope) {
    if (flags & IS_HIDDEN && !site_is_internal(current_site) && !(scope && (scope->flags & IS_BUILTIN))) return false;
    if (flags & MODIFIER_PRIVATE) return scope == owner;
    if (flags & MODIFIER_PROTECTED) return scope && (class_is(scope, root) || class_is(root, scope));
    return true;
}

const char *visibility_name(int64_t flags) {
    return flags & MODIFIER_PRIVATE ? "private" : flags & MODIFIER_PROTECTED ? "protected" : "public";
}
