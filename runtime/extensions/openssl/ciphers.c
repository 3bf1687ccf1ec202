// Symmetric ciphers, digests and key derivation.
#include "objects.h"

#include <limits.h>
#include <openssl/ec.h>

String *php_base64_encode(String *string);
Value php_base64_decode(String *string, bool strict);

enum { RAW_DATA = 1, ZERO_PADDING = 2, DONT_ZERO_PAD_KEY = 4 };

typedef struct {
    String *data, *key, *iv, *aad;
    String *tag; // to check when decrypting, or NULL
    int64_t options, tag_length;
    bool encrypts;
} Job;

static bool refuse(const char *message) {
    openssl_failure();
    raise_builtin_error(E_WARNING, "%s", message);
    return false;
}

// Fetching costs more than a short message does, so the last is kept. One that no provider has fails when it starts.
static const EVP_CIPHER *find_cipher(String *name) {
    static EVP_CIPHER *last;
    static char last_name[64];
    if (last && !strcmp(name->data, last_name)) return last;
    const EVP_CIPHER *known = EVP_get_cipherbyname(name->data);
    ERR_set_mark();
    EVP_CIPHER *fetched = EVP_CIPHER_fetch(NULL, known ? EVP_CIPHER_get0_name(known) : name->data, NULL);
    ERR_pop_to_mark();
    if (!fetched && !known) refuse("Unknown cipher algorithm");
    if (!fetched) return known;
    EVP_CIPHER_free(last);
    snprintf(last_name, sizeof last_name, "%s", name->data);
    return last = fetched;
}

static bool is_authenticated(const EVP_CIPHER *cipher) {
    int mode = EVP_CIPHER_get_mode(cipher);
    return mode != EVP_CIPH_CBC_MODE && mode != EVP_CIPH_WRAP_MODE &&
           (EVP_CIPHER_get_flags(cipher) & EVP_CIPH_FLAG_AEAD_CIPHER);
}

static void warn_about_iv(int given, int expected, bool encrypts) {
    if (given > expected)
        raise_builtin_error(E_WARNING,
                            "IV passed is %d bytes long which is longer than the %d expected by selected cipher, "
                            "truncating",
                            given, expected);
    else if (given)
        raise_builtin_error(E_WARNING,
                            "IV passed is only %d bytes long, cipher expects an IV of precisely %d bytes, padding "
                            "with \\0",
                            given, expected);
    else if (encrypts)
        raise_builtin_error(E_WARNING,
                            "Using an empty Initialization Vector (iv) is potentially insecure and not recommended");
}

static const unsigned char *padded(String *text, int length, unsigned char *zeros) {
    return text->length >= length ? bytes_of(text) : memcpy(zeros, text->data, text->length);
}

static bool set_tag(EVP_CIPHER_CTX *context, const EVP_CIPHER *cipher, const Job *job) {
    int mode = EVP_CIPHER_get_mode(cipher);
    if ((mode == EVP_CIPH_OCB_MODE || (mode == EVP_CIPH_CCM_MODE && job->encrypts)) &&
        EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_TAG, job->tag_length, NULL) <= 0)
        return refuse("Setting tag length for AEAD cipher failed");
    if (!job->tag || !job->tag->length) return true;
    if (!is_authenticated(cipher))
        raise_builtin_error(E_WARNING, "The tag cannot be used because the cipher algorithm does not support AEAD");
    else if (EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_TAG, job->tag->length, job->tag->data) <= 0)
        return refuse("Setting tag for AEAD cipher decryption failed");
    return true;
}

