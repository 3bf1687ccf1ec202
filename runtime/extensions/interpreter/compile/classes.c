// A class declaration on its own, before anything is known of what it inherits.
#include "compiler.h"

#include <string.h>

#define ADD(builder, item) builder_add(builder, (const char *)&(item), sizeof(item))

static int64_t with_visibility(int64_t modifiers) {
    return modifiers & VISIBILITY ? modifiers : modifiers | MODIFIER_PUBLIC;
}

static String *ancestor_name(Compiler *c, const Node *name, const char *role, int32_t line) {
    if (relative_class_keyword(name->name) < 0) return name_of_class(c, name);
    if (name->token != T_STRING) name_relative(c, name, line);
    compile_refuse(c, line, "Cannot use \"%s\" as %s name, as it is reserved", name->name->data, role);
}

static void check_method(Compiler *c, const Node *node) {
    const Declaration *method = node->declaration, *class = c->class->node->declaration;
    const char *owner = class_name_of(c), *name = method->name->data;
    int modifiers = method->modifiers, kind = c->class->node->token;
    if ((modifiers & MODIFIER_PRIVATE) && (modifiers & MODIFIER_FINAL) && !IS_WORD(method->name, "__construct"))
        COMPILE_WARN(c, node->line, E_COMPILE_WARNING,
                     "Private methods cannot be final as they are never overridden by other classes");
    if (kind == T_INTERFACE) {
        if (modifiers & (MODIFIER_PROTECTED | MODIFIER_PRIVATE))
            compile_refuse(c, node->line, "Access type for interface method %s::%s() must be public", owner, name);
        if (modifiers & (MODIFIER_FINAL | MODIFIER_ABSTRACT))
            compile_refuse(c, node->line, "Interface method %s::%s() must not be %s", owner, name,
                           modifiers & MODIFIER_FINAL ? "final" : "abstract");
        if (method->block)
            compile_refuse(c, node->line, "Interface function %s::%s() cannot contain body", owner, name);
    } else if (modifiers & MODIFIER_ABSTRACT) {
        if (!class->name) compile_refuse(c, node->line, "Anonymous class method %s() must not be abstract", name);
        if (kind == T_ENUM) compile_refuse(c, node->line, "Enum method %s::%s() must not be abstract", owner, name);
        if (kind == T_CLASS && !(class->modifiers & MODIFIER_ABSTRACT))
            compile_refuse(c, node->line,
                           "Class %s declares abstract method %s() and must therefore be declared abstract", owner,
                           name);
        if (kind == T_CLASS && (modifiers & MODIFIER_PRIVATE))
            compile_refuse(c, node->line, "Abstract function %s::%s() cannot be declared private", owner, name);
        if (method->block) compile_refuse(c, node->line, "Abstract function %s::%s() cannot contain body", owner, name);
    } else if (!method->block)
        compile_refuse(c, node->line, "Non-abstract method %s::%s() must contain body", owner, name);
    if (!names_add(&c->class->method_names, method->name, c))
        compile_refuse(c, node->line, "Cannot redeclare %s::%s()", owner, name);
}

static void compile_method(Compiler *c, Node *node) {
    const Declaration *declaration = node->declaration;
    check_method(c, node);
    Compiler inner = compiler_inside(c, declaration->body);
    int64_t flags = with_visibility(declaration->modifiers) | (declaration->block ? 0 : MODIFIER_ABSTRACT);
    Type *implied =
        IS_WORD(declaration->name, "__toString") ? type_new(c->file->unit, TAG_BIT(TAG_STRING), NULL, 0) : NULL;
    Function *method = compile_function_in(&inner, node, declaration->name, flags, implied);
    magic_method_check(c, method);
    ADD(&c->class->methods, method);
}

static void check_enum_case(Compiler *c, const Node *node) {
    const Declaration *member = node->declaration;
    bool is_backed = c->class->loaded->declaration.backing_type;
    if (c->class->node->token != T_ENUM) compile_refuse(c, node->line, "Case can only be used in enums");
    if (is_backed != !!member->value)
        compile_refuse(c, node->line, "Case %s of %sbacked enum %s must %shave a value", member->name->data,
                       is_backed ? "" : "non-", class_name_of(c), is_backed ? "" : "not ");
}

