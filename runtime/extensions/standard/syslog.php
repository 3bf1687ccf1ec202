<?php
// The system's log.

function openlog(string $prefix, int $flags, int $facility): true
{
    __open_log($prefix, $flags, $facility);
    return true;
}

/** As under PHP's default filter, each line is a message, and control characters are escaped. */
function syslog(int $priority, string $message): true
{
    $escapes = [];
    foreach ([...range(0, 31), 127] as $code) {
        $escapes[chr($code)] = sprintf('\x%02x', $code);
    }
    foreach (explode("\n", $message) as $line) {
        __write_log($priority, strtr($line, $escapes));
    }
    return true;
}

function closelog(): true
{
    __close_log();
    return true;
}

#[Internal, Native]
function __open_log(string $prefix, int $flags, int $facility): void {}

#[Internal, Native]
function __write_log(int $priority, string $line): void {}

#[Internal, Native]
function __close_log(): void {}
