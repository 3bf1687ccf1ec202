// Assignments and references, and what may be written to.
//
// As in PHP, the keys and names along a place are evaluated first, then the value, and only then is anything looked up.
#include "compiler.h"

int update_of_token(int token) {
    static const int tokens[][2] = {
        [UPDATE_ADD] = {'+', T_PLUS_EQUAL},       [UPDATE_SUBTRACT] = {'-', T_MINUS_EQUAL},
        [UPDATE_MULTIPLY] = {'*', T_MUL_EQUAL},   [UPDATE_DIVIDE] = {'/', T_DIV_EQUAL},
        [UPDATE_POWER] = {T_POW, T_POW_EQUAL},    [UPDATE_MODULO] = {'%', T_MOD_EQUAL},
        [UPDATE_SHIFT_LEFT] = {T_SL, T_SL_EQUAL}, [UPDATE_SHIFT_RIGHT] = {T_SR, T_SR_EQUAL},
        [UPDATE_BIT_AND] = {'&', T_AND_EQUAL},    [UPDATE_BIT_OR] = {'|', T_OR_EQUAL},
        [UPDATE_BIT_XOR] = {'^', T_XOR_EQUAL},    [UPDATE_CONCAT] = {'.', T_CONCAT_EQUAL},
    };
    for (int update = 0; update <= UPDATE_CONCAT; update++)
        if (tokens[update][0] == token || tokens[update][1] == token) return update;
    return -1;
}

static bool is_step(const Node *node) {
    return node->kind == NODE_PROPERTY || (node->kind == NODE_INDEX && !is_globals_element(node));
}

static Node *root_of(Node *place) {
    while (is_step(place)) place = place->base;
    return place;
}

bool place_is_in_temporary(const Node *node) {
    const Node *root = root_of((Node *)node);
    return !is_place(root) && !is_call(root) && root->kind != NODE_NEW;
}

// PHP compiles some builtins to instructions, whose result cannot be a reference.
static void check_referenceable_call(Compiler *c, Node *node) {
    String *name = node->kind == NODE_CALL ? special_function_name(c, node, true) : NULL;
    bool is_instruction = name && (type_test_tags(c, node) || IS_WORD(name, "strlen") || IS_WORD(name, "count") ||
                                   IS_WORD(name, "func_get_args") || IS_WORD(name, "array_key_exists"));
    if (is_instruction || (node->kind == NODE_UNARY && node->token == T_CLONE))
        compile_refuse(c, node->line, "Cannot use result of built-in function in write context");
}

void place_check(Compiler *c, Node *node, Purpose purpose) {
    if (purpose == FOR_ARGUMENT || !is_step(node)) return;
    for (Node *step = node; is_step(step); step = step->base) {
        if (step->member) continue;
        if (purpose == FOR_UNSETTING) compile_refuse(c, step->line, "Cannot use [] for unsetting");
        if (is_globals(step->base)) compile_refuse(c, step->line, "Cannot append to $GLOBALS");
    }
    check_referenceable_call(c, root_of(node));
    if (place_is_in_temporary(node))
        compile_refuse(c, root_of(node)->line, "Cannot use temporary expression in write context");
}

void place_check_writable(Compiler *c, Node *node, Purpose purpose) {
    if (is_call(node))
        compile_refuse(c, node->line, "Can't use %s return value in write context",
                       node->kind == NODE_METHOD_CALL || node->kind == NODE_STATIC_CALL ? "method" : "function");
    if (node->flags & NODE_MAY_BE_SKIPPED)
        compile_refuse(c, node->line, "Can't use nullsafe operator in write context");
    if (is_globals(node))
        compile_refuse(c, node->line, "$GLOBALS can only be modified using the $GLOBALS[$name] = $value syntax");
    place_check(c, node, purpose);
}

// A variable that is undefined is warned about only when the write gets to it.
static Operand read_for_write(Compiler *c, Node *node, Operand delayed, int absence) {
    return delayed == OPERAND_LATE ? compile_variable(c, node, absence, FRESH_TEMPORARY) : delayed;
}

// No other instruction may come between the steps, so their keys and names are made ready first, in their `index`.
static void ready_keys(Compiler *c, Node *node) {
    if (is_step(node)) ready_keys(c, node->base);
    if (!is_place(node) || node->kind == NODE_VARIABLE) return;
    chain_ready_class(c, node);
    if (node->kind != NODE_INDEX || is_globals_element(node)) node->index = compile_member_name(c, node->member, 0);
    else if (!node->member) node->index = emit_constant(c, UNDEF_VALUE);
    else node->index = read_for_write(c, node->member, node->member->operand, ABSENT_KEY_WAITS);
}

