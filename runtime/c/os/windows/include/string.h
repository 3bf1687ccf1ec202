#pragma once

#define strerror crt_strerror
#include_next <string.h>
#undef strerror

#include <posix_names.h>

POSIX(char *, strerror, (int number));
POSIX(void *, memmem, (const void *text, size_t length, const void *needle, size_t needle_length));
