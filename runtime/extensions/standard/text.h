// What the builtins that crunch bytes share.
#pragma once

#include "php.h"

#include <string.h>

static inline char byte_lower(char byte) { return byte + ((uint8_t)(byte - 'A') < 26 ? 32 : 0); }
static inline char byte_upper(char byte) { return byte - ((uint8_t)(byte - 'a') < 26 ? 32 : 0); }
static inline int hex_digit_value(char digit) { return digit <= '9' ? digit - '0' : (digit | 32) - 'a' + 10; }
static inline char hex_pair_value(const char *pair) { return hex_digit_value(pair[0]) << 4 | hex_digit_value(pair[1]); }
static inline bool is_hex_pair(const char *pair) { return byte_is(pair[0], BYTE_HEX) && byte_is(pair[1], BYTE_HEX); }
static inline int64_t smaller(int64_t left, int64_t right) { return left < right ? left : right; }
static inline int64_t larger(int64_t left, int64_t right) { return left > right ? left : right; }
static inline const char *string_end(String *string) { return string->data + string->length; }

static inline String *string_of_span(const char *start, const char *end) {
    if (end - start <= 1) return string_retain(end > start ? string_of_byte(*start) : (String *)&empty_string);
    String *string = string_allocate(end - start);
    bytes_copy(string->data, start, end - start);
    return string;
}

static inline Value span_value(const char *start, const char *end) { return string_value(string_of_span(start, end)); }

// Up to three bytes as one number, padded with zeros.
static inline uint32_t read_triple(const char *at, const char *end) {
    return (uint8_t)at[0] << 16 | (end - at > 1 ? (uint8_t)at[1] << 8 : 0) | (end - at > 2 ? (uint8_t)at[2] : 0);
}

static inline void write_upper_hex(char *out, uint8_t byte) {
    out[0] = "0123456789ABCDEF"[byte >> 4];
    out[1] = "0123456789ABCDEF"[byte & 15];
}

static inline uint64_t load_word(const void *bytes) { return bytes_load_word(bytes); }

static inline void builder_add_span(Builder *builder, const char *start, const char *end) {
    bytes_copy(builder_reserve(builder, end - start), start, end - start);
    builder->length += end - start;
}

static inline void builder_repeat(Builder *builder, char byte, int64_t count) {
    if (count <= 0) return;
    memset(builder_reserve(builder, count), byte, count);
    builder->length += count;
}

// Ends a string that was allocated for the worst case at `end`.
static inline String *string_truncate(OWNED String *string, const char *end) {
    return end == string_end(string) ? string : string_resize(string, end - string->data);
}

static inline String *string_of_value(Value value) {
    return likely(value.tag == TAG_STRING) ? as_string(value_retain(value)) : value_to_string(value);
}

static inline void ref_assign_if_given(Ref *ref, OWNED Value value) {
    if (ref) ref_assign(ref, value);
    else value_release(value);
}

// Throws a ValueError about an argument, and gives what a builtin that returns a pointer then returns.
#define REJECT_ARGUMENT(...) (throw_argument_error(&class_ValueError, __VA_ARGS__), NULL)
// The same, for one that returns a Value.
#define REJECT_ARGUMENT_VALUE(...) (throw_argument_error(&class_ValueError, __VA_ARGS__), NULL_VALUE)
// Warns, and gives false.
#define WARN_FALSE(...) (raise_builtin_error(E_WARNING, __VA_ARGS__), FALSE_VALUE)

typedef struct {
    uint64_t words[4];
} ByteSet;

static inline void byte_set_add(ByteSet *set, uint8_t byte) { set->words[byte >> 6] |= 1ULL << (byte & 63); }
static inline bool byte_set_has(const ByteSet *set, uint8_t byte) { return set->words[byte >> 6] >> (byte & 63) & 1; }

static inline ByteSet byte_set_of(String *bytes) {
    ByteSet set = {0};
    for (int64_t index = 0; index < bytes->length; index++) byte_set_add(&set, bytes->data[index]);
    return set;
}

ByteSet byte_set_of_ranges(String *list); // "a..z" is a range; warns about a malformed one

// The first and the last occurrence that lies within the span, or NULL.
const char *bytes_find(const char *start, const char *end, const char *needle, int64_t length);
const char *bytes_find_last(const char *start, const char *end, const char *needle, int64_t length);
int64_t bytes_count(const char *start, const char *end, String *needle); // without overlaps

int64_t checked_size(int64_t count, int64_t size, int64_t extra); // count * size + extra, or a fatal error
void bytes_fill(char *out, int64_t length, String *pattern);
String *string_hex(const void *bytes, int64_t length);
int64_t natural_compare(String *left, String *right, bool ignore_case);

// The printf family. `preceding` counts the builtin's parameters before the values, or is -1 if they came as one array.
String *format_values(String *format, Array *values, int64_t preceding); // NULL if it throws
String *format_by_plan(String *format, Array *values);                   // NULL if it is not that simple
// `number` is finite and not negative; it is rounded half to even on its exact value.
void builder_add_fixed(Builder *builder, double number, int64_t decimals);
Value scan_string(String *string, String *format, Array *references); // sscanf()

String *php_strtolower(String *string);
String *php_strtoupper(String *string);
