#pragma once

#include <posix_names.h>

enum { LOCK_SH = 1, LOCK_EX = 2, LOCK_NB = 4, LOCK_UN = 8 };

POSIX(int, flock, (int descriptor, int operation));
