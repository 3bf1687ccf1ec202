#pragma once

#include <sys/stat.h>

enum { FTW_F, FTW_D, FTW_DP };
enum { FTW_PHYS = 1, FTW_DEPTH = 8 };

struct FTW;
typedef int (*TreeVisit)(const char *path, const struct stat *status, int type, struct FTW *place);

POSIX(int, nftw, (const char *path, TreeVisit visit, int open_folders, int flags)); // never follows links
