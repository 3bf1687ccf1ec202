// Signals are queued as they come. Their handlers run on request, at a tick or, if asynchronous, at the next poll.
#include "../core/callback.h"
#include "../core/usage.h"
#include "../streams/stream.h"
#include "os/timers.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/syscall.h>
#endif

enum { SIGNAL_LIMIT = 65, ACTION_DEFAULT = 0, ACTION_IGNORE = 1 };

static Callback handlers[SIGNAL_LIMIT];

// A ring. When it is full, further signals are dropped, as in PHP.
static siginfo_t queue[128];
static volatile unsigned queued, dispatched;
enum { QUEUE_LENGTH = sizeof queue / sizeof *queue };

static void note(int number, siginfo_t *details, void *context) {
    (void)number, (void)context;
    if (queued - dispatched < QUEUE_LENGTH) queue[queued++ % QUEUE_LENGTH] = *details;
    interrupt_is_pending = true;
}

static Array *details_to_array(const siginfo_t *details) {
    Array *table = array_new_hash(8);
    int number = details->si_signo;
#define REPORT(field) array_set_string(table, LITERAL(#field), int_value((int64_t)details->si_##field))
    REPORT(signo);
    array_set_string(table, LITERAL("errno"), int_value(details->si_errno));
    REPORT(code);
    bool has_sender = number == SIGCHLD || number == SIGUSR1 || number == SIGUSR2;
    if (number == SIGCHLD) REPORT(status);
    if (number == SIGILL || number == SIGFPE || number == SIGSEGV || number == SIGBUS) REPORT(addr);
#ifdef __linux__
    if (number == SIGCHLD) REPORT(utime), REPORT(stime);
    if (number == SIGPOLL) REPORT(band), REPORT(fd);
    has_sender |= number >= SIGRTMIN;
#endif
    if (has_sender) REPORT(pid), REPORT(uid);
    return table;
}

static void run_handler(const siginfo_t *details) {
    Callback handler = handlers[details->si_signo];
    if (handler.value.tag < TAG_STRING) return;
    Value args[] = {int_value(details->si_signo), array_value(details_to_array(details))};
    value_retain(handler.value);
    value_release(callee_call(handler.callee, 2, args));
    value_release(handler.value);
    value_release(args[1]);
}

// As in PHP, other signals wait while handlers run, and what is queued behind a handler that throws is dropped.
static void dispatch(void) {
    static bool is_dispatching;
    if (dispatched == queued || is_dispatching || pending_exception) return;
    sigset_t all, previous;
    sigfillset(&all);
    sigdelset(&all, os_ticker_signal());
    sigdelset(&all, SIGSEGV);
    sigdelset(&all, SIGBUS);
    sigprocmask(SIG_BLOCK, &all, &previous);
    is_dispatching = true;
    fiber_switch_bans++;
    const Site *site = current_site;
    for (; dispatched != queued; dispatched++) {
        if (!pending_exception) run_handler(&queue[dispatched % QUEUE_LENGTH]);
        current_site = site;
    }
    fiber_switch_bans--;
    is_dispatching = false;
    sigprocmask(SIG_SETMASK, &previous, NULL);
}

bool php_pcntl_signal_dispatch(void) {
    dispatch();
    return true;
}

bool php_pcntl_async_signals(Value enable) {
    bool was_enabled = signal_hook;
    if (was_enabled) dispatch();
    if (enable.tag != TAG_NULL) signal_hook = enable.tag == TAG_TRUE ? dispatch : NULL;
    return was_enabled;
}

static bool is_signal_number(int64_t number) {
    if (number < 1) throw_argument_error(&class_ValueError, 1, "must be greater than or equal to 1");
    else if (number >= SIGNAL_LIMIT)
        throw_argument_error(&class_ValueError, 1, "must be less than or equal to %d", SIGNAL_LIMIT - 1);
    return !pending_exception;
}

