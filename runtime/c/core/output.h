// Output, beneath PHP's output buffers and streams. `output_flush` is in program.h.
#pragma once

#include "../os/descriptors.h"

enum { CONNECTION_ABORTED = 1, CONNECTION_TIMEOUT = 2 };

extern bool output_started, output_ignores_abort;
extern int64_t connection_status;

void output_write_direct(const char *bytes, int64_t length); // as `echo` does: the program stops if it fails
// As fwrite() does: -1, with errno, if it fails. The descriptor must stay open until the next `output_flush`.
int64_t output_write_to(int descriptor, const char *bytes, int64_t length);
void output_flush_file(uint64_t inode); // before a file is read, which might be the one that the output goes to
void output_rescue(void);               // hands over what it can without waiting, for a process that is about to die
void output_never_batch(void);
