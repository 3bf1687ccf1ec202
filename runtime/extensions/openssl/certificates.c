// Reading, describing and checking X.509 certificates, and PKCS #12 files of them.
#include "objects.h"

#include <openssl/pkcs12.h>
#include <time.h>

Value php___openssl_read_certificate(String *text) {
    BIO *input = reader_of(text);
    X509 *certificate = PEM_read_bio_X509(input, NULL, give_passphrase, NULL);
    BIO_free(input);
    return certificate_value(certificate);
}

// Reading a machine's whole bundle takes longer than a handshake, so the last one is kept.
static BORROWED STACK_OF(X509) * certificates_in(String *text) {
    static String *last_text;
    static STACK_OF(X509) * last;
    if (last && string_equals(text, last_text)) return last;
    sk_X509_pop_free(last, X509_free);
    string_discard(last_text);
    last = sk_X509_new_null();
    last_text = string_retain(text);
    BIO *input = reader_of(text);
    ERR_set_mark();
    for (X509 *next; (next = PEM_read_bio_X509_AUX(input, NULL, give_passphrase, NULL));) sk_X509_push(last, next);
    ERR_pop_to_mark();
    BIO_free(input);
    return last;
}

Array *php___openssl_read_certificates(String *text) { return certificate_list(certificates_in(text)); }
bool php___openssl_has_certificates(String *text) { return sk_X509_num(certificates_in(text)) > 0; }

STACK_OF(X509) * certificate_stack(Array *certificates) {
    STACK_OF(X509) *stack = sk_X509_new_null();
    ARRAY_EACH(certificates, position) {
        sk_X509_push(stack, certificate_of(as_object(array_value_at(certificates, position))));
    }
    return stack;
}

Array *certificate_list(STACK_OF(X509) * stack) {
    Array *certificates = array_new(0);
    for (int index = 0; index < sk_X509_num(stack); index++) {
        X509_up_ref(sk_X509_value(stack, index));
        array_push(certificates, certificate_value(sk_X509_value(stack, index)));
    }
    return certificates;
}

Value php___openssl_certificate_pem(Object *object, bool has_text) {
    BIO *output = new_writer();
    if (has_text) X509_print(output, certificate_of(object));
    return written_text(output, PEM_write_bio_X509(output, certificate_of(object)));
}

Value php___openssl_certificate_der(Object *object) {
    BIO *output = new_writer();
    return written_text(output, i2d_X509_bio(output, certificate_of(object)));
}

Value php___openssl_certificate_key(Object *object) {
    return key_value(X509_get_pubkey(certificate_of(object)), false);
}

bool php___openssl_has_key(Object *certificate, Object *key) {
    bool matches = X509_check_private_key(certificate_of(certificate), key_of(key));
    return openssl_failure(), matches;
}

int64_t php___openssl_is_signed_by(Object *certificate, Object *key) {
    int verdict = X509_verify(certificate_of(certificate), key_of(key));
    return openssl_failure(), verdict;
}

bool php___openssl_names_host(Object *object, String *host) {
    X509 *certificate = certificate_of(object);
    ERR_set_mark();
    bool matches = X509_check_ip_asc(certificate, host->data, 0) == 1 ||
                   X509_check_host(certificate, host->data, host->length, 0, NULL) == 1;
    ERR_pop_to_mark();
    return matches;
}

static const char *name_of(const ASN1_OBJECT *object, bool is_short) {
    return (is_short ? OBJ_nid2sn : OBJ_nid2ln)(OBJ_obj2nid(object));
}

// A field that repeats becomes a list.
static Array *name_fields(const X509_NAME *name, bool is_short) {
    Array *fields = array_new(0);
    for (int index = 0; index < X509_NAME_entry_count(name); index++) {
        const X509_NAME_ENTRY *entry = X509_NAME_get_entry(name, index);
        unsigned char *text;
        int length = ASN1_STRING_to_UTF8(&text, X509_NAME_ENTRY_get_data(entry));
        if (length < 0) continue;
        Value key = text_value(name_of(X509_NAME_ENTRY_get_object(entry), is_short));
        Value *slot = array_slot(fields, key);
        if (slot->tag == TAG_STRING) *slot = array_value(op_array_from_list(slot, 1));
        if (slot->tag == TAG_ARRAY) array_push(as_array(*slot), bytes_value(text, length));
        else *slot = bytes_value(text, length);
        value_release(key);
        OPENSSL_free(text);
    }
    return fields;
}

