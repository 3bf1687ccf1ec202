// Converting between each encoding and UTF-8.
#include "code_pages.h"

#include <stdio.h>

static int64_t substitute = '?', substitution_count;

static bool has_escapes(const Encoding *encoding) { return encoding->page && encoding->page->form == FORM_ISO_2022_JP; }

String *encoding_finish(Builder *builder, const Encoding *encoding) {
    return has_escapes(encoding) ? iso_2022_from_euc(builder_finish(builder)) : builder_finish(builder);
}

static int unit_size(const Encoding *encoding) { return encoding->kind >= ENCODING_UTF32 ? 4 : 2; }

static void add_unit(Builder *builder, const Encoding *encoding, uint32_t unit) {
    int size = unit_size(encoding);
    if (encoding->order != ORDER_LITTLE) unit = __builtin_bswap32(unit) >> (32 - 8 * size);
    memcpy(builder_reserve(builder, 4), &unit, 4);
    builder->length += size;
}

bool encoding_add(Builder *builder, const Encoding *encoding, int32_t code) {
    if (code == MALFORMED || (code > 0xffff && encoding->kind == ENCODING_UCS2)) return false;
    if (encoding->kind == ENCODING_UTF8) {
        builder_add_utf8(builder, code);
    } else if (encoding->page) {
        return code_page_add(builder, encoding->page, code);
    } else if (encoding->kind == ENCODING_BYTES) {
        int byte = code < 256 && encoding_decode_byte(encoding, code) == code ? code : 128;
        while (byte < 256 && encoding_decode_byte(encoding, byte) != code) byte++;
        if (byte == 256) return false;
        builder_add_byte(builder, byte);
    } else if (code > 0xffff && encoding->kind == ENCODING_UTF16) {
        add_unit(builder, encoding, high_surrogate(code));
        add_unit(builder, encoding, low_surrogate(code));
    } else {
        add_unit(builder, encoding, code);
    }
    return true;
}

static uint32_t read_unit(const char *at, int size, bool is_little) {
    uint32_t unit = 0;
    bytes_copy((char *)&unit, at, size);
    return is_little ? unit : __builtin_bswap32(unit) >> (32 - 8 * size);
}

static char *write_decoded(char *out, uint32_t code) {
    if (code <= LAST_CODE_POINT && !is_surrogate(code)) return utf8_write(out, code);
    *out = '\xff';
    return out + 1;
}

static char *decode_units(char *out, const char *at, const char *end, const Encoding *encoding) {
    int size = unit_size(encoding);
    bool is_little = encoding->order == ORDER_LITTLE;
    if (encoding->order == ORDER_MARKED && end - at >= size) {
        is_little = read_unit(at, size, true) == 0xfeff;
        if (read_unit(at, size, is_little) == 0xfeff) at += size;
    }
    for (; end - at >= size; at += size) {
        uint32_t code = read_unit(at, size, is_little);
        if (encoding->kind == ENCODING_UTF16 && code >> 10 == 0xd800 >> 10 && end - at >= 4 &&
            read_unit(at + 2, 2, is_little) >> 10 == 0xdc00 >> 10) {
            code = surrogates_join(code, read_unit(at += 2, 2, is_little));
        }
        out = write_decoded(out, code);
    }
    return at < end ? write_decoded(out, MALFORMED) : out;
}

static String *decode_multibyte(String *bytes, const Encoding *encoding, bool *ends_well) {
    String *plain = has_escapes(encoding) ? iso_2022_to_euc(bytes, ends_well) : string_retain(bytes);
    String *text = string_allocate(3 * plain->length);
    text = string_truncate(text, code_page_decode(text->data, plain->data, string_end(plain), encoding->page));
    string_release(plain);
    return text;
}

String *text_decode(String *bytes, const Encoding *encoding) {
    if (encoding->page) return decode_multibyte(bytes, encoding, &(bool){0});
    const char *at = bytes->data, *end = string_end(bytes);
    bool is_bytes = encoding->kind == ENCODING_BYTES;
    if (encoding == UTF8 || (is_bytes && skip_ascii(at, end) == end)) return string_retain(bytes);
    String *text = string_allocate(3 * bytes->length);
    char *out = text->data;
    if (!is_bytes) return string_truncate(text, decode_units(out, at, end, encoding));
    for (; at < end; at++) out = write_decoded(out, encoding_decode_byte(encoding, *at));
    return string_truncate(text, out);
}

