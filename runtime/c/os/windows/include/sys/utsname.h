#pragma once

#include <posix_names.h>

struct utsname {
    char sysname[16], nodename[256], release[32], version[64], machine[16];
};

POSIX(int, uname, (struct utsname * system));
