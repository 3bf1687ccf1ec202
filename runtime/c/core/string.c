// Strings, builders and concatenation. The spare room of a string is whatever its heap block has left.
#include "digits.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define BYTE_1(byte)                                                                                                   \
    {                                                                                                                  \
        IMMORTAL_COUNT, 0, 1, { (char)(byte) }                                                                         \
    }
#define BYTE_4(byte) BYTE_1(byte), BYTE_1(byte + 1), BYTE_1(byte + 2), BYTE_1(byte + 3)
#define BYTE_16(byte) BYTE_4(byte), BYTE_4(byte + 4), BYTE_4(byte + 8), BYTE_4(byte + 12)
#define BYTE_64(byte) BYTE_16(byte), BYTE_16(byte + 16), BYTE_16(byte + 32), BYTE_16(byte + 48)

ShortString empty_string = {IMMORTAL_COUNT, 0, 0, ""};
ShortString single_byte_strings[256] = {BYTE_64(0), BYTE_64(64), BYTE_64(128), BYTE_64(192)};

String *string_new(const char *bytes, int64_t length) {
    if (length <= 1) return string_retain(length ? string_of_byte(bytes[0]) : (String *)&empty_string);
    String *string = string_allocate(length);
    bytes_copy(string->data, bytes, length);
    return string;
}

String *string_from_c(const char *text) { return string_new(text, (int64_t)strlen(text)); }

String *string_from_int(int64_t number) {
    if ((uint64_t)number < 10) return string_retain(string_of_byte('0' + number));
    String *text = string_allocate(int_text_length(number));
    int_text_before(text->data + text->length, number);
    return text;
}

String *string_from_float(double number) {
    char text[FLOAT_TEXT_SIZE];
    return string_new(text, float_format(text, number, ini_precision));
}

String *string_resize(OWNED String *string, int64_t length) {
    if (string->refcount != 1) {
        String *copy = string_allocate(length);
        memcpy(copy->data, string->data, (size_t)(length < string->length ? length : string->length));
        string->refcount--;
        return copy;
    }
    string = heap_reallocate(string, sizeof(String) + (uint64_t)length + 1);
    string->hash = 0;
    string->length = length;
    string->data[length] = 0;
    return string;
}

static inline char lower_byte(char byte) { return (unsigned char)(byte - 'A') < 26 ? (char)(byte + 32) : byte; }

String *string_lower(String *string) {
    int64_t index = 0, length = string->length;
    while (index < length && lower_byte(string->data[index]) == string->data[index]) index++;
    if (index == length) return string_retain(string);
    String *lower = string_allocate(length);
    for (index = 0; index < length; index++) lower->data[index] = lower_byte(string->data[index]);
    return lower;
}

static inline uint64_t fold_product(uint64_t left, uint64_t right) {
#ifdef __wasm__
    // It has no wide product. Two narrow ones let every bit reach both halves.
    uint64_t straight = left * right, turned = __builtin_rotateleft64(left, 32) * __builtin_rotateleft64(right, 32);
    return straight ^ __builtin_rotateleft64(turned, 32);
#else
    unsigned __int128 product = (unsigned __int128)left * right;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
#endif
}

// Sixteen bytes for each multiplication. The constants are the fractions of the square roots of 2, 3 and 5.
uint32_t string_compute_hash(String *string) {
    const char *bytes = string->data, *end = bytes + string->length;
    uint64_t state = 0x6a09e667f3bcc909 + (uint64_t)string->length * 0x3c6ef372fe94f82b, first, second = 0;
    if (string->length >= 8) {
        for (; end - bytes > 16; bytes += 16)
            state = fold_product(bytes_load_word(bytes) ^ 0xbb67ae8584caa73b, bytes_load_word(bytes + 8) ^ state);
        first = bytes_load_word(string->length > 16 ? end - 16 : bytes);
        second = bytes_load_word(end - 8);
    } else if (string->length >= 4) {
        first = bytes_load_half(bytes) | (uint64_t)bytes_load_half(end - 4) << 32;
    } else {
        first = string->length ? (uint8_t)bytes[0] | (uint8_t)bytes[1] << 8 | (uint8_t)end[-1] << 16 : 0;
    }
    uint64_t mixed = fold_product(first ^ 0xbb67ae8584caa73b, second ^ state);
    return string->hash = (uint32_t)(mixed ^ mixed >> 32) | STRING_HASH_BIT;
}

