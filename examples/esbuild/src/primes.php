<?php

#[Native\Export]
function countPrimes(int $limit): int
{
    $isComposite = array_fill(0, $limit, false);
    $count = 0;
    for ($number = 2; $number < $limit; $number++) {
        if ($isComposite[$number]) {
            continue;
        }
        $count++;
        for ($multiple = $number * $number; $multiple < $limit; $multiple += $number) {
            $isComposite[$multiple] = true;
        }
    }
    return $count;
}
