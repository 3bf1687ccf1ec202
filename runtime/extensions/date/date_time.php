<?php
// DateTime, DateTimeImmutable and the functions that stand for their methods.

#[Frequent]
class DateTime implements DateTimeInterface
{
    use __DateObject;
    use __Moment;

    #[Tentative]
    public static function createFromImmutable(DateTimeImmutable $object): static
    {
        return __copy_date(static::class, $object);
    }

    #[Tentative]
    public function modify(string $modifier): DateTime
    {
        return $this->__modify($modifier);
    }

    #[Tentative]
    public function add(DateInterval $interval): DateTime
    {
        return $this->__shift($interval, 1);
    }

    #[Tentative]
    public function sub(DateInterval $interval): DateTime
    {
        return $this->__shift($interval, -1);
    }

    #[Tentative]
    public function setTimezone(DateTimeZone $timezone): DateTime
    {
        return date_timezone_set($this, $timezone);
    }

    #[Tentative]
    public function setTime(int $hour, int $minute, int $second = 0, int $microsecond = 0): DateTime
    {
        return $this->__set_fields([3 => $hour, $minute, $second, $microsecond]);
    }

    #[Tentative]
    public function setDate(int $year, int $month, int $day): DateTime
    {
        return $this->__set_fields([$year, $month, $day]);
    }

    #[Tentative]
    public function setISODate(int $year, int $week, int $dayOfWeek = 1): DateTime
    {
        return date_isodate_set($this, $year, $week, $dayOfWeek);
    }

    #[Tentative]
    public function setTimestamp(int $timestamp): DateTime
    {
        return date_timestamp_set($this, $timestamp);
    }

    public function setMicrosecond(int $microsecond): static
    {
        return $this->__set_microsecond($microsecond);
    }
}

#[Frequent]
class DateTimeImmutable implements DateTimeInterface
{
    use __DateObject;
    use __Moment;

    #[Tentative]
    public static function createFromMutable(DateTime $object): static
    {
        return __copy_date(static::class, $object);
    }

    #[NoDiscard(message: 'as DateTimeImmutable::modify() does not modify the object itself'), Tentative]
    public function modify(string $modifier): DateTimeImmutable
    {
        return __copy_of($this)->__modify($modifier);
    }

    #[NoDiscard(message: 'as DateTimeImmutable::add() does not modify the object itself'), Tentative]
    public function add(DateInterval $interval): DateTimeImmutable
    {
        return __copy_of($this)->__shift($interval, 1);
    }

    #[NoDiscard(message: 'as DateTimeImmutable::sub() does not modify the object itself'), Tentative]
    public function sub(DateInterval $interval): DateTimeImmutable
    {
        return __copy_of($this)->__shift($interval, -1);
    }

    #[NoDiscard(message: 'as DateTimeImmutable::setTimezone() does not modify the object itself'), Tentative]
    public function setTimezone(DateTimeZone $timezone): DateTimeImmutable
    {
        return __copy_of($this)->__become(self::getTimestamp(), $this->__microsecond, $timezone->__zone());
    }

    #[NoDiscard(message: 'as DateTimeImmutable::setTime() does not modify the object itself'), Tentative]
    public function setTime(int $hour, int $minute, int $second = 0, int $microsecond = 0): DateTimeImmutable
    {
        return __copy_of($this)->__set_fields([3 => $hour, $minute, $second, $microsecond]);
    }

    #[NoDiscard(message: 'as DateTimeImmutable::setDate() does not modify the object itself'), Tentative]
    public function setDate(int $year, int $month, int $day): DateTimeImmutable
    {
        return __copy_of($this)->__set_fields([$year, $month, $day]);
    }

    #[NoDiscard(message: 'as DateTimeImmutable::setISODate() does not modify the object itself'), Tentative]
    public function setISODate(int $year, int $week, int $dayOfWeek = 1): DateTimeImmutable
    {
        return __copy_of($this)->__set_fields([$year, 1, __iso_day_of_year($year, $week, $dayOfWeek)]);
    }

