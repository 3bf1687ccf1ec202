// The table of descriptors, and the calls on one.
#include "handles.h"

#include <fcntl.h>
#include <os_traits.h>
#include <stdarg.h>
#include <sys/file.h>
#include <unistd.h>

enum { LARGEST_TRANSFER = 1 << 30, PIPE_SIZE = 1 << 16 };

const SocketCalls *socket_calls;

static Descriptor table[DESCRIPTOR_LIMIT];

static int kind_of(HANDLE handle) {
    switch (GetFileType(handle)) {
    case FILE_TYPE_DISK: return KIND_FILE;
    case FILE_TYPE_PIPE: return KIND_PIPE;
    default: return GetConsoleMode(handle, &(DWORD){0}) ? KIND_CONSOLE : KIND_DEVICE;
    }
}

static void inherit(int descriptor, HANDLE handle) {
    // The C library's mark for a stream that the parent left out is -2.
    if (!handle || handle == INVALID_HANDLE_VALUE || handle == (HANDLE)-2) return;
    table[descriptor] = (Descriptor){handle, kind_of(handle), O_RDWR};
}

// A parent passes descriptors above 2 as the C library does: a count, a byte for each, and then their handles.
void descriptors_inherit(void) {
    for (int descriptor = 0; descriptor < 3; descriptor++) {
        inherit(descriptor, GetStdHandle(STD_INPUT_HANDLE - descriptor));
    }
    STARTUPINFOW start;
    GetStartupInfoW(&start);
    int count = start.lpReserved2 && start.cbReserved2 >= sizeof(int) ? *(int *)start.lpReserved2 : 0;
    if (count < 0 || sizeof(int) + count * (1 + sizeof(HANDLE)) > start.cbReserved2) return;
    for (int descriptor = 3; descriptor < count; descriptor++) {
        HANDLE handle;
        memcpy(&handle, start.lpReserved2 + sizeof(int) + count + descriptor * sizeof handle, sizeof handle);
        if (start.lpReserved2[sizeof(int) + descriptor] & 1) inherit(descriptor, handle);
    }
}

Descriptor *descriptor_at(int descriptor) {
    if (descriptor >= 0 && descriptor < DESCRIPTOR_LIMIT && table[descriptor].kind) return &table[descriptor];
    errno = EBADF;
    return NULL;
}

HANDLE handle_of(int descriptor) { return descriptor_at(descriptor) ? table[descriptor].handle : INVALID_HANDLE_VALUE; }

static int release(Descriptor entry) {
    return entry.kind == KIND_SOCKET ? socket_calls->close(entry.handle) : outcome(CloseHandle(entry.handle));
}

static int add(Descriptor entry, int lowest) {
    if (entry.handle == INVALID_HANDLE_VALUE) return fail();
    for (int descriptor = lowest; descriptor < DESCRIPTOR_LIMIT; descriptor++) {
        if (!table[descriptor].kind) return table[descriptor] = entry, descriptor;
    }
    release(entry);
    return fail_with(EMFILE);
}

int descriptor_for(HANDLE handle, int flags) {
    return handle == INVALID_HANDLE_VALUE ? fail() : add((Descriptor){handle, kind_of(handle), flags}, 0);
}

int descriptor_for_socket(HANDLE socket, int flags) { return add((Descriptor){socket, KIND_SOCKET, flags}, 0); }
intptr_t os_socket_of(int descriptor) { return (intptr_t)handle_of(descriptor); }

int windows_close(int descriptor) {
    if (!descriptor_at(descriptor)) return -1;
    Descriptor entry = table[descriptor];
    table[descriptor].kind = KIND_CLOSED;
    // A parent may give one handle as several of the standard streams.
    for (int other = 0; descriptor < 3 && other < 3; other++) {
        if (table[other].kind && table[other].handle == entry.handle) return 0;
    }
    return release(entry);
}

