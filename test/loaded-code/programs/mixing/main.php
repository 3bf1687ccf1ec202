<?php
// Compiled code and loaded code use each other. Release mode must not have counted on a closed world.

interface Shape { public function area(): float; }

class Base implements Shape
{
    public const KIND = 'base';
    public static array $made = [];
    public $label = 'plain';
    protected int $sides = 0;

    public function area(): float { return 1.0; }
    public function describe(): string { return static::KIND . " {$this->label} {$this->sides} {$this->area()}" . static::suffix(); }
    public static function suffix(): string { return '.'; }
    public function fill(array $list): array { $this->change($list, $extra); return [$list, $extra]; }
    protected function change(array $list): void {}
}

trait Counts
{
    private int $count = self::START;
    public static int $all = 0;
    public ?self $next = null;
    public string $loud { get => strtoupper(__CLASS__); }

    public function up(): static { static $calls = 0; $calls++; self::$all++; $this->count += $calls; return $this; }
    public function each(): Generator { yield self::class => $this->count; yield static::class => (fn() => $this->count + 1)(); }
    public static function make(): self { return new self(); }
    abstract public function name(): string;
}

class Compiled { use Counts; const START = 100; public function name(): string { return 'compiled'; } }

function total(Shape ...$shapes): float { $sum = 0.0; foreach ($shapes as $shape) $sum += $shape->area(); return $sum; }
function twice(callable $change): int { $number = 1; $change($number); $change($number); return $number; }
function limit(): mixed { return LIMIT; }
function thrower(): never { throw new LogicException('compiled'); }
function pause(int $number): int { return Fiber::suspend($number) + 1; }
function locals(int $given): array { $kept = 'a'; eval('$given++; $kept .= "b"; $new = func_exists_probe();'); return get_defined_vars(); }

$counter = 1;
eval(<<<'PHP'
    class Square extends Base {
        const KIND = 'square';
        public $label { get => 'hooked'; }
        protected int $sides = 4;
        function area(): float { return 4; }
        static function suffix(): string { return '!'; }
        protected function change(array $list, &$extra = null): void { $extra = count($list); }
    }
    class First { use Counts { up as bump; } const START = 1; function name(): string { return 'first'; } }
    class Second { use Counts; const START = 10; function name(): string { return 'second'; } }
    function func_exists_probe() { return 'declared'; }
    function append(array &$list) { $list[] = 'more'; }
    define('LIMIT', 'from loaded code');
    $counter = 'changed';
    Base::$made[] = 'static';
    PHP);
if (!defined('LIMIT')) define('LIMIT', 5);

$square = new ('Squ' . 'are')();
echo (new Base())->describe(), "\n", $square->describe(), "\n", total($square, new Base()), "\n";
echo json_encode([$square->fill([1, 2]), $counter, Base::$made, limit(), locals(1)]), "\n";
echo twice(eval('return function (int &$number) { $number *= 3; };')), "\n";
$list = [];
append($list);
echo json_encode($list), "\n";

foreach ([First::make()->up()->bump()->up(), Second::make()->up(), Compiled::make()->up()] as $object) {
    echo $object->loud, ' ', $object::$all;
    foreach ($object->each() as $class => $count) echo " $class=$count";
    echo "\n";
}

try {
    eval('function through($value) { thrower(); } array_map("through", [1]);');
} catch (LogicException $exception) {
    echo implode(' ', array_column($exception->getTrace(), 'function')), "\n";
}

$fiber = new Fiber(eval('return function () { foreach ((function () { yield pause(1); yield pause(2); })() as $value) echo $value, "\n"; };'));
echo $fiber->start(), ' ', $fiber->resume(10), "\n";
$fiber->resume(20);

try {
    eval('class {');
} catch (ParseError $error) {
    echo $error->getMessage(), ' ', preg_replace('/.*\//', '', $error->getFile()), "\n";
}

$noisy = eval('return new class extends Base { function __destruct() { echo "destructed\n"; } };');
$noisy = null;
echo eval('return str_word_count(ucwords(strrev("a builtin that nothing compiled names")));'), "\n";

final class Sealed { public int $size = 0; function size() { return $this->size; } }
echo (eval('return new ReflectionClass("Sealed")->new' . 'LazyGhost(function ($ghost) { $ghost->size = 5; });'))->size(), "\n";

// Code that has run is freed, unless a closure, an exception or a reflector still points into it.
$kept = [];
for ($round = 0; $round < 6000; $round++) {
    $made = eval("return [fn(\$p$round = 'v$round') => \$p$round, new Exception('e$round')];");
    if ($round % 5000 === 1) $kept[] = [$made[0], eval('return new Error();'), new ReflectionFunction(eval("return fn(\$q$round) => 1;"))->getParameters()[0]];
}
foreach ($kept as [$closure, $error, $parameter]) echo $closure(), ' ', $error->getTrace()[0]['function'], ' ', $parameter->getName(), $parameter->getPosition(), "\n";