static void check_constant(Compiler *c, int32_t line, ConstantDeclaration *constant) {
    const char *owner = class_name_of(c), *name = constant->name->data;
    const Type *type = constant->type;
    if (type && (type->mask & (TYPE_VOID | TYPE_NEVER | TYPE_CALLABLE)))
        compile_refuse(c, line, "Class constant %s::%s cannot have type %s", owner, name, type->text->data);
    if ((constant->flags & MODIFIER_PRIVATE) && (constant->flags & MODIFIER_FINAL))
        compile_refuse(c, line, "Private constant %s::%s cannot be final as it is not visible to other classes", owner,
                       name);
    if (type && value_is_plain(constant->initializer) && !type_takes_literal(type, &constant->initializer))
        compile_refuse(c, line, "Cannot use %s as value for class constant %s::%s of type %s",
                       value_type_name(constant->initializer), owner, name, type->text->data);
    if (c->class->node->token == T_INTERFACE && !(constant->flags & MODIFIER_PUBLIC))
        compile_refuse(c, line, "Access type for interface constant %s::%s must be public", owner, name);
    if (IS_WORD(constant->name, "class"))
        compile_refuse(c, line, "A class constant must not be called 'class'; it is reserved for class name fetching");
    if (!names_add(&c->class->constant_names, constant->name, c))
        compile_refuse(c, line, "Cannot redefine class constant %s::%s", owner, name);
}

static void compile_class_constant(Compiler *c, Node *node) {
    const Declaration *member = node->declaration;
    ConstantDeclaration constant = {.name = member->name, .flags = with_visibility(member->modifiers)};
    if (node->token == T_CASE) check_enum_case(c, node), constant.flags |= IS_ENUM_CASE;
    if (member->type) constant.type = compile_type(c, member->type, node->line, 0);
    if (member->value) constant.initializer = compile_initializer(c, member->value, node->line, false);
    check_constant(c, node->line, &constant);
    constant.annotations = compile_annotations(c, member, node->line, ON_CLASS_CONSTANT, NULL, &constant.flags);
    ADD(&c->class->constants, constant);
}

static void compile_trait_rule(Compiler *c, const Node *node, int32_t line) {
    TraitRule rule = {.method = node->name,
                      .alias = node->member ? as_string(node->member->literal) : NULL,
                      .modifiers = node->index};
    if (node->base) rule.trait = ancestor_name(c, node->base, "trait", line);
    if (node->items) {
        String **next = rule.excluded = UNIT_NEW(c->file->unit, String *, nodes_count(node->items) + 1);
        EACH(name, node->items) *next++ = ancestor_name(c, name, "trait", line);
    }
    if (rule.modifiers & (MODIFIER_STATIC | MODIFIER_ABSTRACT))
        compile_refuse(c, line, "Cannot use \"%s\" as method modifier in trait alias",
                       rule.modifiers & MODIFIER_STATIC ? "static" : "abstract");
    ADD(&c->class->rules, rule);
}

static void compile_trait_use(Compiler *c, const Node *node) {
    if (c->class->node->token == T_INTERFACE)
        compile_refuse(c, node->line, "Cannot use traits inside of interfaces. %s is used in %s",
                       node->types->name->data, class_name_of(c));
    EACH(name, node->types) {
        String *trait = ancestor_name(c, name, "trait", node->line);
        ADD(&c->class->traits, trait);
    }
    EACH(rule, node->items) compile_trait_rule(c, rule, node->line);
}

static String *declared_name(Compiler *c, const Node *node) {
    static uint32_t anonymous_count;
    const Declaration *class = node->declaration;
    if (!class->name) {
        const Node *ancestor = class->parent ?: class->interfaces;
        return PRINTED(c, "%s@anonymous%c%s:%d$%x", ancestor ? name_of_class(c, ancestor)->data : "class", 0,
                       op_file_path(c->file->unit->file)->data, node->line, anonymous_count++);
    }
    if (c->class) compile_refuse(c, node->line, "Class declarations may not be nested");
    const char *role = node->token == T_CLASS   ? "a class name"
                       : node->token == T_TRAIT ? "a trait name"
                       : node->token == T_ENUM  ? "an enum name"
                                                : "an interface name";
    name_check_not_reserved(c, node->line, class->name, role);
    String *name = name_qualify(c, class->name);
    name_declare(c, SYMBOL_CLASS, name, node->line);
    return name;
}

