// What the channel needs of the operating system. runtime/js/child.ts describes the descriptors.
#pragma once

#include "php.h"

// NODE_STDERR starts as the pipe for the program's stderr, and then changes places with it.
enum { CHANNEL = 3, LIFELINE, CAPTURED_STDOUT, NODE_STDERR };
enum { SECONDS_TO_FINISH = 5, IDLE_MILLISECONDS = 1000, HUNG_UP_STATUS = 129 };

// With the parent gone, a call in progress has nobody to answer, and ends at once with the programs that it has
// started. An idle program ends in order: in its own time if the parent said goodbye, and otherwise within
// SECONDS_TO_FINISH.
typedef struct {
    volatile bool is_idle, is_orphaned;
    bool is_forked, is_closed;
} ChannelState;

extern ChannelState channel_state;

void parent_attach(const char *request); // before the descriptors are used
void parent_watch(void);                 // starts to watch the lifeline
void parent_redirect(int from, int to);  // as dup2()
void parent_await_message(void);
bool parent_ask_for_more(void); // in the middle of a message; false if the parent has gone
void parent_send(uint32_t length, String *message, String *trailer);
