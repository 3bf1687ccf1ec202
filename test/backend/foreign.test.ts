import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { runFile, runNative, temporaryProject } from '../helpers/index.ts'

const library = `
  #include <stdbool.h>
  #include <stdint.h>
  struct Cell { bool on; int32_t count; double weight; uint32_t mask; };
  double weigh(struct Cell *cells, int64_t length) {
    double sum = 0;
    for (struct Cell *cell = cells; cell < cells + length; cell++) {
      if (cell->on) sum += cell->weight * cell->count;
      cell->mask = -1;
    }
    return sum;
  }
  bool differ(bool left, bool right) { return left != right; }`

describe.each(['dev', 'release'])('%s', (mode) => {
  test('extern functions convert each type, and hide builtins of the same name', async () => {
    const source = `<?php
      extern function abs(int32 $n): int32;
      extern function atoi(string $text): int32;
      extern function strchr(string $text, int32 $byte): string;
      extern "m" { function cbrt(float $x): float; }
      extern function malloc(int $size): ptr;
      extern function free(ptr $block): void;
      var_dump(abs(-5 - 2 ** 32), atoi('-12'), strchr('a=b', 61), strchr('a', 61), array_map('cbrt', [8]));
      var_dump(($block = malloc(8)) !== 0, free($block));
      try { cbrt([]); } catch (TypeError $error) { echo strtok($error->getMessage(), ','); }`
    expect((await runNative(source, { mode })).split(/\s+/).join(' ')).toBe(
      'int(5) int(-12) string(2) "=b" string(0) "" array(1) { [0]=> float(2) } bool(true) NULL ' +
        'cbrt(): Argument #1 ($x) must be of type float',
    )
  })

  test('a buffer has the layout of C, checks its bounds and is a type of its own', async () => {
    const { root, path } = temporaryProject({ 'cells.c': library })
    execFileSync('cc', ['-c', 'cells.c'], { cwd: root })
    execFileSync('ar', ['rcs', path('libcells.a'), path('cells.o')])
    const files = {
      'cell.php': `<?php namespace Grid;
        packed class Cell { bool $on; int32 $count; float $weight; uint32 $mask; }
        extern function weigh(buffer<Cell> $cells, int $length): float;
        extern function differ(bool $left, bool $right): bool;`,
    }
    const source = `<?php
      use Grid\\Cell;
      require __DIR__ . '/cell.php';
      $cells = buffer_new<Cell>(3);
      $cells[0]->on = true;
      $cells[0]->count -= 2;
      $cells[0]->weight = 1.5;
      $cells[2] = $cells[0];
      $view = $cells[2];
      $view->count++;
      echo Grid\\weigh($cells, buffer_len($cells)), ' ', $cells[1]->mask, ' ', $view->count, ' ';
      echo json_encode([Grid\\differ(true, $cells[1]->on), isset($cells[3])]), "\\n";
      foreach ([fn () => $cells[3]->on, fn () => $cells[-1], fn () => buffer_new<Cell>(-1), fn () => Grid\\weigh($view, 1)] as $try) {
        try { $try(); } catch (Throwable $error) { echo substr($error->getMessage(), 0, 68), "\\n"; }
      }`
    expect((await runNative(source, { mode, files, link: ['cells'], linkPath: [root] })).split('\n')).toEqual([
      '-4.5 4294967295 -1 [true,false]',
      'Index 3 is outside a buffer<Grid\\Cell> of length 3',
      'Index -1 is outside a buffer<Grid\\Cell> of length 3',
      'The length of a buffer must be between 0 and 45812984490',
      'Grid\\weigh(): Argument #1 ($cells) must be of type buffer<Grid\\Cell>',
      '',
    ])
  })
})

test('the example has zlib compress its records', async () => {
  const { stdout } = await runFile(join(import.meta.dirname, '../../examples/c-library/main.php'))
  expect(stdout.toString()).toMatch(/bounced 2 times\n24000 bytes with checksum \w{8} compress to \d{4,5}\n$/)
})

test('the new words are still ordinary names', async () => {
  const source = `<?php
    const buffer = 1, packed = 2;
    class extern { function packed(buffer $b) {} }
    function extern($x) { return $x; }
    function buffer_len() { return 4; }
    function buffer_new() { return 5; }
    echo buffer < packed, extern(3), buffer_len(), buffer_new();`
  expect(await runNative(source)).toBe('1345')
})

test.each([
  ['extern function f(array $a): int;', 'C has no such type'],
  ['extern function f(int $a);', 'C needs a type here'],
  ['extern function f(int &$a): void;', 'passed by value'],
  ['extern "-o/x" function f(): void;', 'no name for a library'],
  ['extern "absent" function f(): void;', '--link-path'],
  ['packed class A { string $a; }', 'C has no such type'],
  ['packed class A { int $a; int $A; }', 'The name $A is taken'],
])('%s is refused', async (source, message) => {
  await expect(runNative(`<?php ${source}`)).rejects.toThrow(message)
})
