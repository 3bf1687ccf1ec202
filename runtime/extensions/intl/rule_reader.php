<?php
// Reads the words of transliteration rules, and their sets of characters. The generator of the tables runs this too.

#[Internal]
final class __UnicodeSet
{
    public const int LIMIT = 0x110000;

    /**
     * @param list<int> $boundaries the code points at which the set turns on, then off, in turns
     * @param array<string, list<int>> $strings its members of several characters
     */
    public function __construct(public array $boundaries = [], public array $strings = []) {}

    /** The operator is "|", "&" or "-". */
    public function combine(string $operator, self $other): self
    {
        [$left, $right] = [$this->boundaries, $other->boundaries];
        $merged = [];
        for ($one = $two = 0; $one < count($left) || $two < count($right);) {
            $code = min($left[$one] ?? PHP_INT_MAX, $right[$two] ?? PHP_INT_MAX);
            $one += (int) (($left[$one] ?? -1) === $code);
            $two += (int) (($right[$two] ?? -1) === $code);
            $holds = $operator === '|' ? $one | $two : $one & ($operator === '&' ? $two : ~$two);
            if (($holds & 1) !== count($merged) % 2) {
                $merged[] = $code;
            }
        }
        return new self($merged, match ($operator) {
            '|' => $this->strings + $other->strings,
            '&' => array_intersect_key($this->strings, $other->strings),
            '-' => array_diff_key($this->strings, $other->strings),
        });
    }

    public function has(int $code): bool
    {
        $index = 0;
        while (($this->boundaries[$index] ?? PHP_INT_MAX) <= $code) {
            $index++;
        }
        return $index % 2 === 1;
    }

    public function complement(): self
    {
        return new self([0, self::LIMIT])->combine('-', $this);
    }

    /** @param list<int> $codes */
    public static function ofString(array $codes): self
    {
        return count($codes) === 1
            ? new self([$codes[0], $codes[0] + 1])
            : new self([], [implode(' ', $codes) => $codes]);
    }
}

#[Internal]
final class __RuleReader
{
    private const array SPACES = [
        ' ', "\t", "\n", "\v", "\f", "\r", "\u{85}", "\u{200e}", "\u{200f}", "\u{2028}", "\u{2029}",
    ];
    private const array ESCAPES = ['a' => 7, 'b' => 8, 'e' => 27, 'f' => 12, 'n' => 10, 'r' => 13, 't' => 9, 'v' => 11];

    public int $at = 0;
    /** @var array<string, list<mixed>> */
    public array $variables = [];
    /** @var list<string> */
    private array $characters;

    public function __construct(string $source)
    {
        $this->characters = mb_str_split($source, 1, 'UTF-8');
    }

    public function fail(string $problem): never
    {
        $place = $this->text(max(0, $this->at - 20), $this->at + 20);
        throw new Error("Transliteration rules with $problem are not supported by php-native, near \"$place\"");
    }

    public function text(int $start, int $end): string
    {
        return implode(array_slice($this->characters, $start, $end - $start));
    }

    /** The next character that is not a space, or "" at the end. */
    public function peek(): string
    {
        while (in_array($this->characters[$this->at] ?? '', self::SPACES, true)) {
            $this->at++;
        }
        return $this->characters[$this->at] ?? '';
    }

    public function take(): string
    {
        return $this->characters[$this->at++] ?? $this->fail('an unfinished end');
    }

    public function accept(string $word): bool
    {
        $length = mb_strlen($word, 'UTF-8');
        $matches = $this->peek() !== '' && $this->text($this->at, $this->at + $length) === $word;
        $this->at += $matches ? $length : 0;
        return $matches;
    }

    public function expect(string $word): void
    {
        $this->accept($word) || $this->fail("a missing \"$word\"");
    }

    public function skipLine(): void
    {
        while (!in_array($this->characters[$this->at] ?? "\n", ["\n", "\r"], true)) {
            $this->at++;
        }
    }

    /** Letters, digits and what `others` has. */
    public function word(string $others): string
    {
        $word = '';
        while (($next = $this->characters[$this->at] ?? '') !== '') {
            if (!$this->isAlphanumeric($next) && !str_contains($others, $next)) {
                break;
            }
            $word .= $this->take();
        }
        return $word;
    }

