import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { waysOut } from '../../src/check/catalogue.ts'
import { checkProgram } from '../../src/check/index.ts'
import { load } from '../program/load.ts'

const findings = (code: string, strict = false) =>
  checkProgram(load({ 'main.php': `<?php ${code}` }), { strict }).map(
    ({ severity, message }) => `${severity}: ${message}`,
  )

test.each([
  ['function f() { $a = 1; $a = 2; }', 'Variable $a is given a value that is never used'],
  ['$a = 1;', 'Variable $a is given a value that is never used'],
  ['function f($a) { return function () use ($a) {}; }', 'Variable $a is given a value that is never used'],
  ['function f($a) { if ($a) return 1; else throw $a; echo 1; echo 2; }', 'This code can never run'],
  ['function f(int $a) {} f("x");', 'This will throw: f(): Argument #1 ($a) must be of type int, string given'],
  ['function f($a, $b) {} f(1);', 'This will throw: f() needs an argument for $b'],
  ['throw new stdClass;', 'This will throw: Cannot throw objects that do not implement Throwable'],
  ['interface I {} new I;', 'This will throw: Cannot instantiate interface I'],
  ['function f(): array { return 1; }', 'This will throw: Return value must be of type array, int returned'],
])('warns of %j', (code, message) => {
  expect(findings(code)).toEqual([`warning: ${message}`])
})

test.each([
  'function f(&$a) { $a = 1; $_guard = new stdClass; }',
  "function f() { $a = 1; return compact('a'); }",
  'function f() { $a = 1; return fn() => $a; }',
  'function f() { global $a; $a = 1; }',
  '$a = 1; function f() { global $a; echo $a; }',
  'function f() { goto a; echo 1; a: echo 2; }',
  'f(); return; function f() {}',
  'function f() { ifdef A { return 1; } return 2; }',
  'function f(int $a, float $b, ?string $c) {} f("1", 1, null);',
  'function f(int $a) {} try { f([]); } catch (TypeError) {}',
  '$a = 1; $a = "x"; echo $a;',
])('is silent on %j', (code) => {
  expect(findings(code)).toEqual([])
})

test('strict refuses a change of type and a certain error', () => {
  expect(findings('$a = 1; $a = "x"; echo $a % 0; function f(int $b) { $b .= "!"; }', true)).toEqual([
    'error: Variable $a changes type from int to string',
    'error: This will throw: Modulo by zero',
    'error: Variable $b changes type from int to string',
  ])
})

test.each([
  '$a = null; $a = 1; echo $a;',
  'if ($argc) { $a = 1; } else { $a = "x"; } echo $a;',
  '$a = 1; unset($a); $a = "x"; echo $a;',
])('strict accepts %j', (code) => {
  expect(findings(code, true)).toEqual([])
})

test('the manual lists every code', () => {
  const manual = readFileSync(new URL('../../docs/diagnostics.md', import.meta.url), 'utf8')
  expect(Object.keys(waysOut).filter((code) => !manual.includes(`\`${code}\``))).toEqual([])
})
