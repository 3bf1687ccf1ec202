<?php

// Numbers, addresses and markup.

$numbers = ['-12345678901234567890.0500', '+.5', ' 1.5e-3 ', '0x1F', '0b101', '0o17', '1,234.5', '128M'];
$addresses = ['192.168.0.1', '2001:db8::ff00:42:8329', '::ffff:10.0.0.1', 'fe80::1', '01-23-45-67-89-ab', '0123.4567.89ab'];
$urls = ['https://user:pass@[::1]:8080/a/b?c=1#d', '//host:80?x', 'mailto:a@b', 'http://www.example.com./%41'];

/** An entry for a validating filter, which is tried without and with the flags. */
function validator(array $samples, int $filter, int $flags): array
{
    return [$samples, fn($text) => [filter_var($text, $filter), filter_var($text, $filter, $flags)]];
}

return [
    'numeric strings' => [$numbers, fn($text) => [is_numeric($text), (int) $text, (float) $text, intval($text, 0), hexdec($text)]],
    'ini_parse_quantity' => [$numbers, ini_parse_quantity(...)],
    'bcmath' => [$numbers, fn($text) => [bcmul($text, '1.5', 3), bcround($text, 1), (string) new BcMath\Number($text)]],
    'version_compare' => [
        ["1.2.3-beta1\n1.2.3RC2", "8.5.0-dev\n8.5pl1", "1.0+a_b\n1..0"],
        fn($text) => version_compare(...twoParts($text)),
    ],
    'strnatcmp' => [["img012.png\nimg 12.png", "0.001 a\n0.01 A"], fn($text) => strnatcmp(...twoParts($text))],
    'filter int' => validator($numbers, FILTER_VALIDATE_INT, FILTER_FLAG_ALLOW_HEX | FILTER_FLAG_ALLOW_OCTAL),
    'filter float' => validator($numbers, FILTER_VALIDATE_FLOAT, FILTER_FLAG_ALLOW_THOUSAND),
    'filter IP' => validator($addresses, FILTER_VALIDATE_IP, FILTER_FLAG_GLOBAL_RANGE),
    'filter MAC' => [$addresses, fn($text) => filter_var($text, FILTER_VALIDATE_MAC)],
    'filter email' => validator(
        ['first.last+tag@mail.example.com', '"a\"b"@[127.0.0.1]', 'é@[IPv6:2001:db8::1]'],
        FILTER_VALIDATE_EMAIL,
        FILTER_FLAG_EMAIL_UNICODE,
    ),
    'filter URL' => validator($urls, FILTER_VALIDATE_URL, FILTER_FLAG_QUERY_REQUIRED),
    'filter domain' => validator(['www.example-1.com.', 'a_b.c'], FILTER_VALIDATE_DOMAIN, FILTER_FLAG_HOSTNAME),
    'inet_pton' => [$addresses, fn($text) => [inet_pton($text), ip2long($text)]],
    'parse_url' => [$urls, fn($text) => parse_url($text)],
    'pathinfo' => [['/a/b.c/d.tar.gz', '..//.e./'], fn($text) => [pathinfo($text), dirname($text, 2)]],
    'IDN' => [
        ['Bücher.example', 'xn--bcher-kva.xn--p1ai', 'faß。日本語.jp', 'אב.a-1'],
        fn($text) => [idn_to_ascii($text, idna_info: $details), $details, idn_to_utf8($text, IDNA_CHECK_BIDI)],
    ],
    'html' => [
        ['<p a="b>">&amp;&#x1F600;&#233;&eacute;<!-- c --><?php 1 ?></p>'],
        fn($text) => [html_entity_decode($text), htmlspecialchars($text, double_encode: false), strip_tags($text, '<p>')],
    ],
];
