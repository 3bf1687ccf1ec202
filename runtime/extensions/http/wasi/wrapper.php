<?php
// A program may mention a URL that it never opens, so this stands in for the wrapper and all that it needs.

#[Internal]
final class __Http
{
    public static function open(string $url, string $mode, mixed $context, bool $wantsOnlyHeaders = false): mixed
    {
        return __connect($url, 0, null, $context, $code);
    }
}
