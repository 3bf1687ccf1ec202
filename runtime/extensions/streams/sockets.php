<?php
// TCP, UDP and Unix sockets as streams, and network addresses.

/** These three give a descriptor, or the reason why there is none. The flags are those of sockets.c. */
#[Internal, Native]
function __local_socket(string $path, int $flags, int $milliseconds): int|string {}

#[Internal, Native]
function __network_socket(string $host, string $port, int $flags, int $milliseconds, array $options): int|string {}

#[Internal, Native]
function __accept(int $listener, int $milliseconds): int|string {}

#[Internal, Native]
function __socket_pair(int $domain, int $type, int $protocol): array|false {}

#[Internal, Native]
function __socket_name(int $descriptor, bool $isRemote): string {}

#[Internal, Native]
function __receive(int $descriptor, int $length, int $flags, mixed &$sender): string|false {}

#[Internal, Native]
function __send(int $descriptor, string $data, int $flags, string $host, string $port): int {}

#[Internal, Native]
function __shut_down(int $descriptor, int $mode): bool {}

#[Internal, Native]
function __host_addresses(string $host): array {}

#[Internal]
function __milliseconds(?float $seconds): int
{
    $seconds ??= (float) __setting_integer('default_socket_timeout', 60);
    return $seconds >= 0 && $seconds < 2e6 ? (int) ($seconds * 1000) : -1;
}

#[Internal]
function __socket_stream(int $descriptor, string $type, ?string $uri = null): mixed
{
    return __stream_from_descriptor($descriptor, [
        'socket' => true,
        'stream_type' => $type,
        'mode' => 'r+',
        'uri' => $uri,
    ]);
}

/** The host and the port, or null. */
#[Internal]
function __split_address(string $address): ?array
{
    $colon = strrpos($address, ':');
    return $colon === false
        ? null
        : [trim(substr($address, 0, $colon), '[]'), (string) (int) substr($address, $colon + 1)];
}

function stream_socket_pair(int $domain, int $type, int $protocol): array|false
{
    $ends = __socket_pair($domain, $type, $protocol);
    if ($ends === false) {
        return __warn('Failed to create sockets: [' . __system_error_number() . ']: ' . __system_error());
    }
    return [__socket_stream($ends[0], 'generic_socket'), __socket_stream($ends[1], 'generic_socket')];
}

function stream_socket_get_name($socket, bool $remote): string|false
{
    return __socket_name(__descriptor($socket), $remote) ?: false;
}

function stream_socket_recvfrom($socket, int $length, int $flags = 0, &$address = null): string|false
{
    if ($length <= 0) {
        throw new ValueError(__argument(2, 'must be greater than 0'));
    }
    return __receive(__descriptor($socket), $length, $flags, $address);
}

function stream_socket_sendto($socket, string $data, int $flags = 0, string $address = ''): int|false
{
    $parts = $address === '' ? ['', ''] : __split_address($address);
    if ($parts === null) {
        return __warn("Failed to parse `$address' into a valid network address");
    }
    $count = __send(__descriptor($socket), $data, $flags, $parts[0], $parts[1]);
    if ($count < 0) {
        __warn(__system_error() . "\n");
    }
    return $count;
}

function stream_socket_shutdown($stream, int $mode): bool
{
    if ($mode < STREAM_SHUT_RD || $mode > STREAM_SHUT_RDWR) {
        throw new ValueError(__argument(2, 'must be one of STREAM_SHUT_RD, STREAM_SHUT_WR, or STREAM_SHUT_RDWR'));
    }
    return __shut_down(__descriptor($stream), $mode);
}

function gethostbyname(string $hostname): string
{
    return gethostbynamel($hostname)[0] ?? $hostname;
}

function gethostbynamel(string $hostname): array|false
{
    __check_path(1, $hostname);
    return __host_addresses($hostname) ?: false;
}

#[Native, Leaf]
function inet_pton(string $ip): string|false {}

#[Native, Pure]
function inet_ntop(string $ip): string|false {}

function ip2long(string $ip): int|false
{
    $bytes = inet_pton($ip);
    return $bytes === false || strlen($bytes) !== 4
        ? false
        : (ord($bytes[0]) << 24) | (ord($bytes[1]) << 16) | (ord($bytes[2]) << 8) | ord($bytes[3]);
}

function long2ip(int $ip): string
{
    return implode('.', [($ip >> 24) & 255, ($ip >> 16) & 255, ($ip >> 8) & 255, $ip & 255]);
}
