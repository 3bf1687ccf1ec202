// Where the running executable is.
#define _GNU_SOURCE
#include <limits.h>
#include <os_traits.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#else
#include <sys/auxv.h>
#endif

const char *os_executable_path(char *into, __attribute__((unused)) const char *command) {
#ifdef __APPLE__
    static char started[PATH_MAX];
    _NSGetExecutablePath(started, &(uint32_t){sizeof started});
#else
    ssize_t length = readlink("/proc/self/exe", into, PATH_MAX - 1);
    if (length > 0) return into[length] = 0, into;
    const char *started = (const char *)getauxval(AT_EXECFN);
#endif
    return realpath(started, into) ?: started;
}
