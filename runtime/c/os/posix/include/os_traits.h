// What shared code needs to know of the system, where POSIX's own headers do not say. Most of it compiles to nothing.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#define OS_INCLUDE_PATH ".:"
#define OS_LINE_END "\n"
#define OS_LIST_SEPARATOR ":"
#define OS_TM_ZONE(offset, name) .tm_gmtoff = (offset), .tm_zone = (name) // for the initializer of a struct tm

enum {
    OS_SEPARATOR = '/',
    OS_PATHS_IGNORE_CASE = false,
    OS_OPEN_TEXT = 0, // the flag of open() that translates the ends of lines
};

static inline bool os_is_separator(char byte) { return byte == '/'; }

// Of the drive or the network share with which the path begins, without the separator after it.
static inline int64_t os_volume_length(__attribute__((unused)) const char *path) { return 0; }

static inline const char *os_temporary_folder(void) { return getenv("TMPDIR") ?: "/tmp"; }

// `into` has PATH_MAX bytes, and `command` is the first of the arguments.
const char *os_executable_path(char *into, const char *command);

// What an outside library takes for that socket.
static inline intptr_t os_socket_of(int descriptor) { return descriptor; }

// Comes first in main(), and may replace its arguments.
static inline void os_start(__attribute__((unused)) int *count, __attribute__((unused)) char ***words) {}
