<?php
// Strings as sequences of grapheme clusters.

function grapheme_strlen(string $string): int|false|null
{
    if (__is_valid_utf8($string)) {
        return __grapheme_count($string);
    }
    __IntlError::malformed();
    return null;
}

function grapheme_strpos(string $haystack, string $needle, int $offset = 0, string $locale = ""): int|false
{
    __check_path(4, $locale);
    __check_grapheme_offset($offset, strlen($haystack));
    return $offset >= 0 && __has_byte_graphemes($haystack)
        ? strpos($haystack, $needle, $offset)
        : __grapheme_position($haystack, $needle, $offset, $locale, false, false);
}

function grapheme_stripos(string $haystack, string $needle, int $offset = 0, string $locale = ""): int|false
{
    __check_path(4, $locale);
    __check_grapheme_offset($offset, strlen($haystack));
    return __has_byte_graphemes($haystack) && __has_byte_graphemes($needle)
        ? stripos($haystack, $needle, $offset)
        : __grapheme_position($haystack, $needle, $offset, $locale, false, true);
}

function grapheme_strrpos(string $haystack, string $needle, int $offset = 0, string $locale = ""): int|false
{
    __check_path(4, $locale);
    __check_grapheme_offset($offset, strlen($haystack));
    return __has_byte_graphemes($haystack) && __has_byte_graphemes($needle)
        ? strrpos($haystack, $needle, $offset)
        : __grapheme_position($haystack, $needle, $offset, $locale, true, false);
}

function grapheme_strripos(string $haystack, string $needle, int $offset = 0, string $locale = ""): int|false
{
    __check_path(4, $locale);
    __check_grapheme_offset($offset, strlen($haystack));
    return __has_byte_graphemes($haystack) && __has_byte_graphemes($needle)
        ? strripos($haystack, $needle, $offset)
        : __grapheme_position($haystack, $needle, $offset, $locale, true, true);
}

function grapheme_substr(string $string, int $offset, ?int $length = null, string $locale = ""): string|false
{
    __check_path(4, $locale);
    __check_32_bits(2, $offset);
    __check_32_bits(3, $length ?? 0);
    if (__has_byte_graphemes($string)) {
        return substr($string, $offset, $length);
    }
    if (!__is_valid_utf8($string)) {
        return __IntlError::malformed();
    }
    $start = $offset < 0 ? __grapheme_skip_back($string, -$offset) : __grapheme_skip($string, 0, $offset);
    $end = match (true) {
        $length === null => strlen($string),
        $length < 0 => max($start, __grapheme_skip_back($string, -$length)),
        default => __grapheme_skip($string, $start, $length),
    };
    return substr($string, $start, $end - $start);
}

function grapheme_strstr(
    string $haystack,
    string $needle,
    bool $beforeNeedle = false,
    string $locale = "",
): string|false {
    __check_path(4, $locale);
    return !str_contains($haystack, $needle) || __has_byte_graphemes($haystack)
        ? strstr($haystack, $needle, $beforeNeedle)
        : __grapheme_part($haystack, __grapheme_position($haystack, $needle, 0, $locale, false, false), $beforeNeedle);
}

function grapheme_stristr(
    string $haystack,
    string $needle,
    bool $beforeNeedle = false,
    string $locale = "",
): string|false {
    __check_path(4, $locale);
    return __grapheme_part($haystack, __grapheme_position($haystack, $needle, 0, $locale, false, true), $beforeNeedle);
}

function grapheme_str_split(string $string, int $length = 1): array|false
{
    return __grapheme_split($string, __checked_grapheme_amount(2, $length));
}

function grapheme_levenshtein(
    string $string1,
    string $string2,
    int $insertion_cost = 1,
    int $replacement_cost = 1,
    int $deletion_cost = 1,
    string $locale = "",
): int|false {
    __check_path(6, $locale);
    __checked_grapheme_amount(3, $insertion_cost);
    __checked_grapheme_amount(4, $replacement_cost);
    __checked_grapheme_amount(5, $deletion_cost);
    __check_root_collation($locale);
    return __is_valid_utf8($string1) && __is_valid_utf8($string2)
        ? __grapheme_distance($string1, $string2, $insertion_cost, $replacement_cost, $deletion_cost)
        : __IntlError::malformed();
}

