<?php
// Rewrites a pattern of the mb_ereg functions, which is in Ruby's syntax, for PCRE2.

#[Internal]
final class __RubyPattern
{
    private const string TOKEN = '/(?:\\\\x[89a-fA-F][[:xdigit:]])+'
        . '|\\\\(?:u[[:xdigit:]]{4}|[pPx]\{[^}]*\}|k[<\']-?\d+[>\']|.)|\[:\^?[a-z]+:\]|\[\^?\]?|&&'
        . '|\(\?[imx-]+[:)]|\(\?~|\{(?:\d+,?\d*|,\d+)\}[+?]?|./su';
    /** Properties that PCRE2 has only as classes within a set. */
    private const array CLASSES = ['alnum', 'blank', 'graph', 'print', 'word', 'xdigit'];
    private const array PROPERTIES = [
        'alpha' => 'Alphabetic', 'upper' => 'Uppercase', 'lower' => 'Lowercase', 'digit' => 'Nd', 'punct' => 'P',
        'space' => 'White_Space', 'cntrl' => 'Cc', 'letter' => 'L', 'mark' => 'M', 'number' => 'N',
    ];

    /** The options are mb_regex_set_options()'s. */
    public static function translate(string $pattern, string $options): string
    {
        if (strpbrk($options, 'lnjugczbd') !== false) {
            self::refuse("The option \"$options\"");
        }
        preg_match_all(self::TOKEN, $pattern, $tokens);
        $result = '';
        $depth = 0;
        foreach ($tokens[0] as $token) {
            if ($token[0] === '\\') {
                $result .= self::escape($token, $depth > 0);
            } elseif ($token[0] === '[' && !str_starts_with($token, '[:')) {
                // A set within a set adds its members.
                $result .= $depth++ === 0 ? $token : ($token === '[' ? '' : self::refuse('A negated set within a set'));
            } elseif ($depth > 0) {
                $depth -= (int) ($token === ']');
                $result .= $token === '&&' ? self::refuse('"&&"') : ($token === ']' && $depth > 0 ? '' : $token);
            } else {
                $result .= self::outsideSet($token, strpbrk($options, 'sp') !== false);
            }
        }
        $flags = (strpbrk($options, 'mp') !== false ? 's' : '') . (str_contains($options, 'i') ? 'i' : '')
            . (str_contains($options, 'x') ? 'x' : '') . (preg_match('/\(\?<\w/', $pattern) ? 'nJ' : '');
        return "\x01" . str_replace("\x01", '\x01', $result) . "\x01mu$flags";
    }

    private static function escape(string $token, bool $isInSet): string
    {
        $name = strtolower(trim(substr($token, 2), '{^}'));
        return match ($token[1] ?? '') {
            'h' => $isInSet ? '0-9a-fA-F' : '[0-9a-fA-F]',
            'H' => $isInSet ? '\x00-\x2f:-@G-`g-\x{10ffff}' : '[^0-9a-fA-F]',
            'u' => $name === '' ? 'u' : "\\x{{$name}}",
            'v' => '\x0b',
            'p', 'P' => self::property($token, $name, $isInSet),
            'k' => $name === '' ? $token : '\g{' . substr($name, 1, -1) . '}',
            'x' => self::encodedCharacters($token),
            'y', 'Y', 'O', 'M', 'C' => self::refuse("\"$token\""),
            'Q', 'E', 'V' => $token[1],
            default => $token,
        };
    }

    private static function property(string $token, string $name, bool $isInSet): string
    {
        if (!in_array($name, self::CLASSES, true)) {
            return isset(self::PROPERTIES[$name]) ? str_ireplace($name, self::PROPERTIES[$name], $token) : $token;
        }
        $negation = ($token[1] === 'P') !== str_contains($token, '^') ? '^' : '';
        return $isInSet ? "[:$negation$name:]" : "[[:$negation$name:]]";
    }

    /** In Ruby's syntax "\xc3\xa9" are the bytes of one character, and to PCRE2 they are two characters. */
    private static function encodedCharacters(string $token): string
    {
        return strlen($token) > 4 && $token[2] !== '{' ? stripcslashes($token) : $token;
    }

    private static function outsideSet(string $token, bool $isOneLine): string
    {
        return match ($token[0]) {
            '^' => $isOneLine ? '\A' : '^',
            '$' => $isOneLine ? '\Z' : '$',
            '(' => $token === '(?~' ? self::refuse('"(?~"') : strtr($token, 'm', 's'),
            '{' => preg_match('/\}\+|^\{\d+\}\?/', $token)
                ? self::refuse("\"$token\"")
                : str_replace('{,', '{0,', $token),
            default => $token,
        };
    }

    public static function refuse(string $what): never
    {
        throw new Error(__builtin_name() . "(): $what is not supported by php-native");
    }
}
