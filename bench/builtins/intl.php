<?php
// Times normalization, graphemes, domain names and transliteration.

require __DIR__ . '/timing.php';

function texts(int $size): object
{
    $mixed = str_repeat('Grüße aus Köln, Привет 你好 👍🏽 ', $size);
    return (object) [
        'mixed' => $mixed,
        'decomposed' => Normalizer::normalize($mixed, Normalizer::NFD),
        'latin' => str_repeat('Crème brûlée à Łódź ', $size),
        'ascii' => str_repeat('Plain text only ', $size),
        'needle' => $mixed . 'Ende',
        'domain' => $domain = str_repeat('bücher.', min($size, 12)) . 'example',
        'punycode' => idn_to_ascii($domain),
    ];
}

$slug = Transliterator::create('Any-Latin; Latin-ASCII; Lower()');
$plain = Transliterator::create('NFD; [:Nonspacing Mark:] Remove; NFC');

time_cases([
    'normalize composed' => fn ($input) => Normalizer::normalize($input->mixed),
    'normalize to NFC' => fn ($input) => Normalizer::normalize($input->decomposed),
    'normalize to NFD' => fn ($input) => Normalizer::normalize($input->mixed, Normalizer::NFD),
    'normalizer_is_normalized' => fn ($input) => normalizer_is_normalized($input->mixed),
    'grapheme_strlen' => fn ($input) => grapheme_strlen($input->mixed),
    'grapheme_strlen ASCII' => fn ($input) => grapheme_strlen($input->ascii),
    'grapheme_substr' => fn ($input) => grapheme_substr($input->mixed, 3, -3),
    'grapheme_stripos' => fn ($input) => grapheme_stripos($input->needle, 'ende'),
    'grapheme_strpos early' => fn ($input) => grapheme_strpos($input->mixed, 'aus'),
    'grapheme_strrpos' => fn ($input) => grapheme_strrpos($input->mixed, 'aus'),
    'grapheme_str_split' => fn ($input) => grapheme_str_split($input->mixed),
    'idn_to_ascii' => fn ($input) => idn_to_ascii($input->domain),
    'idn_to_utf8' => fn ($input) => idn_to_utf8($input->punycode),
    'transliterate to ASCII' => fn ($input) => $slug->transliterate($input->mixed),
    'transliterate accents' => fn ($input) => $plain->transliterate($input->latin),
], texts(1), texts(300));
