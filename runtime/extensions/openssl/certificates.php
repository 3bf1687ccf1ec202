<?php
// X.509 certificates, and the PKCS #12 files that hold one with its key.

#[Native('openssl_certificate_native'), NotSerializable, NotCloneable]
final class OpenSSLCertificate {}

#[Internal, Native]
function __openssl_read_certificate(string $text): ?OpenSSLCertificate {}

#[Internal, Native, Uses(OpenSSLCertificate::class)]
function __openssl_read_certificates(string $text): array {}

#[Internal, Native]
function __openssl_has_certificates(string $text): bool {}

#[Internal, Native]
function __openssl_certificate_pem(OpenSSLCertificate $certificate, bool $hasText): string|false {}

#[Internal, Native]
function __openssl_certificate_der(OpenSSLCertificate $certificate): string|false {}

#[Internal, Native]
function __openssl_certificate_key(OpenSSLCertificate $certificate): ?OpenSSLAsymmetricKey {}

#[Internal, Native]
function __openssl_has_key(OpenSSLCertificate $certificate, OpenSSLAsymmetricKey $key): bool {}

#[Internal, Native]
function __openssl_is_signed_by(OpenSSLCertificate $certificate, OpenSSLAsymmetricKey $key): int {}

#[Internal, Native]
function __openssl_names_host(OpenSSLCertificate $certificate, string $host): bool {}

#[Internal, Native]
function __openssl_describe(OpenSSLCertificate $certificate, bool $hasShortNames): array {}

#[Internal, Native]
function __openssl_serves(object $certificate, int $purpose, string $bundle, array $folders, array $untrusted): int {}

#[Internal, Native]
function __openssl_pack_pkcs12(
    OpenSSLCertificate $certificate,
    OpenSSLAsymmetricKey $key,
    string $passphrase,
    ?string $name,
    array $others,
): string|false {}

#[Internal, Native, Uses(OpenSSLCertificate::class, OpenSSLAsymmetricKey::class)]
function __openssl_unpack_pkcs12(string $bytes, string $passphrase): array|false {}

#[Internal]
function __openssl_certificate(mixed $given): ?OpenSSLCertificate
{
    return $given instanceof OpenSSLCertificate
        ? $given
        : __openssl_read_certificate(__openssl_source((string) $given));
}

/** The certificates in a PEM file, or null after a warning. */
#[Internal]
function __openssl_certificates_in(string $path): ?array
{
    $text = __openssl_read_file($path);
    if ($text === null) {
        return __warn('Error opening the file, ' . __absolute_path($path)) ?: null;
    }
    return __openssl_read_certificates($text) ?: (__warn('No certificates in file, ' . __absolute_path($path)) ?: null);
}

/** The PEM text and the folders to trust: the files and folders named, or the machine's in place of either. */
#[Internal]
function __openssl_trusted(array $paths): array
{
    [$bundle, $folders] = ['', []];
    foreach ($paths as $path) {
        if (is_dir($path)) {
            $folders[] = (string) $path;
        } elseif (__openssl_has_certificates($text = __openssl_read_file($path) ?? '')) {
            $bundle .= "$text\n";
        } else {
            __warn(file_exists($path) ? "Error loading file $path" : "Unable to stat $path");
        }
    }
    [$usualFile, $usualFolders] = __TrustStore::places();
    return [$bundle ?: __openssl_read_file($usualFile ?? '') ?? '', $folders ?: (array) $usualFolders];
}

function openssl_x509_read(OpenSSLCertificate|string $certificate): OpenSSLCertificate|false
{
    $text = is_string($certificate) ? $certificate : (string) __openssl_certificate_pem($certificate, false);
    return __openssl_certificate($text) ?? __warn('X.509 Certificate cannot be retrieved');
}

#[Deprecated(since: '8.0', message: 'as OpenSSLCertificate objects are freed automatically')]
function openssl_x509_free(OpenSSLCertificate $certificate): void {}

#[Internal]
function __openssl_export_certificate(OpenSSLCertificate|string $given, bool $hasText): string|false
{
    $certificate = __openssl_certificate($given);
    return $certificate === null
        ? __warn('X.509 Certificate cannot be retrieved')
        : __openssl_certificate_pem($certificate, $hasText);
}

function openssl_x509_export(OpenSSLCertificate|string $certificate, &$output, bool $no_text = true): bool
{
    return __openssl_give($output, __openssl_export_certificate($certificate, !$no_text));
}

function openssl_x509_export_to_file(
    OpenSSLCertificate|string $certificate,
    string $output_filename,
    bool $no_text = true,
): bool {
    return __openssl_write_file($output_filename, __openssl_export_certificate($certificate, !$no_text));
}

