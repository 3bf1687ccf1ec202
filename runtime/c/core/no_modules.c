// A static glibc would load the machine's name services and character sets, which may be built for another glibc and
// then crash. A static link sends all such loads here, whichever library asks. glibc passes over what fails to load.
#include <string.h>

#if defined(__GLIBC__) && __GLIBC_MINOR__ < 34
// In these versions, even the hosts file and DNS are modules.
__attribute__((weak)) void *__real___libc_dlopen_mode(const char *name, int mode);
__attribute__((weak)) void *__real___libc_dlsym(void *module, const char *name);
__attribute__((weak)) int __real___libc_dlclose(void *module);

void *__wrap___libc_dlopen_mode(const char *name, int mode) {
    if (strcmp(name, "libnss_files.so.2") && strcmp(name, "libnss_dns.so.2")) return NULL;
    return __real___libc_dlopen_mode(name, mode);
}

void *__wrap___libc_dlsym(void *module, const char *name) { return __real___libc_dlsym(module, name); }
int __wrap___libc_dlclose(void *module) { return __real___libc_dlclose(module); }
#else
void *__wrap___libc_dlopen_mode(const char *name, int mode) { return (void)name, (void)mode, NULL; }

// With no module, nothing calls these two. Replacing them leaves 28 kB of the dynamic loader out of the executable.
void *__wrap___libc_dlsym(void *module, const char *name) { return (void)module, (void)name, NULL; }
int __wrap___libc_dlclose(void *module) { return (void)module, 0; }
#endif
