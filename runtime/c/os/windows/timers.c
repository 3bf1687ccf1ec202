// Timers on Windows: a thread waits for each, and stops the program while its callback runs.
#include "../timers.h"
#include "win32.h"

enum { TICKS_PER_MILLISECOND = TICKS_PER_SECOND / 1000, THREAD_STACK = 64 << 10 };

typedef struct {
    void (*const ring)(void);
    HANDLE handle;
    void (*volatile callback)(void); // NULL once it is stopped, which may be after it has gone off
} Timer;

static void ring_ticker(void), ring_limit(void);
static Timer ticker = {.ring = ring_ticker}, limit = {.ring = ring_limit};

static void ring_ticker(void) {
    if (ticker.callback) ticker.callback();
}

static void ring_limit(void) {
    if (limit.callback) limit.callback();
}

static DWORD WINAPI watch(void *state) {
    Timer *timer = state;
    while (WaitForSingleObject(timer->handle, INFINITE) == WAIT_OBJECT_0) interrupt_program(timer->ring);
    return 0;
}

static bool timer_start(Timer *timer, int64_t milliseconds, bool repeats, void (*callback)(void)) {
    if (!timer->handle) {
        if (!(timer->handle = CreateWaitableTimerW(NULL, false, NULL))) return false;
        HANDLE thread = CreateThread(NULL, THREAD_STACK, watch, timer, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
        if (!thread) return CloseHandle(timer->handle), timer->handle = NULL, false;
        CloseHandle(thread);
    }
    timer->callback = callback;
    LARGE_INTEGER due = {.QuadPart = -milliseconds * TICKS_PER_MILLISECOND};
    return SetWaitableTimer(timer->handle, &due, repeats ? milliseconds : 0, NULL, NULL, false);
}

static void timer_stop(Timer *timer) {
    timer->callback = NULL;
    if (timer->handle) CancelWaitableTimer(timer->handle);
}

bool os_ticker_start(int milliseconds, void (*tick)(void)) { return timer_start(&ticker, milliseconds, true, tick); }
void os_ticker_stop(void) { timer_stop(&ticker); }

// As in PHP, on Windows the limit is on the time that passes, and not on the processor's.
void os_processor_timer_set(int64_t seconds, void (*expire)(void)) {
    if (seconds) timer_start(&limit, seconds * 1000, false, expire);
    else timer_stop(&limit);
}
