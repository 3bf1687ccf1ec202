<?php
// Between archives and files: adding many, extracting, and the zip:// wrapper.

#[Internal]
function __zip_not_empty(int $position, string $text): string
{
    return $text !== '' ? $text : throw new ValueError(__argument($position, 'must not be empty'));
}

#[Internal]
function __zip_matching_files(string $pattern, string $folder): array|false
{
    $names = @scandir($folder);
    if ($names === false) {
        return false;
    }
    $matching = preg_grep($pattern, $names);
    if ($matching === false) {
        return __warn('Invalid expression');
    }
    $paths = array_map(fn(string $name): string => "$folder/$name", $matching);
    return array_values(array_filter($paths, fn(string $path): bool => !is_dir($path)));
}

#[Internal]
function __zip_add_all(ZipArchive $zip, array|false $paths, array $options): array|false
{
    foreach (['remove_path', 'add_path', 'enc_password'] as $name) {
        if (!is_string($value = $options[$name] ?? '')) {
            throw new TypeError("Option \"$name\" must be of type string, " . get_debug_type($value) . ' given');
        }
    }
    $removed = $options['remove_path'] ?? null;
    foreach ($paths ?: [] as $path) {
        $name = match (true) {
            !empty($options['remove_all_path']) => basename($path),
            $removed === null || $path === $removed || !str_starts_with($path, $removed) => $path,
            default => substr($path, strlen($removed) + (int) ($path[strlen($removed)] === '/')),
        };
        $name = ($options['add_path'] ?? '') . $name;
        [$method, $cipher] = [(int) ($options['comp_method'] ?? -1), (int) ($options['enc_method'] ?? -1)];
        if (
            !$zip->addFile($path, $name, 0, 0, (int) ($options['flags'] ?? ZipArchive::FL_OVERWRITE)) ||
            ($method >= 0 && !$zip->setCompressionIndex($zip->lastId, $method, (int) ($options['comp_flags'] ?? 0))) ||
            ($cipher >= 0 && !$zip->setEncryptionIndex($zip->lastId, $cipher, $options['enc_password'] ?? null))
        ) {
            return false;
        }
    }
    return $paths;
}

#[Internal]
function __zip_extract(ZipArchive $zip, string $folder, array|string|null $names, int $count): bool
{
    if ($folder === '' || !(file_exists($folder) || mkdir($folder, 0777, true)) || $names === []) {
        return false;
    }
    for ($index = 0; $names === null && $index < $count; $index++) {
        if (!__zip_extract_entry($zip, $folder, $index)) {
            return false;
        }
    }
    foreach ((array) $names as $name) {
        if (is_string($name) && !__zip_extract_entry($zip, $folder, $zip->locateName($name))) {
            return false;
        }
    }
    return true;
}

/** No name leads out of the folder: ".." stops at its top, and a leading slash counts for nothing. */
#[Internal]
function __zip_extract_entry(ZipArchive $zip, string $folder, int|false $index): bool
{
    $entry = $index === false ? false : $zip->statIndex($index);
    if ($entry === false) {
        return false;
    }
    $parts = [];
    foreach (explode('/', strtr($entry['name'], DIRECTORY_SEPARATOR, '/')) as $part) {
        if ($part === '..') {
            array_pop($parts);
        } elseif ($part !== '' && $part !== '.') {
            $parts[] = $part;
        }
    }
    $path = "$folder/" . implode('/', $parts);
    $isFolder = str_ends_with($entry['name'], '/');
    $parent = $isFolder ? $path : dirname($path);
    if (!file_exists($parent) && !mkdir($parent, 0777, true)) {
        return false;
    }
    if ($isFolder) {
        return true;
    }
    $source = $parts === [] ? false : $zip->getStreamIndex($index);
    $target = $source === false ? false : fopen($path, 'w+b');
    if ($target === false) {
        return false;
    }
    do {
        $data = @fread($source, 65536);
    } while ($data !== false && $data !== '' && fwrite($target, $data) === strlen($data));
    fclose($target);
    touch($path, $entry['mtime']);
    return $data === '' || $data === false; // as in PHP, only a failure to write counts
}

#[Internal, OnMention('zip://')]
final class __ZipWrapper
{
    /** The stream of an entry, from "zip://ARCHIVE#ENTRY", or the reason why there is none. */
    public static function open(string $uri, string $mode, mixed $context): mixed
    {
        [$path, $name] = explode('#', substr($uri, strlen('zip://')), 2) + ['', ''];
        $zip = new ZipArchive();
        if ($path === '' || !str_starts_with($mode, 'r') || $zip->open($path, ZipArchive::RDONLY) !== true) {
            return 'operation failed';
        }
        $options = $context === null ? [] : stream_context_get_options($context);
        $zip->setPassword((string) ($options['zip']['password'] ?? ''));
        $stream = $zip->getStream($name);
        if ($stream === false) {
            return 'operation failed';
        }
        foreach (['wrapper_type' => 'zip wrapper', 'mode' => $mode, 'uri' => $uri] as $property => $value) {
            __stream_set($stream, $property, $value);
        }
        return $stream;
    }
}
