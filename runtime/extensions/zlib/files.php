<?php

// gzip files, as streams over a plain file. One that is not compressed is read as it is.

#[Internal]
final class __GzipFile
{
    private const int CHUNK = 8192;

    private DeflateContext|InflateContext|null $context = null;
    private string $pending = '';
    private string $unread = '';
    private int $consumed = 0;
    private int $position = 0;

    /** @param resource $file */
    public function __construct(private mixed $file, string $mode)
    {
        if ($mode[0] === 'r') {
            $this->startReading();
        } else {
            $level = strpbrk($mode, '0123456789');
            $this->context = deflate_init(ZLIB_ENCODING_GZIP, ['level' => $level === false ? -1 : (int) $level[0]]);
        }
    }

    private function startReading(): void
    {
        $this->unread = (string) fread($this->file, self::CHUNK);
        $this->context = str_starts_with($this->unread, "\x1f\x8b") ? inflate_init(ZLIB_ENCODING_GZIP) : null;
        $this->pending = '';
        $this->consumed = $this->position = 0;
    }

    /** A file may hold several compressed members, one after another. False at its end, or where it is damaged. */
    private function fill(): bool
    {
        $input = $this->unread === '' ? (string) fread($this->file, self::CHUNK) : $this->unread;
        $this->unread = '';
        $this->consumed = 0;
        if ($this->context === null || $input === '') {
            $this->pending = $input;
            return $input !== '';
        }
        $before = inflate_get_status($this->context) === ZLIB_STREAM_END ? 0 : inflate_get_read_len($this->context);
        $this->pending = __zlib_process($this->context, $input, ZLIB_NO_FLUSH, 0, '');
        $status = inflate_get_status($this->context);
        if ($status === ZLIB_STREAM_END) {
            $this->unread = substr($input, inflate_get_read_len($this->context) - $before);
        }
        return $status !== ZLIB_DATA_ERROR || $this->pending !== '';
    }

    public function stream_eof(): bool
    {
        while (!($this->context instanceof DeflateContext) && $this->consumed === strlen($this->pending)) {
            if (!$this->fill()) {
                return true;
            }
        }
        return false;
    }

    public function stream_read(int $size): string|false
    {
        if ($this->context instanceof DeflateContext) {
            return false;
        }
        $data = $this->stream_eof() ? '' : substr($this->pending, $this->consumed, $size);
        $this->consumed += strlen($data);
        $this->position += strlen($data);
        return $data;
    }

    public function stream_write(string $data): int|false
    {
        if (!($this->context instanceof DeflateContext)) {
            return 0;
        }
        $this->position += strlen($data);
        return fwrite($this->file, deflate_add($this->context, $data, ZLIB_NO_FLUSH)) === false ? false : strlen($data);
    }

    public function stream_seek(int $offset, int $whence): bool
    {
        if ($whence === SEEK_END) {
            return __warn('SEEK_END is not supported');
        }
        $target = $whence === SEEK_CUR ? $this->position + $offset : $offset;
        if ($this->context instanceof DeflateContext) {
            return $target >= $this->position &&
                $this->stream_write(str_repeat("\0", $target - $this->position)) !== false;
        }
        if ($target >= 0 && $target < $this->position && rewind($this->file)) {
            $this->startReading();
        }
        while ($this->position < $target && $this->stream_read($target - $this->position) !== '');
        return $this->position === $target;
    }

    public function stream_tell(): int
    {
        return $this->position;
    }

    public function stream_flush(): bool
    {
        return fflush($this->file);
    }

    public function stream_close(): void
    {
        if ($this->context instanceof DeflateContext) {
            fwrite($this->file, deflate_add($this->context, '', ZLIB_FINISH));
        }
        fclose($this->file);
    }
}

function gzopen(string $filename, string $mode, bool $use_include_path = false)
{
    if (str_contains($mode, '+')) {
        return __warn('Cannot open a zlib stream for reading and writing at the same time!');
    }
    $file = fopen($filename, substr($mode, 0, 1) . 'b', $use_include_path);
    return $file === false
        ? false
        : __user_stream(['wrapper_data' => new __GzipFile($file, $mode), 'stream_type' => 'ZLIB', 'mode' => $mode]);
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
