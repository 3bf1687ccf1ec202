<?php
// Output buffers, and the headers that a command-line program has nobody to send to.

const PHP_OUTPUT_HANDLER_START = 1;
const PHP_OUTPUT_HANDLER_WRITE = 0;
const PHP_OUTPUT_HANDLER_FLUSH = 4;
const PHP_OUTPUT_HANDLER_CLEAN = 2;
const PHP_OUTPUT_HANDLER_FINAL = 8;
const PHP_OUTPUT_HANDLER_CONT = 0;
const PHP_OUTPUT_HANDLER_END = 8;
const PHP_OUTPUT_HANDLER_CLEANABLE = 16;
const PHP_OUTPUT_HANDLER_FLUSHABLE = 32;
const PHP_OUTPUT_HANDLER_REMOVABLE = 64;
const PHP_OUTPUT_HANDLER_STDFLAGS = 112;
const PHP_OUTPUT_HANDLER_STARTED = 4096;
const PHP_OUTPUT_HANDLER_DISABLED = 8192;
const PHP_OUTPUT_HANDLER_PROCESSED = 16384;

const CONNECTION_NORMAL = 0;
const CONNECTION_ABORTED = 1;
const CONNECTION_TIMEOUT = 2;

#[Internal, Native]
function __output_start(mixed $callback, string $name, int $chunkSize, int $flags): void {}

#[Internal, Native, Leaf]
function __output_statuses(): array {}

#[Internal, Native, Leaf]
function __output_started(): bool {}

#[Internal, Native, Leaf]
function __output_start_file(): string {}

#[Internal, Native, Leaf]
function __output_start_line(): int {}

#[Internal, Native]
function __why_not_callable(mixed $callback): ?string {}

function ob_start($callback = null, int $chunk_size = 0, int $flags = PHP_OUTPUT_HANDLER_STDFLAGS): bool
{
    $name = 'default output handler';
    if ($callback !== null && !is_callable($callback, false, $name)) {
        __warn((string) __why_not_callable($callback));
        return __warn('Failed to create buffer', E_NOTICE);
    }
    __output_start($callback, $name, $chunk_size, $flags);
    return true;
}

#[Native]
function ob_flush(): bool {}

#[Native]
function ob_clean(): bool {}

#[Native]
function ob_end_flush(): bool {}

#[Native]
function ob_end_clean(): bool {}

#[Native]
function ob_get_flush(): string|false {}

#[Native]
function ob_get_clean(): string|false {}

#[Native, Leaf]
function ob_get_contents(): string|false {}

#[Native, Leaf]
function ob_get_length(): int|false {}

#[Native, Leaf]
function ob_get_level(): int {}

function ob_list_handlers(): array
{
    return array_column(ob_get_status(true), 'name');
}

function ob_get_status(bool $full_status = false): array
{
    return $full_status ? array_reverse(__output_statuses()) : __output_statuses()[0] ?? [];
}

/** Output always is flushed, as in PHP's command line. */
function ob_implicit_flush(bool $enable = true): void {}

#[Native('output_flush')]
function flush(): void {}

#[Native, Leaf]
function connection_status(): int {}

function connection_aborted(): int
{
    return connection_status() & CONNECTION_ABORTED;
}

function headers_sent(&$filename = null, &$line = null): bool
{
    [$filename, $line] = [__output_start_file(), __output_start_line()];
    return __output_started();
}

function headers_list(): array
{
    return [];
}

#[Internal]
function __headers_are_open(): bool
{
    if (!headers_sent($file, $line)) {
        return true;
    }
    $origin = $file === '' ? '' : " by (output started at $file:$line)";
    __raise(E_WARNING, "Cannot modify header information - headers already sent$origin");
    return false;
}

function header(string $header, bool $replace = true, int $response_code = 0): void
{
    if (__headers_are_open() && $response_code !== 0) {
        http_response_code($response_code);
    }
}

function header_remove(?string $name = null): void
{
    __headers_are_open();
}

function http_response_code(int $response_code = 0): int|bool
{
    static $current = 0;
    $previous = $current;
    if ($response_code === 0) {
        return $previous ?: false;
    }
    $current = $response_code;
    return $previous ?: true;
}
