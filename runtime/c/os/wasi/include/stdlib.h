// What the runtime uses of <stdlib.h> and WASI's C library lacks.
#pragma once

#include_next <stdlib.h>

int mkstemp(char *pattern);
#define mkostemp(pattern, flags) mkstemp(pattern) // nothing is ever executed
char *mkdtemp(char *pattern);
int getloadavg(double *loads, int count); // only for a builtin that this target does not have
