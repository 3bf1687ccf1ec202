// Priorities, processors and namespaces.
#include "../streams/stream.h"

#include <sched.h>
#include <sys/resource.h>

// A priority may be -1.
Value php___priority(int64_t mode, int64_t id) {
    errno = 0;
    int priority = getpriority(mode, id);
    return errno == 0 || note_outcome(priority) ? int_value(priority) : FALSE_VALUE;
}

bool php___set_priority(int64_t mode, int64_t id, int64_t priority) {
    return succeeded(setpriority(mode, id, priority));
}

#ifdef __linux__
int64_t php_pcntl_getcpu(void) { return sched_getcpu(); }
bool php___unshare(int64_t flags) { return succeeded(unshare(flags)); }

Value php___processors(int64_t process) {
    cpu_set_t set;
    if (!note_outcome(sched_getaffinity(process, sizeof set, &set))) return FALSE_VALUE;
    Array *ids = array_new(0);
    for (int id = 0; id < CPU_SETSIZE; id++)
        if (CPU_ISSET(id, &set)) array_push(ids, int_value(id));
    return array_value(ids);
}

bool php___set_processors(int64_t process, Array *ids) {
    cpu_set_t set;
    CPU_ZERO(&set);
    ARRAY_EACH(ids, position) CPU_SET(value_to_int(array_value_at(ids, position)), &set);
    return succeeded(sched_setaffinity(process, sizeof set, &set));
}
#else
static bool refuse(void) {
    throw_error(&class_Error, "%s() needs Linux", current_builtin_name());
    return false;
}

int64_t php_pcntl_getcpu(void) { return refuse(); }
bool php___unshare(int64_t flags) { return (void)flags, refuse(); }
Value php___processors(int64_t process) { return (void)process, bool_value(refuse()); }
bool php___set_processors(int64_t process, Array *ids) { return (void)process, (void)ids, refuse(); }
#endif
