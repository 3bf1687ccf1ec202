// Numbers as decimal text, and back.
//
// Floats of everyday size are converted exactly in 128-bit integers; the others go through the C library, in forms
// that do not depend on the locale.
#include "digits.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef unsigned __int128 Wide;

static int unsigned_format(char *text, uint64_t number) {
    int length = count_digits(number);
    digits_before(text + length, number);
    return length;
}

int64_t int_format(char *text, int64_t number) {
    int64_t length = int_text_length(number);
    int_text_before(text + length, number);
    return length;
}

static double decimal_to_float(const char *digits, int64_t count, int64_t exponent) {
    char *text = heap_allocate((size_t)count + INT_TEXT_SIZE + 2);
    memcpy(text, digits, (size_t)count);
    text[count] = 'e';
    text[count + 1 + int_format(text + count + 1, exponent)] = 0;
    double number = strtod(text, NULL);
    heap_free(text);
    return number;
}

static int library_digits(char *digits, double number, int precision, int *point) {
    char text[FLOAT_TEXT_SIZE + 8], *cursor = text;
    snprintf(text, sizeof text, "%.*e", precision - 1, number);
    int count = 0;
    for (; *cursor != 'e'; cursor++)
        if (*cursor >= '0' && *cursor <= '9') digits[count++] = *cursor;
    *point = (int)strtol(cursor + 1, NULL, 10) + 1;
    return count;
}

static int library_shortest_digits(char *digits, double number, int *point) {
    for (int precision = number < 0x1p-1022 ? 1 : 15;; precision++) {
        int count = library_digits(digits, number, precision, point);
        double read = decimal_to_float(digits, count, *point - count);
        if (read == number || precision == 17) return count;
        // Above a power of two the gap is twice as wide, so the farther neighbour may still read back.
        if (read > number || digits[count - 1] == '9') continue;
        digits[count - 1]++;
        if (decimal_to_float(digits, count, *point - count) == number) return count;
    }
}

// Divides by 10^dropped, rounding a tie to even. `inexact`: a fraction was cut off earlier.
static uint64_t round_off(uint64_t scaled, int dropped, bool inexact) {
    uint64_t unit = powers_of_ten[dropped], kept = scaled / unit, rest = scaled % unit;
    return kept + (rest > unit / 2 || (rest == unit / 2 && (inexact || kept & 1)));
}

// For 2^-40 <= number < 2^52, and at most 17 digits.
static int exact_digits(char *digits, double number, int precision, int *point) {
    uint64_t bits = (uint64_t)float_value(number).bits, mantissa = (bits & ((1ull << 52) - 1)) | 1ull << 52;
    int exponent = (int)(bits >> 52) - 1023;
    int scale = 17 - (exponent * 78913 >> 18); // number * 10^scale has 18 or 19 digits before the point
    int half = scale / 2, shift = 54 - exponent - scale;
    Wide fives = (Wide)(powers_of_ten[half] >> half) * (powers_of_ten[scale - half] >> (scale - half));
    Wide product = fives * mantissa * 4, fraction_mask = ((Wide)1 << shift) - 1;
    uint64_t scaled = (uint64_t)(product >> shift), result;
    bool inexact = (product & fraction_mask) != 0;
    int dropped = 0;
    if (precision > 0) {
        dropped = count_digits(scaled) - precision;
        result = round_off(scaled, dropped, inexact);
    } else {
        // Every integer in (low, high] reads back; the halfway points do so only for an even mantissa.
        Wide below = product - (mantissa == 1ull << 52 ? fives : fives * 2), above = product + fives * 2;
        uint64_t low = (uint64_t)((below - !(mantissa & 1)) >> shift);
        uint64_t high = (uint64_t)((above - (mantissa & 1)) >> shift);
        for (; high / 10000 > low / 10000; dropped += 4) high /= 10000, low /= 10000;
        for (; high / 10 > low / 10; dropped++) high /= 10, low /= 10;
        result = high == low + 1 ? high : round_off(scaled, dropped, inexact);
        if (result <= low) result = low + 1;
    }
    int count = unsigned_format(digits, result);
    *point = count + dropped - scale;
    return count;
}

// The significant digits of a positive, finite number, correctly rounded and without trailing zeros: at most
// `precision`, or with -1 the fewest that read back. The number is 0.DIGITS times ten to the power of `*point`.
static int64_t float_digits(char *digits, double number, int64_t precision, int *point) {
    int count;
    if (precision > FLOAT_DIGITS_LIMIT) precision = FLOAT_DIGITS_LIMIT;
    if (likely(number >= 0x1p-40 && number < 0x1p51 && precision <= 17))
        count = exact_digits(digits, number, (int)precision, point);
    else if (precision > 0) count = library_digits(digits, number, (int)precision, point);
    else count = library_shortest_digits(digits, number, point);
    while (count > 1 && digits[count - 1] == '0') count--;
    return count;
}

