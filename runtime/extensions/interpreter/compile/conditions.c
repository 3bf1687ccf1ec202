// Expressions that give a truth value, which most often becomes a jump, and the cases of `match` and `switch`.
#include "compiler.h"

static bool is_logical(const Node *node) {
    return node->kind == NODE_BINARY && (node->token == T_BOOLEAN_AND || node->token == T_BOOLEAN_OR);
}

static bool is_comparison(const Node *node) {
    int token = node->token;
    return node->kind == NODE_BINARY &&
           (token == '<' || token == '>' || (token >= T_IS_EQUAL && token <= T_IS_GREATER_OR_EQUAL));
}

static bool is_unary(const Node *node, int token) { return node->kind == NODE_UNARY && node->token == token; }

bool is_test(Compiler *c, Node *node) {
    return is_logical(node) || is_comparison(node) || is_unary(node, '!') || is_unary(node, T_EMPTY) ||
           is_unary(node, T_BOOL_CAST) || node->kind == NODE_ISSET || node->kind == NODE_INSTANCEOF ||
           type_test_tags(c, node);
}

// Each of these emits a test as its last instruction, and gives the outcome of that test which stands for true.

static bool emit_has_tag(Compiler *c, Operand value, int64_t tags, int absence) {
    Instruction *test = emit_instruction(c, OP_has_tag, NO_OPERAND, value, NO_OPERAND);
    test->number = tags;
    test->mode = absence;
    return true;
}

static bool emit_comparison(Compiler *c, Node *node) {
    int token = node->token;
    bool is_identity = token == T_IS_IDENTICAL || token == T_IS_NOT_IDENTICAL,
         is_true = token != T_IS_NOT_EQUAL && token != T_IS_NOT_IDENTICAL;
    for (int side = 0; is_identity && side < 2; side++) {
        Node *literal = side ? node->left : node->right;
        if (!compile_fold(c, literal) || literal->literal.tag > TAG_TRUE) continue;
        emit_has_tag(c, compile_expression(c, side ? node->right : node->left), TAG_BIT(literal->literal.tag),
                     ABSENT_WARNS);
        return is_true;
    }
    Operand left, right;
    compile_operands(c, node->left, node->right, &left, &right);
    c->line = node->line;
    bool is_swapped = token == '>' || token == T_IS_GREATER_OR_EQUAL;
    Opcode opcode = is_identity                                      ? OP_identical
                    : token == T_IS_EQUAL || token == T_IS_NOT_EQUAL ? OP_equal
                    : token == '<' || token == '>'                   ? OP_less
                                                                     : OP_less_or_equal;
    emit_instruction(c, opcode, NO_OPERAND, is_swapped ? right : left, is_swapped ? left : right);
    return is_true;
}

static bool emit_instanceof(Compiler *c, Node *node) {
    if (compile_fold(c, node->left)) return emit_has_tag(c, compile_expression(c, node->left), 0, ABSENT_WARNS);
    Node *class = node->right;
    Operand value = compile_expression(c, node->left);
    if (class->kind == NODE_NAME && name_relative(c, class, class->line) < 0) {
        emit_instruction(c, OP_instance_of, NO_OPERAND, value, NO_OPERAND)->data =
            class_name_new(c, name_of_class(c, class));
        return true;
    }
    if (compile_fold(c, class) && !is_text(class)) compile_refuse(c, class->line, "Illegal class name");
    Operand named = class->kind == NODE_NAME ? compile_class_operand(c, class, false) : compile_expression(c, class);
    c->line = node->line;
    emit_instruction(c, OP_instance_of_value, NO_OPERAND, value, named)->mode = class->kind == NODE_NAME;
    return true;
}

