<?php
// What is known about a path. As in PHP, the last status found and the paths resolved are remembered, until the program
// does something that may change a file.

#[Internal, Native, Leaf]
function __file_changes(): int {}

#[Internal, Native, Leaf]
function __note_file_change(): void {}

#[Internal]
final class __StatusCache
{
    public const int MOST_REAL_PATHS = 4096;
    public const int REAL_PATH_SECONDS = 120;

    public static string $path = '';
    public static bool $followsLinks = true;
    public static array $status = [];
    public static int $changes = -1;

    public static array $realPaths = [];
    public static int $realPathChanges = -1;
    public static int $realPathsExpire = 0;
}

#[Internal]
const __STATUS_FIELDS = [
    'dev',
    'ino',
    'mode',
    'nlink',
    'uid',
    'gid',
    'rdev',
    'size',
    'atime',
    'mtime',
    'ctime',
    'blksize',
    'blocks',
];

#[Internal]
function __named_status(array|false $status): array|false
{
    return $status === false ? false : $status + array_combine(__STATUS_FIELDS, $status);
}

#[Internal]
function __status(string $path, bool $isQuiet, bool $followsLinks = true): array|false
{
    if (
        $path !== __StatusCache::$path ||
        $followsLinks !== __StatusCache::$followsLinks ||
        __file_changes() !== __StatusCache::$changes
    ) {
        $status = __current_status($path, $isQuiet, $followsLinks);
        if ($status === false) {
            return false;
        }
        __StatusCache::$path = $path;
        __StatusCache::$followsLinks = $followsLinks;
        __StatusCache::$status = $status;
        __StatusCache::$changes = __file_changes();
    }
    return __StatusCache::$status;
}

#[Internal]
function __current_status(string $path, bool $isQuiet, bool $followsLinks): array|false
{
    if ($path === '' || str_contains($path, "\0")) {
        return $path !== '' && !$isQuiet && __warn('Filename contains null byte');
    }
    $protocol = __protocol($path);
    $class = __user_wrapper($protocol);
    $flags = ($followsLinks ? 0 : STREAM_URL_STAT_LINK) | ($isQuiet ? STREAM_URL_STAT_QUIET : 0);
    $status =
        $class !== null
            ? __UserStreams::status(
                __UserStreams::ask(__UserStreams::instantiate($class, null), 'url_stat', $path, $flags),
            )
            : ($protocol === 'file'
                ? __path_status(__local_path($path), $followsLinks)
                : false);
    return $status ?: !$isQuiet && __warn(($followsLinks ? 'stat' : 'Lstat') . " failed for $path");
}

#[Internal]
function __kind(string $path, bool $isQuiet, bool $followsLinks): string|false
{
    $status = __status($path, $isQuiet, $followsLinks);
    return $status === false
        ? false
        : [1 => 'fifo', 2 => 'char', 4 => 'dir', 6 => 'block', 8 => 'file', 10 => 'link', 12 => 'socket'][
                ($status[2] >> 12) & 15
            ] ?? 'unknown';
}

/** `mode` is 4 to read, 2 to write, 1 to execute or 0 to exist. */
#[Internal]
function __is_permitted(string $path, int $mode): bool
{
    if (str_contains($path, "\0")) {
        return false;
    }
    $protocol = __protocol($path);
    if ($protocol === 'file' && __user_wrapper($protocol) === null) {
        return __access(__local_path($path), $mode);
    }
    $status = __status($path, true);
    if ($status === false || $mode === 0) {
        return $status !== false;
    }
    $shift = $status[4] === posix_getuid() ? 6 : ($status[5] === posix_getgid() ? 3 : 0);
    return ($status[2] & ($mode << $shift)) !== 0;
}

function stat(string $filename): array|false
{
    return __named_status(__status($filename, false));
}

function lstat(string $filename): array|false
{
    return __named_status(__status($filename, false, false));
}

