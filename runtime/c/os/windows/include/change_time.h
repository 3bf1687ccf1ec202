// Windows may not note a write until the file is closed, so any file may be changing now.
#pragma once

#include <stdint.h>
#include <sys/stat.h>

static inline int64_t os_change_time(__attribute__((unused)) const struct stat *status) { return INT64_MAX; }
