<?php
// DatePeriod. Its properties give copies, so nothing changes it after it is constructed.

#[Native('date_period_native'), Overloads('properties'), Inert, Frequent]
class DatePeriod implements IteratorAggregate
{
    use __DateObject;

    public const int EXCLUDE_START_DATE = 1;
    public const int INCLUDE_END_DATE = 2;

    /** What the properties hold until it is constructed. */
    #[Internal]
    private const array __OWN_KEYS = [
        'start' => null,
        'current' => null,
        'end' => null,
        'interval' => null,
        'recurrences' => 0,
        'include_start_date' => false,
        'include_end_date' => false,
    ];

    public ?DateTimeInterface $start;
    public ?DateTimeInterface $current;
    public ?DateTimeInterface $end;
    public ?DateInterval $interval;
    public int $recurrences;
    public bool $include_start_date;
    public bool $include_end_date;

    /** By the names of the properties. A date is kept as its class, timestamp, microsecond and zone. */
    #[Internal]
    public array $__parts = [];

    public static function createFromISO8601String(string $specification, int $options = 0): static
    {
        $period = __new_unconstructed(static::class);
        $period->read($specification, $options, DateTimeImmutable::class);
        return $period;
    }

    public function __construct($start = null, $interval = null, $end = null, $options = null)
    {
        if (is_string($start) && ($interval === null || is_numeric($interval)) && $end === null) {
            __raise(
                E_DEPRECATED,
                'Calling DatePeriod::__construct(string $isostr, int $options = 0) is deprecated, ' .
                    'use DatePeriod::createFromISO8601String() instead',
            );
            $this->read($start, (int) $interval, DateTime::class);
        } elseif (
            $start instanceof DateTimeInterface &&
            $interval instanceof DateInterval &&
            ($end instanceof DateTimeInterface || is_numeric($end))
        ) {
            $this->define(
                self::keep($start),
                $interval->__parts(),
                is_object($end) ? self::keep($end, $start::class) : null,
                is_object($end) ? 0 : (int) $end,
                (int) $options,
            );
        } else {
            throw new TypeError(
                'DatePeriod::__construct() accepts (DateTimeInterface, DateInterval, int [, int]), ' .
                    'or (DateTimeInterface, DateInterval, DateTime [, int]), or (string [, int]) as arguments',
            );
        }
    }

    #[Tentative]
    public function getStartDate(): DateTimeInterface
    {
        return $this->part('start') ?? $this->__refuse();
    }

    #[Tentative]
    public function getEndDate(): ?DateTimeInterface
    {
        return $this->part('end');
    }

    #[Tentative]
    public function getDateInterval(): DateInterval
    {
        return $this->part('interval') ?? $this->__refuse();
    }

    #[Tentative]
    public function getRecurrences(): ?int
    {
        $ends = (int) $this->part('include_start_date') + (int) $this->part('include_end_date');
        return (int) $this->part('recurrences') - $ends ?: null;
    }

    public function getIterator(): Iterator
    {
        return isset($this->__parts['start']) ? new __PeriodIterator($this) : $this->__refuse();
    }

    #[Internal]
    public function __state(): array
    {
        $state = [];
        foreach ($this->__parts as $name => $part) {
            $state[$name] = $this->part($name);
        }
        return $state;
    }

    #[Internal]
    public function __load(array $data): bool
    {
        $parts = [];
        foreach (['start', 'current', 'end'] as $name) {
            $date = array_key_exists($name, $data) ? $data[$name] : false;
            if ($date !== null && (!($date instanceof DateTimeInterface) || $date->__zone === null)) {
                return false;
            }
            $parts[$name] = $date === null ? null : self::keep($date, $parts['start'][0] ?? null);
        }
        $interval = $data['interval'] ?? null;
        $isInterval = is_object($interval) && $interval::class === DateInterval::class && $interval->__state() !== [];
        $parts['interval'] = $isInterval ? $interval->__parts() : null;
        foreach (['recurrences', 'include_start_date', 'include_end_date'] as $name) {
            $parts[$name] = $data[$name] ?? null;
        }
        $isValid =
            ($parts['start'] !== null || ($parts['current'] ?? $parts['end']) === null) &&
            $isInterval &&
            is_int($parts['recurrences']) &&
            $parts['recurrences'] >= 0 &&
            $parts['recurrences'] <= 2147483647 &&
            is_bool($parts['include_start_date']) &&
            is_bool($parts['include_end_date']);
        if ($isValid) {
            $this->__parts = $parts;
        }
        return $isValid;
    }

