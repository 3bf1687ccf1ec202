<?php
// SplDoublyLinkedList, SplQueue and SplStack. The elements are a window, from `head` up to `tail`, onto a flat list.

#[Frequent]
class SplDoublyLinkedList implements Iterator, Countable, ArrayAccess, Serializable
{
    public const int IT_MODE_LIFO = 2;
    public const int IT_MODE_FIFO = 0;
    public const int IT_MODE_DELETE = 1;
    public const int IT_MODE_KEEP = 0;

    #[Internal]
    private const int REMEMBERED_EDITS = 256;

    #[Internal]
    private array $items = [];
    #[Internal]
    private int $head = 0;
    #[Internal]
    private int $tail = 0;

    /** An element's place is its index plus this, and so stays the same while the ends change. */
    #[Internal]
    private int $shifted = 0;

    /** A ring of the last changes within the list, for running loops: each a place, and 1 if added or -1 if removed. */
    #[Internal]
    private array $edits = [];
    #[Internal]
    private int $editCount = 0;

    /** The IT_MODE_ flags, and 4 if the direction cannot be changed. */
    #[Internal]
    protected int $__mode = 0;

    /** What `key()` gives. `cursor` is the index of the current element, which differs once earlier ones go. */
    #[Internal]
    private int $position = 0;
    #[Internal]
    private int $cursor = -1;

    #[Tentative]
    public function add(int $index, mixed $value): void
    {
        $count = $this->tail - $this->head;
        if ($index < 0 || $index > $count) {
            throw new OutOfRangeException(__argument(1, 'is out of range'));
        }
        $at = $index === $count ? $count : $this->locate($index) - $this->head;
        if ($at < $count - $at) {
            $this->widenHead();
            $this->carry($this->head, $this->head + $at, $value);
        } else {
            $this->items[$this->tail++] = $value;
            $this->carry($this->tail - 1, $this->head + $at, $value);
        }
        $this->noteEdit($at, 1);
    }

    #[Tentative]
    public function pop(): mixed
    {
        if ($this->head === $this->tail) {
            throw new RuntimeException("Can't pop from an empty datastructure");
        }
        return $this->take(--$this->tail);
    }

    #[Tentative]
    public function shift(): mixed
    {
        if ($this->head === $this->tail) {
            throw new RuntimeException("Can't shift from an empty datastructure");
        }
        $value = $this->take($this->head++);
        $this->shifted++;
        if ($this->cursor >= 0) {
            $this->cursor--;
        }
        if ($this->head > 1024) {
            $this->compact();
        }
        return $value;
    }

    #[Tentative]
    public function push(mixed $value): void
    {
        $this->items[$this->tail++] = $value;
    }

    #[Tentative]
    public function unshift(mixed $value): void
    {
        $this->widenHead();
        $this->items[$this->head] = $value;
        $this->shifted--;
        if ($this->cursor >= 0) {
            $this->cursor++;
        }
    }

    #[Tentative]
    public function top(): mixed
    {
        return $this->peek($this->tail - 1);
    }

    #[Tentative]
    public function bottom(): mixed
    {
        return $this->peek($this->head);
    }

    #[Tentative]
    public function __debugInfo(): array
    {
        return get_mangled_object_vars($this) + [
            "\0SplDoublyLinkedList\0flags" => $this->__mode,
            "\0SplDoublyLinkedList\0dllist" => self::toArray(),
        ];
    }

    #[Tentative]
    public function count(): int
    {
        return $this->tail - $this->head;
    }

    #[Tentative]
    public function isEmpty(): bool
    {
        return $this->count() === 0;
    }

    #[Tentative]
    public function toArray(): array
    {
        return array_slice($this->items, $this->head, $this->tail - $this->head);
    }

    #[Tentative]
    public function setIteratorMode(int $mode): int
    {
        if ($this->__mode & 4 && ($this->__mode ^ $mode) & self::IT_MODE_LIFO) {
            throw new RuntimeException("Iterators' LIFO/FIFO modes for SplStack/SplQueue objects are frozen");
        }
        return $this->__mode = ($mode & 3) | ($this->__mode & 4);
    }

