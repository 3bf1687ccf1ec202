// Switching between stacks. Windows grows a stack by the bounds in the thread's block, so those are switched too.
//
// The assembly is defined here, so only one file may include this.
#pragma once

#include <stddef.h>

// With this convention it is the caller that saves the vector registers.
__attribute__((sysv_abi)) void os_stack_switch(void **saved, void *target);

// The top word of a stack holds how far it is committed, which outlasts the fiber that used it.
__asm__(".text\n.p2align 4\n.globl os_stack_switch\nos_stack_switch:\n"
        "push %rbp\npush %rbx\npush %r12\npush %r13\npush %r14\npush %r15\n"
        "mov %gs:8, %rax\nmov %gs:16, %rcx\nmov %rcx, -8(%rax)\npush %rax\npushq %gs:0x1478\n"
        "mov %rsp, (%rdi)\nmov %rsi, %rsp\n"
        "popq %gs:0x1478\npop %rax\nmov %rax, %gs:8\nmov -8(%rax), %rcx\nmov %rcx, %gs:16\n"
        "pop %r15\npop %r14\npop %r13\npop %r12\npop %rbx\npop %rbp\nret\n");

enum { BOTTOM_WORD, TOP_WORD, RETURN_WORD = 8, CALLER_WORD, SAVED_WORDS = 16 };

// The target of a first switch to the stack, which calls `start`. That must not return.
static inline void *os_stack_prepare(char *bottom, size_t size, void (*start)(void)) {
    void **words = (void **)(bottom + size) - SAVED_WORDS;
    words[BOTTOM_WORD] = bottom;
    words[TOP_WORD] = bottom + size;
    words[RETURN_WORD] = start;
    words[CALLER_WORD] = NULL; // where an unwinder stops
    return words;
}
