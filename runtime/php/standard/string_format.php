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

#[Native('format_grouped'), Pure, Internal]
function __format_grouped(int|float $number, int $decimals, ?string $point, ?string $thousands): string {}

function number_format(
    float $num,
    int $decimals = 0,
    ?string $decimal_separator = '.',
    ?string $thousands_separator = ',',
): string {
    return __format_grouped(round($num, $decimals), $decimals, $decimal_separator, $thousands_separator);
}
