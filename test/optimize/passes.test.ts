// What the optimiser makes of small functions, as printed IR.
import { describe, expect, test } from 'vitest'
import { emit } from '../helpers/index.ts'

/** The optimised body of `subject`, whose arguments the compiler cannot know. Blocks and value numbers are left in. */
async function irOf(body, { params = 'int $n, bool $flag', beside = '' } = {}) {
  const args = params.split(',').map((_, index) => `json_decode($argv[${index + 1}])`)
  const source = `<?php ${beside} function subject(${params}) { ${body} } $call = 'subject'; register_shutdown_function($call, ${args});`
  const ir = await emit(source, 'ir', { mode: 'release' })
  return ir.split('\n\n').find((part) => part.startsWith('function subject'))
}

/** Its instructions, without those that receive the arguments. */
const stepsOf = (ir) =>
  ir
    .split('\n')
    .filter((line) => line.startsWith('  ') && !/= (?:parameter|context)/.test(line))
    .map((line) => line.trim())

const reducesTo =
  (...steps) =>
  async (_name, body, beside = '') =>
    expect(stepsOf(await irOf(body, { beside }))).toEqual(steps)

test('the example of a constant condition prints without comparing', async () => {
  const source = '<?php $x = 10; if ($x > 5) { echo "big\\n"; }'
  for (const mode of ['dev', 'release']) {
    expect(stepsOf(await emit(source, 'ir', { mode }))).toEqual(['echo "big\\n"', 'return 1'])
    expect(await emit(source, 'asm', { mode })).not.toMatch(/\$(?:5|10)\b/)
  }
})

describe('folding', () => {
  test.each([
    ['2 + 3 * 4', '14'],
    ['"hello " . "world"', '"hello world"'],
    ['(int) "42"', '42'],
    ['2 < 3 ? 8 : 9', '8'],
    ['null ?? "fallback"', '"fallback"'],
    ['match (1) { 1 => 8, default => 9 }', '8'],
    ['[2, 9][0]', '2'],
    ['["a" => 2]["a"]', '2'],
    ['strlen("four") << 2', '16'],
    ['PHP_INT_MAX + 1', '9223372036854776000.0'],
  ])('%s is %s', async (expression, value) => {
    expect(stepsOf(await irOf(`return ${expression};`))).toEqual([`return ${value}`])
  })

  test('what would throw is left to run', async () => {
    expect(await irOf('return 1 % 0;')).toMatch(/modulo 1, 0/)
  })
})

describe('propagation', () => {
  test.each([
    ['straight-line code', '$x = 2; $y = $x + 1; return $x ** $y;'],
    ['both arms of an if', 'if ($flag) { $x = 8; } else { $x = 8; } return $x;'],
    ['the arms of a switch', 'switch ($n) { case 1: $x = 8; break; default: $x = 8; } return $x;'],
    [
      'a switch on a known subject',
      '$k = 2; switch ($k) { case 1: $x = 1; break; case 2: $x = 8; break; default: $x = 3; } return $x;',
    ],
    ['a try that cannot throw', 'try { $x = 8; } catch (Exception $e) { $x = 1; } return $x;'],
    ['a ternary', '$x = $flag ? 8 : 8; return $x;'],
    ['a match', '$x = match ($n) { 1 => 8, default => 8 }; return $x;'],
    ['destructuring', '[$a, $b] = [2, 3]; return $a ** $b;'],
    ['while (false)', '$x = 8; while (false) { $x = 1; } return $x;'],
    ['do ... while (false)', 'do { $x = 8; } while (false); return $x;'],
    ['while (true) with break', 'while (true) { $x = 8; break; } return $x;'],
    ['for (;;) with exits that agree', 'for (;;) { if ($flag) { $x = 8; break; } $x = 8; break; } return $x;'],
  ])('through %s', reducesTo('return 8'))

  test.each([
    'for ($i = 0; $i < $n; $i++) { $items[] = $i; $items[0] = $i; }',
    '$box = new stdClass; foreach (range(0, $n) as $i) { $box->last = $i; $box->items[] = $i; }',
    'while ($n--) { switch ($n) { case 1: $tmp = 1; } try { unset($tmp); } finally { echo $n; } }',
    'for ($x = 8, $i = 0; $i < $n; $i++) { for ($j = 0; $j < $i; $j++) { echo $j; } }',
  ])('past a loop that leaves the variable alone: %s', async (loop) => {
    expect(await irOf(`$x = 8; ${loop} return $x;`)).toMatch(/return 8\n?/)
  })

  test('not past a loop that changes it', async () => {
    expect(await irOf('$x = 8; while ($n--) { $x++; } return $x;')).not.toMatch(/return 8/)
  })
})

