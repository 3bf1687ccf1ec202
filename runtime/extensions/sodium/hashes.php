<?php
// Hashes, derived keys and password hashes.

#[Native, Leaf]
function sodium_crypto_generichash(
    string $message,
    #[SensitiveParameter] string $key = '',
    int $length = SODIUM_CRYPTO_GENERICHASH_BYTES,
): string {}

function sodium_crypto_generichash_keygen(): string
{
    return random_bytes(SODIUM_CRYPTO_GENERICHASH_KEYBYTES);
}

#[Native, Leaf]
function sodium_crypto_generichash_init(
    #[SensitiveParameter] string $key = '',
    int $length = SODIUM_CRYPTO_GENERICHASH_BYTES,
): string {}

#[Native]
function sodium_crypto_generichash_update(&$state, string $message): true {}

#[Native]
function sodium_crypto_generichash_final(&$state, int $length = SODIUM_CRYPTO_GENERICHASH_BYTES): string {}

#[Native, Leaf]
function sodium_crypto_kdf_derive_from_key(
    int $subkey_length,
    int $subkey_id,
    string $context,
    #[SensitiveParameter] string $key,
): string {}

function sodium_crypto_kdf_keygen(): string
{
    return random_bytes(SODIUM_CRYPTO_KDF_KEYBYTES);
}

#[Native, Leaf]
function sodium_crypto_pwhash(
    int $length,
    #[SensitiveParameter] string $password,
    string $salt,
    int $opslimit,
    int $memlimit,
    int $algo = SODIUM_CRYPTO_PWHASH_ALG_DEFAULT,
): string {}

#[Native, Leaf]
function sodium_crypto_pwhash_str(#[SensitiveParameter] string $password, int $opslimit, int $memlimit): string {}

#[Native, Leaf]
function sodium_crypto_pwhash_str_verify(string $hash, #[SensitiveParameter] string $password): bool {}

#[Native, Leaf]
function sodium_crypto_pwhash_str_needs_rehash(string $password, int $opslimit, int $memlimit): bool {}

#[Native, Leaf]
function sodium_crypto_pwhash_scryptsalsa208sha256(
    int $length,
    #[SensitiveParameter] string $password,
    string $salt,
    int $opslimit,
    int $memlimit,
): string {}

#[Native, Leaf]
function sodium_crypto_pwhash_scryptsalsa208sha256_str(
    #[SensitiveParameter] string $password,
    int $opslimit,
    int $memlimit,
): string {}

#[Native, Leaf]
function sodium_crypto_pwhash_scryptsalsa208sha256_str_verify(
    string $hash,
    #[SensitiveParameter] string $password,
): bool {}

#[Native, Leaf]
function sodium_crypto_shorthash(string $message, #[SensitiveParameter] string $key): string {}

function sodium_crypto_shorthash_keygen(): string
{
    return random_bytes(SODIUM_CRYPTO_SHORTHASH_KEYBYTES);
}
