<?php
// Backtracking on a by-reference grid, and n-queens, untyped.
function fits(&$grid, $row, $col, $digit)
{
    for ($i = 0; $i < 9; $i++) {
        if ($grid[$row][$i] == $digit || $grid[$i][$col] == $digit) {
            return false;
        }
    }
    $top = $row - ($row % 3);
    $left = $col - ($col % 3);
    for ($r = 0; $r < 3; $r++) {
        for ($c = 0; $c < 3; $c++) {
            if ($grid[$top + $r][$left + $c] == $digit) {
                return false;
            }
        }
    }
    return true;
}
function solve(&$grid, &$steps)
{
    for ($row = 0; $row < 9; $row++) {
        for ($col = 0; $col < 9; $col++) {
            if ($grid[$row][$col] != 0) {
                continue;
            }
            for ($digit = 1; $digit <= 9; $digit++) {
                if (!fits($grid, $row, $col, $digit)) {
                    continue;
                }
                $grid[$row][$col] = $digit;
                $steps++;
                if (solve($grid, $steps)) {
                    return true;
                }
                $grid[$row][$col] = 0;
            }
            return false;
        }
    }
    return true;
}
function queens($n, $row, $placed)
{
    if ($row == $n) {
        return 1;
    }
    $found = 0;
    for ($col = 0; $col < $n; $col++) {
        foreach ($placed as $r => $c) {
            if ($c == $col || abs($c - $col) == $row - $r) {
                continue 2;
            }
        }
        $found += queens($n, $row + 1, [...$placed, $col]);
    }
    return $found;
}
$puzzle = '800000000003600000070090200050007000000045700000100030001000068008500010090000400';
for ($round = 0; $round < 4 * (int) ($argv[1] ?? 1); $round++) {
    $grid = array_chunk(array_map('intval', str_split($puzzle)), 9);
    $steps = 0;
    solve($grid, $steps);
    echo implode('', $grid[$round % 9]), " $steps ", queens(9, 0, []), "\n";
}
