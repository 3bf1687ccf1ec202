// Leaving statements: `break`, `goto`, `return` and exceptions.
//
// A `finally` block is compiled once, and called like a subroutine by each way out of its `try`.
#include "compiler.h"

// Leaves the enclosures up to `outer`. `result`, if it is a temporary, is kept clear of each `finally` block, and its
// last place is given back.
static Operand emit_leaving(Compiler *c, const Enclosure *outer, Operand result) {
    for (const Enclosure *left = c->enclosure; left != outer; left = left->outer) {
        Operand temporary = left->temporary;
        if (left->kind == IN_FINALLY) {
            emit_free(c, temporary + FINALLY_THROWN);
            emit_free(c, temporary + FINALLY_RESULT);
        } else if (left->kind == IN_TRY) {
            if (result & OPERAND_OWNED) {
                emit_instruction(c, OP_move, temporary + FINALLY_RESULT, result, NO_OPERAND);
                result = temporary + FINALLY_RESULT;
            }
            emit_instruction(c, OP_call_finally, NO_OPERAND, borrowed(temporary), NO_OPERAND);
            emit_target(c, left->next, true);
        } else emit_free(c, temporary);
    }
    return result;
}

static bool is_breakable(const Enclosure *enclosure) {
    return enclosure->kind == IN_LOOP || enclosure->kind == IN_SWITCH;
}

static Enclosure *breakable_from(Enclosure *enclosure) {
    while (enclosure && !is_breakable(enclosure)) enclosure = enclosure->outer;
    return enclosure;
}

static void check_stays_in_finally(Compiler *c, const Node *node, const Enclosure *outer) {
    for (const Enclosure *left = c->enclosure; left != outer; left = left->outer)
        if (left->kind == IN_FINALLY) compile_refuse(c, node->line, "jump out of a finally block is disallowed");
}

static void warn_continued_switch(Compiler *c, const Node *node, const Enclosure *target, int64_t depth) {
    const char *levels = depth > 1 ? PRINTED(c, " %lld", (long long)depth)->data : "";
    const char *advice = breakable_from(target->outer)
                             ? PRINTED(c, ". Did you mean to use \"continue %lld\"?", (long long)depth + 1)->data
                             : "";
    COMPILE_WARN(c, node->line, E_COMPILE_WARNING, "\"continue%s\" targeting switch is equivalent to \"break%s\"%s",
                 levels, levels, advice);
}

static void compile_break(Compiler *c, Node *node) {
    const char *keyword = token_spelling(node->token, NULL);
    const Node *operand = node->value;
    if (operand && operand->kind != NODE_LITERAL)
        compile_refuse(c, node->line, "'%s' operator with non-integer operand is no longer supported", keyword);
    int64_t depth = !operand ? 1 : operand->literal.tag == TAG_INT ? operand->literal.bits : 0;
    if (depth < 1) compile_refuse(c, node->line, "'%s' operator accepts only positive integers", keyword);
    Enclosure *target = breakable_from(c->enclosure);
    if (!target) compile_refuse(c, node->line, "'%s' not in the 'loop' or 'switch' context", keyword);
    for (int64_t level = 1; target && level < depth; level++) target = breakable_from(target->outer);
    if (!target) compile_refuse(c, node->line, "Cannot '%s' %lld levels", keyword, (long long)depth);
    check_stays_in_finally(c, node, target);
    if (node->token == T_CONTINUE && target->kind == IN_SWITCH) warn_continued_switch(c, node, target, depth);
    emit_leaving(c, target, NO_OPERAND);
    emit_jump(c, node->token == T_BREAK ? target->exit : target->next);
}

// What the compiler keeps for each of the labels that the parser listed, in its `items`.
typedef struct {
    Label label;
    Enclosure closed; // the innermost that no jump may enter; it has no extent if there is none
    Enclosure loop;
} Target;

static Node *label_named(Compiler *c, String *name) {
    Node *first = NULL;
    EACH(label, c->body->labels) {
        if (label->name == name) first = label;
    }
    if (first && !first->items) first->items = arena_allocate(&c->file->tree->arena, sizeof(Target));
    return first;
}

