// The inner loops of reading a date from text.
#include "../pcre/pattern.h"

// The year, month, day, hour, minute, second and microsecond of "2024-01-31", "2024-01-31 10:00:00", or the latter with
// "Z" or an offset. Empty for any other text.
Array *php___plain_date_fields(String *text) {
    static const char shape[] = "0000-00-00 00:00:00+00:00";
    static const int highest[] = {9999, 12, 31, 24, 59, 60, 24, 59};
    int64_t length = text->length - (text->length == 20 && text->data[19] == 'Z'), numbers[8] = {0};
    if (length != 10 && length != 19 && length != 25) return array_retain(&empty_array);
    for (int index = 0, field = 0; index < length; index++) {
        char byte = text->data[index], wanted = shape[index];
        bool fits;
        if (wanted == '0') {
            numbers[field] = numbers[field] * 10 + byte - '0';
            fits = byte_is(byte, BYTE_DIGIT) && numbers[field] <= highest[field];
        } else {
            fits = byte == wanted || (wanted == ' ' && byte == 'T') || (wanted == '+' && byte == '-');
            field++;
        }
        if (!fits) return array_retain(&empty_array);
    }
    numbers[6] = 0;
    Value fields[7];
    for (int field = 0; field < 7; field++)
        fields[field] = field < 3 || length > 10 ? int_value(numbers[field]) : NULL_VALUE;
    return op_array_from_list(fields, 7);
}

// The first of the longest groups that the pattern captures at the position, or 0 if all are empty.
int64_t php___longest_group(String *source, String *subject, int64_t position) {
    Pattern *pattern = pattern_find(source);
    if (!pattern) return 0;
    Search search = search_start(pattern, subject, position);
    if (!search_next(&search)) return 0;
    int64_t winner = 0;
    size_t longest = 0;
    for (int64_t group = 1; group < search.count; group++) {
        size_t length = search.offsets[2 * group + 1] - search.offsets[2 * group];
        if (length > longest) longest = length, winner = group;
    }
    return winner;
}
