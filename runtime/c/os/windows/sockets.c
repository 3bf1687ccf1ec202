// Sockets on Winsock.
#define FD_SETSIZE 16384
#include <winsock2.h>
#include <ws2tcpip.h>

#include "handles.h"

#include <fcntl.h>
#include <poll.h>
#include <socket_calls.h>
#include <unistd.h>

_Static_assert(FD_SETSIZE >= DESCRIPTOR_LIMIT, "every descriptor may be a socket");

enum { LARGEST_TRANSFER = 1 << 30 };

static SOCKET socket_at(int descriptor) { return (SOCKET)handle_of(descriptor); }
static int checked(int result) { return result == SOCKET_ERROR ? fail() : result; }

ssize_t windows_sendto(int descriptor, const void *bytes, size_t length, int flags, const struct sockaddr *address,
                       socklen_t size) {
    return checked(sendto(socket_at(descriptor), bytes, min(length, LARGEST_TRANSFER), flags, address, size));
}

ssize_t windows_recvfrom(int descriptor, void *into, size_t length, int flags, struct sockaddr *address,
                         socklen_t *size) {
    int count = recvfrom(socket_at(descriptor), into, min(length, LARGEST_TRANSFER), flags, address, size);
    if (count == SOCKET_ERROR && WSAGetLastError() == WSAEMSGSIZE) return length; // the rest of a datagram is lost
    if (count == SOCKET_ERROR && WSAGetLastError() == WSAESHUTDOWN) return 0;
    if (count == SOCKET_ERROR && WSAGetLastError() == WSAECONNABORTED) return fail_with(ECONNRESET);
    return checked(count);
}

static ssize_t read_socket(int descriptor, void *into, size_t size) {
    return windows_recvfrom(descriptor, into, size, 0, NULL, NULL);
}

static ssize_t write_socket(int descriptor, const void *bytes, size_t length) {
    return checked(send(socket_at(descriptor), bytes, min(length, LARGEST_TRANSFER), 0));
}

static int close_socket(HANDLE socket) { return checked(closesocket((SOCKET)socket)); }

static HANDLE duplicate_socket(HANDLE socket) {
    WSAPROTOCOL_INFOW info;
    if (WSADuplicateSocketW((SOCKET)socket, GetCurrentProcessId(), &info)) return INVALID_HANDLE_VALUE;
    enum { AS_BEFORE = FROM_PROTOCOL_INFO };
    return (HANDLE)WSASocketW(AS_BEFORE, AS_BEFORE, AS_BEFORE, &info, 0, WSA_FLAG_NO_HANDLE_INHERIT);
}

static int set_blocking(HANDLE socket, bool is_blocking) {
    return checked(ioctlsocket((SOCKET)socket, FIONBIO, &(u_long){!is_blocking}));
}

static bool is_socket(int descriptor) {
    return descriptor_at(descriptor) && descriptor_at(descriptor)->kind == KIND_SOCKET;
}

// Before 2020, WSAPoll() did not report a connection that had failed. select() counts that among the exceptions.
static int poll_sockets(struct pollfd *watched, size_t count, int milliseconds) {
    static fd_set readers, writers, exceptions;
    readers.fd_count = writers.fd_count = exceptions.fd_count = 0;
    for (struct pollfd *one = watched; one < watched + count; one++) {
        if (!is_socket(one->fd)) continue;
        if (one->events & POLLIN) FD_SET(socket_at(one->fd), &readers);
        if (one->events & POLLOUT) FD_SET(socket_at(one->fd), &writers);
        if (one->events & (POLLOUT | POLLPRI)) FD_SET(socket_at(one->fd), &exceptions);
    }
    struct timeval limit = {milliseconds / 1000, milliseconds % 1000 * 1000};
    if (checked(select(0, &readers, &writers, &exceptions, milliseconds < 0 ? NULL : &limit)) < 0) return -1;
    int ready = 0;
    for (struct pollfd *one = watched; one < watched + count; one++) {
        if (!is_socket(one->fd)) continue;
        SOCKET socket = socket_at(one->fd);
        short found = (FD_ISSET(socket, &readers) ? POLLIN : 0) | (FD_ISSET(socket, &writers) ? POLLOUT : 0) |
                      (FD_ISSET(socket, &exceptions) ? POLLOUT | POLLPRI : 0);
        ready += (one->revents = found & one->events) != 0;
    }
    return ready;
}

