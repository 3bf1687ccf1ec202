<?php
// The C that PDO and SQLite3 stand on.

#[Internal]
const __SQLITE_OPEN_FLAGS = 1000;

#[Internal]
const __SQLITE_READ_ONLY = 1001;

#[Internal]
const __SQLITE_EXTENDED_CODES = 1002;

#[Internal]
const __SQLITE_BUSY = 1003;

#[Internal]
const __SQLITE_EXPLAIN = 1004;

#[Internal]
const __SQLITE_TRANSACTION_MODE = 1005;

#[Internal, Native]
function __sqlite_open(string $path, int $flags): mixed {}

#[Internal, Native, Leaf]
function __sqlite_error_code(mixed $connection, bool $isExtended): int {}

#[Internal, Native, Leaf]
function __sqlite_error_message(mixed $connection): string {}

#[Internal, Native, Leaf]
function __sqlite_version(): string {}

#[Internal, Native, Leaf]
function __sqlite_changes(mixed $connection): int {}

#[Internal, Native, Leaf]
function __sqlite_last_id(mixed $connection): int {}

#[Internal, Native, Leaf]
function __sqlite_in_transaction(mixed $connection): bool {}

#[Internal, Native]
function __sqlite_set_timeout(mixed $connection, int $milliseconds): void {}

#[Internal, Native]
function __sqlite_execute(mixed $connection, string $sql): bool {}

/** Null if it fails, and false if the text holds no statement. */
#[Internal, Native]
function __sqlite_prepare(mixed $connection, string $sql): mixed {}

#[Internal, Native]
function __sqlite_bind(mixed $statement, int|string $place, int|float|string|null $value, bool $isBlob): bool {}

#[Internal, Native]
function __sqlite_reset(mixed $statement): bool {}

#[Internal, Native]
function __sqlite_close(mixed $connection): void {}

#[Internal, Native, Leaf]
function __sqlite_is_calling_back(mixed $connection): bool {}

#[Internal, Native, Leaf]
function __sqlite_is_open(mixed $handle): bool {}

#[Internal, Native, Leaf]
function __sqlite_is_busy(mixed $statement): bool {}

#[Internal, Native]
function __sqlite_explain(mixed $statement, int $mode): int {}

#[Internal, Native, Leaf]
function __sqlite_is_read_only(mixed $statement): bool {}

/** The next row, null after the last, or false on failure. */
#[Internal, Native]
function __sqlite_step(mixed $statement): array|false|null {}

/** `first` and then all rows that are left, by name. `columns` has the number of the column for each name. */
#[Internal, Native]
function __sqlite_named_rows(mixed $statement, array $first, array $columns, mixed &$hasFailed): array {}

#[Internal, Native, Leaf]
function __sqlite_columns(mixed $statement): array {}

#[Internal, Native, Leaf]
function __sqlite_column_count(mixed $statement): int {}

#[Internal, Native, Leaf]
function __sqlite_column_name(mixed $statement, int $column): ?string {}

#[Internal, Native, Leaf]
function __sqlite_column_type(mixed $statement, int $column): int {}

/** Its declared type and its table, either of which may be null. */
#[Internal, Native, Leaf]
function __sqlite_column_origin(mixed $statement, int $column): array {}

/** It holds for as long as the handle that this gives is kept. Let go of the last one first. */
#[Internal, Native]
function __sqlite_authorize(mixed $connection, Closure $decide): mixed {}

#[Internal, Native]
function __sqlite_define(
    mixed $connection,
    string $name,
    int $count,
    int $flags,
    Closure $function,
    ?Closure $finish,
): bool {}

#[Internal, Native]
function __sqlite_define_collation(mixed $connection, string $name, Closure $compare): bool {}

/** These two ignore visibility. */
#[Internal, Native]
function __run_constructor(object $object, array $arguments): void {}

#[Internal, Native]
function __write_property(object $object, string $name, mixed $value): void {}

#[Internal, Native, Leaf]
function __sqlite_parameter_index(mixed $statement, string $name): int {}
