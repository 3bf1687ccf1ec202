<?php
// Reads the date and time formats of PHP's manual. At each position the longest format wins, and of equals the first.

#[Internal, Native, Pure]
function __plain_date_fields(string $text): array {}

#[Internal, Native]
function __longest_group(string $pattern, string $subject, int $position): int {}

#[Internal]
final class __TimeScanner
{
    public const array MONTHS = [
        'jan' => 1,
        'feb' => 2,
        'mar' => 3,
        'apr' => 4,
        'may' => 5,
        'jun' => 6,
        'jul' => 7,
        'aug' => 8,
        'sep' => 9,
        'oct' => 10,
        'nov' => 11,
        'dec' => 12,
        'i' => 1,
        'ii' => 2,
        'iii' => 3,
        'iv' => 4,
        'v' => 5,
        'vi' => 6,
        'vii' => 7,
        'viii' => 8,
        'ix' => 9,
        'x' => 10,
        'xi' => 11,
        'xii' => 12,
    ];
    public const array DAYS = ['sun' => 0, 'mon' => 1, 'tue' => 2, 'wed' => 3, 'thu' => 4, 'fri' => 5, 'sat' => 6];
    private const array ORDINALS = [
        'last' => -1,
        'previous' => -1,
        'this' => 0,
        'next' => 1,
        'first' => 1,
        'second' => 2,
        'third' => 3,
        'fourth' => 4,
        'fifth' => 5,
        'sixth' => 6,
        'seventh' => 7,
        'eight' => 8,
        'eighth' => 8,
        'ninth' => 9,
        'tenth' => 10,
        'eleventh' => 11,
        'twelfth' => 12,
    ];

    /** The field that a unit adds to, and how much. */
    private const array UNITS = [
        'year' => [0, 1],
        'month' => [1, 1],
        'fortnight' => [2, 14],
        'forthnight' => [2, 14],
        'week' => [2, 7],
        'day' => [2, 1],
        'hour' => [3, 1],
        'minute' => [4, 1],
        'min' => [4, 1],
        'second' => [5, 1],
        'sec' => [5, 1],
        'millisecond' => [6, 1000],
        'msec' => [6, 1000],
        'm' => [6, 1000],
        'microsecond' => [6, 1],
        'usec' => [6, 1],
        'µsec' => [6, 1],
        'µ' => [6, 1],
    ];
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

