// The builtins that look at their caller, and the few that are worth an instruction of their own.
#include "compiler.h"

extern Function function___compact, function___extract;

// The global function that a call by name reaches. Unless it must be certain, one that a namespace has not declared by
// now is taken never to be.
String *special_function_name(Compiler *c, const Node *call, bool must_be_certain) {
    if (call->kind != NODE_CALL || call->base->kind != NODE_NAME || (call->flags & NODE_MAKES_CLOSURE)) return NULL;
    if (must_be_certain && call->base->token == T_STRING && c->file->namespace &&
        !c->file->imports[SYMBOL_FUNCTION]->count)
        return NULL;
    String *fallback, *name = name_with_fallback(c, call->base, SYMBOL_FUNCTION, &fallback);
    if (!fallback) return name;
    bool is_own = c->node && c->node->kind == NODE_FUNCTION && has_name(c->function->name, name);
    return must_be_certain || is_own || function_find(name) ? NULL : fallback;
}

// The number of arguments if all are plain and positional, else -1.
static int64_t plain_count(const Node *call) {
    EACH(argument, call->items) {
        if (argument->key || argument->flags) return -1;
    }
    return nodes_count(call->items);
}

int64_t type_test_tags(Compiler *c, const Node *node) {
    String *name = node->kind == NODE_CALL && plain_count(node) == 1 ? special_function_name(c, node, true) : NULL;
    if (!name || (name->data[0] | 32) != 'i') return 0;
    if (IS_WORD(name, "is_null")) return TAG_BIT(TAG_NULL);
    if (IS_WORD(name, "is_bool")) return TYPE_BOOL;
    if (IS_WORD(name, "is_int")) return TAG_BIT(TAG_INT);
    if (IS_WORD(name, "is_float")) return TAG_BIT(TAG_FLOAT);
    if (IS_WORD(name, "is_string")) return TAG_BIT(TAG_STRING);
    if (IS_WORD(name, "is_array")) return TAG_BIT(TAG_ARRAY);
    return IS_WORD(name, "is_object") ? TAG_BIT(TAG_OBJECT) : 0;
}

// An argument of any other type goes to the function itself.
static Operand compile_length(Compiler *c, Node *node, Function *function, int tag) {
    int32_t mark = c->top;
    Operand value = compile_expression(c, node->items->value);
    c->line = node->line;
    Operand result = emit_result(c, OP_length, mark, value, NO_OPERAND);
    last_instruction(c)->mode = tag;
    last_instruction(c)->data = function;
    return result;
}

// Written out with two arguments, max() and min() break ties and treat NAN otherwise than the functions do.
static Operand compile_extreme(Compiler *c, Node *node, bool is_max) {
    int32_t mark = c->top;
    Operand left, right;
    compile_operands(c, node->items->value, node->items->next->value, &left, &right);
    c->line = node->line;
    Operand result = emit_result(c, OP_extreme, mark, left, right);
    last_instruction(c)->mode = is_max;
    return result;
}

static Operand compile_argument_access(Compiler *c, Node *node, String *name, int mode) {
    int32_t mark = c->top;
    if (!c->node) {
        const char *where = mode == ARGUMENTS_COUNT ? "must be called from a function context"
                                                    : "cannot be called from the global scope";
        return emit_error(c, mark, PRINTED(c, "%s() %s", name->data, where)->data);
    }
    Operand position = node->items ? compile_temporary(c, node->items->value) : NO_OPERAND;
    c->line = node->line;
    Operand result = emit_result(c, OP_arguments, mark, position, c->table);
    last_instruction(c)->mode = mode;
    return result;
}

static Operand compile_compact(Compiler *c, Node *node) {
    Operand callee = compile_callee(c, &function___compact), variables = temporary_new(c);
    compile_array(c, &(Node){.kind = NODE_ARRAY, .token = '[', .line = node->line, .items = node->items});
    c->line = node->line;
    emit_instruction(c, OP_variables_with_this, variables, c->table, NO_OPERAND);
    return compile_finish_call(c, callee, RESULT_VALUE);
}

// The argument at `position` or with that name, or NULL.
static Node *argument_for(const Node *call, int64_t position, String *name) {
    EACH(argument, call->items) {
        if (argument->flags & NODE_IS_SPREAD) break;
        if (argument->key ? string_equals(as_string(argument->key->literal), name) : !position--)
            return argument->value;
    }
    return NULL;
}

