// poll(). Windows can wait for sockets alone, so pipes and consoles are looked at in turns.
#include "handles.h"

#include <poll.h>

enum { LONGEST_TURN = 10 };

// A pipe does not tell whether it has room.
static short events_of(struct pollfd watched) {
    const Descriptor *entry = descriptor_at(watched.fd);
    if (!entry) return watched.fd < 0 ? 0 : POLLNVAL;
    return (watched.events & POLLOUT) | ((watched.events & POLLIN) && has_input(entry) ? POLLIN : 0);
}

int windows_poll(struct pollfd *watched, size_t count, int milliseconds) {
    uint64_t end = GetTickCount64() + milliseconds;
    for (int turn = 1;; turn = min(2 * turn, LONGEST_TURN)) {
        int ready = 0;
        size_t sockets = 0;
        for (size_t index = 0; index < count; index++) {
            const Descriptor *entry = descriptor_at(watched[index].fd);
            if (entry && entry->kind == KIND_SOCKET) sockets++;
            else ready += (watched[index].revents = events_of(watched[index])) != 0;
        }
        if (sockets && sockets == count) return socket_calls->poll(watched, count, milliseconds);
        int64_t left = milliseconds < 0 ? INT64_MAX : (int64_t)(end - GetTickCount64());
        int pause = ready || left <= 0 ? 0 : min(left, turn);
        int found = sockets ? socket_calls->poll(watched, count, pause) : 0;
        if (found < 0 || ready + found || !pause) return found < 0 ? found : ready + found;
        if (!sockets) Sleep(pause);
    }
}
