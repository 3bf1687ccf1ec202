<?php

// The part of generate-tables.php that compiles CLDR's transforms, as PHP's ICU holds them, with the runtime's own
// parser. The functions that start with two underscores stand in for that parser's natives.

declare(strict_types=1);

require ROOT . '/runtime/extensions/intl/rule_reader.php';
require ROOT . '/runtime/extensions/intl/rule_ids.php';
require ROOT . '/runtime/extensions/intl/rule_parser.php';

/** What a program can name, beside the transforms that these and Any-Latin are made of. */
const OFFERED_TRANSFORMS = '~^(\w+-latin/bgn|greek-latin/ungegn|(latin|de)-ascii|(hira|kata)\w+-(hira|kata)\w+'
    . '|(full|half)width-\w+)$~';
const OFFERED_PROPERTIES = [
    'Any', 'ASCII', 'Alphabetic', 'Lowercase', 'Uppercase', 'White_Space', 'Space', 'Punct', 'Digit', 'Ideographic',
    'Latin', 'Common', 'Inherited',
];

final class RulePool
{
    /** @var list<int> */
    public static array $numbers = [];
    /** @var array<string, int> */
    public static array $names = [];
    /** @var array<string, array{id: string, alias?: string, rules?: string, isReversed?: bool}> by ID in lower case */
    public static array $transforms = [];
}

/** @param list<int> $operands */
function __add_rule_node(int $kind, array $operands): int
{
    static $known = [];
    $key = "$kind " . implode(' ', $operands);
    if (!isset($known[$key])) {
        $known[$key] = count(RulePool::$numbers);
        array_push(RulePool::$numbers, $kind, count($operands), ...$operands);
    }
    return $known[$key];
}

/** @return list<int> */
function __property_boundaries(string $name): array
{
    static $known = [], $blocks = [];
    if (!isset($known[$name])) {
        $blocks = $blocks ?: mb_str_split(implode(iterator_to_array(characters())), 2048);
        $keepMembers = Transliterator::create('[:^' . substr($name, 1) . ':] Remove');
        $boundaries = [];
        foreach ($blocks as $block) {
            foreach (unpack('N*', mb_convert_encoding($keepMembers->transliterate($block), 'UTF-32BE')) as $code) {
                array_last($boundaries) === $code ? array_pop($boundaries) : $boundaries[] = $code;
                $boundaries[] = $code + 1;
            }
        }
        $known[$name] = $boundaries;
    }
    return $known[$name];
}

function __named_rule_node(string $name): int
{
    return RulePool::$names[$name] ??= compileTransform($name);
}

function compileTransform(string $name): int
{
    $transform = RulePool::$transforms[$name] ?? [];
    $compile = fn (string $rules): int => new __RuleParser($rules, $transform['isReversed'] ?? false)->parse();
    return match ($name) {
        'any-null' => $compile(''),
        'any-remove' => $compile('[^] > ;'),
        'any-ascii' => __named_rule_node('latin-ascii'),
        'any-nfc', 'any-nfd', 'any-nfkc', 'any-nfkd' =>
            __add_rule_node(__RuleNode::NORMALIZE, [constant('Normalizer::' . strtoupper(substr($name, 4)))]),
        'any-lower', 'any-upper', 'any-title' => $compile(caseRules(substr($name, 4))),
        'any-latin', 'any-latn' => byScript(),
        // It finds the words of Thai in a dictionary, which is left out.
        'any-breakinternal' => __add_rule_node(__RuleNode::UNSUPPORTED, []),
        default => isset($transform['alias'])
            ? __named_rule_node(strtolower($transform['alias']))
            : $compile($transform['rules'] ?? throw new Exception("No rules for $name")),
    };
}

function caseRules(string $case): string
{
    $escape = fn (string $text): string => '\x{' . implode('}\x{', hexCodes($text)) . '}';
    $rules = $case === 'upper'
        ? ''
        : '$letter = [[:Cased:]-[:Case_Ignorable:]];'
            . '$letter [:Case_Ignorable:]* { Σ } [:Case_Ignorable:]* [^$letter] > ς;';
    $rules .= $case === 'title' ? '[[:Cased:][:Case_Ignorable:]] { ([^]) > &Lower($1);' : '';
    [$change, $upper] = [Transliterator::create($case), Transliterator::create('Upper')];
    foreach (meaningfulCharacters() as $character) {
        $result = $change->transliterate($character);
        if ($result !== ($case === 'title' ? $upper->transliterate($character) : $character)) {
            $rules .= $escape($character) . '>' . $escape($result) . ';';
        }
    }
    return $rules . ($case === 'title' ? '([^]) > &Upper($1);' : '');
}

