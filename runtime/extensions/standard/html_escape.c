// Escaping text for HTML. A text with nothing to escape is returned itself.
#include "html.h"

typedef struct {
    Builder out;
    int64_t flags, doctype;
    HtmlCharset charset;
    Array *entities; // NULL if only the basic ones are written
    bool double_encode;
} Escaper;

static const char *basic_entity(const Escaper *escaper, int32_t code) {
    switch (code) {
    case '&': return "&amp;";
    case '<': return "&lt;";
    case '>': return "&gt;";
    case '"': return escaper->flags & ENT_DOUBLE_QUOTES ? "&quot;" : NULL;
    case '\'':
        if (!(escaper->flags & ENT_SINGLE_QUOTES)) return NULL;
        return escaper->doctype == ENT_HTML401 || (escaper->doctype == ENT_XHTML && escaper->entities) ? "&#039;"
                                                                                                       : "&apos;";
    default: return NULL;
    }
}

static bool allows_reference(int32_t code, int64_t doctype) {
    if (doctype != ENT_HTML5) return doctype == ENT_HTML401 || html_allows(code, doctype);
    return code != '\r' && (html_allows(code, doctype) || is_surrogate(code));
}

// The `;` of the entity that follows an `&`, if it is a valid one.
static const char *existing_entity_end(const Escaper *escaper, const char *name) {
    int32_t code;
    const char *end = html_read_entity(name, &code);
    if (!end) return NULL;
    if (code == MALFORMED) return html_named_text(name, end, escaper->doctype, false).tag == TAG_STRING ? end : NULL;
    return !(escaper->flags & ENT_DISALLOWED) || allows_reference(code, escaper->doctype) ? end : NULL;
}

enum { UNMAPPED = 0xffff };

static inline int32_t read_character(const Escaper *escaper, const char **cursor, const char *end) {
    if (escaper->charset.encoding == UTF8) return utf8_read_greedily(cursor, end);
    if (escaper->charset.east_asian && (uint8_t) * *cursor >= 0x80)
        return html_skip_east_asian(escaper->charset.east_asian, cursor) ? REPLACEMENT_CHARACTER : MALFORMED;
    int32_t code = encoding_decode_byte(escaper->charset.encoding, *(*cursor)++);
    return code != MALFORMED ? code : UNMAPPED;
}

// HTML5 also names some pairs of characters.
static const char *named_entity(const Escaper *escaper, int32_t code, const char **cursor, const char *end) {
    char bytes[8], *after_first = utf8_write(bytes, code);
    Value entity = UNDEF_VALUE;
    const char *next = *cursor;
    if (escaper->doctype == ENT_HTML5 && next < end && ((uint8_t)*next >= 0x80 || *next == 'j')) {
        int32_t second = read_character(escaper, &next, end);
        if (second != MALFORMED)
            entity = html_lookup(escaper->entities, bytes, utf8_write(after_first, second) - bytes);
        if (entity.tag == TAG_STRING) *cursor = next;
    }
    if (entity.tag != TAG_STRING) entity = html_lookup(escaper->entities, bytes, after_first - bytes);
    return entity.tag == TAG_STRING ? as_string(entity)->data : NULL;
}

// What to write for the next character, or NULL to keep it.
static inline const char *replacement_for(Escaper *escaper, const char **cursor, const char *end, bool *failed) {
    const char *substitute = escaper->charset.encoding == UTF8 ? "\xef\xbf\xbd" : "&#xFFFD;";
    int32_t code = read_character(escaper, cursor, end);
    if (code == MALFORMED) {
        *failed = !(escaper->flags & (ENT_IGNORE | ENT_SUBSTITUTE));
        return escaper->flags & ENT_IGNORE ? "" : substitute;
    }
    const char *semicolon = code == '&' && !escaper->double_encode ? existing_entity_end(escaper, *cursor) : NULL;
    if (semicolon) {
        *cursor = semicolon + 1;
        return NULL;
    }
    bool is_basic = !escaper->entities || code == '"' || code == '\'';
    const char *entity = is_basic ? basic_entity(escaper, code) : named_entity(escaper, code, cursor, end);
    if (entity || !(escaper->flags & ENT_DISALLOWED) || html_allows(code, escaper->doctype)) return entity;
    // Without the names, only the charsets that number characters as Unicode does are judged beyond ASCII.
    const Encoding *encoding = escaper->charset.encoding;
    return code < '~' || escaper->entities || encoding == UTF8 || strcmp(encoding->name, "ISO-8859-1") == 0 ? substitute
                                                                                                            : NULL;
}

