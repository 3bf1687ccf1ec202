// Starting and waiting for other processes, and who this one is.
#define _GNU_SOURCE
#include "../core/usage.h"
#include "../streams/stream.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

// macOS 26 deprecates the old name, and is the first to have POSIX's.
#if defined(__APPLE__) && __MAC_OS_X_VERSION_MIN_REQUIRED >= 260000
#define posix_spawn_file_actions_addchdir_np posix_spawn_file_actions_addchdir
#endif

static char **c_strings(Array *list) {
    char **strings = heap_allocate((list->count + 1) * sizeof *strings), **next = strings;
    ARRAY_EACH(list, position) *next++ = as_string(array_value_at(list, position))->data;
    *next = NULL;
    return strings;
}

// Given a folder and a relative path, macOS starts the program and yet reports that there is none.
static String *program_path(String *name, Value folder) {
    if (folder.tag != TAG_STRING || name->data[0] == '/' || !strchr(name->data, '/')) return string_retain(name);
#ifdef __APPLE__
    char base[PATH_MAX];
    if (realpath(as_string(folder)->data, base)) return string_printf("%s/%s", base, name->data);
#endif
    return string_retain(name);
}

// `descriptors` maps the child's numbers to ours. Gives the process id, or -1.
int64_t php___spawn(Array *command, Array *descriptors, Value folder, Value environment) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    // Copies above every target, so that no descriptor is replaced before it has been used.
    int highest = 2, *copies = heap_allocate((descriptors->count + 1) * sizeof *copies), count = 0;
    ARRAY_EACH(descriptors, position) {
        if (array_key_at(descriptors, position).bits > highest) highest = array_key_at(descriptors, position).bits;
    }
    ARRAY_EACH(descriptors, position) {
        copies[count] = fcntl(array_value_at(descriptors, position).bits, F_DUPFD_CLOEXEC, highest + 1);
        posix_spawn_file_actions_adddup2(&actions, copies[count++], array_key_at(descriptors, position).bits);
    }
    if (folder.tag == TAG_STRING) posix_spawn_file_actions_addchdir_np(&actions, as_string(folder)->data);
    char **words = c_strings(command),
         **variables = environment.tag == TAG_ARRAY ? c_strings(as_array(environment)) : NULL;
    String *program = program_path(as_string(array_get_int(command, 0)), folder);
    pid_t child;
    output_flush();
    last_errno = posix_spawnp(&child, program->data, &actions, NULL, words, variables ? variables : environ);
    posix_spawn_file_actions_destroy(&actions);
    string_release(program);
    while (count) close(copies[--count]);
    heap_free(copies);
    heap_free(words);
    if (variables) heap_free(variables);
    return last_errno ? -1 : child;
}

void php___replace_process(Array *command, Value environment) {
    char **words = c_strings(command);
    succeeded(execve(words[0], words, environment.tag == TAG_ARRAY ? c_strings(as_array(environment)) : environ));
}

static Value pair_of(const int ends[2]) {
    Array *pair = array_new(2);
    for (int index = 0; index < 2; index++) {
        fcntl(ends[index], F_SETFD, FD_CLOEXEC);
        array_push(pair, int_value(ends[index]));
    }
    return array_value(pair);
}

Value php___pipe(void) {
    int ends[2];
    return succeeded(pipe(ends)) ? pair_of(ends) : FALSE_VALUE;
}

// Our end, then the child's.
Value php___pseudo_terminal(void) {
    int ends[2];
    if (!succeeded(ends[0] = posix_openpt(O_RDWR | O_NOCTTY))) return FALSE_VALUE;
    if (succeeded(grantpt(ends[0])) && succeeded(unlockpt(ends[0])) &&
        succeeded(ends[1] = open(ptsname(ends[0]), O_RDWR | O_NOCTTY)))
        return pair_of(ends);
    close(ends[0]);
    return FALSE_VALUE;
}

