// Natural order, versions, and measures of likeness.
#include "text.h"

#include <stdlib.h>

static bool is_digit(char byte) { return byte_is(byte, BYTE_DIGIT); }

// Compares two runs of digits and moves past them. One with a leading zero is a fraction, aligned on the left.
static int compare_numbers(const char **left, const char **right) {
    bool is_fraction = **left == '0' || **right == '0';
    int order = 0;
    for (; is_digit(**left) && is_digit(**right); ++*left, ++*right) {
        if (!order) order = (**left > **right) - (**left < **right);
        if (order && is_fraction) return order;
    }
    return is_digit(**left) ? 1 : is_digit(**right) ? -1 : order;
}

int64_t natural_compare(String *left_string, String *right_string, bool ignore_case) {
    if (!left_string->length || !right_string->length) return (left_string->length > 0) - (right_string->length > 0);
    const char *left = left_string->data, *left_end = string_end(left_string);
    const char *right = right_string->data, *right_end = string_end(right_string);
    while (*left == '0' && is_digit(left[1])) left++;
    while (*right == '0' && is_digit(right[1])) right++;
    for (; left < left_end && right < right_end; left++, right++) {
        while (byte_is(*left, BYTE_SPACE)) left++;
        while (byte_is(*right, BYTE_SPACE)) right++;
        if (is_digit(*left) && is_digit(*right)) {
            int order = compare_numbers(&left, &right);
            if (order) return order;
            if (left == left_end || right == right_end) break;
        }
        uint8_t left_byte = ignore_case ? byte_upper(*left) : *left,
                right_byte = ignore_case ? byte_upper(*right) : *right;
        if (left_byte != right_byte) return left_byte < right_byte ? -1 : 1;
    }
    return (left < left_end) - (right < right_end);
}

int64_t php_strnatcmp(String *left, String *right) { return natural_compare(left, right, false); }
int64_t php_strnatcasecmp(String *left, String *right) { return natural_compare(left, right, true); }

// Puts a dot in place of each separator, and between digits and letters.
static void add_dots(char *dotted, String *version) {
    char *out = dotted;
    *out++ = version->data[0];
    for (const char *at = version->data + 1; *at; at++) {
        if (is_digit(*at) ? is_digit(at[-1]) || at[-1] == '.' : *at == '.' && is_digit(at[-1])) {
            *out++ = *at;
            continue;
        }
        bool is_separator = *at == '-' || *at == '_' || *at == '+' || *at == '.';
        bool changes_kind = !is_separator && at[-1] != '.' && is_digit(*at) != is_digit(at[-1]);
        bool is_kept = changes_kind || byte_is(*at, BYTE_ALNUM);
        if ((changes_kind || !is_kept) && out[-1] != '.') *out++ = '.';
        if (is_kept) *out++ = *at;
    }
    if (out[-1] == '.' && out > dotted + 1) out--;
    *out = 0;
}

enum { RANK_OF_NUMBER = 4 };

static int version_rank(const char *part) {
    if (is_digit(*part) || *part == '#') return RANK_OF_NUMBER;
    if (strncmp(part, "dev", 3) == 0) return 0;
    if (strncmp(part, "RC", 2) == 0 || strncmp(part, "rc", 2) == 0) return 3;
    return *part == 'a' ? 1 : *part == 'b' ? 2 : *part == 'p' ? 5 : -1;
}

static const char *next_part(const char *part) {
    while (*part && *part != '.') part++;
    return *part ? part + 1 : NULL;
}

static int64_t part_number(const char *part) {
    int64_t number = 0;
    for (; is_digit(*part); part++) {
        if (__builtin_mul_overflow(number, 10, &number) || __builtin_add_overflow(number, *part - '0', &number))
            return INT64_MAX;
    }
    return number;
}

// How the parts that only one version has weigh against its end.
static int compare_surplus(const char *part) {
    for (; part; part = next_part(part)) {
        if (is_digit(*part)) return 1;
        if (version_rank(part) != RANK_OF_NUMBER) return version_rank(part) < RANK_OF_NUMBER ? -1 : 1;
    }
    return 0;
}

static int compare_parts(const char *left, const char *right) {
    for (; left && right; left = next_part(left), right = next_part(right)) {
        bool are_numbers = is_digit(*left) && is_digit(*right);
        int64_t left_weight = are_numbers ? part_number(left) : version_rank(left);
        int64_t right_weight = are_numbers ? part_number(right) : version_rank(right);
        if (left_weight != right_weight) return left_weight < right_weight ? -1 : 1;
    }
    return compare_surplus(left) - compare_surplus(right);
}

