<?php
// Whole fields of mail headers.

const ICONV_MIME_DECODE_STRICT = 1;
const ICONV_MIME_DECODE_CONTINUE_ON_ERROR = 2;

function iconv_mime_encode(string $field_name, string $field_value, array $options = []): string|false
{
    $scheme = strtoupper(((string) ($options['scheme'] ?? ''))[0] ?? '') === 'Q' ? 'Q' : 'B';
    $charset = ($options['output-charset'] ?? '') ?: 'UTF-8';
    $lineLength = (int) ($options['line-length'] ?? 76);
    $newline = (string) ($options['line-break-chars'] ?? "\r\n");
    $opening = "=?$charset?$scheme?";
    if (strlen($field_name) + 2 >= $lineLength || strlen($charset) + 12 >= $lineLength) {
        return __warn('Buffer length exceeded');
    }
    $text = iconv(($options['input-charset'] ?? '') ?: 'UTF-8', 'UTF-8', $field_value);
    if ($text === false || iconv('UTF-8', $charset, $text) === false) {
        return false;
    }
    $characters = mb_str_split($text, 1, 'UTF-8');
    $field = "$field_name: ";
    $room = $lineLength - strlen($field);
    $at = 0;
    do {
        if ($room < strlen($opening) + ($scheme === 'B' ? 9 : 8) + strlen($newline)) {
            $field .= "$newline ";
            $room = $lineLength - 1;
        }
        $room -= strlen($opening) + 2;
        [$count, $payload] = __encoded_word(array_slice($characters, $at, max($room, 0)), $charset, $scheme, $room);
        if ($count === 0 && $at < count($characters)) {
            return __warn('Buffer length exceeded');
        }
        $field .= "$opening$payload?=";
        $room -= strlen($payload);
        $at += $count;
    } while ($at < count($characters));
    return $field;
}

/** How many of the characters PHP puts in a word of `room` columns, and their encoded form. */
#[Internal]
function __encoded_word(array $characters, string $charset, string $scheme, int $room): array
{
    for ($size = $scheme === 'B' ? intdiv($room, 4) * 3 - 4 : $room + 2;;) {
        $bytes = '';
        for ($count = 0; $count < count($characters); $count++) {
            $longer = iconv('UTF-8', $charset, implode(array_slice($characters, 0, $count + 1)));
            if (strlen($longer) > $size) {
                break;
            }
            $bytes = $longer;
        }
        $payload = $scheme === 'B' ? base64_encode($bytes) : __q_encode($bytes, '/[\0- =?_\x7f-\xff]/');
        if (strlen($payload) <= $room || $count === 0) {
            return [$count, $payload];
        }
        $size -= intdiv(strlen($payload) - $room + 2, 3);
    }
}

function iconv_mime_decode(string $string, int $mode = 0, ?string $encoding = null): string|false
{
    $word = '=\?([^?]*)\?([BQ])\?([^?]*)\?=';
    // In strict mode, an encoded word stands between spaces.
    $piece = $mode & ICONV_MIME_DECODE_STRICT ? "$word(?!\\S)|[^ \\t\\r\\n]+|\\r" : "$word|=\\??|[^= \\t\\r\\n]+|\\r";
    $line = preg_replace('/\r?\n(?![ \t]).*/s', '', $string);
    preg_match_all("/((?:[ \\t]|\\r?\\n)*+)($piece)/i", $line, $pieces, PREG_SET_ORDER);
    $isLenient = ($mode & ICONV_MIME_DECODE_CONTINUE_ON_ERROR) !== 0;
    $encoding ??= 'UTF-8';
    $result = '';
    $followsWord = false;
    foreach ($pieces as $index => $parts) {
        [, $gap, $text] = $parts;
        $isWord = isset($parts[4]);
        $isFolded = str_contains($gap, "\n");
        $gap = $followsWord && ($isWord || $isFolded) ? '' : ($isFolded ? ' ' : $gap);
        if (!$isLenient && ($text === '=?' || ($text === '=' && !isset($pieces[$index + 1])))) {
            return __warn('Malformed string');
        }
        $decoded = false;
        if ($isWord) {
            [$charset, $bytes] = [explode('*', $parts[3])[0], __word_bytes($parts[4], $parts[5])];
            $decoded = $isLenient ? __iconv_quietly($charset, $encoding, $bytes) : iconv($charset, $encoding, $bytes);
        }
        if ($decoded === false && ($isLenient || !$isWord)) {
            $decoded = iconv('ASCII', $mode === 0 ? $encoding : "$encoding//IGNORE", $text);
        }
        if ($decoded === false) {
            return false;
        }
        $result .= iconv('ASCII', $encoding, $gap) . $decoded;
        $followsWord = $isWord;
    }
    return $result;
}

function iconv_mime_decode_headers(string $headers, int $mode = 0, ?string $encoding = null): array|false
{
    $fields = [];
    foreach (preg_split('/\r?\n(?![ \t])/', $headers) as $line) {
        $field = iconv_mime_decode($line, $mode, $encoding);
        if ($field === false) {
            return false;
        }
        if ($field === '') {
            break;
        }
        if (str_contains($field, ':')) {
            [$name, $value] = explode(':', $field, 2);
            $fields[$name][] = ltrim($value, " \t");
        }
    }
    return array_map(fn (array $values): array|string => count($values) === 1 ? $values[0] : $values, $fields);
}
