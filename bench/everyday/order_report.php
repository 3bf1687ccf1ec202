<?php
// Rows as associative arrays through a fluent collection, and CSV out.
final class Collection implements IteratorAggregate, Countable
{
    public function __construct(private array $items = []) {}
    public function map(callable $f): static
    {
        return new static(array_map($f, $this->items));
    }
    public function filter(callable $f): static
    {
        return new static(array_values(array_filter($this->items, $f)));
    }
    public function groupBy(callable $f): static
    {
        $groups = [];
        foreach ($this->items as $item) {
            $groups[$f($item)][] = $item;
        }
        return new static(array_map(fn($g) => new static($g), $groups));
    }
    public function sum(string $field): int|float
    {
        return array_sum(array_column($this->items, $field));
    }
    public function sortBy(callable $f): static
    {
        $items = $this->items;
        usort($items, fn($a, $b) => $f($a) <=> $f($b));
        return new static($items);
    }
    public function take(int $n): static
    {
        return new static(array_slice($this->items, 0, $n));
    }
    public function reduce(callable $f, mixed $start): mixed
    {
        return array_reduce($this->items, $f, $start);
    }
    public function getIterator(): Iterator
    {
        return new ArrayIterator($this->items);
    }
    public function count(): int
    {
        return count($this->items);
    }
}
mt_srand(3);
$regions = ['north', 'south', 'east', 'west'];
$rows = [];
for ($i = 0; $i < 20000; $i++) {
    $rows[] = [
        'id' => $i,
        'customer' => 'C' . str_pad((string) mt_rand(1, 900), 4, '0', STR_PAD_LEFT),
        'region' => $regions[mt_rand(0, 3)],
        'quantity' => mt_rand(1, 9),
        'price' => mt_rand(100, 9999) / 100,
        'status' => mt_rand(0, 9) ? 'paid' : 'void',
    ];
}
$digest = 0;
for ($round = 0; $round < 25 * (int) ($argv[1] ?? 1); $round++) {
    $paid = (new Collection($rows))
        ->filter(fn($row) => $row['status'] === 'paid' && $row['quantity'] > $round % 3)
        ->map(fn($row) => $row + ['total' => round($row['quantity'] * $row['price'], 2)]);
    $out = '';
    foreach ($paid->groupBy(fn($row) => $row['customer']) as $customer => $orders) {
        $best = $orders
            ->sortBy(fn($row) => -$row['total'])
            ->take(3)
            ->reduce(fn($ids, $row) => [...$ids, $row['id']], []);
        $out .=
            implode(',', [
                $customer,
                count($orders),
                number_format($orders->sum('total'), 2, '.', ''),
                implode('|', $best),
            ]) . "\n";
    }
    $digest = crc32($digest . $out);
}
echo $digest, "\n";
