// Only so that code which descriptors share with sockets compiles: a module cannot make a socket.
#pragma once

#include_next <sys/socket.h>

#define MSG_DONTWAIT 0

int socketpair(int domain, int type, int protocol, int ends[2]);