describe('pruning', () => {
  test.each([
    ['an elseif chain', 'if (0) { echo 1; } elseif (1) { echo "a"; } else { echo 3; } return 8;'],
    ['for (...; false; ...)', 'for ($i = 0; false; $i++) { echo 1; } echo "a"; return 8;'],
    ['code after return', 'echo "a"; return 8; echo 2;'],
    ['code after break and continue', 'do { echo "a"; break; echo 1; continue; echo 2; } while ($flag); return 8;'],
    [
      'a switch that falls through',
      'switch (2) { case 1: echo 1; case 2: echo "a"; case 3: break; default: echo 4; } return 8;',
    ],
    ['unused pure expressions', '$n + 1; abs($n); $flag && $n; echo "a"; return 8;'],
    ['empty shells', 'if ($flag) {} switch ($n) { case 1: } try {} finally {} echo "a"; return 8;'],
    ['a finally that nothing throws into', 'echo "a"; try { try { $n++; } finally {} } finally {} return 8;'],
  ])('removes %s', reducesTo('echo "a"', 'return 8'))

  test('removes code after an if whose arms both leave', async () => {
    expect(await irOf('if ($flag) { return 1; } else { throw new Error; } echo "dead";')).not.toMatch(/dead/)
  })
})

describe('effect summaries', () => {
  const beside = `function twice(int $n) { return $n & 2; }
    function spins(int $n) { while ($n > 0) { $n >>= 1; } return $n; }
    final class Bits { static function low(int $n) { return $n & 1; } }`
  test.each([
    ['a builtin', 'strlen((string) $n)'],
    ['a function', 'twice($n)'],
    ['a function that loops', 'spins($n)'],
    ['a static method', 'Bits::low($n)'],
    ['a closure', '(static fn (int $n) => $n & 4)($n)'],
  ])('%s that cannot throw leaves no handler', async (_name, call) => {
    expect(await irOf(`try { return ${call}; } catch (Throwable $e) { return "handled"; }`, { beside })).not.toMatch(
      /catch|handled/,
    )
  })

  test('a private method that cannot throw leaves no handler', async () => {
    const beside = `final class A {
      private function low(int $n) { return $n & 1; }
      function run(int $n) { try { return $this->low($n); } catch (Error $e) { return "handled"; } } }`
    expect(await irOf('return (new A)->run($n);', { beside })).not.toMatch(/catch|handled/)
  })

  test('an alias of a closure survives a merge', async () => {
    const body =
      '$f = static fn ($n) => $n & 4; $g = $flag ? $f : $f; try { return $g($n); } catch (Error $e) { return "handled"; }'
    expect(await irOf(body)).not.toMatch(/catch|handled/)
  })

  test('a call that may throw keeps its handler', async () => {
    expect(await irOf('try { return intdiv(1, $n); } catch (Error $e) { return "handled"; }')).toMatch(/handled/)
  })

  test('an unused call without effects goes', () => reducesTo('return 8')('', 'twice($n); return 8;', beside))
})

describe('normalisation', () => {
  test.each([
    ['the arms of an if', 'if ($flag) { echo "a"; } else { echo "a"; } return 8;'],
    [
      'the cases of a switch',
      'switch ($n) { case 1: echo "a"; break; case 2: case 3: echo "a"; break; default: echo "a"; } return 8;',
    ],
  ])('merges %s that are the same', async (_name, body) => {
    expect((await irOf(body)).match(/echo/g)).toHaveLength(1)
  })

  test('merges handlers that are the same', async () => {
    const body =
      'try { intdiv(1, $n); } catch (TypeError) { echo "a"; } catch (ArithmeticError) { echo "a"; } return 8;'
    expect((await irOf(body)).match(/echo/g)).toHaveLength(1)
  })

  test('a switch of one case is one branch', async () => {
    expect((await irOf('switch ($n) { case 1: echo "a"; }')).match(/branch/g)).toHaveLength(1)
  })
})

describe('guards', () => {
  test.each([
    ['$flag', '!$flag'],
    ['$flag && $n > 0', '!$flag'],
    ['$n === 1', '$n !== 1'],
    ['$n === 1', '$n === 2'],
    ['$n == $m', '$n != $m'],
    ['$n < $m', '$m > $n === false'],
    ['$n > 10', '$n <= 10'],
    ['$n > 10', '$n < 5'],
    ['is_string($any)', 'is_array($any)'],
    ['$any === null', 'isset($any)'],
  ])('%s rules out %s', async (outer, inner) => {
    const ir = await irOf(`if (${outer}) { if (${inner}) { echo "dead"; } echo "live"; }`, {
      params: 'int $n, int $m, bool $flag, $any',
    })
    expect(ir).toMatch(/live/)
    expect(ir).not.toMatch(/dead/)
  })

  test('with floats, a failed comparison does not prove its opposite', async () => {
    expect(
      await irOf('if (!($x < $y)) { if (!($x >= $y)) { echo "nan"; } }', { params: 'float $x, float $y' }),
    ).toMatch(/nan/)
  })
})

