<?php
// Classic kernels on plain arrays: products of matrices, merge sort, quicksort by reference, a diff table and big numbers.
function multiply(array $a, array $b): array
{
    $n = count($a);
    $c = array_fill(0, $n, array_fill(0, $n, 0.0));
    for ($i = 0; $i < $n; $i++) {
        for ($j = 0; $j < $n; $j++) {
            for ($k = 0; $k < $n; $k++) {
                $c[$i][$j] += $a[$i][$k] * $b[$k][$j];
            }
        }
    }
    return $c;
}
function mergeSort(array $items): array
{
    if (count($items) < 2) {
        return $items;
    }
    $middle = intdiv(count($items), 2);
    $left = mergeSort(array_slice($items, 0, $middle));
    $right = mergeSort(array_slice($items, $middle));
    $merged = [];
    $i = $j = 0;
    while ($i < count($left) && $j < count($right)) {
        $merged[] = $left[$i] <= $right[$j] ? $left[$i++] : $right[$j++];
    }
    return array_merge($merged, array_slice($left, $i), array_slice($right, $j));
}
function quickSort(array &$items, int $low, int $high): void
{
    if ($low >= $high) {
        return;
    }
    $pivot = $items[($low + $high) >> 1];
    $i = $low;
    $j = $high;
    while ($i <= $j) {
        while ($items[$i] < $pivot) {
            $i++;
        }
        while ($items[$j] > $pivot) {
            $j--;
        }
        if ($i <= $j) {
            [$items[$i], $items[$j]] = [$items[$j], $items[$i]];
            $i++;
            $j--;
        }
    }
    quickSort($items, $low, $j);
    quickSort($items, $i, $high);
}
function common(array $a, array $b): int
{
    $table = [];
    for ($i = 0; $i <= count($a); $i++) {
        for ($j = 0; $j <= count($b); $j++) {
            $table[$i][$j] =
                $i === 0 || $j === 0
                    ? 0
                    : ($a[$i - 1] === $b[$j - 1]
                        ? $table[$i - 1][$j - 1] + 1
                        : max($table[$i - 1][$j], $table[$i][$j - 1]));
        }
    }
    return $table[count($a)][count($b)];
}
function factorial(int $n): array
{
    $digits = [1];
    for ($k = 2; $k <= $n; $k++) {
        $carry = 0;
        foreach ($digits as $i => $digit) {
            $product = $digit * $k + $carry;
            $digits[$i] = $product % 1000000;
            $carry = intdiv($product, 1000000);
        }
        while ($carry > 0) {
            $digits[] = $carry % 1000000;
            $carry = intdiv($carry, 1000000);
        }
    }
    return $digits;
}
mt_srand(1);
for ($round = 0; $round < 2 * (int) ($argv[1] ?? 1); $round++) {
    $m = [];
    for ($i = 0; $i < 150; $i++) {
        for ($j = 0; $j < 150; $j++) {
            $m[$i][$j] = mt_rand() / mt_getrandmax();
        }
    }
    $numbers = array_map(fn() => mt_rand(0, 999999), range(1, 100000));
    $sorted = mergeSort($numbers);
    $lines = array_map(fn($n) => 'line ' . $n % 30, array_slice($numbers, 0, 1600));
    quickSort($numbers, 0, count($numbers) - 1);
    printf(
        "%.4f %s %d %d\n",
        multiply($m, $m)[7][9],
        var_export($sorted === $numbers, true),
        common(...array_chunk($lines, 800)),
        array_sum(factorial(2500)),
    );
}
