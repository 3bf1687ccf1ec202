<?php

// Feeds the runtime's parsers mutations of valid texts. Arguments: the seed, and the number of inputs for each parser.
//
// It prints a digest of each parser's answers. With a third argument it prints every input and answer instead, to find
// the one that crashes or to compare with PHP.

class Point
{
    public $x = 1;
    protected ?int $y = 2;
    private array $z = [];
}

class Packed
{
    public $data;

    public function __serialize(): array
    {
        return ['data' => $this->data];
    }

    public function __unserialize(array $fields): void
    {
        $this->data = $fields;
    }
}

enum Suit: string
{
    case Hearts = 'h';
}

const EDGES = ['0', '-1', '1', '2', '99', '4294967296', '9223372036854775807', '-9223372036854775808', '1e999', "\0", "\xff"];

/** @param list<string> $samples */
function mutate(array $samples): string
{
    $pick = fn(array $items): string => $items[mt_rand(0, count($items) - 1)];
    $text = $pick($samples);
    for ($edits = mt_rand(1, 3); $edits > 0; $edits--) {
        $position = mt_rand(0, strlen($text));
        $donor = $pick($samples);
        $piece = substr($donor, mt_rand(0, strlen($donor) - 1), mt_rand(1, 12));
        $text = match (mt_rand(0, 6)) {
            0 => substr($text, 0, $position),
            1 => substr_replace($text, '', $position, mt_rand(1, 4)),
            2 => substr_replace($text, chr(mt_rand(0, 255)), $position, 1),
            3 => substr_replace($text, $piece[0], $position, 1),
            4 => substr_replace($text, $piece, $position, 0),
            5 => substr_replace($text, $piece, $position, strlen($piece)),
            6 => replaceNumber($text, $position, $pick(EDGES)),
        };
    }
    return $text;
}

function replaceNumber(string $text, int $position, string $replacement): string
{
    $start = $position + strcspn($text, '0123456789', $position);
    return substr_replace($text, $replacement, $start, strspn($text, '0123456789', $start));
}

/** Keeps widths and repeat counts small, since a huge one asks for gigabytes, under PHP too. */
function modest(string $format): string
{
    for ($position = 0; $position < strlen($format); $position++) {
        $digits = strspn($format, '0123456789', $position);
        if ($digits > 3) {
            $format = substr_replace($format, '', $position, $digits - 3);
        }
    }
    return $format;
}

/** What parses is also compiled, in a child, since a compile error ends the process. */
function parseAndCompile(string $source): int
{
    $tokens = token_get_all($source, TOKEN_PARSE);
    if (pcntl_fork() === 0) {
        ini_set('display_errors', '0');
        try {
            eval('return; ?>' . $source);
        } finally {
            exit;
        }
    }
    pcntl_wait($status);
    if (pcntl_wifsignaled($status)) {
        fwrite(STDERR, "runtime error: a signal ended the compilation of\n$source");
    }
    return count($tokens);
}

$sources = array_map(file_get_contents(...), glob('../../test/fixtures/{syntax,objects,values}/*.php', GLOB_BRACE));
$shared = [1.5, 'text', new Point(), new Packed(), Suit::Hearts, null, true];
$shared[] = &$shared[0];
$shared[] = $shared[2];
$formats = ['%s %5d %-05.2f %x %b', "%2\$s %'*10s %e %G %c %u %%", '%*d %.*f %o %+d %10.4h'];
$dates = [
    '2024-02-29T13:45:10.123+02:00',
    'last day of february 2023 noon',
    'Mon, 15 Aug 2005 15:52:01 Europe/Paris',
    '+1 week 2 days ago 3pm',
    '@1700000000.5',
    '2020W101 10/11/2012 third friday of next month',
];
$parsers = [
    'json_decode' => [
        ['{"a":[1,-2.5e3,true,null],"b":{"":"\u00e9\ud83d\ude00\n"},"0":12345678901234567890}', '[[[],{}],"é\\\\",0.1]'],
        fn($text) => [json_validate($text), json_encode(json_decode($text)), json_decode($text, true, 3, JSON_BIGINT_AS_STRING)],
    ],
    'unserialize' => [
        [serialize($shared), serialize((object) ['a' => [1 => 'x'], 'b' => new ArrayObject([1])]), 'a:2:{i:0;R:1;i:0;d:INF;}'],
        fn($text) => unserialize($text),
    ],
    'sprintf' => [$formats, fn($text) => sprintf(modest($text), 3, -12, 4, 2.5, 255, 'text', PHP_INT_MIN)],
    'sscanf' => [['%d %s %[a-c] %f %x', '%2$s %1$3d %*c %n %[^,]'], fn($text) => sscanf('12 word abc 1.5e3 ff', $text)],
    'pack' => [['nvc2a4A*H3', 'JeZ5x2X@9g'], fn($text) => pack(modest($text), 1, 2, 3, 4, 'ab', 'cd', 'ef')],
    'unpack' => [['nbig/c2c/a4s/H*h', 'J/@2/X1/Z3z/e*'], fn($text) => unpack($text, 'abcdefghijklmnopqrstuvwx')],
    'strtotime' => [$dates, fn($text) => strtotime($text, 1700000000)],
    'date' => [['D, d M Y H:i:s e T P', 'o-W N jS z t L u v \Y'], fn($text) => date($text, 1700000000)],
    'date_parse_from_format' => [
        ["Y-m-d H:i:s.u P\n2024-02-29 13:45:10.5 +02:00", "!D, jS M y g A e|+\nMon, 1st Aug 05 3 PM UTC", "U z ?*#\n17 45 ab;"],
        fn($text) => date_parse_from_format(...explode("\n", "$text\n", 2)),
    ],
    'DateInterval' => [['P1Y2M3W4DT5H6M7S', 'P0001-02-03T04:05:06'], fn($text) => new DateInterval($text)->format('%y %m %d %h %i %s')],
    'str_getcsv' => [["a,\"b \"\"c\"\", d\",,\\\"e\r\n", ' "x" y,"z'], fn($text) => str_getcsv($text, ',', '"', '\\')],
    'parse_url' => [['https://user:pass@[::1]:8080/a/b?c=1#d', '//host:80?x', 'mailto:a@b'], fn($text) => parse_url($text)],
    'PHP' => [$sources, parseAndCompile(...)],
    'html' => [
        ['<p a="b>">&amp;&#x1F600;&#233;&eacute;<!-- c --><?php 1 ?></p>'],
        fn($text) => [html_entity_decode($text), htmlspecialchars($text, double_encode: false), strip_tags($text, '<p>')],
    ],
];

[, $seed, $count] = $argv + [1 => 1, 2 => 1000];
$isVerbose = isset($argv[3]);
error_reporting(E_ERROR);
foreach ($parsers as $name => [$samples, $parse]) {
    mt_srand((int) $seed);
    $digest = 0;
    for ($number = 0; $number < $count; $number++) {
        $input = mutate($samples);
        if ($isVerbose) {
            echo $name, ' ', addcslashes($input, "\0..\37\177..\377"), ' => ';
            flush();
        }
        try {
            $answer = serialize($parse($input));
        } catch (Throwable $error) {
            $answer = $error::class;
        }
        $digest = crc32($digest . $answer);
        if ($isVerbose) {
            echo addcslashes($answer, "\0..\37\177..\377"), "\n";
        }
    }
    printf("%s: %d inputs, digest %08x\n", $name, $count, $digest);
}
