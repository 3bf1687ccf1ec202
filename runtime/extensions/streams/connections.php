<?php
// Opening sockets by address, as clients and as servers.

/** The STREAM_CRYPTO_METHOD_ of a server, for each transport that is encrypted. */
#[Internal]
const __TLS_TRANSPORTS = [
    'ssl' => 126, 'tls' => 120, 'tlsv1.0' => 8, 'tlsv1.1' => 16, 'tlsv1.2' => 32, 'tlsv1.3' => 64,
];

function stream_get_transports(): array
{
    return ['tcp', 'udp', 'unix', 'udg', ...array_keys(__TLS_TRANSPORTS)];
}

#[Internal]
function __socket_options(mixed $context, string $group): array
{
    return $context === null ? [] : stream_context_get_options($context)[$group] ?? [];
}

/** The "socket" options of a context, as C takes them. */
#[Internal]
function __socket_settings(mixed $context): array
{
    $options = __socket_options($context, 'socket');
    $origin = is_string($options['bindto'] ?? null) ? __split_address($options['bindto']) : null;
    return ['host' => $origin[0] ?? null, 'port' => $origin[1] ?? null] +
        array_map(intval(...), array_filter($options, is_scalar(...)));
}

/** Encrypts a socket, for the transport that it was opened with. */
#[Internal]
function __encrypt(mixed $stream, int $method, ?float $timeout): bool
{
    return __optional_class('__Tls', 'tls://')::enable($stream, $method, __milliseconds($timeout)) ||
        __warn('Failed to enable crypto');
}

/** A stream, or the reason why there is none, which is empty if warnings have given it. */
#[Internal]
function __connect(string $address, int $flags, ?float $timeout, mixed $context, mixed &$code): mixed
{
    [$transport, $place] = str_contains($address, '://') ? explode('://', $address, 2) : ['tcp', $address];
    $method = __TLS_TRANSPORTS[$transport] ?? null;
    $isServer = ($flags & STREAM_SERVER_BIND) !== 0;
    $flags |= (int) ($transport === 'udp' || $transport === 'udg');
    [$code, $parts] = [0, null];
    if ($transport === 'unix' || $transport === 'udg') {
        $result = __local_socket($place, $flags, __milliseconds($timeout));
    } elseif ($transport !== 'tcp' && $transport !== 'udp' && $method === null) {
        return "Unable to find the socket transport \"$transport\" - " .
            'did you forget to enable it when you configured PHP?';
    } elseif (($parts = __split_address($place)) === null) {
        return "Failed to parse address \"$place\"";
    } else {
        $flags &= $method === null ? ~0 : ~STREAM_CLIENT_ASYNC_CONNECT;
        $result = __network_socket($parts[0], $parts[1], $flags, __milliseconds($timeout), __socket_settings($context));
    }
    if (is_string($result)) {
        $code = __system_error_number();
        if ($code === 0) {
            __warn($result);
        }
        return $result;
    }
    $type = $transport === 'tcp' || $method !== null ? 'tcp_socket/ssl' : "{$transport}_socket";
    $stream = __socket_stream($result, $type, $address);
    __stream_set($stream, 'context', $context);
    __stream_set($stream, 'host', $parts === null ? null : rtrim($parts[0], '.'));
    if ($method === null) {
        return $stream;
    }
    if ($transport === 'ssl' || $transport === 'tls') {
        $method = (int) (__socket_options($context, 'ssl')['crypto_method'] ?? $method) & ~1;
    }
    __stream_set($stream, 'accepts with', $isServer ? $method : null);
    return $isServer || __encrypt($stream, $method | 1, $timeout) ? $stream : '';
}

#[Internal]
function __open_socket(string $address, int $flags, ?float $timeout, mixed $context, mixed &$code, mixed &$why): mixed
{
    $result = __connect($address, $flags, $timeout, $context, $code);
    $why = is_string($result) ? $result : '';
    return is_string($result) ? __warn("Unable to connect to $address (" . ($why ?: 'Unknown error') . ')') : $result;
}

function stream_socket_client(
    string $address,
    &$error_code = null,
    &$error_message = null,
    ?float $timeout = null,
    int $flags = STREAM_CLIENT_CONNECT,
    $context = null,
) {
    $flags &= STREAM_CLIENT_ASYNC_CONNECT;
    return __open_socket($address, $flags, $timeout, __context(6, $context), $error_code, $error_message);
}

function stream_socket_server(
    string $address,
    &$error_code = null,
    &$error_message = null,
    int $flags = STREAM_SERVER_BIND | STREAM_SERVER_LISTEN,
    $context = null,
) {
    $flags = STREAM_SERVER_BIND | ($flags & STREAM_SERVER_LISTEN);
    return __open_socket($address, $flags, null, __context(5, $context), $error_code, $error_message);
}

function fsockopen(
    string $hostname,
    int $port = -1,
    &$error_code = null,
    &$error_message = null,
    ?float $timeout = null,
) {
    return __open_socket($port > 0 ? "$hostname:$port" : $hostname, 0, $timeout, null, $error_code, $error_message);
}

function pfsockopen(
    string $hostname,
    int $port = -1,
    &$error_code = null,
    &$error_message = null,
    ?float $timeout = null,
) {
    static $open = [];
    $kept = $open["$hostname:$port"] ?? null;
    [$error_code, $error_message] = [0, ''];
    return is_resource($kept) && !feof($kept)
        ? $kept
        : $open["$hostname:$port"] = fsockopen($hostname, $port, $error_code, $error_message, $timeout);
}

function stream_socket_accept($socket, ?float $timeout = null, &$peer_name = null)
{
    $result = __accept(__descriptor($socket), __milliseconds($timeout));
    if (is_string($result)) {
        return __warn("Accept failed: $result");
    }
    $name = __socket_name($result, true);
    $stream = __socket_stream($result, __stream_get($socket, 'stream_type'));
    __stream_set($stream, 'context', __stream_get($socket, 'context'));
    $method = __stream_get($socket, 'accepts with');
    if ($method !== null && !__encrypt($stream, $method, null)) {
        return __warn('Accept failed: Success');
    }
    $peer_name = $name;
    return $stream;
}
