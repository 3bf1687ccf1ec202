// Statements. A loop tests at its end, so that a round takes one jump.
#include "compiler.h"
#include "core/descriptions.h"

void compile_statements(Compiler *c, Node *statements) { EACH(statement, statements) compile_statement(c, statement); }

static void compile_if(Compiler *c, Node *node) {
    Label done = {0};
    for (; node && node->kind == NODE_IF; node = node->alternate) {
        Label otherwise = {0};
        c->line = node->condition->line;
        compile_condition(c, node->condition, false, &otherwise);
        compile_statements(c, node->consequent);
        if (node->alternate) emit_jump(c, &done);
        emit_label(c, &otherwise);
        if (node->alternate && node->alternate->next) {
            node = node->alternate;
            break;
        }
    }
    compile_statements(c, node);
    emit_label(c, &done);
}

static void compile_loop_body(Compiler *c, Node *node, Operand subject, Label *exit) {
    Label next = {0};
    Enclosure loop = {IN_LOOP, c->enclosure, node->start, node->end, subject, exit, &next};
    c->enclosure = &loop;
    compile_statements(c, node->body);
    c->enclosure = loop.outer;
    emit_label(c, &next);
}

static void compile_loop(Compiler *c, Node *node) {
    Label body = {0}, tests = {0}, exit = {0};
    EACH(start, node->starts) compile_discarded(c, start);
    if (node->token != T_DO) emit_jump(c, &tests);
    emit_label(c, &body);
    compile_loop_body(c, node, NO_OPERAND, &exit);
    EACH(step, node->steps) {
        c->line = step->line;
        compile_discarded(c, step);
    }
    emit_label(c, &tests);
    EACH(test, node->tests) {
        c->line = test->line;
        if (test->next) compile_discarded(c, test);
        else compile_condition(c, test, true, &body);
    }
    if (!node->tests) emit_jump(c, &body);
    emit_label(c, &exit);
}

// An undefined variable is warned about, and stays undefined.
static Operand compile_iterated_reference(Compiler *c, Node *subject) {
    int32_t mark = c->top;
    Label is_null = {0}, done = {0};
    bool is_variable = subject->kind == NODE_VARIABLE;
    if (is_variable)
        emit_tag_test(c, compile_variable(c, subject, ABSENT_IS_NULL, mark), TAG_BIT(TAG_NULL), true, &is_null);
    c->top = mark;
    bool is_value = is_place(subject) && (place_is_in_temporary(subject) || (subject->flags & NODE_MAY_BE_SKIPPED));
    if (!is_value) compile_reference(c, subject, NULL);
    if (!is_value && !is_variable) return mark | OPERAND_OWNED;
    if (is_variable) emit_jump(c, &done);
    emit_label(c, &is_null);
    c->top = mark;
    emit_instruction(c, OP_to_reference, NO_OPERAND, borrowed(compile_temporary(c, subject)), NO_OPERAND)->data = NULL;
    emit_label(c, &done);
    return mark | OPERAND_OWNED;
}

static void compile_foreach(Compiler *c, Node *node) {
    int32_t mark = c->top;
    Node *key = node->value->key, *target = node->value->value;
    Label body = {0}, test = {0}, exit = {0};
    if (key && (key->flags & NODE_IS_BY_REFERENCE)) compile_refuse(c, key->line, "Key element cannot be a reference");
    if (key && key->kind == NODE_ARRAY) compile_refuse(c, key->line, "Cannot use list as key element");
    bool is_by_reference = (node->value->flags & NODE_IS_BY_REFERENCE) || pattern_takes_reference(target);
    Operand iterable =
        is_by_reference ? compile_iterated_reference(c, node->subject) : compile_expression(c, node->subject);
    c->line = node->line;
    Operand subject = emit_result(c, OP_iterate, mark, iterable, NO_OPERAND);
    last_instruction(c)->mode = is_by_reference;
    temporary_new(c); // the position
    int32_t top = c->top;
    emit_jump(c, &test);
    emit_label(c, &body);
    bool is_direct = !is_by_reference && is_in_register(c, target);
    Operand value = is_direct ? target->index * REGISTER : temporary_new(c),
            key_value = key ? temporary_new(c) : NO_OPERAND;
    if (!is_direct) compile_store(c, target, is_by_reference ? ACTION_BIND : ACTION_ASSIGN, value);
    if (key) compile_store(c, key, ACTION_ASSIGN, key_value);
    c->top = top;
    compile_loop_body(c, node, subject, &exit);
    emit_label(c, &test);
    c->line = node->line;
    emit_instruction(c, is_by_reference ? OP_next_reference : OP_next, NO_OPERAND, borrowed(subject),
                     borrowed(key_value))
        ->mode = key != NULL;
    emit_value(c, borrowed(value));
    emit_target(c, &body, true);
    emit_label(c, &exit);
    emit_free(c, subject);
    c->top = mark;
}

static void compile_switch(Compiler *c, Node *node) {
    int32_t mark = c->top;
    Operand subject = compile_expression(c, node->subject);
    Label *labels = arena_allocate(&c->file->tree->arena, (nodes_count(node->items) + 1) * sizeof(Label)),
          *label = labels;
    Label exit = {0}, *otherwise = &exit;
    EACH(arm, node->items) {
        if (arm->token == ';')
            COMPILE_WARN(c, arm->line, E_DEPRECATED,
                         "Case statements followed by a semicolon (;) are deprecated, use a colon (:) instead");
        if (!arm->tests && otherwise != &exit)
            compile_refuse(c, arm->line, "Switch statements may only contain one default clause");
        if (!arm->tests) otherwise = label;
        label++;
    }
    int32_t table = compile_case_tests(c, node, borrowed(subject), labels, otherwise);
    Enclosure enclosure = {IN_SWITCH, c->enclosure, node->start, node->end, subject, &exit, &exit};
    c->enclosure = &enclosure;
    label = labels;
    EACH(arm, node->items) {
        emit_label(c, label++);
        compile_statements(c, arm->body);
    }
    c->enclosure = enclosure.outer;
    emit_label(c, &exit);
    compile_jump_table_targets(c, table, labels);
    emit_free(c, subject);
    c->top = mark;
}

