// Which tier each function gets, and what a destructor, a handler or an open hierarchy leaves of the optimisations.
import { describe, expect, test } from 'vitest'
import { emit } from '../helpers/index.ts'

const irOf = (source, options = {}) => emit(`<?php ${source}`, 'ir', { mode: 'release', ...options })
const titles = (ir) => ir.match(/(?<=^function ).*/gm)
const bodyOf = (ir, title) => ir.split('\n\n').findLast((part) => part.startsWith(`function ${title}`))

const sum = 'function sum(int $n) { for ($total = 0; $n > 0; $n--) { echo $n; $total ^= $n; } return $total; }'

describe('tiers', () => {
  test('a loop is hot, a top level that runs once is warm, and the way to an exception is cold', async () => {
    const ir = await irOf(`${sum} function explain() { return 'too many'; }
      if ($argc > 9) throw new Exception(explain()); sum((int) $argc);`)
    expect(titles(ir).sort()).toEqual(['explain [cold]', 'sum(int) [hot]', '{main} [warm]'])
  })

  test('code that seldom runs takes nothing from a loop, however much of it there is', async () => {
    const steps = Array.from(
      { length: 300 },
      (_, n) => `function step${n}($text) { return ucfirst("$text ${n}") . strlen($text) . $text[0]; }`,
    )
    const ir = await irOf(`${sum} ${steps.join(' ')} if ($argc > 9) echo ("step$argc")('a'); sum((int) $argc);`)
    expect(titles(ir)).toContain('sum(int) [hot]')
    expect(titles(ir).filter((title) => /^step.*hot/.test(title))).toEqual([])
  })

  test('a long function without a loop is hot only if it is called in one', async () => {
    const table = `function table($x) { return [${Array.from({ length: 300 }, (_, n) => `$x + ${n}`)}]; }`
    const tierOf = async (calls) => titles(await irOf(`${table} ${calls}`)).findLast((title) => /^table/.test(title))
    expect(await tierOf('echo count(table($argc));')).toMatch(/\[warm\]$/)
    expect(await tierOf('foreach ($argv as $word) echo count(table($word));')).toMatch(/\[hot\]$/)
  })

  test('a callback is hot although the builtin is called once', async () => {
    const ir = await irOf('echo count(array_map(fn ($item) => $item . $item[0], $argv));')
    expect(titles(ir).find((title) => title.startsWith('array_map('))).toMatch(/\[hot\]$/)
  })

  test('what only JavaScript calls is hot', async () => {
    const ir = await irOf(`${sum} #[Native\\Export] function total(int $n): int { return sum($n); }
      #[Native\\Export] class Counter { function upTo(int $n): void { while ($n--) echo $n; } }`)
    expect(titles(ir)).toEqual(expect.arrayContaining(['total [hot]', 'Counter::upTo [hot]']))
  })

  test('an own function that only a computed name can reach is hot', async () => {
    expect(titles(await irOf(`${sum} $argv[1]($argc);`)).find((title) => title.startsWith('sum'))).toMatch(/\[hot\]$/)
  })

  test('only the classes that use a trait have code for its instance methods', async () => {
    const ir = await irOf('trait Named { function name() { return 1; } } class Page { use Named; } new Page;')
    expect(titles(ir).filter((title) => title.includes('::name'))).toEqual(['Page::name [cold]'])
  })
})

describe('with a destructor in the program', () => {
  const lock = 'class Lock { function __destruct() { echo 1; } } if ($argc > 9) new Lock;'
  const depth = `final class Node { public ?Node $next = null; public int $size = 0; }
    function depth(?Node $node): int { if (!$node) return 0; $next = $node->next; return $next ? $next->size : 1; }
    $call = 'depth'; foreach ($argv as $_) echo $call(json_decode($_)), depth(unserialize($_));`

  test('a parameter, and a value read from it, are not kept', async () => {
    expect(bodyOf(await irOf(`${lock} ${depth}`, { after: 'normalize' }), 'depth(')).toMatch(/keep/)
    expect(bodyOf(await irOf(`${lock} ${depth}`, { after: 'keeps' }), 'depth(')).not.toMatch(/keep/)
  })

  test('globals that hold no object stay out of the table', async () => {
    const ir = await irOf(`${lock} $held = new Lock; for ($round = 0; $round < $argc; $round++) echo $round;`)
    expect(ir).toMatch(/write table.* "held"/)
    expect(ir).not.toMatch(/"round"|variable @globals, "held"/)
  })
})

test.each([
  ['only throws', 'fn ($level, $text) => throw new ErrorException($text)', false],
  ['writes', 'function () use ($table) { $table->rows = []; }', true],
])('a warning beside a handler that %s', async (_name, handler, retains) => {
  const source = `final class Table { public array $rows = [[1]]; }
    function cell(Table $table, int $row) { echo ''; return (int) $table->rows[$row][$row]; }
    $table = new Table; set_error_handler(${handler}); register_shutdown_function('cell', $table, 0);`
  const body = bodyOf(await irOf(source, { after: 'refcount' }), 'cell')
  expect(body.includes('release')).toBe(retains)
})

test('where loaded code may override a method, its declared result holds and the compiled one is tested for', async () => {
  const source = `class Shape { function sides(): int { return 4; } } class Square extends Shape {}
    function total(Shape $shape, int $n) { for ($all = 0; $n-- > 0; ) $all ^= $shape->sides(); return $all; }
    echo total(eval($argv[1]), 9);`
  const body = bodyOf(await irOf(source), 'total(')
  expect(body).toMatch(/isCalleeOf v\d+, @Shape::sides/)
  expect(body).toMatch(/: int = deref/)
})

test('--after speculate marks the guards of the optimistic copy', async () => {
  const source =
    'function grow(int $n) { for ($x = 1; $n-- > 0; ) $x = $x * 3 + 1; return $x; } echo grow((int) $argc);'
  expect(bodyOf(await irOf(source, { after: 'speculate' }), 'grow(')).toMatch(
    /: int<3\.\.> = multiply v\d+, 3 \[guarded\]/,
  )
})

test.each([
  ['strict', 'declare(strict_types=1);', false],
  ['weak', '', true],
])('only a weak type check can reach a handler that writes: %s', async (_name, mode, retains) => {
  const source = `${mode} final class Table { public array $rows = [[1]]; }
    function half(int $n) { return intdiv($n, 2); }
    function has(Table $table, float|int $n) { echo ''; $rows = $table->rows; return isset($rows[half($n)]); }
    $table = new Table; set_error_handler(function () use ($table) { $table->rows = []; });
    register_shutdown_function('has', $table, 1);`
  expect(bodyOf(await irOf(source, { after: 'refcount' }), 'has').includes('release')).toBe(retains)
})
