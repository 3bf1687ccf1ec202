// What the C compiler turns setjmp() and longjmp() into. A jump is a WebAssembly exception.
#include <stdint.h>

enum { LONG_JUMP_TAG = 1 };

typedef struct {
    void *invocation; // of the function that called setjmp()
    uint32_t label;
    struct {
        void *target;
        int value;
    } jump;
} JumpTarget;

void __wasm_setjmp(JumpTarget *target, uint32_t label, void *invocation) {
    target->invocation = invocation;
    target->label = label;
}

uint32_t __wasm_setjmp_test(JumpTarget *target, void *invocation) {
    return target->invocation == invocation ? target->label : 0;
}

void __wasm_longjmp(JumpTarget *target, int value) {
    target->jump.target = target;
    target->jump.value = value ?: 1;
    __builtin_wasm_throw(LONG_JUMP_TAG, &target->jump);
}
