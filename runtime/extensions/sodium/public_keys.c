// Boxes, signatures, key exchange, and the arithmetic of their curves.
#include "checks.h"

#define KEY_PAIRS(name)                                                                                                \
    String *php_sodium_##name##_keypair(void) {                                                                        \
        return FILLED(name##_KEYPAIRBYTES, name##_keypair(out + name##_SECRETKEYBYTES, out));                          \
    }                                                                                                                  \
    String *php_sodium_##name##_seed_keypair(String *seed) {                                                           \
        if (!SIZED(1, seed, name##_SEEDBYTES)) return NULL;                                                            \
        return FILLED(name##_KEYPAIRBYTES, name##_seed_keypair(out + name##_SECRETKEYBYTES, out, bytes_of(seed)));     \
    }                                                                                                                  \
    String *php_sodium_##name##_secretkey(String *pair) {                                                              \
        return SIZED(1, pair, name##_KEYPAIRBYTES) ? string_new(pair->data, name##_SECRETKEYBYTES) : NULL;             \
    }                                                                                                                  \
    String *php_sodium_##name##_publickey(String *pair) {                                                              \
        if (!SIZED(1, pair, name##_KEYPAIRBYTES)) return NULL;                                                         \
        return string_new(pair->data + name##_SECRETKEYBYTES, name##_PUBLICKEYBYTES);                                  \
    }

KEY_PAIRS(crypto_box)
KEY_PAIRS(crypto_kx)
KEY_PAIRS(crypto_sign)

static unsigned char *public_half(String *pair) { return bytes_of(pair) + crypto_box_SECRETKEYBYTES; }

String *php_sodium_crypto_box_keypair_from_secretkey_and_publickey(String *secret, String *public) {
    if (!SIZED(1, secret, crypto_box_SECRETKEYBYTES) || !SIZED(2, public, crypto_box_PUBLICKEYBYTES)) return NULL;
    return op_concat_two(string_value(secret), string_value(public));
}

String *php_sodium_crypto_box_publickey_from_secretkey(String *secret) {
    if (!SIZED(1, secret, crypto_box_SECRETKEYBYTES)) return NULL;
    return FILLED(crypto_box_PUBLICKEYBYTES, crypto_scalarmult_base(out, bytes_of(secret)));
}

String *php_sodium_crypto_box(String *text, String *nonce, String *pair) {
    if (!SIZED(2, nonce, crypto_box_NONCEBYTES) || !SIZED(3, pair, crypto_box_KEYPAIRBYTES)) return NULL;
    return FILLED(text->length + crypto_box_MACBYTES,
                  crypto_box_easy(out, SPAN(text), bytes_of(nonce), public_half(pair), bytes_of(pair)));
}

Value php_sodium_crypto_box_open(String *text, String *nonce, String *pair) {
    if (!SIZED(2, nonce, crypto_box_NONCEBYTES) || !SIZED(3, pair, crypto_box_KEYPAIRBYTES)) return NULL_VALUE;
    return OPENED(text->length - crypto_box_MACBYTES,
                  crypto_box_open_easy(out, SPAN(text), bytes_of(nonce), public_half(pair), bytes_of(pair)));
}

String *php_sodium_crypto_box_seal(String *text, String *public) {
    if (!SIZED(2, public, crypto_box_PUBLICKEYBYTES)) return NULL;
    return FILLED(text->length + crypto_box_SEALBYTES, crypto_box_seal(out, SPAN(text), bytes_of(public)));
}

Value php_sodium_crypto_box_seal_open(String *text, String *pair) {
    if (!SIZED(2, pair, crypto_box_KEYPAIRBYTES)) return NULL_VALUE;
    return OPENED(text->length - crypto_box_SEALBYTES,
                  crypto_box_seal_open(out, SPAN(text), public_half(pair), bytes_of(pair)));
}

static Array *session_keys(__typeof__(crypto_kx_client_session_keys) *derive, String *pair, String *peer) {
    if (!SIZED(1, pair, crypto_kx_KEYPAIRBYTES) || !SIZED(2, peer, crypto_kx_PUBLICKEYBYTES)) return NULL;
    String *sending = string_allocate(crypto_kx_SESSIONKEYBYTES);
    String *receiving = FILLED(crypto_kx_SESSIONKEYBYTES,
                               derive(out, bytes_of(sending), public_half(pair), bytes_of(pair), bytes_of(peer)));
    return receiving ? pair_of(string_value(receiving), string_value(sending)) : (string_release(sending), NULL);
}

Array *php_sodium_crypto_kx_client_session_keys(String *pair, String *server) {
    return session_keys(crypto_kx_client_session_keys, pair, server);
}

Array *php_sodium_crypto_kx_server_session_keys(String *pair, String *client) {
    return session_keys(crypto_kx_server_session_keys, pair, client);
}

String *php_sodium_crypto_sign_keypair_from_secretkey_and_publickey(String *secret, String *public) {
    if (!SIZED(1, secret, crypto_sign_SECRETKEYBYTES) || !SIZED(2, public, crypto_sign_PUBLICKEYBYTES)) return NULL;
    return op_concat_two(string_value(secret), string_value(public));
}

String *php_sodium_crypto_sign_publickey_from_secretkey(String *secret) {
    if (!SIZED(1, secret, crypto_sign_SECRETKEYBYTES)) return NULL;
    return FILLED(crypto_sign_PUBLICKEYBYTES, crypto_sign_ed25519_sk_to_pk(out, bytes_of(secret)));
}

String *php_sodium_crypto_sign(String *text, String *secret) {
    if (!SIZED(2, secret, crypto_sign_SECRETKEYBYTES)) return NULL;
    return FILLED(text->length + crypto_sign_BYTES, crypto_sign(out, NULL, SPAN(text), bytes_of(secret)));
}

Value php_sodium_crypto_sign_open(String *text, String *public) {
    if (!SIZED(2, public, crypto_sign_PUBLICKEYBYTES)) return NULL_VALUE;
    return OPENED(text->length - crypto_sign_BYTES, crypto_sign_open(out, NULL, SPAN(text), bytes_of(public)));
}

String *php_sodium_crypto_sign_detached(String *text, String *secret) {
    if (!SIZED(2, secret, crypto_sign_SECRETKEYBYTES)) return NULL;
    return FILLED(crypto_sign_BYTES, crypto_sign_detached(out, NULL, SPAN(text), bytes_of(secret)));
}

bool php_sodium_crypto_sign_verify_detached(String *signature, String *text, String *public) {
    return SIZED(1, signature, crypto_sign_BYTES) && SIZED(3, public, crypto_sign_PUBLICKEYBYTES) &&
           !crypto_sign_verify_detached(bytes_of(signature), SPAN(text), bytes_of(public));
}

String *php_sodium_crypto_sign_ed25519_pk_to_curve25519(String *public) {
    if (!SIZED(1, public, crypto_sign_PUBLICKEYBYTES)) return NULL;
    return FILLED_OR("conversion failed", crypto_box_PUBLICKEYBYTES,
                     crypto_sign_ed25519_pk_to_curve25519(out, bytes_of(public)));
}

String *php_sodium_crypto_sign_ed25519_sk_to_curve25519(String *secret) {
    if (!SIZED(1, secret, crypto_sign_SECRETKEYBYTES)) return NULL;
    return FILLED(crypto_box_SECRETKEYBYTES, crypto_sign_ed25519_sk_to_curve25519(out, bytes_of(secret)));
}

String *php_sodium_crypto_scalarmult(String *scalar, String *point) {
    if (!SIZED(1, scalar, crypto_scalarmult_SCALARBYTES) || !SIZED(2, point, crypto_scalarmult_BYTES)) return NULL;
    return FILLED(crypto_scalarmult_BYTES, crypto_scalarmult(out, bytes_of(scalar), bytes_of(point)));
}

enum { ELEMENT_SIZE = crypto_core_ristretto255_BYTES }; // of a point, and also of a scalar

String *php_sodium_crypto_scalarmult_ristretto255(String *scalar, String *point) {
    if (!SIZED(1, scalar, crypto_scalarmult_ristretto255_SCALARBYTES) ||
        !SIZED(2, point, crypto_scalarmult_ristretto255_BYTES))
        return NULL;
    return FILLED_OR("Result is identity element", ELEMENT_SIZE,
                     crypto_scalarmult_ristretto255(out, bytes_of(scalar), bytes_of(point)));
}

String *php_sodium_crypto_scalarmult_ristretto255_base(String *scalar) {
    if (!SIZED(1, scalar, crypto_scalarmult_ristretto255_SCALARBYTES)) return NULL;
    if (sodium_is_zero(SPAN(scalar))) return sodium_refuse_argument(1, "must not be zero"), NULL;
    return FILLED(ELEMENT_SIZE, crypto_scalarmult_ristretto255_base(out, bytes_of(scalar)));
}

bool php_sodium_crypto_core_ristretto255_is_valid_point(String *point) {
    return SIZED(1, point, crypto_core_ristretto255_BYTES) && crypto_core_ristretto255_is_valid_point(bytes_of(point));
}

String *php_sodium_crypto_core_ristretto255_random(void) {
    return FILLED(ELEMENT_SIZE, (crypto_core_ristretto255_random(out), 0));
}

String *php_sodium_crypto_core_ristretto255_scalar_random(void) {
    return FILLED(ELEMENT_SIZE, (crypto_core_ristretto255_scalar_random(out), 0));
}

String *php_sodium_crypto_core_ristretto255_scalar_invert(String *scalar) {
    if (!SIZED(1, scalar, crypto_core_ristretto255_SCALARBYTES)) return NULL;
    return FILLED(ELEMENT_SIZE, crypto_core_ristretto255_scalar_invert(out, bytes_of(scalar)));
}

#define UNARY(name, size)                                                                                              \
    String *php_sodium_crypto_core_ristretto255_##name(String *operand) {                                              \
        if (!SIZED(1, operand, crypto_core_ristretto255_##size)) return NULL;                                          \
        return FILLED(ELEMENT_SIZE, (crypto_core_ristretto255_##name(out, bytes_of(operand)), 0));                     \
    }

UNARY(from_hash, HASHBYTES)
UNARY(scalar_complement, SCALARBYTES)
UNARY(scalar_negate, SCALARBYTES)
UNARY(scalar_reduce, NONREDUCEDSCALARBYTES)

// Operations on points can fail, and those on scalars give no result to check.
#define CHECKED(call) (call)
#define UNCHECKED(call) ((call), 0)
#define BINARY(name, size, outcome)                                                                                    \
    String *php_sodium_crypto_core_ristretto255_##name(String *left, String *right) {                                  \
        if (!SIZED(1, left, crypto_core_ristretto255_##size) || !SIZED(2, right, crypto_core_ristretto255_##size))     \
            return NULL;                                                                                               \
        return FILLED(ELEMENT_SIZE, outcome(crypto_core_ristretto255_##name(out, bytes_of(left), bytes_of(right))));   \
    }

BINARY(add, BYTES, CHECKED)
BINARY(sub, BYTES, CHECKED)
BINARY(scalar_add, SCALARBYTES, UNCHECKED)
BINARY(scalar_sub, SCALARBYTES, UNCHECKED)
BINARY(scalar_mul, SCALARBYTES, UNCHECKED)
