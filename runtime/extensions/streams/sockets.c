// Sockets as descriptors, which the PHP half makes streams of. A call that fails gives a string with the reason.
#include "stream.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { SOCKET_DATAGRAM = 1, SOCKET_ASYNCHRONOUS = 2, SOCKET_BIND = 4, SOCKET_LISTEN = 8 };

static Value failure(int descriptor) {
    last_errno = errno;
    if (descriptor >= 0) close(descriptor);
    return string_value(string_from_c(strerror(last_errno)));
}

static bool connect_within(int descriptor, const struct sockaddr *address, socklen_t size, int64_t milliseconds,
                           bool waits) {
    int flags = fcntl(descriptor, F_GETFL), error = 0;
    fcntl(descriptor, F_SETFL, flags | O_NONBLOCK);
    if (connect(descriptor, address, size)) {
        if (errno != EINPROGRESS) return false;
        if (waits && poll(&(struct pollfd){descriptor, POLLOUT, 0}, 1, milliseconds) <= 0) error = ETIMEDOUT;
        else if (waits) getsockopt(descriptor, SOL_SOCKET, SO_ERROR, &error, &(socklen_t){sizeof error});
    }
    fcntl(descriptor, F_SETFL, flags);
    return !(errno = error);
}

static void set_option(int descriptor, int level, int name, Value setting) {
    if (setting.tag == TAG_INT) setsockopt(descriptor, level, name, &(int){setting.bits != 0}, sizeof(int));
}

#define OPTION(name) array_get_string(options, LITERAL(name))

// Chooses the local end of a connection. The host "0" stands for any.
static bool bind_origin(int descriptor, int family, Array *options) {
    if (OPTION("host").tag != TAG_STRING) return true;
    const char *host = as_string(OPTION("host"))->data;
    struct addrinfo *found, hints = {.ai_family = family, .ai_flags = AI_PASSIVE | AI_NUMERICHOST};
    if (getaddrinfo(strcmp(host, "0") ? host : NULL, as_string(OPTION("port"))->data, &hints, &found))
        return errno = EADDRNOTAVAIL, false;
    bool is_bound = !bind(descriptor, found->ai_addr, found->ai_addrlen);
    freeaddrinfo(found);
    return is_bound;
}

static Value open_at(const struct sockaddr *address, socklen_t size, int64_t flags, int64_t milliseconds,
                     Array *options) {
    int descriptor = socket(address->sa_family, flags & SOCKET_DATAGRAM ? SOCK_DGRAM : SOCK_STREAM, 0);
    if (descriptor < 0) return failure(descriptor);
    fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    set_option(descriptor, IPPROTO_TCP, TCP_NODELAY, OPTION("tcp_nodelay"));
    set_option(descriptor, IPPROTO_IPV6, IPV6_V6ONLY, OPTION("ipv6_v6only"));
    set_option(descriptor, SOL_SOCKET, SO_REUSEPORT, OPTION("so_reuseport"));
    set_option(descriptor, SOL_SOCKET, SO_BROADCAST, OPTION("so_broadcast"));
    output_flush();
    if (!(flags & SOCKET_BIND)) {
        bool is_connected = bind_origin(descriptor, address->sa_family, options) &&
                            connect_within(descriptor, address, size, milliseconds, !(flags & SOCKET_ASYNCHRONOUS));
        return is_connected ? int_value(descriptor) : failure(descriptor);
    }
    set_option(descriptor, SOL_SOCKET, SO_REUSEADDR, int_value(1));
    int backlog = OPTION("backlog").tag == TAG_INT ? OPTION("backlog").bits : 32;
    if (bind(descriptor, address, size) || ((flags & SOCKET_LISTEN) && listen(descriptor, backlog)))
        return failure(descriptor);
    return int_value(descriptor);
}

Value php___local_socket(String *path, int64_t flags, int64_t milliseconds) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (path->length >= (int64_t)sizeof address.sun_path) return errno = ENAMETOOLONG, failure(-1);
    memcpy(address.sun_path, path->data, path->length);
    return open_at((struct sockaddr *)&address, offsetof(struct sockaddr_un, sun_path) + path->length, flags,
                   milliseconds, &empty_array);
}

