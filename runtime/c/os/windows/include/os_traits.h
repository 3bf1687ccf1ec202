// What shared code needs to know of Windows: see the file of this name for POSIX.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define OS_INCLUDE_PATH ".;C:\\php\\pear"
#define OS_LINE_END "\r\n"
#define OS_LIST_SEPARATOR ";"
#define OS_TM_ZONE(offset, name) // strftime() takes the machine's zone, as under PHP

enum { OS_SEPARATOR = '\\', OS_PATHS_IGNORE_CASE = true, OS_OPEN_TEXT = 0x4000 };

static inline bool os_is_separator(char byte) { return byte == '\\' || byte == '/'; }

int64_t os_volume_length(const char *path);
const char *os_temporary_folder(void);
const char *os_executable_path(char *into, const char *command);
intptr_t os_socket_of(int descriptor);
void os_start(int *count, char ***words);
