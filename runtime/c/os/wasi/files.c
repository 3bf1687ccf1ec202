// The POSIX functions on files that WASI's C library lacks. Those that a module cannot carry out fail with ENOSYS.
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#undef close
#undef fcntl

#pragma GCC diagnostic ignored "-Wunused-parameter"

enum { DESCRIPTOR_LIMIT = 1024, PATTERN_LENGTH = 6, ATTEMPTS = 100 };

// WASI cannot duplicate a descriptor, so a copy is the same number, which stays open until all are closed.
static uint32_t copies[DESCRIPTOR_LIMIT];

static int fail(int error) {
    errno = error;
    return -1;
}

int os_control(int descriptor, int command, ...) {
    if (command == F_DUPFD_CLOEXEC) {
        if (descriptor >= DESCRIPTOR_LIMIT || fcntl(descriptor, F_GETFL) < 0) return fail(EBADF);
        copies[descriptor]++;
        return descriptor;
    }
    va_list rest;
    va_start(rest, command);
    int setting = command == F_SETFL || command == F_SETFD ? va_arg(rest, int) : 0;
    va_end(rest);
    return fcntl(descriptor, command, setting);
}

int os_close(int descriptor) {
    if ((unsigned)descriptor >= DESCRIPTOR_LIMIT || !copies[descriptor]) return close(descriptor);
    copies[descriptor]--;
    return 0;
}

// Programs use it to keep their files apart from those of other runs.
pid_t os_process_id(void) {
    static uint32_t id;
    while (!id) id = arc4random_uniform(1 << 22);
    return id;
}

static int create_unique(char *pattern, int (*create)(const char *path)) {
    static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
    char *varied = pattern + strlen(pattern) - PATTERN_LENGTH;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        for (int index = 0; index < PATTERN_LENGTH; index++) varied[index] = letters[arc4random_uniform(62)];
        int result = create(pattern);
        if (result >= 0 || errno != EEXIST) return result;
    }
    return -1;
}

static int create_file(const char *path) { return open(path, O_RDWR | O_CREAT | O_EXCL, 0600); }
static int create_folder(const char *path) { return mkdir(path, 0700); }

int mkstemp(char *pattern) { return create_unique(pattern, create_file); }
char *mkdtemp(char *pattern) { return create_unique(pattern, create_folder) < 0 ? NULL : pattern; }

// The host decides the modes of new files, so the mask is only remembered.
mode_t umask(mode_t mask) {
    static mode_t current = 022;
    mode_t previous = current;
    current = mask;
    return previous;
}

int chown(const char *path, uid_t user, gid_t group) { return fail(ENOSYS); }
int lchown(const char *path, uid_t user, gid_t group) { return fail(ENOSYS); }
int mkfifo(const char *path, mode_t mode) { return fail(ENOSYS); }
int flock(int descriptor, int operation) { return fail(ENOSYS); }
pid_t waitpid(pid_t child, int *status, int flags) { return fail(ECHILD); }
