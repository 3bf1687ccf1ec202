// The list of tick functions, which they may change as it is walked.
#include "callback.h"

typedef struct TickFunction {
    Callback callback;
    Array *args;
    bool is_running;
    struct TickFunction *next;
} TickFunction;

static TickFunction *first;

static void run_tick_functions(void) {
    const Site *site = current_site;
    fiber_switch_bans++;
    for (TickFunction *function = first; function && !pending_exception; function = function->next) {
        if (function->is_running) continue;
        function->is_running = true;
        value_discard(op_call_array(function->callback.callee, array_copy(function->args), site));
        function->is_running = false;
    }
    fiber_switch_bans--;
}

bool php_register_tick_function(Value callback, Array *args) {
    TickFunction *function = heap_allocate(sizeof *function), **link = &first;
    *function = (TickFunction){.callback = callback_keep(callback), .args = array_retain(args)};
    while (*link) link = &(*link)->next;
    *link = function;
    tick_hook = run_tick_functions;
    return true;
}

void php_unregister_tick_function(Value callback) {
    for (TickFunction **link = &first, *function; (function = *link); link = &function->next) {
        Value known = function->callback.value;
        if (known.tag != callback.tag || !op_equal(known, callback, current_site)) continue;
        if (function->is_running)
            return throw_error(&class_Error,
                               "Registered tick function cannot be unregistered while it is being executed");
        *link = function->next;
        value_release(known);
        array_release(function->args);
        return heap_free(function);
    }
}
