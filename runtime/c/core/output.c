// Output to stdout, stderr and regular files. PHP makes a system call for each write. We gather a run of them into
// batches, unnoticeably:
//
// - A run goes to one descriptor. It ends with `output_flush`, which comes before anything else that the world can see.
// - The first writes of a run go out at once, so a destination that is closed or full fails where it does in PHP.
// - A timer sends the batch while the program computes.
// - A batch holds whole writes, and no more than its destination takes in one piece.
#include "../os/signals.h"
#include "../os/timers.h"
#include "process.h"

#include <errno.h>
#include <string.h>

enum { DIRECT_WRITES = 8, TICK_MILLISECONDS = 20 };

void (*output_hook)(const char *bytes, int64_t length);
bool output_started, output_ignores_abort;
int64_t output_run_length, connection_status;

static char batch[1 << 16];
static int run_descriptor = OS_STDOUT;
static Destination destination;
static int64_t direct_writes = DIRECT_WRITES;
static bool is_batching, is_batching_refused, is_run_direct;

// The timer may come between any two instructions. It only ever advances `sent`, and the program `used`.
static volatile int64_t used, sent, capacity; // no capacity sends the next write to `gather_slowly`
static volatile int batch_error;
static volatile bool is_sending, holds_echo;

static void send_batch(void) {
    int64_t length = used - sent;
    if (!batch_error && write_fully(run_descriptor, batch + sent, length) < length) batch_error = errno;
    if (!batch_error) holds_echo = false;
    sent += length;
}

static void on_tick(void) {
    if (is_sending) return;
    is_sending = true;
    bool has_paused = sent == used;
    send_batch();
    if (has_paused || batch_error) capacity = 0;
    is_sending = false;
}

void output_rescue(void) {
    if (sent < used && os_can_write_now(run_descriptor)) on_tick();
}

// As in PHP, a program whose output has nowhere to go stops with status 255.
static COLD void abort_connection(void) {
    if (connection_status & CONNECTION_ABORTED) return;
    connection_status |= CONNECTION_ABORTED;
    output_never_batch();
    exit_status = 255;
    if (!output_ignores_abort) program_finish();
}

static void empty_batch(void) {
    is_sending = true;
    send_batch();
    used = sent = 0;
    is_sending = false;
}

void output_flush(void) {
    if (is_batching) direct_writes = output_run_length > direct_writes + DIRECT_WRITES ? 1 : DIRECT_WRITES;
    output_run_length = 0;
    is_run_direct = is_batching_refused;
    if (!is_batching) return;
    int saved = errno;
    empty_batch();
    os_ticker_stop();
    // What fwrite() puts into a pipe is lost in PHP too, if the reader leaves before reading it.
    int loss = holds_echo || batch_error != EPIPE ? batch_error : 0;
    is_batching = false;
    holds_echo = false;
    capacity = batch_error = 0;
    errno = saved;
    if (!loss) return;
    if (run_descriptor == OS_STDOUT) return abort_connection();
    // The program was told that the file has these bytes, so it must not go on.
    if (run_descriptor != OS_STDERR || destination.file)
        raise_fatal("Write to a file failed with errno=%d %s", loss, strerror(loss));
}

void output_flush_file(uint64_t inode) {
    if (inode == destination.file) output_flush();
}

void output_never_batch(void) {
    is_batching_refused = true;
    output_flush();
}

static void start_batching(void) {
    destination = os_destination(run_descriptor);
    is_batching = destination.batch_limit && os_ticker_start(TICK_MILLISECONDS, on_tick);
    is_run_direct = !is_batching;
    if (!is_batching) return;
    os_watch_termination(output_rescue);
    capacity = destination.batch_limit < (int64_t)sizeof batch ? destination.batch_limit : (int64_t)sizeof batch;
}

INLINED bool gather(int descriptor, const char *bytes, int64_t length) {
    int64_t start = used;
    if (unlikely(length > capacity - start || descriptor != run_descriptor)) return false;
    memcpy(batch + start, bytes, length);
    __atomic_signal_fence(__ATOMIC_RELEASE);
    used = start + length;
    output_run_length++;
    return true;
}

// Sends the batch, and starts the next if the run goes on. False if the write must go out by itself.
static COLD bool gather_slowly(int descriptor, const char *bytes, int64_t length) {
    if (descriptor != run_descriptor) {
        output_flush();
        run_descriptor = descriptor;
    } else if (is_batching) {
        empty_batch();
        bool may_fill_disk = destination.file && !os_destination(descriptor).batch_limit;
        if (!capacity || batch_error || may_fill_disk) output_flush();
    } else if (output_run_length >= direct_writes && !is_run_direct) {
        start_batching();
    }
    return is_batching && gather(descriptor, bytes, length);
}

static int64_t write_now(const char *bytes, int64_t length) {
    int64_t written = write_fully(run_descriptor, bytes, length);
    output_run_length += written == length;
    return written;
}

static Location output_start;

static COLD void note_start(void) {
    output_started = true;
    output_start = current_location();
}

String *php___output_start_file(void) {
    return string_retain(output_start.file ? op_file_path(output_start.file) : LITERAL(""));
}
int64_t php___output_start_line(void) { return output_start.line; }

static COLD void echo_slowly(const char *bytes, int64_t length) {
    if (gather_slowly(OS_STDOUT, bytes, length)) holds_echo = true;
    else if (!(connection_status & CONNECTION_ABORTED) && write_now(bytes, length) < length) abort_connection();
}

void output_write_direct(const char *bytes, int64_t length) {
    if (unlikely(!output_started) && length > 0) note_start();
    if (unlikely(!gather(OS_STDOUT, bytes, length))) return echo_slowly(bytes, length);
    holds_echo = true;
}

int64_t output_write_to(int descriptor, const char *bytes, int64_t length) {
    if (gather(descriptor, bytes, length) || gather_slowly(descriptor, bytes, length)) return length;
    return write_now(bytes, length) ?: -1;
}

void output_write(const char *bytes, int64_t length) {
    if (unlikely(output_hook)) output_hook(bytes, length);
    else output_write_direct(bytes, length);
}

// A signal may have come during a long call of a builtin, and its handler speaks first.
void op_echo_string(String *text, const Site *site) {
    current_site = site;
    if (unlikely(interrupt_is_pending) && !interrupt_handle(site)) return;
    output_write(text->data, text->length);
}

void op_echo(Value value, const Site *site) {
    if (likely(value.tag == TAG_STRING)) return op_echo_string(as_string(value), site);
    current_site = site;
    String *text = value_to_string(value);
    // PHP prints NAN and Array even if the handler of the warning throws.
    if (!pending_exception || value.tag != TAG_OBJECT) op_echo_string(text, site);
    string_release(text);
}
