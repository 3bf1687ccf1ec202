<?php
// Signing, encrypting and agreeing on secrets with asymmetric keys.

#[Internal, Native]
function __openssl_sign(string $data, OpenSSLAsymmetricKey $key, string $digest, int $padding): string|false {}

#[Internal, Native]
function __openssl_verify(string $data, string $signature, object $key, string $digest, int $padding): int {}

#[Internal, Native]
function __openssl_transform(
    string $data,
    OpenSSLAsymmetricKey $key,
    bool $isPrivate,
    bool $encrypts,
    int $padding,
    string $digest,
): string|false {}

#[Internal, Native]
function __openssl_derive(OpenSSLAsymmetricKey $key, OpenSSLAsymmetricKey $peer, int $limit): string|false {}

/** The name for a name or an OPENSSL_ALGO_ constant. Zero, for keys that hash for themselves, gives the empty one. */
#[Internal]
function __openssl_digest_name(string|int $algorithm): string|false
{
    $names = ['', 'sha1', 'md5', 'md4', 6 => 'sha224', 'sha256', 'sha384', 'sha512', 'ripemd160'];
    $name = is_int($algorithm) ? $names[$algorithm] ?? '?' : $algorithm;
    return $algorithm === 0 || __openssl_has_digest($name) ? $name : __warn('Unknown digest algorithm');
}

function openssl_sign(
    string $data,
    &$signature,
    #[SensitiveParameter] $private_key,
    string|int $algorithm = OPENSSL_ALGO_SHA1,
    int $padding = 0,
): bool {
    $key = __openssl_key($private_key, true, '');
    if ($key === null) {
        return __warn('Supplied key param cannot be coerced into a private key');
    }
    $digest = __openssl_digest_name($algorithm);
    return $digest !== false && __openssl_give($signature, __openssl_sign($data, $key, $digest, $padding));
}

function openssl_verify(
    string $data,
    string $signature,
    $public_key,
    string|int $algorithm = OPENSSL_ALGO_SHA1,
    int $padding = 0,
): int|false {
    $digest = __openssl_digest_name($algorithm);
    if ($digest === false) {
        return false;
    }
    $key = __openssl_key($public_key, false);
    return $key === null
        ? __warn('Supplied key param cannot be coerced into a public key')
        : __openssl_verify($data, $signature, $key, $digest, $padding);
}

#[Internal]
function __openssl_apply(
    string $data,
    mixed $given,
    bool $isPrivate,
    bool $encrypts,
    int $padding,
    ?string $digest = null,
): string|false {
    $key = __openssl_key($given, $isPrivate, $isPrivate ? '' : null);
    if ($key === null) {
        $noun = $isPrivate && $encrypts ? 'param' : 'parameter';
        return __warn("key $noun is not a valid " . ($isPrivate ? 'private' : 'public') . ' key');
    }
    $digest = $padding === OPENSSL_PKCS1_OAEP_PADDING ? $digest : null;
    if ($digest !== null && !__openssl_has_digest($digest)) {
        return __warn("Unknown digest algorithm: $digest");
    }
    return __openssl_transform($data, $key, $isPrivate, $encrypts, $padding, $digest ?? '');
}

function openssl_private_encrypt(
    #[SensitiveParameter] string $data,
    &$encrypted_data,
    #[SensitiveParameter] $private_key,
    int $padding = OPENSSL_PKCS1_PADDING,
): bool {
    return __openssl_give($encrypted_data, __openssl_apply($data, $private_key, true, true, $padding));
}

function openssl_private_decrypt(
    string $data,
    #[SensitiveParameter] &$decrypted_data,
    #[SensitiveParameter] $private_key,
    int $padding = OPENSSL_PKCS1_PADDING,
    ?string $digest_algo = null,
): bool {
    return __openssl_give($decrypted_data, __openssl_apply($data, $private_key, true, false, $padding, $digest_algo));
}

function openssl_public_encrypt(
    #[SensitiveParameter] string $data,
    &$encrypted_data,
    $public_key,
    int $padding = OPENSSL_PKCS1_PADDING,
    ?string $digest_algo = null,
): bool {
    return __openssl_give($encrypted_data, __openssl_apply($data, $public_key, false, true, $padding, $digest_algo));
}

