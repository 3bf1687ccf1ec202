// Percent-encoding, and splitting a URL as leniently as PHP does.
#include "blocks.h"

#include <stdlib.h>
#include <strings.h>

typedef struct {
    char bytes[3];
    uint8_t length;
} Spelling;

static COLD void fill_spellings(Spelling spellings[256], bool raw) {
    for (int byte = 0; byte < 256; byte++) {
        bool is_kept = byte_is(byte, BYTE_ALNUM) || byte == '-' || byte == '_' || byte == '.' || (raw && byte == '~');
        spellings[byte] = is_kept ? (Spelling){{byte}, 1} : (Spelling){"%", 3};
        write_upper_hex(spellings[byte].bytes + 1, byte);
    }
    if (!raw) spellings[' '] = (Spelling){"+", 1};
}

static inline String *encode(String *string, bool raw) {
    static Spelling tables[2][256];
    Spelling *spellings = tables[raw];
    if (unlikely(!spellings->length)) fill_spellings(spellings, raw);
    const char *at = string->data, *end = string_end(string);
    while (spellings[(uint8_t)*at].length == 1 && *at != ' ') at++;
    if (at == end) return string_retain(string);
    String *result = string_allocate(string->length + 2 * (end - at) + 1); // each byte writes a whole Spelling
    char *out = bytes_copy(result->data, string->data, at - string->data);
    for (; at < end; at++) {
        const Spelling *spelling = &spellings[(uint8_t)*at];
        int length = spelling->length;
        memcpy(out, spelling, sizeof *spelling);
        out += length;
    }
    return string_truncate(result, out);
}

static inline String *decode(String *string, bool raw) {
    if (!memchr(string->data, '%', string->length) && (raw || !memchr(string->data, '+', string->length))) {
        return string_retain(string);
    }
    String *result = string_allocate(string->length);
    char *out = result->data;
    for (const char *at = string->data, *end = string_end(string); at < end; at++) {
        if (*at == '%' && is_hex_pair(at + 1)) {
            *out++ = hex_pair_value(at + 1);
            at += 2;
        } else {
            *out++ = *at == '+' && !raw ? ' ' : *at;
        }
    }
    return string_truncate(result, out);
}

String *php_urlencode(String *string) { return encode(string, false); }
String *php_rawurlencode(String *string) { return encode(string, true); }
String *php_urldecode(String *string) { return decode(string, false); }
String *php_rawurldecode(String *string) { return decode(string, true); }

enum { SCHEME, HOST, PORT, USER, PASS, PATH, QUERY, FRAGMENT, COMPONENT_COUNT };

typedef struct {
    const char *start, *end; // NULL if absent
} Span;

// The "?" or "#" that ends the path, or with `or_slash` whatever ends the authority.
static const char *find_delimiter(const char *at, const char *end, bool or_slash) {
    while (at < end && *at != '?' && *at != '#' && !(or_slash && *at == '/')) at++;
    return at;
}

static const char *skip_digits(const char *at) {
    while (byte_is(*at, BYTE_DIGIT)) at++;
    return at;
}

static bool starts_authority(const char *at) { return at[0] == '/' && at[1] == '/'; }

// Negative if it is none.
static int64_t port_number(Span port) {
    char digits[6] = {0}, *after;
    if (port.end - port.start > 5) return -1;
    memcpy(digits, port.start, port.end - port.start);
    long number = strtol(digits, &after, 10);
    return after == digits || number > 65535 ? -1 : number;
}

static bool split_path(Span *parts, const char *at, const char *end) {
    bool is_empty = at == end;
    const char *hash = memchr(at, '#', end - at);
    if (hash) parts[FRAGMENT] = (Span){hash + 1, end}, end = hash;
    const char *question = memchr(at, '?', end - at);
    if (question) parts[QUERY] = (Span){question + 1, end}, end = question;
    if (at < end || is_empty) parts[PATH] = (Span){at, end};
    return true;
}

