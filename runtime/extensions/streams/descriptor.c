// Streams over a file descriptor: files, pipes, terminals and sockets.
#include "core/memory.h"
#include "stream.h"

#include <fcntl.h>
#include <os_traits.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static int last_child_status;

static bool is_ready(Stream *stream, int64_t timeout) {
    return poll(&(struct pollfd){stream->descriptor, POLLIN, 0}, 1, timeout) != 0;
}

static int64_t report_failure(const char *verb, int64_t size) {
    int error = errno;
    if (error == EAGAIN) return 0;
    if (error == EINTR) return -1;
    raise_builtin_error(E_NOTICE, "%s of %lld bytes failed with errno=%d %s", verb, (long long)size, error,
                        strerror(error));
    return -1;
}

// macOS refuses a longer read() or write(), where Linux cuts it short.
static int64_t transfer_size(int64_t wanted) { return wanted < INT32_MAX ? wanted : INT32_MAX; }

static int64_t read_descriptor(Stream *stream, char *into, int64_t size) {
    if (stream->is_regular) output_flush_file(stream->inode);
    else output_flush();
    stream->has_timed_out = stream->is_socket && stream->is_blocking && !is_ready(stream, stream->timeout);
    if (stream->has_timed_out) return -1;
    file_changes++;
    int64_t count = read(stream->descriptor, into, transfer_size(size));
    if (count < 0 && errno == ECONNRESET) count = 0;
    if (count >= 0) stream->is_at_end = !count;
    else if (errno != EAGAIN && errno != EINTR && errno != EBADF) stream->is_at_end = true;
    if (count < 0) count = report_failure("Read", size);
    if (signal_hook) signal_hook();
    return count;
}

static int64_t write_descriptor(Stream *stream, const char *bytes, int64_t length) {
    file_changes++;
    int descriptor = stream->descriptor;
    bool is_standard = (descriptor == OS_STDOUT || descriptor == OS_STDERR) && !stream->is_socket;
    bool may_batch = stream->is_blocking && (stream->is_regular || is_standard);
    if (!may_batch) output_flush();
    int64_t count =
        may_batch ? output_write_to(descriptor, bytes, length) : write(descriptor, bytes, transfer_size(length));
    if (count < 0) count = report_failure(stream->is_socket ? "Send" : "Write", length);
    return count;
}

static int64_t seek_descriptor(Stream *stream, int64_t offset, int whence) {
    output_flush_file(stream->inode);
    return lseek(stream->descriptor, offset, whence);
}

static void close_descriptor(Stream *stream) {
    file_changes++;
    output_flush(); // closing lets go of locks, and tells the other end
    scarce_return(SCARCE_DESCRIPTOR);
    if (array_get_string(stream->properties, LITERAL("shared")).tag == TAG_UNDEF) close(stream->descriptor);
    Value temporary = array_get_string(stream->properties, LITERAL("temporary"));
    Value child = array_get_string(stream->properties, LITERAL("child"));
    if (temporary.tag == TAG_STRING) unlink(as_string(temporary)->data);
    while (child.tag == TAG_INT && waitpid(child.bits, &last_child_status, 0) < 0 && errno == EINTR) continue;
}

// Only a socket can tell that its other end has gone without being read.
static bool has_peer_left(Stream *stream) {
    char byte;
    return stream->is_socket && is_ready(stream, 0) && !recv(stream->descriptor, &byte, 1, MSG_PEEK | MSG_DONTWAIT);
}

static const StreamKind descriptor_kind = {read_descriptor, write_descriptor, seek_descriptor, close_descriptor,
                                           .has_ended = has_peer_left};

void stream_attach_descriptor(Stream *stream, int descriptor) {
    struct stat status = {0};
    fstat(descriptor, &status);
    scarce_take(SCARCE_DESCRIPTOR);
    stream->kind = &descriptor_kind;
    stream->descriptor = descriptor;
    stream->is_regular = S_ISREG(status.st_mode);
    stream->inode = stream->is_regular ? status.st_ino : 0;
    stream->is_seekable = !S_ISFIFO(status.st_mode) && !S_ISSOCK(status.st_mode) && !S_ISCHR(status.st_mode);
}

