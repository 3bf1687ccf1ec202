<?php
// Symmetric ciphers, digests, key derivation and random bytes, on OpenSSL.

#[Native]
function openssl_error_string(): string|false {}

#[Native]
function openssl_encrypt(
    #[SensitiveParameter] string $data,
    string $cipher_algo,
    #[SensitiveParameter] string $passphrase,
    int $options = 0,
    string $iv = '',
    &$tag = null,
    string $aad = '',
    int $tag_length = 16,
): string|false {}

#[Native]
function openssl_decrypt(
    string $data,
    string $cipher_algo,
    #[SensitiveParameter] string $passphrase,
    int $options = 0,
    string $iv = '',
    ?string $tag = null,
    string $aad = '',
): string|false {}

#[Native]
function openssl_cipher_iv_length(string $cipher_algo): int|false {}

#[Native]
function openssl_cipher_key_length(string $cipher_algo): int|false {}

#[Native]
function openssl_get_md_methods(bool $aliases = false): array {}

#[Native]
function openssl_get_curve_names(): array|false {}

#[Internal, Native]
function __openssl_cipher_names(bool $hasAliases): array {}

#[Internal, Native]
function __openssl_has_cipher(string $name): bool {}

#[Internal, Native]
function __openssl_has_digest(string $name): bool {}

#[Internal, Native]
function __openssl_digest(string $data, string $name): string|false {}

#[Internal, Native]
function __openssl_pbkdf2(string $password, string $salt, int $length, int $rounds, string $digest): string|false {}

function openssl_get_cipher_methods(bool $aliases = false): array
{
    $names = array_map(strtolower(...), __openssl_cipher_names($aliases));
    sort($names, SORT_STRING);
    return $names;
}

function openssl_digest(string $data, string $digest_algo, bool $binary = false): string|false
{
    $digest = __openssl_digest($data, $digest_algo);
    return $binary || $digest === false ? $digest : bin2hex($digest);
}

function openssl_pbkdf2(
    #[SensitiveParameter] string $password,
    string $salt,
    int $key_length,
    int $iterations,
    string $digest_algo = 'sha1',
): string|false {
    foreach ([3 => $key_length, 4 => $iterations] as $position => $number) {
        if ($number > 0x7fffffff) {
            throw new ValueError(__argument($position, 'is too long'));
        }
    }
    if ($key_length <= 0) {
        throw new ValueError(__argument(3, 'must be greater than 0'));
    }
    return __openssl_has_digest($digest_algo ?: 'sha1')
        ? __openssl_pbkdf2($password, $salt, $key_length, $iterations, $digest_algo ?: 'sha1')
        : __warn('Unknown digest algorithm');
}

// The system's generator is as strong, and a program that wants only this then needs no OpenSSL.
function openssl_random_pseudo_bytes(int $length, &$strong_result = null): string
{
    if ($length <= 0 || $length > 0x7fffffff) {
        throw new ValueError(__argument(1, $length <= 0 ? 'must be greater than 0' : 'must be less than 2147483648'));
    }
    $strong_result = true;
    return random_bytes($length);
}
