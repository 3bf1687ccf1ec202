// Encrypting and authenticating with a secret key.
#include "checks.h"

#define AUTHENTICATED_CIPHER(name, is_available)                                                                       \
    String *php_sodium_crypto_aead_##name##_encrypt(String *text, String *extra, String *nonce, String *key) {         \
        if (!SIZED(3, nonce, crypto_aead_##name##_NPUBBYTES) || !SIZED(4, key, crypto_aead_##name##_KEYBYTES))         \
            return NULL;                                                                                               \
        return FILLED(text->length + crypto_aead_##name##_ABYTES,                                                      \
                      !is_available || crypto_aead_##name##_encrypt(out, NULL, SPAN(text), SPAN(extra), NULL,          \
                                                                    bytes_of(nonce), bytes_of(key)));                  \
    }                                                                                                                  \
    Value php_sodium_crypto_aead_##name##_decrypt(String *text, String *extra, String *nonce, String *key) {           \
        if (!SIZED(3, nonce, crypto_aead_##name##_NPUBBYTES) || !SIZED(4, key, crypto_aead_##name##_KEYBYTES) ||       \
            !(is_available || sodium_refuse("internal error")))                                                        \
            return NULL_VALUE;                                                                                         \
        return OPENED(                                                                                                 \
            text->length - crypto_aead_##name##_ABYTES,                                                                \
            crypto_aead_##name##_decrypt(out, NULL, NULL, SPAN(text), SPAN(extra), bytes_of(nonce), bytes_of(key)));   \
    }

AUTHENTICATED_CIPHER(aes256gcm, crypto_aead_aes256gcm_is_available())
AUTHENTICATED_CIPHER(chacha20poly1305, true)
AUTHENTICATED_CIPHER(chacha20poly1305_ietf, true)
AUTHENTICATED_CIPHER(xchacha20poly1305_ietf, true)

bool php_sodium_crypto_aead_aes256gcm_is_available(void) { return crypto_aead_aes256gcm_is_available(); }

String *php_sodium_crypto_auth(String *text, String *key) {
    if (!SIZED(2, key, crypto_auth_KEYBYTES)) return NULL;
    return FILLED(crypto_auth_BYTES, crypto_auth(out, SPAN(text), bytes_of(key)));
}

bool php_sodium_crypto_auth_verify(String *mac, String *text, String *key) {
    return SIZED(3, key, crypto_auth_KEYBYTES) && SIZED(1, mac, crypto_auth_BYTES) &&
           !crypto_auth_verify(bytes_of(mac), SPAN(text), bytes_of(key));
}

String *php_sodium_crypto_secretbox(String *text, String *nonce, String *key) {
    if (!SIZED(2, nonce, crypto_secretbox_NONCEBYTES) || !SIZED(3, key, crypto_secretbox_KEYBYTES)) return NULL;
    return FILLED(text->length + crypto_secretbox_MACBYTES,
                  crypto_secretbox_easy(out, SPAN(text), bytes_of(nonce), bytes_of(key)));
}

Value php_sodium_crypto_secretbox_open(String *text, String *nonce, String *key) {
    if (!SIZED(2, nonce, crypto_secretbox_NONCEBYTES) || !SIZED(3, key, crypto_secretbox_KEYBYTES)) return NULL_VALUE;
    return OPENED(text->length - crypto_secretbox_MACBYTES,
                  crypto_secretbox_open_easy(out, SPAN(text), bytes_of(nonce), bytes_of(key)));
}

#define STREAM_CIPHER(name)                                                                                            \
    String *php_sodium_##name(int64_t length, String *nonce, String *key) {                                            \
        if (!POSITIVE(1, length) || !SIZED(2, nonce, name##_NONCEBYTES) || !SIZED(3, key, name##_KEYBYTES))            \
            return NULL;                                                                                               \
        return FILLED(length, name(out, length, bytes_of(nonce), bytes_of(key)));                                      \
    }                                                                                                                  \
    String *php_sodium_##name##_xor(String *text, String *nonce, String *key) {                                        \
        if (!SIZED(2, nonce, name##_NONCEBYTES) || !SIZED(3, key, name##_KEYBYTES)) return NULL;                       \
        return FILLED(text->length, name##_xor(out, SPAN(text), bytes_of(nonce), bytes_of(key)));                      \
    }

STREAM_CIPHER(crypto_stream)
STREAM_CIPHER(crypto_stream_xchacha20)

String *php_sodium_crypto_stream_xchacha20_xor_ic(String *text, String *nonce, int64_t counter, String *key) {
    // PHP blames the third argument for the key.
    if (!SIZED(2, nonce, crypto_stream_xchacha20_NONCEBYTES) || !SIZED(3, key, crypto_stream_xchacha20_KEYBYTES))
        return NULL;
    return FILLED(text->length,
                  crypto_stream_xchacha20_xor_ic(out, SPAN(text), bytes_of(nonce), counter, bytes_of(key)));
}

// The state of a secret stream is only bytes, so a string can hold it as it is.
typedef crypto_secretstream_xchacha20poly1305_state Secrets;
enum { OVERHEAD = crypto_secretstream_xchacha20poly1305_ABYTES };

static Secrets *secrets_in(Ref *ref, bool blames_argument) {
    String *state = sodium_own_string(ref, NULL);
    if (!state || state->length == sizeof(Secrets)) return state ? (Secrets *)state->data : NULL;
    if (blames_argument) sodium_refuse_argument(1, "must have a correct length");
    else sodium_refuse("incorrect state length");
    return NULL;
}

Array *php_sodium_crypto_secretstream_xchacha20poly1305_init_push(String *key) {
    if (!SIZED(1, key, crypto_secretstream_xchacha20poly1305_KEYBYTES)) return NULL;
    String *state = string_allocate(sizeof(Secrets));
    String *header = string_allocate(crypto_secretstream_xchacha20poly1305_HEADERBYTES);
    crypto_secretstream_xchacha20poly1305_init_push((Secrets *)state->data, bytes_of(header), bytes_of(key));
    return pair_of(string_value(state), string_value(header));
}

String *php_sodium_crypto_secretstream_xchacha20poly1305_init_pull(String *header, String *key) {
    if (!SIZED(1, header, crypto_secretstream_xchacha20poly1305_HEADERBYTES) ||
        !SIZED(2, key, crypto_secretstream_xchacha20poly1305_KEYBYTES))
        return NULL;
    return FILLED(sizeof(Secrets),
                  crypto_secretstream_xchacha20poly1305_init_pull((Secrets *)out, bytes_of(header), bytes_of(key)));
}

String *php_sodium_crypto_secretstream_xchacha20poly1305_push(Ref *ref, String *text, String *extra, int64_t tag) {
    Secrets *state = secrets_in(ref, true);
    if (!state || !((tag >= 0 && tag <= 255) || sodium_refuse_argument(4, "must be in the range of 0-255")))
        return NULL;
    return FILLED(text->length + OVERHEAD,
                  crypto_secretstream_xchacha20poly1305_push(state, out, NULL, SPAN(text), SPAN(extra), tag));
}

Value php_sodium_crypto_secretstream_xchacha20poly1305_pull(Ref *ref, String *text, String *extra) {
    Secrets *state = secrets_in(ref, false);
    if (!state) return NULL_VALUE;
    unsigned char tag = 0;
    Value message = OPENED(text->length - OVERHEAD,
                           crypto_secretstream_xchacha20poly1305_pull(state, out, NULL, &tag, SPAN(text), SPAN(extra)));
    return message.tag == TAG_STRING ? array_value(pair_of(message, int_value(tag))) : message;
}

void php_sodium_crypto_secretstream_xchacha20poly1305_rekey(Ref *ref) {
    Secrets *state = secrets_in(ref, false);
    if (state) crypto_secretstream_xchacha20poly1305_rekey(state);
}
