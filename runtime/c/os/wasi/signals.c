// WASI has no signals, and a fault ends the instance.
#include "../signals.h"

void os_ignore_broken_pipes(void) {}
void os_watch_faults(__attribute__((unused)) void (*on_fault)(void *address)) {}
void os_watch_termination(__attribute__((unused)) void (*before_dying)(void)) {}
