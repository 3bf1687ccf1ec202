// The rare steps of calls, closures and generators.
#include "steps.h"

void argument_require_reference(Callee callee, Value argument, int64_t index, String *name, const Site *site) {
    if (argument.tag != TAG_REF && op_passing_mode(callee, index, name) == 1)
        op_cannot_pass_by_reference(callee, index, name, site);
}

// The object goes to `to`, and its constructor after it.
RARE_STEP(new) {
    Value *target = REGISTER_AT(ip->to);
    Object *object = op_new(POINTER(left), ip->site);
    if (!object) return NEXT;
    target[0] = object_value(object);
    target[1] = int_value((int64_t)object);
    target[2] = int_value((int64_t)callee_function(op_constructor(object, run->scope, ip->site)));
    return NEXT;
}

RARE_STEP(find_parent_hook) {
    return give_callee(run, registers, ip, op_parent_hook(POINTER(left), POINTER(right), ip->mode, run->this, ip->site),
                       false);
}

RARE_STEP(method_name) {
    Value name = READ(left);
    if (name.tag != TAG_STRING) op_throw_error(&class_Error, LITERAL("Method name must be a string"), ip->site);
    return GIVE(value_retain(name));
}

// With names or `...`, the arguments are gathered in one array after the callee, which is at `right`.
RARE_STEP(add_argument) {
    Value *callee = REGISTER_AT(ip->right);
    String *name = ip->value < 0 ? POINTER(value) : NULL;
    argument_require_reference(callee_in(callee), *OPERAND(left), ip->number, name, ip->site);
    if (!pending_exception) op_arguments_add(array_own_slot(callee + 2), name, TAKE_LEFT, ip->site);
    return NEXT;
}

RARE_STEP(spread_arguments) {
    Value *callee = REGISTER_AT(ip->right);
    op_arguments_spread(array_own_slot(callee + 2), callee_in(callee), container_of(run, registers, ip, true, false),
                        ip->site);
    RELEASE(CONSUMES_LEFT);
    return NEXT;
}

RARE_STEP(call_array) {
    Value *callee = REGISTER_AT(ip->left);
    if (ip->mode == RESULT_UNUSED) op_result_unused(callee_in(callee), ip->site);
    callee[2].tag = TAG_NULL;
    return finish_call(run, registers, ip, op_call_array(callee_in(callee), as_array(callee[2]), ip->site));
}

RARE_STEP(closure) { return GIVE(object_value(op_closure_new(ip->data, run->this, run->scope, run->called))); }

RARE_STEP(capture) {
    ((Closure *)POINTER(left))->variables[ip->number] = TAKE_RIGHT;
    return NEXT;
}

RARE_STEP(closure_from) { return GIVE(object_value(op_closure_from(callee_in(REGISTER_AT(ip->left))))); }

static Array *current_arguments(Activation *run, Ref *table) {
    Array *declared = array_new(run->code->fixed_count);
    for (int32_t index = 0; index < run->code->fixed_count; index++) {
        Value value =
            table ? op_variable_get(table, run->code->variable_names[index]) : value_deref(run->registers[index]);
        array_push(declared, value.tag == TAG_UNDEF ? NULL_VALUE : value_retain(value));
    }
    return op_extra_arguments(run->frame, declared);
}

// func_get_args() and its kin. `left` is the position, and `right` the table if there is one.
RARE_STEP(arguments) {
    if (ip->mode == ARGUMENTS_COUNT) return GIVE(int_value(run->frame->count));
    Array *all = current_arguments(run, run->code->table_register < 0 ? NULL : POINTER(right));
    if (ip->mode == ARGUMENTS_ALL) return GIVE(array_value(all));
    int64_t position = op_to_int(READ(left), ip->site);
    Value found = value_retain(array_get_int(all, position));
    array_release(all);
    current_site = ip->site;
    if (position < 0)
        throw_error(&class_ValueError, "func_get_arg(): Argument #1 ($position) must be greater than or equal to 0");
    else if (found.tag == TAG_UNDEF)
        throw_error(&class_Error, "func_get_arg(): Argument #1 ($position) must be less than the number of the "
                                  "arguments passed to the currently executed function");
    return GIVE(found);
}

// Sets the parameter `number`, which is at `to`.
RARE_STEP(verify_default) { return GIVE(op_verify_argument(TAKE_LEFT, 0, run->function, ip->number, ip->site)); }

// In place. `number` has the tags that need no check.
RARE_STEP(verify_return) {
    Value *slot = REGISTER_AT(ip->left), value = *slot;
    slot->tag = TAG_NULL;
    *slot = op_verify_return(value, ip->number, run->function, run->called, ip->site);
    return NEXT;
}

static const Instruction *suspend(Activation *run, Generator *generator, const Instruction *ip) {
    op_generator_suspend(generator, ip + 1 - run->code->instructions, run->code->register_count);
    return &leave_instruction;
}

// The registers move into the generator, which the function returns.
RARE_STEP(start_generator) {
    int32_t count = run->code->register_count;
    // A copy of the arguments would keep a value alive after its parameter is assigned.
    bool lends_slots = run->frame->args == run->registers;
    Generator *generator = (Generator *)op_generator_new(run->function, run->frame->context, activation_resume, count,
                                                         lends_slots ? NULL : run->frame);
    if (lends_slots) {
        generator->lends_slots = true;
        generator->frame.args = generator->slots;
        generator->frame.count = run->frame->count;
    }
    for (int32_t index = 0; index < count; index++) {
        generator->slots[index] = run->registers[index];
        run->registers[index].tag = TAG_UNDEF;
    }
    run->result = object_value((Object *)generator);
    return suspend(run, generator, ip);
}

RARE_STEP(yield) {
    Value value = TAKE_RIGHT, key = TAKE_LEFT;
    op_yield(run->generator, key, value, ip->site);
    return suspend(run, run->generator, ip);
}

RARE_STEP(yield_from) {
    op_yield_from(run->generator, TAKE_RIGHT, ip->site);
    return suspend(run, run->generator, ip);
}

// Where a generator goes on, perhaps with an exception.
RARE_STEP(receive) {
    Value received = op_generator_received(run->generator);
    if (ip->to == NO_RESULT) value_release(received);
    else *REGISTER_AT(ip->to) = received;
    return NEXT;
}
