<?php
// SQLite3, the older way to SQLite. It shares its C with PDO.

#[Internal, Native]
function __sqlite_defend(mixed $connection): void {}

#[Internal, Native, Pure]
function __sqlite_version_number(): int {}

/** To be asked first thing, in a method with #[NoticesDiscard]. */
#[Internal, Native]
function __result_is_unused(): bool {}

/** Gives SQLite's result code. */
#[Internal, Native]
function __sqlite_backup(mixed $source, string $sourceName, mixed $target, string $targetName): int {}

#[Internal]
function __sqlite3_handle(mixed $handle, string $class = 'SQLite3'): mixed
{
    return __sqlite_is_open($handle)
        ? $handle
        : throw new Error("The $class object has not been correctly initialised or is already closed");
}

#[StrictProperties]
class SQLite3Exception extends Exception {}

#[NotCloneable, NotSerializable, NoticesLifetimes]
class SQLite3
{
    public const int OK = 0;
    public const int DENY = 1;
    public const int IGNORE = 2;
    public const int CREATE_INDEX = 1;
    public const int CREATE_TABLE = 2;
    public const int CREATE_TEMP_INDEX = 3;
    public const int CREATE_TEMP_TABLE = 4;
    public const int CREATE_TEMP_TRIGGER = 5;
    public const int CREATE_TEMP_VIEW = 6;
    public const int CREATE_TRIGGER = 7;
    public const int CREATE_VIEW = 8;
    public const int DELETE = 9;
    public const int DROP_INDEX = 10;
    public const int DROP_TABLE = 11;
    public const int DROP_TEMP_INDEX = 12;
    public const int DROP_TEMP_TABLE = 13;
    public const int DROP_TEMP_TRIGGER = 14;
    public const int DROP_TEMP_VIEW = 15;
    public const int DROP_TRIGGER = 16;
    public const int DROP_VIEW = 17;
    public const int INSERT = 18;
    public const int PRAGMA = 19;
    public const int READ = 20;
    public const int SELECT = 21;
    public const int TRANSACTION = 22;
    public const int UPDATE = 23;
    public const int ATTACH = 24;
    public const int DETACH = 25;
    public const int ALTER_TABLE = 26;
    public const int REINDEX = 27;
    public const int ANALYZE = 28;
    public const int CREATE_VTABLE = 29;
    public const int DROP_VTABLE = 30;
    public const int FUNCTION = 31; // phpcs:ignore -- misread as the keyword
    public const int SAVEPOINT = 32;
    public const int COPY = 0;
    public const int RECURSIVE = 33;

    #[Internal]
    public mixed $__connection = null;
    #[Internal]
    private mixed $authorizer = null;
    #[Internal]
    private bool $throws = false;
    #[Internal]
    private bool $hasExtendedCodes = false;

    public function __construct(
        string $filename,
        int $flags = SQLITE3_OPEN_READWRITE | SQLITE3_OPEN_CREATE,
        string $encryptionKey = '',
    ) {
        self::open($filename, $flags);
    }

    #[Tentative]
    public function open(
        string $filename,
        int $flags = SQLITE3_OPEN_READWRITE | SQLITE3_OPEN_CREATE,
        string $encryptionKey = '',
    ): void {
        __check_path(1, $filename);
        if (__sqlite_is_open($this->__connection)) {
            throw new Exception('Already initialised DB Object');
        }
        $isFile = $filename !== '' && $filename !== ':memory:';
        $connection = __sqlite_open($isFile ? __absolute_path($filename) : $filename, $flags);
        if (__sqlite_error_code($connection, false) !== 0) {
            throw new Exception('Unable to open database: ' . __sqlite_error_message($connection));
        }
        __sqlite_defend($connection);
        $this->__connection = $connection;
    }

    #[Tentative]
    public function close(): bool
    {
        if (__sqlite_is_open($this->__connection)) {
            if (__sqlite_is_calling_back($this->__connection)) {
                $reason = 'unable to close due to unfinalized statements or unfinished backups';
                return $this->__complain("Unable to close database: $reason", 5);
            }
            $this->authorizer = null;
            __sqlite_close($this->__connection);
        }
        return true;
    }

    #[Tentative]
    public static function version(): array
    {
        return ['versionString' => __sqlite_version(), 'versionNumber' => __sqlite_version_number()];
    }

    #[Tentative]
    public function lastInsertRowID(): int
    {
        return __sqlite_last_id($this->connection());
    }

    #[Tentative]
    public function lastErrorCode(): int
    {
        return $this->wasClosed() ? 0 : __sqlite_error_code($this->__connection, $this->hasExtendedCodes);
    }

    #[Tentative]
    public function lastExtendedErrorCode(): int
    {
        return $this->wasClosed() ? 0 : __sqlite_error_code($this->__connection, true);
    }

    #[Tentative]
    public function lastErrorMsg(): string
    {
        return $this->wasClosed() ? '' : __sqlite_error_message($this->__connection);
    }

    #[Tentative]
    public function changes(): int
    {
        return __sqlite_changes($this->connection());
    }

    #[Tentative]
    public function busyTimeout(int $milliseconds): bool
    {
        __sqlite_set_timeout($this->connection(), $milliseconds);
        return true;
    }

    /** As in PHP while sqlite3.extension_dir is not set, which only php.ini can do. */
    #[Tentative]
    public function loadExtension(string $name): bool
    {
        $this->connection();
        return $this->__complain('SQLite Extensions are disabled');
    }

