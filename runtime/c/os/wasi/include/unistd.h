// What the runtime uses of <unistd.h> and WASI's C library lacks.
#pragma once

#define _WASI_EMULATED_GETPID
#include_next <unistd.h>

#define close os_close
#define getpid os_process_id

int os_close(int descriptor);
pid_t os_process_id(void);
int chown(const char *path, uid_t user, gid_t group);
int lchown(const char *path, uid_t user, gid_t group);
