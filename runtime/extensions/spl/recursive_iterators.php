<?php
// Depth-first walks. Each level has its iterator and the step that comes next there.

#[NotCloneable]
class RecursiveIteratorIterator implements OuterIterator
{
    public const int LEAVES_ONLY = 0;
    public const int SELF_FIRST = 1;
    public const int CHILD_FIRST = 2;
    public const int CATCH_GET_CHILD = 16;

    #[Internal]
    private const int STEP_NEXT = 0;
    #[Internal]
    private const int STEP_START = 1;
    #[Internal]
    private const int STEP_SELF = 2;
    #[Internal]
    private const int STEP_CHILDREN = 3;

    #[Internal]
    protected array $__iterators = [];
    #[Internal]
    protected int $__depth = 0;
    #[Internal]
    protected int $__flags = 0;
    #[Internal]
    private array $steps = [];
    #[Internal]
    private int $mode = 0;
    #[Internal]
    private int $maxDepth = -1;
    #[Internal]
    private bool $isIterating = false;

    public function __construct(
        Traversable $iterator,
        int $mode = RecursiveIteratorIterator::LEAVES_ONLY,
        int $flags = 0,
    ) {
        if ($iterator instanceof IteratorAggregate) {
            $iterator = __iterator_of($iterator);
        }
        if (!($iterator instanceof RecursiveIterator)) {
            throw new InvalidArgumentException(
                'An instance of RecursiveIterator or IteratorAggregate creating it is required',
            );
        }
        $this->__iterators = [$iterator];
        $this->steps = [self::STEP_START];
        [$this->__depth, $this->mode, $this->__flags] = [0, $mode, $flags];
    }

    #[Tentative]
    public function rewind(): void
    {
        self::getInnerIterator();
        while ($this->__depth > 0) {
            unset($this->__iterators[$this->__depth--]);
            $this->endChildren();
        }
        $this->steps = [self::STEP_START];
        $this->__iterators[0]->rewind();
        if (!$this->isIterating) {
            $this->beginIteration();
        }
        $this->isIterating = true;
        self::next();
    }

    #[Tentative]
    public function valid(): bool
    {
        self::getInnerIterator();
        for ($depth = $this->__depth; $depth >= 0; $depth--) {
            if ($this->__iterators[$depth]->valid()) {
                return true;
            }
        }
        if ($this->isIterating) {
            $this->endIteration();
        }
        return $this->isIterating = false;
    }

    #[Tentative]
    public function key(): mixed
    {
        return self::getInnerIterator()->key();
    }

    #[Tentative]
    public function current(): mixed
    {
        return self::getInnerIterator()->current();
    }

    #[Tentative]
    public function next(): void
    {
        do {
            $hasArrived = $this->step(self::getInnerIterator());
        } while (!$hasArrived);
    }

    #[Tentative]
    public function getDepth(): int
    {
        self::getInnerIterator();
        return $this->__depth;
    }

    #[Tentative]
    public function getSubIterator(?int $level = null): ?RecursiveIterator
    {
        self::getInnerIterator();
        return $this->__iterators[$level ?? $this->__depth] ?? null;
    }

    #[Tentative]
    public function getInnerIterator(): RecursiveIterator
    {
        return $this->__iterators[$this->__depth] ??
            throw new Error('The ' . static::class . " instance wasn't initialized properly");
    }

    #[Tentative]
    public function beginIteration(): void {}

    #[Tentative]
    public function endIteration(): void {}

    #[Tentative]
    public function callHasChildren(): bool
    {
        return (bool) self::getInnerIterator()->hasChildren();
    }

    #[Tentative]
    public function callGetChildren(): ?RecursiveIterator
    {
        $children = self::getInnerIterator()->getChildren();
        return $children instanceof RecursiveIterator ? $children : null;
    }

    #[Tentative]
    public function beginChildren(): void {}

    #[Tentative]
    public function endChildren(): void {}

    #[Tentative]
    public function nextElement(): void {}

    #[Tentative]
    public function setMaxDepth(int $maxDepth = -1): void
    {
        if ($maxDepth < -1) {
            throw new ValueError(__argument(1, 'must be greater than or equal to -1'));
        }
        $this->maxDepth = min($maxDepth, 2147483647);
    }

    #[Tentative]
    public function getMaxDepth(): int|false
    {
        return $this->maxDepth === -1 ? false : $this->maxDepth;
    }

    /** Methods that the walk lacks are those of the current iterator. */
    #[Internal]
    public function __call(string $name, array $arguments): mixed
    {
        $inner = self::getInnerIterator();
        return is_callable([$inner, $name])
            ? $inner->$name(...$arguments)
            : throw new Error('Call to undefined method ' . static::class . "::$name()");
    }

    /** Despite its name, CATCH_GET_CHILD covers most of what a step calls. */
    #[Internal]
    private function tolerate(Throwable $error): void
    {
        if (!($this->__flags & self::CATCH_GET_CHILD)) {
            throw $error;
        }
    }

