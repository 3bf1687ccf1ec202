// ICU counts in UTF-16 code units, and some of PHP's arguments and results do too.
#include "../standard/utf8.h"

bool php___is_valid_utf8(String *text) { return utf8_is_valid(text->data, string_end(text)); }

int64_t php___utf16_offset(String *text, int64_t units) {
    const char *at = text->data;
    int64_t count = 0;
    while (count < units && at < string_end(text)) count += utf8_read(&at, string_end(text)) > 0xffff ? 2 : 1;
    return count < units ? ~count : at - text->data;
}

int64_t php___utf16_length(String *text, int64_t bytes) {
    int64_t count = 0;
    for (int64_t at = 0; at < bytes; at++)
        count += !is_continuation(text->data[at]) + ((uint8_t)text->data[at] >= 0xf0);
    return count;
}

int64_t php___character_offset(String *text, int64_t characters) {
    const char *at = text->data;
    while (characters-- > 0 && at < string_end(text)) utf8_read(&at, string_end(text));
    return at - text->data;
}
