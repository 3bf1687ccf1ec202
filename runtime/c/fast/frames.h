// Calls, catches and constants: what nearly every function does.
#pragma once

FAST bool stack_is_low(void) {
    char *top;
#ifdef __x86_64__
    __asm__("mov %%rsp, %0" : "=r"(top));
#elif defined(__wasm__)
    __asm__(".globaltype __stack_pointer, i32\nglobal.get __stack_pointer\nlocal.set %0" : "=r"(top));
#else
    __asm__("mov %0, sp" : "=r"(top));
#endif
    return unlikely(top < stack_limit);
}

FAST void op_stack_check(void) {
    if (stack_is_low()) stack_overflow();
}

FAST void op_stack_check_at(const Site *site) {
    if (!stack_is_low()) return;
    current_site = site;
    stack_overflow();
}

FAST void op_frame_enter(Frame *frame, Function *function, void *context, Value *args, int64_t count) {
    if (unlikely((char *)frame < stack_limit)) stack_overflow();
    *frame = (Frame){current_frame, current_site, function, context, args, count};
    // The frame outlives this function only until the matching `op_frame_leave`.
    __asm__("" : "+r"(frame));
    current_frame = frame;
    current_site = NULL;
}

FAST void op_frame_leave_direct(Frame *frame) {
    INVARIANT(frame == current_frame);
    current_frame = frame->caller;
    current_site = frame->call_site;
}

FAST void op_frame_leave(Frame *frame) {
    op_frame_leave_direct(frame);
    for (int64_t index = 0; index < frame->count; index++) value_release(frame->args[index]);
}

FAST Object *op_exception_take(void) {
    Object *exception = pending_exception;
    pending_exception = NULL;
    return exception;
}

FAST BORROWED Value op_constant(ConstantName *name, const Site *site) {
    return likely(name->value.tag != TAG_UNDEF) ? name->value : constant_lookup(name, site);
}
