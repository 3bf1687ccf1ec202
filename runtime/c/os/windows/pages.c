// Pages on Windows.
#include "../pages.h"
#include "win32.h"

#include <malloc.h>

static void *commit(void *start, size_t size) {
    return VirtualAlloc(start, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

// A part of a reservation cannot be given back, so a larger one only shows where there is room.
void *os_pages_map(size_t size, size_t alignment) {
    if (!alignment) return commit(NULL, size);
    for (;;) {
        char *room = VirtualAlloc(NULL, size + alignment, MEM_RESERVE, PAGE_NOACCESS);
        if (!room) return NULL;
        VirtualFree(room, 0, MEM_RELEASE);
        void *start = commit(room + (-(uintptr_t)room & (alignment - 1)), size);
        if (start || GetLastError() != ERROR_INVALID_ADDRESS) return start; // or another thread has taken it
    }
}

void os_pages_unmap(void *start, UNUSED size_t size) { VirtualFree(start, 0, MEM_RELEASE); }
void os_pages_discard(void *start, size_t size) { VirtualAlloc(start, size, MEM_RESET, PAGE_READWRITE); }
void os_pages_prefer_huge(UNUSED void *start, UNUSED size_t size) {}
size_t os_address_limit(void) { return SIZE_MAX; }

void *os_block_resize(void *block, size_t size, UNUSED size_t total) { return realloc(block, size); }
void os_blocks_trim(void) { _heapmin(); }
