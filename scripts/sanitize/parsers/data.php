<?php

// Formats that hold values.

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

$shared = [1.5, 'text', new Point(), new Packed(), Suit::Hearts, null, true];
$shared[] = &$shared[0];
$shared[] = $shared[2];
$settings = [
    "; note\n[main]\nname = some words ; why\npath = \"C:\\dir\\\"\nlist[] = 1\nlist[key] = 'two'\n",
    "a = yes\r\nflag = Off\r\nlevel = E_ALL & ~(E_NOTICE | 8)\r\n[a.b]\r\nsize = -1.5\r\nmode = 0755\r\n",
    "url = \"http://a/?b=1;c\" tail\nhome = \${NO_SUCH_VARIABLE:-other}/bin\nempty =\nbare\n\tkey 2 = null\n",
];

/** An entry for the unserialize() method of a container. */
function container(Closure $create, string $sample): array
{
    return [[$sample], fn($text) => [($container = $create())->unserialize($text), $container]];
}

return [
    'json_decode' => [
        ['{"a":[1,-2.5e3,true,null],"b":{"":"\u00e9\ud83d\ude00\n"},"0":12345678901234567890}', '[[[],{}],"é\\\\",0.1]'],
        fn($text) => [json_validate($text), json_encode(json_decode($text)), json_decode($text, true, 3, JSON_BIGINT_AS_STRING)],
    ],
    'unserialize' => [
        [serialize($shared), serialize((object) ['a' => [1 => 'x'], 'b' => new ArrayObject([1])]), 'a:2:{i:0;R:1;i:0;d:INF;}'],
        fn($text) => unserialize($text),
    ],
    'ArrayObject' => container(fn() => new ArrayObject(), 'x:i:0;a:1:{i:0;i:1;};m:a:0:{}'),
    'SplQueue' => container(fn() => new SplQueue(), 'i:4;:i:1;:s:1:"a";'),
    'SplObjectStorage' => container(fn() => new SplObjectStorage(), 'x:i:1;O:8:"stdClass":0:{},i:5;;m:a:0:{}'),
    'builtin objects' => [
        array_map(serialize(...), [
            new DateTimeImmutable('2024-02-29 13:45 Europe/Paris'),
            new DateInterval('P1DT2H'),
            new DatePeriod(new DateTime('2024-01-01 UTC'), new DateInterval('P1D'), 2),
            SplFixedArray::fromArray([1, 'a']),
            new Random\Engine\Xoshiro256StarStar(1),
            new BcMath\Number('1.50'),
        ]),
        fn($text) => unserialize($text),
    ],
    'INI' => [$settings, fn($text) => parse_ini_string($text, true)],
    'raw INI' => [$settings, fn($text) => parse_ini_string($text, true, INI_SCANNER_RAW)],
    'typed INI' => [$settings, fn($text) => parse_ini_string($text, false, INI_SCANNER_TYPED)],
    'str_getcsv' => [["a,\"b \"\"c\"\", d\",,\\\"e\r\n", ' "x" y,"z'], fn($text) => str_getcsv($text, ',', '"', '\\')],
    'parse_str' => [
        ['a=1&b[]=x+y&b[]=%41%zz&c[k][0]=&d.e f=2', 'a[=1&[b]=2& c[ d]e=3&&f&g[5]=1&g[]=2'],
        fn($text) => [parse_str($text, $values), $values],
    ],
];
