// The named entities, indexed on first use, and decoding them.
#include "html.h"

#include <stdlib.h>
#include <strings.h>

static bool is_among(const char *name, const char *const *names) {
    while (*names && strcasecmp(name, *names) != 0) names++;
    return *names;
}

HtmlCharset html_charset(Value name) {
    const char *text = name.tag == TAG_STRING ? as_string(name)->data : "";
    String *setting = *text ? NULL : ini_override("default_charset");
    if (setting) text = setting->data;
    if (likely(!*text || strcasecmp(text, "UTF-8") == 0)) return (HtmlCharset){UTF8, NOT_EAST_ASIAN};
    static const char *const spellings[][6] = {
        {"ISO-8859-1", "ISO8859-1"},    {"ISO-8859-15", "ISO8859-15"},
        {"ISO-8859-5", "ISO8859-5"},    {"Windows-1252", "cp1252", "1252"},
        {"CP866", "866", "ibm866"},     {"Windows-1251", "cp1251", "win-1251"},
        {"KOI8-R", "koi8-ru", "koi8r"}, {"MacRoman"},
    };
    static const char *const east_asian[][6] = {
        [BIG5] = {"BIG5", "950"},
        [BIG5_HKSCS] = {"BIG5-HKSCS"},
        [GB2312] = {"GB2312", "936"},
        [SHIFT_JIS] = {"Shift_JIS", "SJIS", "932", "SJIS-win", "CP932"},
        [EUC_JP] = {"EUCJP", "EUC-JP", "eucJP-win"},
    };
    for (size_t index = 0; index < sizeof spellings / sizeof *spellings; index++) {
        if (is_among(text, spellings[index])) return (HtmlCharset){encoding_find(spellings[index][0]), NOT_EAST_ASIAN};
    }
    for (EastAsian kind = BIG5; kind <= EUC_JP; kind++) {
        if (is_among(text, east_asian[kind])) return (HtmlCharset){encoding_find("ASCII"), kind};
    }
    raise_builtin_error(E_WARNING, "Charset \"%s\" is not supported, assuming UTF-8", text);
    return (HtmlCharset){UTF8, NOT_EAST_ASIAN};
}

static void index_entities(Entities *entities, const char *list, bool are_preferred) {
    for (char *at; *list; list = at + 1) {
        char bytes[8], *out = bytes;
        at = strchr(list, ' ');
        String *name = string_new(list, at - list);
        while (*at == ' ') out = utf8_write(out, strtol(at, &at, 16));
        String *text = string_new(bytes, out - bytes);
        if (are_preferred) array_set_string(entities->entities, text, string_value(string_printf("&%s;", name->data)));
        array_set_string(entities->texts, name, string_value(text));
        string_release(name);
    }
}

const Entities *html_entities(int64_t doctype) {
    static Entities indexed[2];
    Entities *entities = &indexed[doctype == ENT_HTML5];
    if (entities->texts) return entities;
    *entities = (Entities){array_new_hash(256), array_new_hash(256)};
    index_entities(entities, doctype == ENT_HTML5 ? html5_entities : html4_entities, true);
    if (doctype == ENT_HTML5) index_entities(entities, html5_synonyms, false);
    return entities;
}

Value html_lookup(Array *table, const char *bytes, int64_t length) {
    String *key = string_of_bytes(bytes, length);
    Value found = array_get_string(table, key);
    string_release(key);
    return found;
}

bool html_allows(int32_t code, int64_t doctype) {
    if (code < ' ') return code == '\t' || code == '\n' || code == '\r' || (code == '\f' && doctype == ENT_HTML5);
    if (is_surrogate(code) || code > LAST_CODE_POINT) return false;
    if (doctype == ENT_XML1 || doctype == ENT_XHTML) return code != 0xfffe && code != 0xffff;
    if (code >= 0x7f && code < 0xa0) return false;
    return doctype == ENT_HTML401 || ((code & 0xffff) < 0xfffe && (code < 0xfdd0 || code > 0xfdef));
}

const char *html_read_entity(const char *at, int32_t *code) {
    const char *start = at;
    *code = MALFORMED;
    if (*at == '#') {
        bool is_hex = (at[1] | 32) == 'x';
        start = at += 1 + is_hex;
        for (*code = 0; byte_is(*at, is_hex ? BYTE_HEX : BYTE_DIGIT); at++) {
            *code = *code * (is_hex ? 16 : 10) + hex_digit_value(*at);
            if (*code > LAST_CODE_POINT) return NULL;
        }
    } else {
        while (byte_is(*at, BYTE_ALNUM)) at++;
    }
    return at > start && *at == ';' ? at : NULL;
}

Value html_named_text(const char *name, const char *end, int64_t doctype, bool only_basic) {
    static const char basic[][6] = {"amp;", "lt;", "gt;", "quot;", "apos;"};
    for (int index = 0; index < (doctype == ENT_HTML401 ? 4 : 5); index++) {
        if (*name == basic[index][0] && strncmp(name, basic[index], end - name + 1) == 0) {
            return string_value((String *)&single_byte_strings[(int)"&<>\"'"[index]]);
        }
    }
    return only_basic || doctype == ENT_XML1 ? UNDEF_VALUE
                                             : html_lookup(html_entities(doctype)->texts, name, end - name);
}

static bool is_kept_quote(int32_t code, int64_t flags) {
    return (code == '\'' && !(flags & ENT_SINGLE_QUOTES)) || (code == '"' && !(flags & ENT_DOUBLE_QUOTES));
}

// Adds the meaning of the entity that starts after an `&`, and returns its `;`. NULL if it stays as it is.
static const char *add_meaning(Builder *builder, const char *name, int64_t flags, const Encoding *encoding,
                               bool only_basic) {
    int64_t doctype = flags & ENT_DOCTYPE;
    int32_t code, second = 0;
    const char *end = html_read_entity(name, &code);
    if (!end) return NULL;
    if (code == MALFORMED) {
        Value text = html_named_text(name, end, doctype, only_basic);
        if (text.tag != TAG_STRING) return NULL;
        const char *at = as_string(text)->data, *text_end = string_end(as_string(text));
        code = utf8_read(&at, text_end);
        if (at < text_end) second = utf8_read(&at, text_end);
    } else if (!html_allows(code, doctype) || (doctype == ENT_HTML5 && code == '\r') ||
               (only_basic && (code > '>' || !strchr("&<>\"'", code)))) {
        return NULL;
    }
    if (is_kept_quote(code, flags) || (second && encoding != UTF8) || !encoding_add(builder, encoding, code))
        return NULL;
    if (second) builder_add_utf8(builder, second);
    return end;
}

static String *decode(String *string, int64_t flags, Value charset, bool only_basic) {
    const char *copied = string->data, *end = string_end(string), *at = memchr(copied, '&', string->length);
    if (!at) return string_retain(string);
    const Encoding *encoding = html_charset(charset).encoding;
    Builder builder = {0};
    builder_reserve(&builder, string->length);
    for (; at; at = memchr(at + 1, '&', end - at - 1)) {
        builder_add_span(&builder, copied, at);
        const char *semicolon = add_meaning(&builder, at + 1, flags, encoding, only_basic);
        copied = semicolon ? semicolon + 1 : at;
    }
    builder_add_span(&builder, copied, end);
    return builder_finish(&builder);
}

String *php_htmlspecialchars_decode(String *string, int64_t flags) { return decode(string, flags, NULL_VALUE, true); }
String *php_html_entity_decode(String *string, int64_t flags, Value charset) {
    return decode(string, flags, charset, false);
}
