<?php
// The options of new keys, requests and certificates: the caller's, over those of a configuration file.

#[Internal, Native]
function __openssl_section(string $text, string $name): array|false|null {}

#[Internal, Native]
function __openssl_has_extensions(string $text, string $section): bool {}

#[Internal]
final class __OpenSslOptions
{
    /** What matters of the file that OpenSSL installs, so that a program needs none. */
    private const string USUAL = <<<'INI'
        [req]
        default_bits = 2048
        distinguished_name = names
        x509_extensions = v3_ca
        [names]
        countryName_default = AU
        stateOrProvinceName_default = Some-State
        0.organizationName_default = Internet Widgits Pty Ltd
        [usr_cert]
        basicConstraints = CA:FALSE
        subjectKeyIdentifier = hash
        authorityKeyIdentifier = keyid,issuer
        [v3_req]
        basicConstraints = CA:FALSE
        keyUsage = nonRepudiation, digitalSignature, keyEncipherment
        [v3_ca]
        subjectKeyIdentifier = hash
        authorityKeyIdentifier = keyid:always,issuer
        basicConstraints = critical,CA:true
        INI;

    /** By OPENSSL_CIPHER_ constant. */
    public const array CIPHERS = [
        'rc2-40-cbc', 'rc2-cbc', 'rc2-64-cbc', 'des-cbc', 'des-ede3-cbc', 'aes-128-cbc', 'aes-192-cbc', 'aes-256-cbc',
    ];

    /** Null if the configuration cannot be used. The file's whole text is under "text". */
    public static function read(?array $given): ?array
    {
        $text = static fn(string $name): ?string => is_string($given[$name] ?? null) ? $given[$name] : null;
        $number = static fn(string $name): ?int => is_int($given[$name] ?? null) ? $given[$name] : null;
        $path = $text('config') ?? (getenv('OPENSSL_CONF') ?: null);
        $content = $path === null ? self::USUAL : __openssl_read_file($path);
        $section = $content === null ? false : __openssl_section($content, $text('config_section_name') ?? 'req');
        if ($section === false) {
            return null;
        }
        $digest = $text('digest_alg') ?? $section['default_md'] ?? 'sha1';
        $options = [
            'text' => $content,
            'digest' => $digest === 'default' ? 'sha256' : (__openssl_has_digest($digest) ? $digest : 'sha1'),
            'bits' => $number('private_key_bits') ?? (int) ($section['default_bits'] ?? 0),
            'type' => $number('private_key_type') ?? OPENSSL_KEYTYPE_RSA,
            'curve' => $text('curve_name'),
            'encrypts' => isset($given['encrypt_key'])
                ? $given['encrypt_key'] === true
                : ($section['encrypt_key'] ?? '') !== 'no',
            'cipher' => self::CIPHERS[$number('encrypt_key_cipher') ?? OPENSSL_CIPHER_3DES] ?? null,
            'names' => $section['distinguished_name'] ?? '',
            'attributes' => $section['attributes'] ?? '',
        ];
        if ($options['cipher'] === null) {
            return __warn('Unknown cipher algorithm for private key') ?: null;
        }
        foreach (['x509_extensions', 'req_extensions'] as $kind) {
            $options[$kind] = $text($kind) ?? $section[$kind] ?? '';
            if (!__openssl_has_extensions($content, $options[$kind])) {
                $label = $kind === 'x509_extensions' ? 'extensions_section' : 'request_extensions_section';
                return __warn("Error loading $label section $options[$kind] of " . ($path ?? 'openssl.cnf')) ?: null;
            }
        }
        return $options;
    }
}
