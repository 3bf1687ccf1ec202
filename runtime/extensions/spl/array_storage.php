<?php
// What ArrayObject and ArrayIterator share.
//
// The elements are in `__items`, unless `__source` names another of the two classes, which then stands in, or any other
// object, whose properties are the elements.

#[Internal]
trait __ArrayStorage
{
    #[Internal]
    public array $__items = [];
    #[Internal]
    public ?object $__source = null;

    /** The elements are the object's own properties. */
    #[Internal]
    public bool $__isSelf = false;
    #[Internal]
    public int $__flags = 0;
    #[Internal]
    public bool $__isSorting = false;

    /** Of an iterator, in the table of the elements. */
    #[Internal]
    public int $__position = 0;

    /** As keys, the ids of the iterators made or cloned from it, which may since have been freed. */
    #[Internal]
    public array $__iteratorIds = [];

    #[Tentative]
    public function offsetExists(mixed $key): bool
    {
        return array_key_exists($this->toKey($key, 'in isset or empty'), $this->tableWith($key));
    }

    #[Tentative]
    public function offsetGet(mixed $key): mixed
    {
        if ((is_int($key) || is_string($key)) && $this->__source === null && !$this->__isSelf) {
            return $this->__items[$key];
        }
        return $this->tableWith($key)[$this->toKey($key)];
    }

    #[Tentative]
    public function offsetSet(mixed $key, mixed $value): void
    {
        if ($this->__source === null && !$this->__isSelf && !$this->__isSorting && !$this->__mayMoveElements()) {
            if (is_int($key) || is_string($key)) {
                $this->__items[$key] = $value;
                return;
            }
            if ($key === null) {
                $this->__items[] = $value;
                return;
            }
        }
        $owner = $this->writableOwner();
        $object = $owner->__object();
        if ($object !== null) {
            __raw_property_set(
                $object,
                (string) ($key === null ? count($owner->__table()) : $this->toKey($key)),
                $value,
            );
        } else {
            $key = $owner->__reserve($key === null ? null : $this->toKey($key));
            $owner->__items[$key] = $value;
        }
    }

    #[Tentative]
    public function offsetUnset(mixed $key): void
    {
        $owner = $this->writableOwner();
        $key = $this->toKey($key, 'unset');
        $object = $owner->__object();
        if ($object !== null) {
            __raw_property_unset($object, (string) $key);
        } else {
            unset($owner->__items[$key]);
        }
    }

    #[Tentative]
    public function append(mixed $value): void
    {
        if (($this->__source !== null || $this->__isSelf) && $this->__owner()->__object() !== null) {
            throw new Error('Cannot append properties to objects, use ArrayObject::offsetSet() instead');
        }
        $this->offsetSet(null, $value);
    }

    #[Tentative]
    public function getArrayCopy(): array
    {
        return array_replace($this->__table());
    }

    #[Tentative]
    public function count(): int
    {
        return count($this->__source === null && !$this->__isSelf ? $this->__items : $this->__visible());
    }

    #[Tentative]
    public function getFlags(): int
    {
        return $this->__flags;
    }

    #[Tentative]
    public function setFlags(int $flags): void
    {
        $this->__flags = $flags & 0xffff;
    }

    #[Tentative]
    public function asort(int $flags = SORT_REGULAR): true
    {
        return $this->sortWith('asort', $flags);
    }

    #[Tentative]
    public function ksort(int $flags = SORT_REGULAR): true
    {
        return $this->sortWith('ksort', $flags);
    }

    #[Tentative]
    public function uasort(callable $callback): true
    {
        return $this->sortWith('uasort', $callback);
    }

    #[Tentative]
    public function uksort(callable $callback): true
    {
        return $this->sortWith('uksort', $callback);
    }

    #[Tentative]
    public function natsort(): true
    {
        return $this->sortWith('asort', SORT_NATURAL);
    }

    #[Tentative]
    public function natcasesort(): true
    {
        return $this->sortWith('asort', SORT_NATURAL | SORT_FLAG_CASE);
    }

    #[Tentative]
    public function unserialize(string $data): void
    {
        __unserialize_parts($this, $data);
    }

    #[Internal]
    public function __readParts(string $data): void
    {
        $this->writableOwner();
        $offset = 0;
        $flags = __unserialize_part($data, $offset, 'x:', 'int');
        $isSelf = $flags & 0x1000000;
        $storage = $isSelf ? null : __unserialize_part($data, $offset, '', 'array', 'object');
        self::__unserialize([$flags, $storage, __unserialize_part($data, $offset, $isSelf ? 'm:' : ';m:', 'array')]);
    }

    #[Tentative]
    public function serialize(): string
    {
        [$flags, $storage, $members] = __serialize_parts(array_slice(self::__serialize(), 0, 3));
        return $this->__isSelf ? "x:{$flags}m:$members" : "x:$flags$storage;m:$members";
    }

