<?php
// What a piece of text says about a time, and the moment that this means next to another.

#[Internal]
final class __ParsedTime
{
    public const int FIRST = 1;
    public const int LAST = 2;

    /** The year, month, day, hour, minute, second and microsecond; null where the text is silent. */
    public array $fields = [null, null, null, null, null, null, null];

    /** What to add to the same seven. */
    public array $relative = [0, 0, 0, 0, 0, 0, 0];
    public bool $hasRelative = false;
    /** Otherwise hours, minutes and seconds move the clock on the wall. */
    public bool $countsElapsedTime = false;
    public bool $hasDate = false;
    public int $timeCount = 0;
    public int $zoneCount = 0;
    public ?array $zone = null;

    /** A day of the week to move to: negative for the one before, and Sunday is then -7. */
    public ?int $weekday = null;

    /** 0 if today does not count as that day, 1 if it does, and 2 for that day of this week. */
    public int $weekdayRule = 0;
    public ?int $businessDays = null;

    /** FIRST or LAST for "first day of" and "last day of". */
    public int $dayOfMonth = 0;

    /** FIRST or LAST for "second Monday of" and "last Monday of". */
    public int $weekdayOfMonth = 0;

    /** Each is a position, a message and the byte at that position. */
    public array $warnings = [];
    public array $errors = [];

    public function clearTime(): void
    {
        $this->timeCount = 0;
        $this->fields[3] = $this->fields[4] = $this->fields[5] = $this->fields[6] = 0;
    }

    public function isSpecial(): bool
    {
        return $this->weekday !== null || $this->businessDays !== null;
    }

    public function checkRanges(int $position): void
    {
        [$year, $month, $day, $hour, $minute, $second] = $this->fields;
        if ($hour > 23 || $minute > 59 || $second > 59) {
            $this->warnings[] = [$position, 'The parsed time was invalid', ''];
        }
        if ($month !== null && $day !== null && !__is_date($year ?? 2000, $month, $day)) {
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

    /** The timestamp and microsecond. Fields that are missing come from `base`, a list of the same seven. */
    public function resolve(array $base, array $zone, ?int $preferredOffset): array
    {
        foreach ($this->fields as $index => $value) {
            $base[$index] = $value ?? $base[$index];
        }
        [$year, $month, $day, $hour, $minute, $second, $microsecond] = $base;
        [$years, $months, $days, $hours, $minutes, $seconds, $microseconds] = $this->relative;
        if ($this->weekdayOfMonth !== 0) {
            [$day, $month, $months] = [1, __wrapped($months, 1, $month + $this->weekdayOfMonth - 1), 0];
        }
        $local = __wrapped($this->dayNumber($year, $month, $day), 86400, __seconds_of($hour, $minute, $second));
        $dayNumber = __floor_divide($local, 86400);
        [$year, $month, $day] = __calendar_date($dayNumber + $this->daysToWeekday(__weekday($dayNumber)));
        $dayNumber = $this->dayNumber(
            __wrapped($years, 1, $year),
            __wrapped($months, 1, $month),
            __wrapped($days, 1, $day),
        );
        if ($this->businessDays !== null) {
            $dayNumber = self::addBusinessDays($dayNumber, $this->businessDays);
        }
        $microsecond = __wrapped($microseconds, 1, $microsecond);
        $shift = __seconds_of($hours, $minutes, __wrapped($seconds, 1, __floor_divide($microsecond, 1000000)));
        $elapsed = $this->countsElapsedTime ? $shift : 0;
        $local = __wrapped($dayNumber, 86400, __wrapped($shift - $elapsed, 1, __floor_modulo($local, 86400)));
        $timestamp = __Zones::toTimestamp($zone, $local, $preferredOffset);
        return [__wrapped($elapsed, 1, $timestamp), __floor_modulo($microsecond, 1000000)];
    }

    /** The timestamp, microsecond and zone of a new date. `home` is the zone in which to look at the clock. */
    public function resolveAt(int $timestamp, int $microsecond, array $home): array
    {
        if ($this->hasDate && $this->timeCount === 0) {
            $this->clearTime();
        }
        $zone = $this->zone ?? $home;
        if (!$this->hasRelative && !in_array(null, $this->fields, true)) {
            [$year, $month, $day, $hour, $minute, $second, $microsecond] = $this->fields;
            $local = __local_time($year, $month, $day, $hour, $minute, $second);
            return [__Zones::toTimestamp($zone, $local), $microsecond, $zone];
        }
        $base = [
            ...__local_fields(__Zones::toLocal($home, $timestamp)),
            $this->fields === array_fill(0, 7, null) ? $microsecond : 0,
        ];
        $preferredOffset = $this->hasRelative ? __Zones::stateAt($zone, $timestamp)[0] : null;
        return [...$this->resolve($base, $zone, $preferredOffset), $zone];
    }

    /** As date_parse() gives it. */
    public function toArray(): array
    {
        $parts = [];
        foreach (['year', 'month', 'day', 'hour', 'minute', 'second'] as $index => $name) {
            $parts[$name] = $this->fields[$index] ?? false;
        }
        $parts['fraction'] = $this->fields[6] === null ? false : $this->fields[6] / 1e6;
        $parts += $this->problems() + ['is_localtime' => $this->zoneCount > 0];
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

    private function dayNumber(int $year, int $month, int $day): int
    {
        return match ($this->dayOfMonth) {
            self::FIRST => __day_number($year, $month, 1),
            self::LAST => __day_number($year, __wrapped($month, 1, 1), 0),
            default => __day_number($year, $month, $day),
        };
    }

    private function daysToWeekday(int $today): int
    {
        if ($this->weekday === null) {
            return 0;
        }
        if ($this->weekdayRule === 2) {
            return ($this->weekday ?: 7) - ($today ?: 7);
        }
        if ($this->weekday < 0) {
            return -7 - $this->weekday - $today;
        }
        $distance = $this->weekday - $today;
        return ($this->relative[2] < 0 ? $distance < 0 : $distance <= -$this->weekdayRule) ? $distance + 7 : $distance;
    }

    private static function addBusinessDays(int $dayNumber, int $count): int
    {
        $step = $count > 0 ? 1 : -1;
        // A weekend counts as the working day behind it.
        while (__weekday($dayNumber) % 6 === 0) {
            $dayNumber -= $step;
        }
        $dayNumber = __wrapped(intdiv($count, 5), 7, $dayNumber);
        for ($left = abs($count % 5); $left > 0; $left -= (int) (__weekday($dayNumber) % 6 !== 0)) {
            $dayNumber = __wrapped($step, 1, $dayNumber);
        }
        return $dayNumber;
    }
}
