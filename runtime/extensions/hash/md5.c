// MD5, as in RFC 1321.
#include "hash.h"

static void start(HashState *state, const Algorithm *algorithm, uint64_t seed) {
    (void)algorithm, (void)seed;
    memcpy(state->words, (uint32_t[]){0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476}, 16);
}

static void consume(HashState *state, const Algorithm *algorithm, const uint8_t *block, int64_t count) {
    static const uint8_t shifts[4][4] = {{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
    static const uint8_t first_word[] = {0, 1, 5, 0}, word_stride[] = {1, 5, 3, 7};
    for (uint32_t *words = state->words; count-- > 0; block += algorithm->block_size) {
        uint32_t a = words[0], b = words[1], c = words[2], d = words[3];
#pragma GCC unroll 64
        for (int step = 0; step < 64; step++) {
            int round = step / 16;
            a += md5_sines[step] + load32(block + 4 * ((first_word[round] + word_stride[round] * step) % 16));
            a += round == 0   ? d ^ (b & (c ^ d))
                 : round == 1 ? (c & ~d) + (b & d)
                 : round == 2 ? b ^ (c ^ d)
                              : c ^ (b | ~d);
            uint32_t next = b + rotate32(a, shifts[round][step % 4]);
            a = d, d = c, c = b, b = next;
        }
        words[0] += a, words[1] += b, words[2] += c, words[3] += d;
    }
}

const Algorithm md5_algorithm = {16, 64, start, consume, hash_finish_little_endian, .is_cryptographic = true};

String *php_md5(String *string, bool binary) { return hash_of(&md5_algorithm, string, binary); }
