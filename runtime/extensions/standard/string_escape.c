// Backslash escapes, and line breaks for HTML.
#include "byte_table.h"

static inline String *add_backslashes(String *string, const bool escaped[256]) {
    int64_t length = string->length;
    for (const char *at = string->data; at < string_end(string); at++) length += escaped[(uint8_t)*at];
    if (length == string->length) return string_retain(string);
    String *result = string_allocate(length);
    char *out = result->data;
    for (const char *at = string->data, *end = string_end(string); at < end; at++) {
        *out = '\\';
        out += escaped[(uint8_t)*at];
        *out++ = *at || !escaped[0] ? *at : '0';
    }
    return result;
}

String *php_addslashes(String *string) {
    static const bool escaped[256] = {[0] = true, ['\''] = true, ['"'] = true, ['\\'] = true};
    return add_backslashes(string, escaped);
}

String *php_quotemeta(String *string) {
    static const bool escaped[256] = {
        ['.'] = true, ['\\'] = true, ['+'] = true, ['*'] = true, ['?'] = true, ['['] = true,
        ['^'] = true, ['$'] = true,  ['('] = true, [')'] = true, [']'] = true};
    return add_backslashes(string, escaped);
}

String *php_stripslashes(String *string) {
    if (!memchr(string->data, '\\', string->length)) return string_retain(string);
    String *result = string_allocate(string->length);
    char *out = result->data;
    for (const char *at = string->data, *end = string_end(string); at < end; at++) {
        if (*at != '\\') *out++ = *at;
        else if (++at < end) *out++ = *at == '0' ? 0 : *at;
    }
    return string_truncate(result, out);
}

static const char control_letters[] = "abtnvfr"; // from '\a'

static inline bool any_of_four(const bool listed[256], const uint8_t *bytes) {
    return listed[bytes[0]] | listed[bytes[1]] | listed[bytes[2]] | listed[bytes[3]];
}

String *php_addcslashes(String *string, String *characters) {
    if (string->length == 0) return string_retain(string);
    Builder builder = {0};
    const char *copied = string->data, *end = string_end(string);
    bool escaped[256] = {0};
    byte_table_fill(escaped, byte_set_of_ranges(characters));
    for (const char *at = copied; at < end; at++) {
        while (end - at > 4 && !any_of_four(escaped, (const uint8_t *)at)) at += 4;
        uint8_t byte = *at;
        if (!escaped[byte]) continue;
        builder_add_span(&builder, copied, at);
        copied = at + 1;
        char escape[] = {'\\', '0' + (byte >> 6), '0' + (byte >> 3 & 7), '0' + (byte & 7)};
        char letter = byte_is(byte, BYTE_PRINTABLE)  ? byte
                      : byte >= '\a' && byte <= '\r' ? control_letters[byte - '\a']
                                                     : 0;
        if (letter) escape[1] = letter;
        builder_add(&builder, escape, letter ? 2 : 4);
    }
    if (copied == string->data) return string_retain(string);
    builder_add_span(&builder, copied, end);
    return builder_finish(&builder);
}

// Reads what follows a backslash.
static char read_c_escape(const char **cursor) {
    const char *at = *cursor, *letter = memchr(control_letters, *at, sizeof control_letters - 1);
    int byte = 0;
    if (*at == 'x' && byte_is(at[1], BYTE_HEX)) {
        for (at++; at < *cursor + 3 && byte_is(*at, BYTE_HEX); at++) byte = byte * 16 + hex_digit_value(*at);
    } else if (*at >= '0' && *at <= '7') {
        for (; at < *cursor + 3 && *at >= '0' && *at <= '7'; at++) byte = byte * 8 + *at - '0';
    } else {
        byte = letter ? '\a' + (letter - control_letters) : *at;
        at++;
    }
    *cursor = at;
    return byte;
}

String *php_stripcslashes(String *string) {
    if (!memchr(string->data, '\\', string->length)) return string_retain(string);
    String *result = string_allocate(string->length);
    char *out = result->data;
    for (const char *at = string->data, *end = string_end(string); at < end;) {
        char byte = *at++;
        *out++ = byte == '\\' && at < end ? read_c_escape(&at) : byte;
    }
    return string_truncate(result, out);
}

String *php_nl2br(String *string, bool use_xhtml) {
    Builder builder = {0};
    const char *copied = string->data, *end = string_end(string);
    for (const char *at = copied; at < end; at++) {
        if (*at != '\n' && *at != '\r') continue;
        builder_add_span(&builder, copied, at);
        builder_add(&builder, use_xhtml ? "<br />" : "<br>", use_xhtml ? 6 : 4);
        copied = at;
        if (at[1] == '\n' + '\r' - *at) at++;
    }
    if (builder.length == 0) return string_retain(string);
    builder_add_span(&builder, copied, end);
    return builder_finish(&builder);
}
