<?php

// The filters that judge a text. Each gives null for one that is not valid.

#[Internal]
function __filter_validate(string $text, int $filter, int $flags, array $options): mixed
{
    $trimmed = trim($text, " \t\r\v\n");
    return match ($filter) {
        FILTER_VALIDATE_INT => __filter_in_range(__filter_int($trimmed, $flags), $options),
        FILTER_VALIDATE_FLOAT => __filter_in_range(__filter_float($trimmed, $flags, $options), $options),
        FILTER_VALIDATE_BOOL => match (strtolower($trimmed)) {
            '1', 'true', 'on', 'yes' => true,
            '0', 'false', 'off', 'no', '' => false,
            default => null,
        },
        FILTER_VALIDATE_REGEXP => preg_match(
            $options['regexp'] ?? throw new ValueError(__builtin_name() . '(): "regexp" option is missing'),
            $text,
        )
            ? $text
            : null,
        FILTER_VALIDATE_DOMAIN => __is_domain($text, ($flags & FILTER_FLAG_HOSTNAME) !== 0) ? $text : null,
        FILTER_VALIDATE_URL => __is_url($text, $flags) ? $text : null,
        FILTER_VALIDATE_EMAIL => __is_email($text, $flags) ? $text : null,
        FILTER_VALIDATE_IP => __is_ip($text, $flags) ? $text : null,
        FILTER_VALIDATE_MAC => __is_mac($text, $options['separator'] ?? null) ? $text : null,
        default => $text,
    };
}

#[Internal]
function __filter_in_range(int|float|null $number, array $options): int|float|null
{
    foreach (['min_range' => -1, 'max_range' => 1] as $name => $beyond) {
        if (
            isset($number, $options[$name]) &&
            ($number <=> (is_int($number) ? (int) $options[$name] : (float) $options[$name])) === $beyond
        ) {
            return null;
        }
    }
    return $number;
}

#[Internal]
function __filter_int(string $text, int $flags): ?int
{
    if ((string) (int) $text === $text) {
        return (int) $text;
    }
    $number = match (true) {
        $text === '-0' => 0,
        preg_match('/^\+(0|[1-9]\d*)$/D', $text) === 1 => +$text,
        $flags & FILTER_FLAG_ALLOW_HEX && preg_match('/^0x[\da-f]+$/Di', $text) => hexdec($text),
        $flags & FILTER_FLAG_ALLOW_OCTAL && preg_match('/^0o?[0-7]+$/Di', $text) => octdec($text),
        default => null,
    };
    return is_int($number) ? $number : null;
}

#[Internal]
function __filter_float(string $text, int $flags, array $options): ?float
{
    $point = $options['decimal'] ?? '.';
    if (strlen($point) !== 1) {
        throw new ValueError(__builtin_name() . '(): "decimal" option must be one character long');
    }
    $separators = $options['thousand'] ?? "',.";
    if ($separators === '') {
        throw new ValueError(__builtin_name() . '(): "thousand" option must not be empty');
    }
    $separator = $flags & FILTER_FLAG_ALLOW_THOUSAND ? '[' . preg_quote($separators, '/') . ']' : '(?!)';
    $point = preg_quote($point, '/');
    if (
        !preg_match(
            "/^([+-]?)(\\d{1,3}(?:(?!$point)$separator\\d{3})+|\\d*)(?:$point(\\d*))?(e[+-]?\\d+)?$/Di",
            $text,
            $parts,
        )
    ) {
        return null;
    }
    $digits = preg_replace('/\D/', '', $parts[2]) . '.' . ($parts[3] ?? '');
    $number = (float) ($parts[1] . $digits . ($parts[4] ?? ''));
    $hasUnderflowed = $number === 0.0 && strpbrk($text, '123456789');
    return $digits === '.' || !is_finite($number) || $hasUnderflowed ? null : ($text === '-0' ? 0.0 : $number);
}

#[Internal]
function __is_domain(string $text, bool $isHostname): bool
{
    $name = str_ends_with($text, '.') ? substr($text, 0, -1) : $text;
    if ($text === '' || strlen($name) > 253) {
        return $text === '' && !$isHostname;
    }
    $label = $isHostname ? '[a-z\d](?:[a-z\d-]{0,61}[a-z\d])?' : '[^.]{1,63}';
    return preg_match("/^$label(?:\\.$label)*$/Di", $name) === 1;
}

#[Internal]
function __is_url(string $text, int $flags): bool
{
    $url = preg_match('/[^!-~]/', $text) ? false : parse_url($text);
    if (
        !isset($url['scheme']) ||
        (!isset($url['host']) && !in_array($url['scheme'], ['mailto', 'news', 'file'], true))
    ) {
        return false;
    }
    if (in_array(strtolower($url['scheme']), ['http', 'https'], true)) {
        $isLiteral = preg_match('/^\[(.+)]$/D', $url['host'], $literal) && __ipv6_bytes($literal[1]) !== null;
        if (!$isLiteral && !__is_domain($url['host'], true)) {
            return false;
        }
    }
    return preg_match(
        '/^(?:[\w.~!$&\'()*+,;=:-]|%\d[\da-f])*$/Di',
        ($url['user'] ?? '') . ':' . ($url['pass'] ?? ''),
    ) &&
        (isset($url['path']) || !($flags & FILTER_FLAG_PATH_REQUIRED)) &&
        (isset($url['query']) || !($flags & FILTER_FLAG_QUERY_REQUIRED));
}

