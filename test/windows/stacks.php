<?php
require __DIR__ . '/check.inc';

function depth(int $left, float $kept): float
{
    return $left === 0 ? Fiber::suspend($kept) : depth($left - 1, $kept + 0.5) + $kept / 1000;
}

// Stacks grow, and are used again.
for ($round = 1; $round <= 3; $round++) {
    $fibers = array_map(fn (): Fiber => new Fiber(depth(...)), range(1, 20));
    $total = array_sum(array_map(fn (Fiber $fiber): float => $fiber->start(500 * $round, 0.25), $fibers));
    foreach ($fibers as $fiber) {
        $fiber->resume(1.0);
        $total += $fiber->getReturn();
    }
    echo round($total, 3), "\n";
}

function count_down(int $left): int
{
    return $left === 0 ? 0 : 1 + count_down($left - 1);
}
echo count_down(200_000), "\n";

$start = hrtime(true);
usleep(20_000);
check('sleep', hrtime(true) - $start >= 19_000_000 && abs(microtime(true) - time()) < 2, true);
check('random', random_bytes(16) !== random_bytes(16), true);
for ($line = 0; $line < 40; $line++) {
    echo $line, ' ';
}

ini_set('display_errors', '0');
register_shutdown_function(function (): void {
    echo "\n", error_get_last()['message'], "\n";
});
set_time_limit(1);
while (true) {
}
