// Expressions, in PHP's order of evaluation.
#include "compiler.h"

Operand compile_temporary(Compiler *c, Node *node) {
    int32_t mark = c->top;
    return emit_in_temporary(c, compile_expression(c, node), mark);
}

// PHP reads a plain variable only when the operator that uses it runs.
Operand compile_delayed(Compiler *c, Node *node) {
    bool is_late = node->kind == NODE_VARIABLE && node->index >= 0 && c->table != NO_OPERAND;
    return is_late ? OPERAND_LATE : compile_expression(c, node);
}

Operand compile_forced(Compiler *c, Node *node, Operand delayed) {
    return delayed == OPERAND_LATE ? compile_expression(c, node) : delayed;
}

void compile_operands(Compiler *c, Node *first, Node *second, Operand *left, Operand *right) {
    *left = compile_delayed(c, first);
    *right = compile_delayed(c, second);
    *left = compile_forced(c, first, *left);
    *right = compile_forced(c, second, *right);
}

void compile_discarded(Compiler *c, Node *node) {
    int32_t mark = c->top;
    bool is_void = node->kind == NODE_UNARY && node->token == T_VOID_CAST;
    if (is_void) node = node->value;
    if (node->kind >= NODE_UPDATE && node->kind <= NODE_ASSIGN_REFERENCE) compile_write(c, node, false);
    else if (is_call(node)) emit_free(c, compile_chain(c, node, FETCH_READ, is_void ? RESULT_IGNORED : RESULT_UNUSED));
    // PHP does not even look at a variable whose value is dropped.
    else if (node->kind != NODE_VARIABLE || node->index < 0) emit_free(c, compile_expression(c, node));
    c->top = mark;
}

ClassName *class_name_new(Compiler *c, String *name) {
    ClassName *named = UNIT_NEW(c->file->unit, ClassName, 1);
    named->name = name;
    return named;
}

// PHP words its errors differently where only the name is wanted, as in `self::class`.
Operand compile_relative_class(Compiler *c, int which, bool is_for_name) {
    if (which == RELATIVE_SELF && c->class && is_class_known(c))
        return emit_constant(c, int_value((int64_t)&c->class->loaded->class));
    Operand class = emit_result(c, OP_class_relative, c->top, NO_OPERAND, NO_OPERAND);
    last_instruction(c)->mode = which + (is_for_name ? 3 : 0);
    return class;
}

// A Class, as an int.
Operand compile_class_operand(Compiler *c, Node *reference, bool is_for_name) {
    int32_t mark = c->top;
    if (reference->kind != NODE_NAME) {
        if (compile_fold(c, reference) && !is_text(reference)) compile_refuse(c, reference->line, "Illegal class name");
        return emit_result(c, OP_class_of, mark, compile_link(c, reference, FETCH_READ), NO_OPERAND);
    }
    c->line = reference->line;
    int which = is_for_name || c->is_constant_expression ? relative_class_keyword(reference->name)
                                                         : name_relative(c, reference, reference->line);
    if (which >= 0) return compile_relative_class(c, which, is_for_name);
    Operand class = emit_result(c, OP_class_named, mark, NO_OPERAND, NO_OPERAND);
    last_instruction(c)->data = class_name_new(c, name_of_class(c, reference));
    return class;
}

static Operand emit_class_name(Compiler *c, int32_t mark, Operand subject, int mode) {
    Operand name = emit_result(c, OP_class_name, mark, subject, NO_OPERAND);
    last_instruction(c)->mode = mode;
    return name;
}

Operand compile_scope_name(Compiler *c) { return emit_class_name(c, c->top, NO_OPERAND, NAME_OF_SCOPE); }

static Operand compile_class_name(Compiler *c, Node *class) {
    int32_t mark = c->top;
    if (class->kind == NODE_NAME) return emit_class_name(c, mark, compile_class_operand(c, class, true), NAME_OF_CLASS);
    if (!compile_fold(c, class)) return emit_class_name(c, mark, compile_expression(c, class), NAME_OF_OBJECT);
    if (is_text(class)) return compile_expression(c, class);
    if (!(class->flags & NODE_IS_FOLDED)) compile_refuse(c, class->line, "Illegal class name");
    compile_refuse(c, class->line, "Cannot use \"::class\" on %s", value_given_name(class->literal));
}

