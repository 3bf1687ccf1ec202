// Winsock's layouts and numbers, without the thousands of other names that its own header brings.
#pragma once

#include <socket_calls.h>

#ifndef _WINSOCK2API_ // which a library's header may have included
struct sockaddr {
    uint16_t sa_family;
    char sa_data[14];
};

struct sockaddr_storage {
    uint16_t ss_family;
    int64_t ss_data[15];
};

enum { AF_UNIX = 1, AF_INET = 2, AF_INET6 = 23 };
enum { SOCK_STREAM = 1, SOCK_DGRAM = 2 };
enum { SOL_SOCKET = 0xffff, SO_REUSEADDR = 4, SO_BROADCAST = 0x20, SO_ERROR = 0x1007 };
enum { MSG_OOB = 1, MSG_PEEK = 2 };
#endif

enum { SO_REUSEPORT = -1 };
enum { MSG_DONTWAIT = 0 }; // the runtime asks for that only of a socket that is ready

#define socket windows_socket
#define socketpair windows_socketpair
#define bind windows_bind
#define listen windows_listen
#define accept windows_accept
#define connect windows_connect
#define shutdown windows_shutdown
#define getsockname windows_getsockname
#define getpeername windows_getpeername
#define getsockopt windows_getsockopt
#define setsockopt windows_setsockopt
#define sendto windows_sendto
#define recvfrom windows_recvfrom
#define recv(descriptor, into, size, flags) windows_recvfrom(descriptor, into, size, flags, NULL, NULL)
