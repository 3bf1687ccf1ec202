<?php
// Paths, temporary files and owners on Windows.

#[Internal]
const __SEPARATORS = '/\\';

const STREAM_PF_INET6 = 23;

#[Internal]
function __is_rooted(string $path): bool
{
    return strspn($path, __SEPARATORS, 0, 1) === 1 || (($path[1] ?? '') === ':' && ctype_alpha($path[0]));
}

#[Internal]
function __local_path(string $path): string
{
    if (strncasecmp($path, 'file://', 7) !== 0) {
        return $path;
    }
    $path = substr($path, strncasecmp($path, 'file://localhost/', 17) === 0 ? 16 : 7);
    return ($path[2] ?? '') === ':' && $path[0] === '/' ? substr($path, 1) : $path;
}

#[Native, Leaf]
function sys_get_temp_dir(): string {}

/** Named as by Windows' GetTempFileName(), and with more digits once those names are hard to find. */
#[Internal]
function __create_unique(string $prefix): string|false
{
    $start = strtr($prefix, '/', '\\');
    $cut = strrpos($start, '\\') + 1;
    $start = substr($start, 0, $cut) . substr($start, $cut, 3);
    // A character of UTF-8 stays whole.
    for ($at = $cut + 3; (ord($prefix[$at] ?? 'a') & 0xc0) === 0x80; $at++) {
        $start .= $prefix[$at];
    }
    $fileExists = 17;
    for ($limit = 0xffff; true; $limit = min(2 * $limit, 0xffffffff)) {
        $path = $start . strtoupper(dechex(random_int(1, $limit))) . '.tmp';
        if (__allows_change($path) && __open_file(__disk_path($path), 'x', [])) {
            return $path;
        }
        if (__system_error_number() !== $fileExists) {
            return false;
        }
    }
}

/** Files have no owners to PHP here. */
#[Internal]
function __give(string $path, string|int $owner, bool $isGroup, bool $followsLinks): bool
{
    $option = ($isGroup ? STREAM_META_GROUP : STREAM_META_OWNER) - (int) is_string($owner);
    return __delegate_metadata($path, $option, $owner) ?? false;
}

function posix_getuid(): int
{
    return 0;
}

function posix_getgid(): int
{
    return 0;
}
