// Clocks, sleeping, the environment and facts about the machine.
#define _GNU_SOURCE
#include "core/memory.h"
#include "core/process.h"
#include "usage.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

static int64_t read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

int64_t php___microseconds(void) { return read_clock(CLOCK_REALTIME) / 1000; }
int64_t php___monotonic_nanoseconds(void) { return read_clock(CLOCK_MONOTONIC); }

// The nanoseconds that were left when a signal came, or zero.
int64_t php___sleep(int64_t seconds, int64_t nanoseconds) {
    struct timespec left = {0};
    output_flush();
    if (seconds || nanoseconds >= RESTFUL_MILLISECONDS * 1000000) heap_rest();
    bool was_interrupted = nanosleep(&(struct timespec){seconds, nanoseconds}, &left) && errno == EINTR;
    if (signal_hook) signal_hook();
    return was_interrupted ? left.tv_sec * 1000000000LL + left.tv_nsec : 0;
}

Value php_getenv(Value name, bool local_only) {
    (void)local_only; // only a web server has another environment
    if (name.tag == TAG_NULL) return array_value(environment_array());
    const char *value = getenv(as_string(name)->data);
    return value ? string_value(string_from_c(value)) : FALSE_VALUE;
}

bool php_putenv(String *assignment) {
    if (!assignment->length || assignment->data[0] == '=') {
        throw_argument_error(&class_ValueError, 1, "must have a valid syntax");
        return false;
    }
    const char *equals = strchr(assignment->data, '=');
    if (!equals) return !unsetenv(assignment->data);
    String *name = string_new(assignment->data, equals - assignment->data);
    bool is_set = !setenv(name->data, equals + 1, true);
    string_release(name);
    return is_set;
}

Array *php___uname(void) {
    struct utsname system;
    uname(&system);
    const char *fields[] = {system.sysname, system.nodename, system.release, system.version, system.machine};
    Array *list = array_new(5);
    for (int index = 0; index < 5; index++) array_push(list, string_value(string_from_c(fields[index])));
    return list;
}

String *php___os_name(void) {
#ifdef __APPLE__
    return string_from_c("Darwin");
#else
    return string_from_c("Linux");
#endif
}

String *php___executable_path(void) { return string_retain(executable_path()); }
int64_t php___process_id(void) { return getpid(); }
int64_t php_connection_status(void) { return connection_status; }
bool php___output_started(void) { return output_started; }

Value php_sys_getloadavg(void) {
    double loads[3];
    if (getloadavg(loads, 3) < 0) return FALSE_VALUE;
    Array *list = array_new(3);
    for (int index = 0; index < 3; index++) array_push(list, float_value(loads[index]));
    return array_value(list);
}

Array *usage_table(const struct rusage *usage) {
    Array *table = array_new_hash(17);
#define REPORT(field) array_set_string(table, LITERAL(#field), int_value(usage->field))
    REPORT(ru_oublock), REPORT(ru_inblock), REPORT(ru_msgsnd), REPORT(ru_msgrcv), REPORT(ru_maxrss), REPORT(ru_ixrss);
    REPORT(ru_idrss), REPORT(ru_minflt), REPORT(ru_majflt), REPORT(ru_nsignals), REPORT(ru_nvcsw), REPORT(ru_nivcsw);
    REPORT(ru_nswap), REPORT(ru_utime.tv_usec), REPORT(ru_utime.tv_sec), REPORT(ru_stime.tv_usec),
        REPORT(ru_stime.tv_sec);
    return table;
}

Value php_getrusage(int64_t mode) {
    struct rusage usage;
    return getrusage(mode == 1 ? RUSAGE_CHILDREN : RUSAGE_SELF, &usage) ? FALSE_VALUE
                                                                        : array_value(usage_table(&usage));
}
