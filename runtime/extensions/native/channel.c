// Carries messages between a program and the Node process that started it; runtime/js/child.ts is the other end.
#include "../core/callback.h"
#include "parent.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CAPTURE_FLAG 0x80000000u

ChannelState channel_state;

static Callback server;
static bool is_capturing, has_turn;

static void capture_stdout(bool is_wanted) {
    if (is_wanted == is_capturing) return;
    is_capturing = is_wanted;
    output_flush();
    parent_redirect(is_wanted ? CAPTURED_STDOUT : NODE_STDERR, STDOUT_FILENO);
}

static void serve(void) {
    if (!channel_state.is_forked) value_discard(op_call_array(server.callee, array_new(0), NULL));
}

bool php___channel_open(void) {
    const char *request = getenv("PHP_NATIVE_CALLS");
    if (!request) return false;
    parent_attach(request);
    parent_redirect(NODE_STDERR, STDERR_FILENO);
    parent_redirect(STDOUT_FILENO, NODE_STDERR);
    capture_stdout(!strcmp(request, "capture"));
    unsetenv("PHP_NATIVE_CALLS");
    parent_watch();
    return true;
}

void php___channel_serve_later(Object *answerer) {
    server = callback_keep(object_value(answerer));
    entry_finished_hook = serve;
}

bool php___channel_is_forked(void) { return channel_state.is_forked; }
bool php___channel_has_turn(void) { return has_turn && !channel_state.is_closed; }

void php___channel_fail(String *message) {
    channel_state.is_closed = true;
    raise_fatal("%s", message->data);
}

void php___channel_set_idle(bool is_now_idle) { channel_state.is_idle = is_now_idle; }

// Reads until there are at least `wanted` bytes; false at the end.
static bool fill(char *buffer, int64_t *filled, int64_t wanted, int64_t capacity) {
    while (*filled < wanted) {
        if (*filled > 0 && !parent_ask_for_more()) return false;
        ssize_t count = read(CHANNEL, buffer + *filled, capacity - *filled);
        if (count > 0) *filled += count;
        else if (count == 0 || errno != EINTR) return false;
    }
    return true;
}

// The sides take turns, so reading ahead cannot take part of the next message. An empty one asks the program to end.
static String *read_message(void) {
    char start[4096];
    uint32_t length;
    int64_t filled = 0;
    parent_await_message();
    if (!fill(start, &filled, sizeof length, sizeof start)) return NULL;
    memcpy(&length, start, sizeof length);
    if (!channel_state.is_orphaned) capture_stdout(length & CAPTURE_FLAG);
    length &= ~CAPTURE_FLAG;
    if (length == 0) return NULL;
    if (filled - sizeof length > length) raise_fatal("The message from JavaScript arrived damaged");
    String *message = string_allocate(length);
    // Counted from the header, which stands for bytes that are never written.
    char *base = message->data - sizeof length;
    memcpy(message->data, start + sizeof length, filled - sizeof length);
    if (fill(base, &filled, length + sizeof length, length + sizeof length) && !channel_state.is_orphaned)
        return message;
    string_release(message);
    return NULL;
}

Value php___channel_receive(void) {
    String *message = channel_state.is_closed ? NULL : read_message();
    has_turn = true;
    if (message) return string_value(message);
    channel_state.is_closed = true;
    return NULL_VALUE;
}

void php___channel_send(String *message, String *trailer) {
    if (channel_state.is_closed) return;
    has_turn = false;
    output_flush();
    parent_send(message->length + trailer->length, message, trailer);
}
