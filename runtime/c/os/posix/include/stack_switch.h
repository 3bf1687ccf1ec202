// Switching between stacks. It saves the registers that a call must keep on the stack that it leaves.
//
// The assembly is defined here, so only one file may include this.
#pragma once

#include <stddef.h>

void os_stack_switch(void **saved, void *target) __asm__("os_stack_switch");

#if defined(__x86_64__)
enum { SAVED_WORDS = 8, RETURN_WORD = 6 };
__asm__(".text\n.p2align 4\nos_stack_switch:\n"
        "push %rbp\npush %rbx\npush %r12\npush %r13\npush %r14\npush %r15\n"
        "mov %rsp, (%rdi)\nmov %rsi, %rsp\n"
        "pop %r15\npop %r14\npop %r13\npop %r12\npop %rbx\npop %rbp\nret\n");
#else
enum { SAVED_WORDS = 20, RETURN_WORD = 11 };
__asm__(".text\n.p2align 4\nos_stack_switch:\n"
        "sub sp, sp, #160\n"
        "stp x19, x20, [sp]\nstp x21, x22, [sp, #16]\nstp x23, x24, [sp, #32]\nstp x25, x26, [sp, #48]\n"
        "stp x27, x28, [sp, #64]\nstp x29, x30, [sp, #80]\n"
        "stp d8, d9, [sp, #96]\nstp d10, d11, [sp, #112]\nstp d12, d13, [sp, #128]\nstp d14, d15, [sp, #144]\n"
        "mov x2, sp\nstr x2, [x0]\nmov sp, x1\n"
        "ldp x19, x20, [sp]\nldp x21, x22, [sp, #16]\nldp x23, x24, [sp, #32]\nldp x25, x26, [sp, #48]\n"
        "ldp x27, x28, [sp, #64]\nldp x29, x30, [sp, #80]\n"
        "ldp d8, d9, [sp, #96]\nldp d10, d11, [sp, #112]\nldp d12, d13, [sp, #128]\nldp d14, d15, [sp, #144]\n"
        "add sp, sp, #160\nret\n");
#endif

// The target of a first switch to the stack, which calls `start`. That must not return.
static inline void *os_stack_prepare(char *bottom, size_t size, void (*start)(void)) {
    void **words = (void **)(bottom + size) - SAVED_WORDS;
    words[RETURN_WORD] = start;
    return words;
}