bool has_input(const Descriptor *entry) {
    DWORD waiting;
    if (entry->kind == KIND_CONSOLE) return console_has_input(entry->handle);
    return entry->kind != KIND_PIPE || !PeekNamedPipe(entry->handle, NULL, 0, NULL, &waiting, NULL) || waiting;
}

static ssize_t read_bytes(const Descriptor *entry, void *into, size_t size) {
    if ((entry->flags & O_NONBLOCK) && !has_input(entry)) return fail_with(EAGAIN);
    if (entry->kind == KIND_CONSOLE) return console_read(entry->handle, into, size);
    DWORD count;
    while (ReadFile(entry->handle, into, min(size, LARGEST_TRANSFER), &count, NULL)) {
        // An empty write to a pipe is not its end.
        if (count || !size || entry->kind != KIND_PIPE || !PeekNamedPipe(entry->handle, NULL, 0, NULL, NULL, NULL))
            return count;
    }
    if (GetLastError() == ERROR_BROKEN_PIPE || GetLastError() == ERROR_HANDLE_EOF) return 0;
    return GetLastError() == ERROR_ACCESS_DENIED ? fail_with(EBADF) : fail();
}

// Drops each carriage return that comes before a line feed.
static ssize_t read_text(const Descriptor *entry, char *into, size_t size) {
    ssize_t count = read_bytes(entry, into, size > 1 ? size - 1 : size), kept = 0;
    if (count > 0 && into[count - 1] == '\r' && size > 1) count += read_bytes(entry, into + count, 1) > 0;
    for (ssize_t at = 0; at < count; at++) {
        if (into[at] != '\r' || at + 1 == count || into[at + 1] != '\n') into[kept++] = into[at];
    }
    return count < 0 ? count : kept;
}

ssize_t windows_read(int descriptor, void *into, size_t size) {
    const Descriptor *entry = descriptor_at(descriptor);
    if (!entry) return -1;
    if (entry->kind == KIND_SOCKET) return socket_calls->read(descriptor, into, size);
    return entry->flags & OS_OPEN_TEXT ? read_text(entry, into, size) : read_bytes(entry, into, size);
}

// In this mode a pipe takes all of a write or nothing.
static ssize_t write_without_waiting(HANDLE pipe, const void *bytes, DWORD length) {
    DWORD count = 0;
    SetNamedPipeHandleState(pipe, &(DWORD){PIPE_NOWAIT}, NULL, NULL);
    int result = 0;
    for (DWORD part = min(length, PIPE_SIZE); part && !count && !result; part /= 2) {
        result = outcome(WriteFile(pipe, bytes, part, &count, NULL));
    }
    SetNamedPipeHandleState(pipe, &(DWORD){PIPE_WAIT}, NULL, NULL);
    return result ?: count ? (ssize_t)count : fail_with(EAGAIN);
}

static ssize_t write_bytes(const Descriptor *entry, const void *bytes, size_t length) {
    DWORD count, size = min(length, LARGEST_TRANSFER);
    if (!size) return 0;
    if (entry->kind == KIND_PIPE && (entry->flags & O_NONBLOCK))
        return write_without_waiting(entry->handle, bytes, size);
    OVERLAPPED at_end = {.Offset = MAXDWORD, .OffsetHigh = MAXDWORD};
    bool appends = entry->kind == KIND_FILE && (entry->flags & O_APPEND);
    if (WriteFile(entry->handle, bytes, size, &count, appends ? &at_end : NULL)) return count;
    return GetLastError() == ERROR_ACCESS_DENIED ? fail_with(EBADF) : fail();
}

static ssize_t write_text(Descriptor entry, const char *bytes, size_t length) {
    char piece[4096];
    size_t taken = 0;
    entry.flags &= ~O_NONBLOCK; // half a piece could not be told in the caller's bytes
    while (taken < length) {
        ssize_t size = 0;
        for (; taken < length && size + 2 <= (ssize_t)sizeof piece; piece[size++] = bytes[taken++]) {
            if (bytes[taken] == '\n') piece[size++] = '\r';
        }
        if (write_bytes(&entry, piece, size) < size) return -1;
    }
    return taken;
}

