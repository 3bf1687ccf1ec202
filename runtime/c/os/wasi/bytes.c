// Searching and comparing sixteen bytes at a time, in place of the C library's functions, which take one or four.
#include <stddef.h>
#include <stdint.h>
#include <wasm_simd128.h>

void *memchr(const void *start, int byte, size_t length) {
    const unsigned char *at = start;
    // An aligned block lies within the memory if any of it does, and a length may reach beyond what can be read.
    unsigned skipped = (uintptr_t)at % 16;
    for (const unsigned char *block = at - skipped; length; block += 16, skipped = 0) {
        unsigned found = wasm_i8x16_bitmask(wasm_i8x16_eq(wasm_v128_load(block), wasm_u8x16_splat(byte))) >> skipped;
        if (found)
            return (unsigned)__builtin_ctz(found) < length ? (void *)(block + skipped + __builtin_ctz(found)) : NULL;
        length -= length < 16 - skipped ? length : 16 - skipped;
    }
    return NULL;
}

int memcmp(const void *first, const void *second, size_t length) {
    const unsigned char *left = first, *right = second;
    for (; length >= 16; left += 16, right += 16, length -= 16) {
        unsigned differing = wasm_i8x16_bitmask(wasm_i8x16_ne(wasm_v128_load(left), wasm_v128_load(right)));
        if (differing) return left[__builtin_ctz(differing)] - right[__builtin_ctz(differing)];
    }
    for (; length; left++, right++, length--)
        if (*left != *right) return *left - *right;
    return 0;
}
