<?php

// Formatted text.

#[Native, Leaf('scalars')]
function sprintf(string $format, mixed ...$values): string {}

#[Native, Leaf('scalars')]
function vsprintf(string $format, array $values): string {}

#[Native]
function printf(string $format, mixed ...$values): int {}

#[Native]
function vprintf(string $format, array $values): int {}

/** PHP declares `float`, but keeps every digit of an int. */
#[Native, Pure]
function number_format(
    int|float $num,
    int $decimals = 0,
    ?string $decimal_separator = '.',
    ?string $thousands_separator = ',',
): string {}
