// Carries messages between a WebAssembly module and the JavaScript that runs it; runtime/js/wasm/instance.ts is the
// other end. Only WASI is imported, so any host can still run the module as a command.
#include "../../core/callback.h"
#include "core/process.h"

#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/uio.h>
#include <unistd.h>

enum { CHANNEL = 1 << 20 };

static Callback server;
static bool is_closed, has_turn;

bool php___channel_open(void) { return getenv("PHP_NATIVE_CALLS") && unsetenv("PHP_NATIVE_CALLS") == 0; }

// JavaScript cannot run while the program does, so it answers this by an exception that leaves `_start`.
static void give_way(void) {
    output_flush();
    (void)read(CHANNEL, &(char){0}, 1);
}

void php___channel_serve_later(Object *answerer) {
    server = callback_keep(object_value(answerer));
    entry_finished_hook = give_way;
}

__attribute__((export_name("php_native_finish"))) void finish_program(void) {
    is_closed = true;
    program_end();
}

__attribute__((export_name("php_native_answer"))) void answer_call(void) {
    value_discard(op_call_array(server.callee, array_new(0), NULL));
    if (pending_exception) finish_program();
}

bool php___channel_is_forked(void) { return false; }
bool php___channel_has_turn(void) { return has_turn && !is_closed; }

void php___channel_fail(String *message) {
    is_closed = true;
    raise_fatal("%s", message->data);
}

void php___channel_set_idle(bool is_idle) { (void)is_idle; }

// Null once the call of this entry is answered.
Value php___channel_receive(void) {
    if (is_closed) return NULL_VALUE;
    uint32_t length;
    ssize_t count;
    // JavaScript suspends the module there, until a callback's promise has settled.
    while ((count = read(CHANNEL, &length, sizeof length)) < 0 && errno == EAGAIN) sched_yield();
    if (count <= 0) return NULL_VALUE;
    String *message = string_allocate(length);
    has_turn = read(CHANNEL, message->data, length) > 0;
    return string_value(message);
}

void php___channel_send(String *message, String *trailer) {
    if (is_closed) return;
    has_turn = false;
    output_flush();
    (void)writev(CHANNEL, (struct iovec[]){{message->data, message->length}, {trailer->data, trailer->length}}, 2);
}
