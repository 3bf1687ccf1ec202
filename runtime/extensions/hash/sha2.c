// SHA-2, as in FIPS 180. The constants of the 32-bit variants are halves of those of the 64-bit ones.
#include "hash.h"

// The rounds of one block. The rotations are to the right: three for each of Σ0, Σ1, σ0 and σ1, whose last is a shift.
#define ROUNDS(Word, state, rounds, rotate, read, ...)                                                                 \
    do {                                                                                                               \
        enum { BITS = 8 * sizeof(Word) };                                                                              \
        static const int by[] = {__VA_ARGS__};                                                                         \
        Word v[8], schedule[16];                                                                                       \
        memcpy(v, state, sizeof v);                                                                                    \
        for (int base = 0; base < rounds; base += 16) {                                                                \
            _Pragma("GCC unroll 16") for (int step = 0; step < 16; step++) {                                           \
                if (base == 0) {                                                                                       \
                    schedule[step] = read(block + sizeof(Word) * step);                                                \
                } else {                                                                                               \
                    Word early = schedule[(step + 1) % 16], late = schedule[(step + 14) % 16];                         \
                    schedule[step] += schedule[(step + 9) % 16] +                                                      \
                                      (rotate(early, BITS - by[6]) ^ rotate(early, BITS - by[7]) ^ early >> by[8]) +   \
                                      (rotate(late, BITS - by[9]) ^ rotate(late, BITS - by[10]) ^ late >> by[11]);     \
                }                                                                                                      \
                int turn = 16 - step;                                                                                  \
                Word a = v[turn % 8], b = v[(turn + 1) % 8], c = v[(turn + 2) % 8];                                    \
                Word e = v[(turn + 4) % 8], f = v[(turn + 5) % 8], g = v[(turn + 6) % 8];                              \
                Word sum = v[(turn + 7) % 8] + schedule[step] + (Word)(prime_cube_roots[base + step] >> (64 - BITS)) + \
                           (g ^ (e & (f ^ g))) +                                                                       \
                           (rotate(e, BITS - by[3]) ^ rotate(e, BITS - by[4]) ^ rotate(e, BITS - by[5]));              \
                v[(turn + 3) % 8] += sum;                                                                              \
                v[(turn + 7) % 8] = sum + ((a & b) | (c & (a | b))) +                                                  \
                                    (rotate(a, BITS - by[0]) ^ rotate(a, BITS - by[1]) ^ rotate(a, BITS - by[2]));     \
            }                                                                                                          \
        }                                                                                                              \
        for (int index = 0; index < 8; index++) state[index] += v[index];                                              \
    } while (0)

static inline uint32_t read32(const uint8_t *bytes) { return __builtin_bswap32(load32(bytes)); }
static inline uint64_t read64(const uint8_t *bytes) { return __builtin_bswap64(load_word(bytes)); }

#ifdef __x86_64__
#include <immintrin.h>

static SHA_INSTRUCTIONS void consume_in_hardware(uint32_t *words, const uint8_t *block, int64_t count) {
    static uint32_t constants[64];
    for (int step = 63; !constants[0]; step--) constants[step] = prime_cube_roots[step] >> 32;
    const __m128i byte_order = {0x0405060700010203, 0x0c0d0e0f08090a0b};
    __m128i abef = _mm_set_epi32(words[0], words[1], words[4], words[5]);
    __m128i cdgh = _mm_set_epi32(words[2], words[3], words[6], words[7]);
    for (; count-- > 0; block += 64) {
        __m128i old_abef = abef, old_cdgh = cdgh, schedule[4];
#pragma GCC unroll 16
        for (int step = 0; step < 16; step++) {
            __m128i *four = &schedule[step % 4];
            if (step < 4) {
                *four = _mm_shuffle_epi8(_mm_loadu_si128((const __m128i *)block + step), byte_order);
            } else {
                __m128i last = schedule[(step + 3) % 4],
                        partial = _mm_sha256msg1_epu32(*four, schedule[(step + 1) % 4]);
                *four = _mm_sha256msg2_epu32(_mm_add_epi32(partial, _mm_alignr_epi8(last, schedule[(step + 2) % 4], 4)),
                                             last);
            }
            __m128i sums = _mm_add_epi32(*four, _mm_loadu_si128((const __m128i *)constants + step));
            cdgh = _mm_sha256rnds2_epu32(cdgh, abef, sums);
            abef = _mm_sha256rnds2_epu32(abef, cdgh, _mm_shuffle_epi32(sums, 0x0e));
        }
        abef = _mm_add_epi32(abef, old_abef);
        cdgh = _mm_add_epi32(cdgh, old_cdgh);
    }
    _mm_storeu_si128((__m128i *)words, _mm_shuffle_epi32(_mm_unpackhi_epi64(cdgh, abef), 0x1b));
    _mm_storeu_si128((__m128i *)words + 1, _mm_shuffle_epi32(_mm_unpacklo_epi64(cdgh, abef), 0x1b));
}
#endif

static void consume_narrow(HashState *state, const Algorithm *algorithm, const uint8_t *block, int64_t count) {
#ifdef __x86_64__
    if (has_sha_instructions()) return consume_in_hardware(state->words, block, count);
#endif
    for (; count-- > 0; block += algorithm->block_size) {
        ROUNDS(uint32_t, state->words, 64, rotate32, read32, 2, 13, 22, 6, 11, 25, 7, 18, 3, 17, 19, 10);
    }
}

static void consume_wide(HashState *state, const Algorithm *algorithm, const uint8_t *block, int64_t count) {
    for (; count-- > 0; block += algorithm->block_size) {
        ROUNDS(uint64_t, state->longs, 80, rotate64, read64, 28, 34, 39, 14, 18, 41, 1, 8, 7, 19, 61, 6);
    }
}

static void start_narrow(HashState *state, const Algorithm *algorithm, uint64_t seed) {
    (void)seed;
    for (int index = 0; index < 8; index++) {
        state->words[index] =
            algorithm->digest_size == 32 ? prime_square_roots[index] >> 32 : prime_square_roots[index + 8];
    }
}

static void start_wide(HashState *state, const Algorithm *algorithm, uint64_t seed) {
    (void)seed;
    memcpy(state->longs, prime_square_roots + (algorithm->digest_size == 48 ? 8 : 0), 64);
    if (algorithm->digest_size >= 48) return;
    // A truncated variant starts from the hash of its own name.
    for (int index = 0; index < 8; index++) state->longs[index] ^= 0xa5a5a5a5a5a5a5a5;
    digest_add(state, algorithm, algorithm->digest_size == 28 ? "SHA-512/224" : "SHA-512/256", 11);
    hash_pad(state, algorithm, true);
    state->total = state->waiting = 0;
}

static void finish_wide(HashState *state, const Algorithm *algorithm, uint8_t *digest) {
    hash_pad(state, algorithm, true);
    for (int index = 0; index < 8; index++) store_big_endian(digest + 8 * index, state->longs[index], 8);
}

const Algorithm sha224_algorithm = {28, 64, start_narrow, consume_narrow, hash_finish_big_endian, true, false};
const Algorithm sha256_algorithm = {32, 64, start_narrow, consume_narrow, hash_finish_big_endian, true, false};
const Algorithm sha384_algorithm = {48, 128, start_wide, consume_wide, finish_wide, true, false};
const Algorithm sha512_224_algorithm = {28, 128, start_wide, consume_wide, finish_wide, true, false};
const Algorithm sha512_256_algorithm = {32, 128, start_wide, consume_wide, finish_wide, true, false};
const Algorithm sha512_algorithm = {64, 128, start_wide, consume_wide, finish_wide, true, false};
