<?php
// The types of values, conversions between them, and how they print and how much memory they take.

#[Native, Pure]
function is_null(mixed $value): bool {}

#[Native, Pure]
function is_bool(mixed $value): bool {}

#[Native, Pure]
function is_int(mixed $value): bool {}

#[Native('php_is_int'), Pure]
function is_integer(mixed $value): bool {}

#[Native('php_is_int'), Pure]
function is_long(mixed $value): bool {}

#[Native, Pure]
function is_float(mixed $value): bool {}

#[Native('php_is_float'), Pure]
function is_double(mixed $value): bool {}

#[Native, Pure]
function is_string(mixed $value): bool {}

#[Native, Pure]
function is_array(mixed $value): bool {}

#[Native, Pure]
function is_object(mixed $value): bool {}

#[Native, Pure]
function is_scalar(mixed $value): bool {}

#[Native, Pure]
function is_numeric(mixed $value): bool {}

#[Native, Leaf]
function is_resource(mixed $value): bool {}

#[Native, Leaf]
function gettype(mixed $value): string {}

#[Native, Leaf]
function get_debug_type(mixed $value): string {}

function is_iterable(mixed $value): bool
{
    return is_array($value) || $value instanceof Traversable;
}

function is_countable(mixed $value): bool
{
    return is_array($value) || $value instanceof Countable;
}

function intval(mixed $value, int $base = 10): int
{
    return $base === 10 || !is_string($value) ? (int) $value : __int_from_base($value, $base);
}

#[Internal, Native('int_from_base'), Pure]
function __int_from_base(string $text, int $base): int {}

function floatval(mixed $value): float
{
    return (float) $value;
}

function doubleval(mixed $value): float
{
    return (float) $value;
}

function boolval(mixed $value): bool
{
    return (bool) $value;
}

function strval(mixed $value): string
{
    return (string) $value;
}

function settype(mixed &$var, string $type): bool
{
    $type = strtolower($type);
    if ($type === 'null' && is_float($var) && is_nan($var)) {
        __raise(E_WARNING, 'unexpected NAN value was coerced to null');
    }
    $var = match ($type) {
        'int', 'integer' => (int) $var,
        'float', 'double' => (float) $var,
        'bool', 'boolean' => (bool) $var,
        'string' => (string) $var,
        'array' => (array) $var,
        'object' => (object) $var,
        'null' => null,
        'resource' => throw new ValueError('Cannot convert to resource type'),
        default => throw new ValueError(__argument(2, 'must be a valid type')),
    };
    return true;
}

#[Native, NoticesLifetimes]
function var_dump(mixed $value, mixed ...$values): void {}

#[Native, NoticesLifetimes]
function debug_zval_dump(mixed $value, mixed ...$values): void {}

#[Native]
function print_r(mixed $value, bool $return = false): string|true {}

#[Native]
function var_export(mixed $value, bool $return = false): ?string {}

#[NoticesLifetimes]
function memory_get_usage(bool $real_usage = false): int
{
    return $real_usage ? __whole_chunks(__heap_footprint()) : __heap_usage();
}

#[NoticesLifetimes]
function memory_get_peak_usage(bool $real_usage = false): int
{
    return $real_usage ? __whole_chunks(__heap_peak()) : __heap_peak();
}

#[Native('heap_reset_peak'), Leaf]
function memory_reset_peak_usage(): void {}

#[Internal, Native('heap_usage')]
function __heap_usage(): int {}

#[Internal, Native('heap_footprint')]
function __heap_footprint(): int {}

#[Internal, Native('heap_peak')]
function __heap_peak(): int {}

/** Memory is taken from the system 2 MB at a time. */
#[Internal]
function __whole_chunks(int $bytes): int
{
    return ($bytes | 0x1fffff) + 1;
}
