<?php
// PDOStatement. Running it fetches the first row, so that an error shows at once; that row then waits in `pending`.

#[NotCloneable, NotSerializable]
class PDOStatement implements IteratorAggregate
{
    public string $queryString;

    #[Internal]
    public array $__error = ['', null, null];
    #[Internal]
    private ?PDO $database = null;
    #[Internal]
    private mixed $handle = null;

    /** By place or by column: the value, which may be a reference, and its PARAM_ type. */
    #[Internal]
    private array $parameters = [];
    #[Internal]
    private array $boundColumns = [];
    #[Internal]
    private array $names = [];
    #[Internal]
    private ?array $pending = null;
    #[Internal]
    private bool $hasMore = false;
    #[Internal]
    private bool $hasRun = false;
    #[Internal]
    private ?PDORow $lazyRow = null;
    #[Internal]
    private int $changes = 0;
    #[Internal]
    private int $mode = PDO::FETCH_BOTH;

    /** The column, class or object that the mode takes, and the arguments of a class's constructor. */
    #[Internal]
    private mixed $modeSubject = null;
    #[Internal]
    private array $modeArguments = [];

    #[Tentative]
    public function bindColumn(
        string|int $column,
        mixed &$var,
        int $type = PDO::PARAM_STR,
        int $maxLength = 0,
        mixed $driverOptions = null,
    ): bool {
        if (is_string(self::checked($column)) && $this->names !== [] && !in_array($column, $this->names, true)) {
            $this->__complain("Did not find column name '$column' in the defined columns; it will not be bound");
        }
        $this->boundColumns[$column] = [&$var, $type];
        return true;
    }

    #[Tentative]
    public function bindParam(
        string|int $param,
        mixed &$var,
        int $type = PDO::PARAM_STR,
        int $maxLength = 0,
        mixed $driverOptions = null,
    ): bool {
        $place = self::place($param);
        $var = self::whenBound($var, $type);
        $this->parameters[$place] = [&$var, $type];
        return true;
    }

    #[Tentative]
    public function bindValue(string|int $param, mixed $value, int $type = PDO::PARAM_STR): bool
    {
        $this->parameters[self::place($param)] = [self::whenBound($value, $type), $type];
        return true;
    }

    #[Tentative]
    public function closeCursor(): bool
    {
        __sqlite_reset($this->handle());
        [$this->pending, $this->hasMore] = [null, false];
        $this->__error = [PDO::ERR_NONE, null, null];
        return true;
    }

    #[Tentative]
    public function columnCount(): int
    {
        return count($this->names);
    }

    #[Tentative]
    public function debugDumpParams(): ?bool
    {
        $this->handle();
        echo 'SQL: [', strlen($this->queryString), "] $this->queryString\nParams:  ", count($this->parameters), "\n";
        foreach ($this->parameters as $place => [, $type]) {
            [$name, $number] = is_int($place)
                ? ['', $place - 1]
                : [$place, $this->hasRun ? __sqlite_parameter_index($this->handle, $place) - 1 : -1];
            $length = strlen($name);
            echo $name === '' ? "Key: Position #$number:" : "Key: Name: [$length] $name";
            echo "\nparamno=$number\nname=[$length] \"$name\"\nis_param=1\nparam_type=$type\n";
        }
        return null;
    }

    #[Tentative]
    public function errorCode(): ?string
    {
        return $this->__error[0] ?: null;
    }

    #[Tentative]
    public function errorInfo(): array
    {
        return $this->__error;
    }

    #[Tentative]
    public function execute(?array $params = null): bool
    {
        if ($params !== null) {
            $this->parameters = [];
        }
        foreach ($params ?? [] as $key => $value) {
            self::bindValue(is_int($key) ? $key + 1 : $key, $value);
        }
        return $this->__run();
    }

    #[Tentative]
    public function fetch(
        int $mode = PDO::FETCH_DEFAULT,
        int $cursorOrientation = PDO::FETCH_ORI_NEXT,
        int $cursorOffset = 0,
    ): mixed {
        if ($mode === PDO::FETCH_DEFAULT) {
            $mode = $this->mode;
        } else {
            __PdoFetch::check($mode, 1, false);
        }
        $row = $this->nextRow();
        return $row === null ? false : $this->shapeByMode($row, $mode);
    }

