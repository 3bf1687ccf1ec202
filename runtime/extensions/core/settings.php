<?php
// The settings of php.ini. No such file is read, so each starts at PHP's default.

const INI_USER = 1;
const INI_PERDIR = 2;
const INI_SYSTEM = 4;
const INI_ALL = 7;

#[Internal]
const __SETTING_DEFAULTS = [
    'allow_url_fopen' => '1', 'allow_url_include' => '0', 'arg_separator.input' => '&', 'arg_separator.output' => '&',
    'assert.active' => '1', 'assert.bail' => '0', 'assert.callback' => '', 'assert.exception' => '1',
    'assert.warning' => '1', 'auto_detect_line_endings' => '0', 'bcmath.scale' => '0',
    'date.default_latitude' => '31.7667',
    'date.default_longitude' => '35.2333', 'date.sunrise_zenith' => '90.833333', 'date.sunset_zenith' => '90.833333',
    'date.timezone' => 'UTC', 'default_charset' => 'UTF-8', 'default_mimetype' => 'text/html',
    'default_socket_timeout' => '60', 'disable_functions' => '', 'display_errors' => '1',
    'display_startup_errors' => '1', 'docref_ext' => '', 'docref_root' => '', 'error_append_string' => '',
    'error_log' => '', 'error_prepend_string' => '', 'error_reporting' => '', 'fatal_error_backtraces' => '1',
    'fiber.stack_size' => '', 'from' => '', 'highlight.comment' => '#FF8000', 'highlight.default' => '#0000BB',
    'highlight.html' => '#000000', 'highlight.keyword' => '#007700', 'highlight.string' => '#DD0000',
    'html_errors' => '0', 'iconv.input_encoding' => '', 'iconv.internal_encoding' => '',
    'iconv.output_encoding' => '', 'ignore_repeated_errors' => '0', 'ignore_user_abort' => '0',
    'implicit_flush' => '1', 'include_path' => DEFAULT_INCLUDE_PATH, 'input_encoding' => '', 'internal_encoding' => '',
    'intl.error_level' => '0', 'intl.use_exceptions' => '0',
    'log_errors' => '0', 'max_execution_time' => '0', 'max_input_nesting_level' => '64', 'max_input_vars' => '1000',
    'mbstring.detect_order' => '', 'mbstring.internal_encoding' => '', 'mbstring.language' => 'neutral',
    'mbstring.strict_detection' => '0', 'mbstring.substitute_character' => '', 'memory_limit' => '-1',
    'open_basedir' => '', 'output_buffering' => '0', 'output_encoding' => '', 'pcre.backtrack_limit' => '1000000',
    'pcre.jit' => '1', 'pcre.recursion_limit' => '100000', 'post_max_size' => '8M', 'precision' => '14',
    'register_argc_argv' => '1', 'serialize_precision' => '-1', 'short_open_tag' => '1', 'sys_temp_dir' => '',
    'unserialize_callback_func' => '', 'unserialize_max_depth' => '4096', 'upload_max_filesize' => '2M',
    'user_agent' => '', 'variables_order' => 'EGPCS', 'zend.assertions' => '1', 'zend.enable_gc' => '1',
    'zend.exception_ignore_args' => '0', 'zend.exception_string_param_max_len' => '15', 'zend.multibyte' => '0',
];

/** Those that a program cannot change, with where they can be set. */
#[Internal]
const __FIXED_SETTINGS = [
    'allow_url_fopen' => 4, 'allow_url_include' => 4, 'arg_separator.input' => 6, 'disable_functions' => 4,
    'max_input_nesting_level' => 6, 'max_input_vars' => 6, 'output_buffering' => 6, 'post_max_size' => 6,
    'register_argc_argv' => 6, 'short_open_tag' => 6, 'sys_temp_dir' => 4, 'upload_max_filesize' => 6,
    'variables_order' => 6, 'zend.multibyte' => 2,
];

