// The objects that hold OpenSSL's keys, certificates and requests, and what the extension's C files share.
//
// A call that fails gives false or null, and leaves OpenSSL's reasons for openssl_error_string().
#pragma once

#include "core/process.h"

#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>
#include <string.h>

typedef struct {
    EVP_PKEY *key;
    bool is_private;
} Key;

static inline EVP_PKEY *key_of(Object *object) { return NATIVE_STATE(Key, object)->key; }
static inline X509 *certificate_of(Object *object) { return *NATIVE_STATE(X509 *, object); }
static inline X509_REQ *request_of(Object *object) { return *NATIVE_STATE(X509_REQ *, object); }

// These take over what they are given, and give null for NULL.
Value key_value(EVP_PKEY *key, bool is_private);
Value certificate_value(X509 *certificate);
Value request_value(X509_REQ *request);

STACK_OF(X509) * certificate_stack(Array *certificates); // borrows them: free it with sk_X509_free
Array *certificate_list(STACK_OF(X509) * stack);
X509_STORE *trust_store_of(String *bundle, Array *folders);

Value openssl_failure(void);                                                   // false
Value written_text(BIO *memory, bool is_ok);                                   // frees `memory`
int give_passphrase(char *buffer, int size, int is_writing, void *passphrase); // takes a String, or NULL

static inline BIO *reader_of(String *text) { return BIO_new_mem_buf(text->data, text->length); }
static inline BIO *new_writer(void) { return BIO_new(BIO_s_mem()); }
static inline unsigned char *bytes_of(String *string) { return (unsigned char *)string->data; }
static inline Value text_value(const char *text) { return string_value(string_from_c(text)); }
static inline Value bytes_value(const void *bytes, int64_t length) { return string_value(string_new(bytes, length)); }

// The first `length` bytes of `output`, or the failure.
static inline Value output_value(OWNED String *output, int64_t length, bool is_ok) {
    if (is_ok) return string_value(string_resize(output, length));
    string_release(output);
    return openssl_failure();
}

static inline void add_entry(Array *array, const char *name, OWNED Value value) {
    String *key = string_from_c(name);
    array_set_string(array, key, value);
    string_release(key);
}
