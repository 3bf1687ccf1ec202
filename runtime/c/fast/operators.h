// The fast paths of operators: ints and floats that neither overflow nor warn.
#pragma once

Value arithmetic_slow(int64_t update, Value left, Value right, const Site *site);
Value bit_not_slow(Value value, const Site *site);
bool equal_slow(Value left, Value right, const Site *site);
bool identical_slow(Value left, Value right, const Site *site);
int64_t compare_slow(Value left, Value right, const Site *site);
int64_t to_int_slow(Value value, const Site *site);
double to_float_slow(Value value, const Site *site);
String *to_string_slow(Value value, const Site *site);
bool native_to_bool(Object *object);
COLD void warn_nan_coerced(const char *type, const Site *site);

FAST bool value_is_number(Value value) { return value.tag - TAG_INT <= TAG_FLOAT - TAG_INT; }
FAST double number_to_float(Value number) { return number.tag == TAG_INT ? (double)number.bits : as_float(number); }
FAST bool both_ints(Value left, Value right) { return likely(left.tag == TAG_INT) && likely(right.tag == TAG_INT); }
FAST bool both_numbers(Value left, Value right) { return value_is_number(left) && value_is_number(right); }
FAST bool float_fits_int(double number) { return number >= -0x1p63 && number < 0x1p63; }
FAST int64_t int_compare(int64_t left, int64_t right) { return (left > right) - (left < right); }
FAST int64_t float_compare(double left, double right) { return left == right ? 0 : left < right ? -1 : 1; }

// For a program in which no class overloads casts.
FAST bool plain_to_bool(Value value) {
    if (value.tag <= TAG_TRUE) return value.tag == TAG_TRUE;
    if (value.tag == TAG_INT) return value.bits != 0;
    if (value.tag == TAG_ARRAY) return as_array(value)->count != 0;
    if (value.tag == TAG_STRING) {
        String *string = as_string(value);
        return string->length > 1 || (string->length == 1 && string->data[0] != '0');
    }
    return value.tag != TAG_FLOAT || as_float(value) != 0;
}

FAST bool value_to_bool(Value value) {
    if (value.tag != TAG_OBJECT) return plain_to_bool(value);
    return likely(!as_object(value)->class->native) || native_to_bool(as_object(value));
}

FAST bool value_is_nan(Value value) { return unlikely(value.tag == TAG_FLOAT) && __builtin_isnan(as_float(value)); }

FAST bool op_to_bool(Value value, const Site *site) {
    if (value_is_nan(value)) warn_nan_coerced("bool", site);
    return value_to_bool(value);
}

FAST bool op_plain_to_bool(Value value, const Site *site) {
    if (value_is_nan(value)) warn_nan_coerced("bool", site);
    return plain_to_bool(value);
}

FAST int64_t op_to_int(Value value, const Site *site) {
    if (value.tag == TAG_INT) return value.bits;
    if (value.tag == TAG_FLOAT && likely(float_fits_int(as_float(value)))) return (int64_t)as_float(value);
    return to_int_slow(value, site);
}

FAST double op_to_float(Value value, const Site *site) {
    return value_is_number(value) ? number_to_float(value) : to_float_slow(value, site);
}

FAST String *op_to_string(Value value, const Site *site) {
    return likely(value.tag == TAG_STRING) ? string_retain(as_string(value)) : to_string_slow(value, site);
}

// A float becomes text at once, since the precision may change before the parts are joined.
FAST Value op_to_printable(Value value, const Site *site) {
    if (likely(value.tag <= TAG_STRING && value.tag != TAG_FLOAT)) return value_retain(value);
    return string_value(to_string_slow(value, site));
}

