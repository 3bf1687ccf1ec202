// Apple's poll() takes a device such as /dev/tty for a closed descriptor, and answers for only one of two entries that
// name the same descriptor. There, every caller gets one that is built on select().
#pragma once

#include_next <poll.h>

int os_poll_by_select(struct pollfd *watched, nfds_t count, int milliseconds);

#ifdef __APPLE__
#define poll(...) os_poll_by_select(__VA_ARGS__)
#endif
