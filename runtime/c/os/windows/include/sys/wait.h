#pragma once

#include <posix_names.h>

enum { WNOHANG = 1 };

// A status is the exit code, with all of its 32 bits.
#define WIFEXITED(status) 1
#define WEXITSTATUS(status) (status)

POSIX(int, waitpid, (int process, int *status, int flags));
