// Timers that interrupt the program. Their callbacks may do only what a signal handler may.
#pragma once

#include <stdbool.h>
#include <stdint.h>

bool os_ticker_start(int milliseconds, void (*tick)(void)); // false if the system gives no timer
void os_ticker_stop(void);
int os_ticker_signal(void); // the signal that it takes

// Calls `expire` once, after that much processor time. Zero cancels it.
void os_processor_timer_set(int64_t seconds, void (*expire)(void));
