// A static glibc would load the machine's name services and character sets, which may be built for another glibc and
// then crash. A static link sends all such loads here, whichever library asks. glibc passes over what fails to load.
#include <string.h>

__attribute__((weak)) void *__real___libc_dlopen_mode(const char *name, int mode);

void *__wrap___libc_dlopen_mode(const char *name, int mode) {
#if defined(__GLIBC__) && __GLIBC_MINOR__ < 34
    // In these versions, even the hosts file and DNS are modules.
    if (!strcmp(name, "libnss_files.so.2") || !strcmp(name, "libnss_dns.so.2"))
        return __real___libc_dlopen_mode(name, mode);
#endif
    (void)name, (void)mode;
    return NULL;
}
