<?php

// Choosing, detecting and converting encodings.

const MB_ONIGURUMA_VERSION = '6.9.10';
const MB_CASE_UPPER = 0;
const MB_CASE_LOWER = 1;
const MB_CASE_TITLE = 2;
const MB_CASE_FOLD = 3;
const MB_CASE_UPPER_SIMPLE = 4;
const MB_CASE_LOWER_SIMPLE = 5;
const MB_CASE_TITLE_SIMPLE = 6;
const MB_CASE_FOLD_SIMPLE = 7;

#[Native, Leaf]
function mb_preferred_mime_name(string $encoding): string|false {}

#[Native, Leaf]
function mb_encoding_aliases(string $encoding): array {}

#[Native, Pure]
function mb_list_encodings(): array {}

#[Native]
function mb_internal_encoding(?string $encoding = null): string|bool {}

/** Like those below, it blames the argument at `$position` for an unknown encoding; null is the internal one. */
#[Native('mb_encoding_name'), Leaf, Internal]
function __mb_name(?string $encoding, int $position): mixed {}

/** As UTF-8. */
#[Native('mb_decode'), Leaf, Internal]
function __mb_decode(string $bytes, ?string $encoding, int $position): string {}

#[Native('mb_encode'), Leaf, Internal]
function __mb_encode(string $text, ?string $encoding, int $position): string {}

/** Null unless each name is that of one encoding. */
#[Native('mb_convert'), Leaf, Internal]
function __mb_convert(string $bytes, string $to, string $from): ?string {}

#[Native('mb_encoding_exists'), Leaf, Internal]
function __mb_exists(string $encoding): bool {}

#[Native('mb_is_valid'), Leaf, Internal]
function __mb_is_valid(string $bytes, ?string $encoding): bool {}

#[Native('mb_detect'), Leaf, Internal]
function __mb_detect(string $bytes, array $candidates, bool $isStrict, bool $isRanked): string|false {}

#[Native('mb_substitute'), Internal]
function __mb_substitute(?int $replacement): int {}

#[Native('mb_substitution_count'), Leaf, Internal]
function __mb_substitution_count(): int {}

#[Internal]
final class __Mbstring
{
    public const array SUBSTITUTION_MODES = ['none' => -1, 'long' => -2, 'entity' => -3];

    /** By name: its other names, and what "auto" stands for after ASCII. */
    public const array LANGUAGES = [
        'neutral' => [[], ['UTF-8']],
        'uni' => [['universal'], ['UTF-8']],
        'English' => [['en'], ['UTF-8']],
        'German' => [['de', 'deutsch'], ['UTF-8']],
        'Japanese' => [['ja'], ['JIS', 'UTF-8', 'EUC-JP', 'SJIS']],
        'Korean' => [['ko'], ['UTF-8', 'EUC-KR', 'UHC']],
        'Simplified Chinese' => [['zh-cn'], ['UTF-8', 'EUC-CN', 'CP936']],
        'Traditional Chinese' => [['zh-tw'], ['UTF-8', 'BIG-5']],
        'Russian' => [['ru'], ['UTF-8', 'KOI8-R', 'Windows-1251', 'CP866']],
        'Armenian' => [['hy'], ['UTF-8', 'ArmSCII-8']],
        'Turkish' => [['tr'], ['UTF-8', 'Windows-1254', 'ISO-8859-9']],
        'Ukrainian' => [['ua'], ['UTF-8', 'KOI8-U']],
    ];

    public static string $language = 'neutral';

    /** @var list<string> */
    public static array $detectOrder = ['ASCII', 'UTF-8'];

    /** @return non-empty-list<string> */
    public static function candidates(array|string $encodings, int $position): array
    {
        // A program mostly passes the same list each time.
        static $given = null, $language = null, $found = [];
        if ($encodings !== $given || $language !== self::$language) {
            [$found, $given, $language] = [self::resolve($encodings, $position), $encodings, self::$language];
        }
        return $found;
    }

