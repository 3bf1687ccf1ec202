<?php
// The filters that come with PHP. One that needs whole units keeps the incomplete end of its input in `held`.

#[Internal]
function __is_builtin_filter(string $name, mixed $params): bool
{
    if (str_starts_with($name, 'bzip2.')) {
        throw new Error(__builtin_name() . "(): The filter $name is not supported by php-native");
    }
    if (str_starts_with($name, 'convert.iconv.')) {
        [$from, $to] = __filter_encodings($name);
        return $to !== '' && __iconv_quietly($from, $to, '') !== false;
    }
    if (str_starts_with($name, 'convert.') && $params !== null && !is_array($params)) {
        return __warn("Stream filter ($name): invalid filter parameter");
    }
    return in_array(
        $name,
        [
            'string.rot13',
            'string.toupper',
            'string.tolower',
            'dechunk',
            'convert.base64-encode',
            'convert.base64-decode',
            'convert.quoted-printable-encode',
            'convert.quoted-printable-decode',
        ],
        true,
    );
}

#[Internal]
function __filter_encodings(string $name): array
{
    $pair = substr($name, strlen('convert.iconv.'));
    $length = strcspn($pair, '/.');
    return [substr($pair, 0, $length), substr($pair, $length + 1)];
}

#[Internal]
function __apply_builtin_filter(array &$state, string $data, bool $isLast): string|false
{
    $data = $state['held'] . $data;
    $name = $state['name'];
    $heldLength = !$isLast && $name === 'convert.base64-encode' ? strlen($data) % 3 : 0;
    $state['held'] = substr($data, strlen($data) - $heldLength);
    $data = substr($data, 0, strlen($data) - $heldLength);
    $output = match ($name) {
        'string.rot13' => str_rot13($data),
        'string.toupper' => strtoupper($data),
        'string.tolower' => strtolower($data),
        'convert.base64-encode' => __break_lines($state, str_split(base64_encode($data), 4), ''),
        'convert.base64-decode' => __decode_base64_part($state, $data),
        'convert.quoted-printable-encode' => __break_lines(
            $state,
            __quoted_printable_units($data, $state['params'] ?? []),
            '=',
        ),
        'convert.quoted-printable-decode' => __decode_quoted_part($state, $data),
        'dechunk' => __dechunk($state, $data),
        default => __convert_encoding_part($state, $data, $isLast),
    };
    return $output === false ? __warn("Stream filter ($name): invalid byte sequence") : $output;
}

/** A byte order mark comes once in a stream, though each part is converted on its own. */
#[Internal]
function __convert_encoding_part(array &$state, string $data, bool $isLast): string|false
{
    [$from, $to] = __filter_encodings($state['name']);
    for ($held = 0; $held < ($isLast ? 1 : 4); $held++) {
        $part = substr($data, 0, strlen($data) - $held);
        $output = __iconv_quietly($from, $to, ($state['input mark'] ?? '') . $part);
        if ($output === false) {
            continue;
        }
        $state['held'] = substr($data, strlen($part));
        if ($part !== '') {
            $isLittleEndian = str_starts_with($part, "\xff\xfe");
            $state['input mark'] ??= $isLittleEndian ? substr($part, 0, __byte_order_mark_length($from)) : '';
        }
        $repeated = $state['output mark length'] ?? 0;
        if ($output !== '') {
            $state['output mark length'] ??= __byte_order_mark_length($to);
        }
        return substr($output, $repeated);
    }
    return false;
}

/** Zero unless a text in the encoding starts with a mark. */
#[Internal]
function __byte_order_mark_length(string $encoding): int
{
    return 2 * strlen(iconv('UTF-8', $encoding, 'a')) - strlen(iconv('UTF-8', $encoding, 'aa'));
}

#[Internal]
function __line_break_of(array $params): string
{
    return (string) ($params['line-break-chars'] ?? (($params['line-length'] ?? 0) >= 4 ? "\r\n" : ''));
}

