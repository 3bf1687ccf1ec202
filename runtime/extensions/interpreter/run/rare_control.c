// The rare steps that throw, report, declare and load.
#include "../link/link.h"
#include "steps.h"

RARE_STEP(throw) {
    Value exception = TAKE_LEFT;
    if (pending_exception) value_release(exception);
    else op_throw(exception, ip->site);
    return NEXT;
}

RARE_STEP(throw_error) {
    op_throw_error(&class_Error, ip->data, ip->site);
    return NEXT;
}

// `right` is the level.
RARE_STEP(raise) {
    op_raise(ip->right, ip->data, ip->site);
    return NEXT;
}

RARE_STEP(call_finally) {
    *REGISTER_AT(ip->left + FINALLY_ADDRESS) = int_value((int64_t)(ip + 1));
    return (const Instruction *)((const char *)ip + ip->to);
}

RARE_STEP(end_finally) {
    Value *thrown = REGISTER_AT(ip->left + FINALLY_THROWN);
    if (thrown->tag != TAG_OBJECT) return (const Instruction *)REGISTER_AT(ip->left + FINALLY_ADDRESS)->bits;
    thrown->tag = TAG_NULL;
    op_rethrow(as_object(*thrown));
    return NEXT;
}

RARE_STEP(begin_silence) { return GIVE(int_value(op_silence_begin())); }

RARE_STEP(end_silence) {
    op_silence_end(OPERAND(left)->bits);
    return ip + 1;
}

RARE_STEP(assertions_enabled) { return CONCLUDE(op_assertions_enabled()); }

RARE_STEP(tick) {
    op_tick(ip->number, ip->site);
    return NEXT;
}

// `right` is the table of variables.
RARE_STEP(include) {
    return GIVE(op_include(READ(left), ip->mode, POINTER(right), run->this, run->scope, run->called, ip->site));
}
RARE_STEP(eval) { return GIVE(op_eval(READ(left), POINTER(right), run->this, run->scope, run->called, ip->site)); }

RARE_STEP(declare_class) {
    loaded_class_declare(ip->data, ip->site);
    return NEXT;
}

RARE_STEP(declare_function) {
    loaded_function_declare(run->code->unit, ip->data, ip->site);
    return NEXT;
}

RARE_STEP(declare_constant) {
    op_constant_declare(POINTER(left), TAKE_RIGHT, ip->data, ip->site);
    return NEXT;
}
