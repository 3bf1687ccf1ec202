<?php
// Telling what a file holds from its bytes.

const FILEINFO_NONE = 0;
const FILEINFO_SYMLINK = 2;
const FILEINFO_MIME = 1040;
const FILEINFO_MIME_TYPE = 16;
const FILEINFO_MIME_ENCODING = 1024;
const FILEINFO_DEVICES = 8;
const FILEINFO_CONTINUE = 32;
const FILEINFO_PRESERVE_ATIME = 128;
const FILEINFO_RAW = 256;
const FILEINFO_APPLE = 2048;
const FILEINFO_EXTENSION = 16777216;

/** Null if it fails. */
#[Internal, Native]
function __magic_load(string $path): mixed {}

/** A null database is the one that the program carries. */
#[Internal, Native]
function __magic_describe(mixed $database, string $bytes, int $flags): string|false {}

/** Only the first 7 MB count, as in PHP. */
#[Internal]
function __describe_stream(mixed $database, mixed $stream, int $flags): string|false
{
    return __magic_describe($database, (string) stream_get_contents($stream, 7 << 20), $flags);
}

#[Internal]
function __describe_file(mixed $database, int $position, string $path, int $flags, mixed $context): string|false
{
    __check_path($position, $path);
    if ($path === '') {
        throw new ValueError(__argument($position, 'must not be empty'));
    }
    $stream = __open($path, 'rb', false, $context);
    if ($stream === false) {
        return false;
    }
    $isFolder = ((@fstat($stream)['mode'] ?? 0) & 0170000) === 0040000;
    return $isFolder ? 'directory' : __describe_stream($database, $stream, $flags);
}

#[NotCloneable, NotSerializable]
class finfo
{
    #[Internal]
    private ?int $flags = null;
    #[Internal]
    private mixed $database = null;

    public function __construct(int $flags = FILEINFO_NONE, ?string $magic_database = null)
    {
        $problem = $this->__start($flags, $magic_database);
        if ($problem !== null) {
            throw new Exception(__builtin_name() . "(): $problem");
        }
    }

    #[Tentative]
    public function file(string $filename, int $flags = FILEINFO_NONE, $context = null): string|false
    {
        return $this->__file(1, $filename, $flags, $context);
    }

    #[Tentative]
    public function buffer(string $string, int $flags = FILEINFO_NONE, $context = null): string|false
    {
        return $this->__buffer($string, $flags, func_num_args() > 2);
    }

    #[Tentative]
    public function set_flags(int $flags): true
    {
        return $this->__useFlags($flags);
    }

    /** Gives what went wrong, or null. */
    #[Internal]
    public function __start(int $flags, ?string $path): ?string
    {
        __check_path(2, $path ??= '');
        $this->database = $path === '' ? null : __magic_load($path = __absolute_path($path));
        $this->flags = $path === '' || $this->database !== null ? $flags : null;
        return $this->flags === null ? "Failed to load magic database at \"$path\"" : null;
    }

    #[Internal]
    public function __useFlags(int $flags): true
    {
        $this->flagsOr(0);
        $this->flags = $flags;
        return true;
    }

    #[Internal]
    public function __file(int $position, string $path, int $flags, mixed $context): string|false
    {
        return __describe_file($this->database, $position, $path, $this->flagsOr($flags), $context);
    }

    #[Internal]
    public function __buffer(string $bytes, int $flags, bool $hasContext): string|false
    {
        if ($hasContext) {
            __warn('The $context parameter has no effect for finfo_buffer()', E_DEPRECATED);
        }
        return __magic_describe($this->database, $bytes, $this->flagsOr($flags));
    }

    #[Internal]
    private function flagsOr(int $given): int
    {
        $own = $this->flags ?? throw new Error('Invalid finfo object');
        return $given ?: $own;
    }
}

function finfo_open(int $flags = FILEINFO_NONE, ?string $magic_database = null): finfo|false
{
    $info = new finfo();
    $problem = $info->__start($flags, $magic_database);
    return $problem === null ? $info : __warn($problem);
}

#[Deprecated(since: '8.5', message: 'as finfo objects are freed automatically')]
function finfo_close(finfo $finfo): true
{
    return true;
}

function finfo_set_flags(finfo $finfo, int $flags): true
{
    return $finfo->__useFlags($flags);
}

function finfo_file(finfo $finfo, string $filename, int $flags = FILEINFO_NONE, $context = null): string|false
{
    return $finfo->__file(2, $filename, $flags, $context);
}

function finfo_buffer(finfo $finfo, string $string, int $flags = FILEINFO_NONE, $context = null): string|false
{
    return $finfo->__buffer($string, $flags, func_num_args() > 3);
}

function mime_content_type($filename): string|false
{
    if (is_string($filename)) {
        return __describe_file(null, 1, $filename, FILEINFO_MIME_TYPE, null);
    }
    if (!str_starts_with(gettype($filename), 'resource')) {
        throw new TypeError(__argument(1, 'must be of type resource|string, ' . get_debug_type($filename) . ' given'));
    }
    $position = ftell($filename);
    rewind($filename);
    $type = __describe_stream(null, $filename, FILEINFO_MIME_TYPE);
    fseek($filename, $position);
    return $type;
}
