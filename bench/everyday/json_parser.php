<?php
// A hand-written recursive-descent parser and printer for JSON.
class Parser
{
    private int $position = 0;
    public function __construct(private string $text) {}
    private function peek(): string
    {
        return $this->text[$this->position] ?? '';
    }
    private function skip(): void
    {
        while (in_array($this->peek(), [' ', "\n", "\t"], true)) {
            $this->position++;
        }
    }
    private function expect(string $char): void
    {
        $this->skip();
        if ($this->peek() !== $char) {
            throw new RuntimeException("Expected $char at $this->position");
        }
        $this->position++;
    }
    private function accept(string $char): bool
    {
        $this->skip();
        if ($this->peek() !== $char) {
            return false;
        }
        $this->position++;
        return true;
    }
    private function string(): string
    {
        $this->expect('"');
        $out = '';
        while (($char = $this->text[$this->position++]) !== '"') {
            $out .= $char === '\\' ? strtr($this->text[$this->position++], ['n' => "\n"]) : $char;
        }
        return $out;
    }
    public function value(): mixed
    {
        $this->skip();
        $char = $this->peek();
        if ($char === '"') {
            return $this->string();
        }
        if ($this->accept('[')) {
            $list = [];
            if ($this->accept(']')) {
                return $list;
            }
            do {
                $list[] = $this->value();
            } while ($this->accept(','));
            $this->expect(']');
            return $list;
        }
        if ($this->accept('{')) {
            $map = [];
            do {
                $key = $this->string();
                $this->expect(':');
                $map[$key] = $this->value();
            } while ($this->accept(','));
            $this->expect('}');
            return $map;
        }
        foreach (['true' => true, 'false' => false, 'null' => null] as $word => $value) {
            if (substr($this->text, $this->position, strlen($word)) === $word) {
                $this->position += strlen($word);
                return $value;
            }
        }
        $start = $this->position;
        while (ctype_digit($char = $this->peek()) || $char === '.' || $char === '-') {
            $this->position++;
        }
        $number = substr($this->text, $start, $this->position - $start);
        return str_contains($number, '.') ? (float) $number : (int) $number;
    }
}
function dump(mixed $value, int $depth = 0): string
{
    if (!is_array($value)) {
        return is_string($value) ? '"' . addslashes($value) . '"' : strtolower(var_export($value, true));
    }
    $indent = str_repeat('  ', $depth);
    $lines = [];
    foreach ($value as $key => $item) {
        $lines[] = "$indent  " . (array_is_list($value) ? '- ' : "$key: ") . dump($item, $depth + 1);
    }
    return "\n" . implode("\n", $lines);
}
$records = [];
for ($i = 0; $i < 500; $i++) {
    $records[] = [
        'id' => $i,
        'name' => "person \"$i\"",
        'score' => $i / 8,
        'active' => $i % 2 === 0,
        'friends' => range($i, $i + 5),
        'address' => ['city' => 'Springfield', 'zip' => null],
    ];
}
$text = json_encode($records, JSON_PRETTY_PRINT);
for ($round = 0; $round < 30 * (int) ($argv[1] ?? 1); $round++) {
    $digest = md5(dump((new Parser($text))->value()));
}
echo $digest, "\n";
