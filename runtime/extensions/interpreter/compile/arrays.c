// Array literals that are not constant, and the patterns that take arrays apart.
#include "compiler.h"

// Beyond this, holding every item until the array is made would cost more than adding them one by one.
enum { LARGEST_DIRECT_LITERAL = 32 };

void array_check_items(Compiler *c, Node *node) {
    if (node->token == T_LIST) compile_refuse(c, node->line, "Cannot use list() as standalone expression");
    int32_t line = node->line;
    EACH(item, node->items) {
        if (!item->value) compile_refuse(c, line, "Cannot use empty array elements in arrays");
        line = item->line;
    }
}

// The keys, if all are distinct and constant; an empty array for a list. NULL if items must be added one by one.
static Array *shape_of(Compiler *c, Node *node, int64_t count) {
    if (count > LARGEST_DIRECT_LITERAL) return NULL;
    EACH(item, node->items) {
        if (item->flags || !item->key != !node->items->key) return NULL;
        if (item->key && (!compile_fold(c, item->key) || (!is_text(item->key) && item->key->literal.tag != TAG_INT)))
            return NULL;
    }
    if (!node->items->key) return &empty_array;
    Array *shape = array_new_hash(count);
    EACH(item, node->items) op_array_add(shape, item->key->literal, NULL_VALUE, current_site);
    unit_hold(c->file->unit, array_value(shape));
    return shape->count == count ? shape : NULL;
}

static Operand compile_shaped(Compiler *c, Node *node, Array *shape, int64_t count) {
    int32_t mark = c->top;
    EACH(item, node->items) compile_temporary(c, item->value);
    Operand result = emit_result(c, shape->count ? OP_record : OP_list, mark, NO_OPERAND, NO_OPERAND);
    last_instruction(c)->right = count;
    if (!shape->count) return result;
    ArrayLiteral *keys = last_instruction(c)->data = UNIT_NEW(c->file->unit, ArrayLiteral, 1);
    keys->built = shape;
    return result;
}

Operand compile_array(Compiler *c, Node *node) {
    array_check_items(c, node);
    int64_t count = nodes_count(node->items);
    Array *shape = shape_of(c, node, count);
    if (shape) return compile_shaped(c, node, shape, count);
    Operand array = emit_result(c, OP_new_array, c->top, NO_OPERAND, NO_OPERAND);
    last_instruction(c)->right = count;
    int32_t mark = c->top;
    EACH(item, node->items) {
        Operand key = item->key ? compile_delayed(c, item->key) : emit_constant(c, UNDEF_VALUE);
        if (item->flags & NODE_IS_BY_REFERENCE) place_check_writable(c, item->value, FOR_WRITING);
        Operand value = item->flags & NODE_IS_BY_REFERENCE ? compile_reference(c, item->value, NULL)
                                                           : compile_expression(c, item->value);
        key = compile_forced(c, item->key, key);
        emit_instruction(c, item->flags & NODE_IS_SPREAD ? OP_spread_items : OP_add_item, NO_OPERAND, borrowed(array),
                         key);
        emit_value(c, value);
        c->top = mark;
    }
    return array;
}

bool pattern_takes_reference(const Node *node) {
    if (node->kind != NODE_ARRAY) return false;
    EACH(item, node->items) {
        if ((item->flags & NODE_IS_BY_REFERENCE) || (item->value && pattern_takes_reference(item->value))) return true;
    }
    return false;
}

static const char *item_fault(const Node *pattern, const Node *first, const Node *item) {
    const Node *target = item->value;
    if (!target) return first->key ? "Cannot use empty array entries in keyed array assignment" : NULL;
    if (item->flags & NODE_IS_SPREAD) return "Spread operator is not supported in assignments";
    if (!item->key != !first->key) return "Cannot mix keyed and unkeyed array entries in assignments";
    if (target->kind == NODE_ARRAY && target->token == T_ARRAY) return "Cannot assign to array(), use [] instead";
    if (target->kind == NODE_ARRAY) return target->token == pattern->token ? NULL : "Cannot mix [] and list()";
    bool is_assignable = !(target->flags & NODE_MAY_BE_SKIPPED) && !place_is_in_temporary(target);
    return is_assignable ? NULL : "Assignments can only happen to writable values";
}

static void check_pattern(Compiler *c, const Node *pattern) {
    const Node *first = pattern->items;
    while (first && !first->value) first = first->next;
    if (!first) compile_refuse(c, pattern->line, "Cannot use empty list");
    EACH(item, pattern->items) {
        const char *fault = item_fault(pattern, first, item);
        if (fault) compile_refuse(c, pattern->line, "%s", fault);
    }
}

// `source` is a reference if the pattern takes any.
void compile_pattern(Compiler *c, Node *pattern, Operand source) {
    check_pattern(c, pattern);
    int32_t mark = c->top;
    int64_t position = -1;
    EACH(item, pattern->items) {
        position++;
        if (!item->value) continue;
        Operand key = item->key ? compile_expression(c, item->key) : emit_constant(c, int_value(position));
        bool is_by_reference = (item->flags & NODE_IS_BY_REFERENCE) || pattern_takes_reference(item->value);
        c->line = item->line;
        if (is_by_reference) emit_instruction(c, OP_element_slot, NO_OPERAND, source, key)->mode = FETCH_REFERENCE;
        Operand value = is_by_reference ? emit_result(c, OP_reference, mark, OPERAND_IN_SLOT, NO_OPERAND)
                                        : emit_result(c, OP_element, mark, source, key);
        if (!is_by_reference) last_instruction(c)->mode = FETCH_LIST;
        compile_store(c, item->value, is_by_reference ? ACTION_BIND : ACTION_ASSIGN, value);
        c->top = mark;
    }
}
