<?php

// Validating and sanitising values. A command-line program has no request, so only two kinds of input exist.

const INPUT_POST = 0;
const INPUT_GET = 1;
const INPUT_COOKIE = 2;
const INPUT_ENV = 4;
const INPUT_SERVER = 5;
const FILTER_FLAG_NONE = 0;
const FILTER_REQUIRE_SCALAR = 33554432;
const FILTER_REQUIRE_ARRAY = 16777216;
const FILTER_FORCE_ARRAY = 67108864;
const FILTER_NULL_ON_FAILURE = 134217728;
const FILTER_THROW_ON_FAILURE = 268435456;
const FILTER_VALIDATE_INT = 257;
const FILTER_VALIDATE_BOOLEAN = 258;
const FILTER_VALIDATE_BOOL = 258;
const FILTER_VALIDATE_FLOAT = 259;
const FILTER_VALIDATE_REGEXP = 272;
const FILTER_VALIDATE_DOMAIN = 277;
const FILTER_VALIDATE_URL = 273;
const FILTER_VALIDATE_EMAIL = 274;
const FILTER_VALIDATE_IP = 275;
const FILTER_VALIDATE_MAC = 276;
const FILTER_DEFAULT = 516;
const FILTER_UNSAFE_RAW = 516;
#[Deprecated(since: '8.1', message: 'use htmlspecialchars() instead')]
const FILTER_SANITIZE_STRING = 513;
#[Deprecated(since: '8.1', message: 'use htmlspecialchars() instead')]
const FILTER_SANITIZE_STRIPPED = 513;
const FILTER_SANITIZE_ENCODED = 514;
const FILTER_SANITIZE_SPECIAL_CHARS = 515;
const FILTER_SANITIZE_FULL_SPECIAL_CHARS = 522;
const FILTER_SANITIZE_EMAIL = 517;
const FILTER_SANITIZE_URL = 518;
const FILTER_SANITIZE_NUMBER_INT = 519;
const FILTER_SANITIZE_NUMBER_FLOAT = 520;
const FILTER_SANITIZE_ADD_SLASHES = 523;
const FILTER_CALLBACK = 1024;
const FILTER_FLAG_ALLOW_OCTAL = 1;
const FILTER_FLAG_ALLOW_HEX = 2;
const FILTER_FLAG_STRIP_LOW = 4;
const FILTER_FLAG_STRIP_HIGH = 8;
const FILTER_FLAG_STRIP_BACKTICK = 512;
const FILTER_FLAG_ENCODE_LOW = 16;
const FILTER_FLAG_ENCODE_HIGH = 32;
const FILTER_FLAG_ENCODE_AMP = 64;
const FILTER_FLAG_NO_ENCODE_QUOTES = 128;
const FILTER_FLAG_EMPTY_STRING_NULL = 256;
const FILTER_FLAG_ALLOW_FRACTION = 4096;
const FILTER_FLAG_ALLOW_THOUSAND = 8192;
const FILTER_FLAG_ALLOW_SCIENTIFIC = 16384;
const FILTER_FLAG_PATH_REQUIRED = 262144;
const FILTER_FLAG_QUERY_REQUIRED = 524288;
const FILTER_FLAG_IPV4 = 1048576;
const FILTER_FLAG_IPV6 = 2097152;
const FILTER_FLAG_NO_RES_RANGE = 4194304;
const FILTER_FLAG_NO_PRIV_RANGE = 8388608;
const FILTER_FLAG_GLOBAL_RANGE = 536870912;
const FILTER_FLAG_HOSTNAME = 1048576;
const FILTER_FLAG_EMAIL_UNICODE = 1048576;

#[Internal]
const __FILTERS = [
    'int' => FILTER_VALIDATE_INT,
    'boolean' => FILTER_VALIDATE_BOOL,
    'bool' => FILTER_VALIDATE_BOOL,
    'float' => FILTER_VALIDATE_FLOAT,
    'validate_regexp' => FILTER_VALIDATE_REGEXP,
    'validate_domain' => FILTER_VALIDATE_DOMAIN,
    'validate_url' => FILTER_VALIDATE_URL,
    'validate_email' => FILTER_VALIDATE_EMAIL,
    'validate_ip' => FILTER_VALIDATE_IP,
    'validate_mac' => FILTER_VALIDATE_MAC,
    'string' => __FILTER_STRIP_TAGS,
    'stripped' => __FILTER_STRIP_TAGS,
    'encoded' => FILTER_SANITIZE_ENCODED,
    'special_chars' => FILTER_SANITIZE_SPECIAL_CHARS,
    'full_special_chars' => FILTER_SANITIZE_FULL_SPECIAL_CHARS,
    'unsafe_raw' => FILTER_UNSAFE_RAW,
    'email' => FILTER_SANITIZE_EMAIL,
    'url' => FILTER_SANITIZE_URL,
    'number_int' => FILTER_SANITIZE_NUMBER_INT,
    'number_float' => FILTER_SANITIZE_NUMBER_FLOAT,
    'add_slashes' => FILTER_SANITIZE_ADD_SLASHES,
    'callback' => FILTER_CALLBACK,
];

