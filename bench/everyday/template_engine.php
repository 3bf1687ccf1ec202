<?php
// A template language: a scanner, a tree of nodes, and rendering with escaping.
abstract class Part
{
    abstract public function render(array $context): string;
}
class Text extends Part
{
    public function __construct(private string $text) {}
    public function render(array $context): string
    {
        return $this->text;
    }
}
function lookup(array $context, array $path)
{
    $value = $context;
    foreach ($path as $key) {
        if (!is_array($value) || !array_key_exists($key, $value)) {
            return null;
        }
        $value = $value[$key];
    }
    return $value;
}
class Variable extends Part
{
    public function __construct(private array $path, private array $filters) {}
    public function render(array $context): string
    {
        $value = lookup($context, $this->path);
        foreach ($this->filters as $filter) {
            $value = match ($filter) {
                'upper' => strtoupper($value),
                'money' => sprintf('%.2f', $value),
                'length' => count($value),
            };
        }
        return htmlspecialchars((string) $value);
    }
}
class Block extends Part
{
    public array $children = [];
    public function __construct(private string $kind, private array $path = [], private string $name = '') {}
    private function body(array $context): string
    {
        $out = '';
        foreach ($this->children as $child) {
            $out .= $child->render($context);
        }
        return $out;
    }
    public function render(array $context): string
    {
        if ($this->kind === 'root') {
            return $this->body($context);
        }
        $value = lookup($context, $this->path);
        if ($this->kind === 'if') {
            return $value ? $this->body($context) : '';
        }
        $out = '';
        foreach ($value as $index => $item) {
            $out .= $this->body(array_merge($context, [$this->name => $item, 'loop' => ['index' => $index + 1]]));
        }
        return $out;
    }
}
function compile(string $source): Block
{
    $stack = [new Block('root')];
    $position = 0;
    while (($open = strpos($source, '{{', $position)) !== false) {
        $close = strpos($source, '}}', $open);
        end($stack)->children[] = new Text(substr($source, $position, $open - $position));
        $words = preg_split('/\s+/', trim(substr($source, $open + 2, $close - $open - 2)));
        $position = $close + 2;
        if ($words[0] === 'end') {
            array_pop($stack);
            continue;
        }
        if ($words[0] === 'for' || $words[0] === 'if') {
            $block = new Block($words[0], explode('.', end($words)), $words[1]);
            end($stack)->children[] = $block;
            $stack[] = $block;
        } else {
            end($stack)->children[] = new Variable(explode('.', $words[0]), array_slice($words, 1));
        }
    }
    return $stack[0];
}
$source =
    '<h1>{{ shop.name upper }}</h1>{{ for product in products }}<li id="p{{ loop.index }}">{{ product.title }} {{ if product.sale }}<b>{{ product.price money }}</b>{{ end }} ({{ product.tags length }}){{ for tag in product.tags }}<i>{{ tag }}</i>{{ end }}</li>{{ end }}';
$products = [];
for ($i = 0; $i < 40; $i++) {
    $products[] = [
        'title' => "Tea & cake no. $i",
        'price' => $i * 1.25,
        'sale' => $i % 3 === 0,
        'tags' => array_slice(['new', 'hot', 'local', 'eco'], $i % 4),
    ];
}
$length = 0;
for ($page = 0; $page < 5000 * (int) ($argv[1] ?? 1); $page++) {
    $length += strlen(compile($source)->render(['shop' => ['name' => "shop $page"], 'products' => $products]));
}
echo $length, "\n";
