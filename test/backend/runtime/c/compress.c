// One function that needs a library, and one that needs a symbol from the program.
#include "php.h"

#include <zlib.h>

extern int64_t supplied_by_program;

#define READER(name)                                                                                                   \
    int64_t read_##name(void) { return supplied_by_program; }
READER(supplied)

int64_t checksum(const unsigned char *bytes, int64_t length) { return (int64_t)crc32(0, bytes, (unsigned)length); }