    #[Tentative]
    public function backup(
        SQLite3 $destination,
        string $sourceDatabase = 'main',
        string $destinationDatabase = 'main',
    ): bool {
        __check_path(2, $sourceDatabase);
        __check_path(3, $destinationDatabase);
        $code = __sqlite_backup($this->connection(), $sourceDatabase, $destination->connection(), $destinationDatabase);
        return $code === 0 || $this->__complain('Backup failed: ' . match ($code) {
            5 => 'source database is busy',
            6 => 'source database is locked',
            default => __sqlite_error_message($destination->__connection),
        }, $code);
    }

    #[Tentative]
    public static function escapeString(string $string): string
    {
        return str_replace("'", "''", substr($string, 0, strcspn($string, "\0")));
    }

    #[Tentative]
    public function prepare(string $query): SQLite3Stmt|false
    {
        $handle = $this->compile($query);
        return $handle === null ? false : SQLite3Stmt::__of($this, $handle);
    }

    #[Tentative]
    public function exec(string $query): bool
    {
        return __sqlite_execute($this->connection(), $query) || $this->__fail('');
    }

    /** If its result is not used, this is exec(), and so runs every statement of the text. */
    #[Tentative, NoticesDiscard]
    public function query(string $query): SQLite3Result|false
    {
        if (__result_is_unused()) {
            self::exec($query);
            return false;
        }
        $handle = $this->compile($query);
        return $handle === null ? false : SQLite3Stmt::__of($this, $handle)->__run(true);
    }

    #[Tentative, NoticesDiscard]
    public function querySingle(string $query, bool $entireRow = false): mixed
    {
        if (__result_is_unused()) {
            return self::exec($query);
        }
        $handle = $this->compile($query);
        if ($handle === null) {
            return false;
        }
        return match ($row = $handle ? __sqlite_step($handle) : false) {
            false => $this->__fail('Unable to execute statement: '),
            null => $entireRow ? [] : null,
            default => $entireRow ? array_combine(__sqlite_columns($handle), $row) : $row[0],
        };
    }

    #[Tentative]
    public function createFunction(string $name, callable $callback, int $argCount = -1, int $flags = 0): bool
    {
        return $name !== '' && __sqlite_define($this->connection(), $name, $argCount, $flags, $callback(...), null);
    }

    #[Tentative]
    public function createAggregate(
        string $name,
        callable $stepCallback,
        callable $finalCallback,
        int $argCount = -1,
    ): bool {
        $finalize = $finalCallback(...);
        $finish = static fn(mixed $state): mixed => $finalize($state, 0);
        return $name !== '' && __sqlite_define($this->connection(), $name, $argCount, 0, $stepCallback(...), $finish);
    }

    #[Tentative]
    public function createCollation(string $name, callable $callback): bool
    {
        $compare = $callback(...);
        $checked = static fn(string $left, string $right): int => is_int($order = $compare($left, $right))
            ? $order
            : (int) __warn('An error occurred while invoking the compare callback (invalid return type).  ' .
                'Collation behaviour is undefined.');
        return $name !== '' && __sqlite_define_collation($this->connection(), $name, $checked);
    }

    public function openBlob(
        string $table,
        string $column,
        int $rowid,
        string $database = 'main',
        int $flags = SQLITE3_OPEN_READONLY,
    ) {
        return __SqliteBlob::open($this->connection(), [$database, $table, $column], $rowid, $flags)
            ?: $this->__fail('Unable to open blob: ');
    }

    #[Tentative]
    public function enableExceptions(bool $enable = false): bool
    {
        if (!$enable) {
            __warn('Use of warnings for SQLite3 is deprecated', E_DEPRECATED);
        }
        [$previous, $this->throws] = [$this->throws, $enable];
        return $previous;
    }

    #[Tentative]
    public function enableExtendedResultCodes(bool $enable = true): bool
    {
        $this->hasExtendedCodes = $enable;
        return !$this->wasClosed();
    }

    #[Tentative]
    public function setAuthorizer(?callable $callback): bool
    {
        $connection = $this->connection();
        $this->authorizer = null;
        if ($callback !== null) {
            $decide = $callback(...);
            $throws = &$this->throws; // holding $this would keep the database open
            $checked = static function (mixed ...$request) use ($decide, &$throws): int {
                $verdict = $decide(...$request);
                if (is_int($verdict) && $verdict >= self::OK && $verdict <= self::IGNORE) {
                    return $verdict;
                }
                $problem = is_int($verdict) ? "value: $verdict" : 'type: expected int';
                self::report($throws, "The authorizer callback returned an invalid $problem", 0);
                return self::DENY;
            };
            $this->authorizer = __sqlite_authorize($connection, $checked);
        }
        return true;
    }

    #[Internal]
    public function __complain(string $message, int $code = 0): false
    {
        return self::report($this->throws, $message, $code);
    }

    /** Reports SQLite's own last error. */
    #[Internal]
    public function __fail(string $preface): false
    {
        return $this->__complain($preface . self::lastErrorMsg(), self::lastErrorCode());
    }

    #[Internal]
    private static function report(bool $throws, string $message, int $code): false
    {
        return $throws ? throw new SQLite3Exception($message, $code) : __warn($message);
    }

    #[Internal]
    private function connection(): mixed
    {
        return __sqlite3_handle($this->__connection);
    }

    #[Internal]
    private function wasClosed(): bool
    {
        return !__sqlite_is_open($this->__connection ?? $this->connection());
    }

    /** Null if it fails, and false if the text holds only comments. */
    #[Internal]
    private function compile(string $query): mixed
    {
        $connection = $this->connection();
        $handle = $query === '' ? null : __sqlite_prepare($connection, $query);
        if ($handle === null && $query !== '') {
            $this->__fail('Unable to prepare statement: ');
        }
        return $handle;
    }
}
