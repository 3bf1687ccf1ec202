// The ways into loaded code, and the way out for an exception.
#include "steps.h"

OUTLINED ScopeCaches *caches_find(LoadedFunction *loaded, Class *scope) {
    ScopeCaches **link = &loaded->caches, *found;
    while (*link && (*link)->scope != scope) link = &(*link)->next;
    if ((found = *link)) *link = found->next;
    else
        found =
            arena_allocate(&loaded->code->unit->arena, sizeof(ScopeCaches) + loaded->code->cache_count * sizeof(Cache));
    found->scope = scope;
    found->next = loaded->caches;
    return loaded->caches = found;
}

INLINED void activation_start(Activation *run, Function *function, Value *registers, Frame *frame, Caller context) {
    LoadedFunction *loaded = (LoadedFunction *)function;
    ScopeCaches *caches = loaded->caches;
    if (unlikely(!caches || caches->scope != context.scope)) caches = caches_find(loaded, context.scope);
    run->code = loaded->code;
    run->function = function;
    run->registers = registers;
    run->this = context.this;
    run->scope = context.scope;
    run->called = context.called;
    run->caches = (char *)caches->caches;
    run->frame = frame;
    run->scratch.tag = run->result.tag = TAG_UNDEF;
}

INLINED Caller context_of(Function *function, void *context) {
    Closure *closure = context;
    if (function->flags & IS_CLOSURE) return (Caller){closure->scope, closure->called, closure->this};
    if (!function->class || (function->flags & MODIFIER_STATIC))
        return (Caller){function->class, function->class ? context : NULL, NULL};
    return (Caller){function->class, ((Object *)context)->class, context};
}

INLINED void registers_clear(Value *registers, int64_t first, int64_t end) {
    for (int64_t index = first; index < end; index++) registers[index].tag = TAG_UNDEF;
}

INLINED void registers_release(Value *registers, int64_t count) {
    for (int64_t index = 0; index < count; index++) value_release(value_load(&registers[index]));
}

INLINED Value activation_run(Activation *run) {
    const Code *code = run->code;
    if (code->this_register >= 0 && run->this)
        run->registers[code->this_register] = object_value(object_retain(run->this));
    if (likely(!pending_exception)) activation_execute(run, code->instructions);
    return likely(run->result.tag != TAG_UNDEF) ? value_load(&run->result) : NULL_VALUE;
}

// With more arguments than registers for them, the frame keeps its own.
OUTLINED void receive_surplus(Frame *frame, const Code *code, Value *registers) {
    if (pending_exception) return;
    for (int64_t index = 0; index < code->fixed_count && index < frame->count; index++)
        registers[index] = value_retain(frame->args[index]);
    if (frame->function->flags & IS_VARIADIC)
        registers[code->fixed_count] = array_value(op_parameter_rest(frame, code->fixed_count));
}

// The arguments become the first registers, so that a trace shows their current values, as in PHP.
Value interpret_function(void *context, Value *args, int64_t count, Function *function) {
    const Code *code = ((LoadedFunction *)function)->code;
    Value registers[code->register_count];
    bool has_surplus = count > code->fixed_count || (function->flags & IS_VARIADIC);
    int64_t moved = has_surplus ? 0 : count;
    Frame frame;
    op_frame_enter(&frame, function, context, has_surplus ? args : registers, count);
    for (int64_t index = 0; index < moved; index++) registers[index] = value_load(&args[index]);
    registers_clear(registers, moved, code->register_count);
    if (unlikely(function->flags & IS_DEPRECATED)) op_deprecated_call(function);
    for (int64_t index = 0; index < code->fixed_count && likely(!pending_exception); index++)
        if (index < count || index < function->required_count)
            op_parameter(&frame, index, code->parameter_masks[index]);
    if (unlikely(has_surplus)) receive_surplus(&frame, code, registers);
    for (int64_t index = 0; index < function->capture_count; index++)
        registers[function->parameter_count + index] = value_retain(((Closure *)context)->variables[index]);
    Activation run;
    activation_start(&run, function, registers, &frame, context_of(function, context));
    Value result = activation_run(&run);
    op_frame_leave_direct(&frame);
    registers_release(registers, code->named_count);
    if (unlikely(has_surplus)) registers_release(args, count);
    return result;
}

