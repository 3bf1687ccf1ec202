<?php

// The part of generate-tables.php that makes the East Asian tables. mbstring/code_pages.h describes them.

declare(strict_types=1);

/** Those of mbstring. The tables of iconv differ from them a little. */
const MULTIBYTE_ENCODINGS = [
    'EUC-JP', 'SJIS', 'eucJP-win', 'CP932', 'SJIS-win', 'CP51932', 'JIS', 'ISO-2022-JP', 'GB18030', 'GB18030-2022',
    'EUC-CN', 'CP936', 'BIG-5', 'CP950', 'EUC-KR', 'UHC',
];
const ICONV_ALIASES = [
    'EUC-JP' => 'EUCJP',
    'SJIS' => 'Shift_JIS SHIFT-JIS MS_Kanji csShiftJIS',
    'CP932' => '',
    'ISO-2022-JP' => 'csISO2022JP ISO2022JP',
    'GBK' => '',
    'CP936' => 'MS936 Windows-936',
    'GB18030' => '',
    'EUC-CN' => 'GB2312 CN-GB EUCCN csGB2312',
    'BIG5' => 'BIG-5 BIG-FIVE BIGFIVE CN-BIG5 csBig5',
    'CP950' => '',
    'EUC-KR' => 'EUCKR csEUCKR',
    'CP949' => 'UHC',
];

final class CodePage
{
    private const array SETS = ["\e(J" => '', "\e(I" => "\x8e", "\e\$(D" => "\x8f", "\e\$B" => ''];

    /** @var array<int, int> by key */
    public array $codes = [];
    public string $form;

    public function __construct(public string $name, public bool $isOfIconv)
    {
        $this->form = match (true) {
            in_array($name, ['JIS', 'ISO-2022-JP'], true) => 'FORM_ISO_2022_JP',
            (bool) preg_match('/^euc-?jp/i', $name) => 'FORM_EUC_JP',
            default => 'FORM_PLAIN',
        };
        for ($key = 1; $key <= 0xffff; $key++) {
            $isOfThree = $key > 0xff && $key < 0x8000;
            if (!$isOfThree || $this->form !== 'FORM_PLAIN') {
                $this->codes[$key] = $this->read($isOfThree ? "\x8f" . pack('n', $key + 0x8000) : self::bytes($key));
            }
        }
        $this->codes = array_filter($this->codes);
    }

    /** @param array<string, CodePage> $earlier by symbol */
    public function definition(string $symbol, array $earlier): string
    {
        $ascii = array_combine(range(1, 127), range(1, 127));
        $choices = ['NULL' => self::changes($ascii, $this->codes)];
        foreach ($earlier as $name => $page) {
            $choices["&$name"] = self::changes($page->codes, $this->codes);
        }
        $base = array_search(min(array_map(count(...), $choices)), array_map(count(...), $choices), true);
        $fields = [
            $base,
            self::literal(self::runs($choices[$base])),
            self::literal($this->preferences()),
            str_starts_with($this->name, 'GB18030') ? self::literal($this->ranges()) : 'NULL',
            ltrim(lines($this->leads(), '', '"')),
            self::literal(self::markingErrors($this->exceptions(...))),
            self::literal(self::markingErrors($this->sizes(...))),
            "$this->form, NULL, NULL",
        ];
        return "static CodePage $symbol = {\n    " . implode(",\n    ", $fields) . ",\n};";
    }

    /** Elsewhere, what is malformed is dropped. */
    private static function markingErrors(Closure $ask): array
    {
        mb_substitute_character(ord('?'));
        $answer = $ask();
        mb_substitute_character('none');
        return $answer;
    }

    private static function bytes(int $key): string
    {
        return ltrim(pack('n', $key), "\0");
    }