    /** The action and the pattern. "fields" sets whatever its groups name. */
    private const array FORMATS = [
        ['word', 'yesterday|now|noon|midnight|today|tomorrow|ago|(?:first|last) day of'],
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
        ['fields', '{Y}-{M}-{D}T{H}:{I}:{S}\.{fraction}{offset}?|{Y}-{m}-{d}T{h}:{i}:{s}|{Y}:{M}:{D} {H}:{I}:{S}'],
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

    private const int MOST_RECENT = 256;

    private static array $patterns = [];
    /** Tries all formats at once: its groups are what each would match. */
    private static string $survey = '';
    /** By text, its pieces: programs pass the same few again and again. */
    private static array $recent = [];
    private int $at = 0;

    public function __construct(private string $text, private __ParsedTime $time) {}

    public static function scan(string $text): __ParsedTime
    {
        // Made first and freed last, so that the program's objects keep PHP's ids.
        $time = new __ParsedTime();
        $scanner = new self(trim($text, " \t\n\r\v\f"), $time);
        if ($text === '') {
            $scanner->fail('Empty string');
        } elseif ($text !== 'now' && !$scanner->readPlain()) {
            $scanner->readAll();
        }
        $time->checkRanges(strlen($scanner->text) + 1);
        return $time;
    }

    /** "2024-01-31", with a time and an offset or without, is most of what programs pass, and needs no patterns. */
    private function readPlain(): bool
    {
        $text = $this->text;
        $fields = __plain_date_fields($text);
        if ($fields === []) {
            return false;
        }
        $this->time->hasDate = true;
        $this->time->timeCount = (int) (strlen($text) > 10);
        $this->time->fields = $fields;
        if (strlen($text) > 19) {
            $offset = ($text[19] === '-' ? -60 : 60) * ((int) substr($text, 20, 2) * 60 + (int) substr($text, 23));
            $this->time->zoneCount = 1;
            $this->time->zone = $text[19] === 'Z' ? [__Zones::ABBREVIATION, 'Z', 0, false] : __Zones::fixed($offset);
        }
        return true;
    }

    private function readAll(): void
    {
        if (count(self::$recent) > self::MOST_RECENT) {
            self::$recent = [];
        }
        foreach (self::$recent[$this->text] ??= self::split($this->text) as $at => [$action, $match]) {
            $this->at = $at;
            $this->apply($action, $match);
        }
    }

    /** By position, each format's action and match. */
    private static function split(string $text): array
    {
        if (self::$survey === '') {
            self::preparePatterns();
        }
        $subject = "$text\0";
        $pieces = [];
        for ($at = 0; $at < strlen($text); $at += $length) {
            $length = 1;
            // Only an amount can start with a space.
            if ($text[$at] === ' ' && ctype_alpha($subject[$at + 1])) {
                continue;
            }
            $winner = __longest_group(self::$survey, $subject, $at) - 1;
            if ($winner < 0) {
                $pieces[$at] = [null, []];
                continue;
            }
            preg_match(self::$patterns[$winner], $subject, $match, PREG_UNMATCHED_AS_NULL, $at);
            $length = strlen($match[0]);
            if (self::FORMATS[$winner][0] !== 'nothing') {
                $pieces[$at] = [self::FORMATS[$winner][0], $match];
            }
        }
        return $pieces;
    }

    private static function preparePatterns(): void
    {
        $survey = '';
        foreach (self::FORMATS as [, $format]) {
            $pattern = strtr($format, self::PARTS);
            self::$patterns[] = "~(?J)$pattern~Ai";
            $survey .= '(?=(' . preg_replace('~\(\?<\w+>~', '(?:', $pattern) . ')|)';
        }
        self::$survey = "~$survey~Ai";
    }

    private function apply(?string $action, array $match): void
    {
        if ($action === 'fields') {
            $this->setFields($match);
            return;
        }
        $time = $this->time;
        $ordinal = strtolower($match['ordinal'] ?? '');
        $unit = strtolower($match['unit'] ?? '');
        $amount =
            self::ORDINALS[$ordinal] ??
            (isset($match['amount']) ? (int) ((substr_count($match['sign'], '-') % 2 ? '-' : '') . $match['amount']) : 0);
        switch ($action) {
            case 'wholeMonth':
                $this->setFields(['day' => '1'] + $match);
                break;
            case 'dayOfYear':
                $this->setFields(['month' => '1'] + $match);
                $time->fields = array_replace(
                    $time->fields,
                    __calendar_date(__day_number($time->fields[0], 1, (int) $match['day'])),
                );
                break;
            case 'year':
                $time->fields[0] = (int) $match['year'];
                break;
            case 'word':
                $this->applyWord(strtolower($match[0]));
                break;
            case 'timeOrYear':
                if ($time->timeCount !== 1) {
                    $this->setFields($match);
                } else {
                    [$time->fields[0], $time->timeCount] = [(int) ($match['hour'] . $match['minute']), 2];
                }
                break;
            case 'quarter':
                $time->clearTime();
                $this->setFields($match);
                [$time->fields[3], $time->fields[4]] =
                    strtolower($match['side']) === 'back' ? [$time->fields[3], 15] : [$time->fields[3] - 1, 45];
                break;
            case 'timestamp':
                [$time->hasRelative, $time->hasDate, $time->timeCount, $time->fields] = [
                    true,
                    false,
                    0,
                    [1970, 1, 1, 0, 0, 0, 0],
                ];
                if (!is_int(($match['sign'] . $match['amount']) + 0)) {
                    $this->fail('Number out of range');
                }
                $time->relative[5] = __wrapped($amount, 1, $time->relative[5]);
                $time->relative[6] = ($match['sign'] === '' ? 1 : -1) * self::microseconds($match['fraction'] ?? '');
                $this->setZone('+0');
                break;
            case 'isoWeek':
                $this->setFields(['month' => '1', 'day' => '1'] + $match);
                $time->hasRelative = true;
                $time->relative[2] =
                    __iso_day_of_year((int) $match['year'], (int) $match['week'], (int) ($match['weekday'] ?? 1)) - 1;
                break;
            case 'weekdayOf':
                $time->clearTime();
                $time->weekdayOfMonth = $amount > 0 ? __ParsedTime::FIRST : __ParsedTime::LAST;
                $this->move($amount, $unit, (int) ($amount >= 0));
                break;
            case 'weekday':
                $time->clearTime();
                [$time->hasRelative, $time->weekday] = [true, self::DAYS[substr($unit, 0, 3)] ?? 1];
                $time->weekdayRule = max($time->weekdayRule, 1);
                break;
            case 'week':
                $this->move($amount, 'week', 0);
                $time->weekday ??= 1;
                $time->weekdayRule = 2;
                break;
            case 'ordinal':
                if (self::unitOf($unit) === null) {
                    $time->clearTime();
                }
                $this->move($amount, $unit, (int) ($amount === 0));
                break;
            case 'amount':
                $this->move($amount, $unit, 1);
                break;
            case null:
                $this->fail('Unexpected character');
        }
    }

    private function applyWord(string $word): void
    {
        $time = $this->time;
        if ($word === 'ago') {
            foreach ($time->relative as $index => $amount) {
                $time->relative[$index] = __wrapped($amount, -1, 0);
            }
            if ($time->weekday !== null) {
                $time->weekday = -$time->weekday ?: -7;
            }
            if ($time->businessDays !== null) {
                $time->businessDays *= -1;
            }
        } elseif (str_ends_with($word, 'day of')) {
            [$time->hasRelative, $time->dayOfMonth] = [
                true,
                $word[0] === 'f' ? __ParsedTime::FIRST : __ParsedTime::LAST,
            ];
        } elseif ($word !== 'now') {
            $time->clearTime();
        }
        if ($word === 'noon') {
            $this->setFields(['hour' => '12']);
        }
        if ($word === 'yesterday' || $word === 'tomorrow') {
            [$time->hasRelative, $time->relative[2]] = [true, $word === 'tomorrow' ? 1 : -1];
        }
    }

    private static function unitOf(string $word): ?array
    {
        return self::UNITS[$word] ?? (self::UNITS[substr($word, 0, -1)] ?? null);
    }

    private function move(int $amount, string $word, int $weekdayRule): void
    {
        $time = $this->time;
        $time->hasRelative = true;
        $unit = self::unitOf($word);
        if ($unit !== null) {
            $time->relative[$unit[0]] = __wrapped($amount, $unit[1], $time->relative[$unit[0]]);
        } elseif (str_starts_with($word, 'weekday')) {
            $time->businessDays = $amount;
        } else {
            $time->relative[2] += ($amount > 0 ? $amount - 1 : $amount) * 7;
            [$time->weekday, $time->weekdayRule] = [self::DAYS[substr($word, 0, 3)], $weekdayRule];
        }
    }

    private function setFields(array $match): void
    {
        $time = $this->time;
        if (isset($match['month'])) {
            if ($time->hasDate) {
                $this->fail('Double date specification');
                return;
            }
            $time->hasDate = true;
            $month = strtolower($match['month']);
            $time->fields[1] = self::MONTHS[$month] ?? (self::MONTHS[substr($month, 0, 3)] ?? (int) $month);
            if (isset($match['day'])) {
                $time->fields[2] = (int) $match['day'];
            }
            if (isset($match['year'])) {
                $time->fields[0] =
                    strlen($match['year']) < 4 ? self::fullYear((int) $match['year']) : (int) $match['year'];
            }
        }
        if (isset($match['hour'])) {
            if ($time->timeCount > 0) {
                $this->fail('Double time specification');
                return;
            }
            $time->timeCount = 1;
            $hour = (int) $match['hour'];
            $time->fields[3] = isset($match['meridian'])
                ? ($hour % 12) + (strtolower($match['meridian']) === 'p' ? 12 : 0)
                : $hour;
            $time->fields[4] = (int) ($match['minute'] ?? 0);
            $time->fields[5] = (int) ($match['second'] ?? 0);
            $time->fields[6] = self::microseconds($match['fraction'] ?? '');
        }
        if (isset($match['zone'])) {
            $this->setZone($match['zone']);
        }
    }

    private function setZone(string $text): void
    {
        $at = 0;
        if (++$this->time->zoneCount === 2) {
            $this->time->warnings[] = [$this->at, 'Double timezone specification', ''];
        } elseif ($this->time->zoneCount > 2) {
            $this->fail('Double timezone specification');
        } elseif (($this->time->zone = __read_zone($text, $at)) === null) {
            $this->fail('The timezone could not be found in the database');
        }
    }

    private function fail(string $message): void
    {
        $this->time->errors[] = [$this->at, $message, $this->text[$this->at] ?? ''];
    }

    public static function fullYear(int $year): int
    {
        return $year >= 100 ? $year : $year + ($year < 70 ? 2000 : 1900);
    }

    public static function microseconds(string $fraction): int
    {
        return (int) substr("{$fraction}000000", 0, 6);
    }
}

function strtotime(string $datetime, ?int $baseTimestamp = null): int|false
{
    $time = __TimeScanner::scan($datetime);
    return $time->errors === [] ? $time->resolveAt($baseTimestamp ?? time(), 0, __Zones::current())[0] : false;
}

function date_parse(string $datetime): array
{
    return __TimeScanner::scan($datetime)->toArray();
}
