<?php
// Listing folders, and the working directory.

#[Internal]
final class __Folders
{
    public static mixed $lastOpened = null;
}

#[Native, Leaf]
function getcwd(): string|false {}

function chdir(string $directory): bool
{
    __check_path(1, $directory);
    return __change_folder($directory) || __warn(__system_error() . ' (errno ' . __system_error_number() . ')');
}

#[Internal]
function __open_folder(string $path, mixed $context): mixed
{
    __check_path(1, $path);
    if ($path === '') {
        return false;
    }
    $protocol = __protocol($path);
    $class = __user_wrapper($protocol);
    if ($class !== null) {
        $stream = __UserStreams::open($class, $path, null, 0, $context);
    } elseif ($protocol !== 'file' && $protocol !== 'glob') {
        $stream = 'not implemented';
    } else {
        $isGlob = $protocol === 'glob';
        $entries = $isGlob ? array_map(basename(...), __glob(substr($path, 7), 0)) : __list_folder(__local_path($path));
        $stream =
            $entries === false
                ? __system_error()
                : __listing_stream([
                    'entries' => $entries,
                    'folder' => $isGlob ? $path : __absolute_path(__local_path($path)),
                    'wrapper_type' => $isGlob ? 'glob' : 'plainfile',
                    'stream_type' => $isGlob ? 'glob' : 'dir',
                    'mode' => 'r',
                ]);
    }
    return is_string($stream) ? __warn_about($path, "Failed to open directory: $stream") : $stream;
}

#[Internal]
function __folder_argument(mixed $handle): mixed
{
    if ($handle === null) {
        __warn('Passing null is deprecated, instead the last opened directory stream should be provided', E_DEPRECATED);
        $handle = __Folders::$lastOpened ?? throw new TypeError('No resource supplied');
    }
    if (!str_starts_with(gettype($handle), 'resource')) {
        throw new TypeError(__argument(1, 'must be of type resource or null, ' . get_debug_type($handle) . ' given'));
    }
    return __stream_get($handle, 'folder') !== null
        ? $handle
        : throw new TypeError(__argument(1, 'must be a valid Directory resource'));
}

function opendir(string $directory, $context = null)
{
    $stream = __open_folder($directory, __context(2, $context));
    return $stream === false ? false : (__Folders::$lastOpened = $stream);
}

function readdir($dir_handle = null): string|false
{
    $handle = __folder_argument($dir_handle);
    $wrapper = __wrapper_of($handle);
    $entry = $wrapper === null ? __next_entry($handle) : __UserStreams::ask($wrapper, 'dir_readdir') ?? false;
    return is_bool($entry) ? false : (string) $entry;
}

function rewinddir($dir_handle = null): void
{
    $handle = __folder_argument($dir_handle);
    $wrapper = __wrapper_of($handle);
    if ($wrapper !== null) {
        if (is_callable([$wrapper, 'dir_rewinddir'])) {
            $wrapper->dir_rewinddir();
        }
        return;
    }
    if (__stream_get($handle, 'stream_type') === 'dir') {
        __stream_set($handle, 'entries', __list_folder(__stream_get($handle, 'folder')) ?: []);
    }
    rewind($handle);
}

function closedir($dir_handle = null): void
{
    $handle = __folder_argument($dir_handle);
    __close_stream($handle);
    if ($handle === __Folders::$lastOpened) {
        __Folders::$lastOpened = null;
    }
}

function scandir(string $directory, int $sorting_order = SCANDIR_SORT_ASCENDING, $context = null): array|false
{
    if ($directory === '') {
        throw new ValueError(__argument(1, 'must not be empty'));
    }
    $handle = __open_folder($directory, __context(3, $context));
    if ($handle === false) {
        return __warn('(errno ' . __system_error_number() . '): ' . __system_error());
    }
    for ($names = []; ($name = readdir($handle)) !== false; ) {
        $names[] = $name;
    }
    if ($sorting_order !== SCANDIR_SORT_NONE) {
        sort($names, SORT_STRING);
    }
    return $sorting_order === SCANDIR_SORT_ASCENDING || $sorting_order === SCANDIR_SORT_NONE
        ? $names
        : array_reverse($names);
}

#[NotCloneable, NotSerializable]
final class Directory
{
    public readonly string $path;
    public readonly mixed $handle;

