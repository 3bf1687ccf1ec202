// Hashes, derived keys and password hashes.
#include "checks.h"

static bool is_digest_length(int64_t length) {
    return (length >= crypto_generichash_BYTES_MIN && length <= crypto_generichash_BYTES_MAX) ||
           sodium_refuse("unsupported output length");
}

static bool is_hash_key(String *key) {
    return !key->length ||
           (key->length >= crypto_generichash_KEYBYTES_MIN && key->length <= crypto_generichash_KEYBYTES_MAX) ||
           sodium_refuse("unsupported key length");
}

String *php_sodium_crypto_generichash(String *text, String *key, int64_t length) {
    if (!is_digest_length(length) || !is_hash_key(key)) return NULL;
    return FILLED(length, crypto_generichash(out, length, SPAN(text), SPAN(key)));
}

String *php_sodium_crypto_generichash_init(String *key, int64_t length) {
    if (!is_digest_length(length) || !is_hash_key(key)) return NULL;
    crypto_generichash_state state = {0};
    crypto_generichash_init(&state, SPAN(key), length);
    return string_new((char *)&state, sizeof state);
}

// The state must be aligned, so it is worked on in a copy.
static String *load_state(Ref *ref, crypto_generichash_state *state) {
    String *held = sodium_own_string(ref, NULL);
    if (!held || !(held->length == sizeof *state || sodium_refuse("incorrect state length"))) return NULL;
    memcpy(state, held->data, sizeof *state);
    return held;
}

Value php_sodium_crypto_generichash_update(Ref *ref, String *text) {
    crypto_generichash_state state;
    String *held = load_state(ref, &state);
    if (!held) return NULL_VALUE;
    crypto_generichash_update(&state, SPAN(text));
    memcpy(held->data, &state, sizeof state);
    return TRUE_VALUE;
}

String *php_sodium_crypto_generichash_final(Ref *ref, int64_t length) {
    crypto_generichash_state state;
    String *held = load_state(ref, &state);
    if (!held || !is_digest_length(length)) return NULL;
    sodium_memzero(held->data, held->length);
    ref_assign(ref, NULL_VALUE);
    return FILLED(length, crypto_generichash_final(&state, out, length));
}

String *php_sodium_crypto_shorthash(String *text, String *key) {
    if (!SIZED(2, key, crypto_shorthash_KEYBYTES)) return NULL;
    return FILLED(crypto_shorthash_BYTES, crypto_shorthash(out, SPAN(text), bytes_of(key)));
}

String *php_sodium_crypto_kdf_derive_from_key(int64_t length, int64_t id, String *context, String *key) {
    if (length < crypto_kdf_BYTES_MIN)
        sodium_refuse_argument(1, "must be greater than or equal to SODIUM_CRYPTO_KDF_BYTES_MIN");
    else if (length > crypto_kdf_BYTES_MAX)
        sodium_refuse_argument(1, "must be less than or equal to SODIUM_CRYPTO_KDF_BYTES_MAX");
    else if (id < 0) sodium_refuse_argument(2, "must be greater than or equal to 0");
    else if (SIZED(3, context, crypto_kdf_CONTEXTBYTES) && SIZED(4, key, crypto_kdf_KEYBYTES))
        return FILLED(length, crypto_kdf_derive_from_key(out, length, id, context->data, bytes_of(key)));
    return NULL;
}

// The limits are the arguments at `position` and after it.
static bool are_positive(int64_t position, int64_t operations, int64_t memory, String *password) {
    if (!POSITIVE(position, operations) || !POSITIVE(position + 1, memory)) return false;
    if (!password->length) raise_error(E_WARNING, "empty password");
    return !pending_exception;
}

static bool is_at_least(int64_t position, int64_t number, int least) {
    if (number < least)
        throw_argument_error(&class_SodiumException, position, "must be greater than or equal to %d", least);
    return number >= least;
}

