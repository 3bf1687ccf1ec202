<?php

// The only locales are "C" and "C.UTF-8", which behave alike: a program needs nothing from the machine it runs on.

const CHAR_MAX = 127;
const LC_CTYPE = 0;
const LC_NUMERIC = 1;
const LC_TIME = 2;
const LC_COLLATE = 3;
const LC_MONETARY = 4;
const LC_ALL = 6;
const LC_MESSAGES = 5;

#[Internal]
final class __Locale
{
    private const array CATEGORIES = [
        'LC_CTYPE', 'LC_NUMERIC', 'LC_TIME', 'LC_COLLATE', 'LC_MONETARY', 'LC_MESSAGES', 'LC_ALL',
        'LC_PAPER', 'LC_NAME', 'LC_ADDRESS', 'LC_TELEPHONE', 'LC_MEASUREMENT', 'LC_IDENTIFICATION',
    ];

    /** @var array<string, string> by category */
    private static array $names = ['LC_CTYPE' => 'C.UTF-8'];

    /** "0" only asks. An empty name stands for the environment's, and "LC_CTYPE=C;..." has one for each category. */
    public static function select(int $category, string $locale): string|false
    {
        if (!isset(self::CATEGORIES[$category])) {
            return false;
        }
        if ($locale === '0' && $category !== LC_ALL) {
            return self::$names[self::CATEGORIES[$category]] ?? 'C';
        }
        $categories = $category === LC_ALL ? array_diff(self::CATEGORIES, ['LC_ALL']) : [self::CATEGORIES[$category]];
        $chosen = [];
        foreach ($categories as $key) {
            $name = match (true) {
                $locale === '0' => self::$names[$key] ?? 'C',
                $locale === '' => getenv('LC_ALL') ?: getenv($key) ?: getenv('LANG') ?: 'C',
                str_contains($locale, "$key=") => explode(';', explode("$key=", $locale)[1])[0],
                default => $locale,
            };
            if (!in_array($name, ['C', 'POSIX', 'C.UTF-8', 'C.utf8'], true)) {
                return false;
            }
            $chosen[$key] = $name === 'POSIX' ? 'C' : $name;
        }
        self::$names = $chosen + self::$names;
        return count(array_unique($chosen)) === 1 ? array_first($chosen) : http_build_query($chosen, '', ';');
    }
}

function setlocale(int $category, $locales, ...$rest): string|false
{
    foreach ([$locales, ...$rest] as $candidates) {
        foreach (is_array($candidates) ? $candidates : [$candidates] as $candidate) {
            $name = (string) $candidate;
            if (strlen($name) >= 255) {
                __warn('Specified locale name is too long');
            } elseif (($selected = __Locale::select($category, $name)) !== false) {
                return $selected;
            }
        }
    }
    return false;
}

function localeconv(): array
{
    $texts = [
        'thousands_sep', 'int_curr_symbol', 'currency_symbol', 'mon_decimal_point', 'mon_thousands_sep',
        'positive_sign', 'negative_sign',
    ];
    $numbers = [
        'int_frac_digits', 'frac_digits', 'p_cs_precedes', 'p_sep_by_space', 'n_cs_precedes', 'n_sep_by_space',
        'p_sign_posn', 'n_sign_posn',
    ];
    return [
        'decimal_point' => '.',
        ...array_fill_keys($texts, ''),
        ...array_fill_keys($numbers, CHAR_MAX),
        'grouping' => [],
        'mon_grouping' => [],
    ];
}
