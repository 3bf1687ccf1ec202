<?php

// Making one string from another.

const STR_PAD_LEFT = 0;
const STR_PAD_RIGHT = 1;
const STR_PAD_BOTH = 2;

#[Native, Pure]
function substr(string $string, int $offset, ?int $length = null): string {}

#[Native, Pure]
function strtolower(string $string): string {}

#[Native, Pure]
function strtoupper(string $string): string {}

#[Native, Pure]
function ucfirst(string $string): string {}

#[Native, Pure]
function lcfirst(string $string): string {}

#[Native, Pure]
function strrev(string $string): string {}

#[Native, Pure]
function str_rot13(string $string): string {}

#[Native, Leaf]
function chr(int $codepoint): string {}

#[Native, Leaf]
function trim(string $string, string $characters = " \n\r\t\v\x00"): string {}

#[Native, Leaf]
function ltrim(string $string, string $characters = " \n\r\t\v\x00"): string {}

#[Native, Leaf]
function rtrim(string $string, string $characters = " \n\r\t\v\x00"): string {}

#[Native('php_rtrim'), Leaf]
function chop(string $string, string $characters = " \n\r\t\v\x00"): string {}

#[Native, Leaf]
function ucwords(string $string, string $separators = " \t\r\n\f\v"): string {}

#[Native, Leaf]
function str_repeat(string $string, int $times): string {}

#[Native, Leaf]
function str_pad(string $string, int $length, string $pad_string = ' ', int $pad_type = STR_PAD_RIGHT): string {}

#[Native, Leaf('scalars')]
function str_replace(
    array|string $search,
    array|string $replace,
    array|string $subject,
    &$count = null,
): array|string {}

#[Native, Leaf('scalars')]
function str_ireplace(
    array|string $search,
    array|string $replace,
    array|string $subject,
    &$count = null,
): array|string {}

#[Native, Leaf('scalars')]
function substr_replace(
    array|string $string,
    array|string $replace,
    array|int $offset,
    array|int|null $length = null,
): array|string {}

#[Native, Leaf('scalars')]
function strtr(string $string, array|string $from, ?string $to = null): string {}
