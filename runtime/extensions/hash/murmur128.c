// The two MurmurHash3 functions of 128 bits: one in four lanes of 32, and one in two of 64.
#include "hash.h"

static const uint32_t narrow_factors[] = {0x239b961b, 0xab0e9789, 0x38b34ae5, 0xa1e38b93};
static const uint64_t wide_factors[] = {0x87c37b91114253d5, 0x4cf5ad432745937f};

static void start(HashState *state, const Algorithm *algorithm, uint64_t seed) {
    if (algorithm == &murmur3f_algorithm) state->longs[0] = state->longs[1] = (uint32_t)seed;
    else state->words[0] = state->words[1] = state->words[2] = state->words[3] = seed;
}

static inline uint32_t scramble_narrow(const uint8_t *block, int lane) {
    return rotate32(load32(block + 4 * lane) * narrow_factors[lane], 15 + lane) * narrow_factors[(lane + 1) % 4];
}

static inline uint64_t scramble_wide(const uint8_t *block, int lane) {
    return rotate64(load_word(block + 8 * lane) * wide_factors[lane], 31 + 2 * lane) * wide_factors[1 - lane];
}

static void consume_narrow(HashState *state, const Algorithm *algorithm, const uint8_t *block, int64_t count) {
    static const uint32_t addends[] = {0x561ccd1b, 0x0bcaa747, 0x96cd1c35, 0x32ac3b17};
    uint32_t lanes[4];
    memcpy(lanes, state->words, sizeof lanes);
    for (; count-- > 0; block += algorithm->block_size) {
#pragma GCC unroll 4
        for (int lane = 0; lane < 4; lane++) {
            uint32_t mixed = rotate32(lanes[lane] ^ scramble_narrow(block, lane), 19 - 2 * lane);
            lanes[lane] = (mixed + lanes[(lane + 1) % 4]) * 5 + addends[lane];
        }
    }
    memcpy(state->words, lanes, sizeof lanes);
}

static void consume_wide(HashState *state, const Algorithm *algorithm, const uint8_t *block, int64_t count) {
    uint64_t first = state->longs[0], second = state->longs[1];
    for (; count-- > 0; block += algorithm->block_size) {
        first = (rotate64(first ^ scramble_wide(block, 0), 27) + second) * 5 + 0x52dce729;
        second = (rotate64(second ^ scramble_wide(block, 1), 31) + first) * 5 + 0x38495ab5;
    }
    state->longs[0] = first, state->longs[1] = second;
}

static void spread_narrow(uint32_t *lanes) {
    lanes[0] += lanes[1] + lanes[2] + lanes[3];
    for (int lane = 1; lane < 4; lane++) lanes[lane] += lanes[0];
}

static void finish_narrow(HashState *state, const Algorithm *algorithm, uint8_t *digest) {
    uint32_t *lanes = state->words;
    memset(state->buffer + state->waiting, 0, algorithm->block_size);
    for (int lane = 0; lane < 4; lane++) lanes[lane] ^= scramble_narrow(state->buffer, lane) ^ state->total;
    spread_narrow(lanes);
    for (int lane = 0; lane < 4; lane++) lanes[lane] = murmur_avalanche(lanes[lane]);
    spread_narrow(lanes);
    for (int lane = 0; lane < 4; lane++) store_big_endian(digest + 4 * lane, lanes[lane], 4);
}

static uint64_t avalanche_wide(uint64_t hash) {
    hash = (hash ^ hash >> 33) * 0xff51afd7ed558ccd;
    hash = (hash ^ hash >> 33) * 0xc4ceb9fe1a85ec53;
    return hash ^ hash >> 33;
}

static void finish_wide(HashState *state, const Algorithm *algorithm, uint8_t *digest) {
    memset(state->buffer + state->waiting, 0, algorithm->block_size);
    uint64_t first = state->longs[0] ^ scramble_wide(state->buffer, 0) ^ state->total;
    uint64_t second = state->longs[1] ^ scramble_wide(state->buffer, 1) ^ state->total;
    second = avalanche_wide(second + (first += second));
    first = avalanche_wide(first) + second;
    store_big_endian(digest, first, 8);
    store_big_endian(digest + 8, second + first, 8);
}

const Algorithm murmur3c_algorithm = {16, 16, start, consume_narrow, .finish = finish_narrow};
const Algorithm murmur3f_algorithm = {16, 16, start, consume_wide, .finish = finish_wide};
