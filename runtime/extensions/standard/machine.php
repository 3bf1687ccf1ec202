<?php
// Smaller services of the operating system.

function ftok(string $filename, string $project_id): int
{
    __check_path(1, $filename);
    if ($filename === '') {
        throw new ValueError(__argument(1, 'must not be empty'));
    }
    if (strlen($project_id) !== 1) {
        throw new ValueError(__argument(2, 'must be a single character'));
    }
    $key = __ipc_key($filename, ord($project_id));
    if ($key === -1) {
        __warn('ftok() failed - ' . __system_error());
    }
    return $key;
}

function net_get_interfaces(): array|false
{
    $addresses = __interface_addresses();
    if ($addresses === false) {
        return __warn('getifaddrs() failed ' . __system_error_number() . ': ' . __system_error());
    }
    $interfaces = [];
    foreach ($addresses as [$name, $address]) {
        $interfaces[$name]['unicast'][] = $address;
        $interfaces[$name]['up'] ??= ($address['flags'] & 1) === 1;
    }
    return $interfaces;
}

#[Deprecated(
    since: '8.2',
    message: 'use date_parse_from_format() (for locale-independent parsing), or IntlDateFormatter::parse() '
        . '(for locale-dependent parsing) instead',
)]
#[Native, Leaf]
function strptime(string $timestamp, string $format): array|false {}

#[Internal, Native, Leaf]
function __ipc_key(string $path, int $project): int {}

/** Pairs of an interface's name and one of its addresses. */
#[Internal, Native, Leaf]
function __interface_addresses(): array|false {}
