<?php
// Compiles transliteration rules, in the syntax of UTS 35, to the nodes that transliteration.c runs.
//
// A side of a rule is first read as a list of parts: a code point, a set, one of the marks "{", "}", "|" and "@", or
// an array of a node's kind, its list of parts and its other operands. Only the direction in use becomes nodes.

#[Internal]
final class __RuleParser
{
    private const array OPERATORS = [
        '<>' => '↔', '>' => '→', '<' => '←', '↔' => '↔', '→' => '→', '←' => '←', '=' => '=',
    ];
    private const int MOST_SEGMENTS = 9;

    private __RuleReader $reader;
    private __RuleSteps $steps;
    /** @var list<int> */
    private array $rules = [];
    private bool $isInPass = false;
    private int $segments = 0;

    public function __construct(string $source, private bool $isReversed)
    {
        $this->reader = new __RuleReader($source);
        $this->steps = new __RuleSteps($this->reader, $isReversed);
    }

    public function parse(): int
    {
        while ($this->peek() !== '') {
            if ($this->reader->accept('::')) {
                $this->endPass();
                $this->steps->readId(true);
            } elseif ($this->peek() !== ';') {
                $this->statement();
                $this->isInPass = true;
            }
            $this->peek() === '' || $this->reader->expect(';');
        }
        $this->endPass();
        return $this->steps->finish() ?? $this->reader->fail('an unknown ID');
    }

    private function peek(): string
    {
        while ($this->reader->peek() === '#') {
            $this->reader->skipLine();
        }
        return $this->reader->peek();
    }

    private function endPass(): void
    {
        if ($this->isInPass) {
            $kind = $this->rules === [] ? __RuleNode::STEPS : __RuleNode::RULES;
            $this->steps->addPass(__add_rule_node($kind, $this->rules === [] ? [] : [0, ...$this->rules]));
        }
        $this->rules = [];
        $this->isInPass = false;
    }

    private function statement(): void
    {
        $start = $this->reader->at;
        $name = $this->reader->accept('$') ? $this->reader->word('_') : '';
        if ($name !== '' && $this->reader->accept('=')) {
            $this->reader->variables[$name] = $this->parts();
            return;
        }
        $this->reader->at = $start;
        $this->segments = 0;
        $left = $this->parts();
        $operator = array_find(self::OPERATORS, fn (string $_, string $word): bool => $this->reader->accept($word));
        $this->segments = 0;
        $right = $operator === null || $operator === '=' ? $this->reader->fail('a missing operator') : $this->parts();
        if ($operator !== ($this->isReversed ? '→' : '←')) {
            $this->isReversed ? $this->addRule($right, $left) : $this->addRule($left, $right);
        }
    }

    /** @return list<mixed> */
    private function parts(): array
    {
        $parts = $last = [];
        while (!in_array($next = $this->peek(), ['', ';', ')'], true) && !isset(self::OPERATORS[$next])) {
            if (str_contains('*+?', $next)) {
                $this->reader->take();
                $last = [[__RuleNode::REPEAT, $last, (int) ($next === '+'), (int) ($next !== '?')]];
            } else {
                array_push($parts, ...$last);
                $last = $this->atom($next);
            }
        }
        return [...$parts, ...$last];
    }

    /** @return list<mixed> what a quantifier would apply to */
    private function atom(string $next): array
    {
        if ($this->reader->isAtSet()) {
            return [$this->reader->set()];
        }
        if ($next === '\\' || !ctype_punct($next)) {
            return [$this->reader->code()];
        }
        return match ($this->reader->take()) {
            '{', '}', '|', '@' => [$next],
            "'" => $this->quoted(),
            '^' => [[__RuleNode::TEXT_START, null]],
            '.' => [new __UnicodeSet([10, 11, 13, 14, 0x2028, 0x202a, 0xffff, 0x10000])->complement()],
            '$' => $this->reference($this->reader->word('_')),
            '(' => [$this->segment(++$this->segments)],
            '&' => [$this->call()],
            default => $this->reader->fail("an unquoted \"$next\""),
        };
    }

    /** @return list<int> */
    private function quoted(): array
    {
        $codes = [];
        while (true) {
            $character = $this->reader->take();
            if ($character === "'") {
                if ($codes === [] || $this->reader->text($this->reader->at, $this->reader->at + 1) !== "'") {
                    return $codes === [] ? [ord("'")] : $codes;
                }
                $this->reader->take();
            }
            $codes[] = mb_ord($character, 'UTF-8');
        }
    }