    #[Tentative]
    public function fetchAll(int $mode = PDO::FETCH_DEFAULT, mixed ...$args): array
    {
        if (($mode ?: $this->mode) === PDO::FETCH_ASSOC && $args === [] && $this->pending && $this->keepsValues()) {
            return $this->namedRows();
        }
        __PdoFetch::check($mode, 1, true);
        [$subject, $arguments] = __PdoFetch::argumentsOfAll($mode, $args);
        if (($mode & __PdoFetch::KIND) === PDO::FETCH_DEFAULT) {
            [$mode, $subject, $arguments] = [$mode | $this->mode, $this->modeSubject, $this->modeArguments];
            __PdoFetch::check($mode, 1, true);
        }
        $kind = $mode & __PdoFetch::KIND;
        $isKeyed = $mode & (PDO::FETCH_GROUP | PDO::FETCH_UNIQUE) && $kind !== PDO::FETCH_KEY_PAIR;
        [$names, $keyColumn] = [$this->names, 0];
        if ($isKeyed && $kind === PDO::FETCH_COLUMN) {
            $namesKey = $subject !== null && !($mode & PDO::FETCH_UNIQUE);
            [$keyColumn, $subject] = $namesKey ? [$subject, 0] : [0, $subject ?? 1];
        } elseif ($isKeyed) {
            unset($names[0]);
        }
        for ($rows = []; ($row = $this->nextRow()) !== null;) {
            if ($kind === PDO::FETCH_KEY_PAIR && count($row) === 2) {
                $rows[is_int($row[0]) ? $row[0] : (string) $row[0]] = $row[1];
                continue;
            }
            $key = $isKeyed ? (string) __PdoFetch::column($row, $keyColumn) : null;
            if ($isKeyed && $kind !== PDO::FETCH_COLUMN) {
                unset($row[0]);
            }
            $item = __PdoFetch::shape($this, $row, $names, $mode, $subject, $arguments);
            if ($item === false && $kind !== PDO::FETCH_FUNC) {
                break;
            } elseif ($key === null) {
                $rows[] = $item;
            } elseif ($mode & PDO::FETCH_UNIQUE) {
                $rows[$key] = $item;
            } else {
                $rows[$key][] = $item;
            }
        }
        return $rows;
    }

    #[Tentative]
    public function fetchColumn(int $column = 0): mixed
    {
        $row = $this->nextRow();
        return $row === null ? false : __PdoFetch::column($row, $column);
    }

    #[Tentative]
    public function fetchObject(?string $class = 'stdClass', array $constructorArgs = []): object|false
    {
        if (!class_exists($class ??= stdClass::class)) {
            throw new TypeError(__argument(1, "must be a valid class name, $class given"));
        }
        __PdoFetch::checkConstructor($class, $constructorArgs, 2);
        $row = $this->nextRow();
        return $row === null
            ? false
            : __PdoFetch::shape($this, $row, $this->names, PDO::FETCH_CLASS, $class, $constructorArgs);
    }

    #[Tentative]
    public function getAttribute(int $name): mixed
    {
        return match ($name) {
            __SQLITE_READ_ONLY => __sqlite_is_read_only($this->handle()),
            __SQLITE_BUSY => __sqlite_is_busy($this->handle()),
            __SQLITE_EXPLAIN => __sqlite_explain($this->handle(), -1),
            PDO::ATTR_EMULATE_PREPARES => false,
            default => $this->lack("This driver doesn't support getting that attribute"),
        };
    }

    #[Tentative]
    public function setAttribute(int $attribute, mixed $value): bool
    {
        if ($attribute !== __SQLITE_EXPLAIN) {
            return false;
        }
        if (!is_int($value)) {
            throw new TypeError('explain mode must be of type int, ' . get_debug_type($value) . ' given');
        }
        if ($value < 0 || $value > 2) {
            throw new ValueError('explain mode must be one of the Pdo\Sqlite::EXPLAIN_MODE_* constants');
        }
        return __sqlite_explain($this->handle(), $value) === $value;
    }

    #[Tentative]
    public function nextRowset(): bool
    {
        return $this->lack('driver does not support multiple rowsets');
    }

