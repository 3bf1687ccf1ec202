// Facts about the machine and about this process.
#include "win32.h"

#include <psapi.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/utsname.h>

LONG WINAPI RtlGetVersion(OSVERSIONINFOEXW *version);

// GetVersionEx() tells a program that has no manifest that this is Windows 8.
OSVERSIONINFOEXW windows_version(void) {
    OSVERSIONINFOEXW version = {.dwOSVersionInfoSize = sizeof version};
    RtlGetVersion(&version);
    return version;
}

int windows_uname(struct utsname *system) {
    enum { FIRST_OF_WINDOWS_11 = 22000 };
    OSVERSIONINFOEXW version = windows_version();
    *system = (struct utsname){.sysname = "Windows NT", .machine = "AMD64"};
    wchar_t name[64] = L"";
    GetComputerNameExW(ComputerNameDnsHostname, name, &(DWORD){ARRAYSIZE(name)});
    narrow_into(system->nodename, sizeof system->nodename, name);
    snprintf(system->release, sizeof system->release, "%lu.%lu", version.dwMajorVersion, version.dwMinorVersion);
    const char *edition = version.wProductType != VER_NT_WORKSTATION    ? "Server"
                          : version.dwBuildNumber < FIRST_OF_WINDOWS_11 ? "10"
                                                                        : "11";
    snprintf(system->version, sizeof system->version, "build %lu (Windows %s)", version.dwBuildNumber, edition);
    return 0;
}

static struct timeval duration_of(FILETIME time) {
    return (struct timeval){ticks_of(time) / TICKS_PER_SECOND, ticks_of(time) % TICKS_PER_SECOND / 10};
}

int windows_getrusage(int whose, struct rusage *usage) {
    FILETIME created, exited, kernel, user;
    PROCESS_MEMORY_COUNTERS memory;
    HANDLE self = GetCurrentProcess();
    if (whose != RUSAGE_SELF) return fail_with(EINVAL);
    if (!GetProcessTimes(self, &created, &exited, &kernel, &user)) return fail();
    if (!K32GetProcessMemoryInfo(self, &memory, sizeof memory)) return fail();
    *usage = (struct rusage){.ru_utime = duration_of(user),
                             .ru_stime = duration_of(kernel),
                             .ru_maxrss = memory.PeakWorkingSetSize / 1024,
                             .ru_majflt = memory.PageFaultCount};
    return 0;
}
