// preg_quote(), which needs no PCRE2.
#include "../standard/text.h"

String *php_preg_quote(String *text, Value delimiter) {
    static const uint8_t growth[256] = {
        [0] = 3,   ['.'] = 1, ['\\'] = 1, ['+'] = 1, ['*'] = 1, ['?'] = 1, ['['] = 1, ['^'] = 1,
        ['$'] = 1, ['('] = 1, [')'] = 1,  ['{'] = 1, ['}'] = 1, ['='] = 1, ['!'] = 1, ['>'] = 1,
        ['<'] = 1, ['|'] = 1, [':'] = 1,  ['-'] = 1, ['#'] = 1, [']'] = 1,
    };
    char extra = delimiter.tag == TAG_STRING ? as_string(delimiter)->data[0] : 0;
    int64_t length = text->length;
    for (const char *at = text->data; at < string_end(text); at++) length += growth[(uint8_t)*at] | (*at == extra);
    if (length == text->length) return string_retain(text);
    String *result = string_allocate(length);
    char *out = result->data;
    for (const char *at = text->data; at < string_end(text); at++) {
        if (growth[(uint8_t)*at] || *at == extra) *out++ = '\\';
        if (*at) *out++ = *at;
        else out = bytes_copy(out, "000", 3);
    }
    return result;
}
