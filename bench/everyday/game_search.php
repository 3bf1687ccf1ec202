<?php
// Connect four by negamax, permutations by generator, and a sieve on SplFixedArray.
class Game
{
    const WIDTH = 7,
        HEIGHT = 6;
    private const LINES = [[1, 0], [0, 1], [1, 1], [1, -1]];
    private $board;
    private $heights;
    public static $nodes = 0;
    public function __construct()
    {
        $this->board = array_fill(0, self::WIDTH, array_fill(0, self::HEIGHT, null));
        $this->heights = array_fill(0, self::WIDTH, 0);
    }
    private function run($x, $y, $dx, $dy, $player)
    {
        $n = 0;
        while (($this->board[($x += $dx)][($y += $dy)] ?? null) === $player) {
            $n++;
        }
        return $n;
    }
    public function search($player, $depth, $alpha, $beta)
    {
        self::$nodes++;
        if ($depth === 0) {
            return 0;
        }
        foreach ([3, 2, 4, 1, 5, 0, 6] as $x) {
            $y = $this->heights[$x];
            if ($y >= self::HEIGHT) {
                continue;
            }
            $longest = 0;
            foreach (self::LINES as [$dx, $dy]) {
                $longest = max(
                    $longest,
                    1 + $this->run($x, $y, $dx, $dy, $player) + $this->run($x, $y, -$dx, -$dy, $player),
                );
            }
            if ($longest >= 4) {
                return 100 + $depth;
            }
            $this->board[$x][$y] = $player;
            $this->heights[$x]++;
            $alpha = max(
                $alpha,
                $longest -
                    $this->search($player === 'X' ? 'O' : 'X', $depth - 1, -$beta + $longest, -$alpha + $longest),
            );
            $this->board[$x][$y] = null;
            $this->heights[$x]--;
            if ($alpha >= $beta) {
                break;
            }
        }
        return $alpha;
    }
}
function permutations(array $items)
{
    if (count($items) <= 1) {
        yield $items;
        return;
    }
    foreach ($items as $i => $item) {
        $rest = $items;
        unset($rest[$i]);
        foreach (permutations(array_values($rest)) as $tail) {
            yield array_merge([$item], $tail);
        }
    }
}
function primes($limit)
{
    $sieve = new SplFixedArray($limit + 1);
    $count = 0;
    for ($i = 2; $i <= $limit; $i++) {
        if ($sieve[$i]) {
            continue;
        }
        $count++;
        for ($j = $i * $i; $j <= $limit; $j += $i) {
            $sieve[$j] = true;
        }
    }
    return $count;
}
for ($round = 0; $round < (int) ($argv[1] ?? 1); $round++) {
    $even = 0;
    foreach (permutations(range(1, 8)) as $order) {
        if ($order[0] < $order[7]) {
            $even++;
        }
    }
    echo (new Game())->search('X', 9, -1000, 1000), ' ', Game::$nodes, " $even ", primes(1000000), "\n";
}
