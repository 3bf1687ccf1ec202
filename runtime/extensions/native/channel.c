// Carries messages between a program and the Node process that started it; runtime/js/child.ts is the other end.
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
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <unistd.h>

// NODE_STDERR starts as the socket for the program's stderr, and then changes places with it.
enum { CHANNEL = 3, LIFELINE, CAPTURED_STDOUT, NODE_STDERR };
enum { SECONDS_TO_FINISH = 5, LINGER_ROUNDS = 200, LONGEST_PAUSE = 256 };
enum { IDLE_MILLISECONDS = 1000, BLOCK_MICROSECONDS = 1000 };

#define CAPTURE_FLAG 0x80000000u

static Callback server;
static volatile sig_atomic_t is_idle, is_orphaned;
static bool is_forked, is_closed, is_capturing, has_turn;

static bool is_readable(int descriptor) { return poll(&(struct pollfd){.fd = descriptor, .events = POLLIN}, 1, 0) > 0; }

// With the parent gone, a call in progress has nobody to answer. An idle program ends in order: in its own time if the
// parent said goodbye, and otherwise within a limit.
static void check_lifeline(int number) {
    (void)number;
    int saved = errno;
    if (!is_orphaned && is_readable(LIFELINE)) {
        if (!is_idle) {
            kill(-getpid(), SIGHUP); // for the programs that it has started too
            _exit(128 + SIGHUP);
        }
        is_orphaned = true;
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
    if (is_forked) return;
    is_forked = is_closed = true;
    signal(SIGIO, SIG_DFL);
    for (int descriptor = CHANNEL; descriptor <= NODE_STDERR; descriptor++) close(descriptor);
}

static void capture_stdout(bool is_wanted) {
    if (is_wanted == is_capturing) return;
    is_capturing = is_wanted;
    output_flush();
    dup2(is_wanted ? CAPTURED_STDOUT : NODE_STDERR, STDOUT_FILENO);
}

// For a synchronous call. Here the channel is Node's own end, which is to wait for data, but only briefly.
static _Noreturn void make_parent_block(void) {
    struct timeval limit = {.tv_usec = BLOCK_MICROSECONDS};
    bool is_limited = setsockopt(CHANNEL, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit) == 0 &&
                      setsockopt(CHANNEL, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit) == 0;
    _exit(is_limited ? fcntl(CHANNEL, F_SETFL, 0) : 1);
}

static void serve(void) {
    if (!is_forked) value_discard(op_call_array(server.callee, array_new(0), NULL));
}

bool php___channel_open(void) {
    const char *request = getenv("PHP_NATIVE_CALLS");
    if (!request) return false;
    if (!strcmp(request, "block")) make_parent_block();
    dup2(NODE_STDERR, STDERR_FILENO);
    dup2(STDOUT_FILENO, NODE_STDERR);
    // Programs that this one starts get neither the descriptors nor the request to use them.
    for (int descriptor = CHANNEL; descriptor <= NODE_STDERR; descriptor++) fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    int sockets[] = {CHANNEL, CAPTURED_STDOUT, STDERR_FILENO};
    for (int index = 0; index < 3; index++) fcntl(sockets[index], F_SETFL, 0);
    capture_stdout(!strcmp(request, "capture"));
    unsetenv("PHP_NATIVE_CALLS");
    pthread_atfork(NULL, NULL, leave_channel);
    sigaction(SIGIO, &(struct sigaction){.sa_handler = check_lifeline, .sa_flags = SA_RESTART}, NULL);
    fcntl(LIFELINE, F_SETOWN, getpid());
    fcntl(LIFELINE, F_SETFL, O_ASYNC | O_NONBLOCK);
    check_lifeline(SIGIO);
    return true;
}

void php___channel_serve_later(Object *answerer) {
    server = callback_keep(object_value(answerer));
    entry_finished_hook = serve;
}

bool php___channel_is_forked(void) { return is_forked; }
bool php___channel_has_turn(void) { return has_turn && !is_closed; }

void php___channel_fail(String *message) {
    is_closed = true;
    raise_fatal("%s", message->data);
}

void php___channel_set_idle(bool is_now_idle) { is_idle = is_now_idle; }

// Reads until there are at least `wanted` bytes; false at the end.
static bool fill(char *buffer, int64_t *filled, int64_t wanted, int64_t capacity) {
    while (*filled < wanted) {
        // Node writes what fits, and the rest when it is asked.
        if (*filled > 0 && !is_readable(CHANNEL) && write(LIFELINE, "", 1) < 0 && errno == EPIPE) return false;
        ssize_t count = read(CHANNEL, buffer + *filled, capacity - *filled);
        if (count > 0) *filled += count;
        else if (count == 0 || errno != EINTR) return false;
    }
    return true;
}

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

static void await_message(void) {
    if (!linger() && !poll(&(struct pollfd){.fd = CHANNEL, .events = POLLIN}, 1, IDLE_MILLISECONDS)) heap_rest();
}

// The sides take turns, so reading ahead cannot take part of the next message. An empty one asks the program to end.
static String *read_message(void) {
    char start[4096];
    uint32_t length;
    int64_t filled = 0;
    await_message();
    if (!fill(start, &filled, sizeof length, sizeof start)) return NULL;
    memcpy(&length, start, sizeof length);
    if (!is_orphaned) capture_stdout(length & CAPTURE_FLAG);
    length &= ~CAPTURE_FLAG;
    if (length == 0) return NULL;
    if (filled - sizeof length > length) raise_fatal("The message from JavaScript arrived damaged");
    String *message = string_allocate(length);
    // Counted from the header, which stands for bytes that are never written.
    char *base = message->data - sizeof length;
    memcpy(message->data, start + sizeof length, filled - sizeof length);
    if (fill(base, &filled, length + sizeof length, length + sizeof length) && !is_orphaned) return message;
    string_release(message);
    return NULL;
}

Value php___channel_receive(void) {
    String *message = is_closed ? NULL : read_message();
    has_turn = true;
    if (message) return string_value(message);
    is_closed = true;
    return NULL_VALUE;
}

void php___channel_send(String *message, String *trailer) {
    if (is_closed) return;
    has_turn = false;
    output_flush();
    uint32_t length = message->length + trailer->length;
    struct iovec parts[] = {
        {&length, sizeof length}, {message->data, message->length}, {trailer->data, trailer->length}};
    int64_t sent = writev(CHANNEL, parts, 3);
    for (int index = 0; index < 3; index++) {
        int64_t size = parts[index].iov_len, done = sent < 0 ? 0 : sent;
        if (done < size) write_fully(CHANNEL, (char *)parts[index].iov_base + done, size - done);
        sent -= size;
    }
}
