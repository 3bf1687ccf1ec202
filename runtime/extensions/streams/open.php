<?php
// From a path or a URL to a stream, through the wrapper that its protocol names.

#[Internal]
final class __Wrappers
{
    public const array BUILT_IN = [
        'https' => '', 'compress.zlib' => '', 'php' => '', 'file' => '', 'glob' => '', 'data' => '', 'http' => '',
        'zip' => '',
    ];
    public const array REMOTE = ['data' => true, 'http' => true, 'https' => true];
    public const array UNSUPPORTED = ['ftp', 'ftps', 'phar', 'compress.bzip2'];

    /** The classes of those that a program has only if it mentions them. */
    public const array OPTIONAL = [
        'compress.zlib' => '__GzipWrapper', 'http' => '__Http', 'https' => '__Http', 'zip' => '__ZipWrapper',
    ];

    /** By protocol: the program's class, or nothing for one of ours. */
    public static array $classes = self::BUILT_IN;
    public static array $remote = self::REMOTE;
}

#[Internal]
const __NO_SUCH_FILE = 2;

#[Internal]
function __check_path(int $position, string $path): void
{
    if (str_contains($path, "\0")) {
        throw new ValueError(__argument($position, 'must not contain any null bytes'));
    }
}

#[Internal]
function __protocol_length(string $text): int
{
    return strspn($text, 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-.');
}

#[Internal]
function __protocol(string $path): string
{
    $length = str_contains($path, ':') ? __protocol_length($path) : 0;
    if ($length < 2 || (substr($path, $length, 3) !== '://' && !str_starts_with($path, 'data:'))) {
        return 'file';
    }
    $protocol = substr($path, 0, $length);
    if (isset(__Wrappers::$classes[$protocol])) {
        return $protocol;
    }
    $lower = strtolower($protocol);
    if (isset(__Wrappers::$classes[$lower]) || in_array($lower, __Wrappers::UNSUPPORTED, true)) {
        return $lower;
    }
    __warn("Unable to find the wrapper \"$protocol\" - did you forget to enable it when you configured PHP?");
    return 'file';
}

/** The class of the program's that handles the protocol, or null. */
#[Internal]
function __user_wrapper(string $protocol): ?string
{
    return __Wrappers::$classes[$protocol] ?? '' ?: null;
}

#[Internal]
function __local_path(string $path): string
{
    if (strncasecmp($path, 'file://', 7) !== 0) {
        return $path;
    }
    return substr($path, strncasecmp($path, 'file://localhost/', 17) === 0 ? 16 : 7);
}

#[Internal]
function __standard_properties(string $uri, string $mode): array
{
    return ['wrapper_type' => 'PHP', 'stream_type' => 'STDIO', 'mode' => $mode, 'uri' => $uri];
}

#[Internal]
function __open_standard(int $descriptor): mixed
{
    $uri = ['php://stdin', 'php://stdout', 'php://stderr'][$descriptor];
    return __standard_stream($descriptor, __standard_properties($uri, $descriptor === 0 ? 'rb' : 'wb'));
}

/** A stream, or false after a warning. */
#[Internal]
function __open(string $path, string $mode, bool $usesIncludePath = false, mixed $context = null): mixed
{
    if ($path === '') {
        throw new ValueError('Path must not be empty');
    }
    $found = $usesIncludePath ? (__search_include_path($path) ?: $path) : $path;
    $protocol = __protocol($found);
    $class = __user_wrapper($protocol);
    $stream = match (true) {
        $class !== null => __UserStreams::open($class, $found, $mode, $usesIncludePath ? STREAM_USE_PATH : 0, $context),
        in_array($protocol, __Wrappers::UNSUPPORTED, true) => throw new Error(
            __builtin_name() . "(): The $protocol:// wrapper is not supported by php-native",
        ),
        !isset(__Wrappers::$classes[$protocol]) => 'no suitable wrapper could be found',
        $protocol === 'file' => __open_local($found, $mode),
        $protocol === 'php' => __open_php($found, $mode, $context),
        $protocol === 'data' => __open_data($found, $mode),
        isset(__Wrappers::OPTIONAL[$protocol]) => __optional_class(__Wrappers::OPTIONAL[$protocol], "$protocol://")
            ::open($found, $mode, $context),
        default => 'wrapper does not support stream open',
    };
    if (is_string($stream)) {
        return __warn_about($path, "Failed to open stream: $stream");
    }
    if ($class !== null || $protocol !== 'file') {
        __stream_set($stream, 'context', $context);
    }
    return $stream;
}

/** These give a stream, or the reason why there is none. */
#[Internal]
function __open_local(string $uri, string $mode): mixed
{
    if (strspn($mode, 'rwaxc', 0, 1) === 0) {
        return "`$mode' is not a valid mode for fopen";
    }
    $path = __local_path($uri);
    if ($path !== $uri && !__is_rooted($path)) {
        __warn("Remote host file access not supported, $uri");
        return 'no suitable wrapper could be found';
    }
    $properties = ['wrapper_type' => 'plainfile', 'stream_type' => 'STDIO', 'mode' => $mode, 'uri' => $uri];
    $onlyReads = $mode[0] === 'r' && !str_contains($mode, '+');
    if (!$onlyReads && !__allows_change($path)) {
        return __system_error();
    }
    $content = $onlyReads ? __embedded($path) : null;
    if ($content === null) {
        $stream = __open_file(__disk_path($path), $mode, $properties);
        // PHP takes ".." out of a path before it opens it, so the folder before that need not exist.
        if ($stream === false && str_contains($path, '/../')) {
            $stream = __open_file(__absolute_path($path), $mode, $properties);
        }
        if ($stream !== false || __system_error_number() !== __NO_SUCH_FILE) {
            return $stream ?: __system_error();
        }
        $content = $onlyReads ? __embedded_or_stop($path) : null;
    }
    return $content === null
        ? __system_error()
        : __stream_from_string($content, 0, ['embedded' => __absolute_path($path)] + $properties);
}

#[Internal]
function __open_php(string $uri, string $mode, mixed $context): mixed
{
    $name = strtolower(substr($uri, 6));
    $properties = __standard_properties($uri, $mode);
    if ($name === 'memory' || str_starts_with($name, 'temp')) {
        if (str_starts_with($name, 'temp/maxmemory:-')) {
            throw new ValueError(__argument(2, 'must be greater than or equal to 0'));
        }
        [$flags, $mode] = str_contains($mode, 'a')
            ? [3, 'a+b']
            : (strpbrk($mode, 'waxc+') === false
                ? [0, 'rb']
                : [1, 'w+b']);
        $type = $name === 'memory' ? 'MEMORY' : 'TEMP';
        if ($type === 'TEMP') {
            $properties['spill_size'] = str_starts_with($name, 'temp/maxmemory:') ? (int) substr($name, 15) : 2 << 20;
            $properties['spill_folder'] = sys_get_temp_dir();
        }
        return __stream_from_string(
            '',
            $flags | ($type === 'TEMP' ? 4 : 0),
            ['stream_type' => $type, 'mode' => $mode] + $properties,
        );
    }
    if ($name === 'output') {
        return __output_stream(['stream_type' => 'Output', 'mode' => 'wb'] + $properties);
    }
    if ($name === 'input') {
        return __stream_from_string('', 0, ['stream_type' => 'Input', 'mode' => 'rb'] + $properties);
    }
    if (str_starts_with($name, 'filter/')) {
        return __Filters::open(substr($uri, 12), $mode, $uri, $context);
    }
    $descriptor = ['stdin' => 0, 'stdout' => 1, 'stderr' => 2][$name] ?? null;
    if (str_starts_with($name, 'fd/')) {
        if (!is_numeric(substr($name, 3))) {
            return 'php://fd/ stream must be specified in the form php://fd/<orig fd>';
        }
        $descriptor = (int) substr($name, 3);
    }
    if ($descriptor === null) {
        __warn('Invalid php:// URL specified');
        return 'operation failed';
    }
    // Standard output keeps its own descriptor, and so its place in the one buffer.
    if ($descriptor === 1 || $descriptor === 2) {
        return __stream_from_descriptor($descriptor, ['shared' => true] + $properties);
    }
    $copy = __duplicate($descriptor);
    if ($copy >= 0) {
        return __stream_from_descriptor($copy, $properties);
    }
    return "Error duping file descriptor $descriptor; possibly it doesn't exist: [" .
        __system_error_number() .
        ']: ' .
        __system_error();
}

#[Internal]
function __open_data(string $uri, string $mode): mixed
{
    $parts = explode(',', substr($uri, substr($uri, 5, 2) === '//' ? 7 : 5), 2);
    if (count($parts) < 2) {
        return 'rfc2397: no comma in URL';
    }
    $parameters = explode(';', $parts[0]);
    $type = array_shift($parameters);
    if (!str_contains($type, '/') && $parts[0] !== '' && $parts[0] !== ';base64') {
        return 'rfc2397: illegal media type';
    }
    $isBase64 = end($parameters) === 'base64';
    $meta = $type === '' ? [] : ['mediatype' => $type];
    foreach ($isBase64 ? array_slice($parameters, 0, -1) : $parameters as $parameter) {
        $pair = explode('=', $parameter, 2);
        if (count($pair) < 2) {
            return 'rfc2397: illegal parameter';
        }
        if ($pair[0] !== 'mediatype') {
            $meta[$pair[0]] = $pair[1];
        }
    }
    $meta['base64'] = $isBase64;
    $content = $isBase64 ? base64_decode($parts[1], true) : urldecode($parts[1]);
    if ($content === false) {
        return 'rfc2397: unable to decode';
    }
    return __stream_from_string($content, 12, [
        'meta' => $meta,
        'wrapper_type' => 'RFC2397',
        'stream_type' => 'RFC2397',
        'mode' => $mode,
        'uri' => $uri,
    ]);
}

#[Internal]
function __search_include_path(string $path): string|false
{
    if (__is_rooted($path) || in_array(strstr(strtr($path, DIRECTORY_SEPARATOR, '/'), '/', true), ['.', '..'], true)) {
        return __real_path($path);
    }
    if (str_contains($path, '://')) {
        return __local_path($path) === $path ? false : __real_path(__local_path($path));
    }
    foreach ([...explode(PATH_SEPARATOR, (string) get_include_path()), dirname(__current_file())] as $folder) {
        $found = $folder === '' ? false : __real_path("$folder/$path");
        if ($found !== false) {
            return $found;
        }
    }
    return __compiled_system_file($path);
}

function stream_resolve_include_path(string $filename): string|false
{
    __check_path(1, $filename);
    return __search_include_path($filename === '' ? '.' : $filename);
}

function fopen(string $filename, string $mode, bool $use_include_path = false, $context = null)
{
    __check_path(1, $filename);
    return __open($filename, $mode, $use_include_path, __context(4, $context));
}

function tmpfile()
{
    $path = __create_unique(sys_get_temp_dir() . '/php');
    $stream = $path === false ? false : __open($path, 'r+b');
    if ($stream !== false) {
        __stream_set($stream, 'temporary', $path);
    }
    return $stream;
}

function stream_get_wrappers(): array
{
    return array_map(strval(...), array_keys(__Wrappers::$classes));
}

function stream_wrapper_register(string $protocol, string $class, int $flags = 0): bool
{
    if (!class_exists($class) && !interface_exists($class, false) && !trait_exists($class, false)) {
        throw new TypeError(__argument(2, "must be a valid class name, $class given"));
    }
    if (isset(__Wrappers::$classes[$protocol])) {
        return __warn("Protocol $protocol:// is already defined.");
    }
    if (__protocol_length($protocol) !== strlen($protocol)) {
        return __warn("Invalid protocol scheme specified. Unable to register wrapper class $class to $protocol://");
    }
    __Wrappers::$classes[$protocol] = $class;
    __Wrappers::$remote[$protocol] = (bool) ($flags & STREAM_IS_URL);
    return true;
}

function stream_register_wrapper(string $protocol, string $class, int $flags = 0): bool
{
    return stream_wrapper_register($protocol, $class, $flags);
}

function stream_wrapper_unregister(string $protocol): bool
{
    if (!isset(__Wrappers::$classes[$protocol])) {
        return __warn("Unable to unregister URL wrapper for $protocol://");
    }
    unset(__Wrappers::$classes[$protocol]);
    return true;
}

function stream_wrapper_restore(string $protocol): bool
{
    if (!isset(__Wrappers::BUILT_IN[$protocol])) {
        return __warn("$protocol:// never existed, nothing to restore");
    }
    if ((__Wrappers::$classes[$protocol] ?? null) === '') {
        __warn("$protocol:// was never changed, nothing to restore", E_NOTICE);
    }
    __Wrappers::$classes[$protocol] = '';
    __Wrappers::$remote[$protocol] = isset(__Wrappers::REMOTE[$protocol]);
    return true;
}

function stream_is_local($stream): bool
{
    $uri = is_resource($stream) ? __stream_get($stream, 'uri') : (string) $stream;
    $protocol = $uri === null ? 'http' : __protocol($uri);
    return !(__Wrappers::$remote[$protocol] ?? str_starts_with($protocol, 'http') || str_starts_with($protocol, 'ftp'));
}
