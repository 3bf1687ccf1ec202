<?php
// Every wrapper that uses the network comes here.

#[Internal]
function __connect(string $address, int $flags, ?float $timeout, mixed $context, mixed &$code): mixed
{
    throw new Error(__builtin_name() . "(): Cannot use the network, since a WebAssembly module has no sockets");
}
