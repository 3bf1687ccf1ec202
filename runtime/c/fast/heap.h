// The allocator's fast paths: pushing to and popping from the free list of a size.
//
// Small blocks lie in pages that each hold one size. A size is counted in words, and is the index of its free list. A
// table of two levels gives it for any address. With PHP_PLAIN_MALLOC every block comes from malloc, for sanitizers.
#pragma once

enum { HEAP_PAGE_SHIFT = 15, HEAP_EXACT_LIMIT = 512, HEAP_SMALL_LIMIT = 3648 };

typedef struct {
    void *free_lists[HEAP_SMALL_LIMIT / 8 + 1];
    uint16_t *regions[sizeof(void *) > 4 ? 1 << 16 : 1]; // for each 4 GB of addresses, the size in each page, or NULL
} Heap;

extern Heap php_heap;

void *heap_allocate_slow(uint64_t size) __attribute__((malloc, returns_nonnull));
void heap_free_large(void *block);

FAST bool heap_has_block(uint64_t size) { return size <= HEAP_EXACT_LIMIT && php_heap.free_lists[(size + 7) / 8]; }

FAST void *heap_allocate(uint64_t size) {
    if (likely(size <= HEAP_EXACT_LIMIT)) {
        void **list = &php_heap.free_lists[(size + 7) / 8];
        void *block = *list;
        if (likely(block)) {
            *list = *(void **)block;
            __builtin_prefetch(*list, 1); // freed blocks lie scattered
            return block;
        }
    }
    return heap_allocate_slow(size);
}

FAST void heap_free_small(void *block, size_t words) {
    *(void **)block = php_heap.free_lists[words];
    php_heap.free_lists[words] = block;
}

// Zero for a large block, or NULL.
FAST size_t heap_block_words(void *block) {
    uint16_t *pages = php_heap.regions[(uint64_t)(uintptr_t)block >> 32];
    return likely(pages) ? pages[(uint32_t)(uintptr_t)block >> HEAP_PAGE_SHIFT] : 0;
}

FAST void heap_free(void *block) {
    size_t words = heap_block_words(block);
    if (likely(words)) heap_free_small(block, words);
    else heap_free_large(block);
}

FAST void heap_free_sized(void *block, __attribute__((unused)) size_t size) {
#ifndef PHP_PLAIN_MALLOC
    if (size - 1 < HEAP_EXACT_LIMIT) return heap_free_small(block, (size + 7) / 8);
#endif
    heap_free(block);
}

// A large block has its size in the word before it.
FAST size_t heap_block_size(void *block) {
    size_t words = heap_block_words(block);
    return likely(words) ? words * 8 : ((size_t *)block)[-1];
}

FAST void value_release_at(OWNED Value value, const Site *site) {
    if (value.tag < TAG_STRING || --((Counted *)value.bits)->refcount != 0) return;
    current_site = site;
    value_destroy(value);
}

FAST Ref *ref_new(OWNED Value value) {
    Ref *ref = heap_allocate(sizeof(Ref));
    *ref = (Ref){.refcount = 1, .value = value};
    return ref;
}
