<?php
// Times the classes of the date extension. The small input is in UTC, and the large one in a zone with transitions.

require __DIR__ . '/timing.php';

final class Input
{
    public $zone, $moment, $later, $mutable, $interval, $texts, $serialized, $turn = 0;

    public function __construct(public string $zoneName, public int $days)
    {
        $this->zone = new DateTimeZone($zoneName);
        $this->moment = new DateTimeImmutable('2024-02-29 13:45:10', $this->zone);
        $this->later = $this->moment->modify("+$days days 3 hours");
        $this->mutable = DateTime::createFromImmutable($this->moment);
        $this->interval = new DateInterval("P1M{$days}DT2H");
        $this->texts = array_map(fn ($turn) => gmdate('Y-m-d H:i:s', $turn * 1234567), range(0, 1023));
        $this->serialized = serialize($this->moment);
    }

    public function text(): string
    {
        return $this->texts[$this->turn++ & 1023];
    }
}

class Day extends DateTime
{
    public $label = 'day';
}

$cases = [
    'new DateTime, now' => fn ($in) => new DateTime('now', $in->zone),
    'new DateTime, text' => fn ($in) => new DateTime($in->text(), $in->zone),
    'new DateTime, timestamp' => fn ($in) => new DateTime('@' . $in->turn++),
    'new DateTime, subclass' => fn ($in) => new Day($in->text(), $in->zone),
    'DateTime::createFromFormat' => fn ($in) => DateTime::createFromFormat('Y-m-d H:i:s', $in->text(), $in->zone),
    'DateTime::createFromInterface' => fn ($in) => DateTime::createFromInterface($in->moment),
    'DateTime::createFromTimestamp' => fn ($in) => DateTime::createFromTimestamp($in->turn++),
    'DateTime::format' => fn ($in) => $in->moment->format('Y-m-d H:i:s.u'),
    'DateTime::format, one field' => fn ($in) => $in->moment->format('w'),
    'DateTime::format, words' => fn ($in) => $in->moment->format('l, jS F o \W\e\e\k W, e T P'),
    'DateTime::getTimestamp' => fn ($in) => $in->moment->getTimestamp() + $in->moment->getOffset(),
    'DateTime::getTimezone' => fn ($in) => $in->moment->getTimezone()->getName(),
    'DateTime::setTimezone' => fn ($in) => $in->moment->setTimezone($in->zone),
    'DateTime::setTimestamp' => fn ($in) => $in->mutable->setTimestamp($in->turn++ * 9999 % 2000000000),
    'DateTime::setDate' => fn ($in) => $in->mutable->setDate(2020, 5, $in->turn++ % 400),
    'DateTime::setISODate' => fn ($in) => $in->mutable->setISODate(2020, $in->turn++ % 50),
    'DateTime::setTime' => fn ($in) => $in->mutable->setTime($in->turn++ % 24, 30),
    'DateTime::modify' => fn ($in) => $in->moment->modify('+' . $in->turn++ % 500 . ' days'),
    'DateTime::modify, words' => fn ($in) => $in->moment->modify('last day of next month noon'),
    'DateTime::add' => fn ($in) => $in->moment->add($in->interval),
    'DateTime::sub' => fn ($in) => $in->moment->sub($in->interval),
    'DateTime::diff' => fn ($in) => $in->moment->diff($in->later)->days,
    'DateTime, comparison' => fn ($in) => $in->moment < $in->later,
    'DateTime, clone' => fn ($in) => clone $in->mutable,
    'DateTime, serialize' => fn ($in) => serialize($in->moment),
    'DateTime, unserialize' => fn ($in) => unserialize($in->serialized),
    'DateTime, json_encode' => fn ($in) => json_encode($in->moment),
    'new DateTimeZone' => fn ($in) => new DateTimeZone($in->zoneName),
    'new DateTimeZone, offset' => fn ($in) => new DateTimeZone('+02:00'),
    'DateTimeZone::getOffset' => fn ($in) => $in->zone->getOffset($in->later),
    'DateTimeZone::getTransitions' => fn ($in) => $in->zone->getTransitions(1600000000, 1700000000),
    'new DateInterval' => fn ($in) => new DateInterval('P' . $in->turn++ % 500 . 'DT2H'),
    'DateInterval::createFromDateString' => fn ($in) => DateInterval::createFromDateString("$in->days days"),
    'DateInterval::format' => fn ($in) => $in->interval->format('%R %y-%M-%D %h:%I'),
    'DateInterval, fields' => fn ($in) => $in->interval->h = $in->interval->m + $in->interval->invert,
    'DatePeriod' => fn ($in) => iterator_count(new DatePeriod($in->moment, new DateInterval('P1D'), $in->later)),
    'date_parse' => fn ($in) => date_parse($in->text()),
    'date_default_timezone_get' => fn ($in) => date_default_timezone_get(),
];

time_cases($cases, new Input('UTC', 3), new Input('Europe/Paris', 400));