static void compile_global(Compiler *c, Node *variable) {
    int32_t mark = c->top;
    if (is_this(variable)) compile_refuse(c, variable->line, "Cannot use $this as global variable");
    if (is_globals(variable)) return;
    Node name = {.kind = NODE_LITERAL, .literal = string_value(variable->name)};
    Node globals = {.kind = NODE_VARIABLE, .index = -1, .name = LITERAL("GLOBALS")};
    Node element = {
        .kind = NODE_INDEX, .base = &globals, .member = variable->kind == NODE_VARIABLE ? &name : variable->member};
    Operand text =
        variable->kind == NODE_VARIABLE ? compile_expression(c, &name) : compile_temporary(c, variable->member);
    element.member->operand = borrowed(text);
    Operand reference = place_write(c, &element, ACTION_REFERENCE, NO_OPERAND, true, c->top);
    element.member->operand = text;
    place_write(c, variable, ACTION_BIND, reference, false, mark);
}

static void emit_static_variable(Compiler *c, int32_t index, Label *if_set) {
    emit_instruction(c, OP_static_variable, NO_OPERAND, NO_OPERAND, NO_OPERAND)->number = index;
    if (if_set) emit_target(c, if_set, true);
}

static void compile_static(Compiler *c, Node *item) {
    Function *function = c->function;
    int32_t mark = c->top, index = function->capture_count + c->static_count;
    Label is_set = {0};
    if (is_this(item->key)) compile_refuse(c, item->line, "Cannot use $this as static variable");
    for (int32_t earlier = 0; earlier < index; earlier++)
        if (string_equals(function->variable_names[earlier], item->key->name))
            compile_refuse(c, item->line, "Duplicate declaration of static variable $%s", item->key->name->data);
    function->variable_names[index] = item->key->name;
    ((Value *)initial_statics(function))[c->static_count++] =
        item->value && compile_fold(c, item->value) ? item->value->literal : NULL_VALUE;
    emit_static_variable(c, index, &is_set);
    Operand initial = item->value ? compile_temporary(c, item->value) : emit_constant(c, NULL_VALUE);
    // The initializer may have called the function again, and then the inner call's value stands.
    emit_static_variable(c, index, &is_set);
    emit_instruction(c, OP_assign, NO_OPERAND, OPERAND_IN_SLOT, NO_OPERAND);
    emit_value(c, initial);
    emit_label(c, &is_set);
    emit_free(c, initial);
    emit_static_variable(c, index, NULL);
    compile_store(c, item->key, ACTION_BIND, emit_result(c, OP_reference, mark, OPERAND_IN_SLOT, NO_OPERAND));
    c->top = mark;
}

static void compile_unset(Compiler *c, Node *target) {
    int32_t mark = c->top;
    if (is_this(target)) compile_refuse(c, target->line, "Cannot unset $this");
    place_check_writable(c, target, FOR_UNSETTING);
    chain_prepare(c, target, FETCH_WRITE);
    place_write(c, target, ACTION_UNSET, NO_OPERAND, false, mark);
}

static void compile_echo(Compiler *c, Node *value) {
    int32_t mark = c->top;
    c->line = value->line;
    emit_instruction(c, OP_echo, NO_OPERAND, compile_expression(c, value), NO_OPERAND);
    c->top = mark;
}

static void compile_function_statement(Compiler *c, Node *node) {
    Function *function = compile_function(c, node);
    emit_instruction(c, OP_declare_function, NO_OPERAND, NO_OPERAND, NO_OPERAND)->data = function;
}

void compile_statement(Compiler *c, Node *node) {
    c->line = node->line;
    switch (node->kind) {
    case NODE_EXPRESSION: compile_discarded(c, node->value); break;
    case NODE_ECHO: EACH(value, node->items) compile_echo(c, value); break;
    case NODE_BLOCK: return compile_statements(c, node->body);
    case NODE_IF: compile_if(c, node); break;
    case NODE_LOOP: compile_loop(c, node); break;
    case NODE_FOREACH: compile_foreach(c, node); break;
    case NODE_SWITCH: compile_switch(c, node); break;
    case NODE_BREAK:
    case NODE_GOTO: compile_jump(c, node); break;
    case NODE_LABEL: return compile_label(c, node);
    case NODE_RETURN: compile_return(c, node); break;
    case NODE_TRY: compile_try(c, node); break;
    case NODE_GLOBAL: EACH(variable, node->items) compile_global(c, variable); break;
    case NODE_STATIC: EACH(item, node->items) compile_static(c, item); break;
    case NODE_UNSET: EACH(target, node->items) compile_unset(c, target); break;
    case NODE_DECLARE: compile_declare(c, node); break;
    case NODE_CONST: compile_constants(c, node); break;
    case NODE_IMPORT: return compile_import(c, node);
    case NODE_FUNCTION: compile_function_statement(c, node); break;
    case NODE_CLASS: compile_class_statement(c, node, false); break;
    default: return;
    }
    if (c->file->ticks) emit_instruction(c, OP_tick, NO_OPERAND, NO_OPERAND, NO_OPERAND)->number = c->file->ticks;
}
