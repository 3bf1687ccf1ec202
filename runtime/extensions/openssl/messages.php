<?php
// Signed and encrypted messages in files. The PKCS #7 functions are the CMS ones, with S/MIME's older names.

#[Internal, Native]
function __openssl_sign_message(
    string $content,
    OpenSSLCertificate $certificate,
    OpenSSLAsymmetricKey $key,
    array $others,
    int $flags,
    int $encoding,
): string|false {}

#[Internal, Native]
function __openssl_encrypt_message(string $text, array $to, string $cipher, int $flags, int $encoding): string|false {}

#[Internal, Native]
function __openssl_decrypt_message(string $text, object $certificate, object $key, int $encoding): string|false {}

#[Internal, Native, Uses(OpenSSLCertificate::class)]
function __openssl_verify_message(
    string $text,
    ?string $detached,
    int $encoding,
    int $flags,
    string $trusted,
    array $folders,
    array $others,
): array|false|null {}

#[Internal, Native]
function __openssl_message_attachments(string $text): array|false {}

#[Internal]
final class __Messages
{
    public static function checkEncoding(int $position, int $encoding): void
    {
        if ($encoding < OPENSSL_ENCODING_DER || $encoding > OPENSSL_ENCODING_PEM) {
            throw new ValueError(__argument($position, 'must be an OPENSSL_ENCODING_* constant'));
        }
    }

    public static function save(string $path, string|false $message, ?array $headers = null): bool
    {
        $lines = '';
        foreach ($headers ?? [] as $name => $value) {
            $lines .= is_string($name) ? "$name: $value\n" : "$value\n";
        }
        return $message !== false && __openssl_write_file($path, $lines . $message);
    }

    public static function sign(
        string $path,
        mixed $signer,
        mixed $privateKey,
        ?string $othersPath,
        int $flags,
        int $encoding,
    ): string|false {
        $others = $othersPath === null ? [] : __openssl_certificates_in($othersPath);
        $key = $others === null ? null : __openssl_key($privateKey, true, '');
        if ($key === null) {
            return $others !== null && __warn('Error getting private key');
        }
        $certificate = __openssl_certificate($signer);
        $content = __openssl_read_file($path);
        if ($certificate === null || $content === null) {
            return __warn($certificate ? "Error opening input file $path!" : 'X.509 Certificate cannot be retrieved');
        }
        return __openssl_sign_message($content, $certificate, $key, $others, $flags, $encoding) ?:
            __warn('Error creating PKCS7 structure!');
    }

    public static function encrypt(string $path, mixed $to, string|int $cipher, int $flags, int $encoding): string|false
    {
        $content = __openssl_read_file($path);
        $recipients = array_map(__openssl_certificate(...), is_array($to) ? array_values($to) : [$to]);
        if ($content === null || in_array(null, $recipients, true)) {
            return false;
        }
        $cipher = is_int($cipher) ? __OpenSslOptions::CIPHERS[$cipher] ?? '' : $cipher;
        return __openssl_has_cipher($cipher)
            ? __openssl_encrypt_message($content, $recipients, $cipher, $flags, $encoding)
            : __warn('Failed to get cipher');
    }

    public static function decrypt(string $path, mixed $recipient, mixed $privateKey, int $encoding): string|false
    {
        $certificate = __openssl_certificate($recipient);
        $key = $certificate === null ? null : __openssl_key($privateKey ?? $recipient, true, '');
        if ($key === null) {
            return __warn($certificate ? 'Unable to get private key' : 'X.509 Certificate cannot be retrieved');
        }
        return __openssl_decrypt_message(__openssl_read_file($path) ?? '', $certificate, $key, $encoding);
    }

    /** Null if the message cannot be read. `$outputs` are the paths for its content, its signers and its PEM. */
    public static function verify(
        string $path,
        ?string $signaturePath,
        int $encoding,
        int $flags,
        array $trusted,
        ?string $othersPath,
        array $outputs,
        string $label,
    ): ?bool {
        $others = $othersPath === null ? [] : __openssl_certificates_in($othersPath);
        $content = __openssl_read_file($path);
        if ($others === null || $content === null) {
            return null;
        }
        $text = $signaturePath === null ? $content : __openssl_read_file($signaturePath) ?? '';
        [$bundle, $folders] = __openssl_trusted($trusted);
        $detached = $signaturePath === null ? null : $content;
        $parts = __openssl_verify_message($text, $detached, $encoding, $flags, $bundle, $folders, $others);
        if (!is_array($parts)) {
            return $parts;
        }
        $parts[1] = implode(array_map(static fn(object $one) => __openssl_certificate_pem($one, false), $parts[1]));
        $parts[2] = str_replace(' CMS-----', " $label-----", $parts[2]);
        $save = static fn(string $output, int $index): bool => self::save($output, $parts[$index]);
        return array_all(array_filter($outputs, is_string(...)), $save) ?: null;
    }
}

