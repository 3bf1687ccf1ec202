<?php
// The tables of the East Asian encodings are large, so this class stands for them.

/** A program has them if it names one, lists encodings, or gives a function an encoding that is not a literal. */
#[Internal, Native('east_asian_native'), Inert]
#[OnMention(
    '\b(?:s?jis|shift.jis|euc(?!l)|gb-?(?:k|\d{4,5})|big-?(?:5|five)|uhc|(?:cp|ms|windows)-?(?:9[345]\d|31j|51932))',
    'ms_kanji|cn-gb|iso-2022-jp|mb_list_encodings|mb_language|iconv_mime_decode|convert\.iconv\.',
    '^(?:mb_|iconv)\w* \$\w*encodings?$',
)]
final class __EastAsianEncodings {}
