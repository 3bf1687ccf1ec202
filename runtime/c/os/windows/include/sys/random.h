#pragma once

#include <posix_names.h>

POSIX(int, getentropy, (void *into, size_t size));
