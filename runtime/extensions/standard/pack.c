// pack() and unpack(). Every supported machine is little-endian.
#include "text.h"

enum { REST = -1 }; // a count of `*`

typedef struct {
    uint8_t size;
    bool is_signed, is_big_endian, is_float;
} NumberFormat;

static const NumberFormat number_formats[256] = {
    ['c'] = {1, .is_signed = true},
    ['C'] = {.size = 1},
    ['s'] = {2, .is_signed = true},
    ['S'] = {.size = 2},
    ['v'] = {.size = 2},
    ['n'] = {2, .is_big_endian = true},
    ['i'] = {4, .is_signed = true},
    ['I'] = {.size = 4},
    ['l'] = {4, .is_signed = true},
    ['L'] = {.size = 4},
    ['V'] = {.size = 4},
    ['N'] = {4, .is_big_endian = true},
    ['q'] = {.size = 8},
    ['Q'] = {.size = 8},
    ['P'] = {.size = 8},
    ['J'] = {8, .is_big_endian = true},
    ['f'] = {4, .is_float = true},
    ['g'] = {4, .is_float = true},
    ['G'] = {4, .is_big_endian = true, .is_float = true},
    ['d'] = {8, .is_float = true},
    ['e'] = {8, .is_float = true},
    ['E'] = {8, .is_big_endian = true, .is_float = true},
};

static int64_t read_count(const char **cursor) {
    if (**cursor == '*') return ++*cursor, REST;
    if (!byte_is(**cursor, BYTE_DIGIT)) return 1;
    int64_t count = 0;
    while (byte_is(**cursor, BYTE_DIGIT)) count = smaller(count * 10 + *(*cursor)++ - '0', INT32_MAX + 1LL);
    return count;
}

static int64_t count_without_star(char code, int64_t count) {
    if (count == REST) raise_builtin_error(E_WARNING, "Type %c: '*' ignored", code);
    return count == REST ? 1 : count;
}

static void warn_outside(char code) { raise_builtin_error(E_WARNING, "Type %c: outside of string", code); }

static void pack_number(Builder *out, NumberFormat format, Value value) {
    uint64_t bits = format.is_float ? float_value(value_to_float(value)).bits : value_to_int(value);
    if (format.is_float && format.size == 4) {
        float narrow = as_float(int_value(bits));
        memcpy(&bits, &narrow, 4);
    }
    if (format.is_big_endian) bits = __builtin_bswap64(bits << (64 - 8 * format.size));
    memcpy(builder_reserve(out, 8), &bits, 8);
    out->length += format.size;
}

static void pack_nibbles(Builder *out, char code, int64_t count, String *digits) {
    if (count > digits->length) raise_builtin_error(E_WARNING, "Type %c: not enough characters in string", code);
    count = count == REST ? digits->length : smaller(count, digits->length);
    for (int64_t index = 0; index < count; index++) {
        char digit = digits->data[index];
        if (index % 2 == 0) builder_add_byte(out, 0);
        if (!byte_is(digit, BYTE_HEX)) raise_builtin_error(E_WARNING, "Type %c: illegal hex digit %c", code, digit);
        else out->string->data[out->length - 1] |= hex_digit_value(digit) << (index % 2 == (code == 'h') ? 4 : 0);
    }
}

static void pack_text(Builder *out, char code, int64_t count, Value value) {
    String *text = string_of_value(value);
    if (byte_lower(code) == 'h') {
        pack_nibbles(out, code, count, text);
    } else {
        if (count == REST) count = text->length + (code == 'Z');
        int64_t copied = smaller(text->length, larger(0, count - (code == 'Z')));
        builder_add(out, text->data, copied);
        builder_repeat(out, code == 'A' ? ' ' : 0, count - copied);
    }
    string_release(text);
}

static void pack_move(Builder *out, char code, int64_t count) {
    int64_t target = code == '@' ? count : code == 'x' ? out->length + count : out->length - count;
    if (target < 0) warn_outside(code);
    builder_repeat(out, 0, target - out->length);
    out->length = larger(target, 0);
}

static bool is_text_code(char code) { return code && strchr("aAZhH", code); }
static bool is_move_code(char code) { return code == 'x' || code == 'X' || code == '@'; }

String *php_pack(String *format, Array *values) {
    Builder out = {0};
    int64_t next = 0;
    for (const char *at = format->data; at < string_end(format) && !pending_exception;) {
        char code = *at++;
        int64_t count = read_count(&at), available = values->count - next;
        NumberFormat number = number_formats[(uint8_t)code];
        if (number.size) {
            if (count == REST) count = available;
            if (count > available) throw_error(&class_ValueError, "Type %c: too few arguments", code);
            else
                while (count--) pack_number(&out, number, array_value_at(values, next++));
        } else if (count > INT32_MAX) {
            throw_error(&class_ValueError, "Type %c: integer overflow in format string", code);
        } else if (is_text_code(code)) {
            if (available) pack_text(&out, code, count, array_value_at(values, next++));
            else throw_error(&class_ValueError, "Type %c: not enough arguments", code);
        } else if (is_move_code(code)) {
            pack_move(&out, code, count_without_star(code, count));
        } else {
            throw_error(&class_ValueError, "Type %c: unknown format code", code);
        }
    }
    if (next < values->count && !pending_exception) {
        raise_builtin_error(E_WARNING, "%lld arguments unused", (long long)(values->count - next));
    }
    return builder_finish(&out);
}

