// Algorithms by name, and what is built on any of them: contexts, HMAC and PBKDF2.
#include "hash.h"

#include <strings.h>

static const struct {
    const char *name;
    const Algorithm *algorithm;
} algorithms[] = {
    {"md4", &md4_algorithm},
    {"md5", &md5_algorithm},
    {"sha1", &sha1_algorithm},
    {"sha224", &sha224_algorithm},
    {"sha256", &sha256_algorithm},
    {"sha384", &sha384_algorithm},
    {"sha512/224", &sha512_224_algorithm},
    {"sha512/256", &sha512_256_algorithm},
    {"sha512", &sha512_algorithm},
    {"sha3-224", &sha3_224_algorithm},
    {"sha3-256", &sha3_256_algorithm},
    {"sha3-384", &sha3_384_algorithm},
    {"sha3-512", &sha3_512_algorithm},
    {"ripemd128", &ripemd128_algorithm},
    {"ripemd160", &ripemd160_algorithm},
    {"ripemd256", &ripemd256_algorithm},
    {"ripemd320", &ripemd320_algorithm},
    {"whirlpool", &whirlpool_algorithm},
    {"adler32", &adler32_algorithm},
    {"crc32", &crc32_algorithm},
    {"crc32b", &crc32b_algorithm},
    {"crc32c", &crc32c_algorithm},
    {"fnv132", &fnv132_algorithm},
    {"fnv1a32", &fnv1a32_algorithm},
    {"fnv164", &fnv164_algorithm},
    {"fnv1a64", &fnv1a64_algorithm},
    {"joaat", &joaat_algorithm},
    {"murmur3a", &murmur3a_algorithm},
    {"murmur3c", &murmur3c_algorithm},
    {"murmur3f", &murmur3f_algorithm},
    {"xxh32", &xxh32_algorithm},
    {"xxh64", &xxh64_algorithm},
    {"xxh3", &xxh3_algorithm},
    {"xxh128", &xxh128_algorithm},
};

enum { ALGORITHM_COUNT = sizeof algorithms / sizeof *algorithms };

static bool is_unsupported(const char *name) {
    static const char *const families[] = {"md2", "tiger", "snefru", "gost", "haval"};
    for (size_t index = 0; index < sizeof families / sizeof *families; index++) {
        if (strncasecmp(name, families[index], strlen(families[index])) == 0) return true;
    }
    return false;
}

// Throws about the first argument, and gives -1.
int64_t hash_find(String *name, bool must_be_cryptographic) {
    static int64_t last;
    for (int64_t step = 0, index = last; step < ALGORITHM_COUNT; step++, index = (index + 1) % ALGORITHM_COUNT) {
        if (strcasecmp(algorithms[index].name, name->data) != 0 || strlen(name->data) != (size_t)name->length) continue;
        if (!must_be_cryptographic || algorithms[index].algorithm->is_cryptographic) return last = index;
    }
    if (is_unsupported(name->data)) {
        throw_error(&class_Error, "%s(): The algorithm \"%s\" is not supported by php-native", current_builtin_name(),
                    name->data);
    } else {
        throw_argument_error(&class_ValueError, 1, "must be a valid %shashing algorithm",
                             must_be_cryptographic ? "cryptographic " : "");
    }
    return -1;
}

Array *hash_names(bool only_cryptographic) {
    Array *names = array_new(ALGORITHM_COUNT);
    for (int index = 0; index < ALGORITHM_COUNT; index++) {
        if (only_cryptographic && !algorithms[index].algorithm->is_cryptographic) continue;
        array_push(names, string_value(string_from_c(algorithms[index].name)));
    }
    return names;
}

String *hash_once(int64_t index, String *data, bool binary) {
    return hash_of(algorithms[index].algorithm, data, binary);
}

// For HMAC, the inner hash and the outer one, each having consumed its key.
typedef struct {
    HashState inner, outer;
    int64_t index;
    bool is_keyed;
} Context;

