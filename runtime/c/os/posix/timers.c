// Timers on POSIX systems. They leave SIGALRM to the program.
#define _GNU_SOURCE
#include "../timers.h"

#include <errno.h>
#include <signal.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

static void (*tick_callback)(void), (*expiry_callback)(void);

#ifdef __linux__
#include <sys/syscall.h>

enum { TICKER_SIGNAL = 55 }; // a real-time signal, far from both ends of their range, where others take theirs

// The C library's functions would link its threads in.
static bool ticker_set(int milliseconds) {
    static int timer = -1;
    struct timespec interval = {0, milliseconds * 1000000L};
    struct itimerspec setting = {interval, interval};
    if (timer >= 0 && !syscall(SYS_timer_settime, timer, 0, &setting, NULL)) return true;
    // There is none yet, or it was left behind by a fork.
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = TICKER_SIGNAL};
    return !syscall(SYS_timer_create, CLOCK_MONOTONIC, &event, &timer) &&
           !syscall(SYS_timer_settime, timer, 0, &setting, NULL);
}
#else
enum { TICKER_SIGNAL = SIGVTALRM };

static bool ticker_set(int milliseconds) {
    struct timeval interval = {0, milliseconds * 1000};
    return !setitimer(ITIMER_VIRTUAL, &(struct itimerval){interval, interval}, NULL);
}
#endif

static void on_timer(int number) {
    int saved = errno;
    (number == TICKER_SIGNAL ? tick_callback : expiry_callback)();
    errno = saved;
}

// The parent may have left the signal blocked.
static bool listen_for(int number) {
    struct sigaction action = {.sa_handler = on_timer, .sa_flags = SA_RESTART};
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    return !sigaction(number, &action, NULL) && !sigprocmask(SIG_UNBLOCK, &only, NULL);
}

bool os_ticker_start(int milliseconds, void (*tick)(void)) {
    static bool is_listening;
    tick_callback = tick;
    is_listening = is_listening || listen_for(TICKER_SIGNAL);
    return is_listening && ticker_set(milliseconds);
}

void os_ticker_stop(void) { ticker_set(0); }
int os_ticker_signal(void) { return TICKER_SIGNAL; }

void os_processor_timer_set(int64_t seconds, void (*expire)(void)) {
    expiry_callback = expire;
    if (seconds) listen_for(SIGPROF);
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value = {seconds, 0}}, NULL);
}
