<?php
// Measuring an image from its header.

/** An image's bytes. From a stream, only as much is read as is asked for. */
#[Internal]
final class __ImageSource
{
    public function __construct(private string $data, private mixed $stream) {}

    public function has(int $end): bool
    {
        while (strlen($this->data) < $end && $this->stream !== null) {
            $more = (string) fread($this->stream, max(8192, strlen($this->data)));
            $this->data .= $more;
            $this->stream = $more === '' ? null : $this->stream;
        }
        return strlen($this->data) >= $end;
    }

    public function bytes(int $at, int $length): string
    {
        $this->has($at + $length);
        return substr($this->data, $at, $length);
    }

    /** Unsigned, and -1 past the end. */
    public function number(int $at, int $size, bool $isLittle = false): int
    {
        if ($at < 0 || ($at + $size > strlen($this->data) && !$this->has($at + $size))) {
            return -1;
        }
        for ($number = $index = 0; $index < $size; $index++) {
            $number = $number << 8 | ord($this->data[$at + ($isLittle ? $size - 1 - $index : $index)]);
        }
        return $number;
    }
}

#[Internal]
function __image_type(__ImageSource $image, string $name): int
{
    $start = $image->bytes(0, 12);
    $type = match (substr($start, 0, 3)) {
        'GIF' => IMAGETYPE_GIF,
        "\xff\xd8\xff" => IMAGETYPE_JPEG,
        "\x89PN" => match (true) {
            str_starts_with($start, "\x89PNG\r\n\x1a\n") => IMAGETYPE_PNG,
            strlen($start) >= 8 => (int) __warn('PNG file corrupted by ASCII conversion'),
            default => null,
        },
        'FWS' => IMAGETYPE_SWF,
        'CWS' => IMAGETYPE_SWC,
        '8BP' => IMAGETYPE_PSD,
        "\xff\x4f\xff" => IMAGETYPE_JPC,
        'RIF' => strlen($start) < 12 ? null : (substr($start, 8) === 'WEBP' ? IMAGETYPE_WEBP : IMAGETYPE_UNKNOWN),
        default => match (substr($start, 0, 4)) {
            "II*\0" => IMAGETYPE_TIFF_II,
            "MM\0*" => IMAGETYPE_TIFF_MM,
            'FORM' => IMAGETYPE_IFF,
            "\0\0\1\0" => IMAGETYPE_ICO,
            default => match (true) {
                strlen($start) > 2 && str_starts_with($start, 'BM') => IMAGETYPE_BMP,
                $start === "\0\0\0\x0cjP  \r\n\x87\n" => IMAGETYPE_JP2,
                substr($start, 4, 4) === 'ftyp' => __BoxedImages::type($image),
                strlen($start) >= 4 && __ImageHeaders::wbmp($image) !== null => IMAGETYPE_WBMP,
                strlen($start) < 12 => null,
                __TextImages::xbm($image) !== null => IMAGETYPE_XBM,
                __TextImages::svg($image) !== null => IMAGETYPE_SVG,
                default => IMAGETYPE_UNKNOWN,
            },
        },
    };
    return $type ?? (int) __warn("Error reading from $name!", E_NOTICE);
}

#[Internal]
function __measure_image(__ImageSource $image, string $name, ?array &$segments): array|false
{
    $type = __image_type($image, $name);
    $size = match ($type) {
        IMAGETYPE_GIF => __ImageHeaders::gif($image),
        IMAGETYPE_JPEG => __ImageHeaders::jpeg($image, $segments),
        IMAGETYPE_PNG => __ImageHeaders::png($image),
        IMAGETYPE_SWF => __ImageHeaders::swf($image->bytes(8, 32)),
        IMAGETYPE_SWC => __ImageHeaders::swf(__optional_class('__PackedFlash', 'IMAGETYPE_SWC')::header($image)),
        IMAGETYPE_PSD => $image->has(22) ? [$image->number(18, 4), $image->number(14, 4), 0, 0] : null,
        IMAGETYPE_BMP => __ImageHeaders::bmp($image),
        IMAGETYPE_TIFF_II, IMAGETYPE_TIFF_MM => __ImageHeaders::tiff($image, $type === IMAGETYPE_TIFF_II),
        IMAGETYPE_JPC => __BoxedImages::codestream($image, 0),
        IMAGETYPE_JP2 => __BoxedImages::jp2($image),
        IMAGETYPE_IFF => __ImageHeaders::iff($image),
        IMAGETYPE_WBMP => __ImageHeaders::wbmp($image),
        IMAGETYPE_XBM => __TextImages::xbm($image),
        IMAGETYPE_ICO => __ImageHeaders::ico($image),
        IMAGETYPE_WEBP => __ImageHeaders::webp($image),
        IMAGETYPE_AVIF, IMAGETYPE_HEIF => __BoxedImages::heif($image),
        IMAGETYPE_SVG => __TextImages::svg($image),
        default => null,
    };
    if ($size === null) {
        return false;
    }
    [$width, $height, $bits, $channels] = $size;
    [$widthUnit, $heightUnit] = [$size[4] ?? 'px', $size[5] ?? 'px'];
    $result = [$width, $height, $type];
    if ($widthUnit === 'px' && $heightUnit === 'px') {
        $result[] = "width=\"$width\" height=\"$height\"";
    }
    if ($bits !== 0) {
        $result['bits'] = $bits;
    }
    if ($channels !== 0) {
        $result['channels'] = $channels;
    }
    $result['mime'] = image_type_to_mime_type($type);
    $result['width_unit'] = $widthUnit;
    $result['height_unit'] = $heightUnit;
    return $result;
}

function getimagesize(string $filename, &$image_info = null): array|false
{
    __check_path(1, $filename);
    $image_info = func_num_args() > 1 ? [] : null;
    $stream = __open($filename, 'rb');
    return $stream === false ? false : __measure_image(new __ImageSource('', $stream), $filename, $image_info);
}

function getimagesizefromstring(string $string, &$image_info = null): array|false
{
    $image_info = func_num_args() > 1 ? [] : null;
    return __measure_image(new __ImageSource($string, null), $string, $image_info);
}

/** Reads the records that a JPEG's APP13 segment holds. */
function iptcparse(string $iptc_block): array|false
{
    $at = min(strpos("$iptc_block\x1c\1", "\x1c\1"), strpos("$iptc_block\x1c\2", "\x1c\2"));
    $block = new __ImageSource($iptc_block, null);
    for ($records = []; $block->number($at, 1) === 0x1c && $block->has($at + 5); $at = $start + $length) {
        $isLong = $block->number($at + 3, 1) > 127;
        [$start, $length] = $isLong ? [$at + 9, $block->number($at + 5, 4)] : [$at + 5, $block->number($at + 3, 2)];
        if ($length < 0 || !$block->has($start + $length)) {
            break;
        }
        $name = sprintf('%d#%03d', $block->number($at + 1, 1), $block->number($at + 2, 1));
        $records[$name][] = $block->bytes($start, $length);
    }
    return $records ?: false;
}
