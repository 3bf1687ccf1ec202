// The frequent steps on variables, elements and properties.
//
// `left` is the container, `right` the key or name, and `value` what is written. `mode` is a FETCH_, or for the last
// step of a write its action.
#pragma once

#include "steps.h"

FREQUENT_STEP(require_this) {
    if (likely(run->this)) return ip + 1;
    op_throw_error(&class_Error, LITERAL("Using $this when not in object context"), ip->site);
    return NEXT;
}

// From the table `left`. `mode` is an ABSENT_; with `sense`, the name may be "this".
FREQUENT_STEP(get_variable) {
    String *name = POINTER(right);
    Value value = op_variable_get(POINTER(left), name);
    return GIVE(likely(value.tag != TAG_UNDEF) ? value_retain(value) : variable_read_absent(run, ip, name));
}

// `sense` refuses the name "this", and `value` says that the variable was written as an element of $GLOBALS.
FREQUENT_STEP(variable_slot) {
    if (unlikely(ip->sense | ip->value)) run->slot = variable_slot_checked(ip, POINTER(left), POINTER(right));
    else run->slot = op_variable_slot(POINTER(left), POINTER(right), ip->mode, ip->site);
    RELEASE(CONSUMES_RIGHT);
    return NEXT;
}

FREQUENT_STEP(assign) {
    Value given = value_load(OPERAND(value)), *variable = REGISTER_AT(ip->left);
    bool is_uncounted = given.tag - TAG_NULL < TAG_STRING - TAG_NULL;
    if (is_uncounted && !(ip->flags & FROM_SLOT) && ip->to == NO_RESULT && likely(variable->tag < TAG_STRING)) {
        *variable = given;
        return ip + 1;
    }
    Value value = TAKE_VALUE(ABSENT_WARNS);
    op_slot_assign(CONTAINER(false), value, RESULT, ip->site);
    return NEXT;
}

INLINED const Instruction *update_slot(STEP_PARAMETERS, int update, Value *result) {
    Value operand = READ(value);
    op_slot_update(CONTAINER(true), update, operand, result, ip->site);
    RELEASE(CONSUMES_VALUE);
    return NEXT;
}

FREQUENT_STEP(update) { return update_slot(run, registers, ip, ip->mode, RESULT); }
FREQUENT_STEP(add_to) { return update_slot(run, registers, ip, UPDATE_ADD, NULL); }
FREQUENT_STEP(append_to) { return update_slot(run, registers, ip, UPDATE_CONCAT, NULL); }

FREQUENT_STEP(increment) {
    Value *slot = CONTAINER(true);
    int64_t old = slot->bits, updated;
    bool is_upward = ip->mode == UPDATE_PRE_INCREMENT || ip->mode == UPDATE_POST_INCREMENT;
    if (unlikely(slot->tag != TAG_INT || __builtin_add_overflow(old, is_upward ? 1 : -1, &updated))) {
        op_slot_update(slot, ip->mode, NULL_VALUE, RESULT, ip->site);
        return NEXT;
    }
    slot->bits = updated;
    if (ip->to != NO_RESULT) *REGISTER_AT(ip->to) = int_value(update_gives_old_value(ip->mode) ? old : updated);
    return ip + 1;
}

#define READ_CONTAINER READ_AS(left, (ip->mode & FETCH_KIND) == FETCH_QUIET ? ABSENT_IS_NULL : ABSENT_WARNS)

FREQUENT_STEP(element) {
    Value list = value_deref(value_load(OPERAND(left))), index = value_load(OPERAND(right));
    if (index.tag == TAG_INT && likely(list.tag == TAG_ARRAY) && as_array(list)->kind == ARRAY_INTS &&
        !(ip->flags & CONSUMES_LEFT) && likely((uint64_t)index.bits < as_array(list)->used)) {
        *REGISTER_AT(ip->to) = int_value(array_words(as_array(list))[index.bits]);
        return ip + 1;
    }
    Value container = READ_CONTAINER, key = READ(right);
    return GIVE(op_element(container, key, ip->mode, ip->site));
}

FREQUENT_STEP(element_isset) {
    Value container = READ_AS(left, ABSENT_IS_NULL), key = READ(right);
    return CONCLUDE(op_element_isset(container, key, ip->site));
}

FREQUENT_STEP(element_slot) {
    int kind = ip->mode & FETCH_KIND;
    Value *container =
        container_of(run, registers, ip, kind == FETCH_UPDATE || kind == FETCH_UNSET, kind != FETCH_UNSET);
    run->slot = op_element_slot(container, READ_AS(right, ABSENT_KEY_WAITS), ip->mode, &run->scratch, ip->site);
    RELEASE(CONSUMES_RIGHT);
    return NEXT;
}

FREQUENT_STEP(assign_element) {
    Value value = TAKE_VALUE(ABSENT_VALUE_WAITS);
    op_element_assign(CONTAINER(false), READ_AS(right, ABSENT_KEY_WAITS), value, RESULT, ip->site);
    return FINISH_WRITE(CONSUMES_RIGHT);
}

FREQUENT_STEP(update_element) {
    Value *container = CONTAINER(true), operand = READ_AS(value, ABSENT_VALUE_WAITS);
    op_element_update(container, READ_AS(right, ABSENT_KEY_WAITS), ip->mode, operand, RESULT, ip->site);
    return FINISH_WRITE(CONSUMES_RIGHT | CONSUMES_VALUE);
}

FREQUENT_STEP(property) {
    return GIVE(op_property(READ_CONTAINER, POINTER(right), CACHE, run->scope, ip->mode, ip->site));
}

FREQUENT_STEP(property_slot) {
    int kind = ip->mode & FETCH_KIND;
    Value object = written_object(run, registers, ip, kind == FETCH_UPDATE || kind == FETCH_UNSET);
    run->slot = op_property_slot(object, POINTER(right), CACHE, run->scope, ip->mode, &run->scratch, ip->site);
    RELEASE(CONSUMES_RIGHT);
    return NEXT;
}

// In these two, `sense` may be FETCH_RAW.
FREQUENT_STEP(assign_property) {
    Value value = TAKE_VALUE(ABSENT_WARNS);
    op_property_assign(written_object(run, registers, ip, false), POINTER(right), CACHE, run->scope, ip->sense, value,
                       RESULT, ip->site);
    return FINISH_WRITE(CONSUMES_RIGHT);
}

FREQUENT_STEP(update_property) {
    Value operand = READ(value), object = written_object(run, registers, ip, true);
    op_property_update(object, POINTER(right), CACHE, run->scope, ip->sense, ip->mode, operand, RESULT, ip->site);
    return FINISH_WRITE(CONSUMES_RIGHT | CONSUMES_VALUE);
}

// Jumps if the loop at `left` has another element, which goes to `value`. With `mode`, its key goes to `right`.
FREQUENT_STEP(next) {
    Value *loop = REGISTER_AT(ip->left), subject = value_load(loop);
    int64_t position = op_iterator_seek(subject, loop[1].bits, ip->site);
    if (unlikely(position < 0 || pending_exception)) return NEXT;
    loop[1].bits = position + 1;
    Value value = op_iterator_value(subject, position, ip->site);
    if (ip->mode && likely(!pending_exception)) *REGISTER_AT(ip->right) = op_iterator_key(subject, position, ip->site);
    if (unlikely(pending_exception)) value_release(value);
    else op_slot_assign(REGISTER_AT(ip->value), value, NULL, ip->site);
    return unlikely(pending_exception) ? activation_unwind(run, ip) : jump(run, ip);
}