#[Internal]
function __filter_failure(int $flags, string $reason): ?bool
{
    if ($flags & FILTER_THROW_ON_FAILURE) {
        throw new Filter\FilterFailedException("filter validation failed: $reason");
    }
    return $flags & FILTER_NULL_ON_FAILURE ? null : false;
}

#[Internal]
function __filter_scalar(mixed $value, int $filter, int $flags, mixed $options): mixed
{
    if (is_object($value) && !($value instanceof Stringable)) {
        $result = __filter_failure($flags, 'object of type ' . $value::class . ' has no __toString() method');
    } elseif ($filter === FILTER_CALLBACK) {
        return is_callable($options)
            ? $options((string) $value)
            : throw new TypeError(__builtin_name() . '(): Option must be a valid callback');
    } elseif ($filter >= __FILTER_STRIP_TAGS) {
        return __filter_sanitize((string) $value, $filter, $flags);
    } else {
        $result =
            __filter_validate($text = (string) $value, $filter, $flags, is_array($options) ? $options : []) ??
            __filter_failure($flags, 'filter ' . array_search($filter, __FILTERS) . " not satisfied by '$text'");
    }
    $hasFailed = $result === ($flags & FILTER_NULL_ON_FAILURE ? null : false);
    return $hasFailed && is_array($options) && array_key_exists('default', $options) ? $options['default'] : $result;
}

#[Internal]
function __filter_each(mixed $value, int $filter, int $flags, mixed $options): mixed
{
    return is_array($value)
        ? array_map(fn(mixed $element): mixed => __filter_each($element, $filter, $flags, $options), $value)
        : __filter_scalar($value, $filter, $flags, $options);
}

#[Internal]
function __filter_apply(mixed $value, int $filter, array $settings): mixed
{
    $filter = (int) ($settings['filter'] ?? $filter);
    $flags = (int) ($settings['flags'] ?? 0);
    if ($flags & FILTER_NULL_ON_FAILURE && $flags & FILTER_THROW_ON_FAILURE) {
        throw new ValueError(__argument(3, 'cannot use both FILTER_NULL_ON_FAILURE and FILTER_THROW_ON_FAILURE'));
    }
    if (is_array($value) && $filter !== FILTER_CALLBACK && !($flags & (FILTER_REQUIRE_ARRAY | FILTER_FORCE_ARRAY))) {
        return __filter_failure($flags, 'not a scalar value (got an array)');
    }
    if (!is_array($value) && $flags & FILTER_REQUIRE_ARRAY) {
        return __filter_failure($flags, 'not an array (got ' . get_debug_type($value) . ')');
    }
    $result = __filter_each($value, $filter, $flags, $settings['options'] ?? null);
    return !is_array($value) && $flags & FILTER_FORCE_ARRAY ? [$result] : $result;
}

#[Internal]
function __filter_exists(int $filter): bool
{
    return in_array($filter, __FILTERS, true) || __warn("Unknown filter with ID $filter");
}

#[Internal]
function __filter_input(int $type): array
{
    return match ($type) {
        INPUT_GET, INPUT_POST, INPUT_COOKIE => [],
        INPUT_SERVER => $_SERVER,
        INPUT_ENV => getenv(),
        default => throw new ValueError(__argument(1, 'must be an INPUT_* constant')),
    };
}

function filter_var(mixed $value, int $filter = FILTER_DEFAULT, array|int $options = 0): mixed
{
    return __filter_exists($filter)
        ? __filter_apply($value, $filter, is_int($options) ? ['flags' => $options] : $options)
        : false;
}

function filter_var_array(array $array, array|int $options = FILTER_DEFAULT, bool $add_empty = true): array|false|null
{
    if (is_int($options)) {
        return __filter_exists($options) ? __filter_each($array, $options, 0, null) : false;
    }
    $results = [];
    foreach ($options as $key => $settings) {
        if (is_int($key)) {
            throw new TypeError(__argument(2, 'must contain only string keys'));
        }
        if ($key === '') {
            throw new ValueError(__argument(2, 'cannot contain empty keys'));
        }
        if (array_key_exists($key, $array)) {
            $results[$key] = __filter_apply(
                $array[$key],
                FILTER_DEFAULT,
                is_array($settings) ? $settings : ['filter' => $settings],
            );
        } elseif ($add_empty) {
            $results[$key] = null;
        }
    }
    return $results;
}

function filter_has_var(int $input_type, string $var_name): bool
{
    return array_key_exists($var_name, __filter_input($input_type));
}

function filter_input(int $type, string $var_name, int $filter = FILTER_DEFAULT, array|int $options = 0): mixed
{
    if (filter_has_var($type, $var_name)) {
        return filter_var(__filter_input($type)[$var_name], $filter, $options);
    }
    $flags = is_int($options) ? $options : $options['flags'] ?? 0;
    return $options['options']['default'] ?? ($flags & FILTER_NULL_ON_FAILURE ? false : null);
}

function filter_input_array(int $type, array|int $options = FILTER_DEFAULT, bool $add_empty = true): array|false|null
{
    return ($input = __filter_input($type)) ? filter_var_array($input, $options, $add_empty) : null;
}

function filter_list(): array
{
    return array_keys(__FILTERS);
}

function filter_id(string $name): int|false
{
    return __FILTERS[$name] ?? false;
}
