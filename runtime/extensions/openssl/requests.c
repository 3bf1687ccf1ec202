// Signing requests, the certificates that are issued for them, and the configuration files that shape both.
#include "objects.h"

#include <openssl/conf.h>

static CONF *parse_configuration(String *text) {
    CONF *configuration = NCONF_new(NULL);
    BIO *input = reader_of(text);
    bool is_ok = NCONF_load_bio(configuration, input, &(long){0}) > 0;
    BIO_free(input);
    return is_ok ? configuration : (NCONF_free(configuration), NULL);
}

// False if the text is malformed, and null if it has no such section.
Value php___openssl_section(String *text, String *name) {
    CONF *configuration = parse_configuration(text);
    if (!configuration) return openssl_failure();
    STACK_OF(CONF_VALUE) *section = NCONF_get_section(configuration, name->data);
    Value settings = section ? array_value(array_new(0)) : NULL_VALUE;
    for (int index = 0; index < sk_CONF_VALUE_num(section); index++) {
        CONF_VALUE *setting = sk_CONF_VALUE_value(section, index);
        add_entry(as_array(settings), setting->name, text_value(setting->value));
    }
    NCONF_free(configuration);
    return settings;
}

// To the certificate if there is one, else to the request. With neither, they are only checked.
static bool add_extensions(String *text, String *section, X509 *issuer, X509 *certificate, X509_REQ *request) {
    if (!section->length) return true;
    CONF *configuration = parse_configuration(text);
    X509V3_CTX context;
    X509V3_set_ctx(&context, issuer, certificate, request, NULL, certificate || request ? 0 : X509V3_CTX_TEST);
    X509V3_set_nconf(&context, configuration);
    bool is_ok = request ? X509V3_EXT_REQ_add_nconf(configuration, &context, section->data, request)
                         : X509V3_EXT_add_nconf(configuration, &context, section->data, certificate);
    NCONF_free(configuration);
    return openssl_failure(), is_ok;
}

bool php___openssl_has_extensions(String *text, String *section) {
    return add_extensions(text, section, NULL, NULL, NULL);
}

Value php___openssl_new_request(void) { return request_value(X509_REQ_new()); }
int64_t php___openssl_field_id(String *name) { return OBJ_txt2nid(name->data); }

bool php___openssl_add_field(Object *object, int64_t field, String *text, bool is_attribute) {
    X509_REQ *request = request_of(object);
    bool is_ok = is_attribute ? X509_REQ_add1_attr_by_NID(request, field, MBSTRING_UTF8, bytes_of(text), -1)
                              : X509_NAME_add_entry_by_NID(X509_REQ_get_subject_name(request), field, MBSTRING_UTF8,
                                                           bytes_of(text), -1, -1, 0);
    return openssl_failure(), is_ok;
}

// Edwards keys hash for themselves.
static const EVP_MD *digest_for(EVP_PKEY *key, String *name) {
    return EVP_PKEY_is_a(key, "ED25519") || EVP_PKEY_is_a(key, "ED448") ? NULL : EVP_get_digestbyname(name->data);
}

bool php___openssl_sign_request(Object *object, Object *signer, String *digest, String *text, String *section) {
    X509_REQ *request = request_of(object);
    EVP_PKEY *key = key_of(signer);
    bool is_ok = X509_REQ_set_version(request, X509_REQ_VERSION_1) && X509_REQ_set_pubkey(request, key) &&
                 add_extensions(text, section, NULL, NULL, request) &&
                 X509_REQ_sign(request, key, digest_for(key, digest)) > 0;
    return openssl_failure(), is_ok;
}

Value php___openssl_read_request(String *text) {
    BIO *input = reader_of(text);
    X509_REQ *request = PEM_read_bio_X509_REQ(input, NULL, give_passphrase, NULL);
    BIO_free(input);
    return request_value(request);
}

Value php___openssl_request_pem(Object *object, bool has_text) {
    BIO *output = new_writer();
    if (has_text) X509_REQ_print(output, request_of(object));
    return written_text(output, PEM_write_bio_X509_REQ(output, request_of(object)));
}

