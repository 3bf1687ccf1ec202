<?php
// Creating, removing and changing files and folders.

/** Null for a local path. Otherwise the program's wrapper has done it, or it has been refused with `refusal`. */
#[Internal]
function __delegate(string $path, mixed $context, string $refusal, string $method, mixed ...$arguments): ?bool
{
    __check_path(1, $path);
    $protocol = __protocol($path);
    $class = __user_wrapper($protocol);
    if ($class !== null) {
        return __UserStreams::perform($class, $context, $method, $path, ...$arguments);
    }
    $label = ['php' => 'PHP', 'data' => 'RFC2397'][$protocol] ?? $protocol;
    return $protocol === 'file' ? null : $refusal !== '' && __warn(str_replace('%s', $label, $refusal));
}

#[Internal]
function __delegate_metadata(string $path, int $option, mixed $value): ?bool
{
    return __delegate(
        $path,
        null,
        'Cannot call ' . __builtin_name() . '() for a non-standard stream',
        'stream_metadata',
        $option,
        $value,
    );
}

function unlink(string $filename, $context = null): bool
{
    return __delegate($filename, __context(2, $context), '%s does not allow unlinking', 'unlink') ??
        __unlink(__local_path($filename)) || __warn_about(__local_path($filename), __system_error());
}

function rmdir(string $directory, $context = null): bool
{
    return __delegate($directory, __context(2, $context), '', 'rmdir', STREAM_REPORT_ERRORS) ??
        __remove_folder(__local_path($directory)) || __warn_about(__local_path($directory), __system_error());
}

function mkdir(string $directory, int $permissions = 0777, bool $recursive = false, $context = null): bool
{
    $result = __delegate(
        $directory,
        __context(4, $context),
        '',
        'mkdir',
        $permissions,
        STREAM_REPORT_ERRORS | (int) $recursive,
    );
    if ($result !== null) {
        return $result;
    }
    $path = __local_path($directory);
    if ($recursive) {
        if ($path === '') {
            return __warn('Invalid path');
        }
        $path = __absolute_path($path);
        for ($end = 0; ($end = strpos($path, DIRECTORY_SEPARATOR, $end + 1)) !== false; ) {
            __make_folder(substr($path, 0, $end), $permissions);
        }
    }
    return __make_folder($path, $permissions) || __warn(__system_error());
}

function rename(string $from, string $to, $context = null): bool
{
    __check_path(2, $to);
    if (__protocol($from) !== __protocol($to)) {
        return __warn('Cannot rename a file across wrapper types');
    }
    $result = __delegate($from, __context(3, $context), '%s wrapper does not support renaming', 'rename', $to);
    [$from, $to] = [__local_path($from), __local_path($to)];
    if ($result !== null || __rename($from, $to)) {
        return $result ?? true;
    }
    $reason = __system_error();
    if (!__last_call_crossed_devices() || !copy($from, $to)) {
        return __warn_about("$from,$to", $reason);
    }
    __change_mode($to, (int) fileperms($from));
    return unlink($from);
}

function touch(string $filename, ?int $mtime = null, ?int $atime = null): bool
{
    if ($filename === '') {
        return false;
    }
    if ($mtime === null && $atime !== null) {
        throw new ValueError(__argument(2, 'cannot be null when argument #3 ($atime) is an integer'));
    }
    $result = __delegate_metadata($filename, STREAM_META_TOUCH, $mtime === null ? [] : [$mtime, $atime ?? $mtime]);
    if ($result !== null) {
        return $result;
    }
    $path = __local_path($filename);
    if (!__access($path, 0) && (!__allows_change($path) || __open_file(__disk_path($path), 'c', []) === false)) {
        return __warn("Unable to create file $path because " . __system_error());
    }
    return __set_times($path, $atime ?? $mtime, $mtime) || __warn('Utime failed: ' . __system_error());
}

function chmod(string $filename, int $permissions): bool
{
    return __delegate_metadata($filename, STREAM_META_ACCESS, $permissions) ??
        __change_mode(__local_path($filename), $permissions) || __warn(__system_error());
}

#[Internal]
function __give(string $path, string|int $owner, bool $isGroup, bool $followsLinks): bool
{
    $result = __delegate_metadata(
        $path,
        ($isGroup ? STREAM_META_GROUP : STREAM_META_OWNER) - (int) is_string($owner),
        $owner,
    );
    if ($result !== null) {
        return $result;
    }
    $id = is_int($owner)
        ? $owner
        : ($isGroup
            ? posix_getgrnam($owner)['gid'] ?? null
            : posix_getpwnam($owner)['uid'] ?? null);
    if ($id === null) {
        return __warn('Unable to find ' . ($isGroup ? 'gid' : 'uid') . " for $owner");
    }
    return __change_owner(__local_path($path), $isGroup ? -1 : $id, $isGroup ? $id : -1, $followsLinks) ||
        __warn(__system_error());
}

function chown(string $filename, string|int $user): bool
{
    return __give($filename, $user, false, true);
}

function chgrp(string $filename, string|int $group): bool
{
    return __give($filename, $group, true, true);
}

function lchown(string $filename, string|int $user): bool
{
    return __give($filename, $user, false, false);
}

function lchgrp(string $filename, string|int $group): bool
{
    return __give($filename, $group, true, false);
}

#[Internal]
function __make_link(string $target, string $link, bool $isSymbolic): bool
{
    __check_path(1, $target);
    __check_path(2, $link);
    return __link($target, $link, $isSymbolic) || __warn(__system_error());
}

function symlink(string $target, string $link): bool
{
    return __make_link($target, $link, true);
}

function link(string $target, string $link): bool
{
    return __make_link($target, $link, false);
}

function umask(?int $mask = null): int
{
    $previous = __swap_umask($mask ?? 0777);
    if ($mask === null) {
        __swap_umask($previous);
    }
    return $previous;
}
