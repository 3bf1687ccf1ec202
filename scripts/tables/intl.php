<?php

// The part of generate-tables.php that makes the character tables of intl. intl/tables.h describes them.

declare(strict_types=1);

const GRAPHEME_CLASSES = [
    'extend', 'combining', 'linker', 'ZWJ', 'SM', 'XX', 'CN', 'PP', 'RI', 'pictograph', 'consonant', 'L', 'V', 'T',
    'LV', 'LVT',
];
const CONJUNCT_SCRIPTS = ['Beng', 'Deva', 'Gujr', 'Mlym', 'Orya', 'Telu'];
// Properties that IntlChar has no constant for.
const EXTENDED_PICTOGRAPHIC = 64;
const INDIC_SYLLABIC_CATEGORY = 0x1017;

/** @param list<int> $numbers */
function packedText(array $numbers): string
{
    $text = '';
    foreach ($numbers as $number) {
        for (; $number >= 46; $number = intdiv($number, 46)) {
            $text .= chr(ord('Q') + $number % 46);
        }
        $text .= chr(ord('#') + $number);
    }
    return lines(array_map(fn (string $digit): string => addcslashes($digit, '\\?'), str_split($text)), '', '"');
}

/** @param list<int> $numbers */
function pagedTable(string $type, string $name, array $numbers): string
{
    return "static int32_t *{$name}_pages[PAGE_COUNT];\nconst $type $name = {\n" . packedText($numbers)
        . ",\n    {$name}_pages,\n};";
}

/** @param callable(int): int $valueOf */
function propertyTable(string $name, callable $valueOf): string
{
    $numbers = [];
    for ($code = $start = 0, $value = $valueOf(0); $code <= 0x110000; $code++) {
        $next = $code < 0x110000 ? $valueOf($code) : -1;
        if ($next !== $value) {
            array_push($numbers, $code - $start, $value);
            [$start, $value] = [$code, $next];
        }
    }
    return pagedTable('PropertyTable', $name, $numbers);
}

/** @param callable(string): ?string $resultOf */
function mappingTable(string $name, callable $resultOf): string
{
    $numbers = [];
    $lastCode = $lastResult = 0;
    foreach (meaningfulCharacters() as $code => $character) {
        $result = $resultOf($character);
        if ($result === null) {
            continue;
        }
        array_push($numbers, $code - $lastCode, mb_strlen($result));
        $lastCode = $code;
        foreach (array_map(mb_ord(...), mb_str_split($result)) as $next) {
            $numbers[] = 2 * abs($next - $lastResult) + (int) ($next < $lastResult);
            $lastResult = $next;
        }
    }
    return pagedTable('MappingTable', $name, $numbers);
}

/** @return array<int, string> all but those for private use, and the unassigned ones that are not ignorable */
function meaningfulCharacters(): array
{
    static $found = [];
    foreach ($found ? [] : characters() as $code => $character) {
        $isIgnorable = IntlChar::hasBinaryProperty($code, IntlChar::PROPERTY_DEFAULT_IGNORABLE_CODE_POINT);
        $isPrivate = IntlChar::charType($code) === IntlChar::CHAR_CATEGORY_PRIVATE_USE_CHAR;
        if ($isIgnorable || (IntlChar::isdefined($code) && !$isPrivate)) {
            $found[$code] = $character;
        }
    }
    return $found;
}

function propertyName(int $code, int $property): string
{
    $value = IntlChar::getIntPropertyValue($code, $property);
    return IntlChar::getPropertyValueName($property, $value, IntlChar::SHORT_PROPERTY_NAME);
}

function normalizationProperties(int $code): int
{
    $properties = IntlChar::getCombiningClass($code);
    foreach (['NFD', 'NFKD', 'NFC', 'NFKC'] as $index => $form) {
        $answer = IntlChar::getIntPropertyValue($code, constant("IntlChar::PROPERTY_{$form}_QUICK_CHECK"));
        $properties |= (int) ($answer !== 1) << 8 + $index;
    }
    $changes = IntlChar::hasBinaryProperty($code, IntlChar::PROPERTY_CHANGES_WHEN_NFKC_CASEFOLDED);
    return $properties | (int) ($changes || $properties >> 11) << 12;
}

/** Null where the form has the same as the one below it. Hangul is computed. */
function rawDecomposition(string $character, int $form, ?int $formBelow): ?string
{
    $result = Normalizer::getRawDecomposition($character, $form);
    $isSame = $formBelow !== null && $result === Normalizer::getRawDecomposition($character, $formBelow);
    return $isSame || preg_match('/[\x{ac00}-\x{d7a3}]/u', $character) ? null : $result;
}

/** @return list<int> */
function compositions(): array
{
    $numbers = [];
    foreach (meaningfulCharacters() as $code => $character) {
        $pair = rawDecomposition($character, Normalizer::NFC, null);
        if ($pair !== null && Normalizer::isNormalized($character)) {
            array_push($numbers, ...[...array_map(mb_ord(...), mb_str_split($pair)), $code]);
        }
    }
    return $numbers;
}

