#pragma once

#include <posix_names.h>

enum { FNM_PATHNAME = 1, FNM_NOESCAPE = 2, FNM_PERIOD = 4, FNM_CASEFOLD = 16 };

POSIX(int, fnmatch, (const char *pattern, const char *name, int flags));