    #[Tentative]
    public function getColumnMeta(int $column): array|false
    {
        __check_not_negative(1, $column);
        if (!isset($this->names[$column])) {
            return __sqlite_error_code($this->database->__connection, false) !== 0 && $this->fail();
        }
        $kind = __sqlite_column_type($this->handle, $column);
        [$type, $pdoType] = match ($kind) {
            SQLITE3_INTEGER => ['integer', PDO::PARAM_INT],
            SQLITE3_FLOAT => ['double', PDO::PARAM_STR],
            SQLITE3_TEXT, SQLITE3_BLOB => ['string', PDO::PARAM_STR],
            default => ['null', PDO::PARAM_NULL],
        };
        [$declared, $table] = __sqlite_column_origin($this->handle, $column);
        return [
            'native_type' => $type,
            'pdo_type' => $pdoType,
            ...($declared === null ? [] : ['sqlite:decl_type' => $declared]),
            ...($table === null ? [] : ['table' => $table]),
            'flags' => $kind === SQLITE3_BLOB ? ['blob'] : [],
            'name' => $this->names[$column],
            'len' => -1,
            'precision' => 0,
        ];
    }

    #[Tentative]
    public function rowCount(): int
    {
        return $this->changes;
    }

    #[Tentative]
    public function setFetchMode(int $mode, mixed ...$args): true
    {
        $this->__useMode($mode, $args, 1);
        return true;
    }

    public function getIterator(): Iterator
    {
        return InternalIterator::__over(function (): Generator {
            while (($row = $this->nextRow()) !== null) {
                yield $this->shapeByMode($row, $this->mode);
            }
        });
    }

    /** `position` is that of the mode among the builtin's parameters. */
    #[Internal]
    public function __useMode(int $mode, array $args, int $position): void
    {
        __PdoFetch::check($mode, $position, false);
        [$this->modeSubject, $this->modeArguments] = __PdoFetch::argumentsOfMode($mode, $args, $position);
        $this->mode = $mode & __PdoFetch::KIND
            ? $mode
            : $mode | $this->database->__attributes[PDO::ATTR_DEFAULT_FETCH_MODE];
    }

    #[Internal]
    public function __complain(string $detail): false
    {
        return $this->database->__report($this->__error = ['HY000', null, null], $detail);
    }

    #[Internal]
    public function __attach(PDO $database, mixed $handle, string $query): static
    {
        [$this->database, $this->handle, $this->queryString] = [$database, $handle, $query];
        $this->mode = $database->__attributes[PDO::ATTR_DEFAULT_FETCH_MODE];
        return $this;
    }

    #[Internal]
    public function __run(): bool
    {
        self::closeCursor();
        foreach ($this->parameters as $place => [$value, $type]) {
            $type &= 0xffff;
            if ($type === PDO::PARAM_NULL) {
                $value = null;
            } elseif ($value !== null && !($type === PDO::PARAM_STR && is_string($value))) {
                // What was bound is converted for good, so a stream is read only once.
                $value = $this->parameters[$place][0] = match (true) {
                    $type === PDO::PARAM_INT, $type === PDO::PARAM_BOOL => (int) $value,
                    $type === PDO::PARAM_LOB && is_resource($value) => (string) stream_get_contents($value),
                    default => (string) $value,
                };
            }
            if (!__sqlite_bind($this->handle, $place, $value, $type === PDO::PARAM_LOB)) {
                return $this->fail();
            }
        }
        $row = __sqlite_step($this->handle);
        if ($row === false) {
            return $this->fail();
        }
        $this->pending = $row;
        $this->hasMore = $row !== null;
        $this->changes = $row === null ? __sqlite_changes($this->database->__connection) : 0;
        $names = __sqlite_columns($this->handle);
        $this->hasRun = true;
        $this->names = match ($this->database->__attributes[PDO::ATTR_CASE]) {
            PDO::CASE_UPPER => array_map(strtoupper(...), $names),
            PDO::CASE_LOWER => array_map(strtolower(...), $names),
            default => $names,
        };
        return true;
    }

    #[Internal]
    private function handle(): mixed
    {
        return $this->handle ?? throw new Error(static::class . ' object is uninitialized');
    }

