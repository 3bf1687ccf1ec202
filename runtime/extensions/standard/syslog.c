// The system's log.
#include "php.h"

#include <syslog.h>

// The C library keeps a pointer to it.
static String *kept_prefix;

void php___open_log(String *prefix, int64_t flags, int64_t facility) {
    openlog(string_retain(prefix)->data, flags, facility);
    if (kept_prefix) string_release(kept_prefix);
    kept_prefix = prefix;
}

void php___write_log(int64_t priority, String *line) {
    output_flush();
    syslog(priority, "%s", line->data);
}

void php___close_log(void) { closelog(); }
