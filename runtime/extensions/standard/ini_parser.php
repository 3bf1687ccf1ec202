<?php
// Reads INI text by recursive descent. A syntax error is an exception that never leaves this file.

const INI_SCANNER_NORMAL = 0;
const INI_SCANNER_RAW = 1;
const INI_SCANNER_TYPED = 2;

#[Internal]
final class __IniParser
{
    private const array KEYWORDS = [
        'true' => true,
        'on' => true,
        'yes' => true,
        'false' => false,
        'off' => false,
        'no' => false,
        'none' => false,
        'null' => null,
    ];

    private const string OPERAND_ENDS = "\r\n;=&|^~()!";

    private int $at = 0;

    public function __construct(private string $text, private int $mode)
    {
        if (str_starts_with($text, "\xEF\xBB\xBF")) {
            $this->at = 3;
        }
    }

    public function line(): int
    {
        return 1 + substr_count(str_replace(["\r\n", "\r"], "\n", substr($this->text, 0, $this->at)), "\n");
    }

    public function parse(bool $keepsSections): array
    {
        [$result, $section] = [[], null];
        while ($this->skip(" \t\r\n") !== '') {
            if ($this->peek() === ';') {
                $this->until("\r\n");
            } elseif ($this->accept('[')) {
                $name = $this->bracketed(false);
                if ($keepsSections) {
                    $result[($section = $name)] = [];
                }
            } elseif ($section === null) {
                $this->entry($result);
            } else {
                $this->entry($result[$section]);
            }
        }
        return $result;
    }

    private function entry(array &$entries): void
    {
        // A keyword is an ordinary key after spaces, though not after a tab.
        $start = $this->at;
        while ($start > 0 && $this->text[$start - 1] === ' ') {
            $start--;
        }
        $isIndented = $start < $this->at && ($start === 0 || $this->text[$start - 1] !== "\t");
        $key = trim($this->until("=\n\r\t;&|^$~(){}!\"[]"), ' ');
        if ($key === '' || $this->peek() === ']') {
            $this->fail();
        }
        if (!$isIndented && array_key_exists(strtolower($key), self::KEYWORDS) && $this->peek() !== '[') {
            $this->failAtKeyword($key);
        }
        $offset = $this->accept('[') ? trim($this->bracketed(true), " \t") : null;
        $this->skip(" \t");
        if (!$this->accept('=')) {
            if ($offset !== null) {
                $this->fail(null, "'='");
            }
            return;
        }
        $value = $this->mode === INI_SCANNER_RAW ? $this->rawValue() : $this->value();
        if ($offset === null) {
            $entries[$key] = $value;
            return;
        }
        if (!is_array($entries[$key] ?? null)) {
            $entries[$key] = [];
        }
        if ($offset === '') {
            $entries[$key][] = $value;
        } else {
            $entries[$key][$offset] = $value;
        }
    }

    private function bracketed(bool $hasConstants): string
    {
        $text =
            $this->mode === INI_SCANNER_RAW && !$hasConstants
                ? trim($this->until("]\r\n"), '"\'')
                : (string) $this->pieces("]\r\n;", $hasConstants);
        if (!$this->accept(']')) {
            $this->fail('end of file', "']'");
        }
        return $text;
    }

    private function rawValue(): string
    {
        $this->skip(" \t");
        $line = $this->until("\r\n");
        $comment = strpos($line, ';', str_starts_with($line, '"') ? (int) strrpos($line, '"') : 0);
        $value = rtrim($comment === false ? $line : substr($line, 0, $comment), " \t");
        return strlen($value) > 1 && $value[0] === '"' && $value[-1] === '"' ? substr($value, 1, -1) : $value;
    }

    private function value(): mixed
    {
        $this->skip(" \t");
        $start = $this->at;
        $word = rtrim($this->until("\r\n;"), " \t");
        $isTyped = $this->mode === INI_SCANNER_TYPED;
        if ($word === '' || array_key_exists(strtolower($word), self::KEYWORDS)) {
            return $word === ''
                ? ''
                : ($isTyped
                    ? self::KEYWORDS[strtolower($word)]
                    : (string) self::KEYWORDS[strtolower($word)]);
        }
        if (
            $isTyped &&
            is_numeric($word) &&
            strspn($word, '0123456789.', (int) ($word[0] === '-')) >= strlen(ltrim($word, '-'))
        ) {
            $hasPoint = str_contains($word, '.');
            return ($hasPoint ? $word[0] !== '-' : is_int($word + 0)) ? $word + 0 : $word;
        }
        $this->at = $start;
        $value = $this->expression();
        if (!str_contains("\r\n;", $this->skip(" \t"))) {
            $this->fail();
        }
        return $isTyped ? $value : (string) $value;
    }

    private function expression(): int|string
    {
        $value = $this->operand();
        while (($operator = $this->skip(" \t")) !== '' && str_contains('|&^', $operator)) {
            $this->at++;
            [$left, $right] = [(int) $value, (int) $this->operand()];
            $value = match ($operator) {
                '|' => $left | $right,
                '&' => $left & $right,
                '^' => $left ^ $right,
            };
        }
        return $value;
    }

    private function operand(): int|string
    {
        $this->skip(" \t");
        if ($this->accept('~')) {
            return ~(int) $this->operand();
        }
        if ($this->accept('!')) {
            return (int) !(int) $this->operand();
        }
        if (!$this->accept('(')) {
            return $this->pieces(self::OPERAND_ENDS, true) ?? $this->fail();
        }
        $value = $this->expression();
        return $this->accept(')') ? $value : $this->fail(null, "'^' or '|' or '&' or ')'");
    }

