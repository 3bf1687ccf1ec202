// The printf family, and number_format(). Only unusual floats go through the C library.
#include "core/digits.h"
#include "text.h"

#include <math.h>
#include <stdio.h>

enum {
    LARGEST_NUMBER = INT32_MAX,
    LARGEST_FLOAT_PRECISION = 53,
    NEXT_ARGUMENT = -1,
    NO_PRECISION = -2,
    BARE_POINT = -3
};

typedef struct {
    int64_t width, precision;
    char padding;
    bool left_aligned, always_signed;
} Layout;

typedef struct {
    const char *at;
    Array *values;
    int64_t next, highest_missing;
} Reader;

// The number times ten to the `decimals`, if integer arithmetic can give it exactly.
static bool scale_exactly(double number, int64_t decimals, uint64_t *scaled) {
    uint64_t bits = load_word(&number);
    int64_t shift = 1075 - (int64_t)(bits >> 52 & 0x7ff);
    if (decimals > 19 || shift <= 0) return false;
    uint64_t power = 1;
    while (decimals--) power *= 10;
    if (shift > 126) {
        *scaled = 0;
        return true;
    }
    unsigned __int128 product = (unsigned __int128)((bits & ((1ULL << 52) - 1)) | 1ULL << 52) * power;
    unsigned __int128 half = (unsigned __int128)1 << (shift - 1);
    unsigned __int128 rounded = (product + half - 1 + (product >> shift & 1)) >> shift;
    *scaled = rounded;
    return rounded >> 64 == 0;
}

void builder_add_fixed(Builder *builder, double number, int64_t decimals) {
    uint64_t scaled;
    if (!scale_exactly(number, decimals, &scaled)) {
        builder_printf(builder, "%.*f", (int)decimals, number);
        return;
    }
    char buffer[48], *end = buffer + sizeof buffer, *start = end;
    for (int64_t place = 0; place < decimals; place++, scaled /= 10) *--start = '0' + scaled % 10;
    if (decimals) *--start = '.';
    builder_add_span(builder, digits_before(start, scaled), end);
}

static inline void add_padded(Builder *builder, const char *text, int64_t length, const Layout *layout,
                              bool is_signed) {
    int64_t missing = larger(layout->width - length, 0);
    char *out = builder_reserve(builder, length + missing);
    builder->length += length + missing;
    if (missing && layout->left_aligned) {
        memset(out + length, layout->padding, missing);
    } else if (missing) {
        if (is_signed && layout->padding == '0') {
            *out++ = *text++;
            length--;
        }
        out = (char *)memset(out, layout->padding, missing) + missing;
    }
    bytes_copy(out, text, length);
}

static void add_integer(Builder *builder, int64_t number, bool is_signed, Layout *layout) {
    char buffer[24], *end = buffer + sizeof buffer;
    bool negative = is_signed && number < 0, has_sign = negative || (is_signed && layout->always_signed);
    char *start = digits_before(end, negative ? -(uint64_t)number : (uint64_t)number);
    if (has_sign) *--start = negative ? '-' : '+';
    if (layout->left_aligned && layout->padding == '0') layout->padding = ' ';
    add_padded(builder, start, end - start, layout, has_sign);
}

static void add_in_base(Builder *builder, uint64_t number, int bits, const char *digits, const Layout *layout) {
    char buffer[64], *end = buffer + sizeof buffer, *start = end;
    do *--start = digits[number & ((1 << bits) - 1)];
    while (number >>= bits);
    // A precision leaves none of the digits.
    add_padded(builder, start, layout->precision < 0 ? end - start : 0, layout, false);
}

static void add_scientific(Builder *builder, double magnitude, int64_t precision, char letter) {
    char buffer[80];
    int length = snprintf(buffer, sizeof buffer, letter == 'e' ? "%.*e" : "%.*E", (int)precision, magnitude);
    if (buffer[length - 2] == '0' && !byte_is(buffer[length - 3], BYTE_DIGIT)) {
        buffer[length - 2] = buffer[length - 1];
        length--;
    }
    builder_add(builder, buffer, length);
}

