// The out-of-line copy of every fast path, for assembly and for whatever takes the address of one.
#define FAST
#include "php.h"
