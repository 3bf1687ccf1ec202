<?php

declare(strict_types=1);

namespace Shop;

use Native\Export;

enum Size: string
{
    case Small = 's';
    case Large = 'l';
}

final class Item
{
    /** @var list<Item> */
    public array $parts = [];
    private string $secret = 'hidden';

    public function __construct(public readonly string $name, public Size $size = Size::Small) {}
}

/** Makes a title fit for a URL. */
#[Export]
function slugify(string $title, int $max = 60, string $glue = '-'): string
{
    echo "noise on stdout\n";
    return substr(strtolower(strtr($title, [' ' => $glue])), 0, $max);
}

#[Export]
function identity(mixed $value): mixed
{
    return $value;
}

#[Export]
function twice(int $number): int
{
    return 2 * $number;
}

#[Export(bigint: true)]
function sum(int ...$numbers): int
{
    return array_sum($numbers);
}

#[Export(binary: true)]
function reverse(string $bytes): string
{
    return strrev($bytes);
}

#[Export]
function firstByte(string $text): string
{
    return $text[0];
}

/**
 * @param list<string> $words
 * @return array{counts: array<string, int>, unique: list<string>, longest?: string}
 */
#[Export]
function tally(array $words): array
{
    return ['counts' => array_count_values($words), 'unique' => array_values(array_unique($words))];
}

#[Export]
function enlarge(?Item $item): ?Item
{
    foreach ($item === null ? [] : [$item, ...$item->parts] as $part) {
        $part->size = Size::Large;
    }
    return $item;
}

#[Export]
function typeOf(mixed $value): string
{
    return get_debug_type($value);
}

#[Export]
function delete(): void
{
    throw new \DomainException('Outer', 7, new \RuntimeException('Inner'));
}

#[Export]
function opaque(bool $isCycle): mixed
{
    $cycle = new \stdClass();
    $cycle->self = $cycle;
    return $isCycle ? $cycle : [fn() => 1];
}

#[Export]
function counter(): int
{
    static $calls = 0;
    return ++$calls;
}

#[Export]
function processId(int $microseconds = 0): int
{
    usleep($microseconds);
    return getmypid();
}

#[Export]
function quit(int $status): never
{
    fwrite(STDERR, "last words\n");
    exit($status);
}

final class Money implements \JsonSerializable
{
    public function __construct(public string $currency, private int $cents) {}

    /** @return array{currency: string, cents: int} */
    public function jsonSerialize(): array
    {
        return ['currency' => $this->currency, 'cents' => $this->cents];
    }
}

/** @return list<Money> */
#[Export]
function prices(): array
{
    return [new Money('EUR', 500)];
}

final class Cart
{
    public readonly int $total;
    public private(set) string $status = 'new';
    public string $label { get => "$this->quantity items"; }

    public function __construct(public int $quantity)
    {
        $this->total = $quantity * 5;
    }
}

#[Export]
function save(Cart $cart): Cart
{
    return $cart;
}

#[Export]
function forks(string $ending): string
{
    if (pcntl_fork() === 0) {
        return match ($ending) {
            'return' => 'from the fork',
            'throw' => throw new \RuntimeException('from the fork'),
            'exit' => exit(3),
        };
    }
    pcntl_wait($status);
    return 'status ' . pcntl_wexitstatus($status);
}

#[Export]
function lingers(): void
{
    register_shutdown_function(function () {
        echo 'slept ', time_nanosleep(0, 200_000_000) === true ? 0 : 1;
        fwrite(STDERR, ', done');
    });
}

#[Export]
function shell(string $command): void
{
    proc_close(proc_open($command, [], $pipes));
}
