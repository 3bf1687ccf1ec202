// Checksums and small hashes, whose state is one number.
#include "../standard/crc32.h"
#include "hash.h"

static void start(HashState *state, const Algorithm *algorithm, uint64_t seed) {
    bool is_crc = algorithm == &crc32_algorithm || algorithm == &crc32b_algorithm || algorithm == &crc32c_algorithm;
    state->longs[0] = is_crc                             ? UINT32_MAX
                      : algorithm == &adler32_algorithm  ? 1
                      : algorithm == &joaat_algorithm    ? 0
                      : algorithm == &murmur3a_algorithm ? (uint32_t)seed
                      : algorithm->digest_size == 4      ? 0x811c9dc5
                                                         : 0xcbf29ce484222325;
}

static void finish(HashState *state, const Algorithm *algorithm, uint8_t *digest) {
    store_big_endian(digest, state->longs[0], algorithm->digest_size);
}

static void consume_adler(HashState *state, const Algorithm *algorithm, const uint8_t *bytes, int64_t count) {
    (void)algorithm;
    uint64_t low = state->words[0] & 0xffff, high = state->words[0] >> 16;
    for (const uint8_t *end = bytes + count; bytes < end; low %= 65521, high %= 65521) {
        for (const uint8_t *stop = bytes + smaller(end - bytes, 1 << 20); bytes < stop; bytes++) high += low += *bytes;
    }
    state->words[0] = high << 16 | low;
}

static void consume_crc32b(HashState *state, const Algorithm *algorithm, const uint8_t *bytes, int64_t count) {
    (void)algorithm;
    state->words[0] = crc32_update(state->words[0], bytes, count);
}

// The CRC of bzip2 runs from the high bit. Kept with its bytes swapped, it takes the same steps as Castagnoli's.
static void consume_other_crc(HashState *state, const Algorithm *algorithm, const uint8_t *bytes, int64_t count) {
    static uint32_t tables[2][256];
    bool is_bzip2 = algorithm == &crc32_algorithm;
    uint32_t *table = tables[is_bzip2], crc = state->words[0];
    for (uint32_t byte = 1; !table[255]; byte++) {
        uint32_t entry = is_bzip2 ? byte << 24 : byte;
        for (int bit = 0; bit < 8; bit++) {
            entry = is_bzip2 ? entry << 1 ^ (entry >> 31 ? 0x04c11db7 : 0) : entry >> 1 ^ (entry & 1 ? 0x82f63b78 : 0);
        }
        table[byte] = is_bzip2 ? __builtin_bswap32(entry) : entry;
    }
    while (count--) crc = crc >> 8 ^ table[(crc ^ *bytes++) & 255];
    state->words[0] = crc;
}

static void finish_crc(HashState *state, const Algorithm *algorithm, uint8_t *digest) {
    state->words[0] = ~state->words[0];
    finish(state, algorithm, digest);
}

static void consume_fnv(HashState *state, const Algorithm *algorithm, const uint8_t *bytes, int64_t count) {
    uint64_t hash = state->longs[0], prime = algorithm->digest_size == 4 ? 0x1000193 : 0x100000001b3;
    if (algorithm == &fnv1a32_algorithm || algorithm == &fnv1a64_algorithm) {
        while (count--) hash = (hash ^ *bytes++) * prime;
    } else {
        while (count--) hash = hash * prime ^ *bytes++;
    }
    state->longs[0] = hash;
}

static void consume_joaat(HashState *state, const Algorithm *algorithm, const uint8_t *bytes, int64_t count) {
    (void)algorithm;
    uint32_t hash = state->words[0];
    while (count--) {
        hash = (hash + *bytes++) * 1025;
        hash ^= hash >> 6;
    }
    state->words[0] = hash;
}

static void finish_joaat(HashState *state, const Algorithm *algorithm, uint8_t *digest) {
    uint32_t hash = state->words[0] * 9;
    state->words[0] = (hash ^ hash >> 11) * 32769;
    finish(state, algorithm, digest);
}

static uint32_t murmur_scramble(uint32_t word) { return rotate32(word * 0xcc9e2d51, 15) * 0x1b873593; }

static void consume_murmur(HashState *state, const Algorithm *algorithm, const uint8_t *bytes, int64_t count) {
    uint32_t hash = state->words[0];
    for (; count-- > 0; bytes += algorithm->block_size)
        hash = rotate32(hash ^ murmur_scramble(load32(bytes)), 13) * 5 + 0xe6546b64;
    state->words[0] = hash;
}

static void finish_murmur(HashState *state, const Algorithm *algorithm, uint8_t *digest) {
    memset(state->buffer + state->waiting, 0, 4);
    state->words[0] = murmur_avalanche(state->words[0] ^ murmur_scramble(load32(state->buffer)) ^ state->total);
    finish(state, algorithm, digest);
}

const Algorithm adler32_algorithm = {4, 1, start, consume_adler, .finish = finish};
const Algorithm crc32_algorithm = {4, 1, start, consume_other_crc, .finish = finish_crc};
const Algorithm crc32b_algorithm = {4, 1, start, consume_crc32b, .finish = finish_crc};
const Algorithm crc32c_algorithm = {4, 1, start, consume_other_crc, .finish = finish_crc};
const Algorithm fnv132_algorithm = {4, 1, start, consume_fnv, .finish = finish};
const Algorithm fnv1a32_algorithm = {4, 1, start, consume_fnv, .finish = finish};
const Algorithm fnv164_algorithm = {8, 1, start, consume_fnv, .finish = finish};
const Algorithm fnv1a64_algorithm = {8, 1, start, consume_fnv, .finish = finish};
const Algorithm joaat_algorithm = {4, 1, start, consume_joaat, .finish = finish_joaat};
const Algorithm murmur3a_algorithm = {4, 4, start, consume_murmur, .finish = finish_murmur};
