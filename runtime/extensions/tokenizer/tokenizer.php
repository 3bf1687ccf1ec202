<?php

// The tokenizer.

/** Three integers for each token: its id, its length and its line. */
#[Native, Pure, Internal]
function __scan_tokens(string $code): array {}

#[Native, Pure, Internal]
function __with_identifiers(array $scanned): array {}

#[Internal, OnMention('TOKEN_PARSE')]
final class __SyntaxCheck
{
    #[Native, Uses(ParseError::class, CompileError::class)]
    public static function run(string $code, array $scanned): void {}
}

#[Internal]
function __scan_tokens_with_flags(string $code, int $flags): array
{
    $scanned = __scan_tokens($code);
    if (!($flags & TOKEN_PARSE)) {
        return $scanned;
    }
    __optional_class('__SyntaxCheck', 'TOKEN_PARSE')::run($code, $scanned);
    return __with_identifiers($scanned);
}

function php_strip_whitespace(string $filename): string
{
    $code = (string) file_get_contents($filename, !str_starts_with($filename, '/'));
    if (str_starts_with($code, '#!')) {
        $code = substr($code, strcspn($code, "\n") + 1);
    }
    return __without_blanks($code, __scan_tokens($code));
}

#[Native, Pure, Internal]
function __without_blanks(string $code, array $scanned): string {}

#[Frequent]
function token_get_all(string $code, int $flags = 0): array
{
    $scanned = __scan_tokens_with_flags($code, $flags);
    $tokens = [];
    $offset = 0;
    for ($index = 0, $count = count($scanned); $index < $count; $index += 3) {
        $id = $scanned[$index];
        $text = substr($code, $offset, $scanned[$index + 1]);
        $tokens[] = $id < T_LNUMBER ? $text : [$id, $text, $scanned[$index + 2]];
        $offset += strlen($text);
    }
    return $tokens;
}

#[Native, Pure]
function token_name(int $id): string {}

class PhpToken implements Stringable
{
    public int $id;
    public string $text;
    public int $line;
    public int $pos;

    public static function tokenize(string $code, int $flags = 0): array
    {
        $scanned = __scan_tokens_with_flags($code, $flags);
        $tokens = [];
        $offset = 0;
        for ($index = 0, $count = count($scanned); $index < $count; $index += 3) {
            $text = substr($code, $offset, $scanned[$index + 1]);
            $tokens[] = new static($scanned[$index], $text, $scanned[$index + 2], $offset);
            $offset += strlen($text);
        }
        return $tokens;
    }

    final public function __construct(int $id, string $text, int $line = -1, int $pos = -1)
    {
        $this->id = $id;
        $this->text = $text;
        $this->line = $line;
        $this->pos = $pos;
    }

    public function is($kind): bool
    {
        foreach (is_array($kind) ? $kind : [$kind] as $candidate) {
            if (!is_int($candidate) && !is_string($candidate)) {
                $rule = is_array($kind)
                    ? 'only have elements of type string or int'
                    : 'be of type string|int|array, ' . get_debug_type($kind) . ' given';
                throw new TypeError(__argument(1, "must $rule"));
            }
            if ($candidate === (is_int($candidate) ? $this->id : $this->text)) {
                return true;
            }
        }
        return false;
    }

    public function isIgnorable(): bool
    {
        $id = $this->id;
        return $id === T_WHITESPACE || $id === T_COMMENT || $id === T_DOC_COMMENT || $id === T_OPEN_TAG;
    }

    public function getTokenName(): ?string
    {
        if ($this->id < 256) {
            return chr($this->id & 255);
        }
        $name = token_name($this->id);
        return $name === 'UNKNOWN' ? null : $name;
    }

    public function __toString(): string
    {
        return $this->text;
    }
}
