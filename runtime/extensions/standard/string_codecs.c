// Bytes as text: hexadecimal, quoted-printable and uuencoding; and Latin-1 as UTF-8.
#include "utf8.h"

String *php_bin2hex(String *string) { return string_hex(string->data, string->length); }

Value php_hex2bin(String *string) {
    if (string->length % 2) return WARN_FALSE("Hexadecimal input string must have an even length");
    String *result = string_allocate(string->length / 2);
    for (int64_t index = 0; index < result->length; index++) {
        const char *pair = string->data + 2 * index;
        if (!is_hex_pair(pair)) {
            string_release(result);
            return WARN_FALSE("Input string must be hexadecimal string");
        }
        result->data[index] = hex_pair_value(pair);
    }
    return string_value(result);
}

String *php_quoted_printable_encode(String *string) {
    enum { LONGEST_LINE = 75 };
    Builder builder = {0};
    int64_t column = 0;
    for (const char *at = string->data, *end = string_end(string); at < end; at++) {
        uint8_t byte = *at;
        if (byte == '\r' && at[1] == '\n') {
            builder_add(&builder, at++, 2);
            column = 0;
            continue;
        }
        char text[3] = {byte};
        int width = !byte_is(byte, BYTE_PRINTABLE) || byte == '=' || (byte == ' ' && at[1] == '\r') ? 3 : 1;
        if (width == 3) {
            text[0] = '=';
            write_upper_hex(text + 1, byte);
        }
        // Room is kept for the rest of a UTF-8 character.
        int reserved = byte < 0x80 ? 0 : byte < 0xe0 ? 3 : byte < 0xf0 ? 6 : 9;
        column += width;
        if (column + reserved > LONGEST_LINE && byte <= 0xf4) {
            builder_add(&builder, "=\r\n", 3);
            column = width;
        }
        builder_add(&builder, text, width);
    }
    return builder_finish(&builder);
}

String *php_quoted_printable_decode(String *string) {
    String *result = string_allocate(string->length);
    char *out = result->data;
    for (const char *at = string->data; *at;) {
        const char *after = *at == '=' ? at + 1 + strspn(at + 1, " \t") : NULL;
        if (after && is_hex_pair(at + 1)) {
            *out++ = hex_pair_value(at + 1);
            at += 3;
        } else if (after && (!*after || *after == '\r' || *after == '\n')) {
            at = after + (after[0] == '\r' && after[1] == '\n' ? 2 : *after != 0);
        } else {
            *out++ = *at++;
        }
    }
    return string_truncate(result, out);
}

enum { UU_LINE = 45 };

static char uu_digit(uint32_t bits) { return bits & 63 ? ' ' + (bits & 63) : '`'; }
static uint32_t uu_value(char digit) { return (digit - ' ') & 63; }

String *php_convert_uuencode(String *string) {
    Builder builder = {0};
    for (const char *at = string->data, *end = string_end(string); at < end;) {
        const char *line_end = at + smaller(UU_LINE, end - at);
        builder_add_byte(&builder, uu_digit(line_end - at));
        for (; at < line_end; at += 3) {
            for (int shift = 18; shift >= 0; shift -= 6)
                builder_add_byte(&builder, uu_digit(read_triple(at, end) >> shift));
        }
        builder_add_byte(&builder, '\n');
    }
    builder_add(&builder, "`\n", 2);
    return builder_finish(&builder);
}

static Value reject_uuencoded(void) { return WARN_FALSE("Argument #1 ($data) is not a valid uuencoded string"); }

Value php_convert_uudecode(String *string) {
    if (string->length == 0) return reject_uuencoded();
    Builder builder = {0};
    int64_t count = UU_LINE;
    for (const char *at = string->data, *end = string_end(string); at < end && count >= UU_LINE; at++) {
        count = uu_value(*at++);
        for (int64_t left = count; left > 0; left -= 3, at += 4) {
            if (end - at < 4) {
                builder_discard(&builder);
                return reject_uuencoded();
            }
            uint32_t bits = uu_value(at[0]) << 18 | uu_value(at[1]) << 12 | uu_value(at[2]) << 6 | uu_value(at[3]);
            builder_add(&builder, (char[]){bits >> 16, bits >> 8, bits}, smaller(left, 3));
        }
    }
    return string_value(builder_finish(&builder));
}

String *php_utf8_encode(String *string) {
    String *result = string_allocate(2 * string->length);
    char *out = result->data;
    for (int64_t index = 0; index < string->length; index++) out = utf8_write(out, (uint8_t)string->data[index]);
    return string_truncate(result, out);
}

String *php_utf8_decode(String *string) {
    String *result = string_allocate(string->length);
    char *out = result->data;
    for (const char *at = string->data, *end = string_end(string); at < end;) {
        uint32_t code = utf8_read_greedily(&at, end);
        *out++ = code > 255 ? '?' : code;
    }
    return string_truncate(result, out);
}

String *php___without_malformed_utf8(String *string) {
    if (utf8_is_valid(string->data, string_end(string))) return string_retain(string);
    Builder builder = {0};
    for (const char *at = string->data, *end = string_end(string); at < end;) {
        int32_t code = utf8_read(&at, end);
        if (code != MALFORMED) builder_add_utf8(&builder, code);
    }
    return builder_finish(&builder);
}
