// SHA-1, as in FIPS 180.
#include "hash.h"

static void start(HashState *state, const Algorithm *algorithm, uint64_t seed) {
    (void)algorithm, (void)seed;
    memcpy(state->words, (uint32_t[]){0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0}, 20);
}

static void consume(HashState *state, const Algorithm *algorithm, const uint8_t *block, int64_t count) {
    static const uint32_t constants[] = {0x5a827999, 0x6ed9eba1, 0x8f1bbcdc, 0xca62c1d6};
    for (uint32_t *words = state->words; count-- > 0; block += algorithm->block_size) {
        uint32_t a = words[0], b = words[1], c = words[2], d = words[3], e = words[4], schedule[16];
#pragma GCC unroll 80
        for (int step = 0; step < 80; step++) {
            int round = step / 20;
            uint32_t *word = &schedule[step % 16];
            *word = step < 16 ? __builtin_bswap32(load32(block + 4 * step))
                              : rotate32(*word ^ schedule[(step + 2) % 16] ^ schedule[(step + 8) % 16] ^
                                             schedule[(step + 13) % 16],
                                         1);
            uint32_t mixed = round == 0 ? d ^ (b & (c ^ d)) : round == 2 ? (b & c) | (d & (b | c)) : b ^ c ^ d;
            uint32_t next = e + *word + constants[round] + mixed + rotate32(a, 5);
            e = d, d = c, c = rotate32(b, 30), b = a, a = next;
        }
        words[0] += a, words[1] += b, words[2] += c, words[3] += d, words[4] += e;
    }
}

const Algorithm sha1_algorithm = {20, 64, start, consume, hash_finish_big_endian, .is_cryptographic = true};

String *php_sha1(String *string, bool binary) { return hash_of(&sha1_algorithm, string, binary); }