Array *php___openssl_request_subject(Object *request, bool is_short) {
    return name_fields(X509_REQ_get_subject_name(request_of(request)), is_short);
}

static Value allocated_text(char *text) {
    Value value = text_value(text ?: "");
    OPENSSL_free(text);
    return value;
}

static Value content_of(const ASN1_STRING *string) {
    return bytes_value(ASN1_STRING_get0_data(string), ASN1_STRING_length(string));
}

static Value timestamp_of(const ASN1_TIME *time) {
    struct tm parts;
    return int_value(ASN1_TIME_to_tm(time, &parts) ? timegm(&parts) : -1);
}

static Array *purposes_of(X509 *certificate, bool is_short) {
    Array *purposes = array_new(0);
    for (int index = 0; index < X509_PURPOSE_get_count(); index++) {
        const X509_PURPOSE *purpose = X509_PURPOSE_get0(index);
        int id = X509_PURPOSE_get_id(purpose);
        Value row[] = {bool_value(X509_check_purpose(certificate, id, 0)),
                       bool_value(X509_check_purpose(certificate, id, 1)),
                       text_value((is_short ? X509_PURPOSE_get0_sname : X509_PURPOSE_get0_name)(purpose))};
        array_set_int(purposes, id, array_value(op_array_from_list(row, 3)));
    }
    return purposes;
}

// OpenSSL's own printer refuses a name with a zero byte, which those who compare names must see whole.
static bool print_alternative_names(BIO *output, X509_EXTENSION *extension) {
    GENERAL_NAMES *names = X509V3_EXT_d2i(extension);
    for (int index = 0; index < sk_GENERAL_NAME_num(names); index++) {
        GENERAL_NAME *name = sk_GENERAL_NAME_value(names, index);
        const char *label = name->type == GEN_DNS     ? "DNS:"
                            : name->type == GEN_EMAIL ? "email:"
                            : name->type == GEN_URI   ? "URI:"
                                                      : NULL;
        BIO_printf(output, "%s%s", index ? ", " : "", label ?: "");
        if (label) BIO_write(output, ASN1_STRING_get0_data(name->d.ia5), ASN1_STRING_length(name->d.ia5));
        else GENERAL_NAME_print(output, name);
    }
    bool is_read = names;
    GENERAL_NAMES_free(names);
    return is_read;
}

static Array *extensions_of(X509 *certificate) {
    Array *extensions = array_new(0);
    for (int index = 0; index < X509_get_ext_count(certificate); index++) {
        X509_EXTENSION *extension = X509_get_ext(certificate, index);
        const ASN1_OBJECT *kind = X509_EXTENSION_get_object(extension);
        char number[256];
        OBJ_obj2txt(number, sizeof number, kind, 1);
        BIO *output = new_writer();
        Value text =
            written_text(output, OBJ_obj2nid(kind) == NID_subject_alt_name ? print_alternative_names(output, extension)
                                                                           : X509V3_EXT_print(output, extension, 0, 0));
        add_entry(extensions, OBJ_obj2nid(kind) == NID_undef ? number : name_of(kind, true),
                  text.tag == TAG_STRING ? text : content_of(X509_EXTENSION_get_data(extension)));
    }
    return extensions;
}

