// Reading, writing, making and taking apart asymmetric keys. Types and parameters go by OpenSSL's names.
#include "objects.h"

#include <openssl/ec.h>
#include <openssl/param_build.h>

Value php___openssl_read_key(String *text, bool is_private, Value passphrase) {
    BIO *input = reader_of(text);
    String *phrase = passphrase.tag == TAG_STRING ? as_string(passphrase) : NULL;
    EVP_PKEY *key = (is_private ? PEM_read_bio_PrivateKey : PEM_read_bio_PUBKEY)(input, NULL, give_passphrase, phrase);
    BIO_free(input);
    return key_value(key, is_private);
}

Value php___openssl_public_pem(Object *key) {
    BIO *output = new_writer();
    return written_text(output, PEM_write_bio_PUBKEY(output, key_of(key)));
}

// An empty `cipher` leaves it unencrypted.
Value php___openssl_private_pem(Object *key, String *cipher, String *passphrase) {
    BIO *output = new_writer();
    const EVP_CIPHER *method = cipher->length ? EVP_get_cipherbyname(cipher->data) : NULL;
    return written_text(output, (method || !cipher->length) &&
                                    PEM_write_bio_PrivateKey(output, key_of(key), method, bytes_of(passphrase),
                                                             passphrase->length, NULL, NULL));
}

bool php___openssl_is_private(Object *key) { return NATIVE_STATE(Key, key)->is_private; }
int64_t php___openssl_key_bits(Object *key) { return EVP_PKEY_get_bits(key_of(key)); }
String *php___openssl_key_type(Object *key) { return string_from_c(EVP_PKEY_get0_type_name(key_of(key)) ?: ""); }

static Value number_value(BIGNUM *number) {
    String *bytes = string_allocate(BN_num_bytes(number));
    BN_bn2bin(number, bytes_of(bytes));
    BN_clear_free(number);
    return string_value(bytes);
}

static BIGNUM *number_of(String *bytes) { return BN_bin2bn(bytes_of(bytes), bytes->length, NULL); }

// A number comes as bytes, big end first. Null if the key has no such parameter.
Value php___openssl_key_parameter(Object *object, String *name) {
    EVP_PKEY *key = key_of(object);
    BIGNUM *number = NULL;
    char bytes[256];
    size_t length;
    ERR_set_mark();
    bool is_number = EVP_PKEY_get_bn_param(key, name->data, &number);
    bool is_text =
        !is_number && (EVP_PKEY_get_utf8_string_param(key, name->data, bytes, sizeof bytes, &length) ||
                       EVP_PKEY_get_octet_string_param(key, name->data, (unsigned char *)bytes, sizeof bytes, &length));
    ERR_pop_to_mark();
    return is_number ? number_value(number) : is_text ? bytes_value(bytes, length) : NULL_VALUE;
}

// Empty if there is no such curve.
String *php___openssl_curve_oid(String *name) {
    char text[80] = "";
    int curve = OBJ_sn2nid(name->data);
    if (curve != NID_undef) OBJ_obj2txt(text, sizeof text, OBJ_nid2obj(curve), 1);
    return string_from_c(text);
}

static EVP_PKEY *generate(EVP_PKEY_CTX *context, int (*begin)(EVP_PKEY_CTX *), Array *settings) {
    EVP_PKEY *made = NULL;
    bool is_ok = context && begin(context) > 0;
    ARRAY_EACH(settings, position) {
        is_ok = is_ok && EVP_PKEY_CTX_ctrl_str(context, as_string(array_key_at(settings, position))->data,
                                               as_string(array_value_at(settings, position))->data) > 0;
    }
    if (is_ok) EVP_PKEY_generate(context, &made);
    EVP_PKEY_CTX_free(context);
    return made;
}

static Value generate_within(EVP_PKEY *domain) {
    if (!domain) return key_value(NULL, true);
    EVP_PKEY *key = generate(EVP_PKEY_CTX_new_from_pkey(NULL, domain, NULL), EVP_PKEY_keygen_init, &empty_array);
    EVP_PKEY_free(domain);
    return key_value(key, true);
}