function graphemeClass(int $code): int
{
    $class = propertyName($code, IntlChar::PROPERTY_GRAPHEME_CLUSTER_BREAK);
    $script = $code >= 0x900 && $code < 0xd80 ? propertyName($code, IntlChar::PROPERTY_SCRIPT) : '';
    $role = in_array($script, CONJUNCT_SCRIPTS, true) ? propertyName($code, INDIC_SYLLABIC_CATEGORY) : '';
    return array_search(match (true) {
        $role === 'Consonant' => 'consonant',
        $role === 'Virama' => 'linker',
        $class === 'EX' => IntlChar::getCombiningClass($code) === 0 ? 'extend' : 'combining',
        $class === 'CR', $class === 'LF' => 'CN',
        IntlChar::hasBinaryProperty($code, EXTENDED_PICTOGRAPHIC) => 'pictograph',
        default => $class,
    }, GRAPHEME_CLASSES, true);
}

/** A character stands for itself, for the first with its sort key, or for the letters that it is short for. */
function collationEquivalents(string $name, int $strength): string
{
    $collator = new Collator('root');
    $collator->setStrength($strength);
    $firsts = [$collator->getSortKey('') => ''];
    $isDecomposed = fn (string $text): bool => Normalizer::isNormalized($text, Normalizer::NFD);
    $decomposed = array_filter(meaningfulCharacters(), $isDecomposed);
    foreach ($decomposed as $character) {
        $firsts[$collator->getSortKey($character)] ??= $character;
    }
    $first = fn (string $character): string => $firsts[$collator->getSortKey($character)];
    return mappingTable($name, function (string $character) use ($collator, $decomposed, $first): ?string {
        if (!isset($decomposed[mb_ord($character)])) {
            return null;
        }
        $spelled = Normalizer::normalize($character, Normalizer::NFKD);
        $parts = $collator->compare($spelled, $character) === 0 ? mb_str_split($spelled) : [$character];
        $result = implode(array_map($first, $parts));
        return $result === $character ? null : $result;
    });
}

/** Decomposed, or null if the character is not allowed. */
function domainMapping(string $character): ?string
{
    idn_to_utf8("0$character", IDNA_NONTRANSITIONAL_TO_UNICODE, INTL_IDNA_VARIANT_UTS46, $info);
    $isAllowed = ($info['errors'] & IDNA_ERROR_DISALLOWED) === 0;
    return $isAllowed ? Normalizer::normalize(substr($info['result'], 1), Normalizer::NFD) : null;
}

function domainProperties(int $code): int
{
    $character = meaningfulCharacters()[$code] ?? null;
    if ($character === null || domainMapping($character) === null) {
        return 1 << 9;
    }
    return IntlChar::charDirection($code) | IntlChar::getIntPropertyValue($code, IntlChar::PROPERTY_JOINING_TYPE) << 5
        | (int) (propertyName($code, IntlChar::PROPERTY_GENERAL_CATEGORY)[0] === 'M') << 8;
}

function writeIntlTables(): void
{
    $credit = 'From the data of Unicode ' . IntlChar::UNICODE_VERSION . ' (Unicode-3.0).';
    $raw = fn (int $form, ?int $below): Closure => fn (string $text): ?string => rawDecomposition($text, $form, $below);
    writeTable(
        'normal_forms',
        "Decompositions and compositions. $credit",
        'intl/tables.h',
        propertyTable('normalization_properties', normalizationProperties(...)),
        mappingTable('canonical_mappings', $raw(Normalizer::NFC, null)),
        mappingTable('compatibility_mappings', $raw(Normalizer::NFKC, Normalizer::NFC)),
        mappingTable('folding_mappings', $raw(Normalizer::NFKC_CF, Normalizer::NFKC)),
        "const char packed_compositions[] =\n" . packedText(compositions()) . ';',
    );
    writeTable(
        'grapheme_classes',
        "How characters join into grapheme clusters. $credit",
        'intl/tables.h',
        propertyTable('grapheme_classes', graphemeClass(...)),
    );
    writeTable(
        'collation_equivalents',
        "The characters that a search takes for one another. $credit",
        'intl/tables.h',
        collationEquivalents('tertiary_equivalents', Collator::TERTIARY),
        collationEquivalents('secondary_equivalents', Collator::SECONDARY),
    );
    writeTable(
        'domain_characters',
        "The characters of domain names. $credit",
        'intl/tables.h',
        propertyTable('domain_properties', domainProperties(...)),
        mappingTable('domain_mappings', function (string $character): ?string {
            $folded = Normalizer::normalize(Normalizer::normalize($character, Normalizer::NFKC_CF), Normalizer::NFD);
            $mapped = domainMapping($character);
            return $mapped === $folded ? null : $mapped;
        }),
    );
}