static bool start(EVP_CIPHER_CTX *context, const Job *job) {
    const EVP_CIPHER *cipher = EVP_CIPHER_CTX_get0_cipher(context);
    int iv_length = EVP_CIPHER_get_iv_length(cipher), key_length = EVP_CIPHER_get_key_length(cipher);
    // OpenSSL 3.0 starts CCM with another length than it reports.
    if (job->iv->length != iv_length || EVP_CIPHER_get_mode(cipher) == EVP_CIPH_CCM_MODE) {
        if (!is_authenticated(cipher)) warn_about_iv(job->iv->length, iv_length, job->encrypts);
        else if (EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_IVLEN, iv_length = job->iv->length, NULL) <= 0)
            return refuse("Setting of IV length for AEAD mode failed");
    }
    if (!set_tag(context, cipher, job)) return false;
    bool is_short = job->key->length < key_length;
    if (is_short ? job->options & DONT_ZERO_PAD_KEY : job->key->length > key_length) {
        if (EVP_CIPHER_CTX_set_key_length(context, job->key->length) > 0) key_length = job->key->length;
        else if (is_short) return refuse("Key length cannot be set for the cipher algorithm");
        else openssl_failure();
    }
    unsigned char key[EVP_MAX_KEY_LENGTH] = {0}, iv[EVP_MAX_IV_LENGTH] = {0};
    if (!EVP_CipherInit_ex(context, NULL, NULL, padded(job->key, key_length, key), padded(job->iv, iv_length, iv), -1))
        return openssl_failure(), false;
    if (job->options & ZERO_PADDING) EVP_CIPHER_CTX_set_padding(context, 0);
    int ignored;
    if (EVP_CIPHER_get_mode(cipher) == EVP_CIPH_CCM_MODE &&
        !EVP_CipherUpdate(context, NULL, &ignored, NULL, job->data->length))
        return refuse("Setting of data length failed");
    if (is_authenticated(cipher) && !EVP_CipherUpdate(context, NULL, &ignored, bytes_of(job->aad), job->aad->length))
        return refuse("Setting of additional application data failed");
    return true;
}

static bool fits_an_int(String *text, const char *name) {
    if (text->length > INT_MAX - 2 * EVP_MAX_BLOCK_LENGTH) throw_error(&class_ValueError, "%s is too long", name);
    return !pending_exception;
}

static Value run(EVP_CIPHER_CTX *context, String *name, const Job *job) {
    if (!fits_an_int(job->data, "data") || !fits_an_int(job->key, "passphrase") || !fits_an_int(job->aad, "aad"))
        return FALSE_VALUE;
    const EVP_CIPHER *cipher = find_cipher(name);
    if (!cipher || !EVP_CipherInit_ex(context, cipher, NULL, NULL, NULL, job->encrypts)) return openssl_failure();
    // CCM has checked the tag by the end of its one update.
    bool needs_no_end = !job->encrypts && EVP_CIPHER_get_mode(cipher) == EVP_CIPH_CCM_MODE;
    if (!start(context, job)) return FALSE_VALUE;
    String *output = string_allocate(job->data->length + 2 * EVP_MAX_BLOCK_LENGTH);
    int length = 0, last = 0;
    bool is_ok = EVP_CipherUpdate(context, bytes_of(output), &length, bytes_of(job->data), job->data->length) > 0 &&
                 (needs_no_end || EVP_CipherFinal_ex(context, bytes_of(output) + length, &last) > 0);
    return output_value(output, length + last, is_ok);
}

static bool give_tag(EVP_CIPHER_CTX *context, Ref *tag, int64_t length) {
    if (!is_authenticated(EVP_CIPHER_CTX_get0_cipher(context))) {
        if (tag) ref_assign(tag, NULL_VALUE);
        return true;
    }
    if (!tag) return refuse("A tag should be provided when using AEAD mode");
    unsigned char bytes[EVP_MAX_MD_SIZE];
    if (length <= 0 || length > (int64_t)sizeof bytes ||
        EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_GET_TAG, length, bytes) <= 0)
        return refuse("Retrieving verification tag failed");
    ref_assign(tag, bytes_value(bytes, length));
    return true;
}

Value php_openssl_encrypt(String *data, String *name, String *key, int64_t options, String *iv, Ref *tag, String *aad,
                          int64_t tag_length) {
    EVP_CIPHER_CTX *context = EVP_CIPHER_CTX_new();
    Value output = run(context, name, &(Job){data, key, iv, aad, NULL, options, tag_length, true});
    bool is_ok = output.tag == TAG_STRING && give_tag(context, tag, tag_length);
    EVP_CIPHER_CTX_free(context);
    if (is_ok && (options & RAW_DATA)) return output;
    Value result = is_ok ? string_value(php_base64_encode(as_string(output))) : FALSE_VALUE;
    value_release(output);
    return result;
}

