// The rare steps on variables, elements and properties, whose fields are as in place_steps.h.
#include "steps.h"

static void report_absence(const Instruction *ip, String *name, int absence) {
    current_site = ip->site;
    if (absence == ABSENT_WARNS) op_undefined_variable(name, ip->site);
    else if (absence == ABSENT_GLOBAL_WARNS) raise_error(E_WARNING, "Undefined global variable $%s", name->data);
    else if (absence >= ABSENT_KEY_WAITS) op_undefined_defer(name, absence == ABSENT_KEY_WAITS, ip->site);
}

void warn_undefined_register(Activation *run, const Instruction *ip, int32_t operand, int absence) {
    report_absence(ip, run->code->variable_names[operand / sizeof(Value)], absence);
}

static bool names_this(String *name) { return string_equals(name, LITERAL("this")); }

Value variable_read_absent(Activation *run, const Instruction *ip, String *name) {
    if (ip->sense && run->this && names_this(name)) return object_value(object_retain(run->this));
    report_absence(ip, name, ip->mode);
    return ip->mode == ABSENT_STAYS ? UNDEF_VALUE : NULL_VALUE;
}

Value *variable_slot_checked(const Instruction *ip, Ref *table, String *name) {
    int fetch = ip->mode;
    if (ip->sense && names_this(name)) op_throw_error(&class_Error, LITERAL("Cannot re-assign $this"), ip->site);
    if (ip->value && (fetch & FETCH_KIND) == FETCH_UPDATE && op_variable_get(table, name).tag == TAG_UNDEF) {
        report_absence(ip, name, ABSENT_GLOBAL_WARNS);
        fetch = FETCH_WRITE;
    }
    return pending_exception ? &failed_slot : op_variable_slot(table, name, fetch, ip->site);
}

void activation_finish_write(Activation *run, const Instruction *ip) {
    register_clear(&run->scratch, ip->site);
    run->scratch.tag = TAG_UNDEF;
    if (deferred_warnings) op_undefined_settle();
}

// The first `number` registers are the parameters and captures.
RARE_STEP(make_table) {
    Ref *table = op_variables_new();
    *REGISTER_AT(ip->to) = ref_value(table);
    for (int32_t index = 0; index < ip->number; index++) {
        if (run->registers[index].tag == TAG_UNDEF) continue;
        *op_variable_slot(table, run->code->variable_names[index], FETCH_WRITE, ip->site) =
            value_retain(run->registers[index]);
    }
    return ip + 1;
}

// What compact() looks in.
RARE_STEP(variables_with_this) {
    Value variables = value_retain(READ(left));
    if (run->this)
        array_set_string(array_own_slot(&variables), LITERAL("this"), object_value(object_retain(run->this)));
    return GIVE(variables);
}

// Leads to the variable `number`, and with `sense` jumps if it has been set.
RARE_STEP(static_variable) {
    Function *function = run->function;
    run->slot =
        (function->flags & IS_CLOSURE ? ((Closure *)run->frame->context)->variables : function->statics) + ip->number;
    return ip->sense && run->slot->tag != TAG_UNDEF ? jump(run, ip) : ip + 1;
}

RARE_STEP(reference) {
    Value reference = ref_value(op_slot_reference(CONTAINER(false)));
    *REGISTER_AT(ip->to) = reference;
    return FINISH_WRITE(0);
}

// In place. `data`, unless NULL, is the notice for a value that is none.
RARE_STEP(to_reference) {
    Value *slot = REGISTER_AT(ip->left);
    if (slot->tag != TAG_REF && ip->data) op_raise(E_NOTICE, ip->data, ip->site);
    *slot = ref_value(op_to_reference(*slot));
    return NEXT;
}

// Takes the reference that is to be bound, and gives its value as the result.
static Ref *take_reference(STEP_PARAMETERS) {
    Ref *ref = as_ref(TAKE_VALUE(ABSENT_WARNS));
    result_set(RESULT, ref->value);
    current_site = ip->site;
    return ref;
}

RARE_STEP(bind) {
    op_slot_bind(CONTAINER(false), take_reference(run, registers, ip));
    return NEXT;
}

RARE_STEP(unset) {
    register_clear(REGISTER_AT(ip->left), ip->site);
    REGISTER_AT(ip->left)->tag = TAG_UNDEF;
    return NEXT;
}

RARE_STEP(unset_variable) {
    current_site = ip->site;
    op_variable_unset(POINTER(left), POINTER(right));
    return FINISH_WRITE(CONSUMES_RIGHT);
}

RARE_STEP(element_empty) {
    Value container = READ_AS(left, ABSENT_IS_NULL), key = READ(right);
    return CONCLUDE(op_element_empty(container, key, ip->site));
}

// `isset` with `value`, else `empty`.
RARE_STEP(property_test) {
    Value object = READ_AS(left, ABSENT_IS_NULL);
    return CONCLUDE(ip->value ? op_property_isset(object, POINTER(right), CACHE, run->scope, ip->mode, ip->site)
                              : op_property_empty(object, POINTER(right), CACHE, run->scope, ip->mode, ip->site));
}

RARE_STEP(write_element) {
    Value *container = container_of(run, registers, ip, ip->mode == ACTION_UNSET, false),
          key = READ_AS(right, ABSENT_KEY_WAITS);
    if (ip->mode == ACTION_UNSET) op_element_unset(container, key, ip->site);
    else op_element_bind(container, key, take_reference(run, registers, ip), ip->site);
    return FINISH_WRITE(CONSUMES_RIGHT);
}

RARE_STEP(write_property) {
    Value object = written_object(run, registers, ip, false);
    if (ip->mode == ACTION_UNSET) op_property_unset(object, POINTER(right), run->scope, ip->site);
    else op_property_bind(object, POINTER(right), run->scope, take_reference(run, registers, ip), ip->site);
    return FINISH_WRITE(CONSUMES_RIGHT);
}

RARE_STEP(static_property) {
    return GIVE(op_static_property(POINTER(left), POINTER(right), CACHE, run->scope, ip->mode, ip->site));
}

RARE_STEP(static_slot) {
    run->slot = op_static_property_slot(POINTER(left), POINTER(right), CACHE, run->scope, ip->mode, ip->site);
    RELEASE(CONSUMES_RIGHT);
    return NEXT;
}

RARE_STEP(write_static) {
    Class *class = POINTER(left);
    String *name = POINTER(right);
    if (ip->mode == ACTION_UNSET) op_static_property_unset(class, name, ip->site);
    else if (ip->mode == ACTION_BIND)
        op_static_property_bind(class, name, CACHE, run->scope, take_reference(run, registers, ip), ip->site);
    else if (ip->mode == ACTION_ASSIGN)
        op_static_property_assign(class, name, CACHE, run->scope, TAKE_VALUE(ABSENT_WARNS), RESULT, ip->site);
    else op_static_property_update(class, name, CACHE, run->scope, ip->mode, READ(value), RESULT, ip->site);
    return FINISH_WRITE(CONSUMES_RIGHT | CONSUMES_VALUE);
}
