// Sixteen bytes at a time, with instructions that every supported processor has.
#pragma once

#include "text.h"

// Comparing blocks gives bytes of all ones or all zeros. Bytes from 128 are negative.
typedef int8_t Block __attribute__((vector_size(16), aligned(1)));

static inline Block block_load(const void *bytes) { return *(const Block *)bytes; }
static inline void block_store(void *out, Block block) { *(Block *)out = block; }

// All ones in the first bytes, of which there are at most sixteen.
static inline Block block_prefix(int8_t length) {
    return (Block){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15} < length;
}

// A bit for each negative byte.
static inline uint32_t block_mask(Block block) {
#ifdef __SSE2__
    return __builtin_ia32_pmovmskb128((__attribute__((vector_size(16))) char)block);
#elif defined(__wasm_simd128__)
    return __builtin_wasm_bitmask_i8x16(block);
#else
    const uint64_t signs = 0x8080808080808080, gather = 0x0002040810204081;
    return (load_word(&block) & signs) * gather >> 56 | (load_word((char *)&block + 8) & signs) * gather >> 56 << 8;
#endif
}

// May start fewer than sixteen bytes before `end`, but not beyond it. What follows the byte at `end` is meaningless;
// that byte is zero if it is in memory.
static inline Block block_load_last(const char *at, const char *end) {
#ifndef PHP_PLAIN_MALLOC
    // Memory is mapped in pages, so a read that stays within one cannot fault.
    if (likely(((uintptr_t)at & 4095) <= 4096 - sizeof(Block))) return block_load(at);
#endif
    Block block = {0};
    memcpy(&block, at, smaller(end - at, sizeof block));
    return block;
}

// Marks the 26 letters that start at `first`, by moving them to the bottom of the range.
static inline Block letters_among(Block bytes, int8_t first) {
    typedef uint8_t Unsigned __attribute__((vector_size(16)));
    return (Block)((Unsigned)bytes + (uint8_t)(128 - first)) < INT8_MIN + 26;
}

// The bit that tells the cases apart, for each of those letters.
static inline Block case_bits(Block bytes, int8_t first) { return letters_among(bytes, first) & 32; }
