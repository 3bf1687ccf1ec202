<?php

use Native\Export;

#[Export]
function identity(mixed $value): mixed
{
    return $value;
}

#[Export]
function count_calls(): int
{
    static $count = 0;
    return ++$count;
}

#[Export]
final class Cart
{
    /** @var list<string> */
    public array $items = [];

    public function add(string $item): static
    {
        $this->items[] = $item;
        return $this;
    }
}

/** @return Generator<int> */
#[Export]
function doubled(iterable $numbers): Generator
{
    foreach ($numbers as $number) {
        yield 2 * $number;
    }
}

#[Export]
function apply(callable $callback, mixed $value): mixed
{
    $before = [$value, str_repeat('x', 3)];
    $result = $callback($value);
    return $before === [$value, 'xxx'] ? $result : 'the frame was damaged';
}

function descend(int $depth): array
{
    return [descend($depth + 1), $depth];
}

#[Export]
function fail(string $how): void
{
    match ($how) {
        'throw' => throw new DomainException('Café', 7, new LogicException('first')),
        'exit' => exit(3),
        'fatal' => ini_set('memory_limit', '8M') . str_repeat('x', 50_000_000 + count_calls()),
        'recursion' => descend(0),
    };
}

#[Export]
function spin(): void
{
    while (true) {
    }
}

#[Export]
function say(string $text): void
{
    echo $text;
    register_shutdown_function(fn() => fwrite(STDERR, "goodbye\n"));
}

#[Export]
function describe_world(): array
{
    $file = tempnam(sys_get_temp_dir(), 'world');
    file_put_contents($file, 'written');
    $written = file_get_contents($file);
    unlink($file);
    $noon = new DateTimeImmutable('2024-07-01 12:00 UTC')->setTimezone(new DateTimeZone('Europe/Paris'));
    return [$written, trim(file_get_contents(__DIR__ . '/wasm.txt')), $noon->format('H:i T'), PHP_INT_SIZE];
}

#[Export]
function read_file(string $path): string
{
    return file_get_contents($path);
}

#[Export]
function hold_files(): void
{
    static $held = [];
    $held[] = tmpfile();
    fclose(STDOUT);
}

#[Native\Export]
function use_files(string $folder): array
{
    mkdir("$folder/made");
    file_put_contents("$folder/made/é.txt", 'one');
    file_put_contents("$folder/made/é.txt", ' two', FILE_APPEND);
    rename("$folder/made/é.txt", "$folder/made/b.txt");
    $file = fopen("$folder/made/b.txt", 'r+');
    fseek($file, 4);
    fwrite($file, 'TWO!');
    ftruncate($file, 7);
    $results = [stream_get_contents($file, null, 0), fstat($file)['size'], scandir("$folder/made")];
    return [...$results, @fopen("$folder/made/b.txt", 'x'), unlink("$folder/made/b.txt"), rmdir("$folder/made")];
}
