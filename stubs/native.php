<?php

// For editors and analysers. A compiled program has these classes built in, and plain PHP does not need them.

namespace Native;

/** Makes a function or a class a named export of the JavaScript module that imports its program. */
#[\Attribute(\Attribute::TARGET_FUNCTION | \Attribute::TARGET_CLASS | \Attribute::TARGET_METHOD)]
final class Export
{
    /**
     * @param bool $binary Every string in a result is a Uint8Array.
     * @param bool $bigint Every integer in a result is a bigint.
     */
    public function __construct(public readonly bool $binary = false, public readonly bool $bigint = false) {}
}

/** What a JavaScript callback or iterable threw. If nothing catches it, JavaScript gets its own value back. */
final class JavaScriptError extends \RuntimeException
{
    /** Such as "TypeError". */
    public string $name = '';
    public string $stack = '';
}
