// Whole numbers that are not negative, in limbs of eight decimal digits, lowest first and without leading zeros.
#pragma once

#include "../standard/text.h"

enum { LIMB_DIGITS = 8, LIMB_BASE = 100000000 };

#define EIGHT_ZEROS 0x3030303030303030u

typedef struct {
    uint32_t *limbs;
    int64_t count; // zero for zero
} Natural;

static inline int64_t limbs_for(int64_t digits) { return (digits + LIMB_DIGITS - 1) / LIMB_DIGITS; }
static inline void natural_free(Natural number) { heap_free(number.limbs); }

// Each result is new, and the caller frees it.
Natural natural_from_digits(const char *digits, int64_t limb_count);
void natural_write(char *digits, Natural number); // eight for each limb
Natural natural_multiply(Natural left, Natural right);
Natural natural_divide(Natural dividend, Natural divisor, Natural *remainder); // which may be NULL
Natural natural_power(Natural base, uint64_t exponent);
Natural natural_power_modulo(Natural base, Natural exponent, Natural modulus);
Natural natural_square_root(Natural number); // rounded down
