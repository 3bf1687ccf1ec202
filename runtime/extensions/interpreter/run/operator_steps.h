// The frequent steps on values: `to = left OPERATOR right`, and tests.
#pragma once

#include "steps.h"

FREQUENT_STEP(copy) {
    *REGISTER_AT(ip->to) = value_retain(READ(left));
    return NEXT;
}

// Stands for `number` copies in a row.
FREQUENT_STEP(copy_constants) {
    for (const Instruction *end = ip + ip->number; ip < end; ip++)
        *REGISTER_AT(ip->to) = value_retain(*(const Value *)((const char *)ip + ip->left));
    return ip;
}

FREQUENT_STEP(move) {
    Value value = TAKE_LEFT;
    *REGISTER_AT(ip->to) = value;
    return ip + 1;
}

FREQUENT_STEP(free) {
    register_clear(REGISTER_AT(ip->left), ip->site);
    return NEXT;
}

// `mode` is an ABSENT_.
FREQUENT_STEP(peek) { return GIVE(value_retain(READ_AS(left, ip->mode))); }

// Sets the parameter `left` to the constant `right`, if it was not given.
FREQUENT_STEP(default) {
    Value *parameter = REGISTER_AT(ip->left);
    if (parameter->tag == TAG_UNDEF) *parameter = value_retain(*OPERAND(right));
    return ip + 1;
}

INLINED const Instruction *calculate(STEP_PARAMETERS, int update) {
    Value result = number_update(update, value_load(OPERAND(left)), value_load(OPERAND(right)));
    if (unlikely(result.tag == TAG_UNDEF)) return step_arithmetic(run, registers, ip);
    *REGISTER_AT(ip->to) = result;
    return ip + 1;
}

FREQUENT_STEP(add) { return calculate(run, registers, ip, UPDATE_ADD); }
FREQUENT_STEP(subtract) { return calculate(run, registers, ip, UPDATE_SUBTRACT); }
FREQUENT_STEP(multiply) { return calculate(run, registers, ip, UPDATE_MULTIPLY); }
FREQUENT_STEP(divide) { return calculate(run, registers, ip, UPDATE_DIVIDE); }
FREQUENT_STEP(modulo) { return calculate(run, registers, ip, UPDATE_MODULO); }
FREQUENT_STEP(shift_left) { return calculate(run, registers, ip, UPDATE_SHIFT_LEFT); }
FREQUENT_STEP(shift_right) { return calculate(run, registers, ip, UPDATE_SHIFT_RIGHT); }
FREQUENT_STEP(bit_and) { return calculate(run, registers, ip, UPDATE_BIT_AND); }
FREQUENT_STEP(bit_or) { return calculate(run, registers, ip, UPDATE_BIT_OR); }
FREQUENT_STEP(bit_xor) { return calculate(run, registers, ip, UPDATE_BIT_XOR); }

// `left` is a register, and `immediate` repeats the constant `right`.
#define INT_OPERATOR(name, update)                                                                                     \
    FREQUENT_STEP(name##_int) {                                                                                        \
        Value result = number_update(UPDATE_##update, value_load(REGISTER_AT(ip->left)), int_value(ip->immediate));    \
        if (unlikely(result.tag == TAG_UNDEF)) return step_arithmetic(run, registers, ip);                             \
        *REGISTER_AT(ip->to) = result;                                                                                 \
        return ip + 1;                                                                                                 \
    }

INT_OPERATORS(INT_OPERATOR)

// A shift to the right, and the mask that the next instruction applies to its result.
FREQUENT_STEP(bit_field) {
    const Value *source = REGISTER_AT(ip->left);
    if (unlikely(source->tag != TAG_INT)) return step_arithmetic(run, registers, ip);
    *REGISTER_AT(ip->to) = int_value(source->bits >> ip->immediate & ip[1].immediate);
    return ip + 2;
}

INLINED bool is_joinable(Value value) { return value.tag == TAG_STRING || value.tag == TAG_INT; }

// A temporary on the left grows in place.
FREQUENT_STEP(concat) {
    Value left = value_load(OPERAND(left)), right = value_load(OPERAND(right));
    if (unlikely(!is_joinable(left) || !is_joinable(right))) return step_arithmetic(run, registers, ip);
    if (!(ip->flags & CONSUMES_LEFT) || left.tag != TAG_STRING) return GIVE(string_value(op_concat_two(left, right)));
    REGISTER_AT(ip->left)->tag = TAG_NULL;
    return GIVE(string_value(op_append(as_string(left), right)));
}

// count() or strlen(). `mode` is the tag that it handles, and `data` the Function for any other.
FREQUENT_STEP(length) {
    Value value = READ(left);
    if (likely(value.tag == ip->mode))
        return GIVE(int_value(value.tag == TAG_ARRAY ? as_array(value)->count : as_string(value)->length));
    current_site = ip->site;
    return GIVE(callee_call(callee_of(ip->data, NULL), 1, &value));
}

FREQUENT_STEP(jump) { return jump(run, ip); }

FREQUENT_STEP(truth) {
    uint64_t tag = OPERAND(left)->tag;
    if (likely(tag - TAG_NULL <= TAG_TRUE - TAG_NULL)) return decide(run, registers, ip, tag == TAG_TRUE);
    return CONCLUDE(op_to_bool(READ(left), ip->site));
}

// `number` has a bit for each tag, and `mode` is an ABSENT_.
FREQUENT_STEP(has_tag) {
    uint64_t tag = ip->mode == ABSENT_STAYS ? OPERAND(left)->tag : READ_AS(left, ip->mode).tag;
    return CONCLUDE(ip->number >> tag & 1);
}

#define COMPARISON(name, operator)                                                                                     \
    FREQUENT_STEP(name) {                                                                                              \
        const Value *first = OPERAND(left), *second = OPERAND(right);                                                  \
        if (first->tag == TAG_INT && second->tag == TAG_INT)                                                           \
            return decide(run, registers, ip, first->bits operator second->bits);                                      \
        Value left = READ(left), right = READ(right);                                                                  \
        return CONCLUDE(op_##name(left, right, ip->site));                                                             \
    }

COMPARISON(equal, ==)
COMPARISON(identical, ==)
COMPARISON(less, <)
COMPARISON(less_or_equal, <=)

FREQUENT_STEP(instance_of) { return CONCLUDE(op_instance_of_named(READ(left), ip->data)); }

FREQUENT_STEP(constant) {
    *REGISTER_AT(ip->to) = value_retain(op_constant(ip->data, ip->site));
    return NEXT;
}

FREQUENT_STEP(class_named) {
    *REGISTER_AT(ip->to) = int_value((int64_t)op_class_named(ip->data, ip->site));
    return NEXT;
}

// `left::right`. With `mode`, an error names the class `self`.
FREQUENT_STEP(class_constant) {
    Class *class = POINTER(left);
    String *name = POINTER(right);
    if (unlikely(ip->mode) && !names_find(&class->constants, name)) {
        current_site = ip->site;
        throw_error(&class_Error, "Undefined constant self::%s", name->data);
        return NEXT;
    }
    return GIVE(value_retain(op_class_constant(class, name, CACHE, run->scope, ip->site)));
}