    #[Internal]
    private static function keep(DateTimeInterface $date, ?string $class = null): array
    {
        return [$class ?? $date::class, $date->__timestamp, $date->__microsecond, $date->__zone()];
    }

    #[Internal]
    private function part(string $name): mixed
    {
        $part = $this->__parts[$name] ?? null;
        if (!is_array($part)) {
            return $part;
        }
        return $name === 'interval'
            ? DateInterval::__from_parts(...$part)
            : __new_unconstructed($part[0])->__become($part[1], $part[2], $part[3]);
    }

    #[Internal]
    public function __property(string $name): mixed
    {
        return $this->part($name) ?? self::__OWN_KEYS[$name];
    }

    #[Internal]
    public function __has_property(string $name): bool
    {
        return isset($this->__parts[$name]);
    }

    #[Internal]
    private function read(string $text, int $options, string $class): void
    {
        ['recurrences' => $recurrences, 'dates' => $dates, 'amounts' => $amounts] =
            __read_period($text) ?? throw new DateMalformedPeriodStringException("Unknown or bad format ($text)");
        $missing = match (true) {
            $dates === [] => 'a start date',
            $amounts === null => 'an interval',
            count($dates) < 2 && $recurrences < 1 => 'an end date or a recurrence count',
            default => null,
        };
        if ($missing !== null) {
            throw new DateMalformedPeriodStringException(
                __builtin_name() . "(): ISO interval must contain $missing, \"$text\" given",
            );
        }
        $this->define(
            [$class, strtotime($dates[0]), 0, __Zones::fixed(0)],
            [$amounts, 0, false, null],
            isset($dates[1]) ? [$class, strtotime($dates[1]), 0, __Zones::fixed(0)] : null,
            $recurrences ?? 0,
            $options,
        );
    }

    #[Internal]
    private function define(array $start, array $interval, ?array $end, int $recurrences, int $options): void
    {
        if ($end === null && ($recurrences < 1 || $recurrences > 2147483639)) {
            throw new DateMalformedPeriodStringException(
                __builtin_name() . '(): Recurrence count must be greater or equal to 1 and lower than 2147483640',
            );
        }
        [$includesStart, $includesEnd] = [
            !($options & self::EXCLUDE_START_DATE),
            (bool) ($options & self::INCLUDE_END_DATE),
        ];
        $this->__parts = [
            'start' => $start,
            'current' => null,
            'end' => $end,
            'interval' => $interval,
            'recurrences' => $recurrences + (int) $includesStart + (int) $includesEnd,
            'include_start_date' => $includesStart,
            'include_end_date' => $includesEnd,
        ];
    }
}

#[Internal, Frequent]
final class __PeriodIterator implements Iterator
{
    private int $index = 0;

    public function __construct(private DatePeriod $period)
    {
        $this->rewind();
    }

    public function rewind(): void
    {
        $this->period->__parts['current'] = $this->period->__parts['start'];
        if (!$this->period->__parts['include_start_date']) {
            $this->next();
        }
        $this->index = 0;
    }

    public function valid(): bool
    {
        $parts = $this->period->__parts;
        $end = $parts['end'];
        if ($end === null) {
            return $this->index < $parts['recurrences'];
        }
        $current = $parts['current'];
        $order = $current[1] <=> $end[1] ?: $current[2] <=> $end[2];
        return $order < 0 || ($order === 0 && $parts['include_end_date']);
    }

    public function key(): int
    {
        return $this->index;
    }

    public function current(): DateTimeInterface
    {
        [$class, $timestamp, $microsecond, $zone] = $this->period->__parts['current'];
        return __new_unconstructed(
            is_a($class, DateTime::class, true) ? DateTime::class : DateTimeImmutable::class,
        )->__become($timestamp, $microsecond, $zone);
    }

    public function next(): void
    {
        $period = $this->period;
        [$class, $timestamp, $microsecond, $zone] = $period->__parts['current'];
        [$amounts, , , $source] = $period->__parts['interval'];
        $time = $source === null ? null : __TimeScanner::scan($source);
        $moved = __time_moved($time, $amounts, 1, false, $zone, $timestamp, $microsecond);
        $period->__parts['current'] = [$class, $moved[0], $moved[1], $zone];
        $this->index++;
    }
}