    /** Its code point, or zero unless it is one character, and that is below U+10000. */
    private function read(string $bytes): int
    {
        if ($this->form === 'FORM_ISO_2022_JP') {
            $low = $bytes & "\x7f\x7f\x7f";
            $bytes = match (true) {
                $bytes === "\x80", $bytes === "\x81" => "\e(J" . ($bytes === "\x80" ? '\\' : '~') . "\e(B",
                strlen($bytes) === 1 => $bytes === $low && $bytes !== "\e" ? $bytes : "\xff",
                !preg_match('/^[\x8e\x8f]?[\xa1-\xfe]+$/', $bytes) => "\xff",
                default => (["\x8e" => "\e(I", "\x8f" => "\e\$(D"][$bytes[0]] ?? "\e\$B$low[0]") . substr($low, 1) . "\e(B",
            };
        }
        $text = $this->isOfIconv
            ? (string) @iconv($this->name, 'UTF-8', $bytes)
            : (mb_check_encoding($bytes, $this->name) ? mb_convert_encoding($bytes, 'UTF-8', $this->name) : '');
        return mb_strlen($text) === 1 && mb_ord($text) <= 0xffff ? mb_ord($text) : 0;
    }

    /** Zero if it has none, or takes four bytes. */
    private function keyOf(string $character): int
    {
        $bytes = $this->isOfIconv
            ? (string) @iconv('UTF-8', $this->name, $character)
            : mb_convert_encoding($character, $this->name, 'UTF-8');
        foreach ($this->form === 'FORM_ISO_2022_JP' ? self::SETS : [] as $escape => $lead) {
            if (str_starts_with($bytes, $escape)) {
                $low = substr($bytes, strlen($escape), -3);
                $bytes = ['\\' => "\x80", '~' => "\x81"][$escape === "\e(J" ? $low : ''] ??
                    $lead . ($low | str_repeat("\x80", strlen($low)));
            }
        }
        return [0, $key = hexdec(bin2hex(substr($bytes, -2))), $key, $key - 0x8000][strlen($bytes)] ?? 0;
    }

    private static function changes(array $from, array $to): array
    {
        $changes = array_diff_assoc($to, $from) + array_fill_keys(array_keys(array_diff_key($from, $to)), 0);
        ksort($changes);
        return $changes;
    }

    /** @return list<int> */
    private static function runs(array $codes): array
    {
        $rising = function (int $key) use ($codes): int {
            for ($count = 1; ($codes[$key + $count] ?? null) === $codes[$key] + $count; $count++) {
            }
            return $count;
        };
        $units = [];
        $next = 0;
        foreach ($codes as $key => $code) {
            if ($key < $next) {
                continue;
            }
            for ($listed = [], $next = $key; isset($codes[$next]) && $rising($next) < 6; $next++) {
                $listed[] = $codes[$next];
            }
            $next += $listed === [] ? $rising($key) : 0;
            array_push($units, $next - $key | ($listed === [] ? 0x8000 : 0), $key, ...($listed ?: [$code]));
        }
        return $units;
    }

    /** @return list<int> */
    private function preferences(): array
    {
        $lowest = array_flip(array_reverse($this->codes, true));
        $units = [];
        foreach (characters(1, 0xffff) as $code => $character) {
            if (($key = $this->keyOf($character)) !== ($lowest[$code] ?? 0)) {
                array_push($units, $code, $key);
            }
        }
        return $units;
    }

    /** @return list<int> */
    private function ranges(): array
    {
        $ranges = [];
        for ($number = 0; $number < 39420; $number++) {
            $digits = [intdiv($number, 12600), intdiv($number, 1260) % 10, intdiv($number, 10) % 126, $number % 10];
            $code = $this->read(pack('C4', $digits[0] + 0x81, $digits[1] + 48, $digits[2] + 0x81, $digits[3] + 48));
            [$count, $first, $firstCode] = array_last($ranges) ?? [0, -1, 0];
            if ($number === $first + $count && $code === $firstCode + $count) {
                $ranges[count($ranges) - 1][0]++;
            } elseif ($code !== 0) {
                $ranges[] = [1, $number, $code];
            }
        }
        return array_merge(...$ranges);
    }

