// Stacks on POSIX systems.
#define _GNU_SOURCE
#include "../stacks.h"
#include "../pages.h"

#include <sys/mman.h>

char *os_stack_map(size_t size) {
    char *bottom = os_pages_map(size, 0);
    if (!bottom) return NULL;
    if (mprotect(bottom, OS_STACK_GUARD, PROT_NONE)) {
        os_pages_unmap(bottom, size);
        return NULL;
    }
#ifdef MADV_NOHUGEPAGE
    madvise(bottom, size, MADV_NOHUGEPAGE); // most stacks stay shallow, and a huge page takes long to clear
#endif
    return bottom;
}

void os_stack_unmap(char *bottom, size_t size) { os_pages_unmap(bottom, size); }

void os_stack_run(char *bottom, size_t size, void (*run)(void)) {
#ifdef __SANITIZE_ADDRESS__
    void __sanitizer_start_switch_fiber(void **saved, const void *bottom, size_t size);
    void __sanitizer_finish_switch_fiber(void *saved, const void **bottom, size_t *size);
    __sanitizer_start_switch_fiber(NULL, bottom, size);
    __sanitizer_finish_switch_fiber(NULL, NULL, NULL);
#endif
    char *top = bottom + size - 64; // an unwinder reads a little above the first frame
#if defined(__x86_64__)
    __asm__ volatile("mov %0, %%rsp\n\txor %%ebp, %%ebp\n\tcall *%1" : : "D"(top), "S"(run) : "memory");
#elif defined(__aarch64__)
    __asm__ volatile("mov sp, %0\n\tblr %1" : : "r"(top), "r"(run) : "memory", "x30");
#else
#error "Unsupported processor"
#endif
    __builtin_unreachable();
}
