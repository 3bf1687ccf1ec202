<?php
// What a piece of text says about a time, and the moment that this means next to another.

// Each of these gives a timestamp and a microsecond.

/** A new date. `home` is the zone in which to look at the clock. */
#[Internal, Native, Leaf('quiet')]
function __time_resolved(__ParsedTime $time, array $zone, array $home, int $timestamp, int $microsecond): array {}

/** A date after a change. */
#[Internal, Native, Leaf('quiet')]
function __time_applied(__ParsedTime $time, array $zone, int $timestamp, int $microsecond): array {}

/** A date after `amounts` times `sign` are added. Of `time`, only the moves to special days count. */
#[Internal, Native, Leaf('quiet')]
function __time_moved(
    ?__ParsedTime $time,
    array $amounts,
    int $sign,
    bool $countsElapsedTime,
    array $zone,
    int $timestamp,
    int $microsecond,
): array {}

/** A date with the fields that `fields` has, which are indexed as in a __ParsedTime. */
#[Internal, Native, Pure]
function __fields_replaced(array $fields, array $zone, int $timestamp, int $microsecond): array {}

/** parsed_time.c knows the order of the properties. */
#[Internal]
final class __ParsedTime
{
    public const int FIRST = 1;
    public const int LAST = 2;
    public const array NO_FIELDS = [null, null, null, null, null, null, null];

    /** The year, month, day, hour, minute, second and microsecond; null where the text is silent. */
    public array $fields = self::NO_FIELDS;

    /** What to add to the same seven. */
    public array $relative = [0, 0, 0, 0, 0, 0, 0];
    public bool $hasRelative = false;
    public bool $hasDate = false;
    public int $timeCount = 0;

    /** A day of the week to move to: negative for the one before, and Sunday is then -7. */
    public ?int $weekday = null;

    /** 0 if today does not count as that day, 1 if it does, and 2 for that day of this week. */
    public int $weekdayRule = 0;
    public ?int $businessDays = null;

    /** FIRST or LAST for "first day of" and "last day of". */
    public int $dayOfMonth = 0;

    /** FIRST or LAST for "second Monday of" and "last Monday of". */
    public int $weekdayOfMonth = 0;

    public int $zoneCount = 0;
    public ?array $zone = null;

    /** Each is a position, a message and the byte at that position. */
    public array $warnings = [];
    public array $errors = [];

    public function isSpecial(): bool
    {
        return $this->weekday !== null || $this->businessDays !== null;
    }

    /** A date without a year is checked only if there is a year to assume. */
    public function checkRanges(int $position, ?int $assumedYear = 2000): void
    {
        [$year, $month, $day, $hour, $minute, $second] = $this->fields;
        if ($hour < 0 || $hour > 23 || $minute > 59 || $second > 59) {
            $this->warnings[] = [$position, 'The parsed time was invalid', ''];
        }
        $year ??= $assumedYear;
        $day ??= $this->hasDate ? 0 : null; // a month alone is no valid date
        if ($year !== null && $month !== null && $day !== null && !__is_date($year, $month, $day)) {
            $this->warnings[] = [$position, 'The parsed date was invalid', ''];
        }
    }

    /** "(text) at position 4 (t)", for the first error. */
    public function describeError(string $text, string $occasion = ''): string
    {
        [$position, $message, $byte] = $this->errors[0];
        return "($text) at position $position (" . ($byte === '' ? ' ' : $byte) . ")$occasion: $message";
    }

    public function problems(): array
    {
        return [
            'warning_count' => count($this->warnings),
            'warnings' => array_column($this->warnings, 1, 0),
            'error_count' => count($this->errors),
            'errors' => array_column($this->errors, 1, 0),
        ];
    }

    /** As date_parse() gives it. */
    public function toArray(): array
    {
        $fields = $this->fields;
        $parts = [
            'year' => $fields[0] ?? false,
            'month' => $fields[1] ?? false,
            'day' => $fields[2] ?? false,
            'hour' => $fields[3] ?? false,
            'minute' => $fields[4] ?? false,
            'second' => $fields[5] ?? false,
            'fraction' => $fields[6] === null ? false : $fields[6] / 1e6,
        ] + $this->problems();
        $parts['is_localtime'] = $this->zoneCount > 0;
        [$type, $name, $offset, $isSummer] = $this->zone ?? [0, '', 0, false];
        if ($this->zoneCount > 0) {
            $parts['zone_type'] = $type;
        }
        $parts += match ($type) {
            __Zones::OFFSET => ['zone' => $offset, 'is_dst' => false],
            __Zones::ABBREVIATION => [
                'zone' => $offset - 3600 * (int) $isSummer,
                'is_dst' => $isSummer,
                'tz_abbr' => $name,
            ],
            __Zones::RULES => ($name === 'UTC' ? ['tz_abbr' => $name] : []) + ['tz_id' => $name],
            default => [],
        };
        if (!$this->hasRelative) {
            return $parts;
        }
        $relative = array_combine(
            ['year', 'month', 'day', 'hour', 'minute', 'second'],
            array_slice($this->relative, 0, 6),
        );
        if ($this->weekday !== null) {
            $relative['weekday'] = $this->weekday;
        }
        if ($this->businessDays !== null) {
            $relative['weekdays'] = $this->businessDays;
        }
        if ($this->dayOfMonth !== 0) {
            $relative[$this->dayOfMonth === self::FIRST ? 'first_day_of_month' : 'last_day_of_month'] = true;
        }
        return $parts + ['relative' => $relative];
    }
}
