<?php
// The statements of SQLite3, and their results. As in PHP, each runs once to find errors, and again for its rows.

#[Internal, Native, Leaf]
function __sqlite_parameter_count(mixed $statement): int {}

#[Internal, Native]
function __sqlite_unbind(mixed $statement): void {}

#[Internal, Native]
function __sqlite_finalize(mixed $statement): void {}

#[Internal, Native, Leaf]
function __sqlite_text(mixed $statement, bool $expands): string {}

/** A handle that resets the statement when it goes. */
#[Internal, Native]
function __sqlite_cursor(mixed $statement): mixed {}

#[NotCloneable, NotSerializable]
class SQLite3Stmt
{
    public const int EXPLAIN_MODE_PREPARED = 0;
    public const int EXPLAIN_MODE_EXPLAIN = 1;
    public const int EXPLAIN_MODE_EXPLAIN_QUERY_PLAN = 2;

    /** False if its text holds only comments. */
    #[Internal]
    public mixed $__handle = null;
    #[Internal]
    public ?SQLite3 $__database = null;

    /** By number: the value, which may be a reference, and its SQLITE3_ type. */
    #[Internal]
    private array $parameters = [];

    private function __construct(SQLite3 $sqlite3, string $query) {}

    #[Tentative]
    public function bindParam(string|int $param, mixed &$var, int $type = SQLITE3_TEXT): bool
    {
        return $this->keep($param, [&$var, func_num_args() > 2 ? $type : self::typeOf($var)]);
    }

    #[Tentative]
    public function bindValue(string|int $param, mixed $value, int $type = SQLITE3_TEXT): bool
    {
        return $this->keep($param, [$value, func_num_args() > 2 ? $type : self::typeOf($value)]);
    }

    #[Tentative]
    public function clear(): bool
    {
        __sqlite_unbind($this->handle());
        $this->parameters = [];
        return true;
    }

    #[Tentative]
    public function close(): true
    {
        if ($this->__handle !== false) {
            __sqlite_finalize($this->handle());
        }
        $this->__handle = null;
        return true;
    }

    #[Tentative]
    public function execute(): SQLite3Result|false
    {
        if ($this->__handle !== false) {
            __sqlite_reset($this->handle());
        }
        return $this->bindAll() ? $this->__run(false) : false;
    }

    #[Tentative]
    public function getSQL(bool $expand = false): string|false
    {
        $handle = $this->handle();
        return $this->bindAll() ? __sqlite_text($handle, $expand) : false;
    }

    #[Tentative]
    public function paramCount(): int
    {
        return __sqlite_parameter_count($this->handle());
    }

    #[Tentative]
    public function readOnly(): bool
    {
        return __sqlite_is_read_only($this->handle());
    }

    #[Tentative]
    public function reset(): bool
    {
        return __sqlite_reset($this->handle()) || $this->__database->__fail('Unable to reset statement: ');
    }

    public function busy(): bool
    {
        return __sqlite_is_busy($this->handle());
    }

    public function explain(): int
    {
        return __sqlite_explain($this->handle(), -1);
    }

    public function setExplain(int $mode): bool
    {
        if ($mode < self::EXPLAIN_MODE_PREPARED || $mode > self::EXPLAIN_MODE_EXPLAIN_QUERY_PLAN) {
            throw new ValueError(__argument(1, 'must be one of the SQLite3Stmt::EXPLAIN_MODE_* constants'));
        }
        return __sqlite_explain($this->handle(), $mode) === $mode;
    }

    #[Internal]
    public static function __of(SQLite3 $database, mixed $handle): self
    {
        $statement = new self($database, '');
        $statement->__database = $database;
        $statement->__handle = $handle;
        return $statement;
    }

    /** A result that `owns` the statement ends it when it is finalized. */
    #[Internal]
    public function __run(bool $owns): SQLite3Result|false
    {
        if (!$this->__handle || __sqlite_step($this->__handle) === false) {
            return $this->__database->__fail('Unable to execute statement: ');
        }
        __sqlite_reset($this->__handle);
        return SQLite3Result::__of($this, $owns);
    }

    #[Internal]
    private function handle(): mixed
    {
        return __sqlite3_handle($this->__handle, $this->__handle === false ? 'SQLite3Stmt' : 'SQLite3');
    }

