#pragma once

#include <posix_names.h>

struct statvfs {
    uint64_t f_frsize, f_blocks, f_bavail;
};

POSIX(int, statvfs, (const char *path, struct statvfs *disk));