// By way of its encoding, which has only the public half of the key that made the request.
Value php___openssl_request_key(Object *object) {
    unsigned char *bytes = NULL;
    int length = i2d_X509_PUBKEY(X509_REQ_get_X509_PUBKEY(request_of(object)), &bytes);
    EVP_PKEY *key = length > 0 ? d2i_PUBKEY(NULL, &(const unsigned char *){bytes}, length) : NULL;
    OPENSSL_free(bytes);
    return key_value(key, false);
}

bool php___openssl_is_request_signed(Object *object) {
    bool is_signed = X509_REQ_verify(request_of(object), X509_REQ_get0_pubkey(request_of(object))) > 0;
    return openssl_failure(), is_signed;
}

// Without an `authority`, it is its own issuer. `serial` is as s2i_ASN1_INTEGER() reads it.
Value php___openssl_issue(Object *object, Value authority, Object *signer, int64_t days, String *serial, String *digest,
                          String *text, String *section) {
    X509_REQ *request = request_of(object);
    X509 *certificate = X509_new();
    X509 *issuer = authority.tag == TAG_OBJECT ? certificate_of(as_object(authority)) : certificate;
    ASN1_INTEGER *number = s2i_ASN1_INTEGER(NULL, serial->data);
    Value key = php___openssl_request_key(object);
    bool is_ok = number && key.tag == TAG_OBJECT && X509_set_version(certificate, X509_VERSION_3) &&
                 X509_set_serialNumber(certificate, number) &&
                 X509_set_subject_name(certificate, X509_REQ_get_subject_name(request)) &&
                 X509_set_issuer_name(certificate, X509_get_subject_name(issuer)) &&
                 X509_gmtime_adj(X509_getm_notBefore(certificate), 0) &&
                 X509_time_adj_ex(X509_getm_notAfter(certificate), days, 0, NULL) &&
                 X509_set_pubkey(certificate, key_of(as_object(key))) &&
                 add_extensions(text, section, issuer, certificate, NULL) &&
                 X509_sign(certificate, key_of(signer), digest_for(key_of(signer), digest)) > 0;
    value_release(key);
    ASN1_INTEGER_free(number);
    return certificate_value(is_ok ? certificate : (X509_free(certificate), NULL));
}

// A signed public key and challenge, which is a request as browsers once made them. In base64.
Value php___openssl_sign_challenge(Object *signer, String *challenge, String *digest) {
    NETSCAPE_SPKI *request = NETSCAPE_SPKI_new();
    bool is_ok = ASN1_STRING_set(request->spkac->challenge, challenge->data, challenge->length) &&
                 NETSCAPE_SPKI_set_pubkey(request, key_of(signer)) &&
                 NETSCAPE_SPKI_sign(request, key_of(signer), digest_for(key_of(signer), digest)) > 0;
    char *encoded = is_ok ? NETSCAPE_SPKI_b64_encode(request) : NULL;
    Value text = encoded ? text_value(encoded) : openssl_failure();
    OPENSSL_free(encoded);
    NETSCAPE_SPKI_free(request);
    return text;
}

// Its key, its challenge, and whether that key signed it.
Value php___openssl_read_challenge(String *text) {
    NETSCAPE_SPKI *request = NETSCAPE_SPKI_b64_decode(text->data, text->length);
    EVP_PKEY *key = request ? NETSCAPE_SPKI_get_pubkey(request) : NULL;
    if (!key) return NETSCAPE_SPKI_free(request), openssl_failure();
    const ASN1_STRING *challenge = request->spkac->challenge;
    Value parts[] = {key_value(key, false),
                     bytes_value(ASN1_STRING_get0_data(challenge), ASN1_STRING_length(challenge)),
                     bool_value(NETSCAPE_SPKI_verify(request, key) > 0)};
    NETSCAPE_SPKI_free(request);
    openssl_failure();
    return array_value(op_array_from_list(parts, 3));
}