static bool contains(const Enclosure *enclosure, const Node *node) {
    return enclosure->start <= node->start && node->start < enclosure->end;
}

void compile_label(Compiler *c, Node *node) {
    Target *target = (Target *)label_named(c, node->name)->items;
    if (target->label.position) compile_refuse(c, node->line, "Label '%s' already defined", node->name->data);
    emit_label(c, &target->label);
    const Enclosure *loop = breakable_from(c->enclosure), *closed = c->enclosure;
    while (closed && closed->kind != IN_FINALLY) closed = closed->outer;
    if (loop) target->loop = *loop;
    if (closed) target->closed = *closed;
}

void compile_jump(Compiler *c, Node *node) {
    if (node->kind == NODE_BREAK) return compile_break(c, node);
    Node *label = label_named(c, node->name), *copy = arena_allocate(&c->file->tree->arena, sizeof(Node));
    *copy = *node;
    copy->next = c->gotos;
    c->gotos = copy;
    if (!label) return;
    const Enclosure *outer = c->enclosure;
    for (; outer && !contains(outer, label); outer = outer->outer) copy->index |= outer->kind == IN_FINALLY;
    emit_leaving(c, outer, NO_OPERAND);
    emit_jump(c, &((Target *)label->items)->label);
}

static void check_goto(Compiler *c, const Node *node) {
    const Node *label = label_named(c, node->name);
    const Target *target = label ? (Target *)label->items : NULL;
    if (!target || !target->label.position)
        compile_refuse(c, node->line, "'goto' to undefined label '%s'", node->name->data);
    if (target->loop.end && !contains(&target->loop, node))
        compile_refuse(c, node->line, "'goto' into loop or switch statement is disallowed");
    if (node->index) compile_refuse(c, node->line, "jump out of a finally block is disallowed");
    if (target->closed.end && !contains(&target->closed, node))
        compile_refuse(c, node->line, "jump into a finally block is disallowed");
}

void compile_check_gotos(Compiler *c) {
    Node *in_order = NULL;
    for (Node *node = c->gotos, *next; node; node = next) {
        next = node->next;
        node->next = in_order;
        in_order = node;
    }
    EACH(node, in_order) check_goto(c, node);
    // A closure that is a parameter's default is compiled twice.
    EACH(label, c->body->labels) label->items = NULL;
}

// The type that results are checked against, if any.
static const Type *result_type(Compiler *c) {
    return c->function->flags & IS_GENERATOR ? NULL : c->function->return_type;
}

static void check_return(Compiler *c, Node *node) {
    const Type *type = result_type(c);
    const char *kind = c->class ? "method" : "function";
    if (!type) return;
    if (type->mask & TYPE_NEVER) compile_refuse(c, node->line, "A never-returning %s must not return", kind);
    if ((type->mask & TYPE_VOID) && node->value) {
        bool is_null = compile_fold(c, node->value) && node->value->literal.tag == TAG_NULL;
        compile_refuse(c, node->line, "A void %s must not return a value%s", kind,
                       is_null ? " (did you mean \"return;\" instead of \"return null;\"?)" : "");
    }
    if (!(type->mask & TYPE_VOID) && !node->value)
        compile_refuse(c, node->line, "A %s with return type must return a value%s", kind,
                       type->mask & TAG_BIT(TAG_NULL) ? " (did you mean \"return null;\" instead of \"return;\"?)"
                                                      : "");
}

static bool returns_reference(Compiler *c) {
    return (c->function->flags & (IS_BY_REFERENCE | IS_GENERATOR)) == IS_BY_REFERENCE;
}

