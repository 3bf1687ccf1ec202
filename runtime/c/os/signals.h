// What the runtime itself does about signals. Its callbacks may do only what a signal handler may.
#pragma once

void os_ignore_broken_pipes(void); // a write to one then fails

// The process dies of the fault when `on_fault` returns. That runs on a stack of its own.
void os_watch_faults(void (*on_fault)(void *address));

// Calls `before_dying` when the process is asked to end, unless the program deals with that itself.
void os_watch_termination(void (*before_dying)(void));
