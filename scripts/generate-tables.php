<?php

// Writes the extensions' tables by asking PHP 8.5 (with mbstring, iconv, intl and gmp) about every character.
//
// Usage: php scripts/generate-tables.php

declare(strict_types=1);

require __DIR__ . '/tables/writing.php';
require __DIR__ . '/tables/code-pages.php';
require __DIR__ . '/tables/intl.php';
require __DIR__ . '/tables/transliteration.php';

const ENCODING_KINDS = [
    'UTF-8' => 'ENCODING_UTF8',
    'UTF-16' => 'ENCODING_UTF16',
    'UTF-32' => 'ENCODING_UTF32',
    'UCS-2' => 'ENCODING_UCS2',
    'UCS-4' => 'ENCODING_UCS4',
];

/** The code points at which a property turns on, then off, in turns. */
function boundaries(string $name, callable $holds): string
{
    $boundaries = [];
    foreach (characters() as $code => $character) {
        if ($holds($character) !== (count($boundaries) % 2 === 1)) {
            $boundaries[] = sprintf('0x%x', $code);
        }
    }
    return countedArray('int32_t', $name, $boundaries);
}

/** Runs of code points, one or two apart, that move by the same distance; then those that become several. */
function caseMapping(string $name, int $simpleMode, int $fullMode): string
{
    $runs = $expansions = [];
    foreach (characters(0x80, 0x1ffff) as $code => $character) {
        $simple = mb_convert_case($character, $simpleMode);
        $full = mb_convert_case($character, $fullMode);
        if ($full !== $simple) {
            $expansions[] = sprintf('{0x%x, {0x%s}}', $code, implode(', 0x', hexCodes($full)));
        }
        $shift = mb_ord($simple) - $code;
        if ($shift === 0) {
            continue;
        }
        [$first, $span, $step, $runShift] = array_last($runs) ?? [0, 0, 0, 0];
        $gap = $code - $first - $span;
        if ($shift === $runShift && ($span === 0 ? $gap <= 2 : $gap === $step)) {
            $runs[count($runs) - 1] = [$first, $code - $first, $gap, $shift];
        } else {
            $runs[] = [$code, 0, 1, $shift];
        }
    }
    $runs = array_map(fn (array $run): string => vsprintf('{0x%x, %d, %d, %d}', $run), $runs);
    return countedArray('CaseRun', "{$name}_runs", $runs) . "\n\n"
        . countedArray('CaseExpansion', "{$name}_expansions", $expansions);
}

/** @param array<string, string> $texts by name */
function namedTexts(string $name, array $texts): string
{
    $item = fn (string $key, string $text): string => "$key " . implode(' ', hexCodes($text));
    return "const char {$name}[] =\n" . lines(array_map($item, array_keys($texts), $texts), ',', '"') . ';';
}

/** @return array<string, string> */
function entities(int $doctype): array
{
    $entities = [];
    foreach (get_html_translation_table(HTML_ENTITIES, ENT_QUOTES | $doctype) as $text => $entity) {
        $entities[trim($entity, '&;')] = (string) $text;
    }
    return $entities;
}

function upperHalf(callable $decode): string
{
    $codes = array_map(fn (int $byte): string => '0x' . (hexCodes($decode(chr($byte)))[0] ?? '0'), range(128, 255));
    return "(const uint16_t[]){\n" . lines($codes, ', ') . "\n    }";
}

function encodingEntry(string $name): ?string
{
    $kind = ENCODING_KINDS[preg_replace('/[BL]E$/', '', $name)] ?? null;
    if ($kind === null && !preg_match('/^(.bit|ASCII|ISO-8859|Windows-125|KOI8|CP8|Arm)/', $name)) {
        return null;
    }
    $order = ['BE' => 'ORDER_BIG', 'LE' => 'ORDER_LITTLE'][substr($name, -2)] ?? 'ORDER_MARKED';
    $table = $kind ? 'NULL' : upperHalf(fn (string $byte): string => mb_convert_encoding($byte, 'UTF-8', $name));
    $names = [$name, mb_preferred_mime_name($name), implode(' ', mb_encoding_aliases($name))];
    return vsprintf('{"%s", "%s", "%s",' . "\n    %s, %s, %s, NULL}", [...$names, $kind ?? 'ENCODING_BYTES', $order, $table]);
}

/** The first 64 bits of the fractions of the roots of the first primes. */
function primeRoots(string $name, int $degree, int $count): string
{
    $words = [];
    for ($prime = gmp_init(2); count($words) < $count; $prime = gmp_nextprime($prime)) {
        $words[] = '0x' . substr(gmp_strval(gmp_root($prime << 64 * $degree, $degree), 16), -16);
    }
    return "const uint64_t {$name}[] = {\n" . lines($words, ', ') . "\n};";
}

mb_substitute_character('none');

writeTable(
    'case_mappings',
    'The case mappings of Unicode, beyond ASCII.',
    'mbstring/unicode.h',
    caseMapping('upper', MB_CASE_UPPER_SIMPLE, MB_CASE_UPPER),
    caseMapping('lower', MB_CASE_LOWER_SIMPLE, MB_CASE_LOWER),
    caseMapping('title', MB_CASE_TITLE_SIMPLE, MB_CASE_TITLE),
    caseMapping('fold', MB_CASE_FOLD_SIMPLE, MB_CASE_FOLD),
);

