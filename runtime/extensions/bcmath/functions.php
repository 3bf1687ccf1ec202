<?php
// Decimal arithmetic of any precision. It needs no library.

#[Native, Leaf]
function bcadd(string $num1, string $num2, ?int $scale = null): string {}

#[Native, Leaf]
function bcsub(string $num1, string $num2, ?int $scale = null): string {}

#[Native, Leaf]
function bcmul(string $num1, string $num2, ?int $scale = null): string {}

#[Native, Leaf]
function bcdiv(string $num1, string $num2, ?int $scale = null): string {}

#[Native, Leaf]
function bcmod(string $num1, string $num2, ?int $scale = null): string {}

#[Native, Leaf]
function bcdivmod(string $num1, string $num2, ?int $scale = null): array {}

#[Native, Leaf]
function bcpowmod(string $num, string $exponent, string $modulus, ?int $scale = null): string {}

#[Native, Leaf]
function bcpow(string $num, string $exponent, ?int $scale = null): string {}

#[Native, Leaf]
function bcsqrt(string $num, ?int $scale = null): string {}

#[Native, Leaf]
function bccomp(string $num1, string $num2, ?int $scale = null): int {}

#[Native, Leaf]
function bcfloor(string $num): string {}

#[Native, Leaf]
function bcceil(string $num): string {}

#[Native, Leaf]
function bcround(string $num, int $precision = 0, RoundingMode $mode = RoundingMode::HalfAwayFromZero): string {}

function bcscale(?int $scale = null): int
{
    $previous = __setting_integer('bcmath.scale', 0);
    if ($scale !== null) {
        if ($scale < 0 || $scale > 2147483647) {
            throw new ValueError(__argument(1, 'must be between 0 and 2147483647'));
        }
        __setting_change('bcmath.scale', (string) $scale, $scale);
    }
    return $previous;
}

#[Internal, Native('bcmath_number_start')]
function __start_number(BcMath\Number $number, string|int $value): bool {}
