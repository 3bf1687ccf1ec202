<?php
// An inverted index with ranking, anagram groups and edit distances.
function words(int $count): array
{
    $syllables = ['ka', 'lo', 'mi', 'ren', 'sto', 'vu', 'an', 'the', 'qui', 'ber', 'do', 'ne'];
    $words = [];
    for ($i = 0; $i < $count; $i++) {
        $word = '';
        for ($n = mt_rand(1, 4); $n > 0; $n--) {
            $word .= $syllables[mt_rand(0, count($syllables) - 1)];
        }
        $words[] = mt_rand(0, 9) === 0 ? ucfirst($word) . ',' : $word;
    }
    return $words;
}
function distance(string $a, string $b): int
{
    $previous = range(0, strlen($b));
    for ($i = 1; $i <= strlen($a); $i++) {
        $current = [$i];
        for ($j = 1; $j <= strlen($b); $j++) {
            $current[$j] = min(
                $previous[$j] + 1,
                $current[$j - 1] + 1,
                $previous[$j - 1] + ($a[$i - 1] === $b[$j - 1] ? 0 : 1),
            );
        }
        $previous = $current;
    }
    return $previous[strlen($b)];
}
mt_srand(11);
for ($round = 0; $round < (int) ($argv[1] ?? 1); $round++) {
    $index = [];
    for ($id = 0; $id < 3000; $id++) {
        foreach (explode(' ', implode(' ', words(150))) as $word) {
            $word = strtolower(trim($word, ',.'));
            $index[$word][$id] = ($index[$word][$id] ?? 0) + 1;
        }
    }
    $scores = [];
    foreach (words(600) as $term) {
        $postings = $index[$term] ?? [];
        foreach ($postings as $id => $frequency) {
            $scores[$id] = ($scores[$id] ?? 0) + $frequency * log(3000 / count($postings));
        }
    }
    arsort($scores);
    $groups = [];
    foreach (array_keys($index) as $word) {
        $letters = str_split($word);
        sort($letters);
        $groups[implode($letters)][] = $word;
    }
    $near = 0;
    foreach (['kalomi', 'stoberne', 'thequivu'] as $typed) {
        foreach ($index as $word => $_) {
            if (distance($typed, $word) <= 2) {
                $near++;
            }
        }
    }
    echo count($index), ' ', array_key_first($scores), ' ', count($groups), " $near\n";
}
