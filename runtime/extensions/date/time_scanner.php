<?php
// Reads the date and time formats of PHP's manual. At each position the longest format wins, and of equals the first.

#[Internal, Native]
function __add_time_format(string $action, string $pattern): void {}

/** Fills a new `time`. Gives the list of all else that __TimeScanner::scan() needs, which most texts leave empty. */
#[Internal, Native]
function __scan_time(string $text, __ParsedTime $time): array {}

/** The local time that a text means when the clock shows `now`, or null, and the zone that it names, or null. */
#[Internal, Native]
function __scan_local_time(string $text, int $now): array {}

/** By three letters or a Roman numeral. */
#[Internal, Native, Pure]
function __month_named(string $name): ?int {}

/** By three letters. */
#[Internal, Native, Pure]
function __weekday_named(string $name): ?int {}

#[Internal, Native, Pure]
function __full_year(int $year): int {}

/** How much a word such as "week" adds to its field. */
#[Internal, Native, Pure]
function __unit_size(string $name): ?int {}

#[Internal]
final class __TimeScanner
{
    private const string SPACE = '(?:[ \t]|\xC2\xA0|\xE2\x80\xAF)';
    private const string MONTH_NAME =
        'jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|' .
        'sep(?:tember|t)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?';
    private const string DAY_NAME =
        '(?:sun|mon|tues|wednes|thurs|fri|satur)days?|sun|mon|tue|wed|thu|fri|sat';
    private const string OFFSET =
        '(?-i:GMT)?[+-](?:(?:[01]\d|2[0-4])(?::[0-5]\d:|[0-5]\d)[0-5]\d|' .
        '(?:[01]\d|2[0-4]):?[0-5]\d|\d:?[0-5]\d|(?:2[0-4]|[01]?\d)(?::?\d)?)';
    private const string ZONE = '(?-i:[A-Z][a-z]+(?:[_/-][A-Za-z_]+)+)|\(?[a-z]{1,6}\)?';

    /** A capital letter asks for leading zeros. */
    private const array PARTS = [
        '{y}' => '(?<year>\d{1,4})',
        '{Y}' => '(?<year>\d{4})',
        '{YY}' => '(?<year>\d\d)',
        '{m}' => '(?<month>1[0-2]|0?\d)',
        '{M}' => '(?<month>0\d|1[0-2])',
        '{month}' => '(?<month>' . self::MONTH_NAME . '|(?-i:VI{0,3}|XI{0,2}|I[VX]|I{1,3}))',
        '{mon}' => '(?<month>jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)',
        '{d}' => '(?<day>3[01]|[0-2]?\d)(?-i:st|nd|rd|th)?',
        '{D}' => '(?<day>[0-2]\d|3[01])',
        '{h}' => '(?<hour>2[0-4]|[01]?\d)',
        '{H}' => '(?<hour>[01]\d|2[0-4])',
        '{h12}' => '(?<hour>1[0-2]|0?[1-9])',
        '{i}' => '(?<minute>[0-5]?\d)',
        '{I}' => '(?<minute>[0-5]\d)',
        '{s}' => '(?<second>60|[0-5]?\d)',
        '{S}' => '(?<second>[0-5]\d|60)',
        '{fraction}' => '(?<fraction>\d+)',
        '{meridian}' => self::SPACE . '*(?<meridian>[ap])\.?m\.?[\0\t ]',
        '{offset}' => '(?<zone>' . self::OFFSET . ')',
        '{zone}' => '(?<zone>' . self::OFFSET . '|' . self::ZONE . ')',
        '{ordinal}' =>
            '(?<ordinal>first|second|third|fourth|fifth|sixth|seventh|eighth?|ninth|tenth|eleventh|twelfth|' .
            'next|last|previous|this)',
        '{unit}' =>
            '(?<unit>(?:(?:milli|micro)?second|(?:[mu]|µ)?sec|minute|min|hour|weekday|day|forth?night|month|year|' .
            'week)s?|' .
            'ms|µs|' .
            self::DAY_NAME .
            ')',
        '{gap}' => '[ .\t-]*',
        '{after day}' => '(?:(?-i:[,.stndrh\t ]+)|\0)',
        '{ }' => self::SPACE . '+',
    ];

