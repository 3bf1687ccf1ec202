// CRC-32: folded with carry-less multiplication where the processor has it, and else sliced by eight.
#include "crc32.h"
#include "text.h"

static uint32_t slices[8][256];

static COLD void build_slices(void) {
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t crc = byte;
        for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
        slices[0][byte] = crc;
    }
    for (int slice = 1; slice < 8; slice++) {
        for (int byte = 0; byte < 256; byte++) {
            uint32_t previous = slices[slice - 1][byte];
            slices[slice][byte] = previous >> 8 ^ slices[0][previous & 255];
        }
    }
}

static uint32_t update_sliced(uint32_t crc, const uint8_t *bytes, int64_t length) {
    for (; length >= 8; bytes += 8, length -= 8) {
        uint64_t word = load_word(bytes) ^ crc;
        crc = 0;
#pragma GCC unroll 8
        for (int slice = 0; slice < 8; slice++) crc ^= slices[slice][word >> (56 - 8 * slice) & 255];
    }
    while (length--) crc = crc >> 8 ^ slices[0][(crc ^ *bytes++) & 255];
    return crc;
}

#ifdef __x86_64__
#include <cpuid.h>
#include <wmmintrin.h>

static bool can_fold;

#define CARRYLESS __attribute__((target("pclmul")))

static inline __m128i load_block(const uint8_t *bytes) { return _mm_loadu_si128((const __m128i *)bytes); }

static inline CARRYLESS __m128i fold(__m128i block, __m128i distance, __m128i next) {
    return _mm_clmulepi64_si128(block, distance, 0x00) ^ _mm_clmulepi64_si128(block, distance, 0x11) ^ next;
}

// Reduces at least 64 bytes to 16 that have the same remainder. The constants are powers of x modulo the polynomial.
static CARRYLESS uint32_t update_folded(uint32_t crc, const uint8_t *bytes, int64_t length) {
    const __m128i by_four = {0x154442bd4, 0x1c6e41596}, by_one = {0x1751997d0, 0x0ccaa009e};
    const uint8_t *end = bytes + length;
    __m128i lanes[4] = {load_block(bytes) ^ _mm_cvtsi32_si128(crc), load_block(bytes + 16), load_block(bytes + 32),
                        load_block(bytes + 48)};
    for (bytes += 64; end - bytes >= 64; bytes += 64) {
#pragma GCC unroll 4
        for (int lane = 0; lane < 4; lane++) lanes[lane] = fold(lanes[lane], by_four, load_block(bytes + 16 * lane));
    }
    __m128i rest = fold(fold(fold(lanes[0], by_one, lanes[1]), by_one, lanes[2]), by_one, lanes[3]);
    for (; end - bytes >= 16; bytes += 16) rest = fold(rest, by_one, load_block(bytes));
    return update_sliced(update_sliced(0, (const uint8_t *)&rest, 16), bytes, end - bytes);
}
#endif

uint32_t crc32_update(uint32_t crc, const void *bytes, int64_t length) {
    if (unlikely(!slices[0][1])) {
        build_slices();
#ifdef __x86_64__
        unsigned unused, features;
        can_fold = __get_cpuid(1, &unused, &unused, &features, &unused) && features & bit_PCLMUL;
#endif
    }
#ifdef __x86_64__
    if (length >= 64 && can_fold) return update_folded(crc, bytes, length);
#endif
    return update_sliced(crc, bytes, length);
}

int64_t php_crc32(String *string) { return ~crc32_update(~0u, string->data, string->length); }
