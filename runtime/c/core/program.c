// Starts the program on a large stack, and ends it in PHP's order: shutdown functions, destructors, output.
#include "../os/pages.h"
#include "../os/signals.h"
#include "../os/stacks.h"
#include "loaded.h"
#include "process.h"

#include <os_traits.h>
#include <stdlib.h>
#include <string.h>

// The reserve is for builtins, which check nothing, and for reporting an overflow.
enum { STACK_SIZE = 1 << 30, SMALLEST_STACK = 8 << 20, STACK_RESERVE = 1 << 20 };

int argument_count, exit_status;
char **arguments;
char *stack_limit;
bool destructors_disabled;
int64_t ini_precision = 14, ini_serialize_precision = -1, ini_revision;
Array *ini_overrides;
void (*shutdown_hook)(void), (*finish_output_hook)(void), (*close_streams_hook)(void);
void (*entry_finished_hook)(void);
bool (*exception_hook)(Object *exception);

void (*object_destroy_hook)(Object *object), (*uncaught_hook)(Object *exception), (*destructors_hook)(void);

static size_t stack_size = STACK_SIZE;
static char *stack_bottom;

String *ini_override(const char *name) {
    if (!ini_overrides) return NULL;
    String *key = string_from_c(name);
    Value value = array_get_string(ini_overrides, key);
    string_release(key);
    return value.tag == TAG_STRING ? as_string(value) : NULL;
}

void stack_overflow(void) {
    stack_limit -= STACK_RESERVE / 8; // for the shutdown functions; each stage of finishing can overflow only once
    fatal_errors_have_traces = false;
    if ((uintptr_t)stack_limit - (uintptr_t)stack_bottom > stack_size)
        raise_fatal("Maximum call stack size of a fiber reached. Infinite recursion?");
    raise_fatal("Maximum call stack size of %zu bytes reached. Infinite recursion?", stack_size);
}

// Deals with an exception that has reached the top. False if it was `exit`, or there was no handler for it.
static bool settle(void) {
    bool is_handled = true;
    while (pending_exception) {
        Object *exception = op_exception_take();
        if (exception == &exit_signal || exception == &close_signal) return false;
        is_handled = exception_hook && exception_hook(exception);
        if (is_handled) value_release(object_value(exception));
        else uncaught_hook(exception);
    }
    return is_handled;
}

// Objects that only a global variable holds go first, the latest variable first.
static void release_global_objects(void) {
    for (bool changed = true; changed && !destructors_disabled;) {
        changed = false;
        if (global_variables.value.tag != TAG_ARRAY) return;
        for (int64_t position = (int64_t)as_array(global_variables.value)->used - 1; position >= 0; position--) {
            Array *globals = as_array(global_variables.value);
            if (array_seek(globals, position) != position) continue;
            Value value = array_raw_at(globals, position);
            if (value.tag != TAG_OBJECT || as_object(value)->refcount != 1) continue;
            String *name = value_to_string(array_key_at(globals, position));
            op_variable_unset(&global_variables, name);
            string_release(name);
            if (!settle()) destructors_disabled = true;
            if (destructors_disabled) return;
            changed = true;
        }
    }
}

void run_destructors(void) {
    release_global_objects();
    if (!destructors_disabled) objects_destruct_all();
}

// A fatal error comes back here from any stage, and continues with the next.
void program_finish(void) {
    static size_t stage;
    for (; stage < 4; settle()) {
        current_frame = NULL;
        current_site = NULL;
        pending_exception = NULL;
        void (*const stages[])(void) = {shutdown_hook, destructors_hook, finish_output_hook, close_streams_hook};
        void (*run)(void) = stages[stage++];
        if (run) run();
    }
    output_flush();
    exit(exit_status);
}

void program_end(void) {
    settle();
    program_finish();
}

static void run_file(SourceFile *file) {
    IncludeContext context = {.variables = &global_variables};
    if (file->included) return;
    file->included = 1;
    String *why_not = NULL;
    Function *main = file_main(file, &why_not);
    if (why_not) raise_fatal("Could not open input file: %s", file->path->data);
    if (main) value_discard(main->entry(&context, NULL, 0, main));
}

Array *argument_array(void) {
    Value words[argument_count];
    for (int index = 0; index < argument_count; index++) words[index] = string_value(string_from_c(arguments[index]));
    return op_array_from_list(words, argument_count);
}

static _Noreturn void run_program(void) {
    global_variables.value = array_value(&empty_array);
    command_line_read();
    Array *globals = array_new_hash(0);
    array_set_string(globals, LITERAL("argv"), array_value(argument_array()));
    array_set_string(globals, LITERAL("argc"), int_value(argument_count));
    global_variables.value = array_value(globals);
    for (int64_t index = 0; index < php_program.preload_count && !pending_exception; index++) {
        run_file(php_program.preloads[index]);
    }
    included_files = NULL; // under PHP the script is the first file
    if (!pending_exception) run_file(main_script);
    current_site = NULL;
    if (!pending_exception && signal_hook) signal_hook();
    if (!pending_exception && entry_finished_hook) entry_finished_hook();
    program_end();
}

// Recursion inside a builtin ends at the guard page, a fiber's too. Any other fault still hands over the output first.
static void on_fault(void *address) {
    output_rescue();
    if ((uintptr_t)stack_limit - (uintptr_t)address > STACK_RESERVE + OS_STACK_GUARD) return;
    static const char message[] = "Fatal error: Maximum call stack size reached. Infinite recursion?\n";
    write_fully(OS_STDERR, message, sizeof message - 1);
    _Exit(255);
}

int main(int count, char **words) {
    os_start(&count, &words);
    argument_count = count;
    arguments = words;
    error_levels = php_program.error_levels;
    // A POSIX shell cannot set the name of a program that it starts, so a launcher passes it this way.
    const char *name = getenv("PHP_NATIVE_ARGV0");
    if (name) {
        words[0] = strdup(name);
        unsetenv("PHP_NATIVE_ARGV0");
    }
    // Where addresses are limited, most are left for the heap.
    for (size_t share = os_address_limit() / 8; stack_size > SMALLEST_STACK && stack_size > share;) stack_size /= 2;
    while (!(stack_bottom = os_stack_map(stack_size))) {
        if ((stack_size /= 2) < SMALLEST_STACK) raise_fatal("Out of memory for the call stack");
    }
    stack_limit = stack_bottom + OS_STACK_GUARD + STACK_RESERVE;
    os_ignore_broken_pipes();
    os_watch_faults(on_fault);
    os_stack_run(stack_bottom, stack_size, run_program);
}
