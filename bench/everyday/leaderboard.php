<?php
// Decoded JSON objects ranked with usort, with markdown-like text.
mt_srand(8);
$players = [];
for ($i = 0; $i < 3000; $i++) {
    $players[] = [
        'name' => "player_$i",
        'team' => 'team ' . mt_rand(1, 40),
        'wins' => mt_rand(0, 30),
        'scores' => array_map(fn() => mt_rand(0, 100), range(1, 8)),
    ];
}
$json = json_encode($players);
function title($text)
{
    return implode(' ', array_map('ucfirst', explode('_', $text)));
}
for ($round = 0; $round < 25 * (int) ($argv[1] ?? 1); $round++) {
    $list = json_decode($json);
    $teams = [];
    foreach ($list as $player) {
        $player->average = array_sum($player->scores) / count($player->scores);
        $player->best = max($player->scores);
        $teams[$player->team][] = $player;
    }
    usort($list, fn($a, $b) => [$b->wins, $b->average, $a->name] <=> [$a->wins, $a->average, $b->name]);
    $strength = array_map(
        fn($members) => array_reduce($members, fn($sum, $p) => $sum + $p->wins * $p->best, 0),
        $teams,
    );
    arsort($strength);
    $lines = [];
    foreach ($list as $rank => $player) {
        $lines[] =
            '| ' .
            ($rank + 1) .
            ' | ' .
            title($player->name) .
            " | {$player->wins} | " .
            round($player->average, 1) .
            ' |';
    }
    $digest = crc32(implode("\n", $lines) . key($strength));
}
echo $digest, "\n";
