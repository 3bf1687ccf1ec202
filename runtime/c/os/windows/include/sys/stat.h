#pragma once

#include <posix_names.h>

#define _STAT_DEFINED // or <wchar.h> would have its own

struct stat {
    int64_t st_dev, st_ino, st_mode, st_nlink, st_uid, st_gid, st_rdev, st_size;
    int64_t st_atime, st_mtime, st_ctime, st_blksize, st_blocks;
};

enum {
    S_IFMT = 0170000,
    S_IFSOCK = 0140000,
    S_IFLNK = 0120000,
    S_IFREG = 0100000,
    S_IFDIR = 0040000,
    S_IFCHR = 0020000,
    S_IFIFO = 0010000,
};

#define S_ISSOCK(mode) (((mode)&S_IFMT) == S_IFSOCK)
#define S_ISLNK(mode) (((mode)&S_IFMT) == S_IFLNK)
#define S_ISREG(mode) (((mode)&S_IFMT) == S_IFREG)
#define S_ISDIR(mode) (((mode)&S_IFMT) == S_IFDIR)
#define S_ISCHR(mode) (((mode)&S_IFMT) == S_IFCHR)
#define S_ISFIFO(mode) (((mode)&S_IFMT) == S_IFIFO)

POSIX(int, stat, (const char *path, struct stat *status));
POSIX(int, lstat, (const char *path, struct stat *status));
POSIX(int, fstat, (int descriptor, struct stat *status));
POSIX(int, mkdir, (const char *path, int mode));
POSIX(int, mkfifo, (const char *path, int mode));
POSIX(int, chmod, (const char *path, int mode));
POSIX(int, umask, (int mask));
POSIX(int, utimensat, (int folder, const char *path, const struct timespec times[2], int flags));
