// Writing to file descriptors, and what can be known about them beforehand.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { OS_STDOUT = 1, OS_STDERR = 2 };

// Waits as long as it takes. If it gives less than `length`, errno says why. A signal handler may call it.
int64_t write_fully(int descriptor, const char *bytes, int64_t length);
bool os_can_write_now(int descriptor);

typedef struct {
    int64_t batch_limit; // the most that one write can take whole and safely; zero if writes must not be put off
    uint64_t file;       // the inode of a regular file, or zero
} Destination;

Destination os_destination(int descriptor);
int64_t os_descriptor_limit(void);