function openssl_x509_fingerprint(
    OpenSSLCertificate|string $certificate,
    string $digest_algo = 'sha1',
    bool $binary = false,
): string|false {
    $certificate = __openssl_certificate($certificate);
    return $certificate === null
        ? __warn('X.509 Certificate cannot be retrieved')
        : openssl_digest((string) __openssl_certificate_der($certificate), $digest_algo, $binary);
}

function openssl_x509_check_private_key(
    OpenSSLCertificate|string $certificate,
    #[SensitiveParameter] $private_key,
): bool {
    $certificate = __openssl_certificate($certificate);
    $key = $certificate === null ? null : __openssl_key($private_key, true, '');
    return $key !== null && __openssl_has_key($certificate, $key);
}

function openssl_x509_verify(OpenSSLCertificate|string $certificate, $public_key): int
{
    $certificate = __openssl_certificate($certificate);
    $key = $certificate === null ? null : __openssl_key($public_key, false);
    return $key === null ? -1 : __openssl_is_signed_by($certificate, $key);
}

function openssl_x509_parse(OpenSSLCertificate|string $certificate, bool $short_names = true): array|false
{
    $certificate = __openssl_certificate($certificate);
    return $certificate === null ? false : __openssl_describe($certificate, $short_names);
}

function openssl_x509_checkpurpose(
    OpenSSLCertificate|string $certificate,
    int $purpose,
    array $ca_info = [],
    ?string $untrusted_certificates_file = null,
): int|bool {
    __check_path(4, $untrusted_certificates_file ?? '');
    $untrusted = $untrusted_certificates_file === null ? [] : __openssl_certificates_in($untrusted_certificates_file);
    if ($untrusted === null) {
        return -1;
    }
    [$trusted, $folders] = __openssl_trusted($ca_info);
    $certificate = __openssl_certificate($certificate);
    $verdict = $certificate === null ? -1 : __openssl_serves($certificate, $purpose, $trusted, $folders, $untrusted);
    return $verdict < 0 ? $verdict : $verdict === 1;
}

#[Internal]
function __openssl_export_pkcs12(mixed $given, mixed $privateKey, string $passphrase, array $options): string|false
{
    $certificate = __openssl_certificate($given);
    if ($certificate === null) {
        return __warn('X.509 Certificate cannot be retrieved');
    }
    $key = __openssl_key($privateKey, true, '');
    if ($key === null) {
        return __warn('Cannot get private key from parameter 3');
    }
    if (!__openssl_has_key($certificate, $key)) {
        return __warn('Private key does not correspond to cert');
    }
    $extra = $options['extracerts'] ?? [];
    $others = array_map(__openssl_certificate(...), is_array($extra) ? array_values($extra) : [$extra]);
    $unread = array_search(null, $others, true);
    if ($unread !== false) {
        return __warn('Cannot get certificate for ' . (is_array($extra) ? 'array item' : 'extracerts'));
    }
    $name = $options['friendly_name'] ?? null;
    return __openssl_pack_pkcs12($certificate, $key, $passphrase, is_string($name) ? $name : null, $others);
}

function openssl_pkcs12_export(
    OpenSSLCertificate|string $certificate,
    &$output,
    #[SensitiveParameter] $private_key,
    #[SensitiveParameter] string $passphrase,
    array $options = [],
): bool {
    return __openssl_give($output, __openssl_export_pkcs12($certificate, $private_key, $passphrase, $options));
}

function openssl_pkcs12_export_to_file(
    OpenSSLCertificate|string $certificate,
    string $output_filename,
    #[SensitiveParameter] $private_key,
    #[SensitiveParameter] string $passphrase,
    array $options = [],
): bool {
    $bytes = __openssl_export_pkcs12($certificate, $private_key, $passphrase, $options);
    return __openssl_write_file($output_filename, $bytes);
}

function openssl_pkcs12_read(string $pkcs12, &$certificates, #[SensitiveParameter] string $passphrase): bool
{
    $parts = __openssl_unpack_pkcs12($pkcs12, $passphrase);
    if ($parts === false) {
        return false;
    }
    [$certificate, $key, $others] = $parts;
    $pem = static fn(OpenSSLCertificate $one): string|false => __openssl_certificate_pem($one, false);
    $certificates = array_filter([
        'cert' => $certificate === null ? null : $pem($certificate),
        'pkey' => $key === null ? null : __openssl_private_pem($key, '', ''),
        'extracerts' => array_map($pem, $others),
    ]);
    return true;
}
