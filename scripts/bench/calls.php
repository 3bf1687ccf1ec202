<?php

// What calls.ts calls.

use Native\Export;

#[Export]
function slugify(string $title, int $max = 60): string
{
    return substr(strtolower(strtr($title, ' ', '-')), 0, $max);
}

#[Export]
function processId(): int
{
    return getmypid();
}

#[Export]
function asArrays(array $rows): array
{
    return $rows;
}

final class Row
{
    public function __construct(
        public int $id,
        public string $name,
        public string $email,
        public float $price,
        public bool $active,
        public ?string $note,
    ) {}
}

/**
 * @param list<Row> $rows
 * @return list<Row>
 */
#[Export]
function asObjects(array $rows): array
{
    return $rows;
}

#[Export]
function asJson(string $json, bool $asArrays): string
{
    return json_encode(json_decode($json, $asArrays));
}

#[Export]
function asText(string $text): string
{
    return $text;
}

#[Export]
final class Counter
{
    private string $ballast;

    public function __construct(public int $count)
    {
        $this->ballast = str_repeat('x', 100 + $count % 2);
    }
}

/** @return Generator<int> */
#[Export]
function numbers(int $count): Generator
{
    for ($number = 0; $number < $count; $number++) {
        yield $number;
    }
}

/** @param callable(int): int $callback */
#[Export]
function apply(callable $callback, int $number): int
{
    return $callback($number);
}

if (isset($argv[1])) {
    echo slugify($argv[1]);
}