/** What the program has set it to, or null. */
#[Internal, Native, Leaf]
function __setting(string $name): ?string {}

/** What it means as a number, a quantity such as "5M", or a switch. */
#[Internal, Native, Leaf]
function __setting_integer(string $name, int $default): int {}

#[Internal, Native]
function __setting_change(string $name, ?string $text, int $number): void {}

#[Internal, Native, Leaf]
function __errors_go_to_stdout(): bool {}

#[Internal, Native, Pure]
function __heap_size(): int {}

#[Internal, Native, Pure]
function __initial_error_levels(): int {}

#[Internal, Native, Leaf]
function __may_limit_memory(int $bytes): bool {}

#[Internal, Native, Pure]
function __may_be_zone(string $name): bool {}

#[Internal]
function __is_on(string $text): bool
{
    $word = strtolower($text);
    return $word === 'on' || $word === 'yes' || $word === 'true' || (int) $text !== 0;
}

#[Internal]
function __setting_number(string $name, string $text): int
{
    return match ($name) {
        'display_errors' => match (true) {
            strtolower($text) === 'stderr', $text === '2' => 3,
            strtolower($text) === 'stdout', __is_on($text) => 2,
            default => 1,
        },
        'log_errors', 'fatal_error_backtraces', 'zend.exception_ignore_args', 'zend.enable_gc', 'pcre.jit',
        'mbstring.strict_detection', 'ignore_user_abort' => (int) __is_on($text),
        'default_socket_timeout', 'fiber.stack_size', 'memory_limit', 'pcre.backtrack_limit', 'pcre.recursion_limit',
        'unserialize_max_depth', 'zend.assertions' => __parse_quantity($text, "Invalid \"$name\" setting. "),
        default => (int) $text,
    };
}

function ini_get(string $option): string|false
{
    if ($option === 'error_reporting' && error_reporting() !== E_ALL) {
        return (string) error_reporting();
    }
    return __setting($option) ?? match ($option) {
        'display_errors' => __errors_go_to_stdout() ? '1' : 'stderr',
        'memory_limit' => (string) (__heap_size() ?: -1),
        default => __SETTING_DEFAULTS[$option] ?? false,
    };
}

function ini_set(string $option, string|int|float|bool|null $value): string|false
{
    $previous = ini_get($option);
    $text = (string) $value;
    $number = __setting_number($option, $text);
    $isValid = match ($option) {
        'precision', 'serialize_precision' => $number >= -1,
        'zend.exception_string_param_max_len' => $number >= 0 && $number <= 1000000,
        'memory_limit' => __may_limit_memory($number),
        'bcmath.scale' => $number >= 0 && $number <= 2147483647,
        'include_path', 'arg_separator.output' => $text !== '',
        'zend.assertions' => $number >= 0
            || __raise(E_WARNING, 'zend.assertions may be completely enabled or disabled only in php.ini'),
        'open_basedir' => throw new Error('ini_set(): open_basedir is not supported by php-native'),
        default => $previous !== false && !isset(__FIXED_SETTINGS[$option]),
    };
    if ($option === 'date.timezone' && !__may_be_zone($text)) {
        return __warn("Invalid date.timezone value '$text', using '$previous' instead");
    }
    if (!$isValid) {
        return false;
    }
    if (str_starts_with($option, 'assert.') && __is_on($text) !== __is_on(__SETTING_DEFAULTS[$option])) {
        __raise(E_DEPRECATED, __builtin_name() . "(): $option INI setting is deprecated");
    }
    __setting_change($option, $text, $number);
    return $previous;
}

function ini_alter(string $option, string|int|float|bool|null $value): string|false
{
    return ini_set($option, $value);
}

function ini_restore(string $option): void
{
    if (isset(__SETTING_DEFAULTS[$option])) {
        __setting_change($option, null, match ($option) {
            'error_reporting' => __initial_error_levels(),
            'display_errors' => 0,
            default => __setting_number($option, __SETTING_DEFAULTS[$option]),
        });
    }
}