Value php_version_compare(String *left, String *right, Value relation) {
    int order = !!left->data[0] - !!right->data[0];
    if (left->data[0] && right->data[0]) {
        char *dotted_left = heap_allocate(2 * (left->length + right->length)),
             *dotted_right = dotted_left + 2 * left->length;
        add_dots(dotted_left, left);
        add_dots(dotted_right, right);
        order = compare_parts(dotted_left, dotted_right);
        heap_free(dotted_left);
    }
    if (relation.tag != TAG_STRING) return int_value(order);
    enum { LESS = 1, EQUAL = 2, GREATER = 4 };
    static const struct {
        char name[3], holds;
    } relations[] = {
        {"<", LESS},
        {"lt", LESS},
        {"<=", LESS | EQUAL},
        {"le", LESS | EQUAL},
        {"==", EQUAL},
        {"eq", EQUAL},
        {">", GREATER},
        {"gt", GREATER},
        {">=", GREATER | EQUAL},
        {"ge", GREATER | EQUAL},
        {"!=", ~EQUAL},
        {"<>", ~EQUAL},
        {"ne", ~EQUAL},
        {"=", EQUAL},
    };
    const char *given = as_string(relation)->data;
    for (size_t index = 0; index < sizeof relations / sizeof *relations; index++) {
        if (relations[index].name[0] == given[0] && strcmp(relations[index].name, given) == 0) {
            return bool_value(relations[index].holds >> (order + 1) & 1);
        }
    }
    return REJECT_ARGUMENT_VALUE(3, "must be a valid comparison operator");
}

// The longest common run, plus the same on either side of it.
static int64_t count_similar(const char *left, const char *left_end, const char *right, const char *right_end) {
    int64_t longest = 0, improvements = 0;
    const char *left_best = left, *right_best = right;
    for (const char *from = left; left_end - from > longest; from++) {
        for (const char *to = right; right_end - to > longest && left_end - from > longest; to++) {
            if (from[longest] != to[longest]) continue;
            int64_t length = 0, limit = smaller(left_end - from, right_end - to);
            while (length < limit && from[length] == to[length]) length++;
            if (length <= longest) continue;
            longest = length;
            left_best = from;
            right_best = to;
            improvements++;
        }
    }
    if (longest == 0) return 0;
    int64_t before = improvements > 1 ? count_similar(left, left_best, right, right_best) : 0;
    return before + longest + count_similar(left_best + longest, left_end, right_best + longest, right_end);
}

int64_t php_similar_text(String *left, String *right, Ref *percent) {
    int64_t common = count_similar(left->data, string_end(left), right->data, string_end(right));
    ref_assign_if_given(percent, float_value(common ? common * 200.0 / (left->length + right->length) : 0));
    return common;
}

int64_t php_levenshtein(String *from, String *to, int64_t insertion, int64_t replacement, int64_t deletion) {
    int64_t *costs = heap_allocate((to->length + 1) * sizeof *costs);
    for (int64_t column = 0; column <= to->length; column++) costs[column] = column * insertion;
    for (int64_t row = 0; row < from->length; row++) {
        int64_t diagonal = costs[0], previous = costs[0] += deletion;
        char byte = from->data[row];
        for (int64_t column = 1; column <= to->length; column++) {
            int64_t cost =
                smaller(diagonal + (byte == to->data[column - 1] ? 0 : replacement), costs[column] + deletion);
            diagonal = costs[column];
            costs[column] = previous = smaller(cost, previous + insertion);
        }
    }
    int64_t distance = costs[to->length];
    heap_free(costs);
    return distance;
}

Value php_count_chars(String *string, int64_t mode) {
    if (mode < 0 || mode > 4) return REJECT_ARGUMENT_VALUE(2, "must be between 0 and 4 (inclusive)");
    int64_t counts[256] = {0};
    for (int64_t index = 0; index < string->length; index++) counts[(uint8_t)string->data[index]]++;
    Array *table = mode < 3 ? array_new(0) : NULL;
    char bytes[256], *out = bytes;
    for (int byte = 0; byte < 256; byte++) {
        if (mode && (counts[byte] > 0) != mode % 2) continue;
        if (table) array_set_int(table, byte, int_value(counts[byte]));
        else *out++ = byte;
    }
    return table ? array_value(table) : span_value(bytes, out);
}
