// Puts many small programs into one PHP program, since a build costs far more than a program's run.
//
// The optimiser relies on what a whole program never does, so each has only some of the features that it looks for.
import { type Declaration, loadSome, scatter } from './layout.ts'
import { Random } from './random.ts'

export const allFeatures = [
  'handler',
  'destructors',
  'arrayAccess',
  'magic',
  'ids',
  'bindings',
  'leaks',
  'files',
  'loaded',
] as const
export type Features = ReadonlySet<(typeof allFeatures)[number]>

/** Text, and blocks that the reducer may shorten. `§` stands for the program's number, which keeps names apart. */
export type Statement = readonly (string | Block)[]
export type Block = readonly Statement[]

export function featuresOf(seed: number): Features {
  const random = new Random(seed)
  return new Set(allFeatures.filter(() => random.percent(25)))
}

export function print(block: Block, indent = ''): string {
  const printPart = (part: string | Block): string =>
    typeof part === 'string' ? part : ` {\n${print(part, `${indent}    `)}${indent}}`
  return block.map((statement) => `${indent}${statement.map(printPart).join('')}\n`).join('')
}

/** Each may have a twin, which `scatter` puts in a branch that does not run. */
const common: readonly Declaration[] = [
  { name: 'Shape', text: 'interface Shape { function size(); }', twin: 'interface Shape { const LIMIT = 1; }' },
  {
    name: 'Growing',
    text: `trait Growing {
    public int $int = 1;
    function grow(int $by): static { $this->int += $by; return $this; }
    function swap($value) { $old = $this->mixed; $this->mixed = $value; return $old; }
    static function make() { return (new class { function of($class) { return new $class($class::LIMIT); } })->of(static::class); }
}`,
    twin: `trait Growing {
    public $padding, $int = 'twin';
    function grow($by) { return 'twin'; }
    function swap(&$value) { $value = 'twin'; }
}`,
  },
  {
    name: 'Box',
    text: `class Box implements Shape {
    use Growing;
    const LIMIT = 7;
    public static int $total = 0;
    public static $shared = null;
    public float $float = 0.5;
    public string $string = 'p';
    public array $array = [1, 2];
    public ?Box $object = null;
    public int|string $either = 2;
    public $mixed;
    function __construct($mixed = 3) { $this->mixed = $mixed; }
    function size() { return $this->int; }
    function rename($text) { $this->string = 'n' . strlen($this->string); $this->array = [$this->int]; return $text; }
}`,
  },
  {
    name: 'Scaled',
    text: 'abstract class Scaled extends Box { function size() { return parent::size() * 1.5; } }',
    twin: "abstract class Scaled extends Box implements Absent { function size() { return 'twin'; } }",
  },
  { name: 'Wide', text: 'class Wide extends Scaled { const LIMIT = PHP_INT_MAX; }' },
  {
    name: 'Named',
    text: `final class Named extends Box {
    function size() { return $this->string . $this->int; }
    function __toString() { $this->array = [$this->string .= 't']; return 'named'; }
}`,
    twin: 'final class Named { public $int = []; }',
  },
  {
    name: 'Pair',
    text: `final class Pair {
    public $spare = 0;
    function __construct(public readonly int|float $first, public $second = null) {}
    function plus(Pair $other): Pair { return new Pair($this->first + $other->first, $other->second); }
    function apply($value) { return ($this->second)($value); }
}`,
    twin: "final class Pair { public $first = 'twin'; function __construct(&$first) {} }",
  },
  {
    text: "function trace($value) { echo '.'; return $value; }",
    twin: 'function trace(&$value): int { return $value = 0; }',
  },
  {
    text: "function risky($value) { if (++Box::$total % 3 === 0) throw new RuntimeException('risky'); return $value; }",
    twin: 'function risky($value) { return $value; }',
  },
  {
    text: 'function put(&$target, $value) { $target = $value; return $value; }',
    twin: 'function put($target, $value) {}',
  },
  {
    text: 'function power($base, $depth) { return $depth === 0 ? 1 : $base * power($base, $depth - 1); }',
    twin: "function power(string $base): string { return 'twin'; }",
  },
  {
    text: String.raw`function describe($value, $depth) {
    if (is_string($value)) return '"' . substr($value, 0, 40) . '"';
    if (!is_array($value) && !is_object($value)) return var_export($value, true);
    if ($depth > 2 || (is_object($value) && !$value instanceof Box)) return get_debug_type($value);
    $text = is_object($value) ? get_class($value) : '';
    foreach ($value as $key => $item) $text .= " $key:" . describe($item, $depth + 1);
    return "[$text]";
}
function show(...$values) { echo describe($values, -1), "\n"; }
function report(Throwable $error) { echo get_class($error), ': ', $error->getMessage(), ' @', $error->getLine(), "\n"; }
function fold($value, $depth, $step) { return $depth === 0 ? $value : $step(fold($value, $depth - 1, $step), $depth); }
function gather($first = [], $second = 1.5, ...$rest) { $rest[] = $second; return [$first, $rest]; }
function remember($value) { static $kept; global $memory; [$old, $memory, $kept] = [$memory, $kept, $value]; return $old; }
function run($number) {
    [Box::$total, Box::$shared] = [0, new Box()];
    try { launch($number); } catch (Throwable $error) { report($error); }
    [$error, Box::$shared] = [null, null];
    remember(null);
    remember(null);
}`,
  },
]

