// Gives finished instructions the opcodes that do the usual case in fewer steps.
//
// Only the first instruction of a sequence changes, so a jump into its middle still finds the plain ones.
#include "compiler.h"

static const Value *constant_of(const Instruction *instruction, int32_t operand) {
    return operand < 0 ? (const Value *)((const char *)instruction + operand) : NULL;
}

static Opcode by_constant(Opcode opcode) {
    switch (opcode) {
#define CASE(name, update)                                                                                             \
    case OP_##name: return OP_##name##_int;
        INT_OPERATORS(CASE)
    default: return opcode;
    }
}

static void specialize_operator(Instruction *instruction, const Instruction *next) {
    Opcode opcode = by_constant(instruction->opcode);
    const Value *right = opcode != instruction->opcode ? constant_of(instruction, instruction->right) : NULL;
    if (!right || right->tag != TAG_INT || instruction->left < 0) return;
    instruction->immediate = right->bits;
    bool is_masked = next && next->opcode == OP_bit_and_int && next->left == instruction->to && next->to == next->left;
    instruction->opcode =
        opcode == OP_shift_right_int && is_masked && (uint64_t)right->bits < 64 ? OP_bit_field : opcode;
}

static void specialize_copy(Instruction *instruction, const Instruction *next) {
    const Value *source = constant_of(instruction, instruction->left);
    if (!source) return;
    instruction->opcode = OP_copy_constants;
    instruction->number = next && next->opcode == OP_copy_constants ? next->number + 1 : 1;
}

void instructions_specialize(Instruction *instructions, int32_t count) {
    for (int32_t position = count; position-- > 0;) {
        Instruction *instruction = &instructions[position], *next = position + 1 < count ? instruction + 1 : NULL;
        if (instruction->opcode == OP_copy) specialize_copy(instruction, next);
        else specialize_operator(instruction, next);
    }
}
