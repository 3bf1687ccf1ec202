#pragma once

#include <_timeval.h>
#include <posix_names.h>

POSIX(int, gettimeofday, (struct timeval * now, void *zone));
