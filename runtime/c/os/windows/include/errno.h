#pragma once

#include_next <errno.h>

#undef EWOULDBLOCK
#define EWOULDBLOCK EAGAIN

// As in PHP, the errors of sockets keep Winsock's numbers.
#undef EINPROGRESS
#undef EADDRNOTAVAIL
#undef ECONNRESET
#undef ETIMEDOUT
#define EINPROGRESS 10036
#define EADDRNOTAVAIL 10049
#define ECONNRESET 10054
#define ETIMEDOUT 10060
