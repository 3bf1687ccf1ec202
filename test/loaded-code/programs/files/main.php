<?php
// Files that are written while the program runs, or come through a stream wrapper.

class Memory
{
    public static array $files = [];
    public $context;
    private string $rest;

    public function stream_open(string $path): bool { return is_string($this->rest = self::$files[$path] ?? '') && $this->rest !== ''; }
    public function stream_read(int $size): string { [$text, $this->rest] = [substr($this->rest, 0, $size), substr($this->rest, $size)]; return $text; }
    public function stream_eof(): bool { return $this->rest === ''; }
    public function stream_stat(): array { return []; }
    public function stream_set_option(): bool { return false; }
}

final class View
{
    private string $secret = 'private';

    public function render(string $path, array $data): string
    {
        extract($data);
        ob_start();
        require $path;
        return ob_get_clean() . $added;
    }
}

$folder = realpath(sys_get_temp_dir()) . '/loaded-' . getmypid();
mkdir($folder);
file_put_contents("$folder/view.php", "#!/bin/false\n<b><?= \$name, ' ', \$this->secret, ' ', __LINE__ ?></b>\n<?php \$added = include 'beside.php';");
file_put_contents("$folder/beside.php", '<?php return basename(__FILE__) . (__DIR__ === dirname($path) ? " beside" : "");');
file_put_contents("$folder/broken.php", "<?php\n\nfoo(;");
file_put_contents("$folder/script.php", '<?php echo implode(",", array_slice($argv, 1)), " ", basename($argv[0]), "\n";');

echo (new View())->render("$folder/view.php", ['name' => 'Ada']), "\n";
var_dump(include_once "$folder/./view.php", in_array("$folder/beside.php", get_included_files()));
file_put_contents("$folder/beside.php", '<?php return "rewritten";');
echo include "$folder/beside.php", "\n";
foreach (['one', 'one', 'one', 'two', 'two', 'two', 'six'] as $round => $text) {
    $source = "<?php static \$runs = 0; return '$text' . ++\$runs;";
    $source = $round > 1 ? "<?php return '$text' . \$round;" : $source;
    if ($source !== @file_get_contents("$folder/again.php")) file_put_contents("$folder/again.php", $source);
    usleep($round === 4 ? 50000 : 0);
    echo include "$folder/again.php", ' ', include "$folder/again.php", "\n";
}
unlink("$folder/again.php");
var_dump(@include "$folder/again.php");
try {
    require "$folder/broken.php";
} catch (ParseError $error) {
    echo $error->getMessage(), ' ', basename($error->getFile()), ':', $error->getLine(), "\n";
}

stream_wrapper_register('memory', Memory::class);
Memory::$files['memory://a/b.php'] = '<?php return __FILE__ . " " . __DIR__;';
echo include 'memory://a/b.php', "\n";
var_dump(@include 'memory://absent.php', @include "$folder/absent.php", @include $folder);
var_dump(@include 'data:text/plain,<?php echo "remote";', @include 'php://input');

passthru(escapeshellarg(PHP_BINARY) . ' -n ' . escapeshellarg("$folder/script.php") . ' one two');
passthru(escapeshellarg(PHP_BINARY) . ' -n -r ' . escapeshellarg('echo __FILE__, " ", $argc, "\n";') . ' -- one');
passthru('echo "<?php echo 6 * 7, PHP_EOL;" | ' . escapeshellarg(PHP_BINARY) . ' -n');

array_map(unlink(...), glob("$folder/*"));
rmdir($folder);