    #[Tentative]
    public function __serialize(): array
    {
        $state = [
            $this->__flags | ($this->__isSelf ? 0x1000000 : 0),
            $this->__isSelf ? null : $this->__source ?? $this->__items,
            get_mangled_object_vars($this),
        ];
        $isCustom = $this instanceof ArrayObject && $this->__iteratorClass !== ArrayIterator::class;
        $state[] = $isCustom ? $this->__iteratorClass : null;
        return $state;
    }

    #[Tentative]
    public function __unserialize(array $data): void
    {
        $class = $data[3] ?? null;
        if (
            !is_int($data[0] ?? null) ||
            !array_key_exists(1, $data) ||
            !is_array($data[2] ?? null) ||
            ($class !== null && !is_string($class))
        ) {
            throw new UnexpectedValueException('Incomplete or ill-typed serialization data');
        }
        $this->__flags = $data[0] & 0xffff;
        if ($data[0] & 0x1000000) {
            [$this->__items, $this->__source, $this->__isSelf] = [[], null, true];
        } elseif (is_array($data[1]) || is_object($data[1])) {
            $this->wrap($data[1], false, __FUNCTION__);
        } else {
            throw new InvalidArgumentException('Passed variable is not an array or object');
        }
        __restore_properties($this, $data[2]);
        if ($class === null || !($this instanceof ArrayObject)) {
            return;
        }
        if (!is_a($class, ArrayIterator::class, true)) {
            $problem = class_exists($class, false)
                ? 'this class does not implement the Iterator interface'
                : 'no such class exists';
            throw new InvalidArgumentException("Cannot deserialize ArrayObject with iterator class '$class'; $problem");
        }
        $this->__iteratorClass = $class;
    }

    #[Tentative]
    public function __debugInfo(): array
    {
        return get_mangled_object_vars($this) +
            ($this->__isSelf ? [] : ["\0" . self::class . "\0storage" => $this->__source ?? $this->__items]);
    }

    #[Internal]
    public function __properties(int $purpose): array
    {
        return $this->__flags & self::STD_PROP_LIST
            ? get_mangled_object_vars($this)
            : $this->__table();
    }

    #[Internal]
    public function __compare(object $other): int
    {
        if (!($other instanceof ArrayObject) && !($other instanceof ArrayIterator)) {
            return 1;
        }
        return $this->__table() <=> $other->__table() ?:
            (static::class === $other::class
                ? get_mangled_object_vars($this) <=> get_mangled_object_vars($other)
                : 1);
    }

    #[Internal]
    public function __has(mixed $key): bool
    {
        return isset($this->tableWith($key)[$this->toKey($key, 'in isset or empty')]);
    }

    #[Internal]
    public function &__element(mixed $key): mixed
    {
        $owner = $this->writableOwner();
        $object = $owner->__object();
        if ($object === null) {
            $key = $owner->__reserve($this->toKey($key));
            return $owner->__items[$key];
        }
        __raw_property_bind($object, (string) $this->toKey($key), $value);
        return $value;
    }

    #[Internal]
    public function __takesProperties(): bool
    {
        return ($this->__flags & self::ARRAY_AS_PROPS) !== 0;
    }

    /** `$creates` is null for a read, true for a write, and false for an unset() further in. */
    #[Internal]
    public function &__get(string $name, ?bool $creates = null): mixed
    {
        if ($creates !== null && ($creates || $this->__has($name)) && !__is_overridden($this, 'offsetGet')) {
            return $this->__element($name);
        }
        $value = $this->offsetGet($name);
        return $value;
    }

    #[Internal]
    public function __set(string $name, mixed $value): void
    {
        $this->offsetSet($name, $value);
    }

    #[Internal]
    public function __isset(string $name, bool $mayBeNull = false): bool
    {
        return $mayBeNull ? $this->offsetExists($name) : isset($this[$name]);
    }

    #[Internal]
    public function __unset(string $name): void
    {
        $this->offsetUnset($name);
    }

    #[Internal]
    public function __owner(): ArrayObject|ArrayIterator
    {
        $source = $this->__source;
        return $source instanceof ArrayObject || $source instanceof ArrayIterator ? $source->__owner() : $this;
    }

    /** A table that gains a key may close its holes, which would move the elements under an iterator. */
    #[Internal]
    public function __mayMoveElements(): bool
    {
        return ($this->__position !== 0 || $this->__iteratorIds !== []) && __has_holes($this->__items);
    }

