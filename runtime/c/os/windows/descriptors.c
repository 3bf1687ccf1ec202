// Descriptors on Windows.
#include "../descriptors.h"
#include "handles.h"

#include <sys/stat.h>
#include <unistd.h>
#include <winternl.h>

enum { AMPLE_DISK_SPACE = 16 << 20, PIPE_BATCH = 4096 };

int64_t write_fully(int descriptor, const char *bytes, int64_t length) {
    int64_t done = 0;
    while (done < length) {
        ssize_t written = write(descriptor, bytes + done, length - done);
        if (written >= 0) done += written;
        else if (errno == EAGAIN) Sleep(1);
        else break;
    }
    return done;
}

bool os_can_write_now(int descriptor) { return descriptor_at(descriptor); } // a pipe does not tell

static bool has_room(HANDLE file) {
    FILE_FS_SIZE_INFORMATION disk;
    return !NtQueryVolumeInformationFile(file, &(IO_STATUS_BLOCK){0}, &disk, sizeof disk, FileFsSizeInformation) &&
           disk.AvailableAllocationUnits.QuadPart * disk.SectorsPerAllocationUnit * disk.BytesPerSector >=
               AMPLE_DISK_SPACE;
}

Destination os_destination(int descriptor) {
    struct stat status;
    if (fstat(descriptor, &status)) return (Destination){0};
    if (S_ISREG(status.st_mode)) return (Destination){has_room(handle_of(descriptor)) ? INT64_MAX : 0, status.st_ino};
    if (S_ISCHR(status.st_mode)) return (Destination){isatty(descriptor) ? 0 : INT64_MAX, 0};
    return (Destination){PIPE_BATCH, 0};
}

int64_t os_descriptor_limit(void) { return DESCRIPTOR_LIMIT; }
