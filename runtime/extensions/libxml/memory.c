// libxml2's memory. Most of its blocks are nodes and short names, for which our free lists are much quicker than
// malloc.
#include "core/memory.h"
#include "libxml.h"

#include <stdlib.h>
#include <string.h>

// In steps of 16 bytes, which keeps the alignment of malloc.
static void *allocate(size_t size) {
#ifndef PHP_PLAIN_MALLOC
    if (size - 1 < HEAP_EXACT_LIMIT) {
        size = (size + 15) & ~(size_t)15;
        library_bytes += size;
        return heap_allocate(size);
    }
#endif
    return malloc(size);
}

static void release(void *block) {
    size_t words = heap_block_words(block);
    if (!words) return free(block);
    library_bytes -= words * 8;
    heap_free_small(block, words);
}

static void *reallocate(void *block, size_t size) {
    size_t old_size = heap_block_words(block) * 8;
    if (!old_size) return block ? realloc(block, size) : allocate(size);
    if (size <= old_size) return block;
    void *moved = allocate(size);
    if (!moved) return NULL;
    memcpy(moved, block, old_size);
    release(block);
    return moved;
}

static char *duplicate(const char *text) {
    size_t size = strlen(text) + 1;
    char *copy = allocate(size);
    return copy ? memcpy(copy, text, size) : NULL;
}

void xml_use_heap(void) { xmlMemSetup(release, allocate, reallocate, duplicate); }
