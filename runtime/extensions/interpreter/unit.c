// The memory of units, and finding those that nothing points into.
//
// Counting the uses of a unit would tax every closure and exception of the program. Instead, once enough finished units
// have gathered, the living objects are searched for addresses inside them.
#include "unit.h"
#include "core/process.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CHUNK = 1024, LARGEST_CHUNK = 64 << 10, LEAST_GARBAGE = 64 << 10 };

typedef struct Chunk {
    struct Chunk *next;
    size_t size;
} Chunk;

void *arena_extend(Arena *arena, size_t size) {
    size_t usual = arena->size < FIRST_CHUNK ? FIRST_CHUNK : arena->size < LARGEST_CHUNK ? arena->size : LARGEST_CHUNK;
    bool stands_alone = size > usual / 2;
    size_t total = sizeof(Chunk) + (stands_alone ? size : usual);
    Chunk *chunk = allocate_zeroed(total);
    *chunk = (Chunk){arena->chunks, total};
    arena->chunks = chunk;
    arena->size += total;
    if (!stands_alone) {
        arena->next = (char *)(chunk + 1) + size;
        arena->end = (char *)chunk + total;
    }
    return chunk + 1;
}

void arena_free(Arena *arena) {
    for (Chunk *chunk = arena->chunks, *next; chunk; chunk = next) {
        next = chunk->next;
        heap_free(chunk);
    }
    *arena = (Arena){0};
}

static Unit *finished_units;
static size_t finished_bytes, surviving_bytes;

typedef struct {
    uintptr_t start, end;
    Unit *unit;
} Extent;

typedef struct {
    Extent *items;
    size_t count;
} Extents;

static int extent_order(const void *left, const void *right) {
    const Extent *first = left, *second = right;
    return first->end <= second->start ? -1 : first->start >= second->end;
}

static Extents finished_extents(void) {
    Extents extents = {0};
    for (Unit *unit = finished_units; unit; unit = unit->next)
        for (Chunk *chunk = unit->arena.chunks; chunk; chunk = chunk->next) extents.count++;
    Extent *next = extents.items = heap_allocate((extents.count + 1) * sizeof(Extent));
    for (Unit *unit = finished_units; unit; unit = unit->next)
        for (Chunk *chunk = unit->arena.chunks; chunk; chunk = chunk->next)
            *next++ = (Extent){(uintptr_t)chunk, (uintptr_t)chunk + chunk->size, unit};
    qsort(extents.items, extents.count, sizeof(Extent), extent_order);
    return extents;
}

static void reach_address(Extents extents, uintptr_t address) {
    Extent wanted = {address, address + 1, NULL};
    Extent *found = bsearch(&wanted, extents.items, extents.count, sizeof(Extent), extent_order);
    if (found) found->unit->is_reached = true;
}

// The record of a trace, and those of Reflection, hold addresses as ints.
static void reach_handles(Extents extents, Value value, int depth) {
    value = value_deref(value);
    if (value.tag == TAG_INT) reach_address(extents, value.bits);
    if (value.tag != TAG_ARRAY || !depth) return;
    ARRAY_EACH(as_array(value), position) reach_handles(extents, array_raw_at(as_array(value), position), depth - 1);
}

static void reach_from(Extents extents, Object *object) {
    Class *class = object->class;
    if (class == &class_Closure) return reach_address(extents, (uintptr_t)((Closure *)object)->function);
    if (class == &class_Generator) return reach_address(extents, (uintptr_t)((Generator *)object)->frame.function);
    if (class->flags & CLASS_IS_THROWABLE) return reach_handles(extents, object->slots[THROWABLE_TRACE], 1);
    while (class->parent) class = class->parent;
    if (!(class->flags & IS_BUILTIN) || strncmp(class->name->data, "Reflection", strlen("Reflection"))) return;
    for (int64_t slot = 0; slot < object->class->slot_count; slot++) reach_handles(extents, object->slots[slot], 2);
}

static size_t weight_of(Unit *unit) { return unit->arena.size + unit->held->count * 64; }

static void units_sweep(void) {
    Extents extents = finished_extents();
    for (uint32_t handle = 1; handle < object_table_used; handle++) {
        if (object_at(handle)) reach_from(extents, object_table[handle]);
    }
    heap_free(extents.items);
    finished_bytes = surviving_bytes = 0;
    for (Unit **link = &finished_units, *unit; (unit = *link);) {
        if (unit->is_reached || unit->is_lasting) {
            unit->is_reached = false;
            surviving_bytes += unit->is_lasting ? 0 : weight_of(unit);
            if (unit->is_lasting) *link = unit->next;
            else link = &unit->next;
            continue;
        }
        *link = unit->next;
        array_release(unit->held);
        arena_free(&unit->arena);
        heap_free(unit);
    }
    class_names_forget();
    interned_strings_sweep();
}

Unit *unit_new(SourceFile *file) {
    static uint32_t count;
    bool is_due = finished_bytes > LEAST_GARBAGE + surviving_bytes + object_table_used * sizeof(Object *);
    if (is_due && !cycles_are_being_collected) units_sweep();
    Unit *unit = heap_allocate(sizeof(Unit));
    *unit = (Unit){.held = array_new(0), .file = file, .number = ++count, .holder_count = 1};
    return unit;
}

void unit_declares(Unit *unit, const char *kind, String *name, const Site *site) {
    String *key = string_printf("%s %s", kind, name->data);
    current_site = site;
    if (is_left_out("bound", key))
        raise_fatal(
            "Loaded code cannot declare the %s %s, because compiled code is bound to what the build found under "
            "that name: compile this file too, with --include",
            kind, name->data);
    string_release(key);
    unit->is_lasting = true;
}

void loaded_function_declare(Unit *unit, Function *function, const Site *site) {
    if (!function_find(function->name)) unit_declares(unit, "function", function->name, site);
    op_function_declare(function, site);
}

void unit_finish(Unit *unit) {
    if (--unit->holder_count > 0 || unit->is_lasting) return;
    finished_bytes += weight_of(unit);
    unit->next = finished_units;
    finished_units = unit;
}

Value unit_hold(Unit *unit, Value value) {
    if (value.tag >= TAG_STRING) array_push(unit->held, value);
    return value;
}

String *unit_string(Unit *unit, String *string) { return as_string(unit_hold(unit, string_value(string))); }

int64_t source_fault_count;

void raise_list_at(SourceFile *file, int64_t line, int64_t level, const char *format, va_list values) {
    source_fault_count++;
    const Site *outer = current_site;
    // A handler may take a trace, which outlives the source. There is one site for each place that has a fault.
    static Array *sites;
    if (!sites) sites = array_new_hash(0);
    Site wanted = {.file = file, .line = line};
    String *key = string_new((const char *)&wanted, sizeof wanted);
    Value *slot = array_slot(sites, string_value(key));
    if (slot->tag == TAG_NULL) *slot = int_value((int64_t)memcpy(heap_allocate(sizeof wanted), &wanted, sizeof wanted));
    string_release(key);
    current_site = (const Site *)slot->bits;
    String *message = string_vprintf_list(format, values);
    if (level == E_PARSE || level == THROWN_COMPILE_ERROR)
        op_throw_error(level == E_PARSE ? &class_ParseError : &class_CompileError, message, current_site);
    else raise_message(level, message);
    string_release(message);
    current_site = outer;
}

void raise_at(SourceFile *file, int64_t line, int64_t level, const char *format, ...) {
    va_list values;
    va_start(values, format);
    raise_list_at(file, line, level, format, values);
    va_end(values);
}
