// Classes of bytes, searching, and the slow paths of the inline string builtins.
#define _GNU_SOURCE
#include "blocks.h"

#define VISIBLE(classes) (BYTE_PRINTABLE | (classes))

const uint8_t byte_classes[256] = {
    [0 ... 8] = BYTE_CONTROL,
    [9 ... 13] = BYTE_CONTROL | BYTE_SPACE,
    [14 ... 31] = BYTE_CONTROL,
    [' '] = VISIBLE(BYTE_SPACE),
    ['!' ... '/'] = VISIBLE(BYTE_PUNCTUATION),
    ['0' ... '9'] = VISIBLE(BYTE_DIGIT | BYTE_HEX),
    [':' ... '@'] = VISIBLE(BYTE_PUNCTUATION),
    ['A' ... 'F'] = VISIBLE(BYTE_UPPER | BYTE_HEX),
    ['G' ... 'Z'] = VISIBLE(BYTE_UPPER),
    ['[' ... '`'] = VISIBLE(BYTE_PUNCTUATION),
    ['a' ... 'f'] = VISIBLE(BYTE_LOWER | BYTE_HEX),
    ['g' ... 'z'] = VISIBLE(BYTE_LOWER),
    ['{' ... '~'] = VISIBLE(BYTE_PUNCTUATION),
    [127] = BYTE_CONTROL,
};

void deprecate_ord_argument(String *character) {
    if (character->length == 0) raise_error(E_DEPRECATED, "ord(): Providing an empty string is deprecated");
    else
        raise_error(E_DEPRECATED,
                    "ord(): Providing a string that is not one byte long is deprecated. Use ord($str[0]) instead");
}

void deprecate_chr_argument(void) {
    raise_error(E_DEPRECATED,
                "chr(): Providing a value not in-between 0 and 255 is deprecated, this is because a byte "
                "value must be in the [0, 255] interval. The value used will be constrained using %% 256");
}

bool ctype_of_non_string(Value value, int64_t classes) {
    raise_builtin_error(E_DEPRECATED, "Argument of type %s will be interpreted as string in the future",
                        value_type_name(value));
    if (value.tag != TAG_INT) return false;
    if (value.bits >= -128 && value.bits <= 255) return byte_is(value.bits, classes);
    // Any other number stands for its digits.
    return byte_is('0', classes) && (value.bits > 0 || byte_is('-', classes));
}

static const char *range_fault(const char *dots, String *list) {
    if (dots == list->data) return ", no character to the left of '..'";
    if (dots + 2 >= string_end(list)) return ", no character to the right of '..'";
    return (uint8_t)dots[-1] > (uint8_t)dots[2] ? ", '..'-range needs to be incrementing" : "";
}

ByteSet byte_set_of_ranges(String *list) {
    ByteSet set = {0};
    for (const char *at = list->data, *end = string_end(list); at < end; at++) {
        if (at[1] == '.' && end - at > 3 && at[2] == '.' && (uint8_t)at[3] >= (uint8_t)at[0]) {
            for (int byte = (uint8_t)at[0]; byte <= (uint8_t)at[3]; byte++) byte_set_add(&set, byte);
            at += 3;
        } else if (at[0] == '.' && at[1] == '.') {
            raise_builtin_error(E_WARNING, "Invalid '..'-range%s", range_fault(at, list));
        } else {
            byte_set_add(&set, *at);
        }
    }
    return set;
}

// Tests the first and the last byte of the needle in sixteen places at once.
static const char *find_by_ends(const char *start, const char *end, const char *needle, int64_t length) {
    const char *at = start;
    int64_t compared = 0;
    for (; end - at >= length + 15 && compared <= 256 + 4 * (at - start); at += sizeof(Block)) {
        uint32_t places = block_mask((block_load(at) == (int8_t)needle[0]) &
                                     (block_load(at + length - 1) == (int8_t)needle[length - 1]));
        for (; places; places &= places - 1, compared += length) {
            const char *place = at + __builtin_ctz(places);
            if (length == 2 || memcmp(place, needle, length) == 0) return place;
        }
    }
    // Repetitive text ends up here early: memmem is slow to start, but never quadratic.
    if (end - at >= length + 15) return memmem(at, end - at, needle, length);
    for (; end - at >= length; at++) {
        if (*at == *needle && at[length - 1] == needle[length - 1] && memcmp(at, needle, length) == 0) return at;
    }
    return NULL;
}

