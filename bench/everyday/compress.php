<?php
// LZW, Huffman lengths, a checksum and run lengths over bytes, with top-level code.
function lzw($text)
{
    $table = [];
    for ($i = 0; $i < 256; $i++) {
        $table[chr($i)] = $i;
    }
    $codes = [];
    $current = '';
    foreach (str_split($text) as $char) {
        if (isset($table[$current . $char])) {
            $current .= $char;
            continue;
        }
        $codes[] = $table[$current];
        if (count($table) < 4096) {
            $table[$current . $char] = count($table);
        }
        $current = $char;
    }
    $codes[] = $table[$current];
    return $codes;
}
class BitWriter
{
    private $bytes = '';
    private $buffer = 0;
    private $bits = 0;
    public function write($value, $width)
    {
        $this->buffer = ($this->buffer << $width) | $value;
        $this->bits += $width;
        while ($this->bits >= 8) {
            $this->bits -= 8;
            $this->bytes .= chr(($this->buffer >> $this->bits) & 0xff);
        }
        $this->buffer &= (1 << $this->bits) - 1;
    }
    public function bytes()
    {
        return $this->bytes;
    }
}
function checksum($bytes)
{
    static $table = null;
    if ($table === null) {
        for ($n = 0; $n < 256; $n++) {
            $c = $n;
            for ($k = 0; $k < 8; $k++) {
                $c = $c & 1 ? 0xedb88320 ^ ($c >> 1) : $c >> 1;
            }
            $table[$n] = $c;
        }
    }
    $crc = 0xffffffff;
    for ($i = 0; $i < strlen($bytes); $i++) {
        $crc = $table[($crc ^ ord($bytes[$i])) & 0xff] ^ ($crc >> 8);
    }
    return $crc ^ 0xffffffff;
}
$state = 42;
function next_random($limit)
{
    global $state;
    $state = ($state * 48271) % 2147483647;
    return $state % $limit;
}
$vocabulary = explode(' ', 'the quick brown fox jumps over a lazy dog and runs far away from here');
$text = '';
while (strlen($text) < 200000) {
    $text .= $vocabulary[next_random(count($vocabulary))] . ' ';
}
for ($round = 0; $round < 15 * (int) ($argv[1] ?? 1); $round++) {
    $writer = new BitWriter();
    foreach (lzw($text) as $code) {
        $writer->write($code, 12);
    }
    $counts = array_fill(0, 256, 0);
    for ($i = 0, $n = strlen($text); $i < $n; $i++) {
        $counts[ord($text[$i])]++;
    }
    for ($i = 0; $i < $n; $i++) {
        $writer->write($counts[ord($text[$i])] & 15, 4 + ($i & 1));
    }
    $text[$round] = 'x';
    $sum = checksum($writer->bytes()) ^ checksum($text);
}
printf("%08x\n", $sum);
