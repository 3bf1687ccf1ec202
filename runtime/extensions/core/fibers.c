// Fibers. Each has a lazily committed stack; switching saves the registers that a call must keep on the stack that it
// leaves. A pending exception crosses a switch as it is.
#include "core/members.h"
#include "core/process.h"

#include <sys/mman.h>

enum { STACK_SIZE = 64 << 20, STACK_RESERVE = 512 << 10, GUARD_SIZE = 64 << 10, SPARE_STACK_LIMIT = 16 };
enum { FIBER_NEW, FIBER_RUNNING, FIBER_WAITING, FIBER_SUSPENDED, FIBER_RETURNED, FIBER_THREW };

extern Class class_FiberError;

typedef struct {
    int status;
    bool is_closing;
    Value callable;
    Callee callee;
    Array *arguments;
    Value transfer, result;
    char *stack;
    void *own_stack_pointer, *resumer_stack_pointer;
    Frame base; // continues the trace in whoever resumed the fiber
} Fiber;

static Object *running;
static char *spare_stacks[SPARE_STACK_LIMIT];
static int spare_count;

static Fiber *state_of(Object *object) { return NATIVE_STATE(Fiber, object); }

void fiber_stack_switch(void **saved, void *target) __asm__("fiber_stack_switch");

#if defined(__x86_64__)
enum { SAVED_WORDS = 8, RETURN_WORD = 6 };
__asm__(".text\n.p2align 4\nfiber_stack_switch:\n"
        "push %rbp\npush %rbx\npush %r12\npush %r13\npush %r14\npush %r15\n"
        "mov %rsp, (%rdi)\nmov %rsi, %rsp\n"
        "pop %r15\npop %r14\npop %r13\npop %r12\npop %rbx\npop %rbp\nret\n");
#else
enum { SAVED_WORDS = 20, RETURN_WORD = 11 };
__asm__(".text\n.p2align 4\nfiber_stack_switch:\n"
        "sub sp, sp, #160\n"
        "stp x19, x20, [sp]\nstp x21, x22, [sp, #16]\nstp x23, x24, [sp, #32]\nstp x25, x26, [sp, #48]\n"
        "stp x27, x28, [sp, #64]\nstp x29, x30, [sp, #80]\n"
        "stp d8, d9, [sp, #96]\nstp d10, d11, [sp, #112]\nstp d12, d13, [sp, #128]\nstp d14, d15, [sp, #144]\n"
        "mov x2, sp\nstr x2, [x0]\nmov sp, x1\n"
        "ldp x19, x20, [sp]\nldp x21, x22, [sp, #16]\nldp x23, x24, [sp, #32]\nldp x25, x26, [sp, #48]\n"
        "ldp x27, x28, [sp, #64]\nldp x29, x30, [sp, #80]\n"
        "ldp d8, d9, [sp, #96]\nldp d10, d11, [sp, #112]\nldp d12, d13, [sp, #128]\nldp d14, d15, [sp, #144]\n"
        "add sp, sp, #160\nret\n");
#endif

// Each side puts back its own view of the running program when it gets control again.
static void switch_to(void **saved, void *target) {
    Frame *frame = current_frame;
    const Site *site = current_site;
    char *limit = stack_limit;
    int64_t levels = error_levels;
    fiber_stack_switch(saved, target);
    current_frame = frame;
    current_site = site;
    stack_limit = limit;
    error_levels = levels;
}

static Value transfer_take(Fiber *fiber) {
    Value value = fiber->transfer;
    fiber->transfer = UNDEF_VALUE;
    return value.tag == TAG_UNDEF ? NULL_VALUE : value;
}

static void fiber_main(void) {
    Fiber *fiber = state_of(running);
    current_frame = &fiber->base;
    current_site = NULL;
    stack_limit = fiber->stack + GUARD_SIZE + STACK_RESERVE;
    if (!(error_levels & ~FATAL_LEVELS)) error_levels = ini_integer("error_reporting", E_ALL); // `@` stays outside
    fiber->result = callee_call_array(fiber->callee, fiber->arguments);
    Value callable = fiber->callable;
    fiber->callable = UNDEF_VALUE;
    value_release(callable);
    if (pending_exception == &close_signal) pending_exception = NULL;
    fiber->status = pending_exception ? FIBER_THREW : FIBER_RETURNED;
    switch_to(&fiber->own_stack_pointer, fiber->resumer_stack_pointer);
}

static Value fiber_enter(Object *object) {
    static Function hidden = {.name = (String *)&empty_string, .flags = IS_BUILTIN | IS_HIDDEN};
    Fiber *fiber = state_of(object);
    Object *resumer = running;
    if (resumer) state_of(resumer)->status = FIBER_WAITING;
    running = object_retain(object);
    fiber->status = FIBER_RUNNING;
    fiber->base = (Frame){.caller = current_frame, .call_site = current_site, .function = &hidden};
    switch_to(&fiber->resumer_stack_pointer, fiber->own_stack_pointer);
    running = resumer;
    if (resumer) state_of(resumer)->status = FIBER_RUNNING;
    if (fiber->status >= FIBER_RETURNED) {
        if (spare_count < SPARE_STACK_LIMIT) spare_stacks[spare_count++] = fiber->stack;
        else munmap(fiber->stack, STACK_SIZE);
    }
    Value value = transfer_take(fiber);
    object_release(object);
    return value;
}

