<?php
// Iterators that wrap another. Each keeps the inner iterator's current value and key, as fetched at its last move.

interface RecursiveIterator extends Iterator
{
    #[Tentative]
    public function hasChildren(): bool;

    #[Tentative]
    public function getChildren(): ?RecursiveIterator;
}

interface OuterIterator extends Iterator
{
    #[Tentative]
    public function getInnerIterator(): ?Iterator;
}

interface SeekableIterator extends Iterator
{
    #[Tentative]
    public function seek(int $offset): void;
}

#[Internal]
function __refuse_unconstructed(): never
{
    throw new Error('The object is in an invalid state as the parent constructor was not called');
}

#[Internal]
function __iterator_of(IteratorAggregate $aggregate): Traversable
{
    $iterator = $aggregate->getIterator();
    return $iterator instanceof Traversable
        ? $iterator
        : throw new LogicException(
            $aggregate::class . '::getIterator() must return an object that implements Traversable',
        );
}

#[NotCloneable, Frequent]
class IteratorIterator implements OuterIterator
{
    #[Internal]
    protected ?Iterator $__inner = null;
    #[Internal]
    protected bool $__isConstructed = false;
    #[Internal]
    protected bool $__hasCurrent = false;
    #[Internal]
    protected mixed $__current = null;
    #[Internal]
    protected mixed $__key = null;
    #[Internal]
    protected int $__position = 0;

    public function __construct(Traversable $iterator, ?string $class = null)
    {
        if (
            $class !== null &&
            !($iterator instanceof Iterator) &&
            (!($iterator instanceof $class) || !is_a($class, Traversable::class, true))
        ) {
            throw new LogicException(
                'Class to downcast to not found or not base class of or does not implement Traversable',
            );
        }
        while ($iterator instanceof IteratorAggregate) {
            $iterator = __iterator_of($iterator);
        }
        $this->__wrap($iterator);
    }

    #[Tentative]
    public function getInnerIterator(): ?Iterator
    {
        $this->__check();
        return $this->__inner;
    }

    #[Tentative]
    public function rewind(): void
    {
        $this->__rewind();
        $this->__fetch();
    }

    #[Tentative]
    public function valid(): bool
    {
        $this->__check();
        return $this->__hasCurrent;
    }

    #[Tentative]
    public function key(): mixed
    {
        $this->__check();
        return $this->__key;
    }

    #[Tentative]
    public function current(): mixed
    {
        $this->__check();
        return $this->__current;
    }

    #[Tentative]
    public function next(): void
    {
        $this->__advance();
        $this->__fetch();
    }

    /** Methods that the wrapper lacks are those of the inner iterator. */
    #[Internal]
    public function __call(string $name, array $arguments): mixed
    {
        return $this->__inner !== null && is_callable([$this->__inner, $name])
            ? $this->__inner->$name(...$arguments)
            : throw new Error('Call to undefined method ' . static::class . "::$name()");
    }

    #[Internal]
    protected function __wrap(?Iterator $iterator): void
    {
        if ($this->__isConstructed) {
            throw new BadMethodCallException(
                strstr(__builtin_name(), '::', true) . '::getIterator() must be called exactly once per instance',
            );
        }
        $this->__inner = $iterator;
        $this->__isConstructed = true;
    }

    #[Internal]
    protected function __check(): void
    {
        if (!$this->__isConstructed) {
            __refuse_unconstructed();
        }
    }

    #[Internal]
    protected function __forget(): void
    {
        $this->__check();
        $this->__hasCurrent = false;
        $this->__current = $this->__key = null;
    }

    #[Internal]
    protected function __rewind(): void
    {
        $this->__forget();
        $this->__position = 0;
        $this->__inner?->rewind();
    }

    #[Internal]
    protected function __advance(): void
    {
        $this->__forget();
        $this->__inner->next();
        $this->__position++;
    }

    #[Internal]
    protected function __fetch(bool $checks = true): bool
    {
        $this->__forget();
        if ($checks && !$this->__inner?->valid()) {
            return false;
        }
        $this->__current = $this->__inner->current();
        $this->__hasCurrent = true;
        $this->__key = $this->__inner->key();
        return true;
    }
}

#[Frequent]
class LimitIterator extends IteratorIterator
{
    #[Internal]
    private int $offset = 0;
    #[Internal]
    private int $limit = -1;

    public function __construct(Iterator $iterator, int $offset = 0, int $limit = -1)
    {
        __check_not_negative(2, $offset);
        if ($limit < -1) {
            throw new ValueError(__argument(3, 'must be greater than or equal to -1'));
        }
        $this->__wrap($iterator);
        $this->offset = $offset;
        $this->limit = $limit;
    }

    #[Tentative]
    public function rewind(): void
    {
        $this->__rewind();
        self::seek($this->offset);
    }

