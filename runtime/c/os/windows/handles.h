// Descriptors: small numbers for the handles of files, pipes, consoles and sockets.
#pragma once

#include "win32.h"

#include <sys/types.h>

enum { DESCRIPTOR_LIMIT = 1 << 14 };
enum { KIND_CLOSED, KIND_FILE, KIND_PIPE, KIND_CONSOLE, KIND_DEVICE, KIND_SOCKET };

typedef struct {
    HANDLE handle;
    int kind;
    int flags; // of open()
} Descriptor;

struct windows_pollfd;

// Set with the first socket, so that other programs do not load Winsock.
typedef struct {
    ssize_t (*read)(int descriptor, void *into, size_t size);
    ssize_t (*write)(int descriptor, const void *bytes, size_t length);
    int (*close)(HANDLE socket);
    HANDLE (*duplicate)(HANDLE socket);
    int (*set_blocking)(HANDLE socket, bool is_blocking);
    int (*poll)(struct windows_pollfd *watched, size_t count, int milliseconds); // passes over other kinds
} SocketCalls;

extern const SocketCalls *socket_calls;

void descriptors_inherit(void);
Descriptor *descriptor_at(int descriptor);    // NULL, with errno, unless it is open
HANDLE handle_of(int descriptor);             // or INVALID_HANDLE_VALUE
int descriptor_for(HANDLE handle, int flags); // takes the handle; -1, with errno, if that is not valid
int descriptor_for_socket(HANDLE socket, int flags);

ssize_t console_read(HANDLE console, void *into, size_t size);
bool console_has_input(HANDLE console);
bool has_input(const Descriptor *descriptor); // or has ended; not for a socket
