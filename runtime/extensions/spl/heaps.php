<?php
// SplHeap and SplPriorityQueue, on the binary heap of heap.c.

#[Internal]
trait __Heap
{
    #[Native('spl_heap_count'), Pure, Tentative]
    public function count(): int {}

    #[Tentative]
    public function isEmpty(): bool
    {
        return self::count() === 0;
    }

    #[Tentative]
    public function rewind(): void {}

    #[Tentative]
    public function current(): mixed
    {
        return self::count() === 0 ? null : $this->__entry(0, $this->__flags());
    }

    #[Tentative]
    public function key(): int
    {
        return self::count() - 1;
    }

    #[Native('spl_heap_drop_top'), Tentative]
    public function next(): void {}

    #[Tentative]
    public function valid(): bool
    {
        return self::count() !== 0;
    }

    #[Native('spl_heap_top'), Tentative]
    public function top(): mixed {}

    #[Native('spl_heap_extract'), Tentative]
    public function extract(): mixed {}

    #[Tentative]
    public function recoverFromCorruption(): true
    {
        $this->__recover();
        return true;
    }

    #[Native('spl_heap_is_corrupted'), Pure, Tentative]
    public function isCorrupted(): bool {}

    #[Tentative]
    public function __debugInfo(): array
    {
        $prefix = "\0" . self::class . "\0";
        return get_mangled_object_vars($this) + [
            "{$prefix}flags" => $this->__flags(),
            "{$prefix}isCorrupted" => self::isCorrupted(),
            "{$prefix}heap" => $this->__entries(),
        ];
    }

    #[Tentative]
    public function __serialize(): array
    {
        $this->__check(true);
        return [get_mangled_object_vars($this), ['flags' => $this->__flags(), 'heap_elements' => $this->__entries()]];
    }

    #[Tentative]
    public function __unserialize(array $data): void
    {
        $this->__check(true);
        $state = $data[1] ?? null;
        if (
            count($data) === 2 &&
            is_array($data[0] ?? null) &&
            is_array($state) &&
            is_int($state['flags'] ?? null) &&
            is_array($state['heap_elements'] ?? null)
        ) {
            __restore_properties($this, $data[0]);
            if ($this->__load($state['flags'], $state['heap_elements'])) {
                return;
            }
        }
        throw new Exception('Invalid serialization data for ' . static::class . ' object');
    }

    #[Internal]
    private function __entries(): array
    {
        $entries = [];
        for ($index = 0; $index < self::count(); $index++) {
            $entries[] = $this->__entry($index, $this->__flags() ? SplPriorityQueue::EXTR_BOTH : 0);
        }
        return $entries;
    }

    #[Native('spl_heap_entry'), Leaf, Internal]
    private function __entry(int $index, int $flags): mixed {}

    #[Native('spl_heap_flags'), Pure, Internal]
    private function __flags(): int {}

    #[Native('spl_heap_insert'), Internal]
    private function __insert(mixed $value, mixed $priority): void {}

    #[Native('spl_heap_recover'), Internal]
    private function __recover(): void {}

    #[Native('spl_heap_check'), Leaf, Uses(RuntimeException::class), Internal]
    private function __check(bool $willChange): bool {}
}

#[Native('spl_heap_class'), Uses(RuntimeException::class), Inert]
abstract class SplHeap implements Countable, Iterator
{
    use __Heap;

    #[Tentative]
    public function insert(mixed $value): true
    {
        $this->__insert(null, $value);
        return true;
    }

    #[Tentative]
    abstract protected function compare(mixed $value1, mixed $value2): int;

    #[Internal]
    private function __load(int $flags, array $elements): bool
    {
        foreach ($flags === 0 ? $elements : [] as $element) {
            self::insert($element);
        }
        return $flags === 0;
    }
}

class SplMinHeap extends SplHeap
{
    #[Tentative]
    protected function compare(mixed $value1, mixed $value2): int
    {
        return $value2 <=> $value1;
    }
}

class SplMaxHeap extends SplHeap
{
    #[Tentative]
    protected function compare(mixed $value1, mixed $value2): int
    {
        return $value1 <=> $value2;
    }
}

#[Native('priority_queue_class'), Uses(RuntimeException::class), Inert]
class SplPriorityQueue implements Countable, Iterator
{
    use __Heap;

    public const int EXTR_BOTH = 3;
    public const int EXTR_PRIORITY = 2;
    public const int EXTR_DATA = 1;

    #[Tentative]
    public function compare(mixed $priority1, mixed $priority2): int
    {
        return $priority1 <=> $priority2;
    }

    #[Tentative]
    public function insert(mixed $value, mixed $priority): true
    {
        $this->__insert($value, $priority);
        return true;
    }

    #[Native('spl_heap_set_flags'), Tentative]
    public function setExtractFlags(int $flags): int {}

    #[Tentative]
    public function getExtractFlags(): int
    {
        return $this->__flags();
    }

    #[Internal]
    private function __load(int $flags, array $elements): bool
    {
        if (!($flags & self::EXTR_BOTH)) {
            return false;
        }
        self::setExtractFlags($flags);
        foreach ($elements as $element) {
            if (
                !is_array($element) ||
                count($element) !== 2 ||
                !array_key_exists('data', $element) ||
                !array_key_exists('priority', $element)
            ) {
                return false;
            }
            self::insert($element['data'], $element['priority']);
        }
        return true;
    }
}
