// The pages of small blocks. They come from the system in chunks, and are cut into blocks of one size.
//
// The fast paths count nothing, so a page is known to be empty only after a sweep has walked the free lists.
#include "../os/pages.h"
#include "memory.h"

#include <stdlib.h>

enum {
    SIZE_COUNT = HEAP_SMALL_LIMIT / 8 + 1,
    PAGE_BYTES = 1 << HEAP_PAGE_SHIFT,
    CHUNK_PAGES = 64,
    CHUNK_BYTES = CHUNK_PAGES * PAGE_BYTES,
    REGION_PAGES = 1 << (32 - HEAP_PAGE_SHIFT),
    REFILL_BYTES = 4096, // pages are threaded a little at a time, so a rare size touches little memory
    MOST_RECALLED = 32,
};

typedef struct {
    char *start;
    uint64_t unused, pooled; // a bit for each page that holds no size, and for those of them that have been touched
} Chunk;

typedef struct {
    void *counted;    // free blocks that have been counted, and need not be walked again
    char *next, *end; // the part of the newest page that is in no list yet
    int recalled;     // since they were counted
    bool is_listed;
} Size;

Heap php_heap;
int64_t small_bytes, pooled_bytes;

static Chunk *chunks;
static size_t chunk_count, first_open_chunk;
static Size sizes[SIZE_COUNT];
static uint16_t sizes_in_use[SIZE_COUNT]; // in words, up to a zero
static int64_t counted_bytes;

static uint16_t **region_of(void *address) { return &php_heap.regions[(uint64_t)(uintptr_t)address >> 32]; }
static uint16_t *words_of(void *address) {
    return *region_of(address) + ((uint32_t)(uintptr_t)address >> HEAP_PAGE_SHIFT);
}

// The number of free blocks in a page, during a sweep.
static uint16_t *tally_of(void *address) { return words_of(address) + REGION_PAGES; }

static inline void move_block(void **from, void **to) {
    void **block = *from;
    *from = *block;
    *block = *to;
    *to = block;
}

static COLD bool chunk_add(void) {
    if (!(chunk_count & (chunk_count - 1))) {
        Chunk *grown = realloc(chunks, (2 * chunk_count + 1) * sizeof(Chunk));
        if (!grown) return false;
        chunks = grown;
    }
    char *start = os_pages_map(CHUNK_BYTES, CHUNK_BYTES);
    if (!start) return false;
    uint16_t **region = region_of(start);
    if (!*region && !(*region = os_pages_map(2 * REGION_PAGES * sizeof **region, 0))) return false;
    // A program that has come this far gains more from fewer faults than it loses to a partly used huge page.
    if (chunk_count >= 2) os_pages_prefer_huge(start, CHUNK_BYTES);
    chunks[chunk_count++] = (Chunk){start, .unused = UINT64_MAX};
    return true;
}

static bool has_unused_page(void) {
    while (first_open_chunk < chunk_count && !chunks[first_open_chunk].unused) first_open_chunk++;
    return first_open_chunk < chunk_count;
}

static char *page_take(size_t request) {
    if (!has_unused_page() && !chunk_add()) {
        heap_trim();
        if (!has_unused_page() && !chunk_add()) heap_run_out(request);
    }
    Chunk *chunk = &chunks[first_open_chunk];
    int page = __builtin_ctzll(chunk->pooled ?: chunk->unused);
    if (chunk->pooled) pooled_bytes -= PAGE_BYTES;
    chunk->unused &= ~(1ull << page);
    chunk->pooled &= ~(1ull << page);
    return chunk->start + page * PAGE_BYTES;
}

static void page_start(size_t words) {
    static size_t listed_count;
    size_t size = words * 8;
    char *page = page_take(size);
    if (!sizes[words].is_listed) sizes_in_use[listed_count++] = (uint16_t)words;
    sizes[words].is_listed = true;
    *words_of(page) = (uint16_t)words;
    // What does not divide the page shifts its blocks, differently in each, to spread them over the cache.
    size_t shifts = PAGE_BYTES % size / 64 + 1;
    sizes[words].next = page + ((uintptr_t)page >> HEAP_PAGE_SHIFT) % shifts * 64;
    sizes[words].end = sizes[words].next + PAGE_BYTES / size * size;
}

OUTLINED void refill(size_t words) {
    size_t size = words * 8;
    heap_account(REFILL_BYTES / size * size, size, false);
    if (sizes[words].next == sizes[words].end) page_start(words);
    char *first = sizes[words].next, *end = first + REFILL_BYTES / size * size;
    if (end > sizes[words].end) end = sizes[words].end;
    for (char *block = first; block < end - size; block += size) *(void **)block = block + size;
    *(void **)(end - size) = NULL;
    sizes[words].next = end;
    small_bytes += end - first;
    php_heap.free_lists[words] = first;
}

