// The allocator: large blocks, which come from the C library, and what happens as the heap grows. Small blocks are in
// fast/heap.h and heap_pages.c.
//
// Before the heap grows far, it looks for room in what it has: it sweeps its pages, and has the collector run.
#include "../os/pages.h"
#include "leaks.h"
#include "memory.h"
#include "process.h"

#include <stdlib.h>
#include <string.h>

enum {
    LARGE_HEADER = 16,
    LARGEST_BLOCK_BITS = sizeof(void *) > 4 ? 47 : 31,
    LONGEST_TRACE = 10000,     // of a program that has run out of memory, most likely by endless recursion
    SPARE_BYTES = 32 << 20,    // so much is not worth the page faults of taking it from the system again
    REPORTING_BYTES = 8 << 20, // beyond the limit, for the error and the shutdown functions
};

uint32_t handle_floor;
bool cycles_are_due;
int64_t library_bytes;

static int64_t large_bytes, large_peak, peak_bytes, memory_limit, overdraft;
static int64_t sweep_threshold = SPARE_BYTES;
// A collection is due at a threshold of usage, which is costly to know, and so is looked at when the footprint says.
static int64_t garbage_threshold = LEAST_GARBAGE_BYTES, garbage_checkpoint = LEAST_GARBAGE_BYTES;

int64_t heap_footprint(void) { return small_bytes + large_bytes; }
int64_t heap_usage(void) { return heap_footprint() - small_free_bytes() - library_bytes; }
int64_t heap_peak(void) { return peak_bytes; }
void heap_reset_peak(void) { peak_bytes = heap_footprint(); }

int64_t heap_limit(void) {
    int64_t cap = php_program.heap_size;
    return memory_limit && (!cap || memory_limit < cap) ? memory_limit : cap;
}

void heap_expect_garbage(int64_t allowance) {
    int64_t limit = heap_limit(), is_small = heap_footprint() < (limit ? limit / 4 : LEAST_GARBAGE_BYTES);
    int64_t usage = is_small ? heap_footprint() : heap_usage();
    // Garbage must not be what passes the limit.
    if (limit && allowance > (limit - usage) / 2) allowance = (limit - usage) / 2;
    if (allowance < limit / 64) allowance = limit / 64;
    garbage_threshold = garbage_checkpoint = usage + allowance;
}

void heap_set_memory_limit(int64_t bytes) {
    memory_limit = bytes > 0 ? bytes : 0;
    heap_expect_garbage(LEAST_GARBAGE_BYTES);
}

static COLD _Noreturn void exceed_limit(uint64_t size) {
    int64_t depth = 0;
    overdraft += REPORTING_BYTES;
    for (Frame *frame = current_frame; frame && depth < LONGEST_TRACE; frame = frame->caller) depth++;
    if (depth == LONGEST_TRACE) fatal_errors_have_traces = false;
    raise_fatal("Allowed memory size of %lld bytes exhausted (tried to allocate %llu bytes)", (long long)heap_limit(),
                (unsigned long long)size);
}

// The system has no more to give, perhaps not even enough to report that.
void heap_run_out(uint64_t size) {
    static bool has_run_out;
    if (has_run_out) {
        static const char message[] = "Fatal error: Out of memory\n";
        output_flush();
        write_fully(OS_STDERR, message, sizeof message - 1);
        _Exit(255);
    }
    has_run_out = true;
    fatal_errors_have_traces = false;
    raise_fatal("Out of memory (allocated %lld bytes) (tried to allocate %llu bytes)", (long long)heap_footprint(),
                (unsigned long long)size);
}

static COLD void look_for_garbage(int64_t growth) {
    int64_t room = garbage_threshold - heap_usage() - growth;
    garbage_checkpoint = room < 0 ? INT64_MAX : heap_footprint() + growth + room + garbage_threshold / 64;
    if (room < 0) cycles_make_due();
}

// The threshold never falls by itself, so a program whose phases use different sizes soon stops paying for sweeps.
static COLD void make_room(int64_t growth, bool is_large) {
    pages_sweep();
    if (is_large) pages_release();
    int64_t needed = heap_footprint() + growth, threshold = needed + needed / 4 + SPARE_BYTES;
    if (threshold > sweep_threshold) sweep_threshold = threshold;
}

