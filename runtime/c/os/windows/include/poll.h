#pragma once

#include <posix_names.h>

#define pollfd windows_pollfd // Winsock's is for sockets alone

struct pollfd {
    int fd;
    short events, revents;
};

#ifndef POLLIN
enum { POLLERR = 1, POLLHUP = 2, POLLNVAL = 4, POLLOUT = 0x10, POLLIN = 0x300, POLLPRI = 0x400 };
#endif

POSIX(int, poll, (struct pollfd * watched, size_t count, int milliseconds));
