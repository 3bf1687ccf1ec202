// The frequent steps of calls. A callee lies in two registers, its context and its Function, before its arguments.
#pragma once

#include "steps.h"

FREQUENT_STEP(find_function) {
    Value *target = REGISTER_AT(ip->to);
    target[0] = int_value(0);
    target[1] = int_value((int64_t)callee_function(op_function_named(ip->data, ip->site)));
    return NEXT;
}

INLINED bool has_object_context(const Function *function) {
    return function && ((function->flags & IS_CLOSURE) || (function->class && !(function->flags & MODIFIER_STATIC)));
}

// The method `right` of the object `left`.
FREQUENT_STEP(find_method) {
    Callee callee = op_method(READ(left), POINTER(right), CACHE, run->scope, ip->site);
    return give_callee(run, registers, ip, callee, has_object_context(callee_function(callee)));
}

// With `mode`, the call forwards the late static class. Its object can only be `$this`, which outlives it.
FREQUENT_STEP(find_static_method) {
    Callee callee = op_static_method(POINTER(left), POINTER(right), CACHE, run->scope, run->this,
                                     ip->mode ? run->called : NULL, ip->site);
    return give_callee(run, registers, ip, callee, false);
}

FREQUENT_STEP(find_callable) {
    Value callable = READ(left);
    Callee callee = op_callable(callable, run->scope, run->this, ip->site);
    Function *function = callee_function(callee);
    // The stand-in for __call lasts as long as what named it.
    if (unlikely(function && !(function->flags & IS_CLOSURE)) && is_magic_stand_in(function))
        callee = callee_of(magic_stand_in(((StandIn *)function)->target, function->name, NULL), callee_context(callee));
    return give_callee(run, registers, ip, callee, has_object_context(function));
}

// How the callee at `right` takes the argument `number`, or the one named `value`.
INLINED int64_t passing_mode(char *registers, const Instruction *ip) {
    Callee callee = callee_in(REGISTER_AT(ip->right));
    if (likely(!(callee_function(callee)->flags & HAS_REFERENCE_PARAMETER))) return 0;
    return op_passing_mode(callee, ip->number, ip->value < 0 ? POINTER(value) : NULL);
}

FREQUENT_STEP(pass_variable) {
    Value *variable = REGISTER_AT(ip->left);
    *REGISTER_AT(ip->to) = passing_mode(registers, ip)
                               ? ref_value(op_slot_reference(variable))
                               : value_retain(operand_read(run, ip, variable, ip->left, ABSENT_WARNS));
    return NEXT;
}

// Makes the result of a call, which may be a reference, what the callee takes.
FREQUENT_STEP(pass_result) {
    Value *argument = REGISTER_AT(ip->left);
    int64_t mode = passing_mode(registers, ip);
    if (likely(!mode && argument->tag != TAG_REF)) return ip + 1;
    if (mode == 1) op_notice_unless_reference(*argument, ip->site);
    *argument = mode ? ref_value(op_to_reference(*argument)) : dereference_owned(*argument);
    return NEXT;
}

FREQUENT_STEP(jump_if_by_value) { return passing_mode(registers, ip) ? ip + 1 : jump(run, ip); }

// The callee at `left`, with `right` arguments. `mode` is a RESULT_.
FREQUENT_STEP(call) {
    Value *args = REGISTER_AT(ip->left) + 2;
    Callee callee = callee_in(args - 2);
    int64_t count = ip->right;
    if (unlikely(callee_function(callee)->flags & (HAS_REFERENCE_PARAMETER | MUST_USE_RESULT))) {
        for (int64_t index = 0; index < count && !pending_exception; index++)
            argument_require_reference(callee, args[index], index, NULL, ip->site);
        if (ip->mode == RESULT_UNUSED && !pending_exception) op_result_unused(callee, ip->site);
        if (pending_exception) return activation_unwind(run, ip);
    }
    Value result = op_call(callee, args, count, ip->site);
    for (int64_t index = 0; index < count; index++) args[index].tag = TAG_NULL;
    return finish_call(run, registers, ip, result);
}

// `number` has the tags that need no check.
FREQUENT_STEP(return ) {
    Value result = TAKE_LEFT;
    if (!(ip->number >> result.tag & 1) && !pending_exception)
        result = op_verify_return(result, ip->number, run->function, run->called, ip->site);
    if (likely(!pending_exception)) {
        run->result = result;
        return &leave_instruction;
    }
    value_release(result);
    return activation_unwind(run, ip);
}
