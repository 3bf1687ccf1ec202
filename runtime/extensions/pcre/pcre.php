<?php

// Regular expressions, on the system's PCRE2.

const PREG_PATTERN_ORDER = 1;
const PREG_SET_ORDER = 2;
const PREG_OFFSET_CAPTURE = 256;
const PREG_UNMATCHED_AS_NULL = 512;
const PREG_SPLIT_NO_EMPTY = 1;
const PREG_SPLIT_DELIM_CAPTURE = 2;
const PREG_SPLIT_OFFSET_CAPTURE = 4;
const PREG_GREP_INVERT = 1;
const PREG_NO_ERROR = 0;
const PREG_INTERNAL_ERROR = 1;
const PREG_BACKTRACK_LIMIT_ERROR = 2;
const PREG_RECURSION_LIMIT_ERROR = 3;
const PREG_BAD_UTF8_ERROR = 4;
const PREG_BAD_UTF8_OFFSET_ERROR = 5;
const PREG_JIT_STACKLIMIT_ERROR = 6;

const PCRE_VERSION = __pcre_version();
const PCRE_VERSION_MAJOR = __pcre_version_part(0);
const PCRE_VERSION_MINOR = __pcre_version_part(1);
const PCRE_JIT_SUPPORT = __pcre_has_jit();

#[Native('pcre_version_text'), Pure, Internal]
function __pcre_version(): string {}

#[Native('pcre_has_jit'), Pure, Internal]
function __pcre_has_jit(): bool {}

#[Internal]
function __pcre_version_part(int $index): int
{
    return (int) explode('.', PCRE_VERSION)[$index];
}

#[Native, Leaf('scalars')]
function preg_match(string $pattern, string $subject, &$matches = null, int $flags = 0, int $offset = 0): int|false {}

#[Native, Leaf('scalars')]
function preg_match_all(
    string $pattern,
    string $subject,
    &$matches = null,
    int $flags = 0,
    int $offset = 0,
): int|false {}

#[Native, Leaf('scalars')]
function preg_replace(
    array|string $pattern,
    array|string $replacement,
    array|string $subject,
    int $limit = -1,
    &$count = null,
): array|string|null {}

#[Native, Leaf('scalars')]
function preg_filter(
    array|string $pattern,
    array|string $replacement,
    array|string $subject,
    int $limit = -1,
    &$count = null,
): array|string|null {}

#[Native, Leaf('scalars')]
function preg_grep(string $pattern, array $array, int $flags = 0): array|false {}

#[Native]
function preg_replace_callback(
    array|string $pattern,
    callable $callback,
    array|string $subject,
    int $limit = -1,
    &$count = null,
    int $flags = 0,
): array|string|null {}

#[Native]
function preg_replace_callback_array(
    array $pattern,
    array|string $subject,
    int $limit = -1,
    &$count = null,
    int $flags = 0,
): array|string|null {}

#[Native, Leaf]
function preg_split(string $pattern, string $subject, int $limit = -1, int $flags = 0): array|false {}

#[Native, Leaf]
function preg_last_error(): int {}

#[Native, Leaf]
function preg_last_error_msg(): string {}

#[Native, Pure]
function preg_quote(string $str, ?string $delimiter = null): string {}