static Operand compile_class_constant(Compiler *c, Node *node) {
    int32_t mark = c->top;
    // A `?->` does not cut a class constant short.
    Operand class = node->base->flags & NODE_MAY_BE_SKIPPED
                        ? emit_result(c, OP_class_of, mark, compile_expression(c, node->base), NO_OPERAND)
                        : compile_class_operand(c, node->base, false);
    int32_t name_mark = c->top;
    Operand name = compile_expression(c, node->member);
    c->line = node->line;
    if (!is_text(node->member)) name = emit_result(c, OP_constant_name, name_mark, name, NO_OPERAND);
    Operand result = emit_result(c, OP_class_constant, mark, class, name);
    // A constant expression names the class as it is written.
    last_instruction(c)->mode = c->is_initializer && node->base->kind == NODE_NAME && IS_WORD(node->base->name, "self");
    emit_cache(c, node->member);
    return result;
}

static Operand compile_constant(Compiler *c, Node *node) {
    ConstantName *name = UNIT_NEW(c->file->unit, ConstantName, 1);
    name->name = name_with_fallback(c, node->base, SYMBOL_CONSTANT, &name->fallback);
    c->line = node->line;
    Operand result = emit_result(c, OP_constant, c->top, NO_OPERAND, NO_OPERAND);
    last_instruction(c)->data = name;
    return result;
}

static Operand emit_cast(Compiler *c, int32_t mark, Operand value, int cast) {
    Operand result = emit_result(c, OP_cast, mark, value, NO_OPERAND);
    last_instruction(c)->mode = cast;
    return result;
}

static Operand compile_interpolation(Compiler *c, Node *node) {
    int32_t mark = c->top, deprecated_line = node->line;
    if (node->token == '`') {
        COMPILE_WARN(c, node->line, E_DEPRECATED, "The backtick (`) operator is deprecated, use shell_exec() instead");
        Node name = {
            .kind = NODE_NAME, .token = T_NAME_FULLY_QUALIFIED, .line = node->line, .name = LITERAL("shell_exec")};
        node->token = '"';
        Node argument = {.kind = NODE_ITEM, .line = node->line, .value = node};
        return compile_plain_call(c, &(Node){.kind = NODE_CALL, .line = node->line, .base = &name, .items = &argument},
                                  RESULT_VALUE);
    }
    EACH(part, node->items) {
        if (part->flags & NODE_IS_DOLLAR_BRACE)
            COMPILE_WARN(c, deprecated_line, E_DEPRECATED, "%s",
                         part->token == '$'
                             ? "Using ${expr} (variable variables) in strings is deprecated, use {${expr}} instead"
                             : "Using ${var} in strings is deprecated, use {$var} instead");
        int32_t part_mark = c->top;
        if (is_text(part)) compile_temporary(c, part);
        else emit_cast(c, part_mark, compile_expression(c, part), TO_PRINTABLE), deprecated_line = part->line;
    }
    Operand result = emit_result(c, OP_join, mark, NO_OPERAND, NO_OPERAND);
    last_instruction(c)->right = nodes_count(node->items);
    return result;
}

// The second way to a value, after a jump to `found` with the first.
static Operand compile_alternative(Compiler *c, Operand first, Label *found, Node *second, int32_t mark) {
    emit_free(c, first);
    c->top = mark;
    Operand result = compile_temporary(c, second);
    emit_label(c, found);
    return result;
}

static Operand compile_coalescence(Compiler *c, Node *node) {
    int32_t mark = c->top;
    Label found = {0};
    Operand value = is_place(node->left) ? compile_chain(c, node->left, FETCH_QUIET, RESULT_VALUE)
                                         : compile_expression(c, node->left);
    emit_tag_test(c, borrowed(emit_in_temporary(c, value, mark)), TAG_BIT(TAG_NULL), false, &found);
    return compile_alternative(c, NO_OPERAND, &found, node->right, mark);
}