static bool emit_presence(Compiler *c, Node *node, bool is_isset) {
    if (is_isset && !is_place(node))
        compile_refuse(
            c, node->line,
            "Cannot use isset() on the result of an expression (you can use \"null !== expression\" instead)");
    if (node->kind == NODE_PROPERTY || (node->kind == NODE_INDEX && !is_globals_element(node))) {
        Operand base, member;
        chain_prepare(c, node, FETCH_QUIET);
        chain_fetch_parts(c, node, FETCH_QUIET, &base, &member);
        Opcode opcode = node->kind == NODE_PROPERTY ? OP_property_test : is_isset ? OP_element_isset : OP_element_empty;
        Instruction *test = emit_instruction(c, opcode, NO_OPERAND, base, member);
        test->mode = FETCH_QUIET | (is_raw_access(c, node) ? FETCH_RAW : 0);
        test->value = is_isset;
        if (node->kind == NODE_PROPERTY) emit_cache(c, node->member);
        return true;
    }
    if (is_isset) {
        Operand value = is_in_register(c, node) ? node->index * REGISTER : compile_link(c, node, FETCH_QUIET);
        return !emit_has_tag(c, value, TAG_BIT(TAG_NULL), ABSENT_IS_NULL);
    }
    emit_instruction(c, OP_truth, NO_OPERAND, compile_link(c, node, FETCH_QUIET), NO_OPERAND);
    return false;
}

// It takes several jumps, and so has no single test.
static bool is_compound(const Node *node) {
    if (node->kind == NODE_ISSET) return node->items->next || (node->items->flags & NODE_MAY_BE_SKIPPED);
    return is_logical(node) || (is_unary(node, T_EMPTY) && (node->value->flags & NODE_MAY_BE_SKIPPED));
}

static bool emit_test(Compiler *c, Node *node) {
    int64_t tags = type_test_tags(c, node);
    if (tags) return emit_has_tag(c, compile_expression(c, node->items->value), tags, ABSENT_WARNS);
    if (compile_fold(c, node) || is_compound(node) || !is_test(c, node)) {
        emit_instruction(c, OP_truth, NO_OPERAND, compile_expression(c, node), NO_OPERAND);
        return true;
    }
    if (node->kind == NODE_BINARY) return emit_comparison(c, node);
    if (node->kind == NODE_INSTANCEOF) return emit_instanceof(c, node);
    if (node->kind == NODE_ISSET) return emit_presence(c, node->items, true);
    if (node->token == T_EMPTY) return emit_presence(c, node->value, false);
    return emit_test(c, node->value) == (node->token == T_BOOL_CAST);
}

static void compile_presence_jump(Compiler *c, Node *node, bool is_isset, bool sense, Label *label) {
    int32_t mark = c->top;
    Label next = {0}, *outer = c->short_circuit;
    c->short_circuit = sense != is_isset ? label : &next;
    emit_target(c, label, emit_presence(c, node, is_isset) == sense);
    c->short_circuit = outer;
    emit_label(c, &next);
    c->top = mark;
}

void compile_condition(Compiler *c, Node *node, bool sense, Label *label) {
    int32_t mark = c->top;
    Label next = {0};
    if (compile_fold(c, node)) {
        if (value_to_bool(node->literal) == sense) emit_jump(c, label);
    } else if (is_unary(node, '!')) compile_condition(c, node->value, !sense, label);
    else if (is_logical(node)) {
        bool decides = node->token == T_BOOLEAN_OR;
        compile_condition(c, node->left, decides, decides == sense ? label : &next);
        compile_condition(c, node->right, sense, label);
    } else if (node->kind == NODE_ISSET) {
        EACH(item, node->items)
        compile_presence_jump(c, item, true, sense && !item->next, sense && item->next ? &next : label);
    } else if (is_compound(node)) compile_presence_jump(c, node->value, false, sense, label);
    else emit_target(c, label, emit_test(c, node) == sense);
    emit_label(c, &next);
    c->top = mark;
}

Operand compile_truth(Compiler *c, Node *node) {
    int32_t mark = c->top;
    if (!is_compound(node)) {
        bool outcome = emit_test(c, node);
        c->top = mark;
        last_instruction(c)->sense = SENSE_STORES | outcome;
        last_instruction(c)->to = mark;
        return temporary_new(c);
    }
    Label is_false = {0}, done = {0};
    compile_condition(c, node, false, &is_false);
    emit_result(c, OP_copy, mark, emit_constant(c, TRUE_VALUE), NO_OPERAND);
    emit_jump(c, &done);
    emit_label(c, &is_false);
    Operand result = emit_result(c, OP_copy, mark, emit_constant(c, FALSE_VALUE), NO_OPERAND);
    emit_label(c, &done);
    return result;
}

