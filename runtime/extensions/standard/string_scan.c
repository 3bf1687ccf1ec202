// sscanf(). The format is checked as a whole before anything is read. Both texts end at their first zero byte.
#include "text.h"

#include <stdlib.h>

enum { MOST_POSITIONS = 255, LONGEST_NUMBER = 63, NO_POSITION = -1 };

typedef struct {
    bool is_discarded;
    int64_t position; // from "%2$d", counted from 1
    int64_t width;
    char kind;
    ByteSet accepted; // for `[`
} Conversion;

#define REJECT_FORMAT(...) (throw_error(&class_ValueError, __VA_ARGS__), false)

// As in PHP, the bytes past 127 come first.
static void add_range(ByteSet *set, int8_t first, int8_t last) {
    for (int byte = smaller(first, last); byte <= larger(first, last); byte++) byte_set_add(set, (uint8_t)byte);
}

// The end of a range starts no other, so both dashes of "a-c-e" reach from "a".
static const char *read_set(const char *at, ByteSet *set) {
    bool is_negated = *at == '^';
    at += is_negated;
    const char *end = *at ? strchr(at + 1, ']') : NULL;
    if (!end) return NULL;
    char first = *at;
    if (first == ']' || first == '-') byte_set_add(set, *at++);
    for (; at < end; at++) {
        if (at[1] == '-') {
            first = *at;
        } else if (*at == '-' && at + 1 < end) {
            add_range(set, first, *++at);
        } else {
            if (*at == '-') byte_set_add(set, first);
            byte_set_add(set, *at);
        }
    }
    for (int word = 0; is_negated && word < 4; word++) set->words[word] = ~set->words[word];
    return end + 1;
}

// Reads what follows a `%`. Returns its end, or NULL if a set is not closed.
static const char *read_conversion(const char *at, Conversion *conversion) {
    *conversion = (Conversion){.is_discarded = *at == '*', .position = NO_POSITION};
    at += conversion->is_discarded;
    char *after;
    if (!conversion->is_discarded && byte_is(*at, BYTE_DIGIT) && at[strspn(at, "0123456789")] == '$') {
        conversion->position = strtoll(at, &after, 10);
        at = after + 1;
    }
    if (byte_is(*at, BYTE_DIGIT)) {
        conversion->width = strtoll(at, &after, 10);
        at = after;
    }
    if (*at == 'l' || *at == 'L' || *at == 'h') at++;
    conversion->kind = *at++;
    return conversion->kind == '[' ? read_set(at, &conversion->accepted) : at;
}

// Counts, by index, the conversions that assign to each variable.
static bool count_assignments(const char *at, int64_t variables, Array *uses, int64_t *total) {
    bool is_positional = false, is_sequential = false;
    while ((at = strchr(at, '%'))) {
        if (at[1] == '%') {
            at += 2;
            continue;
        }
        Conversion conversion;
        at = read_conversion(at + 1, &conversion);
        if (!conversion.is_discarded) {
            bool has_position = conversion.position != NO_POSITION;
            *(has_position ? &is_positional : &is_sequential) = true;
            if (is_positional && is_sequential)
                return REJECT_FORMAT("cannot mix \"%%\" and \"%%n$\" conversion specifiers");
            int64_t index = has_position ? conversion.position - 1 : *total;
            if (has_position && (index < 0 || index >= (variables ? variables : MOST_POSITIONS))) {
                return REJECT_FORMAT("\"%%n$\" argument index out of range");
            }
            if (variables && index >= variables) {
                return REJECT_FORMAT("Different numbers of variable names and field specifiers");
            }
            array_set_int(uses, index, int_value(array_get_int(uses, index).tag == TAG_UNDEF ? 1 : 2));
            *total = larger(*total, index + 1);
        }
        if (!at) return REJECT_FORMAT("Unmatched [ in format string");
        if (!conversion.kind) return REJECT_FORMAT("Bad scan conversion character \"");
        if (!strchr("ndDioxXufeEgsc[", conversion.kind)) {
            return REJECT_FORMAT("Bad scan conversion character \"%c\"", conversion.kind);
        }
    }
    return true;
}

