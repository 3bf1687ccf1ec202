// The descriptors on which a bundle calls a program's exports; runtime/js/child.ts is the other end.
#define _GNU_SOURCE
#include "../core/callback.h"
#include "core/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

enum { CHANNEL = 3, LIFELINE = 4, SECONDS_TO_FINISH = 5, LINGER_ROUNDS = 200, IDLE_MILLISECONDS = 1000 };

static Callback server;
static volatile sig_atomic_t is_idle;
static bool is_forked;

// With the parent gone, a call in progress has nobody to answer. An idle program ends in order: in its own time if the
// parent said goodbye, and otherwise within a limit.
static void check_lifeline(int number) {
    (void)number;
    int saved = errno;
    if (poll(&(struct pollfd){.fd = LIFELINE, .events = POLLIN}, 1, 0) > 0) {
        if (!is_idle) {
            kill(-getpid(), SIGHUP); // for the programs that it has started too
            _exit(128 + SIGHUP);
        }
        fcntl(LIFELINE, F_SETFL, 0);
        dup2(STDOUT_FILENO, STDERR_FILENO);
        if (read(LIFELINE, &(char){0}, 1) != 1) {
            signal(SIGALRM, SIG_DFL);
            alarm(SECONDS_TO_FINISH);
        }
    }
    errno = saved;
}

// A copy of the process must neither answer calls nor keep the channel open.
static void leave_channel(void) {
    if (is_forked) return;
    is_forked = true;
    signal(SIGIO, SIG_DFL);
    close(CHANNEL);
    close(LIFELINE);
}

static void serve(void) {
    if (!is_forked) value_discard(op_call_array(server.callee, array_new(0), NULL));
}

void php___channel_open(Object *answerer) {
    if (!getenv("PHP_NATIVE_CALLS")) return;
    // Programs that this one starts get neither the descriptors nor the request to use them.
    unsetenv("PHP_NATIVE_CALLS");
    fcntl(CHANNEL, F_SETFD, FD_CLOEXEC);
    fcntl(LIFELINE, F_SETFD, FD_CLOEXEC);
    pthread_atfork(NULL, NULL, leave_channel);
    fcntl(CHANNEL, F_SETFL, 0);
    sigaction(SIGIO, &(struct sigaction){.sa_handler = check_lifeline, .sa_flags = SA_RESTART}, NULL);
    fcntl(LIFELINE, F_SETOWN, getpid());
    fcntl(LIFELINE, F_SETFL, O_ASYNC);
    check_lifeline(SIGIO);
    server = callback_keep(object_value(answerer));
    entry_finished_hook = serve;
}

bool php___channel_is_forked(void) { return is_forked; }

// Reads until there are at least `wanted` bytes; false at the end.
static bool fill(char *buffer, int64_t *filled, int64_t wanted, int64_t capacity) {
    while (*filled < wanted) {
        ssize_t count = read(CHANNEL, buffer + *filled, capacity - *filled);
        if (count > 0) *filled += count;
        else if (count == 0 || errno != EINTR) return false;
    }
    return true;
}

// The next call often comes sooner than a sleeping process could be woken.
static void linger(void) {
    for (int round = 0; round < LINGER_ROUNDS; round++) {
        if (poll(&(struct pollfd){.fd = CHANNEL, .events = POLLIN}, 1, 0) != 0) return;
        sched_yield();
    }
    if (!poll(&(struct pollfd){.fd = CHANNEL, .events = POLLIN}, 1, IDLE_MILLISECONDS)) heap_rest();
}

// No message is sent before the last is answered, so reading ahead cannot take part of the next one.
Value php___channel_receive(void) {
    char start[4096];
    uint32_t length;
    int64_t filled = 0;
    linger();
    if (!fill(start, &filled, sizeof length, sizeof start)) return NULL_VALUE;
    is_idle = false;
    memcpy(&length, start, sizeof length);
    filled -= sizeof length;
    if (filled > length) raise_fatal("The call from JavaScript arrived damaged");
    String *message = string_allocate(length);
    memcpy(message->data, start + sizeof length, filled);
    if (fill(message->data, &filled, length, length)) return string_value(message);
    string_release(message);
    return NULL_VALUE;
}

void php___channel_send(String *message) {
    if (message->length > UINT32_MAX) raise_fatal("A result of 4 GB or more cannot be returned to JavaScript");
    output_flush();
    is_idle = true;
    uint32_t length = message->length;
    struct iovec parts[] = {{&length, sizeof length}, {message->data, length}};
    int64_t sent = writev(CHANNEL, parts, 2);
    for (int index = 0; index < 2; index++) {
        int64_t size = parts[index].iov_len, done = sent < 0 ? 0 : sent;
        if (done < size) write_fully(CHANNEL, (char *)parts[index].iov_base + done, size - done);
        sent -= size;
    }
}

String *php___channel_float_bytes(double number) { return string_new((char *)&number, sizeof number); }

double php___channel_float(String *bytes) {
    double number;
    memcpy(&number, bytes->data, sizeof number);
    return number;
}