static void start(void) {
    static const SocketCalls calls = {read_socket,      write_socket, close_socket,
                                      duplicate_socket, set_blocking, poll_sockets};
    if (!socket_calls) WSAStartup(MAKEWORD(2, 2), &(WSADATA){0});
    socket_calls = &calls;
}

// It is not overlapped, so that a child can use it as a standard stream.
int windows_socket(int family, int type, int protocol) {
    start();
    SOCKET socket = WSASocketW(family, type, protocol, NULL, 0, WSA_FLAG_NO_HANDLE_INHERIT);
    return descriptor_for_socket((HANDLE)socket, O_RDWR);
}

int windows_bind(int descriptor, const struct sockaddr *address, socklen_t size) {
    return checked(bind(socket_at(descriptor), address, size));
}

int windows_listen(int descriptor, int backlog) { return checked(listen(socket_at(descriptor), backlog)); }
int windows_shutdown(int descriptor, int mode) { return checked(shutdown(socket_at(descriptor), mode)); }

int windows_accept(int descriptor, struct sockaddr *address, socklen_t *size) {
    SOCKET socket = accept(socket_at(descriptor), address, size);
    if (socket != INVALID_SOCKET) set_blocking((HANDLE)socket, true); // it takes after the listener
    return descriptor_for_socket((HANDLE)socket, O_RDWR);
}

int windows_connect(int descriptor, const struct sockaddr *address, socklen_t size) {
    if (!checked(connect(socket_at(descriptor), address, size))) return 0;
    return fail_with(errno == EAGAIN ? EINPROGRESS : errno);
}

int windows_getsockname(int descriptor, struct sockaddr *address, socklen_t *size) {
    return checked(getsockname(socket_at(descriptor), address, size));
}

int windows_getpeername(int descriptor, struct sockaddr *address, socklen_t *size) {
    return checked(getpeername(socket_at(descriptor), address, size));
}

int windows_getsockopt(int descriptor, int level, int name, void *value, socklen_t *size) {
    return checked(getsockopt(socket_at(descriptor), level, name, value, size));
}

// A port is free again at once in any case, and Windows' option of this name would take it from a running server.
int windows_setsockopt(int descriptor, int level, int name, const void *value, socklen_t size) {
    if (level == SOL_SOCKET && name == SO_REUSEADDR) return 0;
    return checked(setsockopt(socket_at(descriptor), level, name, value, size));
}

int windows_getaddrinfo(const char *host, const char *port, const struct addrinfo *hints, struct addrinfo **found) {
    start();
    return getaddrinfo(host, port, hints, found);
}

// Two ends of a connection on the loopback interface.
int windows_socketpair(int family, int type, int protocol, int ends[2]) {
    if (family != AF_INET) return fail_with(WSAENOPROTOOPT);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)}, caller;
    struct sockaddr *place = (struct sockaddr *)&address;
    socklen_t size = sizeof address;
    int listener = windows_socket(family, type, protocol);
    ends[0] = windows_socket(family, type, protocol);
    ends[1] = -1;
    bool is_made = listener >= 0 && ends[0] >= 0 && !windows_bind(listener, place, size) &&
                   !windows_getsockname(listener, place, &size) && !windows_listen(listener, 1) &&
                   !windows_connect(ends[0], place, size) && !windows_getsockname(ends[0], place, &size) &&
                   (ends[1] = windows_accept(listener, (struct sockaddr *)&caller, &size)) >= 0;
    // Another process may have called first.
    if (is_made && caller.sin_port != address.sin_port) is_made = !fail_with(WSAECONNABORTED);
    int error = errno;
    windows_close(listener);
    for (int index = 0; !is_made && index < 2; index++) windows_close(ends[index]);
    return is_made ? 0 : fail_with(error);
}
