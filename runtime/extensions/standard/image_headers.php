<?php
// The headers of image formats. Each reader gives the width, height, bits and channels, or null. Zero is unknown.

#[Internal]
final class __ImageHeaders
{
    public static function gif(__ImageSource $image): ?array
    {
        $flags = $image->number(10, 1);
        return $flags < 0
            ? null
            : [$image->number(6, 2, true), $image->number(8, 2, true), $flags & 0x80 ? ($flags & 7) + 1 : 0, 3];
    }

    public static function png(__ImageSource $image): ?array
    {
        return $image->has(25) ? [$image->number(16, 4), $image->number(20, 4), $image->number(24, 1), 0] : null;
    }

    /** Unless `segments` is null, it gets the first of each kind of APP segment. */
    public static function jpeg(__ImageSource $image, ?array &$segments): ?array
    {
        for ($size = null, $at = 2;; $at += $length) {
            for ($start = $at; ($marker = $image->number($at, 1)) !== 0xff && $marker >= 0; $at++) {
            }
            if ($at > $start && $marker >= 0) {
                __warn('Corrupt JPEG data: ' . ($at - $start) . ' extraneous bytes before marker');
            }
            while ($marker === 0xff) {
                $marker = $image->number(++$at, 1);
            }
            $length = $image->number(++$at, 2);
            if ($marker === 0xda || $marker === 0xd9 || $length < 2) {
                return $size;
            }
            if ($size === null && $marker >> 4 === 0xc && $marker !== 0xc4 && $marker !== 0xc8 && $marker !== 0xcc) {
                [$bits, $channels] = [max($image->number($at + 2, 1), 0), max($image->number($at + 7, 1), 0)];
                $size = [max($image->number($at + 5, 2), 0), max($image->number($at + 3, 2), 0), $bits, $channels];
            }
            if ($segments === null ? $size !== null : !$image->has($at + $length)) {
                return $size;
            }
            if ($segments !== null && $marker >> 4 === 0xe) {
                $segments['APP' . ($marker & 15)] ??= $image->bytes($at + 2, $length - 2);
            }
        }
    }

    /** A rectangle in twentieths of a pixel: five bits that give the size of each of its four fields. */
    public static function swf(string $header): ?array
    {
        if (strlen($header) < 32) {
            return null;
        }
        $bits = vsprintf(str_repeat('%08b', 32), unpack('C32', $header));
        $size = bindec(substr($bits, 0, 5));
        $field = fn(int $index): int => bindec(substr($bits, 5 + $index * $size, $size));
        return [intdiv($field(1) - $field(0), 20), intdiv($field(3) - $field(2), 20), 0, 0];
    }

    public static function bmp(__ImageSource $image): ?array
    {
        $size = $image->has(30) ? $image->number(14, 4, true) : 0;
        if ($size === 12) {
            return [$image->number(18, 2, true), $image->number(20, 2, true), $image->number(25, 1), 0];
        }
        // A negative height says that the rows go downwards.
        $height = abs($image->number(22, 4, true) << 32 >> 32);
        return $size > 12 && ($size <= 64 || $size === 108 || $size === 124)
            ? [$image->number(18, 4, true), $height, $image->number(28, 2, true), 0]
            : null;
    }

    public static function tiff(__ImageSource $image, bool $isLittle): ?array
    {
        $at = $image->number(4, 4, $isLittle);
        $count = $image->number($at, 2, $isLittle);
        if ($count < 0 || !$image->has($at + 6 + 12 * $count)) {
            return null;
        }
        $size = [0, 0, 0, 0];
        for ($at += 2; $count-- > 0; $at += 12) {
            $side = [0x100 => 0, 0xa002 => 0, 0x101 => 1, 0xa003 => 1][$image->number($at, 2, $isLittle)] ?? null;
            $bytes = [1 => 1, 6 => 1, 3 => 2, 8 => 2, 4 => 4, 9 => 4][$image->number($at + 2, 2, $isLittle)] ?? null;
            if ($side !== null && $bytes !== null) {
                $size[$side] = $image->number($at + 8, $bytes, $isLittle);
            }
        }
        return $size[0] && $size[1] ? $size : null;
    }

    public static function iff(__ImageSource $image): ?array
    {
        $isImage = in_array($image->bytes(8, 4), ['ILBM', 'PBM '], true);
        for ($at = 12; $isImage && $image->has($at + 17); $at += 8 + ($image->number($at + 4, 4) + 1 & ~1)) {
            if ($image->bytes($at, 4) === 'BMHD') {
                $size = [$image->number($at + 8, 2), $image->number($at + 10, 2), $image->number($at + 16, 1)];
                return min($size) > 0 && max($size) < 32767 && $size[2] <= 32 ? [...$size, 0] : null;
            }
        }
        return null;
    }