function grapheme_extract(
    string $haystack,
    int $size,
    int $type = GRAPHEME_EXTR_COUNT,
    int $offset = 0,
    &$next = null,
): string|false {
    $next = $start = $offset < 0 ? $offset + strlen($haystack) : $offset;
    if ($type < GRAPHEME_EXTR_COUNT || $type > GRAPHEME_EXTR_MAXCHARS) {
        throw new ValueError(
            __argument(3, 'must be one of GRAPHEME_EXTR_COUNT, GRAPHEME_EXTR_MAXBYTES, or GRAPHEME_EXTR_MAXCHARS'),
        );
    }
    if ($start < 0 || $start >= strlen($haystack)) {
        return __IntlError::report(U_ILLEGAL_ARGUMENT_ERROR, 'start not contained in string');
    }
    if ($size < 0) {
        throw new ValueError(__argument(2, 'must be greater than or equal to 0'));
    }
    __check_32_bits(2, $size);
    if ($size === 0) {
        return '';
    }
    while (($byte = ord($haystack[$start])) >= 0x80 && ($byte < 0xc2 || $byte > 0xf4)) {
        if (++$start === strlen($haystack)) {
            return __IntlError::report(U_ILLEGAL_ARGUMENT_ERROR, 'grapheme_extract: invalid input string');
        }
    }
    $next = $end = $type === GRAPHEME_EXTR_COUNT
        ? __grapheme_skip($haystack, $start, $size)
        : __grapheme_fit($haystack, $start, $size, $type === GRAPHEME_EXTR_MAXCHARS);
    return substr($haystack, $start, $end - $start);
}

#[Internal]
function __grapheme_position(
    string $haystack,
    string $needle,
    int $offset,
    string $locale,
    bool $isLast,
    bool $ignoresCase,
): int|false {
    if (!__is_valid_utf8($haystack)) {
        return __IntlError::malformed();
    }
    if (!__is_valid_utf8($needle)) {
        return __IntlError::malformed('needle');
    }
    __check_root_collation($locale);
    $start = $offset < 0 ? __grapheme_skip_back($haystack, -$offset) : __grapheme_skip($haystack, 0, $offset);
    if ($offset !== 0 && $start === ($offset < 0 ? 0 : strlen($haystack))) {
        __check_grapheme_offset($offset, __grapheme_count($haystack));
    }
    $direction = $isLast ? ($offset < 0 ? 0 : -1) : 1;
    if ($needle === '') {
        // PHP gives this position in UTF-16 code units.
        return __utf16_length($haystack, $direction < 0 ? strlen($haystack) : $start);
    }
    $position = __grapheme_find($haystack, $needle, $start, $direction, $ignoresCase);
    return $position < 0 ? false : $position;
}

#[Internal]
function __grapheme_part(string $text, int|false $position, bool $isBefore): string|false
{
    if ($position === false) {
        return false;
    }
    // PHP takes the position in UTF-16 code units for a number of characters.
    $offset = __character_offset($text, __utf16_length($text, __grapheme_skip($text, 0, $position)));
    return $isBefore ? substr($text, 0, $offset) : substr($text, $offset);
}

#[Internal]
function __check_grapheme_offset(int $offset, int $length): void
{
    if ($offset > $length || $offset < -$length) {
        throw new ValueError(__argument(3, 'must be contained in argument #1 ($haystack)'));
    }
}

#[Internal]
function __check_32_bits(int $position, int $number): void
{
    if ($number > 0x7fffffff || $number < -0x80000000) {
        throw new ValueError(__argument($position, 'is too large'));
    }
}

#[Internal]
function __checked_grapheme_amount(int $position, int $amount): int
{
    return $amount > 0 && $amount < 1 << 30
        ? $amount
        : throw new ValueError(__argument($position, 'must be greater than 0 and less than or equal to 1073741823'));
}

#[Internal]
function __check_root_collation(string $locale): void
{
    if (!in_array($locale, ['', 'root', 'en', 'en_US', 'en-US'], true)) {
        throw new Error(__builtin_name() . "(): The collation of locale \"$locale\" is not supported by php-native");
    }
}

/** Whether each byte is a cluster: the text is ASCII, and has no "\r\n". */
#[Internal, Native, Pure]
function __has_byte_graphemes(string $text): bool {}

#[Internal, Native, Pure]
function __grapheme_count(string $text): int {}

/** The byte offset that lies `count` clusters after `offset`, or the end. */
#[Internal, Native, Pure]
function __grapheme_skip(string $text, int $offset, int $count): int {}

/** The byte offset that lies `count` clusters before the end, or 0. */
#[Internal, Native, Pure]
function __grapheme_skip_back(string $text, int $count): int {}

#[Internal, Native, Pure]
function __grapheme_fit(string $text, int $offset, int $size, bool $countsCharacters): int {}

#[Internal, Native, Pure]
function __grapheme_split(string $text, int $length): array {}

#[Internal, Native, Pure]
function __grapheme_find(string $haystack, string $needle, int $offset, int $direction, bool $ignoresCase): int {}

#[Internal, Native, Pure]
function __grapheme_distance(string $from, string $to, int $insertion, int $replacement, int $deletion): int {}
