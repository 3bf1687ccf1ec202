// Standard output. It is gathered in one buffer, and handed over before anything else can write or the program waits.
#include "process.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

void (*output_hook)(const char *bytes, int64_t length);
bool output_started;

static char buffer[1 << 16];
static int64_t used, capacity; // the capacity stays zero for a terminal
static bool is_broken;

int64_t write_fully(int descriptor, const char *bytes, int64_t length) {
    int64_t done = 0;
    while (done < length) {
        ssize_t written = write(descriptor, bytes + done, length - done);
        if (written >= 0) done += written;
        else if (errno == EAGAIN) poll(&(struct pollfd){descriptor, POLLOUT, 0}, 1, -1);
        else if (errno != EINTR) break;
    }
    return done;
}

// As in PHP, a program whose output has nowhere to go stops with status 255.
static void hand_over(const char *bytes, int64_t length) {
    if (is_broken || write_fully(STDOUT_FILENO, bytes, length) == length) return;
    is_broken = true;
    exit_status = 255;
    program_finish();
}

void output_flush(void) {
    int64_t length = used;
    used = 0;
    if (length) hand_over(buffer, length);
}

static void flush_and_stop(int number) {
    if (used && poll(&(struct pollfd){STDOUT_FILENO, POLLOUT, 0}, 1, 0) > 0) write_fully(STDOUT_FILENO, buffer, used);
    raise(number);
}

static void flush_on_signal(int number) {
    struct sigaction action;
    if (sigaction(number, NULL, &action) || action.sa_handler != SIG_DFL) return;
    sigaction(number, &(struct sigaction){.sa_handler = flush_and_stop, .sa_flags = SA_RESETHAND | SA_NODEFER}, NULL);
}

static COLD void write_overflow(const char *bytes, int64_t length) {
    if (!output_started) {
        output_started = true;
        if (!isatty(STDOUT_FILENO)) {
            capacity = sizeof buffer;
            flush_on_signal(SIGINT);
            flush_on_signal(SIGTERM);
        }
    }
    output_flush();
    if (length > capacity) return hand_over(bytes, length);
    memcpy(buffer, bytes, length);
    used = length;
}

void output_write_direct(const char *bytes, int64_t length) {
    if (unlikely(length > capacity - used)) return write_overflow(bytes, length);
    memcpy(buffer + used, bytes, length);
    used += length;
}

void output_write(const char *bytes, int64_t length) {
    if (unlikely(output_hook)) output_hook(bytes, length);
    else output_write_direct(bytes, length);
}

void op_echo_string(String *text, const Site *site) {
    current_site = site;
    output_write(text->data, text->length);
}

void op_echo(Value value, const Site *site) {
    current_site = site;
    if (likely(value.tag == TAG_STRING)) return output_write(as_string(value)->data, as_string(value)->length);
    String *text = value_to_string(value);
    output_write(text->data, text->length);
    string_release(text);
}
