// Reading variables, and chains of elements and properties.
//
// Preparing a chain leaves in the `operand` of each key, name and root where its value waits.
#include "compiler.h"

bool is_place(const Node *node) { return node->kind >= NODE_VARIABLE && node->kind <= NODE_STATIC_PROPERTY; }

bool is_call(const Node *node) {
    return (node->kind >= NODE_CALL && node->kind <= NODE_STATIC_CALL) ||
           (node->kind == NODE_BINARY && node->token == T_PIPE);
}

bool is_globals_element(const Node *node) { return node->kind == NODE_INDEX && node->member && is_globals(node->base); }

bool is_in_register(const Compiler *c, const Node *node) {
    return node->kind == NODE_VARIABLE && node->index >= 0 && c->table == NO_OPERAND;
}

// Inside its own hook, `$this->name` means the stored value.
bool is_raw_access(Compiler *c, const Node *node) {
    bool is_raw = c->property && node->kind == NODE_PROPERTY && is_this(node->base) && is_text(node->member) &&
                  string_equals(as_string(node->member->literal), c->property);
    c->uses_own_property |= is_raw;
    return is_raw;
}

Operand table_of(Compiler *c, const Node *node) {
    if (node->kind == NODE_VARIABLE_VARIABLE || (node->kind == NODE_VARIABLE && node->index >= 0)) return c->table;
    if (node->kind == NODE_VARIABLE && is_superglobal(node->name)) op_superglobal_prepare(node->name);
    if (node->kind == NODE_INDEX && is_text(node->member) && is_superglobal(as_string(node->member->literal)))
        op_superglobal_prepare(as_string(node->member->literal));
    return emit_constant(c, ref_value(&global_variables));
}

Operand compile_this(Compiler *c) {
    bool is_certain = c->class && c->node && c->node->kind == NODE_FUNCTION && !(c->function->flags & MODIFIER_STATIC);
    if (!is_certain) emit_instruction(c, OP_require_this, NO_OPERAND, NO_OPERAND, NO_OPERAND);
    return c->this;
}

static Operand waiting_operand(Compiler *c, Node *node, int fetch) {
    if (node->operand == OPERAND_LATE) return compile_expression(c, node);
    return fetch & READ_KEEPS_OPERANDS ? borrowed(node->operand) : node->operand;
}

// That of a prepared chain, as a string.
Operand compile_member_name(Compiler *c, Node *name, int fetch) {
    Operand value = waiting_operand(c, name, fetch);
    if (is_text(name)) return value;
    Operand text = emit_result(c, OP_cast, FRESH_TEMPORARY, value, NO_OPERAND);
    last_instruction(c)->mode = TO_STRING;
    return text;
}

static Operand read_from_table(Compiler *c, Node *node, Operand name, int absence, int32_t mark) {
    bool is_global = node->kind != NODE_VARIABLE_VARIABLE && (node->kind == NODE_INDEX || node->index < 0);
    Operand result = emit_result(c, OP_get_variable, mark, table_of(c, node), name);
    last_instruction(c)->mode = absence == ABSENT_WARNS && is_global ? ABSENT_GLOBAL_WARNS : absence;
    last_instruction(c)->sense = node->kind == NODE_VARIABLE_VARIABLE;
    return result;
}

// One in a register is left for its user to read, unless it is to be read quietly.
Operand compile_variable(Compiler *c, Node *node, int absence, int32_t mark) {
    bool is_quiet = absence == ABSENT_IS_NULL || absence == ABSENT_STAYS;
    if (is_globals(node)) return emit_result(c, OP_copy, mark, table_of(c, node), NO_OPERAND);
    if (!is_this(node) && !is_in_register(c, node))
        return read_from_table(c, node, emit_constant(c, string_value(node->name)), absence, mark);
    if (!is_quiet) return is_this(node) ? compile_this(c) : node->index * REGISTER;
    Operand result = emit_result(c, OP_peek, mark, is_this(node) ? c->this : node->index * REGISTER, NO_OPERAND);
    last_instruction(c)->mode = absence;
    return result;
}

static Operand fetch_base(Compiler *c, Node *base, int fetch) {
    if (is_this(base)) return compile_this(c);
    // The instruction that uses it reads it quietly enough.
    if (is_in_register(c, base)) return base->index * REGISTER;
    return chain_fetch(c, base, fetch, FRESH_TEMPORARY);
}

// PHP looks a named class up only when it gets to the static property, so the assigned value may declare it.
static bool has_late_class(const Node *property) {
    return property->base->kind == NODE_NAME && relative_class_keyword(property->base->name) < 0;
}