static Value run_without_frame(Function *function, Caller context, Ref *variables) {
    const Code *code = ((LoadedFunction *)function)->code;
    Value registers[code->register_count];
    registers_clear(registers, 0, code->register_count);
    if (variables) registers[code->table_register] = value_retain(ref_value(variables));
    Activation run;
    activation_start(&run, function, registers, NULL, context);
    Value result = activation_run(&run);
    registers_release(registers, code->named_count);
    return result;
}

// A file with static variables is compiled anew for each run, so they end with it.
Value interpret_file(void *context, Value *args, int64_t count, Function *function) {
    (void)args, (void)count;
    IncludeContext *file = context;
    Value result = run_without_frame(function, (Caller){file->scope, file->called, file->this}, file->variables);
    registers_release(function->statics, function->static_count);
    unit_finish(((LoadedFunction *)function)->code->unit);
    return result;
}

Value interpret_initializer(void *scope, Value *args, int64_t count, Function *function) {
    (void)args, (void)count;
    // One may be evaluated on the way of an exception, which must not stop it.
    Object *earlier = op_exception_take();
    Value result = run_without_frame(function, (Caller){scope, scope, NULL}, NULL);
    if (earlier && pending_exception) op_exception_chain(object_value(earlier));
    else if (earlier) pending_exception = earlier;
    return result;
}

// A generator's registers are its slots, and its state is the index of an instruction.
void activation_resume(Generator *generator, void *context, int64_t state, Value *slots) {
    Function *function = generator->frame.function;
    Activation run;
    activation_start(&run, function, slots, &generator->frame, context_of(function, context));
    run.generator = generator;
    activation_execute(&run, run.code->instructions + state);
    if (likely(generator->status == GENERATOR_SUSPENDED)) return;
    if (run.result.tag != TAG_UNDEF) op_generator_return(generator, run.result);
    for (int32_t index = 0; index < run.code->named_count; index++) register_clear(&slots[index], current_site);
}

static void release_temporaries(Activation *run, int32_t first, const Site *site) {
    register_clear(&run->scratch, site);
    run->scratch.tag = TAG_UNDEF;
    for (int32_t index = first; index < run->code->register_count; index++)
        register_clear(&run->registers[index], site);
}

static bool stops_at(const Handler *handler) {
    if (handler->kind == HANDLER_FINALLY) return pending_exception != &exit_signal;
    return handler->kind == HANDLER_CATCH && pending_exception != &exit_signal && pending_exception != &close_signal;
}

const Instruction *activation_unwind(Activation *run, const Instruction *ip) {
    const Code *code = run->code;
    int32_t position = ip - code->instructions;
    for (const Handler *handler = code->handlers; handler < code->handlers + code->handler_count; handler++) {
        if (position < handler->start || position >= handler->end) continue;
        // A jump that leaves a loop frees its subject from outside whatever it has left already.
        if (ip->opcode == OP_free && ip->left < handler->temporary) continue;
        Value *own = run->registers + handler->temporary / sizeof(Value),
              *thrown = own + FINALLY_THROWN / sizeof(Value);
        if (handler->kind == HANDLER_SILENCE) op_silence_end(own->bits);
        if (handler->kind == HANDLER_CONSTRUCTION) op_construction_failed(as_object(*own));
        if (handler->kind == HANDLER_CHAIN) op_exception_chain(*thrown), thrown->tag = TAG_NULL;
        if (!stops_at(handler)) continue;
        release_temporaries(run, own - run->registers, ip->site);
        // A destructor may have called exit().
        if (!stops_at(handler)) continue;
        *(handler->kind == HANDLER_CATCH ? own : thrown) = object_value(op_exception_take());
        return code->instructions + handler->target;
    }
    release_temporaries(run, code->named_count, ip->site);
    return &leave_instruction;
}