    #[Tentative]
    public function getIteratorMode(): int
    {
        return $this->__mode;
    }

    #[Tentative]
    public function offsetExists($index): bool
    {
        $index = __int_argument(1, $index);
        return $index >= 0 && $index < $this->tail - $this->head;
    }

    #[Tentative]
    public function offsetGet($index): mixed
    {
        return $this->items[$this->locate(__int_argument(1, $index))];
    }

    #[Tentative]
    public function offsetSet($index, mixed $value): void
    {
        if ($index === null) {
            self::push($value);
        } else {
            $this->items[$this->locate(__int_argument(1, $index, '?int'))] = $value;
        }
    }

    #[Tentative]
    public function offsetUnset($index): void
    {
        $at = $this->locate(__int_argument(1, $index)) - $this->head;
        $this->noteEdit($at, -1);
        $removed = $this->items[$this->head + $at]; // its destructor must find the list whole
        if ($at < $this->tail - $this->head - $at) {
            $this->carry($this->head + $at, $this->head, $removed);
            $this->take($this->head++);
            $this->compact();
        } else {
            $this->carry($this->head + $at, $this->tail - 1, $removed);
            $this->take(--$this->tail);
        }
    }

    #[Tentative]
    public function rewind(): void
    {
        $count = $this->tail - $this->head;
        $this->position = $this->__mode & self::IT_MODE_LIFO ? $count - 1 : 0;
        $this->cursor = $count === 0 ? -1 : $this->position;
    }

    #[Tentative]
    public function current(): mixed
    {
        return self::valid() ? $this->items[$this->head + $this->cursor] : null;
    }

    #[Tentative]
    public function key(): int
    {
        return $this->position;
    }

    #[Tentative]
    public function prev(): void
    {
        $this->step(!($this->__mode & self::IT_MODE_LIFO));
    }

    #[Tentative]
    public function next(): void
    {
        $this->step((bool) ($this->__mode & self::IT_MODE_LIFO));
    }

    #[Tentative]
    public function valid(): bool
    {
        return $this->cursor >= 0 && $this->cursor < $this->tail - $this->head;
    }

    #[Tentative]
    public function unserialize(string $data): void
    {
        __unserialize_parts($this, $data);
    }

    #[Internal]
    public function __readParts(string $data): void
    {
        $offset = 0;
        $mode = __unserialize_part($data, $offset, '', 'int');
        $this->reset([]);
        $this->__mode = $mode;
        while ($offset < strlen($data)) {
            self::push(__unserialize_part($data, $offset, ':'));
        }
    }

    #[Tentative]
    public function serialize(): string
    {
        return implode(':', __serialize_parts([$this->__mode, ...self::toArray()]));
    }

    #[Tentative]
    public function __serialize(): array
    {
        return [$this->__mode, self::toArray(), get_mangled_object_vars($this)];
    }

    #[Tentative]
    public function __unserialize(array $data): void
    {
        if (!is_int($data[0] ?? null) || !is_array($data[1] ?? null) || !is_array($data[2] ?? null)) {
            throw new UnexpectedValueException('Incomplete or ill-typed serialization data');
        }
        $this->__mode = $data[0];
        $this->reset([...self::toArray(), ...array_values($data[1])]);
        __restore_properties($this, $data[2]);
    }

    /** A clone starts at its first element, whatever the direction. */
    #[Internal]
    public function __cloned(self $original): void
    {
        $this->position = 0;
        $this->cursor = $this->head === $this->tail ? -1 : 0;
    }

    /** A loop has its own position and direction, so loops over one list can nest. */
    #[Internal]
    public function __iterate(): Generator
    {
        $step = $this->__mode & self::IT_MODE_LIFO ? -1 : 1;
        $key = $step < 0 ? self::count() - 1 : 0;
        if ($this->__mode & self::IT_MODE_DELETE) {
            for (; $key >= 0 && $key < self::count(); $key += min($step, 0)) {
                yield $key => $this->items[$this->head + $key];
                self::count() > 0 && ($step < 0 ? self::pop() : self::shift());
            }
            return;
        }
        for ($index = $key; $index >= 0 && ($at = $this->head + $index) < $this->tail; $index += $step, $key += $step) {
            $shifted = $this->shifted;
            $editCount = $this->editCount;
            yield $key => $this->items[$at];
            if ($this->shifted !== $shifted || $this->editCount !== $editCount || $at >= $this->tail) {
                $index = $this->indexAfterEdits($index + $shifted, $editCount);
                if ($index < 0 || $index >= self::count()) {
                    return;
                }
            }
        }
    }

