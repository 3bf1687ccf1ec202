// Signed and encrypted messages in CMS, of which PKCS #7 is the older part. `encoding` is an OPENSSL_ENCODING_.
#include "objects.h"

#include <openssl/cms.h>

enum { ENCODING_DER, ENCODING_SMIME, ENCODING_PEM };

// Frees the message. S/MIME puts the content beside a detached signature.
static Value encoded(CMS_ContentInfo *message, int64_t encoding, String *content, int flags) {
    BIO *output = new_writer(), *input = reader_of(content);
    bool is_ok = message && (encoding == ENCODING_SMIME ? SMIME_write_CMS(output, message, input, flags)
                             : encoding == ENCODING_DER ? i2d_CMS_bio(output, message)
                                                        : PEM_write_bio_CMS(output, message));
    BIO_free(input);
    CMS_ContentInfo_free(message);
    return written_text(output, is_ok);
}

// `content` gets what S/MIME has beside a detached signature.
static CMS_ContentInfo *decoded(String *text, int64_t encoding, BIO **content) {
    BIO *input = reader_of(text);
    CMS_ContentInfo *message = encoding == ENCODING_SMIME ? SMIME_read_CMS(input, content)
                               : encoding == ENCODING_DER ? d2i_CMS_bio(input, NULL)
                                                          : PEM_read_bio_CMS(input, NULL, give_passphrase, NULL);
    BIO_free(input);
    return message;
}

Value php___openssl_sign_message(String *content, Object *certificate, Object *key, Array *others, int64_t flags,
                                 int64_t encoding) {
    STACK_OF(X509) *chain = certificate_stack(others);
    BIO *input = reader_of(content);
    flags &= ~(CMS_STREAM | CMS_PARTIAL);
    if (encoding == ENCODING_SMIME && (flags & CMS_DETACHED)) flags |= CMS_STREAM; // it is signed as it is written
    CMS_ContentInfo *message = CMS_sign(certificate_of(certificate), key_of(key), chain, input, flags);
    BIO_free(input);
    sk_X509_free(chain);
    return encoded(message, encoding, content, flags);
}

Value php___openssl_encrypt_message(String *content, Array *recipients, String *cipher, int64_t flags,
                                    int64_t encoding) {
    STACK_OF(X509) *certificates = certificate_stack(recipients);
    BIO *input = reader_of(content);
    flags &= ~(CMS_STREAM | CMS_PARTIAL | CMS_DETACHED);
    CMS_ContentInfo *message = CMS_encrypt(certificates, input, EVP_get_cipherbyname(cipher->data), flags);
    BIO_free(input);
    sk_X509_free(certificates);
    return encoded(message, encoding, content, flags);
}

Value php___openssl_decrypt_message(String *text, Object *certificate, Object *key, int64_t encoding) {
    CMS_ContentInfo *message = decoded(text, encoding, NULL);
    BIO *output = new_writer();
    bool is_ok = message && CMS_decrypt(message, key_of(key), certificate_of(certificate), NULL, output, 0);
    CMS_ContentInfo_free(message);
    return written_text(output, is_ok);
}

// Null if it cannot be read, false if it is not genuine, or else its content, its signers, and itself in PEM.
Value php___openssl_verify_message(String *text, Value detached, int64_t encoding, int64_t flags, String *trusted,
                                   Array *folders, Array *others) {
    BIO *content = detached.tag == TAG_STRING ? reader_of(as_string(detached)) : NULL;
    CMS_ContentInfo *message = decoded(text, encoding, content ? NULL : &content);
    if (!message) return BIO_free(content), openssl_failure(), NULL_VALUE;
    X509_STORE *store = trust_store_of(trusted, folders);
    STACK_OF(X509) *candidates = certificate_stack(others);
    BIO *output = new_writer();
    Value result = written_text(output, CMS_verify(message, candidates, store, content, output, flags & ~CMS_DETACHED));
    if (result.tag == TAG_STRING) {
        STACK_OF(X509) *signers = CMS_get0_signers(message);
        Value parts[] = {result, array_value(certificate_list(signers)), NULL_VALUE};
        sk_X509_free(signers);
        parts[2] = encoded(message, ENCODING_PEM, text, 0);
        result = array_value(op_array_from_list(parts, 3));
    } else {
        CMS_ContentInfo_free(message);
    }
    sk_X509_free(candidates);
    X509_STORE_free(store);
    BIO_free(content);
    return result;
}

// The certificates and revocation lists that a message in PEM carries, each in PEM.
Value php___openssl_message_attachments(String *text) {
    CMS_ContentInfo *message = decoded(text, ENCODING_PEM, NULL);
    if (!message) return openssl_failure();
    STACK_OF(X509) *certificates = CMS_get1_certs(message);
    STACK_OF(X509_CRL) *lists = CMS_get1_crls(message);
    Array *attachments = array_new(0);
    for (int index = 0; index < sk_X509_num(certificates); index++) {
        BIO *output = new_writer();
        array_push(attachments, written_text(output, PEM_write_bio_X509(output, sk_X509_value(certificates, index))));
    }
    for (int index = 0; index < sk_X509_CRL_num(lists); index++) {
        BIO *output = new_writer();
        array_push(attachments, written_text(output, PEM_write_bio_X509_CRL(output, sk_X509_CRL_value(lists, index))));
    }
    sk_X509_pop_free(certificates, X509_free);
    sk_X509_CRL_pop_free(lists, X509_CRL_free);
    CMS_ContentInfo_free(message);
    return array_value(attachments);
}