// No more than have been used since the last count, since whatever is left over has to be counted again.
OUTLINED void recall_counted(size_t words) {
    int batch = sizes[words].recalled + 1;
    if (batch < MOST_RECALLED) sizes[words].recalled += batch;
    for (int count = 0; count < batch && sizes[words].counted; count++) {
        move_block(&sizes[words].counted, &php_heap.free_lists[words]);
        counted_bytes -= (int64_t)words * 8;
    }
}

void *small_allocate(size_t size) {
    size_t words = size ? (size + 7) / 8 : 1;
    if (size > HEAP_EXACT_LIMIT) {
        size_t step = (size_t)1 << (61 - __builtin_clzll(words - 1)); // four sizes in each doubling
        words = (words + step - 1) & -step;
        // Rows a power of two apart would share a few sets of the cache, and a column would not fit in it.
        if (words % 64 == 0) words += 8;
    }
    if (!php_heap.free_lists[words]) (sizes[words].counted ? recall_counted : refill)(words);
    void **block = php_heap.free_lists[words];
    php_heap.free_lists[words] = *block;
    return block;
}

int64_t small_free_bytes(void) {
    for (const uint16_t *words = sizes_in_use; *words; words++) {
        sizes[*words].recalled = 0;
        while (unlikely(php_heap.free_lists[*words])) {
            move_block(&php_heap.free_lists[*words], &sizes[*words].counted);
            counted_bytes += *words * 8;
        }
    }
    return counted_bytes;
}

static int64_t tally_list(void **block) {
    int64_t count = 0;
    for (; block; block = *block, count++) ++*tally_of(block);
    return count;
}

// Takes the blocks of pooled pages out of a list, and gives their number.
static int64_t drop_pooled(void **link) {
    int64_t count = 0;
    for (void **block = *link; block; block = *block) {
        if (!*words_of(block)) count++;
        else link = *link = block;
    }
    *link = NULL;
    return count;
}

// Gives the number of its blocks that were in the free lists, if it was empty and is now in the pool.
static int64_t page_sweep(Chunk *chunk, int index) {
    char *page = chunk->start + index * PAGE_BYTES;
    Size *size = &sizes[*words_of(page)];
    int64_t bytes = *words_of(page) * 8, listed = *tally_of(page);
    bool is_newest = size->end > page && size->end <= page + PAGE_BYTES;
    *tally_of(page) = 0;
    if (!listed || listed + (is_newest ? (size->end - size->next) / bytes : 0) < PAGE_BYTES / bytes) return 0;
    if (is_newest) size->next = size->end = NULL;
    *words_of(page) = 0;
    chunk->unused |= 1ull << index;
    chunk->pooled |= 1ull << index;
    small_bytes -= listed * bytes;
    pooled_bytes += PAGE_BYTES;
    return listed;
}

void pages_sweep(void) {
    int64_t counted[SIZE_COUNT], listed[SIZE_COUNT], dropped[SIZE_COUNT] = {0};
    for (const uint16_t *words = sizes_in_use; *words; words++) {
        counted[*words] = tally_list(sizes[*words].counted);
        listed[*words] = counted[*words] + tally_list(php_heap.free_lists[*words]);
    }
    for (Chunk *chunk = chunks; chunk < chunks + chunk_count; chunk++) {
        for (int index = 0; index < CHUNK_PAGES; index++) {
            size_t words = *words_of(chunk->start + index * PAGE_BYTES);
            dropped[words] += page_sweep(chunk, index);
        }
    }
    for (const uint16_t *words = sizes_in_use; *words; words++) {
        if (dropped[*words] == listed[*words]) {
            counted_bytes -= counted[*words] * *words * 8;
            sizes[*words].counted = php_heap.free_lists[*words] = NULL;
        } else if (dropped[*words]) {
            counted_bytes -= drop_pooled(&sizes[*words].counted) * *words * 8;
            drop_pooled(&php_heap.free_lists[*words]);
        }
    }
    first_open_chunk = 0;
}

static void discard_pooled(Chunk *chunk) {
    for (int first = 0, end; first < CHUNK_PAGES; first = end + 1) {
        for (end = first; end < CHUNK_PAGES && (chunk->pooled >> end & 1);) end++;
        if (end > first) os_pages_discard(chunk->start + first * PAGE_BYTES, (size_t)(end - first) * PAGE_BYTES);
    }
    chunk->pooled = 0;
}

void pages_release(void) {
    size_t kept = 0;
    for (Chunk *chunk = chunks; chunk < chunks + chunk_count; chunk++) {
        if (chunk->unused == UINT64_MAX) {
            os_pages_unmap(chunk->start, CHUNK_BYTES);
            continue;
        }
        discard_pooled(chunk);
        chunks[kept++] = *chunk;
    }
    chunk_count = kept;
    first_open_chunk = 0;
    pooled_bytes = 0;
}
