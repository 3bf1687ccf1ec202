<?php
// TLS on sockets, as the "ssl" options of a stream's context ask for it.

#[Internal, Native]
function __tls_begin(mixed $stream, array $settings): bool {}

#[Internal, Native]
function __tls_has_begun(mixed $stream): bool {}

#[Internal, Native]
function __tls_shake_hands(mixed $stream, int $milliseconds): int {}

#[Internal, Native]
function __tls_end(mixed $stream): void {}

#[Internal, Native, Uses(OpenSSLCertificate::class)]
function __tls_outcome(mixed $stream): array {}

/** src/program/network.ts keeps it for a socket whose transport may be an encrypted one. */
#[Internal, OnMention('^(?:tls|ssl)://$')]
final class __Tls
{
    /** The protocol's version for each bit of a STREAM_CRYPTO_METHOD_. */
    private const array VERSIONS = [8 => 0x301, 16 => 0x302, 32 => 0x303, 64 => 0x304];

    /** True, false after a warning, or 0 if a socket that does not block must be asked again. */
    public static function enable(mixed $stream, int $method, int $milliseconds): int|bool
    {
        $options = __socket_options(__stream_get($stream, 'context'), 'ssl');
        $isClient = ($method & 1) === 1;
        $name = $options['peer_name'] ?? __stream_get($stream, 'host');
        $name = $name === null ? null : trim((string) $name, '[]');
        if (!__tls_has_begun($stream)) {
            $settings = self::settings($options, $method, $name);
            if ($settings === null || !__tls_begin($stream, $settings)) {
                return false;
            }
        }
        $result = __tls_shake_hands($stream, $milliseconds);
        if ($result === 0) {
            return 0;
        }
        if ($result > 0) {
            [$certificate, $chain, $facts] = __tls_outcome($stream);
            self::capture($stream, $options, $certificate, $chain);
            if (self::accepts($certificate, $options, $isClient, $name)) {
                __stream_set($stream, 'crypto', $facts);
                return true;
            }
        } elseif (($options['verify_peer'] ?? $isClient) && self::trusted($options) === ['', []]) {
            __warn(__TrustStore::ABSENT);
        }
        __tls_end($stream);
        return false;
    }

    private static function settings(array $options, int $method, ?string $name): ?array
    {
        $isClient = ($method & 1) === 1;
        $verifies = (bool) ($options['verify_peer'] ?? $isClient);
        $trusted = $verifies ? self::trusted($options) : ['', []];
        $identity = $trusted === null ? null : self::identity($options);
        if ($identity === null) {
            return null;
        }
        $bits = array_map(static fn(int $bit): int => $method & $bit, array_keys(self::VERSIONS));
        $versions = array_intersect_key(self::VERSIONS, array_flip($bits));
        $protocols = '';
        foreach (array_filter(explode(',', (string) ($options['alpn_protocols'] ?? ''))) as $protocol) {
            $protocols .= chr(strlen($protocol) & 255) . $protocol;
        }
        $sendsName = $isClient && ($options['SNI_enabled'] ?? true) && $name !== null && inet_pton($name) === false;
        return $identity + [
            'is_client' => $isClient,
            'verify_peer' => $verifies,
            'trusted' => $trusted[0],
            'folders' => $trusted[1],
            'allow_self_signed' => (bool) ($options['allow_self_signed'] ?? false),
            'verify_depth' => min((int) ($options['verify_depth'] ?? 9), 100),
            'oldest' => self::VERSIONS[(int) ($options['min_proto_version'] ?? 0)] ?? array_first($versions) ?? 0x300,
            'newest' => self::VERSIONS[(int) ($options['max_proto_version'] ?? 0)] ?? array_last($versions) ?? 0x300,
            'ciphers' => (string) ($options['ciphers'] ?? OPENSSL_DEFAULT_STREAM_CIPHERS),
            'curves' => isset($options['ecdh_curve']) ? (string) $options['ecdh_curve'] : null,
            'security_level' => isset($options['security_level']) ? (int) $options['security_level'] : null,
            'no_ticket' => (bool) ($options['no_ticket'] ?? false),
            'honor_cipher_order' => !$isClient && ($options['honor_cipher_order'] ?? true),
            'protocols' => $protocols,
            'server_name' => $sendsName ? $name : null,
        ];
    }

