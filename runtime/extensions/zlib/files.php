<?php

// gzip files, as streams over a plain file. One that is not compressed is read as it is.

#[Internal, Native]
function __gzip_stream(mixed $file, bool $writes, int $level, int $strategy, array $properties): mixed {}

/** A stream, or false after a warning. The mode may name a level, and a strategy by a letter. */
#[Internal]
function __open_gzip(string $path, string $mode, bool $usesIncludePath, mixed $context, array $properties): mixed
{
    if (str_contains($mode, '+')) {
        return __warn('Cannot open a zlib stream for reading and writing at the same time!');
    }
    $inner = strncasecmp($path, 'compress.zlib://', 16) === 0 ? substr($path, 16) : $path;
    $file = __open($inner, $mode, $usesIncludePath, $context);
    if ($file === false) {
        return false;
    }
    $digits = strpbrk(strrev($mode), '0123456789');
    $level = $context === null ? null : stream_context_get_options($context)['zlib']['level'] ?? null;
    $level = (int) ($level ?? ($digits === false ? -1 : $digits[0]));
    $strategies = ['f' => ZLIB_FILTERED, 'h' => ZLIB_HUFFMAN_ONLY, 'R' => ZLIB_RLE, 'F' => ZLIB_FIXED];
    $strategy = $strategies[(strpbrk($mode, 'fhRF') ?: ' ')[0]] ?? ZLIB_DEFAULT_STRATEGY;
    $properties += ['stream_type' => 'ZLIB', 'mode' => $mode];
    return __gzip_stream($file, $mode[0] !== 'r', $level > 9 ? -1 : max($level, -1), $strategy, $properties);
}

#[Internal, NoticesLifetimes, OnMention('compress\.zlib')]
final class __GzipWrapper
{
    /** A stream, or the reason why there is none. */
    public static function open(string $uri, string $mode, mixed $context): mixed
    {
        $stream = @__open_gzip($uri, $mode, false, $context, ['wrapper_type' => 'ZLIB', 'uri' => $uri]);
        return $stream ?: 'operation failed';
    }
}

function gzopen(string $filename, string $mode, bool $use_include_path = false)
{
    __check_path(1, $filename);
    return __open_gzip($filename, $mode, $use_include_path, null, []);
}

function gzfile(string $filename, bool $use_include_path = false): array|false
{
    $stream = gzopen($filename, 'rb', $use_include_path);
    return $stream === false ? false : __read_lines($stream, false, false);
}

function readgzfile(string $filename, bool $use_include_path = false): int|false
{
    $stream = gzopen($filename, 'rb', $use_include_path);
    return $stream === false ? false : fpassthru($stream);
}

function gzread($stream, int $length): string|false
{
    return fread($stream, $length);
}

function gzgets($stream, ?int $length = null): string|false
{
    return fgets($stream, $length);
}

function gzgetc($stream): string|false
{
    return fgetc($stream);
}

function gzpassthru($stream): int
{
    return fpassthru($stream);
}

function gzwrite($stream, string $data, ?int $length = null): int|false
{
    return fwrite($stream, $data, $length);
}

function gzputs($stream, string $data, ?int $length = null): int|false
{
    return fwrite($stream, $data, $length);
}

function gzeof($stream): bool
{
    return feof($stream);
}

function gzseek($stream, int $offset, int $whence = SEEK_SET): int
{
    return fseek($stream, $offset, $whence);
}

function gztell($stream): int|false
{
    return ftell($stream);
}

function gzrewind($stream): bool
{
    return rewind($stream);
}

function gzclose($stream): bool
{
    return fclose($stream);
}
