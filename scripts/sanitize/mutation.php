<?php

// Damages valid texts, by the seed of mt_rand().

const EDGES = ['0', '-1', '1', '2', '99', '4294967296', '9223372036854775807', '-9223372036854775808', '1e999', "\0", "\xff"];

/** @param list<string> $samples */
function mutate(array $samples): string
{
    $pick = fn(array $items): string => $items[mt_rand(0, count($items) - 1)];
    $text = $pick($samples);
    for ($edits = mt_rand(1, 3); $edits > 0; $edits--) {
        $position = mt_rand(0, strlen($text));
        $donor = $pick($samples);
        $piece = substr($donor, mt_rand(0, strlen($donor) - 1), mt_rand(1, 12));
        $text = match (mt_rand(0, 6)) {
            0 => substr($text, 0, $position),
            1 => substr_replace($text, '', $position, mt_rand(1, 4)),
            2 => substr_replace($text, chr(mt_rand(0, 255)), $position, 1),
            3 => substr_replace($text, $piece[0], $position, 1),
            4 => substr_replace($text, $piece, $position, 0),
            5 => substr_replace($text, $piece, $position, strlen($piece)),
            6 => replaceNumber($text, $position, $pick(EDGES)),
        };
    }
    return $text;
}

function replaceNumber(string $text, int $position, string $replacement): string
{
    $start = $position + strcspn($text, '0123456789', $position);
    return substr_replace($text, $replacement, $start, strspn($text, '0123456789', $start));
}