#[Internal]
function __quoted_printable_units(string $data, array $params): array
{
    $break = empty($params['binary']) && ($params['line-length'] ?? 0) >= 4 ? __line_break_of($params) : '';
    $units = [];
    foreach ($break === '' ? [$data] : explode($break, $data) as $index => $line) {
        if ($index > 0) {
            for ($last = count($units) - 1; in_array($units[$last] ?? '', [' ', "\t"], true); $last--) {
                $units[$last] = sprintf('=%02X', ord($units[$last]));
            }
            $units[] = $break;
        }
        foreach (str_split($line) as $byte) {
            $isPlain =
                ($byte > ' ' && $byte <= '~' && $byte !== '=') ||
                (empty($params['binary']) && ($byte === ' ' || $byte === "\t"));
            $units[] = $isPlain ? $byte : sprintf('=%02X', ord($byte));
        }
    }
    return $units;
}

/** Joins units that must not be split, ending each full line with `mark` and a line break. */
#[Internal]
function __break_lines(array &$state, array $units, string $mark): string
{
    $width = (int) ($state['params']['line-length'] ?? 0);
    if ($width < 4) {
        return implode('', $units);
    }
    $break = __line_break_of($state['params']);
    $text = '';
    foreach ($units as $unit) {
        if ($unit !== $break && $state['column'] + strlen($unit . $mark) > $width) {
            $text .= $mark . $break;
            $state['column'] = 0;
        }
        $text .= $unit;
        $state['column'] = $unit === $break ? 0 : $state['column'] + strlen($unit);
    }
    return $text;
}

/** Bytes outside the alphabet are skipped. `given` is how many bytes the held digits have already given. */
#[Internal]
function __decode_base64_part(array &$state, string $data): string|false
{
    static $others = count_chars('ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=', 4);
    $data = str_replace(' ', '', strtr($data, $others, str_repeat(' ', strlen($others))));
    $digits = rtrim($data, '=');
    $left = strlen($digits) % 4;
    if (str_contains($digits, '=') || ($digits !== $data && $left < 2)) {
        return false;
    }
    $output = substr(base64_decode($digits), $state['given'] ?? 0);
    [$state['held'], $state['given']] = [substr($data, strlen($digits) - $left, $left + 1), max($left - 1, 0)];
    return $output;
}

#[Internal]
function __decode_quoted_part(array &$state, string $data): string|false
{
    $pieces = explode('=', $data);
    $output = array_shift($pieces);
    foreach ($pieces as $index => $piece) {
        $digits = strspn($piece, '0123456789abcdefABCDEF', 0, 2);
        $break = str_starts_with($piece, "\r\n") ? 2 : strspn($piece, "\r\n", 0, 1);
        if ($digits === 2) {
            $output .= hex2bin(substr($piece, 0, 2)) . substr($piece, 2);
        } elseif (!isset($pieces[$index + 1]) && ($digits === strlen($piece) || $piece === "\r")) {
            $state['held'] = "=$piece";
        } elseif ($break > 0) {
            $output .= substr($piece, $break);
        } else {
            return false;
        }
    }
    return $output;
}

/** `left` is what is left of the current chunk. From where the input proves not to be chunked, it passes as it is. */
#[Internal]
function __dechunk(array &$state, string $data): string
{
    [$output, $phase, $left] = ['', $state['phase'] ?? 'start', $state['left'] ?? 0];
    for ($at = 0; $at < strlen($data) && $phase !== 'end' && $phase !== 'plain';) {
        $byte = $data[$at];
        if ($phase === 'start' || $phase === 'size') {
            $isDigit = ctype_xdigit($byte);
            $left = $isDigit ? $left << 4 | hexdec($data[$at++]) : $left;
            $phase = $isDigit ? 'size' : ($phase === 'size' ? 'extension' : 'plain');
        } elseif ($phase === 'extension') {
            $at += strcspn($data, "\r\n", $at);
            $phase = $at < strlen($data) ? 'before body' : $phase;
            $at += strspn($data, "\r", $at, 1);
        } elseif ($phase === 'body') {
            $output .= $part = substr($data, $at, $left < 0 ? null : $left);
            $at += strlen($part);
            $left -= strlen($part);
            $phase = $left === 0 ? 'after body' : $phase;
        } elseif ($phase === 'after body') {
            $at += (int) ($byte === "\r");
            $phase = 'before start';
        } elseif ($byte === "\n") {
            $at++;
            $phase = $phase === 'before start' ? 'start' : ($left === 0 ? 'end' : 'body');
        } else {
            $phase = 'plain';
        }
    }
    [$state['phase'], $state['left']] = [$phase, $left];
    return $phase === 'plain' ? $output . substr($data, $at) : $output;
}
