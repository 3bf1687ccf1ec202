// The copies of the fast paths that assembly calls.
#define FAST inline __attribute__((gnu_inline, always_inline))
#include "../php.h"