function ini_get_all(?string $extension = null, bool $details = true): array|false
{
    if ($extension !== null && !isset(__EXTENSIONS[$extension])) {
        return __warn("Extension \"$extension\" cannot be found");
    }
    $settings = [];
    foreach (__SETTING_DEFAULTS as $name => $default) {
        $prefix = (string) strstr($name, '.', true);
        $owner = $prefix === 'assert' ? 'standard' : (isset(__EXTENSIONS[$prefix]) ? $prefix : 'core');
        if ($extension === null || $extension === 'core' || $extension === $owner) {
            $access = __FIXED_SETTINGS[$name] ?? INI_ALL;
            $settings[$name] = $details
                ? ['global_value' => $default, 'local_value' => ini_get($name), 'access' => $access]
                : ini_get($name);
        }
    }
    return $settings;
}

function ini_parse_quantity(string $shorthand): int
{
    return __parse_quantity($shorthand, '');
}

/** Any warning starts with `preface`. */
#[Internal]
function __parse_quantity(string $shorthand, string $preface): int
{
    $text = trim($shorthand, " \t\n\r\v\f");
    if ($text === '') {
        return 0;
    }
    $start = strspn($text, '+-', 0, 1);
    $prefix = strtolower(substr($text, $start, 2));
    $base = ['0x' => 16, '0o' => 8, '0b' => 2][$prefix] ?? 0;
    $start += $base === 0 ? 0 : 2;
    $base = $base ?: (($prefix[0] ?? '') === '0' ? 8 : 10);
    $length = strspn($text, $base === 16 ? '0123456789abcdefABCDEF' : substr('0123456789', 0, $base), $start);
    $quoted = $preface . 'Invalid quantity "' . addcslashes($shorthand, "\0..\37\\") . '"';
    if ($length === 0) {
        $problem = $start > 1 ? 'no digits after base prefix' : 'no valid leading digits';
        __raise(E_WARNING, "$quoted: $problem, interpreting as \"0\" for backwards compatibility");
        return 0;
    }
    $number = intval(substr($text, $start, $length), $base) * ($text[0] === '-' ? -1 : 1);
    $suffix = ltrim(substr($text, $start + $length));
    if ($suffix === '') {
        return $number;
    }
    $unit = $suffix[-1];
    $shift = ['k' => 10, 'm' => 20, 'g' => 30][strtolower($unit)] ?? 0;
    $understood = substr($text, 0, -strlen($suffix));
    if ($shift === 0) {
        $problem = "unknown multiplier \"$unit\", interpreting as \"$understood\"";
        __raise(E_WARNING, "$quoted: $problem for backwards compatibility");
    } elseif (strlen($suffix) > 1) {
        __raise(E_WARNING, "$quoted, interpreting as \"$understood$unit\" for backwards compatibility");
    }
    return $number << $shift;
}

function get_cfg_var(string $option): string|array|false
{
    return false;
}

function php_ini_loaded_file(): string|false
{
    return false;
}

function php_ini_scanned_files(): string|false
{
    return false;
}

function get_include_path(): string|false
{
    return __setting('include_path') ?? DEFAULT_INCLUDE_PATH;
}

function set_include_path(string $include_path): string|false
{
    if (str_contains($include_path, "\0")) {
        throw new ValueError(__argument(1, 'must not contain any null bytes'));
    }
    return ini_set('include_path', $include_path);
}

function ignore_user_abort(?bool $enable = null): int
{
    $previous = (int) __is_on((string) ini_get('ignore_user_abort'));
    if ($enable !== null) {
        ini_set('ignore_user_abort', $enable ? '1' : '0');
    }
    return $previous;
}

function set_time_limit(int $seconds): bool
{
    return ini_set('max_execution_time', $seconds) !== false;
}
