<?php
// The files that keys and certificates are read from and written to, which may be embedded in the executable.

#[Internal]
function __openssl_read_file(string $path): ?string
{
    $stream = $path === '' || str_contains($path, "\0") ? '' : __open_local($path, 'rb');
    return is_string($stream) || is_dir($path) ? null : __read_all($stream, -1);
}

/** PEM text stands for itself, and "file://PATH" for what that file holds. */
#[Internal]
function __openssl_source(string $text): string
{
    return str_starts_with($text, 'file://') ? __openssl_read_file(substr($text, 7)) ?? '' : $text;
}

#[Internal]
function __openssl_write_file(string $path, string|false $content): bool
{
    __check_path(2, $path);
    if ($content === false) {
        return false;
    }
    $stream = __open_local($path, 'wb');
    return is_string($stream) ? __warn("Error opening file $path") : fwrite($stream, $content) === strlen($content);
}

/** Assigns a result that there is, and tells whether there was one. */
#[Internal]
function __openssl_give(mixed &$output, mixed $result): bool
{
    if ($result !== false) {
        $output = $result;
    }
    return $result !== false;
}
