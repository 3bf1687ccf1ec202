<?php
// Reading and changing zip archives. A method that takes a name finds the index, and calls the one that takes that.

#[Native('zip_archive_native'), NotCloneable]
class ZipArchive implements Countable
{
    use __ZipConstants;

    public int $lastId;
    public int $status;
    public int $statusSys;
    public int $numFiles;
    public string $filename;
    public string $comment;

    #[Tentative]
    public function open(string $filename, int $flags = 0): int|bool
    {
        __check_path(1, $filename);
        $path = __absolute_path(__zip_not_empty(1, $filename));
        if (!($flags & (self::OVERWRITE | self::RDONLY)) && is_file($path) && filesize($path) === 0) {
            __warn('Using empty file as ZipArchive is deprecated', E_DEPRECATED);
            $flags |= self::OVERWRITE;
        }
        return $this->__open($path, $flags);
    }

    #[Native, Tentative]
    public function setPassword(#[SensitiveParameter] string $password): bool {}

    #[Native, Tentative]
    public function close(): bool {}

    #[Native, Tentative]
    public function count(): int {}

    #[Native, Tentative]
    public function getStatusString(): string {}

    #[Native]
    public function clearError(): void {}

    #[Native, Tentative]
    public function addEmptyDir(string $dirname, int $flags = 0): bool {}

    #[Native, Tentative]
    public function addFromString(string $name, string $content, int $flags = ZipArchive::FL_OVERWRITE): bool {}

    #[Tentative]
    public function addFile(
        string $filepath,
        string $entryname = '',
        int $start = 0,
        int $length = ZipArchive::LENGTH_TO_END,
        int $flags = ZipArchive::FL_OVERWRITE,
    ): bool {
        return $this->putFile($filepath, $entryname === '' ? $filepath : $entryname, $start, $length, $flags);
    }

    #[Tentative]
    public function replaceFile(
        string $filepath,
        int $index,
        int $start = 0,
        int $length = ZipArchive::LENGTH_TO_END,
        int $flags = 0,
    ): bool {
        __zip_not_empty(1, $filepath);
        __check_not_negative(2, $index);
        return $this->putFile($filepath, $index, $start, $length, $flags);
    }

    #[Tentative]
    public function addGlob(string $pattern, int $flags = 0, array $options = []): array|false
    {
        return __zip_add_all($this, glob(__zip_not_empty(1, $pattern), $flags), $options);
    }

    #[Tentative]
    public function addPattern(string $pattern, string $path = '.', array $options = []): array|false
    {
        return __zip_add_all($this, __zip_matching_files(__zip_not_empty(1, $pattern), $path), $options);
    }

    #[Native, Tentative]
    public function renameIndex(int $index, string $new_name): bool {}

    #[Tentative]
    public function renameName(string $name, string $new_name): bool
    {
        $index = $this->indexOf($name);
        __zip_not_empty(2, $new_name);
        return $index !== false && self::renameIndex($index, $new_name);
    }

    #[Native, Tentative]
    public function setArchiveComment(string $comment): bool {}

    #[Native, Tentative]
    public function getArchiveComment(int $flags = 0): string|false {}

    #[Native]
    public function setArchiveFlag(int $flag, int $value): bool {}

    #[Native]
    public function getArchiveFlag(int $flag, int $flags = 0): int {}

    #[Native, Tentative]
    public function setCommentIndex(int $index, string $comment): bool {}

    #[Tentative]
    public function setCommentName(string $name, string $comment): bool
    {
        $index = $this->indexOf($name);
        return $index !== false && self::setCommentIndex($index, $comment);
    }

    #[Native, Tentative]
    public function setMtimeIndex(int $index, int $timestamp, int $flags = 0): bool {}

    #[Tentative]
    public function setMtimeName(string $name, int $timestamp, int $flags = 0): bool
    {
        $index = $this->indexOf($name);
        return $index !== false && self::setMtimeIndex($index, $timestamp, $flags);
    }

    #[Native, Tentative]
    public function getCommentIndex(int $index, int $flags = 0): string|false {}

    #[Tentative]
    public function getCommentName(string $name, int $flags = 0): string|false
    {
        $index = $this->indexOf($name);
        return $index === false ? false : self::getCommentIndex($index, $flags);
    }

    #[Native, Tentative]
    public function deleteIndex(int $index): bool {}

    #[Tentative]
    public function deleteName(string $name): bool
    {
        $index = $this->__locate($name);
        return $index !== false && self::deleteIndex($index);
    }

    #[Tentative]
    public function statName(string $name, int $flags = 0): array|false
    {
        __check_path(1, $name);
        $index = $this->indexOf($name, $flags);
        return $index === false ? false : self::statIndex($index, $flags);
    }

    #[Native, Tentative]
    public function statIndex(int $index, int $flags = 0): array|false {}

    #[Tentative]
    public function locateName(string $name, int $flags = 0): int|false
    {
        __check_path(1, $name);
        return $this->__locate($name, $flags);
    }

    #[Native, Tentative]
    public function getNameIndex(int $index, int $flags = 0): string|false {}

    #[Native, Tentative]
    public function unchangeArchive(): bool {}

    #[Native, Tentative]
    public function unchangeAll(): bool {}

    #[Native, Tentative]
    public function unchangeIndex(int $index): bool {}

    #[Tentative]
    public function unchangeName(string $name): bool
    {
        $index = $this->__locate($name);
        return $index !== false && self::unchangeIndex($index);
    }

    #[Tentative]
    public function extractTo(string $pathto, array|string|null $files = null): bool
    {
        __check_path(1, $pathto);
        return __zip_extract($this, $pathto, $files, self::count());
    }

    #[Tentative]
    public function getFromName(string $name, int $len = 0, int $flags = 0): string|false
    {
        __check_path(1, $name);
        $index = $this->indexOf($name, $flags);
        return $index === false ? false : self::getFromIndex($index, $len, $flags);
    }

    #[Native, Tentative]
    public function getFromIndex(int $index, int $len = 0, int $flags = 0): string|false {}

    public function getStreamIndex(int $index, int $flags = 0)
    {
        $name = self::getNameIndex($index, $flags);
        return $name === false
            ? false
            : $this->__stream($index, $flags, ['stream_type' => 'zip', 'mode' => 'rb', 'uri' => $name]);
    }

    public function getStreamName(string $name, int $flags = 0)
    {
        __check_path(1, $name);
        $index = $this->indexOf($name, $flags);
        return $index === false ? false : self::getStreamIndex($index, $flags);
    }

    public function getStream(string $name)
    {
        return self::getStreamName($name);
    }

    #[Tentative]
    public function setExternalAttributesName(string $name, int $opsys, int $attr, int $flags = 0): bool
    {
        $index = $this->indexOf($name);
        return $index !== false && self::setExternalAttributesIndex($index, $opsys, $attr, $flags);
    }

    #[Native, Tentative]
    public function setExternalAttributesIndex(int $index, int $opsys, int $attr, int $flags = 0): bool {}

    #[Tentative]
    public function getExternalAttributesName(string $name, &$opsys, &$attr, int $flags = 0): bool
    {
        $index = $this->indexOf($name);
        return $index !== false && self::getExternalAttributesIndex($index, $opsys, $attr, $flags);
    }

    #[Tentative]
    public function getExternalAttributesIndex(int $index, &$opsys, &$attr, int $flags = 0): bool
    {
        $attributes = $this->__attributes($index, $flags);
        if ($attributes !== null) {
            [$opsys, $attr] = $attributes;
        }
        return $attributes !== null;
    }

    #[Tentative]
    public function setCompressionName(string $name, int $method, int $compflags = 0): bool
    {
        $index = $this->indexOf($name);
        return $index !== false && self::setCompressionIndex($index, $method, $compflags);
    }

    #[Native, Tentative]
    public function setCompressionIndex(int $index, int $method, int $compflags = 0): bool {}

    #[Tentative]
    public function setEncryptionName(string $name, int $method, #[SensitiveParameter] ?string $password = null): bool
    {
        $index = $this->indexOf($name);
        return $index !== false && self::setEncryptionIndex($index, $method, $password);
    }

    #[Native, Tentative]
    public function setEncryptionIndex(int $index, int $method, #[SensitiveParameter] ?string $password = null): bool {}

    #[Tentative]
    public function registerProgressCallback(float $rate, callable $callback): bool
    {
        return $this->__watch($callback(...), $rate);
    }

    #[Tentative]
    public function registerCancelCallback(callable $callback): bool
    {
        $ask = $callback(...);
        $checked = static fn(): int => is_int($answer = $ask()) ? $answer : throw new TypeError(
            'Return value of callback provided to ZipArchive::registerCancelCallback() must be of type int, ' .
                get_debug_type($answer) . ' returned',
        );
        return $this->__watch($checked, null);
    }

    #[Native]
    public static function isCompressionMethodSupported(int $method, bool $enc = true): bool {}

    #[Native]
    public static function isEncryptionMethodSupported(int $method, bool $enc = true): bool {}

    #[Internal, Native]
    private function __open(string $path, int $flags): int|bool {}

    #[Internal, Native]
    private function __putFile(string $path, int|string $place, int $start, int $length, int $flags): bool {}

    #[Internal, Native]
    private function __attributes(int $index, int $flags): ?array {}

    #[Internal, Native]
    private function __watch(Closure $callback, ?float $rate): bool {}

    #[Internal, Native]
    private function __stream(int $index, int $flags, array $properties): mixed {}

    #[Internal]
    private function putFile(string $path, int|string $place, int $start, int $length, int $flags): bool
    {
        __check_path(1, $path);
        return $this->__putFile(__absolute_path(__zip_not_empty(1, $path)), $place, $start, $length, $flags);
    }

    #[Internal]
    private function indexOf(string $name, int $flags = 0): int|false
    {
        $index = $this->__locate($name, $flags);
        __zip_not_empty(1, $name);
        return $index;
    }

    #[Internal, Native]
    private function __locate(string $name, int $flags = 0): int|false {}
}