static void context_start(Context *context, int64_t index, uint64_t seed, String *key) {
    const Algorithm *algorithm = algorithms[index].algorithm;
    context->index = index;
    context->is_keyed = key;
    hash_start(&context->inner, algorithm, seed);
    if (!key) return;
    context->outer = context->inner;
    key = key->length > algorithm->block_size ? hash_of(algorithm, key, true) : string_retain(key);
    uint8_t pad[LARGEST_BLOCK];
    for (int64_t at = 0; at < algorithm->block_size; at++) pad[at] = (at < key->length ? key->data[at] : 0) ^ 0x36;
    digest_add(&context->inner, algorithm, pad, algorithm->block_size);
    for (int64_t at = 0; at < algorithm->block_size; at++) pad[at] ^= 0x36 ^ 0x5c;
    digest_add(&context->outer, algorithm, pad, algorithm->block_size);
    string_release(key);
}

// Consumes the last bytes and writes the digest, leaving the context as it was.
static void context_digest(const Context *context, const void *bytes, int64_t length, uint8_t *digest) {
    const Algorithm *algorithm = algorithms[context->index].algorithm;
    HashState state = context->inner;
    digest_add(&state, algorithm, bytes, length);
    algorithm->finish(&state, algorithm, digest);
    if (!context->is_keyed) return;
    state = context->outer;
    digest_add(&state, algorithm, digest, algorithm->digest_size);
    algorithm->finish(&state, algorithm, digest);
}

String *hash_context_new(int64_t index, int64_t seed, Value key) {
    String *context = string_allocate(sizeof(Context));
    memset(context->data, 0, sizeof(Context));
    context_start((Context *)context->data, index, seed, key.tag == TAG_STRING ? as_string(key) : NULL);
    return context;
}

String *hash_context_with_secret(int64_t index, String *secret) {
    String *context = hash_context_new(index, 0, NULL_VALUE);
    xxh3_use_secret(&((Context *)context->data)->inner, secret);
    return context;
}

String *hash_context_add(String *previous, String *data) {
    String *next = string_new(previous->data, previous->length);
    Context *context = (Context *)next->data;
    digest_add(&context->inner, algorithms[context->index].algorithm, data->data, data->length);
    return next;
}

String *hash_context_finish(String *state, String *data, bool binary) {
    const Context *context = (Context *)state->data;
    uint8_t digest[LARGEST_DIGEST];
    context_digest(context, data->data, data->length, digest);
    return hash_output(digest, algorithms[context->index].algorithm->digest_size, binary);
}

// One block of PBKDF2, from a keyed context.
String *hash_context_iterate(String *state, String *salt, int64_t iterations) {
    const Context *context = (Context *)state->data;
    int64_t size = algorithms[context->index].algorithm->digest_size;
    uint8_t digest[LARGEST_DIGEST] = {0}, sum[LARGEST_DIGEST];
    context_digest(context, salt->data, salt->length, digest);
    memcpy(sum, digest, sizeof sum);
    while (--iterations > 0) {
        context_digest(context, digest, size, digest);
        for (int at = 0; at < LARGEST_DIGEST; at++) sum[at] ^= digest[at];
    }
    return hash_output(sum, size, true);
}

// Its time does not depend on where the strings differ.
bool php_hash_equals(Value known, Value given) {
    if (known.tag != TAG_STRING || given.tag != TAG_STRING) {
        throw_argument_error(&class_TypeError, known.tag != TAG_STRING ? 1 : 2, "must be of type string, %s given",
                             value_given_name(known.tag != TAG_STRING ? known : given));
        return false;
    }
    if (as_string(known)->length != as_string(given)->length) return false;
    volatile uint8_t difference = 0;
    for (int64_t at = 0; at < as_string(known)->length; at++)
        difference |= as_string(known)->data[at] ^ as_string(given)->data[at];
    return difference == 0;
}
