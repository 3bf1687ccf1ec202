#pragma once

#include <string.h>
#include <sys/socket.h>

struct addrinfo {
    int ai_flags, ai_family, ai_socktype, ai_protocol;
    size_t ai_addrlen;
    char *ai_canonname;
    struct sockaddr *ai_addr;
    struct addrinfo *ai_next;
};

enum { AI_PASSIVE = 1, AI_NUMERICHOST = 4 };

#define getaddrinfo windows_getaddrinfo
#define gai_strerror strerror

void freeaddrinfo(struct addrinfo *found);
