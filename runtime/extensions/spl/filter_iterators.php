<?php
// Iterators that skip what they do not accept.

abstract class FilterIterator extends IteratorIterator
{
    #[Tentative]
    abstract public function accept(): bool;

    public function __construct(Iterator $iterator)
    {
        $this->__wrap($iterator);
    }

    #[Tentative]
    public function rewind(): void
    {
        $this->__rewind();
        $this->settle();
    }

    #[Tentative]
    public function next(): void
    {
        $this->__advance();
        $this->settle();
    }

    #[Internal]
    private function settle(): void
    {
        while ($this->__fetch() && !$this->accept()) {
            $this->__inner->next();
        }
    }
}

class CallbackFilterIterator extends FilterIterator
{
    #[Internal]
    protected mixed $__callback = null;

    public function __construct(Iterator $iterator, callable $callback)
    {
        $this->__wrap($iterator);
        $this->__callback = $callback;
    }

    #[Tentative]
    public function accept(): bool
    {
        return parent::valid() && ($this->__callback)($this->__current, $this->__key, $this->__inner);
    }
}

class RecursiveCallbackFilterIterator extends CallbackFilterIterator implements RecursiveIterator
{
    public function __construct(RecursiveIterator $iterator, callable $callback)
    {
        parent::__construct($iterator, $callback);
    }

    #[Tentative]
    public function hasChildren(): bool
    {
        return (bool) parent::getInnerIterator()->hasChildren();
    }

    #[Tentative]
    public function getChildren(): RecursiveCallbackFilterIterator
    {
        return new static(parent::getInnerIterator()->getChildren(), $this->__callback);
    }
}

abstract class RecursiveFilterIterator extends FilterIterator implements RecursiveIterator
{
    public function __construct(RecursiveIterator $iterator)
    {
        $this->__wrap($iterator);
    }

    #[Tentative]
    public function hasChildren(): bool
    {
        return (bool) parent::getInnerIterator()->hasChildren();
    }

    #[Tentative]
    public function getChildren(): ?RecursiveFilterIterator
    {
        return new static(parent::getInnerIterator()->getChildren());
    }
}

class ParentIterator extends RecursiveFilterIterator
{
    public function __construct(RecursiveIterator $iterator)
    {
        $this->__wrap($iterator);
    }

    #[Tentative]
    public function accept(): bool
    {
        return parent::hasChildren();
    }
}

class RegexIterator extends FilterIterator
{
    public const int USE_KEY = 1;
    public const int INVERT_MATCH = 2;
    public const int MATCH = 0;
    public const int GET_MATCH = 1;
    public const int ALL_MATCHES = 2;
    public const int SPLIT = 3;
    public const int REPLACE = 4;

    public ?string $replacement = null;
    #[Internal]
    private string $pattern = '';
    #[Internal]
    private int $mode = 0;
    #[Internal]
    private int $flags = 0;
    #[Internal]
    private int $pregFlags = 0;

    public function __construct(
        Iterator $iterator,
        string $pattern,
        int $mode = RegexIterator::MATCH,
        int $flags = 0,
        int $pregFlags = 0,
    ) {
        $this->useMode(3, $mode);
        __throw_warnings(InvalidArgumentException::class);
        try {
            preg_match($pattern, '');
        } finally {
            __throw_warnings(null);
        }
        $this->__wrap($iterator);
        [$this->pattern, $this->flags, $this->pregFlags] = [$pattern, $flags, $pregFlags];
    }

    #[Tentative]
    public function accept(): bool
    {
        $usesKey = $this->flags & self::USE_KEY;
        if (!parent::valid() || (!$usesKey && is_array($this->__current))) {
            return false;
        }
        $subject = (string) ($usesKey ? $this->__key : $this->__current);
        $result = $this->__current;
        $count = match ($this->mode) {
            self::MATCH => preg_match($this->pattern, $subject),
            self::GET_MATCH => preg_match($this->pattern, $subject, $result, $this->pregFlags),
            self::ALL_MATCHES => preg_match_all($this->pattern, $subject, $result, $this->pregFlags),
            self::SPLIT => count($result = preg_split($this->pattern, $subject, -1, $this->pregFlags)) - 1,
            self::REPLACE => 0,
        };
        if ($this->mode === self::REPLACE) {
            $result = preg_replace($this->pattern, (string) $this->replacement, $subject, -1, $count);
        }
        if ($this->mode === self::REPLACE && $usesKey) {
            $this->__key = $result;
        } else {
            $this->__current = $result;
        }
        return $count > 0 xor $this->flags & self::INVERT_MATCH;
    }

    #[Tentative]
    public function getMode(): int
    {
        $this->__check();
        return $this->mode;
    }

    #[Tentative]
    public function setMode(int $mode): void
    {
        $this->useMode(1, $mode);
        $this->__check();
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
        $this->__check();
        $this->flags = $flags;
    }

    #[Tentative]
    public function getPregFlags(): int
    {
        $this->__check();
        return $this->pregFlags;
    }

    #[Tentative]
    public function setPregFlags(int $pregFlags): void
    {
        $this->__check();
        $this->pregFlags = $pregFlags;
    }

    #[Tentative]
    public function getRegex(): string
    {
        $this->__check();
        return $this->pattern;
    }

    #[Internal]
    private function useMode(int $position, int $mode): void
    {
        if ($mode < self::MATCH || $mode > self::REPLACE) {
            throw new ValueError(
                __argument(
                    $position,
                    'must be RegexIterator::MATCH, RegexIterator::GET_MATCH, RegexIterator::ALL_MATCHES, ' .
                        'RegexIterator::SPLIT, or RegexIterator::REPLACE',
                ),
            );
        }
        $this->mode = $mode;
    }
}

class RecursiveRegexIterator extends RegexIterator implements RecursiveIterator
{
    public function __construct(
        RecursiveIterator $iterator,
        string $pattern,
        int $mode = RecursiveRegexIterator::MATCH,
        int $flags = 0,
        int $pregFlags = 0,
    ) {
        parent::__construct($iterator, $pattern, $mode, $flags, $pregFlags);
    }

    #[Tentative]
    public function accept(): bool
    {
        return is_array($this->__current) ? $this->__current !== [] : parent::accept();
    }

    #[Tentative]
    public function hasChildren(): bool
    {
        return (bool) parent::getInnerIterator()->hasChildren();
    }

    #[Tentative]
    public function getChildren(): RecursiveRegexIterator
    {
        return new static(
            parent::getInnerIterator()->getChildren(),
            parent::getRegex(),
            parent::getMode(),
            parent::getFlags(),
            parent::getPregFlags(),
        );
    }
}
