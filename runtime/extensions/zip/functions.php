<?php
// The old functions that read an archive. Its resource holds the archive and the next index.

#[Deprecated(since: '8.0', message: 'use ZipArchive::open() instead')]
function zip_open(string $filename)
{
    $zip = new ZipArchive();
    $outcome = $zip->open($filename, ZipArchive::RDONLY);
    return $outcome === true ? __resource_new('Zip Directory', [$zip, 0]) : $outcome;
}

#[Deprecated(since: '8.0', message: 'use ZipArchive::close() instead')]
function zip_close($zip): void
{
    __resource_state($zip, 'Zip Directory');
    __resource_close($zip);
}

#[Deprecated(since: '8.0', message: 'use ZipArchive::statIndex() instead')]
function zip_read($zip)
{
    [$archive, $index] = __resource_state($zip, 'Zip Directory');
    $stream = $index < count($archive) ? $archive->getStreamIndex($index) : false;
    if ($stream === false) {
        return false;
    }
    __resource_update($zip, [$archive, $index + 1]);
    return __resource_new('Zip Entry', ['stream' => $stream] + $archive->statIndex($index));
}

#[Deprecated(since: '8.0')]
function zip_entry_open($zip_dp, $zip_entry, string $mode = 'rb'): bool
{
    __resource_state($zip_entry, 'Zip Entry', 2);
    __resource_state($zip_dp, 'Zip Directory');
    return true;
}

#[Deprecated(since: '8.0')]
function zip_entry_close($zip_entry): bool
{
    __resource_state($zip_entry, 'Zip Entry');
    __resource_close($zip_entry);
    return true;
}

#[Deprecated(since: '8.0', message: 'use ZipArchive::getFromIndex() instead')]
function zip_entry_read($zip_entry, int $len = 1024): string|false
{
    return (string) @fread(__resource_state($zip_entry, 'Zip Entry')['stream'], $len > 0 ? $len : 1024);
}

#[Deprecated(since: '8.0', message: 'use ZipArchive::statIndex() instead')]
function zip_entry_name($zip_entry): string|false
{
    return __resource_state($zip_entry, 'Zip Entry')['name'];
}

#[Deprecated(since: '8.0', message: 'use ZipArchive::statIndex() instead')]
function zip_entry_compressedsize($zip_entry): int|false
{
    return __resource_state($zip_entry, 'Zip Entry')['comp_size'];
}

#[Deprecated(since: '8.0', message: 'use ZipArchive::statIndex() instead')]
function zip_entry_filesize($zip_entry): int|false
{
    return __resource_state($zip_entry, 'Zip Entry')['size'];
}

#[Deprecated(since: '8.0', message: 'use ZipArchive::statIndex() instead')]
function zip_entry_compressionmethod($zip_entry): string|false
{
    $names = [
        'stored', 'shrunk', 'reduced', 'reduced', 'reduced', 'reduced', 'imploded', 'tokenized', 'deflated',
        'deflatedX', 'implodedX',
    ];
    return $names[__resource_state($zip_entry, 'Zip Entry')['comp_method']] ?? false;
}
