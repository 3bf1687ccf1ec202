#pragma once

#include_next <limits.h>

#undef PATH_MAX
#define PATH_MAX 8192 // PHP's 2,048 characters, as UTF-8
