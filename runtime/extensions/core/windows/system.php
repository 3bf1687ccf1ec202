<?php
// The console, code pages, and facts about the user and the process.

/** `kind` is 0 for the program's, 1 for the machine's and 2 for its console's default. */
#[Internal, Native, Leaf]
function __code_page(int $kind): int {}

#[Internal, Native, Leaf]
function __is_code_page(int $number): bool {}

#[Internal, Native, Leaf]
function __use_code_page(int $number): void {}

#[Internal, Native, Leaf]
function __between_code_pages(int $from, int $to, string $text): ?string {}

/** Says whether it follows escape sequences or, given a wish, whether that was granted. */
#[Internal, Native, Leaf]
function __console_sequences(int $descriptor, ?bool $wish): bool {}

#[Internal, Native('php_getrusage'), Leaf]
function __resource_usage(int $mode): array|false {}

function getrusage(int $mode = 0): array|false
{
    $usage = __resource_usage($mode);
    $counted = ['ru_majflt', 'ru_maxrss', 'ru_utime.tv_usec', 'ru_utime.tv_sec', 'ru_stime.tv_usec', 'ru_stime.tv_sec'];
    return $usage === false ? false : array_intersect_key($usage, array_flip($counted));
}

#[Native, Leaf]
function get_current_user(): string {}

function sapi_windows_vt100_support($stream, ?bool $enable = null): bool
{
    return stream_isatty($stream) && __console_sequences(__descriptor($stream), $enable);
}

function sapi_windows_cp_get(string $kind = ''): int
{
    return __code_page(['ansi' => 1, 'oem' => 2][strtolower($kind)] ?? 0);
}

function sapi_windows_cp_is_utf8(): bool
{
    return __code_page(0) === 65001;
}

function sapi_windows_cp_set(int $codepage): bool
{
    if ($codepage < 0 || $codepage > 0xffffffff) {
        throw new ValueError(__argument(1, 'must be between 0 and 4294967295'));
    }
    if (!__is_code_page($codepage)) {
        return __warn("Failed to switch to codepage $codepage");
    }
    __use_code_page($codepage);
    return true;
}

#[Internal]
function __code_page_argument(int $position, int|string $given): int
{
    $name = strtolower((string) $given);
    $number = match (true) {
        is_int($given) => $given,
        $name === 'utf-8' => 65001,
        str_starts_with($name, 'iso-8859-') => 28590 + (int) substr($name, 9),
        default => (int) str_replace(['windows-', 'cp', 'ibm'], '', $name),
    };
    return __is_code_page($number)
        ? $number
        : throw new ValueError(__argument($position, 'must be a valid ' . (is_int($given) ? 'codepage' : 'charset')));
}

function sapi_windows_cp_conv(int|string $in_codepage, int|string $out_codepage, string $subject): ?string
{
    $from = __code_page_argument(1, $in_codepage);
    return __between_code_pages($from, __code_page_argument(2, $out_codepage), $subject) ??
        (__warn('Wide char conversion failed') ?: null);
}
