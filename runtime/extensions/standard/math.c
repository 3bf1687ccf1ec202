// Rounding, logarithms and conversions between bases. The C library has the other functions of floats.
#include "text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int64_t intdiv_slow(int64_t dividend, int64_t divisor) {
    if (divisor == 0) throw_error(&class_DivisionByZeroError, "Division by zero");
    else if (divisor != -1 || dividend != INT64_MIN) return dividend / divisor;
    else throw_error(&class_ArithmeticError, "Division of PHP_INT_MIN by -1 is not an integer");
    return 0;
}

double php_log(double number, double base) {
    if (base == M_E) return log(number);
    if (base == 2) return log2(number);
    if (base == 10) return log10(number);
    if (base <= 0) throw_argument_error(&class_ValueError, 2, "must be greater than 0");
    return base == 1 ? NAN : log(number) / log(base);
}

enum { HALF_UP = 1, HALF_DOWN, HALF_EVEN, HALF_ODD, CEILING, FLOOR, TOWARD_ZERO, AWAY_FROM_ZERO };

static int64_t rounding_mode(Value mode) {
    if (mode.tag != TAG_OBJECT) return mode.tag == TAG_INT ? mode.bits : HALF_UP;
    static const char *const names[] = {"HalfAwayFromZero", "HalfTowardsZero",  "HalfEven",    "HalfOdd",
                                        "PositiveInfinity", "NegativeInfinity", "TowardsZero", "AwayFromZero"};
    int64_t index = 0;
    while (strcmp(names[index], as_string(as_object(mode)->slots[ENUM_NAME])->data)) index++;
    return HALF_UP + index;
}

static inline double unscale(double scaled, double unit, int places) {
    return places > 0 ? scaled / unit : scaled * unit;
}

// The number is judged against the floats nearest to the decimal boundaries, so 0.285 counts as a half.
static bool rounds_away(double number, double whole, double unit, int places, int64_t mode) {
    double magnitude = fabs(number), boundary = unscale(mode <= HALF_ODD ? whole + 0.5 : whole, unit, places);
    if (mode == TOWARD_ZERO || (mode == CEILING && number < 0) || (mode == FLOOR && number > 0)) return false;
    if (magnitude != boundary) return magnitude > boundary;
    return mode == HALF_UP || mode == (fmod(whole, 2) == 0 ? HALF_ODD : HALF_EVEN);
}

