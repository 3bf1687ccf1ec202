<?php
// getopt(). Parsing stops at the first word that is no option, and options that were not asked for are skipped.

#[Internal, Native('argument_array'), Pure]
function __command_line(): array {}

function getopt(string $short_options, array $long_options = [], &$rest_index = null): array|false
{
    $rest_index = 1;
    $words = __command_line();
    // By name, the number of colons: 1 if a value is required, 2 if it is optional.
    [$short, $long, $found] = [[], [], []];
    for ($at = 0; $at < strlen($short_options); $at += 1 + $colons) {
        $colons = strspn($short_options, ':', $at + 1, 2);
        $short[$short_options[$at]] ??= $colons;
    }
    foreach ($long_options as $option) {
        $long[rtrim((string) $option, ':')] ??= strspn(strrev((string) $option), ':', 0, 2);
    }
    for ($next = 1; isset($words[$next][1]) && $words[$next][0] === '-'; ) {
        $word = $words[$next++];
        if ($word === '--') {
            break;
        }
        if ($word[1] === '-') {
            [$name, $value] = explode('=', substr($word, 2), 2) + [1 => null];
            $colons = $long[$name] ?? -1;
            if ($colons === 1) {
                $value ??= $words[$next++] ?? null;
            }
            if ($colons >= 0 && ($colons !== 1 || $value !== null)) {
                $found[$name][] = $colons > 0 ? $value ?? false : false;
            }
            continue;
        }
        for ($at = 1; $at < strlen($word); $at++) {
            $colons = $short[$word[$at]] ?? -1;
            if ($colons === 0) {
                $found[$word[$at]][] = false;
            }
            if ($colons <= 0) {
                continue;
            }
            $rest = substr($word, $at + 1);
            $value =
                $rest !== ''
                    ? substr($rest, (int) ($rest[0] === '='))
                    : ($colons === 1
                        ? $words[$next++] ?? null
                        : false);
            if ($value !== null) {
                $found[$word[$at]][] = $value;
            }
            break;
        }
    }
    $rest_index = min($next, max(count($words), 1));
    foreach ($found as $name => $values) {
        if (count($values) === 1) {
            $found[$name] = $values[0];
        }
    }
    return $found;
}
