<?php
// The builtins that work on an open stream.

#[Native]
function fgets($stream, ?int $length = null): string|false {}

#[Native]
function fgetc($stream): string|false {}

#[Native]
function fread($stream, int $length): string|false {}

#[Native]
function fwrite($stream, string $data, ?int $length = null): int|false {}

#[Native('php_fwrite')]
function fputs($stream, string $data, ?int $length = null): int|false {}

#[Native]
function feof($stream): bool {}

#[Native, Leaf]
function ftell($stream): int|false {}

#[Native]
function fseek($stream, int $offset, int $whence = SEEK_SET): int {}

#[Native]
function rewind($stream): bool {}

#[Native]
function stream_get_line($stream, int $length, string $ending = ''): string|false {}

#[Native]
function fprintf($stream, string $format, mixed ...$values): int {}

#[Native]
function vfprintf($stream, string $format, array $values): int {}

#[Native]
function fscanf($stream, string $format, mixed &...$vars): array|int|false|null {}

#[Native]
function fgetcsv(
    $stream,
    ?int $length = null,
    string $separator = ',',
    string $enclosure = '"',
    string $escape = UNKNOWN,
): array|false {}

#[Native]
function fputcsv(
    $stream,
    array $fields,
    string $separator = ',',
    string $enclosure = '"',
    string $escape = UNKNOWN,
    string $eol = "\n",
): int|false {}

#[Native, Leaf]
function str_getcsv(
    string $string,
    string $separator = ',',
    string $enclosure = '"',
    string $escape = UNKNOWN,
): array {}

/** The instance of the program's wrapper behind a stream, or null. */
#[Internal]
function __wrapper_of(mixed $stream): ?object
{
    $data = __stream_get($stream, 'wrapper_data');
    return is_object($data) ? $data : null;
}

function fclose($stream): bool
{
    if (__stream_get($stream, 'folder') || __stream_get($stream, 'owned') || !__close_stream($stream)) {
        return __warn('cannot close the provided stream, as it must not be manually closed');
    }
    return true;
}

function fflush($stream): bool
{
    __flush_stream($stream);
    $wrapper = __wrapper_of($stream);
    return $wrapper === null || (is_callable([$wrapper, 'stream_flush']) && $wrapper->stream_flush());
}

function fsync($stream): bool
{
    $descriptor = __descriptor($stream);
    return $descriptor < 0 ? __warn("Can't fsync this stream!") : fflush($stream) && __synchronize($descriptor);
}

function fdatasync($stream): bool
{
    return fsync($stream);
}

function fstat($stream): array|false
{
    $wrapper = __wrapper_of($stream);
    $embedded = __stream_get($stream, 'embedded');
    if ($embedded !== null) {
        return __named_status(__path_status($embedded, true));
    }
    return __named_status(
        $wrapper === null
            ? __stream_status($stream)
            : __UserStreams::status(__UserStreams::ask($wrapper, 'stream_stat')),
    );
}

function ftruncate($stream, int $size): bool
{
    __check_not_negative(2, $size);
    $wrapper = __wrapper_of($stream);
    if ($wrapper === null || !is_callable([$wrapper, 'stream_truncate'])) {
        return __truncate($stream, $size) ?? __warn("Can't truncate this stream!");
    }
    $result = $wrapper->stream_truncate($size);
    return is_bool($result) ? $result : __warn($wrapper::class . '::stream_truncate did not return a boolean!');
}

#[NoticesLifetimes]
function flock($stream, int $operation, &$would_block = null): bool
{
    $wrapper = __wrapper_of($stream);
    if (($operation & 3) === 0) {
        throw new ValueError(__argument(2, 'must be one of LOCK_SH, LOCK_EX, or LOCK_UN'));
    }
    $would_block = 0;
    if ($wrapper !== null) {
        return __UserStreams::ask($wrapper, 'stream_lock', $operation & 7) === true;
    }
    // Nothing can write to an embedded file, so its readers need no lock.
    if (__stream_get($stream, 'embedded') !== null || __lock(__descriptor($stream), $operation)) {
        return true;
    }
    $would_block = (int) __last_call_would_block();
    return false;
}

function stream_supports_lock($stream): bool
{
    return __descriptor($stream) >= 0 ? !__stream_get($stream, 'socket') : __wrapper_of($stream) !== null;
}