bool bytes_equal(const char *left, const char *right, int64_t length) {
    if (length > 16) return memcmp(left, right, (size_t)length) == 0;
    if (length >= 8)
        return bytes_load_word(left) == bytes_load_word(right) &&
               bytes_load_word(left + length - 8) == bytes_load_word(right + length - 8);
    if (length >= 4)
        return bytes_load_half(left) == bytes_load_half(right) &&
               bytes_load_half(left + length - 4) == bytes_load_half(right + length - 4);
    return length == 0 ||
           (left[0] == right[0] && left[length / 2] == right[length / 2] && left[length - 1] == right[length - 1]);
}

bool string_equals_ignoring_case(String *left, String *right) {
    if (left->length != right->length) return false;
    for (int64_t index = 0; index < left->length; index++)
        if (lower_byte(left->data[index]) != lower_byte(right->data[index])) return false;
    return true;
}

int64_t string_compare(String *left, String *right) {
    if (left->data[0] != right->data[0]) return (uint8_t)left->data[0] < (uint8_t)right->data[0] ? -1 : 1;
    int order = memcmp(left->data, right->data, (size_t)(left->length < right->length ? left->length : right->length));
    return order ? int_compare(order, 0) : int_compare(left->length, right->length);
}

enum { FIRST_CAPACITY = 240 };

// A builder's capacity includes the terminator.
void builder_grow(Builder *builder, int64_t extra) {
    if (!builder->string && (uint64_t)extra < FIRST_CAPACITY) {
        builder->string = heap_allocate(sizeof(String) + FIRST_CAPACITY);
        builder->capacity = FIRST_CAPACITY;
        return;
    }
    size_t needed = (size_t)builder->length + (size_t)extra + 1, doubled = (size_t)builder->capacity * 2;

    builder->string = heap_reallocate(builder->string, sizeof(String) + (needed > doubled ? needed : doubled));
    builder->capacity = (int64_t)(heap_block_size(builder->string) - sizeof(String));
}

void builder_add(Builder *builder, const char *bytes, int64_t length) {
    char *target = builder_reserve(builder, length);
    builder->length += length;
    bytes_copy(target, bytes, length);
}

void builder_add_int(Builder *builder, int64_t number) {
    int64_t length = int_format(builder_reserve(builder, INT_TEXT_SIZE), number);
    builder->length += length;
}

void builder_add_float(Builder *builder, double number, int64_t precision) {
    char text[FLOAT_TEXT_SIZE];
    builder_add(builder, text, float_format(text, number, precision));
}

// The length of a conversion that needs no printf, or zero.
static int plain_conversion_length(const char *percent) {
    return percent[1] == 's' || percent[1] == 'd' ? 2 : strncmp(percent, "%lld", 4) == 0 ? 4 : 0;
}

void builder_print_list(Builder *builder, const char *format, va_list arguments) {
    // Most messages have only these conversions, and printf takes long to start.
    for (const char *percent; (percent = strchr(format, '%')) && plain_conversion_length(percent);) {
        builder_add(builder, format, percent - format);
        if (percent[1] == 's') builder_add_c(builder, va_arg(arguments, const char *) ?: "(null)");
        else builder_add_int(builder, percent[1] == 'd' ? va_arg(arguments, int) : va_arg(arguments, long long));
        format = percent + plain_conversion_length(percent);
    }
    if (!strchr(format, '%')) return builder_add_c(builder, format);
    va_list again;
    va_copy(again, arguments);
    char *target = builder_reserve(builder, 64);
    int64_t room = builder->capacity - builder->length, length = vsnprintf(target, (size_t)room, format, arguments);
    if (length >= room) vsnprintf(builder_reserve(builder, length), (size_t)length + 1, format, again);
    va_end(again);
    if (length > 0) builder->length += length;
}

void builder_printf(Builder *builder, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    builder_print_list(builder, format, arguments);
    va_end(arguments);
}

String *string_printf(const char *format, ...) {
    Builder builder = {0};
    va_list arguments;
    va_start(arguments, format);
    builder_print_list(&builder, format, arguments);
    va_end(arguments);
    return builder_finish(&builder);
}