    #[Tentative]
    public function valid(): bool
    {
        return parent::valid() && $this->isWithin($this->__position);
    }

    #[Tentative]
    public function next(): void
    {
        $this->__advance();
        if ($this->isWithin($this->__position)) {
            $this->__fetch();
        }
    }

    #[Tentative]
    public function seek(int $offset): int
    {
        $this->__forget();
        if ($offset < $this->offset) {
            throw new OutOfBoundsException("Cannot seek to $offset which is below the offset $this->offset");
        }
        if (!$this->isWithin($offset)) {
            throw new OutOfBoundsException(
                "Cannot seek to $offset which is behind offset $this->offset plus count $this->limit",
            );
        }
        if ($offset !== $this->__position && $this->__inner instanceof SeekableIterator) {
            $this->__inner->seek($offset);
            $this->__position = $offset;
            $this->__fetch();
            return $offset;
        }
        if ($offset < $this->__position) {
            $this->__rewind();
        }
        while ($offset > $this->__position && $this->__inner->valid()) {
            $this->__advance();
        }
        if ($this->__inner->valid()) {
            $this->__fetch();
        }
        return $this->__position;
    }

    #[Tentative]
    public function getPosition(): int
    {
        $this->__check();
        return $this->__position;
    }

    #[Internal]
    private function isWithin(int $position): bool
    {
        return $this->limit === -1 || $position - $this->offset < $this->limit;
    }
}

class InfiniteIterator extends IteratorIterator
{
    public function __construct(Iterator $iterator)
    {
        $this->__wrap($iterator);
    }

    #[Tentative]
    public function next(): void
    {
        $this->__advance();
        if (!$this->__fetch()) {
            parent::rewind();
        }
    }
}

class NoRewindIterator extends IteratorIterator
{
    public function __construct(Iterator $iterator)
    {
        $this->__wrap($iterator);
    }

    #[Tentative]
    public function rewind(): void {}

    #[Tentative]
    public function valid(): bool
    {
        return (bool) parent::getInnerIterator()->valid();
    }

    #[Tentative]
    public function key(): mixed
    {
        return parent::getInnerIterator()->key();
    }

    #[Tentative]
    public function current(): mixed
    {
        return parent::getInnerIterator()->current();
    }

    #[Tentative]
    public function next(): void
    {
        parent::getInnerIterator()->next();
    }
}

#[Frequent]
class AppendIterator extends IteratorIterator
{
    #[Internal]
    private ArrayIterator $iterators;

    public function __construct()
    {
        $this->__wrap(null);
        $this->iterators = new ArrayIterator();
    }

    #[Tentative]
    public function append(Iterator $iterator): void
    {
        $this->__check();
        $isExhausted = $this->iterators->valid() && !$this->__inner?->valid();
        $this->iterators->append($iterator);
        if ($isExhausted) {
            $this->iterators->next();
        }
        if ($this->__inner?->valid()) {
            return;
        }
        if (!$this->iterators->valid()) {
            $this->iterators->rewind();
        }
        while ($this->enter() && $this->__inner !== $iterator) {
            $this->iterators->next();
        }
        $this->settle();
    }

    #[Tentative]
    public function rewind(): void
    {
        $this->__check();
        $this->iterators->rewind();
        if ($this->enter()) {
            $this->settle();
        }
    }

    #[Tentative]
    public function valid(): bool
    {
        return parent::valid();
    }

    #[Tentative]
    public function current(): mixed
    {
        $this->__fetch();
        return $this->__current;
    }

    #[Tentative]
    public function next(): void
    {
        $this->__check();
        if ($this->__inner?->valid()) {
            $this->__advance();
        }
        $this->settle();
    }

    #[Tentative]
    public function getIteratorIndex(): ?int
    {
        $this->__check();
        return $this->iterators->key();
    }

    #[Tentative]
    public function getArrayIterator(): ArrayIterator
    {
        $this->__check();
        return $this->iterators;
    }

    #[Internal]
    private function enter(): bool
    {
        $this->__inner = $this->iterators->current();
        $this->__rewind();
        return $this->__inner !== null;
    }

    #[Internal]
    private function settle(): void
    {
        while (!$this->__inner?->valid()) {
            $this->iterators->next();
            if (!$this->enter()) {
                return;
            }
        }
        $this->__fetch(false);
    }
}

class EmptyIterator implements Iterator
{
    #[Tentative]
    public function current(): never
    {
        throw new BadMethodCallException('Accessing the value of an EmptyIterator');
    }

    #[Tentative]
    public function next(): void {}

    #[Tentative]
    public function key(): never
    {
        throw new BadMethodCallException('Accessing the key of an EmptyIterator');
    }

    #[Tentative]
    public function valid(): false
    {
        return false;
    }

    #[Tentative]
    public function rewind(): void {}
}
