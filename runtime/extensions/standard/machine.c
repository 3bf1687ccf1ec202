// Smaller services of the operating system.
#include "../streams/stream.h"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <sys/ipc.h>
#include <time.h>

int64_t php___ipc_key(String *path, int64_t project) {
    key_t key = ftok(path->data, project);
    if (key == -1) last_errno = errno;
    return key;
}

static void add_address(Array *entry, String *key, const struct sockaddr *address) {
    char text[INET6_ADDRSTRLEN];
    if (!address || (address->sa_family != AF_INET && address->sa_family != AF_INET6)) return;
    const void *bytes = address->sa_family == AF_INET ? (const void *)&((struct sockaddr_in *)address)->sin_addr
                                                      : (const void *)&((struct sockaddr_in6 *)address)->sin6_addr;
    array_set_string(entry, key, string_value(string_from_c(inet_ntop(address->sa_family, bytes, text, sizeof text))));
}

Value php___interface_addresses(void) {
    struct ifaddrs *first;
    if (!note_outcome(getifaddrs(&first))) return FALSE_VALUE;
    Array *pairs = array_new(0);
    for (struct ifaddrs *item = first; item; item = item->ifa_next) {
        Array *entry = array_new_hash(8);
        array_set_string(entry, LITERAL("flags"), int_value(item->ifa_flags));
        if (item->ifa_addr) array_set_string(entry, LITERAL("family"), int_value(item->ifa_addr->sa_family));
        add_address(entry, LITERAL("address"), item->ifa_addr);
        add_address(entry, LITERAL("netmask"), item->ifa_netmask);
        if (item->ifa_flags & IFF_BROADCAST) add_address(entry, LITERAL("broadcast"), item->ifa_broadaddr);
        if (item->ifa_flags & IFF_POINTOPOINT) add_address(entry, LITERAL("ptp"), item->ifa_dstaddr);
        Value pair[] = {string_value(string_from_c(item->ifa_name)), array_value(entry)};
        array_push(pairs, array_value(op_array_from_list(pair, 2)));
    }
    freeifaddrs(first);
    return array_value(pairs);
}

Value php_strptime(String *text, String *format) {
    struct tm time = {0};
    const char *rest = strptime(text->data, format->data, &time);
    if (!rest) return FALSE_VALUE;
    Array *fields = array_new_hash(16);
#define REPORT(field) array_set_string(fields, LITERAL(#field), int_value(time.field))
    REPORT(tm_sec), REPORT(tm_min), REPORT(tm_hour), REPORT(tm_mday), REPORT(tm_mon), REPORT(tm_year);
    REPORT(tm_wday), REPORT(tm_yday);
    array_set_string(fields, LITERAL("unparsed"), string_value(string_from_c(rest)));
    return array_value(fields);
}
