<?php
// SplFileInfo, and the iterators over folders.

/** Runs an operation whose warnings are to be exceptions. */
#[Internal]
function __throwing(string $class, string $operation, mixed ...$arguments): mixed
{
    __throw_warnings($class);
    try {
        return match ($operation) {
            'open' => __open(...$arguments),
            'list' => __open_folder(...$arguments),
            'status' => __status(...$arguments),
            'kind' => __kind(...$arguments),
        };
    } finally {
        __throw_warnings(null);
    }
}

#[NotSerializable, Uses(RuntimeException::class, UnexpectedValueException::class)]
class SplFileInfo implements Stringable
{
    #[Internal]
    protected ?string $__pathname = null;
    #[Internal]
    protected string $__folder = '';
    #[Internal]
    protected string $__infoClass = SplFileInfo::class;
    #[Internal]
    protected string $__fileClass = SplFileObject::class;

    public function __construct(string $filename)
    {
        __check_path(1, $filename);
        $this->__name($filename);
    }

    #[Tentative]
    public function getPath(): string
    {
        return $this->__folder;
    }

    #[Tentative]
    public function getFilename(): string
    {
        $path = $this->__path();
        return $this->__folder === '' ? $path : substr($path, strlen($this->__folder) + 1);
    }

    #[Tentative]
    public function getExtension(): string
    {
        return pathinfo(self::getFilename(), PATHINFO_EXTENSION);
    }

    #[Tentative]
    public function getBasename(string $suffix = ''): string
    {
        return basename(self::getFilename(), $suffix);
    }

    #[Tentative]
    public function getPathname(): string
    {
        return $this->__pathname ?? '';
    }

    #[Tentative]
    public function getPerms(): int|false
    {
        return $this->statusField(2);
    }

    #[Tentative]
    public function getInode(): int|false
    {
        return $this->statusField(1);
    }

    #[Tentative]
    public function getSize(): int|false
    {
        return $this->statusField(7);
    }

    #[Tentative]
    public function getOwner(): int|false
    {
        return $this->statusField(4);
    }

    #[Tentative]
    public function getGroup(): int|false
    {
        return $this->statusField(5);
    }

    #[Tentative]
    public function getATime(): int|false
    {
        return $this->statusField(8);
    }

    #[Tentative]
    public function getMTime(): int|false
    {
        return $this->statusField(9);
    }

    #[Tentative]
    public function getCTime(): int|false
    {
        return $this->statusField(10);
    }

    #[Tentative]
    public function getType(): string|false
    {
        return __throwing(RuntimeException::class, 'kind', $this->__path(), false, false);
    }

    #[Tentative]
    public function isWritable(): bool
    {
        return is_writable($this->__path());
    }

    #[Tentative]
    public function isReadable(): bool
    {
        return is_readable($this->__path());
    }

    #[Tentative]
    public function isExecutable(): bool
    {
        return is_executable($this->__path());
    }

    #[Tentative]
    public function isFile(): bool
    {
        return is_file($this->__path());
    }

    #[Tentative]
    public function isDir(): bool
    {
        return is_dir($this->__path());
    }

    #[Tentative]
    public function isLink(): bool
    {
        return is_link($this->__path());
    }

    #[Tentative]
    public function getLinkTarget(): string|false
    {
        $target = __read_link($this->__path());
        return $target === false
            ? throw new RuntimeException("Unable to read link $this->__pathname, error: " . __system_error())
            : $target;
    }

    #[Tentative]
    public function getRealPath(): string|false
    {
        return $this->__pathname === null ? false : __real_path($this->__pathname);
    }

    #[Tentative]
    public function getFileInfo(?string $class = null): SplFileInfo
    {
        return $this->__info(
            $this->derived($class, SplFileInfo::class, ' or null') ?? $this->__infoClass,
            $this->__path(),
        );
    }

    #[Tentative]
    public function getPathInfo(?string $class = null): ?SplFileInfo
    {
        $class = $this->derived($class, SplFileInfo::class, ' or null') ?? $this->__infoClass;
        return self::getPathname() === '' ? null : $this->__info($class, dirname($this->__path()));
    }

    #[Tentative]
    public function openFile(string $mode = 'r', bool $useIncludePath = false, $context = null): SplFileObject
    {
        if ($this->__fileClass !== SplFileObject::class) {
            return new $this->__fileClass($this->__path(), $mode);
        }
        return new SplFileObject($this->__path(), $mode, $useIncludePath, $context);
    }

    #[Tentative]
    public function setFileClass(string $class = SplFileObject::class): void
    {
        $this->__fileClass = $this->derived($class, SplFileObject::class);
    }

    #[Tentative]
    public function setInfoClass(string $class = SplFileInfo::class): void
    {
        $this->__infoClass = $this->derived($class, SplFileInfo::class);
    }

    public function __toString(): string
    {
        return $this->__pathname ?? '';
    }

