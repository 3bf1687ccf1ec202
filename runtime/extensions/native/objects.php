<?php

// The values of calls that are more than plain data. encode.c and decode.c ask for these.

#[Internal]
abstract class __ExportHelper
{
    public function __construct(protected __ExportServer $server, protected array $schema, protected array $classes) {}
}

/** What every program may need. The other helpers are linked only where the signatures call for them. */
#[Internal]
final class __ExportedObjects extends __ExportHelper
{
    private const int PLAIN = 0, DECLARED = 1, EXPORTED = 2, ENUM = 3, DATE = 4, SERIALIZABLE = 5, TRAVERSABLE = 6;
    private const int ITEM_LIMIT = 10_000_000;
    private const float DATE_RANGE = 8.64e15;

    /** What JavaScript has a handle of, by id. */
    private array $kept = [];

    public function keepAll(array $objects): void
    {
        foreach ($objects as $id => $object) {
            $this->kept[$id] = $object;
        }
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

    public function timeOf(DateTimeInterface $date): ?float
    {
        $time = $date->getTimestamp() * 1000.0 + intdiv($date->getMicrosecond(), 1000);
        return abs($time) <= self::DATE_RANGE ? $time : null;
    }

    public function date(int $class, float $time): DateTimeInterface
    {
        $seconds = (int) floor($time / 1000);
        $microseconds = ((int) $time - $seconds * 1000) * 1000;
        return ($this->server->makeDate)($this->classes[$class] ?? null, $seconds, $microseconds);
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