const char *bytes_find(const char *start, const char *end, const char *needle, int64_t length) {
    if (length <= 1) return length ? memchr(start, *needle, end - start) : start;
    const char *limit = end - length + 1;
    int64_t misses = 0;
    // Nothing beats memchr while the first byte is rare.
    for (const char *at = start; at < limit && (at = memchr(at, *needle, limit - at)); at++) {
        if (at[length - 1] == needle[length - 1] && (length == 2 || memcmp(at, needle, length) == 0)) return at;
        if (++misses > 1 + (at - start) / (128 + length)) return find_by_ends(at + 1, end, needle, length);
    }
    return NULL;
}

static const char *find_last_byte(const char *start, const char *end, char byte) {
#ifdef __linux__
    return memrchr(start, byte, end - start);
#else
    while (end > start) {
        if (*--end == byte) return end;
    }
    return NULL;
#endif
}

const char *bytes_find_last(const char *start, const char *end, const char *needle, int64_t length) {
    if (length == 0) return end;
    for (const char *at = end - length + 1; at > start && (at = find_last_byte(start, at, *needle));) {
        if (at[length - 1] == needle[length - 1] && memcmp(at, needle, length) == 0) return at;
    }
    return NULL;
}

// Baseline x86-64 has no instruction that counts bits, so bytes count instead, and are summed before they overflow.
static int64_t count_byte(const char *at, const char *end, int8_t byte) {

    int64_t count = 0;
    while (at < end) {
        Block counts = {0};
        int rounds = 15;
        for (; rounds > 0 && end - at >= 16; rounds--, at += 16) counts -= block_load(at) == byte;
        if (rounds > 0 && at < end) {
            counts -= (block_load_last(at, end) == byte) & block_prefix(end - at);
            at = end;
        }
        count += (load_word(&counts) + load_word((char *)&counts + 8)) * 0x0101010101010101 >> 56;
    }
    return count;
}

int64_t bytes_count(const char *start, const char *end, String *needle) {
    if (needle->length == 1) return count_byte(start, end, needle->data[0]);
    int64_t count = 0;
    for (; (start = bytes_find(start, end, needle->data, needle->length)); start += needle->length) count++;
    return count;
}

int64_t checked_size(int64_t count, int64_t size, int64_t extra) {
    int64_t total;
    if (__builtin_mul_overflow(count, size, &total) || __builtin_add_overflow(total, extra, &total) ||
        total > INT64_MAX - 64) {
        raise_fatal("Possible integer overflow in memory allocation (%lld * %lld + %lld)", (long long)size,
                    (long long)count, (long long)extra + 32);
    }
    return total;
}

void bytes_fill(char *out, int64_t length, String *pattern) {
    if (pattern->length == 1) {
        memset(out, pattern->data[0], length);
        return;
    }
    int64_t filled = smaller(length, pattern->length);
    bytes_copy(out, pattern->data, filled);
    for (; filled < length; filled *= 2) bytes_copy(out + filled, out, smaller(filled, length - filled));
}

String *string_hex(const void *bytes, int64_t length) {
    String *result = string_allocate(length * 2);
    for (int64_t index = 0; index < length; index++) {
        uint8_t byte = ((const uint8_t *)bytes)[index];
        result->data[2 * index] = "0123456789abcdef"[byte >> 4];
        result->data[2 * index + 1] = "0123456789abcdef"[byte & 15];
    }
    return result;
}
