// The part of POSIX that the runtime uses is implemented in the folder above, on Win32 and with UTF-8 names.
//
// The C library has some functions of the same names, which outside libraries go on using. So ours are called
// `windows_NAME`, and these headers give them POSIX's name only in the files that include them.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#define POSIX(type, name, parameters)                                                                                  \
    type windows_##name parameters;                                                                                    \
    type name parameters __asm__("windows_" #name)
