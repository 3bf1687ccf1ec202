// Prints what the poll() for macOS answers, on any POSIX system.
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

static void report(struct pollfd *watched, int count) {
    printf("%d:", os_poll_by_select(watched, count, 1));
    for (int index = 0; index < count; index++) {
        short events = watched[index].revents;
        printf(" %s", events == POLLIN ? "in" : events == POLLOUT ? "out" : events == POLLNVAL ? "closed" : "-");
    }
    puts("");
}

int main(void) {
    int ends[2];
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){2048, limit.rlim_max});
    if (pipe(ends)) return 1;
    int high = fcntl(ends[0], F_DUPFD, 1500), device = open("/dev/null", O_RDONLY);
    struct pollfd watched[] = {{ends[0], POLLIN, 0}, {ends[0], POLLPRI, 0}, {high, POLLIN, 0}, {-1, POLLIN, 0}};
    report(watched, 4);
    report((struct pollfd[]){{ends[1], POLLOUT, 0}, {device, POLLIN, 0}}, 2);
    if (write(ends[1], "x", 1) != 1) return 1;
    report(watched, 4);
    close(ends[0]);
    report(watched, 1);
}
