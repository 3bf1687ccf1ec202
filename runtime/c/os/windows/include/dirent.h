#pragma once

#include <posix_names.h>

typedef struct Listing DIR;

struct dirent {
    char d_name[1024];
};

POSIX(DIR *, opendir, (const char *path));
POSIX(struct dirent *, readdir, (DIR * folder));
POSIX(int, closedir, (DIR * folder));
