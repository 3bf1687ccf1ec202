// Pages in WebAssembly, whose one memory only grows.
#include "../pages.h"

#include <stdint.h>
#include <stdlib.h>

enum { PAGE_BYTES = 64 << 10 };

// What is aligned is the allocator's, which needs no zeros and no more alignment than this. It comes from the C
// library's heap, so that large blocks can have it afterwards.
void *os_pages_map(size_t size, size_t alignment) {
    if (alignment) return aligned_alloc(PAGE_BYTES, size);
    size_t first = __builtin_wasm_memory_grow(0, (size + PAGE_BYTES - 1) / PAGE_BYTES);
    return first == SIZE_MAX ? NULL : (void *)(first * PAGE_BYTES);
}

void os_pages_unmap(void *start, __attribute__((unused)) size_t size) { free(start); }
void os_pages_discard(__attribute__((unused)) void *start, __attribute__((unused)) size_t size) {}
void os_pages_prefer_huge(__attribute__((unused)) void *start, __attribute__((unused)) size_t size) {}
size_t os_address_limit(void) { return SIZE_MAX; }

void *os_block_resize(void *block, size_t size, __attribute__((unused)) size_t total) { return realloc(block, size); }
void os_blocks_trim(void) {}
