<?php
// Encrypting and authenticating with a secret key.

#[Native, Leaf]
function sodium_crypto_aead_aes256gcm_is_available(): bool {}

#[Native, Leaf]
function sodium_crypto_aead_aes256gcm_decrypt(
    string $ciphertext,
    string $additional_data,
    string $nonce,
    #[SensitiveParameter] string $key,
): string|false {}

#[Native, Leaf]
function sodium_crypto_aead_aes256gcm_encrypt(
    #[SensitiveParameter] string $message,
    string $additional_data,
    string $nonce,
    #[SensitiveParameter] string $key,
): string {}

function sodium_crypto_aead_aes256gcm_keygen(): string
{
    return random_bytes(SODIUM_CRYPTO_AEAD_AES256GCM_KEYBYTES);
}

#[Native, Leaf]
function sodium_crypto_aead_chacha20poly1305_decrypt(
    string $ciphertext,
    string $additional_data,
    string $nonce,
    #[SensitiveParameter] string $key,
): string|false {}

#[Native, Leaf]
function sodium_crypto_aead_chacha20poly1305_encrypt(
    #[SensitiveParameter] string $message,
    string $additional_data,
    string $nonce,
    #[SensitiveParameter] string $key,
): string {}

function sodium_crypto_aead_chacha20poly1305_keygen(): string
{
    return random_bytes(SODIUM_CRYPTO_AEAD_CHACHA20POLY1305_KEYBYTES);
}

#[Native, Leaf]
function sodium_crypto_aead_chacha20poly1305_ietf_decrypt(
    string $ciphertext,
    string $additional_data,
    string $nonce,
    #[SensitiveParameter] string $key,
): string|false {}

#[Native, Leaf]
function sodium_crypto_aead_chacha20poly1305_ietf_encrypt(
    #[SensitiveParameter] string $message,
    string $additional_data,
    string $nonce,
    #[SensitiveParameter] string $key,
): string {}

function sodium_crypto_aead_chacha20poly1305_ietf_keygen(): string
{
    return random_bytes(SODIUM_CRYPTO_AEAD_CHACHA20POLY1305_IETF_KEYBYTES);
}

#[Native, Leaf]
function sodium_crypto_aead_xchacha20poly1305_ietf_decrypt(
    string $ciphertext,
    string $additional_data,
    string $nonce,
    #[SensitiveParameter] string $key,
): string|false {}

function sodium_crypto_aead_xchacha20poly1305_ietf_keygen(): string
{
    return random_bytes(SODIUM_CRYPTO_AEAD_XCHACHA20POLY1305_IETF_KEYBYTES);
}

#[Native, Leaf]
function sodium_crypto_aead_xchacha20poly1305_ietf_encrypt(
    #[SensitiveParameter] string $message,
    string $additional_data,
    string $nonce,
    #[SensitiveParameter] string $key,
): string {}

#[Native, Leaf]
function sodium_crypto_auth(string $message, #[SensitiveParameter] string $key): string {}

function sodium_crypto_auth_keygen(): string
{
    return random_bytes(SODIUM_CRYPTO_AUTH_KEYBYTES);
}

#[Native, Leaf]
function sodium_crypto_auth_verify(string $mac, string $message, #[SensitiveParameter] string $key): bool {}

#[Native, Leaf]
function sodium_crypto_secretbox(
    #[SensitiveParameter] string $message,
    string $nonce,
    #[SensitiveParameter] string $key,
): string {}

function sodium_crypto_secretbox_keygen(): string
{
    return random_bytes(SODIUM_CRYPTO_SECRETBOX_KEYBYTES);
}

#[Native, Leaf]
function sodium_crypto_secretbox_open(
    string $ciphertext,
    string $nonce,
    #[SensitiveParameter] string $key,
): string|false {}

function sodium_crypto_secretstream_xchacha20poly1305_keygen(): string
{
    return random_bytes(SODIUM_CRYPTO_SECRETSTREAM_XCHACHA20POLY1305_KEYBYTES);
}

#[Native, Leaf]
function sodium_crypto_secretstream_xchacha20poly1305_init_push(#[SensitiveParameter] string $key): array {}

#[Native]
function sodium_crypto_secretstream_xchacha20poly1305_push(
    &$state,
    #[SensitiveParameter] string $message,
    string $additional_data = '',
    int $tag = SODIUM_CRYPTO_SECRETSTREAM_XCHACHA20POLY1305_TAG_MESSAGE,
): string {}

#[Native, Leaf]
function sodium_crypto_secretstream_xchacha20poly1305_init_pull(
    string $header,
    #[SensitiveParameter] string $key,
): string {}

#[Native]
function sodium_crypto_secretstream_xchacha20poly1305_pull(
    &$state,
    string $ciphertext,
    string $additional_data = '',
): array|false {}

#[Native]
function sodium_crypto_secretstream_xchacha20poly1305_rekey(&$state): void {}

#[Native, Leaf]
function sodium_crypto_stream(int $length, string $nonce, #[SensitiveParameter] string $key): string {}

function sodium_crypto_stream_keygen(): string
{
    return random_bytes(SODIUM_CRYPTO_STREAM_KEYBYTES);
}

#[Native, Leaf]
function sodium_crypto_stream_xor(
    #[SensitiveParameter] string $message,
    string $nonce,
    #[SensitiveParameter] string $key,
): string {}

#[Native, Leaf]
function sodium_crypto_stream_xchacha20(int $length, string $nonce, #[SensitiveParameter] string $key): string {}

function sodium_crypto_stream_xchacha20_keygen(): string
{
    return random_bytes(SODIUM_CRYPTO_STREAM_XCHACHA20_KEYBYTES);
}

#[Native, Leaf]
function sodium_crypto_stream_xchacha20_xor(
    #[SensitiveParameter] string $message,
    string $nonce,
    #[SensitiveParameter] string $key,
): string {}

#[Native, Leaf]
function sodium_crypto_stream_xchacha20_xor_ic(
    #[SensitiveParameter] string $message,
    string $nonce,
    int $counter,
    #[SensitiveParameter] string $key,
): string {}