static void add_substitute(Builder *builder, const Encoding *encoding, int32_t code) {
    substitution_count++;
    if (substitute == SUBSTITUTE_NONE || (substitute >= 0 && encoding_add(builder, encoding, substitute))) return;
    char text[16] = "?";
    if (substitute < 0 && code != MALFORMED) {
        snprintf(text, sizeof text, substitute == SUBSTITUTE_LONG ? "U+%X" : "&#x%X;", code);
    }
    for (const char *at = text; *at; at++) encoding_add(builder, encoding, *at);
}

String *text_encode(OWNED String *text, const Encoding *encoding) {
    const char *at = text->data, *end = string_end(text);
    if (encoding == UTF8 ? utf8_is_valid(at, end) : encoding->kind == ENCODING_BYTES && skip_ascii(at, end) == end)
        return text;
    Builder builder = {0};
    builder_reserve(&builder, text->length);
    while ((encoding->page ? at = code_page_add_usual(&builder, encoding->page, at, end) : at) < end) {
        int32_t code = utf8_read(&at, end);
        if (!encoding_add(&builder, encoding, code)) add_substitute(&builder, encoding, code);
    }
    string_release(text);
    return encoding_finish(&builder, encoding);
}

bool text_is_valid(String *bytes, const Encoding *encoding) {
    if (encoding->kind == ENCODING_BYTES) {
        const char *at = skip_ascii(bytes->data, string_end(bytes));
        while (at < string_end(bytes) && encoding_decode_byte(encoding, *at) != MALFORMED) at++;
        return at == string_end(bytes);
    }
    bool ends_well = true;
    String *text = encoding->page ? decode_multibyte(bytes, encoding, &ends_well) : text_decode(bytes, encoding);
    bool is_valid = ends_well && utf8_is_valid(text->data, string_end(text));
    string_release(text);
    return is_valid;
}

int64_t text_length(const char *at, const char *end) {
    int64_t length = end - at;
    while ((at = skip_ascii(at, end)) < end) {
        do {
            const char *start = at;
            utf8_read(&at, end);
            length -= at - start - 1;
        } while (at < end && (uint8_t)*at >= 0x80);
    }
    return length;
}

const char *text_skip(const char *at, const char *end, int64_t characters) {
    while (characters > 0 && at < end) {
        const char *start = at;
        at = (uint8_t)*at < 0x80 ? skip_ascii(at, at + smaller(characters, end - at)) : at;
        if (at == start) utf8_read(&at, end), characters--;
        else characters -= at - start;
    }
    return characters > 0 ? NULL : at;
}

String *mb_decode(String *bytes, Value name, int64_t position) {
    const Encoding *encoding = encoding_argument(name, position);
    return encoding ? text_decode(bytes, encoding) : NULL;
}

String *mb_encode(String *text, Value name, int64_t position) {
    const Encoding *encoding = encoding_argument(name, position);
    return encoding ? text_encode(string_retain(text), encoding) : NULL;
}

// Null unless each name is that of one encoding.
Value mb_convert(String *bytes, String *to_name, String *from_name) {
    const Encoding *to = encoding_find_for_mbstring(to_name), *from = to ? encoding_find_for_mbstring(from_name) : NULL;
    if (!from) return NULL_VALUE;
    String *text = text_decode(bytes, from);
    bool is_done = to == UTF8 && from != UTF8 && !memchr(text->data, 0xff, text->length);
    return string_value(is_done ? text : text_encode(text, to));
}

bool mb_is_valid(String *bytes, Value name) {
    const Encoding *encoding = encoding_argument(name, 2);
    return encoding && text_is_valid(bytes, encoding);
}

int64_t mb_substitute(Value replacement) {
    return replacement.tag == TAG_INT ? (substitute = replacement.bits) : substitute;
}
int64_t mb_substitution_count(void) { return substitution_count; }