void heap_account(uint64_t bytes, uint64_t request, bool is_large) {
    int64_t growth = (int64_t)bytes, limit = heap_limit();
    if (unlikely(request >> LARGEST_BLOCK_BITS)) (limit ? exceed_limit : heap_run_out)(request);
    int64_t footprint = heap_footprint() + growth;
    if (unlikely(limit && footprint > limit) && heap_usage() + growth - overdraft > limit) exceed_limit(request);
    if (unlikely(footprint + pooled_bytes > sweep_threshold) && (is_large || !pooled_bytes))
        make_room(growth, is_large);
    if (unlikely(footprint > garbage_checkpoint)) look_for_garbage(growth);
    if (heap_footprint() + growth > peak_bytes) peak_bytes = heap_footprint() + growth;
}

static void trim_large(void) {
    os_blocks_trim();
    large_peak = large_bytes;
}

int64_t heap_trim(void) {
    pages_sweep();
    int64_t released = pooled_bytes;
    pages_release();
    trim_large();
    sweep_threshold = heap_footprint() + heap_footprint() / 4 + SPARE_BYTES;
    return released;
}

void heap_rest(void) {
    static int64_t scattered; // free, but in pages that the last trim could not give back
    if (small_bytes + pooled_bytes < SPARE_BYTES) return;
    int64_t free_bytes = small_free_bytes();
    if (free_bytes < scattered) scattered = free_bytes;
    if (free_bytes + pooled_bytes - scattered < SPARE_BYTES + heap_footprint() / 8) return;
    heap_trim();
    scattered = small_free_bytes();
}

static void *resize_large(void *block, uint64_t size) {
    size_t old_size = block ? heap_block_size(block) : 0, total = (size_t)large_bytes + size - old_size;
    if (size > old_size) heap_account(size - old_size, size, true);
    if (block) leaks_forget(block);
    char *old = block ? (char *)block - LARGE_HEADER : NULL, *start = os_block_resize(old, size + LARGE_HEADER, total);
    if (unlikely(!start)) {
        heap_trim();
        start = os_block_resize(old, size + LARGE_HEADER, total);
    }
    if (unlikely(!start)) {
        if (block) leaks_track(block);
        heap_run_out(size);
    }
    large_bytes = (int64_t)total;
    if (large_bytes > large_peak) large_peak = large_bytes;
    ((size_t *)(start + LARGE_HEADER))[-1] = size;
    leaks_track(start + LARGE_HEADER);
    return start + LARGE_HEADER;
}

void heap_free_large(void *block) {
    if (!block) return;
    large_bytes -= (int64_t)heap_block_size(block);
    leaks_forget(block);
    free((char *)block - LARGE_HEADER);
    if (unlikely(large_peak - large_bytes > 2 * SPARE_BYTES + large_bytes / 4)) trim_large();
}

void *heap_allocate_slow(uint64_t size) {
#ifndef PHP_PLAIN_MALLOC
    if (size <= HEAP_SMALL_LIMIT - 64) return small_allocate(size);
#endif
    return resize_large(NULL, size);
}

void *heap_reallocate(void *block, uint64_t size) {
    if (!block) return heap_allocate(size);
    size_t old_size = heap_block_size(block);
    if (size <= old_size && size >= old_size - old_size / 4) return block;
    if (old_size > HEAP_SMALL_LIMIT && size > HEAP_SMALL_LIMIT) return resize_large(block, size);
    void *moved = heap_allocate(size);
    memcpy(moved, block, size < old_size ? size : old_size);
    heap_free(block);
    return moved;
}

uint64_t heap_size_of(int64_t count, size_t size) {
    int64_t product;
    if (unlikely(count < 0 || __builtin_mul_overflow(count, size, &product) || product > INT64_MAX - 64))
        raise_fatal("Possible integer overflow in memory allocation (%zu * %llu + 32)", size,
                    (unsigned long long)count);
    return product;
}