// PHP puts the operands of a commutative operator in this order, which shows in warnings and errors.
static int rank_of(Compiler *c, const Node *node) {
    if (node->kind == NODE_LITERAL) return 0;
    if (node->kind == NODE_CONSTANT) {
        // One that exists already is compiled as its value.
        String *fallback;
        return constant_find(name_with_fallback(c, node->base, SYMBOL_CONSTANT, &fallback)).tag == TAG_UNDEF;
    }
    if (node->kind == NODE_VARIABLE && node->index >= 0) return 3;
    return (is_call(node) && !call_is_operation(c, node)) || node->kind == NODE_NEW ? 2 : 1;
}

static Operand compile_binary(Compiler *c, Node *node) {
    static const Opcode opcodes[] = {OP_add,        OP_subtract,    OP_multiply, OP_divide, OP_arithmetic, OP_modulo,
                                     OP_shift_left, OP_shift_right, OP_bit_and,  OP_bit_or, OP_bit_xor,    OP_concat};
    int32_t mark = c->top;
    int token = node->token, update = update_of_token(token);
    if (token == T_COALESCE) return compile_coalescence(c, node);
    if (token == T_PIPE) return compile_call(c, node, RESULT_VALUE);
    Operand left, right;
    compile_operands(c, node->left, node->right, &left, &right);
    c->line = node->line;
    bool is_swapped = (token == '*' || token == '|' || token == '&' || token == '^') &&
                      rank_of(c, node->left) < rank_of(c, node->right);
    Operand result = emit_result(c, update < 0 ? OP_compare : opcodes[update], mark, is_swapped ? right : left,
                                 is_swapped ? left : right);
    last_instruction(c)->mode = update < 0 ? token == T_LOGICAL_XOR : update;
    return result;
}

static void check_ternary_nesting(Compiler *c, const Node *node) {
    const Node *inner = node->condition;
    if (inner->kind != NODE_TERNARY || (inner->flags & NODE_IS_PARENTHESIZED) ||
        (!inner->consequent && !node->consequent))
        return;
    const char *first = inner->consequent ? "a ? b :" : "a ?:";
    const char *second = !node->consequent ? "?: d" : inner->consequent ? "? d : e" : "? c : d";
    const char *middle = inner->consequent ? "c" : "b";
    compile_refuse(c, inner->line,
                   "Unparenthesized `%s %s %s` is not supported. Use either `(%s %s) %s` or `%s (%s %s)`", first,
                   middle, second, first, middle, second, first, middle, second);
}

static Operand compile_ternary(Compiler *c, Node *node) {
    int32_t mark = c->top;
    Label otherwise = {0}, done = {0};
    check_ternary_nesting(c, node);
    if (!node->consequent) {
        Operand value = compile_temporary(c, node->condition);
        emit_instruction(c, OP_truth, NO_OPERAND, borrowed(value), NO_OPERAND);
        emit_target(c, &done, true);
        return compile_alternative(c, value, &done, node->alternate, mark);
    }
    compile_condition(c, node->condition, false, &otherwise);
    compile_temporary(c, node->consequent);
    emit_jump(c, &done);
    emit_label(c, &otherwise);
    return compile_alternative(c, NO_OPERAND, &done, node->alternate, mark);
}

static Operand compile_silence(Compiler *c, Node *operand) {
    int32_t mark = c->top;
    Operand saved = emit_result(c, OP_begin_silence, mark, NO_OPERAND, NO_OPERAND);
    int32_t start = position_of(c);
    Operand value = compile_temporary(c, operand);
    emit_handler(c, HANDLER_SILENCE, start, position_of(c), saved);
    emit_instruction(c, OP_end_silence, NO_OPERAND, saved, NO_OPERAND);
    return emit_settled(c, value, mark);
}

static Operand emit_suspension(Compiler *c, const Node *node, Opcode opcode, int32_t mark, Operand key, Operand value) {
    c->line = node->line;
    emit_instruction(c, opcode, NO_OPERAND, key, value);
    return emit_result(c, OP_receive, mark, NO_OPERAND, NO_OPERAND);
}

