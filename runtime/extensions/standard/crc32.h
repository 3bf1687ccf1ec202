// The CRC-32 of zlib and Ethernet, without its inversions at the start and the end.
#pragma once

#include <stdint.h>

uint32_t crc32_update(uint32_t crc, const void *bytes, int64_t length);
