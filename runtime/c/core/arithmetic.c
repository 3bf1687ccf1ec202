// Arithmetic, bitwise operators, increments and decrements on any operands.
#include "overloads.h"

#include <math.h>
#include <string.h>

static COLD Value fail(Class *class, const char *message) {
    throw_error(class, "%s", message);
    return NULL_VALUE;
}

static COLD Value unsupported_operands(int64_t update, Value left, Value right) {
    static const char symbols[][3] = {"+", "-", "*", "/", "**", "%", "<<", ">>", "&", "|", "^"};
    if (!pending_exception)
        throw_error(&class_TypeError, "Unsupported operand types: %s %s %s", value_type_name(left), symbols[update],
                    value_type_name(right));
    return NULL_VALUE;
}

// These two give UNDEF for an operand that is not supported, or whose warning threw.
static Value operand_to_number(Value operand) {
    if (value_is_number(operand)) return operand;
    if (operand.tag <= TAG_TRUE) return int_value(operand.tag == TAG_TRUE);
    if (operand.tag == TAG_OBJECT) {
        Value number = overloaded_cast(as_object(operand), CAST_NUMBER);
        return pending_exception ? UNDEF_VALUE : number;
    }
    if (operand.tag != TAG_STRING) return UNDEF_VALUE;
    bool whole;
    Value number = string_to_number(as_string(operand)->data, as_string(operand)->length, &whole);
    if (whole || number.tag == TAG_UNDEF) return number;
    raise_error(E_WARNING, "A non-numeric value encountered");
    return pending_exception ? UNDEF_VALUE : number;
}

static Value operand_to_int(Value operand) {
    if (operand.tag == TAG_OBJECT) {
        Value number = overloaded_cast(as_object(operand), CAST_INT);
        return pending_exception ? UNDEF_VALUE : number;
    }
    Value number = operand_to_number(operand);
    if (number.tag != TAG_FLOAT) return number;
    int64_t result;
    if (operand.tag == TAG_FLOAT) {
        result = float_to_int_implicitly(as_float(number));
    } else {
        result = string_to_int(as_string(operand));
        if ((double)result != as_float(number))
            raise_error(E_DEPRECATED, "Implicit conversion from float-string \"%s\" to int loses precision",
                        as_string(operand)->data);
    }
    return pending_exception ? UNDEF_VALUE : int_value(result);
}

// What the class of `operand`, which is one of the sides, makes of the operator; or UNDEF.
static Value operate(Value operand, int64_t update, Value left, Value right) {
    const Overloads *overloads = operand.tag == TAG_OBJECT ? overloads_of(as_object(operand)) : NULL;
    return overloads && overloads->operate ? overloads->operate(update, left, right) : UNDEF_VALUE;
}

// By squaring. From the step that overflows on, the rest is done in floats.
static Value int_power(int64_t base, int64_t exponent) {
    int64_t result = 1, product;
    while (exponent) {
        if (exponent & 1) {
            exponent--;
            if (__builtin_mul_overflow(result, base, &product))
                return float_value((double)result * (double)base * pow((double)base, (double)exponent));
            result = product;
        } else {
            exponent /= 2;
            if (__builtin_mul_overflow(base, base, &product))
                return float_value((double)result * pow((double)base * (double)base, (double)exponent));
            base = product;
        }
    }
    return int_value(result);
}

static Value compute_numbers(int64_t update, Value left, Value right) {
    double first = number_to_float(left), second = number_to_float(right);
    if (update == UPDATE_POWER) {
        if (both_ints(left, right) && right.bits >= 0) return int_power(left.bits, right.bits);
        if (first == 0 && second < 0) raise_error(E_DEPRECATED, "Power of base 0 and negative exponent is deprecated");
        return float_value(pow(first, second));
    }
    if (update == UPDATE_DIVIDE && second == 0) return fail(&class_DivisionByZeroError, "Division by zero");
    if (both_ints(left, right)) {
        if (update == UPDATE_DIVIDE && right.bits == -1) return compute_numbers(UPDATE_MULTIPLY, left, right);
        if (update == UPDATE_DIVIDE && left.bits % right.bits == 0) return int_value(left.bits / right.bits);
        Value exact = int_update(update, left.bits, right.bits);
        if (exact.tag != TAG_UNDEF) return exact;
    }
    return number_update(update, float_value(first), float_value(second));
}

