<?php
// The kinds of image that PHP can measure.

const IMAGETYPE_GIF = 1;
const IMAGETYPE_JPEG = 2;
const IMAGETYPE_PNG = 3;
const IMAGETYPE_SWF = 4;
const IMAGETYPE_PSD = 5;
const IMAGETYPE_BMP = 6;
const IMAGETYPE_TIFF_II = 7;
const IMAGETYPE_TIFF_MM = 8;
const IMAGETYPE_JPC = 9;
const IMAGETYPE_JP2 = 10;
const IMAGETYPE_JPX = 11;
const IMAGETYPE_JB2 = 12;
const IMAGETYPE_SWC = 13;
const IMAGETYPE_IFF = 14;
const IMAGETYPE_WBMP = 15;
const IMAGETYPE_JPEG2000 = 9;
const IMAGETYPE_XBM = 16;
const IMAGETYPE_ICO = 17;
const IMAGETYPE_WEBP = 18;
const IMAGETYPE_AVIF = 19;
const IMAGETYPE_HEIF = 20;
const IMAGETYPE_UNKNOWN = 0;
const IMAGETYPE_COUNT = 22;
const IMAGETYPE_SVG = 21;

/** By type: the MIME type and the extension. */
#[Internal]
const __IMAGE_TYPES = [
    IMAGETYPE_GIF => ['image/gif', 'gif'],
    IMAGETYPE_JPEG => ['image/jpeg', 'jpeg'],
    IMAGETYPE_PNG => ['image/png', 'png'],
    IMAGETYPE_SWF => ['application/x-shockwave-flash', 'swf'],
    IMAGETYPE_PSD => ['image/psd', 'psd'],
    IMAGETYPE_BMP => ['image/bmp', 'bmp'],
    IMAGETYPE_TIFF_II => ['image/tiff', 'tiff'],
    IMAGETYPE_TIFF_MM => ['image/tiff', 'tiff'],
    IMAGETYPE_JPC => ['application/octet-stream', 'jpc'],
    IMAGETYPE_JP2 => ['image/jp2', 'jp2'],
    IMAGETYPE_JPX => ['application/octet-stream', 'jpx'],
    IMAGETYPE_JB2 => ['application/octet-stream', 'jb2'],
    IMAGETYPE_SWC => ['application/x-shockwave-flash', 'swf'],
    IMAGETYPE_IFF => ['image/iff', 'iff'],
    IMAGETYPE_WBMP => ['image/vnd.wap.wbmp', 'bmp'],
    IMAGETYPE_XBM => ['image/xbm', 'xbm'],
    IMAGETYPE_ICO => ['image/vnd.microsoft.icon', 'ico'],
    IMAGETYPE_WEBP => ['image/webp', 'webp'],
    IMAGETYPE_AVIF => ['image/avif', 'avif'],
    IMAGETYPE_HEIF => ['image/heif', 'heif'],
    IMAGETYPE_SVG => ['image/svg+xml', 'svg'],
];

function image_type_to_mime_type(int $image_type): string
{
    return __IMAGE_TYPES[$image_type][0] ?? 'application/octet-stream';
}

function image_type_to_extension(int $image_type, bool $include_dot = true): string|false
{
    return isset(__IMAGE_TYPES[$image_type]) ? ($include_dot ? '.' : '') . __IMAGE_TYPES[$image_type][1] : false;
}
