// Appends instructions, and packs them into a unit.
#include "compiler.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void compile_refuse(Compiler *c, int32_t line, const char *format, ...) {
    va_list values;
    va_start(values, format);
    raise_list_at(c->file->unit->file, line, E_COMPILE_ERROR, format, values);
    va_end(values);
    abort();
}

static int32_t encode(Compiler *c, Instruction *instruction, Operand operand, int consumes) {
    if (operand < 0) return operand - (int32_t)((char *)instruction - c->instructions.string->data);
    if (operand & OPERAND_OWNED) instruction->flags |= consumes;
    return borrowed(operand);
}

Instruction *emit_instruction(Compiler *c, Opcode opcode, Operand to, Operand left, Operand right) {
    enum { MOST_BYTES = 1 << 29 };
    if (unlikely(c->instructions.length + c->constants.length > MOST_BYTES))
        compile_refuse(c, c->line, "This function is too large to compile");
    if (!c->site || (c->site->line & SITE_LINE) != c->line) {
        Site *site = UNIT_NEW(c->file->unit, Site, 1);
        *site = (Site){.file = c->file->unit->file, .line = c->line | (c->file->is_strict ? SITE_STRICT : 0)};
        c->site = site;
    }
    Instruction *instruction = (Instruction *)builder_reserve(&c->instructions, sizeof(Instruction));
    c->instructions.length += sizeof(Instruction);
    *instruction = (Instruction){.opcode = opcode,
                                 .flags = left == OPERAND_IN_SLOT ? FROM_SLOT : 0,
                                 .to = to == NO_OPERAND ? NO_RESULT : borrowed(to),
                                 .value = NO_OPERAND,
                                 .number = NO_CACHE,
                                 .site = c->site};
    instruction->left = encode(c, instruction, left, CONSUMES_LEFT);
    instruction->right = encode(c, instruction, right, CONSUMES_RIGHT);
    return instruction;
}

Operand emit_result(Compiler *c, Opcode opcode, int32_t mark, Operand left, Operand right) {
    if (mark != FRESH_TEMPORARY) c->top = mark;
    Operand result = temporary_new(c);
    emit_instruction(c, opcode, result, left, right);
    return result;
}

Instruction *emit_value(Compiler *c, Operand value) {
    Instruction *instruction = last_instruction(c);
    instruction->value = encode(c, instruction, value, CONSUMES_VALUE);
    return instruction;
}

Operand emit_constant(Compiler *c, Value value) {
    memcpy(builder_reserve(&c->constants, sizeof value), &value, sizeof value);
    return -(c->constants.length += sizeof value);
}

void emit_target(Compiler *c, Label *label, int sense) {
    Instruction *jump = last_instruction(c);
    jump->sense = sense;
    jump->to = label->position ? (label->position - position_of(c)) * (int32_t)sizeof(Instruction) : label->waiting;
    if (!label->position) label->waiting = position_of(c);
}

void emit_jump(Compiler *c, Label *label) {
    emit_instruction(c, OP_jump, NO_OPERAND, NO_OPERAND, NO_OPERAND);
    emit_target(c, label, 0);
}

void emit_label(Compiler *c, Label *label) {
    label->position = position_of(c) + 1;
    while (label->waiting) {
        Instruction *jump = instruction_at(c, label->waiting - 1);
        int32_t distance = label->position - label->waiting;
        label->waiting = jump->to;
        jump->to = distance * (int32_t)sizeof(Instruction);
    }
}

// With TAG_UNDEF or TAG_REF among the tags, it tests the register as it is.
void emit_tag_test(Compiler *c, Operand value, int64_t tags, int sense, Label *label) {
    Instruction *test = emit_instruction(c, OP_has_tag, NO_OPERAND, value, NO_OPERAND);
    test->number = tags;
    test->mode = tags & ~ALL_VALUE_TAGS ? ABSENT_STAYS : ABSENT_WARNS;
    emit_target(c, label, sense);
}

void emit_free(Compiler *c, Operand operand) {
    if (operand & OPERAND_OWNED) emit_instruction(c, OP_free, NO_OPERAND, operand, NO_OPERAND);
}

Operand emit_settled(Compiler *c, Operand operand, int32_t mark) {
    if (operand & OPERAND_OWNED && borrowed(operand) != mark) return emit_result(c, OP_move, mark, operand, NO_OPERAND);
    c->top = operand & OPERAND_OWNED ? mark + REGISTER : mark;
    return operand;
}

Operand emit_in_temporary(Compiler *c, Operand operand, int32_t mark) {
    return operand & OPERAND_OWNED ? emit_settled(c, operand, mark)
                                   : emit_result(c, OP_copy, mark, operand, NO_OPERAND);
}

void emit_cache(Compiler *c, const Node *name) {
    if (!is_text(name)) return;
    // The runtime shares its lookups among places only for names that are never freed.
    if (!is_immortal(as_string(name->literal))) as_string(name->literal)->refcount += IMMORTAL_COUNT;
    last_instruction(c)->number = c->cache_count++ * sizeof(Cache);
}

// The target is the next instruction.
void emit_handler(Compiler *c, HandlerKind kind, int32_t start, int32_t end, Operand temporary) {
    Handler handler = {kind, start, end, position_of(c), borrowed(temporary)};
    builder_add(&c->handlers, (const char *)&handler, sizeof handler);
}

Operand emit_error(Compiler *c, int32_t mark, const char *message) {
    Operand result = emit_result(c, OP_throw_error, mark, NO_OPERAND, NO_OPERAND);
    last_instruction(c)->data = unit_intern(c->file->unit, message, strlen(message));
    return result;
}

void *builder_to_unit(Unit *unit, Builder *builder) {
    void *copy =
        builder->length ? memcpy(UNIT_NEW(unit, char, builder->length), builder->string->data, builder->length) : NULL;
    builder_discard(builder);
    return copy;
}

Code *emit_finish(Compiler *c, int32_t named_count) {
    Unit *unit = c->file->unit;
    int64_t constant_count = c->constants.length / sizeof(Value);
    Value *start = (Value *)UNIT_NEW(unit, char, c->constants.length + c->instructions.length) + constant_count;
    for (int64_t index = 0; index < constant_count; index++)
        start[-1 - index] = ((Value *)c->constants.string->data)[index];
    memcpy(start, c->instructions.string->data, c->instructions.length);
    instructions_specialize((Instruction *)start, position_of(c));
    Code *code = UNIT_NEW(unit, Code, 1);
    *code = (Code){.unit = unit,
                   .instructions = (Instruction *)start,
                   .handler_count = c->handlers.length / sizeof(Handler),
                   .cache_count = c->cache_count,
                   .named_count = named_count,
                   .register_count = c->most / REGISTER + 1,
                   .this_register = c->this == NO_OPERAND ? -1 : c->this / REGISTER,
                   .table_register = c->table == NO_OPERAND ? -1 : c->table / REGISTER};
    code->handlers = builder_to_unit(unit, &c->handlers);
    builder_discard(&c->instructions);
    builder_discard(&c->constants);
    return code;
}
