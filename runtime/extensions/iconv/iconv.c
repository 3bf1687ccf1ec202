// iconv(), on the runtime's own encodings: the C library would load its converters from the machine.
#include "../mbstring/encoding.h"
#include "../mbstring/unicode.h"

#include <strings.h>

typedef struct {
    Encoding encoding;
    bool is_utf8, ignores, transliterates, writes_mark;
} Charset;

static bool charset_read(String *specification, Charset *charset) {
    char name[64] = "UTF-8";
    size_t length = strcspn(specification->data, "/");
    if (length >= sizeof name) return false;
    if (length) *bytes_copy(name, specification->data, length) = 0;
    const Encoding *encoding = encoding_find_for_iconv(name);
    if (!encoding) return false;
    String *options = php_strtoupper(specification);
    *charset = (Charset){*encoding, encoding == UTF8, strstr(options->data, "IGNORE"),
                         strstr(options->data, "TRANSLIT"), false};
    string_release(options);
    charset->writes_mark =
        encoding->order == ORDER_MARKED && (encoding->kind == ENCODING_UTF16 || encoding->kind == ENCODING_UTF32);
    return true;
}

static bool add_spelling(Builder *builder, const Encoding *encoding, int32_t code) {
    int index = ENTRIES_UP_TO(ascii_spellings, code) - 1;
    if (index < 0 || ascii_spellings[index].code != code) return false;
    for (const char *at = ascii_spellings[index].text; *at; at++) encoding_add(builder, encoding, *at);
    return true;
}

// Returns what is wrong with the text, or NULL.
static const char *add_converted(Builder *builder, String *text, const Charset *from, const Charset *to) {
    if (to->writes_mark && text->length) encoding_add(builder, &to->encoding, 0xfeff);
    for (const char *at = text->data, *end = string_end(text); at < end;) {
        uint8_t lead = *at;
        int32_t code = utf8_read(&at, end);
        if (encoding_add(builder, &to->encoding, code)) continue;
        bool is_cut = from->is_utf8 ? lead >= 0xc2 && lead <= 0xf4 : from->encoding.kind != ENCODING_BYTES;
        if (code == MALFORMED && at == end && is_cut) return "an incomplete multibyte";
        if (!(to->transliterates && add_spelling(builder, &to->encoding, code)) && !to->ignores) return "an illegal";
    }
    return NULL;
}

// False, with what is wrong with the text in `fault`.
static Value convert(String *string, const Charset *from, const Charset *to, const char **fault) {
    String *text = text_decode(string, from->is_utf8 ? UTF8 : &from->encoding);
    if (to->is_utf8 && utf8_is_valid(text->data, string_end(text))) return string_value(text);
    Builder builder = {0};
    *fault = add_converted(&builder, text, from, to);
    string_release(text);
    if (!*fault) return string_value(encoding_finish(&builder, &to->encoding));
    builder_discard(&builder);
    return FALSE_VALUE;
}

Value php_iconv(String *from_name, String *to_name, String *string) {
    if (from_name->length >= 64 || to_name->length >= 64) {
        return WARN_FALSE("Encoding parameter exceeds the maximum allowed length of 64 characters");
    }
    Charset from, to;
    if (!charset_read(from_name, &from) || !charset_read(to_name, &to)) {
        if (pending_exception) return NULL_VALUE;
        return WARN_FALSE("Wrong encoding, conversion from \"%s\" to \"%s\" is not allowed", from_name->data,
                          to_name->data);
    }

    const char *fault = NULL;
    Value converted = convert(string, &from, &to, &fault);
    if (fault) raise_builtin_error(E_NOTICE, "Detected %s character in input string", fault);
    return converted;
}

Value php___iconv_quietly(String *from_name, String *to_name, String *string) {
    Charset from, to;
    if (!charset_read(from_name, &from) || !charset_read(to_name, &to)) return FALSE_VALUE;
    return convert(string, &from, &to, &(const char *){0});
}
