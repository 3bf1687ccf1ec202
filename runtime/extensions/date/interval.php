<?php
// DateInterval, and the difference between two dates. Its fields are ordinary properties, made when it is constructed.

class DateInterval
{
    use __DateObject;

    #[Internal]
    private const array __OWN_KEYS = [
        'y' => 0,
        'm' => 0,
        'd' => 0,
        'h' => 0,
        'i' => 0,
        's' => 0,
        'f' => 0.0,
        'invert' => 0,
        'days' => false,
        'from_string' => false,
        'date_string' => '',
    ];

    #[Internal]
    private bool $isConstructed = false;

    /** The text that it was made from, or null. */
    #[Internal]
    private ?string $source = null;

    public function __construct(string $duration)
    {
        $amounts = __read_duration($duration);
        if ($amounts !== null) {
            $this->__fill($amounts, 0, false);
            return;
        }
        $parts =
            __read_period($duration) ??
            throw new DateMalformedIntervalStringException("Unknown or bad format ($duration)");
        if ($parts['amounts'] === null && count($parts['dates']) < 2) {
            throw new DateMalformedIntervalStringException("Failed to parse interval ($duration)");
        }
        $fields = $parts['amounts'] ?? null;
        if ($fields !== null) {
            $this->__fill($fields, 0, false);
        } else {
            $this->__load(
                get_mangled_object_vars(date_diff(new DateTime($parts['dates'][0]), new DateTime($parts['dates'][1]))),
            );
        }
    }

    #[Tentative]
    public static function createFromDateString(string $datetime): DateInterval
    {
        $interval = __new_unconstructed(self::class);
        $time = __TimeScanner::scan($datetime);
        if ($time->errors !== []) {
            throw new DateMalformedIntervalStringException('Unknown or bad format ' . $time->describeError($datetime));
        }
        if ($time->timeCount > 0 || $time->hasDate || $time->zoneCount > 0) {
            throw new DateMalformedIntervalStringException("String '$datetime' contains non-relative elements");
        }
        $interval->__fill($time->relative, 0, false);
        $interval->source = $datetime;
        return $interval;
    }

    #[Tentative]
    public function format(string $format): string
    {
        return date_interval_format($this, $format);
    }

    /** `amounts` are years, months, days, hours, minutes, seconds and microseconds. */
    #[Internal]
    public function __fill(array $amounts, int $invert, int|false $days): static
    {
        __raw_properties_set($this, [
            'y' => $amounts[0],
            'm' => $amounts[1],
            'd' => $amounts[2],
            'h' => $amounts[3],
            'i' => $amounts[4],
            's' => $amounts[5],
            'f' => $amounts[6] / 1e6,
            'invert' => $invert,
            'days' => $days,
        ]);
        $this->isConstructed = true;
        $this->source = null;
        return $this;
    }

    #[Internal]
    public function __amounts(): array
    {
        if (!$this->isConstructed) {
            $this->__refuse();
        }
        return [
            (int) $this->y,
            (int) $this->m,
            (int) $this->d,
            (int) $this->h,
            (int) $this->i,
            (int) $this->s,
            (int) round((float) $this->f * 1e6),
        ];
    }

    /** The timestamp and microsecond of a date after this is added or subtracted. */
    #[Internal]
    public function __move(int $direction, array $zone, int $timestamp, int $microsecond): array
    {
        $amounts = $this->__amounts();
        $time = $this->source === null ? null : __TimeScanner::scan($this->source);
        if ($direction < 0 && $time !== null) {
            if ($time->businessDays !== null || $time->weekdayOfMonth !== 0) {
                throw new DateInvalidOperationException(
                    __builtin_name() .
                        '(): Only non-special relative time specifications are supported for subtraction',
                );
            }
            [$time->weekday, $time->dayOfMonth] = [null, 0];
        }
        // A difference moves by the days that it counted, since months differ in length.
        if ($direction > 0 && is_int($this->days)) {
            $amounts = [0, 0, $amounts[3] === 24 ? $this->days - 1 : $this->days] + $amounts;
        }
        $sign = $time?->isSpecial() ? 1 : ($this->invert ? -$direction : $direction);
        $countsElapsedTime = $time === null && $this->days === false;
        return __time_moved($time?->toList(), $amounts, $sign, $countsElapsedTime, $zone, $timestamp, $microsecond);
    }

    #[Internal]
    public function __state(): array
    {
        if (!$this->isConstructed) {
            return [];
        }
        if ($this->source !== null) {
            return ['from_string' => true, 'date_string' => $this->source];
        }
        $amounts = $this->__amounts();
        $amounts[6] /= 1e6;
        return array_combine(['y', 'm', 'd', 'h', 'i', 's', 'f'], $amounts) + [
            'invert' => (int) $this->invert,
            'days' => $this->days,
            'from_string' => false,
        ];
    }

    public function __serialize(): array
    {
        return ($this->__state() ?: $this->__refuse()) +
            array_diff_key(get_mangled_object_vars($this), self::__OWN_KEYS);
    }

    #[Internal]
    public function __load(array $data): bool
    {
        $source = $data['date_string'] ?? null;
        if (is_string($source)) {
            $time = __TimeScanner::scan($source);
            if ($time->errors !== []) {
                throw new Error('Unknown or bad format ' . $time->describeError($source, ' while unserializing'));
            }
            $this->__fill($time->relative, 0, false)->source = $source;
            return true;
        }
        $numbers = [];
        foreach (
            ['y' => -1, 'm' => -1, 'd' => -1, 'h' => -1, 'i' => -1, 's' => -1, 'invert' => 0, 'days' => -1]
            as $name => $default
        ) {
            $numbers[] =
                array_key_exists($name, $data) && (is_scalar($data[$name]) || $data[$name] === null)
                    ? (int) (string) $data[$name]
                    : $default;
        }
        $this->__fill(
            [...array_slice($numbers, 0, 6), (int) round((float) ($data['f'] ?? 0) * 1e6)],
            $numbers[6],
            ($data['days'] ?? null) === false ? false : $numbers[7],
        );
        return true;
    }