INLINED Escaper escaper_new(int64_t flags, Value charset, bool uses_names) {
    Escaper escaper = {.flags = flags, .doctype = flags & ENT_DOCTYPE, .charset = html_charset(charset)};
    if (uses_names && !escaper.charset.east_asian && escaper.doctype != ENT_XML1) {
        escaper.entities = html_entities(escaper.doctype)->entities;
    }
    return escaper;
}

static inline String *escape(String *string, int64_t flags, Value charset, bool double_encode, bool uses_names) {
    enum { ALWAYS = 1, IF_STRICT = 2, IF_HTML5 = 4 };
    static const uint8_t needs_look[256] = {
        [0] = ALWAYS,
        [1 ... 31] = IF_STRICT | IF_HTML5,
        ['!'] = IF_HTML5,
        ['"'] = ALWAYS,
        ['#' ... '%'] = IF_HTML5,
        ['&'] = ALWAYS,
        ['\''] = ALWAYS,
        ['(' ... '/'] = IF_HTML5,
        [':' ... ';'] = IF_HTML5,
        ['<'] = ALWAYS,
        ['='] = IF_HTML5,
        ['>'] = ALWAYS,
        ['?' ... '@'] = IF_HTML5,
        ['[' ... '`'] = IF_HTML5,
        ['f'] = IF_HTML5,
        ['{' ... '~'] = IF_HTML5,
        [127] = IF_STRICT,
        [128 ... 255] = ALWAYS,
    };
    Escaper escaper = escaper_new(flags, charset, uses_names);
    if (uses_names && escaper.charset.east_asian) {
        raise_builtin_error(E_NOTICE, "Only basic entities substitution is supported for multi-byte encodings other "
                                      "than UTF-8; functionality is equivalent to htmlspecialchars");
    }
    escaper.double_encode = double_encode;
    uint8_t looks =
        ALWAYS | (flags & ENT_DISALLOWED ? IF_STRICT : 0) | (uses_names && escaper.doctype == ENT_HTML5 ? IF_HTML5 : 0);
    const char *copied = string->data, *at = copied, *end = string_end(string);
    for (bool failed = false;;) {
        while (!(needs_look[(uint8_t)*at] & looks)) at++;
        if (at == end) break;
        const char *start = at, *replacement = replacement_for(&escaper, &at, end, &failed);
        if (!replacement) continue;
        if (failed) {
            builder_discard(&escaper.out);
            return string_of_bytes("", 0);
        }
        if (copied == string->data) builder_reserve(&escaper.out, string->length + string->length / 8 + 16);
        builder_add_span(&escaper.out, copied, start);
        builder_add_span(&escaper.out, replacement, replacement + strlen(replacement));
        copied = at;
    }
    if (copied == string->data) return string_retain(string);
    builder_add_span(&escaper.out, copied, end);
    return builder_finish(&escaper.out);
}

String *php_htmlspecialchars(String *string, int64_t flags, Value charset, bool double_encode) {
    return escape(string, flags, charset, double_encode, false);
}

String *php_htmlentities(String *string, int64_t flags, Value charset, bool double_encode) {
    return escape(string, flags, charset, double_encode, true);
}

// Unless the charset lacks one of the text's characters.
static void add_translation(Array *table, const Encoding *encoding, String *text, const char *entity) {
    Builder bytes = {0};
    bool fits = entity;
    for (const char *at = text->data; fits && at < string_end(text);) {
        fits = encoding_add(&bytes, encoding, utf8_read(&at, string_end(text)));
    }
    String *key = builder_finish(&bytes);
    if (fits) array_set_string(table, key, string_value(string_from_c(entity)));
    string_release(key);
}

Array *php_get_html_translation_table(int64_t which, int64_t flags, String *charset) {
    Escaper escaper = escaper_new(flags, string_value(charset), which == 1);
    Array *table = array_new_hash(8), *entities = escaper.entities ? escaper.entities : &empty_array;
    for (const char *basic = escaper.entities ? "" : "\"&'<>"; *basic; basic++) {
        add_translation(table, UTF8, (String *)&single_byte_strings[(int)*basic], basic_entity(&escaper, *basic));
    }
    ARRAY_EACH(entities, position) {
        String *text = as_string(array_key_at(entities, position));
        bool is_quote = text->data[0] == '"' || text->data[0] == '\'';
        const char *entity =
            is_quote ? basic_entity(&escaper, text->data[0]) : as_string(array_value_at(entities, position))->data;
        add_translation(table, escaper.charset.encoding, text, entity);
    }
    return table;
}
