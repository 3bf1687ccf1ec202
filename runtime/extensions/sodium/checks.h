// What every binding of libsodium does: check the sizes of its arguments, and make room for its result.
#pragma once

#include "php.h"

#include <sodium.h>
#include <string.h>

extern Class class_SodiumException;

// PHP keeps a secret key and its public key in one string, in that order.
#define crypto_box_KEYPAIRBYTES (crypto_box_SECRETKEYBYTES + crypto_box_PUBLICKEYBYTES)
#define crypto_kx_KEYPAIRBYTES (crypto_kx_SECRETKEYBYTES + crypto_kx_PUBLICKEYBYTES)
#define crypto_sign_KEYPAIRBYTES (crypto_sign_SECRETKEYBYTES + crypto_sign_PUBLICKEYBYTES)

// These throw, and give false.
COLD bool sodium_refuse_size(int64_t position, const char *constant);
COLD bool sodium_refuse_argument(int64_t position, const char *problem);
COLD bool sodium_refuse(const char *problem);

// PHP's name for `size` is libsodium's, in capitals.
#define SIZED(position, string, size) ((string)->length == (size) || sodium_refuse_size(position, #size))
#define POSITIVE(position, number) ((number) > 0 || sodium_refuse_argument(position, "must be greater than 0"))

static inline unsigned char *bytes_of(String *string) { return (unsigned char *)string->data; }
#define SPAN(string) bytes_of(string), (string)->length

// A string of `length` bytes, which `call` writes to `out`. NULL, after throwing `problem`, unless that gives zero.
#define FILLED_OR(problem, length, call)                                                                               \
    ({                                                                                                                 \
        String *filled = string_allocate(length);                                                                      \
        unsigned char *out = bytes_of(filled);                                                                         \
        (call) ? (string_release(filled), sodium_refuse(problem), NULL) : filled;                                      \
    })
#define FILLED(length, call) FILLED_OR("internal error", length, call)

// The same, but false for a forgery, or for an input too short to hold anything.
#define OPENED(length, call)                                                                                           \
    ({                                                                                                                 \
        int64_t room = (int64_t)(length);                                                                              \
        String *opened = string_allocate(room < 0 ? 0 : room);                                                         \
        unsigned char *out = bytes_of(opened);                                                                         \
        room < 0 || (call) ? (string_release(opened), FALSE_VALUE) : string_value(opened);                             \
    })

static inline Array *pair_of(OWNED Value first, OWNED Value second) {
    return op_array_from_list((Value[]){first, second}, 2);
}

// The string that a reference holds, unshared so that it can be changed in place. NULL after throwing.
String *sodium_own_string(Ref *ref, const char *problem);
