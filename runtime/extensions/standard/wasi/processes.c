// WASI has no processes, and gives every file to user and group zero.
#include "php.h"

int64_t php_posix_getuid(void) { return 0; }
int64_t php_posix_getgid(void) { return 0; }