static Operand name_in_table(Compiler *c, Node *root) {
    return root->kind == NODE_VARIABLE ? emit_constant(c, string_value(root->name)) : root->index;
}

// Gives the register that holds the root, or OPERAND_IN_SLOT after a step.
static Operand emit_container(Compiler *c, Node *node, int fetch, int inner_fetch, int action) {
    if (is_in_register(c, node)) return node->index * REGISTER;
    if (is_this(node)) return compile_this(c);
    if (!is_place(node)) return borrowed(node->operand);
    if (is_step(node)) {
        bool is_property = node->kind == NODE_PROPERTY;
        Operand base =
            emit_container(c, node->base, inner_fetch | (is_property ? FETCH_FOR_OBJECT : 0), inner_fetch, -1);
        emit_instruction(c, is_property ? OP_property_slot : OP_element_slot, NO_OPERAND, base, node->index);
        if (is_raw_access(c, node)) fetch |= FETCH_RAW;
    } else if (node->kind == NODE_STATIC_PROPERTY)
        emit_instruction(c, OP_static_slot, NO_OPERAND, node->operand, node->index);
    else {
        Instruction *step =
            emit_instruction(c, OP_variable_slot, NO_OPERAND, table_of(c, node), name_in_table(c, node));
        step->sense = node->kind == NODE_VARIABLE_VARIABLE && action == ACTION_ASSIGN;
        step->value = node->kind == NODE_INDEX;
    }
    last_instruction(c)->mode = fetch;
    if (node->kind == NODE_PROPERTY || node->kind == NODE_STATIC_PROPERTY) emit_cache(c, node->member);
    return OPERAND_IN_SLOT;
}

static Opcode opcode_for_slot(int action, bool is_wanted) {
    if (action >= ACTION_ASSIGN)
        return action == ACTION_ASSIGN ? OP_assign : action == ACTION_BIND ? OP_bind : OP_unset;
    if (action >= UPDATE_PRE_INCREMENT) return OP_increment;
    return is_wanted                 ? OP_update
           : action == UPDATE_ADD    ? OP_add_to
           : action == UPDATE_CONCAT ? OP_append_to
                                     : OP_update;
}

static void emit_action(Compiler *c, Node *place, int action, Operand result) {
    int fetch = action == ACTION_UNSET ? FETCH_UNSET : action < ACTION_ASSIGN ? FETCH_UPDATE : FETCH_WRITE;
    if (action == ACTION_REFERENCE) {
        emit_instruction(c, OP_reference, result, emit_container(c, place, FETCH_REFERENCE, fetch, action), NO_OPERAND);
    } else if (place->kind == NODE_STATIC_PROPERTY) {
        emit_instruction(c, OP_write_static, result, place->operand, place->index);
        emit_cache(c, place->member);
    } else if (place->kind == NODE_PROPERTY) {
        Opcode opcode = action == ACTION_ASSIGN  ? OP_assign_property
                        : action < ACTION_ASSIGN ? OP_update_property
                                                 : OP_write_property;
        emit_instruction(c, opcode, result, emit_container(c, place->base, fetch | FETCH_FOR_OBJECT, fetch, -1),
                         place->index);
        last_instruction(c)->sense = is_raw_access(c, place) ? FETCH_RAW : 0;
        emit_cache(c, place->member);
    } else if (is_step(place)) {
        Opcode opcode = action == ACTION_ASSIGN  ? OP_assign_element
                        : action < ACTION_ASSIGN ? OP_update_element
                                                 : OP_write_element;
        emit_instruction(c, opcode, result, emit_container(c, place->base, fetch, fetch, -1), place->index);
    } else if (action == ACTION_UNSET && !is_in_register(c, place)) {
        emit_instruction(c, OP_unset_variable, result, table_of(c, place), name_in_table(c, place));
    } else {
        Operand container = emit_container(c, place, fetch, fetch, action);
        emit_instruction(c, opcode_for_slot(action, result != NO_OPERAND), result, container, NO_OPERAND);
    }
    last_instruction(c)->mode = action;
}

