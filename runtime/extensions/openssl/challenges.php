<?php
// Signed public keys and challenges (SPKAC).

#[Internal, Native]
function __openssl_sign_challenge(OpenSSLAsymmetricKey $key, string $challenge, string $digest): string|false {}

#[Internal, Native, Uses(OpenSSLAsymmetricKey::class)]
function __openssl_read_challenge(string $text): array|false {}

#[Internal]
function __openssl_challenge(string $text, string $problem = 'Unable to decode supplied SPKAC'): array|false
{
    $text = str_replace(["\r", "\n"], '', $text);
    return $text === '' ? __warn('Invalid SPKAC') : (__openssl_read_challenge($text) ?: __warn($problem));
}

function openssl_spki_new(
    #[SensitiveParameter] OpenSSLAsymmetricKey $private_key,
    string $challenge,
    int $digest_algo = OPENSSL_ALGO_MD5,
): string|false {
    $digest = __openssl_digest_name($digest_algo);
    if ($digest === false) {
        return false;
    }
    $signed = __openssl_sign_challenge($private_key, $challenge, $digest);
    return $signed === false ? __warn('Unable to sign with specified digest algorithm') : "SPKAC=$signed";
}

function openssl_spki_verify(string $spki): bool
{
    return __openssl_challenge($spki)[2] ?? false;
}

function openssl_spki_export(string $spki): string|false
{
    $parts = __openssl_challenge($spki);
    return $parts === false ? false : __openssl_public_pem($parts[0]);
}

function openssl_spki_export_challenge(string $spki): string|false
{
    return __openssl_challenge($spki, 'Unable to decode SPKAC')[1] ?? false;
}
