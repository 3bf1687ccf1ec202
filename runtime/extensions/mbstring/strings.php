<?php

// Strings of characters.

#[Native, Leaf]
function mb_strlen(string $string, ?string $encoding = null): int {}

#[Native, Leaf]
function mb_substr(string $string, int $start, ?int $length = null, ?string $encoding = null): string {}

#[Native, Leaf]
function mb_strcut(string $string, int $start, ?int $length = null, ?string $encoding = null): string {}

#[Native, Leaf]
function mb_str_split(string $string, int $length = 1, ?string $encoding = null): array {}

#[Native, Leaf]
function mb_strpos(string $haystack, string $needle, int $offset = 0, ?string $encoding = null): int|false {}

#[Native, Leaf]
function mb_stripos(string $haystack, string $needle, int $offset = 0, ?string $encoding = null): int|false {}

#[Native, Leaf]
function mb_strrpos(string $haystack, string $needle, int $offset = 0, ?string $encoding = null): int|false {}

#[Native, Leaf]
function mb_strripos(string $haystack, string $needle, int $offset = 0, ?string $encoding = null): int|false {}

#[Native, Leaf]
function mb_strwidth(string $string, ?string $encoding = null): int {}

#[Native, Leaf]
function mb_ord(string $string, ?string $encoding = null): int|false {}

#[Native, Leaf]
function mb_chr(int $codepoint, ?string $encoding = null): string|false {}

#[Native, Leaf]
function mb_strtoupper(string $string, ?string $encoding = null): string {}

#[Native, Leaf]
function mb_strtolower(string $string, ?string $encoding = null): string {}

#[Native, Leaf]
function mb_convert_case(string $string, int $mode, ?string $encoding = null): string {}

#[Internal]
function __mb_part(string $haystack, int|false $position, bool $before, ?string $encoding): string|false
{
    if ($position === false) {
        return false;
    }
    return $before ? mb_substr($haystack, 0, $position, $encoding) : mb_substr($haystack, $position, null, $encoding);
}

function mb_strstr(
    string $haystack,
    string $needle,
    bool $before_needle = false,
    ?string $encoding = null,
): string|false {
    return __mb_part($haystack, mb_strpos($haystack, $needle, 0, $encoding), $before_needle, $encoding);
}

function mb_stristr(
    string $haystack,
    string $needle,
    bool $before_needle = false,
    ?string $encoding = null,
): string|false {
    return __mb_part($haystack, mb_stripos($haystack, $needle, 0, $encoding), $before_needle, $encoding);
}

function mb_strrchr(
    string $haystack,
    string $needle,
    bool $before_needle = false,
    ?string $encoding = null,
): string|false {
    return __mb_part($haystack, mb_strrpos($haystack, $needle, 0, $encoding), $before_needle, $encoding);
}

function mb_strrichr(
    string $haystack,
    string $needle,
    bool $before_needle = false,
    ?string $encoding = null,
): string|false {
    return __mb_part($haystack, mb_strripos($haystack, $needle, 0, $encoding), $before_needle, $encoding);
}

function mb_substr_count(string $haystack, string $needle, ?string $encoding = null): int
{
    return substr_count(__mb_decode($haystack, $encoding, 3), __mb_decode($needle, $encoding, 3));
}

function mb_strimwidth(
    string $string,
    int $start,
    int $width,
    string $trim_marker = '',
    ?string $encoding = null,
): string {
    $encoding = __mb_name($encoding, 5);
    if (abs($start) > mb_strlen($string, $encoding)) {
        throw new ValueError(__argument(2, 'is out of range'));
    }
    $string = mb_substr($string, $start, null, $encoding);
    if ($width < 0) {
        __warn('passing a negative integer to argument #3 ($width) is deprecated', E_DEPRECATED);
        $width += mb_strwidth($string, $encoding);
        if ($width < 0) {
            throw new ValueError(__argument(3, 'is out of range'));
        }
    }
    if (mb_strwidth($string, $encoding) <= $width) {
        return $string;
    }
    $width -= mb_strwidth($trim_marker, $encoding);
    $kept = '';
    foreach (mb_str_split(mb_substr($string, 0, max($width, 0), $encoding), 1, $encoding) as $character) {
        $width -= mb_strwidth($character, $encoding);
        if ($width < 0) {
            break;
        }
        $kept .= $character;
    }
    return $kept . $trim_marker;
}

function mb_str_pad(
    string $string,
    int $length,
    string $pad_string = ' ',
    int $pad_type = STR_PAD_RIGHT,
    ?string $encoding = null,
): string {
    $encoding = __mb_name($encoding, 5);
    $missing = $length - mb_strlen($string, $encoding);
    if ($missing <= 0) {
        return $string;
    }
    $padLength = mb_strlen($pad_string, $encoding) ?: throw new ValueError(__argument(3, 'must not be empty'));
    $before = match ($pad_type) {
        STR_PAD_LEFT => $missing,
        STR_PAD_RIGHT => 0,
        STR_PAD_BOTH => intdiv($missing, 2),
        default => throw new ValueError(__argument(4, 'must be STR_PAD_LEFT, STR_PAD_RIGHT, or STR_PAD_BOTH')),
    };
    $padding = fn(int $count): string => str_repeat($pad_string, intdiv($count, $padLength)) .
        mb_substr($pad_string, 0, $count % $padLength, $encoding);
    return $padding($before) . $string . $padding($missing - $before);
}