    #[Tentative]
    public function __debugInfo(): array
    {
        $names =
            $this->__pathname === null
                ? ["\0SplFileInfo\0pathName" => false]
                : ["\0SplFileInfo\0pathName" => $this->__pathname, "\0SplFileInfo\0fileName" => self::getFilename()];
        return get_mangled_object_vars($this) + $names + $this->__details();
    }

    #[Internal]
    protected function __details(): array
    {
        return [];
    }

    #[Internal]
    protected function __path(): string
    {
        return $this->__pathname ?? throw new Error('Object not initialized');
    }

    #[Internal]
    protected function __name(string $path): void
    {
        $trimmed = rtrim($path, __SEPARATORS);
        $this->__pathname = $path = $trimmed === '' ? substr($path, 0, 1) : $trimmed;
        $this->__folder = substr($path, 0, max((int) strrpos($path, '/'), (int) strrpos($path, DIRECTORY_SEPARATOR)));
    }

    #[Internal]
    protected function __info(string $class, string $path): SplFileInfo
    {
        $info = new $class($path);
        $info->__infoClass = $this->__infoClass;
        $info->__fileClass = $this->__fileClass;
        return $info;
    }

    #[Internal]
    private function statusField(int $index): int|false
    {
        return __throwing(RuntimeException::class, 'status', $this->__path(), false)[$index] ?? false;
    }

    #[Internal]
    private function derived(?string $class, string $base, string $alternative = ''): ?string
    {
        return $class === null || is_a($class, $base, true)
            ? $class
            : throw new TypeError(__argument(1, "must be a class name derived from $base$alternative, $class given"));
    }
}

class DirectoryIterator extends SplFileInfo implements SeekableIterator
{
    #[Internal]
    protected ?array $__entries = null;
    #[Internal]
    protected int $__index = 0;
    #[Internal]
    protected int $__flags = 0;
    #[Internal]
    protected string $__subPath = '';
    #[Internal]
    protected ?string $__pattern = null;
    #[Internal]
    private string $directory = '';
    #[Internal]
    private bool $isFresh = false;

    public function __construct(string $directory)
    {
        $this->__open($directory, 0);
    }

    #[Tentative]
    public function getFilename(): string
    {
        return $this->__entry();
    }

    #[Tentative]
    public function getExtension(): string
    {
        return pathinfo($this->__entry(), PATHINFO_EXTENSION);
    }

    #[Tentative]
    public function getBasename(string $suffix = ''): string
    {
        return basename($this->__entry(), $suffix);
    }

    #[Tentative]
    public function isDot(): bool
    {
        return $this->__entry() === '.' || $this->__entry() === '..';
    }

    #[Tentative]
    public function rewind(): void
    {
        $this->__entry();
        if (!$this->isFresh) {
            $this->load();
        }
        $this->isFresh = false;
        $this->moveTo(0);
    }

    #[Tentative]
    public function valid(): bool
    {
        return $this->__entry() !== '';
    }

    #[Tentative]
    public function key(): mixed
    {
        $this->__entry();
        return $this->__index;
    }

    #[Tentative]
    public function current(): mixed
    {
        $this->__entry();
        return $this;
    }

    #[Tentative]
    public function next(): void
    {
        $this->__entry();
        $this->moveTo($this->__index + 1);
    }

    #[Tentative]
    public function seek(int $offset): void
    {
        if (self::key() > $offset) {
            $this->rewind();
        }
        while ($this->__index < $offset) {
            if (!$this->valid()) {
                throw new OutOfBoundsException("Seek position $offset is out of range");
            }
            $this->next();
        }
    }

    public function __toString(): string
    {
        return $this->__entry();
    }

    #[Internal]
    protected function __entry(): string
    {
        return basename(($this->__entries ?? throw new Error('Object not initialized'))[$this->__index] ?? '');
    }

    #[Internal]
    protected function __details(): array
    {
        return [
            "\0DirectoryIterator\0glob" => $this->__pattern ?? false,
            "\0RecursiveDirectoryIterator\0subPathName" => $this->__subPath,
        ];
    }

    #[Internal]
    protected function __open(string $directory, int $flags): void
    {
        __check_path(1, $directory);
        if ($directory === '') {
            throw new ValueError(__argument(1, 'must not be empty'));
        }
        if ($this->__entries !== null) {
            throw new Error('Directory object is already initialized');
        }
        $this->directory = $directory;
        $this->__pattern = str_starts_with($directory, 'glob://') ? $directory : null;
        $this->__folder = strlen($directory) > 1 && str_contains(__SEPARATORS, $directory[-1])
            ? substr($directory, 0, -1)
            : $directory;
        $this->__flags = $flags;
        $this->load();
        $this->isFresh = true;
        $this->moveTo(0);
    }

