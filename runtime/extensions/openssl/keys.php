<?php
// Reading, writing and describing asymmetric keys.

#[Native('openssl_key_native'), NotSerializable, NotCloneable]
final class OpenSSLAsymmetricKey {}

#[Internal, Native]
function __openssl_read_key(string $text, bool $isPrivate, ?string $passphrase): ?OpenSSLAsymmetricKey {}

#[Internal, Native]
function __openssl_public_pem(OpenSSLAsymmetricKey $key): string|false {}

#[Internal, Native]
function __openssl_private_pem(OpenSSLAsymmetricKey $key, string $cipher, string $passphrase): string|false {}

#[Internal, Native]
function __openssl_is_private(OpenSSLAsymmetricKey $key): bool {}

#[Internal, Native]
function __openssl_key_bits(OpenSSLAsymmetricKey $key): int {}

#[Internal, Native]
function __openssl_key_type(OpenSSLAsymmetricKey $key): string {}

#[Internal, Native]
function __openssl_key_parameter(OpenSSLAsymmetricKey $key, string $name): ?string {}

#[Internal, Native]
function __openssl_curve_oid(string $name): string {}

/** OpenSSL's names, by OPENSSL_KEYTYPE_ constant. */
#[Internal]
const __OPENSSL_KEY_TYPES = ['RSA', 'DSA', 'DH', 'EC', 'X25519', 'ED25519', 'X448', 'ED448'];

/** For each type of key, what OpenSSL calls the parts that PHP names. Other types have only the two halves. */
#[Internal]
const __OPENSSL_KEY_PARTS = [
    'RSA' => [
        'n' => 'n',
        'e' => 'e',
        'd' => 'd',
        'p' => 'rsa-factor1',
        'q' => 'rsa-factor2',
        'dmp1' => 'rsa-exponent1',
        'dmq1' => 'rsa-exponent2',
        'iqmp' => 'rsa-coefficient1',
    ],
    'DSA' => ['p' => 'p', 'q' => 'q', 'g' => 'g', 'priv_key' => 'priv', 'pub_key' => 'pub'],
    'DH' => ['p' => 'p', 'g' => 'g', 'priv_key' => 'priv', 'pub_key' => 'pub'],
    'EC' => ['curve_name' => 'group', 'curve_oid' => 'group', 'x' => 'qx', 'y' => 'qy', 'd' => 'priv'],
    '' => ['priv_key' => 'priv', 'pub_key' => 'pub'],
];

/** The key that an argument stands for: an object, PEM text, a file, or one of those with its passphrase. */
#[Internal]
function __openssl_key(mixed $key, bool $isPrivate, ?string $passphrase = null): ?OpenSSLAsymmetricKey
{
    if (is_array($key)) {
        if (!array_key_exists(0, $key) || !array_key_exists(1, $key)) {
            throw new ValueError('Key array must be of the form array(0 => key, 1 => phrase)');
        }
        [$key, $passphrase] = [$key[0], (string) $key[1]];
    }
    if ($key instanceof OpenSSLAsymmetricKey) {
        if (__openssl_is_private($key) === $isPrivate) {
            return $key;
        }
        __warn(
            $isPrivate ? 'Supplied key param is a public key' : "Don't know how to get public key from this private key"
        );
        return null;
    }
    if ($key instanceof OpenSSLCertificate) {
        return $isPrivate ? null : __openssl_certificate_key($key);
    }
    if (!is_string($key) && !is_object($key)) {
        return null;
    }
    $text = __openssl_source((string) $key);
    $certificate = $isPrivate ? null : __openssl_read_certificate($text);
    return $certificate === null
        ? __openssl_read_key($text, $isPrivate, $passphrase)
        : __openssl_certificate_key($certificate);
}

function openssl_pkey_get_public($public_key): OpenSSLAsymmetricKey|false
{
    return __openssl_key($public_key, false) ?? false;
}

function openssl_get_publickey($public_key): OpenSSLAsymmetricKey|false
{
    return openssl_pkey_get_public($public_key);
}

function openssl_pkey_get_private(
    #[SensitiveParameter] $private_key,
    #[SensitiveParameter] ?string $passphrase = null,
): OpenSSLAsymmetricKey|false {
    return __openssl_key($private_key, true, $passphrase ?? '') ?? false;
}

function openssl_get_privatekey(
    #[SensitiveParameter] $private_key,
    #[SensitiveParameter] ?string $passphrase = null,
): OpenSSLAsymmetricKey|false {
    return openssl_pkey_get_private($private_key, $passphrase);
}

#[Deprecated(since: '8.0', message: 'as OpenSSLAsymmetricKey objects are freed automatically')]
function openssl_pkey_free(OpenSSLAsymmetricKey $key): void {}

#[Deprecated(since: '8.0', message: 'as OpenSSLAsymmetricKey objects are freed automatically')]
function openssl_free_key(OpenSSLAsymmetricKey $key): void {}

#[Internal]
function __openssl_export_key(mixed $given, ?string $passphrase, ?array $options): string|false
{
    $key = __openssl_key($given, true, $passphrase);
    if ($key === null) {
        return __warn('Cannot get key from parameter 1');
    }
    $options = __OpenSslOptions::read($options);
    if ($options === null) {
        return false;
    }
    $cipher = $passphrase !== null && $options['encrypts'] ? $options['cipher'] : '';
    return __openssl_private_pem($key, $cipher, $passphrase ?? '');
}

function openssl_pkey_export(
    #[SensitiveParameter] $key,
    &$output,
    #[SensitiveParameter] ?string $passphrase = null,
    ?array $options = null,
): bool {
    return __openssl_give($output, __openssl_export_key($key, $passphrase, $options));
}

function openssl_pkey_export_to_file(
    #[SensitiveParameter] $key,
    string $output_filename,
    #[SensitiveParameter] ?string $passphrase = null,
    ?array $options = null,
): bool {
    return __openssl_write_file($output_filename, __openssl_export_key($key, $passphrase, $options));
}

function openssl_pkey_get_details(OpenSSLAsymmetricKey $key): array|false
{
    $type = __openssl_key_type($key);
    $number = array_search($type, __OPENSSL_KEY_TYPES, true);
    $details = ['bits' => __openssl_key_bits($key), 'key' => __openssl_public_pem($key)];
    if ($number === false) {
        return $details + ['type' => -1];
    }
    $parts = [];
    foreach (__OPENSSL_KEY_PARTS[$type] ?? __OPENSSL_KEY_PARTS[''] as $name => $parameter) {
        $part = __openssl_key_parameter($key, $parameter);
        if ($part !== null) {
            $parts[$name] = $name === 'curve_oid' ? __openssl_curve_oid($part) : $part;
        }
    }
    return $details + [strtolower($type) => $parts, 'type' => $number];
}
