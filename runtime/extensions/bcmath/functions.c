// The bc functions.
#include "decimals.h"

static int64_t default_scale(void) {
    static int64_t revision = -1, scale;
    if (unlikely(revision != ini_revision)) revision = ini_revision, scale = ini_integer("bcmath.scale", 0);
    return scale;
}

typedef struct {
    Decimal numbers[3];
    int64_t scale;
} Arguments;

// The scale follows the numbers.
static bool read_arguments(Arguments *arguments, int count, String *const *texts, Value scale) {
    arguments->scale = scale.tag == TAG_INT ? scale.bits : default_scale();
    if (!decimal_check_scale(arguments->scale, count + 1)) return false;
    for (int index = 0; index < count; index++) {
        if (!decimal_read(&arguments->numbers[index], texts[index]->data))
            return REJECT_ARGUMENT(index + 1, "is not well-formed");
    }
    return true;
}

#define READ(scale, ...)                                                                                               \
    Arguments given;                                                                                                   \
    String *texts[] = {__VA_ARGS__};                                                                                   \
    if (!read_arguments(&given, sizeof texts / sizeof *texts, texts, scale)) return 0

#define BINARY(Result, name, operation)                                                                                \
    Result php_##name(String *left, String *right, Value scale) {                                                      \
        READ(scale, left, right);                                                                                      \
        return operation(&given.numbers[0], &given.numbers[1], given.scale);                                           \
    }

static String *power(const Decimal *base, const Decimal *number, int64_t scale) {
    int64_t exponent;
    const char *problem = decimal_exponent(number, &exponent);
    if (!problem && !decimal_power_fits(base, exponent))
        problem = "exponent is too large, the number of digits overflowed";
    return problem ? REJECT_ARGUMENT(2, "%s", problem) : decimal_power(base, exponent, scale);
}

static Array *divide_with_rest(const Decimal *left, const Decimal *right, int64_t scale) {
    String *quotient = decimal_divide(left, right, 0);
    if (!quotient) return NULL;
    return op_array_from_list((Value[]){string_value(quotient), string_value(decimal_modulo(left, right, scale))}, 2);
}

// clang-format off
BINARY(String *, bcadd, decimal_add)
BINARY(String *, bcsub, decimal_subtract)
BINARY(String *, bcmul, decimal_multiply)
BINARY(String *, bcdiv, decimal_divide)
BINARY(String *, bcmod, decimal_modulo)
BINARY(String *, bcpow, power)
BINARY(Array *, bcdivmod, divide_with_rest)
BINARY(int64_t, bccomp, decimal_compare)
// clang-format on

String *php_bcpowmod(String *base, String *exponent, String *modulus, Value scale) {
    READ(scale, base, exponent, modulus);
    if (given.numbers[0].fraction_length) return REJECT_ARGUMENT(1, "cannot have a fractional part");
    return decimal_power_modulo(&given.numbers[0], &given.numbers[1], &given.numbers[2], given.scale, 2);
}

String *php_bcsqrt(String *number, Value scale) {
    READ(scale, number);
    if (given.numbers[0].is_negative) return REJECT_ARGUMENT(1, "must be greater than or equal to 0");
    return decimal_square_root(given.numbers, given.scale);
}

String *php_bcfloor(String *number) {
    READ(NULL_VALUE, number);
    return decimal_round(given.numbers, 0, NEGATIVE_INFINITY);
}

String *php_bcceil(String *number) {
    READ(NULL_VALUE, number);
    return decimal_round(given.numbers, 0, POSITIVE_INFINITY);
}

String *php_bcround(String *number, int64_t precision, Object *mode) {
    READ(NULL_VALUE, number);
    return decimal_round_by_mode(given.numbers, precision, mode, 2);
}
