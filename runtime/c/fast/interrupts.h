// Where generated code lets in what does not follow from it: signal handlers, the time limit and pending output.
#pragma once

extern volatile int interrupt_is_pending; // set by the system's signal handlers
extern int64_t output_run_length;         // the writes since the last `output_flush`

COLD bool interrupt_handle(const Site *site); // false if it throws
void op_tick(int64_t interval, const Site *site);

FAST void op_poll(const Site *site) {
    if (unlikely(interrupt_is_pending)) interrupt_handle(site);
}

FAST void op_before_foreign_call(void) {
    if (unlikely(output_run_length)) output_flush();
}