static void add_float(Builder *builder, double number, char conversion, Layout *layout) {
    int64_t precision = layout->precision == NO_PRECISION ? 6 : layout->precision == BARE_POINT ? 0 : layout->precision;
    if (precision > LARGEST_FLOAT_PRECISION) {
        raise_builtin_error(E_NOTICE, "Requested precision of %d digits was truncated to PHP maximum of %d digits",
                            (int)precision, LARGEST_FLOAT_PRECISION);
        precision = LARGEST_FLOAT_PRECISION;
    }
    if (isnan(number)) {
        builder_add_c(builder, "NaN");
        return;
    }
    if (isinf(number)) {
        builder_add_c(builder, number < 0 ? "-INF" : "INF");
        return;
    }
    char kind = byte_lower(conversion);
    bool negative = kind == 'e' || kind == 'f' ? number < 0 : signbit(number);
    Builder unpadded = {0}, *out = layout->width ? &unpadded : builder;
    if (negative || layout->always_signed) builder_add_byte(out, negative ? '-' : '+');
    if (kind == 'f') {
        builder_add_fixed(out, fabs(number), precision);
    } else if (kind == 'e') {
        add_scientific(out, fabs(number), precision, conversion);
    } else {
        int64_t start = out->length;
        builder_add_float(out, fabs(number), precision ? precision : 1);
        char *exponent = memchr(out->string->data + start, 'E', out->length - start);
        if (exponent && kind == conversion) *exponent = 'e';
    }
    if (!layout->width) return;
    add_padded(builder, unpadded.string->data, unpadded.length, layout, negative || layout->always_signed);
    builder_discard(&unpadded);
}

static void add_text(Builder *builder, Value value, const Layout *layout) {
    String *text = string_of_value(value);
    add_padded(builder, text->data, layout->precision >= 0 ? smaller(layout->precision, text->length) : text->length,
               layout, false);
    string_release(text);
}

static inline bool is_digit(char byte) { return (uint8_t)(byte - '0') < 10; }

static inline int64_t read_number(Reader *reader) {
    int64_t number = 0;
    for (; is_digit(*reader->at); reader->at++) number = smaller(number * 10 + *reader->at - '0', LARGEST_NUMBER);
    return number;
}

#define REJECT_FORMAT(...) (throw_error(&class_ValueError, __VA_ARGS__), false)

// Reads "2$", if it is there.
static inline bool read_argument_number(Reader *reader, int64_t *index) {
    const char *after = reader->at;
    while (is_digit(*after)) after++;
    *index = NEXT_ARGUMENT;
    if (*after != '$') return true;
    int64_t number = read_number(reader);
    if (number == 0 || number == LARGEST_NUMBER) {
        return REJECT_FORMAT("Argument number specifier must be greater than zero and less than %d", LARGEST_NUMBER);
    }
    reader->at++;
    *index = number - 1;
    return true;
}

// False if it is missing, which is reported once the whole format has been read.
static inline bool take_argument(Reader *reader, int64_t index, Value *value) {
    if (index == NEXT_ARGUMENT) index = reader->next++;
    if (index >= reader->values->count) {
        reader->highest_missing = larger(reader->highest_missing, index);
        return false;
    }
    *value = array_value_at(reader->values, index);
    return true;
}

static bool read_starred(Reader *reader, const char *what, int64_t *number) {
    int64_t index;
    Value value;
    reader->at++;
    if (!read_argument_number(reader, &index) || !take_argument(reader, index, &value)) return false;
    *number = value.bits;
    return value.tag == TAG_INT || REJECT_FORMAT("%s must be an integer", what);
}