static double round_to_places(double number, int places, int64_t mode) {
    static const double units[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                   1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (!isfinite(number) || number == 0) return number;
    bool unit_is_exact = abs(places) <= 22;
    double unit = unit_is_exact ? units[abs(places)] : pow(10, abs(places)), magnitude = fabs(number);
    double whole = floor(places >= 0 ? magnitude * unit : magnitude / unit);
    if (unscale(whole + 1, unit, places) == magnitude) whole++;
    if (whole >= 1e16) return number;
    whole += rounds_away(number, whole, unit, places, mode);
    if (likely(unit_is_exact)) return copysign(unscale(whole, unit, places), number);
    char text[40];
    snprintf(text, sizeof text, "%llde%d", (long long)whole, -places);
    double rounded = strtod(text, NULL);
    return isfinite(rounded) ? copysign(rounded, number) : number;
}

double php_round(Value number, int64_t precision, Value given_mode) {
    int64_t mode = rounding_mode(given_mode);
    if (mode < HALF_UP || mode > AWAY_FROM_ZERO) {
        throw_argument_error(&class_ValueError, 3, "must be a valid rounding mode (RoundingMode::*)");
        return 0;
    }
    if (number.tag == TAG_INT && precision >= 0) return (double)number.bits;
    return round_to_places(number_to_float(number), (int)larger(-INT32_MAX, smaller(precision, INT32_MAX)), mode);
}

static int digit_value(char digit) {
    return byte_is(digit, BYTE_DIGIT) ? digit - '0' : byte_is(digit, BYTE_ALPHA) ? byte_lower(digit) - 'a' + 10 : 36;
}

static Value read_in_base(String *text, int base) {
    const char *cursor = text->data, *end = string_end(text);
    while (cursor < end && byte_is(*cursor, BYTE_SPACE)) cursor++;
    while (cursor < end && byte_is(end[-1], BYTE_SPACE)) end--;
    char prefix = base == 16 ? 'x' : base == 8 ? 'o' : base == 2 ? 'b' : 0;
    if (prefix && end - cursor >= 2 && cursor[0] == '0' && byte_lower(cursor[1]) == prefix) cursor += 2;
    Value number = int_value(0);
    bool skipped = false;
    for (int64_t next; cursor < end; cursor++) {
        int digit = digit_value(*cursor);
        if (digit >= base) skipped = true;
        else if (number.tag == TAG_INT && !__builtin_mul_overflow(number.bits, base, &next) &&
                 !__builtin_add_overflow(next, digit, &next))
            number.bits = next;
        else number = float_value(number_to_float(number) * base + digit);
    }
    if (skipped)
        raise_error(E_DEPRECATED, "Invalid characters passed for attempted conversion, these have been ignored");
    return number;
}

static const char digit_names[] = "0123456789abcdefghijklmnopqrstuvwxyz";

static inline String *write_in_base(uint64_t number, unsigned base) {
    char text[64], *end = text + sizeof text, *start = end;
    do *--start = digit_names[number % base];
    while (number /= base);
    return string_new(start, end - start);
}

Value php_bindec(String *text) { return read_in_base(text, 2); }
Value php_octdec(String *text) { return read_in_base(text, 8); }
Value php_hexdec(String *text) { return read_in_base(text, 16); }
String *php_decbin(int64_t number) { return write_in_base((uint64_t)number, 2); }
String *php_decoct(int64_t number) { return write_in_base((uint64_t)number, 8); }
String *php_dechex(int64_t number) { return write_in_base((uint64_t)number, 16); }

String *php_base_convert(String *text, int64_t from_base, int64_t to_base) {
    if (from_base < 2 || from_base > 36) return REJECT_ARGUMENT(2, "must be between 2 and 36 (inclusive)");
    if (to_base < 2 || to_base > 36) return REJECT_ARGUMENT(3, "must be between 2 and 36 (inclusive)");
    Value number = read_in_base(text, (int)from_base);
    if (number.tag == TAG_INT) return write_in_base((uint64_t)number.bits, (unsigned)to_base);
    double rest = as_float(number);
    if (isinf(rest)) {
        throw_error(&class_ValueError, "An infinite value cannot be converted to base %d", (int)to_base);
        return NULL;
    }
    char digits[64], *end = digits + sizeof digits, *start = end;
    for (; start > digits && rest >= 1; rest = floor(rest / (double)to_base))
        *--start = digit_names[(int)fmod(rest, (double)to_base)];
    return string_new(start, end - start);
}

double php_sin(double number) { return sin(number); }
double php_cos(double number) { return cos(number); }
double php_tan(double number) { return tan(number); }
double php_asin(double number) { return asin(number); }
double php_acos(double number) { return acos(number); }
double php_atan(double number) { return atan(number); }
double php_sinh(double number) { return sinh(number); }
double php_cosh(double number) { return cosh(number); }
double php_tanh(double number) { return tanh(number); }
double php_asinh(double number) { return asinh(number); }
double php_acosh(double number) { return acosh(number); }
double php_atanh(double number) { return atanh(number); }
double php_exp(double number) { return exp(number); }
double php_expm1(double number) { return expm1(number); }
double php_log10(double number) { return log10(number); }
double php_log1p(double number) { return log1p(number); }
double php_atan2(double y, double x) { return atan2(y, x); }
double php_hypot(double x, double y) { return hypot(x, y); }
double php_fmod(double dividend, double divisor) { return fmod(dividend, divisor); }
double php_fpow(double base, double exponent) { return pow(base, exponent); }
