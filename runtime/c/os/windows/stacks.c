// Stacks on Windows, which commits more of the present one whenever its guard page is touched.
#include "../stacks.h"
#include "win32.h"

enum { PAGE = 4096, FIRST_COMMIT = 4 * PAGE, GUARD = 2 * PAGE };

char *os_stack_map(size_t size) {
    char *bottom = VirtualAlloc(NULL, size, MEM_RESERVE, PAGE_READWRITE);
    if (!bottom) return NULL;
    char *limit = (char *)((uintptr_t)(bottom + size - FIRST_COMMIT) & -(uintptr_t)PAGE);
    if (!VirtualAlloc(limit, bottom + size - limit, MEM_COMMIT, PAGE_READWRITE) ||
        !VirtualAlloc(limit - GUARD, GUARD, MEM_COMMIT, PAGE_READWRITE | PAGE_GUARD)) {
        os_stack_unmap(bottom, size);
        return NULL;
    }
    ((char **)(bottom + size))[-1] = limit; // see stack_switch.h
    return bottom;
}

void os_stack_unmap(char *bottom, UNUSED size_t size) { VirtualFree(bottom, 0, MEM_RELEASE); }

void os_stack_run(char *bottom, size_t size, void (*run)(void)) {
    // A null return address is where an unwinder stops.
    __asm__ volatile("mov %0, %%gs:0x1478\n\tmov %1, %%gs:8\n\tmov -8(%1), %0\n\tmov %0, %%gs:16\n\t"
                     "lea -64(%1), %%rsp\n\tpush $0\n\tjmp *%2"
                     : "+&r"(bottom)
                     : "r"(bottom + size), "r"(run)
                     : "memory");
    __builtin_unreachable();
}
