<?php
// Reading the files that the interpreter runs.

/** The text of a file for `include`, or in an array the reason why it cannot be read. */
#[Internal]
function __included_source(string $path): string|array
{
    $protocol = __protocol($path);
    $class = __user_wrapper($protocol);
    $isRemote = $protocol !== 'file' && ($protocol === 'php' || !stream_is_local($path));
    $stream = match (true) {
        $isRemote || !isset(__Wrappers::$classes[$protocol]) => 'no suitable wrapper could be found',
        $class !== null => __UserStreams::open($class, $path, 'rb', 0x4080, null),
        $protocol === 'file' => __open_local($path, 'rb'),
        default => @fopen($path, 'rb') ?: 'operation failed',
    };
    if (is_string($stream)) {
        return [$stream];
    }
    try {
        return (string) stream_get_contents($stream);
    } finally {
        fclose($stream);
    }
}

/** False if the program has put a wrapper of its own in the place of `file://`, or none. */
#[Internal]
function __reads_files_itself(): bool
{
    return isset(__Wrappers::$classes['file']) && __user_wrapper('file') === null;
}
