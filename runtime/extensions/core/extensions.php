<?php
// Which of PHP's extensions each builtin belongs to.

#[Internal, OnMention('getExtensionName', 'ReflectionExtension')]
final class __Extensions
{
    /** By kind and name: the extension, in lower case. */
    private static array $owners = [];

    /** A line for each builtin, with its extension, its kind and its name. */
    #[Native, Pure]
    private static function text(): string {}

    private static function owners(string $kind): array
    {
        if (self::$owners === []) {
            foreach (explode("\n", self::text()) as $line) {
                [$extension, $listed, $name] = explode(' ', $line);
                self::$owners[$listed][$name] = $extension;
            }
        }
        return self::$owners[$kind];
    }

    /** As the extension spells it. */
    public static function of(string $kind, string $name): string
    {
        $extension = self::owners($kind)[$name] ?? 'core';
        return __EXTENSIONS[$extension] ?? $extension;
    }

    public static function names(string $extension, string $kind): array
    {
        return array_keys(self::owners($kind), strtolower($extension), true);
    }
}

function get_extension_funcs(string $extension): array|false
{
    return __Extensions::names(strcasecmp($extension, 'zend') === 0 ? 'core' : $extension, 'function') ?: false;
}
