// What the runtime uses of <fcntl.h> and WASI's C library lacks.
#pragma once

#include_next <fcntl.h>

#define F_DUPFD_CLOEXEC 1030
#define fcntl os_control

int os_control(int descriptor, int command, ...);
