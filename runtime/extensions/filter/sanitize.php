<?php

// The filters that change a text.

/** FILTER_SANITIZE_STRING, without its deprecation. */
#[Internal]
const __FILTER_STRIP_TAGS = 513;

/** Writes each byte that the pattern matches in the format. */
#[Internal]
function __filter_encode(string $text, string $pattern, string $format): string
{
    return preg_replace_callback($pattern, fn(array $match): string => sprintf($format, ord($match[0])), $text);
}

#[Internal]
function __filter_strip(string $text, int $flags): string
{
    $bytes =
        ($flags & FILTER_FLAG_STRIP_LOW ? '\x00-\x1f' : '') .
        ($flags & FILTER_FLAG_STRIP_HIGH ? '\x7f-\xff' : '') .
        ($flags & FILTER_FLAG_STRIP_BACKTICK ? '`' : '');
    return $bytes === '' ? $text : preg_replace("/[$bytes]/", '', $text);
}

#[Internal]
function __filter_sanitize(string $text, int $filter, int $flags): ?string
{
    $high = $flags & FILTER_FLAG_ENCODE_HIGH ? '\x7f-\xff' : '';
    switch ($filter) {
        case FILTER_SANITIZE_ENCODED:
            return __filter_encode(__filter_strip($text, $flags), '/[^\w.-]/', '%%%02X');
        case FILTER_SANITIZE_SPECIAL_CHARS:
            return __filter_encode(__filter_strip($text, $flags), "/[\\x00-\\x1f'\"<>&$high]/", '&#%d;');
        case FILTER_SANITIZE_FULL_SPECIAL_CHARS:
            return htmlentities($text, $flags & FILTER_FLAG_NO_ENCODE_QUOTES ? ENT_NOQUOTES : ENT_QUOTES, null, false);
        case FILTER_SANITIZE_EMAIL:
            return preg_replace('/[^\w!#$%&\'*+=?^`{|}~@.[\]-]/', '', $text);
        case FILTER_SANITIZE_URL:
            return preg_replace('/[^!-~]/', '', $text);
        case FILTER_SANITIZE_NUMBER_INT:
            return preg_replace('/[^\d+-]/', '', $text);
        case FILTER_SANITIZE_NUMBER_FLOAT:
            $kept =
                ($flags & FILTER_FLAG_ALLOW_FRACTION ? '.' : '') .
                ($flags & FILTER_FLAG_ALLOW_THOUSAND ? ',' : '') .
                ($flags & FILTER_FLAG_ALLOW_SCIENTIFIC ? 'eE' : '');
            return preg_replace("/[^\\d$kept+-]/", '', $text);
        case FILTER_SANITIZE_ADD_SLASHES:
            return addslashes($text);
    }
    $stripsTags = $filter === __FILTER_STRIP_TAGS;
    $bytes =
        $high .
        ($flags & FILTER_FLAG_ENCODE_LOW ? '\x00-\x1f' : '') .
        ($flags & FILTER_FLAG_ENCODE_AMP ? '&' : '') .
        ($stripsTags && !($flags & FILTER_FLAG_NO_ENCODE_QUOTES) ? '\'"' : '');
    $result = __filter_strip($text, $flags);
    $result = $bytes === '' ? $result : __filter_encode($result, "/[$bytes]/", '&#%d;');
    if ($stripsTags) {
        // Here a "<" opens a tag even before white space.
        $text = $result = strip_tags(preg_replace('/<(?=\s)/', '<a', $result));
    }
    return $text === '' && $flags & FILTER_FLAG_EMPTY_STRING_NULL ? null : $result;
}
