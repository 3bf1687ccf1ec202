// Descriptors on POSIX systems.
#define _GNU_SOURCE
#include "../descriptors.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { AMPLE_DISK_SPACE = 16 << 20 };

int64_t write_fully(int descriptor, const char *bytes, int64_t length) {
    int64_t done = 0;
    while (done < length) {
        int64_t left = length - done;
        ssize_t written = write(descriptor, bytes + done, left < INT_MAX ? left : INT_MAX); // macOS refuses more
        if (written >= 0) done += written;
        else if (errno == EAGAIN) poll(&(struct pollfd){descriptor, POLLOUT, 0}, 1, -1);
        else if (errno != EINTR) break;
    }
    return done;
}

bool os_can_write_now(int descriptor) { return poll(&(struct pollfd){descriptor, POLLOUT, 0}, 1, 0) > 0; }

static bool has_room(int descriptor) {
    struct statvfs disk;
    struct rlimit size;
    return !getrlimit(RLIMIT_FSIZE, &size) && size.rlim_cur == RLIM_INFINITY && !fstatvfs(descriptor, &disk) &&
           (uint64_t)disk.f_bavail * disk.f_frsize >= AMPLE_DISK_SPACE;
}

Destination os_destination(int descriptor) {
    struct stat status;
    if (fstat(descriptor, &status)) return (Destination){0};
    if (S_ISREG(status.st_mode)) return (Destination){has_room(descriptor) ? INT64_MAX : 0, status.st_ino};
    if (S_ISCHR(status.st_mode)) return (Destination){isatty(descriptor) ? 0 : INT64_MAX, 0};
    return (Destination){PIPE_BUF, 0}; // another process could write into the middle of more
}

int64_t os_descriptor_limit(void) {
    struct rlimit open;
    return getrlimit(RLIMIT_NOFILE, &open) || open.rlim_cur > INT_MAX ? INT_MAX : (int64_t)open.rlim_cur;
}