static char *put(char *target, const char *bytes, int64_t length) {
    memcpy(target, bytes, (size_t)length);
    return target + length;
}

int64_t float_format(char *text, double number, int64_t precision) {
    if (__builtin_isnan(number)) return put(text, "NAN", 3) - text;
    char *end = text;
    if (__builtin_signbit(number)) *end++ = '-';
    number = __builtin_fabs(number);
    if (number == 0) return put(end, "0", 1) - text;
    if (__builtin_isinf(number)) return put(end, "INF", 3) - text;
    if (precision == 0) precision = 1;
    char digits[FLOAT_DIGITS_LIMIT];
    int point;
    int64_t count = float_digits(digits, number, precision, &point);
    if (point < -3 || point > (precision < 0 ? 17 : precision)) {
        *end++ = digits[0];
        *end++ = '.';
        end = count > 1 ? put(end, digits + 1, count - 1) : put(end, "0", 1);
        end = put(end, point > 0 ? "E+" : "E-", 2);
        end += unsigned_format(end, (uint64_t)abs(point - 1));
    } else if (point <= 0) {
        end = put(put(end, "0.000", 2 - point), digits, count);
    } else if (count > point) {
        end = put(put(put(end, digits, point), ".", 1), digits + point, count - point);
    } else {
        end = put(end, digits, count);
        for (; count < point; count++) *end++ = '0';
    }
    return end - text;
}

static inline bool is_digit(char byte) { return (unsigned char)(byte - '0') <= 9; }
static inline bool is_space(char byte) { return byte == ' ' || (unsigned char)(byte - '\t') <= '\r' - '\t'; }

enum { POWER_LIMIT = 280 };

// Ten to some power lies between `mantissa` and `mantissa + 2`, times two to the power of `exponent`.
typedef struct {
    uint64_t mantissa;
    int exponent;
} Power;

static Power power_of_ten(int64_t power) {
    static Power known[2 * POWER_LIMIT + 1];
    Power *entry = &known[power + POWER_LIMIT];
    if (likely(entry->mantissa)) return *entry;
    Wide mantissa = (Wide)1 << 126;
    int exponent = -62;
    for (; power != 0; power += power > 0 ? -1 : 1) {
        mantissa = power > 0 ? mantissa / 16 * 10 : mantissa / 10;
        exponent += power > 0 ? 4 : 0;
        for (; mantissa < (Wide)1 << 126; exponent--) mantissa *= 2;
    }
    return *entry = (Power){(uint64_t)(mantissa >> 64), exponent};
}

// Bounds the number from its first digits. That settles the nearest float, unless it lies close to halfway.
static bool estimate_decimal(const char *cursor, const char *end, int64_t exponent, double *number) {
    uint64_t leading = 0;
    for (; cursor < end && leading < 1000000000000000000; cursor++)
        if (*cursor != '.') leading = leading * 10 + (uint64_t)(*cursor - '0');
    exponent += end - cursor - (memchr(cursor, '.', (size_t)(end - cursor)) != NULL);
    if (leading == 0 || exponent < -POWER_LIMIT || exponent > POWER_LIMIT) return false;
    Power power = power_of_ten(exponent);
    int shift = __builtin_clzll(leading + 1);
    uint64_t low = (uint64_t)((Wide)(leading << shift) * power.mantissa >> 64);
    uint64_t high = (uint64_t)((Wide)((leading + (cursor < end)) << shift) * (power.mantissa + 2) >> 64) + 1;
    *number = (double)low * as_float((Value){(int64_t)(1023 + 64 + power.exponent - shift) << 52, TAG_FLOAT});
    return (double)low == (double)high;
}

OUTLINED double long_decimal_to_float(const char *start, const char *end, int64_t exponent) {
    double estimate;
    if (likely(estimate_decimal(start, end, exponent, &estimate))) return estimate;
    while (start < end - 1 && *start == '0') start++;
    if (exponent >= 0 && end - start > 310 && !memchr(start, '.', (size_t)(end - start))) return __builtin_inf();
    char *digits = heap_allocate((size_t)(end - start));
    int64_t count = 0;
    for (; start < end; start++)
        if (*start != '.') digits[count++] = *start;
    double number = decimal_to_float(digits, count, exponent);
    heap_free(digits);
    return number;
}