// The tags of the subjects for which a table of the cases decides; zero if there can be no table.
static int64_t table_tags(Compiler *c, Node *node) {
    int64_t tags = 0, count = 0;
    EACH(arm, node->items) EACH(test, arm->tests) {
        if (!compile_fold(c, test) || (!is_text(test) && test->literal.tag != TAG_INT)) return 0;
        String *text = is_text(test) ? as_string(test->literal) : NULL;
        // A `switch` compares numeric strings as numbers.
        if (text && node->kind == NODE_SWITCH &&
            string_to_number(text->data, text->length, &(bool){false}).tag != TAG_UNDEF)
            return 0;
        tags |= TAG_BIT(test->literal.tag);
        count++;
    }
    if (count < 2) return 0;
    return node->kind == NODE_MATCH ? ALL_VALUE_TAGS : tags & (tags - 1) ? 0 : tags;
}

// The table holds the number of each case, until `compile_jump_table_targets` makes it a distance.
static void emit_jump_table(Compiler *c, Node *node, Operand subject, int64_t tags, Label *otherwise) {
    Array *table = array_new_hash(0);
    int64_t index = 0;
    EACH(arm, node->items) {
        EACH(test, arm->tests) {
            if (array_get(table, test->literal).tag == TAG_UNDEF) array_set(table, test->literal, int_value(index));
        }
        index++;
    }
    Instruction *jump = emit_instruction(c, OP_jump_table, NO_OPERAND, subject, NO_OPERAND);
    jump->right = tags;
    jump->data = as_array(unit_hold(c->file->unit, array_value(table)));
    emit_target(c, otherwise, 0);
}

void compile_jump_table_targets(Compiler *c, int32_t position, const Label *labels) {
    if (position < 0) return;
    Array *table = instruction_at(c, position)->data;
    ARRAY_EACH(table, entry) {
        Value *target = array_slot_at(table, entry);
        target->bits = labels[target->bits].position - 1 - position;
    }
}

int32_t compile_case_tests(Compiler *c, Node *node, Operand subject, Label *labels, Label *otherwise) {
    int32_t mark = c->top;
    int64_t tags = table_tags(c, node);
    int32_t table = tags ? position_of(c) : -1;
    if (tags) emit_jump_table(c, node, subject, tags, otherwise);
    if (tags == ALL_VALUE_TAGS) return table;
    bool is_match_of_true =
        node->kind == NODE_MATCH && node->subject->kind == NODE_LITERAL && node->subject->literal.tag == TAG_TRUE;
    EACH(arm, node->items) {
        EACH(test, arm->tests) {
            if (is_match_of_true && is_test(c, test)) {
                compile_condition(c, test, true, labels);
                continue;
            }
            Operand value = compile_expression(c, test);
            c->line = test->line;
            emit_instruction(c, node->kind == NODE_MATCH ? OP_identical : OP_equal, NO_OPERAND, subject, value);
            emit_target(c, labels, true);
            c->top = mark;
        }
        labels++;
    }
    emit_jump(c, otherwise);
    return table;
}

Operand compile_match(Compiler *c, Node *node) {
    int32_t mark = c->top;
    Operand subject = compile_expression(c, node->subject);
    int64_t count = 0;
    Label *labels = arena_allocate(&c->file->tree->arena, (nodes_count(node->items) + 1) * sizeof(Label));
    Label unhandled = {0}, done = {0}, *otherwise = &unhandled;
    EACH(arm, node->items) {
        if (!arm->tests && otherwise != &unhandled)
            compile_refuse(c, arm->line, "Match expressions may only contain one default arm");
        if (!arm->tests) otherwise = &labels[count];
        count++;
    }
    int32_t top = c->top, table = compile_case_tests(c, node, borrowed(subject), labels, otherwise);
    emit_label(c, &unhandled);
    if (otherwise == &unhandled) emit_instruction(c, OP_unhandled_match, NO_OPERAND, subject, NO_OPERAND);
    Label *label = labels;
    EACH(arm, node->items) {
        emit_label(c, label++);
        c->top = top;
        compile_temporary(c, arm->body);
        if (arm->next) emit_jump(c, &done);
    }
    emit_label(c, &done);
    compile_jump_table_targets(c, table, labels);
    emit_free(c, subject);
    c->top = top;
    return emit_settled(c, temporary_new(c), mark);
}
