// Warnings, deprecations and fatal errors: offered to the program's handler, then remembered, logged and displayed.
#include "process.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

LastError last_error;
int64_t error_levels, error_display;
bool fatal_errors_have_traces = true;
Class *warnings_throw;
bool (*error_hook)(int64_t level, String *message, Location where);
void (*log_hook)(const char *kind, String *message, Location where);

String *string_vprintf_list(const char *format, va_list values) {
    Builder text = {0};
    builder_print_list(&text, format, values);
    return builder_finish(&text);
}

String *location_path(Location where) { return where.file ? op_file_path(where.file) : LITERAL("Unknown"); }

int64_t error_destination(void) {
    if (error_display == DISPLAY_UNDECIDED) {
        const char *wish = getenv("PHP_NATIVE_DISPLAY_ERRORS");
        error_display = wish && !strcmp(wish, "stdout") ? DISPLAY_STDOUT : DISPLAY_STDERR;
    }
    return error_display;
}

static const char *level_name(int64_t level) {
    if (level == E_PARSE) return "Parse error";
    if (level == E_RECOVERABLE_ERROR) return "Recoverable fatal error";
    if (level & FATAL_LEVELS) return "Fatal error";
    if (level & (E_NOTICE | E_USER_NOTICE)) return "Notice";
    return level & (E_DEPRECATED | E_USER_DEPRECATED) ? "Deprecated" : "Warning";
}

static void display(int64_t level, String *message, Location where, Array *trace) {
    int64_t destination = error_destination();
    if (destination == DISPLAY_NOWHERE || (destination == DISPLAY_STDERR && log_hook && !ini_override("error_log"))) {
        return;
    }
    Builder text = {0};
    builder_printf(&text, "%s%s: %s in %s on line %lld\n", destination == DISPLAY_STDOUT ? "\n" : "", level_name(level),
                   message->data, location_path(where)->data, (long long)where.line);
    if (trace) {
        builder_add_c(&text, "Stack trace:\n");
        if (php_program.tracer) php_program.tracer->format(&text, trace, true);
        else builder_add_c(&text, "#0 {main}");
        builder_add_byte(&text, '\n');
    }
    String *line = builder_finish(&text);
    if (destination == DISPLAY_STDOUT) output_write(line->data, line->length);
    else output_write_to(OS_STDERR, line->data, line->length);
    string_release(line);
}

static void report(int64_t level, String *message, Location where, OWNED Array *trace) {
    if (level & FATAL_LEVELS) exit_status = 255;
    string_retain(message);
    if (last_error.message) string_release(last_error.message);
    last_error = (LastError){level, message, where, trace};
    if (!(error_levels & level)) return;
    if (log_hook) log_hook(level_name(level), message, where);
    display(level, message, where, trace);
}

void error_report(int64_t level, String *message, Location where) { report(level, message, where, NULL); }

static _Noreturn void stop(int64_t level, String *message) {
    Array *trace = NULL;
    destructors_disabled = true;
    if (fatal_errors_have_traces) {
        fatal_errors_have_traces = false; // making the trace can itself run out of memory
        trace = php_program.tracer ? php_program.tracer->take() : &empty_array;
        fatal_errors_have_traces = true;
    }
    pending_exception = NULL;
    report(level, message, current_location(), trace);
    program_finish();
}

void raise_message(int64_t level, String *message) {
    if (warnings_throw && level == E_WARNING) {
        if (!pending_exception) throw_error(warnings_throw, "%s", message->data);
        return;
    }
    const int64_t beyond_handlers =
        E_ERROR | E_PARSE | E_CORE_ERROR | E_CORE_WARNING | E_COMPILE_ERROR | E_COMPILE_WARNING;
    Location where = current_location();
    if (error_hook && !(level & beyond_handlers) && error_hook(level, message, where)) return;
    if (level & FATAL_LEVELS) stop(level, message);
    error_report(level, message, where);
}

void raise_error(int64_t level, const char *format, ...) {
    va_list values;
    va_start(values, format);
    String *message = string_vprintf_list(format, values);
    va_end(values);
    raise_message(level, message);
    string_release(message);
}

void raise_builtin_error(int64_t level, const char *format, ...) {
    va_list values;
    va_start(values, format);
    String *message = string_vprintf_list(format, values);
    va_end(values);
    raise_error(level, "%s(): %s", current_builtin_name(), message->data);
    string_release(message);
}

void raise_fatal(const char *format, ...) {
    va_list values;
    va_start(values, format);
    String *message = string_vprintf_list(format, values);
    va_end(values);
    stop(E_ERROR, message);
}

void op_raise(int64_t level, String *message, const Site *site) {
    current_site = site;
    raise_message(level, message);
}

static void add_deprecation_detail(Builder *text, const char *lead, Array *details, int64_t position, String *name) {
    Value detail = array_get_int(details, position);
    if (detail.tag == TAG_UNDEF) detail = array_get_string(details, name);
    if (detail.tag <= TAG_NULL) return;
    String *words = value_to_string(detail);
    if (words->length) builder_add_c(text, lead);
    builder_add_string(text, words);
    string_release(words);
}

void raise_deprecated(const char *subject, Annotations *annotations, Class *scope, bool is_builtin) {
    Builder text = {0};
    builder_printf(&text, "%s is deprecated", subject);
    for (int64_t index = 0; annotations && index < annotations->attribute_count; index++) {
        Attribute *attribute = &annotations->attributes[index];
        if (!string_equals_ignoring_case(attribute->name, LITERAL("Deprecated"))) continue;
        if (attribute->arguments.tag == TAG_UNDEF) continue;
        Value details = initializer_evaluate(attribute->arguments, scope);
        if (!pending_exception && details.tag == TAG_ARRAY) {
            add_deprecation_detail(&text, " since ", as_array(details), 1, LITERAL("since"));
            add_deprecation_detail(&text, ", ", as_array(details), 0, LITERAL("message"));
        }
        value_release(details);
    }
    String *message = builder_finish(&text);
    if (!pending_exception) raise_message(is_builtin ? E_DEPRECATED : E_USER_DEPRECATED, message);
    string_release(message);
}

int64_t op_silence_begin(void) {
    int64_t saved = error_levels;
    error_levels &= FATAL_LEVELS;
    return saved;
}

// A call to error_reporting() under the `@` has the last word.
void op_silence_end(int64_t saved) {
    if (!(error_levels & ~FATAL_LEVELS) && (saved & ~FATAL_LEVELS)) error_levels = saved;
}
