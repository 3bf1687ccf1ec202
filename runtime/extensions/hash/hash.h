// Hash algorithms consume whole blocks; the buffering of what is left over is shared.
//
// A HashState holds no pointer, so PHP code can keep it in a string and copy it freely.
#pragma once

#include "../standard/text.h"

enum { LARGEST_BLOCK = 256, LARGEST_DIGEST = 64 };

typedef struct {
    union {
        uint32_t words[104];
        uint64_t longs[52];
    };
    uint64_t total, waiting; // in bytes
    uint8_t buffer[LARGEST_BLOCK];
} HashState;

typedef struct Algorithm Algorithm;

struct Algorithm {
    int64_t digest_size, block_size;
    void (*start)(HashState *state, const Algorithm *algorithm, uint64_t seed);
    void (*consume)(HashState *state, const Algorithm *algorithm, const uint8_t *blocks, int64_t count);
    void (*finish)(HashState *state, const Algorithm *algorithm, uint8_t *digest); // may write LARGEST_DIGEST bytes
    bool is_cryptographic;
    bool holds_last_block; // `finish` must see it, even if it is whole
};

extern const Algorithm md5_algorithm, sha1_algorithm, sha224_algorithm, sha256_algorithm, sha384_algorithm,
    sha512_224_algorithm, sha512_256_algorithm, sha512_algorithm, sha3_224_algorithm, sha3_256_algorithm,
    sha3_384_algorithm, sha3_512_algorithm, adler32_algorithm, crc32_algorithm, crc32b_algorithm, crc32c_algorithm,
    fnv132_algorithm, fnv1a32_algorithm, fnv164_algorithm, fnv1a64_algorithm, joaat_algorithm, murmur3a_algorithm,
    xxh32_algorithm, xxh64_algorithm, xxh3_algorithm, xxh128_algorithm, md4_algorithm, ripemd128_algorithm,
    ripemd160_algorithm, ripemd256_algorithm, ripemd320_algorithm, whirlpool_algorithm, murmur3c_algorithm,
    murmur3f_algorithm;

extern const uint64_t prime_square_roots[], prime_cube_roots[];
extern const uint32_t md5_sines[];

void hash_start(HashState *state, const Algorithm *algorithm, uint64_t seed);
void digest_add(HashState *state, const Algorithm *algorithm, const void *bytes, int64_t length);
String *hash_output(const uint8_t *digest, int64_t size, bool binary);
String *hash_of(const Algorithm *algorithm, String *data, bool binary);
void xxh3_use_secret(HashState *state, String *secret); // of 136 to 256 bytes, in place of a seed
// Ends a message as MD5 and SHA do: with a set bit, zeros, and its length.
void hash_pad(HashState *state, const Algorithm *algorithm, bool is_big_endian);
void hash_finish_big_endian(HashState *state, const Algorithm *algorithm, uint8_t *digest); // of 32-bit words
void hash_finish_little_endian(HashState *state, const Algorithm *algorithm, uint8_t *digest);

static inline uint32_t rotate32(uint32_t word, int bits) { return word << bits | word >> (-bits & 31); }
static inline uint64_t rotate64(uint64_t word, int bits) { return word << bits | word >> (-bits & 63); }

static inline uint32_t murmur_avalanche(uint32_t hash) {
    hash = (hash ^ hash >> 16) * 0x85ebca6b;
    hash = (hash ^ hash >> 13) * 0xc2b2ae35;
    return hash ^ hash >> 16;
}

static inline uint32_t load32(const void *bytes) { return bytes_load_half(bytes); }

static inline void store_big_endian(uint8_t *out, uint64_t number, int size) {
    number = __builtin_bswap64(number << (64 - 8 * size));
    memcpy(out, &number, size);
}

#ifdef __x86_64__
bool has_sha_instructions(void);
#define SHA_INSTRUCTIONS __attribute__((target("sha,sse4.1")))
#endif
