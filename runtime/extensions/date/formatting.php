<?php
// From a timestamp to text and numbers, and back from numbers.

const DATE_ATOM = 'Y-m-d\TH:i:sP';
const DATE_COOKIE = 'l, d-M-Y H:i:s T';
const DATE_ISO8601 = 'Y-m-d\TH:i:sO';
const DATE_ISO8601_EXPANDED = 'X-m-d\TH:i:sP';
const DATE_RFC822 = 'D, d M y H:i:s O';
const DATE_RFC850 = 'l, d-M-y H:i:s T';
const DATE_RFC1036 = 'D, d M y H:i:s O';
const DATE_RFC1123 = 'D, d M Y H:i:s O';

#[Deprecated(since: '8.5', message: 'as this format ignores the associated timezone and always uses GMT')]
const DATE_RFC7231 = 'D, d M Y H:i:s \G\M\T';
const DATE_RFC2822 = 'D, d M Y H:i:s O';
const DATE_RFC3339 = 'Y-m-d\TH:i:sP';
const DATE_RFC3339_EXTENDED = 'Y-m-d\TH:i:s.vP';
const DATE_RSS = 'D, d M Y H:i:s O';
const DATE_W3C = 'Y-m-d\TH:i:sP';

#[Internal]
function __pad(int $number, int $width): string
{
    return str_pad((string) $number, $width, '0', STR_PAD_LEFT);
}

/** `state` is what holds in the zone at that moment. */
#[Internal, Native, Pure]
function __format_date(string $format, int $timestamp, int $microsecond, array $state, string $zoneName): string {}

#[Internal]
function __format_in(string $format, int $timestamp, int $microsecond, array $zone): string
{
    return __format_date($format, $timestamp, $microsecond, __zone_state($zone, $timestamp), $zone[1]);
}

function date(string $format, ?int $timestamp = null): string
{
    return __format_in($format, $timestamp ?? time(), 0, __Zones::current());
}

function gmdate(string $format, ?int $timestamp = null): string
{
    return __format_date($format, $timestamp ?? time(), 0, [0, false, 'GMT'], 'UTC');
}

function idate(string $format, ?int $timestamp = null): int|false
{
    if (strlen($format) !== 1) {
        return __warn('idate format is one char');
    }
    return str_contains('BdjhgHGiILmnNostUwWyYzZ', $format)
        ? (int) date($format, $timestamp)
        : __warn('Unrecognized date format token');
}

function getdate(?int $timestamp = null): array
{
    $timestamp ??= time();
    $local = __zone_local_time(__Zones::current(), $timestamp);
    [$year, $month, $day, $hour, $minute, $second] = __local_fields($local);
    $dayNumber = __floor_divide($local, 86400);
    return [
        'seconds' => $second,
        'minutes' => $minute,
        'hours' => $hour,
        'mday' => $day,
        'wday' => __weekday($dayNumber),
        'mon' => $month,
        'year' => $year,
        'yday' => $dayNumber - __day_number($year, 1, 1),
        'weekday' => __DAY_NAMES[__weekday($dayNumber)],
        'month' => __MONTH_NAMES[$month],
        0 => $timestamp,
    ];
}

function localtime(?int $timestamp = null, bool $associative = false): array
{
    $numbers = array_map(intval(...), explode(' ', date('s i G j n Y w z I', $timestamp)));
    $numbers[4] -= 1;
    $numbers[5] -= 1900;
    return $associative
        ? array_combine(
            ['tm_sec', 'tm_min', 'tm_hour', 'tm_mday', 'tm_mon', 'tm_year', 'tm_wday', 'tm_yday', 'tm_isdst'],
            $numbers,
        )
        : $numbers;
}

#[Internal]
function __make_time(array $zone, ?int $year, ?int ...$rest): int
{
    $fields = __local_fields(__zone_local_time($zone, time()));
    if ($year !== null) {
        $fields[0] = $year < 0 || $year > 100 ? $year : $year + ($year < 70 ? 2000 : 1900);
    }
    foreach ($rest as $index => $value) {
        $fields[$index + 1] = $value ?? $fields[$index + 1];
    }
    return __zone_timestamp($zone, __local_time(...$fields));
}

function mktime(
    int $hour,
    ?int $minute = null,
    ?int $second = null,
    ?int $month = null,
    ?int $day = null,
    ?int $year = null,
): int|false {
    return __make_time(__Zones::current(), $year, $month, $day, $hour, $minute, $second);
}

function gmmktime(
    int $hour,
    ?int $minute = null,
    ?int $second = null,
    ?int $month = null,
    ?int $day = null,
    ?int $year = null,
): int|false {
    return __make_time(__Zones::UTC, $year, $month, $day, $hour, $minute, $second);
}

#[Internal, Native, Pure]
function __format_with_locale(string $format, int $timestamp, array $state): string|false {}

#[Deprecated(since: '8.1', message: 'use IntlDateFormatter::format() instead')]
function strftime(string $format, ?int $timestamp = null): string|false
{
    $timestamp ??= time();
    return __format_with_locale($format, $timestamp, __zone_state(__Zones::current(), $timestamp));
}

#[Deprecated(since: '8.1', message: 'use IntlDateFormatter::format() instead')]
function gmstrftime(string $format, ?int $timestamp = null): string|false
{
    return __format_with_locale($format, $timestamp ?? time(), [0, false, 'GMT']);
}