    #[Internal]
    private function fail(): false
    {
        return $this->database->__report($this->__error = $this->database->__lastError());
    }

    #[Internal]
    private function lack(string $detail): false
    {
        $this->handle();
        return $this->database->__report($this->__error = ['IM001', null, null], $detail);
    }

    #[Internal]
    private static function checked(string|int $place): string|int
    {
        if ($place === '' || (is_int($place) && $place < 1)) {
            throw new ValueError(
                __argument(1, $place === '' ? 'must not be empty' : 'must be greater than or equal to 1'),
            );
        }
        return $place;
    }

    #[Internal]
    private static function place(string|int $place): string|int
    {
        return is_string(self::checked($place)) && $place[0] !== ':' ? ":$place" : $place;
    }

    #[Internal]
    private static function whenBound(mixed $value, int $type): mixed
    {
        return match ($type & 0xffff) {
            PDO::PARAM_STR => $value === null ? null : (string) $value,
            PDO::PARAM_INT => is_bool($value) ? (int) $value : $value,
            PDO::PARAM_BOOL => is_int($value) ? (bool) $value : $value,
            default => $value,
        };
    }

    /** Fetching neither converts a row's values nor hands them to bound variables. */
    #[Internal]
    private function keepsValues(): bool
    {
        [PDO::ATTR_STRINGIFY_FETCHES => $stringifies, PDO::ATTR_ORACLE_NULLS => $nulls] = $this->database->__attributes;
        return !$stringifies && $nulls === PDO::NULL_NATURAL && $this->boundColumns === [];
    }

    #[Internal]
    private function namedRows(): array
    {
        $first = array_combine($this->names, $this->pending);
        [$this->pending, $this->hasMore] = [null, false];
        $rows = __sqlite_named_rows($this->handle, $first, array_flip($this->names), $hasFailed);
        if ($hasFailed) {
            $this->fail();
        }
        return $rows;
    }

    #[Internal]
    private function nextRow(): ?array
    {
        $row = $this->pending ?? ($this->hasMore ? __sqlite_step($this->handle) : null);
        $this->pending = null;
        if (!($this->hasMore = is_array($row))) {
            $this->__error = [PDO::ERR_NONE, null, null];
            if ($row === false) {
                $this->fail();
            }
            return null;
        }
        [PDO::ATTR_STRINGIFY_FETCHES => $stringifies, PDO::ATTR_ORACLE_NULLS => $nulls] = $this->database->__attributes;
        foreach ($stringifies || $nulls !== PDO::NULL_NATURAL ? $row : [] as $index => $value) {
            $row[$index] = match (true) {
                $value === null => $nulls === PDO::NULL_TO_STRING ? '' : null,
                $value === '' => $nulls === PDO::NULL_EMPTY_STRING ? null : '',
                default => $stringifies ? (string) $value : $value,
            };
        }
        foreach ($this->boundColumns as $column => [, $type]) {
            $index = is_int($column) ? $column - 1 : array_search($column, $this->names, true);
            if ($index === false) {
                continue;
            }
            $value = __PdoFetch::column($row, $index);
            $this->boundColumns[$column][0] =
                $value === null
                    ? null
                    : match ($type) {
                        PDO::PARAM_INT => (int) $value,
                        PDO::PARAM_BOOL => (bool) $value,
                        PDO::PARAM_NULL => null,
                        PDO::PARAM_LOB => __stream_from_string((string) $value, 0, [
                            'stream_type' => 'MEMORY',
                            'mode' => 'rb',
                        ]),
                        default => (string) $value,
                    };
        }
        return $row;
    }

    #[Internal]
    private function shapeByMode(array $row, int $mode): mixed
    {
        if (($mode & __PdoFetch::KIND) === PDO::FETCH_LAZY) {
            return ($this->lazyRow ??= PDORow::__of($this->queryString))->__show($row, $this->names);
        }
        $subject = ($mode ^ $this->mode) & __PdoFetch::KIND ? null : $this->modeSubject;
        if ($mode & PDO::FETCH_GROUP && ($mode & __PdoFetch::KIND) === PDO::FETCH_COLUMN) {
            $subject = 0;
        }
        return __PdoFetch::shape($this, $row, $this->names, $mode, $subject, $this->modeArguments);
    }
}
