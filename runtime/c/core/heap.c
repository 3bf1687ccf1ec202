// The allocator: free lists of small blocks (see fast/heap.h), and the C library's heap for large ones.
#include "leaks.h"
#include "process.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

enum {
    PAGE_SIZE_BYTES = 1 << HEAP_PAGE_SHIFT,
    REFILL_BYTES = 4096, // pages are threaded a little at a time, so a rare size touches little memory
    COMMIT_BYTES = 2 << 20,
    LARGE_HEADER = 16,
    LONGEST_TRACE = 10000, // of a program that has run out of memory, most likely by endless recursion
};

Heap php_heap;

static int64_t small_bytes, large_bytes, peak_bytes;

// The fast paths count nothing. `heap_usage` moves free blocks here as it counts them, so that none is walked twice.
static void *counted_lists[HEAP_SMALL_LIMIT / 8 + 1];
static int64_t counted_bytes;
static uint16_t sizes_in_use[HEAP_SMALL_LIMIT / 8 + 1]; // in words, up to a zero

static inline void *pop_block(void **list) {
    void *block = *list;
    *list = *(void **)block;
    return block;
}

static COLD _Noreturn void exceed_limit(size_t size) {
    int64_t limit = php_program.heap_size, depth = 0;
    php_program.heap_size = 0; // reporting the error allocates too
    for (Frame *frame = current_frame; frame && depth < LONGEST_TRACE; frame = frame->caller) depth++;
    if (depth == LONGEST_TRACE) fatal_errors_have_traces = false;
    raise_fatal("Allowed memory size of %lld bytes exhausted (tried to allocate %zu bytes)", (long long)limit, size);
}

// The system has no more to give, perhaps not even enough to report that.
static COLD _Noreturn void run_out(size_t size) {
    static bool has_run_out;
    if (has_run_out) {
        static const char message[] = "Fatal error: Out of memory\n";
        output_flush();
        write_fully(STDERR_FILENO, message, sizeof message - 1);
        _exit(255);
    }
    has_run_out = true;
    fatal_errors_have_traces = false;
    raise_fatal("Out of memory (allocated %lld bytes) (tried to allocate %zu bytes)", (long long)heap_footprint(),
                size);
}

static void account(int64_t *total, size_t growth, size_t request) {
    int64_t footprint = heap_footprint() + (int64_t)growth;
    bool is_absurd = request >> 47;
    if (unlikely(php_program.heap_size && (is_absurd || footprint > php_program.heap_size))) exceed_limit(request);
    if (unlikely(is_absurd)) run_out(request);
    *total += (int64_t)growth;
    if (footprint > peak_bytes) peak_bytes = footprint;
}

#ifdef __GLIBC__
enum { LEAST_MAPPED_BYTES = 16 << 20 };

// Freed memory is kept for reuse: handing it back would cost a page fault for every page taken again.
static void tune_malloc(void) {
    static bool keeps_memory, grows_in_steps;
    if (unlikely(!keeps_memory) && large_bytes > 64 << 10) {
        keeps_memory = true;
        mallopt(M_MMAP_THRESHOLD, LEAST_MAPPED_BYTES);
        mallopt(M_TRIM_THRESHOLD, 64 << 20);
    }
    if (unlikely(!grows_in_steps) && large_bytes > 2 * COMMIT_BYTES)
        grows_in_steps = mallopt(M_TOP_PAD, 4 * COMMIT_BYTES);
}

// Asks for huge pages in what malloc has just taken from the system.
static void advise_growth(char *start, size_t size) {
    static char *heap_end;
    char *end = start + size;
    if (size < LEAST_MAPPED_BYTES) {
        start = heap_end;
        end = heap_end = sbrk(0);
    }
    if (large_bytes <= 2 * COMMIT_BYTES || end <= start) return;
    start = (char *)((uintptr_t)(start ? start : end - size) & -(uintptr_t)getpagesize());
    madvise(start, (size_t)(end - start), MADV_HUGEPAGE);
}
#else
#define tune_malloc()
#define advise_growth(start, size)
#endif

static void *resize_large(void *block, size_t size) {
    size_t old_size = block ? heap_block_size(block) : 0;
    account(&large_bytes, size - old_size, size);
    tune_malloc();
    if (block) leaks_forget(block);
    char *start = realloc(block ? (char *)block - LARGE_HEADER : NULL, size + LARGE_HEADER);
    if (unlikely(!start)) {
        large_bytes -= (int64_t)(size - old_size);
        if (block) leaks_track(block);
        run_out(size);
    }
    advise_growth(start, size + LARGE_HEADER);
    ((size_t *)(start + LARGE_HEADER))[-1] = size;
    leaks_track(start + LARGE_HEADER);
    return start + LARGE_HEADER;
}

void heap_free_large(void *block) {
    if (!block) return;
    large_bytes -= (int64_t)heap_block_size(block);
    leaks_forget(block);
    free((char *)block - LARGE_HEADER);
}

#ifdef PHP_PLAIN_MALLOC

void *heap_allocate_slow(size_t size) { return resize_large(NULL, size); }

#else

static size_t pages_end, committed_end, size_count;
static struct { char *next, *end; } unthreaded[HEAP_SMALL_LIMIT / 8 + 1];