static Value compute_ints(int64_t update, int64_t left, int64_t right) {
    Value result = int_update(update, left, right);
    if (result.tag != TAG_UNDEF) return result;
    if (update == UPDATE_MODULO) {
        if (right == 0) return fail(&class_DivisionByZeroError, "Modulo by zero");
        return int_value(right == -1 ? 0 : left % right);
    }
    if (right < 0) return fail(&class_ArithmeticError, "Bit shift by negative number");
    return int_value(update == UPDATE_SHIFT_RIGHT && left < 0 ? -1 : 0);
}

static Value combine_bytes(int64_t update, String *left, String *right) {
    String *longer = left->length >= right->length ? left : right, *shorter = longer == left ? right : left;
    String *result = string_allocate(update == UPDATE_BIT_OR ? longer->length : shorter->length);
    for (int64_t index = 0; index < shorter->length; index++) {
        char first = left->data[index], second = right->data[index];
        result->data[index] = update == UPDATE_BIT_AND  ? first & second
                              : update == UPDATE_BIT_OR ? first | second
                                                        : first ^ second;
    }
    memcpy(result->data + shorter->length, longer->data + shorter->length, (size_t)(result->length - shorter->length));
    return string_value(result);
}

static Value add_arrays(Array *left, Array *right) {
    if (right->count == 0) return array_value(array_retain(left));
    Array *sum = array_copy(left);
    array_union(sum, right);
    return array_value(sum);
}

// As `++` does to text that is not numeric.
static String *string_increment(String *string) {
    String *result = string_resize(string_retain(string), string->length);
    for (char *byte = result->data + result->length - 1; byte >= result->data; byte--) {
        if (*byte == 'z' || *byte == 'Z' || *byte == '9') {
            *byte -= *byte == '9' ? 9 : 25;
            continue;
        }
        if ((unsigned char)((*byte | 32) - 'a') < 26 || (unsigned char)(*byte - '0') < 10) ++*byte;
        return result;
    }
    bool numeral = result->length == 0 || result->data[0] == '0';
    String *carried =
        op_concat_two(string_value(string_of_byte(numeral ? '1' : result->data[0])), string_value(result));
    string_release(result);
    return carried;
}

// The operand is held, since an error handler may overwrite the variable.
static Value step_text(String *text, bool up) {
    Value result = string_value(string_retain(text));
    if (up) raise_error(E_DEPRECATED, "Increment on non-numeric string is deprecated, use str_increment() instead");
    else if (text->length == 0) raise_error(E_DEPRECATED, "Decrement on empty string is deprecated as non-numeric");
    else raise_error(E_DEPRECATED, "Decrement on non-numeric string has no effect and is deprecated");
    if (pending_exception || (!up && text->length)) return result;
    result = up ? string_value(string_increment(text)) : int_value(-1);
    string_release(text);
    return result;
}

static Value step(Value value, bool up) {
    if (value.tag == TAG_OBJECT) {
        Value result = operate(value, up ? UPDATE_ADD : UPDATE_SUBTRACT, value, int_value(1));
        if (result.tag != TAG_UNDEF) return result;
        Value number = operand_to_number(value);
        if (pending_exception) return NULL_VALUE;
        if (number.tag != TAG_UNDEF) value = number;
    }
    if (value.tag == TAG_STRING) {
        bool whole;
        Value number = string_to_number(as_string(value)->data, as_string(value)->length, &whole);
        if (!whole) return step_text(as_string(value), up);
        value = number;
    }
    if (value_is_number(value)) return compute_numbers(UPDATE_ADD, value, int_value(up ? 1 : -1));
    if (value.tag <= TAG_NULL && up) return int_value(1);
    if (value.tag <= TAG_TRUE)
        raise_error(E_WARNING, "%s on type %s has no effect, this will change in the next major version of PHP",
                    up ? "Increment" : "Decrement", value_type_name(value));
    else throw_error(&class_TypeError, "Cannot %s %s", up ? "increment" : "decrement", value_type_name(value));
    return value.tag <= TAG_TRUE ? value : NULL_VALUE;
}