const optional: Record<(typeof allFeatures)[number], string> = {
  handler: String.raw`set_error_handler(function ($level, $message, $file, $line) {
    echo "handled: $message @$line\n";
    if (++Box::$total % 4 === 0 && !str_contains($message, 'variable')) throw new LogicException('handler');
});`,
  destructors: `class Noisy {
    function __construct(public $name) {}
    function __destruct() { echo "~$this->name "; }
}`,
  arrayAccess: `class Table implements ArrayAccess {
    private $items = [4, 'k' => 'v'];
    function offsetExists($key): bool { echo '?'; return isset($this->items[$key]); }
    function offsetGet($key): mixed { echo '<'; return $this->items[$key] ?? 0; }
    function offsetSet($key, $value): void { echo '>'; $this->items[$key ?? 9] = $value; }
    function offsetUnset($key): void { echo '-'; unset($this->items[$key]); }
}`,
  magic: `class Magic extends Box {
    function __construct() { unset($this->int, $this->mixed); }
    function __get($name) { echo "<$name"; $this->array = [$this->string .= 'g']; return 5; }
    function __set($name, $value) { echo ">$name"; }
    function __isset($name) { echo "?$name"; return true; }
}`,
  files: '',
  loaded: '',
  ids: 'spl_object_id(new Box());',
  bindings: 'function &pick(array &$array) { return $array[0]; }',
  // The first runs fill caches; after that, the heap must not grow.
  leaks: `function leaks($number) {
    $used = [0, 0, 0, 0];
    for ($round = 0; $round < 4; $round++) {
        ob_start();
        run($number);
        gc_collect_cycles();
        ob_end_clean();
        $used[$round] = memory_get_usage();
    }
    return $used[3] > $used[2] && $used[2] > $used[1];
}`,
}

/** By path. main.php prints `<<N` and `>>` around each program, starting from the one that its argument names. */
export function filesOf(programs: readonly Block[], seed: number): Record<string, string> {
  const features = featuresOf(seed)
  const launches = programs.map((_, number) => `${number} => main${number}()`)
  const written = [
    ...common,
    ...programs.map((program, number) => ({ text: print(program).replaceAll('§', String(number)) })),
  ]
  const declarations = features.has('loaded') ? loadSome(written, new Random(seed)) : written
  const { opening, files } = features.has('files')
    ? scatter(declarations, new Random(seed))
    : { opening: declarations.map(({ text }) => text).join('\n'), files: {} }
  const main = `<?php
// A trace would keep arguments alive, and release mode leaves them out.
ini_set('zend.exception_ignore_args', '1');
${opening}
${[...features].map((feature) => optional[feature]).join('\n')}
function launch($number) { match ($number) { ${launches.join(', ')} }; }
for ($number = (int) ($argv[1] ?? 0); $number < ${programs.length}; $number++) {
    echo "\\n<<$number\\n";
    flush();
    run($number);
    ${features.has('leaks') ? `if (leaks($number)) echo 'leaks';` : ''}
    echo "\\n>>\\n";
}
`
  return { ...files, 'main.php': main }
}
