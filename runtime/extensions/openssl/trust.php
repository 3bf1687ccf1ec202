<?php
// Where the machine that runs the program keeps the certificates that it trusts.

/** Of Debian, Fedora, openSUSE, Alpine and macOS, and Homebrew. */
#[Internal]
function __trusted_files(): array
{
    return [
        '/etc/ssl/certs/ca-certificates.crt',
        '/etc/pki/tls/certs/ca-bundle.crt',
        '/etc/ssl/ca-bundle.pem',
        '/etc/ssl/cert.pem',
        '/opt/homebrew/etc/ca-certificates/cert.pem',
    ];
}

#[Internal]
const __TRUSTED_FOLDERS = ['/etc/ssl/certs', '/etc/pki/tls/certs'];

#[Internal]
final class __TrustStore
{
    public const string ABSENT =
        'This machine has no trust store to verify certificates with: install its CA certificates, or set ' .
        'SSL_CERT_FILE or SSL_CERT_DIR';

    /** A file of certificates or null, and null or a list of folders, joined as in PATH, with one in each file. */
    public static function places(): array
    {
        static $found = [];
        [$file, $folders] = [getenv('SSL_CERT_FILE'), getenv('SSL_CERT_DIR')];
        $candidates = $folders ? explode(PATH_SEPARATOR, $folders) : __TRUSTED_FOLDERS;
        return $found["$file\0$folders"] ??= [
            array_find($file ? [$file] : __trusted_files(), static fn(string $path): bool => is_readable($path)),
            implode(PATH_SEPARATOR, array_filter($candidates, self::hasFiles(...))) ?: null,
        ];
    }

    private static function hasFiles(string $folder): bool
    {
        return count(__list_folder($folder) ?: []) > 2;
    }
}

function openssl_get_cert_locations(): array
{
    [$file, $folders] = __TrustStore::places();
    return [
        'default_cert_file' => $file ?? '/etc/ssl/cert.pem',
        'default_cert_file_env' => 'SSL_CERT_FILE',
        'default_cert_dir' => $folders ?? '/etc/ssl/certs',
        'default_cert_dir_env' => 'SSL_CERT_DIR',
        'default_private_dir' => '/etc/ssl/private',
        'default_default_cert_area' => '/etc/ssl',
        'ini_cafile' => '',
        'ini_capath' => '',
    ];
}
