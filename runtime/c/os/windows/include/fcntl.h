#pragma once

#include <posix_names.h>

enum {
    O_RDONLY = 0,
    O_WRONLY = 1,
    O_RDWR = 2,
    O_APPEND = 8,
    O_NONBLOCK = 0x10,
    O_CREAT = 0x100,
    O_TRUNC = 0x200,
    O_EXCL = 0x400,
    O_CLOEXEC = 0, // a child inherits only what it is given
};
enum { F_GETFL, F_SETFL, F_SETFD, F_DUPFD_CLOEXEC };
enum { FD_CLOEXEC = 1, AT_FDCWD = -100 };

POSIX(int, open, (const char *path, int flags, ...));
POSIX(int, fcntl, (int descriptor, int command, ...));