// The number of results, unless it throws.
static int64_t check_format(const char *format, int64_t variables) {
    Array *uses = array_new(0);
    int64_t total = 0;
    bool is_valid = count_assignments(format, variables, uses, &total);
    if (variables) total = variables;
    for (int64_t index = 0; is_valid && index < total; index++) {
        Value count = array_get_int(uses, index);
        if (count.tag == TAG_UNDEF) {
            if (variables) is_valid = REJECT_FORMAT("Variable is not assigned by any conversion specifiers");
        } else if (count.bits > 1) {
            is_valid = REJECT_FORMAT("Variable is assigned by multiple \"%%n$\" conversion specifiers");
        }
    }
    array_release(uses);
    return total;
}

static Value scan_number(const char **cursor, const Conversion *conversion, bool *ran_out) {
    char text[LONGEST_NUMBER + 1] = {0}, *after, kind = byte_lower(conversion->kind);
    memcpy(text, *cursor,
           strnlen(*cursor, smaller(conversion->width ? conversion->width : LONGEST_NUMBER, LONGEST_NUMBER)));
    int base = kind == 'x' ? 16 : kind == 'o' ? 8 : kind == 'i' ? 0 : 10;
    const char *digits = text + (*text == '+' || *text == '-');
    Value number;
    if (strchr("feg", kind)) {
        text[strspn(text, "0123456789+-.eE")] = 0;
        number = float_value(strtod(text, &after));
        digits += *digits == '.';
    } else {
        if (digits > text) text[strcspn(text, "xX")] = 0; // PHP takes no "0x" after a sign
        number = int_value(kind == 'u' ? (int64_t)strtoull(text, &after, base) : strtoll(text, &after, base));
    }
    if (after == text) {
        *ran_out = !(*cursor)[digits - text];
        return UNDEF_VALUE;
    }
    *cursor += after - text;
    return kind == 'u' && number.bits < 0 ? string_value(string_printf("%llu", (unsigned long long)number.bits))
                                          : number;
}

static const char *skip_spaces(const char *at) {
    while (byte_is(*at, BYTE_SPACE)) at++;
    return at;
}

// UNDEF if the input does not fit.
static Value scan_field(const char **cursor, const Conversion *conversion, bool *ran_out) {
    char kind = conversion->kind;
    if (kind != 'c' && kind != '[') *cursor = skip_spaces(*cursor);
    *ran_out = !**cursor;
    if (*ran_out) return UNDEF_VALUE;
    if (kind != 'c' && kind != '[' && kind != 's') return scan_number(cursor, conversion, ran_out);
    const char *start = *cursor, *at = start;
    int64_t width = conversion->width ? conversion->width : kind == 'c' ? 1 : INT64_MAX;
    while (*at && at - start < width &&
           (kind == '[' ? byte_set_has(&conversion->accepted, *at) : !byte_is(*at, BYTE_SPACE))) {
        at++;
    }
    *cursor = at;
    return kind == '[' && at == start ? UNDEF_VALUE : span_value(start, at);
}

Value scan_string(String *string, String *format, Array *references) {
    int64_t total = check_format(format->data, references->count), converted = 0, next = 0;
    if (pending_exception) return NULL_VALUE;
    Array *results = references->count ? NULL : array_new(total);
    while (results && results->count < total) array_push(results, NULL_VALUE);
    const char *input = string->data;
    bool ran_out = false;
    for (const char *at = format->data; *at;) {
        char byte = *at++;
        if (byte_is(byte, BYTE_SPACE)) {
            input = skip_spaces(input);
        } else if (byte != '%' || *at == '%') {
            at += byte == '%';
            ran_out = !*input;
            if (*input++ != byte) break;
        } else {
            Conversion conversion;
            at = read_conversion(at, &conversion);
            Value field =
                conversion.kind == 'n' ? int_value(input - string->data) : scan_field(&input, &conversion, &ran_out);
            if (field.tag == TAG_UNDEF) break;
            converted++;
            if (conversion.position != NO_POSITION) next = conversion.position - 1;
            if (conversion.is_discarded) value_release(field);
            else if (results) array_set_int(results, next++, field);
            else ref_assign(as_ref(array_get_int(references, next++)), field);
        }
    }
    if (!results) return int_value(ran_out && converted == 0 ? -1 : converted);
    if (!ran_out || converted > 0) return array_value(results);
    array_release(results);
    return NULL_VALUE;
}

Value php_sscanf(String *string, String *format, Array *references) { return scan_string(string, format, references); }
