<?php
// PDO, with SQLite as its one driver.

function pdo_drivers(): array
{
    return ['sqlite'];
}

#[NotCloneable, NotSerializable, NoticesLifetimes]
class PDO
{
    public const int PARAM_NULL = 0;
    public const int PARAM_BOOL = 5;
    public const int PARAM_INT = 1;
    public const int PARAM_STR = 2;
    public const int PARAM_LOB = 3;
    public const int PARAM_STMT = 4;
    public const int PARAM_INPUT_OUTPUT = 2147483648;
    public const int PARAM_STR_NATL = 1073741824;
    public const int PARAM_STR_CHAR = 536870912;
    public const int PARAM_EVT_ALLOC = 0;
    public const int PARAM_EVT_FREE = 1;
    public const int PARAM_EVT_EXEC_PRE = 2;
    public const int PARAM_EVT_EXEC_POST = 3;
    public const int PARAM_EVT_FETCH_PRE = 4;
    public const int PARAM_EVT_FETCH_POST = 5;
    public const int PARAM_EVT_NORMALIZE = 6;
    public const int FETCH_DEFAULT = 0;
    public const int FETCH_LAZY = 1;
    public const int FETCH_ASSOC = 2;
    public const int FETCH_NUM = 3;
    public const int FETCH_BOTH = 4;
    public const int FETCH_OBJ = 5;
    public const int FETCH_BOUND = 6;
    public const int FETCH_COLUMN = 7;
    public const int FETCH_CLASS = 8;
    public const int FETCH_INTO = 9;
    public const int FETCH_FUNC = 10;
    public const int FETCH_GROUP = 32;
    public const int FETCH_UNIQUE = 64;
    public const int FETCH_KEY_PAIR = 12;
    public const int FETCH_CLASSTYPE = 128;
    public const int FETCH_SERIALIZE = 512;
    public const int FETCH_PROPS_LATE = 256;
    public const int FETCH_NAMED = 11;
    public const int ATTR_AUTOCOMMIT = 0;
    public const int ATTR_PREFETCH = 1;
    public const int ATTR_TIMEOUT = 2;
    public const int ATTR_ERRMODE = 3;
    public const int ATTR_SERVER_VERSION = 4;
    public const int ATTR_CLIENT_VERSION = 5;
    public const int ATTR_SERVER_INFO = 6;
    public const int ATTR_CONNECTION_STATUS = 7;
    public const int ATTR_CASE = 8;
    public const int ATTR_CURSOR_NAME = 9;
    public const int ATTR_CURSOR = 10;
    public const int ATTR_ORACLE_NULLS = 11;
    public const int ATTR_PERSISTENT = 12;
    public const int ATTR_STATEMENT_CLASS = 13;
    public const int ATTR_FETCH_TABLE_NAMES = 14;
    public const int ATTR_FETCH_CATALOG_NAMES = 15;
    public const int ATTR_DRIVER_NAME = 16;
    public const int ATTR_STRINGIFY_FETCHES = 17;
    public const int ATTR_MAX_COLUMN_LEN = 18;
    public const int ATTR_EMULATE_PREPARES = 20;
    public const int ATTR_DEFAULT_FETCH_MODE = 19;
    public const int ATTR_DEFAULT_STR_PARAM = 21;
    public const int ERRMODE_SILENT = 0;
    public const int ERRMODE_WARNING = 1;
    public const int ERRMODE_EXCEPTION = 2;
    public const int CASE_NATURAL = 0;
    public const int CASE_LOWER = 2;
    public const int CASE_UPPER = 1;
    public const int NULL_NATURAL = 0;
    public const int NULL_EMPTY_STRING = 1;
    public const int NULL_TO_STRING = 2;
    public const string ERR_NONE = '00000';
    public const int FETCH_ORI_NEXT = 0;
    public const int FETCH_ORI_PRIOR = 1;
    public const int FETCH_ORI_FIRST = 2;
    public const int FETCH_ORI_LAST = 3;
    public const int FETCH_ORI_ABS = 4;
    public const int FETCH_ORI_REL = 5;
    public const int CURSOR_FWDONLY = 0;
    public const int CURSOR_SCROLL = 1;
    #[Deprecated(since: '8.5', message: 'use Pdo\Sqlite::DETERMINISTIC instead')]
    public const int SQLITE_DETERMINISTIC = 2048;
    #[Deprecated(since: '8.5', message: 'use Pdo\Sqlite::ATTR_OPEN_FLAGS instead')]
    public const int SQLITE_ATTR_OPEN_FLAGS = 1000;
    #[Deprecated(since: '8.5', message: 'use Pdo\Sqlite::OPEN_READONLY instead')]
    public const int SQLITE_OPEN_READONLY = 1;
    #[Deprecated(since: '8.5', message: 'use Pdo\Sqlite::OPEN_READWRITE instead')]
    public const int SQLITE_OPEN_READWRITE = 2;
    #[Deprecated(since: '8.5', message: 'use Pdo\Sqlite::OPEN_CREATE instead')]
    public const int SQLITE_OPEN_CREATE = 4;
    #[Deprecated(since: '8.5', message: 'use Pdo\Sqlite::ATTR_READONLY_STATEMENT instead')]
    public const int SQLITE_ATTR_READONLY_STATEMENT = 1001;
    #[Deprecated(since: '8.5', message: 'use Pdo\Sqlite::ATTR_EXTENDED_RESULT_CODES instead')]
    public const int SQLITE_ATTR_EXTENDED_RESULT_CODES = 1002;

