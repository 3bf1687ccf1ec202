// The parts of reading a duration or a formatted time that most texts consist of.
#include "parsed_time.h"

#include <string.h>

// Reads at most `most` digits, and gives their end.
static const char *read_digits(const char *at, int most, int64_t *number) {
    for (*number = 0; most > 0 && byte_is(*at, BYTE_DIGIT); most--) *number = *number * 10 + (*at++ - '0');
    return at;
}

Value php___read_duration(String *text) {
    static const struct {
        char letter, field, factor;
    } units[] = {{'Y', YEAR, 1}, {'M', MONTH, 1},  {'W', DAY, 7},   {'D', DAY, 1},
                 {'H', HOUR, 1}, {'M', MINUTE, 1}, {'S', SECOND, 1}};
    const char *at = text->data + 1, *end = text->data + text->length;
    if (text->length < 2 || text->data[0] != 'P' || end[-1] == 'T') return NULL_VALUE;
    Value amounts[FIELD_COUNT];
    for (int field = 0; field < FIELD_COUNT; field++) amounts[field] = int_value(0);
    for (size_t index = 0; index < sizeof units / sizeof *units && at < end; index++) {
        if (units[index].field == HOUR && *at++ != 'T') return NULL_VALUE;
        int64_t number;
        const char *letter = read_digits(at, 12, &number);
        if (letter == at || *letter != units[index].letter) continue;
        amounts[(int)units[index].field].bits += number * units[index].factor;
        at = letter + 1;
    }
    return at == end ? array_value(op_array_from_list(amounts, FIELD_COUNT)) : NULL_VALUE;
}

Array *php___read_plain_format(String *format, String *text) {
    static const char letters[FIELD_COUNT] = "YmdHisu", widths[FIELD_COUNT] = {4, 2, 2, 2, 2, 2, 6};
    Value fields[FIELD_COUNT];
    for (int field = 0; field < FIELD_COUNT; field++) fields[field] = NULL_VALUE;
    const char *letter = format->data, *at = text->data;
    for (; *letter; letter++) {
        const char *known = memchr(letters, *letter, FIELD_COUNT);
        if (known) {
            int64_t field = known - letters, number;
            if (read_digits(at, widths[field], &number) != at + widths[field]) break;
            fields[field] = int_value(number);
            at += widths[field];
        } else if (*at == *letter && strchr("-:/. ", *letter) && byte_is(at[1], BYTE_DIGIT)) {
            at++;
        } else {
            break;
        }
    }
    Value list[] = {int_value(letter - format->data), int_value(at - text->data),
                    array_value(op_array_from_list(fields, FIELD_COUNT))};
    return op_array_from_list(list, 3);
}
