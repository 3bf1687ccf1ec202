// Only so that the file of getrusage(), which this target does not have, compiles.
#pragma once

#include <sys/time.h>

enum { RUSAGE_SELF, RUSAGE_CHILDREN };

struct rusage {
    struct timeval ru_utime, ru_stime;
    long ru_maxrss, ru_ixrss, ru_idrss, ru_minflt, ru_majflt, ru_nswap, ru_inblock, ru_oublock;
    long ru_msgsnd, ru_msgrcv, ru_nsignals, ru_nvcsw, ru_nivcsw;
};

int getrusage(int who, struct rusage *usage);
