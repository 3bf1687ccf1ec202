// The fast paths of strings and builders.
#pragma once

uint32_t string_compute_hash(String *string);
String *string_append(OWNED String *string, Value part);
void builder_grow(Builder *builder, int64_t extra);

FAST String *string_retain(String *string) {
    string->refcount++;
    return string;
}

FAST void string_release(OWNED String *string) {
    INVARIANT(string->refcount > 0 && string->data[string->length] == 0);
    if (--string->refcount == 0) heap_free(string);
}

// The same in less code.
FAST void string_release_briefly(OWNED String *string) {
    if (--string->refcount == 0) string_free(string);
}

FAST BORROWED String *string_of_byte(unsigned char byte) { return (String *)&single_byte_strings[byte]; }

FAST String *string_allocate(int64_t length) {
    String *string = heap_allocate(sizeof(String) + (uint64_t)length + 1);
    string->refcount = 1;
    string->hash = 0;
    string->length = length;
    string->data[length] = 0;
    return string;
}

FAST uint32_t string_hash(String *string) { return likely(string->hash) ? string->hash : string_compute_hash(string); }

FAST uint64_t bytes_load_word(const char *bytes) {
    uint64_t word;
    __builtin_memcpy(&word, bytes, 8);
    return word;
}

FAST uint32_t bytes_load_half(const char *bytes) {
    uint32_t half;
    __builtin_memcpy(&half, bytes, 4);
    return half;
}

// Short runs are copied as two overlapping pieces, which beats a call to memcpy. Returns the end of the copy.
FAST char *bytes_copy(char *target, const char *source, int64_t length) {
    if (length > 16) {
        __builtin_memcpy(target, source, (size_t)length);
    } else if (length >= 8) {
        __builtin_memcpy(target, source, 8);
        __builtin_memcpy(target + length - 8, source + length - 8, 8);
    } else if (length >= 4) {
        __builtin_memcpy(target, source, 4);
        __builtin_memcpy(target + length - 4, source + length - 4, 4);
    } else if (length > 0) {
        target[0] = source[0];
        target[length / 2] = source[length / 2];
        target[length - 1] = source[length - 1];
    }
    return target + length;
}

FAST String *op_append(OWNED String *string, Value part) {
    int64_t length = string->length;
    if (part.tag != TAG_STRING || as_string(part)->length != 1 || string->refcount != 1 ||
        unlikely(sizeof(String) + (uint64_t)length + 1 >= heap_block_size(string)))
        return string_append(string, part);
    string->data[length] = as_string(part)->data[0];
    string->data[length + 1] = 0;
    string->hash = 0;
    string->length = length + 1;
    return string;
}

bool bytes_equal(const char *left, const char *right, int64_t length) __attribute__((pure));

FAST bool string_equals(String *left, String *right) {
    if (left == right) return true;
    if (left->length != right->length || left->data[0] != right->data[0]) return false;
    return right->length <= 1 || bytes_equal(left->data, right->data, right->length);
}

FAST char *builder_reserve(Builder *builder, int64_t extra) {
    if (unlikely(extra >= builder->capacity - builder->length)) builder_grow(builder, extra);
    return builder->string->data + builder->length;
}

FAST void builder_add_byte(Builder *builder, char byte) {
    *builder_reserve(builder, 1) = byte;
    builder->length++;
}

FAST void builder_add_string(Builder *builder, String *string) { builder_add(builder, string->data, string->length); }
FAST void builder_add_c(Builder *builder, const char *text) {
    size_t length = __builtin_strlen(text);
    if (!__builtin_constant_p(length)) return builder_add(builder, text, length);
    __builtin_memcpy(builder_reserve(builder, length), text, length);
    builder->length += length;
}
