// The array and math builtins that are smaller than a call.
#pragma once

int64_t count_slow(Value value, int64_t mode);
bool key_exists_slow(Value key, Array *array);
int64_t array_position_of(Array *array, Value needle, bool strict, int64_t start); // or -1
Value array_pop_slow(Ref *array);
COLD int64_t intdiv_slow(int64_t dividend, int64_t divisor);

FAST int64_t php_count(Value value, int64_t mode) {
    return likely(value.tag == TAG_ARRAY && mode == 0) ? as_array(value)->count : count_slow(value, mode);
}

FAST bool php_array_key_exists(Value key, Array *array) {
    if (key.tag == TAG_STRING) return array_get_text(array, as_string(key)).tag != TAG_UNDEF;
    return likely(key.tag == TAG_INT) ? array_get_int(array, key.bits).tag != TAG_UNDEF : key_exists_slow(key, array);
}

FAST bool php_in_array(Value needle, Array *haystack, bool strict) {
    return array_position_of(haystack, needle, strict, 0) >= 0;
}

FAST Value php_array_pop(Ref *reference) {
    Array *array = as_array(reference->value);
    if (unlikely(array->refcount != 1 || !array_is_flat(array) || array->count == 0 || array->next_index > 0))
        return array_pop_slow(reference);
    Value last = array_raw_at(array, array->used - 1);
    if (unlikely(last.tag == TAG_REF)) return array_pop_slow(reference);
    array_set_length(array, array->used - 1);
    array->pointer = 0;
    array->next_index = 0;
    return last;
}

FAST int64_t php_intdiv(int64_t dividend, int64_t divisor) {
    return likely(divisor > 0) ? dividend / divisor : intdiv_slow(dividend, divisor);
}

FAST Value php_abs(Value number) {
    if (number.tag == TAG_INT && likely(number.bits != INT64_MIN))
        return int_value(number.bits < 0 ? -number.bits : number.bits);
    return float_value(__builtin_fabs(number_to_float(number)));
}

FAST double php_floor(Value number) {
    return number.tag == TAG_INT ? (double)number.bits : __builtin_floor(as_float(number));
}
FAST double php_ceil(Value number) {
    return number.tag == TAG_INT ? (double)number.bits : __builtin_ceil(as_float(number));
}
FAST double php_sqrt(double number) { return __builtin_sqrt(number); }
FAST double php_fdiv(double dividend, double divisor) { return dividend / divisor; }
FAST double php_deg2rad(double degrees) { return degrees / 180 * 3.141592653589793; }
FAST double php_rad2deg(double radians) { return radians / 3.141592653589793 * 180; }
FAST bool php_is_nan(double number) { return __builtin_isnan(number); }
FAST bool php_is_finite(double number) { return __builtin_isfinite(number); }
FAST bool php_is_infinite(double number) { return __builtin_isinf(number); }
FAST Value php_pow(Value base, Value exponent) { return op_power(base, exponent, current_site); }

FAST bool is_enum_case(Value value) { return value.tag == TAG_OBJECT && as_object(value)->class->flags & IS_ENUM; }

FAST bool php_is_null(Value value) { return value.tag == TAG_NULL; }
FAST bool php_is_bool(Value value) { return value.tag == TAG_FALSE || value.tag == TAG_TRUE; }
FAST bool php_is_int(Value value) { return value.tag == TAG_INT; }
FAST bool php_is_float(Value value) { return value.tag == TAG_FLOAT; }
FAST bool php_is_string(Value value) { return value.tag == TAG_STRING; }
FAST bool php_is_array(Value value) { return value.tag == TAG_ARRAY; }
FAST bool php_is_object(Value value) { return value.tag == TAG_OBJECT; }
FAST bool php_is_scalar(Value value) { return value.tag >= TAG_FALSE && value.tag <= TAG_STRING; }
FAST bool php_array_is_list(Array *array) { return array_is_flat(array) || array_is_list(array); }
