// Starting and waiting for other processes on Windows.
#include "os/windows/processes.h"
#include "../../streams/stream.h"
#include "os/windows/win32.h"

#include <sys/wait.h>
#include <unistd.h>

static int start_error;

String *php___spawn_failure(void) { return string_printf("CreateProcess failed, error code: %d", start_error); }

// `descriptors` maps the child's numbers to ours. Gives the process id, or -1.
int64_t php___start_process(String *line, int64_t flags, Array *descriptors, Value folder, Value environment) {
    int ours[MOST_INHERITED] = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO};
    ProcessRequest request = {.command_line = line->data, .descriptors = ours, .descriptor_count = 3, .flags = flags};
    ARRAY_EACH(descriptors, position) {
        int64_t number = array_key_at(descriptors, position).bits;
        if (number < 0 || number >= MOST_INHERITED) return start_error = ERROR_INVALID_HANDLE, last_errno = EBADF, -1;
        while (request.descriptor_count <= number) ours[request.descriptor_count++] = -1;
        ours[number] = array_value_at(descriptors, position).bits;
    }
    if (folder.tag == TAG_STRING) request.folder = as_string(folder)->data;
    if (environment.tag == TAG_STRING) {
        request.environment = as_string(environment)->data;
        request.environment_length = as_string(environment)->length;
    }
    int child;
    changed(child = os_process_start(&request, &start_error));
    return child;
}

Value php___pipe(void) {
    int ends[2];
    if (!succeeded(pipe(ends))) return FALSE_VALUE;
    return array_value(op_array_from_list((Value[]){int_value(ends[0]), int_value(ends[1])}, 2));
}

// `flags` has 1 not to wait.
int64_t php___wait(int64_t process, Ref *status, int64_t flags) {
    int code = 0, child;
    changed(child = waitpid(process, &code, flags & 1 ? WNOHANG : 0));
    ref_assign(status, int_value(code));
    return child;
}

bool php___last_call_was_interrupted(void) { return false; }

// For proc_terminate(), to which all signals are the same.
bool php_posix_kill(int64_t process, UNUSED int64_t number) {
    output_flush();
    return os_process_terminate(process);
}

// As in PHP, the number stands for a class of priority, and is no change.
bool php_proc_nice(int64_t priority) {
    DWORD class = priority < -9   ? HIGH_PRIORITY_CLASS
                  : priority < -4 ? ABOVE_NORMAL_PRIORITY_CLASS
                  : priority > 9  ? IDLE_PRIORITY_CLASS
                  : priority > 4  ? BELOW_NORMAL_PRIORITY_CLASS
                                  : NORMAL_PRIORITY_CLASS;
    return SetPriorityClass(GetCurrentProcess(), class);
}
