<?php

// Small languages that say how to write, read or match a text.

$formats = ['%s %5d %-05.2f %x %b', "%2\$s %'*10s %e %G %c %u %%", '%*d %.*f %o %+d %10.4h'];

return [
    'sprintf' => [$formats, fn($text) => sprintf(modest($text), 3, -12, 4, 2.5, 255, 'text', PHP_INT_MIN)],
    'sscanf' => [['%d %s %[a-c] %f %x', '%2$s %1$3d %*c %n %[^,]'], fn($text) => sscanf('12 word abc 1.5e3 ff', $text)],
    'pack' => [['nvc2a4A*H3', 'JeZ5x2X@9g'], fn($text) => pack(modest($text), 1, 2, 3, 4, 'ab', 'cd', 'ef')],
    'unpack' => [['nbig/c2c/a4s/H*h', 'J/@2/X1/Z3z/e*'], fn($text) => unpack($text, 'abcdefghijklmnopqrstuvwx')],
    'byte ranges' => [
        ['a..f0..9', "\0..\37!@\177..\377", 'z..A..'],
        fn($text) => [trim('abc.xyz019', $text), addcslashes("a.Z9\n\xe9", $text), ucwords('a.b9c', $text)],
    ],
    'fnmatch' => [
        ["*.[ch]\nsrc/main.c", "src/[!a-l]?i\\n*\nsrc/main.c", "[[:alpha:].]*[]x-]\n.Ax"],
        fn($text) => [fnmatch(...twoParts($text)), fnmatch(...twoParts($text), flags: FNM_PATHNAME | FNM_PERIOD)],
    ],
    'glob' => [
        ['{da,for}*.ph[o-q]', '[!a-d]?x\t.{php,{a,b}}', '*s.php'],
        // Without separators, a pattern stays in this folder.
        fn($text) => glob('parsers/' . strtr($text, '/', '_'), GLOB_BRACE | GLOB_MARK),
    ],
    'PCRE delimiters' => [
        ['/a(b)\/?/i', ' {(?<n>b{1,2})}xu', '#^a.#msUD', '(a(b))An'],
        fn($text) => [preg_match($text, 'aAb/', $groups), $groups],
    ],
    'PCRE replacements' => [['$1-\2-${1}0-$0', '\\\\1 \$2 $99 ${3'], fn($text) => preg_replace('/(a)(b)?/', $text, 'ab a')],
    'mb_ereg' => [
        ['(?<word>\w+)\s[[:digit:]é-ü]{1,2}', '^(a|\h)+?\p{Alpha}(?i:B)\z', '(\x{e9})\k<1>|[^a-c[x]]$'],
        fn($text) => [mb_ereg($text, "ab 12 é\naaB", $groups), $groups],
    ],
    'mb_ereg replacements' => [['\1-\0-\k<1>', "\\\\ é \\k'2' \\9"], fn($text) => mb_ereg_replace('(a)(é)?', $text, 'aé a')],
    'transliterator IDs' => [
        ['Cyrillic-Latin; Latin-ASCII; Lower', 'NFD; [:Nonspacing Mark:] Remove; NFC', '[^a-c\u00e9] Upper (Lower)'],
        fn($text) => Transliterator::create($text)?->transliterate('Café Привет'),
    ],
    'transliterator rules' => [
        [":: NFD; \$v = [aeiou]; \$v { b } c > 'X' | y; é <> e;", '([a-c]+) x? > $1 \u0041; ^ [[:L:]-[a-f]] > ; # note'],
        fn($text) => Transliterator::createFromRules($text)?->transliterate('zabc éx'),
    ],
];
