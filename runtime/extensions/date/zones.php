<?php
// Time zones. One is the list [type, name, offset, isSummer], where the last two are fixed unless a history follows.
// What holds at one moment is a state: [offset, isSummer, abbreviation].

#[Internal, Native, Pure]
function __zone_spelling(string $name): ?string {}

#[Internal, Native, Pure]
function __zone_content(string $name): string {}

#[Internal, Native, Pure]
function __zone_names(): array {}

#[Internal, Native, Pure]
function __zone_state(array $zone, int $timestamp): array {}

#[Internal, Native, Pure]
function __zone_offset(array $zone, int $timestamp): int {}

#[Internal, Native, Pure]
function __zone_earlier_offset(array $zone, int $local): int {}

#[Internal, Native, Pure]
function __zone_local_time(array $zone, int $timestamp): int {}

/** A time that was skipped moves forwards. One that came twice has the `preferred` offset if it can. */
#[Internal, Native, Pure]
function __zone_timestamp(array $zone, int $local, ?int $preferred = null): int {}

/** When one of the two changes of a rule happens in a year. */
#[Internal, Native, Pure]
function __zone_change_time(array $change, int $year): int {}

#[Internal, Frequent]
final class __Zones
{
    public const int OFFSET = 1;
    public const int ABBREVIATION = 2;
    public const int RULES = 3;
    public const array UTC = [self::RULES, 'UTC', 0, false];

    public static ?array $chosen = null;

    /** The first zones that DateTimeZone has been given by their proper names. */
    public static array $constructed = [];

    /** By name: the transitions' times, the state before the first and after each, a rule, and when that starts. */
    private static array $histories = [];

    public static function current(): array
    {
        return self::$chosen ??
            (($name = __setting('date.timezone')) === null ? self::UTC : self::named($name) ?? self::UTC);
    }

    /** A name is found in any case, and stays as it was written. */
    public static function named(string $name): ?array
    {
        if ($name === 'UTC') {
            return self::UTC;
        }
        $proper = __zone_spelling($name);
        return $proper === null ? null : [self::RULES, $name, 0, false, self::history($proper)];
    }

    public static function fixed(int $offset): array
    {
        return [self::OFFSET, $offset === 0 ? '+00:00' : self::offsetText($offset), $offset, false];
    }

    private static function offsetText(int $offset): string
    {
        $size = abs($offset);
        $text = ($offset < 0 ? '-' : '+') . __pad(intdiv($size, 3600), 2) . ':' . __pad(intdiv($size, 60) % 60, 2);
        return $size % 60 === 0 ? $text : $text . ':' . __pad($size % 60, 2);
    }

    public static function military(string $letter): ?array
    {
        $index = strlen($letter) === 1 ? strpos('yxwvutsrqponzabcdefghiklm', $letter) : false;
        return $index === false ? null : [($index - 12) * 3600, false, null];
    }

    /** Each transition between two moments, as its time and the state that follows. */
    public static function transitions(string $name, int $begin, int $end): array
    {
        [$times, $states, $rule, $ruleStart] = self::history($name);
        $wanted = [];
        $index = count($times);
        while ($index > 0 && $times[$index - 1] > $begin) {
            $index--;
        }
        for (; $index < count($times) && $times[$index] < $end; $index++) {
            $wanted[] = [$times[$index], $states[$index + 1]];
        }
        $last = $ruleStart === PHP_INT_MIN ? 0 : $ruleStart;
        $lastYear = __local_fields(min($end, 1 << 40))[0];
        for ($year = __local_fields(max($last, $begin))[0]; $rule !== null && $year <= $lastYear; $year++) {
            foreach (self::changesIn($rule, $year) as $change) {
                if ($change[0] > max($last, $begin) && $change[0] < $end) {
                    $wanted[] = $change;
                }
            };
        }
        return $wanted;
    }

    public static function states(string $name): array
    {
        return self::history($name)[1];
    }

    /** By name: the country, the coordinates, the name and perhaps a comment. */
    public static function places(): array
    {
        $places = [];
        foreach (explode("\n", trim(__zone_content('#places'))) as $line) {
            $fields = explode("\t", $line);
            $places[$fields[2]] = $fields;
        }
        return $places;
    }

    public static function fromOffset(string $digits, int $sign): ?array
    {
        $length = strlen($digits);
        $parts = match (true) {
            str_contains($digits, ':') => explode(':', $length <= 3 && $digits[-1] === ':' ? "{$digits}0" : $digits),
            $length === 3 => [$digits[0], substr($digits, 1)],
            default => $length === 5 ? [] : str_split($digits, 2),
        };
        if (
            $parts === [] ||
            count($parts) > 3 ||
            in_array('', $parts, true) ||
            max(array_map(strlen(...), $parts)) > 2
        ) {
            return null;
        }
        return self::fixed($sign * __seconds_of((int) $parts[0], (int) ($parts[1] ?? 0), (int) ($parts[2] ?? 0)));
    }

