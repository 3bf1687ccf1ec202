// When a file's content or status last changed, in nanoseconds since 1970.
#pragma once

#include <stdint.h>
#include <sys/stat.h>

static inline int64_t os_change_time(const struct stat *status) {
#ifdef __APPLE__
    struct timespec time = status->st_ctimespec;
#else
    struct timespec time = status->st_ctim;
#endif
    return time.tv_sec * (int64_t)1000000000 + time.tv_nsec;
}
