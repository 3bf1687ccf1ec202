<?php
// The FETCH_ modes: which arguments each takes, and what it makes of a row.

#[Internal]
final class __PdoFetch
{
    /** The bits of a mode that are not flags. */
    public const int KIND = 15;

    private const int CLASS_FLAGS = PDO::FETCH_CLASSTYPE | PDO::FETCH_PROPS_LATE | PDO::FETCH_SERIALIZE;

    public static function check(int $mode, int $position, bool $isForAll): void
    {
        $kind = $mode & self::KIND;
        $problem = match (true) {
            $kind > PDO::FETCH_KEY_PAIR, $mode >> 10 !== 0 => 'must be a bitmask of PDO::FETCH_* constants',
            $mode & self::CLASS_FLAGS && $kind !== PDO::FETCH_CLASS =>
                'cannot use PDO::FETCH_CLASSTYPE, PDO::FETCH_PROPS_LATE, or PDO::FETCH_SERIALIZE fetch flags ' .
                    'with a fetch mode other than PDO::FETCH_CLASS',
            !$isForAll => $kind === PDO::FETCH_FUNC
                ? 'PDO::FETCH_FUNC can only be used with PDOStatement::fetchAll()'
                : null,
            $kind === PDO::FETCH_LAZY => 'PDO::FETCH_LAZY cannot be used with PDOStatement::fetchAll()',
            $kind === PDO::FETCH_INTO => 'PDO::FETCH_INTO cannot be used with PDOStatement::fetchAll()',
            default => null,
        };
        if ($problem !== null) {
            throw new ValueError(__argument($position, $problem));
        }
        if ($mode & PDO::FETCH_SERIALIZE) {
            throw new Error(__builtin_name() . '(): PDO::FETCH_SERIALIZE is not supported by php-native');
        }
    }

    /** These two give the mode's subject, and the arguments of a class's constructor. */
    public static function argumentsOfAll(int $mode, array $args): array
    {
        $kind = $mode & self::KIND;
        if (count($args) > 2) {
            self::refuseCount('at most 3 arguments', count($args) + 1);
        }
        self::checkType($args[1] ?? [], 'array', 3, '?array');
        if ($kind === PDO::FETCH_CLASS) {
            return self::classAndArguments([$args[0] ?? stdClass::class] + $args, 2);
        }
        if ($kind === PDO::FETCH_FUNC) {
            if (count($args) !== 1) {
                self::refuseCount('exactly 2 argument for PDO::FETCH_FUNC', count($args) + 1);
            }
            $problem = __why_not_callable($args[0]);
            return $problem === null ? [$args[0], []] : throw new TypeError($problem);
        }
        if ($kind === PDO::FETCH_COLUMN && count($args) > 1) {
            self::refuseCount('at most 2 arguments for the fetch mode provided', count($args) + 1);
        }
        if ($kind !== PDO::FETCH_COLUMN && $args !== []) {
            self::refuseCount('exactly 1 argument for the fetch mode provided', count($args) + 1);
        }
        return [$args === [] ? null : self::columnNumber($args[0], 2), []];
    }

    public static function argumentsOfMode(int $mode, array $args, int $position): array
    {
        $kind = $mode & self::KIND;
        [$fewest, $most] = match ($kind) {
            PDO::FETCH_CLASS => $mode & PDO::FETCH_CLASSTYPE ? [0, 0] : [1, 2],
            PDO::FETCH_COLUMN, PDO::FETCH_INTO => [1, 1],
            default => [0, 0],
        };
        $count = count($args);
        if ($count < $fewest || $count > $most) {
            $bound = $fewest === $most ? 'exactly' : ($count < $fewest ? 'at least' : 'at most');
            $wanted = $position + ($count < $fewest ? $fewest : $most);
            self::refuseCount("$bound $wanted arguments for the fetch mode provided", $position + $count);
        }
        return match (true) {
            $count === 0 => [null, []],
            $kind === PDO::FETCH_CLASS => self::classAndArguments($args, $position + 1),
            $kind === PDO::FETCH_COLUMN => [self::columnNumber($args[0], $position + 1), []],
            default => [self::checkType($args[0], 'object', $position + 1, 'object'), []],
        };
    }

    public static function checkConstructor(string $class, array $arguments, int $position): void
    {
        if ($arguments !== [] && !method_exists($class, '__construct')) {
            $problem = 'must be empty when class provided in argument #' . ($position - 1) . ' ($class)';
            throw new ValueError(__argument($position, "$problem does not have a constructor"));
        }
    }

    public static function column(array $row, int $index): mixed
    {
        return $index >= 0 && $index < count($row)
            ? $row[$index]
            : throw new ValueError(
                $index < 0 ? 'Column index must be greater than or equal to 0' : 'Invalid column index',
            );
    }

