<?php
// PDOStatement. Running it fetches the first row, so that an error shows at once; that row then waits in `pending`.

#[NotCloneable, NotSerializable]
class PDOStatement implements IteratorAggregate
{
    #[Internal]
    private const int MODE_BITS = 15;

    #[Internal]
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
    private int $changes = 0;
    #[Internal]
    private int $mode = PDO::FETCH_BOTH;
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
        $this->boundColumns[self::checked($column)] = [&$var, $type];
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
        $this->parameters[self::place($param)] = [&$var, $type];
        return true;
    }

    #[Tentative]
    public function bindValue(string|int $param, mixed $value, int $type = PDO::PARAM_STR): bool
    {
        $this->parameters[self::place($param)] = [$value, $type];
        return true;
    }

    #[Tentative]
    public function closeCursor(): bool
    {
        __sqlite_reset($this->handle());
        [$this->pending, $this->hasMore] = [null, false];
        return true;
    }

    #[Tentative]
    public function columnCount(): int
    {
        return count($this->names);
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
        $row = $this->nextRow();
        $mode = $mode ?: $this->mode;
        return $row === null
            ? false
            : $this->shape(
                $row,
                $this->names,
                $mode,
                ($mode ^ $this->mode) & self::MODE_BITS ? [] : $this->modeArguments,
            );
    }

    #[Tentative]
    public function fetchAll(int $mode = PDO::FETCH_DEFAULT, mixed ...$args): array
    {
        if (($mode & self::MODE_BITS) === PDO::FETCH_DEFAULT) {
            [$mode, $args] = [$mode | $this->mode, $this->modeArguments];
        }
        $isKeyed = $mode & (PDO::FETCH_GROUP | PDO::FETCH_UNIQUE);
        $isColumn = ($mode & self::MODE_BITS) === PDO::FETCH_COLUMN;
        $names = $isKeyed ? array_slice($this->names, 1) : $this->names;
        for ($rows = []; ($row = $this->nextRow()) !== null; ) {
            $key = $isKeyed ? (string) ($isColumn && $args !== [] ? $row[0] : array_shift($row)) : null;
            $item = $this->shape($row, $names, $mode, $args);
            if ($mode === PDO::FETCH_KEY_PAIR) {
                $rows[key($item)] = current($item);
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
        return $row === null ? false : $this->shape($row, $this->names, PDO::FETCH_COLUMN, [$column]);
    }

    #[Tentative]
    public function fetchObject(?string $class = 'stdClass', array $constructorArgs = []): object|false
    {
        $row = $this->nextRow();
        return $row === null ? false : $this->shape($row, $this->names, PDO::FETCH_CLASS, [$class, $constructorArgs]);
    }

    #[Tentative]
    public function getAttribute(int $name): mixed
    {
        return $name === __SQLITE_READ_ONLY
            ? __sqlite_is_read_only($this->handle())
            : $this->lack("This driver doesn't support getting that attribute");
    }

    #[Tentative]
    public function setAttribute(int $attribute, mixed $value): bool
    {
        return $this->lack("This driver doesn't support setting attributes");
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
            return false;
        }
        [$type, $pdoType] = match (get_debug_type($this->pending[$column] ?? null)) {
            'null' => ['null', PDO::PARAM_NULL],
            'int' => ['integer', PDO::PARAM_INT],
            'float' => ['double', PDO::PARAM_STR],
            default => ['string', PDO::PARAM_STR],
        };
        $declared = __sqlite_columns($this->handle, true)[$column];
        return ['native_type' => $type, 'pdo_type' => $pdoType] +
            ($declared === null ? [] : ['sqlite:decl_type' => $declared]) + [
                'flags' => [],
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
        [$this->mode, $this->modeArguments] = [
            $mode ?: $this->database->__attributes[PDO::ATTR_DEFAULT_FETCH_MODE],
            $args,
        ];
        return true;
    }

    public function getIterator(): Iterator
    {
        return InternalIterator::__over(function (): Generator {
            while (($row = $this->nextRow()) !== null) {
                yield $this->shape($row, $this->names, $this->mode, $this->modeArguments);
            }
        });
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
        $this->__error = [PDO::ERR_NONE, null, null];
        foreach ($this->parameters as $place => [$value, $type]) {
            $type &= self::MODE_BITS;
            $value = match (true) {
                $value === null, $type === PDO::PARAM_NULL => null,
                $type === PDO::PARAM_INT, $type === PDO::PARAM_BOOL => (int) $value,
                is_resource($value) => (string) stream_get_contents($value),
                default => (string) $value,
            };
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
        $names = __sqlite_columns($this->handle, false);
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
    private function nextRow(): ?array
    {
        $row = $this->pending ?? ($this->hasMore ? __sqlite_step($this->handle) : null);
        $this->pending = null;
        if (!($this->hasMore = is_array($row))) {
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
            $value = $row[is_int($column) ? $column - 1 : array_flip($this->names)[$column] ?? -1] ?? null;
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
    private function shape(array $row, array $names, int $mode, array $arguments): mixed
    {
        $shaped = [];
        switch ($mode & self::MODE_BITS) {
            case PDO::FETCH_NUM:
                return $row;
            case PDO::FETCH_ASSOC:
                return array_combine($names, $row);
            case PDO::FETCH_OBJ:
                return (object) array_combine($names, $row);
            case PDO::FETCH_BOUND:
                return true;
            case PDO::FETCH_FUNC:
                return $arguments[0](...$row);
            case PDO::FETCH_COLUMN:
                return array_key_exists($arguments[0] ?? 0, $row)
                    ? $row[$arguments[0] ?? 0]
                    : throw new ValueError('Invalid column index');
            case PDO::FETCH_KEY_PAIR:
                return count($row) === 2
                    ? [(string) $row[0] => $row[1]]
                    : $this->database->__report(
                        ['HY000', null, null],
                        'PDO::FETCH_KEY_PAIR fetch mode requires the result set to contain exactly 2 columns.',
                    );
            case PDO::FETCH_BOTH:
                foreach ($names as $index => $name) {
                    $shaped[$name] = $row[$index];
                    $shaped[$index] ??= $row[$index];
                }
                return $shaped;
            case PDO::FETCH_NAMED:
                foreach ($names as $index => $name) {
                    $shaped[$name][] = $row[$index];
                }
                return array_map(fn(array $values): mixed => count($values) > 1 ? $values : $values[0], $shaped);
            case PDO::FETCH_INTO:
                return self::fill($arguments[0], $names, $row);
            case PDO::FETCH_CLASS:
                if ($mode & PDO::FETCH_CLASSTYPE) {
                    array_shift($names);
                    $class = (string) array_shift($row);
                    $arguments = [class_exists($class) ? $class : null];
                }
                $object = __new_unconstructed($arguments[0] ?? stdClass::class);
                if ($mode & PDO::FETCH_PROPS_LATE) {
                    __run_constructor($object, $arguments[1] ?? []);
                }
                self::fill($object, $names, $row);
                if (!($mode & PDO::FETCH_PROPS_LATE)) {
                    __run_constructor($object, $arguments[1] ?? []);
                }
                return $object;
            case PDO::FETCH_LAZY:
                throw new Error('PDO::FETCH_LAZY is not supported by php-native');
            default:
                throw new ValueError(__argument(1, 'must be a bitmask of PDO::FETCH_* constants'));
        }
    }

    #[Internal]
    private static function fill(object $object, array $names, array $row): object
    {
        foreach ($names as $index => $name) {
            __write_property($object, $name, $row[$index]);
        }
        return $object;
    }
}