    #[Internal]
    public mixed $__connection = null;
    #[Internal]
    public array $__attributes = [
        self::ATTR_ERRMODE => self::ERRMODE_EXCEPTION,
        self::ATTR_CASE => self::CASE_NATURAL,
        self::ATTR_ORACLE_NULLS => self::NULL_NATURAL,
        self::ATTR_PERSISTENT => false,
        self::ATTR_STATEMENT_CLASS => [PDOStatement::class],
        self::ATTR_STRINGIFY_FETCHES => false,
        self::ATTR_DEFAULT_FETCH_MODE => self::FETCH_BOTH,
        self::ATTR_DRIVER_NAME => 'sqlite',
        __SQLITE_EXTENDED_CODES => false,
        __SQLITE_TRANSACTION_MODE => 0,
    ];
    #[Internal]
    private array $error = ['', null, null];

    /** Persistent connections, which last until the program ends. */
    #[Internal]
    private static array $kept = [];

    public function __construct(
        string $dsn,
        ?string $username = null,
        #[SensitiveParameter] ?string $password = null,
        ?array $options = null,
    ) {
        if (!str_contains($dsn, ':')) {
            throw new PDOException(__argument(1, 'must be a valid data source name'));
        }
        if (!str_starts_with($dsn, 'sqlite:')) {
            throw new PDOException('could not find driver');
        }
        $flags = (int) ($options[__SQLITE_OPEN_FLAGS] ?? 6);
        $persistence = $options[self::ATTR_PERSISTENT] ?? false;
        $name = "$dsn:$username:" . (is_numeric($persistence) ? '' : $persistence);
        $this->__attributes[self::ATTR_PERSISTENT] = (bool) $persistence;
        $this->__connection = $persistence
            ? self::$kept[$name] ??= self::openFile(substr($dsn, 7), $flags)
            : self::openFile(substr($dsn, 7), $flags);
        foreach (($options ?? []) + [self::ATTR_TIMEOUT => 60] as $attribute => $value) {
            if (is_int($attribute)) {
                self::setAttribute($attribute, $value);
            }
        }
        $this->error = ['', null, null];
    }

    public static function connect(
        string $dsn,
        ?string $username = null,
        #[SensitiveParameter] ?string $password = null,
        ?array $options = null,
    ): static {
        $database =
            static::class === self::class ? __new_unconstructed(Pdo\Sqlite::class) : __new_unconstructed(static::class);
        $database->open($dsn, $options);
        return $database;
    }

    #[Tentative]
    public function beginTransaction(): bool
    {
        if (self::inTransaction()) {
            throw new PDOException('There is already an active transaction');
        }
        return $this->run(
            'BEGIN ' . ['DEFERRED', 'IMMEDIATE', 'EXCLUSIVE'][$this->__attributes[__SQLITE_TRANSACTION_MODE]],
        );
    }

    #[Tentative]
    public function commit(): bool
    {
        return $this->endTransaction('COMMIT');
    }

    #[Tentative]
    public function rollBack(): bool
    {
        return $this->endTransaction('ROLLBACK');
    }

    #[Tentative]
    public function inTransaction(): bool
    {
        return __sqlite_in_transaction($this->__open());
    }

    #[Tentative]
    public function errorCode(): ?string
    {
        return $this->error[0] ?: null;
    }

