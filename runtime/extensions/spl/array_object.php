<?php
// ArrayObject and its iterators.

#[Frequent]
class ArrayObject implements IteratorAggregate, ArrayAccess, Serializable, Countable
{
    use __ArrayStorage;

    public const int STD_PROP_LIST = 1;
    public const int ARRAY_AS_PROPS = 2;

    #[Internal]
    public string $__iteratorClass = ArrayIterator::class;

    public function __construct(array|object $array = [], int $flags = 0, string $iteratorClass = ArrayIterator::class)
    {
        if ($iteratorClass !== ArrayIterator::class) {
            $this->useIterator(3, $iteratorClass);
        }
        $this->__flags = $flags & 0xffff;
        $this->wrap($array, func_num_args() === 1, __FUNCTION__);
    }

    #[Tentative]
    public function getIterator(): Iterator
    {
        $iterator = __new_unconstructed($this->__iteratorClass);
        $iterator->__source = $this;
        $iterator->__flags = $this->__flags;
        $this->__iteratorIds[__private_id($iterator)] = true;
        return $iterator;
    }

    #[Tentative]
    public function exchangeArray(object|array $array): array
    {
        $this->writableOwner();
        $previous = $this->__table();
        $this->wrap($array, true, __FUNCTION__);
        return $previous;
    }

    #[Tentative]
    public function setIteratorClass(string $iteratorClass): void
    {
        $this->useIterator(1, $iteratorClass);
    }

    #[Tentative]
    public function getIteratorClass(): string
    {
        return $this->__iteratorClass;
    }

    #[Internal, Native]
    public static function __shortcuts(): int {}

    #[Internal]
    public function __cloned(self $original): void
    {
        if ($this->__source === null) {
            return;
        }
        $this->__items = $this->__table();
        $this->__source = null;
    }

    #[Internal]
    private function useIterator(int $position, string $class): void
    {
        if (!is_a($class, ArrayIterator::class, true)) {
            throw new TypeError(__argument($position, "must be a class name derived from ArrayIterator, $class given"));
        }
        $this->__iteratorClass = $class;
    }
}

#[Frequent]
class ArrayIterator implements SeekableIterator, ArrayAccess, Serializable, Countable
{
    use __ArrayStorage;

    public const int STD_PROP_LIST = 1;
    public const int ARRAY_AS_PROPS = 2;

    public function __construct(array|object $array = [], int $flags = 0)
    {
        $this->__flags = $flags & 0xffff;
        $this->__position = 0;
        $this->wrap($array, func_num_args() === 1, __FUNCTION__);
    }

    #[Tentative]
    public function rewind(): void
    {
        $this->__position = 0;
    }

    #[Tentative]
    public function current(): mixed
    {
        $elements = $this->elements();
        $position = __next_position($elements, $this->__position);
        return $position < 0 ? null : __value_at_position($elements, $position);
    }

    #[Tentative]
    public function key(): string|int|null
    {
        $elements = $this->elements();
        $position = __next_position($elements, $this->__position);
        return $position < 0 ? null : __key_at_position($elements, $position);
    }

    #[Tentative]
    public function next(): void
    {
        $position = __next_position($this->elements(), $this->__position);
        if ($position >= 0) {
            $this->__position = $position + 1;
        }
    }

    #[Tentative]
    public function valid(): bool
    {
        return __next_position($this->elements(), $this->__position) >= 0;
    }

    #[Tentative]
    public function seek(int $offset): void
    {
        if ($offset < 0 || $offset >= self::count()) {
            throw new OutOfBoundsException("Seek position $offset is out of range");
        }
        for ($this->__position = 0; $offset > 0; $offset--) {
            self::next();
        }
    }

    #[Internal, Native]
    public static function __shortcuts(): int {}

    /** A clone has a position of its own in the same elements. */
    #[Internal]
    public function __cloned(self $original): void
    {
        $this->__position = 0;
        if ($this->__source === null && !$this->__isSelf) {
            $this->__source = $original;
            $this->__items = [];
        }
        $source = $this->__source;
        if ($source instanceof ArrayObject || $source instanceof ArrayIterator) {
            $source->__iteratorIds[__private_id($this)] = true;
        }
    }

    #[Internal]
    public function &__currentReference(): mixed
    {
        return $this->__element(self::key());
    }

    #[Internal]
    private function elements(): array
    {
        if ($this->__source === null && !$this->__isSelf) {
            return $this->__items;
        }
        $owner = $this->__source;
        $isStorage = $owner instanceof ArrayObject || $owner instanceof ArrayIterator;
        return $isStorage && $owner->__source === null && !$owner->__isSelf ? $owner->__items : $this->publicElements();
    }

    /** Moves past the properties that are not public. */
    #[Internal]
    private function publicElements(): array
    {
        $table = $this->__rawTable();
        while ($this->__owner()->__object() !== null && ($at = __next_position($table, $this->__position)) >= 0) {
            if (!str_starts_with((string) __key_at_position($table, $at), "\0")) {
                break;
            }
            $this->__position = $at + 1;
        }
        return $table;
    }
}

class RecursiveArrayIterator extends ArrayIterator implements RecursiveIterator
{
    public const int CHILD_ARRAYS_ONLY = 4;

    #[Tentative]
    public function hasChildren(): bool
    {
        $entry = parent::current();
        return is_array($entry) || (is_object($entry) && !($this->__flags & self::CHILD_ARRAYS_ONLY));
    }

    #[Tentative]
    public function getChildren(): ?RecursiveArrayIterator
    {
        $entry = parent::current();
        if (!parent::valid() || (is_object($entry) && $this->__flags & self::CHILD_ARRAYS_ONLY)) {
            return null;
        }
        if (!is_array($entry) && !is_object($entry)) {
            throw new TypeError(
                'ArrayIterator::__construct(): Argument #1 ($array) must be of type array, ' .
                    get_debug_type($entry) .
                    ' given',
            );
        }
        return $entry instanceof static ? $entry : new static($entry, $this->__flags);
    }
}
