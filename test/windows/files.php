<?php
require __DIR__ . DIRECTORY_SEPARATOR . 'check.inc';

check('constants', [PHP_EOL, DIRECTORY_SEPARATOR, PATH_SEPARATOR], ["\n", '/', ':'], ["\r\n", '\\', ';']);
check('version', defined('PHP_WINDOWS_VERSION_BUILD'), false, true);
check('posix', WINDOWS && (function_exists('posix_getpid') || extension_loaded('pcntl')), false);
check('basename', [basename('C:\a\b.txt'), basename('a\b/')], ['C:\a\b.txt', 'a\b'], ['b.txt', 'b']);
$parents = array_map('dirname', ['C:\a\b', 'C:/a', 'C:', '/a']);
check('dirname', $parents, ['.', 'C:', '.', '/'], ['C:\a', 'C:\\', 'C:', '\\']);
check('own path', __FILE__, __DIR__ . DIRECTORY_SEPARATOR . 'files.php');

$top = realpath(sys_get_temp_dir()) . DIRECTORY_SEPARATOR . uniqid('größe 日本 ');
$native = fn (string $path): string => strtr($path, '/', DIRECTORY_SEPARATOR);
check('mkdir', mkdir("$top/a/b", 0777, true) && chdir($top), true);
check('getcwd', getcwd(), $top);
check('binary', file_put_contents('a/é.bin', "1\n2\r\n\x1a3") . file_get_contents("$top/a/é.bin"), "71\n2\r\n\x1a3");
check('realpath', realpath('a/b/../é.bin'), $native("$top/a/é.bin"));
check('scandir', scandir('a'), ['.', '..', 'b', 'é.bin']);
check('glob', [glob('a/*.bin'), glob($native('a/[a-c]'))], [['a/é.bin'], [$native('a/b')]]);
check('kinds', [is_dir('a/b/'), is_file('a/é.bin'), is_link('a'), file_exists('a/c')], [true, true, false, false]);
$walk = new RecursiveIteratorIterator(new RecursiveDirectoryIterator('a', FilesystemIterator::SKIP_DOTS));
check('iterator', array_keys(iterator_to_array($walk)), [$native('a/é.bin')]);
check('url', file_get_contents('file://' . (WINDOWS ? '/' : '') . "$top/a/é.bin", length: 1), '1');

$text = fopen('text', 'wt');
fwrite($text, "a\nb\n");
fclose($text);
check('text mode', file_get_contents('text'), "a\nb\n", "a\r\nb\r\n");
check('text mode, read', stream_get_contents(fopen('text', 'rt')), "a\nb\n");

[$first, $second] = [fopen('log', 'a'), fopen('log', 'a')];
fwrite($first, '1');
fwrite($second, '2');
fwrite($first, '3');
check('append', file_get_contents('log'), '123');
check('lock', [flock($first, LOCK_EX), flock($second, LOCK_SH | LOCK_NB, $blocks), $blocks], [true, false, 1]);
check('truncate', ftruncate($first, 1) && fstat($first)['size'] === 1, true);
fclose($first);
fclose($second);
check('exclusive', @fopen('log', 'x'), false);
check('its reason', error_get_last()['message'], 'fopen(log): Failed to open stream: File exists');
check('rename over', rename('log', 'text') ? file_get_contents('text') : null, '1');
check('touch', touch('text', 1_000_000_000) ? filemtime('text') : null, 1_000_000_000);
check('chmod', chmod('text', 0444) ? fileperms('text') : null, 0100444);
check('unlink', unlink('text'), true);
check('rmdir', [@rmdir('a'), error_get_last()['message']], [false, 'rmdir(a): Directory not empty']);

$long = $top . str_repeat('/' . str_repeat('long', 25), 4);
check('long path', mkdir($long, 0777, true) && file_put_contents("$long/file", 'x') === 1, true);
check('long path, listed', [scandir($long)[2], realpath("$long/file")], ['file', $native("$long/file")]);
unlink("$long/file");
for (; $long !== $top; $long = dirname($long)) {
    rmdir($long);
}

$temporary = tempnam($top, 'prefix');
check('tempnam', [dirname($temporary), str_ends_with($temporary, '.tmp')], [$top, false], [$top, true]);
$spilled = fopen('php://temp/maxmemory:4', 'w+');
fwrite($spilled, 'on the disk');
check('php://temp', stream_get_contents($spilled, offset: 3), 'the disk');

$cases = [['*.t?t', 'a.txt', 0], ['*', 'a/b', FNM_PATHNAME], ['*', '.a', FNM_PERIOD], ['[!a-c]*x', 'dxyx', 0],
    ['A*', 'ab', FNM_CASEFOLD], ['\*', '*', 0], ['[]]', ']', 0], ['*a*b', 'abac', 0], ['a/*/c', 'a/b/c', FNM_PATHNAME]];
echo implode(array_map(fn (array $case): int => (int) fnmatch(...$case), $cases)), "\n";
echo strpos(str_repeat('ab', 500) . 'abc', 'ababc'), "\n";

chdir('..');
unlink($temporary);
check('removed', unlink("$top/a/é.bin") && rmdir("$top/a/b") && rmdir("$top/a") && rmdir($top), true);
