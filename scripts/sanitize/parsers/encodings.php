<?php

// Bytes that stand for characters, or for other bytes.

/** Feeds the filter in two pieces, since it must keep an incomplete unit. */
function filtered(string $filter, string $text): string
{
    ob_start();
    $output = fopen('php://output', 'w');
    stream_filter_append($output, $filter);
    foreach (str_split($text, intdiv(strlen($text), 2) + 1) as $piece) {
        fwrite($output, $piece);
    }
    fclose($output);
    return ob_get_clean();
}

/** An entry for mbstring's decoder of one encoding. */
function decoder(string $encoding, string $text): array
{
    return [
        [mb_convert_encoding($text, $encoding, 'UTF-8')],
        fn($bytes) => [
            mb_convert_encoding($bytes, 'UTF-8', $encoding),
            mb_check_encoding($bytes, $encoding),
            mb_strlen($bytes, $encoding),
            mb_substr($bytes, 2, 3, $encoding),
        ],
    ];
}

$unicode = "Aé日本語 e\u{323}\u{301} 한글 👩‍👩‍👧🇫🇷\r\n";
$base64 = ["SGVsbG8s\r\nIHdvcmxkIQ==", 'YWI=', '+/+/'];
$quoted = ["caf=C3=A9 =\r\nau lait=20\r\n=3d= \n"];
$headers = ["Subject: =?UTF-8?B?w6l0w6k=?=\r\n =?ISO-8859-1?Q?caf=E9_au?= lait\r\nTo: a\r\nTo: =?utf-8?q?b?="];

return [
    'base64' => [$base64, fn($text) => [base64_decode($text), base64_decode($text, true)]],
    'quoted-printable' => [$quoted, quoted_printable_decode(...)],
    'uuencode' => [[convert_uuencode(str_repeat('some text ', 6)), convert_uuencode('a')], convert_uudecode(...)],
    'escapes' => [
        ['a\n\x41\101\\\\\0\q', '%41+%e9%', '4a6B'],
        fn($text) => [stripcslashes($text), stripslashes($text), urldecode($text), hex2bin($text)],
    ],
    'base64 filter' => [$base64, fn($text) => filtered('convert.base64-decode', $text)],
    'quoted-printable filter' => [$quoted, fn($text) => filtered('convert.quoted-printable-decode', $text)],
    'dechunk' => [
        ["5\r\nhello\r\nA;name=1\r\n0123456789\r\n0\r\nTrailer: 1\r\n\r\n", "2\nab\n0\n"],
        fn($text) => filtered('dechunk', $text),
    ],
    'data URL' => [['text/plain;charset=utf-8;base64,SGk=', '//,a%20b'], fn($text) => file_get_contents("data:$text")],
    'mb_decode_mimeheader' => [$headers, mb_decode_mimeheader(...)],
    'iconv_mime_decode' => [$headers, fn($text) => iconv_mime_decode_headers($text, 0, 'UTF-8')],
    'numeric entities' => [['&#233;&#x1F600;&#65 &#X41;é'], fn($text) => mb_decode_numericentity($text, [0, 0x10ffff, 0, 0x1fffff])],
    'UTF-8' => decoder('UTF-8', $unicode),
    'UTF-16' => decoder('UTF-16', $unicode),
    'UTF-32' => decoder('UTF-32', $unicode),
    'SJIS' => decoder('SJIS', 'A日本語ｶﾅ、かな'),
    'EUC-JP' => decoder('EUC-JP', 'A日本語ｶﾅé、かな'),
    'ISO-2022-JP' => decoder('ISO-2022-JP', 'A日本語 b かな'),
    'GB18030' => decoder('GB18030', $unicode),
    'BIG-5' => decoder('BIG-5', 'A中文字、測試'),
    'UHC' => decoder('UHC', 'A한글 똠방'),
    'mb_detect_encoding' => [
        [$unicode, mb_convert_encoding('日本語のかな', 'SJIS', 'UTF-8'), "caf\xe9"],
        fn($text) => mb_detect_encoding($text, ['ASCII', 'UTF-8', 'SJIS', 'ISO-8859-1'], true),
    ],
    'iconv' => [
        [$unicode, mb_convert_encoding($unicode, 'UTF-16LE', 'UTF-8')],
        fn($text) => [iconv('UTF-8', 'ISO-8859-1//IGNORE', $text), iconv('UTF-16LE', 'UTF-8', $text), iconv_strlen($text)],
    ],
    'graphemes' => [
        [$unicode],
        fn($text) => [grapheme_str_split(mb_scrub($text)), grapheme_strlen($text), normalizer_normalize($text, Normalizer::NFKC)],
    ],
];