/** The forms of RFC 5321, with at least two labels in a domain. */
#[Internal]
function __is_email(string $text, int $flags): bool
{
    $at = strrpos($text, '@');
    if ($at === false || $at > 64 || strlen($text) > 254) {
        return false;
    }
    [$letters, $mode] = $flags & FILTER_FLAG_EMAIL_UNICODE ? ['\pL\pN', 'u'] : ['', ''];
    $word =
        "(?:[a-zA-Z0-9!#-'*+\\/=?^_`{-~$letters-]+" .
        "|\"(?:[\\x01-\\x08\\x0b\\x0c\\x0e-\\x1f!#-[\\]-\\x7f$letters]|\\\\[\\x00-\\x7f])*\")";
    if (!preg_match("/^$word(?:\\.$word)*$/D$mode", substr($text, 0, $at))) {
        return false;
    }
    $domain = substr($text, $at + 1);
    if (preg_match('/^\[(IPv6:)?(.*)]$/Di', $domain, $literal)) {
        return ($literal[1] ? __ipv6_bytes($literal[2]) : __ipv4_bytes($literal[2])) !== null;
    }
    return __is_domain($domain, true) && preg_match('/\.[a-z][^.]*$/Di', $domain);
}

#[Internal]
function __ipv4_bytes(string $text): ?string
{
    $parts = explode('.', $text);
    $isByte = fn(string $part): bool => (string) ((int) $part & 255) === $part;
    return count($parts) === 4 && array_all($parts, $isByte) ? pack('C*', ...$parts) : null;
}

#[Internal]
function __ipv6_bytes(string $text): ?string
{
    $colon = strrpos($text, ':');
    if ($colon !== false && ($embedded = __ipv4_bytes(substr($text, $colon + 1))) !== null) {
        $text = substr($text, 0, $colon + 1) . implode(':', str_split(bin2hex($embedded), 4));
    }
    $halves = [];
    foreach (explode('::', $text) as $half) {
        if (!preg_match('/^(?:[\da-f]{1,4}(?::[\da-f]{1,4})*)?$/Di', $half)) {
            return null;
        }
        $halves[] =
            $half === '' ? '' : pack('n*', ...array_map(fn(string $group): int => hexdec($group), explode(':', $half)));
    }
    $missing = 16 - strlen(implode($halves));
    return count($halves) === ($missing > 0 ? 2 : 1) && $missing >= 0
        ? implode(str_repeat("\0", $missing), $halves)
        : null;
}

/** @param list<string> $networks such as "10.0.0.0/8" */
#[Internal]
function __is_in_networks(string $address, array $networks): bool
{
    foreach ($networks as $network) {
        [$text, $bits] = explode('/', $network);
        $base = __ipv4_bytes($text) ?? __ipv6_bytes($text);
        $mask = str_repeat("\xff", $bits >> 3) . chr((0xff00 >> ($bits & 7)) & 255);
        if (strlen($base) === strlen($address) && ($base & $mask) === ($address & $mask)) {
            return true;
        }
    }
    return false;
}

#[Internal]
function __is_ip(string $text, int $flags): bool
{
    $family = str_contains($text, ':') ? FILTER_FLAG_IPV6 : FILTER_FLAG_IPV4;
    $address = $family === FILTER_FLAG_IPV6 ? __ipv6_bytes($text) : __ipv4_bytes($text);
    if ($address === null || ($flags & (FILTER_FLAG_IPV4 | FILTER_FLAG_IPV6) && !($flags & $family))) {
        return false;
    }
    // The special-purpose ranges of RFC 6890.
    $private = ['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', 'fc00::/7'];
    $reserved = ['0.0.0.0/8', '127.0.0.0/8', '169.254.0.0/16', '240.0.0.0/4', '::/127', '::ffff:0:0/96', 'fe80::/10'];
    $local = [
        '100.64.0.0/10',
        '192.0.0.0/24',
        '192.0.2.0/24',
        '198.18.0.0/15',
        '198.51.100.0/24',
        '203.0.113.0/24',
        '100::/64',
        '2001::/23',
        '2001:db8::/32',
        '2002::/16',
    ];
    return !__is_in_networks($address, [
        ...$flags & (FILTER_FLAG_NO_PRIV_RANGE | FILTER_FLAG_GLOBAL_RANGE) ? $private : [],
        ...$flags & (FILTER_FLAG_NO_RES_RANGE | FILTER_FLAG_GLOBAL_RANGE) ? $reserved : [],
        ...$flags & FILTER_FLAG_GLOBAL_RANGE ? $local : [],
    ]);
}

#[Internal]
function __is_mac(string $text, ?string $separator): bool
{
    if ($separator !== null && strlen($separator) !== 1) {
        throw new ValueError(__builtin_name() . '(): "separator" option must be one character long');
    }
    return preg_match(
        '/^(?|[\da-f]{2}([:-])(?:[\da-f]{2}\1){4}[\da-f]{2}|[\da-f]{4}(\.)[\da-f]{4}\.[\da-f]{4})$/Di',
        $text,
        $match,
    ) && ($separator ?? $match[1]) === $match[1];
}