static Value refuse(const char *message) {
    throw_error(&class_FiberError, "%s", message);
    return NULL_VALUE;
}

void php_Fiber___construct(Object *this, Value callable) {
    Fiber *fiber = state_of(this);
    if (fiber->status != FIBER_NEW || fiber->callable.tag != TAG_UNDEF) refuse("Cannot call constructor twice");
    else if (callable_resolve(callable, &fiber->callee, NULL)) fiber->callable = value_retain(callable);
}

static char *stack_take(void) {
    if (spare_count) return spare_stacks[--spare_count];
    char *stack = mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (stack == MAP_FAILED) {
        throw_error(&class_Exception, "Fiber stack allocate failed: mmap failed");
        return NULL;
    }
    if (mprotect(stack, GUARD_SIZE, PROT_NONE)) {
        munmap(stack, STACK_SIZE);
        throw_error(&class_Exception, "Fiber stack protect failed: mprotect failed");
        return NULL;
    }
#ifdef MADV_NOHUGEPAGE
    madvise(stack, STACK_SIZE, MADV_NOHUGEPAGE);
#endif
    return stack;
}

Value php_Fiber_start(Object *this, Array *arguments) {
    Fiber *fiber = state_of(this);
    if (fiber->status != FIBER_NEW || fiber->callable.tag == TAG_UNDEF)
        return refuse("Cannot start a fiber that has already been started");
    if (!(fiber->stack = stack_take())) return NULL_VALUE;
    void **words = (void **)(fiber->stack + STACK_SIZE) - SAVED_WORDS;
    words[RETURN_WORD] = fiber_main;
    fiber->own_stack_pointer = words;
    fiber->arguments = arguments;
    return fiber_enter(this);
}

Value php_Fiber_resume(Object *this, Value value) {
    if (state_of(this)->status != FIBER_SUSPENDED) return refuse("Cannot resume a fiber that is not suspended");
    state_of(this)->transfer = value_retain(value);
    return fiber_enter(this);
}

Value php_Fiber_throw(Object *this, Object *exception) {
    if (state_of(this)->status == FIBER_SUSPENDED) throw_object(object_retain(exception));
    return php_Fiber_resume(this, NULL_VALUE);
}

Value php_Fiber_suspend(Class *called, Value value) {
    (void)called;
    if (!running) return refuse("Cannot suspend outside of a fiber");
    Fiber *fiber = state_of(running);
    if (fiber->is_closing) return refuse("Cannot suspend in a force-closed fiber");
    fiber->transfer = value_retain(value);
    fiber->status = FIBER_SUSPENDED;
    switch_to(&fiber->own_stack_pointer, fiber->resumer_stack_pointer);
    return transfer_take(fiber);
}

Value php_Fiber_getReturn(Object *this) {
    Fiber *fiber = state_of(this);
    if (fiber->status == FIBER_RETURNED) return value_retain(fiber->result);
    throw_error(&class_FiberError, "Cannot get fiber return value: The fiber %s",
                fiber->status == FIBER_NEW     ? "has not been started"
                : fiber->status == FIBER_THREW ? "threw an exception"
                                               : "has not returned");
    return NULL_VALUE;
}

bool php_Fiber_isStarted(Object *this) { return state_of(this)->status != FIBER_NEW; }
bool php_Fiber_isSuspended(Object *this) { return state_of(this)->status == FIBER_SUSPENDED; }
bool php_Fiber_isRunning(Object *this) {
    return state_of(this)->status == FIBER_RUNNING || state_of(this)->status == FIBER_WAITING;
}
bool php_Fiber_isTerminated(Object *this) { return state_of(this)->status >= FIBER_RETURNED; }

Value php_Fiber_getCurrent(Class *called) {
    (void)called;
    return running ? object_value(object_retain(running)) : NULL_VALUE;
}

static void fiber_close(Object *object) {
    if (!php_Fiber_isSuspended(object)) return;
    state_of(object)->is_closing = true;
    pending_exception = object_retain(&close_signal);
    value_release(fiber_enter(object));
}

static void fiber_traverse(Object *object, Visit visit) {
    visit(state_of(object)->callable);
    visit(state_of(object)->result);
}

static void fiber_free(Object *object) { fiber_traverse(object, value_release); }

const NativeClass fiber_native = {
    .size = sizeof(Fiber),
    .free = fiber_free,
    .traverse = fiber_traverse,
    .close = fiber_close,
    .must_close = php_Fiber_isSuspended,
};