Value stream_from_descriptor(int descriptor, Array *properties) {
    Value handle = stream_new(&descriptor_kind, properties);
    Stream *stream = as_resource(handle)->pointer;
    stream_attach_descriptor(stream, descriptor);
    stream->is_socket = array_get_string(properties, LITERAL("socket")).tag != TAG_UNDEF;
    if (stream->is_socket) {
        stream->timeout = ini_integer("default_socket_timeout", 60) * 1000;
        if (stream->timeout < 0) stream->timeout = INT32_MAX;
    }
    return handle;
}

Value php___stream_from_descriptor(int64_t descriptor, Array *properties) {
    return stream_from_descriptor(descriptor, properties);
}

Value php___standard_stream(int64_t descriptor, Array *properties) {
    Value handle = stream_from_descriptor(descriptor, properties);
    as_resource(handle)->id = descriptor + 1;
    last_resource_id--;
    return handle;
}

Value php___open_file(String *path, String *mode, Array *properties) {
    int flags = strchr(mode->data, '+') ? O_RDWR : mode->data[0] == 'r' ? O_RDONLY : O_WRONLY;
    if (mode->data[0] != 'r') flags |= O_CREAT;
    if (mode->data[0] == 'w') flags |= O_TRUNC;
    if (mode->data[0] == 'a') flags |= O_APPEND;
    if (mode->data[0] == 'x') flags |= O_EXCL;
    if (strchr(mode->data, 'n')) flags |= O_NONBLOCK;
    if (strchr(mode->data, 't')) flags |= OS_OPEN_TEXT;
    int descriptor;
    return changed(descriptor = open(path->data, flags | O_CLOEXEC, 0666))
               ? stream_from_descriptor(descriptor, properties)
               : FALSE_VALUE;
}

int64_t php___last_child_status(void) {
    return WIFEXITED(last_child_status) ? WEXITSTATUS(last_child_status) : last_child_status;
}

int64_t php___duplicate(int64_t descriptor) {
    int copy;
    return succeeded(copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 3)) ? copy : -1;
}

bool php___set_blocking(Value handle, bool is_blocking) {
    Stream *stream = stream_of(handle, 1);
    if (!stream || stream->descriptor < 0) return stream;
    int flags = fcntl(stream->descriptor, F_GETFL);
    stream->is_blocking = is_blocking;
    return succeeded(fcntl(stream->descriptor, F_SETFL, is_blocking ? flags & ~O_NONBLOCK : flags | O_NONBLOCK));
}

// `operation` is PHP's: 1 shared, 2 exclusive or 3 unlock, and 4 not to wait.
bool php___lock(int64_t descriptor, int64_t operation) {
    static const int operations[] = {0, LOCK_SH, LOCK_EX, LOCK_UN};
    bool is_done = succeeded(flock(descriptor, operations[operation & 3] | (operation & 4 ? LOCK_NB : 0)));
    if (signal_hook) signal_hook();
    return is_done;
}

bool php___last_call_would_block(void) { return last_errno == EWOULDBLOCK; }
bool php___synchronize(int64_t descriptor) { return succeeded(fsync(descriptor)); }
bool php___is_terminal(int64_t descriptor) { return isatty(descriptor); }
void php___close_descriptor(int64_t descriptor) { close(descriptor); }

// `wanted` is a list of [descriptor, 0 to read, 1 to write or 2 for urgent data]. Gives whether each is ready.
Value php___poll(Array *wanted, int64_t milliseconds) {
    static const short events[] = {POLLIN, POLLOUT, POLLPRI};
    struct pollfd *watched = heap_allocate((wanted->count + 1) * sizeof *watched);
    for (int64_t index = 0; index < wanted->count; index++) {
        Array *pair = as_array(array_get_int(wanted, index));
        watched[index] = (struct pollfd){array_get_int(pair, 0).bits, events[array_get_int(pair, 1).bits], 0};
    }
    if (milliseconds < 0 || milliseconds >= RESTFUL_MILLISECONDS) heap_rest();
    Value result = FALSE_VALUE;
    if (succeeded(poll(watched, wanted->count, milliseconds > INT32_MAX ? INT32_MAX : milliseconds))) {
        result = array_value(array_new(wanted->count));
        for (int64_t index = 0; index < wanted->count; index++) {
            int counted = watched[index].events == POLLPRI ? POLLPRI : watched[index].events | POLLHUP | POLLERR;
            array_push(as_array(result), bool_value(watched[index].revents & counted));
        }
    }
    heap_free(watched);
    if (signal_hook) signal_hook();
    return result;
}
