// Comparing, encoding and padding bytes in constant time.
#include "checks.h"

static bool are_equally_long(String *first, String *second) {
    return first->length == second->length ||
           sodium_refuse_argument(1, "and argument #2 ($string_2) must have the same length");
}

void php_sodium_add(Ref *ref, String *addend) {
    String *sum = sodium_own_string(ref, "PHP strings are required");
    if (sum && are_equally_long(sum, addend)) sodium_add(bytes_of(sum), SPAN(addend));
}

void php_sodium_increment(Ref *ref) {
    String *number = sodium_own_string(ref, "a PHP string is required");
    if (number) sodium_increment(SPAN(number));
}

void php_sodium_memzero(Ref *ref) {
    String *secret = sodium_own_string(ref, "a PHP string is required");
    if (!secret) return;
    sodium_memzero(secret->data, secret->length);
    ref_assign(ref, NULL_VALUE);
}

int64_t php_sodium_compare(String *first, String *second) {
    return are_equally_long(first, second) ? sodium_compare(bytes_of(first), SPAN(second)) : 0;
}

int64_t php_sodium_memcmp(String *first, String *second) {
    return are_equally_long(first, second) ? sodium_memcmp(first->data, second->data, first->length) : 0;
}

String *php_sodium_pad(String *text, int64_t block) {
    if (!POSITIVE(2, block) || !(block <= UINT32_MAX || sodium_refuse_argument(2, "must be less than 4294967296")))
        return NULL;
    int64_t length = text->length + block - text->length % block;
    return FILLED(length, sodium_pad(NULL, memcpy(memset(out, 0, length), text->data, text->length), text->length,
                                     block, length));
}

String *php_sodium_unpad(String *text, int64_t block) {
    size_t length;
    if (!POSITIVE(2, block)) return NULL;
    if (text->length < block) return sodium_refuse_argument(1, "must be at least as long as the block size"), NULL;
    if (sodium_unpad(&length, SPAN(text), block)) return sodium_refuse("invalid padding"), NULL;
    return string_new(text->data, length);
}

String *php_sodium_bin2hex(String *bytes) {
    return FILLED(bytes->length * 2, !sodium_bin2hex((char *)out, bytes->length * 2 + 1, SPAN(bytes)));
}

static String *decoded(OWNED String *bytes, size_t length, bool is_valid, const char *problem) {
    if (is_valid) return string_resize(bytes, length);
    string_release(bytes);
    return sodium_refuse_argument(1, problem), NULL;
}

String *php_sodium_hex2bin(String *text, String *ignored) {
    String *bytes = string_allocate(text->length / 2);
    size_t length = 0;
    bool is_valid = !sodium_hex2bin(SPAN(bytes), text->data, text->length, ignored->data, &length, NULL);
    return decoded(bytes, length, is_valid, "must be a valid hexadecimal string");
}

static bool is_variant(int64_t variant) {
    return (variant & ~6) == 1 || sodium_refuse_argument(2, "must be a valid base64 variant identifier");
}

String *php_sodium_bin2base64(String *bytes, int64_t variant) {
    if (!is_variant(variant)) return NULL;
    size_t size = sodium_base64_encoded_len(bytes->length, variant);
    return FILLED(size - 1, !sodium_bin2base64((char *)out, size, SPAN(bytes), variant));
}

String *php_sodium_base642bin(String *text, int64_t variant, String *ignored) {
    if (!is_variant(variant)) return NULL;
    String *bytes = string_allocate(text->length / 4 * 3 + 2);
    size_t length = 0;
    bool is_valid = !sodium_base642bin(SPAN(bytes), text->data, text->length, ignored->data, &length, NULL, variant);
    return decoded(bytes, length, is_valid, "must be a valid base64 string");
}
