// Runs a file that is included again, as templates are, without compiling it again.
//
// It is read and compared each time, until a `stat` alone can show that it has not changed: a write that comes after
// a reading must give it another time, so its time must by then be older than the steps of the file system's clock.
#include "core/process.h"
#include "load.h"
#include "run/bytecode.h"

#include <change_time.h>
#include <string.h>
#include <time.h>

extern Function function___reads_files_itself;

typedef struct {
    int64_t device, inode, size, changed_at;
} Stamp;

typedef struct {
    SourceFile *file;
    String *source;
    Function *main;
    uint32_t function_count; // a function that is declared later may take the place of a global one
    Stamp stamp;             // from before the last reading
    bool is_settled;         // any later change shows in the stamp
    bool is_checked;         // `reuse_recall` has just found it untouched
} Compiled;

static Array *by_file, *by_name;

static Compiled *compiled_in(Array *table, Value key) {
    Value found = table ? array_get(table, key) : UNDEF_VALUE;
    return found.tag == TAG_INT ? (Compiled *)found.bits : NULL;
}

static void compiled_put(Array **table, Value key, Compiled *compiled) {
    if (!*table) *table = array_new_hash(0);
    array_set(*table, key, int_value((int64_t)compiled));
}

static Compiled *compiled_of(SourceFile *file) { return compiled_in(by_file, int_value((int64_t)file)); }
static Unit *unit_of(Function *main) { return ((LoadedFunction *)main)->code->unit; }

static bool stamp_take(const char *path, Stamp *stamp) {
    struct stat status;
    if (stat(path, &status) || !S_ISREG(status.st_mode)) return false;
    *stamp = (Stamp){status.st_dev, status.st_ino, status.st_size, os_change_time(&status)};
    return true;
}

static bool is_old_enough(Stamp stamp) {
    const int64_t second = 1000000000;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    int64_t step = stamp.changed_at % (second / 100) ? second / 50 : 2 * second;
    return stamp.changed_at < now.tv_sec * second + now.tv_nsec - step;
}

// Each run makes its own classes, functions and static variables.
static bool can_run_again(const Compiled *compiled) {
    return !unit_of(compiled->main)->is_lasting && !compiled->main->static_count &&
           compiled->function_count == declared_functions.count;
}

static Function *run_again(Compiled *compiled) {
    unit_of(compiled->main)->holder_count++;
    return compiled->main;
}

static bool is_untouched(const Compiled *compiled, const char *path) {
    Stamp stamp;
    return compiled->is_settled && stamp_take(path, &stamp) && !memcmp(&stamp, &compiled->stamp, sizeof stamp) &&
           callee_call(callee_of(&function___reads_files_itself, NULL), 0, NULL).tag == TAG_TRUE;
}

SourceFile *reuse_recall(String *name) {
    Compiled *compiled = compiled_in(by_name, string_value(name));
    if (!compiled) return NULL;
    compiled->is_checked = is_untouched(compiled, name->data);
    return compiled->is_checked ? compiled->file : NULL;
}

void reuse_remember(String *name, SourceFile *file) {
    Compiled *compiled = compiled_of(file);
    if (compiled) compiled_put(&by_name, string_value(name), compiled);
}

Function *reuse_if_untouched(SourceFile *file) {
    Compiled *compiled = compiled_of(file);
    if (!compiled) return NULL;
    bool was_checked = compiled->is_checked;
    compiled->is_checked = false;
    if (can_run_again(compiled) && (was_checked || is_untouched(compiled, op_file_path(file)->data))) {
        last_resource_id++; // as the stream that PHP opens would
        return run_again(compiled);
    }
    compiled->is_settled = stamp_take(op_file_path(file)->data, &compiled->stamp) && is_old_enough(compiled->stamp);
    return NULL;
}

Function *reuse_if_same(SourceFile *file, String *source) {
    Compiled *compiled = compiled_of(file);
    if (!compiled) return NULL;
    if (source && can_run_again(compiled) && string_equals(source, compiled->source)) return run_again(compiled);
    compiled->is_settled = false;
    return NULL;
}

void reuse_offer(SourceFile *file, String *source, Function *main) {
    Compiled *compiled = compiled_of(file);
    if (compiled) {
        string_release(compiled->source);
        unit_finish(unit_of(compiled->main));
    } else {
        compiled_put(&by_file, int_value((int64_t)file), compiled = heap_allocate(sizeof *compiled));
    }
    *compiled = (Compiled){
        .file = file, .source = string_retain(source), .main = main, .function_count = declared_functions.count};
    unit_of(main)->holder_count++;
}
