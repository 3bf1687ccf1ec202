<?php
// One value of a table as a stream, whose size is fixed.

#[Internal, Native]
function __sqlite_blob_open(mixed $connection, array $names, int $row, bool $isWritable): mixed {}

#[Internal, Native, Leaf]
function __sqlite_blob_size(mixed $blob): int {}

#[Internal, Native]
function __sqlite_blob_read(mixed $blob, int $offset, int $length): string|false {}

#[Internal, Native]
function __sqlite_blob_write(mixed $blob, int $offset, string $data): bool {}

#[Internal]
final class __SqliteBlob
{
    private int $position = 0;

    private function __construct(private mixed $blob, private int $size, private bool $isWritable) {}

    /** `names` are those of the database, the table and the column. Gives a stream, or false. */
    public static function open(mixed $connection, array $names, int $row, int $flags): mixed
    {
        $isWritable = (bool) ($flags & SQLITE3_OPEN_READWRITE);
        $blob = __sqlite_blob_open($connection, $names, $row, $isWritable);
        return $blob === null ? false : __user_stream([
            'wrapper_data' => new self($blob, __sqlite_blob_size($blob), $isWritable),
            'stream_type' => 'SQLite3',
            'mode' => $isWritable ? 'r+b' : 'rb',
        ]);
    }

    public function stream_read(int $length): string|false
    {
        $data = __sqlite_blob_read($this->blob, $this->position, min($length, $this->size - $this->position));
        $this->position += strlen((string) $data);
        return $data;
    }

    public function stream_write(string $data): int|false
    {
        if (!$this->isWritable) {
            return __warn("Can't write to blob stream: is open as read only");
        }
        if ($this->position + strlen($data) > $this->size) {
            return __warn('It is not possible to increase the size of a BLOB');
        }
        if (!__sqlite_blob_write($this->blob, $this->position, $data)) {
            return false;
        }
        $this->position += strlen($data);
        return strlen($data);
    }

    public function stream_seek(int $offset, int $whence): bool
    {
        $target = $whence === SEEK_END ? $this->size + $offset : $offset;
        $this->position = max(0, min($target, $this->size));
        return $this->position === $target;
    }

    public function stream_tell(): int
    {
        return $this->position;
    }

    public function stream_eof(): bool
    {
        return $this->position >= $this->size;
    }

    public function stream_flush(): bool
    {
        return true;
    }

    public function stream_stat(): array
    {
        return ['size' => $this->size];
    }
}
