<?php

// URLs and query strings.

const PHP_URL_SCHEME = 0;
const PHP_URL_HOST = 1;
const PHP_URL_PORT = 2;
const PHP_URL_USER = 3;
const PHP_URL_PASS = 4;
const PHP_URL_PATH = 5;
const PHP_URL_QUERY = 6;
const PHP_URL_FRAGMENT = 7;
const PHP_QUERY_RFC1738 = 1;
const PHP_QUERY_RFC3986 = 2;

#[Native, Pure]
function urlencode(string $string): string {}

#[Native, Pure]
function urldecode(string $string): string {}

#[Native, Pure]
function rawurlencode(string $string): string {}

#[Native, Pure]
function rawurldecode(string $string): string {}

#[Native, Leaf]
function parse_url(string $url, int $component = -1): array|string|int|false|null {}

/** Tells an array from all others that are alive, and from every object's id. */
#[Internal, Native, Leaf]
function __array_identity(array $array): int {}

/**
 * @param list<int> $open the identities of the enclosing arrays and objects
 * @return list<string> "name=value" for each scalar within `$data`
 */
#[Internal]
function __query_pairs(array|object $data, ?string $outer, string $numericPrefix, bool $raw, array $open): array
{
    $identity = is_object($data) ? spl_object_id($data) : __array_identity($data);
    if (in_array($identity, $open, true)) {
        return [];
    }
    $open[] = $identity;
    $pairs = [];
    foreach (is_object($data) ? get_object_vars($data) : $data as $key => $value) {
        $name = is_int($key) ? $numericPrefix . $key : ($raw ? rawurlencode($key) : urlencode($key));
        $name = $outer === null ? $name : "$outer%5B$name%5D";
        if ($value instanceof UnitEnum) {
            $value =
                $value instanceof BackedEnum
                    ? $value->value
                    : throw new ValueError('Unbacked enum ' . $value::class . ' cannot be converted to a string');
        }
        if (is_array($value) || is_object($value)) {
            array_push($pairs, ...__query_pairs($value, $name, '', $raw, $open));
        } elseif (is_scalar($value)) {
            $text = $value === false ? '0' : (string) $value;
            $pairs[] = "$name=" . ($raw ? rawurlencode($text) : urlencode($text));
        }
    }
    return $pairs;
}

function http_build_query(
    object|array $data,
    string $numeric_prefix = '',
    ?string $arg_separator = null,
    int $encoding_type = PHP_QUERY_RFC1738,
): string {
    if ($data instanceof UnitEnum) {
        throw new TypeError('http_build_query(): Argument #1 ($data) must not be an enum, ' . $data::class . ' given');
    }
    $pairs = __query_pairs($data, null, $numeric_prefix, $encoding_type === PHP_QUERY_RFC3986, []);
    return implode($arg_separator ?? (ini_get('arg_separator.output') ?: '&'), $pairs);
}

/** @return list<?string> the keys that a name such as "a[b][]" leads through; null appends */
#[Internal]
function __query_path(string $name): array
{
    $name = ltrim(explode("\0", $name)[0], ' ');
    $at = strcspn($name, '[');
    if ($at === 0) {
        return [];
    }
    if (strpos($name, ']', $at) === false) {
        return [strtr($name, ' .[', '___')];
    }
    $path = [strtr(substr($name, 0, $at), ' .', '__')];
    for (; ($name[$at] ?? '') === '[' && ($close = strpos($name, ']', $at)) !== false; $at = $close + 1) {
        $key = substr($name, $at + 1, $close - $at - 1);
        $path[] = $key === '' || (strlen($key) === 1 && ctype_space($key)) ? null : $key;
    }
    return $path;
}

/** @param list<?string> $path */
#[Internal]
function __query_store(array &$variables, array $path, string $value): void
{
    $place = &$variables;
    foreach ($path as $key) {
        if (!is_array($place)) {
            $place = [];
        }
        if ($key !== null) {
            $place = &$place[$key];
        } elseif (array_key_exists(PHP_INT_MAX, $place)) {
            return;
        } else {
            $place = &$place[];
        }
    }
    $place = $value;
}

function parse_str(string $string, &$result): void
{
    $result = $variables = [];
    $limit = (int) (ini_get('max_input_vars') ?: 1000);
    $count = 0;
    foreach (explode('&', explode("\0", $string)[0]) as $pair) {
        if ($pair === '') {
            continue;
        }
        if (++$count > $limit) {
            __raise(
                E_WARNING,
                "Input variables exceeded $limit. To increase the limit change max_input_vars in php.ini.",
            );
            break;
        }
        $parts = explode('=', $pair, 2);
        $path = __query_path(urldecode($parts[0]));
        if (count($path) > 65) {
            unset($variables[$path[0]]);
        } elseif ($path !== []) {
            __query_store($variables, $path, urldecode($parts[1] ?? ''));
        }
    }
    $result = $variables;
}
