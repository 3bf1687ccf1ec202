#pragma once

#define getenv narrow_getenv
#define mkstemp narrow_mkstemp
#define mkdtemp narrow_mkdtemp
#include_next <stdlib.h>
#undef getenv
#undef mkstemp
#undef mkdtemp
#undef environ

#include <posix_names.h>

extern char **environ __asm__("windows_environ");

POSIX(char *, getenv, (const char *name));
POSIX(int, setenv, (const char *name, const char *value, int replaces));
POSIX(int, unsetenv, (const char *name));
POSIX(char *, realpath, (const char *path, char *resolved));
POSIX(int, mkstemp, (char *pattern));
POSIX(int, mkostemp, (char *pattern, int flags));
POSIX(char *, mkdtemp, (char *pattern));