    /** PEM text, and folders of more. Null after a warning. */
    private static function trusted(array $options): ?array
    {
        [$file, $folder] = [$options['cafile'] ?? null, $options['capath'] ?? null];
        if ($file === null) {
            return $folder === null ? __openssl_trusted([]) : ['', [(string) $folder]];
        }
        $stream = __protocol((string) $file) === 'file' || !stream_is_local($file) ? null : __open($file, 'rb');
        $text = $stream ? __read_all($stream, -1) : __openssl_read_file((string) $file);
        if (!__openssl_has_certificates($text ?? '')) {
            $problem = $text === null ? 'failed loading' : 'no valid certs found';
            __raise(E_WARNING, "$problem cafile stream: `$file'");
            return null;
        }
        return [$text, $folder === null ? [] : [(string) $folder]];
    }

    /** Our own chain of certificates and its key. Null after a warning. */
    private static function identity(array $options): ?array
    {
        if (!isset($options['local_cert'])) {
            return ['chain' => []];
        }
        $file = (string) $options['local_cert'];
        $keyFile = (string) ($options['local_pk'] ?? $file);
        $chain = __openssl_read_certificates(__openssl_read_file($file) ?? '');
        if ($chain === []) {
            $advice = 'Check that your cafile/capath settings include details of your certificate and its issuer';
            return __warn("Unable to set local cert chain file `$file'; $advice") ?: null;
        }
        $passphrase = isset($options['passphrase']) ? (string) $options['passphrase'] : null;
        $key = __openssl_read_key(__openssl_read_file($keyFile) ?? '', true, $passphrase);
        if ($key === null || !__openssl_has_key($chain[0], $key)) {
            return __warn("Unable to set private key file `$keyFile'") ?: null;
        }
        return ['chain' => $chain, 'key' => $key];
    }

    private static function capture(mixed $stream, array $options, ?OpenSSLCertificate $certificate, array $chain): void
    {
        $captured = [];
        if ($certificate !== null && ($options['capture_peer_cert'] ?? false)) {
            $captured['peer_certificate'] = $certificate;
        }
        if ($certificate !== null && ($options['capture_peer_cert_chain'] ?? false)) {
            $captured['peer_certificate_chain'] = $chain ?: null;
        }
        if ($captured !== []) {
            stream_context_set_options($stream, ['ssl' => $captured]);
        }
    }

    private static function accepts(?OpenSSLCertificate $peer, array $options, bool $isClient, ?string $name): bool
    {
        $checksName = $options['verify_peer_name'] ?? $isClient;
        $fingerprints = $options['peer_fingerprint'] ?? null;
        if ($peer === null) {
            $isNeeded = $checksName || $fingerprints !== null || ($options['verify_peer'] ?? $isClient);
            return !$isNeeded || __warn('Could not get peer certificate');
        }
        if ($fingerprints !== null && !self::hasFingerprints($peer, $fingerprints)) {
            return __warn('peer_fingerprint match failure');
        }
        if (!$checksName || ($name !== null && __openssl_names_host($peer, $name))) {
            return true;
        }
        $common = ((array) (__openssl_describe($peer, true)['subject']['CN'] ?? null))[0] ?? null;
        if ($common === null) {
            return __warn('Unable to locate peer certificate CN');
        }
        return ($name !== null && strcasecmp($common, $name) === 0) ||
            __warn("Peer certificate CN=`$common' did not match expected CN=`$name'");
    }

    private static function hasFingerprints(OpenSSLCertificate $peer, mixed $expected): bool
    {
        if (is_string($expected)) {
            $expected = [[32 => 'md5', 40 => 'sha1'][strlen($expected)] ?? 'sha1' => $expected];
        }
        if (!is_array($expected) || $expected === []) {
            return __warn('Invalid peer_fingerprint array; [algo => fingerprint] form required');
        }
        foreach ($expected as $digest => $fingerprint) {
            $actual = openssl_x509_fingerprint($peer, (string) $digest);
            if (!is_string($fingerprint) || $actual !== strtolower($fingerprint)) {
                return false;
            }
        }
        return true;
    }
}

function stream_socket_enable_crypto(
    $stream,
    bool $enable,
    ?int $crypto_method = null,
    $session_stream = null,
): int|bool {
    if (__stream_get($stream, 'stream_type') !== 'tcp_socket/ssl') {
        return __warn('This stream does not support SSL/crypto');
    }
    if (!$enable) {
        __tls_end($stream);
        __stream_set($stream, 'crypto', null);
        return true;
    }
    $crypto_method ??= __socket_options(__stream_get($stream, 'context'), 'ssl')['crypto_method']
        ?? throw new ValueError(__argument(3, 'must be specified when enabling encryption'));
    if (__stream_get($stream, 'crypto') !== null) {
        return __stream_state($stream)['blocked'] && __warn('SSL/TLS already set-up for this stream');
    }
    return __Tls::enable($stream, (int) $crypto_method, __milliseconds(null));
}
