// Property declarations and their hooks, as far as they can be judged without the parent class.
#include "compiler.h"

static const char *modifier_fault(Compiler *c, const Declaration *property) {
    int modifiers = property->modifiers, kind = c->class->node->token;
    if (kind == T_ENUM) return PRINTED(c, "Enum %s cannot include properties", class_name_of(c))->data;
    if ((modifiers & MODIFIER_FINAL) && (modifiers & MODIFIER_PRIVATE))
        return "Property cannot be both final and private";
    if (kind == T_INTERFACE) {
        if (modifiers & MODIFIER_FINAL) return "Property in interface cannot be final";
        if (modifiers & (MODIFIER_PROTECTED | MODIFIER_PRIVATE))
            return "Property in interface cannot be protected or private";
        if (modifiers & MODIFIER_ABSTRACT)
            return "Property in interface cannot be explicitly abstract. All interface members are implicitly abstract";
        if (!property->has_hooks) return "Interfaces may only include hooked properties";
    }
    return (modifiers & MODIFIER_ABSTRACT) && !property->has_hooks ? "Only hooked properties may be declared abstract"
                                                                   : NULL;
}

static const char *hook_modifier_fault(Compiler *c, int modifiers, const Declaration *hook) {
    bool is_final = hook->modifiers & MODIFIER_FINAL;
    if (modifiers & MODIFIER_STATIC) return "Cannot declare hooks for static property";
    if (is_final && (modifiers & MODIFIER_PRIVATE)) return "Property hook cannot be both final and private";
    if (c->class->node->token != T_INTERFACE && (hook->block || !(modifiers & MODIFIER_ABSTRACT)))
        return hook->block ? NULL : "Non-abstract property hook must have a body";
    if (hook->block) return "Abstract property hook cannot have body";
    if (modifiers & MODIFIER_PRIVATE) return "Property hook cannot be both abstract and private";
    return is_final ? "Property hook cannot be both abstract and final" : NULL;
}

static void check_hook_signature(Compiler *c, const Declaration *property, const Node *node) {
    const char *owner = class_name_of(c), *name = property->name->data, *kind = node->declaration->name->data;
    const Node *parameter = node->declaration->parameters;
    bool is_getter = IS_WORD(node->declaration->name, "get");
    if (!is_getter && !IS_WORD(node->declaration->name, "set"))
        compile_refuse(c, node->line, "Unknown hook \"%s\" for property %s::$%s, expected \"get\" or \"set\"", kind,
                       owner, name);
    if (!(node->flags & NODE_HAS_BRACES)) return;
    if (is_getter)
        compile_refuse(c, node->line, "get hook of property %s::$%s must not have a parameter list", owner, name);
    if (!parameter || parameter->next)
        compile_refuse(c, node->line, "%s hook of property %s::$%s must accept exactly one parameters", kind, owner,
                       name);
    const char *variable = parameter->declaration->name->data;
    const char *fault = parameter->flags & NODE_IS_BY_REFERENCE ? "be pass-by-reference"
                        : parameter->flags & NODE_IS_SPREAD     ? "be variadic"
                        : parameter->declaration->value         ? "have a default value"
                                                                : NULL;
    if (fault)
        compile_refuse(c, node->line, "Parameter $%s of %s hook %s::$%s must not %s", variable, kind, owner, name,
                       fault);
    if (!parameter->declaration->type != !property->type)
        compile_refuse(c, node->line,
                       "Type of parameter $%s of hook %s::$%s::set must be compatible with property type", variable,
                       owner, name);
}

// Gives whether it uses the stored value.
static bool compile_hook(Compiler *c, const Declaration *source, Node *node, PropertyDeclaration *property) {
    const Declaration *hook = node->declaration;
    const char *fault = hook_modifier_fault(c, source->modifiers, hook);
    if (fault) compile_refuse(c, node->line, "%s", fault);
    check_hook_signature(c, source, node);
    bool is_setter = IS_WORD(hook->name, "set");
    Function **slot = is_setter ? &property->set : &property->get;
    if (*slot) compile_refuse(c, node->line, "Cannot redeclare property hook \"%s\"", hook->name->data);
    Compiler inner = compiler_inside(c, hook->body);
    inner.property = property->name;
    int64_t flags = hook->modifiers | (property->flags & VISIBILITY) | (hook->block ? 0 : MODIFIER_ABSTRACT);
    *slot = compile_function_in(&inner, node, PRINTED(c, "$%s::%s", property->name->data, is_setter ? "set" : "get"),
                                flags, is_setter ? type_new(c->file->unit, TYPE_VOID, NULL, 0) : property->type);
    return inner.uses_own_property;
}

