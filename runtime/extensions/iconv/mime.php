<?php
// Whole fields of mail headers.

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
