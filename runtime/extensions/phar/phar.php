<?php
// Tools ask Phar whether they run from an archive. Archives themselves can be neither read nor written.

class Phar
{
    public const int BZ2 = 8192;
    public const int GZ = 4096;
    public const int NONE = 0;
    public const int PHAR = 1;
    public const int TAR = 2;
    public const int ZIP = 3;
    public const int COMPRESSED = 61440;
    public const int PHP = 0;
    public const int PHPS = 1;
    public const int MD5 = 1;
    public const int OPENSSL = 16;
    public const int OPENSSL_SHA256 = 17;
    public const int OPENSSL_SHA512 = 18;
    public const int SHA1 = 2;
    public const int SHA256 = 3;
    public const int SHA512 = 4;

    final public static function running(bool $fullPath = true): string
    {
        return '';
    }

    final public static function canWrite(): bool
    {
        return false;
    }

    public function __construct(string $filename, int $flags = 12288, ?string $alias = null)
    {
        self::__callStatic('__construct', []);
    }

    public static function __callStatic(string $name, array $arguments): never
    {
        throw new Error("Phar::$name(): Phar archives are not supported by php-native");
    }
}