function openssl_public_decrypt(
    string $data,
    #[SensitiveParameter] &$decrypted_data,
    $public_key,
    int $padding = OPENSSL_PKCS1_PADDING,
): bool {
    return __openssl_give($decrypted_data, __openssl_apply($data, $public_key, false, false, $padding));
}

function openssl_seal(
    #[SensitiveParameter] string $data,
    &$sealed_data,
    &$encrypted_keys,
    array $public_key,
    string $cipher_algo,
    &$iv = null,
): int|false {
    if ($public_key === []) {
        throw new ValueError(__argument(4, 'must not be empty'));
    }
    if (!__openssl_has_cipher($cipher_algo)) {
        return __warn('Unknown cipher algorithm');
    }
    $ivLength = openssl_cipher_iv_length($cipher_algo);
    if ($ivLength > 0 && func_num_args() < 6) {
        throw new ValueError(__argument(6, 'cannot be null for the chosen cipher algorithm'));
    }
    $secret = random_bytes(max(1, openssl_cipher_key_length($cipher_algo)));
    $envelopes = [];
    foreach (array_values($public_key) as $index => $given) {
        $key = __openssl_key($given, false);
        if ($key === null) {
            return __warn('Not a public key (' . ($index + 1) . 'th member of pubkeys)');
        }
        $envelopes[] = __openssl_transform($secret, $key, false, true, OPENSSL_PKCS1_PADDING, '');
    }
    $vector = $ivLength > 0 ? random_bytes($ivLength) : '';
    $sealed = openssl_encrypt($data, $cipher_algo, $secret, OPENSSL_RAW_DATA, $vector);
    if ($sealed === false || in_array(false, $envelopes, true)) {
        return false;
    }
    [$sealed_data, $encrypted_keys, $iv] = [$sealed, $envelopes, $vector];
    return strlen($sealed);
}

function openssl_open(
    string $data,
    #[SensitiveParameter] &$output,
    string $encrypted_key,
    #[SensitiveParameter] $private_key,
    string $cipher_algo,
    ?string $iv = null,
): bool {
    $key = __openssl_key($private_key, true, '');
    if ($key === null) {
        return __warn('Unable to coerce parameter 4 into a private key');
    }
    if (!__openssl_has_cipher($cipher_algo)) {
        return __warn('Unknown cipher algorithm');
    }
    $ivLength = openssl_cipher_iv_length($cipher_algo);
    if ($ivLength > 0 && strlen($iv ?? '') !== $ivLength) {
        return $iv === null
            ? throw new ValueError(__argument(6, 'cannot be null for the chosen cipher algorithm'))
            : __warn('IV length is invalid');
    }
    $secret = __openssl_transform($encrypted_key, $key, true, false, OPENSSL_PKCS1_PADDING, '');
    if ($secret === false || strlen($secret) !== openssl_cipher_key_length($cipher_algo)) {
        return false;
    }
    $opened = openssl_decrypt($data, $cipher_algo, $secret, OPENSSL_RAW_DATA, $ivLength > 0 ? $iv : '');
    return __openssl_give($output, $opened);
}

function openssl_pkey_derive($public_key, #[SensitiveParameter] $private_key, int $key_length = 0): string|false
{
    if (func_num_args() > 2) {
        __warn('the $key_length parameter is deprecated as it is either ignored or truncates the key', E_DEPRECATED);
    }
    __check_not_negative(3, $key_length);
    $key = __openssl_key($private_key, true, '');
    $peer = $key === null ? null : __openssl_key($public_key, false);
    return $peer === null ? false : __openssl_derive($key, $peer, $key_length);
}

function openssl_dh_compute_key(
    string $public_key,
    #[SensitiveParameter] OpenSSLAsymmetricKey $private_key,
): string|false {
    if (__openssl_key_type($private_key) !== 'DH') {
        return false;
    }
    $parts = ['pub' => $public_key];
    foreach (['p', 'q', 'g'] as $name) {
        $parts[$name] = __openssl_key_parameter($private_key, $name);
    }
    $peer = __openssl_assemble_key('DH', array_filter($parts, is_string(...)), false, false);
    return $peer === null ? false : __openssl_derive($private_key, $peer, 0);
}