function fpassthru($stream): int
{
    for ($total = 0; ($chunk = (string) fread($stream, 8192)) !== ''; $total += strlen($chunk)) {
        echo $chunk;
    }
    return $total;
}

/** Before it reads a whole stream, PHP asks the program's wrapper for the size. */
#[Internal]
function __measured(mixed $stream): mixed
{
    if (__wrapper_of($stream) !== null) {
        fstat($stream);
    }
    return $stream;
}

function stream_get_contents($stream, ?int $length = null, int $offset = -1): string|false
{
    $position = ftell($stream);
    if ($length !== null && $length < -1) {
        throw new ValueError(__argument(2, 'must be greater than or equal to -1'));
    }
    if (
        $offset >= 0 &&
        $offset !== $position &&
        ($offset > $position ? fseek($stream, $offset - $position, SEEK_CUR) : fseek($stream, $offset)) < 0
    ) {
        return __warn("Failed to seek to position $offset in the stream");
    }
    return __read_all(($length ?? -1) < 0 ? __measured($stream) : $stream, $length ?? -1);
}

function stream_copy_to_stream($from, $to, ?int $length = null, int $offset = 0): int|false
{
    __stream_get($from, 'uri');
    __stream_get($to, 'uri', 2);
    if ($offset > 0 && fseek($from, $offset) < 0) {
        return __warn("Failed to seek to position $offset in the stream");
    }
    $length = $length === null || $length < 0 ? PHP_INT_MAX : $length;
    $step = __wrapper_of($to) === null ? 1 << 17 : 8192;
    for ($total = 0; $total < $length; $total += strlen($chunk)) {
        $chunk = fread($from, min($length - $total, $step));
        if ($chunk === '') {
            break;
        }
        if ($chunk === false || fwrite($to, $chunk) !== strlen($chunk)) {
            return false;
        }
    }
    return $total;
}

function stream_get_meta_data($stream): array
{
    $state = __stream_state($stream);
    $type = __stream_get($stream, 'stream_type');
    $meta =
        __stream_get($stream, 'meta') ??
        ($type === 'TEMP'
            ? []
            : ['timed_out' => $state['timed_out'], 'blocked' => $state['blocked'], 'eof' => feof($stream)]);
    $meta = array_filter(['crypto' => __stream_get($stream, 'crypto')]) + $meta;
    foreach (['wrapper_data', 'wrapper_type', 'stream_type', 'mode', 'unread_bytes', 'seekable', 'uri'] as $name) {
        $value = $state[$name] ?? __stream_get($stream, $name);
        if ($value !== null) {
            $meta[$name] = $value;
        }
    }
    return $meta;
}

function socket_get_status($stream): array
{
    return stream_get_meta_data($stream);
}

/** Null if the stream is not one of the program's own. */
#[Internal]
function __set_wrapper_option(mixed $stream, int $option, int $first, ?int $second): ?bool
{
    $wrapper = __wrapper_of($stream);
    return $wrapper === null
        ? null
        : (bool) __UserStreams::ask($wrapper, 'stream_set_option', $option, $first, $second);
}

function stream_set_blocking($stream, bool $enable): bool
{
    return __set_wrapper_option($stream, STREAM_OPTION_BLOCKING, (int) $enable, null) ??
        __set_blocking($stream, $enable);
}

function socket_set_blocking($stream, bool $enable): bool
{
    return stream_set_blocking($stream, $enable);
}

function stream_set_timeout($stream, int $seconds, int $microseconds = 0): bool
{
    $seconds += intdiv($microseconds, 1000000);
    $microseconds %= 1000000;
    return __set_wrapper_option($stream, STREAM_OPTION_READ_TIMEOUT, $seconds, $microseconds) ??
        __set_timeout($stream, min($seconds, 1 << 40) * 1000 + intdiv($microseconds, 1000));
}

#[Deprecated(since: '8.5', message: 'use stream_set_timeout() instead')]
function socket_set_timeout($stream, int $seconds, int $microseconds = 0): bool
{
    return stream_set_timeout($stream, $seconds, $microseconds);
}

function stream_set_write_buffer($stream, int $size): int
{
    return __set_wrapper_option(
        $stream,
        STREAM_OPTION_WRITE_BUFFER,
        $size ? STREAM_BUFFER_FULL : STREAM_BUFFER_NONE,
        $size ?: 8192,
    )
        ? 0
        : -1;
}

