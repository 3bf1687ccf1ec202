// Descriptors under WASI. With no timer to send a batch, writes are never put off.
#include "../descriptors.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum { USUAL_DESCRIPTOR_LIMIT = 1024 };

// WASI has no working folder. The C library keeps one, which starts as the root.
__attribute__((constructor)) static void enter_working_folder(void) {
    const char *folder = getenv("PWD");
    if (folder) chdir(folder);
}

int64_t write_fully(int descriptor, const char *bytes, int64_t length) {
    int64_t done = 0;
    while (done < length) {
        ssize_t written = write(descriptor, bytes + done, length - done);
        if (written >= 0) done += written;
        else if (errno != EAGAIN && errno != EINTR) break;
    }
    return done;
}

bool os_can_write_now(__attribute__((unused)) int descriptor) { return true; }
Destination os_destination(__attribute__((unused)) int descriptor) { return (Destination){0}; }
int64_t os_descriptor_limit(void) { return USUAL_DESCRIPTOR_LIMIT; }