    /** An action of time_scanner.c and a pattern for time_formats.c. "fields" sets whatever its groups name. */
    private const array FORMATS = [
        ['word', '(?<word>yesterday|now|noon|midnight|today|tomorrow|ago|(?:first|last) day of)'],
        ['timestamp', '@(?<sign>-?)(?<amount>\d+)(?:\.(?<fraction>\d{0,6}))?'],
        ['quarter', '(?<side>back|front) of {h}(?:{meridian})?'],
        ['weekdayOf', '{ordinal}{ }(?<unit>' . self::DAY_NAME . '){ }of'],
        ['fields', '{h12}(?:[:.]{i}[:.]{S}|[:.]{I})?{meridian}'],
        ['fields', '{h12}:{I}:{S}[:.]{fraction}{meridian}'],
        ['fields', 't?{h}[:.]{i}(?:[:.]{s}(?:\.{fraction})?)?|t{h}'],
        ['timeOrYear', 't?{H}{I}'],
        ['fields', 't?{H}{I}{S}'],
        ['fields', '{m}/{d}(?:/{y})?'],
        ['fields', '(?<year>[+-]?\d{4}|[+-]\d{5,19})-{M}-{D}|{Y}/{M}/{D}/|{Y}/{m}/{d}'],
        ['wholeMonth', '{Y}-{m}'],
        ['fields', '{y}-{m}-{d}'],
        ['fields', '{d}{gap}{month}[ .-]*{y}'],
        ['fields', '{d}[.\t-]{m}[.-]{Y}|{d}[.\t]{m}\.{YY}'],
        ['wholeMonth', '{month}{gap}{Y}|{Y}{gap}{month}'],
        ['fields', '{month}{gap}{d}(?-i:[,.stndrh\t ]+){y}|{month}{gap}{d}{after day}'],
        ['fields', '{d}{gap}{month}'],
        ['fields', '{Y}{M}{D}(?:t{h}(?::{I}:|{I}){S})?'],
        ['preciseTime', '{Y}-{M}-{D}T{H}:{I}:{S}\.{fraction}{offset}?'],
        ['fields', '{Y}-{m}-{d}T{h}:{i}:{s}|{Y}:{M}:{D} {H}:{I}:{S}'],
        ['dayOfYear', '{Y}[.-]?(?<day>00[1-9]|0[1-9]\d|[12]\d\d|3[0-5]\d|36[0-6])'],
        ['isoWeek', '{Y}-?(?-i:W)(?<week>0[1-9]|[1-4]\d|5[0-3])(?:-?(?<weekday>[0-7]))?'],
        ['fields', '{mon}-{D}-{y}|{y}-{mon}-{D}'],
        ['fields', '{d}/{mon}/{Y}:{H}:{I}:{S}{ }{offset}'],
        ['year', '{Y}'],
        ['weekday', '(?<unit>weekdays?|' . self::DAY_NAME . ')'],
        ['week', '(?<ordinal>next|last|previous|this){ }week'],
        ['ordinal', '{ordinal}{ }{unit}'],
        ['fields', '(?<month>' . self::MONTH_NAME . ')'],
        ['fields', '{zone}'],
        ['fields', '{month}{gap}{d}{after day}{h12}(?:[:.]{i}[:.]{S}|[:.]{I}){meridian}'],
        ['fields', '{month}{gap}{d}{after day}t?{h}[:.]{i}(?:[:.]{S}(?:{ })?{zone}|[:.]{s})?'],
        ['amount', '(?<sign>[+-]*)[ \t]*(?<amount>\d{1,13})(?:{ })?{unit}'],
        ['nothing', '{ }|[\0\n.,]'],
    ];

    private const int MOST_ZONES = 256;

    private static bool $hasFormats = false;
    /** By spelling. */
    private static array $zones = [];

    public static function scan(string $text): __ParsedTime
    {
        $time = new __ParsedTime();
        if ($text === 'now') {
            return $time;
        }
        self::addFormats();
        $rest = __scan_time($text, $time);
        if (!$rest) {
            $time->checkRanges(strlen($text) + 1);
            return $time;
        }
        [$time->warnings, $time->errors, $time->zoneCount, $zone, $zoneAt, $errorsBeforeZone, $trimmed] = $rest;
        if ($zone !== null && ($time->zone = self::zone($zone)) === null) {
            $error = [$zoneAt, 'The timezone could not be found in the database', $trimmed[$zoneAt]];
            array_splice($time->errors, $errorsBeforeZone, 0, [$error]);
        }
        $time->checkRanges(strlen($trimmed) + 1);
        return $time;
    }

    public static function timestamp(string $text, int $now): int|false
    {
        self::addFormats();
        $home = __Zones::current();
        [$local, $spelling] = __scan_local_time($text, __zone_local_time($home, $now));
        $zone = $spelling === null ? $home : self::zone($spelling);
        if ($local === null || $zone === null) {
            return false;
        }
        return __zone_timestamp($zone, $local, $spelling === null ? null : __zone_earlier_offset($zone, $local));
    }

    private static function addFormats(): void
    {
        if (self::$hasFormats) {
            return;
        }
        self::$hasFormats = true;
        foreach (self::FORMATS as [$action, $format]) {
            __add_time_format($action, strtr($format, self::PARTS));
        }
    }

    private static function zone(string $spelling): ?array
    {
        if (count(self::$zones) >= self::MOST_ZONES) {
            self::$zones = [];
        }
        $at = 0;
        return self::$zones[$spelling] ??= __read_zone($spelling, $at);
    }
}

function strtotime(string $datetime, ?int $baseTimestamp = null): int|false
{
    return __TimeScanner::timestamp($datetime, $baseTimestamp ?? time());
}

function date_parse(string $datetime): array
{
    return __TimeScanner::scan($datetime)->toArray();
}
