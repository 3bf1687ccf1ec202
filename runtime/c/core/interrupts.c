// Runs what a signal has asked for, at a point where the program's state is whole; and counts ticks.
#include "process.h"

volatile int interrupt_is_pending;
int fiber_switch_bans;
void (*signal_hook)(void), (*time_limit_hook)(void), (*tick_signal_hook)(void), (*tick_hook)(void);

bool interrupt_handle(const Site *site) {
    current_site = site;
    interrupt_is_pending = false;
    if (time_limit_hook) time_limit_hook();
    if (signal_hook) signal_hook();
    return !pending_exception;
}

void op_tick(int64_t interval, const Site *site) {
    static int64_t statements;
    if (++statements < interval) return;
    statements = 0;
    current_site = site;
    if (tick_signal_hook) tick_signal_hook();
    if (tick_hook && !pending_exception) tick_hook();
}
