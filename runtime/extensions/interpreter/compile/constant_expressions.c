// What may stand in a constant, a default value or an attribute's argument, and their initializers.
#include "compiler.h"

static const char invalid_operations[] = "Constant expression contains invalid operations";

static bool is_named(Compiler *c, Node *reference) {
    return reference->kind == NODE_NAME || (compile_fold(c, reference) && is_text(reference));
}
static bool is_static(const Node *reference) {
    return reference->kind == NODE_NAME && IS_WORD(reference->name, "static");
}

static const char *class_fault(Compiler *c, Node *class) {
    if (class->kind == NODE_CLASS) return "Cannot use anonymous class in constant expression";
    if (!is_named(c, class)) return "Cannot use dynamic class name in constant expression";
    return is_static(class) ? "\"static\" is not allowed in compile-time constants" : NULL;
}

static const char *new_fault(Compiler *c, Node *node) {
    EACH(argument, node->items) {
        if (argument->flags & NODE_IS_SPREAD) return "Argument unpacking in constant expressions is not supported";
    }
    return class_fault(c, node->base)
               ?: node->flags & NODE_MAKES_CLOSURE ? "Cannot create Closure for new expression"
                                                   : NULL;
}

static const char *unary_fault(int token, bool allows_objects) {
    if (token == T_UNSET_CAST) return "The (unset) cast is no longer supported";
    if (token == T_OBJECT_CAST) return allows_objects ? NULL : "Object casts are not supported in this context";
    bool is_allowed =
        token == '-' || token == '+' || token == '!' || token == '~' || (token >= T_INT_CAST && token <= T_BOOL_CAST);
    return is_allowed ? NULL : invalid_operations;
}

static const char *fault_of(Compiler *c, Node *node, bool allows_objects) {
    switch (node->kind) {
    case NODE_NAME:
    case NODE_CONSTANT:
    case NODE_MAGIC_CONSTANT:
    case NODE_TERNARY:
    case NODE_ARRAY:
    case NODE_ITEM:
    case NODE_PROPERTY: return NULL;
    case NODE_BINARY: return node->token == T_PIPE ? invalid_operations : NULL;
    case NODE_UNARY: return unary_fault(node->token, allows_objects);
    case NODE_INDEX: return node->member ? NULL : "Cannot use [] for reading";
    case NODE_CLASS_CONSTANT:
        if (!is_named(c, node->base))
            return "Dynamic class names are not allowed in compile-time class constant references";
        return is_static(node->base) ? "\"static::\" is not allowed in compile-time constants" : NULL;
    case NODE_CLASS_NAME:
        if (!is_named(c, node->base)) return "(expression)::class cannot be used in constant expressions";
        return is_static(node->base) ? "static::class cannot be used for compile-time class name resolution" : NULL;
    case NODE_NEW: return allows_objects ? new_fault(c, node) : "New expressions are not supported in this context";
    case NODE_CLOSURE:
        if (node->token == T_FN) return invalid_operations;
        if (!node->declaration->modifiers) return "Closures in constant expressions must be static";
        return node->declaration->uses ? "Cannot use(...) variables in constant expression" : NULL;
    case NODE_CALL:
        if (!(node->flags & NODE_MAKES_CLOSURE)) return invalid_operations;
        return is_named(c, node->base) ? NULL : "Cannot use dynamic function name in constant expression";
    case NODE_STATIC_CALL:
        if (!(node->flags & NODE_MAKES_CLOSURE)) return invalid_operations;
        return is_named(c, node->member) ? class_fault(c, node->base)
                                         : "Cannot use dynamic method name in constant expression";
    default: return invalid_operations;
    }
}

// PHP drops the branch that a literal condition rules out before it looks at it.
static bool drop_dead_branch(Compiler *c, Node *node) {
    bool is_coalescence = node->kind == NODE_BINARY && node->token == T_COALESCE;
    if ((!is_coalescence && node->kind != NODE_TERNARY) || !compile_fold(c, node->left)) return false;
    Value condition = node->left->literal;
    Node *next = node->next;
    if (is_coalescence) *node = *(condition.tag == TAG_NULL ? node->right : node->left);
    else *node = *(value_to_bool(condition) ? node->consequent ?: node->condition : node->alternate);
    node->next = next;
    return true;
}

// `line` is that of the declaration, which is where PHP reports a fault.
void constant_expression_check(Compiler *c, Node *node, int32_t line, bool allows_objects) {
    while (drop_dead_branch(c, node)) continue;
    if (compile_fold(c, node)) return;
    const char *fault = fault_of(c, node, allows_objects);
    if (fault) compile_refuse(c, line, "%s", fault);
    if (node->kind == NODE_ARRAY) array_check_items(c, node);
    if (node->left) constant_expression_check(c, node->left, line, allows_objects);
    if (node->right) constant_expression_check(c, node->right, line, allows_objects);
    EACH(item, node->items) constant_expression_check(c, item, line, allows_objects);
}

Operand compile_constant_expression(Compiler *c, Node *node) {
    c->is_constant_expression = true;
    Operand value = compile_expression(c, node);
    c->is_constant_expression = false;
    return value;
}

Value compile_initializer(Compiler *c, Node *node, int32_t line, bool allows_objects) {
    constant_expression_check(c, node, line, allows_objects);
    if (compile_fold(c, node)) return node->literal;
    Compiler inner = compiler_inside(c, NULL);
    LoadedFunction *loaded = compile_start_function(&inner, LITERAL("[constant expression]"), MODIFIER_STATIC, line);
    // Magic constants, and the names of closures, are those of the function that it stands in.
    inner.node = c->node;
    inner.function = c->function ?: inner.function;
    inner.line = node->line;
    inner.is_initializer = true;
    emit_instruction(&inner, OP_return, NO_OPERAND, compile_constant_expression(&inner, node), NO_OPERAND)->number = -1;
    loaded->function.entry = interpret_initializer;
    loaded->code = emit_finish(&inner, 0);
    return (Value){(int64_t)loaded, TAG_LOADED_THUNK};
}
