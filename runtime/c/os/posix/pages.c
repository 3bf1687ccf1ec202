// Pages on POSIX systems.
#define _GNU_SOURCE
#include "../pages.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

enum { ANONYMOUS = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE };

void *os_pages_map(size_t size, size_t alignment) {
    char *start = mmap(NULL, size + alignment, PROT_READ | PROT_WRITE, ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) return NULL;
    if (!alignment) return start;
    // Mappings grow downwards, so the highest choice adjoins the one before, and the kernel merges them.
    size_t skipped = alignment - (uintptr_t)start % alignment;
    munmap(start, skipped);
    if (skipped < alignment) munmap(start + skipped + size, alignment - skipped);
    return start + skipped;
}

void os_pages_unmap(void *start, size_t size) { munmap(start, size); }

void os_pages_discard(void *start, size_t size) {
    if ((uintptr_t)start % getpagesize() || size % getpagesize()) return; // it would take its neighbours along
#ifdef __linux__
    madvise(start, size, MADV_DONTNEED);
#else
    madvise(start, size, MADV_FREE);
#endif
}

void os_pages_prefer_huge(__attribute__((unused)) void *start, __attribute__((unused)) size_t size) {
#ifdef MADV_HUGEPAGE
    madvise(start, size, MADV_HUGEPAGE);
#endif
}

size_t os_address_limit(void) {
    struct rlimit addresses, data;
    if (getrlimit(RLIMIT_AS, &addresses) || getrlimit(RLIMIT_DATA, &data)) return SIZE_MAX;
    rlim_t least = addresses.rlim_cur < data.rlim_cur ? addresses.rlim_cur : data.rlim_cur;
    return least == RLIM_INFINITY ? SIZE_MAX : least;
}

#ifdef __GLIBC__

enum { LEAST_MAPPED_BYTES = 16 << 20, LEAST_HUGE_TOTAL = 4 << 20 };

// Freed memory is kept for reuse: handing it back would cost a page fault for every page taken again.
static void tune_malloc(size_t total) {
    static bool keeps_memory, grows_in_steps;
    if (!keeps_memory && total > 64 << 10) {
        keeps_memory = true;
        mallopt(M_MMAP_THRESHOLD, LEAST_MAPPED_BYTES);
        mallopt(M_TRIM_THRESHOLD, 64 << 20);
    }
    if (!grows_in_steps && total > LEAST_HUGE_TOTAL) grows_in_steps = mallopt(M_TOP_PAD, 2 * LEAST_HUGE_TOTAL);
}

// Asks for huge pages in what malloc has just taken from the system.
static void advise_growth(char *start, size_t size, size_t total) {
    static char *heap_end;
    char *end = start + size;
    if (size < LEAST_MAPPED_BYTES) {
        start = heap_end;
        end = heap_end = sbrk(0);
    }
    if (total <= LEAST_HUGE_TOTAL || end <= start) return;
    start = (char *)((uintptr_t)(start ? start : end - size) & -(uintptr_t)getpagesize());
    os_pages_prefer_huge(start, (size_t)(end - start));
}

void *os_block_resize(void *block, size_t size, size_t total) {
    tune_malloc(total);
    char *start = realloc(block, size);
    if (start) advise_growth(start, size, total);
    return start;
}

void os_blocks_trim(void) { malloc_trim(0); }

#else

void *os_block_resize(void *block, size_t size, __attribute__((unused)) size_t total) { return realloc(block, size); }
void os_blocks_trim(void) {}

#endif
