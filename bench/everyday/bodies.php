<?php
// Particles as associative arrays updated by reference, and a spatial hash.
function step(array &$bodies, float $dt): void
{
    $cells = [];
    foreach ($bodies as $id => $body) {
        $cells[(int) floor($body['x'] / 10) . ':' . (int) floor($body['y'] / 10)][] = $id;
    }
    foreach ($cells as $members) {
        foreach ($members as $a) {
            foreach ($members as $b) {
                if ($a >= $b) {
                    continue;
                }
                $dx = $bodies[$a]['x'] - $bodies[$b]['x'];
                $dy = $bodies[$a]['y'] - $bodies[$b]['y'];
                $force = $dt / (sqrt($dx * $dx + $dy * $dy) + 0.5) ** 3;
                $bodies[$a]['vx'] += $dx * $force;
                $bodies[$a]['vy'] += $dy * $force;
                $bodies[$b]['vx'] -= $dx * $force;
                $bodies[$b]['vy'] -= $dy * $force;
            }
        }
    }
    foreach ($bodies as &$body) {
        $body['x'] += $body['vx'] * $dt;
        $body['y'] += $body['vy'] * $dt;
        if ($body['x'] < 0 || $body['x'] > 100) {
            $body['vx'] = -$body['vx'];
        }
        if ($body['y'] < 0 || $body['y'] > 100) {
            $body['vy'] = -$body['vy'];
        }
    }
}
mt_srand(2);
$bodies = [];
for ($i = 0; $i < 600; $i++) {
    $bodies[] = ['x' => mt_rand(0, 1000) * 0.1, 'y' => mt_rand(0, 1000) * 0.1, 'vx' => 0.0, 'vy' => 0.0];
}
for ($t = 0; $t < 600 * (int) ($argv[1] ?? 1); $t++) {
    step($bodies, 0.01);
}
printf("%.6f\n", array_sum(array_column($bodies, 'x')));
