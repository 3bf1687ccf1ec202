// Winsock's own functions, and its layouts.
#pragma once

#include <sys/socket.h>

struct in_addr {
    uint32_t s_addr;
};

struct sockaddr_in {
    uint16_t sin_family, sin_port;
    struct in_addr sin_addr;
    char sin_zero[8];
};

struct sockaddr_in6 {
    uint16_t sin6_family, sin6_port;
    uint32_t sin6_flowinfo;
    uint8_t sin6_addr[16];
    uint32_t sin6_scope_id;
};

enum { IPPROTO_IPV6 = 41, IPV6_V6ONLY = 27, INET6_ADDRSTRLEN = 65 };

uint16_t ntohs(uint16_t number);
char *inet_ntoa(struct in_addr address);
int inet_pton(int family, const char *text, void *address);
const char *inet_ntop(int family, const void *address, char *text, size_t size);
