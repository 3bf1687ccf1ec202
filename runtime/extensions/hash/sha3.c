// SHA-3, as in FIPS 202. The tables of Keccak are derived where they are used, and fold away when the loops unroll.
#include "hash.h"

static uint64_t round_constants[24];

static void permute(uint64_t *state) {
    uint64_t lanes[25], moved[25], parity[5];
    memcpy(lanes, state, sizeof lanes);
    for (int round = 0; round < 24; round++) {
#pragma GCC unroll 5
        for (int x = 0; x < 5; x++) parity[x] = lanes[x] ^ lanes[x + 5] ^ lanes[x + 10] ^ lanes[x + 15] ^ lanes[x + 20];
        moved[0] = lanes[0] ^ parity[4] ^ rotate64(parity[1], 1);
#pragma GCC unroll 24
        for (int step = 0, x = 1, y = 0; step < 24; step++) {
            uint64_t lane = lanes[x + 5 * y] ^ parity[(x + 4) % 5] ^ rotate64(parity[(x + 1) % 5], 1);
            int next_y = (2 * x + 3 * y) % 5;
            x = y, y = next_y;
            moved[x + 5 * y] = rotate64(lane, (step + 1) * (step + 2) / 2 % 64);
        }
#pragma GCC unroll 25
        for (int index = 0; index < 25; index++) {
            int row = index - index % 5;
            lanes[index] = moved[index] ^ (~moved[row + (index + 1) % 5] & moved[row + (index + 2) % 5]);
        }
        lanes[0] ^= round_constants[round];
    }
    memcpy(state, lanes, sizeof lanes);
}

static void start(HashState *state, const Algorithm *algorithm, uint64_t seed) {
    (void)algorithm, (void)seed;
    memset(state->longs, 0, 25 * sizeof(uint64_t));
    if (round_constants[0]) return;
    uint8_t feedback = 1;
    for (int step = 0; step < 24 * 7; step++, feedback = feedback << 1 ^ (feedback & 0x80 ? 0x71 : 0)) {
        round_constants[step / 7] |= (uint64_t)(feedback & 1) << ((1 << step % 7) - 1);
    }
}

static void consume(HashState *state, const Algorithm *algorithm, const uint8_t *block, int64_t count) {
    for (; count-- > 0; block += algorithm->block_size) {
        for (int lane = 0; lane < algorithm->block_size / 8; lane++) state->longs[lane] ^= load_word(block + 8 * lane);
        permute(state->longs);
    }
}

static void finish(HashState *state, const Algorithm *algorithm, uint8_t *digest) {
    memset(state->buffer + state->waiting, 0, algorithm->block_size - state->waiting);
    state->buffer[state->waiting] = 0x06;
    state->buffer[algorithm->block_size - 1] |= 0x80;
    consume(state, algorithm, state->buffer, 1);
    memcpy(digest, state->longs, algorithm->digest_size);
}

const Algorithm sha3_224_algorithm = {28, 144, start, consume, finish, .is_cryptographic = true};
const Algorithm sha3_256_algorithm = {32, 136, start, consume, finish, .is_cryptographic = true};
const Algorithm sha3_384_algorithm = {48, 104, start, consume, finish, .is_cryptographic = true};
const Algorithm sha3_512_algorithm = {64, 72, start, consume, finish, .is_cryptographic = true};