static bool read_layout(Reader *reader, const char *end, Layout *layout) {
    for (;; reader->at++) {
        char flag = *reader->at;
        if (flag == ' ' || flag == '0') layout->padding = flag;
        else if (flag == '-') layout->left_aligned = true;
        else if (flag == '+') layout->always_signed = true;
        else if (flag != '\'') break;
        else if (end - reader->at > 1) layout->padding = *++reader->at;
        else return REJECT_FORMAT("Missing padding character");
    }
    bool starred = *reader->at == '*';
    if (!starred) layout->width = read_number(reader);
    else if (!read_starred(reader, "Width", &layout->width)) return false;
    if (layout->width < 0 || layout->width >= LARGEST_NUMBER + (int64_t)starred) {
        return REJECT_FORMAT("Width must be between 0 and %d", LARGEST_NUMBER);
    }
    if (*reader->at != '.') return true;
    if (*++reader->at != '*') {
        layout->precision = is_digit(*reader->at) ? read_number(reader) : BARE_POINT;
        return layout->precision < LARGEST_NUMBER ||
               REJECT_FORMAT("Precision must be between 0 and %d", LARGEST_NUMBER);
    }
    if (!read_starred(reader, "Precision", &layout->precision)) return false;
    return (layout->precision >= -1 && layout->precision <= LARGEST_NUMBER) ||
           REJECT_FORMAT("Precision must be between -1 and %d", LARGEST_NUMBER);
}

static inline int64_t integer_of(Value value) { return value.tag == TAG_INT ? value.bits : value_to_int(value); }

static void add_conversion(Builder *builder, Reader *reader, const char *end) {
    Layout layout = {.precision = NO_PRECISION, .padding = ' '};
    int64_t index = NEXT_ARGUMENT;
    Value value;
    if (*reader->at < 'A' && !(read_argument_number(reader, &index) && read_layout(reader, end, &layout))) return;
    if (*reader->at == 'l') reader->at++;
    if (!take_argument(reader, index, &value)) return;
    char conversion = *reader->at++;
    if (layout.precision == -1 && byte_lower(conversion) != 'g' && byte_lower(conversion) != 'h') {
        throw_error(&class_ValueError, "Precision -1 is only supported for \"g\", \"G\", \"h\" and \"H\" specifiers");
        return;
    }
    switch (conversion) {
    case 's': return add_text(builder, value, &layout);
    case 'd':
    case 'u': return add_integer(builder, integer_of(value), conversion == 'd', &layout);
    case 'e' ... 'h':
    case 'E' ... 'H': return add_float(builder, value_to_float(value), conversion, &layout);
    case 'c': return builder_add_byte(builder, integer_of(value));
    case 'b': return add_in_base(builder, integer_of(value), 1, "01", &layout);
    case 'o': return add_in_base(builder, integer_of(value), 3, "01234567", &layout);
    case 'x': return add_in_base(builder, integer_of(value), 4, "0123456789abcdef", &layout);
    case 'X': return add_in_base(builder, integer_of(value), 4, "0123456789ABCDEF", &layout);
    case '%': return builder_add_byte(builder, '%');
    }
    if (reader->at > end) throw_error(&class_ValueError, "Missing format specifier at end of string");
    else throw_error(&class_ValueError, "Unknown format specifier \"%c\"", conversion);
}

static COLD void reject_count(int64_t required, int64_t given, int64_t preceding) {
    if (preceding < 0) {
        throw_error(&class_ValueError, "The arguments array must contain %lld items, %lld given", (long long)required,
                    (long long)given);
    } else {
        throw_error(&class_ArgumentCountError, "%lld arguments are required, %lld given",
                    (long long)(required + preceding), (long long)(given + preceding));
    }
}

// A copy in which each value's position is its index.
static Array *without_holes(Array *values) {
    Array *list = array_new(values->count);
    ARRAY_EACH(values, position) array_push(list, value_retain(array_value_at(values, position)));
    return list;
}

