<?php
// The mb_ereg functions, on PCRE2, for UTF-8.

#[Internal]
final class __MbRegex
{
    public static string $options = 'pr';
    public static string $encoding = 'UTF-8';

    /** The state of mb_ereg_search(). */
    public static ?string $subject = null;
    public static ?string $pattern = null;
    public static int $position = 0;
    public static ?array $found = null;

    /** Null, after a warning, if the pattern is bad. */
    public static function compile(string $pattern, ?string $options): ?string
    {
        static $compiled = [];
        $options = $options === null ? self::$options : self::checkedOptions($options);
        if (self::$encoding !== 'UTF-8') {
            __RubyPattern::refuse('The regex encoding ' . self::$encoding);
        }
        if (isset($compiled[$options][$pattern])) {
            return $compiled[$options][$pattern];
        }
        if (!mb_check_encoding($pattern, 'UTF-8')) {
            __warn('Pattern is not valid under UTF-8 encoding');
            return null;
        }
        $regex = __RubyPattern::translate($pattern, $options);
        if (count($compiled[$options] ?? []) >= 4096) {
            $compiled[$options] = [];
        }
        return preg_match($regex, '') === false ? null : $compiled[$options][$pattern] = $regex;
    }

    public static function checkedOptions(string $options): string
    {
        $bad = $options[strspn($options, 'ixmsplnjugcrzbd')] ?? null;
        return $bad === null ? $options : throw new ValueError("Option \"$bad\" is not supported");
    }

    /** After an empty match PHP moves on by a byte. A pattern that could match there must not split a character. */
    public static function step(string $regex, string $subject, int $offset): int
    {
        $boundary = self::boundary($subject, $offset + 1);
        return $boundary > $offset + 1 && preg_match($regex, '') === 0 ? $offset + 1 : $boundary;
    }

    /** The first start of a character from the offset. */
    private static function boundary(string $subject, int $offset): int
    {
        while ((ord($subject[$offset] ?? ' ') & 0xc0) === 0x80) {
            $offset++;
        }
        return $offset;
    }

    /** The text, or null, and the offset of each group. */
    public static function find(string $regex, string $subject, int $offset): ?array
    {
        $flags = PREG_OFFSET_CAPTURE | PREG_UNMATCHED_AS_NULL;
        return match (preg_match($regex, $subject, $groups, $flags, self::boundary($subject, $offset))) {
            1 => $groups,
            0 => null,
            false => throw new Error(__builtin_name() . '(): ' . preg_last_error_msg()),
        };
    }

    /** Numbered groups come first, and give `empty` if they are. Other groups without text give false. */
    public static function texts(array $groups, string|false $empty): array
    {
        $numbered = $named = [];
        foreach ($groups as $key => [$text]) {
            if (is_int($key)) {
                $numbered[] = $text === '' ? $empty : $text ?? false;
            } else {
                $named[$key] = $text === '' ? false : $text ?? false;
            }
        }
        return $numbered + $named;
    }

    public static function match(string $pattern, string $subject, string $options, mixed &$matches): bool
    {
        if ($pattern === '') {
            throw new ValueError(__argument(1, 'must not be empty'));
        }
        $regex = mb_check_encoding($subject, self::$encoding) ? self::compile($pattern, $options) : null;
        $groups = $regex === null ? null : self::find($regex, $subject, 0);
        $matches = self::texts($groups ?? [], false);
        return $groups !== null;
    }

    public static function replace(
        string $pattern,
        Closure $replacer,
        string $subject,
        ?string $options,
    ): string|false|null {
        if (!mb_check_encoding($subject, self::$encoding)) {
            return null;
        }
        $regex = self::compile($pattern, $options);
        if ($regex === null) {
            return false;
        }
        $result = '';
        for ($at = 0; $at <= strlen($subject) && ($groups = self::find($regex, $subject, $at)) !== null;) {
            [$text, $start] = $groups[0];
            $result .= substr($subject, $at, $start - $at) . $replacer($groups);
            $end = $start + strlen($text);
            $at = $end > $at ? $end : self::step($regex, $subject, $at);
            $result .= substr($subject, $end, $at - $end);
        }
        return $result . substr($subject, $at);
    }

    /** Fills in "\1" and "\k<name>". */
    public static function expand(string $template, array $groups): string
    {
        $fill = function (array $reference) use ($groups): string {
            $group = $groups[$reference[1]] ?? null;
            return $group === null ? $reference[0] : $group[0] ?? '';
        };
        return str_contains($template, '\\')
            ? preg_replace_callback('/\\\\(?|(\d)|k<(\w+)>|k\'(\w+)\')/', $fill, $template)
            : $template;
    }

    public static function search(?string $pattern, ?string $options): ?array
    {
        self::$found = null;
        if ($pattern !== null && (self::$pattern = self::compile($pattern, $options)) === null) {
            return null;
        }
        $regex = self::$pattern ?? throw new Error('No pattern was provided');
        $subject = self::$subject ?? throw new Error('No string was provided');
        if (self::$position <= strlen($subject) && mb_check_encoding($subject, 'UTF-8')) {
            self::$found = self::find($regex, $subject, self::$position);
        }
        self::$position = self::$found === null ? strlen($subject) : self::$found[0][1] + strlen(self::$found[0][0]);
        return self::$found;
    }
}