    #[Internal]
    private function noteEdit(int $index, int $change): void
    {
        if ($this->cursor >= $index) {
            $this->cursor = $this->cursor === $index && $change < 0 ? -1 : $this->cursor + $change;
        }
        $slot = 2 * ($this->editCount++ % self::REMEMBERED_EDITS);
        $this->edits[$slot] = $index + $this->shifted;
        $this->edits[$slot + 1] = $change;
    }

    /** The index of the element that had this place before the edits from `first` on, or -1 if one removed it. */
    #[Internal]
    private function indexAfterEdits(int $place, int $first): int
    {
        for ($edit = max($first, $this->editCount - self::REMEMBERED_EDITS); $edit < $this->editCount; $edit++) {
            $slot = 2 * ($edit % self::REMEMBERED_EDITS);
            $edited = $this->edits[$slot];
            $change = $this->edits[$slot + 1];
            if ($edited === $place && $change < 0) {
                return -1;
            }
            $place += $edited <= $place ? $change : 0;
        }
        return $place - $this->shifted;
    }

    /** Lets go of an element that has left the window. Numbers stay, so that a list of them keeps its compact form. */
    #[Internal]
    private function take(int $at): mixed
    {
        $value = $this->items[$at];
        if (!is_int($value) && !is_float($value)) {
            $this->items[$at] = null;
        }
        return $value;
    }

    #[Internal]
    private function peek(int $at): mixed
    {
        return $this->head < $this->tail
            ? $this->items[$at]
            : throw new RuntimeException("Can't peek at an empty datastructure");
    }

    #[Internal]
    private function locate(int $index): int
    {
        if ($index < 0 || $index >= $this->tail - $this->head) {
            throw new OutOfRangeException(__argument(1, 'is out of range'));
        }
        return $this->__mode & self::IT_MODE_LIFO ? $this->tail - 1 - $index : $this->head + $index;
    }

    #[Internal]
    private function reset(array $items): void
    {
        $this->head = 0;
        $this->tail = count($items);
        $this->items = $items;
    }

    #[Internal]
    private function compact(): void
    {
        if ($this->head > 1024 + 2 * ($this->tail - $this->head)) {
            $this->reset(self::toArray());
        }
    }

    #[Internal]
    private function widenHead(): void
    {
        if ($this->head === 0) {
            $room = $this->tail + 4;
            $this->items = [...array_fill(0, $room, 0), ...self::toArray()];
            $this->head = $room;
            $this->tail += $room;
        }
        $this->head--;
    }

    /** Puts the value at `to`, and moves what lay up to there by one towards `from`. Edits use the nearer end. */
    #[Internal]
    private function carry(int $from, int $to, mixed $value): void
    {
        for ($step = $to <=> $from; $from !== $to; $from += $step) {
            $this->items[$from] = $this->items[$from + $step];
        }
        $this->items[$to] = $value;
    }

    #[Internal]
    private function step(bool $backwards): void
    {
        if (!self::valid()) {
            return;
        }
        $deletes = $this->__mode & self::IT_MODE_DELETE;
        $this->cursor += $backwards ? -1 : 1;
        $this->position += $backwards ? -1 : ($deletes ? 0 : 1);
        if ($deletes) {
            $backwards ? self::pop() : self::shift();
        }
        if (!self::valid()) {
            $this->cursor = -1;
        }
    }
}

class SplQueue extends SplDoublyLinkedList
{
    #[Internal]
    protected int $__mode = 4;

    #[Tentative]
    public function enqueue(mixed $value): void
    {
        parent::push($value);
    }

    #[Tentative]
    public function dequeue(): mixed
    {
        return parent::shift();
    }
}

class SplStack extends SplDoublyLinkedList
{
    #[Internal]
    protected int $__mode = 6;
}
