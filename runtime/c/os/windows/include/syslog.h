#pragma once

#include <posix_names.h>

// As in PHP, messages go to the event log.
POSIX(void, openlog, (const char *source, int flags, int facility));
POSIX(void, syslog, (int priority, const char *format, ...));
POSIX(void, closelog, (void));