Value php_openssl_decrypt(String *data, String *name, String *key, int64_t options, String *iv, Value tag,
                          String *aad) {
    if (!name->length) return throw_argument_error(&class_ValueError, 2, "must not be empty"), FALSE_VALUE;
    Value raw = options & RAW_DATA ? value_retain(string_value(data)) : php_base64_decode(data, false);
    if (raw.tag != TAG_STRING) return bool_value(refuse("Failed to base64 decode the input"));
    String *expected = tag.tag == TAG_STRING ? as_string(tag) : NULL;
    EVP_CIPHER_CTX *context = EVP_CIPHER_CTX_new();
    Job job = {as_string(raw), key, iv, aad, expected, options, expected ? expected->length : 0, false};
    Value output = run(context, name, &job);
    EVP_CIPHER_CTX_free(context);
    value_release(raw);
    return output;
}

static Value measure_cipher(String *name, int (*measure)(const EVP_CIPHER *)) {
    if (!name->length) return throw_argument_error(&class_ValueError, 1, "must not be empty"), FALSE_VALUE;
    const EVP_CIPHER *cipher = find_cipher(name);
    return cipher ? int_value(measure(cipher)) : FALSE_VALUE;
}

Value php_openssl_cipher_iv_length(String *name) { return measure_cipher(name, EVP_CIPHER_get_iv_length); }
Value php_openssl_cipher_key_length(String *name) { return measure_cipher(name, EVP_CIPHER_get_key_length); }

bool php___openssl_has_cipher(String *name) { return EVP_get_cipherbyname(name->data); }
bool php___openssl_has_digest(String *name) { return EVP_get_digestbyname(name->data); }

Value php___openssl_digest(String *data, String *name) {
    unsigned char digest[EVP_MAX_MD_SIZE];
    unsigned length;
    const EVP_MD *method = EVP_get_digestbyname(name->data);
    if (!method) return bool_value(refuse("Unknown digest algorithm"));
    if (!EVP_Digest(data->data, data->length, digest, &length, method, NULL)) return openssl_failure();
    return bytes_value(digest, length);
}

Value php___openssl_pbkdf2(String *password, String *salt, int64_t length, int64_t rounds, String *digest) {
    String *key = string_allocate(length);
    return output_value(key, length,
                        PKCS5_PBKDF2_HMAC(password->data, password->length, bytes_of(salt), salt->length, rounds,
                                          EVP_get_digestbyname(digest->data), length, bytes_of(key)));
}

typedef struct {
    Array *names;
    bool has_aliases;
} Listing;

static void list_name(const char *name, void *listing) { array_push(((Listing *)listing)->names, text_value(name)); }

static void list_cipher(EVP_CIPHER *cipher, void *listing) {
    if (((Listing *)listing)->has_aliases) EVP_CIPHER_names_do_all(cipher, list_name, listing);
    else list_name(EVP_CIPHER_get0_name(cipher), listing);
}

static void list_digest(const OBJ_NAME *name, void *listing) {
    if (!name->alias || ((Listing *)listing)->has_aliases) list_name(name->name, listing);
}

Array *php___openssl_cipher_names(bool has_aliases) {
    Listing listing = {array_new(0), has_aliases};
    EVP_CIPHER_do_all_provided(NULL, list_cipher, &listing);
    return listing.names;
}

Array *php_openssl_get_md_methods(bool has_aliases) {
    Listing listing = {array_new(0), has_aliases};
    OPENSSL_init_crypto(OPENSSL_INIT_ADD_ALL_DIGESTS, NULL);
    OBJ_NAME_do_all_sorted(OBJ_NAME_TYPE_MD_METH, list_digest, &listing);
    return listing.names;
}

Value php_openssl_get_curve_names(void) {
    size_t count = EC_get_builtin_curves(NULL, 0);
    EC_builtin_curve curves[count];
    EC_get_builtin_curves(curves, count);
    Array *names = array_new(count);
    for (size_t index = 0; index < count; index++) array_push(names, text_value(OBJ_nid2sn(curves[index].nid)));
    return array_value(names);
}
