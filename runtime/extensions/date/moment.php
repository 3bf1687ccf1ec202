<?php
// What DateTime and DateTimeImmutable share: a timestamp, a microsecond and a zone.
//
// The methods that change one work in place. DateTimeImmutable calls them on a copy.

interface DateTimeInterface
{
    public const string ATOM = DATE_ATOM;
    public const string COOKIE = DATE_COOKIE;
    public const string ISO8601 = DATE_ISO8601;
    public const string ISO8601_EXPANDED = DATE_ISO8601_EXPANDED;
    public const string RFC822 = DATE_RFC822;
    public const string RFC850 = DATE_RFC850;
    public const string RFC1036 = DATE_RFC1036;
    public const string RFC1123 = DATE_RFC1123;

    #[Deprecated(since: '8.5', message: 'as this format ignores the associated timezone and always uses GMT')]
    public const string RFC7231 = 'D, d M Y H:i:s \G\M\T';
    public const string RFC2822 = DATE_RFC2822;
    public const string RFC3339 = DATE_RFC3339;
    public const string RFC3339_EXTENDED = DATE_RFC3339_EXTENDED;
    public const string RSS = DATE_RSS;
    public const string W3C = DATE_W3C;

    #[Tentative]
    public function format(string $format): string;

    #[Tentative]
    public function getTimezone(): DateTimeZone|false;

    #[Tentative]
    public function getOffset(): int;

    #[Tentative]
    public function getTimestamp(): int;

    public function getMicrosecond(): int;

    #[Tentative]
    public function diff(DateTimeInterface $targetObject, bool $absolute = false): DateInterval;

    #[Deprecated(
        since: '8.5',
        message: 'this method is obsolete, as serialization hooks are provided by __unserialize() and __serialize()',
    )]
    #[Tentative]
    public function __wakeup(): void;

    public function __serialize(): array;

    public function __unserialize(array $data): void;
}

#[Internal]
final class __DateErrors
{
    public static array|false $last = false;

    public static function note(__ParsedTime $time): bool
    {
        self::$last = $time->errors === [] && $time->warnings === [] ? false : $time->problems();
        return $time->errors === [];
    }
}

#[Internal]
trait __Moment
{
    #[Internal]
    private const array __OWN_KEYS = ['date' => 0, 'timezone_type' => 0, 'timezone' => 0];

    #[Internal]
    public int $__timestamp = 0;
    #[Internal]
    public int $__microsecond = 0;

    /** Null until it is constructed. */
    #[Internal]
    public ?array $__zone = null;

    public function __construct(string $datetime = 'now', ?DateTimeZone $timezone = null)
    {
        $digits = ($datetime[0] ?? '') === '@' ? strspn($datetime, '0123456789', 1) : 0;
        if ($digits > 0 && $digits < 12 && $digits === strlen($datetime) - 1) {
            __DateErrors::$last = false;
            $timezone?->__zone();
            $this->__become((int) substr($datetime, 1), 0, __Zones::fixed(0));
            return;
        }
        $time = __TimeScanner::scan($datetime === '' ? 'now' : $datetime);
        if (!$this->__start($time, $timezone)) {
            throw new DateMalformedStringException('Failed to parse time string ' . $time->describeError($datetime));
        }
    }

    #[Tentative]
    public static function createFromFormat(
        string $format,
        string $datetime,
        ?DateTimeZone $timezone = null,
    ): self|false {
        $date = __new_unconstructed(static::class);
        return $date->__start(__FormatScanner::scan($format, $datetime), $timezone) ? $date : false;
    }

    #[Tentative]
    public static function createFromTimestamp(int|float $timestamp): static
    {
        if (is_float($timestamp) && !($timestamp >= PHP_INT_MIN && $timestamp < PHP_INT_MAX)) {
            throw new DateRangeError(
                __argument(
                    1,
                    'must be a finite number between ' .
                        PHP_INT_MIN .
                        ' and ' .
                        PHP_INT_MAX .
                        '.999999, ' .
                        (is_finite($timestamp) ? sprintf('%g', $timestamp) : var_export($timestamp, true)) .
                        ' given',
                ),
            );
        }
        $microseconds = is_int($timestamp) ? 0 : (int) round(fmod($timestamp, 1) * 1e6);
        return __new_unconstructed(static::class)->__become(
            (int) $timestamp + __floor_divide($microseconds, 1000000),
            __floor_modulo($microseconds, 1000000),
            __Zones::fixed(0),
        );
    }

    public static function createFromInterface(DateTimeInterface $object): self
    {
        return __copy_date(static::class, $object);
    }

    #[Tentative]
    public static function getLastErrors(): array|false
    {
        return __DateErrors::$last;
    }

    #[Tentative]
    public function format(string $format): string
    {
        return __format_in($format, $this->__timestamp, $this->__microsecond, $this->__zone());
    }

    #[Tentative]
    public function getTimezone(): DateTimeZone|false
    {
        return DateTimeZone::__of($this->__zone());
    }