static bool suit_argon2(int64_t position, int64_t operations, int64_t memory) {
    return is_at_least(position, operations, crypto_pwhash_OPSLIMIT_MIN) &&
           is_at_least(position + 1, memory, crypto_pwhash_MEMLIMIT_MIN);
}

static bool suit_scrypt(int64_t position, int64_t operations, int64_t memory) {
    return is_at_least(position, operations, crypto_pwhash_scryptsalsa208sha256_OPSLIMIT_INTERACTIVE) &&
           is_at_least(position + 1, memory, crypto_pwhash_scryptsalsa208sha256_MEMLIMIT_INTERACTIVE);
}

static String *up_to_terminator(OWNED String *text) { return text ? string_resize(text, strlen(text->data)) : NULL; }

String *php_sodium_crypto_pwhash(int64_t length, String *password, String *salt, int64_t operations, int64_t memory,
                                 int64_t algorithm) {
    if (!POSITIVE(1, length) || !(length < UINT32_MAX || sodium_refuse_argument(1, "is too large")) ||
        !are_positive(4, operations, memory, password))
        return NULL;
    if (algorithm != crypto_pwhash_ALG_ARGON2I13 && algorithm != crypto_pwhash_ALG_ARGON2ID13)
        return sodium_refuse("unsupported password hashing algorithm"), NULL;
    if (!SIZED(3, salt, crypto_pwhash_SALTBYTES) || !suit_argon2(4, operations, memory)) return NULL;
    return FILLED(length, crypto_pwhash(out, length, password->data, password->length, bytes_of(salt), operations,
                                        memory, algorithm));
}

String *php_sodium_crypto_pwhash_str(String *password, int64_t operations, int64_t memory) {
    if (!are_positive(2, operations, memory, password) || !suit_argon2(2, operations, memory)) return NULL;
    return up_to_terminator(FILLED(
        crypto_pwhash_STRBYTES, crypto_pwhash_str((char *)out, password->data, password->length, operations, memory)));
}

bool php_sodium_crypto_pwhash_str_verify(String *hash, String *password) {
    if (!password->length) raise_error(E_WARNING, "empty password");
    return !crypto_pwhash_str_verify(hash->data, password->data, password->length);
}

bool php_sodium_crypto_pwhash_str_needs_rehash(String *hash, int64_t operations, int64_t memory) {
    return crypto_pwhash_str_needs_rehash(hash->data, operations, memory);
}

String *php_sodium_crypto_pwhash_scryptsalsa208sha256(int64_t length, String *password, String *salt,
                                                      int64_t operations, int64_t memory) {
    if (!POSITIVE(1, length) || !are_positive(4, operations, memory, password) ||
        !SIZED(3, salt, crypto_pwhash_scryptsalsa208sha256_SALTBYTES) || !suit_scrypt(4, operations, memory))
        return NULL;
    return FILLED(length, crypto_pwhash_scryptsalsa208sha256(out, length, password->data, password->length,
                                                             bytes_of(salt), operations, memory));
}

String *php_sodium_crypto_pwhash_scryptsalsa208sha256_str(String *password, int64_t operations, int64_t memory) {
    if (!are_positive(2, operations, memory, password) || !suit_scrypt(2, operations, memory)) return NULL;
    return up_to_terminator(FILLED(
        crypto_pwhash_scryptsalsa208sha256_STRBYTES,
        crypto_pwhash_scryptsalsa208sha256_str((char *)out, password->data, password->length, operations, memory)));
}

bool php_sodium_crypto_pwhash_scryptsalsa208sha256_str_verify(String *hash, String *password) {
    if (!password->length) raise_error(E_WARNING, "empty password");
    if (hash->length == crypto_pwhash_scryptsalsa208sha256_STRBYTES - 1)
        return !crypto_pwhash_scryptsalsa208sha256_str_verify(hash->data, password->data, password->length);
    raise_error(E_WARNING, "wrong size for the hashed password");
    return false;
}