function openssl_cms_sign(
    string $input_filename,
    string $output_filename,
    OpenSSLCertificate|string $certificate,
    #[SensitiveParameter] $private_key,
    ?array $headers,
    int $flags = 0,
    int $encoding = OPENSSL_ENCODING_SMIME,
    ?string $untrusted_certificates_filename = null,
): bool {
    __Messages::checkEncoding(7, $encoding);
    if ($encoding === OPENSSL_ENCODING_SMIME && $flags & OPENSSL_CMS_DETACHED) {
        return __warn('Detached signatures not possible with S/MIME encoding');
    }
    $others = $untrusted_certificates_filename;
    $message = __Messages::sign($input_filename, $certificate, $private_key, $others, $flags, $encoding);
    return __Messages::save($output_filename, $message, $encoding === OPENSSL_ENCODING_SMIME ? $headers : null);
}

function openssl_pkcs7_sign(
    string $input_filename,
    string $output_filename,
    OpenSSLCertificate|string $certificate,
    #[SensitiveParameter] $private_key,
    ?array $headers,
    int $flags = PKCS7_DETACHED,
    ?string $untrusted_certificates_filename = null,
): bool {
    [$others, $flags] = [$untrusted_certificates_filename, $flags ^ OPENSSL_CMS_OLDMIMETYPE];
    $message = __Messages::sign($input_filename, $certificate, $private_key, $others, $flags, OPENSSL_ENCODING_SMIME);
    return __Messages::save($output_filename, $message, $headers);
}

function openssl_cms_encrypt(
    string $input_filename,
    string $output_filename,
    $certificate,
    ?array $headers,
    int $flags = 0,
    int $encoding = OPENSSL_ENCODING_SMIME,
    string|int $cipher_algo = OPENSSL_CIPHER_AES_128_CBC,
): bool {
    __Messages::checkEncoding(6, $encoding);
    $message = __Messages::encrypt($input_filename, $certificate, $cipher_algo, $flags, $encoding);
    return __Messages::save($output_filename, $message, $encoding === OPENSSL_ENCODING_SMIME ? $headers : null);
}

function openssl_pkcs7_encrypt(
    string $input_filename,
    string $output_filename,
    $certificate,
    ?array $headers,
    int $flags = 0,
    int $cipher_algo = OPENSSL_CIPHER_AES_128_CBC,
): bool {
    $flags ^= OPENSSL_CMS_OLDMIMETYPE;
    $message = __Messages::encrypt($input_filename, $certificate, $cipher_algo, $flags, OPENSSL_ENCODING_SMIME);
    return __Messages::save($output_filename, $message, $headers);
}

function openssl_cms_decrypt(
    string $input_filename,
    string $output_filename,
    #[SensitiveParameter] $certificate,
    #[SensitiveParameter] $private_key = null,
    int $encoding = OPENSSL_ENCODING_SMIME,
): bool {
    __Messages::checkEncoding(5, $encoding);
    $content = __Messages::decrypt($input_filename, $certificate, $private_key, $encoding);
    return __Messages::save($output_filename, $content);
}

function openssl_pkcs7_decrypt(
    string $input_filename,
    string $output_filename,
    #[SensitiveParameter] $certificate,
    #[SensitiveParameter] $private_key = null,
): bool {
    return openssl_cms_decrypt($input_filename, $output_filename, $certificate, $private_key);
}

function openssl_cms_verify(
    string $input_filename,
    int $flags = 0,
    ?string $certificates = null,
    array $ca_info = [],
    ?string $untrusted_certificates_filename = null,
    ?string $content = null,
    ?string $pk7 = null,
    ?string $sigfile = null,
    int $encoding = OPENSSL_ENCODING_SMIME,
): bool {
    __Messages::checkEncoding(9, $encoding);
    $signature = $flags & OPENSSL_CMS_DETACHED ? $sigfile : null;
    if ($signature !== null && $encoding === OPENSSL_ENCODING_SMIME) {
        return __warn('Detached signatures not possible with S/MIME encoding');
    }
    [$others, $outputs] = [$untrusted_certificates_filename, [$content, $certificates, $pk7]];
    return __Messages::verify($input_filename, $signature, $encoding, $flags, $ca_info, $others, $outputs, 'CMS') ??
        false;
}

function openssl_pkcs7_verify(
    string $input_filename,
    int $flags,
    ?string $signers_certificates_filename = null,
    array $ca_info = [],
    ?string $untrusted_certificates_filename = null,
    ?string $content = null,
    ?string $output_filename = null,
): int|bool {
    // In CMS, these two bits turn off the checks of content and of attributes.
    $flags = ($flags & ~OPENSSL_CMS_NOSIGS) | ($flags & PKCS7_NOSIGS ? OPENSSL_CMS_NOSIGS : 0);
    $outputs = [$content, $signers_certificates_filename, $output_filename];
    [$others, $encoding] = [$untrusted_certificates_filename, OPENSSL_ENCODING_SMIME];
    return __Messages::verify($input_filename, null, $encoding, $flags, $ca_info, $others, $outputs, 'PKCS7') ?? -1;
}

function openssl_cms_read(string $input_filename, &$certificates): bool
{
    $certificates = [];
    return __openssl_give($certificates, __openssl_message_attachments($input_filename));
}

function openssl_pkcs7_read(string $data, &$certificates): bool
{
    return openssl_cms_read($data, $certificates);
}
