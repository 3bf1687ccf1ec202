// Runs a command, then prints its seconds and its peak memory in bytes on stderr. A child of Node would start with
// Node's own peak.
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
    fprintf(stderr, "\n%f %ld\n", now() - start, usage.ru_maxrss * BYTES_PER_UNIT);
    return status != 0;
}