static void check_property(Compiler *c, const Node *node, const PropertyDeclaration *property) {
    const Declaration *source = node->declaration;
    const char *owner = class_name_of(c), *name = property->name->data, *fault = NULL;
    bool is_readonly = property->flags & MODIFIER_READONLY;
    int write_level = (source->modifiers & SET_VISIBILITY) / MODIFIER_PUBLIC_SET;
    if (property->type && (property->type->mask & (TYPE_VOID | TYPE_NEVER | TYPE_CALLABLE)))
        compile_refuse(c, node->line, "Property %s::$%s cannot have type %s", owner, name, property->type->text->data);
    if (!names_add(&c->class->property_names, property->name, c)) fault = "Cannot redeclare %s::$%s";
    else if (is_readonly && !property->type) fault = "Readonly property %s::$%s must have type";
    else if (is_readonly && node->kind == NODE_MEMBER && source->value)
        fault = "Readonly property %s::$%s cannot have default value";
    else if (is_readonly && (property->flags & MODIFIER_STATIC)) fault = "Static property %s::$%s cannot be readonly";
    else if (write_level && !property->type) fault = "Property with asymmetric visibility %s::$%s must have type";
    else if (write_level && write_level < (property->flags & VISIBILITY))
        fault = "Visibility of property %s::$%s must not be weaker than set visibility";
    else if (source->has_hooks && is_readonly) fault = "Hooked properties cannot be readonly";
    else if (source->has_hooks && !source->members) fault = "Property hook list must not be empty";
    if (fault) compile_refuse(c, node->line, fault, owner, name);
}

static int64_t flags_of(Compiler *c, int modifiers) {
    modifiers |=
        (modifiers & VISIBILITY ? 0 : MODIFIER_PUBLIC) | (c->class->node->declaration->modifiers & MODIFIER_READONLY);
    bool implies_protected_set =
        (modifiers & (MODIFIER_READONLY | MODIFIER_PUBLIC | SET_VISIBILITY)) == (MODIFIER_READONLY | MODIFIER_PUBLIC);
    return (modifiers & ~MODIFIER_PUBLIC_SET) | (implies_protected_set ? MODIFIER_PROTECTED_SET : 0);
}

static void add_property(Compiler *c, Node *node, PropertyDeclaration property, String *text) {
    const Declaration *source = node->declaration;
    check_property(c, node, &property);
    bool is_stored = !source->has_hooks;
    EACH(hook, source->members) is_stored |= compile_hook(c, source, hook, &property);
    if (!is_stored) property.flags |= MODIFIER_VIRTUAL;
    // A parent may yet give a virtual property a slot.
    bool may_be_stored = is_stored || c->class->loaded->declaration.parent;
    if (property.initializer.tag == TAG_UNDEF && !property.type && may_be_stored) property.initializer = NULL_VALUE;
    int64_t flags = 0;
    property.annotations = compile_annotations(
        c, source, node->line, node->kind == NODE_MEMBER ? ON_PROPERTY : ON_PROPERTY | ON_PARAMETER, text, &flags);
    builder_add(&c->class->properties, (const char *)&property, sizeof property);
}

static void check_default(Compiler *c, const Node *node, PropertyDeclaration *property) {
    const Node *written = node->declaration->type;
    const Type *type = property->type;
    Value *value = &property->initializer;
    if (!type || (type->mask & (TYPE_VOID | TYPE_NEVER | TYPE_CALLABLE)) || !value_is_plain(*value) ||
        type_takes_literal(type, value))
        return;
    if (value->tag == TAG_NULL && written->token != '&')
        compile_refuse(c, node->line,
                       "Default value for property of type %s may not be null. Use the nullable type %s to allow null "
                       "default value",
                       type->text->data, compile_type(c, written, node->line, TAG_BIT(TAG_NULL))->text->data);
    compile_refuse(c, node->line, "Cannot use %s as default value for property %s::$%s of type %s",
                   value_type_name(*value), class_name_of(c), property->name->data, type->text->data);
}

void compile_property(Compiler *c, Node *node) {
    const Declaration *source = node->declaration;
    const char *fault = modifier_fault(c, source);
    if (fault) compile_refuse(c, node->line, "%s", fault);
    PropertyDeclaration property = {.name = source->name, .flags = flags_of(c, source->modifiers)};
    String *text = default_text(c, source->value);
    if (source->type) property.type = compile_type(c, source->type, node->line, 0);
    c->property = source->name;
    if (source->value) property.initializer = compile_initializer(c, source->value, node->line, false);
    check_default(c, node, &property);
    add_property(c, node, property, text);
    c->property = NULL;
}

void compile_promoted_property(Compiler *c, Node *node, const Parameter *parameter) {
    int64_t flags = flags_of(c, node->declaration->modifiers) | IS_PROMOTED;
    add_property(c, node, (PropertyDeclaration){.name = parameter->name, .flags = flags, .type = parameter->type},
                 NULL);
}
