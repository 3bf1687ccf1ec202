// Keys, certificates and requests as objects, and the queue of errors.
#include "objects.h"

extern Class class_OpenSSLAsymmetricKey, class_OpenSSLCertificate, class_OpenSSLCertificateSigningRequest;

static void free_key(Object *object) { EVP_PKEY_free(key_of(object)); }
static void free_certificate(Object *object) { X509_free(certificate_of(object)); }
static void free_request(Object *object) { X509_REQ_free(request_of(object)); }
static int64_t never_equal(Object *left, Object *right) { return left != right; }

const NativeClass openssl_key_native = {
    .size = sizeof(Key),
    .free = free_key,
    .compare = never_equal,
    .refusal = "Cannot directly construct OpenSSLAsymmetricKey, use openssl_pkey_new() instead"};
const NativeClass openssl_certificate_native = {
    .size = sizeof(X509 *),
    .free = free_certificate,
    .compare = never_equal,
    .refusal = "Cannot directly construct OpenSSLCertificate, use openssl_x509_read() instead"};
const NativeClass openssl_request_native = {
    .size = sizeof(X509_REQ *),
    .free = free_request,
    .compare = never_equal,
    .refusal = "Cannot directly construct OpenSSLCertificateSigningRequest, use openssl_csr_new() instead"};

Value key_value(EVP_PKEY *key, bool is_private) {
    if (!key) return openssl_failure(), NULL_VALUE;
    Object *object = object_new(class_ready(&class_OpenSSLAsymmetricKey));
    *NATIVE_STATE(Key, object) = (Key){key, is_private};
    return object_value(object);
}

static Value holder_value(Class *class, void *held) {
    if (!held) return openssl_failure(), NULL_VALUE;
    Object *object = object_new(class_ready(class));
    *NATIVE_STATE(void *, object) = held;
    return object_value(object);
}

Value certificate_value(X509 *certificate) { return holder_value(&class_OpenSSLCertificate, certificate); }
Value request_value(X509_REQ *request) { return holder_value(&class_OpenSSLCertificateSigningRequest, request); }

Value written_text(BIO *memory, bool is_ok) {
    char *bytes;
    long length = BIO_get_mem_data(memory, &bytes);
    Value text = is_ok ? bytes_value(length ? bytes : "", length) : openssl_failure();
    BIO_free(memory);
    return text;
}

// Without this, OpenSSL would ask on the terminal.
int give_passphrase(char *buffer, int size, int is_writing, void *passphrase) {
    (void)is_writing;
    String *text = passphrase;
    if (!text || text->length > size) return -1;
    memcpy(buffer, text->data, text->length);
    return text->length;
}

enum { KEPT_ERRORS = 15 }; // as many as PHP keeps
static unsigned long errors[KEPT_ERRORS];
static int64_t errors_added, errors_taken;

Value openssl_failure(void) {
    for (unsigned long code; (code = ERR_get_error());) errors[errors_added++ % KEPT_ERRORS] = code;
    if (errors_taken < errors_added - KEPT_ERRORS) errors_taken = errors_added - KEPT_ERRORS;
    return FALSE_VALUE;
}

Value php_openssl_error_string(void) {
    if (errors_taken == errors_added) return FALSE_VALUE;
    char text[256];
    OPENSSL_init_crypto(OPENSSL_INIT_LOAD_CRYPTO_STRINGS, NULL);
    ERR_error_string_n(errors[errors_taken++ % KEPT_ERRORS], text, sizeof text);
    return text_value(text);
}

String *php___openssl_version_text(void) { return string_from_c(OPENSSL_VERSION_TEXT); }
int64_t php___openssl_version_number(void) { return OPENSSL_VERSION_NUMBER; }
