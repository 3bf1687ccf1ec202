<?php
// Conway's life and a flood fill on nested arrays, untyped, in a class.
class Board
{
    private $cells = [];
    private $width;
    private $height;
    public function __construct($width, $height, $seed)
    {
        $this->width = $width;
        $this->height = $height;
        for ($y = 0; $y < $height; $y++) {
            for ($x = 0; $x < $width; $x++) {
                $seed = ($seed * 1103515245 + 12345) % 2147483648;
                $this->cells[$y][$x] = ($seed >> 16) % 3 == 0;
            }
        }
    }
    private function neighbours($x, $y)
    {
        $count = 0;
        foreach ([-1, 0, 1] as $dy) {
            foreach ([-1, 0, 1] as $dx) {
                if ($dx == 0 && $dy == 0) {
                    continue;
                }
                if (
                    $this->cells[($y + $dy + $this->height) % $this->height][($x + $dx + $this->width) % $this->width]
                ) {
                    $count++;
                }
            }
        }
        return $count;
    }
    public function step()
    {
        $next = [];
        for ($y = 0; $y < $this->height; $y++) {
            $row = [];
            for ($x = 0; $x < $this->width; $x++) {
                $n = $this->neighbours($x, $y);
                $row[] = $n == 3 || ($n == 2 && $this->cells[$y][$x]);
            }
            $next[] = $row;
        }
        $this->cells = $next;
    }
    public function islands()
    {
        $seen = [];
        $islands = 0;
        foreach ($this->cells as $y => $row) {
            foreach ($row as $x => $alive) {
                if (!$alive || isset($seen["$x,$y"])) {
                    continue;
                }
                $islands++;
                $stack = [[$x, $y]];
                while ($stack) {
                    [$cx, $cy] = array_pop($stack);
                    if (isset($seen["$cx,$cy"]) || empty($this->cells[$cy][$cx])) {
                        continue;
                    }
                    $seen["$cx,$cy"] = true;
                    foreach ([[1, 0], [-1, 0], [0, 1], [0, -1]] as [$dx, $dy]) {
                        $stack[] = [$cx + $dx, $cy + $dy];
                    }
                }
            }
        }
        return $islands;
    }
}
$board = new Board(120, 90, 7);
for ($generation = 1; $generation <= 120 * (int) ($argv[1] ?? 1); $generation++) {
    $board->step();
    if ($generation % 2 == 0) {
        $islands = $board->islands();
    }
    if ($generation % 40 == 0) {
        echo "generation $generation: $islands islands\n";
    }
}
