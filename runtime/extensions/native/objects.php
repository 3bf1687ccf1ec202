<?php

// The values of calls that are more than plain data. encode.c and decode.c ask for these.

#[Internal]
final class __ExportedObjects
{
    private const int PLAIN = 0, DECLARED = 1, EXPORTED = 2, ENUM = 3, DATE = 4, SERIALIZABLE = 5, TRAVERSABLE = 6;
    private const int ITEM_LIMIT = 10_000_000;
    private const float DATE_RANGE = 8.64e15;

    /** What JavaScript has a handle of, by id. */
    private array $kept = [];
    /** Far above the ids that encode.c gives out, and still exact in JavaScript. */
    private int $lastExceptionId = 1 << 52;
    private array $classLists = [];

    public function __construct(
        private __ExportServer $server,
        private array $schema,
        private array $classes,
        private ?Closure $makeDate,
    ) {}

    public function keepAll(array $objects): void
    {
        foreach ($objects as $id => $object) {
            $this->kept[$id] = $object;
        }
    }

    public function keepException(Throwable $thrown): int
    {
        $this->kept[++$this->lastExceptionId] = $thrown;
        return $this->lastExceptionId;
    }

    public function find(int $id): object
    {
        return $this->kept[$id] ?? throw new TypeError('The object has been disposed');
    }

    /** A destructor that throws does not save the others. */
    public function release(array $ids): void
    {
        $first = null;
        foreach ($ids as $id) {
            try {
                unset($this->kept[$id]);
            } catch (Throwable $thrown) {
                $first ??= $thrown;
            }
        }
        if ($first !== null) {
            throw $first;
        }
    }

    public function sortOf(object $object): int
    {
        foreach ($this->schema['exported'] as $class) {
            if ($object instanceof $this->classes[$class]) {
                return self::EXPORTED;
            }
        }
        return match (true) {
            $object instanceof UnitEnum => self::ENUM,
            $object instanceof DateTimeInterface => self::DATE,
            $object instanceof JsonSerializable => self::SERIALIZABLE,
            $object instanceof Traversable => self::TRAVERSABLE,
            $object instanceof stdClass, in_array($object::class, $this->schema['data'], true) => self::DECLARED,
            default => self::PLAIN,
        };
    }

    /** The handle classes of the object, as they are written. First is the one whose members JavaScript shows. */
    public function classesOf(object $object, int $declared): string
    {
        if (isset($this->classLists[$object::class][$declared])) {
            return $this->classLists[$object::class][$declared];
        }
        [$shown, $others] = [null, []];
        // Subclasses come before their ancestors.
        foreach ($this->schema['handles'] as [$class, $ancestors, $hasMembers]) {
            if (!$object instanceof $this->classes[$class]) {
                continue;
            }
            $isSubtype = false;
            foreach ($declared < 0 ? $this->schema['exported'] : [$declared] as $wanted) {
                $isSubtype = $isSubtype || in_array($wanted, $ancestors, true);
            }
            if ($shown === null && $hasMembers && $isSubtype) {
                $shown = $class;
            } else {
                $others[] = $class;
            }
        }
        return $this->classLists[$object::class][$declared] = pack('V*', count($others) + 1, $shown, ...$others);
    }

    public function timeOf(DateTimeInterface $date): ?float
    {
        $time = $date->getTimestamp() * 1000.0 + intdiv($date->getMicrosecond(), 1000);
        return abs($time) <= self::DATE_RANGE ? $time : null;
    }

    public function date(int $class, float $time): DateTimeInterface
    {
        $seconds = (int) floor($time / 1000);
        return ($this->makeDate)($this->classes[$class] ?? null, $seconds, ((int) $time - $seconds * 1000) * 1000);
    }

    public function stream(object $source, int $type, int $form): ?__ExportedStream
    {
        return $source instanceof Traversable ? new __ExportedStream($source, $type, $form) : null;
    }

    /** For an `iterable` result, which is an array in JavaScript. */
    public function collect(Traversable $source, bool $hasKeys): array
    {
        $items = [];
        foreach ($source as $key => $item) {
            if (count($items) === self::ITEM_LIMIT) {
                throw new TypeError('An iterable result is limited to ten million items; declare it as Traversable');
            }
            if (!$hasKeys && !is_string($key)) {
                $items[] = $item;
            } elseif (array_key_exists($key, $items)) {
                throw new TypeError("An iterable result has the key $key twice; declare it as Traversable");
            } else {
                $items[$key] = $item;
            }
        }
        return $items;
    }

    public function callback(__Loan $loan, int $signature): Closure
    {
        [$type, $form] = $this->schema['callbacks'][$signature];
        $server = $this->server;
        return static fn(mixed ...$arguments) => $server->ask($loan, array_values($arguments), $type, $form)[0] ?? null;
    }

    public function iterator(__Loan $loan): Generator
    {
        while (($items = $this->server->ask($loan, [], 0, 0)) !== []) {
            yield $items[0];
        }
    }

    /** For a property that a result has and an argument cannot set. */
    public function compare(object $object, string $name, mixed $value): void
    {
        $made = $object->$name ?? null;
        if (is_scalar($made) ? $made !== $value : $made != $value) {
            throw new TypeError($object::class . "::$$name cannot be set, and is not what the constructor gives");
        }
    }

    public function describe(mixed $value): string
    {
        return match (true) {
            is_array($value) => array_is_list($value) ? 'a list' : 'an array that is not a list',
            is_string($value) => 'a string',
            is_object($value) => get_debug_type($value),
            is_bool($value) => $value ? 'true' : 'false',
            default => (string) ($value ?? 'null'),
        };
    }
}

/** Gives JavaScript one item at a time. */
#[Internal]
final class __ExportedStream
{
    private Generator $items;
    private bool $hasStarted = false;

    /** `$type` is that of a list of items. */
    public function __construct(iterable $source, public readonly int $type, public readonly int $form)
    {
        $this->items = $source instanceof Generator ? $source : self::itemsOf($source);
    }

    private static function itemsOf(iterable $source): Generator
    {
        yield from $source;
    }

    /** The next item in a list, or an empty list. */
    public function next(): array
    {
        if ($this->hasStarted) {
            $this->items->next();
        }
        $this->hasStarted = true;
        return $this->items->valid() ? [$this->items->current()] : [];
    }
}
