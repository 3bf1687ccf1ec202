<?php
// Calling what a value names, and running through any iterable.

#[Native, SeesCaller]
function is_callable(mixed $value, bool $syntax_only = false, &$callable_name = null): bool {}

#[Native]
function call_user_func(callable $callback, mixed ...$args): mixed {}

#[Native]
function call_user_func_array(callable $callback, array $args): mixed {}

#[Native]
function forward_static_call(callable $callback, mixed ...$args): mixed {}

#[Native]
function forward_static_call_array(callable $callback, array $args): mixed {}

#[Native, Leaf]
function get_defined_functions(bool $exclude_disabled = true): array {}

// The compiler handles direct calls of these. Only a call by a computed name arrives here.
function func_num_args(): int
{
    throw new Error('Cannot call func_num_args() dynamically');
}

function func_get_arg(int $position): mixed
{
    throw new Error('Cannot call func_get_arg() dynamically');
}

function func_get_args(): array
{
    throw new Error('Cannot call func_get_args() dynamically');
}

function get_defined_vars(): array
{
    throw new Error('Cannot call get_defined_vars() dynamically');
}

#[Native, SeesCaller]
function get_called_class(): string {}

#[Frequent]
function iterator_to_array(Traversable|array $iterator, bool $preserve_keys = true): array
{
    $elements = [];
    if (!$preserve_keys) {
        foreach ($iterator as $value) {
            $elements[] = $value;
        }
    } elseif (is_array($iterator)) {
        return $iterator;
    } else {
        foreach ($iterator as $key => $value) {
            $elements[$key] = $value;
        }
    }
    return $elements;
}

#[Native]
function iterator_count(Traversable|array $iterator): int {}

#[Native]
function iterator_apply(Traversable $iterator, callable $callback, ?array $args = null): int {}