    /** A zero, and three numbers of seven bits to the byte. It has no signature, so only small sizes count. */
    public static function wbmp(__ImageSource $image): ?array
    {
        if ($image->number(0, 1) !== 0) {
            return null;
        }
        for ($numbers = [0, 0, 0], $at = 1, $index = 0; $index < 3; $index += (int) ($byte < 128)) {
            $byte = $image->number($at++, 1);
            $numbers[$index] = $index === 0 ? 0 : $numbers[$index] << 7 | $byte & 127;
            if ($byte < 0 || $numbers[$index] > 2048) {
                return null;
            }
        }
        return $numbers[1] && $numbers[2] ? [$numbers[1], $numbers[2], 0, 0] : null;
    }

    /** The last of the icons that have the most bits. */
    public static function ico(__ImageSource $image): ?array
    {
        $count = $image->number(4, 2, true);
        $size = [256, 256, 0, 0];
        for ($at = 6; $at < 6 + 16 * $count && $image->has($at + 16); $at += 16) {
            $bits = $image->number($at + 6, 2, true);
            if ($bits >= $size[2]) {
                $size = [$image->number($at, 1) ?: 256, $image->number($at + 1, 1) ?: 256, $bits, 0];
            }
        }
        return $count >= 1 && $count <= 1024 ? $size : null;
    }

    public static function webp(__ImageSource $image): ?array
    {
        $packed = $image->number(21, 4, true);
        return match ($image->has(30) ? $image->bytes(12, 4) : '') {
            'VP8 ' => [$image->number(26, 2, true) & 0x3fff, $image->number(28, 2, true) & 0x3fff, 8, 0],
            'VP8L' => [($packed & 0x3fff) + 1, ($packed >> 14 & 0x3fff) + 1, 8, 0],
            'VP8X' => [$image->number(24, 3, true) + 1, $image->number(27, 3, true) + 1, 8, 0],
            default => null,
        };
    }
}

/** Compressed Flash files are too rare for every program that measures images to carry zlib. */
#[Internal, OnMention('IMAGETYPE_SWC|\.swf\b')]
final class __PackedFlash
{
    public static function header(__ImageSource $image): string
    {
        return (string) @inflate_add(inflate_init(ZLIB_ENCODING_DEFLATE), $image->bytes(8, 1024));
    }
}

/** The formats that are made of boxes, each a size, a name and its content. */
#[Internal]
final class __BoxedImages
{
    public static function type(__ImageSource $image): int
    {
        $brands = str_split($image->bytes(8, min(max($image->number(0, 4) - 8, 4), 256)), 4);
        return match (true) {
            in_array('avif', $brands, true), in_array('avis', $brands, true) => IMAGETYPE_AVIF,
            in_array($brands[0], ['heic', 'heix', 'mif1'], true) => IMAGETYPE_HEIF,
            default => IMAGETYPE_UNKNOWN,
        };
    }

    public static function codestream(__ImageSource $image, int $at): ?array
    {
        if ($image->number($at + 3, 1) !== 0x51) {
            __warn('JPEG2000 codestream corrupt(Expected SIZ marker not found after SOC)');
            return null;
        }
        $channels = $image->number($at + 40, 2);
        for ($bits = $index = 0; $index < $channels && $channels <= 256; $index++) {
            $bits = max($bits, $image->number($at + 42 + 3 * $index, 1) + 1);
        }
        $size = [$image->number($at + 8, 4), $image->number($at + 12, 4), $bits, $channels];
        return $channels >= 0 && $channels <= 256 ? $size : null;
    }

    public static function jp2(__ImageSource $image): ?array
    {
        $box = self::find($image, [0, PHP_INT_MAX], 'jp2c');
        $size = $box === null ? null : self::codestream($image, $box[0]);
        if ($size === null) {
            __warn('JP2 file has no codestreams at root level');
        }
        return $size;
    }

    /** From the properties of the primary item, or else of its tiles. Transparency adds a channel. */
    public static function heif(__ImageSource $image): ?array
    {
        $size = [0, 0, 0, 0];
        $meta = self::find($image, [0, PHP_INT_MAX], 'meta', 4);
        $primary = self::find($image, $meta, 'pitm');
        $outer = self::find($image, $meta, 'iprp');
        $links = self::find($image, $outer, 'ipma');
        if ($primary === null || $links === null) {
            return null;
        }
        $properties = self::boxes($image, self::find($image, $outer, 'ipco'));
        $items = self::propertiesByItem($image, $links);
        $own = $items[$image->number($primary[0] + 4, $image->number($primary[0], 1) ? 4 : 2)] ?? [];
        $hasAlpha = false;
        foreach ([...$own, ...array_keys($properties)] as $index) {
            [$at, , $name] = $properties[$index] ?? [0, 0, ''];
            if ($name === 'ispe' && $size[0] === 0) {
                [$size[0], $size[1]] = [$image->number($at + 4, 4), $image->number($at + 8, 4)];
            } elseif ($name === 'pixi' && $size[2] === 0) {
                [$size[2], $size[3]] = [$image->number($at + 5, 1), $image->number($at + 4, 1)];
            } elseif ($name === 'av1C' && $size[2] === 0) {
                $flags = $image->number($at + 2, 1);
                [$size[2], $size[3]] = [$flags & 0x20 ? 12 : ($flags & 0x40 ? 10 : 8), $flags & 0x10 ? 1 : 3];
            }
            $hasAlpha = $hasAlpha || ($name === 'auxC' && str_contains($image->bytes($at, 48), ':alpha'));
        }
        $size[3] += (int) $hasAlpha;
        return $size[0] > 0 ? $size : null;
    }