function mb_regex_encoding(?string $encoding = null): string|bool
{
    if ($encoding === null) {
        return __MbRegex::$encoding;
    }
    $isUtf8 = in_array(strtolower($encoding), ['utf-8', 'utf8'], true);
    $isUtf8 || mb_encoding_aliases($encoding);
    __MbRegex::$encoding = $isUtf8 ? 'UTF-8' : $encoding;
    return true;
}

function mb_regex_set_options(?string $options = null): string
{
    $previous = __MbRegex::$options;
    if ($options !== null) {
        $given = str_replace('p', 'ms', __MbRegex::checkedOptions($options));
        $flags = str_replace('ms', 'p', implode(array_intersect(str_split('ixmsln'), str_split($given))));
        __MbRegex::$options = $flags . (array_last(array_intersect(str_split($given), str_split('jugcrzbd'))) ?? 'r');
    }
    return $previous;
}

function mb_ereg(string $pattern, string $string, &$matches = null): bool
{
    return __MbRegex::match($pattern, $string, __MbRegex::$options, $matches);
}

function mb_eregi(string $pattern, string $string, &$matches = null): bool
{
    return __MbRegex::match($pattern, $string, 'i' . __MbRegex::$options, $matches);
}

function mb_ereg_match(string $pattern, string $string, ?string $options = null): bool
{
    $regex = mb_check_encoding($string, __MbRegex::$encoding) ? __MbRegex::compile($pattern, $options) : null;
    return $regex !== null && __MbRegex::find("{$regex}A", $string, 0) !== null;
}

function mb_ereg_replace(
    string $pattern,
    string $replacement,
    string $string,
    ?string $options = null,
): string|false|null {
    $expand = fn (array $groups): string => __MbRegex::expand($replacement, $groups);
    return __MbRegex::replace($pattern, $expand, $string, $options);
}

function mb_eregi_replace(
    string $pattern,
    string $replacement,
    string $string,
    ?string $options = null,
): string|false|null {
    return mb_ereg_replace($pattern, $replacement, $string, 'i' . ($options ?? __MbRegex::$options));
}

function mb_ereg_replace_callback(
    string $pattern,
    callable $callback,
    string $string,
    ?string $options = null,
): string|false|null {
    $call = function (array $groups) use ($callback): string {
        $matched = array_map(fn (array $group): array => [$group[0] ?? ''], $groups);
        return (string) $callback(__MbRegex::texts($matched, ''));
    };
    return __MbRegex::replace($pattern, $call, $string, $options);
}

function mb_split(string $pattern, string $string, int $limit = -1): array|false
{
    $regex = mb_check_encoding($string, __MbRegex::$encoding) ? __MbRegex::compile($pattern, null) : null;
    if ($regex === null) {
        return false;
    }
    $parts = [];
    for ($at = $rest = 0; $at < strlen($string) && ($limit < 0 || count($parts) < $limit - 1);) {
        [$text, $start] = __MbRegex::find($regex, $string, $at)[0] ?? [null, 0];
        if ($text === null) {
            break;
        } elseif ($start + strlen($text) === $at) {
            $at = __MbRegex::step($regex, $string, $at);
        } elseif ($start === strlen($string)) {
            return __warn('mbregex search failure in mbsplit(): no support in this configuration');
        } else {
            $parts[] = substr($string, $rest, $start - $rest);
            $at = $rest = $start + strlen($text);
        }
    }
    return [...$parts, substr($string, $rest)];
}

function mb_ereg_search_init(string $string, ?string $pattern = null, ?string $options = null): bool
{
    if ($pattern === '') {
        throw new ValueError(__argument(2, 'must not be empty'));
    }
    if ($pattern !== null && (__MbRegex::$pattern = __MbRegex::compile($pattern, $options)) === null) {
        return false;
    }
    $isValid = mb_check_encoding($string, __MbRegex::$encoding);
    __MbRegex::$subject = $string;
    __MbRegex::$position = $isValid ? 0 : strlen($string);
    __MbRegex::$found = null;
    return $isValid;
}

function mb_ereg_search(?string $pattern = null, ?string $options = null): bool
{
    return __MbRegex::search($pattern, $options) !== null;
}

function mb_ereg_search_pos(?string $pattern = null, ?string $options = null): array|false
{
    $groups = __MbRegex::search($pattern, $options);
    return $groups === null ? false : [$groups[0][1], strlen($groups[0][0])];
}

function mb_ereg_search_regs(?string $pattern = null, ?string $options = null): array|false
{
    __MbRegex::search($pattern, $options);
    return mb_ereg_search_getregs();
}

function mb_ereg_search_getregs(): array|false
{
    return __MbRegex::$found === null ? false : __MbRegex::texts(__MbRegex::$found, '');
}

function mb_ereg_search_getpos(): int
{
    return __MbRegex::$position;
}

function mb_ereg_search_setpos(int $offset): bool
{
    $length = __MbRegex::$subject === null ? null : strlen(__MbRegex::$subject);
    $offset += $offset < 0 ? $length ?? 0 : 0;
    if ($offset < 0 || $offset > ($length ?? $offset)) {
        throw new ValueError(__argument(1, 'is out of range'));
    }
    __MbRegex::$position = $offset;
    return true;
}