    #[Tentative]
    public function errorInfo(): array
    {
        return $this->error;
    }

    #[Tentative]
    public function exec(string $statement): int|false
    {
        $this->begin($statement);
        return $this->run($statement) ? __sqlite_changes($this->__connection) : false;
    }

    #[Tentative]
    public function getAttribute(int $attribute): mixed
    {
        $this->clearError();
        if ($attribute === self::ATTR_CLIENT_VERSION || $attribute === self::ATTR_SERVER_VERSION) {
            return __sqlite_version();
        }
        return $this->__attributes[$attribute] ??
            $this->__report($this->error = ['IM001', null, null], 'driver does not support that attribute');
    }

    #[Tentative]
    public function setAttribute(int $attribute, mixed $value): bool
    {
        $this->clearError();
        if ($attribute === self::ATTR_STATEMENT_CLASS) {
            $problem = self::statementClassProblem($value);
            if ($problem !== null) {
                throw new TypeError(__argument(2, $problem));
            }
            $this->__attributes[$attribute] = $value;
            return true;
        }
        $isFixed = $attribute === self::ATTR_DRIVER_NAME || $attribute === self::ATTR_PERSISTENT;
        if ($isFixed || ($attribute !== self::ATTR_TIMEOUT && !isset($this->__attributes[$attribute]))) {
            return false;
        }
        if (!is_bool($value) && !is_numeric($value)) {
            throw new TypeError(
                'Attribute value must be of type int for selected attribute, ' . get_debug_type($value) . ' given',
            );
        }
        $isOfThree = (int) $value >= 0 && (int) $value <= 2;
        if (!$isOfThree && $attribute === self::ATTR_ERRMODE) {
            throw new ValueError(__argument(2, 'Error mode must be one of the PDO::ERRMODE_* constants'));
        }
        if (!$isOfThree && $attribute === self::ATTR_CASE) {
            throw new ValueError(__argument(2, 'Case folding mode must be one of the PDO::CASE_* constants'));
        }
        if ($attribute === self::ATTR_DEFAULT_FETCH_MODE && (int) $value === self::FETCH_DEFAULT) {
            throw new ValueError(__argument(2, 'Fetch mode must be a bitmask of PDO::FETCH_* constants'));
        }
        if (!$isOfThree && $attribute === __SQLITE_TRANSACTION_MODE) {
            return false;
        }
        if ($attribute === self::ATTR_TIMEOUT) {
            __sqlite_set_timeout($this->__connection, min((int) $value, 2000000) * 1000);
        } else {
            $this->__attributes[$attribute] = is_bool($this->__attributes[$attribute]) ? (bool) $value : (int) $value;
        }
        return true;
    }

    #[Tentative]
    public static function getAvailableDrivers(): array
    {
        return pdo_drivers();
    }

    #[Tentative]
    public function lastInsertId(?string $name = null): string|false
    {
        $this->clearError();
        return (string) __sqlite_last_id($this->__connection);
    }

    #[Tentative]
    public function prepare(string $query, array $options = []): PDOStatement|false
    {
        $this->begin($query);
        if (($options[self::ATTR_CURSOR] ?? self::CURSOR_FWDONLY) !== self::CURSOR_FWDONLY) {
            return false;
        }
        $handle = __sqlite_prepare($this->__connection, $query);
        if (!$handle) {
            return $handle ?? $this->__report($this->error = $this->__lastError());
        }
        $class = $options[self::ATTR_STATEMENT_CLASS] ?? null;
        if ($class !== null && ($problem = self::statementClassProblem($class)) !== null) {
            throw new TypeError($problem);
        }
        $class ??= $this->__attributes[self::ATTR_STATEMENT_CLASS];
        $statement = __new_unconstructed($class[0])->__attach($this, $handle, $query);
        __run_constructor($statement, $class[1] ?? []);
        return $statement;
    }

    #[Tentative]
    public function query(string $query, ?int $fetchMode = null, mixed ...$fetchModeArgs): PDOStatement|false
    {
        $statement = self::prepare($query);
        if ($statement === false) {
            return false;
        }
        if ($fetchMode !== null) {
            $statement->__useMode($fetchMode, $fetchModeArgs, 2);
        }
        try {
            return $statement->__run() ? $statement : false;
        } finally {
            $this->error = $statement->__error;
        }
    }

