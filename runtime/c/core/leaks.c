// Counts, at exit, the blocks that no global leads to. It is for sanitized builds on Linux.
//
// Any word that points into a block keeps it. The table of objects does not, or no object would ever count as lost.
#include "leaks.h"
#include "members.h"
#include "process.h"

#ifdef PHP_COUNT_LEAKS

#include <sanitizer/asan_interface.h>
#include <stdio.h>
#include <stdlib.h>

enum { DESCRIBED_LEAKS = 3 };

extern char __data_start[], _end[];

static char **blocks;
static size_t count, capacity;

// The allocator leaves this word of a block's header free. It holds the index in `blocks`, and at exit the mark.
static size_t *note_of(void *block) { return (size_t *)block - 2; }

void leaks_track(void *block) {
    if (count == capacity) blocks = realloc(blocks, (capacity = 2 * capacity + 1024) * sizeof *blocks);
    *note_of(block) = count;
    blocks[count++] = block;
}

void leaks_forget(void *block) {
    size_t index = *note_of(block);
    blocks[index] = blocks[--count];
    *note_of(blocks[index]) = index;
}

static int by_address(const void *left, const void *right) {
    return (*(char **)left > *(char **)right) - (*(char **)left < *(char **)right);
}

static int by_containment(const void *word, const void *entry) {
    char *address = *(char **)word, *block = *(char **)entry;
    return address < block ? -1 : address > block + heap_block_size(block);
}

// Marks the blocks that the range points to, and puts them on top of `pending`.
__attribute__((no_sanitize("address"))) static char **mark_from(char *start, size_t size, char **pending) {
    for (size_t index = 0; index < size / sizeof(void *); index++) {
        char *word = ((char **)start)[index];
        char **found = bsearch(&word, blocks, count, sizeof *blocks, by_containment);
        if (!found || *note_of(*found)) continue;
        *note_of(*found) = true;
        *pending++ = *found;
    }
    return pending;
}

__attribute__((destructor)) static void report_leaks(void) {
    if (destructors_disabled) return; // a fatal error abandons whatever the stack held
    cycles_collect_quietly();
    qsort(blocks, count, sizeof *blocks, by_address);
    for (size_t index = 0; index < count; index++) *note_of(blocks[index]) = blocks[index] == (char *)object_table;
    char **bottom = malloc(count * sizeof *bottom), **top = mark_from(__data_start, _end - __data_start, bottom);
    while (top > bottom) {
        char *block = *--top;
        top = mark_from(block, heap_block_size(block), top);
    }
    free(bottom);
    size_t lost = 0;
    for (size_t index = 0; index < count; index++) {
        if (!*note_of(blocks[index]) && lost++ < DESCRIBED_LEAKS) __asan_describe_address(blocks[index]);
    }
    if (lost) fprintf(stderr, "Leaked blocks: %zu\n", lost);
}

#endif
