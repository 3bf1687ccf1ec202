// Signals are noted as they come. Their handlers run on request, or, if asynchronous, when the program next waits.
#include "../core/callback.h"

#include <signal.h>
#include <string.h>

enum { SIGNAL_LIMIT = 65, ACTION_DEFAULT = 0, ACTION_IGNORE = 1 };

static Callback handlers[SIGNAL_LIMIT];
static volatile sig_atomic_t arrivals[SIGNAL_LIMIT], senders[SIGNAL_LIMIT];

static void note(int number, siginfo_t *details, void *context) {
    (void)context;
    senders[number] = details->si_pid;
    __atomic_add_fetch(&arrivals[number], 1, __ATOMIC_RELAXED);
}

static void dispatch(void) {
    static bool is_dispatching;
    if (is_dispatching) return;
    is_dispatching = true;
    for (int number = 1; number < SIGNAL_LIMIT; number++) {
        while (arrivals[number] && !pending_exception) {
            __atomic_sub_fetch(&arrivals[number], 1, __ATOMIC_RELAXED);
            Callback handler = handlers[number];
            if (handler.value.tag < TAG_STRING) continue;
            Array *details = array_new_hash(4);
            array_set_string(details, LITERAL("signo"), int_value(number));
            array_set_string(details, LITERAL("errno"), int_value(0));
            array_set_string(details, LITERAL("code"), int_value(0));
            array_set_string(details, LITERAL("pid"), int_value(senders[number]));
            value_retain(handler.value);
            value_release(callee_call(handler.callee, 2, (Value[]){int_value(number), array_value(details)}));
            value_release(handler.value);
            array_release(details);
        }
    }
    is_dispatching = false;
}

bool php_pcntl_signal_dispatch(void) {
    dispatch();
    return true;
}

bool php_pcntl_async_signals(Value enable) {
    bool was_enabled = signal_hook;
    if (enable.tag != TAG_NULL) signal_hook = enable.tag == TAG_TRUE ? dispatch : NULL;
    return was_enabled;
}

static bool is_signal_number(int64_t number) {
    if (number < 1) throw_argument_error(&class_ValueError, 1, "must be greater than or equal to 1");
    else if (number >= SIGNAL_LIMIT)
        throw_argument_error(&class_ValueError, 1, "must be less than or equal to %d", SIGNAL_LIMIT - 1);
    return !pending_exception;
}

bool php_pcntl_signal(int64_t number, Value handler, bool restarts) {
    if (!is_signal_number(number)) return false;
    struct sigaction action = {.sa_sigaction = note,
                               .sa_flags = SA_SIGINFO | (restarts && number != SIGALRM ? SA_RESTART : 0)};
    Callback callback = handler.tag == TAG_INT ? (Callback){.value = handler} : callback_keep(handler);
    if (handler.tag == TAG_INT && handler.bits != ACTION_DEFAULT && handler.bits != ACTION_IGNORE) {
        throw_argument_error(&class_ValueError, 2, "must be either SIG_DFL or SIG_IGN when an integer value is given");
    } else if (handler.tag == TAG_INT) {
        action = (struct sigaction){.sa_handler = handler.bits == ACTION_IGNORE ? SIG_IGN : SIG_DFL};
    } else if (callback.value.tag == TAG_NULL) {
        throw_argument_error(&class_TypeError, 2, "must be of type callable|int, %s given", value_given_name(handler));
    }
    if (pending_exception) return false;
    if (sigaction(number, &action, NULL)) raise_fatal("Error installing signal handler for %d", (int)number);
    Value replaced = handlers[number].value;
    handlers[number] = callback;
    value_release(replaced);
    return true;
}

Value php_pcntl_signal_get_handler(int64_t number) {
    if (!is_signal_number(number) || handlers[number].value.tag == TAG_UNDEF) return int_value(ACTION_DEFAULT);
    return value_retain(handlers[number].value);
}

// `mode` is 0 to block, 1 to unblock and 2 to replace. Gives those that were blocked.
Array *php___mask_signals(int64_t mode, Array *numbers) {
    sigset_t wanted, previous;
    sigemptyset(&wanted);
    ARRAY_EACH(numbers, position) sigaddset(&wanted, value_to_int(array_value_at(numbers, position)));
    sigprocmask(mode == 0 ? SIG_BLOCK : mode == 1 ? SIG_UNBLOCK : SIG_SETMASK, &wanted, &previous);
    Array *blocked = array_new(0);
    for (int number = 1; number < SIGNAL_LIMIT; number++) {
        if (sigismember(&previous, number) == 1) array_push(blocked, int_value(number));
    }
    return blocked;
}

// The numbers that differ between systems.
int64_t php___signal_number(String *name) {
#define NUMBER(signal)                                                                                                 \
    if (!strcmp(name->data, #signal)) return SIG##signal
    NUMBER(BUS);
    NUMBER(USR1);
    NUMBER(USR2);
    NUMBER(CHLD);
    NUMBER(CONT);
    NUMBER(STOP);
    NUMBER(TSTP);
    NUMBER(URG);
    NUMBER(IO);
    return SIGSYS;
}
