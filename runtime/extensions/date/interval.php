<?php
// DateInterval, and the difference between two dates. Its fields are ordinary properties, made when it is constructed.

#[ConvertsProperties, Frequent]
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
    #[Internal]
    private bool $showsSource = false;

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
        if ($parts['amounts'] !== null) {
            $this->__fill($parts['amounts'], 0, false);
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
        $interval->showsSource = true;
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
        __raw_properties_set($this, __interval_fields($amounts, $invert, $days));
        $this->isConstructed = true;
        $this->source = null;
        $this->showsSource = false;
        return $this;
    }

    /** What to store, in a list. Null leaves the property as it is, and the value to `__set()`. */
    #[Internal]
    public function __convert(string $name, mixed $value): ?array
    {
        return match ($this->isConstructed ? $name : '') {
            'y', 'm', 'd', 'h', 'i', 's', 'invert' => [(int) $value],
            'f' => [(int) ((float) $value * 1e6) / 1e6],
            'days' => null,
            default => [$value],
        };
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

    /** What a period keeps of it: the amounts, the sign, the days in all and the source. */
    #[Internal]
    public function __parts(): array
    {
        return [$this->__amounts(), (int) $this->invert, $this->days, $this->source];
    }

    /** A period's copy moves as its source says, but shows its amounts. */
    #[Internal]
    public static function __from_parts(array $amounts, int $invert, int|false $days, ?string $source): self
    {
        $interval = __new_unconstructed(self::class)->__fill($amounts, $invert, $days);
        $interval->source = $source;
        return $interval;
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
        $sign = $time?->isSpecial() ? 1 : ($this->invert ? -$direction : $direction);
        $countsElapsedTime = $time === null && $this->days === false;
        return __time_moved($time, $amounts, $sign, $countsElapsedTime, $zone, $timestamp, $microsecond);
    }

    #[Internal]
    public function __state(): array
    {
        if (!$this->isConstructed) {
            return [];
        }
        if ($this->showsSource) {
            return ['from_string' => true, 'date_string' => $this->source];
        }
        $state = __interval_fields($this->__amounts(), (int) $this->invert, $this->days);
        $state['from_string'] = false;
        return $state;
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
            $this->showsSource = true;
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
            $this->showsSource ? array_diff_key($properties, self::__OWN_KEYS) : $properties,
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
    foreach ($text === '' ? ['?'] : array_diff(explode('/', strtr(trim($text), " \t\n.,", '/////')), ['']) as $part) {
        $shape = strtr($part, '123456789', '000000000');
        if (($shape === '0000-00-00T00:00:00Z' || $shape === '00000000T000000Z') && __period_fields($part) !== null) {
            $period['dates'][] = substr($part, 0, -1) . ' +00:00';
        } elseif (rtrim($shape, '0') === 'R' && $shape !== 'R') {
            $period['recurrences'] = (int) substr($part, 1);
        } else {
            $amounts = $shape === 'P0000-00-00T00:00:00' ? __period_fields($part) : __read_duration($part);
            if ($amounts === null) {
                return null;
            }
            // Of several durations, the days add up, and the last that has another field gives that.
            foreach ($period['amounts'] ?? [] as $field => $earlier) {
                $amounts[$field] = $field === 2 ? $amounts[$field] + $earlier : ($amounts[$field] ?: $earlier);
            }
            $period['amounts'] = $amounts;
        }
    }
    return $period;
}

/** The seven fields of a date and time of fourteen digits, or null if one is out of range. */
#[Internal]
function __period_fields(string $text): ?array
{
    $digits = str_replace(['P', '-', 'T', ':', 'Z'], '', $text);
    $fields = [...array_map(intval(...), [substr($digits, 0, 4), ...str_split(substr($digits, 4), 2)]), 0];
    [, $month, $day, $hour, $minute, $second] = $fields;
    return $month > 12 || $day > 31 || $hour > 24 || $minute > 59 || $second > 59 ? null : $fields;
}

/** The amounts of "P1Y2DT3H", or null. */
#[Internal, Native, Pure]
function __read_duration(string $text): ?array {}

/** The seven amounts of an interval, and then its days in all. `microseconds` is the later's less the earlier's. */
#[Internal, Native, Pure]
function __amounts_between(
    int $early,
    array $earlyZone,
    int $late,
    array $lateZone,
    int $microseconds,
    bool $isInverted,
): array {}

#[Internal, Frequent]
function __difference(DateTimeInterface $from, DateTimeInterface $to, bool $isAbsolute): DateInterval
{
    $fromZone = $from->__zone ?? $from->__refuse();
    $toZone = $to->__zone ?? $to->__refuse();
    $start = $from->__timestamp;
    $end = $to->__timestamp;
    $microseconds = $to->__microsecond - $from->__microsecond;
    $isInverted = $start === $end ? $microseconds < 0 : $start > $end;
    $amounts = $isInverted
        ? __amounts_between($end, $toZone, $start, $fromZone, -$microseconds, true)
        : __amounts_between($start, $fromZone, $end, $toZone, $microseconds, false);
    return __new_unconstructed(DateInterval::class)->__fill($amounts, (int) ($isInverted && !$isAbsolute), $amounts[7]);
}

function date_interval_create_from_date_string(string $datetime): DateInterval|false
{
    try {
        return DateInterval::createFromDateString($datetime);
    } catch (DateMalformedIntervalStringException $problem) {
        return __complain($problem);
    }
}

#[Internal, Native, Pure]
function __interval_fields(array $amounts, int $invert, mixed $days): array {}

#[Internal, Native, Pure]
function __format_interval(string $format, array $amounts, bool $isInverted, ?int $days): string {}

function date_interval_format(DateInterval $object, string $format): string
{
    $amounts = $object->__amounts();
    $days = $object->days;
    return __format_interval($format, $amounts, (bool) $object->invert, is_int($days) ? $days : null);
}
