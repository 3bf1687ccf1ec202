// POSIX's calls on sockets, under names that can stand beside Winsock's.
#pragma once

#include <posix_names.h>

typedef int socklen_t;
struct sockaddr;
struct addrinfo;

int windows_socket(int family, int type, int protocol);
int windows_socketpair(int family, int type, int protocol, int ends[2]);
int windows_bind(int descriptor, const struct sockaddr *address, socklen_t size);
int windows_listen(int descriptor, int backlog);
int windows_accept(int descriptor, struct sockaddr *address, socklen_t *size);
int windows_connect(int descriptor, const struct sockaddr *address, socklen_t size);
int windows_shutdown(int descriptor, int mode);
int windows_getsockname(int descriptor, struct sockaddr *address, socklen_t *size);
int windows_getpeername(int descriptor, struct sockaddr *address, socklen_t *size);
int windows_getsockopt(int descriptor, int level, int name, void *value, socklen_t *size);
int windows_setsockopt(int descriptor, int level, int name, const void *value, socklen_t size);
ssize_t windows_sendto(int descriptor, const void *bytes, size_t length, int flags, const struct sockaddr *address,
                       socklen_t size);
ssize_t windows_recvfrom(int descriptor, void *into, size_t length, int flags, struct sockaddr *address,
                         socklen_t *size);
int windows_getaddrinfo(const char *host, const char *port, const struct addrinfo *hints, struct addrinfo **found);
