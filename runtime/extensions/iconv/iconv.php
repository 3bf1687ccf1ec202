<?php

// Converting between encodings, and refusing malformed text.

#[Native, Leaf]
function iconv(string $from_encoding, string $to_encoding, string $string): string|false {}

/** Unlike `@iconv()`, it does not reach the program's error handler. */
#[Internal, Native, Leaf('quiet')]
function __iconv_quietly(string $from, string $to, string $string): string|false {}

const ICONV_IMPL = 'php-native';
const ICONV_VERSION = PHP_VERSION;

#[Internal]
function __iconv_decode(string $bytes, ?string $encoding): string|false
{
    return iconv($encoding ?? 'UTF-8', 'UTF-8', $bytes);
}

function iconv_strlen(string $string, ?string $encoding = null): int|false
{
    $text = __iconv_decode($string, $encoding);
    return $text === false ? false : mb_strlen($text, 'UTF-8');
}

function iconv_substr(string $string, int $offset, ?int $length = null, ?string $encoding = null): string|false
{
    $text = __iconv_decode($string, $encoding);
    return $text === false ? false : iconv('UTF-8', $encoding ?? 'UTF-8', mb_substr($text, $offset, $length, 'UTF-8'));
}

function iconv_strpos(string $haystack, string $needle, int $offset = 0, ?string $encoding = null): int|false
{
    if (
        ($text = __iconv_decode($haystack, $encoding)) === false ||
        ($sought = __iconv_decode($needle, $encoding)) === false
    ) {
        return false;
    }
    return $sought === '' ? false : mb_strpos($text, $sought, $offset, 'UTF-8');
}

function iconv_strrpos(string $haystack, string $needle, ?string $encoding = null): int|false
{
    if ($needle === '' || ($text = __iconv_decode($haystack, $encoding)) === false) {
        return false;
    }
    $sought = __iconv_decode($needle, $encoding);
    return $sought === false ? false : mb_strrpos($text, $sought, 0, 'UTF-8');
}

function iconv_get_encoding(string $type = 'all'): array|string|false
{
    $encodings = array_fill_keys(['input_encoding', 'output_encoding', 'internal_encoding'], 'UTF-8');
    return strcasecmp($type, 'all') === 0 ? $encodings : $encodings[strtolower($type)] ?? false;
}
