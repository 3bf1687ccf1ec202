<?php
// The interfaces that the language itself understands, and its plainest classes.

#[AllowDynamicProperties]
class stdClass {}

interface Traversable {}

interface IteratorAggregate extends Traversable
{
    #[Tentative]
    public function getIterator(): Traversable;
}

interface Iterator extends Traversable
{
    #[Tentative]
    public function current(): mixed;

    #[Tentative]
    public function next(): void;

    #[Tentative]
    public function key(): mixed;

    #[Tentative]
    public function valid(): bool;

    #[Tentative]
    public function rewind(): void;
}

interface ArrayAccess
{
    #[Tentative]
    public function offsetExists(mixed $offset): bool;

    #[Tentative]
    public function offsetGet(mixed $offset): mixed;

    #[Tentative]
    public function offsetSet(mixed $offset, mixed $value): void;

    #[Tentative]
    public function offsetUnset(mixed $offset): void;
}

interface Serializable
{
    public function serialize();

    public function unserialize(string $data);
}

interface Countable
{
    #[Tentative]
    public function count(): int;
}

interface Stringable
{
    public function __toString(): string;
}

interface UnitEnum
{
    public static function cases(): array;
}

interface BackedEnum extends UnitEnum
{
    public static function from(int|string $value): static;

    public static function tryFrom(int|string $value): ?static;
}

/** What the getIterator() of a builtin class gives. */
#[NotSerializable, NotCloneable]
final class InternalIterator implements Iterator
{
    #[Internal]
    private Closure $start;

    #[Internal]
    private Iterator $inner;

    private function __construct() {}

    /** `$start` gives a fresh iterator for each pass, and may be a generator function. */
    #[Internal]
    public static function __over(Closure $start): self
    {
        $iterator = new self();
        $iterator->start = $start;
        $iterator->inner = $start();
        return $iterator;
    }

    public function current(): mixed
    {
        return $this->inner->current();
    }

    public function key(): mixed
    {
        return $this->inner->key();
    }

    public function next(): void
    {
        $this->inner->next();
    }

    public function valid(): bool
    {
        return $this->inner->valid();
    }

    public function rewind(): void
    {
        $this->inner = ($this->start)();
    }
}
