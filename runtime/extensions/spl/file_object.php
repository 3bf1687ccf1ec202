<?php
// SplFileObject: a stream that is also an iterator over its lines or its CSV records.

#[NotCloneable]
class SplFileObject extends SplFileInfo implements RecursiveIterator, SeekableIterator
{
    public const int DROP_NEW_LINE = 1;
    public const int READ_AHEAD = 2;
    public const int SKIP_EMPTY = 4;
    public const int READ_CSV = 8;

    #[Internal]
    private mixed $stream = null;
    #[Internal]
    private string $mode = 'r';
    #[Internal]
    private int $flags = 0;
    #[Internal]
    private int $maxLength = 0;
    #[Internal]
    private int $lineNumber = 0;
    #[Internal]
    private ?string $line = null;
    #[Internal]
    private ?array $record = null;
    #[Internal]
    private string $separator = ',';
    #[Internal]
    private string $enclosure = '"';

    /** Null until the program has chosen one. */
    #[Internal]
    private ?string $escape = null;

    public function __construct(string $filename, string $mode = 'r', bool $useIncludePath = false, $context = null)
    {
        __check_path(1, $filename);
        if ($this->stream !== null) {
            throw new Error('Cannot call constructor twice');
        }
        if (is_dir($filename)) {
            throw new LogicException('Cannot use SplFileObject with directories');
        }
        $this->stream = __throwing(
            RuntimeException::class,
            'open',
            $filename,
            $mode,
            $useIncludePath,
            __context(4, $context),
        );
        __stream_set($this->stream, 'owned', true);
        $this->mode = $mode;
        $this->__name($filename);
    }

    #[Tentative]
    public function rewind(): void
    {
        if (!@rewind($this->stream())) {
            throw new RuntimeException("Cannot rewind file $this->__pathname");
        }
        $this->forget();
        $this->lineNumber = 0;
        if ($this->flags & self::READ_AHEAD) {
            $this->readElement();
        }
    }

    #[Tentative]
    public function eof(): bool
    {
        return feof($this->stream());
    }

    #[Tentative]
    public function valid(): bool
    {
        return $this->flags & self::READ_AHEAD
            ? $this->line !== null || $this->record !== null
            : !feof($this->stream());
    }

    #[Tentative]
    public function fgets(): string
    {
        return $this->readLine(1, false) ? $this->line : $this->refuseToRead();
    }

    #[Tentative]
    public function fread(int $length): string|false
    {
        return $length > 0
            ? fread($this->stream(), $length)
            : throw new ValueError(__argument(1, 'must be greater than 0'));
    }

    #[Tentative]
    public function fgetcsv(string $separator = ',', string $enclosure = '"', string $escape = '\\'): array|false
    {
        return $this->readRecord($this->dialect(1, func_num_args(), $separator, $enclosure, $escape))
            ? $this->record
            : false;
    }

    #[Tentative]
    public function fputcsv(
        array $fields,
        string $separator = ',',
        string $enclosure = '"',
        string $escape = '\\',
        string $eol = "\n",
    ): int|false {
        [$separator, $enclosure, $escape] = $this->dialect(2, func_num_args() - 1, $separator, $enclosure, $escape);
        return fputcsv($this->stream(), $fields, $separator, $enclosure, $escape, $eol);
    }

    #[Tentative]
    public function setCsvControl(string $separator = ',', string $enclosure = '"', string $escape = '\\'): void
    {
        $this->dialect(1, func_num_args(), $separator, $enclosure, $escape);
        [$this->separator, $this->enclosure] = [$separator, $enclosure];
        if (func_num_args() > 2) {
            $this->escape = $escape;
        }
    }

    #[Tentative]
    public function getCsvControl(): array
    {
        return [$this->separator, $this->enclosure, $this->escape ?? '\\'];
    }

