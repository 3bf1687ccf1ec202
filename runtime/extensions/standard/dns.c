// Queries of the domain name system.
#include "../streams/stream.h"
#include "text.h"

#include <netdb.h>
#include <netinet/in.h>

// Elsewhere the resolver is a library of its own.
#if defined(__linux__) && (!defined(__GLIBC__) || __GLIBC__ * 100 + __GLIBC_MINOR__ >= 234)
#include <resolv.h>

enum { INTERNET_CLASS = 1, LARGEST_MESSAGE = 65536, LARGEST_NAME = 1025 };

Value php___query_dns(String *name, int64_t type) {
    output_flush();
    String *answer = string_allocate(LARGEST_MESSAGE);
    int length = res_search(name->data, INTERNET_CLASS, type, (unsigned char *)answer->data, LARGEST_MESSAGE);
    Value result =
        length < 0 ? int_value(h_errno) : span_value(answer->data, answer->data + smaller(length, LARGEST_MESSAGE));
    string_release(answer);
    if (signal_hook) signal_hook();
    return result;
}

Value php___expand_domain(String *message, int64_t offset, Ref *next) {
    const unsigned char *start = (const unsigned char *)message->data;
    char name[LARGEST_NAME];
    int length =
        offset < message->length ? dn_expand(start, start + message->length, start + offset, name, sizeof name) : -1;
    ref_assign(next, int_value(offset + length));
    return length < 0 ? NULL_VALUE : string_value(string_from_c(name));
}
#else
Value php___query_dns(String *name, int64_t type) {
    (void)name, (void)type;
    throw_error(&class_Error, "%s() needs Linux, with musl or glibc 2.34", current_builtin_name());
    return NULL_VALUE;
}

Value php___expand_domain(String *message, int64_t offset, Ref *next) {
    (void)message, (void)offset, (void)next;
    return NULL_VALUE;
}
#endif
