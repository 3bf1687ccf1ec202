<?php
// Names of services and protocols, from the files in /etc, since a static binary has no other way.

function getservbyname(string $service, string $protocol): int|false
{
    __check_path(1, $service);
    __check_path(2, $protocol);
    foreach (__network_records('/etc/services') as [$names, $number, $kind]) {
        if ($kind === $protocol && in_array($service, $names, true)) {
            return $number;
        }
    }
    return false;
}

function getservbyport(int $port, string $protocol): string|false
{
    __check_path(2, $protocol);
    foreach (__network_records('/etc/services') as [$names, $number, $kind]) {
        if ($kind === $protocol && $number === ($port & 0xffff)) {
            return $names[0];
        }
    }
    return false;
}

function getprotobyname(string $protocol): int|false
{
    __check_path(1, $protocol);
    $isNamed = fn (array $record): bool => in_array($protocol, $record[0], true);
    return array_find(__network_records('/etc/protocols'), $isNamed)[1] ?? false;
}

function getprotobynumber(int $protocol): string|false
{
    $hasNumber = fn (array $record): bool => $record[1] === $protocol;
    return array_find(__network_records('/etc/protocols'), $hasNumber)[0][0] ?? false;
}

/** Of each line "name number/kind aliases", the names, the number and the kind. */
#[Internal]
function __network_records(string $path): array
{
    $record = fn (array $words): array
        => [[$words[0], ...array_slice($words, 2)], (int) $words[1], explode('/', $words[1])[1] ?? ''];
    return array_map($record, __system_table($path));
}

/** Where this system keeps what POSIX systems have at that path. */
#[Internal]
function __system_file(string $path): string
{
    return $path;
}

/** The words of each line that has at least two. */
#[Internal]
function __system_table(string $path): array
{
    $rows = [];
    $stream = __open_file(__system_file($path), 'r', []);
    while ($stream !== false && ($line = fgets($stream)) !== false) {
        $words = array_values(array_diff(explode(' ', strtr(explode('#', $line)[0], "\t\r\n", '   ')), ['']));
        if (count($words) >= 2) {
            $rows[] = $words;
        }
    }
    return $rows;
}