function fileinode(string $filename): int|false
{
    return __status($filename, false)[1] ?? false;
}

function fileperms(string $filename): int|false
{
    return __status($filename, false)[2] ?? false;
}

function fileowner(string $filename): int|false
{
    return __status($filename, false)[4] ?? false;
}

function filegroup(string $filename): int|false
{
    return __status($filename, false)[5] ?? false;
}

function filesize(string $filename): int|false
{
    return __status($filename, false)[7] ?? false;
}

function fileatime(string $filename): int|false
{
    return __status($filename, false)[8] ?? false;
}

function filemtime(string $filename): int|false
{
    return __status($filename, false)[9] ?? false;
}

function filectime(string $filename): int|false
{
    return __status($filename, false)[10] ?? false;
}

function filetype(string $filename): string|false
{
    return __kind($filename, false, false);
}

function file_exists(string $filename): bool
{
    return __is_permitted($filename, 0);
}

function is_file(string $filename): bool
{
    return __kind($filename, true, true) === 'file';
}

function is_dir(string $filename): bool
{
    return __kind($filename, true, true) === 'dir';
}

function is_link(string $filename): bool
{
    return __kind($filename, true, false) === 'link';
}

function is_readable(string $filename): bool
{
    return __is_permitted($filename, 4);
}

function is_writable(string $filename): bool
{
    return __is_permitted($filename, 2);
}

function is_writeable(string $filename): bool
{
    return __is_permitted($filename, 2);
}

function is_executable(string $filename): bool
{
    return __is_permitted($filename, 1);
}

function is_uploaded_file(string $filename): bool
{
    return false;
}

function move_uploaded_file(string $from, string $to): bool
{
    return false;
}

function clearstatcache(bool $clear_realpath_cache = false, string $filename = ''): void
{
    __note_file_change();
}

function realpath_cache_get(): array
{
    return [];
}

function realpath_cache_size(): int
{
    return 0;
}

function realpath(string $path): string|false
{
    __check_path(1, $path);
    if (
        __file_changes() !== __StatusCache::$realPathChanges ||
        time() > __StatusCache::$realPathsExpire ||
        count(__StatusCache::$realPaths) > __StatusCache::MOST_REAL_PATHS
    ) {
        __StatusCache::$realPaths = [];
        __StatusCache::$realPathChanges = __file_changes();
        __StatusCache::$realPathsExpire = time() + __StatusCache::REAL_PATH_SECONDS;
    }
    return (__StatusCache::$realPaths[$path] ??= __real_path($path) ?: null) ?? false;
}

function readlink(string $path): string|false
{
    __check_path(1, $path);
    $target = __read_link($path);
    return $target === false ? __warn(__system_error()) : $target;
}

function linkinfo(string $path): int|false
{
    __check_path(1, $path);
    return __path_status($path, false)[0] ?? (__warn(__system_error()) ?: -1);
}

#[Internal]
function __measure_disk(string $path, bool $isTotal): float|false
{
    __check_path(1, $path);
    $bytes = __disk_space($path, $isTotal);
    return $bytes === false ? __warn(__system_error()) : $bytes;
}

function disk_total_space(string $directory): float|false
{
    return __measure_disk($directory, true);
}

function disk_free_space(string $directory): float|false
{
    return __measure_disk($directory, false);
}

function diskfreespace(string $directory): float|false
{
    return __measure_disk($directory, false);
}

function getmyuid(): int|false
{
    return __path_status(__script_path(), true)[4] ?? false;
}

function getmygid(): int|false
{
    return __path_status(__script_path(), true)[5] ?? false;
}

function getmyinode(): int|false
{
    return __path_status(__script_path(), true)[1] ?? false;
}

function getlastmod(): int|false
{
    return __path_status(__script_path(), true)[9] ?? false;
}

function get_current_user(): string
{
    return posix_getpwuid((int) getmyuid())['name'] ?? '';
}