static void describe_head(Compiler *c, const Node *node, ClassDeclaration *declaration) {
    const Declaration *class = node->declaration;
    if (class->parent) declaration->parent = ancestor_name(c, class->parent, "class", node->line);
    declaration->annotations = compile_annotations(c, class, node->line, ON_CLASS, NULL, &declaration->flags);
    declaration->interfaces = UNIT_NEW(c->file->unit, String *, nodes_count(class->interfaces));
    EACH(name, class->interfaces)
    declaration->interfaces[declaration->interface_count++] = ancestor_name(c, name, "interface", node->line);
    if (!class->type) return;
    const Type *type = declaration->backing_type = compile_type(c, class->type, node->line, 0);
    if (type->group_count || (type->mask != TAG_BIT(TAG_INT) && type->mask != TAG_BIT(TAG_STRING)))
        compile_refuse(c, node->line, "Enum backing type must be int or string, %s given", type->text->data);
}

static void check_enum_methods(Compiler *c, const Node *node) {
    String *const names[] = {LITERAL("cases"), LITERAL("from"), LITERAL("tryfrom")};
    for (int index = 0; index < (node->declaration->type ? 3 : 1); index++)
        if (names_find(&c->class->method_names, names[index]))
            compile_refuse(c, node->line, "Cannot redeclare %s::%s()", class_name_of(c), names[index]->data);
}

static void store_members(ClassScope *scope) {
    LoadedClass *loaded = scope->loaded;
    ClassDeclaration *declaration = &loaded->declaration;
    declaration->method_count = scope->methods.length / sizeof(Function *);
    declaration->methods = builder_to_unit(loaded->unit, &scope->methods);
    declaration->property_count = scope->properties.length / sizeof(PropertyDeclaration);
    declaration->properties = builder_to_unit(loaded->unit, &scope->properties);
    declaration->constant_count = scope->constants.length / sizeof(ConstantDeclaration);
    declaration->constants = builder_to_unit(loaded->unit, &scope->constants);
    declaration->trait_count = scope->traits.length / sizeof(String *);
    declaration->traits = builder_to_unit(loaded->unit, &scope->traits);
    loaded->rule_count = scope->rules.length / sizeof(TraitRule);
    loaded->rules = builder_to_unit(loaded->unit, &scope->rules);
    names_free(&scope->method_names);
    names_free(&scope->property_names);
    names_free(&scope->constant_names);
}

LoadedClass *compile_class(Compiler *outer, Node *node) {
    Unit *unit = outer->file->unit;
    const Declaration *class = node->declaration;
    int64_t kind = node->token == T_INTERFACE ? IS_INTERFACE
                   : node->token == T_TRAIT   ? IS_TRAIT
                   : node->token == T_ENUM    ? IS_ENUM | MODIFIER_FINAL
                                              : 0;
    LoadedClass *loaded = UNIT_NEW(unit, LoadedClass, 1);
    loaded->unit = unit;
    loaded->class.declaration = &loaded->declaration;
    loaded->declaration =
        (ClassDeclaration){.name = declared_name(outer, node),
                           .flags = IS_LOADED | kind | class->modifiers | (class->name ? 0 : IS_ANONYMOUS),
                           .file = unit->file,
                           .line = node->line,
                           .end_line = class->end_line};
    ClassScope scope = {
        .node = node, .loaded = loaded, .property_names.is_exact = true, .constant_names.is_exact = true};
    Compiler c = compiler_inside(outer, NULL);
    c.class = &scope;
    describe_head(&c, node, &loaded->declaration);
    EACH(member, class->members) {
        if (member->kind == NODE_FUNCTION) compile_method(&c, member);
        else if (member->kind == NODE_TRAIT_USE) compile_trait_use(&c, member);
        else if (member->token == T_VARIABLE) compile_property(&c, member);
        else compile_class_constant(&c, member);
    }
    if (node->token == T_ENUM) check_enum_methods(&c, node);
    store_members(&scope);
    return loaded;
}

// PHP declares a simple class of the top level while it compiles the file, if everything that takes is at hand.
void compile_class_statement(Compiler *c, Node *node, bool is_top_level) {
    LoadedClass *loaded = compile_class(c, node);
    c->line = node->line;
    Instruction *declaration = emit_instruction(c, OP_declare_class, NO_OPERAND, NO_OPERAND, NO_OPERAND);
    declaration->data = loaded;
    if (!is_top_level || pending_exception || !loaded_class_can_link_early(loaded)) return;
    const Site *outer = current_site;
    c->instructions.length -= sizeof(Instruction);
    loaded_class_declare(loaded, declaration->site);
    current_site = outer;
}
