<?php

// Hashing passwords. The only algorithm of password_hash() is bcrypt, as in a PHP built without Argon2.

const CRYPT_SALT_LENGTH = 123;
const CRYPT_STD_DES = 1;
const CRYPT_EXT_DES = 1;
const CRYPT_MD5 = 1;
const CRYPT_BLOWFISH = 1;
const CRYPT_SHA256 = 1;
const CRYPT_SHA512 = 1;
const PASSWORD_DEFAULT = '2y';
const PASSWORD_BCRYPT = '2y';
const PASSWORD_BCRYPT_DEFAULT_COST = 12;

#[Native('crypt_with_setting'), Pure, Internal]
function __crypt(#[SensitiveParameter] string $password, string $setting): ?string {}

function crypt(#[SensitiveParameter] string $string, string $salt): string
{
    $setting = match (true) {
        str_starts_with($salt, '$2') => substr($salt, 0, 29),
        in_array(substr($salt, 0, 3), ['$1$', '$5$', '$6$'], true) => $salt,
        str_starts_with($salt, '_') => substr($salt, 0, 9),
        default => substr($salt, 0, 2),
    };
    // bcrypt reads only 72 bytes, and libxcrypt refuses very long passwords.
    $password = str_starts_with($salt, '$2') ? substr($string, 0, 72) : $string;
    return __crypt($password, $setting) ?? (str_starts_with($salt, '*0') ? '*1' : '*0');
}

#[Internal]
function __is_bcrypt(string|int|null $algorithm): bool
{
    return in_array($algorithm, [null, 0, 1, PASSWORD_BCRYPT], true);
}

function password_hash(#[SensitiveParameter] string $password, string|int|null $algo, array $options = []): string
{
    if (!__is_bcrypt($algo)) {
        throw new ValueError(__argument(2, 'must be a valid password hashing algorithm'));
    }
    if (str_contains($password, "\0")) {
        throw new ValueError('Bcrypt password must not contain null character');
    }
    $cost = (int) ($options['cost'] ?? PASSWORD_BCRYPT_DEFAULT_COST);
    if ($cost < 4 || $cost > 31) {
        throw new ValueError("Invalid bcrypt cost parameter specified: $cost");
    }
    if (array_key_exists('salt', $options)) {
        __warn('The "salt" option has been ignored, since providing a custom salt is no longer supported');
    }
    return crypt($password, sprintf('$2y$%02d$%s', $cost, strtr(base64_encode(random_bytes(18)), '+', '.')));
}

function password_verify(#[SensitiveParameter] string $password, string $hash): bool
{
    return strlen($hash) >= 13 && hash_equals(crypt($password, $hash), $hash);
}

function password_get_info(string $hash): array
{
    return strlen($hash) === 60 && str_starts_with($hash, '$2y$')
        ? ['algo' => PASSWORD_BCRYPT, 'algoName' => 'bcrypt', 'options' => ['cost' => (int) substr($hash, 4, 2)]]
        : ['algo' => null, 'algoName' => 'unknown', 'options' => []];
}

function password_needs_rehash(string $hash, string|int|null $algo, array $options = []): bool
{
    if (!__is_bcrypt($algo)) {
        return __warn('Unknown password hashing algorithm: ' . (int) $algo);
    }
    return (password_get_info($hash)['options']['cost'] ?? null) !==
        (int) ($options['cost'] ?? PASSWORD_BCRYPT_DEFAULT_COST);
}

function password_algos(): array
{
    return [PASSWORD_BCRYPT];
}