    /** True once there is an element to give, or none is left. */
    #[Internal]
    private function step(RecursiveIterator $iterator): bool
    {
        $depth = $this->__depth;
        $step = $this->steps[$depth];
        if ($step === self::STEP_CHILDREN) {
            return $this->descend();
        }
        if ($step === self::STEP_SELF) {
            $this->steps[$depth] = $this->mode === self::SELF_FIRST ? self::STEP_CHILDREN : self::STEP_NEXT;
            $this->nextElement();
            return true;
        }
        if ($step === self::STEP_NEXT) {
            try {
                $iterator->next();
            } catch (Throwable $error) {
                $this->tolerate($error);
            }
        }
        if (!$iterator->valid()) {
            return $this->ascend();
        }
        $this->steps[$depth] = self::STEP_NEXT;
        try {
            $hasChildren = $this->callHasChildren();
        } catch (Throwable $error) {
            $this->tolerate($error);
            $hasChildren = false;
        }
        if ($hasChildren) {
            if ($this->maxDepth === -1 || $this->maxDepth > $depth) {
                $this->steps[$depth] = $this->mode === self::SELF_FIRST ? self::STEP_SELF : self::STEP_CHILDREN;
                return false;
            }
            if ($this->mode === self::LEAVES_ONLY) {
                return false;
            }
        }
        try {
            $this->nextElement();
        } catch (Throwable $error) {
            $this->tolerate($error);
        }
        return true;
    }

    #[Internal]
    private function descend(): bool
    {
        try {
            $children = $this->callGetChildren();
        } catch (Throwable $error) {
            $this->tolerate($error);
            $this->steps[$this->__depth] = self::STEP_NEXT;
            return false;
        }
        if (!($children instanceof RecursiveIterator)) {
            throw new UnexpectedValueException(
                'Objects returned by RecursiveIterator::getChildren() must implement RecursiveIterator',
            );
        }
        $this->steps[$this->__depth++] = $this->mode === self::CHILD_FIRST ? self::STEP_SELF : self::STEP_NEXT;
        $this->steps[$this->__depth] = self::STEP_START;
        $this->__iterators[$this->__depth] = $children;
        try {
            $children->rewind();
            $this->beginChildren();
        } catch (Throwable $error) {
            $this->tolerate($error);
        }
        return false;
    }

    #[Internal]
    private function ascend(): bool
    {
        if ($this->__depth === 0) {
            return true;
        }
        try {
            $this->endChildren();
        } catch (Throwable $error) {
            $this->tolerate($error);
        }
        if ($this->__depth > 0) {
            unset($this->__iterators[$this->__depth--]);
        }
        return false;
    }
}

class RecursiveTreeIterator extends RecursiveIteratorIterator
{
    public const int BYPASS_CURRENT = 4;
    public const int BYPASS_KEY = 8;
    public const int PREFIX_LEFT = 0;
    public const int PREFIX_MID_HAS_NEXT = 1;
    public const int PREFIX_MID_LAST = 2;
    public const int PREFIX_END_HAS_NEXT = 3;
    public const int PREFIX_END_LAST = 4;
    public const int PREFIX_RIGHT = 5;

    #[Internal]
    private array $prefixes = ['', '| ', '  ', '|-', '\-', ''];
    #[Internal]
    private string $postfix = '';

    public function __construct(
        RecursiveIterator|IteratorAggregate $iterator,
        int $flags = self::BYPASS_KEY,
        int $cachingIteratorFlags = CachingIterator::CATCH_GET_CHILD,
        int $mode = self::SELF_FIRST,
    ) {
        if ($iterator instanceof IteratorAggregate) {
            $iterator = __iterator_of($iterator);
        }
        parent::__construct(new RecursiveCachingIterator($iterator, $cachingIteratorFlags), $mode, $flags);
    }

    #[Tentative]
    public function key(): mixed
    {
        return $this->__flags & self::BYPASS_KEY ? parent::key() : self::getPrefix() . parent::key() . $this->postfix;
    }

    #[Tentative]
    public function current(): mixed
    {
        if ($this->__flags & self::BYPASS_CURRENT) {
            return parent::current();
        }
        $entry = self::getEntry();
        return self::getPrefix() . $entry . $this->postfix;
    }

    #[Tentative]
    public function getPrefix(): string
    {
        $prefix = $this->prefixes[self::PREFIX_LEFT];
        for ($depth = 0; $depth <= parent::getDepth(); $depth++) {
            $part = $depth < $this->__depth ? self::PREFIX_MID_HAS_NEXT : self::PREFIX_END_HAS_NEXT;
            $prefix .= $this->prefixes[$this->__iterators[$depth]->hasNext() ? $part : $part + 1];
        }
        return $prefix . $this->prefixes[self::PREFIX_RIGHT];
    }

    #[Tentative]
    public function setPostfix(string $postfix): void
    {
        $this->postfix = $postfix;
    }

    #[Tentative]
    public function setPrefixPart(int $part, string $value): void
    {
        if (!isset($this->prefixes[$part])) {
            throw new ValueError(__argument(1, 'must be a RecursiveTreeIterator::PREFIX_* constant'));
        }
        $this->prefixes[$part] = $value;
    }

    #[Tentative]
    public function getEntry(): string
    {
        $entry = parent::current();
        return is_array($entry) ? 'Array' : (string) $entry;
    }

    #[Tentative]
    public function getPostfix(): string
    {
        parent::getInnerIterator();
        return $this->postfix;
    }
}