// The result of an operator on two ints, or UNDEF if it is no int or an error.
FAST Value int_update(int64_t update, int64_t left, int64_t right) {
    int64_t result;
    switch (update) {
    case UPDATE_ADD: return unlikely(__builtin_add_overflow(left, right, &result)) ? UNDEF_VALUE : int_value(result);
    case UPDATE_SUBTRACT:
        return unlikely(__builtin_sub_overflow(left, right, &result)) ? UNDEF_VALUE : int_value(result);
    case UPDATE_MULTIPLY: return unlikely(multiply_overflows(left, right, &result)) ? UNDEF_VALUE : int_value(result);
    case UPDATE_DIVIDE:
        if (unlikely(right <= 0)) return UNDEF_VALUE;
        return left % right == 0 ? int_value(left / right) : float_value((double)left / (double)right);
    case UPDATE_MODULO: return likely(right > 0) ? int_value(left % right) : UNDEF_VALUE;
    case UPDATE_SHIFT_LEFT: return likely((uint64_t)right < 64) ? int_value((uint64_t)left << right) : UNDEF_VALUE;
    case UPDATE_SHIFT_RIGHT: return likely((uint64_t)right < 64) ? int_value(left >> right) : UNDEF_VALUE;
    case UPDATE_BIT_AND: return int_value(left & right);
    case UPDATE_BIT_OR: return int_value(left | right);
    case UPDATE_BIT_XOR: return int_value(left ^ right);
    default: return UNDEF_VALUE;
    }
}

// The result of any operator that needs no more than a few instructions, or UNDEF.
FAST Value number_update(int64_t update, Value left, Value right) {
    if (update >= UPDATE_PRE_INCREMENT) {
        right = int_value(update == UPDATE_PRE_INCREMENT || update == UPDATE_POST_INCREMENT ? 1 : -1);
        return likely(left.tag == TAG_INT) ? int_update(UPDATE_ADD, left.bits, right.bits) : UNDEF_VALUE;
    }
    if (both_ints(left, right)) return int_update(update, left.bits, right.bits);
    if (update > UPDATE_DIVIDE || unlikely(!both_numbers(left, right))) return UNDEF_VALUE;
    double first = number_to_float(left), second = number_to_float(right);
    if (update == UPDATE_ADD) return float_value(first + second);
    if (update == UPDATE_SUBTRACT) return float_value(first - second);
    if (update == UPDATE_MULTIPLY) return float_value(first * second);
    return likely(second != 0) ? float_value(first / second) : UNDEF_VALUE;
}

FAST Value arithmetic(int64_t update, Value left, Value right, const Site *site) {
    Value result = number_update(update, left, right);
    return likely(result.tag != TAG_UNDEF) ? result : arithmetic_slow(update, left, right, site);
}

FAST Value op_add(Value left, Value right, const Site *site) { return arithmetic(UPDATE_ADD, left, right, site); }
FAST Value op_subtract(Value left, Value right, const Site *site) {
    return arithmetic(UPDATE_SUBTRACT, left, right, site);
}
FAST Value op_multiply(Value left, Value right, const Site *site) {
    return arithmetic(UPDATE_MULTIPLY, left, right, site);
}
FAST Value op_divide(Value left, Value right, const Site *site) { return arithmetic(UPDATE_DIVIDE, left, right, site); }

// In this range pow() may be off by 0.514 of a unit, so it agrees with a product that is not that close to a tie.
FAST bool square_is_certain(double number) {
    if (!(__builtin_fabs(number) > 0x1p-40 && __builtin_fabs(number) < 0x1p40)) return number == 0;
    uint64_t mantissa = (uint64_t)float_value(number).bits << 11 | 1ULL << 63;
    unsigned __int128 square = (unsigned __int128)mantissa * mantissa;
    uint64_t dropped = (uint64_t)(square >> (square >> 127 ? 69 : 68)) & 63; // in 64ths of a unit
    return dropped != 31 && dropped != 32;
}

