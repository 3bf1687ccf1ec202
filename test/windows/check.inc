<?php
// PHP on Linux writes the expected output of these programs. Where PHP's manual gives another result for Windows, the
// program holds both, and prints only whether it got the one for its system.

const WINDOWS = PHP_OS_FAMILY === 'Windows';

function check(string $name, mixed $actual, mixed $posix, mixed ...$windows): void
{
    $expected = WINDOWS && $windows !== [] ? $windows[0] : $posix;
    echo $name, ': ', $actual === $expected ? 'ok' : var_export($actual, true), "\n";
}
