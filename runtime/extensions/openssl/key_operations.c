// What asymmetric keys do: sign, encrypt and agree on a secret. An empty `digest` and a zero `padding` are none.
#include "objects.h"

#include <openssl/rsa.h>

// Providers do not know a digest by all of its old names.
static const char *name_or_null(String *name) {
    return name->length ? EVP_MD_get0_name(EVP_get_digestbyname(name->data)) : NULL;
}

static bool set_padding(EVP_PKEY_CTX *context, int64_t padding) {
    if (!padding) return true;
    return EVP_PKEY_CTX_set_rsa_padding(context, padding) > 0 &&
           (padding != RSA_PKCS1_PSS_PADDING || EVP_PKEY_CTX_set_rsa_pss_saltlen(context, RSA_PSS_SALTLEN_DIGEST) > 0);
}

Value php___openssl_sign(String *data, Object *key, String *digest, int64_t padding) {
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    EVP_PKEY_CTX *signer;
    size_t length = EVP_PKEY_get_size(key_of(key));
    String *signature = string_allocate(length);
    bool is_ok = EVP_DigestSignInit_ex(context, &signer, name_or_null(digest), NULL, NULL, key_of(key), NULL) > 0 &&
                 set_padding(signer, padding) &&
                 EVP_DigestSign(context, bytes_of(signature), &length, bytes_of(data), data->length) > 0;
    EVP_MD_CTX_free(context);
    return output_value(signature, length, is_ok);
}

int64_t php___openssl_verify(String *data, String *signature, Object *key, String *digest, int64_t padding) {
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    EVP_PKEY_CTX *checker;
    int verdict = -1;
    if (EVP_DigestVerifyInit_ex(context, &checker, name_or_null(digest), NULL, NULL, key_of(key), NULL) > 0 &&
        set_padding(checker, padding))
        verdict = EVP_DigestVerify(context, bytes_of(signature), signature->length, bytes_of(data), data->length);
    EVP_MD_CTX_free(context);
    openssl_failure();
    return verdict < 0 ? -1 : verdict;
}

Value php___openssl_transform(String *data, Object *key, bool is_private, bool encrypts, int64_t padding,
                              String *digest) {
    static const struct {
        int (*begin)(EVP_PKEY_CTX *);
        int (*run)(EVP_PKEY_CTX *, unsigned char *, size_t *, const unsigned char *, size_t);
    } operations[2][2] = {
        {{EVP_PKEY_verify_recover_init, EVP_PKEY_verify_recover}, {EVP_PKEY_encrypt_init, EVP_PKEY_encrypt}},
        {{EVP_PKEY_decrypt_init, EVP_PKEY_decrypt}, {EVP_PKEY_sign_init, EVP_PKEY_sign}},
    };
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, key_of(key), NULL);
    size_t length = EVP_PKEY_get_size(key_of(key));
    String *output = string_allocate(length);
    bool is_ok =
        context && operations[is_private][encrypts].begin(context) > 0 &&
        EVP_PKEY_CTX_set_rsa_padding(context, padding) > 0 &&
        (!digest->length || EVP_PKEY_CTX_set_rsa_oaep_md_name(context, digest->data, NULL) > 0) &&
        operations[is_private][encrypts].run(context, bytes_of(output), &length, bytes_of(data), data->length) > 0;
    EVP_PKEY_CTX_free(context);
    return output_value(output, length, is_ok);
}

// A `limit` of zero asks for all of the secret.
Value php___openssl_derive(Object *key, Object *peer, int64_t limit) {
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, key_of(key), NULL);
    size_t length = 0;
    bool is_ok = context && EVP_PKEY_derive_init(context) > 0 && EVP_PKEY_derive_set_peer(context, key_of(peer)) > 0 &&
                 EVP_PKEY_derive(context, NULL, &length) > 0;
    if (limit && (size_t)limit < length) length = limit;
    String *secret = string_allocate(length);
    is_ok = is_ok && EVP_PKEY_derive(context, bytes_of(secret), &length) > 0;
    EVP_PKEY_CTX_free(context);
    return output_value(secret, length, is_ok);
}
