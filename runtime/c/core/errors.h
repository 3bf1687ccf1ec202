// Exceptions, diagnostics and the chain of calls that traces are made from.
#pragma once

extern Object *pending_exception;
extern const Site *current_site;

// Functions that cannot observe the stack have no Frame. An error that the runtime throws inside one cannot be caught
// there, and its caller completes the trace with `op_trace_add` as the exception passes.
typedef struct Frame {
    struct Frame *caller;
    const Site *call_site;
    Function *function;
    void *context; // NULL if unknown
    Value *args;   // NULL if unknown
    int64_t count;
} Frame;

extern Frame *current_frame;
extern char *stack_limit;

// Entering a frame clears `current_site`, which then stands for the function's first line; leaving restores it.
void op_frame_enter(Frame *frame, Function *function, void *context, Value *args, int64_t count); // checks the stack
void op_frame_leave(Frame *frame);        // pops it, then releases its `args`
void op_frame_leave_direct(Frame *frame); // pops a frame that has no `args`
void op_stack_check(void);                // a fatal error when the stack is nearly used up
void op_trace_add(Function *callee, const Site *call_site);
COLD _Noreturn void stack_overflow(void);

typedef struct {
    SourceFile *file; // NULL if no user code is running
    int64_t line;
} Location;

Location current_location(void); // in the nearest user code

// The slots that Exception and Error share.
enum {
    THROWABLE_MESSAGE,
    THROWABLE_STRING,
    THROWABLE_CODE,
    THROWABLE_FILE,
    THROWABLE_LINE,
    THROWABLE_TRACE,
    THROWABLE_PREVIOUS,
};

void throwable_initialize(Object *throwable); // sets its file, line and trace
// The trace slot holds a compact record until this is called, as it must be before PHP code can see that slot.
void throwable_expose(Object *throwable);

// Builtin classes have these symbols. They are linked on first use: `class_ready(&class_TypeError)`.
extern Class class_Error, class_TypeError, class_ValueError, class_ArgumentCountError, class_ArithmeticError,
    class_DivisionByZeroError, class_UnhandledMatchError, class_Exception, class_Throwable, class_stdClass,
    class_Closure, class_Generator, class_Traversable, class_Iterator, class_IteratorAggregate, class_ArrayAccess,
    class_Countable, class_Stringable;

void throw_object(OWNED Object *exception); // one already pending becomes its `previous`
COLD void throw_error(Class *class, const char *format, ...) PRINTF(2);
// For the running builtin: "name(): Argument #2 ($length) " and then the message.
COLD void throw_argument_error(Class *class, int64_t position, const char *format, ...) PRINTF(3);
BORROWED const char *current_builtin_name(void); // "strlen", or "ArrayObject::count"
Function *current_builtin(void);                 // the one that user code called, or NULL

enum {
    E_ERROR = 1,
    E_WARNING = 2,
    E_PARSE = 4,
    E_NOTICE = 8,
    E_CORE_ERROR = 16,
    E_CORE_WARNING = 32,
    E_COMPILE_ERROR = 64,
    E_COMPILE_WARNING = 128,
    E_USER_ERROR = 256,
    E_USER_WARNING = 512,
    E_USER_NOTICE = 1024,
    E_RECOVERABLE_ERROR = 4096,
    E_DEPRECATED = 8192,
    E_USER_DEPRECATED = 16384,
    E_ALL = 30719,
};

// These may run the program's error handler, and so throw.
COLD void raise_error(int64_t level, const char *format, ...) PRINTF(2);
COLD void raise_builtin_error(int64_t level, const char *format, ...) PRINTF(2); // after "name(): "
COLD _Noreturn void raise_fatal(const char *format, ...) PRINTF(1);
COLD void raise_message(int64_t level, String *message); // for text that may hold zero bytes
// Raises "`subject` is deprecated", with what the #[Deprecated] among `annotations`, which may be NULL, has to say.
COLD void raise_deprecated(const char *subject, Annotations *annotations, Class *scope, bool is_builtin);

void op_throw(OWNED Value exception, const Site *site);
void op_throw_error(Class *class, String *message, const Site *site);
void op_raise(int64_t level, String *message, const Site *site); // does not return from a fatal level
void op_unhandled_match(Value subject, const Site *site);
int64_t op_silence_begin(void); // `@`
void op_silence_end(int64_t saved);

// `exit`, and closing a suspended generator or fiber, unwind as static objects of a class that no `catch` matches.
// `finally` blocks run for the second only.
extern Object exit_signal, close_signal;
Object *op_exception_take(void);
void op_rethrow(OWNED Object *exception);
void op_exception_chain(OWNED Value earlier); // an object, or null: what a `finally` block was handling when it threw