FAST Value op_power(Value left, Value right, const Site *site) {
    if (right.tag == TAG_INT && right.bits == 2) {
        Value square = left.tag == TAG_FLOAT && !square_is_certain(as_float(left))
                           ? UNDEF_VALUE
                           : number_update(UPDATE_MULTIPLY, left, left);
        if (likely(square.tag != TAG_UNDEF)) return square;
    }
    return arithmetic_slow(UPDATE_POWER, left, right, site);
}

FAST Value op_modulo(Value left, Value right, const Site *site) { return arithmetic(UPDATE_MODULO, left, right, site); }
FAST Value op_shift_left(Value left, Value right, const Site *site) {
    return arithmetic(UPDATE_SHIFT_LEFT, left, right, site);
}
FAST Value op_shift_right(Value left, Value right, const Site *site) {
    return arithmetic(UPDATE_SHIFT_RIGHT, left, right, site);
}
FAST Value op_bit_and(Value left, Value right, const Site *site) {
    return arithmetic(UPDATE_BIT_AND, left, right, site);
}
FAST Value op_bit_or(Value left, Value right, const Site *site) { return arithmetic(UPDATE_BIT_OR, left, right, site); }
FAST Value op_bit_xor(Value left, Value right, const Site *site) {
    return arithmetic(UPDATE_BIT_XOR, left, right, site);
}
FAST Value op_increment(Value value, const Site *site) { return arithmetic(UPDATE_PRE_INCREMENT, value, value, site); }
FAST Value op_decrement(Value value, const Site *site) { return arithmetic(UPDATE_PRE_DECREMENT, value, value, site); }

FAST Value op_bit_not(Value value, const Site *site) {
    return likely(value.tag == TAG_INT) ? int_value(~value.bits) : bit_not_slow(value, site);
}

// Whether digits or not, single bytes are ordered as bytes.
FAST bool both_bytes(Value left, Value right) {
    return left.tag == TAG_STRING && right.tag == TAG_STRING && as_string(left)->length == 1 &&
           as_string(right)->length == 1;
}

FAST uint8_t first_byte(Value string) { return as_string(string)->data[0]; }

FAST bool op_equal(Value left, Value right, const Site *site) {
    if (both_ints(left, right)) return left.bits == right.bits;
    if (left.tag == TAG_FLOAT && value_is_number(right)) return as_float(left) == number_to_float(right);
    // No numeric string starts with a byte above '9'.
    if (left.tag == TAG_STRING && right.tag == TAG_STRING && first_byte(right) > '9')
        return string_equals(as_string(left), as_string(right));
    if (both_bytes(left, right)) return first_byte(left) == first_byte(right);
    return equal_slow(left, right, site);
}

FAST bool op_identical(Value left, Value right, const Site *site) {
    if (left.tag != right.tag) return false;
    if (right.tag < TAG_INT) return true;
    if (right.tag == TAG_STRING) return string_equals(as_string(left), as_string(right));
    if (right.tag == TAG_FLOAT || right.tag == TAG_ARRAY) return identical_slow(left, right, site);
    return left.bits == right.bits;
}

FAST bool op_less(Value left, Value right, const Site *site) {
    if (both_ints(left, right)) return left.bits < right.bits;
    if (both_numbers(left, right)) return number_to_float(left) < number_to_float(right);
    if (both_bytes(left, right)) return first_byte(left) < first_byte(right);
    return compare_slow(left, right, site) < 0;
}

FAST bool op_less_or_equal(Value left, Value right, const Site *site) {
    if (both_ints(left, right)) return left.bits <= right.bits;
    if (both_numbers(left, right)) return number_to_float(left) <= number_to_float(right);
    if (both_bytes(left, right)) return first_byte(left) <= first_byte(right);
    return compare_slow(left, right, site) <= 0;
}

FAST int64_t op_compare(Value left, Value right, const Site *site) {
    if (both_ints(left, right)) return int_compare(left.bits, right.bits);
    if (left.tag == TAG_FLOAT && right.tag == TAG_FLOAT) return float_compare(as_float(left), as_float(right));
    return compare_slow(left, right, site);
}
