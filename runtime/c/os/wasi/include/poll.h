// WASI has no urgent data.
#pragma once

#include_next <poll.h>

#define POLLPRI 0x200
