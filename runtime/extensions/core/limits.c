// The limits on time and memory that a program sets for itself.
#include "core/memory.h"
#include "core/process.h"
#include "os/timers.h"

#include <stdlib.h>

enum { GRACE_SECONDS = 2, LONGEST_LIMIT = 999999999, CHUNK_BYTES = 2 << 20 };

static int64_t limit_seconds;
static volatile bool has_expired;
static String *termination_message;

// As in PHP, a program that does not come to a poll in time is ended on the spot.
static void on_expiry(void) {
    if (has_expired) {
        output_rescue();
        write_fully(OS_STDERR, termination_message->data, termination_message->length);
        _Exit(124);
    }
    has_expired = true;
    interrupt_is_pending = true;
    os_processor_timer_set(GRACE_SECONDS, on_expiry);
}

static void stop_if_expired(void) {
    if (!has_expired) return;
    has_expired = false;
    connection_status |= CONNECTION_TIMEOUT;
    raise_fatal("Maximum execution time of %lld second%s exceeded", (long long)limit_seconds,
                limit_seconds == 1 ? "" : "s");
}

void time_limit_set(int64_t seconds) {
    os_processor_timer_set(0, on_expiry);
    has_expired = false;
    if (seconds <= 0 || seconds > LONGEST_LIMIT) return;
    limit_seconds = seconds;
    if (termination_message) string_release(termination_message);
    termination_message =
        string_printf("\nFatal error: Maximum execution time of %lld+%d seconds exceeded (terminated)\n",
                      (long long)seconds, GRACE_SECONDS);
    time_limit_hook = stop_if_expired;
    os_processor_timer_set(seconds, on_expiry);
}

// PHP counts the whole chunks that it has taken.
bool php___may_limit_memory(int64_t bytes) {
    int64_t usage = bytes < 0 ? 0 : (heap_usage() / CHUNK_BYTES + 1) * CHUNK_BYTES;
    if (bytes < 0 || bytes >= usage) return true;
    raise_error(E_WARNING, "Failed to set memory limit to %lld bytes (Current memory usage is %lld bytes)",
                (long long)bytes, (long long)usage);
    return false;
}