// Title case shows both properties: a letter stays small after a cased character, and ignorable ones do not count.
$staysSmall = fn (string $before): bool => str_ends_with(mb_convert_case("{$before}a", MB_CASE_TITLE), 'a');
writeTable(
    'character_properties',
    'Properties of Unicode characters.',
    'mbstring/unicode.h',
    boundaries('cased_characters', $staysSmall),
    boundaries('case_ignorable_characters', fn (string $text): bool => $staysSmall("a$text") && !$staysSmall($text)),
    boundaries('wide_characters', fn (string $text): bool => mb_strwidth($text) === 2),
);

// Seven of a character, which UTF-32 cannot read, and eight pairs that UTF-16 cannot: its rarity tips the scales.
$words = array_fill(0, 2048, 0);
foreach (characters(0, 0xffff) as $code => $character) {
    $sample = str_repeat(pack('n2', 0x3042, $code), 7) . str_repeat("\x00\x01\xd8\x00", 8);
    $words[$code >> 5] |= (int) (mb_detect_encoding($sample, ['UTF-16BE', 'UTF-32BE']) === 'UTF-16BE') << ($code & 31);
}
writeTable(
    'usual_characters',
    'The characters that speak for an encoding when one is guessed.',
    'mbstring/unicode.h',
    "const uint32_t usual_characters[] = {\n" . lines(array_map(hex(...), $words), ', ') . "\n};",
);

// UTF-8 is the first, as the most used.
$entries = array_filter(array_map(encodingEntry(...), $names = array_unique(['UTF-8', ...mb_list_encodings()])));
$missing = array_merge(...array_map(
    fn (string $name): array => [$name, ...@mb_encoding_aliases($name)],
    array_values(array_diff(array_diff_key($names, $entries), MULTIBYTE_ENCODINGS)),
));
$optional = array_merge(['Shift_JIS'], ...array_map(
    fn (string $name): array => [$name, ...mb_encoding_aliases($name)],
    MULTIBYTE_ENCODINGS,
), ...array_map(
    fn (string $name): array => explode(' ', trim("$name " . ICONV_ALIASES[$name])),
    array_keys(ICONV_ALIASES),
));
$iconvOnly = fn (string $name, string $aliases, ?Closure $decode = null): string => sprintf(
    "{\"%s\", NULL, \"%s\",\n    ENCODING_BYTES, ORDER_MARKED, %s, NULL}",
    $name,
    $aliases,
    upperHalf($decode ?? fn (string $byte): string => (string) @iconv($name, 'UTF-8', $byte)),
);
$macRoman = [];
foreach (characters(0x80, 0xffff) as $code => $character) {
    $macRoman[html_entity_decode("&#$code;", ENT_QUOTES, 'MacRoman')] = $character;
}
$entries[] = $iconvOnly('Macintosh', 'MacRoman Mac', fn (string $byte): string => $macRoman[$byte]);
foreach ([437, 737, 775, 852, 855, 857, 858, 860, 861, 862, 863, 865, 869] as $number) {
    $entries[] = $iconvOnly("CP$number", "IBM$number");
}
foreach ([874, 1250, 1253, 1256, 1257] as $number) {
    $entries[] = $iconvOnly("Windows-$number", "CP$number");
}
$entries[] = $iconvOnly('TIS-620', 'TIS620');
$entries[] = $iconvOnly('ISO-8859-11', 'ISO8859-11');
$missing = [...$missing, 'BIG5-HKSCS', 'Windows-1255', 'CP1255', 'Windows-1258', 'CP1258'];
writeTable(
    'encodings',
    'The supported encodings, and the names of the others that PHP has.',
    'mbstring/encoding.h',
    "const Encoding encodings[] = {\n    " . implode(",\n    ", $entries) . ",\n};\nconst int encodings_count = "
        . count($entries) . ';',
    "const char unsupported_encodings[] =\n" . lines($missing, ' ', '"') . ';',
    "const char east_asian_names[] =\n" . lines(array_unique($optional), ' ', '"') . ';',
);
writeCodePages();
writeIntlTables();
writeTransliterationRules();

$spellings = [];
foreach (characters(0x80, 0xffff) as $code => $character) {
    $spelling = @iconv('UTF-8', 'ASCII//TRANSLIT', $character);
    if ($spelling !== false && $spelling !== '?' && ($code < 0x2300 || ($code >= 0xfb00 && $code < 0xfb10))) {
        $spellings[] = sprintf('{0x%x, "%s"}', $code, addcslashes($spelling, '"\\?'));
    }
}
writeTable(
    'ascii_spellings',
    'How letters and punctuation are written in ASCII.',
    'mbstring/unicode.h',
    countedArray('Spelling', 'ascii_spellings', $spellings),
);

preg_match_all('/^  (\w+):/m', file_get_contents(ROOT . '/node_modules/character-entities/index.js'), $matches);
$decode = fn (string $name): string => html_entity_decode("&$name;", ENT_QUOTES | ENT_HTML5);
$synonyms = array_diff_key(array_combine($matches[1], array_map($decode, $matches[1])), entities(ENT_HTML5));
writeTable(
    'html_entities',
    'Named entities, as "name code code,". Synonyms are only ever decoded.',
    'standard/html.h',
    namedTexts('html4_entities', entities(ENT_HTML401)),
    namedTexts('html5_entities', entities(ENT_HTML5)),
    namedTexts('html5_synonyms', $synonyms),
);

$sines = array_map(fn (int $step): string => sprintf('0x%08x', (int) (abs(sin($step)) * 2 ** 32)), range(1, 64));
writeTable(
    'hash_constants',
    'The constants of MD5 and SHA-2.',
    'hash/hash.h',
    "const uint32_t md5_sines[] = {\n" . lines($sines, ', ') . "\n};",
    primeRoots('prime_square_roots', 2, 16),
    primeRoots('prime_cube_roots', 3, 80),
);
