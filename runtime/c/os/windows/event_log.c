// syslog() on the event log.
#include "win32.h"

#include <stdarg.h>
#include <stdio.h>
#include <syslog.h>

enum { LEVEL_MASK = 7, LEVEL_ERROR = 3, LEVEL_WARNING = 4, LONGEST_MESSAGE = 30000 };

static HANDLE source;

void windows_closelog(void) {
    if (source) DeregisterEventSource(source);
    source = NULL;
}

void windows_openlog(const char *name, UNUSED int flags, UNUSED int facility) {
    windows_closelog();
    wchar_t *wide = wide_from(name, -1);
    source = RegisterEventSourceW(NULL, wide);
    free(wide);
}

void windows_syslog(int priority, const char *format, ...) {
    static char message[LONGEST_MESSAGE];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    if (!source) windows_openlog("php", 0, 0);
    int level = priority & LEVEL_MASK;
    WORD type = level <= LEVEL_ERROR     ? EVENTLOG_ERROR_TYPE
                : level == LEVEL_WARNING ? EVENTLOG_WARNING_TYPE
                                         : EVENTLOG_INFORMATION_TYPE;
    wchar_t *wide = wide_from(message, -1);
    ReportEventW(source, type, level, 0, NULL, 1, 0, (const wchar_t *[]){wide}, NULL);
    free(wide);
}