Value php___network_socket(String *host, String *port, int64_t flags, int64_t milliseconds, Array *options) {
    struct addrinfo *found, hints = {.ai_socktype = flags & SOCKET_DATAGRAM ? SOCK_DGRAM : SOCK_STREAM};
    int error = getaddrinfo(host->data, port->data, &hints, &found);
    last_errno = 0;
    if (error) {
        return string_value(
            string_printf("php_network_getaddresses: getaddrinfo for %s failed: %s", host->data, gai_strerror(error)));
    }
    Value result = NULL_VALUE;
    for (struct addrinfo *candidate = found; candidate && result.tag != TAG_INT; candidate = candidate->ai_next) {
        value_release(result);
        result = open_at(candidate->ai_addr, candidate->ai_addrlen, flags, milliseconds, options);
    }
    freeaddrinfo(found);
    return result;
}

Value php___accept(int64_t listener, int64_t milliseconds) {
    output_flush();
    int ready = poll(&(struct pollfd){listener, POLLIN, 0}, 1, milliseconds);
    if (!ready) errno = ETIMEDOUT;
    int descriptor = ready > 0 ? accept(listener, NULL, NULL) : -1;
    if (descriptor < 0) return failure(descriptor);
    fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    fcntl(descriptor, F_SETFL, 0); // on macOS it has taken O_NONBLOCK from the listener
    return int_value(descriptor);
}

static String *address_text(const struct sockaddr_storage *address) {
    const struct sockaddr_in *version4 = (const void *)address;
    const struct sockaddr_in6 *version6 = (const void *)address;
    char host[INET6_ADDRSTRLEN];
    switch (address->ss_family) {
    case AF_INET:
        return string_printf("%s:%d", inet_ntop(AF_INET, &version4->sin_addr, host, sizeof host),
                             ntohs(version4->sin_port));
    case AF_INET6:
        return string_printf("[%s]:%d", inet_ntop(AF_INET6, &version6->sin6_addr, host, sizeof host),
                             ntohs(version6->sin6_port));
    default: return string_from_c(((const struct sockaddr_un *)address)->sun_path);
    }
}

String *php___socket_name(int64_t descriptor, bool is_remote) {
    struct sockaddr_storage address = {0};
    (is_remote ? getpeername : getsockname)(descriptor, (struct sockaddr *)&address, &(socklen_t){sizeof address});
    return address_text(&address);
}

// `flags` are STREAM_OOB and STREAM_PEEK.
Value php___receive(int64_t descriptor, int64_t length, int64_t flags, Ref *sender) {
    struct sockaddr_storage address = {0};
    String *bytes = string_allocate(length);
    output_flush();
    int64_t count = recvfrom(descriptor, bytes->data, length, (flags & 1 ? MSG_OOB : 0) | (flags & 2 ? MSG_PEEK : 0),
                             (struct sockaddr *)&address, &(socklen_t){sizeof address});
    if (!succeeded(count)) return string_release(bytes), FALSE_VALUE;
    ref_assign(sender, string_value(address_text(&address)));
    return string_value(string_resize(bytes, count));
}

// An empty `host` stands for the peer.
int64_t php___send(int64_t descriptor, String *data, int64_t flags, String *host, String *port) {
    struct addrinfo *found = NULL, hints = {.ai_socktype = SOCK_DGRAM};
    if (host->length && getaddrinfo(host->data, port->data, &hints, &found)) return last_errno = EINVAL, -1;
    output_flush();
    int64_t count = sendto(descriptor, data->data, data->length, flags & 1 ? MSG_OOB : 0, found ? found->ai_addr : NULL,
                           found ? found->ai_addrlen : 0);
    succeeded(count);
    if (found) freeaddrinfo(found);
    return count;
}

bool php___shut_down(int64_t descriptor, int64_t mode) { return succeeded(shutdown(descriptor, mode)); }

Array *php___host_addresses(String *host) {
    struct addrinfo *found = NULL, hints = {.ai_family = AF_INET, .ai_socktype = SOCK_STREAM};
    Array *addresses = array_new(0);
    if (getaddrinfo(host->data, NULL, &hints, &found)) return addresses;
    for (struct addrinfo *candidate = found; candidate; candidate = candidate->ai_next) {
        array_push(addresses,
                   string_value(string_from_c(inet_ntoa(((struct sockaddr_in *)candidate->ai_addr)->sin_addr))));
    }
    freeaddrinfo(found);
    return addresses;
}
