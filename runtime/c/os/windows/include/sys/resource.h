#pragma once

#include <_timeval.h>
#include <posix_names.h>

enum { RUSAGE_SELF, RUSAGE_CHILDREN };

struct rusage {
    struct timeval ru_utime, ru_stime;
    int64_t ru_maxrss, ru_majflt;
    // Windows does not count these.
    int64_t ru_oublock, ru_inblock, ru_msgsnd, ru_msgrcv, ru_ixrss, ru_idrss, ru_minflt, ru_nsignals, ru_nvcsw;
    int64_t ru_nivcsw, ru_nswap;
};

POSIX(int, getrusage, (int whose, struct rusage *usage));
int getloadavg(double *loads, int count); // never defined: PHP has no sys_getloadavg() here
