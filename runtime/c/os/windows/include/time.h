#pragma once

#define WIN_PTHREADS_TIME_H // which would bring a library of threads along
#ifndef _POSIX_THREAD_SAFE_FUNCTIONS
#define _POSIX_THREAD_SAFE_FUNCTIONS 200112L
#endif
#include_next <time.h>

#include <posix_names.h>

#define timegm _mkgmtime

enum { CLOCK_REALTIME, CLOCK_MONOTONIC };
typedef int clockid_t;

POSIX(int, clock_gettime, (clockid_t clock, struct timespec *now));
POSIX(int, nanosleep, (const struct timespec *duration, struct timespec *left));
