<?php

// Counting in letters and digits, and shuffling.

#[Internal]
function __require_alphanumeric(string $string): void
{
    if ($string === '') {
        throw new ValueError(__argument(1, 'must not be empty'));
    }
    if (!ctype_alnum($string)) {
        throw new ValueError(__argument(1, 'must be composed only of alphanumeric ASCII characters'));
    }
}

function str_increment(string $string): string
{
    __require_alphanumeric($string);
    $kept = rtrim($string, 'zZ9');
    $carried = strtr(substr($string, strlen($kept)), 'zZ9', 'aA0');
    if ($kept === '') {
        return strtr($carried[0], '0', '1') . $carried;
    }
    return substr($kept, 0, -1) . chr(ord($kept[-1]) + 1) . $carried;
}

function str_decrement(string $string): string
{
    __require_alphanumeric($string);
    $kept = rtrim($string, 'aA0');
    if ($string[0] === '0' || ($kept === '' && strlen($string) === 1)) {
        throw new ValueError(__argument(1, "\"$string\" is out of decrement range"));
    }
    $borrowed = strtr(substr($string, strlen($kept)), 'aA0', 'zZ9');
    if ($kept === '') {
        return substr($borrowed, 1);
    }
    if ($kept === '1' && $borrowed !== '') {
        return $borrowed;
    }
    return substr($kept, 0, -1) . chr(ord($kept[-1]) - 1) . $borrowed;
}

function str_shuffle(string $string): string
{
    $bytes = str_split($string);
    shuffle($bytes);
    return implode($bytes);
}
