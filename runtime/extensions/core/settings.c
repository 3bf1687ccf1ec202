// Keeps the settings that a program has changed, and passes on those that the core reads from variables.
#include "core/memory.h"
#include "core/process.h"

#include <fcntl.h>
#include <os_traits.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static Array *numbers; // what each changed setting means as a number

int64_t ini_integer(const char *name, int64_t default_value) {
    if (!ini_override(name)) return default_value;
    String *key = string_from_c(name);
    int64_t number = array_get_string(numbers, key).bits;
    string_release(key);
    return number;
}

int64_t php___setting_integer(String *name, int64_t default_value) { return ini_integer(name->data, default_value); }

Value php___setting(String *name) {
    Value value = ini_overrides ? array_get_string(ini_overrides, name) : UNDEF_VALUE;
    return value.tag == TAG_STRING ? value_retain(value) : NULL_VALUE;
}

// False if the file cannot be opened.
static bool log_to_file(const char *path, String *message) {
    output_flush();
    int file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0644);
    if (file < 0) return false;
    char stamp[40];
    struct tm parts;
    strftime(stamp, sizeof stamp, "[%d-%b-%Y %H:%M:%S UTC] ", gmtime_r(&(time_t){time(NULL)}, &parts));
    String *line = string_printf("%s%s%s", stamp, message->data, OS_LINE_END);
    write_fully(file, line->data, line->length);
    close(file);
    string_release(line);
    return true;
}

// Writes a line to the file of the `error_log` setting, or else to stderr.
void php___log(String *message) {
    String *path = ini_override("error_log");
    if (path && path->length && log_to_file(path->data, message)) return;
    String *line = string_printf("%s\n", message->data);
    output_write_to(OS_STDERR, line->data, line->length);
    string_release(line);
}

static void log_error(const char *kind, String *message, Location where) {
    String *line = string_printf("PHP %s:  %s in %s on line %lld", kind, message->data, location_path(where)->data,
                                 (long long)where.line);
    php___log(line);
    string_release(line);
}

// `number` is what the text means as a number or a switch; for display_errors, a DISPLAY_.
void php___setting_change(String *name, Value text, int64_t number) {
    if (!ini_overrides) ini_overrides = array_new_hash(0);
    if (!numbers) numbers = array_new_hash(0);
    array_set_string(numbers, name, int_value(number));
    array_set_string(ini_overrides, name, value_retain(text));
    ini_revision++;
    const char *option = name->data;
    if (!strcmp(option, "precision")) ini_precision = number;
    if (!strcmp(option, "serialize_precision")) ini_serialize_precision = number;
    if (!strcmp(option, "zend.enable_gc")) cycles_enabled = number;
    if (!strcmp(option, "ignore_user_abort")) output_ignores_abort = number;
    if (!strcmp(option, "max_execution_time")) time_limit_set(number);
    if (!strcmp(option, "memory_limit")) heap_set_memory_limit(number);
    if (!strcmp(option, "error_reporting")) error_levels = number;
    if (!strcmp(option, "display_errors")) error_display = number;
    if (!strcmp(option, "log_errors")) log_hook = number ? log_error : NULL;
    if (!strcmp(option, "fatal_error_backtraces")) fatal_errors_have_traces = number;
    if (!strcmp(option, "zend.exception_ignore_args")) traces_omit_arguments = number;
    if (!strcmp(option, "zend.exception_string_param_max_len")) trace_string_limit = number;
}

bool php___errors_go_to_stdout(void) { return error_destination() == DISPLAY_STDOUT; }
int64_t php___initial_error_levels(void) { return php_program.error_levels; }
int64_t php___heap_size(void) { return php_program.heap_size; }

// A program that has no other use for time zones does not carry them just to check this setting.
__attribute__((weak)) Value php___zone_spelling(String *name);
#ifdef __APPLE__
// Mach-O linkers refuse a weak reference that nothing defines.
__attribute__((weak)) Value php___zone_spelling(String *name) {
    (void)name;
    return TRUE_VALUE;
}
#endif

bool php___may_be_zone(String *name) {
    Value spelling = php___zone_spelling ? php___zone_spelling(name) : TRUE_VALUE;
    value_release(spelling);
    return spelling.tag != TAG_NULL;
}
