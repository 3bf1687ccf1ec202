<?php
// Reading, writing and copying a file in one call.

function file_get_contents(
    string $filename,
    bool $use_include_path = false,
    $context = null,
    int $offset = 0,
    ?int $length = null,
): string|false {
    __check_path(1, $filename);
    __check_not_negative(5, $length ?? 0);
    $stream = __open($filename, 'rb', $use_include_path, __context(3, $context));
    if ($stream === false) {
        return false;
    }
    if ($offset !== 0 && fseek($stream, $offset, $offset > 0 ? SEEK_SET : SEEK_END) < 0) {
        return __warn("Failed to seek to position $offset in the stream");
    }
    return __read_all($length === null ? __measured($stream) : $stream, $length ?? -1);
}

function file(string $filename, int $flags = 0, $context = null): array|false
{
    __check_path(1, $filename);
    if ($flags & ~(FILE_USE_INCLUDE_PATH | FILE_IGNORE_NEW_LINES | FILE_SKIP_EMPTY_LINES | FILE_NO_DEFAULT_CONTEXT)) {
        throw new ValueError(__argument(2, 'must be a valid flag value'));
    }
    $stream = __open($filename, 'rb', (bool) ($flags & FILE_USE_INCLUDE_PATH), __context(3, $context));
    return $stream === false
        ? false
        : __read_lines(__measured($stream), (bool) ($flags & FILE_IGNORE_NEW_LINES), (bool) ($flags & FILE_SKIP_EMPTY_LINES));
}

function readfile(string $filename, bool $use_include_path = false, $context = null): int|false
{
    __check_path(1, $filename);
    $stream = __open($filename, 'rb', $use_include_path, __context(3, $context));
    return $stream === false ? false : fpassthru($stream);
}

function file_put_contents(string $filename, mixed $data, int $flags = 0, $context = null): int|false
{
    __check_path(1, $filename);
    $locks = $flags & LOCK_EX;
    if ($locks && !($flags & FILE_APPEND) && str_contains(__local_path($filename), '://')) {
        return __warn('Exclusive locks may only be set for regular files');
    }
    $mode = $flags & FILE_APPEND ? 'ab' : ($locks ? 'cb' : 'wb');
    $stream = __open($filename, $mode, (bool) ($flags & FILE_USE_INCLUDE_PATH), __context(4, $context));
    if ($stream === false) {
        return false;
    }
    if ($locks && !flock($stream, LOCK_EX)) {
        return __warn('Exclusive locks are not supported for this stream');
    }
    if ($mode === 'cb') {
        ftruncate($stream, 0);
    }
    if (str_starts_with(gettype($data), 'resource')) {
        __resource_or_throw($data);
        return stream_copy_to_stream($data, $stream);
    }
    if (is_object($data) && !($data instanceof Stringable)) {
        return false;
    }
    $text = is_array($data) ? implode('', $data) : (string) $data;
    $written = fwrite($stream, $text);
    if ($written === false || $written === strlen($text)) {
        return $written;
    }
    return __warn("Only $written of " . strlen($text) . ' bytes written, possibly out of free disk space');
}

#[Internal]
function __resource_or_throw(mixed $stream): void
{
    if (!__is_resource_of($stream, 'stream')) {
        __resource_state($stream, 'stream');
    }
}

function copy(string $from, string $to, $context = null): bool
{
    __check_path(1, $from);
    __check_path(2, $to);
    $context = __context(3, $context);
    clearstatcache();
    foreach (['first' => $from, 'second' => $to] as $which => $path) {
        if (is_dir($path)) {
            return __warn("The $which argument to copy() function cannot be a directory");
        }
    }
    $identity = array_slice(__status($from, true) ?: [0, 0], 0, 2);
    if ($identity[1] !== 0 && $identity === array_slice(__status($to, true) ?: [], 0, 2)) {
        return false;
    }
    $source = __open($from, 'rb', false, $context);
    $target = $source === false ? false : __open($to, 'wb', false, $context);
    return $target !== false && stream_copy_to_stream($source, $target) !== false;
}