typedef struct {
    const char *data;
    int64_t position, length;
    Array *result;
    const char *name;
    int64_t name_length;
} Unpacker;

// `number` is appended to the name, unless it is zero.
static void store(Unpacker *unpacker, int64_t number, OWNED Value value) {
    if (unpacker->name_length == 0) {
        array_set_int(unpacker->result, larger(number, 1), value);
        return;
    }
    Builder builder = {0};
    builder_add(&builder, unpacker->name, unpacker->name_length);
    if (number) builder_add_int(&builder, number);
    String *key = builder_finish(&builder);
    array_set(unpacker->result, string_to_key(key), value);
    string_release(key);
}

static bool has_input(Unpacker *unpacker, char code, int64_t size) {
    long long left = unpacker->length - unpacker->position;
    if (size <= left) return true;
    raise_builtin_error(E_WARNING, "Type %c: not enough input values, need %lld values but only %lld %s provided", code,
                        (long long)size, left, left == 1 ? "was" : "were");
    return false;
}

static Value unpack_number(const char *bytes, NumberFormat format) {
    uint64_t bits = 0;
    int unused = 64 - 8 * format.size;
    __builtin_memcpy(&bits, bytes, format.size);
    if (format.is_big_endian) bits = __builtin_bswap64(bits) >> unused;
    if (!format.is_float) return int_value(format.is_signed ? (int64_t)(bits << unused) >> unused : (int64_t)bits);
    float narrow;
    memcpy(&narrow, &bits, 4);
    return float_value(format.size == 4 ? narrow : as_float(int_value(bits)));
}

static bool unpack_numbers(Unpacker *unpacker, char code, int64_t count) {
    NumberFormat format = number_formats[(uint8_t)code];
    int64_t total = count == REST ? (unpacker->length - unpacker->position) / format.size : count;
    for (int64_t index = 0; index < total; index++, unpacker->position += format.size) {
        if (!has_input(unpacker, code, format.size)) return false;
        store(unpacker, count == 1 ? 0 : index + 1, unpack_number(unpacker->data + unpacker->position, format));
    }
    return true;
}

static bool unpack_text(Unpacker *unpacker, char code, int64_t count) {
    bool is_hex = byte_lower(code) == 'h';
    int64_t size = count == REST ? unpacker->length - unpacker->position : is_hex ? (count + 1) / 2 : count;
    if (!has_input(unpacker, code, size)) return false;
    const char *start = unpacker->data + unpacker->position, *end = start + size;
    // After `H*`, PHP steps back by one byte.
    unpacker->position = larger(0, unpacker->position + (is_hex && count == REST ? -1 : size));
    if (is_hex) {
        String *digits = string_allocate(count == REST ? 2 * size : count);
        for (int64_t index = 0; index < digits->length; index++) {
            digits->data[index] = "0123456789abcdef"[start[index / 2] >> (index % 2 == (code == 'h') ? 4 : 0) & 15];
        }
        store(unpacker, 0, string_value(digits));
        return true;
    }
    if (code == 'Z') end = start + strnlen(start, size);
    while (code == 'A' && end > start && strchr(" \t\r\n", end[-1])) end--;
    store(unpacker, 0, span_value(start, end));
    return true;
}

static bool unpack_move(Unpacker *unpacker, char code, int64_t count) {
    if (code == 'x') {
        for (; count != 0 && (count > 0 || unpacker->position < unpacker->length); count--, unpacker->position++) {
            if (!has_input(unpacker, code, 1)) return false;
        }
        return true;
    }
    if (code == 'X') {
        unpacker->position = larger(0, unpacker->position - count_without_star(code, count));
    } else if (count == REST || count > unpacker->length) {
        warn_outside(code);
        if (count == REST) unpacker->position = 0;
    } else if (count > 0) {
        unpacker->position = count;
    }
    return true;
}

static bool unpack_field(Unpacker *unpacker, char code, int64_t count) {
    if (count > INT32_MAX) raise_builtin_error(E_WARNING, "Type %c: integer overflow", code);
    else if (number_formats[(uint8_t)code].size) return unpack_numbers(unpacker, code, count);
    else if (is_text_code(code)) return unpack_text(unpacker, code, count);
    else if (is_move_code(code)) return unpack_move(unpacker, code, count);
    else throw_error(&class_ValueError, "Invalid format type %c", code);
    return false;
}

Value php_unpack(String *format, String *string, int64_t offset) {
    if (offset < 0 || offset > string->length)
        return REJECT_ARGUMENT_VALUE(3, "must be contained in argument #2 ($data)");
    Unpacker unpacker = {.data = string->data + offset, .length = string->length - offset, .result = array_new(0)};
    for (const char *at = format->data, *end = string_end(format); at < end; at++) {
        char code = *at++;
        int64_t count = read_count(&at);
        for (unpacker.name = at; at < end && *at != '/';) at++;
        unpacker.name_length = smaller(at - unpacker.name, 200);
        if (!unpack_field(&unpacker, code, count)) {
            array_release(unpacker.result);
            return FALSE_VALUE;
        }
    }
    return array_value(unpacker.result);
}
