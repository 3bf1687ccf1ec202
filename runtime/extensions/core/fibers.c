// Fibers. Each has a lazily committed stack. A pending exception crosses a switch as it is.
#include "core/members.h"
#include "core/memory.h"
#include "core/process.h"
#include "os/stacks.h"

#include <stack_switch.h>

enum { STACK_RESERVE = 512 << 10, SPARE_STACK_LIMIT = 16 };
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
    Frame *innermost; // while it is suspended
    Frame base;       // continues the trace in whoever resumed the fiber
} Fiber;

static Object *running;
static char *spare_stacks[SPARE_STACK_LIMIT];
static int spare_count;

static Fiber *state_of(Object *object) { return NATIVE_STATE(Fiber, object); }

// Each side puts back its own view of the running program when it gets control again.
static void switch_to(void **saved, void *target) {
    Frame *frame = current_frame;
    const Site *site = current_site;
    char *limit = stack_limit;
    int64_t levels = error_levels;
    os_stack_switch(saved, target);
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
    stack_limit = fiber->stack + OS_STACK_GUARD + STACK_RESERVE;
    if (!(error_levels & ~FATAL_LEVELS))
        error_levels = ini_integer("error_reporting", php_program.error_levels); // `@` stays outside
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
        scarce_return(SCARCE_STACK);
        if (spare_count < SPARE_STACK_LIMIT) spare_stacks[spare_count++] = fiber->stack;
        else os_stack_unmap(fiber->stack, fiber_stack_size());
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
    char *stack = spare_count ? spare_stacks[--spare_count] : os_stack_map(fiber_stack_size());
    if (!stack && heap_trim()) stack = os_stack_map(fiber_stack_size());
    if (stack) scarce_take(SCARCE_STACK);
    else throw_error(&class_Exception, "Fiber stack allocate failed: mmap failed");
    return stack;
}

static bool is_switch_banned(void) {
    if (fiber_switch_bans) refuse("Cannot switch fibers in current execution context");
    return fiber_switch_bans;
}

Value php_Fiber_start(Object *this, Array *arguments) {
    Fiber *fiber = state_of(this);
    if (is_switch_banned()) return NULL_VALUE;
    if (fiber->status != FIBER_NEW || fiber->callable.tag == TAG_UNDEF)
        return refuse("Cannot start a fiber that has already been started");
    if (!(fiber->stack = stack_take())) return NULL_VALUE;
    fiber->own_stack_pointer = os_stack_prepare(fiber->stack, fiber_stack_size(), fiber_main);
    fiber->arguments = arguments;
    return fiber_enter(this);
}

Value php_Fiber_resume(Object *this, Value value) {
    if (is_switch_banned()) return NULL_VALUE;
    if (state_of(this)->status != FIBER_SUSPENDED) return refuse("Cannot resume a fiber that is not suspended");
    state_of(this)->transfer = value_retain(value);
    return fiber_enter(this);
}

Value php_Fiber_throw(Object *this, Object *exception) {
    if (is_switch_banned()) return NULL_VALUE;
    if (state_of(this)->status == FIBER_SUSPENDED) throw_object(object_retain(exception));
    return php_Fiber_resume(this, NULL_VALUE);
}

Value php_Fiber_suspend(Class *called, Value value) {
    (void)called;
    if (!running) return refuse("Cannot suspend outside of a fiber");
    Fiber *fiber = state_of(running);
    if (fiber->is_closing) return refuse("Cannot suspend in a force-closed fiber");
    if (is_switch_banned()) return NULL_VALUE;
    fiber->transfer = value_retain(value);
    fiber->status = FIBER_SUSPENDED;
    fiber->innermost = current_frame;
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

static void fields_visit(Fiber *fiber, Visit visit) {
    visit(fiber->callable);
    visit(fiber->result);
}

// Of all that a stack holds, only the arguments of its frames can be found. A generator's frame lies in its object.
static void fiber_traverse(Object *object, Visit visit) {
    Fiber *fiber = state_of(object);
    fields_visit(fiber, visit);
    if (fiber->status != FIBER_SUSPENDED) return;
    for (Frame *frame = fiber->innermost; frame && frame != &fiber->base; frame = frame->caller) {
        if (!frame->args || (uintptr_t)frame - (uintptr_t)fiber->stack >= fiber_stack_size()) continue;
        for (int64_t index = 0; index < frame->count; index++) visit(frame->args[index]);
    }
}

static void fiber_free(Object *object) { fields_visit(state_of(object), value_release); }

const NativeClass fiber_native = {
    .size = sizeof(Fiber),
    .free = fiber_free,
    .traverse = fiber_traverse,
    .close = fiber_close,
    .must_close = php_Fiber_isSuspended,
};