static Operand compile_yield(Compiler *c, Node *node) {
    int32_t mark = c->top;
    if (!c->node) compile_refuse(c, node->line, "The \"yield\" expression can only be used inside a function");
    bool is_by_reference = c->function->flags & IS_BY_REFERENCE;
    if (node->kind == NODE_UNARY) {
        if (is_by_reference) compile_refuse(c, node->line, "Cannot use \"yield from\" inside a by-reference generator");
        return emit_suspension(c, node, OP_yield_from, mark, NO_OPERAND, compile_expression(c, node->value));
    }
    Operand key = node->key ? compile_delayed(c, node->key) : emit_constant(c, UNDEF_VALUE);
    Operand value =
        !node->value ? emit_constant(c, NULL_VALUE)
        : is_by_reference
            ? compile_reference(c, node->value, LITERAL("Only variable references should be yielded by reference"))
            : compile_expression(c, node->value);
    return emit_suspension(c, node, OP_yield, mark, compile_forced(c, node->key, key), value);
}

static Operand compile_unary(Compiler *c, Node *node) {
    int32_t mark = c->top;
    int token = node->token;
    if (token == '@') return compile_silence(c, node->value);
    if (token == T_YIELD_FROM) return compile_yield(c, node);
    if (token == T_UNSET_CAST) compile_refuse(c, node->line, "The (unset) cast is no longer supported");
    Operand value = compile_expression(c, node->value);
    c->line = node->line;
    switch (token) {
    case '-':
    case '+': {
        Operand result = emit_result(c, OP_multiply, mark, value, emit_constant(c, int_value(token == '-' ? -1 : 1)));
        last_instruction(c)->mode = UPDATE_MULTIPLY;
        return result;
    }
    case '~': return emit_result(c, OP_bit_not, mark, value, NO_OPERAND);
    case T_INT_CAST ... T_OBJECT_CAST: return emit_cast(c, mark, value, token - T_INT_CAST + TO_INT);
    case T_CLONE: return emit_result(c, OP_clone, mark, value, NO_OPERAND);
    case T_THROW: return emit_result(c, OP_throw, mark, value, NO_OPERAND);
    case T_EVAL: return emit_result(c, OP_eval, mark, value, c->table);
    case T_PRINT:
        emit_instruction(c, OP_echo, NO_OPERAND, value, NO_OPERAND);
        return emit_settled(c, emit_constant(c, int_value(1)), mark);
    default: {
        Operand result = emit_result(c, OP_include, mark, value, c->table);
        last_instruction(c)->mode = (token == T_INCLUDE_ONCE || token == T_REQUIRE_ONCE ? INCLUDE_ONCE : 0) |
                                    (token >= T_REQUIRE ? INCLUDE_REQUIRED : 0);
        return result;
    }
    }
}

Operand compile_expression(Compiler *c, Node *node) {
    if (is_in_register(c, node)) return node->index * REGISTER;
    if (compile_fold(c, node)) return emit_constant(c, node->literal);
    if (is_test(c, node)) return compile_truth(c, node);
    switch (node->kind) {
    case NODE_VARIABLE ... NODE_STATIC_CALL: return compile_chain(c, node, FETCH_READ, RESULT_VALUE);
    case NODE_NEW: return compile_call(c, node, RESULT_VALUE);
    case NODE_CONSTANT: return compile_constant(c, node);
    case NODE_MAGIC_CONSTANT: return compile_scope_name(c);
    case NODE_CLASS_CONSTANT: return compile_class_constant(c, node);
    case NODE_CLASS_NAME: return compile_class_name(c, node->base);
    case NODE_ARRAY: return compile_array(c, node);
    case NODE_INTERPOLATION: return compile_interpolation(c, node);
    case NODE_BINARY: return compile_binary(c, node);
    case NODE_UNARY: return compile_unary(c, node);
    case NODE_TERNARY: return compile_ternary(c, node);
    case NODE_YIELD: return compile_yield(c, node);
    case NODE_MATCH: return compile_match(c, node);
    case NODE_CLOSURE: return compile_closure(c, node);
    default: return compile_write(c, node, true);
    }
}
