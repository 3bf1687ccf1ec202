<?php
// Blur, edges and dithering on a flat list of pixels.
function convolve($pixels, $width, $height, $kernel, $divisor)
{
    $out = $pixels;
    for ($y = 1; $y < $height - 1; $y++) {
        for ($x = 1; $x < $width - 1; $x++) {
            $sum = 0;
            for ($j = -1; $j <= 1; $j++) {
                for ($i = -1; $i <= 1; $i++) {
                    $sum += $pixels[($y + $j) * $width + $x + $i] * $kernel[$j + 1][$i + 1];
                };
            }
            $out[$y * $width + $x] = max(0, min(255, (int) ($sum / $divisor)));
        };
    }
    return $out;
}
function dither($pixels, $width)
{
    $text = '';
    for ($i = 0, $n = count($pixels) - $width - 1; $i < $n; $i++) {
        $lit = $pixels[$i] > 127;
        $error = $pixels[$i] - ($lit ? 255 : 0);
        $pixels[$i + 1] += ($error * 7) >> 4;
        $pixels[$i + $width] += ($error * 5) >> 4;
        $pixels[$i + $width + 1] += $error >> 4;
        $text .= $lit ? '#' : ' ';
    }
    return $text;
}
$width = 400;
$height = 300;
$pixels = [];
for ($i = 0; $i < $width * $height; $i++) {
    $pixels[] = ($i % $width ^ intdiv($i, $width)) & 255;
}
for ($round = 0; $round < 8 * (int) ($argv[1] ?? 1); $round++) {
    $pixels = convolve($pixels, $width, $height, [[1, 2, 1], [2, 4, 2], [1, 2, 1]], 16);
    $digest = crc32(dither(convolve($pixels, $width, $height, [[0, -1, 0], [-1, 5, -1], [0, -1, 0]], 1), $width));
}
echo $digest, "\n";