    #[Internal]
    public function __properties(int $purpose): array
    {
        $properties = get_mangled_object_vars($this);
        return array_replace(
            $this->source === null ? $properties : array_diff_key($properties, self::__OWN_KEYS),
            $this->__state(),
        );
    }

    #[Internal]
    public function __compare(object $other): int
    {
        __raise(E_WARNING, 'Cannot compare DateInterval objects');
        return 1;
    }
}

/** The parts of an ISO 8601 interval such as "R4/2012-07-01T00:00:00Z/P7D", or null. */
#[Internal]
function __read_period(string $text): ?array
{
    $period = ['recurrences' => null, 'dates' => [], 'amounts' => null];
    foreach ($text === '' ? ['?'] : array_filter(explode('/', trim($text))) as $part) {
        $shape = strtr($part, '123456789', '000000000');
        if ($shape === '0000-00-00T00:00:00Z' || $shape === '00000000T000000Z') {
            $period['dates'][] = substr($part, 0, -1) . ' +00:00';
        } elseif (rtrim($shape, '0') === 'R' && $shape !== 'R') {
            $period['recurrences'] = (int) substr($part, 1);
        } elseif ($shape === 'P0000-00-00T00:00:00') {
            $period['amounts'] = [...array_map(intval(...), explode('-', strtr(substr($part, 1), 'T:', '--'))), 0];
            [, $month, $day, $hour, $minute, $second] = $period['amounts'];
            if ($month > 12 || $day > 31 || $hour > 24 || $minute > 59 || $second > 59) {
                return null;
            }
        } elseif (($period['amounts'] = __read_duration($part)) === null) {
            return null;
        }
    }
    return $period;
}

/** The amounts of "P1Y2DT3H", or null. */
#[Internal, Native, Pure]
function __read_duration(string $text): ?array {}

/** In one zone, whole days go by the clock on the wall, and what is left over by the time that has passed. */
#[Internal]
function __difference(DateTimeInterface $from, DateTimeInterface $to, bool $isAbsolute): DateInterval
{
    $zone = $from->__zone() === $to->__zone() ? $from->__zone() : null;
    $isInverted = $from->__compare($to) > 0;
    [$early, $late] = $isInverted ? [$to, $from] : [$from, $to];
    $offset = date_offset_get($early);
    $start = __wrapped($early->__timestamp, 1, $offset);
    $microseconds = $late->__microsecond - $early->__microsecond;
    $end = $late->__timestamp - (int) ($microseconds < 0);
    $clockChange = $zone === null ? 0 : date_offset_get($late) - $offset;
    $elapsed = __wrapped($early->__timestamp, -1, $end);
    $days = intdiv(max(0, __wrapped($elapsed, 1, $clockChange)), 86400);
    $rest = $elapsed - $days * 86400;
    if ($clockChange < 0 && $days > 0) {
        $rest += $clockChange;
    } elseif ($clockChange > 0 && $days > 0) {
        $rest = $end - __zone_timestamp($zone, $start + $days * 86400, $offset);
        if ($rest < 0 || __zone_offset($zone, $end - $rest) !== $offset) {
            $rest = $elapsed + $clockChange - $days * 86400;
        }
    }
    [$year, $month, $day] = __local_fields($start);
    // Counting backwards, a last day that is not complete is borrowed before its month is looked at.
    $lastDay = __floor_divide($start, 86400) + $days;
    $partial = $isInverted ? __floor_divide(__zone_local_time($late->__zone, $late->__timestamp), 86400) - $lastDay : 0;
    [$endYear, $endMonth, $endDay] = __calendar_date($lastDay + $partial);
    [$months, $leftDays] = [($endYear - $year) * 12 + $endMonth - $month, $endDay - $day - $partial];
    for ($borrowed = 0; $leftDays < 0; $borrowed++, $months--) {
        $leftDays += $isInverted
            ? __days_in_month($year, $month + $borrowed)
            : __days_in_month($endYear, $endMonth - 1 - $borrowed);
    }
    $amounts = [
        intdiv($months, 12),
        $months % 12,
        $leftDays,
        intdiv($rest, 3600),
        intdiv($rest, 60) % 60,
        $rest % 60,
        ($microseconds + 1000000) % 1000000,
    ];
    return __new_unconstructed(DateInterval::class)->__fill($amounts, (int) ($isInverted && !$isAbsolute), $days);
}

function date_interval_create_from_date_string(string $datetime): DateInterval|false
{
    try {
        return DateInterval::createFromDateString($datetime);
    } catch (DateMalformedIntervalStringException $problem) {
        return __complain($problem);
    }
}

function date_interval_format(DateInterval $object, string $format): string
{
    $texts = ['%%' => '%', '%R' => '+', '%r' => ''];
    foreach ($object->__amounts() as $index => $amount) {
        $texts['%' . 'ymdhisf'[$index]] = (string) $amount;
        $texts['%' . 'YMDHISF'[$index]] = sprintf($index === 6 ? '%06d' : '%02d', $amount);
    }
    if ($object->invert) {
        $texts['%R'] = $texts['%r'] = '-';
    }
    $texts['%a'] = is_int($object->days) ? (string) $object->days : '(unknown)';
    return strtr($format, $texts);
}