static bool split_authority(Span *parts, const char *at, const char *end) {
    const char *stop = find_delimiter(at, end, true), *at_sign = bytes_find_last(at, stop, "@", 1);
    if (at_sign) {
        const char *colon = memchr(at, ':', at_sign - at);
        parts[USER] = (Span){at, colon ? colon : at_sign};
        if (colon) parts[PASS] = (Span){colon + 1, at_sign};
        at = at_sign + 1;
    }
    const char *colon = *at == '[' && stop[-1] == ']' ? NULL : bytes_find_last(at, stop, ":", 1);
    if (colon && colon + 1 < stop && !parts[PORT].start) parts[PORT] = (Span){colon + 1, stop};
    parts[HOST] = (Span){at, colon ? colon : stop};
    return parts[HOST].end > at && (stop == end || split_path(parts, stop, end));
}

static bool split_relative(Span *parts, const char *at, const char *end) {
    return starts_authority(at) ? split_authority(parts, at + 2, end) : split_path(parts, at, end);
}

// For "host:80", whose colon ends no scheme.
static bool split_at_port(Span *parts, const char *at, const char *colon, const char *end) {
    const char *after = skip_digits(colon + 1);
    int64_t digits = after - colon - 1;
    if (digits == 0 || digits > 5 || (after < end && *after != '/')) {
        return colon + 1 < end && split_relative(parts, at, end);
    }
    parts[PORT] = (Span){colon + 1, after};
    return split_authority(parts, starts_authority(at) ? at + 2 : at, end);
}

static bool split_url(Span *parts, const char *at, const char *end) {
    const char *colon = memchr(at, ':', end - at), *name = at;
    if (!colon) return split_relative(parts, at, end);
    if (colon == at) return split_at_port(parts, at, colon, end);
    while (byte_is(*name, BYTE_ALNUM) || *name == '+' || *name == '.' || *name == '-') name++;
    if (name < colon) {
        bool may_be_port = colon + 1 < end && colon < find_delimiter(at, end, false);
        return may_be_port ? split_at_port(parts, at, colon, end) : split_relative(parts, at, end);
    }
    const char *rest = colon + 1, *after_digits = skip_digits(rest);
    if (after_digits > rest && after_digits - rest <= 5 && (after_digits == end || *after_digits == '/')) {
        return split_at_port(parts, at, colon, end);
    }
    parts[SCHEME] = (Span){at, colon};
    if (!starts_authority(rest)) return rest == end || split_path(parts, rest, end);
    if (colon - at != 4 || strncasecmp(at, "file", 4) != 0 || rest[2] != '/')
        return split_authority(parts, rest + 2, end);
    bool has_drive = end - rest > 4 && rest[4] == ':';
    return split_path(parts, rest + 2 + has_drive, end);
}

static Value component_value(Span *parts, int64_t component) {
    Span span = parts[component];
    if (!span.start) return NULL_VALUE;
    if (component == PORT) return int_value(port_number(span));
    String *text = string_allocate(span.end - span.start);
    for (int64_t index = 0; index < text->length; index += sizeof(Block)) {
        Block bytes = block_load_last(span.start + index, span.end);
        Block controls = ((bytes & ~31) == 0) | (bytes == 127);
        bytes = (bytes & ~controls) | (controls & '_');
        bytes_copy(text->data + index, (const char *)&bytes, smaller(text->length - index, sizeof bytes));
    }
    return string_value(text);
}

Value php_parse_url(String *url, int64_t component) {
    Span parts[COMPONENT_COUNT] = {0};
    if (!split_url(parts, url->data, string_end(url))) return FALSE_VALUE;
    if (parts[PORT].start && port_number(parts[PORT]) < 0) return FALSE_VALUE;
    if (component >= COMPONENT_COUNT) {
        return REJECT_ARGUMENT_VALUE(2, "must be a valid URL component identifier, %lld given", (long long)component);
    }
    if (component >= 0) return component_value(parts, component);
    String *names[] = {LITERAL("scheme"), LITERAL("host"), LITERAL("port"),  LITERAL("user"),
                       LITERAL("pass"),   LITERAL("path"), LITERAL("query"), LITERAL("fragment")};
    Array *result = array_new_hash(COMPONENT_COUNT);
    for (component = 0; component < COMPONENT_COUNT; component++) {
        if (parts[component].start) array_set_string(result, names[component], component_value(parts, component));
    }
    return array_value(result);
}

int64_t php___array_identity(Array *array) { return (int64_t)array; }
