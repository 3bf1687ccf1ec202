// An interval as text.
#include "parsed_time.h"

#include <string.h>

// A minus sign counts towards the width.
static void add_amount(Builder *text, int64_t amount, int64_t width) {
    char digits[INT_TEXT_SIZE];
    int64_t length = int_format(digits, amount), sign = amount < 0;
    builder_add(text, digits, sign);
    for (; width > length; width--) builder_add_byte(text, '0');
    builder_add(text, digits + sign, length - sign);
}

String *php___format_interval(String *format, Array *amounts, bool is_inverted, Value days) {
    static const char letters[2 * FIELD_COUNT] = "ymdhisfYMDHISF";
    Builder text = {0};
    for (const char *at = format->data, *end = at + format->length; at < end; at++) {
        if (*at != '%') {
            builder_add_byte(&text, *at);
            continue;
        }
        if (++at == end) break;
        const char *known = memchr(letters, *at, sizeof letters);
        if (known) {
            int64_t index = known - letters, width = index < FIELD_COUNT ? 0 : *at == 'F' ? 6 : 2;
            add_amount(&text, array_get_int(amounts, index % FIELD_COUNT).bits, width);
        } else if (*at == 'a') {
            if (days.tag == TAG_INT) builder_add_int(&text, days.bits);
            else builder_add_c(&text, "(unknown)");
        } else if (*at == 'R' || *at == 'r') {
            if (is_inverted || *at == 'R') builder_add_byte(&text, is_inverted ? '-' : '+');
        } else {
            builder_add(&text, at - 1, *at == '%' ? 1 : 2);
        }
    }
    return builder_finish(&text);
}
