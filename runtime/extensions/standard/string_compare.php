<?php

// Natural order, versions, and measures of likeness.

#[Native, Pure]
function strnatcmp(string $string1, string $string2): int {}

#[Native, Pure]
function strnatcasecmp(string $string1, string $string2): int {}

#[Native, Pure]
function levenshtein(
    string $string1,
    string $string2,
    int $insertion_cost = 1,
    int $replacement_cost = 1,
    int $deletion_cost = 1,
): int {}

#[Native, Pure]
function soundex(string $string): string {}

#[Native, Leaf]
function version_compare(string $version1, string $version2, ?string $operator = null): int|bool {}

#[Native, Leaf]
function similar_text(string $string1, string $string2, &$percent = null): int {}

#[Native, Leaf]
function count_chars(string $string, int $mode = 0): array|string {}

#[Native, Leaf]
function metaphone(string $string, int $max_phonemes = 0): string {}