ssize_t windows_write(int descriptor, const void *bytes, size_t length) {
    const Descriptor *entry = descriptor_at(descriptor);
    if (!entry) return -1;
    if (entry->kind == KIND_SOCKET) return socket_calls->write(descriptor, bytes, length);
    return entry->flags & OS_OPEN_TEXT ? write_text(*entry, bytes, length) : write_bytes(entry, bytes, length);
}

int64_t windows_lseek(int descriptor, int64_t offset, int whence) {
    const Descriptor *entry = descriptor_at(descriptor);
    if (!entry) return -1;
    if (entry->kind != KIND_FILE) return fail_with(ESPIPE);
    LARGE_INTEGER position;
    return outcome(SetFilePointerEx(entry->handle, (LARGE_INTEGER){.QuadPart = offset}, &position, whence))
               ?: position.QuadPart;
}

int windows_ftruncate(int descriptor, int64_t length) {
    FILE_END_OF_FILE_INFO end = {.EndOfFile.QuadPart = length};
    return outcome(SetFileInformationByHandle(handle_of(descriptor), FileEndOfFileInfo, &end, sizeof end));
}

int windows_fsync(int descriptor) { return outcome(FlushFileBuffers(handle_of(descriptor))); }
int windows_isatty(int descriptor) { return descriptor_at(descriptor) && table[descriptor].kind == KIND_CONSOLE; }

int windows_pipe(int ends[2]) {
    HANDLE reader, writer;
    if (!CreatePipe(&reader, &writer, NULL, PIPE_SIZE)) return fail();
    ends[0] = descriptor_for(reader, O_RDONLY);
    ends[1] = descriptor_for(writer, O_WRONLY);
    if (ends[1] >= 0) return 0;
    windows_close(ends[0]);
    return fail_with(EMFILE);
}

// Locks do not stack, so the one that is held goes first.
int windows_flock(int descriptor, int operation) {
    HANDLE file = handle_of(descriptor);
    if (file == INVALID_HANDLE_VALUE) return -1;
    UnlockFileEx(file, 0, MAXDWORD, MAXDWORD, &(OVERLAPPED){0});
    if (operation & LOCK_UN) return 0;
    DWORD how =
        (operation & LOCK_EX ? LOCKFILE_EXCLUSIVE_LOCK : 0) | (operation & LOCK_NB ? LOCKFILE_FAIL_IMMEDIATELY : 0);
    if (LockFileEx(file, how, 0, MAXDWORD, MAXDWORD, &(OVERLAPPED){0})) return 0;
    return GetLastError() == ERROR_LOCK_VIOLATION ? fail_with(EWOULDBLOCK) : fail();
}

static int duplicate(Descriptor entry, int lowest) {
    HANDLE self = GetCurrentProcess();
    if (entry.kind == KIND_SOCKET) entry.handle = socket_calls->duplicate(entry.handle);
    else if (!DuplicateHandle(self, entry.handle, self, &entry.handle, 0, false, DUPLICATE_SAME_ACCESS)) return fail();
    return add(entry, lowest);
}

int windows_fcntl(int descriptor, int command, ...) {
    Descriptor *entry = descriptor_at(descriptor);
    if (!entry) return -1;
    if (command == F_GETFL) return entry->flags;
    va_list rest;
    va_start(rest, command);
    int argument = va_arg(rest, int);
    va_end(rest);
    if (command == F_DUPFD_CLOEXEC) return duplicate(*entry, argument);
    if (command != F_SETFL) return 0;
    if (entry->kind == KIND_SOCKET && socket_calls->set_blocking(entry->handle, !(argument & O_NONBLOCK))) return -1;
    entry->flags = argument;
    return 0;
}
