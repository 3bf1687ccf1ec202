#pragma once

#define fopen narrow_fopen
#define remove narrow_remove
#define rename narrow_rename
#define unlink narrow_unlink
#include_next <stdio.h>
#undef fopen
#undef remove
#undef rename
#undef unlink

#include <posix_names.h>

POSIX(FILE *, fopen, (const char *path, const char *mode));
POSIX(int, remove, (const char *path));
POSIX(int, rename, (const char *from, const char *to));
