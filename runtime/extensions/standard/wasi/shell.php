<?php
// The backtick operator calls this although it is absent.

function shell_exec(string $command): string|false|null
{
    throw new Error('Cannot run a command, since a WebAssembly module has no processes');
}
