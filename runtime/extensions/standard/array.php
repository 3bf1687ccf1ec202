<?php
// Arrays: making them, searching them and changing them in place.

const EXTR_OVERWRITE = 0;
const EXTR_SKIP = 1;
const EXTR_PREFIX_SAME = 2;
const EXTR_PREFIX_ALL = 3;
const EXTR_PREFIX_INVALID = 4;
const EXTR_PREFIX_IF_EXISTS = 5;
const EXTR_IF_EXISTS = 6;
const EXTR_REFS = 256;
const CASE_LOWER = 0;
const CASE_UPPER = 1;
const COUNT_NORMAL = 0;
const COUNT_RECURSIVE = 1;

#[Native]
function count(Countable|array $value, int $mode = COUNT_NORMAL): int {}

#[Native('php_count')]
function sizeof(Countable|array $value, int $mode = COUNT_NORMAL): int {}

#[Native, Leaf('scalars')]
function array_key_exists($key, array $array): bool {}

#[Native('php_array_key_exists'), Leaf('scalars')]
function key_exists($key, array $array): bool {}

#[Native, Leaf('scalars')]
function in_array(mixed $needle, array $haystack, bool $strict = false): bool {}

#[Native, Leaf('scalars')]
function array_search(mixed $needle, array $haystack, bool $strict = false): string|int|false {}

#[Native, Leaf('scalars')]
function array_keys(array $array, mixed $filter_value = UNKNOWN, bool $strict = false): array {}

#[Native, Leaf('scalars')]
function min(mixed $value, mixed ...$values): mixed {}

#[Native, Leaf('scalars')]
function max(mixed $value, mixed ...$values): mixed {}

#[Native, Leaf('scalars')]
function array_sum(array $array): int|float {}

#[Native, Leaf('scalars')]
function array_product(array $array): int|float {}

#[Native, Pure]
function array_is_list(array $array): bool {}

#[Native, Pure]
function array_key_first(array $array): string|int|null {}

#[Native, Pure]
function array_key_last(array $array): string|int|null {}

#[Native, Pure]
function array_first(array $array): mixed {}

#[Native, Pure]
function array_last(array $array): mixed {}

#[Native, Pure]
function array_values(array $array): array {}

#[Native, Pure]
function array_slice(array $array, int $offset, ?int $length = null, bool $preserve_keys = false): array {}

#[Native, Pure]
function array_reverse(array $array, bool $preserve_keys = false): array {}

#[Native, Pure]
function array_change_key_case(array $array, int $case = CASE_LOWER): array {}

#[Native, Leaf]
function range(string|int|float $start, string|int|float $end, int|float $step = 1): array {}

#[Native, Leaf]
function array_fill(int $start_index, int $count, mixed $value): array {}

#[Native, Leaf]
function array_pad(array $array, int $length, mixed $value): array {}

#[Native, Leaf]
function array_chunk(array $array, int $length, bool $preserve_keys = false): array {}

#[Native, Leaf]
function array_merge(array ...$arrays): array {}

#[Native, Leaf]
function array_replace(array $array, array ...$replacements): array {}

#[Native, Leaf]
function array_flip(array $array): array {}

#[Native, Leaf]
function array_count_values(array $array): array {}

#[Native, Leaf('scalars')]
function array_fill_keys(array $keys, mixed $value): array {}

#[Native, Leaf('scalars')]
function array_combine(array $keys, array $values): array {}

#[Native, Leaf('scalars')]
function array_column(array $array, string|int|null $column_key, string|int|null $index_key = null): array {}

#[Native, Leaf('scalars')]
function array_merge_recursive(array ...$arrays): array {}

#[Native, Leaf('scalars')]
function array_replace_recursive(array $array, array ...$replacements): array {}

#[Native, Leaf('scalars')]
function current(object|array $array): mixed {}

#[Native('php_current'), Leaf('scalars')]
function pos(object|array $array): mixed {}

#[Native, Leaf('scalars')]
function key(object|array $array): string|int|null {}

#[Native]
function reset(object|array &$array): mixed {}

#[Native]
function end(object|array &$array): mixed {}

#[Native]
function next(object|array &$array): mixed {}

#[Native]
function prev(object|array &$array): mixed {}

#[Native]
function array_push(array &$array, mixed ...$values): int {}

#[Native]
function array_pop(array &$array): mixed {}

#[Native]
function array_shift(array &$array): mixed {}

#[Native]
function array_unshift(array &$array, mixed ...$values): int {}

#[Native]
function array_splice(array &$array, int $offset, ?int $length = null, mixed $replacement = []): array {}

#[Native, Leaf('scalars')]
function array_unique(array $array, int $flags = SORT_STRING): array {}

#[Native, Leaf('scalars')]
function array_diff(array $array, array ...$arrays): array {}

#[Native, Leaf('scalars')]
function array_diff_assoc(array $array, array ...$arrays): array {}

#[Native, Leaf('scalars')]
function array_intersect(array $array, array ...$arrays): array {}

#[Native, Leaf('scalars')]
function array_intersect_assoc(array $array, array ...$arrays): array {}

#[Native, Leaf]
function array_diff_key(array $array, array ...$arrays): array {}

#[Native, Leaf]
function array_intersect_key(array $array, array ...$arrays): array {}

#[Native]
function array_diff_ukey(array $array, ...$rest): array {}

#[Native]
function array_diff_uassoc(array $array, ...$rest): array {}

#[Native]
function array_udiff(array $array, ...$rest): array {}

#[Native]
function array_udiff_assoc(array $array, ...$rest): array {}

#[Native]
function array_udiff_uassoc(array $array, ...$rest): array {}

#[Native]
function array_intersect_ukey(array $array, ...$rest): array {}

#[Native]
function array_intersect_uassoc(array $array, ...$rest): array {}

#[Native]
function array_uintersect(array $array, ...$rest): array {}

#[Native]
function array_uintersect_assoc(array $array, ...$rest): array {}

#[Native]
function array_uintersect_uassoc(array $array, ...$rest): array {}

// The compiler turns direct calls of compact() and extract() into calls of the two internal functions.
function compact($var_name, ...$var_names): array
{
    throw new Error('Cannot call compact() dynamically');
}

function extract(#[PreferReference] array &$array, int $flags = EXTR_OVERWRITE, string $prefix = ''): int
{
    throw new Error('Cannot call extract() dynamically');
}

#[Internal, Native('compact_variables'), SeesCaller]
function __compact(array $variables, array $names): array {}

#[Internal, Native('extract_variables')]
function __extract(array &$variables, array &$array, int $flags, string $prefix = UNKNOWN): int {}