// `flags` has 1 not to wait, and 2 to hear of a stop.
static pid_t wait_for(pid_t process, Ref *status, int flags, struct rusage *usage) {
    int code = 0;
    pid_t child;
    changed(child = wait4(process, &code, (flags & 1 ? WNOHANG : 0) | (flags & 2 ? WUNTRACED : 0), usage));
    ref_assign(status, int_value(code));
    if (signal_hook) signal_hook();
    return child;
}

int64_t php___wait(int64_t process, Ref *status, int64_t flags) { return wait_for(process, status, flags, NULL); }

int64_t php___wait_with_usage(int64_t process, Ref *status, int64_t flags, Ref *table) {
    struct rusage usage;
    pid_t child = wait_for(process, status, flags, &usage);
    ref_assign(table, array_value(child > 0 ? usage_table(&usage) : array_new_hash(0)));
    return child;
}

bool php___last_call_was_interrupted(void) { return last_errno == EINTR; }

int64_t php_pcntl_fork(void) {
    pid_t child;
    if (!succeeded(child = fork())) raise_builtin_error(E_WARNING, "Error %d", last_errno);
    return child;
}

bool php_posix_kill(int64_t process, int64_t number) {
    bool is_sent = succeeded(kill(process, number));
    if (signal_hook) signal_hook();
    return is_sent;
}

// An alarm that rang during a long call of a builtin is heard before it is cancelled.
int64_t php_pcntl_alarm(int64_t seconds) {
    if (signal_hook) signal_hook();
    return pending_exception ? 0 : alarm(seconds);
}

bool php_proc_nice(int64_t change) {
    errno = 0;
    if (nice(change) != -1 || !errno) return true;
    raise_builtin_error(E_WARNING, "Only a super user may attempt to increase the priority of a process");
    return false;
}

static int64_t checked(int64_t result) { return note_outcome(result) ? result : -1; }

bool php_pcntl_wifexited(int64_t status) { return WIFEXITED(status); }
bool php_pcntl_wifstopped(int64_t status) { return WIFSTOPPED(status); }
bool php_pcntl_wifsignaled(int64_t status) { return WIFSIGNALED(status); }
bool php_pcntl_wifcontinued(int64_t status) { return WIFCONTINUED(status); }
Value php_pcntl_wexitstatus(int64_t status) { return int_value(WEXITSTATUS(status)); }
Value php_pcntl_wtermsig(int64_t status) { return int_value(WTERMSIG(status)); }
Value php_pcntl_wstopsig(int64_t status) { return int_value(WSTOPSIG(status)); }
int64_t php_posix_getppid(void) { return getppid(); }
int64_t php_posix_getuid(void) { return getuid(); }
int64_t php_posix_geteuid(void) { return geteuid(); }
int64_t php_posix_getgid(void) { return getgid(); }
int64_t php_posix_getegid(void) { return getegid(); }
int64_t php_posix_getpgrp(void) { return getpgrp(); }
int64_t php_posix_setsid(void) { return checked(setsid()); }
bool php_posix_setuid(int64_t user) { return succeeded(setuid(user)); }
bool php_posix_seteuid(int64_t user) { return succeeded(seteuid(user)); }
bool php_posix_setgid(int64_t group) { return succeeded(setgid(group)); }
bool php_posix_setegid(int64_t group) { return succeeded(setegid(group)); }
bool php_posix_setpgid(int64_t process, int64_t group) { return succeeded(setpgid(process, group)); }
Value php_posix_getpgid(int64_t process) { return int_or_false(checked(getpgid(process))); }
Value php_posix_getsid(int64_t process) { return int_or_false(checked(getsid(process))); }
String *php_posix_strerror(int64_t number) { return string_from_c(strerror(number)); }

Value php___terminal_name(int64_t descriptor) {
    const char *name = ttyname(descriptor);
    if (!name) last_errno = errno;
    return name ? string_value(string_from_c(name)) : FALSE_VALUE;
}
