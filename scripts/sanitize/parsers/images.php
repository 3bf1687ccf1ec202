<?php

// The headers of images.

function box(string $name, string ...$parts): string
{
    return pack('N', 8 + strlen(implode($parts))) . $name . implode($parts);
}

function segment(int $marker, string $data): string
{
    return pack('CCn', 255, $marker, strlen($data) + 2) . $data;
}

$codestream = "\xff\x4f\xff\x51" . pack('nnNNx24nC6x', 41, 0, 50, 60, 2, 7, 1, 1, 11, 1, 1);
$properties = box('ipco', box('ispe', pack('N3', 0, 19, 20)), box('av1C', "\x81\0\x40\0"));
$items = [
    box('pitm', pack('Nn', 0, 1)),
    box('iinf', pack('Nn', 0, 1), box('infe', "\2\0\0\0\0\1\0\0av01\0")),
    box('iprp', $properties, box('ipma', pack('NNnC3', 0, 1, 1, 2, 1, 2))),
    box('iref', "\0\0\0\0"),
];
$images = [
    'GIF89a' . pack('vvCxx', 3, 4, 0xf7),
    "\x89PNG\r\n\x1a\n\0\0\0\rIHDR" . pack('NNC', 70000, 2, 16),
    "\xff\xd8" . segment(0xe0, "JFIF\0") . segment(0xc2, pack('CnnCx9', 8, 30, 40, 3)) . segment(0xda, ''),
    '8BPS' . pack('x10NN', 5, 6),
    "FWS\6\0\0\0\0" . pack('a40', "\x78\0\x05\x5f\0\0\x0f\xa0"),
    'BM' . pack('x12VVVvv', 40, 7, -8, 1, 24),
    "II*\0" . pack('VvvvVVvvVVx4', 8, 2, 256, 3, 1, 9, 257, 4, 1, 70000),
    "\0\0\0\x0cjP  \r\n\x87\n" . box('ftyp', 'jp2 ') . box('jp2c', $codestream),
    "FORM\0\0\0\0ILBMBMHD\0\0\0\x14" . pack('nnNC', 11, 12, 0, 5),
    "\0\0\1\0\1\0" . pack('C4vvVV', 16, 16, 0, 0, 1, 8, 0, 0),
    "RIFF\0\0\0\0WEBPVP8X" . pack('x8a12', "\x10\0\1\x11"),
    box('ftyp', "avif\0\0\0\0avif") . box('meta', "\0\0\0\0", ...$items),
    "#define icon_width 23\n#define icon_height 24\n",
    '<?xml version="1.0"?><svg width="25" height="26px"/>',
];

return [
    'getimagesize' => [$images, fn($bytes) => [getimagesizefromstring($bytes, $segments), $segments]],
    'iptcparse' => [["\x1c\2\5\0\5Title\x1c\2\x19\0\1a\x1c\2\x19\x80\4\0\0\0\1b"], iptcparse(...)],
];