    /** @return list<string> */
    private function leads(): array
    {
        $takesNext = fn (int $byte): bool => $this->form === 'FORM_ISO_2022_JP'
            ? $byte > 0x81 && $byte < 0xff
            : !$this->isOfIconv && !str_contains(mb_convert_encoding(chr($byte) . '!', 'UTF-8', $this->name), '!');
        return array_map(fn (int $byte): string => '\x' . dechex($byte), array_filter(range(128, 255), $takesNext));
    }

    /** @return list<int> */
    private function exceptions(): array
    {
        $decode = fn (string $bytes): string => mb_convert_encoding($bytes, 'UTF-8', $this->name);
        $runs = [];
        $hasOnlyPairs = $this->form === 'FORM_PLAIN' && !$this->isOfIconv && !str_starts_with($this->name, 'GB18030');
        foreach ($hasOnlyPairs ? range(0x8000, 0xffff) : [] as $key) {
            $withNext = $decode(chr($key >> 8) . '!');
            $isUsual = str_contains($withNext, '!') || $decode(pack('n', $key) . '!!') === "$withNext!!";
            if ($isUsual || isset($this->codes[$key])) {
                continue;
            }
            $key === array_sum(array_last($runs) ?? []) ? $runs[count($runs) - 1][0]++ : $runs[] = [1, $key];
        }
        return array_merge(...$runs);
    }

    /** @return list<int> */
    private function sizes(): array
    {
        $units = [];
        foreach ($this->isOfIconv || $this->form === 'FORM_ISO_2022_JP' ? [] : range(128, 255) as $byte) {
            $size = strlen(mb_str_split(chr($byte) . '!!', 1, $this->name)[0]);
            if ($size !== ($units[count($units) - 2] ?? 1)) {
                array_push($units, $size, $byte);
            }
        }
        return $units;
    }

    /** Ideographs and Hangul stand as themselves, which keeps the file small. */
    private static function literal(array $units): string
    {
        $spell = fn (int $unit): string => ($unit >= 0x4e00 && $unit <= 0x9fa5) || ($unit >= 0xac00 && $unit <= 0xd7a3)
            ? mb_chr($unit)
            : '\x' . dechex($unit);
        return 'u' . ltrim(str_replace("\n    ", "\n    u", lines(array_map($spell, $units), '', '"')));
    }
}

function writeCodePages(): void
{
    $pages = $definitions = $entries = [];
    $wanted = [
        ...array_map(fn (string $name): CodePage => new CodePage($name, false), MULTIBYTE_ENCODINGS),
        ...array_map(fn (string $name): CodePage => new CodePage($name, true), array_keys(ICONV_ALIASES)),
    ];
    foreach ($wanted as $page) {
        $symbol = ($page->isOfIconv ? 'iconv_' : '') . strtolower(strtr($page->name, '-', '_'));
        $definitions[] = $page->definition($symbol, $pages);
        $pages[$symbol] = $page;
        $entries[] = sprintf(
            "{\"%s\", %s, \"%s\",\n    ENCODING_MULTIBYTE, ORDER_MARKED, NULL, &%s}",
            $page->name,
            $page->isOfIconv ? 'NULL' : '"' . mb_preferred_mime_name($page->name) . '"',
            $page->isOfIconv ? ICONV_ALIASES[$page->name] : implode(' ', mb_encoding_aliases($page->name)),
            $symbol,
        );
    }
    $definitions[] = "static const Encoding list[] = {\n    " . implode(",\n    ", $entries) . ",\n};";
    $definitions[] = "const NativeClass east_asian_native = {0};\n"
        . 'Encodings east_asian_encodings(void) { return (Encodings){list, ' . count($entries) . '}; }';
    writeTable('east_asian', 'The East Asian encodings.', 'mbstring/code_pages.h', ...$definitions);
}
