// What the runtime uses of <sys/stat.h> and WASI's C library lacks.
#pragma once

#include_next <sys/stat.h>

mode_t umask(mode_t mask);
int mkfifo(const char *path, mode_t mode);
