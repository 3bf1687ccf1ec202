<?php
// What a machine with 32-bit addresses could get wrong.

function show(mixed ...$values): void
{
    echo implode(' ', array_map(fn ($value) => var_export($value, true), $values)), "\n";
}

function counter(int $step): Closure
{
    return function () use ($step): int {
        static $total = 1 << 40;
        return $total += $step;
    };
}

function steps(array $factors): Generator
{
    $product = 1;
    foreach ($factors as $name => $factor) {
        yield $name => $product *= $factor;
    }
}

final class Node
{
    public function __construct(public ?Node $next, public float $weight = 0.5)
    {
    }
}

$one = $argc;
show(PHP_INT_SIZE, PHP_INT_MAX + $one, -PHP_INT_MAX - $one, $one << 62, intdiv(PHP_INT_MIN, 3 * $one));
foreach ([3037000499, 3037000500, -3037000500, 1 << 31, PHP_INT_MIN, -1, 0] as $number) {
    show($number * $number, $number * 3037000500, $number * -$one, $number * (1 << 32));
}
show(bindec('101'), hexdec('fffffffffffffffff'), (int) '9007199254740993', (float) '1e-320', 0.1 + 0.2, 1e100 / 3);
show(...iterator_to_array(steps(['a' => 1 << 20, 'b' => 1 << 20, 'c' => 1 << 20, 'd' => 1 << 20])));
$next = counter(7);
show($next(), $next());
$far = [1 << 32 => 'far', 0 => 'near', PHP_INT_MAX => 'last'];
show($far[$one << 32], $far[0], isset([1, 2][$one << 32]), 'abc'[$one << 32] ?? 'none', substr('abc', $one << 32));
show(crc32('The quick brown fox'), sprintf('%d %x %.3f %e', PHP_INT_MIN, -1, 2.0005, 1e300));
mt_srand(42);
show(mt_rand(), mt_rand(0, PHP_INT_MAX));

for ($list = null, $count = 0; $count < 20000; $count++) {
    $list = new Node($list);
}
$list = null;
try {
    strlen(...[[]]);
} catch (TypeError $error) {
    echo $error->getMessage(), ' on line ', $error->getLine(), "\n";
}
