// Parameters: their metadata, their default values, and the properties that they are promoted to.
#include "compiler.h"

static bool is_promoted(const Node *node) { return node->declaration->modifiers || node->declaration->has_hooks; }

static void check_name(Compiler *c, const Node *node, int64_t index) {
    String *name = node->declaration->name;
    if (is_superglobal(name) || string_equals(name, LITERAL("GLOBALS")))
        compile_refuse(c, node->line, "Cannot re-assign auto-global variable %s", name->data);
    if (string_equals(name, LITERAL("this"))) compile_refuse(c, node->line, "Cannot use $this as parameter");
    if (array_get_string(c->body->variables, name).bits < index)
        compile_refuse(c, node->line, "Redefinition of parameter $%s", name->data);
    if (c->function->flags & IS_VARIADIC) compile_refuse(c, node->line, "Only the last parameter can be variadic");
    if ((node->flags & NODE_IS_SPREAD) && node->declaration->value)
        compile_refuse(c, node->line, "Variadic parameter cannot have a default value");
}

static void check_promotion(Compiler *c, const Node *node) {
    if (!c->class || c->node->kind != NODE_FUNCTION || !IS_WORD(c->function->name, "__construct"))
        compile_refuse(c, node->line, "Cannot declare promoted property outside a constructor");
    if (c->function->flags & MODIFIER_ABSTRACT)
        compile_refuse(c, node->line, "Cannot declare promoted property in an abstract constructor");
    if (node->flags & NODE_IS_SPREAD) compile_refuse(c, node->line, "Cannot declare variadic promoted property");
}

static void describe_type(Compiler *c, const Node *node, Parameter *parameter, const Node *later_required) {
    const Declaration *declaration = node->declaration;
    const char *name = declaration->name->data;
    Value *value = &parameter->initializer;
    Type *type = declaration->type ? compile_type(c, declaration->type, node->line, 0) : NULL;
    if (type && !(type->mask & TAG_BIT(TAG_NULL)) && value->tag == TAG_NULL && !is_promoted(node)) {
        COMPILE_WARN(c, node->line, E_DEPRECATED,
                     "%s(): Implicitly marking parameter $%s as nullable is deprecated, the explicit nullable type "
                     "must be used instead",
                     function_display_name(c), name);
        type = compile_type(c, declaration->type, node->line, TAG_BIT(TAG_NULL));
    } else if (declaration->value && later_required) {
        COMPILE_WARN(c, node->line, E_DEPRECATED,
                     "%s(): Optional parameter $%s declared before required parameter $%s is implicitly treated as a "
                     "required parameter",
                     function_display_name(c), name, later_required->declaration->name->data);
    }
    if (type && (type->mask & (TYPE_VOID | TYPE_NEVER)))
        compile_refuse(c, node->line, "%s cannot be used as a parameter type",
                       type->mask & TYPE_VOID ? "void" : "never");
    if (type && value_is_plain(*value) && !type_takes_literal(type, value))
        compile_refuse(c, node->line, "Cannot use %s as default value for parameter $%s of type %s",
                       value_type_name(*value), name, type->text->data);
    if (later_required) *value = UNDEF_VALUE;
    parameter->type = type;
}

// A default that is not constant is computed in the function, which traces then show; Reflection has its own copy.
static void compile_default(Compiler *c, Node *node, const Parameter *parameter, int32_t index) {
    Operand variable = index * REGISTER;
    c->line = node->line;
    if (value_is_plain(parameter->initializer)) {
        emit_instruction(c, OP_default, NO_OPERAND, variable, emit_constant(c, parameter->initializer));
        return;
    }
    int32_t mark = c->top;
    Label is_given = {0};
    emit_tag_test(c, variable, TAG_BIT(TAG_UNDEF), false, &is_given);
    Operand value = compile_constant_expression(c, node->declaration->value);
    c->line = node->line;
    emit_instruction(c, OP_verify_default, variable, value, NO_OPERAND)->number = index;
    emit_label(c, &is_given);
    c->top = mark;
}

void compile_parameters(Compiler *c) {
    Function *function = c->function;
    Node *nodes = c->node->declaration->parameters, *last_required = NULL;
    EACH(node, nodes) {
        function->parameter_count++;
        if (node->declaration->value || (node->flags & NODE_IS_SPREAD)) continue;
        last_required = node;
        function->required_count = function->parameter_count;
    }
    Parameter *parameter = function->parameters = UNIT_NEW(c->file->unit, Parameter, function->parameter_count);
    for (Node *node = nodes; node; node = node->next, parameter++) {
        const Declaration *declaration = node->declaration;
        int32_t index = parameter - function->parameters;
        bool is_optional = index >= function->required_count;
        check_name(c, node, index);
        parameter->name = declaration->name;
        if (node->flags & NODE_IS_BY_REFERENCE)
            parameter->flags |= IS_BY_REFERENCE, function->flags |= HAS_REFERENCE_PARAMETER;
        if (node->flags & NODE_IS_SPREAD) parameter->flags |= IS_VARIADIC, function->flags |= IS_VARIADIC;
        if (is_promoted(node)) parameter->flags |= IS_PROMOTED;
        String *text = is_optional ? default_text(c, declaration->value) : NULL;
        if (declaration->value) parameter->initializer = compile_initializer(c, declaration->value, node->line, true);
        describe_type(c, node, parameter, is_optional ? NULL : last_required);
        parameter->annotations =
            compile_annotations(c, &(Declaration){.attributes = declaration->attributes}, node->line,
                                is_promoted(node) ? ON_PARAMETER | ON_PROPERTY : ON_PARAMETER, text, &parameter->flags);
        if (is_optional && declaration->value) compile_default(c, node, parameter, index);
        if (!is_promoted(node)) continue;
        check_promotion(c, node);
        compile_promoted_property(c, node, parameter);
    }
}

void compile_promotions(Compiler *c) {
    int32_t index = 0;
    for (Node *node = c->node->declaration->parameters; node; node = node->next, index++) {
        if (!is_promoted(node)) continue;
        String *name = node->declaration->name;
        Node this = {.kind = NODE_VARIABLE, .index = -1, .name = LITERAL("this")};
        Node member = {.kind = NODE_LITERAL, .literal = string_value(name)};
        Node variable = {.kind = NODE_VARIABLE, .line = node->line, .index = index, .name = name};
        Node property = {.kind = NODE_PROPERTY, .line = node->line, .base = &this, .member = &member};
        NodeKind kind = node->flags & NODE_IS_BY_REFERENCE ? NODE_ASSIGN_REFERENCE : NODE_ASSIGN;
        compile_write(
            c, &(Node){.kind = kind, .token = '=', .line = node->line, .target = &property, .value = &variable}, false);
    }
}