    /** @return list<mixed> */
    private function reference(string $name): array
    {
        if ($name === '') {
            return [[__RuleNode::TEXT_END, null]];
        }
        if (!ctype_digit($name[0])) {
            return $this->reader->variable($name);
        }
        $this->reader->at -= mb_strlen($name, 'UTF-8') - 1;
        return strspn($name, '0123456789') === 1
            ? [[__RuleNode::BACK_REFERENCE, null, (int) $name[0]]]
            : $this->reader->fail('over nine segments');
    }

    /** @return list<mixed> */
    private function segment(int $number): array
    {
        $parts = $number <= self::MOST_SEGMENTS ? $this->parts() : $this->reader->fail('over nine segments');
        $this->reader->expect(')');
        return [__RuleNode::SEGMENT, $parts, $number];
    }

    /** @return list<mixed> */
    private function call(): array
    {
        $this->reader->peek();
        $name = $this->reader->word('_-/');
        $this->reader->expect('(');
        $parts = $this->parts();
        $this->reader->expect(')');
        return [__RuleNode::CALL, $parts, $name];
    }

    /**
     * @param list<mixed> $input
     * @param list<mixed> $output
     */
    private function addRule(array $input, array $output): void
    {
        $isNoCursor = fn (mixed $part): bool => $part !== '|' && $part !== '@';
        [$before, $key, $after] = self::splitContext(array_values(array_filter($input, $isNoCursor)));
        $output = self::splitContext($output)[1];
        $cursor = array_search('|', $output, true);
        if ($cursor !== false) {
            // Each "@" moves the cursor one character out of the output, on the side where it stands.
            $distance = count(array_keys($output, '@', true));
            $isAhead = ($output[$cursor - 1] ?? null) === '@';
            $output[$cursor] = [__RuleNode::CURSOR, null, $isAhead ? $distance : 0, $isAhead ? 0 : $distance];
        }
        $output = array_values(array_filter($output, $isNoCursor));
        array_push($this->rules, $this->item($key, false), $this->item($output, true));
        array_push($this->rules, $this->item($before, false), $this->item($after, false));
    }

    /**
     * @param list<mixed> $parts
     * @return list<list<mixed>> those before "{", between the braces, and after "}"
     */
    private static function splitContext(array $parts): array
    {
        $open = array_search('{', $parts, true);
        $close = array_search('}', $parts, true);
        [$start, $end] = [$open === false ? 0 : $open + 1, $close === false ? count($parts) : $close];
        $key = array_slice($parts, $start, $end - $start);
        return [array_slice($parts, 0, (int) $open), $key, array_slice($parts, $end + 1)];
    }

    /** @param list<mixed> $parts */
    private function item(array $parts, bool $isOutput): int
    {
        if (count($parts) !== 1) {
            $items = array_map(fn (mixed $part): int => $this->item([$part], $isOutput), $parts);
            return 2 * __add_rule_node(__RuleNode::SEQUENCE, $items) + 1;
        }
        $part = $parts[0];
        if (is_int($part)) {
            return 2 * $part;
        }
        if (is_string($part) || $isOutput !== (is_array($part) && $part[0] >= __RuleNode::BACK_REFERENCE)) {
            $this->reader->fail('a misplaced pattern');
        }
        return 2 * ($part instanceof __UnicodeSet ? $this->setNode($part) : $this->node($part, $isOutput)) + 1;
    }

    /** @param list<mixed> $part */
    private function node(array $part, bool $isOutput): int
    {
        $inner = $part[1] === null ? [] : [$this->item($part[1], $isOutput)];
        return __add_rule_node($part[0], $part[0] === __RuleNode::CALL
            ? [__RuleSteps::named($part[2]) ?? $this->reader->fail('an unknown function'), ...$inner]
            : [...$inner, ...array_slice($part, 2)]);
    }

    private function setNode(__UnicodeSet $set): int
    {
        $node = __RuleNode::ofSet($set);
        $strings = $set->strings;
        usort($strings, fn (array $left, array $right): int => count($right) <=> count($left));
        $choices = array_map(fn (array $codes): int => $this->item($codes, false), $strings);
        return $choices === [] ? $node : __add_rule_node(__RuleNode::CHOICE, [...$choices, 2 * $node + 1]);
    }
}