static void *map_pages(size_t size, int protection) {
    return mmap(NULL, size, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
}

// Takes addresses only. Where those are limited, it leaves at least as many for large blocks and stacks.
static COLD void reserve_addresses(void) {
    size_t wanted = (size_t)1 << 38, extent = wanted;
    char *start;
    while ((start = map_pages(extent, PROT_NONE)) == MAP_FAILED) {
        extent /= 2;
        if (extent < 8 * COMMIT_BYTES) run_out(COMMIT_BYTES);
    }
    if (extent < wanted) {
        extent /= 2;
        munmap(start + extent, extent);
    }
    php_heap.page_words = map_pages((extent >> HEAP_PAGE_SHIFT) * sizeof(uint16_t), PROT_READ | PROT_WRITE);
    if (php_heap.page_words == MAP_FAILED) run_out(COMMIT_BYTES);
    php_heap.base = start + (-(uintptr_t)start & (COMMIT_BYTES - 1));
    php_heap.extent = extent - COMMIT_BYTES;
}

static COLD void commit_more(size_t request) {
    if (!php_heap.base) reserve_addresses();
    char *start = php_heap.base + committed_end;
    if (committed_end == php_heap.extent || mprotect(start, COMMIT_BYTES, PROT_READ | PROT_WRITE)) run_out(request);
#ifdef MADV_HUGEPAGE
    // A program that has come this far gains more from fewer faults than it loses to a partly used huge page.
    if (committed_end >= 2 * COMMIT_BYTES) madvise(start, COMMIT_BYTES, MADV_HUGEPAGE);
#endif
    committed_end += COMMIT_BYTES;
}

OUTLINED void refill(size_t words) {
    size_t size = words * 8;
    if (unthreaded[words].next == unthreaded[words].end) {
        if (pages_end == committed_end) commit_more(size);
        if (!unthreaded[words].end) sizes_in_use[size_count++] = (uint16_t)words;
        php_heap.page_words[pages_end >> HEAP_PAGE_SHIFT] = (uint16_t)words;
        // What does not divide the page shifts its blocks, differently in each, to spread them over the cache.
        size_t shifts = PAGE_SIZE_BYTES % size / 64 + 1;
        unthreaded[words].next = php_heap.base + pages_end + (pages_end >> HEAP_PAGE_SHIFT) % shifts * 64;
        unthreaded[words].end = unthreaded[words].next + PAGE_SIZE_BYTES / size * size;
        pages_end += PAGE_SIZE_BYTES;
    }
    char *first = unthreaded[words].next, *end = first + REFILL_BYTES / size * size;
    if (end > unthreaded[words].end) end = unthreaded[words].end;
    account(&small_bytes, (size_t)(end - first), size);
    for (char *block = first; block < end - size; block += size) *(void **)block = block + size;
    *(void **)(end - size) = NULL;
    unthreaded[words].next = end;
    php_heap.free_lists[words] = first;
}

void *heap_allocate_slow(size_t size) {
    if (size > HEAP_SMALL_LIMIT - 64) return resize_large(NULL, size);
    size_t words = size ? (size + 7) / 8 : 1;
    if (size > HEAP_EXACT_LIMIT) {
        size_t step = (size_t)1 << (61 - __builtin_clzll(words - 1)); // four sizes in each doubling
        words = (words + step - 1) & -step;
        // Rows a power of two apart would share a few sets of the cache, and a column would not fit in it.
        if (words % 64 == 0) words += 8;
    }
    if (php_heap.free_lists[words]) return pop_block(&php_heap.free_lists[words]);
    if (counted_lists[words]) {
        counted_bytes -= (int64_t)words * 8;
        return pop_block(&counted_lists[words]);
    }
    refill(words);
    return pop_block(&php_heap.free_lists[words]);
}

#endif

void *heap_reallocate(void *block, size_t size) {
    if (!block) return heap_allocate(size);
    size_t old_size = heap_block_size(block);
    if (size <= old_size && size >= old_size - old_size / 4) return block;
    if (old_size > HEAP_SMALL_LIMIT && size > HEAP_SMALL_LIMIT) return resize_large(block, size);
    void *moved = heap_allocate(size);
    memcpy(moved, block, size < old_size ? size : old_size);
    heap_free(block);
    return moved;
}

size_t heap_size_of(int64_t count, size_t size) {
    int64_t product;
    if (unlikely(count < 0 || __builtin_mul_overflow(count, size, &product) || product > INT64_MAX - 64))
        raise_fatal("Possible integer overflow in memory allocation (%zu * %llu + 32)", size,
                    (unsigned long long)count);
    return (size_t)product;
}

int64_t heap_footprint(void) { return small_bytes + large_bytes; }
int64_t heap_peak(void) { return peak_bytes; }
void heap_reset_peak(void) { peak_bytes = heap_footprint(); }

int64_t heap_usage(void) {
    for (const uint16_t *words = sizes_in_use; *words; words++) {
        while (unlikely(php_heap.free_lists[*words])) {
            void **block = pop_block(&php_heap.free_lists[*words]);
            *block = counted_lists[*words];
            counted_lists[*words] = block;
            counted_bytes += *words * 8;
        }
    }
    return heap_footprint() - counted_bytes;
}
