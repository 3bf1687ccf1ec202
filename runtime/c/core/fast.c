// The copies of the fast paths that assembly calls.
#define FAST
#include "../php.h"