// Reads "e-12", if it is there, and adds it to `exponent`.
static const char *read_exponent(const char *start, const char *end, int64_t *exponent) {
    if (end - start < 2 || (*start | 32) != 'e') return start;
    const char *cursor = start + 1 + (start[1] == '-' || start[1] == '+');
    if (cursor == end || !is_digit(*cursor)) return start;
    int64_t written = 0;
    for (; cursor < end && is_digit(*cursor); cursor++)
        if (written < 1000000000) written = written * 10 + (*cursor - '0');
    *exponent += start[1] == '-' ? -written : written;
    return cursor;
}

// Appends the next eight bytes to `number`, if all are digits. It joins them in pairs, then in fours, then all.
INLINED bool read_eight_digits(const char *bytes, uint64_t *number) {
    uint64_t digits = bytes_load_word(bytes) ^ 0x3030303030303030;
    if ((digits | (digits + 0x0606060606060606)) & 0xf0f0f0f0f0f0f0f0) return false;
    digits = (digits * 10 + (digits >> 8)) & 0x00ff00ff00ff00ff;
    digits = (digits * 100 + (digits >> 16)) & 0x0000ffff0000ffff;
    *number = *number * 100000000 + (uint32_t)(digits * 10000 + (digits >> 32));
    return true;
}

// Appends a run of digits to `mantissa`, which may wrap around, and gives its end.
INLINED const char *read_digits(const char *cursor, const char *end, uint64_t *mantissa) {
    while (end - cursor >= 8 && read_eight_digits(cursor, mantissa)) cursor += 8;
    for (; cursor < end && is_digit(*cursor); cursor++) *mantissa = *mantissa * 10 + (uint64_t)(*cursor - '0');
    return cursor;
}

OUTLINED Value any_number(const char *bytes, int64_t length, bool *whole) {
    const char *cursor = bytes, *end = bytes + length;
    while (cursor < end && is_space(*cursor)) cursor++;
    bool negative = cursor < end && *cursor == '-';
    if (cursor < end && (*cursor == '-' || *cursor == '+')) cursor++;
    const char *start = cursor;
    while (cursor < end && *cursor == '0') cursor++;
    const char *significant = cursor;
    uint64_t mantissa = 0;
    const char *integer_end = cursor = read_digits(cursor, end, &mantissa);
    int64_t exponent = 0;
    if (cursor < end && *cursor == '.') {
        cursor = read_digits(cursor + 1, end, &mantissa);
        exponent = integer_end + 1 - cursor;
    }
    if (integer_end == start && exponent == 0) {
        if (whole) *whole = false;
        return UNDEF_VALUE;
    }
    bool mantissa_is_exact = integer_end - significant - exponent <= 19;
    const char *digits_end = cursor;
    cursor = read_exponent(cursor, end, &exponent);
    bool is_integer = cursor == integer_end;
    while (cursor < end && is_space(*cursor)) cursor++;
    if (whole) *whole = cursor == end;
    if (is_integer && mantissa_is_exact && mantissa <= (uint64_t)INT64_MAX + negative)
        return int_value((int64_t)(negative ? -mantissa : mantissa));
    // One operation on two exact floats is correctly rounded.
    double number = (double)mantissa;
    if (!mantissa_is_exact || mantissa > 1ull << 53 || exponent < -19 || exponent > 19)
        number = long_decimal_to_float(start, digits_end, exponent);
    else if (exponent < 0) number /= (double)powers_of_ten[-exponent];
    else number *= (double)powers_of_ten[exponent];
    return float_value(negative ? -number : number);
}

Value string_to_number(const char *bytes, int64_t length, bool *whole) {
    if (length < 1 || length > 18) return any_number(bytes, length, whole);
    uint64_t number = 0;
    int64_t index = 0;
    for (; index + 8 <= length; index += 8)
        if (!read_eight_digits(bytes + index, &number)) return any_number(bytes, length, whole);
    for (; index < length; index++) {
        if (!is_digit(bytes[index])) return any_number(bytes, length, whole);
        number = number * 10 + (bytes[index] - '0');
    }
    if (whole) *whole = true;
    return int_value((int64_t)number);
}

BORROWED Value numeric_string_to_key(String *string) {
    bool negative = string->data[0] == '-';
    const char *digits = string->data + negative;
    int64_t count = string->length - negative;
    if (count == 0 || count > 19 || (*digits == '0' && string->length > 1)) return string_value(string);
    uint64_t number = 0;
    for (int64_t index = 0; index < count; index++) {
        if (!is_digit(digits[index])) return string_value(string);
        number = number * 10 + (uint64_t)(digits[index] - '0');
    }
    return number > (uint64_t)INT64_MAX + negative ? string_value(string)
                                                   : int_value((int64_t)(negative ? -number : number));
}
