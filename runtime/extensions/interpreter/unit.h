// A unit is what one `eval` or one included file brings: its instructions, its metadata and its constants.
//
// It lasts for good once it has declared something by name. Any other is freed when it has run, and no closure,
// generator, exception or Reflection object points into it any more.
#pragma once

#include "core/loaded.h"

enum { VISIBILITY = MODIFIER_PUBLIC | MODIFIER_PROTECTED | MODIFIER_PRIVATE };

// Zeroed memory that is freed all at once. Starts as {0}.
typedef struct {
    struct Chunk *chunks;
    char *next, *end;
    size_t size;
} Arena;

void *arena_extend(Arena *arena, size_t size);
void arena_free(Arena *arena);

static inline void *arena_allocate(Arena *arena, size_t size) {
    size = (size + 7) & ~(size_t)7;
    if (unlikely(size > (size_t)(arena->end - arena->next))) return arena_extend(arena, size);
    arena->next += size;
    return arena->next - size;
}

typedef struct Unit {
    Arena arena;
    Array *held; // the counts of its constants and names
    SourceFile *file;
    uint32_t number;
    uint32_t holder_count; // the runs of its top level that have not ended, and one if it is kept for more
    bool is_lasting, is_reached;
    struct Unit *next;
} Unit;

#define UNIT_NEW(unit, Type, count) ((Type *)arena_allocate(&(unit)->arena, (count) * sizeof(Type)))

Unit *unit_new(SourceFile *file);
// Makes it last. Stops the program if compiled code is bound to another `kind` of that name.
void unit_declares(Unit *unit, const char *kind, String *name, const Site *site);
void loaded_function_declare(Unit *unit, Function *function, const Site *site);
void unit_finish(Unit *unit); // for each holder
BORROWED Value unit_hold(Unit *unit, OWNED Value value);
BORROWED String *unit_string(Unit *unit, OWNED String *string);
// Equal texts have one address, in all units.
BORROWED String *unit_intern(Unit *unit, const char *bytes, int64_t length);
void interned_strings_sweep(void);

extern Class class_ParseError, class_CompileError;

enum { THROWN_COMPILE_ERROR = -1 };

extern int64_t source_fault_count; // that have been raised

// For what is wrong with the source itself, whatever code is running. E_PARSE and THROWN_COMPILE_ERROR throw.
COLD void raise_at(SourceFile *file, int64_t line, int64_t level, const char *format, ...) PRINTF(4);
COLD void raise_list_at(SourceFile *file, int64_t line, int64_t level, const char *format, __builtin_va_list values);
