<?php
// Times the builtins that packages use most.

require __DIR__ . '/timing.php';

final class Input
{
    public array $ints, $floats, $words, $map, $rows, $some, $moments;
    public string $text, $padded, $digits, $json, $encoded, $serialized, $path, $url, $file;
    public int $turn = 0;
    /** @var resource */
    public $stream;

    public function __construct(public int $size)
    {
        mt_srand(1);
        $this->ints = array_map(fn () => mt_rand(1, $size * 4), range(1, $size));
        $this->floats = array_map(fn ($number) => $number / 7.0, $this->ints);
        $this->words = array_map(fn ($number) => 'w' . base_convert((string) ($number * 7919), 10, 36), $this->ints);
        $this->map = array_combine($this->words, $this->ints);
        $this->rows = array_map(fn ($id, $name) => ['id' => $id, 'name' => $name], $this->ints, $this->words);
        $this->some = array_slice($this->words, 0, $size >> 1);
        $this->text = implode(' ', $this->words) . ' <End>';
        $this->padded = "  $this->text\n";
        $this->digits = implode($this->ints);
        $this->json = json_encode($this->rows);
        $this->encoded = base64_encode($this->text);
        $this->serialized = serialize($this->rows);
        $this->path = '/' . implode('/', $this->words) . '.txt';
        $this->url = "https://example.org$this->path?page=2#top";
        $format = $size < 100 ? 'Y-m-d H:i:s' : 'D, j F Y H:i:s O \+N \d\a\y\s';
        $this->moments = array_map(fn ($turn) => date($format, $turn * 1234567), range(0, 1023));
        $this->file = tempnam(sys_get_temp_dir(), 'builtins');
        file_put_contents($this->file, implode("\n", $this->words));
        register_shutdown_function(unlink(...), $this->file);
        $this->stream = fopen('php://memory', 'w+');
        fwrite($this->stream, $this->text);
    }
}

