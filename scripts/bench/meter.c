// Runs a command, then prints its seconds, its processor's seconds and its peak memory in bytes on stderr. A child of
// Node would start with Node's own peak.
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
enum { BYTES_PER_UNIT = 1 };
#else
enum { BYTES_PER_UNIT = 1024 };
#endif

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

static double seconds_of(struct timeval time) { return time.tv_sec + time.tv_usec / 1e6; }

int main(int count, char **words) {
    if (count < 2) return 2;
    double start = now();
    pid_t child = fork();
    if (child == 0) {
        execvp(words[1], words + 1);
        _exit(127);
    }
    int status;
    struct rusage usage;
    if (wait4(child, &status, 0, &usage) < 0) return 2;
    double busy = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
    fprintf(stderr, "\n%f %f %ld\n", now() - start, busy, usage.ru_maxrss * BYTES_PER_UNIT);
    return status != 0;
}
