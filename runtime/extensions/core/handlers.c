// The program's callbacks for errors, uncaught exceptions and shutdown, and the builtins that report errors.
#include "callback.h"

#include <string.h>

typedef struct Handler {
    Callback callback;
    int64_t levels;
    struct Handler *earlier;
} Handler;

static Handler error_handler = {.callback.value.tag = TAG_NULL}, exception_handler = {.callback.value.tag = TAG_NULL};

static Value handler_push(Handler *handler, Value callable, int64_t levels) {
    Handler *earlier = heap_allocate(sizeof *earlier);
    *earlier = *handler;
    *handler = (Handler){callback_keep(callable), levels, earlier};
    return value_retain(earlier->callback.value);
}

static bool handler_pop(Handler *handler) {
    Value dropped = handler->callback.value;
    Handler *earlier = handler->earlier;
    *handler = earlier ? *earlier : (Handler){.callback.value = NULL_VALUE};
    if (earlier) heap_free(earlier);
    value_release(dropped);
    return true;
}

// A handler is off while it runs, and comes back unless it has set another.
static Value handler_call(Handler *handler, int64_t count, const Value *args) {
    Callback running = handler->callback;
    handler->callback.value = NULL_VALUE;
    Value result = callee_call(running.callee, count, args);
    if (handler->callback.value.tag == TAG_NULL) handler->callback = running;
    else value_release(running.value);
    return result;
}

static bool handle_error(int64_t level, String *message, Location where) {
    if (error_handler.callback.value.tag == TAG_NULL || !(error_handler.levels & level)) return false;
    if (pending_exception) return true;
    Value args[] = {int_value(level), string_value(message), string_value(location_path(where)), int_value(where.line)};
    Class *throwing = warnings_throw;
    warnings_throw = NULL;
    Value result = handler_call(&error_handler, 4, args);
    warnings_throw = throwing;
    value_release(result);
    return result.tag != TAG_FALSE;
}

// What a handler throws goes to the one that it has set, if any.
static bool handle_exception(Object *exception) {
    Callback running = exception_handler.callback;
    if (running.value.tag == TAG_NULL) return false;
    value_release(handler_push(&exception_handler, NULL_VALUE, 0));
    value_retain(running.value);
    value_release(callee_call(running.callee, 1, (Value[]){object_value(exception)}));
    value_release(running.value);
    if (!pending_exception && exception_handler.callback.value.tag == TAG_NULL) handler_pop(&exception_handler);
    return true;
}

Value php_set_error_handler(Value callback, int64_t levels) {
    error_hook = handle_error;
    return handler_push(&error_handler, callback, levels);
}

Value php_set_exception_handler(Value callback) {
    exception_hook = handle_exception;
    return handler_push(&exception_handler, callback, 0);
}

bool php_restore_error_handler(void) { return handler_pop(&error_handler); }
bool php_restore_exception_handler(void) { return handler_pop(&exception_handler); }
Value php_get_error_handler(void) { return value_retain(error_handler.callback.value); }
Value php_get_exception_handler(void) { return value_retain(exception_handler.callback.value); }

typedef struct ShutdownCall {
    Callback callback;
    Array *args;
    struct ShutdownCall *next;
} ShutdownCall;

static ShutdownCall *first_shutdown_call, **next_shutdown_call = &first_shutdown_call;

static void run_shutdown_calls(void) {
    for (ShutdownCall *call = first_shutdown_call; call && !pending_exception; call = call->next) {
        value_discard(op_call_array(call->callback.callee, array_copy(call->args), NULL));
        Object *exception = pending_exception;
        if (!exception || exception == &exit_signal || !exception_hook) continue;
        pending_exception = NULL;
        if (exception_hook(exception)) object_release(exception);
        else pending_exception = exception;
    }
}

void php_register_shutdown_function(Value callback, Array *args) {
    ShutdownCall *call = heap_allocate(sizeof *call);
    *call = (ShutdownCall){callback_keep(callback), array_retain(args), NULL};
    *next_shutdown_call = call;
    next_shutdown_call = &call->next;
    shutdown_hook = run_shutdown_calls;
}

bool php_trigger_error(String *message, int64_t level) {
    if (level != E_USER_ERROR && level != E_USER_WARNING && level != E_USER_NOTICE && level != E_USER_DEPRECATED) {
        throw_argument_error(&class_ValueError, 2,
                             "must be one of E_USER_ERROR, E_USER_WARNING, E_USER_NOTICE, or E_USER_DEPRECATED");
        return false;
    }
    if (level == E_USER_ERROR) {
        raise_error(E_DEPRECATED, "Passing E_USER_ERROR to trigger_error() is deprecated since 8.4, throw an exception "
                                  "or call exit with a string message instead");
    }
    if (!pending_exception) raise_message(level, message);
    return true;
}

int64_t php_error_reporting(Value levels) {
    int64_t previous = error_levels;
    if (levels.tag == TAG_INT) error_levels = (int32_t)levels.bits;
    return previous;
}

Value php_error_get_last(void) {
    if (!last_error.message) return NULL_VALUE;
    Array *error = array_new_hash(5);
    array_set_string(error, LITERAL("type"), int_value(last_error.level));
    array_set_string(error, LITERAL("message"), string_value(string_retain(last_error.message)));
    array_set_string(error, LITERAL("file"), string_value(string_retain(location_path(last_error.where))));
    array_set_string(error, LITERAL("line"), int_value(last_error.where.line));
    if (last_error.trace) array_set_string(error, LITERAL("trace"), array_value(array_retain(last_error.trace)));
    return array_value(error);
}

void php_error_clear_last(void) {
    if (last_error.message) string_release(last_error.message);
    last_error = (LastError){0};
}

Array *php_debug_backtrace(int64_t options, int64_t limit);

void php_debug_print_backtrace(int64_t options, int64_t limit) {
    Array *trace = php_debug_backtrace(options & TRACE_NO_ARGUMENTS, limit);
    Builder builder = {0};
    trace_format(&builder, trace, false);
    String *text = builder_finish(&builder);
    output_write(text->data, text->length);
    string_release(text);
    array_release(trace);
}