static Operand compile_extract(Compiler *c, Node *node) {
    Node *array = argument_for(node, 0, LITERAL("array")), *flags = argument_for(node, 1, LITERAL("flags"));
    Node *prefix = argument_for(node, 2, LITERAL("prefix"));
    if (!array || nodes_count(node->items) != 1 + !!flags + !!prefix) return NO_OPERAND;
    Operand callee = compile_callee(c, &function___extract);
    emit_result(c, OP_reference, c->top, c->table, NO_OPERAND);
    // Only EXTR_REFS needs the variable itself.
    bool may_bind = flags && !place_is_in_temporary(array) && !(array->flags & NODE_MAY_BE_SKIPPED);
    if (may_bind) compile_reference(c, array, NULL);
    else
        emit_instruction(c, OP_to_reference, NO_OPERAND, borrowed(compile_temporary(c, array)), NO_OPERAND)->data =
            NULL;
    if (flags) compile_temporary(c, flags);
    else emit_in_temporary(c, emit_constant(c, int_value(0)), c->top);
    if (prefix) compile_temporary(c, prefix);
    c->line = node->line;
    return compile_finish_call(c, callee, RESULT_VALUE);
}

static Operand compile_assert(Compiler *c, Node *node) {
    int32_t mark = c->top;
    Label disabled = {0}, done = {0};
    Node *first = node->items, text = {.kind = NODE_LITERAL}, name = text,
         description = {.kind = NODE_ITEM, .value = &text};
    if (first && !first->next && !(first->flags & NODE_IS_SPREAD)) {
        String *condition = unit_string(c->file->unit, tree_print(c->file->tree, first->value, NULL, NULL));
        const char *label = first->key ? as_string(first->key->literal)->data : "";
        text.literal = string_value(PRINTED(c, "assert(%s%s%s)", label, *label ? ": " : "", condition->data));
        name.literal = string_value(LITERAL("description"));
        description.key = first->key ? &name : NULL;
        first->next = &description;
    }
    emit_instruction(c, OP_assertions_enabled, NO_OPERAND, NO_OPERAND, NO_OPERAND);
    emit_target(c, &disabled, false);
    compile_plain_call(c, node, RESULT_VALUE);
    if (first && first->next == &description) first->next = NULL;
    emit_jump(c, &done);
    emit_label(c, &disabled);
    Operand result = emit_result(c, OP_copy, mark, emit_constant(c, TRUE_VALUE), NO_OPERAND);
    emit_label(c, &done);
    return result;
}

static Operand compile_class_query(Compiler *c, Node *node, int query) {
    c->line = node->line;
    Operand result = emit_result(c, OP_class_query, c->top, NO_OPERAND, NO_OPERAND);
    last_instruction(c)->mode = query;
    return result;
}

static Operand compile_without_arguments(Compiler *c, Node *node, String *name) {
    if (IS_WORD(name, "func_get_args")) return compile_argument_access(c, node, name, ARGUMENTS_ALL);
    if (IS_WORD(name, "func_num_args")) return compile_argument_access(c, node, name, ARGUMENTS_COUNT);
    if (IS_WORD(name, "get_class")) return compile_class_query(c, node, RELATIVE_SELF);
    if (IS_WORD(name, "get_parent_class")) return compile_class_query(c, node, RELATIVE_PARENT);
    if (IS_WORD(name, "get_called_class")) return compile_class_query(c, node, RELATIVE_STATIC);
    if (c->table != NO_OPERAND && IS_WORD(name, "get_defined_vars"))
        return emit_result(c, OP_copy, c->top, c->table, NO_OPERAND);
    return NO_OPERAND;
}

static int measured_tag(String *name) {
    return IS_WORD(name, "count") ? TAG_ARRAY : IS_WORD(name, "strlen") ? TAG_STRING : TAG_UNDEF;
}

bool call_is_operation(Compiler *c, const Node *node) {
    String *name = special_function_name(c, node, true);
    int64_t count = name ? plain_count(node) : 0;
    return count == 1 ? measured_tag(name) : count == 2 && (IS_WORD(name, "max") || IS_WORD(name, "min"));
}

Operand compile_special_function(Compiler *c, Node *node) {
    String *name = special_function_name(c, node, false);
    if (!name) return NO_OPERAND;
    if (IS_WORD(name, "assert")) return compile_assert(c, node);
    if (!node->items) return compile_without_arguments(c, node, name);
    if (c->table != NO_OPERAND && IS_WORD(name, "compact")) return compile_compact(c, node);
    if (c->table != NO_OPERAND && IS_WORD(name, "extract")) return compile_extract(c, node);
    int64_t count = nodes_count(node->items);
    if (count == 1 && IS_WORD(name, "func_get_arg") && argument_for(node, 0, LITERAL("position")))
        return compile_argument_access(c, node, name, ARGUMENTS_ONE);
    if (!call_is_operation(c, node)) return NO_OPERAND;
    return count == 2 ? compile_extreme(c, node, IS_WORD(name, "max"))
                      : compile_length(c, node, function_find(name), measured_tag(name));
}