    #[NoDiscard(message: 'as DateTimeImmutable::setTimestamp() does not modify the object itself'), Tentative]
    public function setTimestamp(int $timestamp): DateTimeImmutable
    {
        return __copy_of($this)->__become($timestamp, 0, $this->__zone());
    }

    #[NoDiscard(message: 'as DateTimeImmutable::setMicrosecond() does not modify the object itself')]
    public function setMicrosecond(int $microsecond): static
    {
        return __copy_of($this)->__set_microsecond($microsecond);
    }
}

#[Internal]
function __create_date(DateTime|DateTimeImmutable $date, string $text, ?DateTimeZone $timezone): DateTimeInterface|false
{
    return $date->__start(__TimeScanner::scan($text === '' ? 'now' : $text), $timezone) ? $date : false;
}

function date_create(string $datetime = 'now', ?DateTimeZone $timezone = null): DateTime|false
{
    return __create_date(__new_unconstructed(DateTime::class), $datetime, $timezone);
}

function date_create_immutable(string $datetime = 'now', ?DateTimeZone $timezone = null): DateTimeImmutable|false
{
    return __create_date(__new_unconstructed(DateTimeImmutable::class), $datetime, $timezone);
}

function date_create_from_format(string $format, string $datetime, ?DateTimeZone $timezone = null): DateTime|false
{
    return DateTime::createFromFormat($format, $datetime, $timezone);
}

function date_create_immutable_from_format(
    string $format,
    string $datetime,
    ?DateTimeZone $timezone = null,
): DateTimeImmutable|false {
    return DateTimeImmutable::createFromFormat($format, $datetime, $timezone);
}

function date_get_last_errors(): array|false
{
    return __DateErrors::$last;
}

function date_format(DateTimeInterface $object, string $format): string
{
    return __format_in($format, $object->__timestamp, $object->__microsecond, $object->__zone());
}

function date_modify(DateTime $object, string $modifier): DateTime|false
{
    try {
        return $object->__modify($modifier);
    } catch (DateMalformedStringException $problem) {
        return __complain($problem);
    }
}

function date_add(DateTime $object, DateInterval $interval): DateTime
{
    return $object->__shift($interval, 1);
}

function date_sub(DateTime $object, DateInterval $interval): DateTime
{
    try {
        $object->__shift($interval, -1);
    } catch (DateInvalidOperationException $problem) {
        __complain($problem);
    }
    return $object;
}

function date_timezone_get(DateTimeInterface $object): DateTimeZone|false
{
    return DateTimeZone::__of($object->__zone());
}

function date_timezone_set(DateTime $object, DateTimeZone $timezone): DateTime
{
    return $object->__become(date_timestamp_get($object), $object->__microsecond, $timezone->__zone());
}

function date_offset_get(DateTimeInterface $object): int
{
    return __zone_offset($object->__zone(), $object->__timestamp);
}

function date_diff(DateTimeInterface $baseObject, DateTimeInterface $targetObject, bool $absolute = false): DateInterval
{
    return __difference($baseObject, $targetObject, $absolute);
}

function date_time_set(DateTime $object, int $hour, int $minute, int $second = 0, int $microsecond = 0): DateTime
{
    return $object->__set_fields([3 => $hour, $minute, $second, $microsecond]);
}

function date_date_set(DateTime $object, int $year, int $month, int $day): DateTime
{
    return $object->__set_fields([$year, $month, $day]);
}

function date_isodate_set(DateTime $object, int $year, int $week, int $dayOfWeek = 1): DateTime
{
    return $object->__set_fields([$year, 1, __iso_day_of_year($year, $week, $dayOfWeek)]);
}

function date_timestamp_set(DateTime $object, int $timestamp): DateTime
{
    return $object->__become($timestamp, 0, $object->__zone());
}

function date_timestamp_get(DateTimeInterface $object): int
{
    $object->__zone();
    return $object->__timestamp;
}
