<?php

// The options and errors of libxml2, and the PHP half of its way to files.

const LIBXML_VERSION = __libxml_version();
const LIBXML_DOTTED_VERSION = __libxml_dotted_version();
const LIBXML_LOADED_VERSION = __libxml_loaded_version();
const LIBXML_RECOVER = 1;
const LIBXML_NOENT = 2;
const LIBXML_NO_XXE = 8388608;
const LIBXML_DTDLOAD = 4;
const LIBXML_DTDATTR = 8;
const LIBXML_DTDVALID = 16;
const LIBXML_NOERROR = 32;
const LIBXML_NOWARNING = 64;
const LIBXML_NOBLANKS = 256;
const LIBXML_XINCLUDE = 1024;
const LIBXML_NSCLEAN = 8192;
const LIBXML_NOCDATA = 16384;
const LIBXML_NONET = 2048;
const LIBXML_PEDANTIC = 128;
const LIBXML_COMPACT = 65536;
const LIBXML_NOXMLDECL = 2;
const LIBXML_PARSEHUGE = 524288;
const LIBXML_BIGLINES = 4194304;
const LIBXML_NOEMPTYTAG = 4;
const LIBXML_SCHEMA_CREATE = 1;
const LIBXML_HTML_NOIMPLIED = 8192;
const LIBXML_HTML_NODEFDTD = 4;
const LIBXML_ERR_NONE = 0;
const LIBXML_ERR_WARNING = 1;
const LIBXML_ERR_ERROR = 2;
const LIBXML_ERR_FATAL = 3;

class LibXMLError
{
    public int $level;
    public int $code;
    public int $column;
    public string $message;
    public string $file;
    public int $line;
}

/** What the C of every XML extension calls. */
#[Internal]
final class __Libxml
{
    public static mixed $context = null;
    public static mixed $resolver = null;
    public static ?Closure $resolve = null;
    public static bool $refusesInput = false;

    /** A stream, or false. */
    public static function openInput(string $uri): mixed
    {
        $path = self::$refusesInput ? false : self::pathOf($uri);
        if ($path === false) {
            return false;
        }
        // libxml2 reports a missing file itself, and looks for many that need not exist.
        $protocol = __protocol($path);
        $hasStatus = $protocol === 'file' || __user_wrapper($protocol) !== null;
        if ($hasStatus && __current_status($path, true, true) === false) {
            return false;
        }
        return self::open($path, 'rb');
    }

    public static function openOutput(string $uri): mixed
    {
        $path = self::pathOf($uri);
        return $path === false ? false : self::open(str_contains($uri, '://') ? $path : $uri, 'wb');
    }

    public static function resolvePath(string $path): string
    {
        $local = __local_path($path);
        return __protocol_length($local) > 1 && ($local[__protocol_length($local)] ?? '') === ':'
            ? $path
            : (__real_path($local) ?: __absolute_path($local));
    }

    /** A path, a stream or null. */
    public static function resolveEntity(
        ?string $public,
        ?string $system,
        ?string $directory,
        ?string $intSubName,
        ?string $extSubURI,
        ?string $extSubSystem,
    ): mixed {
        $answer = (self::$resolve)($public, $system, [
            'directory' => $directory,
            'intSubName' => $intSubName,
            'extSubURI' => $extSubURI,
            'extSubSystem' => $extSubSystem,
        ]);
        if ($answer === null || __is_resource_of($answer, 'stream')) {
            return $answer;
        }
        if (str_starts_with(gettype($answer), 'resource')) {
            is_callable(self::$resolver, true, $name);
            throw new TypeError(
                "The user entity loader callback \"$name\" has returned a resource, but it is not a stream",
            );
        }
        return (string) $answer;
    }

    private static function pathOf(string $uri): string|false
    {
        if (str_contains($uri, '%00')) {
            return __warn('URI must not contain percent-encoded NUL bytes');
        }
        $isLocal = !str_contains($uri, ':') || str_starts_with($uri, 'file:') || $uri[0] === '/';
        if (str_starts_with($uri, 'file:/') && !str_starts_with($uri, 'file://')) {
            $uri = substr($uri, 5);
        }
        return $uri === '' ? false : ($isLocal && !str_contains($uri, ' ') ? rawurldecode($uri) : $uri);
    }

    private static function open(string $path, string $mode): mixed
    {
        $stream = __open($path, $mode, false, __context(1, self::$context));
        if ($stream !== false) {
            __stream_set($stream, 'owned', true);
        }
        return $stream;
    }
}

#[Native, Pure, Internal, Uses(__Libxml::class)]
function __libxml_version(): int {}

#[Native, Pure, Internal, Uses(__Libxml::class)]
function __libxml_dotted_version(): string {}

#[Native, Pure, Internal, Uses(__Libxml::class)]
function __libxml_loaded_version(): string {}

#[Native, Leaf, Internal, Uses(__Libxml::class)]
function __libxml_errors(): array {}

#[Native, Leaf, Internal, Uses(__Libxml::class)]
function __libxml_last_error(): ?array {}

#[Native, Leaf, Internal, Uses(__Libxml::class)]
function __libxml_use_resolver(bool $isUsed): void {}

#[Internal]
function __libxml_error(array $fields): LibXMLError
{
    $error = new LibXMLError();
    [$error->level, $error->code, $error->column, $error->message, $error->file, $error->line] = $fields;
    return $error;
}

function libxml_set_streams_context($context): void
{
    if (!str_starts_with(gettype($context), 'resource')) {
        throw new TypeError(__argument(1, 'must be of type resource, ' . get_debug_type($context) . ' given'));
    }
    __Libxml::$context = __context(1, $context);
}

#[Native, Leaf, Uses(__Libxml::class)]
function libxml_use_internal_errors(?bool $use_errors = null): bool {}

function libxml_get_last_error(): LibXMLError|false
{
    $fields = __libxml_last_error();
    return $fields === null ? false : __libxml_error($fields);
}

function libxml_get_errors(): array
{
    $errors = [];
    foreach (__libxml_errors() as $fields) {
        $errors[] = __libxml_error($fields);
    }
    return $errors;
}

#[Native, Leaf, Uses(__Libxml::class)]
function libxml_clear_errors(): void {}

#[Deprecated(since: '8.0', message: 'as external entity loading is disabled by default')]
function libxml_disable_entity_loader(bool $disable = true): bool
{
    $wasDisabled = __Libxml::$refusesInput;
    __Libxml::$refusesInput = $disable;
    return $wasDisabled;
}

function libxml_set_external_entity_loader(?callable $resolver_function): true
{
    __Libxml::$resolver = $resolver_function;
    __Libxml::$resolve = $resolver_function === null ? null : $resolver_function(...);
    __libxml_use_resolver($resolver_function !== null);
    return true;
}

function libxml_get_external_entity_loader(): ?callable
{
    return __Libxml::$resolver;
}
