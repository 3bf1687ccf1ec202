<?php
// The proleptic Gregorian calendar. A day number counts from 1 January 1970, and a local time is its seconds likewise.

#[Internal]
const __MONTH_NAMES = [
    1 => 'January',
    'February',
    'March',
    'April',
    'May',
    'June',
    'July',
    'August',
    'September',
    'October',
    'November',
    'December',
];

#[Internal]
const __DAY_NAMES = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'];

#[Internal]
function __floor_divide(int $number, int $divisor): int
{
    return intdiv($number, $divisor) - (int) ($number % $divisor < 0);
}

#[Internal]
function __floor_modulo(int $number, int $divisor): int
{
    return (($number % $divisor) + $divisor) % $divisor;
}

/** `number * factor + extra`, wrapping around as PHP's own arithmetic on dates does. */
#[Internal, Native, Pure]
function __wrapped(int $number, int $factor, int $extra): int {}

/** Months and days outside their ranges carry over. */
#[Internal, Native, Pure]
function __day_number(int $year, int $month, int $day): int {}

/** The year, month and day. */
#[Internal, Native, Pure]
function __calendar_date(int $dayNumber): array {}

#[Internal]
function __days_in_month(int $year, int $month): int
{
    return __day_number($year, $month + 1, 1) - __day_number($year, $month, 1);
}

/** Sunday is 0. */
#[Internal, Native, Pure]
function __weekday(int $dayNumber): int {}

#[Internal, Native, Pure]
function __seconds_of(int $hours, int $minutes, int $seconds): int {}

#[Internal]
function __local_time(int $year, int $month, int $day, int $hour, int $minute, int $second): int
{
    return __wrapped(__day_number($year, $month, $day), 86400, __seconds_of($hour, $minute, $second));
}

/** The year, month, day, hour, minute and second. */
#[Internal]
function __local_fields(int $local): array
{
    $time = __floor_modulo($local, 86400);
    [$year, $month, $day] = __calendar_date(__floor_divide($local, 86400));
    return [$year, $month, $day, intdiv($time, 3600), intdiv($time, 60) % 60, $time % 60];
}

/** Which day of January, counting on past its end, a day of an ISO week is. */
#[Internal, Native, Pure]
function __iso_day_of_year(int $year, int $week, int $day): int {}

function checkdate(int $month, int $day, int $year): bool
{
    return $year >= 1 && $year <= 32767 && __is_date($year, $month, $day);
}

#[Internal]
function __is_date(int $year, int $month, int $day): bool
{
    return $month >= 1 && $month <= 12 && $day >= 1 && $day <= __days_in_month($year, $month);
}