    #[Tentative]
    public function flock(int $operation, &$wouldBlock = null): bool
    {
        return $operation & 3
            ? flock($this->stream(), $operation, $wouldBlock)
            : throw new ValueError(__argument(1, 'must be one of LOCK_SH, LOCK_EX, or LOCK_UN'));
    }

    #[Tentative]
    public function fflush(): bool
    {
        return fflush($this->stream());
    }

    #[Tentative]
    public function ftell(): int|false
    {
        return ftell($this->stream());
    }

    #[Tentative]
    public function fseek(int $offset, int $whence = SEEK_SET): int
    {
        $this->forget();
        return fseek($this->stream(), $offset, $whence);
    }

    #[Tentative]
    public function fgetc(): string|false
    {
        $this->forget();
        $byte = fgetc($this->stream());
        if ($byte === "\n") {
            $this->lineNumber++;
        }
        return $byte;
    }

    #[Tentative]
    public function fpassthru(): int
    {
        return fpassthru($this->stream());
    }

    #[Tentative]
    public function fscanf(string $format, mixed &...$vars): array|int|null
    {
        return sscanf(
            $this->readLine((int) ($this->line !== null), false) ? $this->line : $this->refuseToRead(),
            $format,
            ...$vars,
        );
    }

    #[Tentative]
    public function fwrite(string $data, ?int $length = null): int|false
    {
        return fwrite($this->stream(), $data, $length);
    }

    #[Tentative]
    public function fstat(): array
    {
        return fstat($this->stream()) ?: [];
    }

    #[Tentative]
    public function ftruncate(int $size): bool
    {
        __check_not_negative(1, $size);
        $wrapper = __wrapper_of($this->stream());
        return ($wrapper !== null && is_callable([$wrapper, 'stream_truncate'])
            ? ftruncate($this->stream, $size)
            : __truncate($this->stream, $size)) ?? throw new LogicException("Can't truncate file $this->__pathname");
    }

    #[Tentative]
    public function current(): string|array|false
    {
        if ($this->line === null && $this->record === null) {
            $this->readElement();
        }
        return $this->record ?? ($this->line ?? false);
    }

    #[Tentative]
    public function key(): int
    {
        return $this->lineNumber;
    }

    #[Tentative]
    public function next(): void
    {
        $this->forget();
        if ($this->flags & self::READ_AHEAD) {
            $this->readElement();
        }
        $this->lineNumber++;
    }

    #[Tentative]
    public function setFlags(int $flags): void
    {
        $this->flags = $flags;
    }

    #[Tentative]
    public function getFlags(): int
    {
        return $this->flags & 15;
    }

    #[Tentative]
    public function setMaxLineLen(int $maxLength): void
    {
        __check_not_negative(1, $maxLength);
        $this->maxLength = $maxLength;
    }

    #[Tentative]
    public function getMaxLineLen(): int
    {
        return $this->maxLength;
    }

    #[Tentative]
    public function hasChildren(): false
    {
        return false;
    }

    #[Tentative]
    public function getChildren(): null
    {
        return null;
    }

    #[Tentative]
    public function seek(int $line): void
    {
        __check_not_negative(1, $line);
        self::rewind();
        for ($skipped = 0; $skipped < $line; $skipped++) {
            if (!$this->readElement()) {
                return;
            }
        }
        if ($line > 0 && !($this->flags & self::READ_AHEAD)) {
            $this->lineNumber++;
            $this->forget();
        }
    }

    #[Tentative]
    public function getCurrentLine(): string
    {
        return self::fgets();
    }

    public function __toString(): string
    {
        return $this->line !== null || $this->readLine(0, false) ? $this->line : $this->refuseToRead();
    }

    #[Internal]
    protected function __details(): array
    {
        return [
            "\0SplFileObject\0openMode" => $this->mode,
            "\0SplFileObject\0delimiter" => $this->separator,
            "\0SplFileObject\0enclosure" => $this->enclosure,
        ];
    }

