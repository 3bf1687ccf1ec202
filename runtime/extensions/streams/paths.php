<?php
// Paths as text, and temporary names.

/** The bytes that may separate the names in a path. */
#[Internal]
const __SEPARATORS = '/';

/** Whether the path does not start from the working folder. */
#[Internal]
function __is_rooted(string $path): bool
{
    return str_starts_with($path, '/');
}

#[Native, Pure]
function basename(string $path, string $suffix = ''): string {}

#[Native, Leaf]
function dirname(string $path, int $levels = 1): string {}

function pathinfo(string $path, int $flags = PATHINFO_ALL): array|string
{
    $name = basename($path);
    $dot = strrpos($name, '.');
    $parts = [];
    if ($flags & PATHINFO_DIRNAME && $path !== '') {
        $parts['dirname'] = dirname($path);
    }
    if ($flags & PATHINFO_BASENAME) {
        $parts['basename'] = $name;
    }
    if ($flags & PATHINFO_EXTENSION && $dot !== false) {
        $parts['extension'] = substr($name, $dot + 1);
    }
    if ($flags & PATHINFO_FILENAME) {
        $parts['filename'] = $dot === false ? $name : substr($name, 0, $dot);
    }
    return $flags === PATHINFO_ALL ? $parts : array_first($parts) ?? '';
}

function fnmatch(string $pattern, string $filename, int $flags = 0): bool
{
    __check_path(1, $pattern);
    __check_path(2, $filename);
    if (max(strlen($pattern), strlen($filename)) >= PHP_MAXPATHLEN) {
        return __warn(
            (strlen($filename) >= PHP_MAXPATHLEN ? 'Filename' : 'Pattern') .
                ' exceeds the maximum allowed length of 4096 characters',
        );
    }
    return __matches_wildcard($pattern, $filename, $flags);
}

function sys_get_temp_dir(): string
{
    $folder = (string) getenv('TMPDIR');
    return $folder === '' ? '/tmp' : (str_ends_with($folder, '/') ? substr($folder, 0, -1) : $folder);
}

function tempnam(string $directory, string $prefix): string|false
{
    __check_path(1, $directory);
    __check_path(2, $prefix);
    $prefix = substr(basename($prefix), 0, 63);
    $folder = $directory === '' ? false : __real_path($directory);
    $path = $folder === false ? false : __create_unique(rtrim($folder, '/') . "/$prefix");
    if ($path !== false) {
        return $path;
    }
    $path = __create_unique(sys_get_temp_dir() . "/$prefix");
    if ($path !== false && $directory !== '') {
        __warn("file created in the system's temporary directory", E_NOTICE);
    }
    return $path;
}

function uniqid(string $prefix = '', bool $more_entropy = false): string
{
    static $previous = 0;
    do {
        $now = __microseconds();
    } while ($now === $previous);
    $previous = $now;
    $id = sprintf('%s%08x%05x', $prefix, intdiv($now, 1000000), $now % 1000000);
    return $more_entropy ? sprintf('%s%.8F', $id, random_int(0, 999999999) / 1e8) : $id;
}
