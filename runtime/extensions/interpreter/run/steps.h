// What the steps, which carry out the instructions, have in common. Each gives the instruction to run next.
//
// A step that throws need not consume its operands, since unwinding releases every temporary.
#pragma once

#include "bytecode.h"
#include "core/offsets.h"

// One run of a function, or one resumption of a generator.
typedef struct {
    const Code *code;
    Function *function;
    Value *registers;
    Object *this;
    Class *scope, *called;
    char *caches;
    Frame *frame;
    Generator *generator;
    Value *slot;   // what the last step of a write led to
    Value scratch; // see elements.h
    Value result;  // UNDEF if it threw, or was suspended
} Activation;

#define STEP_PARAMETERS                                                                                                \
    __attribute__((unused)) Activation *run, __attribute__((unused)) char *registers, const Instruction *ip
#define FREQUENT_STEP(name) INLINED const Instruction *step_##name(STEP_PARAMETERS)
#define RARE_STEP(name) const Instruction *step_##name(STEP_PARAMETERS)
#define DECLARE_STEP(name) RARE_STEP(name);
RARE_OPCODES(DECLARE_STEP)

extern const Instruction leave_instruction;

void activation_execute(Activation *run, const Instruction *start);
void activation_resume(Generator *generator, void *context, int64_t state, Value *slots);
COLD const Instruction *activation_unwind(Activation *run, const Instruction *ip);
void activation_finish_write(Activation *run, const Instruction *ip);
COLD void warn_undefined_register(Activation *run, const Instruction *ip, int32_t operand, int absence);

#define REGISTER_AT(offset) ((Value *)(registers + (offset)))
#define OPERAND(field) ((Value *)((ip->field < 0 ? (char *)ip : registers) + ip->field))
#define CACHE (ip->number == NO_CACHE ? NULL : (Cache *)(run->caches + ip->number))
#define POINTER(field) ((void *)OPERAND(field)->bits)
#define RESULT (ip->to == NO_RESULT ? NULL : REGISTER_AT(ip->to))
#define NEXT (unlikely(pending_exception) ? activation_unwind(run, ip) : ip + 1)

// Word by word, as they were most likely just written: a wider load would wait for both stores.
INLINED Value value_load(const Value *slot) {
    Value value = {slot->bits, slot->tag};
    __asm__("" : "+r"(value.bits), "+r"(value.tag));
    return value;
}

// A constant may be UNDEF, for the `[]` of a write and the end of a body.
INLINED BORROWED Value operand_read(Activation *run, const Instruction *ip, Value *slot, int32_t operand, int absence) {
    Value value = value_load(slot);
    if (likely(value_is_plain(value))) return value;
    if (value.tag == TAG_REF) return as_ref(value)->value;
    if (operand < 0 || absence == ABSENT_STAYS) return value;
    if (absence != ABSENT_IS_NULL) warn_undefined_register(run, ip, operand, absence);
    return NULL_VALUE;
}

// From a temporary it takes a reference as it is.
INLINED Value operand_take(Activation *run, const Instruction *ip, Value *slot, int32_t operand, int consumes,
                           int absence) {
    if (!(ip->flags & consumes)) return value_retain(operand_read(run, ip, slot, operand, absence));
    Value value = value_load(slot);
    slot->tag = TAG_NULL;
    return value;
}

INLINED void register_clear(Value *slot, const Site *site) {
    if (slot->tag < TAG_STRING) return;
    Value value = value_load(slot);
    slot->tag = TAG_UNDEF;
    value_release_at(value, site);
}

INLINED void operands_release(char *registers, const Instruction *ip, int which) {
    if (ip->flags & which & CONSUMES_RIGHT) register_clear(REGISTER_AT(ip->right), ip->site);
    if (ip->flags & which & CONSUMES_LEFT) register_clear(REGISTER_AT(ip->left), ip->site);
    if (ip->flags & which & CONSUMES_VALUE) register_clear(REGISTER_AT(ip->value), ip->site);
}

#define READ_AS(field, absence) operand_read(run, ip, OPERAND(field), ip->field, absence)
#define READ(field) READ_AS(field, ABSENT_WARNS)
#define TAKE_LEFT operand_take(run, ip, OPERAND(left), ip->left, CONSUMES_LEFT, ABSENT_WARNS)
#define TAKE_RIGHT operand_take(run, ip, OPERAND(right), ip->right, CONSUMES_RIGHT, ABSENT_WARNS)
#define TAKE_VALUE(absence) operand_take(run, ip, OPERAND(value), ip->value, CONSUMES_VALUE, absence)
#define RELEASE(which) operands_release(registers, ip, which)