Operand place_write(Compiler *c, Node *place, int action, Operand value, bool is_wanted, int32_t mark) {
    Node *root = root_of(place), copy = {.kind = NODE_CALL};
    // `$this` and `$GLOBALS` themselves never change.
    if (root == place && (is_this(root) || is_globals(root))) {
        copy.operand = compile_temporary(c, root);
        place = root = &copy;
    }
    ready_keys(c, place);
    // The value is taken first, so the result can have its place.
    if (action == ACTION_ASSIGN && place->kind == NODE_VARIABLE) c->top = mark;
    Operand result = is_wanted || action == ACTION_REFERENCE ? temporary_new(c) : NO_OPERAND;
    if (value == NO_OPERAND) value = emit_constant(c, NULL_VALUE);
    emit_action(c, place, action, result);
    emit_value(c, value);
    if (!is_place(root)) emit_free(c, root->operand);
    return emit_settled(c, result, mark);
}

static void check_target(Compiler *c, Node *target) {
    if (is_this(target)) compile_refuse(c, target->line, "Cannot re-assign $this");
    place_check_writable(c, target, FOR_WRITING);
}

// Stores a value that has already been computed.
void compile_store(Compiler *c, Node *target, int action, Operand value) {
    int32_t mark = c->top;
    if (target->kind == NODE_ARRAY) {
        compile_pattern(c, target, borrowed(value));
        return emit_free(c, value);
    }
    check_target(c, target);
    chain_prepare(c, target, FETCH_WRITE);
    place_write(c, target, action, value, false, mark);
}

Operand compile_reference_or_value(Compiler *c, Node *node) {
    if (is_call(node)) return compile_chain(c, node, FETCH_READ, RESULT_REFERENCE);
    if (!is_place(node)) return compile_temporary(c, node);
    if (node->flags & NODE_MAY_BE_SKIPPED) compile_refuse(c, node->line, "Cannot take reference of a nullsafe chain");
    int32_t mark = c->top;
    place_check(c, node, FOR_WRITING);
    chain_prepare(c, node, FETCH_WRITE);
    c->line = node->line;
    return place_write(c, node, ACTION_REFERENCE, NO_OPERAND, true, mark);
}

Operand compile_reference(Compiler *c, Node *node, String *notice) {
    Operand value = compile_reference_or_value(c, node);
    if (!is_place(node)) emit_instruction(c, OP_to_reference, NO_OPERAND, borrowed(value), NO_OPERAND)->data = notice;
    return value;
}

// A variable is read last, unless the place lies in it.
static Operand compile_written(Compiler *c, Node *place, Node *value) {
    Node *root = root_of(place);
    bool is_root =
        root != place && root->kind == NODE_VARIABLE && value->kind == NODE_VARIABLE && root->name == value->name;
    if (is_root) return compile_temporary(c, value);
    if (place->kind != NODE_INDEX) return compile_expression(c, value);
    return read_for_write(c, value, compile_delayed(c, value), ABSENT_VALUE_WAITS);
}

static Operand compile_destructuring(Compiler *c, Node *node, bool is_wanted) {
    int32_t mark = c->top;
    bool is_by_reference = pattern_takes_reference(node->target);
    if (is_by_reference && !is_place(node->value) && !is_call(node->value))
        compile_refuse(c, node->line, "Cannot assign reference to non referenceable value");
    if (is_by_reference && (node->value->flags & NODE_MAY_BE_SKIPPED))
        compile_refuse(c, node->line, "Cannot take reference of a nullsafe chain");
    Operand source =
        is_by_reference
            ? compile_reference(c, node->value, LITERAL("Attempting to set reference to non referenceable value"))
            : compile_temporary(c, node->value);
    compile_pattern(c, node->target, borrowed(source));
    if (is_wanted) return is_by_reference ? emit_result(c, OP_peek, mark, source, NO_OPERAND) : source;
    emit_free(c, source);
    return emit_settled(c, NO_OPERAND, mark);
}

static Operand compile_coalescing(Compiler *c, Node *node) {
    int32_t mark = c->top;
    Label found = {0}, done = {0};
    chain_prepare(c, node->target, FETCH_WRITE);
    int32_t prepared = c->top;
    Operand old = chain_fetch(c, node->target, FETCH_QUIET | READ_KEEPS_OPERANDS, prepared);
    emit_tag_test(c, borrowed(old), TAG_BIT(TAG_NULL), false, &found);
    c->top = prepared;
    Operand value = compile_written(c, node->target, node->value);
    c->line = node->target->line;
    place_write(c, node->target, ACTION_ASSIGN, value, true, mark);
    if (prepared > mark) emit_jump(c, &done);
    emit_label(c, &found);
    for (int32_t key = mark; key < prepared; key += REGISTER) emit_free(c, key | OPERAND_OWNED);
    Operand result = emit_settled(c, old, mark);
    emit_label(c, &done);
    return result;
}

