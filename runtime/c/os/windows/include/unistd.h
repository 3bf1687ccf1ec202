#pragma once

#include <posix_names.h>
#include <stdio.h>
#include <stdlib.h>

#define STDIN_FILENO 0
#define STDOUT_FILENO 1
#define STDERR_FILENO 2

enum { F_OK = 0, X_OK = 1, W_OK = 2, R_OK = 4 };

POSIX(ssize_t, read, (int descriptor, void *into, size_t size));
POSIX(ssize_t, write, (int descriptor, const void *bytes, size_t length));
POSIX(int64_t, lseek, (int descriptor, int64_t offset, int whence));
POSIX(int, close, (int descriptor));
POSIX(int, ftruncate, (int descriptor, int64_t length));
POSIX(int, fsync, (int descriptor));
POSIX(int, isatty, (int descriptor));
POSIX(int, pipe, (int ends[2]));

POSIX(int, access, (const char *path, int mode));
POSIX(int, unlink, (const char *path));
POSIX(int, rmdir, (const char *path));
POSIX(int, link, (const char *target, const char *path));
POSIX(int, symlink, (const char *target, const char *path));
POSIX(ssize_t, readlink, (const char *path, char *into, size_t size));
POSIX(int, chown, (const char *path, int user, int group));
POSIX(int, lchown, (const char *path, int user, int group));
POSIX(char *, getcwd, (char *into, size_t size));
POSIX(int, chdir, (const char *path));
POSIX(int, getpid, (void));