    /** Each item's places in the list of properties. */
    private static function propertiesByItem(__ImageSource $image, array $links): array
    {
        [$at, $end] = $links;
        $idSize = $image->number($at, 1) ? 4 : 2;
        $indexSize = 1 + ($image->number($at + 3, 1) & 1);
        for ($items = [], $at += 8; $at < $end && $image->has($at + $idSize + 1);) {
            [$id, $count] = [$image->number($at, $idSize), $image->number($at + $idSize, 1)];
            for ($at += $idSize + 1; $count-- > 0; $at += $indexSize) {
                $items[$id][] = ($image->number($at, $indexSize) & ($indexSize === 1 ? 0x7f : 0x7fff)) - 1;
            }
        }
        return $items;
    }

    /** The start and end of each one's content, and its name. They end with the first that is called `last`. */
    private static function boxes(__ImageSource $image, ?array $within, ?string $last = null): array
    {
        [$at, $end] = $within ?? [0, 0];
        for ($boxes = [], $name = ''; $name !== $last && $at < $end && $image->has($at + 8); $at += $size) {
            [$size, $name] = [$image->number($at, 4), $image->bytes($at + 4, 4)];
            $start = $at + ($size === 1 ? 16 : 8);
            $size = $size === 1 ? $image->number($at + 10, 6) : $size;
            $size = $size < 8 ? $end - $at : $size;
            $boxes[] = [$start, $at + $size, $name];
            if ($size >= $end - $at) {
                break;
            }
        }
        return $boxes;
    }

    private static function find(__ImageSource $image, ?array $within, string $name, int $skipped = 0): ?array
    {
        $box = array_last(self::boxes($image, $within, $name));
        return $box !== null && $box[2] === $name ? [$box[0] + $skipped, $box[1]] : null;
    }
}

/** The formats that are text. Only the first 64 KB are searched. */
#[Internal]
final class __TextImages
{
    public static function xbm(__ImageSource $image): ?array
    {
        $size = ['width' => 0, 'height' => 0];
        foreach (array_slice(explode("\n#define", "\n" . $image->bytes(0, 65536)), 1) as $line) {
            [$name, $value] = (sscanf($line, ' %s %d') ?? []) + [null, null];
            $side = array_last(explode('_', (string) $name));
            $size[$side] = (int) $value;
            if ($size['width'] && $size['height']) {
                return [$size['width'], $size['height'], 0, 0];
            }
        }
        return null;
    }

    /** Also gives the units of its width and height. */
    public static function svg(__ImageSource $image): ?array
    {
        $text = $image->number(0, 1) === ord('<') ? $image->bytes(0, 65536) : '';
        for ($at = 0; ($at = strpos($text, '<', $at)) !== false && strspn($text, '?!', $at + 1, 1); $at++) {
            $at = substr($text, $at, 4) === '<!--' ? (strpos($text, '-->', $at) ?: strlen($text) - 1) : $at;
        }
        $tag = $at === false ? '' : strtr(substr($text, $at + 1, strcspn($text, '>', $at)), "\t\r\n'", '   "');
        if (strcasecmp((string) array_last(explode(':', explode(' ', $tag)[0])), 'svg') !== 0) {
            return null;
        }
        [$width, $height] = [self::length($tag, 'width'), self::length($tag, 'height')];
        return $width === null || $height === null ? null : [$width[0], $height[0], 0, 0, $width[1], $height[1]];
    }

    /** Digits, and then any letters. */
    private static function length(string $tag, string $attribute): ?array
    {
        $pieces = explode('"', $tag);
        for ($index = 0; $index + 1 < count($pieces); $index += 2) {
            if (str_ends_with(rtrim($pieces[$index], ' ='), " $attribute")) {
                $value = $pieces[$index + 1];
                $unit = ltrim($value, '0..9');
                return $unit !== $value && trim($unit, 'a..zA..Z') === ''
                    ? [(int) substr($value, 0, strlen($value) - strlen($unit)), $unit ?: 'px']
                    : null;
            }
        }
        return null;
    }
}
