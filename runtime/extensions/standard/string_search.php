<?php

// Measuring, finding and comparing strings.

#[Native, Pure]
function strlen(string $string): int {}

#[Native, Pure]
function str_contains(string $haystack, string $needle): bool {}

#[Native, Pure]
function str_starts_with(string $haystack, string $needle): bool {}

#[Native, Pure]
function str_ends_with(string $haystack, string $needle): bool {}

#[Native, Pure]
function strstr(string $haystack, string $needle, bool $before_needle = false): string|false {}

#[Native('php_strstr'), Pure]
function strchr(string $haystack, string $needle, bool $before_needle = false): string|false {}

#[Native, Pure]
function stristr(string $haystack, string $needle, bool $before_needle = false): string|false {}

#[Native, Pure]
function strrchr(string $haystack, string $needle, bool $before_needle = false): string|false {}

#[Native, Pure]
function strspn(string $string, string $characters, int $offset = 0, ?int $length = null): int {}

#[Native, Pure]
function strcspn(string $string, string $characters, int $offset = 0, ?int $length = null): int {}

#[Native, Pure]
function strcmp(string $string1, string $string2): int {}

#[Native, Pure]
function strcasecmp(string $string1, string $string2): int {}

#[Native, Pure]
function strcoll(string $string1, string $string2): int {}

#[Native, Leaf]
function strpos(string $haystack, string $needle, int $offset = 0): int|false {}

#[Native, Leaf]
function stripos(string $haystack, string $needle, int $offset = 0): int|false {}

#[Native, Leaf]
function strrpos(string $haystack, string $needle, int $offset = 0): int|false {}

#[Native, Leaf]
function strripos(string $haystack, string $needle, int $offset = 0): int|false {}

#[Native, Leaf]
function strpbrk(string $string, string $characters): string|false {}

#[Native, Leaf]
function substr_count(string $haystack, string $needle, int $offset = 0, ?int $length = null): int {}

#[Native, Leaf]
function strncmp(string $string1, string $string2, int $length): int {}

#[Native, Leaf]
function strncasecmp(string $string1, string $string2, int $length): int {}

#[Native, Leaf]
function substr_compare(
    string $haystack,
    string $needle,
    int $offset,
    ?int $length = null,
    bool $case_insensitive = false,
): int {}

#[Native, Leaf]
function ord(string $character): int {}

#[Native, Pure]
function crc32(string $string): int {}