static __attribute__((noinline)) String *interpret(String *format, Array *values, int64_t preceding) {
    Reader reader = {format->data, values->used == values->count ? values : without_holes(values), 0, -1};
    const char *end = string_end(format);
    Builder builder = {0};
    builder_reserve(&builder, format->length + 8 * values->count);
    while (reader.at < end && !pending_exception) {
        const char *percent = reader.at;
        while (percent < end && *percent != '%') percent++;
        bool escaped = percent < end && percent[1] == '%';
        if (percent + escaped > reader.at) builder_add_span(&builder, reader.at, percent + escaped);
        reader.at = percent + 1 + escaped;
        if (percent < end && !escaped) add_conversion(&builder, &reader, end);
    }
    if (reader.values != values) array_release(reader.values);
    if (reader.highest_missing >= 0 && !pending_exception) {
        reject_count(reader.highest_missing + 1, values->count, preceding);
    }
    if (!pending_exception) return builder_finish(&builder);
    builder_discard(&builder);
    return NULL;
}

String *format_values(String *format, Array *values, int64_t preceding) {
    String *text = format_by_plan(format, values);
    return text ? text : interpret(format, values, preceding);
}

static int64_t print(OWNED String *text) {
    if (!text) return 0;
    int64_t length = text->length;
    output_write(text->data, length);
    string_release(text);
    return length;
}

String *php_sprintf(String *format, Array *values) { return format_values(format, values, 1); }
String *php_vsprintf(String *format, Array *values) { return format_values(format, values, -1); }
int64_t php_printf(String *format, Array *values) { return print(format_values(format, values, 1)); }
int64_t php_vprintf(String *format, Array *values) { return print(format_values(format, values, -1)); }

static void add_separator(Builder *builder, Value separator, char otherwise) {
    if (separator.tag == TAG_STRING) builder_add_string(builder, as_string(separator));
    else builder_add_byte(builder, otherwise);
}

double php_round(Value number, int64_t precision, Value mode);

static uint64_t round_magnitude(int64_t number, int64_t decimals) {
    uint64_t magnitude = number < 0 ? -number : number, unit = 1;
    if (decimals < -19) return 0;
    for (; decimals < 0; decimals++) unit *= 10;
    return (magnitude + unit / 2) / unit * unit;
}

String *php_number_format(Value number, int64_t decimals, Value point, Value thousands) {
    enum { HALF_UP = 1, MOST_DIGITS = 318 };
    if (number.tag == TAG_FLOAT && !isfinite(as_float(number)))
        return string_from_c(isnan(as_float(number)) ? "nan" : "inf");
    // A float this large has no fraction, and rounds exactly as an int.
    if (number.tag == TAG_FLOAT && fabs(as_float(number)) >= 0x1p52 && float_fits_int(as_float(number)))
        number = int_value((int64_t)as_float(number));
    Builder digits = {0}, builder = {0};
    int64_t printed = 0;
    if (number.tag == TAG_INT) {
        char buffer[24], *end = buffer + sizeof buffer;
        uint64_t magnitude = round_magnitude(number.bits, decimals);
        builder_add_span(&digits, digits_before(end, magnitude), end);
        if (number.bits < 0 && magnitude) builder_add_byte(&builder, '-');
    } else {
        double rounded = php_round(number, decimals, int_value(HALF_UP));
        builder_add_fixed(&digits, fabs(rounded), printed = larger(0, smaller(decimals, MOST_DIGITS)));
        if (rounded < 0) builder_add_byte(&builder, '-');
    }
    decimals = larger(0, smaller(decimals, LARGEST_NUMBER));
    const char *text = digits.string->data;
    int64_t whole = digits.length - (printed ? printed + 1 : 0);
    for (int64_t start = 0, stop = (whole + 2) % 3 + 1; start < whole; start = stop, stop += 3) {
        if (start) add_separator(&builder, thousands, ',');
        builder_add_span(&builder, text + start, text + stop);
    }
    if (decimals) add_separator(&builder, point, '.');
    builder_add(&builder, text + digits.length - printed, printed);
    builder_repeat(&builder, '0', decimals - printed);
    builder_discard(&digits);
    return builder_finish(&builder);
}
