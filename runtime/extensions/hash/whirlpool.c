// Whirlpool, as in ISO/IEC 10118-3. Its tables are computed at the first use.
#include "hash.h"

enum { ROUNDS = 10, LENGTH_SIZE = 32 };

static uint64_t columns[256], round_constants[ROUNDS];

// The substitution is a network of two boxes of four bits.
static uint8_t substitute(uint8_t byte) {
    static const uint8_t outer[] = {1, 11, 9, 12, 13, 6, 15, 3, 14, 8, 7, 4, 10, 2, 5, 0};
    static const uint8_t inner[] = {7, 12, 11, 13, 14, 4, 9, 15, 6, 3, 8, 10, 2, 5, 1, 0};
    uint8_t inverse[16];
    for (int index = 0; index < 16; index++) inverse[outer[index]] = index;
    uint8_t high = outer[byte >> 4], low = inverse[byte & 15], middle = inner[high ^ low];
    return outer[high ^ middle] << 4 | inverse[low ^ middle];
}

static uint8_t multiply(uint8_t byte, int factor) {
    return factor == 0 ? 0 : (factor & 1 ? byte : 0) ^ multiply(byte << 1 ^ (byte >> 7) * 0x1d, factor >> 1);
}

static void start(HashState *state, const Algorithm *algorithm, uint64_t seed) {
    static const uint8_t factors[] = {1, 1, 4, 1, 8, 5, 2, 9};
    (void)seed;
    memset(state->longs, 0, algorithm->digest_size);
    for (int byte = 0; !columns[255]; byte++) {
        uint64_t substituted = substitute(byte);
        for (int index = 0; index < 8; index++)
            columns[byte] |= (uint64_t)multiply(substituted, factors[index]) << 8 * index;
        if (byte < 8 * ROUNDS) round_constants[byte / 8] |= substituted << 8 * (byte % 8);
    }
}

static void transform(uint64_t *rows) {
    uint8_t bytes[8][8];
    memcpy(bytes, rows, sizeof bytes);
#pragma GCC unroll 8
    for (int row = 0; row < 8; row++) {
        uint64_t sum = 0;
#pragma GCC unroll 8
        for (int column = 0; column < 8; column++)
            sum ^= rotate64(columns[bytes[(row - column) & 7][column]], 8 * column);
        rows[row] = sum;
    }
}

static void consume(HashState *state, const Algorithm *algorithm, const uint8_t *block, int64_t count) {
    for (; count-- > 0; block += algorithm->block_size) {
        uint64_t key[8], rows[8];
        for (int row = 0; row < 8; row++) {
            key[row] = state->longs[row];
            rows[row] = state->longs[row] ^= load_word(block + 8 * row);
        }
        for (int round = 0; round < ROUNDS; round++) {
            transform(key);
            key[0] ^= round_constants[round];
            transform(rows);
            for (int row = 0; row < 8; row++) rows[row] ^= key[row];
        }
        for (int row = 0; row < 8; row++) state->longs[row] ^= rows[row];
    }
}

static void finish(HashState *state, const Algorithm *algorithm, uint8_t *digest) {
    int64_t size = algorithm->block_size, used = state->waiting + 1, count = used + LENGTH_SIZE > size ? 2 : 1;
    state->buffer[used - 1] = 0x80;
    memset(state->buffer + used, 0, count * size - used);
    store_big_endian(state->buffer + count * size - 8, state->total * 8, 8);
    consume(state, algorithm, state->buffer, count);
    memcpy(digest, state->longs, algorithm->digest_size);
}

const Algorithm whirlpool_algorithm = {64, 64, start, consume, finish, .is_cryptographic = true};
