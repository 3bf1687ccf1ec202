// What needs no name service: pairs of sockets, and addresses as text and as bytes.
#include "stream.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <sys/socket.h>

Value php___socket_pair(int64_t domain, int64_t type, int64_t protocol) {
    int ends[2];
    if (!succeeded(socketpair(domain, type, protocol, ends))) return FALSE_VALUE;
    for (int index = 0; index < 2; index++) fcntl(ends[index], F_SETFD, FD_CLOEXEC);
    return array_value(op_array_from_list((Value[]){int_value(ends[0]), int_value(ends[1])}, 2));
}

Value php_inet_pton(String *text) {
    char bytes[16];
    bool is_version6 = strchr(text->data, ':');
    if ((int64_t)strlen(text->data) != text->length)
        throw_argument_error(&class_ValueError, 1, "must not contain any null bytes");
    if (inet_pton(is_version6 ? AF_INET6 : AF_INET, text->data, bytes) <= 0) return FALSE_VALUE;
    return string_value(string_new(bytes, is_version6 ? 16 : 4));
}

Value php_inet_ntop(String *bytes) {
    char text[INET6_ADDRSTRLEN];
    if (bytes->length != 4 && bytes->length != 16) return FALSE_VALUE;
    return string_value(
        string_from_c(inet_ntop(bytes->length == 4 ? AF_INET : AF_INET6, bytes->data, text, sizeof text)));
}
