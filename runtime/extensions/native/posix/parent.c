// The channel on POSIX systems, where it is a socket.
#define _GNU_SOURCE
#include "../parent.h"
#include "core/memory.h"
#include "os/descriptors.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <unistd.h>

enum { LINGER_ROUNDS = 200, LONGEST_PAUSE = 256, BLOCK_MICROSECONDS = 1000 };

static bool is_readable(int descriptor) { return poll(&(struct pollfd){.fd = descriptor, .events = POLLIN}, 1, 0) > 0; }

static void check_lifeline(int number) {
    (void)number;
    int saved = errno;
    if (!channel_state.is_orphaned && is_readable(LIFELINE)) {
        if (!channel_state.is_idle) {
            kill(-getpid(), SIGHUP); // for the programs that it has started too
            _exit(HUNG_UP_STATUS);
        }
        channel_state.is_orphaned = true;
        fcntl(LIFELINE, F_SETFL, 0);
        dup2(NODE_STDERR, STDOUT_FILENO);
        dup2(NODE_STDERR, STDERR_FILENO);
        if (read(LIFELINE, &(char){0}, 1) != 1) {
            signal(SIGALRM, SIG_DFL);
            alarm(SECONDS_TO_FINISH);
        }
    }
    errno = saved;
}

// A copy of the process must neither answer calls nor keep the channel open.
static void leave_channel(void) {
    if (channel_state.is_forked) return;
    channel_state.is_forked = channel_state.is_closed = true;
    signal(SIGIO, SIG_DFL);
    for (int descriptor = CHANNEL; descriptor <= NODE_STDERR; descriptor++) close(descriptor);
}

// For a synchronous call. Here the channel is Node's own end, which is to wait for data, but only briefly.
static _Noreturn void make_parent_block(void) {
    struct timeval limit = {.tv_usec = BLOCK_MICROSECONDS};
    bool is_limited = setsockopt(CHANNEL, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit) == 0 &&
                      setsockopt(CHANNEL, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit) == 0;
    _exit(is_limited ? fcntl(CHANNEL, F_SETFL, 0) : 1);
}

void parent_attach(const char *request) {
    if (!strcmp(request, "block")) make_parent_block();
    int sockets[] = {CHANNEL, CAPTURED_STDOUT, NODE_STDERR};
    for (int index = 0; index < 3; index++) fcntl(sockets[index], F_SETFL, 0);
}

void parent_watch(void) {
    // Programs that this one starts do not get the descriptors.
    for (int descriptor = CHANNEL; descriptor <= NODE_STDERR; descriptor++) fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    pthread_atfork(NULL, NULL, leave_channel);
    sigaction(SIGIO, &(struct sigaction){.sa_handler = check_lifeline, .sa_flags = SA_RESTART}, NULL);
    fcntl(LIFELINE, F_SETOWN, getpid());
    fcntl(LIFELINE, F_SETFL, O_ASYNC | O_NONBLOCK);
    check_lifeline(SIGIO);
}

void parent_redirect(int from, int to) { dup2(from, to); }

// Node writes what fits, and the rest when it is asked.
bool parent_ask_for_more(void) { return is_readable(CHANNEL) || write(LIFELINE, "", 1) >= 0 || errno != EPIPE; }

// The next message often comes sooner than a sleeping process could be woken. Where it does not, as when Node waits for
// this very processor, spinning is tried less and less often.
static bool linger(void) {
    static int pause, skipped;
    if (skipped++ < pause) return false;
    skipped = 0;
    for (int round = 0; round < LINGER_ROUNDS; round++) {
        if (is_readable(CHANNEL)) {
            if (round > 0) pause /= 2;
            return true;
        }
        sched_yield();
    }
    if (pause < LONGEST_PAUSE) pause = 4 * pause + 1;
    return false;
}

void parent_await_message(void) {
    if (!linger() && !poll(&(struct pollfd){.fd = CHANNEL, .events = POLLIN}, 1, IDLE_MILLISECONDS)) heap_rest();
}

void parent_send(uint32_t length, String *message, String *trailer) {
    struct iovec parts[] = {
        {&length, sizeof length}, {message->data, message->length}, {trailer->data, trailer->length}};
    int64_t sent = writev(CHANNEL, parts, 3);
    for (int index = 0; index < 3; index++) {
        int64_t size = parts[index].iov_len, done = sent < 0 ? 0 : sent;
        if (done < size) write_fully(CHANNEL, (char *)parts[index].iov_base + done, size - done);
        sent -= size;
    }
}