    /** Words, quoted strings and variables, joined. Null if there are none. */
    private function pieces(string $stops, bool $hasConstants): ?string
    {
        for ($text = null; ($byte = $this->peek()) !== '' && !str_contains($stops, $byte); ) {
            if ($this->accept('"')) {
                $text .= $this->quoted();
                $this->skip(" \t");
            } elseif ($byte === "'" && strpos($this->text, "'", $this->at + 1) === false) {
                // PHP takes an apostrophe that is never closed for the end of the text.
                $this->text = substr($this->text, 0, $this->at);
                return $text ?? $this->fail('end of file');
            } elseif ($this->accept("'")) {
                $text .= $this->until("'");
                $this->at++;
            } elseif ($this->accept('${')) {
                $text .= $this->variable();
            } elseif ($byte === ' ' || $byte === "\t") {
                $start = $this->at;
                if ($this->skip(" \t") === '' || !str_contains("\r\n;\"", $this->peek())) {
                    $text .= substr($this->text, $start, $this->at - $start);
                }
            } else {
                $word = $this->word("$stops \t\"'$");
                $isKeyword = array_key_exists(strtolower($word), self::KEYWORDS);
                if ($isKeyword && $stops === self::OPERAND_ENDS) {
                    $this->failAtKeyword($word);
                }
                $isConstant = $hasConstants && !$isKeyword && !str_contains($word, ':') && defined($word);
                $text .= $isConstant ? constant($word) : $word;
            }
        }
        return $text;
    }

    /** A dollar that starts no variable belongs to it, with the next byte, whatever that is. */
    private function word(string $stops): string
    {
        $word = $this->until($stops);
        while (substr($this->text, $this->at, 2) !== '${' && $this->accept('$')) {
            $next = $this->peek();
            $this->at += strlen($next);
            $word .= ($next === '' ? '' : "\$$next") . $this->until($stops);
        }
        return $word;
    }

    private function quoted(): string
    {
        for ($text = $this->until('"\\$'); !$this->accept('"'); $text .= $this->until('"\\$')) {
            if ($this->peek() === '') {
                $this->fail('end of file', 'TC_DOLLAR_CURLY or TC_QUOTED_STRING or \'"\'');
            }
            if ($this->accept('${')) {
                $text .= $this->variable();
                continue;
            }
            $byte = $this->text[$this->at++];
            $next = $this->peek();
            // A backslash before a quote that ends the line is itself, as in "C:\path\".
            $isEscape =
                $byte === '\\' &&
                ($next === '\\' ||
                    $next === '$' ||
                    ($next === '"' && !str_contains("\r\n", $this->text[$this->at + 1] ?? '')));
            $text .= $isEscape ? $this->text[$this->at++] : $byte;
        }
        return $text;
    }

    private function variable(): string
    {
        $name = trim($this->until(":}\r\n"));
        $fallback = $this->accept(':-') ? $this->pieces("}\r\n", true) : '';
        if (!$this->accept('}')) {
            $this->fail(null, "TC_FALLBACK or '}'");
        }
        return getenv($name) === false ? (string) $fallback : getenv($name);
    }

    private function peek(): string
    {
        return $this->text[$this->at] ?? '';
    }

    private function skip(string $bytes): string
    {
        $this->at += strspn($this->text, $bytes, $this->at);
        return $this->peek();
    }

    private function until(string $bytes): string
    {
        $part = substr($this->text, $this->at, strcspn($this->text, $bytes, $this->at));
        $this->at += strlen($part);
        return $part;
    }

    private function accept(string $expected): bool
    {
        $isNext = substr($this->text, $this->at, strlen($expected)) === $expected;
        $this->at += $isNext ? strlen($expected) : 0;
        return $isNext;
    }

    private function failAtKeyword(string $word): never
    {
        $this->fail(match (self::KEYWORDS[strtolower($word)]) {
            true => 'BOOL_TRUE',
            false => 'BOOL_FALSE',
            null => 'NULL_NULL',
        });
    }

    private function fail(?string $found = null, string $expected = ''): never
    {
        $found ??= str_contains("\r\n;", $this->peek()) ? 'END_OF_LINE' : "'{$this->peek()}'";
        throw new ParseError("syntax error, unexpected $found" . ($expected === '' ? '' : ", expecting $expected"));
    }
}

#[Internal]
function __parse_ini(string $text, string $name, bool $keepsSections, int $mode): array|false
{
    if ($mode < INI_SCANNER_NORMAL || $mode > INI_SCANNER_TYPED) {
        throw new ValueError(__argument(3, 'must be one of INI_SCANNER_NORMAL, INI_SCANNER_RAW, or INI_SCANNER_TYPED'));
    }
    $parser = new __IniParser($text, $mode);
    try {
        return $parser->parse($keepsSections);
    } catch (ParseError $error) {
        __raise(E_WARNING, "{$error->getMessage()} in $name on line {$parser->line()}\n");
        return false;
    }
}

function parse_ini_string(
    string $ini_string,
    bool $process_sections = false,
    int $scanner_mode = INI_SCANNER_NORMAL,
): array|false {
    return __parse_ini(explode("\0", $ini_string, 2)[0], 'Unknown', $process_sections, $scanner_mode);
}

function parse_ini_file(
    string $filename,
    bool $process_sections = false,
    int $scanner_mode = INI_SCANNER_NORMAL,
): array|false {
    if ($filename === '') {
        throw new ValueError(__argument(1, 'must not be empty'));
    }
    $text = file_get_contents($filename, true);
    return $text === false ? false : __parse_ini($text, $filename, $process_sections, $scanner_mode);
}
