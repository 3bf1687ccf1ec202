// Ints as decimal digits, for the files that make text often enough to inline it.
#pragma once

#include "../php.h"

static const uint64_t powers_of_ten[] = {
    1,
    10,
    100,
    1000,
    10000,
    100000,
    1000000,
    10000000,
    100000000,
    1000000000,
    10000000000,
    100000000000,
    1000000000000,
    10000000000000,
    100000000000000,
    1000000000000000,
    10000000000000000,
    100000000000000000,
    1000000000000000000,
    10000000000000000000u,
};

static inline int count_digits(uint64_t number) {
    int estimate = (64 - __builtin_clzll(number | 1)) * 1233 >> 12;
    return estimate + ((number | 1) >= powers_of_ten[estimate]);
}

static inline int64_t int_text_length(int64_t number) {
    return number < 0 ? count_digits(-(uint64_t)number) + 1 : count_digits((uint64_t)number);
}

// Writes backwards from `end`, and gives the start.
static inline char *digits_before(char *end, uint64_t number) {
    static const char pairs[] = "00010203040506070809101112131415161718192021222324252627282930313233343536373839"
                                "40414243444546474849505152535455565758596061626364656667686970717273747576777879"
                                "8081828384858687888990919293949596979899";
    for (; number >= 100; number /= 100) __builtin_memcpy(end -= 2, pairs + number % 100 * 2, 2);
    if (number >= 10) __builtin_memcpy(end -= 2, pairs + number * 2, 2);
    else *--end = (char)('0' + number);
    return end;
}

static inline char *int_text_before(char *end, int64_t number) {
    end = digits_before(end, number < 0 ? -(uint64_t)number : (uint64_t)number);
    if (number < 0) *--end = '-';
    return end;
}
