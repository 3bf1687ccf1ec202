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
    public const int ATTR_BUSY_STATEMENT = \__SQLITE_BUSY;
    public const int ATTR_EXPLAIN_STATEMENT = \__SQLITE_EXPLAIN;
    public const int ATTR_TRANSACTION_MODE = \__SQLITE_TRANSACTION_MODE;
    public const int TRANSACTION_MODE_DEFERRED = 0;
    public const int TRANSACTION_MODE_IMMEDIATE = 1;
    public const int TRANSACTION_MODE_EXCLUSIVE = 2;
    public const int EXPLAIN_MODE_PREPARED = 0;
    public const int EXPLAIN_MODE_EXPLAIN = 1;
    public const int EXPLAIN_MODE_EXPLAIN_QUERY_PLAN = 2;
    public const int OK = 0;
    public const int DENY = 1;
    public const int IGNORE = 2;

    #[\Internal]
    private mixed $__authorizer = null;

    public function createAggregate(string $name, callable $step, callable $finalize, int $numArgs = -1): bool
    {
        return \__pdo_aggregate($this->__open(), $name, $numArgs, $step(...), $finalize(...));
    }

    public function createCollation(string $name, callable $callback): bool
    {
        return \__pdo_collation($this->__open(), $name, $callback(...));
    }

    public function createFunction(string $function_name, callable $callback, int $num_args = -1, int $flags = 0): bool
    {
        return \__sqlite_define($this->__open(), $function_name, $num_args, $flags, $callback(...), null);
    }

    public function loadExtension(string $name): void
    {
        throw new \Error('Pdo\Sqlite::loadExtension(): Loading an extension is not supported by php-native');
    }

    public function openBlob(
        string $table,
        string $column,
        int $rowid,
        ?string $dbname = 'main',
        int $flags = Sqlite::OPEN_READONLY,
    ) {
        $stream = \__SqliteBlob::open($this->__open(), [$dbname ?? 'main', $table, $column], $rowid, $flags);
        if ($stream === false) {
            \__raise(\E_WARNING, 'Unable to open blob: ' . \__sqlite_error_message($this->__connection));
        }
        return $stream;
    }

    public function setAuthorizer(?callable $callback): void
    {
        $this->__authorizer = null;
        if ($callback === null) {
            return;
        }
        $decide = $callback(...);
        $checked = static function (mixed ...$request) use ($decide): int {
            $verdict = \__pdo_answer('authorizer', $decide(...$request));
            return $verdict >= self::OK && $verdict <= self::IGNORE ? $verdict : throw new \ValueError(
                \__builtin_name() . '(): Return value of the authorizer callback must be one of ' .
                    'Pdo\Sqlite::OK, Pdo\Sqlite::DENY, or Pdo\Sqlite::IGNORE',
            );
        };
        $this->__authorizer = \__sqlite_authorize($this->__open(), $checked);
    }
}
