<?php
// Where the machine that runs the program keeps the certificates that it trusts.

#[Internal]
final class __TrustStore
{
    /** Of Debian, Fedora, openSUSE, Alpine and macOS, and Homebrew. */
    private const array FILES = [
        '/etc/ssl/certs/ca-certificates.crt',
        '/etc/pki/tls/certs/ca-bundle.crt',
        '/etc/ssl/ca-bundle.pem',
        '/etc/ssl/cert.pem',
        '/opt/homebrew/etc/ca-certificates/cert.pem',
    ];
    private const array FOLDERS = ['/etc/ssl/certs', '/etc/pki/tls/certs'];

    public const string ABSENT =
        'This machine has no trust store to verify certificates with: install its CA certificates, or set ' .
        'SSL_CERT_FILE or SSL_CERT_DIR';

    /** A file of certificates or null, and null or a list of folders, separated by colons, with one in each file. */
    public static function places(): array
    {
        static $found = [];
        [$file, $folders] = [getenv('SSL_CERT_FILE'), getenv('SSL_CERT_DIR')];
        return $found["$file\0$folders"] ??= [
            array_find($file ? [$file] : self::FILES, static fn(string $path): bool => is_readable($path)),
            implode(':', array_filter($folders ? explode(':', $folders) : self::FOLDERS, self::hasFiles(...))) ?: null,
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
