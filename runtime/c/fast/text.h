// The string builtins that are smaller than a call.
#pragma once

enum {
    BYTE_UPPER = 1,
    BYTE_LOWER = 2,
    BYTE_DIGIT = 4,
    BYTE_HEX = 8,
    BYTE_SPACE = 16,
    BYTE_PUNCTUATION = 32,
    BYTE_CONTROL = 64,
    BYTE_PRINTABLE = 128,
    BYTE_ALPHA = BYTE_UPPER | BYTE_LOWER,
    BYTE_ALNUM = BYTE_ALPHA | BYTE_DIGIT,
    BYTE_GRAPHIC = BYTE_ALNUM | BYTE_PUNCTUATION,
};

extern const uint8_t byte_classes[256]; // in the "C" locale

COLD void deprecate_ord_argument(String *character);
COLD void deprecate_chr_argument(void);
COLD bool ctype_of_non_string(Value value, int64_t classes);

FAST bool byte_is(char byte, int64_t classes) { return byte_classes[(uint8_t)byte] & classes; }

// Like `string_new`, but shares the strings of at most one byte.
FAST String *string_of_bytes(const char *bytes, int64_t length) {
    if (length > 1) return string_new(bytes, length);
    String *shared = (String *)(length ? &single_byte_strings[(uint8_t)*bytes] : &empty_string);
    shared->refcount++;
    return shared;
}

// The range lies within the string.
FAST String *string_slice(String *string, int64_t offset, int64_t length) {
    if (length != string->length) return string_of_bytes(string->data + offset, length);
    string->refcount++;
    return string;
}

// Turns an offset and a length (an int, or null for the rest), which count from the end if negative, into a range
// within `total`. Returns its length.
FAST int64_t range_clamp(int64_t total, int64_t *offset, Value length) {
    if (*offset < 0) *offset = *offset + total < 0 ? 0 : *offset + total;
    else if (*offset > total) *offset = total;
    int64_t rest = total - *offset;
    if (length.tag != TAG_INT || length.bits > rest) return rest;
    if (length.bits >= 0) return length.bits;
    return rest + length.bits < 0 ? 0 : rest + length.bits;
}

FAST int64_t php_strlen(String *string) { return string->length; }

FAST int64_t php_ord(String *character) {
    if (unlikely(character->length != 1)) deprecate_ord_argument(character);
    return (uint8_t)character->data[0];
}

FAST String *php_chr(int64_t codepoint) {
    if (unlikely((uint64_t)codepoint > 255)) deprecate_chr_argument();
    String *shared = (String *)&single_byte_strings[codepoint & 255];
    shared->refcount++;
    return shared;
}

FAST String *php_substr(String *string, int64_t offset, Value length) {
    int64_t count = range_clamp(string->length, &offset, length);
    return string_slice(string, offset, count);
}

FAST bool php_str_starts_with(String *haystack, String *needle) {
    int64_t length = needle->length;
    if (length > haystack->length) return false;
    if (length == 0) return true;
    return haystack->data[0] == needle->data[0] && __builtin_memcmp(haystack->data, needle->data, length) == 0;
}

FAST bool php_str_ends_with(String *haystack, String *needle) {
    int64_t start = haystack->length - needle->length;
    return start >= 0 && __builtin_memcmp(haystack->data + start, needle->data, needle->length) == 0;
}

FAST bool ctype_test(Value text, int64_t classes) {
    if (unlikely(text.tag != TAG_STRING)) return ctype_of_non_string(text, classes);
    String *string = as_string(text);
    for (int64_t index = 0; index < string->length; index++) {
        if (!byte_is(string->data[index], classes)) return false;
    }
    return string->length > 0;
}

FAST bool php_ctype_alnum(Value text) { return ctype_test(text, BYTE_ALNUM); }
FAST bool php_ctype_alpha(Value text) { return ctype_test(text, BYTE_ALPHA); }
FAST bool php_ctype_cntrl(Value text) { return ctype_test(text, BYTE_CONTROL); }
FAST bool php_ctype_digit(Value text) { return ctype_test(text, BYTE_DIGIT); }
FAST bool php_ctype_graph(Value text) { return ctype_test(text, BYTE_GRAPHIC); }
FAST bool php_ctype_lower(Value text) { return ctype_test(text, BYTE_LOWER); }
FAST bool php_ctype_print(Value text) { return ctype_test(text, BYTE_PRINTABLE); }
FAST bool php_ctype_punct(Value text) { return ctype_test(text, BYTE_PUNCTUATION); }
FAST bool php_ctype_space(Value text) { return ctype_test(text, BYTE_SPACE); }
FAST bool php_ctype_upper(Value text) { return ctype_test(text, BYTE_UPPER); }
FAST bool php_ctype_xdigit(Value text) { return ctype_test(text, BYTE_HEX); }