    #[Internal]
    protected function __joined(string $folder, string $name): string
    {
        return $folder . ($this->__flags & FilesystemIterator::UNIX_PATHS ? '/' : DIRECTORY_SEPARATOR) . $name;
    }

    #[Internal]
    private function load(): void
    {
        if ($this->__pattern !== null) {
            $this->__entries = __glob(substr($this->__pattern, 7), 0);
            return;
        }
        $handle = __throwing(UnexpectedValueException::class, 'list', $this->directory, __default_context());
        for ($this->__entries = []; ($name = readdir($handle)) !== false; ) {
            if (!($this->__flags & FilesystemIterator::SKIP_DOTS) || ($name !== '.' && $name !== '..')) {
                $this->__entries[] = $name;
            }
        }
    }

    #[Internal]
    private function moveTo(int $index): void
    {
        $this->__index = $index;
        $entry = $this->__entries[$index] ?? null;
        if ($this->__pattern !== null) {
            $this->__name($entry ?? '');
        } else {
            $this->__pathname = $entry === null ? '' : $this->__joined($this->__folder, $entry);
        }
    }
}

class FilesystemIterator extends DirectoryIterator
{
    public const int CURRENT_MODE_MASK = 240;
    public const int CURRENT_AS_PATHNAME = 32;
    public const int CURRENT_AS_FILEINFO = 0;
    public const int CURRENT_AS_SELF = 16;
    public const int KEY_MODE_MASK = 3840;
    public const int KEY_AS_PATHNAME = 0;
    public const int FOLLOW_SYMLINKS = 16384;
    public const int KEY_AS_FILENAME = 256;
    public const int NEW_CURRENT_AND_KEY = 256;
    public const int OTHER_MODE_MASK = 28672;
    public const int SKIP_DOTS = 4096;
    public const int UNIX_PATHS = 8192;

    public function __construct(
        string $directory,
        int $flags =
            FilesystemIterator::KEY_AS_PATHNAME |
                FilesystemIterator::CURRENT_AS_FILEINFO |
                FilesystemIterator::SKIP_DOTS,
    ) {
        $this->__open($directory, $flags);
    }

    #[Tentative]
    public function rewind(): void
    {
        parent::rewind();
    }

    #[Tentative]
    public function key(): string
    {
        return $this->__flags & self::KEY_AS_FILENAME ? $this->__entry() : $this->__path();
    }

    #[Tentative]
    public function current(): string|SplFileInfo|FilesystemIterator
    {
        if ($this->__flags & self::CURRENT_AS_PATHNAME) {
            return $this->__path();
        }
        if ($this->__flags & self::CURRENT_MODE_MASK) {
            return $this;
        }
        return $this->__path() === ''
            ? throw new RuntimeException('Could not open file')
            : $this->__info($this->__infoClass, $this->__path());
    }

    #[Tentative]
    public function getFlags(): int
    {
        return $this->__flags & (self::KEY_MODE_MASK | self::CURRENT_MODE_MASK | self::OTHER_MODE_MASK);
    }

    #[Tentative]
    public function setFlags(int $flags): void
    {
        $this->__flags = $flags;
    }
}

class RecursiveDirectoryIterator extends FilesystemIterator implements RecursiveIterator
{
    public function __construct(
        string $directory,
        int $flags = FilesystemIterator::KEY_AS_PATHNAME | FilesystemIterator::CURRENT_AS_FILEINFO,
    ) {
        $this->__open($directory, $flags);
    }

    #[Tentative]
    public function hasChildren(bool $allowLinks = false): bool
    {
        return parent::valid() &&
            !parent::isDot() &&
            __kind($this->__path(), true, $allowLinks || $this->__flags & self::FOLLOW_SYMLINKS) === 'dir';
    }

    #[Tentative]
    public function getChildren(): RecursiveDirectoryIterator
    {
        $children = new static($this->__path(), $this->__flags);
        $children->__subPath = self::getSubPathname();
        $children->__infoClass = $this->__infoClass;
        $children->__fileClass = $this->__fileClass;
        return $children;
    }

    #[Tentative]
    public function getSubPath(): string
    {
        return $this->__subPath;
    }

    #[Tentative]
    public function getSubPathname(): string
    {
        return $this->__subPath === '' ? $this->__entry() : $this->__joined($this->__subPath, $this->__entry());
    }
}

#[NotCloneable]
class GlobIterator extends FilesystemIterator implements Countable
{
    public function __construct(
        string $pattern,
        int $flags = FilesystemIterator::KEY_AS_PATHNAME | FilesystemIterator::CURRENT_AS_FILEINFO,
    ) {
        $this->__open($pattern === '' || str_starts_with($pattern, 'glob://') ? $pattern : "glob://$pattern", $flags);
    }

    #[Tentative]
    public function count(): int
    {
        return count(
            $this->__entries ??
                throw new Error('GlobIterator is not initialized'),
        );
    }
}
