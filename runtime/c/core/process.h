// What the core shares with the builtins that configure the process. Generated code does not see it.
//
// Optional features reach the core through hooks, so that a program links only those that it uses.
#pragma once

#include "../php.h"
#include "output.h"

extern int argument_count;
extern char **arguments;
extern SourceFile *main_script; // the entry, or the file that follows PHP_BINARY
void command_line_read(void);
extern int exit_status;
extern bool cycles_enabled;

extern void (*shutdown_hook)(void);       // runs the shutdown functions
extern void (*entry_finished_hook)(void); // answers calls from JavaScript
extern void (*finish_output_hook)(void);  // ends the output buffers
extern void (*close_streams_hook)(void);
extern void (*signal_hook)(void); // runs the handlers of signals that have come, if they are asynchronous
extern bool (*exception_hook)(Object *exception);                           // false if there is no handler
extern bool (*error_hook)(int64_t level, String *message, Location where);  // false if PHP's own should run
extern void (*log_hook)(const char *kind, String *message, Location where); // while log_errors is on
extern void (*output_hook)(const char *bytes, int64_t length);              // while there is an output buffer

extern void (*time_limit_hook)(void);                      // stops the program if its time is up
extern void (*tick_signal_hook)(void), (*tick_hook)(void); // run the handlers of signals, and the tick functions
extern int fiber_switch_bans;                              // raised while those run

// Set when the first object is made.
extern void (*object_destroy_hook)(Object *object);
extern int destroy_depth; // how many containers are being freed, one within the other
extern void (*uncaught_hook)(OWNED Object *exception);
extern void (*destructors_hook)(void);

void time_limit_set(int64_t seconds); // counted from now; zero for none
void run_destructors(void);
_Noreturn void program_finish(void);
_Noreturn void program_end(void); // first deals with a pending exception

enum { DISPLAY_UNDECIDED, DISPLAY_NOWHERE, DISPLAY_STDOUT, DISPLAY_STDERR };
enum { FATAL_LEVELS = E_ERROR | E_PARSE | E_CORE_ERROR | E_COMPILE_ERROR | E_USER_ERROR | E_RECOVERABLE_ERROR };

typedef struct {
    int64_t level;
    String *message; // NULL if there has been no error
    Location where;
    Array *trace; // of a fatal error, or NULL
} LastError;

extern LastError last_error;
extern int64_t error_levels, error_display, trace_string_limit;
extern bool traces_omit_arguments, fatal_errors_have_traces;
extern Class *warnings_throw; // while set, a warning is thrown as an instance of it

int64_t error_destination(void);
void error_report(int64_t level, String *message, Location where); // skips the handler, and returns even if fatal
void report_uncaught(OWNED Object *exception);
BORROWED String *location_path(Location where);
String *string_vprintf_list(const char *format, __builtin_va_list values);

enum { TRACE_OBJECTS = 1, TRACE_NO_ARGUMENTS = 2 };
Array *trace_record(int64_t options, int64_t limit); // of at least that many calls, or with zero of all
void trace_record_insert(Value *record, Function *callee, const Site *call_site);
bool is_trace_record(Value value);
Array *trace_expand(Array *record, int64_t options, int64_t skipped, int64_t limit);
void trace_format(Builder *text, Array *trace, bool with_main);
void describe_value(Builder *text, Value value); // briefly, as a trace shows an argument
String *throwable_to_string(Object *throwable);

typedef struct Tracer {
    Array *(*take)(void);
    void (*format)(Builder *text, Array *trace, bool with_main);
} Tracer;

BORROWED String *executable_path(void);
String *path_normalize(String *base, const char *path, int64_t length); // absolute, without "." and ".."
String *path_absolute(String *path);
String *path_from_key(String *key);
SourceFile *compiled_file(String *absolute_path);
// A compiled file, by its name in a system folder. What the running machine has there is never looked at.
SourceFile *system_file(const char *name);
void compiled_file_forget(String *absolute_path); // the program has rewritten it
extern String *entered_folder;                    // the working folder, while that is one that the disk does not have
SourceFile *include_resolve(String *path);        // NULL if no compiled file has it
extern Array *included_files;

extern Array *user_constants, *ini_overrides;
bool constant_define(String *name, OWNED Value value);

typedef struct {
    SourceFile *file; // NULL for a builtin
    Annotations *annotations;
    int64_t flags;
} ConstantOrigin;

ConstantOrigin constant_origin(String *name); // of one that is defined
Array *environment_array(void);
Array *argument_array(void);
String *argument_message(int64_t position, String *problem);