    #[Internal]
    public function __construct()
    {
        throw new Error('Cannot directly construct Directory, use dir() instead');
    }

    #[Internal]
    public static function __of(string $path, mixed $handle): self
    {
        $directory = __new_unconstructed(self::class);
        $directory->path = $path;
        $directory->handle = $handle;
        return $directory;
    }

    public function close(): void
    {
        closedir($this->stream());
    }

    public function rewind(): void
    {
        rewinddir($this->stream());
    }

    public function read(): string|false
    {
        return readdir($this->stream());
    }

    #[Internal]
    private function stream(): mixed
    {
        if (!isset($this->handle)) {
            throw new Error('Internal directory stream has been altered');
        }
        return is_resource($this->handle)
            ? $this->handle
            : throw new TypeError(__builtin_name() . '(): cannot use Directory resource after it has been closed');
    }
}

function dir(string $directory, $context = null): Directory|false
{
    $handle = opendir($directory, $context);
    return $handle === false ? false : Directory::__of($directory, $handle);
}

/** The patterns that "{a,b}" stands for. */
#[Internal]
function __expand_braces(string $pattern): array
{
    for ($at = 0, $depth = 0, $cuts = []; $at < strlen($pattern); $at++) {
        $byte = $pattern[$at];
        if ($byte === '\\' && DIRECTORY_SEPARATOR === '/') {
            $at++;
        } elseif (($byte === '{' && $depth++ === 0) || ($byte === ',' && $depth === 1)) {
            $cuts[] = $at;
        } elseif ($byte === '}' && $depth > 0 && --$depth === 0) {
            $patterns = [];
            foreach ($cuts as $index => $cut) {
                $choice = substr($pattern, $cut + 1, ($cuts[$index + 1] ?? $at) - $cut - 1);
                array_push(
                    $patterns,
                    ...__expand_braces(substr($pattern, 0, $cuts[0]) . $choice . substr($pattern, $at + 1)),
                );
            }
            return $patterns;
        }
    }
    return [$pattern];
}

#[Internal]
function __glob(string $pattern, int $flags): array
{
    $matching = FNM_PERIOD | ($flags & GLOB_NOESCAPE ? FNM_NOESCAPE : 0);
    $paths = [''];
    $at = -1;
    foreach (explode('/', strtr($pattern, DIRECTORY_SEPARATOR, '/')) as $part) {
        $separator = $at < 0 ? '' : $pattern[$at];
        $at += strlen($part) + 1;
        $longer = [];
        foreach ($paths as $path) {
            $folder = $path . $separator;
            $isPlain = strpbrk($part, '*?[\\') === false;
            foreach ($isPlain ? [$part] : (__list_folder($folder === '' ? '.' : $folder) ?: []) as $name) {
                if ($isPlain || __matches_wildcard($part, $name, $matching)) {
                    $longer[] = $folder . $name;
                }
            }
        }
        $paths = $longer;
    }
    $found = [];
    foreach ($paths as $path) {
        if (__path_status($path, false) !== false) {
            $found[] = $path;
        }
    }
    if (!($flags & GLOB_NOSORT)) {
        sort($found, SORT_STRING);
    }
    return $found;
}

function glob(string $pattern, int $flags = 0): array|false
{
    __check_path(1, $pattern);
    if (strlen($pattern) >= PHP_MAXPATHLEN) {
        return __warn('Pattern exceeds the maximum allowed length of 4096 characters');
    }
    if ($flags & ~GLOB_AVAILABLE_FLAGS) {
        return __warn('At least one of the passed flags is invalid or not supported on this platform');
    }
    $found = [];
    foreach ($flags & GLOB_BRACE ? __expand_braces($pattern) : [$pattern] as $choice) {
        foreach (__glob($choice, $flags) ?: ($flags & GLOB_NOCHECK ? [$choice] : []) as $path) {
            $isFolder = $flags & (GLOB_MARK | GLOB_ONLYDIR) && is_dir($path);
            if ($isFolder || !($flags & GLOB_ONLYDIR)) {
                $needsMark = $isFolder && $flags & GLOB_MARK && !str_contains(__SEPARATORS, $path[-1]);
                $found[] = $needsMark ? $path . DIRECTORY_SEPARATOR : $path;
            }
        }
    }
    return $found;
}