/** @return Generator<string, string> the long name of each script that has a transform to Latin, by its short name */
function romanizedScripts(): Generator
{
    for ($script = IntlChar::getIntPropertyMaxValue(IntlChar::PROPERTY_SCRIPT); $script > 1; $script--) {
        $short = IntlChar::getPropertyValueName(IntlChar::PROPERTY_SCRIPT, $script, IntlChar::SHORT_PROPERTY_NAME);
        $long = IntlChar::getPropertyValueName(IntlChar::PROPERTY_SCRIPT, $script, IntlChar::LONG_PROPERTY_NAME);
        if (isset(RulePool::$transforms[strtolower("$long-latin")]) && $long !== 'Jamo') {
            yield strtolower($short) => strtolower($long);
        }
    }
}

function byScript(): int
{
    $set = fn (string $source): int => __RuleNode::ofSet(new __RuleReader($source)->set());
    $operands = [$set('[[:Common:][:Inherited:]]')];
    foreach (romanizedScripts() as $script) {
        array_push($operands, $set("[:$script:]"), __named_rule_node("$script-latin"));
    }
    return __add_rule_node(__RuleNode::BY_SCRIPT, $operands);
}

function readTransforms(): void
{
    foreach (new ResourceBundle('root', 'ICUDATA-translit', false)['RuleBasedTransliteratorIDs'] as $id => $entry) {
        foreach ($entry as $kind => $source) {
            RulePool::$transforms[strtolower($id)] = ['id' => $id] + ($kind === 'alias'
                ? ['alias' => $source]
                : ['rules' => $source['resource'], 'isReversed' => $source['direction'] === 'REVERSE']);
        }
    }
}

function nameProperties(): void
{
    $categories = ['L', 'LC', 'M', 'N', 'P', 'S', 'Z', 'C'];
    for ($value = 0; $value < IntlChar::CHAR_CATEGORY_CHAR_CATEGORY_COUNT; $value++) {
        $categories[] = IntlChar::getPropertyValueName(IntlChar::PROPERTY_GENERAL_CATEGORY, $value, 0);
    }
    $names = [...OFFERED_PROPERTIES, ...$categories];
    foreach ($categories as $category) {
        $mask = IntlChar::getPropertyValueEnum(IntlChar::PROPERTY_GENERAL_CATEGORY_MASK, $category);
        $names[] = IntlChar::getPropertyValueName(IntlChar::PROPERTY_GENERAL_CATEGORY_MASK, $mask);
    }
    foreach (romanizedScripts() as $short => $long) {
        array_push($names, $short, $long);
    }
    foreach ($names as $name) {
        $key = ':' . strtolower(str_replace('_', '', $name));
        RulePool::$names[$key] = __RuleNode::ofSet(new __UnicodeSet(__property_boundaries($key)));
    }
}

function writeTransliterationRules(): void
{
    // The empty pattern is the most used node, so it gets the shortest number.
    __add_rule_node(__RuleNode::SEQUENCE, []);
    readTransforms();
    $wanted = preg_grep(OFFERED_TRANSFORMS, array_keys(RulePool::$transforms));
    foreach (explode(' ', 'null remove nfc nfd nfkc nfkd lower upper title latin latn') as $target) {
        $wanted[] = "any-$target";
    }
    array_map(__named_rule_node(...), $wanted);
    $ids = transliterator_list_ids();
    $offered = array_filter($ids, fn (string $id): bool => isset(RulePool::$names[strtolower($id)]));
    $names = array_intersect_key(RulePool::$names, array_change_key_case(array_flip([...$offered, 'Any-ASCII'])));
    // ICU ignores a variant that it lacks, but takes "de" for its script when it does.
    $names += ['any-latin/bgn' => __RuleSteps::ABSENT, 'de-ascii/bgn' => $names['latin-ascii']];
    foreach (preg_grep('/-latin$/', array_keys($names)) as $name) {
        $names["$name/bgn"] ??= $names[$name];
    }
    RulePool::$names = $names;
    nameProperties();
    foreach (preg_split('~/\S*|[ -]~', strtolower(implode(' ', $ids)), flags: PREG_SPLIT_NO_EMPTY) as $word) {
        RulePool::$names += in_array(strcspn($word, '_'), [2, 3], true) ? [] : ["?$word" => 0];
    }
    $entry = fn (string $name): string => ",$name=" . RulePool::$names[$name];
    sort($offered);
    writeTable(
        'transforms',
        'Transliteration rules, compiled from the Unicode CLDR in ICU ' . INTL_ICU_VERSION . ' (Unicode-3.0).',
        'intl/tables.h',
        "const char packed_rules[] =\n" . packedText([count(RulePool::$numbers), ...RulePool::$numbers]) . ';',
        "const char rule_names[] =\n" . lines(array_map($entry, array_keys(RulePool::$names)), '', '"') . ';',
        "const char transliterator_ids[] =\n" . lines(preg_split('/(?= )/', implode(' ', $offered)), '', '"') . ';',
    );
}