    /** `row` and `names` are by column, and may lack the first. */
    public static function shape(
        PDOStatement $statement,
        array $row,
        array $names,
        int $mode,
        mixed $subject,
        array $arguments,
    ): mixed {
        return match ($mode & self::KIND) {
            PDO::FETCH_ASSOC => array_combine($names, $row),
            PDO::FETCH_NUM => array_values($row),
            PDO::FETCH_OBJ => (object) array_combine($names, $row),
            PDO::FETCH_COLUMN => self::column($row, $subject ?? 0),
            PDO::FETCH_BOUND => true,
            PDO::FETCH_FUNC => $subject(...$row),
            PDO::FETCH_NAMED => self::named($row, $names),
            PDO::FETCH_KEY_PAIR => count($row) === 2
                ? [(string) $row[0] => $row[1]]
                : $statement->__complain(
                    'PDO::FETCH_KEY_PAIR fetch mode requires the result set to contain exactly 2 columns.',
                ),
            PDO::FETCH_INTO => $subject === null
                ? $statement->__complain('No fetch-into object specified.')
                : self::fill($subject, $names, $row),
            PDO::FETCH_CLASS => $subject === null && !($mode & PDO::FETCH_CLASSTYPE)
                ? $statement->__complain('No fetch class specified')
                : self::instance($row, $names, $mode, $subject, $arguments),
            default => self::both($row, $names),
        };
    }

    private static function both(array $row, array $names): array
    {
        $shaped = [];
        foreach ($names as $index => $name) {
            $shaped[$name] = $row[$index];
            $shaped[$index] ??= $row[$index];
        }
        return $shaped;
    }

    private static function named(array $row, array $names): array
    {
        $shaped = [];
        foreach ($names as $index => $name) {
            $shaped[$name][] = $row[$index];
        }
        return array_map(fn(array $values): mixed => count($values) > 1 ? $values : $values[0], $shaped);
    }

    private static function instance(array $row, array $names, int $mode, ?string $class, array $arguments): object
    {
        if ($mode & PDO::FETCH_CLASSTYPE) {
            $first = array_key_first($names);
            $class = class_exists((string) $row[$first]) ? (string) $row[$first] : stdClass::class;
            unset($names[$first]);
        }
        $object = __new_unconstructed($class);
        if ($mode & PDO::FETCH_PROPS_LATE) {
            __run_constructor($object, $arguments);
        }
        self::fill($object, $names, $row);
        if (!($mode & PDO::FETCH_PROPS_LATE)) {
            __run_constructor($object, $arguments);
        }
        return $object;
    }

    private static function fill(object $object, array $names, array $row): object
    {
        foreach ($names as $index => $name) {
            __write_property($object, $name, $row[$index]);
        }
        return $object;
    }

    private static function classAndArguments(array $args, int $position): array
    {
        $class = self::checkType($args[0], 'string', $position, 'string');
        if (!class_exists($class)) {
            throw new TypeError(__argument($position, 'must be a valid class'));
        }
        $arguments = self::checkType($args[1] ?? [], 'array', $position + 1, '?array');
        self::checkConstructor($class, $arguments, $position + 1);
        return [$class, $arguments];
    }

    private static function columnNumber(mixed $column, int $position): int
    {
        __check_not_negative($position, self::checkType($column, 'integer', $position, 'int'));
        return $column;
    }

    private static function checkType(mixed $value, string $type, int $position, string $title): mixed
    {
        return gettype($value) === $type ? $value : throw new TypeError(
            __argument($position, "must be of type $title, " . get_debug_type($value) . ' given'),
        );
    }

    private static function refuseCount(string $expected, int $given): never
    {
        throw new ArgumentCountError(__builtin_name() . "() expects $expected, $given given");
    }
}

/** What FETCH_LAZY gives: one object for the statement, which shows its latest row. */
#[NotCloneable, NotSerializable]
final class PDORow implements ArrayAccess
{
    public string $queryString;

    #[Internal]
    private array $row = [];
    #[Internal]
    private array $names = [];

    #[Internal]
    public function __construct()
    {
        throw new PDOException('You may not create a PDORow manually');
    }

    #[Internal]
    public static function __of(string $query): self
    {
        $row = __new_unconstructed(self::class);
        $row->queryString = $query;
        return $row;
    }

    #[Internal]
    public function __show(array $row, array $names): self
    {
        [$this->row, $this->names] = [$row, $names];
        return $this;
    }

    #[Internal]
    public function __properties(int $purpose): array
    {
        return $purpose === 1 ? ['queryString' => $this->queryString] + array_combine($this->names, $this->row) : [];
    }

    #[Internal]
    public function __get(string $name): mixed
    {
        $index = (string) (int) $name === $name ? (int) $name : array_search($name, $this->names, true);
        return $index === false ? null : $this->row[$index] ?? null;
    }

    #[Internal]
    public function __isset(string $name): bool
    {
        return $this->__get($name) !== null;
    }

    #[Internal]
    public function __set(string $name, mixed $value): void
    {
        throw new Error('Cannot write to PDORow property');
    }

    #[Internal]
    public function __unset(string $name): void
    {
        throw new Error('Cannot unset PDORow property');
    }

    public function offsetGet(mixed $offset): mixed
    {
        return $offset === 'queryString' ? $this->queryString : $this->__get((string) $offset);
    }

    public function offsetExists(mixed $offset): bool
    {
        return $this->__isset((string) $offset);
    }

    public function offsetSet(mixed $offset, mixed $value): void
    {
        throw new Error($offset === null ? 'Cannot append to PDORow offset' : 'Cannot write to PDORow offset');
    }

    public function offsetUnset(mixed $offset): void
    {
        throw new Error('Cannot unset PDORow offset');
    }
}