enum { CONSUMES_BOTH = CONSUMES_LEFT | CONSUMES_RIGHT };

INLINED const Instruction *give(Activation *run, char *registers, const Instruction *ip, OWNED Value result) {
    RELEASE(CONSUMES_BOTH);
    *REGISTER_AT(ip->to) = result;
    return NEXT;
}

// A pointer is NULL if what made it threw.
#define GIVE(result) give(run, registers, ip, result)
#define GIVE_COUNTED(kind, pointer)                                                                                    \
    ({                                                                                                                 \
        __auto_type made = (pointer);                                                                                  \
        GIVE(made ? kind##_value(made) : NULL_VALUE);                                                                  \
    })
#define GIVE_POINTER(pointer) GIVE(int_value((int64_t)(pointer)))

// Every loop takes a jump, so this is where signals get in.
INLINED const Instruction *jump(Activation *run, const Instruction *ip) {
    if (unlikely(interrupt_is_pending) && !interrupt_handle(ip->site)) return activation_unwind(run, ip);
    return (const Instruction *)((const char *)ip + ip->to);
}

INLINED const Instruction *decide(Activation *run, char *registers, const Instruction *ip, bool outcome) {
    if (outcome == ip->sense) return jump(run, ip);
    if (ip->sense & SENSE_STORES) REGISTER_AT(ip->to)->tag = outcome == (ip->sense & 1) ? TAG_TRUE : TAG_FALSE;
    return ip + 1;
}

INLINED const Instruction *conclude(Activation *run, char *registers, const Instruction *ip, bool outcome) {
    RELEASE(CONSUMES_BOTH);
    return unlikely(pending_exception) ? activation_unwind(run, ip) : decide(run, registers, ip, outcome);
}

#define CONCLUDE(outcome) conclude(run, registers, ip, outcome)

// The slot that a step of a write starts from. `warns` is for one that needs the variable's old value.
INLINED Value *container_of(Activation *run, char *registers, const Instruction *ip, bool warns, bool creates) {
    if (ip->flags & FROM_SLOT) return run->slot;
    Value *slot = REGISTER_AT(ip->left);
    if (unlikely(slot->tag == TAG_UNDEF) && warns) {
        warn_undefined_register(run, ip, ip->left, ABSENT_WARNS);
        if (creates) slot->tag = TAG_NULL;
    }
    return slot;
}

INLINED BORROWED Value written_object(Activation *run, char *registers, const Instruction *ip, bool warns) {
    Value object = value_deref(value_load(container_of(run, registers, ip, warns, false)));
    return unlikely(object.tag == TAG_UNDEF) ? NULL_VALUE : object;
}

INLINED const Instruction *finish_write(Activation *run, char *registers, const Instruction *ip, int which) {
    RELEASE(which);
    if (unlikely(deferred_warnings | run->scratch.tag)) activation_finish_write(run, ip);
    return NEXT;
}

#define CONTAINER(warns) container_of(run, registers, ip, warns, true)
#define FINISH_WRITE(which) finish_write(run, registers, ip, which)

// The context is counted while it is an object.
INLINED const Instruction *give_callee(Activation *run, char *registers, const Instruction *ip, Callee callee,
                                       bool is_held) {
    Value *target = REGISTER_AT(ip->to), context = {(int64_t)callee_context(callee), is_held ? TAG_OBJECT : TAG_INT};
    value_retain(context);
    RELEASE(CONSUMES_BOTH);
    target[0] = context;
    target[1] = int_value((int64_t)callee_function(callee));
    return NEXT;
}

INLINED Callee callee_in(const Value *first) { return callee_of((Function *)first[1].bits, (void *)first[0].bits); }

INLINED const Instruction *finish_call(Activation *run, char *registers, const Instruction *ip, OWNED Value result) {
    if (ip->mode >= RESULT_UNUSED) value_release_at(result, ip->site);
    else if (unlikely(result.tag == TAG_REF) && ip->mode == RESULT_VALUE) result = dereference_owned(result);
    register_clear(REGISTER_AT(ip->left), ip->site);
    if (ip->mode < RESULT_UNUSED) *REGISTER_AT(ip->to) = result;
    return NEXT;
}

// Throws if the callee needs a reference there, and the argument is none.
void argument_require_reference(Callee callee, Value argument, int64_t index, String *name, const Site *site);
Value variable_read_absent(Activation *run, const Instruction *ip, String *name);
Value *variable_slot_checked(const Instruction *ip, Ref *table, String *name);
