// Clocks, sleeping and randomness.
#include "win32.h"

#include <sys/random.h>
#include <time.h>

#include <bcrypt.h>

enum { NANOSECONDS = 1000000000, NANOSECONDS_PER_TICK = 100, HIGH_RESOLUTION = 2 };

int windows_clock_gettime(clockid_t clock, struct timespec *now) {
    LARGE_INTEGER count, rate = {.QuadPart = TICKS_PER_SECOND};
    if (clock == CLOCK_MONOTONIC) {
        QueryPerformanceCounter(&count);
        QueryPerformanceFrequency(&rate);
    } else {
        FILETIME time;
        GetSystemTimePreciseAsFileTime(&time);
        count.QuadPart = ticks_of(time) - TICKS_BEFORE_1970;
    }
    int64_t fraction = count.QuadPart % rate.QuadPart;
    *now = (struct timespec){count.QuadPart / rate.QuadPart, fraction * NANOSECONDS / rate.QuadPart};
    return 0;
}

// Sleep() and ordinary timers go in steps of 16 ms. The finer kind came in 2018.
int windows_nanosleep(const struct timespec *duration, UNUSED struct timespec *left) {
    static HANDLE timer;
    if (!timer) timer = CreateWaitableTimerExW(NULL, NULL, HIGH_RESOLUTION, TIMER_ALL_ACCESS);
    if (!timer) timer = CreateWaitableTimerW(NULL, false, NULL);
    int64_t ticks = min(duration->tv_sec, INT64_MAX / TICKS_PER_SECOND / 2) * TICKS_PER_SECOND +
                    (duration->tv_nsec + NANOSECONDS_PER_TICK - 1) / NANOSECONDS_PER_TICK;
    if (!SetWaitableTimer(timer, &(LARGE_INTEGER){.QuadPart = -ticks}, 0, NULL, NULL, false)) return fail();
    return outcome(WaitForSingleObject(timer, INFINITE) == WAIT_OBJECT_0);
}

int windows_getentropy(void *into, size_t size) {
    return BCryptGenRandom(NULL, into, size, BCRYPT_USE_SYSTEM_PREFERRED_RNG) ? fail_with(EIO) : 0;
}