#[Internal]
function __mb_change_first(string $string, int $mode, string $encoding): string
{
    $first = mb_substr($string, 0, 1, $encoding);
    $changed = mb_convert_case($first, $mode, $encoding);
    return $changed === $first ? $string : $changed . mb_substr($string, 1, null, $encoding);
}

function mb_ucfirst(string $string, ?string $encoding = null): string
{
    return __mb_change_first($string, MB_CASE_TITLE, __mb_name($encoding, 2));
}

function mb_lcfirst(string $string, ?string $encoding = null): string
{
    return __mb_change_first($string, MB_CASE_LOWER, __mb_name($encoding, 2));
}

#[Internal]
function __mb_trim(string $string, ?string $characters, ?string $encoding, bool $left, bool $right): string
{
    $text = __mb_decode($string, $encoding, 3);
    $characters =
        $characters === null
            ? " \f\n\r\t\v\0\u{85}\u{a0}\u{1680}\u{180e}\u{2000}\u{2001}\u{2002}\u{2003}\u{2004}\u{2005}" .
                "\u{2006}\u{2007}\u{2008}\u{2009}\u{200a}\u{2028}\u{2029}\u{202f}\u{205f}\u{3000}"
            : __mb_decode($characters, $encoding, 3);
    $start = 0;
    $end = strlen($text);
    // UTF-8 is made so that a whole character is only ever found as itself.
    for (; $left && $start < $end; $start += $size) {
        for ($size = 1; $start + $size < $end && ord($text[$start + $size]) >> 6 === 2; $size++);
        if (!str_contains($characters, substr($text, $start, $size))) {
            break;
        }
    }
    for (; $right && $start < $end; $end -= $size) {
        for ($size = 1; $end - $size > $start && ord($text[$end - $size]) >> 6 === 2; $size++);
        if (!str_contains($characters, substr($text, $end - $size, $size))) {
            break;
        }
    }
    return $end - $start === strlen($text) ? $string : __mb_encode(substr($text, $start, $end - $start), $encoding, 3);
}

function mb_trim(string $string, ?string $characters = null, ?string $encoding = null): string
{
    return __mb_trim($string, $characters, $encoding, true, true);
}

function mb_ltrim(string $string, ?string $characters = null, ?string $encoding = null): string
{
    return __mb_trim($string, $characters, $encoding, true, false);
}

function mb_rtrim(string $string, ?string $characters = null, ?string $encoding = null): string
{
    return __mb_trim($string, $characters, $encoding, false, true);
}

/** @return list<array{int, int, int, int}> the first and last code points, an offset and a mask */
#[Internal]
function __mb_entity_ranges(array $map): array
{
    if (count($map) % 4 !== 0) {
        throw new ValueError(__argument(2, 'must have a multiple of 4 elements'));
    }
    $numbers = [];
    foreach ($map as $number) {
        if (is_array($number) || is_object($number) || (is_string($number) && !is_numeric($number))) {
            throw new ValueError(__argument(2, 'must only be composed of values of type int'));
        }
        $numbers[] = (int) $number & 0xffffffff;
    }
    return array_chunk($numbers, 4);
}

function mb_encode_numericentity(string $string, array $map, ?string $encoding = null, bool $hex = false): string
{
    $text = mb_scrub(__mb_decode($string, $encoding, 3), 'UTF-8');
    $ranges = __mb_entity_ranges($map);
    $result = '';
    foreach (mb_str_split($text, 1, 'UTF-8') as $character) {
        $code = mb_ord($character, 'UTF-8');
        foreach ($ranges as [$first, $last, $offset, $mask]) {
            if ($code >= $first && $code <= $last) {
                $character = sprintf($hex ? '&#x%X;' : '&#%d;', ($code + $offset) & $mask);
                break;
            }
        }
        $result .= $character;
    }
    return __mb_encode($result, $encoding, 3);
}

function mb_decode_numericentity(string $string, array $map, ?string $encoding = null): string
{
    $pieces = explode('&#', __mb_decode($string, $encoding, 3));
    $ranges = __mb_entity_ranges($map);
    $result = array_shift($pieces);
    foreach ($pieces as $piece) {
        $isHex = str_starts_with($piece, 'x');
        $digits = strspn($piece, $isHex ? '0123456789abcdefABCDEF' : '0123456789', (int) $isHex);
        $number =
            $digits > 0 && $digits <= ($isHex ? 8 : 10)
                ? intval(substr($piece, (int) $isHex, $digits), $isHex ? 16 : 10)
                : -1;
        foreach ($number < 0 || $number > 0xffffffff ? [] : $ranges as [$first, $last, $offset]) {
            $code = ($number - $offset) & 0xffffffff;
            if ($code >= $first && $code <= $last) {
                $end = (int) $isHex + $digits;
                $character = mb_chr($code, 'UTF-8');
                $result .=
                    ($character === false ? "\xff" : $character) . substr($piece, $end + strspn($piece, ';', $end, 1));
                continue 2;
            }
        }
        $result .= "&#$piece";
    }
    return __mb_encode($result, $encoding, 3);
}