static Value concatenate(Value left, Value right) {
    String *first = value_to_string(left);
    Value second = pending_exception ? NULL_VALUE : op_to_printable(right, current_site);
    Value result = string_value(op_append(first, second));
    value_release(second);
    return result;
}

static Value compute(int64_t update, Value left, Value right) {
    if (update == UPDATE_CONCAT) return concatenate(left, right);
    if (left.tag == TAG_ARRAY && right.tag == TAG_ARRAY && update == UPDATE_ADD)
        return add_arrays(as_array(left), as_array(right));
    if (left.tag == TAG_STRING && right.tag == TAG_STRING && update >= UPDATE_BIT_AND)
        return combine_bytes(update, as_string(left), as_string(right));
    Value overloaded = operate(left, update, left, right);
    if (overloaded.tag == TAG_UNDEF) overloaded = operate(right, update, left, right);
    if (overloaded.tag != TAG_UNDEF) return overloaded;
    bool on_ints = update >= UPDATE_MODULO;
    Value first = on_ints ? operand_to_int(left) : operand_to_number(left);
    if (first.tag == TAG_UNDEF) return unsupported_operands(update, left, right);
    Value second = on_ints ? operand_to_int(right) : operand_to_number(right);
    if (second.tag == TAG_UNDEF) return unsupported_operands(update, left, right);
    return on_ints ? compute_ints(update, first.bits, second.bits) : compute_numbers(update, first, second);
}

// A numeric string as its number, and anything else as it is.
static inline Value quiet_number(Value operand) {
    if (operand.tag >= TAG_NULL && operand.tag <= TAG_TRUE) return int_value(operand.tag == TAG_TRUE);
    if (operand.tag != TAG_STRING) return operand;
    bool whole;
    Value number = string_to_number(as_string(operand)->data, as_string(operand)->length, &whole);
    return whole ? number : operand;
}

Value value_update(int64_t update, Value left, Value right) {
    if (update >= UPDATE_PRE_INCREMENT)
        return step(left, update == UPDATE_PRE_INCREMENT || update == UPDATE_POST_INCREMENT);
    if (update <= UPDATE_POWER) {
        Value first = quiet_number(left), second = quiet_number(right);
        if (both_numbers(first, second)) return compute_numbers(update, first, second);
    }
    // A warning about one operand can run a handler that drops the other.
    Value result = compute(update, value_retain(left), value_retain(right));
    value_release(left);
    value_release(right);
    return result;
}

Value arithmetic_slow(int64_t update, Value left, Value right, const Site *site) {
    current_site = site;
    return value_update(update, left, right);
}

Value bit_not_slow(Value value, const Site *site) {
    current_site = site;
    if (value.tag == TAG_FLOAT) return int_value(~float_to_int_implicitly(as_float(value)));
    Value overloaded = operate(value, OPERATOR_BIT_NOT, value, NULL_VALUE);
    if (overloaded.tag != TAG_UNDEF) return overloaded;
    if (value.tag != TAG_STRING) {
        throw_error(&class_TypeError, "Cannot perform bitwise not on %s", value_given_name(value));
        return NULL_VALUE;
    }
    String *result = string_allocate(as_string(value)->length);
    for (int64_t index = 0; index < result->length; index++) result->data[index] = (char)~as_string(value)->data[index];
    return string_value(result);
}