    #[Tentative]
    public function quote(string $string, int $type = PDO::PARAM_STR): string|false
    {
        $this->clearError();
        if (str_contains($string, "\0")) {
            throw new PDOException('SQLite PDO::quote does not support null bytes');
        }
        return "'" . str_replace("'", "''", $string) . "'";
    }

    #[Deprecated(since: '8.5', message: 'use Pdo\Sqlite::createFunction() instead')]
    public function sqliteCreateFunction(string $name, callable $callback, int $numArgs = -1, int $flags = 0): bool
    {
        return __sqlite_define($this->__open(), $name, $numArgs, $flags, $callback(...), null);
    }

    #[Deprecated(since: '8.5', message: 'use Pdo\Sqlite::createAggregate() instead')]
    public function sqliteCreateAggregate(string $name, callable $step, callable $finalize, int $numArgs = -1): bool
    {
        return __pdo_aggregate($this->__open(), $name, $numArgs, $step(...), $finalize(...));
    }

    #[Deprecated(since: '8.5', message: 'use Pdo\Sqlite::createCollation() instead')]
    public function sqliteCreateCollation(string $name, callable $callback): bool
    {
        return __pdo_collation($this->__open(), $name, $callback(...));
    }

    #[Internal]
    public function __open(): mixed
    {
        return $this->__connection ?? throw new Error(static::class . ' object is uninitialized');
    }

    #[Internal]
    public function __lastError(): array
    {
        $state =
            [12 => '42S02', 9 => '01002', 22 => 'HYC00', 18 => '22001', 19 => '23000'][
                __sqlite_error_code($this->__connection, false)
            ] ?? 'HY000';
        return [
            $state,
            __sqlite_error_code($this->__connection, $this->__attributes[__SQLITE_EXTENDED_CODES]),
            __sqlite_error_message($this->__connection),
        ];
    }

    /** Throws, warns or keeps quiet, as the error mode says. */
    #[Internal]
    public function __report(array $error, ?string $detail = null): false
    {
        $meaning =
            [
                '42S02' => 'Base table or view not found',
                '01002' => 'Disconnect error',
                'HYC00' => 'Optional feature not implemented',
                '22001' => 'String data, right truncated',
                '23000' => 'Integrity constraint violation',
                'IM001' => 'Driver does not support this function',
            ][$error[0]] ?? 'General error';
        $message = "SQLSTATE[$error[0]]: $meaning: " . ($detail ?? "$error[1] $error[2]");
        return match ($this->__attributes[self::ATTR_ERRMODE]) {
            self::ERRMODE_EXCEPTION => throw PDOException::__of($message, $error[0], $error),
            self::ERRMODE_WARNING => __warn($message),
            default => false,
        };
    }

    #[Internal]
    private static function openFile(string $path, int $flags): mixed
    {
        $connection = __sqlite_open($path, $flags);
        [$code, $message] = [__sqlite_error_code($connection, false), __sqlite_error_message($connection)];
        return $code === 0
            ? $connection
            : throw PDOException::__of("SQLSTATE[HY000] [$code] $message", $code, ['HY000', $code, $message]);
    }

    #[Internal]
    private function open(string $dsn, ?array $options): void
    {
        self::__construct($dsn, null, null, $options);
    }

    #[Internal]
    private static function statementClassProblem(mixed $value): ?string
    {
        return match (true) {
            !is_array($value) =>
                'PDO::ATTR_STATEMENT_CLASS value must be of type array, ' . get_debug_type($value) . ' given',
            !is_string($value[0] ?? null), !is_a($value[0], PDOStatement::class, true) =>
                'PDO::ATTR_STATEMENT_CLASS class must be derived from PDOStatement',
            default => null,
        };
    }

    #[Internal]
    private function clearError(): void
    {
        $this->__open();
        $this->error = [self::ERR_NONE, null, null];
    }

    #[Internal]
    private function begin(string $sql): void
    {
        if ($sql === '') {
            throw new ValueError(__argument(1, 'must not be empty'));
        }
        $this->clearError();
    }

    /** Success keeps the last error, so that a program can still ask for it after rolling back. */
    #[Internal]
    private function run(string $sql): bool
    {
        return __sqlite_execute($this->__connection, $sql) || $this->__report($this->error = $this->__lastError());
    }

    #[Internal]
    private function endTransaction(string $sql): bool
    {
        return self::inTransaction()
            ? $this->run($sql)
            : throw new PDOException('There is no active transaction');
    }
}
