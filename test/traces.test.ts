import { expect, test } from 'vitest'
import { runNative } from './helpers/index.ts'

test('a dev trace shows the current value of each parameter', async () => {
  const source = String.raw`<?php
function inner() { throw new Exception('x'); }
function take(&$value) {}
function reassigned($a, $n) { $a = $a ?? new ArrayObject; $n--; inner(); }
function passed($a) { take($a); inner(); }
function grown($list, $text) { $list[] = 2; $text .= 'b'; inner(); }
function tabled($a, $text) { extract([]); $text .= 'b'; inner(); }
foreach (['reassigned' => [null, 3], 'passed' => [new stdClass], 'grown' => [[1], 'a'], 'tabled' => [new stdClass, 'a']] as $name => $args) {
    try { $name(...$args); } catch (Exception $e) { echo $name, json_encode($e->getTrace()[1]['args']), "\n"; }
}
`
  expect(await runNative(source)).toBe('reassigned[{},2]\npassed[{}]\ngrown[[1,2],"ab"]\ntabled[{},"ab"]\n')
})