    private static function resolve(array|string $encodings, int $position): array
    {
        if (is_string($encodings)) {
            $encodings = $encodings === '' ? [] : explode(',', trim($encodings, '"'));
        }
        $names = [];
        foreach ($encodings as $encoding) {
            $name = trim((string) $encoding, " \t");
            if (strcasecmp($name, 'auto') === 0) {
                array_push($names, 'ASCII', ...self::LANGUAGES[self::$language][1]);
            } elseif (__mb_exists($name)) {
                $names[] = __mb_name($name, $position);
            } else {
                throw new ValueError(__argument($position, "contains invalid encoding \"$name\""));
            }
        }
        return $names ?: throw new ValueError(__argument($position, 'must specify at least one encoding'));
    }

    /** @param list<string> $candidates */
    public static function detect(string $bytes, array $candidates, ?bool $strict, bool $isRanked = true): string|false
    {
        if (in_array('7bit', $candidates, true) || in_array('8bit', $candidates, true)) {
            $candidates = array_values(array_diff($candidates, ['7bit', '8bit']));
        }
        $strict ??= __setting_integer('mbstring.strict_detection', 0) !== 0;
        return __mb_detect($bytes, $candidates, $strict, $isRanked);
    }

    /** @param list<string> $from */
    public static function convert(string $bytes, string $to, array $from): string|false
    {
        $source = count($from) === 1 ? $from[0] : self::detect($bytes, $from, null);
        if ($source === false) {
            return __warn('Unable to detect character encoding');
        }
        return __mb_encode(__mb_decode($bytes, $source, 3), $to, 2);
    }

    /** @param list<string> $from */
    public static function convertArray(array $values, string $to, array $from, int $depth): ?array
    {
        if ($depth > 256) {
            __warn('Cannot convert recursively referenced values');
            return null;
        }
        $converted = [];
        foreach ($values as $key => $value) {
            if (is_object($value) || is_resource($value)) {
                __warn('Object is not supported');
                continue;
            }
            $converted[is_string($key) ? self::convert($key, $to, $from) : $key] ??= match (true) {
                is_string($value) => self::convert($value, $to, $from),
                is_array($value) => self::convertArray($value, $to, $from, $depth + 1) ?? [],
                default => $value,
            };
        }
        return $converted;
    }

    public static function isValid(mixed $value, ?string $encoding, int $depth): bool
    {
        if (!is_array($value)) {
            return is_string($value) ? __mb_is_valid($value, $encoding) : $value === null || is_scalar($value);
        }
        if ($depth > 256) {
            return __warn('Cannot not handle circular references');
        }
        foreach ($value as $key => $element) {
            if (!self::isValid($key, $encoding, 0) || !self::isValid($element, $encoding, $depth + 1)) {
                return false;
            }
        }
        return true;
    }
}

/** Replaces each string within the value by what the callback makes of it. False if the value contains itself. */
#[Internal]
function __mb_map_strings(mixed &$value, Closure $map, int $depth): bool
{
    if (is_string($value)) {
        $value = $map($value);
    } elseif (is_array($value) || is_object($value)) {
        foreach ($value as &$element) {
            if ($depth > 256 || !__mb_map_strings($element, $map, $depth + 1)) {
                return false;
            }
        }
    }
    return true;
}

function mb_detect_order(array|string|null $encoding = null): array|bool
{
    if ($encoding === null) {
        return __Mbstring::$detectOrder;
    }
    __Mbstring::$detectOrder = __Mbstring::candidates($encoding, 1);
    return true;
}

function mb_detect_encoding(string $string, array|string|null $encodings = null, bool $strict = false): string|false
{
    $candidates = $encodings === null ? __Mbstring::$detectOrder : __Mbstring::candidates($encodings, 2);
    $isRanked = !is_array($encodings) || count($encodings) < 20 || $encodings !== mb_list_encodings();
    return __Mbstring::detect($string, $candidates, func_num_args() > 2 ? $strict : null, $isRanked);
}

function mb_substitute_character(string|int|null $substitute_character = null): string|int|bool
{
    if ($substitute_character === null) {
        return array_search(__mb_substitute(null), __Mbstring::SUBSTITUTION_MODES) ?: __mb_substitute(null);
    }
    if (is_string($substitute_character)) {
        $substitute_character =
            __Mbstring::SUBSTITUTION_MODES[strtolower($substitute_character)] ??
            throw new ValueError(__argument(1, 'must be "none", "long", "entity" or a valid codepoint'));
    } elseif (mb_chr($substitute_character, 'UTF-8') === false) {
        throw new ValueError(__argument(1, 'is not a valid codepoint'));
    }
    __mb_substitute($substitute_character);
    return true;
}