    /** One character, which may be escaped. */
    public function code(): int
    {
        $character = $this->take();
        if ($character !== '\\') {
            return mb_ord($character, 'UTF-8');
        }
        $character = $this->take();
        $digits = match ($character) {
            'u' => $this->text($this->at, $this->at += 4),
            'U' => $this->text($this->at, $this->at += 8),
            'x' => $this->accept('{') ? $this->upTo('}') : $this->text($this->at, $this->at += 2),
            '0', '1', '2', '3', '4', '5', '6', '7' => dechex($this->octal($character)),
            'N', 'c' => $this->fail("the escape \\$character"),
            default => dechex(self::ESCAPES[$character] ?? mb_ord($character, 'UTF-8')),
        };
        $isValid = ctype_xdigit($digits) && hexdec($digits) < __UnicodeSet::LIMIT;
        return $isValid ? hexdec($digits) : $this->fail('a bad escape');
    }

    /** @return list<mixed> */
    public function variable(string $name): array
    {
        return $this->variables[$name] ?? $this->fail("the undefined variable \$$name");
    }

    public function isAtSet(): bool
    {
        return $this->peek() === '[' || in_array($this->text($this->at, $this->at + 2), ['\p', '\P'], true);
    }

    public function set(): __UnicodeSet
    {
        if ($this->accept('[:')) {
            $isNegated = $this->accept('^');
            $set = $this->property($this->upTo(':'));
            $this->expect(']');
        } elseif (($isNegated = $this->accept('\P{')) || $this->accept('\p{')) {
            $set = $this->property($this->upTo('}'));
        } else {
            $this->expect('[');
            $isNegated = $this->accept('^');
            $set = $this->members();
        }
        return $isNegated ? $set->complement() : $set;
    }

    private function members(): __UnicodeSet
    {
        $set = new __UnicodeSet();
        for ($isFirst = true; !$this->accept(']'); $isFirst = false) {
            $start = $this->at;
            $operator = !$isFirst && in_array($this->peek(), ['-', '&'], true) ? $this->take() : '|';
            if ($operator !== '|' && !$this->isAtSet() && $this->peek() !== '$') {
                [$operator, $this->at] = ['|', $start];
            }
            $set = $set->combine($operator, $this->member());
        }
        return $set;
    }

    private function member(): __UnicodeSet
    {
        if ($this->isAtSet()) {
            return $this->set();
        }
        if ($this->accept('{')) {
            for ($codes = []; !$this->accept('}');) {
                $codes[] = $this->code();
            }
            return __UnicodeSet::ofString($codes);
        }
        if ($this->accept('$')) {
            $name = $this->word('_');
            // On its own it stands for either end of the text, which is read as U+FFFF.
            $items = $name !== '' ? $this->variable($name) : [$this->peek() === ']' ? 0xffff : ord('$')];
            $set = new __UnicodeSet();
            foreach ($items as $item) {
                $part = is_int($item) ? __UnicodeSet::ofString([$item]) : $item;
                $set = $set->combine('|', $part instanceof __UnicodeSet ? $part : $this->fail('a pattern in a set'));
            }
            return $set;
        }
        $first = $last = $this->code();
        $end = $this->at;
        if ($this->accept('-') && !$this->isAtSet() && $this->peek() !== ']' && $this->peek() !== '$') {
            $last = $this->code();
        } else {
            $this->at = $end;
        }
        return $first <= $last ? new __UnicodeSet([$first, $last + 1]) : $this->fail('a reversed range');
    }

    private function property(string $name): __UnicodeSet
    {
        $key = str_replace([' ', '_', '-'], '', strtolower($name));
        $key = str_replace(['generalcategory=', 'gc=', 'script=', 'sc='], '', $key);
        return new __UnicodeSet(__property_boundaries(":$key") ?? $this->fail("the property \"$name\""));
    }

    private function octal(string $first): int
    {
        $length = strspn($this->text($this->at, $this->at + 2), '01234567');
        return octdec($first . $this->text($this->at, $this->at += $length));
    }

    private function upTo(string $end): string
    {
        for ($text = ''; ($next = $this->take()) !== $end;) {
            $text .= $next;
        }
        return $text;
    }

    private function isAlphanumeric(string $character): bool
    {
        if (strlen($character) === 1) {
            return ctype_alnum($character);
        }
        $code = mb_ord($character, 'UTF-8');
        return $this->property('L')->has($code) || $this->property('M')->has($code);
    }
}
