<?php
// Functions that call back for each element of an array.

const ARRAY_FILTER_USE_BOTH = 1;
const ARRAY_FILTER_USE_KEY = 2;

#[Frequent]
function array_map(?callable $callback, array $array, array ...$arrays): array
{
    if ($arrays || $callback === null) {
        return __map_together($callback, [$array, ...$arrays]);
    }
    $mapped = [];
    if (__takes_reference($callback, 0)) {
        foreach ($array as $key => $value) {
            $mapped[$key] = call_user_func_array($callback, __stored_element($array, $key));
        }
    } elseif (array_is_list($array)) {
        foreach ($array as $value) {
            $mapped[] = $callback($value);
        }
    } else {
        foreach ($array as $key => $value) {
            $mapped[$key] = $callback($value);
        }
    }
    return $mapped;
}

#[Internal]
function __map_together(?callable $callback, array $arrays): array
{
    if (count($arrays) === 1) {
        return $arrays[0];
    }
    $rows = __zip($arrays);
    if ($callback === null) {
        return $rows;
    }
    $mapped = [];
    $pairs = count($arrays) === 2 && !__holds_references($arrays[0]) && !__holds_references($arrays[1]);
    foreach ($rows as $row) {
        $mapped[] = $pairs ? $callback($row[0], $row[1]) : call_user_func_array($callback, $row);
    }
    return $mapped;
}

#[Internal, Native('zip_arrays'), Pure]
function __zip(array $arrays): array {}

/** The compiler answers this itself. `position` counts from zero, and is a literal. */
#[Internal]
function __takes_reference(callable $callback, int $position): bool
{
    throw new Error('__takes_reference() must be called directly');
}

/** A list of that one element, which is still a reference if it is one in the array. */
#[Internal, Native('stored_element'), Leaf]
function __stored_element(array $array, int|string $key): array {}

#[Internal, Native('holds_references'), Leaf]
function __holds_references(array $array): bool {}

#[Frequent]
function array_filter(array $array, ?callable $callback = null, int $mode = 0): array
{
    $kept = [];
    $binds = $callback !== null && __takes_reference($callback, 0) && $mode !== ARRAY_FILTER_USE_KEY;
    foreach ($array as $key => $value) {
        if ($callback === null) {
            $keeps = $value;
        } elseif ($binds) {
            $keeps = call_user_func_array($callback, __stored_element($array, $key) + ($mode ? [1 => $key] : []));
        } elseif ($mode === 0) {
            $keeps = $callback($value);
        } else {
            $keeps = $mode === ARRAY_FILTER_USE_KEY ? $callback($key) : $callback($value, $key);
        }
        if ($keeps) {
            $kept[$key] = $value;
        }
    }
    return __holds_references($array) ? array_intersect_key($array, $kept) : $kept;
}

function array_reduce(array $array, callable $callback, mixed $initial = null): mixed
{
    // The first value lives until the call ends.
    $carry = $initial;
    $binds = __takes_reference($callback, 1);
    foreach ($array as $key => $value) {
        $carry = $binds
            ? call_user_func_array($callback, array_merge([$carry], __stored_element($array, $key)))
            : $callback($carry, $value);
    }
    return $carry;
}

#[Internal]
function __call_with_element(callable $callback, array $array, int|string $key): mixed
{
    return call_user_func_array($callback, __stored_element($array, $key) + [1 => $key]);
}

function array_find_key(array $array, callable $callback): mixed
{
    $binds = __takes_reference($callback, 0);
    foreach ($array as $key => $value) {
        if ($binds ? __call_with_element($callback, $array, $key) : $callback($value, $key)) {
            return $key;
        }
    }
    return null;
}

function array_find(array $array, callable $callback): mixed
{
    $key = array_find_key($array, $callback);
    return $key === null ? null : $array[$key];
}

function array_any(array $array, callable $callback): bool
{
    return array_find_key($array, $callback) !== null;
}

function array_all(array $array, callable $callback): bool
{
    $binds = __takes_reference($callback, 0);
    foreach ($array as $key => $value) {
        if (!($binds ? __call_with_element($callback, $array, $key) : $callback($value, $key))) {
            return false;
        }
    }
    return true;
}

#[Native]
function array_walk(object|array &$array, callable $callback, mixed $arg = UNKNOWN): true {}

#[Native]
function array_walk_recursive(object|array &$array, callable $callback, mixed $arg = UNKNOWN): true {}
