// Reading and writing UTF-8. Surrogates, overlong forms and code points beyond U+10FFFF are malformed.
#pragma once

#include "text.h"

enum { MALFORMED = -1, REPLACEMENT_CHARACTER = 0xfffd, LAST_CODE_POINT = 0x10ffff };

static inline bool is_continuation(char byte) { return (byte & 0xc0) == 0x80; }
static inline bool is_surrogate(int64_t code) { return code >= 0xd800 && code <= 0xdfff; }
static inline int32_t surrogates_join(int32_t high, int32_t low) {
    return 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff));
}
static inline int32_t high_surrogate(int32_t code) { return 0xd800 | (code - 0x10000) >> 10; }
static inline int32_t low_surrogate(int32_t code) { return 0xdc00 | (code & 0x3ff); }

// Advances over one character, or over the longest start of one that a malformed sequence has.
static inline int32_t utf8_read(const char **cursor, const char *end) {
    uint8_t lead = *(*cursor)++;
    if (lead < 0x80) return lead;
    if (lead < 0xc2 || lead > 0xf4) return MALFORMED;
    int following = lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3;
    uint8_t lowest = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    uint8_t highest = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    int32_t code = lead & 0x3f >> following;
    for (; following > 0; following--, lowest = 0x80, highest = 0xbf) {
        if (*cursor == end || (uint8_t) * *cursor < lowest || (uint8_t) * *cursor > highest) return MALFORMED;
        code = code << 6 | (*(*cursor)++ & 0x3f);
    }
    return code;
}

// As PHP's HTML and JSON functions read: a malformed sequence reaches as far as its first byte promised, but ends
// before a byte that could start a character.
static inline int32_t utf8_read_greedily(const char **cursor, const char *end) {
    const char *start = *cursor;
    int32_t code = utf8_read(cursor, end);
    uint8_t lead = *start;
    if (code != MALFORMED || lead < 0xc2 || lead > 0xf4) return code;
    const char *limit = start + smaller(end - start, lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4);
    while (*cursor < limit && (uint8_t) * *cursor >= 0x80 && ((uint8_t) * *cursor < 0xc2 || (uint8_t) * *cursor > 0xf4))
        ++*cursor;
    return MALFORMED;
}

// Writes up to four bytes, and returns their end.
static inline char *utf8_write(char *out, int32_t code) {
    int following = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    *out++ = following ? 0xff80 >> following | code >> 6 * following : code;
    while (following-- > 0) *out++ = 0x80 | (code >> 6 * following & 0x3f);
    return out;
}

static inline void builder_add_utf8(Builder *builder, int32_t code) {
    char *out = builder_reserve(builder, 4);
    builder->length += utf8_write(out, code) - out;
}

static inline const char *skip_ascii(const char *at, const char *end) {
    while (end - at >= 16 && !((load_word(at) | load_word(at + 8)) & 0x8080808080808080)) at += 16;
    while (at < end && (uint8_t)*at < 0x80) at++;
    return at;
}

static inline bool utf8_is_valid(const char *at, const char *end) {
    while ((at = skip_ascii(at, end)) < end) {
        do {
            if (utf8_read(&at, end) == MALFORMED) return false;
        } while (at < end && (uint8_t)*at >= 0x80);
    }
    return true;
}
