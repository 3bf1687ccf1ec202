// Call stacks of our own, which are committed as they are used.
#pragma once

#include <stddef.h>

enum { OS_STACK_GUARD = 64 << 10 };

// The lowest address, or NULL if refused. Touching its first OS_STACK_GUARD bytes is a fault.
char *os_stack_map(size_t size);
void os_stack_unmap(char *bottom, size_t size);
_Noreturn void os_stack_run(char *bottom, size_t size, void (*run)(void)); // leaves the present stack for good
