// poll() by way of select(), for the reasons in include/poll.h. A hang-up or an error shows as readiness.
#define _DARWIN_UNLIMITED_SELECT // for descriptors from 1024 on
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdint.h>
#include <string.h>
#include <sys/select.h>

enum { SET_COUNT = 3 };

static const short event_of_set[SET_COUNT] = {POLLIN, POLLOUT, POLLPRI};

static int mark_closed(struct pollfd *watched, nfds_t count) {
    int closed = 0;
    for (struct pollfd *entry = watched; entry < watched + count; entry++) {
        if (entry->fd >= 0 && fcntl(entry->fd, F_GETFD) < 0) entry->revents = POLLNVAL, closed++;
    }
    return closed ? closed : -1;
}

int os_poll_by_select(struct pollfd *watched, nfds_t count, int milliseconds) {
    int limit = 0, ready = 0;
    for (struct pollfd *entry = watched; entry < watched + count; entry++) {
        entry->revents = 0;
        if (entry->fd >= limit) limit = entry->fd + 1;
    }
    // The system's macros stop at FD_SETSIZE.
    uint64_t sets[SET_COUNT][limit / 64 + FD_SETSIZE / 64];
    memset(sets, 0, sizeof sets);
    for (struct pollfd *entry = watched; entry < watched + count; entry++) {
        for (int set = 0; set < SET_COUNT && entry->fd >= 0; set++) {
            if (entry->events & event_of_set[set]) sets[set][entry->fd / 64] |= 1ull << entry->fd % 64;
        }
    }
    struct timeval wait = {milliseconds / 1000, milliseconds % 1000 * 1000};
    if (select(limit, (fd_set *)sets[0], (fd_set *)sets[1], (fd_set *)sets[2], milliseconds < 0 ? NULL : &wait) < 0)
        return errno == EBADF ? mark_closed(watched, count) : -1;
    for (struct pollfd *entry = watched; entry < watched + count; entry++) {
        for (int set = 0; set < SET_COUNT && entry->fd >= 0; set++) {
            if (sets[set][entry->fd / 64] >> entry->fd % 64 & 1) entry->revents |= entry->events & event_of_set[set];
        }
        ready += entry->revents != 0;
    }
    return ready;
}
