// Nothing can interrupt a WebAssembly module. Under a time limit every poll is taken, and some look at the clock.
#include "../timers.h"
#include "core/process.h"

#include <time.h>

enum { POLLS_BETWEEN_LOOKS = 1024 };

static int64_t deadline;
static void (*on_expiry)(void);

bool os_ticker_start(__attribute__((unused)) int milliseconds, __attribute__((unused)) void (*tick)(void)) {
    return false;
}

void os_ticker_stop(void) {}

static int64_t nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

static void watch_clock(void) {
    static unsigned polls;
    interrupt_is_pending = true;
    if (++polls % POLLS_BETWEEN_LOOKS == 0 && nanoseconds() >= deadline) on_expiry();
}

void os_processor_timer_set(int64_t seconds, void (*expire)(void)) {
    deadline = nanoseconds() + seconds * 1000000000;
    on_expiry = expire;
    signal_hook = seconds ? watch_clock : NULL;
    interrupt_is_pending = seconds;
}