#[Internal]
function __mb_to_html_entities(string $text): string
{
    $names = get_html_translation_table(HTML_ENTITIES);
    $result = '';
    foreach (mb_str_split(__mb_encode($text, 'UTF-8', 2), 1, 'UTF-8') as $character) {
        $result .=
            strlen($character) === 1 ? $character : $names[$character] ?? '&#' . mb_ord($character, 'UTF-8') . ';';
    }
    return $result;
}

function mb_convert_encoding(
    array|string $string,
    string $to_encoding,
    array|string|null $from_encoding = null,
): array|string|false {
    $from_encoding ??= __mb_name(null, 3);
    $isSimple = is_string($string) && is_string($from_encoding);
    if ($isSimple && strcasecmp($from_encoding, 'HTML-ENTITIES') === 0) {
        return __mb_encode(html_entity_decode(__mb_decode($string, 'ISO-8859-1', 3)), $to_encoding, 2);
    }
    if (is_string($string) && strcasecmp($to_encoding, 'HTML-ENTITIES') === 0) {
        __warn(
            'Handling HTML entities via mbstring is deprecated; use htmlspecialchars, htmlentities, or ' .
                'mb_encode_numericentity/mb_decode_numericentity instead',
            E_DEPRECATED,
        );
        return __mb_to_html_entities(__Mbstring::convert($string, 'UTF-8', __Mbstring::candidates($from_encoding, 3)));
    }
    if ($isSimple && ($converted = __mb_convert($string, $to_encoding, $from_encoding)) !== null) {
        return $converted;
    }
    $to = __mb_name($to_encoding, 2);
    $from = __Mbstring::candidates($from_encoding, 3);
    return is_string($string)
        ? __Mbstring::convert($string, $to, $from)
        : __Mbstring::convertArray($string, $to, $from, 0);
}

function mb_convert_variables(
    string $to_encoding,
    array|string $from_encoding,
    mixed &$var,
    mixed &...$vars,
): string|false {
    $to = __mb_name($to_encoding, 1);
    $candidates = __Mbstring::candidates($from_encoding, 2);
    $variables = [&$var, ...$vars];
    foreach ($vars as $index => &$variable) {
        $variables[$index + 1] = &$variable;
    }
    $sample = '';
    $collect = function (string $text) use (&$sample): string {
        $sample .= $text;
        return $text;
    };
    if (!__mb_map_strings($variables, $collect, 0)) {
        return __warn('Cannot handle recursive references');
    }
    $from = count($candidates) === 1 ? $candidates[0] : __Mbstring::detect($sample, $candidates, null);
    if ($from === false) {
        return __warn('Unable to detect encoding');
    }
    __mb_map_strings($variables, fn(string $text): string => __Mbstring::convert($text, $to, [$from]), 0);
    return $from;
}

function mb_check_encoding(array|string|null $value = null, ?string $encoding = null): bool
{
    if (is_string($value)) {
        return __mb_is_valid($value, $encoding);
    }
    $encoding = __mb_name($encoding, 2);
    if ($value === null) {
        __warn('Calling mb_check_encoding() without argument is deprecated', E_DEPRECATED);
        return __mb_substitution_count() === 0;
    }
    return __Mbstring::isValid($value, $encoding, 0);
}

function mb_scrub(string $string, ?string $encoding = null): string
{
    return __mb_encode(__mb_decode($string, $encoding, 2), $encoding, 2);
}

function mb_language(?string $language = null): string|bool
{
    if ($language === null) {
        return __Mbstring::$language;
    }
    foreach (__Mbstring::LANGUAGES as $name => [$aliases]) {
        if (in_array(strtolower($language), [strtolower($name), ...$aliases], true)) {
            __Mbstring::$language = $name;
            return true;
        }
    }
    throw new ValueError(__argument(1, "must be a valid language, \"$language\" given"));
}
