<?php
// Smaller services of Windows.

#[Internal]
function __system_file(string $path): string
{
    $name = $path === '/etc/protocols' ? 'protocol' : basename($path);
    return getenv('SystemRoot') . "\\System32\\drivers\\etc\\$name";
}

#[Internal]
function __ipc_key(string $path, int $project): int
{
    $status = __path_status($path, true);
    return $status === false ? -1 : ($project << 24) | (($status[0] & 0xff) << 16) | ($status[1] & 0xffff);
}

function net_get_interfaces(): array|false
{
    throw new Error('net_get_interfaces() is not supported by php-native on Windows');
}
