// MD4, as in RFC 1320, and the RIPEMD family, which runs two lines of its kind side by side.
#include "hash.h"

static void start(HashState *state, const Algorithm *algorithm, uint64_t seed) {
    static const uint32_t first[] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0};
    static const uint32_t second[] = {0x76543210, 0xfedcba98, 0x89abcdef, 0x01234567, 0x3c2d1e0f};
    (void)seed;
    memcpy(state->words, first, sizeof first);
    if (algorithm->digest_size >= 32) memcpy(state->words + algorithm->digest_size / 8, second, sizeof second);
}

// Square roots, and cube roots, of the first primes.
static const uint32_t left_constants[] = {0, 0x5a827999, 0x6ed9eba1, 0x8f1bbcdc, 0xa953fd4e};
static const uint32_t right_constants[] = {0x50a28be6, 0x5c4dd124, 0x6d703ef3, 0x7a6d76e9};

static void consume_md4(HashState *state, const Algorithm *algorithm, const uint8_t *block, int64_t count) {
    static const uint8_t shifts[3][4] = {{3, 7, 11, 19}, {3, 5, 9, 13}, {3, 9, 11, 15}}, reversed[] = {0, 2, 1, 3};
    for (uint32_t *words = state->words; count-- > 0; block += algorithm->block_size) {
        uint32_t a = words[0], b = words[1], c = words[2], d = words[3];
#pragma GCC unroll 48
        for (int step = 0; step < 48; step++) {
            int round = step / 16, row = step % 16 / 4, column = step % 4;
            int word = round == 0 ? step : round == 1 ? 4 * column + row : 4 * reversed[column] + reversed[row];
            uint32_t mixed = round == 0 ? d ^ (b & (c ^ d)) : round == 1 ? (b & c) | (d & (b | c)) : b ^ c ^ d;
            uint32_t next =
                rotate32(a + load32(block + 4 * word) + left_constants[round] + mixed, shifts[round][column]);
            a = d, d = c, c = b, b = next;
        }
        words[0] += a, words[1] += b, words[2] += c, words[3] += d;
    }
}

// Each round takes the words in the order of the one before, permuted. A shift depends on the round and the word.
static const uint8_t permutation[] = {7, 4, 13, 1, 10, 6, 15, 3, 12, 0, 9, 5, 2, 14, 11, 8};
static const uint8_t word_shifts[5][16] = {
    {11, 14, 15, 12, 5, 8, 7, 9, 11, 13, 14, 15, 6, 7, 9, 8}, {12, 13, 11, 15, 6, 9, 9, 7, 12, 15, 11, 13, 7, 8, 7, 7},
    {13, 15, 14, 11, 7, 7, 6, 8, 13, 14, 13, 12, 5, 5, 6, 9}, {14, 11, 12, 14, 8, 6, 5, 5, 15, 12, 15, 14, 9, 9, 8, 6},
    {15, 12, 13, 13, 9, 5, 8, 6, 14, 11, 12, 11, 8, 6, 5, 5},
};

typedef struct {
    uint32_t words[5];
} Line;

static inline uint32_t mix(int function, uint32_t x, uint32_t y, uint32_t z) {
    switch (function) {
    case 0: return x ^ y ^ z;
    case 1: return z ^ (x & (y ^ z));
    case 2: return (x | ~y) ^ z;
    case 3: return y ^ (z & (x ^ y));
    default: return x ^ (y | ~z);
    }
}

static inline Line advance(Line line, int size, int function, uint32_t addend, int shift) {
    const uint32_t *at = line.words;
    uint32_t next = rotate32(at[0] + addend + mix(function, at[1], at[2], at[3]), shift);
    return size == 4 ? (Line){{at[3], next, at[1], at[2]}}
                     : (Line){{at[4], next + at[4], at[1], rotate32(at[2], 10), at[3]}};
}

// `size` is the number of words in a line, and of rounds. The double sizes keep both lines, and trade words between
// them.
static inline __attribute__((always_inline)) void compress(uint32_t *words, const uint8_t *block, int size,
                                                           bool is_double) {
    Line left = {0}, right = {0};
    uint8_t left_order[16], right_order[16];
    memcpy(left.words, words, 4 * size);
    memcpy(right.words, words + (is_double ? size : 0), 4 * size);
    for (int step = 0; step < 16; step++) left_order[step] = step, right_order[step] = (9 * step + 5) % 16;
#pragma GCC unroll 5
    for (int round = 0; round < size; round++) {
        uint32_t right_constant = round == size - 1 ? 0 : right_constants[round];
        for (int step = 0; step < 16; step++) {
            int one = left_order[step], other = right_order[step];
            left = advance(left, size, round, load32(block + 4 * one) + left_constants[round], word_shifts[round][one]);
            right = advance(right, size, size - 1 - round, load32(block + 4 * other) + right_constant,
                            word_shifts[round][other]);
            left_order[step] = permutation[one], right_order[step] = permutation[other];
        }
        int traded = size == 4 ? round : (2 * round + 1) % 5;
        uint32_t held = left.words[traded];
        if (is_double) left.words[traded] = right.words[traded], right.words[traded] = held;
    }
    uint32_t before[5];
    memcpy(before, words, 4 * size);
    for (int index = 0; index < size; index++) {
        if (is_double) words[index] += left.words[index], words[size + index] += right.words[index];
        else
            words[index] =
                before[(index + 1) % size] + left.words[(index + 2) % size] + right.words[(index + 3) % size];
    }
}

static void consume_ripemd(HashState *state, const Algorithm *algorithm, const uint8_t *block, int64_t count) {
    for (; count-- > 0; block += algorithm->block_size) {
        if (algorithm->digest_size % 5 == 0) compress(state->words, block, 5, algorithm->digest_size >= 32);
        else compress(state->words, block, 4, algorithm->digest_size >= 32);
    }
}

const Algorithm md4_algorithm = {16, 64, start, consume_md4, hash_finish_little_endian, .is_cryptographic = true};
const Algorithm ripemd128_algorithm = {
    16, 64, start, consume_ripemd, hash_finish_little_endian, .is_cryptographic = true};
const Algorithm ripemd160_algorithm = {
    20, 64, start, consume_ripemd, hash_finish_little_endian, .is_cryptographic = true};
const Algorithm ripemd256_algorithm = {
    32, 64, start, consume_ripemd, hash_finish_little_endian, .is_cryptographic = true};
const Algorithm ripemd320_algorithm = {
    40, 64, start, consume_ripemd, hash_finish_little_endian, .is_cryptographic = true};
