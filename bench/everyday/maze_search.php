<?php
declare(strict_types=1);
// A* and breadth-first search on a grid of strings, and a union-find.
final class DisjointSets
{
    private array $parent;
    private array $size;
    public function __construct(int $n)
    {
        $this->parent = range(0, $n - 1);
        $this->size = array_fill(0, $n, 1);
    }
    public function find(int $x): int
    {
        while ($this->parent[$x] !== $x) {
            $this->parent[$x] = $this->parent[$this->parent[$x]];
            $x = $this->parent[$x];
        }
        return $x;
    }
    public function union(int $a, int $b): bool
    {
        [$a, $b] = [$this->find($a), $this->find($b)];
        if ($a === $b) {
            return false;
        }
        if ($this->size[$a] < $this->size[$b]) {
            [$a, $b] = [$b, $a];
        }
        $this->parent[$b] = $a;
        $this->size[$a] += $this->size[$b];
        return true;
    }
}
const MOVES = [[0, 1], [1, 0], [0, -1], [-1, 0]];
function maze(int $n): array
{
    $rows = array_fill(0, 2 * $n + 1, str_repeat('#', 2 * $n + 1));
    $walls = [];
    for ($y = 0; $y < $n; $y++) {
        for ($x = 0; $x < $n; $x++) {
            $rows[2 * $y + 1][2 * $x + 1] = '.';
            if ($x + 1 < $n) {
                $walls[] = [$x, $y, 1, 0];
            }
            if ($y + 1 < $n) {
                $walls[] = [$x, $y, 0, 1];
            }
        }
    }
    shuffle($walls);
    $sets = new DisjointSets($n * $n);
    foreach ($walls as [$x, $y, $dx, $dy]) {
        if ($sets->union($y * $n + $x, ($y + $dy) * $n + $x + $dx) || mt_rand(0, 9) === 0) {
            $rows[2 * $y + 1 + $dy][2 * $x + 1 + $dx] = '.';
        }
    }
    return $rows;
}
function breadth(array $rows): int
{
    $queue = new SplQueue();
    $queue->enqueue([1, 1]);
    $distance = [1 => [1 => 0]];
    while (!$queue->isEmpty()) {
        [$x, $y] = $queue->dequeue();
        foreach (MOVES as [$dx, $dy]) {
            $nx = $x + $dx;
            $ny = $y + $dy;
            if ($rows[$ny][$nx] === '#' || isset($distance[$ny][$nx])) {
                continue;
            }
            $distance[$ny][$nx] = $distance[$y][$x] + 1;
            $queue->enqueue([$nx, $ny]);
        }
    }
    return $distance[count($rows) - 2][count($rows) - 2];
}
function star(array $rows): int
{
    $goal = count($rows) - 2;
    $open = new SplMinHeap();
    $open->insert([0, 0, 1, 1]);
    $best = [];
    while ($open->count()) {
        [, $cost, $x, $y] = $open->extract();
        if ($x === $goal && $y === $goal) {
            return $cost;
        }
        foreach (MOVES as [$dx, $dy]) {
            $nx = $x + $dx;
            $ny = $y + $dy;
            $key = $ny * 1000 + $nx;
            if ($rows[$ny][$nx] === '#' || $cost + 1 >= ($best[$key] ?? PHP_INT_MAX)) {
                continue;
            }
            $best[$key] = $cost + 1;
            $open->insert([$cost + 1 + abs($goal - $nx) + abs($goal - $ny), $cost + 1, $nx, $ny]);
        }
    }
    return -1;
}
mt_srand(4);
for ($round = 0; $round < 10 * (int) ($argv[1] ?? 1); $round++) {
    $rows = maze(100);
    echo breadth($rows), ' ', star($rows), "\n";
}
