// Signals on POSIX systems.
#define _GNU_SOURCE
#include "../signals.h"

#include <signal.h>
#include <stddef.h>

static void (*fault_callback)(void *address), (*termination_callback)(void);

void os_ignore_broken_pipes(void) { signal(SIGPIPE, SIG_IGN); }

#ifdef __SANITIZE_ADDRESS__
// The sanitizer reports faults better.
void os_watch_faults(void (*on_fault)(void *address)) { fault_callback = on_fault; }
#else
static void on_fault_signal(int number, siginfo_t *fault, void *context) {
    (void)context;
    fault_callback(fault->si_addr);
    raise(number);
}

void os_watch_faults(void (*on_fault)(void *address)) {
    static char signal_stack[1 << 16];
    struct sigaction action = {.sa_sigaction = on_fault_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND};
    fault_callback = on_fault;
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);
    sigaction(SIGSEGV, &action, NULL);
#ifdef __APPLE__
    sigaction(SIGBUS, &action, NULL); // what a guard page raises there
#endif
}
#endif

static void on_termination_signal(int number) {
    termination_callback();
    raise(number);
}

void os_watch_termination(void (*before_dying)(void)) {
    static const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM};
    struct sigaction present, action = {.sa_handler = on_termination_signal, .sa_flags = SA_RESETHAND | SA_NODEFER};
    if (termination_callback) return;
    termination_callback = before_dying;
    for (size_t index = 0; index < sizeof numbers / sizeof *numbers; index++) {
        if (!sigaction(numbers[index], NULL, &present) && present.sa_handler == SIG_DFL)
            sigaction(numbers[index], &action, NULL);
    }
}
