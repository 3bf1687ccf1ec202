<?php

declare(strict_types=1);

namespace LogReport;

/** A line in the common log format. */
final readonly class Request
{
    private const string PATTERN = '~\] "(?<method>[A-Z]+) (?<path>[^ ?]+)\S* [^"]*" (?<status>[1-5]\d\d) (?<bytes>\d+|-)~';

    private function __construct(public string $route, public Outcome $outcome, public int $bytes) {}

    public static function parse(string $line): ?self
    {
        if (!preg_match(self::PATTERN, $line, $match)) {
            return null;
        }
        $route = $match['method'] . ' ' . preg_replace('~/\d+(?=/|$)~', '/:id', $match['path']);
        return new self($route, Outcome::ofStatus((int) $match['status']), (int) $match['bytes']);
    }
}
