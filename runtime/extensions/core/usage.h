// What a process has used, for getrusage() and for those who wait for a child.
#pragma once
#include "core/memory.h"

#include <sys/resource.h>

Array *usage_table(const struct rusage *usage);