// `settings` are those of `openssl genpkey -pkeyopt`.
Value php___openssl_generate_key(String *type, Array *settings, bool needs_domain) {
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, type->data, NULL);
    if (needs_domain) return generate_within(generate(context, EVP_PKEY_paramgen_init, settings));
    return key_value(generate(context, EVP_PKEY_keygen_init, settings), true);
}

// OpenSSL's list for the type tells which of `parts` are numbers, which are text and which are bytes.
static OSSL_PARAM *parameters_of(Array *parts, EVP_PKEY_CTX *context) {
    const OSSL_PARAM *known = EVP_PKEY_fromdata_settable(context, EVP_PKEY_KEYPAIR);
    OSSL_PARAM_BLD *builder = OSSL_PARAM_BLD_new();
    BIGNUM *numbers[parts->count + 1];
    int count = 0;
    ARRAY_EACH(parts, position) {
        const char *name = as_string(array_key_at(parts, position))->data;
        String *part = as_string(array_value_at(parts, position));
        const OSSL_PARAM *described = OSSL_PARAM_locate_const(known, name);
        if (described && described->data_type == OSSL_PARAM_UTF8_STRING)
            OSSL_PARAM_BLD_push_utf8_string(builder, name, part->data, part->length);
        else if (described && described->data_type == OSSL_PARAM_OCTET_STRING)
            OSSL_PARAM_BLD_push_octet_string(builder, name, part->data, part->length);
        else OSSL_PARAM_BLD_push_BN(builder, name, numbers[count++] = number_of(part));
    }
    OSSL_PARAM *parameters = OSSL_PARAM_BLD_to_param(builder);
    OSSL_PARAM_BLD_free(builder);
    while (count) BN_clear_free(numbers[--count]);
    return parameters;
}

// With `generates`, the parts describe only the domain of a new key.
Value php___openssl_assemble_key(String *type, Array *parts, bool is_private, bool generates) {
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, type->data, NULL);
    EVP_PKEY *key = NULL;
    if (context) {
        OSSL_PARAM *parameters = parameters_of(parts, context);
        EVP_PKEY_fromdata_init(context);
        EVP_PKEY_fromdata(context, &key, generates ? EVP_PKEY_KEY_PARAMETERS : EVP_PKEY_KEYPAIR, parameters);
        OSSL_PARAM_free(parameters);
    }
    EVP_PKEY_CTX_free(context);
    return generates ? generate_within(key) : key_value(key, is_private);
}

Value php___openssl_power(String *base, String *exponent, String *modulus) {
    BN_CTX *scratch = BN_CTX_new();
    BIGNUM *result = BN_new(), *operands[] = {number_of(base), number_of(exponent), number_of(modulus)};
    bool is_ok = BN_mod_exp_mont_consttime(result, operands[0], operands[1], operands[2], scratch, NULL);
    for (int index = 0; index < 3; index++) BN_clear_free(operands[index]);
    BN_CTX_free(scratch);
    return is_ok ? number_value(result) : (BN_free(result), openssl_failure());
}

// The encoded point of the curve that `parts` describe: `first` times its generator, or else (first, second).
Value php___openssl_curve_point(Array *parts, String *first, Value second) {
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, "EC", NULL);
    OSSL_PARAM *parameters = parameters_of(parts, context);
    EC_GROUP *curve = EC_GROUP_new_from_params(parameters, NULL, NULL);
    EC_POINT *point = curve ? EC_POINT_new(curve) : NULL;
    BIGNUM *x = number_of(first), *y = second.tag == TAG_STRING ? number_of(as_string(second)) : NULL;
    unsigned char *bytes = NULL;
    size_t length = 0;
    if (point && (y ? EC_POINT_set_affine_coordinates(curve, point, x, y, NULL)
                    : EC_POINT_mul(curve, point, x, NULL, NULL, NULL)))
        length = EC_POINT_point2buf(curve, point, POINT_CONVERSION_UNCOMPRESSED, &bytes, NULL);
    Value encoded = length ? bytes_value(bytes, length) : openssl_failure();
    OPENSSL_free(bytes);
    BN_clear_free(x);
    BN_free(y);
    EC_POINT_free(point);
    EC_GROUP_free(curve);
    OSSL_PARAM_free(parameters);
    EVP_PKEY_CTX_free(context);
    return encoded;
}
