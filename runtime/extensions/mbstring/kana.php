<?php
// Converting Japanese text between full and half width, and between its two syllabaries.

#[Internal]
final class __Kana
{
    /** What U+FF61 and those after it are at full width. */
    private const string WIDE = '。「」、・ヲァィゥェォャュョッーアイウエオカキクケコサシスセソタチツテトナニヌネノ'
        . 'ハヒフヘホマミムメモヤユヨラリルレロワン゛゜';
    private const array OPPOSITES = [
        'Aa', 'Ar', 'An', 'Ra', 'Na', 'Rr', 'Nn', 'Ss', 'Mm', 'Cc', 'Hh', 'Kk', 'HK', 'hc', 'hC', 'kC', 'kc',
    ];

    /** @return array<string, string> */
    public static function replacements(string $mode): array
    {
        $table = [];
        foreach (str_split('ARNSKHMarnskhCcm') as $flag) {
            $table += str_contains($mode, $flag) ? self::ofFlag($flag, str_contains($mode, 'V')) : [];
        }
        return $table;
    }

    public static function check(string $mode): void
    {
        $bad = $mode[strspn($mode, 'ARNSKHMCVarnskhmc')] ?? null;
        if ($bad !== null) {
            throw new ValueError(__argument(2, "contains invalid flag: '$bad'"));
        }
        foreach (self::OPPOSITES as $pair) {
            if (str_contains($mode, $pair[0]) && str_contains($mode, $pair[1])) {
                throw new ValueError(__argument(2, "must not combine '$pair[0]' and '$pair[1]' flags"));
            }
        }
    }

    /** @return array<string, string> */
    private static function ofFlag(string $flag, bool $joinsMarks): array
    {
        $hiragana = self::shifted([...range(0x30a1, 0x30f3), 0x30fd, 0x30fe], -0x60);
        $toHiragana = fn (string $text): string => $hiragana[$text] ?? $text;
        return match ($flag) {
            'A' => self::shifted(array_diff(range(0x21, 0x7d), [0x22, 0x27, 0x5c]), 0xfee0),
            'R' => self::shifted([...range(0x41, 0x5a), ...range(0x61, 0x7a)], 0xfee0),
            'N' => self::shifted(range(0x30, 0x39), 0xfee0),
            'S' => [' ' => "\u{3000}"],
            'M' => ['\\' => '￥', '¥' => '￥', '~' => '￣', '‾' => '￣', "'" => '’', '"' => '”'],
            'K' => self::widened($joinsMarks) + ($joinsMarks ? ['ｳﾞ' => 'ヴ'] : []),
            'H' => array_map($toHiragana, self::widened($joinsMarks)),
            'a' => array_flip(self::ofFlag('A', false)) + ['−' => '-'],
            'r', 'n', 's' => array_flip(self::ofFlag(strtoupper($flag), false)),
            'm' => ['￥' => '\\', '＼' => '\\', '￣' => '~', '‾' => '~', '‘' => "'", '’' => "'", '“' => '"', '”' => '"'],
            'k' => array_flip(self::ofFlag('K', true)) + ['ヮ' => 'ﾜ', 'ヰ' => 'ｲ', 'ヱ' => 'ｴ'],
            'h' => array_flip(self::ofFlag('H', true)) + ['ゎ' => 'ﾜ', 'ゐ' => 'ｲ', 'ゑ' => 'ｴ'],
            'C' => array_flip($hiragana),
            'c' => $hiragana,
        };
    }

    /** @return array<string, string> */
    private static function widened(bool $joinsMarks): array
    {
        $table = [];
        foreach (mb_str_split(self::WIDE, 1, 'UTF-8') as $index => $wide) {
            $table[$narrow = mb_chr(0xff61 + $index, 'UTF-8')] = $wide;
            $marks = str_contains('ハヒフヘホ', $wide) ? 2 : (int) str_contains('カキクケコサシスセソタチツテト', $wide);
            foreach (array_slice(['ﾞ', 'ﾟ'], 0, $joinsMarks ? $marks : 0) as $distance => $mark) {
                $table[$narrow . $mark] = mb_chr(mb_ord($wide, 'UTF-8') + $distance + 1, 'UTF-8');
            }
        }
        return $table;
    }

    /** @return array<string, string> */
    private static function shifted(array $codes, int $distance): array
    {
        $table = [];
        foreach ($codes as $code) {
            $table[mb_chr($code, 'UTF-8')] = mb_chr($code + $distance, 'UTF-8');
        }
        return $table;
    }
}

function mb_convert_kana(string $string, string $mode = "KV", ?string $encoding = null): string
{
    static $tables = [];
    if (!isset($tables[$mode])) {
        __Kana::check($mode);
        $tables[$mode] = __Kana::replacements($mode);
    }
    $encoding ??= mb_internal_encoding();
    $text = strtr(mb_convert_encoding($string, 'UTF-8', $encoding), $tables[$mode]);
    return mb_convert_encoding($text, $encoding, 'UTF-8');
}