static Operand compile_binding(Compiler *c, Node *node, bool is_wanted) {
    int32_t mark = c->top;
    Node *value = node->value;
    Label is_value = {0}, done = {0};
    if (is_globals(value)) compile_refuse(c, value->line, "Cannot acquire reference to $GLOBALS");
    if (value->flags & NODE_MAY_BE_SKIPPED) compile_refuse(c, value->line, "Cannot take reference of a nullsafe chain");
    check_referenceable_call(c, value);
    chain_prepare(c, node->target, FETCH_WRITE);
    Operand reference = compile_reference_or_value(c, value);
    int32_t prepared = c->top;
    c->line = node->line;
    if (is_call(value)) emit_tag_test(c, borrowed(reference), TAG_BIT(TAG_REF), false, &is_value);
    Operand result = place_write(c, node->target, ACTION_BIND, reference, is_wanted, mark);
    if (!is_call(value)) return result;
    emit_jump(c, &done);
    emit_label(c, &is_value);
    c->top = prepared;
    Instruction *notice = emit_instruction(c, OP_raise, NO_OPERAND, NO_OPERAND, NO_OPERAND);
    notice->right = E_NOTICE;
    notice->data = LITERAL("Only variables should be assigned by reference");
    place_write(c, node->target, ACTION_ASSIGN, reference, is_wanted, mark);
    emit_label(c, &done);
    return result;
}

static int action_of(const Node *node) {
    if (node->kind == NODE_ASSIGN) return node->token == '=' ? ACTION_ASSIGN : update_of_token(node->token);
    if (node->flags & NODE_IS_PREFIX) return node->token == T_INC ? UPDATE_PRE_INCREMENT : UPDATE_PRE_DECREMENT;
    return node->token == T_INC ? UPDATE_POST_INCREMENT : UPDATE_POST_DECREMENT;
}

// `$a .= $a` converts an array or an object only once, unless the variable is a reference.
static void convert_before_doubling(Compiler *c, Node *node) {
    Node *target = node->target, *value = node->value;
    if (!is_in_register(c, target) || value->kind != NODE_VARIABLE || value->name != target->name) return;
    int64_t kept =
        (ALL_VALUE_TAGS | TAG_BIT(TAG_UNDEF) | TAG_BIT(TAG_REF)) & ~(TAG_BIT(TAG_ARRAY) | TAG_BIT(TAG_OBJECT));
    int32_t mark = c->top;
    Label done = {0};
    Operand variable = compile_delayed(c, value);
    c->line = node->line;
    emit_tag_test(c, variable, kept, true, &done);
    Operand text = emit_result(c, OP_cast, mark, variable, NO_OPERAND);
    last_instruction(c)->mode = TO_STRING;
    compile_store(c, target, ACTION_ASSIGN, text);
    c->top = mark;
    emit_label(c, &done);
}

Operand compile_write(Compiler *c, Node *node, bool is_wanted) {
    int32_t mark = c->top;
    Node *target = node->target;
    if (target->kind == NODE_ARRAY) return compile_destructuring(c, node, is_wanted);
    if (node->token == '=' || node->token == T_COALESCE_EQUAL) check_target(c, target);
    else place_check_writable(c, target, FOR_WRITING);
    if (node->kind == NODE_ASSIGN_REFERENCE) return compile_binding(c, node, is_wanted);
    if (node->token == T_COALESCE_EQUAL) {
        Operand result = compile_coalescing(c, node);
        if (!is_wanted) emit_free(c, result);
        return emit_settled(c, is_wanted ? result : NO_OPERAND, mark);
    }
    if (node->token == T_CONCAT_EQUAL) convert_before_doubling(c, node);
    chain_prepare(c, target, FETCH_WRITE);
    Operand value = node->value ? compile_written(c, target, node->value) : NO_OPERAND;
    c->line = node->token == '=' ? target->line : node->line;
    return place_write(c, target, action_of(node), value, is_wanted, mark);
}