    #[Internal]
    private function stream(): mixed
    {
        return $this->stream ??
            throw new Error('The parent constructor was not called: the object is in an invalid state');
    }

    #[Internal]
    private function forget(): void
    {
        $this->line = $this->record = null;
    }

    #[Internal]
    private function refuseToRead(): never
    {
        throw new RuntimeException("Cannot read from file $this->__pathname");
    }

    /** The first `given` of the three were passed; the others are the object's own. */
    #[Internal]
    private function dialect(int $position, int $given, string ...$dialect): array
    {
        $dialect = array_slice($dialect, 0, $given) + self::getCsvControl();
        foreach ($dialect as $index => $text) {
            if ($index < 2 ? strlen($text) !== 1 : strlen($text) > 1) {
                throw new ValueError(
                    __argument(
                        $position + $index,
                        $index < 2 ? 'must be a single character' : 'must be empty or a single character',
                    ),
                );
            }
        }
        if ($given < 3 && $this->escape === null) {
            __warn(
                'the $escape parameter must be provided' .
                    (str_ends_with(__builtin_name(), 'setCsvControl')
                        ? ' as its default value will change'
                        : ', as its default value will change, ' .
                            'either explicitly or via SplFileObject::setCsvControl()'),
                E_DEPRECATED,
            );
        }
        return $dialect;
    }

    #[Internal]
    private function readLine(int $linesPassed, bool $isCsv): bool
    {
        $this->forget();
        if (feof($this->stream())) {
            return false;
        }
        $line = (string) fgets($this->stream, $this->maxLength > 0 ? $this->maxLength + 1 : null);
        if (!$isCsv && $this->flags & self::DROP_NEW_LINE && str_ends_with($line, "\n")) {
            $line = substr($line, 0, str_ends_with($line, "\r\n") ? -2 : -1);
        }
        $this->line = $line;
        $this->lineNumber += $linesPassed;
        return true;
    }

    #[Internal]
    private function isSkipped(): bool
    {
        $dropsEnding = $this->flags & self::READ_CSV && $this->flags & self::DROP_NEW_LINE;
        return $this->flags & self::SKIP_EMPTY &&
            ($this->line === '' || ($dropsEnding && ($this->line === "\n" || $this->line === "\r\n")));
    }

    #[Internal]
    private function readRecord(array $dialect): bool
    {
        do {
            if (!$this->readLine((int) ($this->line !== null), true)) {
                return false;
            }
        } while ($this->isSkipped());
        $this->record = __finish_record($this->stream, $this->line, ...$dialect);
        return true;
    }

    #[Internal]
    private function readElement(): bool
    {
        if ($this->flags & self::READ_CSV) {
            return $this->readRecord(self::getCsvControl());
        }
        while ($this->readOwnLine()) {
            if (!$this->isSkipped()) {
                return true;
            }
            $this->forget();
        }
        return false;
    }

    #[Internal]
    private function readOwnLine(): bool
    {
        if (!__is_overridden($this, 'getCurrentLine')) {
            return $this->readLine((int) ($this->line !== null), false);
        }
        $this->forget();
        if (feof($this->stream())) {
            return false;
        }
        $line = $this->getCurrentLine();
        if (!is_string($line)) {
            throw new TypeError(
                static::class .
                    '::getCurrentLine(): Return value must be of type string, ' .
                    get_debug_type($line) .
                    ' returned',
            );
        }
        $this->lineNumber += (int) ($this->line !== null);
        $this->line = $line;
        return true;
    }
}

class SplTempFileObject extends SplFileObject
{
    public function __construct(int $maxMemory = 2 * 1024 * 1024)
    {
        parent::__construct(
            $maxMemory < 0 ? 'php://memory' : (func_num_args() > 0 ? "php://temp/maxmemory:$maxMemory" : 'php://temp'),
            'wb',
        );
        $this->__folder = '';
    }
}
