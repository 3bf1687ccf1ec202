<?php
// SplFixedArray: a list whose length changes only on request.

#[Indexed, Frequent]
class SplFixedArray implements IteratorAggregate, ArrayAccess, Countable, JsonSerializable
{
    #[Internal]
    public array $__items = [];

    public function __construct(int $size = 0)
    {
        __check_not_negative(1, $size);
        if ($this->__items === []) {
            self::setSize($size);
        }
    }

    #[Deprecated(
        since: '8.4',
        message: 'this method is obsolete, as serialization hooks are provided by __unserialize() and __serialize()',
    )]
    #[Tentative]
    public function __wakeup(): void {}

    public function __serialize(): array
    {
        return $this->__items + get_mangled_object_vars($this);
    }

    public function __unserialize(array $data): void
    {
        if ($this->__items !== []) {
            return;
        }
        foreach ($data as $key => $value) {
            if (is_int($key)) {
                $this->__items[] = $value;
            } else {
                __restore_properties($this, [$key => $value]);
            }
        }
    }

    #[Tentative]
    public function count(): int
    {
        return count($this->__items);
    }

    #[Tentative]
    public function toArray(): array
    {
        return $this->__items;
    }

    #[Tentative]
    public static function fromArray(array $array, bool $preserveKeys = true): SplFixedArray
    {
        $size = $preserveKeys ? 0 : count($array);
        foreach ($preserveKeys ? $array : [] as $key => $value) {
            if (!is_int($key) || $key < 0) {
                throw new InvalidArgumentException('array must contain only positive integer keys');
            }
            if ($key === PHP_INT_MAX) {
                throw new InvalidArgumentException('integer overflow detected');
            }
            $size = max($size, $key + 1);
        }
        $fixed = new SplFixedArray($size);
        $index = 0;
        foreach ($array as $key => $value) {
            $fixed->__items[$preserveKeys ? $key : $index++] = $value;
        }
        return $fixed;
    }

    #[Tentative]
    public function getSize(): int
    {
        return count($this->__items);
    }

    #[Tentative]
    public function setSize(int $size): true
    {
        __check_not_negative(1, $size);
        $missing = $size - count($this->__items);
        if ($missing > count($this->__items)) {
            $this->__items = array_merge($this->__items, array_fill(0, $missing, null));
        } elseif ($missing < 0) {
            // Out of the property, the list has one owner and is cut in place.
            $items = $this->__items;
            $this->__items = [];
            $removed = array_splice($items, $size);
            $this->__items = $items;
        } else {
            while ($missing-- > 0) {
                $this->__items[] = null;
            }
        }
        return true;
    }

    #[Tentative]
    public function offsetExists($index): bool
    {
        return isset($this->__items[is_int($index) ? $index : self::toIndex($index)]);
    }

    #[Tentative]
    public function offsetGet($index): mixed
    {
        return $this->__items[$this->holds($index) ? $index : $this->locate($index)];
    }

    #[Tentative]
    public function offsetSet($index, mixed $value): void
    {
        $this->__items[$this->holds($index) ? $index : $this->locate($index)] = $value;
    }

    #[Tentative]
    public function offsetUnset($index): void
    {
        $this->__items[$this->locate($index)] = null;
    }

    public function getIterator(): Iterator
    {
        return new __FixedArrayIterator($this);
    }

    public function jsonSerialize(): array
    {
        return $this->__items;
    }

    #[Internal, Native]
    public static function __shortcuts(): int {}

    #[Internal]
    public function __properties(int $purpose): array
    {
        return $this->__items + get_mangled_object_vars($this);
    }

    #[Internal]
    public function __at(int $index): mixed
    {
        return $this->__items[$this->locate($index)];
    }

    #[Internal]
    private function holds(mixed $index): bool
    {
        return is_int($index) && $index >= 0 && $index < count($this->__items);
    }

    #[Internal]
    private function locate(mixed $index): int
    {
        if (!is_int($index)) {
            $index = self::toIndex($index ?? throw new Error('[] operator not supported for SplFixedArray'));
        }
        return $this->holds($index) ? $index : throw new OutOfBoundsException('Index invalid or out of range');
    }

    #[Internal]
    private static function toIndex(mixed $index): int
    {
        if (is_bool($index) || is_float($index) || (is_string($index) && $index === (string) (int) $index)) {
            return $index | 0;
        }
        if (!str_starts_with(gettype($index), 'resource')) {
            throw new TypeError('Cannot access offset of type ' . get_debug_type($index) . ' on SplFixedArray');
        }
        $id = (int) $index;
        __raise(E_WARNING, "Resource ID#$id used as offset, casting to integer ($id)");
        return $id;
    }
}

#[Internal]
final class __FixedArrayIterator implements Iterator
{
    private int $index = 0;

    public function __construct(private SplFixedArray $array) {}

    #[Internal, Native]
    public static function __shortcuts(): int {}

    public function current(): mixed
    {
        return $this->array->__at($this->index);
    }

    public function key(): int
    {
        return $this->index;
    }

    public function next(): void
    {
        $this->index++;
    }

    public function valid(): bool
    {
        return $this->index < count($this->array->__items);
    }

    public function rewind(): void
    {
        $this->index = 0;
    }
}