function cases(): array
{
    return [
        'substr' => fn ($in) => substr($in->text, 3, -2),
        'strlen' => fn ($in) => strlen($in->text),
        'strpos' => fn ($in) => strpos($in->text, '<End'),
        'stripos' => fn ($in) => stripos($in->text, '<end'),
        'strrpos' => fn ($in) => strrpos($in->text, 'w', -8),
        'strstr' => fn ($in) => strstr($in->text, '<'),
        'strpbrk' => fn ($in) => strpbrk($in->text, '<>'),
        'strspn' => fn ($in) => strspn($in->digits, '0123456789'),
        'strcspn' => fn ($in) => strcspn($in->text, '<>'),
        'str_contains' => fn ($in) => str_contains($in->text, 'End>'),
        'str_starts_with' => fn ($in) => str_starts_with($in->padded, '  w'),
        'str_ends_with' => fn ($in) => str_ends_with($in->text, 'End>'),
        'substr_count' => fn ($in) => substr_count($in->text, ' w'),
        'substr_replace' => fn ($in) => substr_replace($in->text, 'new', 4, 2),
        'str_replace' => fn ($in) => str_replace(' ', ', ', $in->text),
        'strtr' => fn ($in) => strtr($in->text, [' ' => '_', '<End>' => '']),
        'trim' => fn ($in) => trim($in->padded),
        'ltrim' => fn ($in) => ltrim($in->padded),
        'rtrim' => fn ($in) => rtrim($in->padded),
        'strtolower' => fn ($in) => strtolower($in->text),
        'strtoupper' => fn ($in) => strtoupper($in->text),
        'ucfirst' => fn ($in) => ucfirst($in->text),
        'ucwords' => fn ($in) => ucwords($in->text),
        'strrev' => fn ($in) => strrev($in->text),
        'strcmp' => fn ($in) => strcmp($in->text, "$in->text!"),
        'strcasecmp' => fn ($in) => strcasecmp($in->text, "$in->text!"),
        'str_repeat' => fn ($in) => str_repeat('ab', $in->size),
        'str_pad' => fn ($in) => str_pad('ab', $in->size * 2, '-'),
        'str_split' => fn ($in) => str_split($in->text, 4),
        'explode' => fn ($in) => explode(' ', $in->text),
        'implode' => fn ($in) => implode(', ', $in->words),
        'wordwrap' => fn ($in) => wordwrap($in->text, 20),
        'sprintf' => fn ($in) => sprintf('%s: %05d %.2f', $in->text, $in->size, $in->floats[0]),
        'number_format' => fn ($in) => number_format($in->floats[0] * 1000, 2),
        'htmlspecialchars' => fn ($in) => htmlspecialchars($in->text),
        'addcslashes' => fn ($in) => addcslashes($in->text, '<>'),
        'rawurlencode' => fn ($in) => rawurlencode($in->text),
        'base64_encode' => fn ($in) => base64_encode($in->text),
        'base64_decode' => fn ($in) => base64_decode($in->encoded),
        'bin2hex' => fn ($in) => bin2hex($in->text),
        'crc32' => fn ($in) => crc32($in->text),
        'md5' => fn ($in) => md5($in->text),
        'ord' => fn ($in) => ord($in->text[1]),
        'chr' => fn ($in) => chr($in->size & 127),
        'ctype_digit' => fn ($in) => ctype_digit($in->digits),
        'mb_strlen' => fn ($in) => mb_strlen($in->text),
        'mb_substr' => fn ($in) => mb_substr($in->text, 3, -2),
        'mb_strtolower' => fn ($in) => mb_strtolower($in->text),
        'mb_str_split' => fn ($in) => mb_str_split($in->text),
        'basename' => fn ($in) => basename($in->path),
        'dirname' => fn ($in) => dirname($in->path),
        'parse_url' => fn ($in) => parse_url($in->url),
        'version_compare' => fn ($in) => version_compare('8.5.1', "8.5.$in->size"),
        'preg_match' => fn ($in) => preg_match('/<(\w+)>/', $in->text, $match),
        'preg_match_all' => fn ($in) => preg_match_all('/w(\w)/', $in->text, $matches),
        'preg_replace' => fn ($in) => preg_replace('/\s+/', '-', $in->text),
        'preg_replace_callback' => fn ($in) => preg_replace_callback('/\d+/', fn ($match) => "($match[0])", $in->text),
        'preg_split' => fn ($in) => preg_split('/ +/', $in->text),
        'preg_quote' => fn ($in) => preg_quote($in->text),
        'json_encode' => fn ($in) => json_encode($in->rows),
        'json_decode' => fn ($in) => json_decode($in->json, true),
        'serialize' => fn ($in) => serialize($in->rows),
        'unserialize' => fn ($in) => unserialize($in->serialized),
        'var_export' => fn ($in) => var_export($in->rows, true),
        'print_r' => fn ($in) => print_r($in->rows, true),
        'count' => fn ($in) => count($in->map),
        'in_array' => fn ($in) => in_array('absent', $in->words, true),
        'array_search' => fn ($in) => array_search(0, $in->ints),
        'array_key_exists' => fn ($in) => array_key_exists($in->words[1], $in->map),
        'array_key_first' => fn ($in) => array_key_first($in->map),
        'array_keys' => fn ($in) => array_keys($in->map),
        'array_values' => fn ($in) => array_values($in->map),
        'array_merge' => fn ($in) => array_merge($in->words, $in->some),
        'array_replace' => fn ($in) => array_replace($in->map, ['extra' => 1]),
        'array_slice' => fn ($in) => array_slice($in->words, 1),
        'array_reverse' => fn ($in) => array_reverse($in->words),
        'array_flip' => fn ($in) => array_flip($in->words),
        'array_combine' => fn ($in) => array_combine($in->words, $in->ints),
        'array_fill' => fn ($in) => array_fill(0, $in->size, 'x'),
        'array_fill_keys' => fn ($in) => array_fill_keys($in->words, true),
        'array_column' => fn ($in) => array_column($in->rows, 'name'),
        'array_unique' => fn ($in) => array_unique($in->words),
        'array_diff' => fn ($in) => array_diff($in->words, $in->some),
        'array_diff_key' => fn ($in) => array_diff_key($in->map, [$in->words[0] => 1]),
        'array_intersect' => fn ($in) => array_intersect($in->words, $in->some),
        'array_map' => fn ($in) => array_map(fn ($number) => $number + 1, $in->ints),
        'array_filter' => fn ($in) => array_filter($in->ints, fn ($number) => $number % 2),
        'array_reduce' => fn ($in) => array_reduce($in->ints, fn ($sum, $number) => $sum + $number, 0),
        'array_sum' => fn ($in) => array_sum($in->floats),
        'range' => fn ($in) => range(0, $in->size),
        'min' => fn ($in) => min($in->ints),
        'max' => fn ($in) => max($in->floats),
        'array_pop' => fn ($in) => [array_push($in->words, 'last'), array_pop($in->words)],
        'array_shift' => fn ($in) => $in->ints[] = array_shift($in->ints),
        'array_unshift' => fn ($in) => array_unshift($in->ints, array_pop($in->ints)),
        'array_splice' => fn ($in) => array_splice($in->words, 1, 1, [$in->words[1]]),
        'end' => fn ($in) => [end($in->map), reset($in->map)],
        'sort' => fn ($in) => ($copy = $in->words) && sort($copy),
        'usort' => fn ($in) => ($copy = $in->ints) && usort($copy, fn ($left, $right) => $left <=> $right),
        'ksort' => fn ($in) => ($copy = $in->map) && ksort($copy),
        'arsort' => fn ($in) => ($copy = $in->map) && arsort($copy),
        'array_walk' => fn ($in) => ($copy = $in->ints) && array_walk($copy, fn (&$number) => $number++),
        'is_numeric' => fn ($in) => is_numeric($in->digits),
        'intval' => fn ($in) => intval($in->digits),
        'strval' => fn ($in) => strval($in->floats[0]),
        'hexdec' => fn ($in) => hexdec('7fff'),
        'dechex' => fn ($in) => dechex($in->size),
        'round' => fn ($in) => round($in->floats[0], 2),
        'floor' => fn ($in) => floor($in->floats[0]),
        'abs' => fn ($in) => abs($in->ints[0]),
        'mt_rand' => fn ($in) => mt_rand(0, $in->size),
        'is_array' => fn ($in) => is_array($in->rows[0]),
        'is_callable' => fn ($in) => is_callable($in->words[0]),
        'get_class' => fn ($in) => get_class($in),
        'method_exists' => fn ($in) => method_exists($in, $in->words[0]),
        'function_exists' => fn ($in) => function_exists($in->words[0]),
        'defined' => fn ($in) => defined($in->words[0]),
        'constant' => fn ($in) => constant($in->size < 100 ? 'PHP_EOL' : 'PHP_INT_MAX'),
        'error_reporting' => fn ($in) => error_reporting(error_reporting()),
        'set_error_handler' => fn ($in) => [set_error_handler(fn () => true), restore_error_handler()],
        'ini_get' => fn ($in) => ini_get('precision'),
        'memory_get_usage' => fn ($in) => memory_get_usage(),
        'is_file' => fn ($in) => is_file($in->file),
        'file_exists' => fn ($in) => file_exists($in->file),
        'realpath' => fn ($in) => realpath($in->file),
        'file' => fn ($in) => file($in->file),
        'file_get_contents' => fn ($in) => file_get_contents($in->file),
        'fwrite' => fn ($in) => rewind($in->stream) && fwrite($in->stream, $in->text),
        'stream_get_contents' => fn ($in) => stream_get_contents($in->stream, null, 0),
        'date' => fn ($in) => date($in->size < 100 ? 'Y-m-d H:i:s' : 'l, jS F Y, g:i:s a T (W, z) c', 1710000000),
        'strtotime' => fn ($in) => strtotime($in->moments[$in->turn++ & 1023]),
    ];
}

time_cases(cases(), new Input(6), new Input(5000));
