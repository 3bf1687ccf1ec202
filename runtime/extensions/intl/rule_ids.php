<?php
// Compiles the IDs of transliterators, such as "NFD; [:Mn:] Remove". The generator of the tables runs this too.

/** The kinds of nodes, as in transliteration.c. */
#[Internal]
final class __RuleNode
{
    public const int PACKED_SET = 0;
    public const int SEQUENCE = 2;
    public const int CHOICE = 3;
    public const int REPEAT = 4;
    public const int SEGMENT = 5;
    public const int TEXT_START = 6;
    public const int TEXT_END = 7;
    public const int BACK_REFERENCE = 8;
    public const int CALL = 9;
    public const int CURSOR = 10;
    public const int RULES = 11;
    public const int STEPS = 12;
    public const int FILTER = 13;
    public const int NORMALIZE = 14;
    public const int BY_SCRIPT = 15;
    public const int UNSUPPORTED = 16;

    public static function ofSet(__UnicodeSet $set): int
    {
        $distances = [];
        foreach ($set->boundaries as $index => $code) {
            $distances[] = $code - ($set->boundaries[$index - 1] ?? 0);
        }
        return __add_rule_node(self::PACKED_SET, $distances);
    }

    public static function filtered(?__UnicodeSet $filter, int $step): int
    {
        return $filter === null ? $step : __add_rule_node(self::FILTER, [self::ofSet($filter), $step]);
    }
}

/** The steps of a transliterator, gathered in the order in which they are written. */
#[Internal]
final class __RuleSteps
{
    /** What an ID names that looks like one of ICU's, but is not. */
    public const int ABSENT = -1;
    private const array INVERSES = [
        'nfc' => 'NFD', 'nfd' => 'NFC', 'nfkc' => 'NFKD', 'nfkd' => 'NFKC', 'lower' => 'Upper', 'upper' => 'Lower',
        'title' => 'Lower', 'null' => 'Null', 'remove' => 'Null',
    ];

    /** @var list<string> */
    private array $ids = [];
    /** @var list<int> */
    private array $steps = [];
    /** @var list<array{list<int>, int}> each pass of rules, after the steps that are named before it */
    private array $passes = [];
    private ?__UnicodeSet $filter = null;
    /** ICU applies the filter of a first step to all the named steps that follow it. */
    private ?__UnicodeSet $leadingFilter = null;
    private bool $isValid = true;

    public function __construct(private __RuleReader $reader, private bool $isReversed) {}

    public function addPass(int $rules): void
    {
        $this->passes[] = [$this->takeSteps(), $rules];
    }

    /** Null if an ID names nothing that ICU has. */
    public function finish(): ?int
    {
        // Reversing rules that do not end with a named step, ICU leaves each pass after the steps that preceded it.
        $swaps = $this->isReversed && $this->steps === [];
        $steps = [];
        foreach ($this->passes as [$named, $rules]) {
            array_push($steps, ...($swaps ? [$rules, ...$named] : [...$named, $rules]));
        }
        array_push($steps, ...$this->takeSteps());
        $node = __add_rule_node(__RuleNode::STEPS, $this->isReversed ? array_reverse($steps) : $steps);
        return $this->isValid ? __RuleNode::filtered($this->filter, $node) : null;
    }

    public function id(): string
    {
        return implode(';', $this->isReversed ? array_reverse($this->ids) : $this->ids);
    }

    /** Reads "FILTER NAME (FILTER NAME)", where each part is optional and the parentheses hold the inverse. */
    public function readId(bool $isInRules): void
    {
        [$filter, $prefix, $name] = $this->readPart();
        $written = $prefix . $name;
        if ($this->reader->accept('(')) {
            $inverse = $this->readPart();
            $this->reader->expect(')');
            $written = $this->isReversed ? "$inverse[1]$inverse[2]($written)" : "$written($inverse[1]$inverse[2])";
            [$filter, , $name] = $this->isReversed ? $inverse : [$filter, '', $name];
        } elseif ($written === '') {
            $this->isValid = false;
        } elseif ($this->isReversed) {
            $name = $name === '' ? '' : self::inverse($name);
            [$filter, $written] = $name === '' ? [null, "($prefix)"] : [$filter, $prefix . $name];
        }
        $this->ids[] = $written;
        $step = $name === '' ? null : self::named($name);
        if ($step !== null) {
            if ($this->steps === [] && !$this->isReversed && ($isInRules || $this->filter === null)) {
                $this->leadingFilter = $filter;
            }
            $this->steps[] = __RuleNode::filtered($filter, $step);
        } elseif ($name !== '') {
            $this->isValid = false;
        } elseif ($filter !== null) {
            $isFirst = $this->steps === [] && $this->passes === [];
            $this->isValid = $this->isValid && $this->filter === null && ($this->isReversed || $isFirst);
            $this->filter = $filter;
        }
    }

    /** Null if ICU has no such transliterator either. */
    public static function named(string $name): ?int
    {
        $key = strtolower(str_contains($name, '-') ? $name : "any-$name");
        $step = __named_rule_node($key);
        // ICU takes a locale for its script.
        $mayExist = fn (string $word): bool => __named_rule_node("?$word") !== null
            || in_array(strcspn($word, '_'), [2, 3], true);
        if ($step === null && array_all(explode('-', explode('/', $key)[0]), $mayExist)) {
            throw new Error("The transliterator \"$name\" is not supported by php-native");
        }
        return $step === self::ABSENT ? null : $step;
    }

    /** @return list<int> */
    private function takeSteps(): array
    {
        [$steps, $filter] = [$this->steps, $this->leadingFilter];
        [$this->steps, $this->leadingFilter] = [[], null];
        return $filter === null ? $steps : [__RuleNode::filtered($filter, __add_rule_node(__RuleNode::STEPS, $steps))];
    }

    /** @return array{?__UnicodeSet, string, string} a filter, its text, and a name */
    private function readPart(): array
    {
        $hasFilter = $this->reader->isAtSet();
        $start = $this->reader->at;
        $filter = $hasFilter ? $this->reader->set() : null;
        $this->reader->peek();
        $prefix = $this->reader->text($start, $this->reader->at);
        $name = $this->reader->word('_-/');
        return [$filter, $name === '' ? rtrim($prefix) : $prefix, $name];
    }

    private static function inverse(string $name): string
    {
        [$pair, $variant] = explode('/', $name, 2) + [1 => null];
        [$source, $target] = str_contains($pair, '-') ? explode('-', $pair, 2) : [null, $pair];
        $special = strtolower($source ?? 'any') === 'any' ? self::INVERSES[strtolower($target)] ?? null : null;
        $inverse = $special === null ? "$target-" . ($source ?? 'Any') : ($source === null ? '' : 'Any-') . $special;
        return $variant === null ? $inverse : "$inverse/$variant";
    }
}
