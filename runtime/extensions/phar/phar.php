<?php
// Tools ask Phar whether they run from an archive. Archives themselves can be neither read nor written.

class Phar
{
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
