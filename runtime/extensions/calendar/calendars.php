<?php
// Four calendars, each as a conversion to and from Julian day numbers. Day 0 and the date 0/0/0 mean "out of range".

#[Internal]
final class __Calendars
{
    public const array NAMES = ['Gregorian', 'Julian', 'Jewish', 'French'];
    private const string MONTHS = 'January,February,March,April,May,June,July,August,September,October,November,'
        . 'December';
    private const string JEWISH_MONTHS = 'Tishri,Heshvan,Kislev,Tevet,Shevat,Adar I,Adar II,Nisan,Iyyar,Sivan,Tammuz,'
        . 'Av,Elul';
    private const string FRENCH_MONTHS = 'Vendemiaire,Brumaire,Frimaire,Nivose,Pluviose,Ventose,Germinal,Floreal,'
        . 'Prairial,Messidor,Thermidor,Fructidor,Extra';
    /** The days before each calendar's first. */
    private const array EPOCHS = [0, 0, 347997, 2375839];
    private const array LAST_DAYS = [784353015833, 784368370349, 324542846, 2380952];

    public static function checked(int $position, int $calendar): int
    {
        return isset(self::NAMES[$calendar])
            ? $calendar
            : throw new ValueError(__argument($position, 'must be a valid calendar ID'));
    }

    /** @return array<int, string> from 1 */
    public static function months(int $calendar, bool $isShort, ?int $year = null): array
    {
        $names = explode(',', [self::MONTHS, self::MONTHS, self::JEWISH_MONTHS, self::FRENCH_MONTHS][$calendar]);
        if ($calendar === CAL_JEWISH && $year !== null && !self::isJewishLeapYear($year)) {
            $names[6] = 'Adar';
        }
        $shorten = fn (string $name): string => $isShort && $calendar <= CAL_JULIAN ? substr($name, 0, 3) : $name;
        return array_combine(range(1, count($names)), array_map($shorten, $names));
    }

    public static function dayNumber(int $calendar, int $month, int $day, int $year): int
    {
        $isSolar = $calendar <= CAL_JULIAN;
        $isValid = $month >= 1 && $month <= ($isSolar ? 12 : 13) && $day >= 1 && $day <= ($isSolar ? 31 : 30)
            && $year !== 0 && $year >= ($isSolar ? -4714 : 1) && $year <= ($calendar === CAL_FRENCH ? 14 : 0x7fffffff);
        return $isValid ? max(0, self::monthStart($calendar, $month, $year < 0 ? $year + 1 : $year) + $day - 1) : 0;
    }

    /** @return array{int, int, int} the month, the day and the year */
    public static function date(int $calendar, int $number): array
    {
        if ($number <= self::EPOCHS[$calendar] || $number > self::LAST_DAYS[$calendar]) {
            return [0, 0, 0];
        }
        $meanYear = [365.2425, 365.25, 365.2468, 365.25][$calendar];
        $year = (int) (($number - self::monthStart($calendar, 1, 1)) / $meanYear) + 2;
        while (self::monthStart($calendar, 1, $year) > $number) {
            $year--;
        }
        $month = $calendar <= CAL_JULIAN ? 12 : 13;
        while (($start = self::monthStart($calendar, $month, $year)) > $number) {
            $month--;
        }
        return [$month, $number - $start + 1, $year > 0 ? $year : $year - 1];
    }

    public static function isJewishLeapYear(int $year): bool
    {
        return (7 * $year + 1) % 19 < 7;
    }

    /** The year before 1 is 0. */
    private static function monthStart(int $calendar, int $month, int $year): int
    {
        if ($calendar === CAL_JEWISH) {
            return self::jewishMonthStart($month, $year);
        }
        if ($calendar === CAL_FRENCH) {
            return 2375475 + intdiv($year * 1461, 4) + 30 * ($month - 1);
        }
        // Years are counted from March of 4801 BC, so that the leap day comes last.
        $years = $year + 4800 - (int) ($month < 3);
        $days = intdiv(153 * (($month + 9) % 12) + 2, 5) + intdiv($years * 1461, 4);
        return $calendar === CAL_JULIAN ? $days - 32082 : $days - intdiv($years, 100) + intdiv($years, 400) - 32044;
    }

    /** In a common year, the sixth month is the same as the seventh. */
    private static function jewishMonthStart(int $month, int $year): int
    {
        $start = self::jewishNewYear($year);
        $length = self::jewishNewYear($year + 1) - $start;
        [$heshvan, $kislev] = [$length % 10 === 5 ? 30 : 29, $length % 10 === 3 ? 29 : 30];
        $lengths = [30, $heshvan, $kislev, 29, 30, $length > 355 ? 30 : 0, 29, 30, 29, 30, 29, 30];
        return $start + array_sum(array_slice($lengths, 0, $month - 1));
    }

    /** The day of the new moon, put off where the weekday or the length of a year would not be allowed. */
    private static function jewishNewYear(int $year): int
    {
        $elapsed = function (int $year): int {
            $months = (int) floor((235 * $year - 234) / 19);
            $days = 29 * $months + (int) floor((12084 + 13753 * $months) / 25920);
            return $days + (int) ((3 * ($days + 1) % 7 + 7) % 7 < 3);
        };
        $days = $elapsed($year);
        $delay = $elapsed($year + 1) - $days === 356 ? 2 : (int) ($days - $elapsed($year - 1) === 382);
        return self::EPOCHS[CAL_JEWISH] + 1 + $days + $delay;
    }
}
