// Decimal numbers of any length. They come and go as text, and a result is cut off at its scale, not rounded.
#pragma once

#include "naturals.h"

// A view of a text, without the zeros at either end.
typedef struct {
    const char *whole, *fraction;
    int64_t whole_length, fraction_length;
    int64_t scale; // how many places the text has
    bool is_negative;
} Decimal;

// In the order of RoundingMode's cases.
typedef enum {
    HALF_AWAY_FROM_ZERO,
    HALF_TOWARDS_ZERO,
    HALF_EVEN,
    HALF_ODD,
    TOWARDS_ZERO,
    AWAY_FROM_ZERO,
    NEGATIVE_INFINITY,
    POSITIVE_INFINITY,
} Rounding;

static inline bool decimal_is_zero(const Decimal *number) { return !number->whole_length && !number->fraction_length; }

bool decimal_read(Decimal *number, const char *text);
int64_t decimal_compare(const Decimal *left, const Decimal *right, int64_t scale);
String *decimal_text(const Decimal *number, int64_t scale);
String *decimal_add(const Decimal *left, const Decimal *right, int64_t scale);
String *decimal_subtract(const Decimal *left, const Decimal *right, int64_t scale);
String *decimal_multiply(const Decimal *left, const Decimal *right, int64_t scale);
String *decimal_square_root(const Decimal *number, int64_t scale); // which is not negative

bool decimal_power_fits(const Decimal *base, int64_t exponent); // to be asked first

// These give NULL if they throw.
String *decimal_divide(const Decimal *left, const Decimal *right, int64_t scale);
String *decimal_modulo(const Decimal *left, const Decimal *right, int64_t scale);
String *decimal_power(const Decimal *base, int64_t exponent, int64_t scale);
String *decimal_round(const Decimal *number, int64_t precision, Rounding rounding);
// `base` is whole. `position` is that of the exponent among the builtin's arguments, and the modulus follows it.
String *decimal_power_modulo(const Decimal *base, const Decimal *exponent, const Decimal *modulus, int64_t scale,
                             int64_t position);

// What the functions and BcMath\Number share. The last two throw about the argument at `position`.
const char *decimal_exponent(const Decimal *number, int64_t *exponent); // what is wrong with it, or NULL
bool decimal_check_scale(int64_t scale, int64_t position);
String *decimal_round_by_mode(const Decimal *number, int64_t precision, Object *mode, int64_t position);