    #[Internal]
    private static function typeOf(mixed $value): int
    {
        return match (true) {
            is_int($value), is_bool($value) => SQLITE3_INTEGER,
            is_float($value) => SQLITE3_FLOAT,
            $value === null => SQLITE3_NULL,
            default => SQLITE3_TEXT,
        };
    }

    #[Internal]
    private function keep(string|int $place, array $parameter): bool
    {
        $handle = $this->handle();
        if (is_string($place)) {
            $place = __sqlite_parameter_index($handle, strspn($place, ':@', 0, 1) ? $place : ":$place");
        }
        if ($place >= 1) {
            $this->parameters[$place] = $parameter;
        }
        return $place >= 1;
    }

    #[Internal]
    private function bindAll(): bool
    {
        foreach ($this->parameters as $place => [$value, $type]) {
            if ($value !== null && ($type < SQLITE3_INTEGER || $type > SQLITE3_NULL)) {
                return $this->__database->__complain("Unknown parameter type: $type for parameter $place");
            }
            $value = match (true) {
                $value === null, $type === SQLITE3_NULL => null,
                $type === SQLITE3_INTEGER => $this->parameters[$place][0] = (int) $value,
                $type === SQLITE3_FLOAT => $this->parameters[$place][0] = (float) $value,
                $type === SQLITE3_BLOB && is_resource($value) => (string) stream_get_contents($value),
                default => (string) $value,
            };
            if (!__sqlite_bind($this->handle(), $place, $value, $type === SQLITE3_BLOB)) {
                $this->__database->__complain("Unable to bind parameter number $place");
            }
        }
        return true;
    }
}

#[NotCloneable, NotSerializable]
class SQLite3Result
{
    #[Internal]
    private mixed $cursor = null;
    #[Internal]
    private ?SQLite3Stmt $statement = null;
    #[Internal]
    private bool $ownsStatement = false;
    #[Internal]
    private ?array $names = null;

    private function __construct() {}

    #[Tentative]
    public function numColumns(): int
    {
        return __sqlite_column_count($this->handle());
    }

    #[Tentative]
    public function columnName(int $column): string|false
    {
        return __sqlite_column_name($this->handle(), $column) ?? false;
    }

    #[Tentative]
    public function columnType(int $column): int|false
    {
        return __sqlite_column_type($this->handle(), $column) ?: false;
    }

    #[Tentative]
    public function fetchArray(int $mode = SQLITE3_BOTH): array|false
    {
        return $this->nextRow($mode) ?? false;
    }

    public function fetchAll(int $mode = SQLITE3_BOTH): array|false
    {
        for ($rows = []; is_array($row = $this->nextRow($mode));) {
            if ($mode === SQLITE3_ASSOC) {
                $rows = __sqlite_named_rows($this->handle(), $row, array_flip($this->names), $hasFailed);
                return $hasFailed ? $this->fail() : $rows;
            }
            $rows[] = $row;
        }
        return $row ?? $rows;
    }

    #[Tentative]
    public function reset(): bool
    {
        $this->names = null;
        return __sqlite_reset($this->handle());
    }

    #[Tentative]
    public function finalize(): true
    {
        self::reset();
        if ($this->ownsStatement) {
            $this->statement->close();
        }
        return true;
    }

    #[Internal]
    public static function __of(SQLite3Stmt $statement, bool $owns): self
    {
        $result = new self();
        $result->statement = $statement;
        $result->ownsStatement = $owns;
        $result->cursor = __sqlite_cursor($statement->__handle);
        return $result;
    }

    #[Internal]
    private function handle(): mixed
    {
        return __sqlite3_handle($this->statement?->__handle, 'SQLite3Result');
    }

    #[Internal]
    private function fail(): false
    {
        return $this->statement->__database->__fail('Unable to execute statement: ');
    }

    /** Null after the last, and false on failure. */
    #[Internal]
    private function nextRow(int $mode): array|false|null
    {
        $row = __sqlite_step($handle = $this->handle());
        if (!is_array($row)) {
            return $row === null ? null : $this->fail();
        }
        if (!($mode & SQLITE3_ASSOC)) {
            return $mode & SQLITE3_NUM ? $row : [];
        }
        $names = $this->names ??= __sqlite_columns($handle);
        if (!($mode & SQLITE3_NUM)) {
            return array_combine($names, $row);
        }
        $both = [];
        foreach ($row as $index => $value) {
            $both[$index] = $value;
            $both[$names[$index]] = $value;
        }
        return $both;
    }
}
