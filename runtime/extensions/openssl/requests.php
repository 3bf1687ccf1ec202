<?php
// Certificate signing requests, and issuing certificates for them.

#[Native('openssl_request_native'), NotSerializable, NotCloneable]
final class OpenSSLCertificateSigningRequest {}

#[Internal, Native]
function __openssl_new_request(): ?OpenSSLCertificateSigningRequest {}

#[Internal, Native]
function __openssl_read_request(string $text): ?OpenSSLCertificateSigningRequest {}

/** Zero if no field has that name. */
#[Internal, Native]
function __openssl_field_id(string $name): int {}

#[Internal, Native]
function __openssl_add_field(object $request, int $field, string $text, bool $isAttribute): bool {}

#[Internal, Native]
function __openssl_sign_request(object $request, object $key, string $digest, string $text, string $section): bool {}

#[Internal, Native]
function __openssl_request_pem(object $request, bool $hasText): string|false {}

#[Internal, Native]
function __openssl_request_key(object $request): ?OpenSSLAsymmetricKey {}

#[Internal, Native]
function __openssl_request_subject(object $request, bool $hasShortNames): array {}

#[Internal, Native]
function __openssl_is_request_signed(object $request): bool {}

#[Internal, Native]
function __openssl_issue(
    OpenSSLCertificateSigningRequest $request,
    ?OpenSSLCertificate $authority,
    OpenSSLAsymmetricKey $key,
    int $days,
    string $serial,
    string $digest,
    string $text,
    string $section,
): ?OpenSSLCertificate {}

#[Internal]
function __openssl_request(OpenSSLCertificateSigningRequest|string $given): ?OpenSSLCertificateSigningRequest
{
    return is_string($given) ? __openssl_read_request(__openssl_source($given)) : $given;
}

/** Adds the caller's fields, and then the defaults of those that it leaves out. */
#[Internal]
function __openssl_add_fields(object $request, array $fields, array $defaults, bool $areAttributes): bool
{
    $label = $areAttributes ? 'attributes' : 'dn';
    $added = [];
    foreach ($fields as $name => $values) {
        $field = is_string($name) ? __openssl_field_id($name) : -1;
        if ($field === 0) {
            $problem = $areAttributes ? "attribute name $name is not recognized" : "$name is not a recognized name";
            __warn("dn: $problem");
        }
        foreach ($field <= 0 ? [] : (is_array($values) ? $values : [$values]) as $value) {
            if (!__openssl_add_field($request, $field, (string) $value, $areAttributes)) {
                return __warn(
                    "$label: add_entry_by_NID $field -> $value (failed; check error queue and value of string_mask " .
                        'OpenSSL option if illegal characters are reported)',
                );
            }
            $added[$field] = true;
        }
    }
    foreach ($defaults as $setting => $value) {
        // A number before a dot lets a section repeat a field.
        $name = substr(strstr($setting, '.') ?: ".$setting", 1);
        $field = str_ends_with($name, '_default') ? __openssl_field_id(substr($name, 0, -8)) : 0;
        if ($field !== 0 && !isset($added[$field]) && !__openssl_add_field($request, $field, $value, $areAttributes)) {
            return __warn("add_entry_by_txt $name -> $value (failed)");
        }
    }
    return true;
}

function openssl_csr_new(
    array $distinguished_names,
    #[SensitiveParameter] &$private_key,
    ?array $options = null,
    ?array $extra_attributes = null,
): OpenSSLCertificateSigningRequest|bool {
    $options = __OpenSslOptions::read($options);
    $given = $options === null ? null : __openssl_key($private_key, true);
    $key = $options === null ? false : $given ?? __NewKeys::generate($options);
    if ($key === false) {
        return $options !== null && __warn('Unable to generate a private key');
    }
    $request = __openssl_new_request();
    $defaults = __openssl_section($options['text'], $options['names']) ?: [];
    if (
        !__openssl_add_fields($request, $distinguished_names, $defaults, false) ||
        !__openssl_add_fields($request, $extra_attributes ?? [], [], true)
    ) {
        return false;
    }
    if (!__openssl_sign_request($request, $key, $options['digest'], $options['text'], $options['req_extensions'])) {
        return __warn('Error signing request');
    }
    if ($given === null) {
        $private_key = $key;
    }
    return $request;
}

#[Internal]
function __openssl_export_request(OpenSSLCertificateSigningRequest|string $given, bool $hasText): string|false
{
    $request = __openssl_request($given);
    return $request === null
        ? __warn('X.509 Certificate Signing Request cannot be retrieved')
        : __openssl_request_pem($request, $hasText);
}

function openssl_csr_export(OpenSSLCertificateSigningRequest|string $csr, &$output, bool $no_text = true): bool
{
    return __openssl_give($output, __openssl_export_request($csr, !$no_text));
}

function openssl_csr_export_to_file(
    OpenSSLCertificateSigningRequest|string $csr,
    string $output_filename,
    bool $no_text = true,
): bool {
    return __openssl_write_file($output_filename, __openssl_export_request($csr, !$no_text));
}

function openssl_csr_get_subject(OpenSSLCertificateSigningRequest|string $csr, bool $short_names = true): array|false
{
    $request = __openssl_request($csr);
    return $request === null ? false : __openssl_request_subject($request, $short_names);
}

function openssl_csr_get_public_key(
    OpenSSLCertificateSigningRequest|string $csr,
    bool $short_names = true,
): OpenSSLAsymmetricKey|false {
    $request = __openssl_request($csr);
    return $request === null ? false : __openssl_request_key($request) ?? false;
}

function openssl_csr_sign(
    OpenSSLCertificateSigningRequest|string $csr,
    OpenSSLCertificate|string|null $ca_certificate,
    #[SensitiveParameter] $private_key,
    int $days,
    ?array $options = null,
    int $serial = 0,
    ?string $serial_hex = null,
): OpenSSLCertificate|false {
    $request = __openssl_request($csr);
    if ($request === null) {
        return __warn('X.509 Certificate Signing Request cannot be retrieved');
    }
    $authority = $ca_certificate === null ? null : __openssl_certificate($ca_certificate);
    if ($ca_certificate !== null && $authority === null) {
        return __warn('X.509 Certificate cannot be retrieved');
    }
    $key = __openssl_key($private_key, true, '');
    if ($key === null) {
        return __warn('Cannot get private key from parameter 3');
    }
    if ($authority !== null && !__openssl_has_key($authority, $key)) {
        return __warn('Private key does not correspond to signing cert');
    }
    if ($days < 0 || $days > intdiv(PHP_INT_MAX, 86400)) {
        return __warn('Days must be between 0 and ' . intdiv(PHP_INT_MAX, 86400));
    }
    $options = __OpenSslOptions::read($options);
    if ($options === null || !__openssl_is_request_signed($request)) {
        return $options !== null && __warn('Signature did not match the certificate request');
    }
    if ($serial_hex !== null && strspn($serial_hex, '0123456789abcdefABCDEF') !== strlen($serial_hex)) {
        return __warn('Error parsing serial number');
    }
    $number = $serial_hex === null ? (string) $serial : "0x$serial_hex";
    ['digest' => $digest, 'text' => $text, 'x509_extensions' => $section] = $options;
    return __openssl_issue($request, $authority, $key, min($days, 0x7fffffff), $number, $digest, $text, $section) ??
        __warn('Failed to sign it');
}