static void emit_return(Compiler *c, Operand value) {
    int32_t mark = c->top;
    const Type *type = result_type(c);
    int32_t mask = type && !(type->mask & TYPE_VOID) ? type->mask & ALL_VALUE_TAGS : -1;
    if (returns_reference(c) || (c->enclosure && (value >= 0 || mask != -1))) {
        if (!(value & OPERAND_OWNED)) value = emit_in_temporary(c, value, mark);
        if (mask != -1) emit_instruction(c, OP_verify_return, NO_OPERAND, borrowed(value), NO_OPERAND)->number = mask;
        if (returns_reference(c))
            emit_instruction(c, OP_to_reference, NO_OPERAND, borrowed(value), NO_OPERAND)->data =
                LITERAL("Only variable references should be returned by reference");
        // A `finally` block may change what a reference holds.
        if (!returns_reference(c) || !c->body->has_finally) mask = -1;
    }
    emit_instruction(c, OP_return, NO_OPERAND, emit_leaving(c, NULL, value), NO_OPERAND)->number = mask;
}

void compile_return(Compiler *c, Node *node) {
    int32_t mark = c->top;
    Operand value = !node->value           ? emit_constant(c, NULL_VALUE)
                    : returns_reference(c) ? compile_reference_or_value(c, node->value)
                                           : compile_expression(c, node->value);
    check_return(c, node);
    c->line = node->line;
    emit_return(c, value);
    c->top = mark;
}

void compile_final_return(Compiler *c) {
    const Type *type = result_type(c);
    emit_return(c, emit_constant(c, type && !(type->mask & TYPE_VOID) ? UNDEF_VALUE : NULL_VALUE));
}

static void compile_catch(Compiler *c, Node *node, Operand exception, Label *done) {
    Label matched = {0}, next = {0};
    c->line = node->line;
    EACH(type, node->types) {
        if (relative_class_keyword(type->name) >= 0)
            compile_refuse(c, type->line, "Bad class name in the catch statement");
        emit_instruction(c, OP_instance_of, NO_OPERAND, borrowed(exception), NO_OPERAND)->data =
            class_name_new(c, name_of_class(c, type));
        emit_target(c, type->next ? &matched : &next, type->next != NULL);
    }
    emit_label(c, &matched);
    c->top = borrowed(exception) + REGISTER;
    if (node->value) compile_store(c, node->value, ACTION_ASSIGN, exception);
    else emit_free(c, exception);
    c->top = borrowed(exception);
    compile_statements(c, node->body);
    emit_jump(c, done);
    emit_label(c, &next);
}

static void compile_catches(Compiler *c, Node *node) {
    int32_t mark = c->top, start = position_of(c);
    Label done = {0};
    compile_statements(c, node->body);
    if (!node->catches) return;
    emit_jump(c, &done);
    Operand exception = temporary_new(c);
    emit_handler(c, HANDLER_CATCH, start, position_of(c), exception);
    EACH(clause, node->catches) compile_catch(c, clause, exception, &done);
    emit_instruction(c, OP_throw, NO_OPERAND, exception, NO_OPERAND);
    emit_label(c, &done);
    c->top = mark;
}

void compile_try(Compiler *c, Node *node) {
    if (!node->catches && !node->cleanup) compile_refuse(c, node->line, "Cannot use try without catch or finally");
    if (!node->cleanup) return compile_catches(c, node);
    int32_t start = position_of(c);
    Label cleanup = {0}, done = {0};
    Operand state = temporary_new(c);
    temporary_new(c);
    temporary_new(c);
    Enclosure enclosure = {IN_TRY, c->enclosure, node->start, node->cleanup->start, state, NULL, &cleanup};
    c->enclosure = &enclosure;
    compile_catches(c, node);
    emit_leaving(c, enclosure.outer, NO_OPERAND);
    emit_jump(c, &done);
    emit_handler(c, HANDLER_FINALLY, start, position_of(c), state);
    emit_label(c, &cleanup);
    start = position_of(c);
    enclosure = (Enclosure){IN_FINALLY, enclosure.outer, node->cleanup->start, node->cleanup->end, state, NULL, NULL};
    compile_statements(c, node->cleanup->body);
    c->enclosure = enclosure.outer;
    emit_handler(c, HANDLER_CHAIN, start, position_of(c), state);
    emit_instruction(c, OP_end_finally, NO_OPERAND, borrowed(state), NO_OPERAND);
    emit_label(c, &done);
    c->top = borrowed(state);
}