function set_file_buffer($stream, int $size): int
{
    return stream_set_write_buffer($stream, $size);
}

function stream_set_read_buffer($stream, int $size): int
{
    $isSet = __set_wrapper_option(
        $stream,
        STREAM_OPTION_READ_BUFFER,
        $size ? STREAM_BUFFER_FULL : STREAM_BUFFER_NONE,
        $size ?: 8192,
    );
    if ($isSet === null) {
        __set_chunk_size($stream, $size === 0 ? 1 : 8192);
    }
    return $isSet === false ? -1 : 0;
}

function stream_set_chunk_size($stream, int $size): int
{
    if ($size <= 0 || $size > 2147483647) {
        throw new ValueError(__argument(2, $size <= 0 ? 'must be greater than 0' : 'is too large'));
    }
    return __set_chunk_size($stream, $size);
}

function stream_isatty($stream): bool
{
    return __is_terminal(__descriptor($stream));
}

/** The descriptor that the system can watch or hand on; -1 after a warning. */
#[Internal]
function __require_descriptor(mixed $stream, string $purpose): int
{
    $wrapper = __wrapper_of($stream);
    $inner = $wrapper === null ? false : __UserStreams::ask($wrapper, 'stream_cast', STREAM_CAST_FOR_SELECT);
    if ($inner && (!__is_resource_of($inner, 'stream') || $inner === $stream)) {
        $inner = __warn(
            $wrapper::class .
                '::stream_cast must ' .
                ($inner === $stream ? 'not return itself' : 'return a stream resource'),
        );
    }
    __spill($stream);
    $descriptor = $inner ? __require_descriptor($inner, $purpose) : __descriptor($stream);
    if ($descriptor < 0) {
        __warn('Cannot represent a stream of type ' . __stream_get($stream, 'stream_type') . " as a $purpose");
    }
    return $descriptor;
}

function stream_select(
    ?array &$read,
    ?array &$write,
    ?array &$except,
    ?int $seconds,
    ?int $microseconds = null,
): int|false {
    [$wanted, $places, $buffered] = [[], [], []];
    foreach ([$read, $write, $except] as $set => $streams) {
        foreach ($streams ?? [] as $key => $stream) {
            if (!__is_resource_of($stream, 'stream')) {
                if (gettype($stream) === 'resource (closed)') {
                    __resource_state($stream, 'stream');
                }
                continue;
            }
            $descriptor = __require_descriptor($stream, 'select()able descriptor');
            if ($descriptor < 0) {
                continue;
            }
            $wanted[] = [$descriptor, $set];
            $places[] = [$set, $key, $stream];
            $buffered[] = $set === 0 && __stream_state($stream)['unread_bytes'] > 0;
        }
    }
    if ($wanted === []) {
        throw new ValueError('No stream arrays were passed');
    }
    if ($seconds === null && $microseconds) {
        throw new ValueError(__argument(5, 'must be null when argument #4 ($seconds) is null'));
    }
    __check_not_negative(4, $seconds ?? 0);
    __check_not_negative(5, $microseconds ?? 0);
    $ready = in_array(true, $buffered, true)
        ? $buffered
        : __poll($wanted, $seconds === null ? -1 : min($seconds, 1 << 40) * 1000 + (int) ceil($microseconds / 1000));
    if ($ready === false) {
        return __warn(
            'Unable to select [' .
                __system_error_number() .
                ']: ' .
                __system_error() .
                ' (max_fd=' .
                max(array_column($wanted, 0)) .
                ')',
        );
    }
    $sets = [$read === null ? null : [], $write === null ? null : [], $except === null ? null : []];
    foreach ($places as $index => [$set, $key, $stream]) {
        if ($ready[$index]) {
            $sets[$set][$key] = $stream;
        }
    }
    [$read, $write, $except] = $sets;
    return count(array_filter($ready));
}

#[Native, Leaf]
function get_resource_type($resource): string {}

#[Native, Leaf]
function get_resource_id($resource): int {}

#[NoticesLifetimes]
function get_resources(?string $type = null): array
{
    if ($type !== null && $type !== 'stream') {
        throw new Error('get_resources(): Listing anything but streams is not supported by php-native');
    }
    $streams = [1 => STDIN, 2 => STDOUT, 3 => STDERR] + __open_streams();
    ksort($streams);
    return $streams;
}
