// The loop. Each frequent step is inlined with a jump of its own to the next, which the processor predicts separately.
#include "call_steps.h"
#include "operator_steps.h"
#include "place_steps.h"

const Instruction leave_instruction = {.opcode = OP_leave};

#define LABEL_ADDRESS(name) &&on_##name,
#define STEP_ADDRESS(name) [OP_##name] = step_##name,
#define RUN_STEP(name)                                                                                                 \
    on_##name : ip = step_##name(run, registers, ip);                                                                  \
    goto *labels[ip->opcode];

static const Instruction *(*const rare_steps[OPCODE_COUNT])(Activation *, char *,
                                                            const Instruction *) = {RARE_OPCODES(STEP_ADDRESS)};

void activation_execute(Activation *run, const Instruction *ip) {
    static const void *const labels[OPCODE_COUNT] = {FREQUENT_OPCODES(LABEL_ADDRESS) && leave,
                                                     [OP_leave + 1 ... OPCODE_COUNT - 1] = &&rare};
    char *registers = (char *)run->registers;
    goto *labels[ip->opcode];
    FREQUENT_OPCODES(RUN_STEP)
rare:
    ip = rare_steps[ip->opcode](run, registers, ip);
    goto *labels[ip->opcode];
leave:
    return;
}