bool php_pcntl_signal(int64_t number, Value handler, Value restarts) {
    if (signal_hook) signal_hook();
    if (!is_signal_number(number)) return false;
    bool is_restarted = restarts.tag == TAG_UNDEF ? number != SIGALRM : restarts.tag == TAG_TRUE;
    struct sigaction action = {.sa_sigaction = note, .sa_flags = SA_SIGINFO | (is_restarted ? SA_RESTART : 0)};
    sigfillset(&action.sa_mask);
    Callback callback = handler.tag == TAG_INT ? (Callback){.value = handler} : callback_keep(handler);
    if (handler.tag == TAG_INT && handler.bits != ACTION_DEFAULT && handler.bits != ACTION_IGNORE) {
        throw_argument_error(&class_ValueError, 2, "must be either SIG_DFL or SIG_IGN when an integer value is given");
    } else if (handler.tag == TAG_INT) {
        action = (struct sigaction){.sa_handler = handler.bits == ACTION_IGNORE ? SIG_IGN : SIG_DFL};
    } else if (callback.value.tag == TAG_NULL) {
        throw_argument_error(&class_TypeError, 2, "must be of type callable|int, %s given", value_given_name(handler));
    }
    if (pending_exception) return false;
    if (number == os_ticker_signal()) output_never_batch();
    if (sigaction(number, &action, NULL)) raise_fatal("Error installing signal handler for %d", (int)number);
    tick_signal_hook = dispatch;
    Value replaced = handlers[number].value;
    handlers[number] = callback;
    value_release(replaced);
    // Installing a handler unblocks its signal.
    sigemptyset(&action.sa_mask);
    sigaddset(&action.sa_mask, number);
    sigprocmask(SIG_UNBLOCK, &action.sa_mask, NULL);
    return true;
}

Value php_pcntl_signal_get_handler(int64_t number) {
    if (!is_signal_number(number) || handlers[number].value.tag == TAG_UNDEF) return int_value(ACTION_DEFAULT);
    return value_retain(handlers[number].value);
}

static sigset_t set_of(Array *numbers) {
    sigset_t set;
    sigemptyset(&set);
    ARRAY_EACH(numbers, position) sigaddset(&set, value_to_int(array_value_at(numbers, position)));
    if (sigismember(&set, os_ticker_signal())) output_never_batch();
    return set;
}

// `mode` is 0 to block, 1 to unblock and 2 to replace. Gives those that were blocked.
Array *php___mask_signals(int64_t mode, Array *numbers) {
    sigset_t wanted = set_of(numbers), previous;
    output_flush(); // a signal that is let through may end the process
    sigprocmask(mode == 0 ? SIG_BLOCK : mode == 1 ? SIG_UNBLOCK : SIG_SETMASK, &wanted, &previous);
    Array *blocked = array_new(0);
    for (int number = 1; number < SIGNAL_LIMIT; number++) {
        if (sigismember(&previous, number) == 1) array_push(blocked, int_value(number));
    }
    if (signal_hook) signal_hook();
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

Value php___await_signal(Array *numbers, int64_t seconds, int64_t nanoseconds) {
#ifdef __linux__
    sigset_t wanted = set_of(numbers);
    siginfo_t details;
    bool came =
        succeeded(sigtimedwait(&wanted, &details, seconds < 0 ? NULL : &(struct timespec){seconds, nanoseconds}));
    if (signal_hook) signal_hook();
    return came ? array_value(details_to_array(&details)) : FALSE_VALUE;
#else
    (void)numbers, (void)seconds, (void)nanoseconds;
    throw_error(&class_Error, "%s() needs Linux", current_builtin_name());
    return FALSE_VALUE;
#endif
}

Value php___await_child(int64_t kind, int64_t id, int64_t flags, Ref *table) {
    siginfo_t details = {0};
#ifdef __linux__
    // The system call gives the child's usage, which libc's function has no parameter for.
    struct rusage usage = {0};
    bool came = changed(syscall(SYS_waitid, kind, id, &details, flags, &usage));
    ref_assign(table, array_value(came ? usage_table(&usage) : array_new_hash(0)));
#else
    bool came = changed(waitid(kind, id, &details, flags));
    ref_assign(table, array_value(array_new_hash(0)));
#endif
    if (signal_hook) signal_hook();
    return came ? array_value(details_to_array(&details)) : FALSE_VALUE;
}
