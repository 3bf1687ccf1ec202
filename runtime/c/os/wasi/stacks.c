// The one stack of a WebAssembly module. The linker puts it at the bottom of the memory, so going past it is a trap.
//
// It holds only variables whose address is taken. The rest is on the engine's own stack, which may end first.
#include "../stacks.h"
#include "core/process.h"

extern char __stack_high;

char *os_stack_map(size_t size) { return size < (uintptr_t)&__stack_high ? &__stack_high - size : NULL; }

void os_stack_run(__attribute__((unused)) char *bottom, __attribute__((unused)) size_t size, void (*run)(void)) {
    run();
    __builtin_unreachable();
}

// For a host whose engine has thrown because its stack is used up. It ends the program as any endless recursion does.
__attribute__((export_name("php_native_overflow"))) void report_overflow(void) { stack_overflow(); }
