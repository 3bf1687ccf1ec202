<?php

declare(strict_types=1);

namespace Bank;

use Native\Export;
use Native\JavaScriptError;

enum Kind
{
    case Current;
    case Savings;
}

final class Overdrawn extends \DomainException
{
    public \Closure $retry;
    private string $secret = 'hidden';

    /** @param array<string, int> $limits */
    public function __construct(public readonly int $missing, public array $limits = [], public string $name = 'own')
    {
        parent::__construct('Overdrawn');
        $this->retry = fn() => 1;
    }
}

interface Statement
{
    public function text(): string;
}

final class Entry
{
    public function __construct(public int $cents, public \DateTimeImmutable $at, public Kind $kind = Kind::Current) {}
}

function note(string $event): void
{
    $GLOBALS['events'][] = $event;
}

/** @return list<string> */
#[Export]
function events(): array
{
    [$events, $GLOBALS['events']] = [$GLOBALS['events'] ?? [], []];
    return $events;
}

/** Holds money. */
#[Export]
class Account implements \IteratorAggregate
{
    public const int LIMIT = 100;
    public static int $opened = 0;
    public string $label = '';
    public private(set) int $balance = 0;
    private array $listeners = [];
    private array $amounts = [];

    public function __construct(public readonly string $owner, public Kind $kind = Kind::Current)
    {
        if ($owner === '') {
            throw new \InvalidArgumentException('No owner');
        }
        self::$opened++;
    }

    public function __destruct()
    {
        note("closed $this->owner");
    }

    public static function open(string $owner): static
    {
        return new static($owner);
    }

    /** @throws Overdrawn */
    public function add(int $cents): static
    {
        if ($this->balance + $cents < 0) {
            throw new Overdrawn(-$cents - $this->balance);
        }
        $this->balance += $this->amounts[] = $cents;
        foreach ($this->listeners as $listener) {
            $listener($this->balance);
        }
        return $this;
    }

    /** @param callable(int): void $listener */
    public function listen(callable $listener): void
    {
        $this->listeners[] = $listener;
    }

    public function statement(): Statement
    {
        return new class($this->balance) implements Statement {
            public function __construct(private int $balance) {}

            public function text(): string
            {
                return "Balance: $this->balance";
            }

            public function undeclared(): void {}
        };
    }

    /** @return \Generator<int, int> */
    public function getIterator(): \Generator
    {
        yield from $this->amounts;
    }

    public function then(): int
    {
        return $this->hidden();
    }

    private function hidden(): int
    {
        return 7;
    }
}

final class Joint extends Account {}

#[Export]
function openJoint(): Joint
{
    return new Joint('both');
}

#[Export]
function joint(): mixed
{
    return ['account' => new Joint('both')];
}

#[Export]
function balanceOf(Account $account): int
{
    return $account->balance;
}

#[Export]
function read(Statement $statement): string
{
    return $statement->text();
}

/**
 * @param list<Entry> $entries
 * @return list<Entry>
 */
#[Export]
function entries(array $entries): array
{
    return $entries;
}

#[Export]
function nextDay(\DateTime $day): \DateTimeInterface
{
    return $day->modify('+1 day');
}

#[Export]
function identity(mixed $value): mixed
{
    return $value;
}

/** @return \Generator<int, int> */
#[Export]
function numbers(int $limit, int $failAt = -1): \Generator
{
    try {
        for ($number = 0; $number < $limit; $number++) {
            note("made $number");
            yield $number === $failAt ? throw new \RuntimeException('Failed') : $number;
        }
    } finally {
        note('finally');
    }
}

/**
 * @param iterable<int> $numbers
 * @return iterable<int>
 */
#[Export]
function doubled(iterable $numbers): iterable
{
    foreach ($numbers as $number) {
        yield 2 * $number;
    }
}

/**
 * @param iterable<int> $numbers
 * @return iterable<int>
 */
#[Export]
function take(iterable $numbers, int $count): iterable
{
    $taken = [];
    foreach ($numbers as $taken[]) {
        if (count($taken) === $count) {
            break;
        }
    }
    return is_array($numbers) ? $taken : new \ArrayIterator($taken);
}

/** @param Traversable<string> $lines */
#[Export]
function lengths(\Traversable $lines): array
{
    return array_map(strlen(...), iterator_to_array($lines));
}

/** @param Traversable<string> $lines */
#[Export]
function lengthsAfter(string $first, \Traversable $lines): array
{
    return [strlen($first), ...lengths($lines)];
}

/**
 * @param list<int> $numbers
 * @param callable(int $number): int $change
 * @return list<int>
 */
#[Export]
function map(array $numbers, callable $change): array
{
    note('begin');
    $changed = array_map($change, $numbers);
    note('end');
    return $changed;
}

#[Export]
function attempt(\Closure $action): string
{
    try {
        return (string) $action();
    } catch (JavaScriptError $error) {
        return "$error->name: {$error->getMessage()}";
    } catch (Overdrawn $error) {
        return "missing $error->missing";
    }
}

#[Export]
function say(string $out, string $error = '', int $times = 1): void
{
    echo str_repeat($out, $times);
    fwrite(STDERR, str_repeat($error, $times));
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
    exit($status);
}