String *builder_finish(Builder *builder) {
    String *string = builder->string;
    int64_t length = builder->length;
    *builder = (Builder){0};
    if (!string) return string_retain((String *)&empty_string);
    if (length < FIRST_CAPACITY) {
        String *exact = string_new(string->data, length);
        heap_free(string);
        return exact;
    }
    string->refcount = 1;
    return string_resize(string, length);
}

void builder_discard(Builder *builder) {
    heap_free(builder->string);
    *builder = (Builder){0};
}

static int64_t scalar_format(char *text, Value scalar) {
    if (scalar.tag == TAG_INT) return int_format(text, scalar.bits);
    if (scalar.tag == TAG_FLOAT) return float_format(text, as_float(scalar), ini_precision);
    text[0] = '1';
    return scalar.tag == TAG_TRUE;
}

OUTLINED String *concat_with_builder(Value *parts, int64_t count) {
    Builder builder = {0};
    char text[FLOAT_TEXT_SIZE];
    for (Value *part = parts; part < parts + count; part++) {
        if (part->tag == TAG_STRING) builder_add_string(&builder, as_string(*part));
        else builder_add(&builder, text, scalar_format(text, *part));
    }
    return builder_finish(&builder);
}

String *op_concat(Value *parts, int64_t count) {
    int64_t length = 0;
    for (Value *part = parts; part < parts + count; part++) {
        if (likely(part->tag == TAG_STRING)) length += as_string(*part)->length;
        else if (likely(part->tag == TAG_INT)) length += int_text_length(part->bits);
        else return concat_with_builder(parts, count);
    }
    String *result = string_allocate(length);
    char *end = result->data + length;
    for (Value *part = parts + count; part-- > parts;) {
        if (part->tag == TAG_INT) end = int_text_before(end, part->bits);
        else bytes_copy(end -= as_string(*part)->length, as_string(*part)->data, as_string(*part)->length);
    }
    return result;
}

String *op_concat_two(Value left, Value right) {
    if (left.tag != TAG_STRING || right.tag != TAG_STRING) return op_concat((Value[]){left, right}, 2);
    String *first = as_string(left), *second = as_string(right);
    if (first->length == 0) return string_retain(second);
    if (second->length == 0) return string_retain(first);
    String *result = string_allocate(first->length + second->length);
    bytes_copy(result->data, first->data, first->length);
    bytes_copy(result->data + first->length, second->data, second->length);
    return result;
}

// `bytes` may be the string's own.
OUTLINED String *append_with_growth(OWNED String *string, const char *bytes, int64_t extra) {
    int64_t length = string->length;
    uint64_t size = sizeof(String) + (uint64_t)(length + extra) + 1;
    String *grown;
    if (string->refcount == 1 && size > HEAP_SMALL_LIMIT && bytes != string->data) {
        grown = heap_reallocate(string, size + (uint64_t)length / 2);
        memcpy(grown->data + length, bytes, (size_t)extra);
    } else {
        grown = heap_allocate(size + 8 + (string->refcount == 1 ? (uint64_t)length : 0));
        grown->refcount = 1;
        bytes_copy(grown->data, string->data, length);
        bytes_copy(grown->data + length, bytes, extra);
        string_release(string);
    }
    grown->hash = 0;
    grown->length = length + extra;
    grown->data[grown->length] = 0;
    return grown;
}

INLINED String *append_bytes(OWNED String *string, const char *bytes, int64_t extra) {
    int64_t length = string->length;
    if (unlikely(string->refcount != 1 || sizeof(String) + (size_t)(length + extra) >= heap_block_size(string)))
        return extra ? append_with_growth(string, bytes, extra) : string;
    string->hash = 0;
    string->length = length + extra;
    bytes_copy(string->data + length, bytes, extra);
    string->data[length + extra] = 0;
    return string;
}

OUTLINED String *append_scalar(OWNED String *string, Value scalar) {
    char text[FLOAT_TEXT_SIZE];
    return append_bytes(string, text, scalar_format(text, scalar));
}

String *string_append(OWNED String *string, Value part) {
    if (unlikely(part.tag != TAG_STRING)) return append_scalar(string, part);
    if (unlikely(string == (String *)&empty_string)) {
        string->refcount--;
        return string_retain(as_string(part));
    }
    return append_bytes(string, as_string(part)->data, as_string(part)->length);
}
