<?php
// What PDO offers for SQLite alone.

namespace Pdo;

#[\StrictProperties]
class Sqlite extends \PDO
{
    public const int DETERMINISTIC = 2048;
    public const int OPEN_READONLY = 1;
    public const int OPEN_READWRITE = 2;
    public const int OPEN_CREATE = 4;
    public const int ATTR_OPEN_FLAGS = \__SQLITE_OPEN_FLAGS;
    public const int ATTR_READONLY_STATEMENT = \__SQLITE_READ_ONLY;
    public const int ATTR_EXTENDED_RESULT_CODES = \__SQLITE_EXTENDED_CODES;
    public const int ATTR_TRANSACTION_MODE = \__SQLITE_TRANSACTION_MODE;
    public const int TRANSACTION_MODE_DEFERRED = 0;
    public const int TRANSACTION_MODE_IMMEDIATE = 1;
    public const int TRANSACTION_MODE_EXCLUSIVE = 2;

    public function createAggregate(string $name, callable $step, callable $finalize, int $numArgs = -1): bool
    {
        return \__sqlite_define($this->__open(), $name, $numArgs, 0, $step(...), $finalize(...));
    }

    public function createCollation(string $name, callable $callback): bool
    {
        return \__sqlite_define_collation($this->__open(), $name, $callback(...));
    }

    public function createFunction(string $function_name, callable $callback, int $num_args = -1, int $flags = 0): bool
    {
        return \__sqlite_define($this->__open(), $function_name, $num_args, $flags, $callback(...), null);
    }
}