describe('specialisation', () => {
  const release = (source) => emit(`<?php ${source}`, 'ir', { mode: 'release' })

  test('an untyped function gets a version for its arguments', async () => {
    const ir = await release('function fall($x) { return $x < 1 ? $x : fall($x / 2); } echo fall($argc * 0.5);')
    expect(ir).toMatch(/function fall\(float\)/)
    expect(ir).toMatch(/: float = invoke/)
  })

  test('a counted loop cannot overflow', async () => {
    expect(await irOf('for ($i = 0; $i < $n; $i++) { echo $i; }')).toMatch(/: int<1\.\.> = increment/)
  })

  test('a callback is inlined into array_map', async () => {
    const ir = await release('echo implode(array_map(fn ($n) => $n % 7, range(1, (int) $argv[1])));')
    expect(
      ir
        .split('\n\n')
        .filter((part) => /^function (?:\{main\}|array_map\()/.test(part))
        .join(),
    ).toMatch(/modulo v\d+, 7/)
  })

  test('an object that stays in its function is never made', async () => {
    const beside = `final class Pair { function __construct(public int $left, public int $right) {}
      function swapped(): self { return new self(right: $this->left, left: $this->right); } }`
    expect(stepsOf(await irOf('return (new Pair($n, 7))->swapped()->left;', { beside }))).toEqual(['return 7'])
  })

  test('a closure in a property is tested for, and inlined', async () => {
    const beside = 'class Holder { public $make; } $holder = new Holder(); $holder->make = fn ($n) => $n % 7;'
    const ir = await irOf('return ($holder->make)(5 + $n);', { params: 'Holder $holder, int $n', beside })
    expect(ir).toMatch(/isClosureOf.*modulo v\d+, 7/s)
  })

  test('what a top level without loops calls is optimised', async () => {
    const ir = await release(`function half($n) { return $n / 2; }
      function run($n) { echo func_num_args(); return half($n * 0.5); } run($argc);`)
    expect(ir.split('\n\n').find((part) => part.startsWith('function run'))).toMatch(/divide v\d+, 2/)
  })

  test('a call through an interface with two classes is direct', async () => {
    const beside = `interface Shape { function sides(): int; }
      final class Square implements Shape { function sides(): int { return 4; } }
      final class Triangle implements Shape { function sides(): int { return 3; } }`
    expect(await irOf('return $shape->sides();', { params: 'Shape $shape', beside })).toMatch(/phi (?:4, 3|3, 4)/)
  })
})

describe('beside loaded code', () => {
  const loads = 'if ($argc > 9) eval($argv[9]);'
  const whole = (source) => emit(`<?php ${source} ${loads}`, 'ir', { mode: 'release', after: 'refcount' })
  const optimized = async (source) =>
    (await whole(source))
      .split('\n\n')
      .filter((part) => !part.includes('[cold]'))
      .join()

  test('a constant is known only if nothing runs before it is declared', async () => {
    const rest = 'const SIZE = 77; function f(int $n) { while ($n > 9) $n %= SIZE; return $n; } echo f($argc);'
    expect(await whole(rest)).toMatch(/modulo v\d+, 77/)
    expect(await whole(`${loads} ${rest}`)).not.toMatch(/modulo v\d+, 77/)
  })

  test('a call tests for the compiled classes, and looks up only for others', async () => {
    const source = `interface Shape { function area(); }
      class Square implements Shape { function area() { return 41; } }
      class Circle implements Shape { function area() { return 43; } }
      function sum(Shape $shape, int $n) { $sum = 0; while ($n--) $sum += $shape->area(); return $sum; }
      while ($argc--) echo sum(unserialize($argv[1]), $argc);`
    const ir = await optimized(source)
    expect(ir.match(/sameWord/g)).toHaveLength(2)
    expect(ir.lastIndexOf('sameWord')).toBeLessThan(ir.indexOf('findMethod'))
  })

  test('a row of an array that was built earlier is read without a count', async () => {
    const source = `function sum(int $n) {
        for ($rows = [], $i = 0; $i < $n; $i++) $rows[] = [$i, $n];
        for ($sum = $i = 0; $i < $n; $i++) $sum += $rows[$i][$i % $n] * $rows[$i][0];
        return $sum;
      }
      while ($argc--) echo sum($argc);`
    const ir = await optimized(source)
    const rows = [...ir.matchAll(/(v\d+): \S*array.* = element/g)].map(([, row]) => row)
    expect(rows).not.toEqual([])
    for (const row of rows) expect(ir).not.toMatch(new RegExp(`release ${row}$`, 'm'))
  })
})

test('a variable that a builtin takes by reference stays a value', async () => {
  const ir = await irOf('$list = [$n, 2]; array_pop($list); return $list;')
  expect(ir).toMatch(/lend.*reclaim/s)
})

test('the first store to a new object is an initialization', async () => {
  const beside = 'final class Box { public int $size; }'
  expect(await irOf('$box = new Box(); $box->size = $n; return $box;', { beside })).toMatch(/initialize/)
})