    /** For an owner: readies the key for a write, and keeps each iterator at its element. Null asks for the next key. */
    #[Internal]
    public function __reserve(int|string|null $key): int|string
    {
        if ($key !== null && (!$this->__mayMoveElements() || array_key_exists($key, $this->__items))) {
            return $key;
        }
        $iterators = $this->__mayMoveElements() ? $this->iterators() : [];
        $currentKeys = [];
        foreach ($iterators as $iterator) {
            $position = __next_position($this->__items, $iterator->__position);
            $currentKeys[] = $position < 0 ? null : __key_at_position($this->__items, $position);
        }
        if ($key === null) {
            $this->__items[] = null;
            $key = array_key_last($this->__items);
        } else {
            $this->__items[$key] = null;
        }
        foreach ($iterators as $index => $iterator) {
            $iterator->__position = __position_of_key($this->__items, $currentKeys[$index] ?? $key);
        }
        return $key;
    }

    /** Those that walk its elements. */
    #[Internal]
    private function iterators(): array
    {
        $iterators = $this instanceof ArrayIterator ? [$this] : [];
        foreach ($this->__iteratorIds as $id => $_) {
            $iterator = __object_if_alive($id);
            if ($iterator instanceof ArrayIterator && $iterator->__source === $this) {
                $iterators[] = $iterator;
            } else {
                unset($this->__iteratorIds[$id]);
            }
        }
        return $iterators;
    }

    /** For an owner: the object whose properties are the elements, or null. */
    #[Internal]
    public function __object(): ?object
    {
        return $this->__isSelf ? $this : $this->__source;
    }

    #[Internal]
    public function __table(): array
    {
        if ($this->__source === null && !$this->__isSelf) {
            return $this->__items;
        }
        $owner = $this->__owner();
        $object = $owner->__object();
        return match (true) {
            $object === null => $owner->__items,
            $object instanceof __PHP_Incomplete_Class => (array) $object,
            default => get_mangled_object_vars($object),
        };
    }

    /** The same, mostly without a copy. A property whose name is a number may keep a string as its key. */
    #[Internal]
    public function __rawTable(): array
    {
        $object = $this->__owner()->__object();
        return ($object === null ? null : __only_dynamic_properties($object)) ?? $this->__table();
    }

    #[Internal]
    private function tableWith(mixed $key): array
    {
        return is_string($key) && !is_numeric($key) ? $this->__rawTable() : $this->__table();
    }

    /** Without the properties that are not public. */
    #[Internal]
    public function __visible(): array
    {
        $table = $this->__table();
        if ($this->__owner()->__object() !== null) {
            foreach ($table as $key => $value) {
                if (is_string($key) && str_starts_with($key, "\0")) {
                    unset($table[$key]);
                }
            }
        }
        return $table;
    }

    #[Internal]
    private function writableOwner(): ArrayObject|ArrayIterator
    {
        return $this->__isSorting
            ? throw new Error('Modification of ArrayObject during sorting is prohibited')
            : $this->__owner();
    }

    #[Internal]
    private function toKey(mixed $key, string $use = ''): int|string
    {
        if (is_int($key) || is_string($key)) {
            return $key;
        }
        if (!is_array($key) && !is_object($key)) {
            return array_key_first([$key => true]);
        }
        $type = get_debug_type($key);
        throw new TypeError(
            match ($use) {
                '' => "Cannot access offset of type $type on ArrayObject",
                'unset' => "Cannot unset offset of type $type on ArrayObject",
                default => "Cannot access offset of type $type $use",
            },
        );
    }

    #[Internal]
    private function wrap(array|object $array, bool $takesFlags, string $method): void
    {
        if (is_array($array)) {
            $this->__source = null;
            $this->__isSelf = false;
            $this->__items = $array;
            return;
        }
        $class = self::class;
        __raise(
            E_DEPRECATED,
            "$class::$method(): Using an object as a backing array for $class is deprecated, " .
                'as it allows violating class constraints and invariants',
        );
        if ($array instanceof UnitEnum) {
            throw new InvalidArgumentException('Enums are not compatible with ' . static::class);
        }
        if ($array instanceof SplFixedArray || $array instanceof DateInterval) {
            throw new InvalidArgumentException(
                'Overloaded object of type ' . $array::class . ' is not compatible with ' . static::class,
            );
        }
        if ($takesFlags && ($array instanceof ArrayObject || $array instanceof ArrayIterator)) {
            $this->__flags |= $array->__flags;
        }
        $this->__isSelf = $array === $this;
        $this->__source = $this->__isSelf ? null : $array;
        $this->__items = [];
    }

    #[Internal]
    private function sortWith(string $function, mixed $order): true
    {
        $owner = $this->writableOwner();
        $table = $this->__table();
        $this->__isSorting = true;
        try {
            match ($function) {
                'asort' => asort($table, $order),
                'ksort' => ksort($table, $order),
                'uasort' => uasort($table, $order),
                'uksort' => uksort($table, $order),
            };
        } finally {
            $this->__isSorting = false;
        }
        $object = $owner->__object();
        if ($object === null) {
            $owner->__items = $table;
        } else {
            foreach ($table as $key => $value) {
                __raw_property_unset($object, (string) $key);
                __raw_property_set($object, (string) $key, $value);
            }
        }
        return true;
    }
}
