<?php
// Converting dates between calendars, and the date of Easter.

#[Internal]
const __UNIX_EPOCH_DAY = 2440588;

function cal_to_jd(int $calendar, int $month, int $day, int $year): int
{
    __Calendars::checked(1, $calendar);
    if ($month < 1 || $month >= 0x7fffffff) {
        throw new ValueError(__argument(2, 'must be between 1 and 2147483646'));
    }
    return __Calendars::dayNumber($calendar, $month, $day, $year);
}

function cal_from_jd(int $julian_day, int $calendar): array
{
    [$month, $day, $year] = __Calendars::date(__Calendars::checked(2, $calendar), $julian_day);
    $hasWeekday = $calendar !== CAL_JEWISH || $year > 0;
    return [
        'date' => "$month/$day/$year",
        'month' => $month,
        'day' => $day,
        'year' => $year,
        'dow' => $hasWeekday ? jddayofweek($julian_day) : null,
        'abbrevdayname' => $hasWeekday ? jddayofweek($julian_day, CAL_DOW_SHORT) : '',
        'dayname' => $hasWeekday ? jddayofweek($julian_day, CAL_DOW_LONG) : '',
        'abbrevmonth' => __Calendars::months($calendar, true, $year)[$month] ?? '',
        'monthname' => __Calendars::months($calendar, false, $year)[$month] ?? '',
    ];
}

function cal_days_in_month(int $calendar, int $month, int $year): int
{
    $start = cal_to_jd($calendar, $month, 1, $year) ?: throw new ValueError('Invalid date');
    // The French calendar ended with its fourteenth year.
    $next = cal_to_jd($calendar, $month + 1, 1, $year) ?: cal_to_jd($calendar, 1, 1, $year + 1 ?: 1) ?: 2380953;
    return $next - $start;
}

function cal_info(int $calendar = -1): array
{
    if ($calendar === -1) {
        return array_map(cal_info(...), array_keys(__Calendars::NAMES));
    }
    $name = __Calendars::NAMES[__Calendars::checked(1, $calendar)];
    return [
        'months' => __Calendars::months($calendar, false),
        'abbrevmonths' => __Calendars::months($calendar, true),
        'maxdaysinmonth' => $calendar <= CAL_JULIAN ? 31 : 30,
        'calname' => $name,
        'calsymbol' => 'CAL_' . strtoupper($name),
    ];
}

function gregoriantojd(int $month, int $day, int $year): int
{
    return __Calendars::dayNumber(CAL_GREGORIAN, $month, $day, $year);
}

function jdtogregorian(int $julian_day): string
{
    return implode('/', __Calendars::date(CAL_GREGORIAN, $julian_day));
}

function juliantojd(int $month, int $day, int $year): int
{
    return __Calendars::dayNumber(CAL_JULIAN, $month, $day, $year);
}

function jdtojulian(int $julian_day): string
{
    return implode('/', __Calendars::date(CAL_JULIAN, $julian_day));
}

function jewishtojd(int $month, int $day, int $year): int
{
    return __Calendars::dayNumber(CAL_JEWISH, $month, $day, $year);
}

function frenchtojd(int $month, int $day, int $year): int
{
    return __Calendars::dayNumber(CAL_FRENCH, $month, $day, $year);
}

function jdtofrench(int $julian_day): string
{
    return implode('/', __Calendars::date(CAL_FRENCH, $julian_day));
}

function jdtojewish(int $julian_day, bool $hebrew = false, int $flags = 0): string
{
    return $hebrew
        ? throw new Error('jdtojewish(): Writing dates in Hebrew is not supported by php-native')
        : implode('/', __Calendars::date(CAL_JEWISH, $julian_day));
}

function jddayofweek(int $julian_day, int $mode = CAL_DOW_DAYNO): string|int
{
    $day = ($julian_day % 7 + 8) % 7;
    $name = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'][$day];
    return [CAL_DOW_LONG => $name, CAL_DOW_SHORT => substr($name, 0, 3)][$mode] ?? $day;
}

function jdmonthname(int $julian_day, int $mode): string
{
    $calendar = match ($mode) {
        CAL_MONTH_JULIAN_SHORT, CAL_MONTH_JULIAN_LONG => CAL_JULIAN,
        CAL_MONTH_JEWISH => CAL_JEWISH,
        CAL_MONTH_FRENCH => CAL_FRENCH,
        default => CAL_GREGORIAN,
    };
    $isLong = $mode === CAL_MONTH_GREGORIAN_LONG || $mode === CAL_MONTH_JULIAN_LONG;
    return cal_from_jd($julian_day, $calendar)[$isLong ? 'monthname' : 'abbrevmonth'];
}

function jdtounix(int $julian_day): int
{
    $last = __UNIX_EPOCH_DAY + intdiv(PHP_INT_MAX, 86400);
    return $julian_day >= __UNIX_EPOCH_DAY && $julian_day <= $last
        ? ($julian_day - __UNIX_EPOCH_DAY) * 86400
        : throw new ValueError('jday must be between ' . __UNIX_EPOCH_DAY . " and $last");
}

/** These two use the machine's time zone, not the program's. */
function unixtojd(?int $timestamp = null): int|false
{
    if ($timestamp !== null && $timestamp < 0) {
        throw new ValueError(__argument(1, 'must be greater than or equal to 0'));
    }
    $date = __machine_date($timestamp ?? time());
    return $date === false ? false : gregoriantojd(...$date);
}

function easter_date(?int $year = null, int $mode = CAL_EASTER_DEFAULT): int
{
    $year ??= __machine_date(time())[2];
    $days = easter_days($year, $mode);
    if ($year < 1970 || $year > 2000000000) {
        $limit = $year < 1970 ? 'after 1970' : 'before 2.000.000.000';
        throw new ValueError(__argument(1, "must be a year $limit (inclusive)"));
    }
    return __machine_midnight(3, 21 + $days, $year);
}

function easter_days(?int $year = null, int $mode = CAL_EASTER_DEFAULT): int
{
    $year ??= __machine_date(time())[2];
    $last = intdiv(PHP_INT_MAX, 5) * 4;
    if ($year < 1 || $year > $last) {
        throw new ValueError(__argument(1, "must be between 1 and $last"));
    }
    $isJulian = $mode === CAL_EASTER_ALWAYS_JULIAN
        || ($mode !== CAL_EASTER_ALWAYS_GREGORIAN && $year <= ($mode === CAL_EASTER_ROMAN ? 1582 : 1752));
    $cycle = $year % 19;
    $century = intdiv($year, 100);
    $skipped = $isJulian ? 0 : $century - intdiv($century, 4) - 2;
    $solar = intdiv($year - 1600, 100) - intdiv($year - 1600, 400);
    $lunar = intdiv(intdiv($year - 1400, 100) * 8, 25);
    // The days from 21 March to the full moon, by the tables of the church.
    $moon = (19 * $cycle + 15 + ($isJulian ? 0 : 7 + $solar - $lunar) % 30 + 30) % 30;
    $moon -= (int) (!$isJulian && ($moon === 29 || ($moon === 28 && $cycle > 10)));
    return $moon + 7 - ($year + intdiv($year, 4) - $skipped + $moon) % 7;
}

/** The month, the day and the year. */
#[Internal, Native, Leaf]
function __machine_date(int $timestamp): array|false {}

#[Internal, Native, Leaf]
function __machine_midnight(int $month, int $day, int $year): int {}
