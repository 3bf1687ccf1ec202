<?php

// Cutting strings into pieces, and joining pieces.

#[Native, Leaf]
function explode(string $separator, string $string, int $limit = PHP_INT_MAX): array {}

#[Native, Leaf]
function str_split(string $string, int $length = 1): array {}

#[Native, Leaf]
function chunk_split(string $string, int $length = 76, string $separator = "\r\n"): string {}

#[Native, Leaf]
function wordwrap(string $string, int $width = 75, string $break = "\n", bool $cut_long_words = false): string {}

#[Native, Leaf]
function str_word_count(string $string, int $format = 0, ?string $characters = null): array|int {}

#[Native, Leaf]
function strtok(string $string, ?string $token = null): string|false {}

#[Native, Leaf('scalars')]
function implode(array|string $separator, ?array $array = null): string {}

#[Native('php_implode'), Leaf('scalars')]
function join(array|string $separator, ?array $array = null): string {}