Array *php___openssl_describe(Object *object, bool is_short) {
    X509 *certificate = certificate_of(object);
    Array *facts = array_new_hash(16);
    BIGNUM *serial = ASN1_INTEGER_to_BN(X509_get0_serialNumber(certificate), NULL);
    const unsigned char *alias = X509_alias_get0(certificate, NULL);
    int signature = X509_get_signature_nid(certificate);
    add_entry(facts, "name", allocated_text(X509_NAME_oneline(X509_get_subject_name(certificate), NULL, 0)));
    add_entry(facts, "subject", array_value(name_fields(X509_get_subject_name(certificate), is_short)));
    add_entry(facts, "hash", string_value(string_printf("%08lx", X509_subject_name_hash(certificate))));
    add_entry(facts, "issuer", array_value(name_fields(X509_get_issuer_name(certificate), is_short)));
    add_entry(facts, "version", int_value(X509_get_version(certificate)));
    add_entry(facts, "serialNumber", allocated_text(i2s_ASN1_INTEGER(NULL, X509_get0_serialNumber(certificate))));
    add_entry(facts, "serialNumberHex", allocated_text(BN_bn2hex(serial)));
    add_entry(facts, "validFrom", content_of(X509_get0_notBefore(certificate)));
    add_entry(facts, "validTo", content_of(X509_get0_notAfter(certificate)));
    add_entry(facts, "validFrom_time_t", timestamp_of(X509_get0_notBefore(certificate)));
    add_entry(facts, "validTo_time_t", timestamp_of(X509_get0_notAfter(certificate)));
    if (alias) add_entry(facts, "alias", text_value((const char *)alias));
    add_entry(facts, "signatureTypeSN", text_value(OBJ_nid2sn(signature)));
    add_entry(facts, "signatureTypeLN", text_value(OBJ_nid2ln(signature)));
    add_entry(facts, "signatureTypeNID", int_value(signature));
    add_entry(facts, "purposes", array_value(purposes_of(certificate, is_short)));
    add_entry(facts, "extensions", array_value(extensions_of(certificate)));
    BN_free(serial);
    return facts;
}

X509_STORE *trust_store_of(String *bundle, Array *folders) {
    X509_STORE *store = X509_STORE_new();
    STACK_OF(X509) *certificates = certificates_in(bundle);
    for (int index = 0; index < sk_X509_num(certificates); index++)
        X509_STORE_add_cert(store, sk_X509_value(certificates, index));
    ARRAY_EACH(folders, position) { X509_STORE_load_path(store, as_string(array_value_at(folders, position))->data); }
    return store;
}

int64_t php___openssl_serves(Object *certificate, int64_t purpose, String *trusted, Array *folders, Array *untrusted) {
    X509_STORE *store = trust_store_of(trusted, folders);
    STACK_OF(X509) *chain = certificate_stack(untrusted);
    X509_STORE_CTX *context = X509_STORE_CTX_new();
    X509_STORE_CTX_init(context, store, certificate_of(certificate), chain);
    if (purpose >= 0) X509_STORE_CTX_set_purpose(context, purpose);
    int verdict = X509_verify_cert(context);
    X509_STORE_CTX_free(context);
    sk_X509_free(chain);
    X509_STORE_free(store);
    return openssl_failure(), verdict;
}

Value php___openssl_pack_pkcs12(Object *certificate, Object *key, String *passphrase, Value name, Array *others) {
    STACK_OF(X509) *chain = certificate_stack(others);
    PKCS12 *packed = PKCS12_create(passphrase->data, name.tag == TAG_STRING ? as_string(name)->data : NULL, key_of(key),
                                   certificate_of(certificate), chain, 0, 0, 0, 0, 0);
    BIO *output = new_writer();
    Value bytes = written_text(output, packed && i2d_PKCS12_bio(output, packed));
    PKCS12_free(packed);
    sk_X509_free(chain);
    return bytes;
}

// The certificate or null, the key or null, and the other certificates.
Value php___openssl_unpack_pkcs12(String *bytes, String *passphrase) {
    PKCS12 *packed = d2i_PKCS12(NULL, &(const unsigned char *){bytes_of(bytes)}, bytes->length);
    EVP_PKEY *key = NULL;
    X509 *certificate = NULL;
    STACK_OF(X509) *others = NULL;
    bool is_ok = packed && PKCS12_parse(packed, passphrase->data, &key, &certificate, &others);
    PKCS12_free(packed);
    if (!is_ok) return openssl_failure();
    Value parts[] = {certificate_value(certificate), key_value(key, true), array_value(certificate_list(others))};
    sk_X509_pop_free(others, X509_free);
    return array_value(op_array_from_list(parts, 3));
}
