<?php
// Iterators that stay one element ahead, and so know whether another follows.

class CachingIterator extends IteratorIterator implements ArrayAccess, Countable, Stringable
{
    public const int CALL_TOSTRING = 1;
    public const int CATCH_GET_CHILD = 16;
    public const int TOSTRING_USE_KEY = 2;
    public const int TOSTRING_USE_CURRENT = 4;
    public const int TOSTRING_USE_INNER = 8;
    public const int FULL_CACHE = 256;

    #[Internal]
    private int $flags = 0;
    #[Internal]
    private bool $isValid = false;
    #[Internal]
    private array $cache = [];
    #[Internal]
    private string $text = '';

    public function __construct(Iterator $iterator, int $flags = CachingIterator::CALL_TOSTRING)
    {
        self::checkFlags(2, $flags);
        $this->__wrap($iterator);
        $this->flags = $flags & 0xffff;
    }

    #[Tentative]
    public function rewind(): void
    {
        $this->__rewind();
        $this->cache = [];
        self::next();
    }

    #[Tentative]
    public function valid(): bool
    {
        $this->__check();
        return $this->isValid;
    }

    #[Tentative]
    public function next(): void
    {
        $this->text = '';
        $this->isValid = $this->__fetch();
        if ($this->isValid && $this->flags & self::FULL_CACHE) {
            $this->cache[$this->__key] = $this->__current;
        }
        $this->__fetchChildren($this->flags);
        if (!$this->isValid) {
            return;
        }
        if ($this->flags & self::TOSTRING_USE_INNER) {
            $this->text = (string) $this->__inner;
        } elseif ($this->flags & self::CALL_TOSTRING) {
            $this->text = (string) $this->__current;
        }
        $this->__inner->next();
    }

    #[Tentative]
    public function hasNext(): bool
    {
        return (bool) parent::getInnerIterator()->valid();
    }

    public function __toString(): string
    {
        if (!(self::getFlags() & 15)) {
            throw new BadMethodCallException(
                static::class . ' does not fetch string value (see CachingIterator::__construct)',
            );
        }
        if ($this->flags & self::TOSTRING_USE_KEY) {
            return (string) $this->__key;
        }
        return $this->flags & self::TOSTRING_USE_CURRENT ? (string) $this->__current : $this->text;
    }

    #[Tentative]
    public function getFlags(): int
    {
        $this->__check();
        return $this->flags;
    }

    #[Tentative]
    public function setFlags(int $flags): void
    {
        $dropped = self::getFlags() & ~$flags;
        self::checkFlags(1, $flags);
        if ($dropped & self::CALL_TOSTRING) {
            throw new InvalidArgumentException('Unsetting flag CALL_TO_STRING is not possible');
        }
        if ($dropped & self::TOSTRING_USE_INNER) {
            throw new InvalidArgumentException('Unsetting flag TOSTRING_USE_INNER is not possible');
        }
        if ($flags & ~$this->flags & self::FULL_CACHE) {
            $this->cache = [];
        }
        $this->flags = $flags & 0xffff;
    }

    #[Tentative]
    public function getCache(): array
    {
        if (!(self::getFlags() & self::FULL_CACHE)) {
            throw new BadMethodCallException(
                static::class . ' does not use a full cache (see CachingIterator::__construct)',
            );
        }
        return $this->cache;
    }

    #[Tentative]
    public function offsetGet($key): mixed
    {
        $key = $this->cacheKey($key);
        if (!array_key_exists($key, $this->cache)) {
            __raise(E_WARNING, "Undefined array key \"$key\"");
        }
        return $this->cache[$key] ?? null;
    }

    #[Tentative]
    public function offsetSet($key, mixed $value): void
    {
        $this->cache[$this->cacheKey($key)] = $value;
    }

    #[Tentative]
    public function offsetUnset($key): void
    {
        unset($this->cache[$this->cacheKey($key)]);
    }

    #[Tentative]
    public function offsetExists($key): bool
    {
        return isset($this->cache[$this->cacheKey($key)]);
    }

    #[Tentative]
    public function count(): int
    {
        return count(self::getCache());
    }

    #[Internal]
    protected function __fetchChildren(int $flags): void {}

    #[Internal]
    private function cacheKey(mixed $key): string
    {
        if ($key === null) {
            __warn('Passing null to parameter #1 ($key) of type string is deprecated', E_DEPRECATED);
        } elseif (!is_scalar($key) && !($key instanceof Stringable)) {
            throw new TypeError(__argument(1, 'must be of type string, ' . get_debug_type($key) . ' given'));
        }
        self::getCache();
        return (string) $key;
    }

    #[Internal]
    private static function checkFlags(int $position, int $flags): void
    {
        $sources = $flags & 15;
        if ($sources & ($sources - 1)) {
            throw new ValueError(
                __argument(
                    $position,
                    'must contain only one of CachingIterator::CALL_TOSTRING, CachingIterator::TOSTRING_USE_KEY, ' .
                        'CachingIterator::TOSTRING_USE_CURRENT, or CachingIterator::TOSTRING_USE_INNER',
                ),
            );
        }
    }
}

class RecursiveCachingIterator extends CachingIterator implements RecursiveIterator
{
    #[Internal]
    private ?RecursiveCachingIterator $children = null;

    public function __construct(Iterator $iterator, int $flags = RecursiveCachingIterator::CALL_TOSTRING)
    {
        if (!($iterator instanceof RecursiveIterator)) {
            throw new TypeError(
                'RecursiveCachingIterator::__construct(): Argument #1 ($iterator) must be of type RecursiveIterator, ' .
                    $iterator::class .
                    ' given',
            );
        }
        parent::__construct($iterator, $flags);
    }

    #[Tentative]
    public function hasChildren(): bool
    {
        return self::getChildren() !== null;
    }

    #[Tentative]
    public function getChildren(): ?RecursiveCachingIterator
    {
        $this->__check();
        return $this->children;
    }

    #[Internal]
    protected function __fetchChildren(int $flags): void
    {
        $this->children = null;
        try {
            if ($this->__hasCurrent && $this->__inner->hasChildren()) {
                $this->children = new RecursiveCachingIterator($this->__inner->getChildren(), $flags);
            }
        } catch (Throwable $error) {
            if (!($flags & self::CATCH_GET_CHILD)) {
                throw $error;
            }
        }
    }
}
