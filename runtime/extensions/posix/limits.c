// Limits, parameters of the system, and groups.
#include "../streams/stream.h"

#include <fcntl.h>
#include <grp.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/times.h>
#include <sys/types.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/sysmacros.h>
#endif

static Value limit_value(rlim_t limit) {
    return limit == RLIM_INFINITY ? string_value(string_from_c("unlimited")) : int_value(limit);
}

static rlim_t limit_of(int64_t number) { return number == -1 ? RLIM_INFINITY : (rlim_t)number; }

Value php___resource_limit(int64_t resource) {
    struct rlimit limit;
    if (!note_outcome(getrlimit(resource, &limit))) return FALSE_VALUE;
    return array_value(op_array_from_list((Value[]){limit_value(limit.rlim_cur), limit_value(limit.rlim_max)}, 2));
}

bool php___set_resource_limit(int64_t resource, int64_t soft, int64_t hard) {
    return succeeded(setrlimit(resource, &(struct rlimit){limit_of(soft), limit_of(hard)}));
}

Value php_posix_times(void) {
    struct tms spent;
    Array *result = array_new_hash(8);
    array_set_string(result, LITERAL("ticks"), int_value(times(&spent)));
    array_set_string(result, LITERAL("utime"), int_value(spent.tms_utime));
    array_set_string(result, LITERAL("stime"), int_value(spent.tms_stime));
    array_set_string(result, LITERAL("cutime"), int_value(spent.tms_cutime));
    array_set_string(result, LITERAL("cstime"), int_value(spent.tms_cstime));
    return array_value(result);
}

int64_t php_posix_sysconf(int64_t name) { return sysconf(name); }

// Without an error, -1 means that there is no limit.
Value php___path_limit(String *path, int64_t descriptor, int64_t name) {
    errno = 0;
    int64_t limit = path->length > 0 ? pathconf(path->data, name) : fpathconf(descriptor, name);
    return errno == 0 || note_outcome(limit) ? int_value(limit) : FALSE_VALUE;
}

bool php___effective_access(String *path, int64_t mode) {
    return succeeded(faccessat(AT_FDCWD, path->data, mode, AT_EACCESS));
}

bool php___make_node(String *path, int64_t mode, int64_t major_number, int64_t minor_number) {
    return changed(mknod(path->data, mode, makedev(major_number, minor_number)));
}

Value php_posix_getgroups(void) {
    int count = getgroups(0, NULL);
    gid_t groups[count + 1];
    if (!note_outcome(count = getgroups(count, groups))) return FALSE_VALUE;
    Array *list = array_new(count);
    for (int index = 0; index < count; index++) array_push(list, int_value(groups[index]));
    return array_value(list);
}

bool php___set_groups(Array *list) {
    gid_t groups[list->count], count = 0;
    ARRAY_EACH(list, position) groups[count++] = array_value_at(list, position).bits;
    return succeeded(setgroups(count, groups));
}

// glibc's getlogin() loads shared libraries, which a static executable cannot.
Value php___login_name(void) {
#ifdef __linux__
    return FALSE_VALUE;
#else
    const char *name = getlogin();
    return name ? string_value(string_from_c(name)) : FALSE_VALUE;
#endif
}