    #[Tentative]
    public function getOffset(): int
    {
        return __zone_offset($this->__zone(), $this->__timestamp);
    }

    #[Tentative]
    public function getTimestamp(): int
    {
        $this->__zone();
        return $this->__timestamp;
    }

    public function getMicrosecond(): int
    {
        $this->__zone();
        return $this->__microsecond;
    }

    #[Tentative]
    public function diff(DateTimeInterface $targetObject, bool $absolute = false): DateInterval
    {
        return __difference($this, $targetObject, $absolute);
    }

    #[Internal]
    public function __zone(): array
    {
        return $this->__zone ?? $this->__refuse();
    }

    #[Internal]
    public function __become(int $timestamp, int $microsecond, array $zone): static
    {
        $this->__timestamp = $timestamp;
        $this->__microsecond = $microsecond;
        $this->__zone = $zone;
        return $this;
    }

    #[Internal]
    public function __start(__ParsedTime $time, ?DateTimeZone $timezone): bool
    {
        if (!__DateErrors::note($time)) {
            return false;
        }
        $home = $timezone?->__zone() ?? (($time->zone[0] ?? 0) === __Zones::RULES ? $time->zone : __Zones::current());
        $now = __microseconds();
        $timestamp = intdiv($now, 1000000);
        $microsecond = $now % 1000000;
        $zone = $time->zone ?? $home;
        if ($time->hasRelative || $time->zone !== null || $time->fields !== __ParsedTime::NO_FIELDS) {
            [$timestamp, $microsecond] = __time_resolved($time, $zone, $home, $timestamp, $microsecond);
        }
        $this->__become($timestamp, $microsecond, $zone);
        return true;
    }

    #[Internal]
    public function __modify(string $modifier): static
    {
        $this->__zone();
        $time = __TimeScanner::scan($modifier);
        if (!__DateErrors::note($time)) {
            throw new DateMalformedStringException(
                __builtin_name() . '(): Failed to parse time string ' . $time->describeError($modifier),
            );
        }
        if ($time->fields === [1970, 1, 1, 0, 0, 0, 0] && $time->zone === __Zones::fixed(0)) {
            $this->__zone = $time->zone;
        }
        [$this->__timestamp, $this->__microsecond] =
            __time_applied($time, $this->__zone, $this->__timestamp, $this->__microsecond);
        return $this;
    }

    #[Internal]
    public function __shift(DateInterval $interval, int $direction): static
    {
        [$this->__timestamp, $this->__microsecond] =
            $interval->__move($direction, $this->__zone(), $this->__timestamp, $this->__microsecond);
        return $this;
    }

    /** Replaces the fields that `fields` has, which are indexed as in a __ParsedTime. */
    #[Internal]
    public function __set_fields(array $fields): static
    {
        [$this->__timestamp, $this->__microsecond] =
            __fields_replaced($fields, $this->__zone(), $this->__timestamp, $this->__microsecond);
        return $this;
    }

    #[Internal]
    public function __set_microsecond(int $microsecond): static
    {
        if ($microsecond < 0 || $microsecond > 999999) {
            throw new DateRangeError(__argument(1, "must be between 0 and 999999, $microsecond given"));
        }
        return $this->__become($this->__timestamp, $microsecond, $this->__zone());
    }

    #[Internal]
    public function __state(): array
    {
        return $this->__zone === null
            ? []
            : [
                'date' => self::format('x-m-d H:i:s.u'),
                'timezone_type' => $this->__zone[0],
                'timezone' => $this->__zone[1],
            ];
    }

    #[Internal]
    public function __load(array $data): bool
    {
        [$date, $type, $name] = [$data['date'] ?? null, $data['timezone_type'] ?? null, $data['timezone'] ?? null];
        if (!is_string($date) || !is_string($name) || !in_array($type, [1, 2, 3], true)) {
            return false;
        }
        $zone = $type === __Zones::RULES ? __Zones::named($name) : __Zones::UTC;
        return $zone !== null &&
            $this->__start(
                __TimeScanner::scan($type === __Zones::RULES ? ($date ?: 'now') : "$date $name"),
                DateTimeZone::__of($zone),
            );
    }

    #[Internal]
    public function __properties(int $purpose): array
    {
        return array_replace(get_mangled_object_vars($this), $this->__state());
    }

    #[Internal]
    public function __compare(object $other): int
    {
        if (!($other instanceof DateTimeInterface)) {
            return 1;
        }
        if ($this->__zone === null || $other->__zone === null) {
            throw new DateObjectError('Trying to compare an incomplete DateTime or DateTimeImmutable object');
        }
        return $this->__timestamp <=> $other->__timestamp ?: $this->__microsecond <=> $other->__microsecond;
    }
}

#[Internal]
function __copy_date(string $class, DateTimeInterface $date): DateTimeInterface
{
    $zone = $date->__zone();
    return __new_unconstructed($class)->__become($date->__timestamp, $date->__microsecond, $zone);
}
