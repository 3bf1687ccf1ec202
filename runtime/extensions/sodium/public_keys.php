<?php
// Boxes, signatures, key exchange, and the arithmetic of their curves.

#[Native, Leaf]
function sodium_crypto_box(
    #[SensitiveParameter] string $message,
    string $nonce,
    #[SensitiveParameter] string $key_pair,
): string {}

#[Native, Leaf]
function sodium_crypto_box_keypair(): string {}

#[Native, Leaf]
function sodium_crypto_box_seed_keypair(#[SensitiveParameter] string $seed): string {}

#[Native, Leaf]
function sodium_crypto_box_keypair_from_secretkey_and_publickey(
    #[SensitiveParameter] string $secret_key,
    string $public_key,
): string {}

#[Native, Leaf]
function sodium_crypto_box_open(
    string $ciphertext,
    string $nonce,
    #[SensitiveParameter] string $key_pair,
): string|false {}

#[Native, Leaf]
function sodium_crypto_box_publickey(#[SensitiveParameter] string $key_pair): string {}

#[Native, Leaf]
function sodium_crypto_box_publickey_from_secretkey(#[SensitiveParameter] string $secret_key): string {}

#[Native, Leaf]
function sodium_crypto_box_seal(#[SensitiveParameter] string $message, string $public_key): string {}

#[Native, Leaf]
function sodium_crypto_box_seal_open(string $ciphertext, #[SensitiveParameter] string $key_pair): string|false {}

#[Native, Leaf]
function sodium_crypto_box_secretkey(#[SensitiveParameter] string $key_pair): string {}

#[Native, Leaf]
function sodium_crypto_core_ristretto255_add(string $p, string $q): string {}

#[Native, Leaf]
function sodium_crypto_core_ristretto255_from_hash(string $s): string {}

#[Native, Leaf]
function sodium_crypto_core_ristretto255_is_valid_point(string $s): bool {}

#[Native, Leaf]
function sodium_crypto_core_ristretto255_random(): string {}

#[Native, Leaf]
function sodium_crypto_core_ristretto255_scalar_add(string $x, string $y): string {}

#[Native, Leaf]
function sodium_crypto_core_ristretto255_scalar_complement(string $s): string {}

#[Native, Leaf]
function sodium_crypto_core_ristretto255_scalar_invert(string $s): string {}

#[Native, Leaf]
function sodium_crypto_core_ristretto255_scalar_mul(string $x, string $y): string {}

#[Native, Leaf]
function sodium_crypto_core_ristretto255_scalar_negate(string $s): string {}

#[Native, Leaf]
function sodium_crypto_core_ristretto255_scalar_random(): string {}

#[Native, Leaf]
function sodium_crypto_core_ristretto255_scalar_reduce(string $s): string {}

#[Native, Leaf]
function sodium_crypto_core_ristretto255_scalar_sub(string $x, string $y): string {}

#[Native, Leaf]
function sodium_crypto_core_ristretto255_sub(string $p, string $q): string {}

#[Native, Leaf]
function sodium_crypto_kx_keypair(): string {}

#[Native, Leaf]
function sodium_crypto_kx_publickey(#[SensitiveParameter] string $key_pair): string {}

#[Native, Leaf]
function sodium_crypto_kx_secretkey(#[SensitiveParameter] string $key_pair): string {}

#[Native, Leaf]
function sodium_crypto_kx_seed_keypair(#[SensitiveParameter] string $seed): string {}

#[Native, Leaf]
function sodium_crypto_kx_client_session_keys(
    #[SensitiveParameter] string $client_key_pair,
    string $server_key,
): array {}

#[Native, Leaf]
function sodium_crypto_kx_server_session_keys(
    #[SensitiveParameter] string $server_key_pair,
    string $client_key,
): array {}

#[Native, Leaf]
function sodium_crypto_scalarmult(string $n, string $p): string {}

#[Native, Leaf]
function sodium_crypto_scalarmult_ristretto255(string $n, string $p): string {}

#[Native, Leaf]
function sodium_crypto_scalarmult_ristretto255_base(string $n): string {}

#[Native, Leaf]
function sodium_crypto_sign(string $message, #[SensitiveParameter] string $secret_key): string {}

#[Native, Leaf]
function sodium_crypto_sign_detached(string $message, #[SensitiveParameter] string $secret_key): string {}

#[Native, Leaf]
function sodium_crypto_sign_ed25519_pk_to_curve25519(string $public_key): string {}

#[Native, Leaf]
function sodium_crypto_sign_ed25519_sk_to_curve25519(#[SensitiveParameter] string $secret_key): string {}

#[Native, Leaf]
function sodium_crypto_sign_keypair(): string {}

#[Native, Leaf]
function sodium_crypto_sign_keypair_from_secretkey_and_publickey(
    #[SensitiveParameter] string $secret_key,
    string $public_key,
): string {}

#[Native, Leaf]
function sodium_crypto_sign_open(string $signed_message, string $public_key): string|false {}

#[Native, Leaf]
function sodium_crypto_sign_publickey(#[SensitiveParameter] string $key_pair): string {}

#[Native, Leaf]
function sodium_crypto_sign_secretkey(#[SensitiveParameter] string $key_pair): string {}

#[Native, Leaf]
function sodium_crypto_sign_publickey_from_secretkey(#[SensitiveParameter] string $secret_key): string {}

#[Native, Leaf]
function sodium_crypto_sign_seed_keypair(#[SensitiveParameter] string $seed): string {}

#[Native, Leaf]
function sodium_crypto_sign_verify_detached(string $signature, string $message, string $public_key): bool {}

#[Native('php_sodium_crypto_box_publickey_from_secretkey'), Leaf]
function sodium_crypto_scalarmult_base(#[SensitiveParameter] string $secret_key): string {}
