<?php

// Turns one input into the arguments of a call.

/** @return array{string, string} Its first line, and the rest. */
function twoParts(string $text): array
{
    return explode("\n", $text, 2) + [1 => ''];
}

/** Keeps widths and repeat counts small, since a huge one asks for gigabytes, under PHP too. */
function modest(string $format): string
{
    for ($position = 0; $position < strlen($format); $position++) {
        $digits = strspn($format, '0123456789', $position);
        if ($digits > 3) {
            $format = substr_replace($format, '', $position, $digits - 3);
        }
    }
    return $format;
}