void chain_ready_class(Compiler *c, Node *node) {
    if (node->kind != NODE_STATIC_PROPERTY || !has_late_class(node)) return;
    int32_t line = c->line;
    node->operand = compile_class_operand(c, node->base, false);
    c->line = line;
}

void chain_prepare(Compiler *c, Node *node, int fetch) {
    if (node->kind == NODE_VARIABLE) return;
    if (!is_place(node)) {
        bool keeps_reference = (fetch & FETCH_KIND) == FETCH_WRITE;
        node->operand = is_call(node) ? compile_call(c, node, keeps_reference ? RESULT_REFERENCE : RESULT_VALUE)
                                      : compile_expression(c, node);
        return;
    }
    if (node->kind == NODE_STATIC_PROPERTY) {
        if (!has_late_class(node)) node->operand = compile_class_operand(c, node->base, false);
    } else if (node->base) {
        chain_prepare(c, node->base, fetch);
    }
    if (node->flags & NODE_IS_NULLSAFE) {
        c->line = node->base->line;
        node->operand = is_this(node->base) ? compile_this(c) : chain_fetch(c, node->base, fetch, FRESH_TEMPORARY);
        emit_tag_test(c, borrowed(node->operand), TAG_BIT(TAG_NULL), true, c->short_circuit);
    }
    if (node->member) node->member->operand = compile_delayed(c, node->member);
}

void chain_fetch_parts(Compiler *c, Node *node, int fetch, Operand *base, Operand *member) {
    chain_ready_class(c, node);
    bool is_ready = node->kind == NODE_STATIC_PROPERTY || (node->flags & NODE_IS_NULLSAFE);
    *base = is_ready ? waiting_operand(c, node, fetch) : fetch_base(c, node->base, fetch);
    if (node->kind != NODE_INDEX) *member = compile_member_name(c, node->member, fetch);
    else if (node->member) *member = waiting_operand(c, node->member, fetch);
    else if (fetch & READ_MAY_APPEND) *member = emit_error(c, FRESH_TEMPORARY, "Cannot use [] for reading");
    else compile_refuse(c, node->line, "Cannot use [] for reading");
    c->line = node->line;
    if (node->kind == NODE_PROPERTY && c->is_constant_expression)
        emit_instruction(c, OP_require_enum, NO_OPERAND, borrowed(*base), NO_OPERAND);
}

Operand chain_fetch(Compiler *c, Node *node, int fetch, int32_t mark) {
    int absence = (fetch & FETCH_KIND) == FETCH_QUIET ? ABSENT_IS_NULL : ABSENT_WARNS;
    if (!is_place(node)) return waiting_operand(c, node, fetch);
    if (node->kind == NODE_VARIABLE) return compile_variable(c, node, absence, mark);
    if (node->kind == NODE_VARIABLE_VARIABLE || is_globals_element(node))
        return read_from_table(c, node, compile_member_name(c, node->member, fetch), absence, mark);
    Operand base, member;
    chain_fetch_parts(c, node, fetch, &base, &member);
    Opcode opcode = node->kind == NODE_INDEX      ? OP_element
                    : node->kind == NODE_PROPERTY ? OP_property
                                                  : OP_static_property;
    Operand result = emit_result(c, opcode, mark, base, member);
    last_instruction(c)->mode = (fetch & FETCH_KIND) | (is_raw_access(c, node) ? FETCH_RAW : 0);
    if (node->kind != NODE_INDEX) emit_cache(c, node->member);
    return result;
}

Operand compile_link(Compiler *c, Node *node, int fetch) {
    int32_t mark = c->top;
    chain_prepare(c, node, fetch);
    if (node->kind == NODE_VARIABLE) c->line = node->line;
    return chain_fetch(c, node, fetch, mark);
}

// The whole of a chain, which is null if a `?->` in it meets null. `result` is for one that ends in a call.
Operand compile_chain(Compiler *c, Node *node, int fetch, int result) {
    if (!(node->flags & NODE_MAY_BE_SKIPPED))
        return is_call(node) ? compile_call(c, node, result) : compile_link(c, node, fetch);
    int32_t mark = c->top;
    Label skipped = {0}, done = {0}, *outer = c->short_circuit;
    c->short_circuit = &skipped;
    Operand value = is_call(node) ? compile_call(c, node, result) : compile_link(c, node, fetch);
    c->short_circuit = outer;
    if (value != NO_OPERAND) emit_jump(c, &done);
    emit_label(c, &skipped);
    if (value != NO_OPERAND) emit_result(c, OP_copy, mark, emit_constant(c, NULL_VALUE), NO_OPERAND);
    emit_label(c, &done);
    return value;
}
