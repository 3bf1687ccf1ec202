// Only so that code which files share with pipes compiles: a module has no children.
#pragma once

#include <sys/types.h>

#define WIFEXITED(status) 1
#define WEXITSTATUS(status) (status)

pid_t waitpid(pid_t child, int *status, int flags);