    private static function history(string $name): array
    {
        return self::$histories[$name] ??= self::decode(__zone_content($name));
    }

    /** The format is that of RFC 8536, with the steps of src/toolchain/zone-data.ts for its times. */
    private static function decode(string $data): array
    {
        [1 => $timeCount, 2 => $typeCount] = unpack('N2', $data, 32);
        [$transitions, $time, $at] = [[], 0, 44];
        while (count($transitions) < $timeCount) {
            $packed = $shift = 0;
            do {
                $packed |= (ord($data[$at]) & 127) << $shift;
                $shift += 7;
            } while (ord($data[$at++]) > 127);
            $step = ($packed >> 1) ^ -($packed & 1);
            $transitions[] = $time += $step & 1 ? $step >> 1 : $step * 1800;
        }
        $typesAt = $at + $timeCount;
        $types = [];
        for ($index = 0; $index < $typeCount; $index++) {
            $type = unpack('Noffset/Csummer/Cname', $data, $typesAt + $index * 6);
            $nameAt = $typesAt + $typeCount * 6 + $type['name'];
            $types[] = [
                ($type['offset'] << 32) >> 32,
                (bool) $type['summer'],
                substr($data, $nameAt, strcspn($data, "\0", $nameAt)),
            ];
        }
        [$times, $states] = [[], [$types[0]]];
        for ($index = 0; $index < $timeCount; $index++) {
            $state = $types[ord($data[$at + $index])];
            if ($state !== array_last($states)) {
                [$times[], $states[]] = [$transitions[$index], $state];
            }
        }
        // The last transition may change nothing, and be there only to say when the rule starts.
        $rule = self::decodeRule(substr($data, strrpos($data, "\n", -2) + 1, -1));
        return [$times, $states, $rule, array_last($transitions) ?? PHP_INT_MIN];
    }

    /** From "CET-1CEST,M3.5.0,M10.5.0/3", two changes: month, week, weekday, time in UTC and the state that follows. */
    private static function decodeRule(string $text): ?array
    {
        $parts = explode(',', $text);
        if (count($parts) !== 3 || $parts[1][0] !== 'M') {
            return null;
        }
        $states = [];
        for ($at = 0; count($states) < 2; $at += strlen($offset)) {
            $name = substr(
                $text,
                $at,
                $text[$at] === '<' ? strcspn($text, '>', $at) + 1 : strcspn($text, '+-0123456789,', $at),
            );
            $at += strlen($name);
            $offset = substr($text, $at, strspn($text, '+-0123456789:', $at));
            $states[] = [
                $offset === '' ? $states[0][0] + 3600 : -self::duration($offset),
                $states !== [],
                trim($name, '<>'),
            ];
        }
        $rule = [];
        foreach ([0, 1] as $index) {
            [$day, $time] = explode('/', substr($parts[$index + 1], 1)) + [1 => '2'];
            $rule[] = [
                ...array_map(intval(...), explode('.', $day)),
                self::duration($time) - $states[$index][0],
                $states[1 - $index],
            ];
        }
        return $rule;
    }

    private static function duration(string $text): int
    {
        $parts = explode(':', ltrim($text, '+-'));
        return ($text[0] === '-' ? -1 : 1) *
            __seconds_of((int) $parts[0], (int) ($parts[1] ?? 0), (int) ($parts[2] ?? 0));
    }

    private static function changesIn(array $rule, int $year): array
    {
        $changes = [];
        foreach ($rule as $change) {
            $changes[] = [__zone_change_time($change, $year), $change[4]];
        }
        return $changes[0][0] < $changes[1][0] ? $changes : [$changes[1], $changes[0]];
    }
}

/** Reads a zone in any of its forms, and moves past it. */
#[Internal]
function __read_zone(string $text, int &$at): ?array
{
    $at += strspn($text, " \t(", $at);
    $at += in_array(substr($text, $at, 4), ['GMT+', 'GMT-'], true) ? 3 : 0;
    $sign = strspn($text, '+-', $at, 1);
    $letters = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/_+-';
    $word = substr($text, $at, $sign + strspn($text, $sign ? '0123456789:' : $letters, $at + $sign));
    $at += strlen($word);
    $at += strspn($text, ')', $at);
    if ($sign) {
        return __Zones::fromOffset(substr($word, 1), $word[0] === '-' ? -1 : 1);
    }
    $lower = strtolower($word);
    $known = __ZONE_ABBREVIATIONS[$lower] ?? __Zones::military($lower);
    return $known === null || $word === 'UTC'
        ? __Zones::named($word)
        : [__Zones::ABBREVIATION, strtoupper($word), $known[0], $known[1]];
}

function date_default_timezone_get(): string
{
    return __Zones::current()[1];
}

function date_default_timezone_set(string $timezoneId): bool
{
    $zone = __Zones::named($timezoneId);
    if ($zone === null) {
        return __warn("Timezone ID '$timezoneId' is invalid", E_NOTICE);
    }
    __Zones::$chosen = $zone;
    return true;
}
