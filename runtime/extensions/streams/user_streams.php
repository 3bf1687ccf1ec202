<?php
// Calls the methods of a stream wrapper that the program has registered, and checks what they give.

#[Internal]
final class __UserStreams
{
    public static function instantiate(string $class, mixed $context): object
    {
        $wrapper = __new_unconstructed($class);
        __raw_property_set($wrapper, 'context', $context);
        if (method_exists($wrapper, '__construct')) {
            $wrapper->__construct();
        }
        return $wrapper;
    }

    /** Null, after a warning, if the method is missing. */
    public static function ask(object $wrapper, string $method, mixed ...$arguments): mixed
    {
        if (is_callable([$wrapper, $method])) {
            return $wrapper->$method(...$arguments);
        }
        __warn($wrapper::class . "::$method is not implemented!");
        return null;
    }

    /** An operation on a path, such as "unlink". */
    public static function perform(string $class, mixed $context, string $method, mixed ...$arguments): bool
    {
        $wrapper = self::instantiate($class, $context);
        if (!is_callable([$wrapper, $method]) && $method !== 'stream_metadata') {
            return __warn($wrapper::class . "::$method failed!");
        }
        $isDone = self::ask($wrapper, $method, ...$arguments) === true;
        clearstatcache();
        return $isDone;
    }

    /** A stream, or the reason why there is none. A null `mode` opens a folder. */
    public static function open(
        string $class,
        string $path,
        ?string $mode,
        int $options,
        mixed $context,
        mixed &$openedPath = null,
    ): mixed {
        static $opening = null;
        if ($opening === $path) {
            return 'infinite recursion prevented';
        }
        $wrapper = self::instantiate($class, $context);
        $method = $mode === null ? 'dir_opendir' : 'stream_open';
        $name = $wrapper::class . "::$method";
        if (!is_callable([$wrapper, $method])) {
            return "\"$name\" is not implemented";
        }
        $opening = $path;
        try {
            $isOpen =
                $mode === null
                    ? $wrapper->dir_opendir($path, $options)
                    : $wrapper->stream_open($path, $mode, $options, $openedPath);
        } finally {
            $opening = null;
        }
        if (!$isOpen) {
            return "\"$name\" call failed";
        }
        $own =
            $mode === null
                ? ['stream_type' => 'user-space-dir', 'mode' => 'rb', 'folder' => $path]
                : ['stream_type' => 'user-space', 'mode' => $mode, 'uri' => $path];
        return __user_stream(['wrapper_data' => $wrapper, 'wrapper_type' => 'user-space'] + $own);
    }

    public static function read(object $wrapper, int $size): string|false
    {
        $data = self::ask($wrapper, 'stream_read', $size);
        if ($data === false || ($data === null && !is_callable([$wrapper, 'stream_read']))) {
            return false;
        }
        $data = (string) $data;
        $length = strlen($data);
        if ($length > $size) {
            __warn(
                $wrapper::class .
                    '::stream_read - read ' .
                    ($length - $size) .
                    " bytes more data than requested ($length read, $size max) - excess data will be lost",
            );
        }
        return substr($data, 0, $size);
    }

    public static function hasEnded(object $wrapper): bool
    {
        return is_callable([$wrapper, 'stream_eof'])
            ? (bool) $wrapper->stream_eof()
            : !__warn($wrapper::class . '::stream_eof is not implemented! Assuming EOF');
    }

    public static function write(object $wrapper, string $data): int
    {
        $result = self::ask($wrapper, 'stream_write', $data);
        [$count, $length] = [
            $result === false || !is_callable([$wrapper, 'stream_write']) ? -1 : (int) $result,
            strlen($data),
        ];
        if ($count > $length) {
            __warn(
                $wrapper::class .
                    '::stream_write wrote ' .
                    ($count - $length) .
                    " bytes more data than requested ($count written, $length max)",
            );
        }
        return min($count, $length);
    }

    /** The new position, -1 if it failed, or false if the stream cannot seek at all. */
    public static function seek(object $wrapper, int $offset, int $whence): int|false
    {
        if (!is_callable([$wrapper, 'stream_seek'])) {
            return false;
        }
        $position = $wrapper->stream_seek($offset, $whence) ? self::ask($wrapper, 'stream_tell') : -1;
        return is_int($position) ? $position : -1;
    }

    public static function close(object $wrapper, bool $isFolder, bool $wasWritten): void
    {
        foreach (
            $isFolder ? ['dir_closedir'] : ($wasWritten ? ['stream_flush', 'stream_close'] : ['stream_close'])
            as $method
        ) {
            if (is_callable([$wrapper, $method])) {
                $wrapper->$method();
            }
        }
    }

    public static function status(mixed $fields): array|false
    {
        if (!is_array($fields)) {
            return false;
        }
        $status = [];
        foreach (__STATUS_FIELDS as $name) {
            $status[] = (int) ($fields[$name] ?? 0);
        }
        return $status;
    }
}
