<?php
// Times the extensions for numbers, archives, databases, file types and encodings.

require __DIR__ . '/timing.php';

final class Samples
{
    public string $long, $short, $text, $japanese, $shiftJis, $code, $jpeg, $gzip, $zip, $source;
    public GMP $longGmp, $shortGmp;
    public BcMath\Number $number;
    public SQLite3 $sqlite;
    public PDO $pdo;
    public finfo $finfo;

    public function __construct(public int $size)
    {
        mt_srand(1);
        $this->long = implode(array_map(fn () => mt_rand(1, 9), range(1, $size * 2)));
        $this->short = substr($this->long, $size);
        [$this->longGmp, $this->shortGmp] = [gmp_init($this->long), gmp_init($this->short)];
        $this->number = new BcMath\Number("$this->long.25");
        $this->text = implode("\n", array_map(fn () => 'line ' . mt_rand(), range(1, $size)));
        $this->japanese = str_repeat('日本語の文, abc ', $size);
        $this->shiftJis = mb_convert_encoding($this->japanese, 'SJIS', 'UTF-8');
        $this->code = "<?php\n" . str_repeat("echo A::class, list_of(array: \$a + 1); // note\n", $size);
        $this->jpeg = "\xff\xd8" . str_repeat("\xff\xe1\0\6Exif", $size) . "\xff\xc0\0\x11\x08\0\1\0\1\3";
        [$this->gzip, $this->zip, $this->source] = array_map(self::file(...), [gzencode($this->text), '', $this->code]);
        $this->writeZip();
        $fill = "create table t as with recursive n(i) as (select 1 union select i + 1 from n where i < $size)
            select i, 'row' || i as name, i / 3.0 as share from n";
        ($this->sqlite = new SQLite3(':memory:'))->exec($fill);
        ($this->pdo = new PDO('sqlite::memory:'))->exec($fill);
        $this->finfo = new finfo(FILEINFO_MIME);
    }

    public function writeZip(): bool
    {
        $zip = new ZipArchive();
        $zip->open($this->zip, ZipArchive::OVERWRITE);
        $zip->addFromString('text', $this->text);
        return $zip->close();
    }

    private static function file(string $content): string
    {
        file_put_contents($path = tempnam(sys_get_temp_dir(), 'builtins'), $content);
        register_shutdown_function(unlink(...), $path);
        return $path;
    }
}

function read_zip(string $path): string
{
    $zip = new ZipArchive();
    $zip->open($path);
    return $zip->getFromName('text');
}

function deflate_through_filter(string $text): string
{
    stream_filter_append($stream = fopen('php://memory', 'w+'), 'zlib.deflate', STREAM_FILTER_WRITE);
    fwrite($stream, $text);
    return stream_get_contents($stream, null, 0);
}

time_cases([
    'bcadd' => fn ($in) => bcadd($in->long, $in->short, 2),
    'bcmul' => fn ($in) => bcmul($in->long, $in->short, 2),
    'bcdiv' => fn ($in) => bcdiv($in->long, $in->short, 2),
    'bcsqrt' => fn ($in) => bcsqrt($in->short, 2),
    'bcpowmod' => fn ($in) => bcpowmod($in->long, '17', $in->short),
    'Number' => fn ($in) => $in->number * 3 + $in->number,
    'gmp_add' => fn ($in) => gmp_add($in->longGmp, $in->shortGmp),
    'gmp_strval' => fn ($in) => gmp_strval(gmp_init($in->long)),
    'GMP' => fn ($in) => $in->longGmp * $in->shortGmp % 1000003,
    'finfo' => fn ($in) => $in->finfo->buffer($in->text),
    'getimagesize' => fn ($in) => getimagesizefromstring($in->jpeg),
    'gzfile' => fn ($in) => gzfile($in->gzip),
    'compress.zlib' => fn ($in) => file_get_contents("compress.zlib://$in->gzip"),
    'zlib.deflate' => fn ($in) => deflate_through_filter($in->text),
    'zip read' => fn ($in) => read_zip($in->zip),
    'zip write' => fn ($in) => $in->writeZip(),
    'SQLite3' => fn ($in) => $in->sqlite->query('select * from t')->fetchAll(SQLITE3_ASSOC),
    'PDO' => fn ($in) => $in->pdo->query('select * from t')->fetchAll(PDO::FETCH_ASSOC),
    'from SJIS' => fn ($in) => mb_convert_encoding($in->shiftJis, 'UTF-8', 'SJIS'),
    'to SJIS' => fn ($in) => mb_convert_encoding($in->japanese, 'SJIS', 'UTF-8'),
    'iconv SJIS' => fn ($in) => iconv('SJIS', 'UTF-8', $in->shiftJis),
    'mb_detect_encoding' => fn ($in) => mb_detect_encoding($in->japanese, ['ASCII', 'UTF-8', 'ISO-8859-1'], true),
    'TOKEN_PARSE' => fn ($in) => token_get_all($in->code, TOKEN_PARSE),
    'php_strip_whitespace' => fn ($in) => php_strip_whitespace($in->source),
], new Samples(6), new Samples(2000));
