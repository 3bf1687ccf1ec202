// Trimming, padding, repeating, reversing and changing case. A string that does not change is returned itself.
#include "blocks.h"
#include "byte_table.h"

enum { SIDE_LEFT = 1, SIDE_RIGHT = 2 };
enum { PAD_LEFT, PAD_RIGHT, PAD_BOTH };

static inline String *trim(String *string, String *characters, int sides) {
    static const char blanks[] = " \n\r\t\v";
    ByteSet set = {{1ULL << ' ' | 1 << '\n' | 1 << '\r' | 1 << '\t' | 1 << '\v' | 1}};
    if (characters->length != sizeof blanks || memcmp(characters->data, blanks, sizeof blanks) != 0) {
        set = characters->length == 1 ? byte_set_of(characters) : byte_set_of_ranges(characters);
    }
    int64_t start = 0, end = string->length;
    while (sides & SIDE_LEFT && start < end && byte_set_has(&set, string->data[start])) start++;
    while (sides & SIDE_RIGHT && start < end && byte_set_has(&set, string->data[end - 1])) end--;
    return string_slice(string, start, end - start);
}

String *php_trim(String *string, String *characters) { return trim(string, characters, SIDE_LEFT | SIDE_RIGHT); }
String *php_ltrim(String *string, String *characters) { return trim(string, characters, SIDE_LEFT); }
String *php_rtrim(String *string, String *characters) { return trim(string, characters, SIDE_RIGHT); }

static inline String *change_case(String *string, int8_t first) {
    const char *in = string->data, *end = string_end(string);
    int64_t length = string->length, index = 0;
    for (; index + 64 <= length; index += 64) {
        Block found = {0};
#pragma GCC unroll 4
        for (int offset = 0; offset < 64; offset += 16) found |= letters_among(block_load(in + index + offset), first);
        if (block_mask(found)) break;
    }
    for (; index + 16 <= length && !block_mask(letters_among(block_load(in + index), first));) index += 16;
    if (index + 16 > length) {
        uint32_t letters = block_mask(letters_among(block_load_last(in + index, end), first));
        if (!(letters & ((1 << (length - index)) - 1))) return string_retain(string);
    }
    String *result = string_allocate(length);
    if (index) memcpy(result->data, in, index);
    for (; index + 16 <= length; index += 16) {
        block_store(result->data + index, block_load(in + index) ^ case_bits(block_load(in + index), first));
    }
    Block last = block_load_last(in + index, end);
    last ^= case_bits(last, first);
    bytes_copy(result->data + index, (const char *)&last, (length - index) & 15);
    return result;
}

String *php_strtolower(String *string) { return change_case(string, 'A'); }
String *php_strtoupper(String *string) { return change_case(string, 'a'); }

static String *writable_copy(String *string) {
    String *copy = string_allocate(string->length);
    bytes_copy(copy->data, string->data, string->length);
    return copy;
}

static String *with_first_byte(String *string, char first) {
    if (string->data[0] == first) return string_retain(string);
    String *result = writable_copy(string);
    result->data[0] = first;
    return result;
}

String *php_ucfirst(String *string) { return with_first_byte(string, byte_upper(string->data[0])); }
String *php_lcfirst(String *string) { return with_first_byte(string, byte_lower(string->data[0])); }

static String *capitalize_words(String *string, const bool separates[256]) {
    String *result = writable_copy(string);
    result->data[0] = byte_upper(result->data[0]);
    for (char *at = result->data, *last = at + result->length - 1; at < last; at++) {
        if (unlikely(separates[(uint8_t)*at])) at[1] = byte_upper(at[1]);
    }
    return result;
}

String *php_ucwords(String *string, String *separators) {
    static const bool is_blank[256] = {[' '] = true, ['\t' ... '\r'] = true};
    if (string->length == 0) return string_retain(string);
    if (string_equals(separators, LITERAL(" \t\r\n\f\v"))) return capitalize_words(string, is_blank);
    bool separates[256] = {0};
    byte_table_fill(separates, byte_set_of_ranges(separators));
    return capitalize_words(string, separates);
}

String *php_str_repeat(String *string, int64_t times) {
    if (times < 0) return REJECT_ARGUMENT(2, "must be greater than or equal to 0");
    if (times <= 1 || string->length == 0) return string_slice(string, 0, times ? string->length : 0);
    String *result = string_allocate(checked_size(times, string->length, 0));
    bytes_fill(result->data, result->length, string);
    return result;
}

String *php_str_pad(String *string, int64_t length, String *padding, int64_t type) {
    if (length <= string->length) return string_retain(string);
    if (padding->length == 0) return REJECT_ARGUMENT(3, "must not be empty");
    if (type < PAD_LEFT || type > PAD_BOTH) {
        return REJECT_ARGUMENT(4, "must be STR_PAD_LEFT, STR_PAD_RIGHT, or STR_PAD_BOTH");
    }
    int64_t missing = length - string->length;
    int64_t before = type == PAD_LEFT ? missing : type == PAD_BOTH ? missing / 2 : 0;
    String *result = string_allocate(length);
    if (before) bytes_fill(result->data, before, padding);
    char *after = bytes_copy(result->data + before, string->data, string->length);
    if (missing > before) bytes_fill(after, missing - before, padding);
    return result;
}

String *php_strrev(String *string) {
    int64_t length = string->length, index = 0;
    if (length <= 1) return string_retain(string);
    String *result = string_allocate(length);
    for (; index + 8 <= length; index += 8) {
        uint64_t reversed = __builtin_bswap64(load_word(string->data + length - index - 8));
        memcpy(result->data + index, &reversed, 8);
    }
    for (; index < length; index++) result->data[index] = string->data[length - index - 1];
    return result;
}

String *php_str_rot13(String *string) {
    if (string->length == 0) return string_retain(string);
    String *result = string_allocate(string->length);
    for (int64_t index = 0; index < string->length; index++) {
        uint8_t byte = string->data[index], letter = (byte | 32) - 'a';
        result->data[index] = byte + (letter < 13 ? 13 : letter < 26 ? -13 : 0);
    }
    return result;
}
