// The allocator's fast paths: pushing to and popping from the free list of a size.
//
// Small blocks lie in one reserved range of addresses, cut into pages that each hold one size. A size is counted in
// words, and is the index of its free list. With PHP_PLAIN_MALLOC every block comes from malloc, for sanitizers.
#pragma once

enum { HEAP_PAGE_SHIFT = 15, HEAP_EXACT_LIMIT = 512, HEAP_SMALL_LIMIT = 3648 };

typedef struct {
    char *base;
    size_t extent;
    uint16_t *page_words;
    void *free_lists[HEAP_SMALL_LIMIT / 8 + 1];
} Heap;

extern Heap php_heap;

void *heap_allocate_slow(size_t size) __attribute__((malloc, returns_nonnull));
void heap_free_large(void *block);

FAST void *heap_allocate(size_t size) {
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

FAST void heap_free(void *block) {
    size_t offset = (uintptr_t)block - (uintptr_t)php_heap.base;
    if (likely(offset < php_heap.extent)) heap_free_small(block, php_heap.page_words[offset >> HEAP_PAGE_SHIFT]);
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
    size_t offset = (uintptr_t)block - (uintptr_t)php_heap.base;
    if (likely(offset < php_heap.extent)) return (size_t)php_heap.page_words[offset >> HEAP_PAGE_SHIFT] * 8;
    return ((size_t *)block)[-1];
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
