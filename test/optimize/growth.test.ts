import { expect, test } from 'vitest'
import { emit, runNative } from '../helpers/index.ts'

const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('\n')

test('the code for a function with very many variables grows with its length alone', async () => {
  const sourceOf = (count) => `<?php
    function step($value) { return $value; }
    function long($seed) {
      ${lines(count, (index) => `$v${index} = step($seed);`)}
      ${lines(count, (index) => `$v${index} = step($v${index} + ${index});`)}
      return $v7;
    }
    echo long(1);`
  const [short, long] = [await emit(sourceOf(400), 'asm'), await emit(sourceOf(800), 'asm')]
  expect(long.length / short.length).toBeLessThan(2.2)
  expect(await runNative(sourceOf(400))).toBe('8')
})

test("a notice about a closure gets the file's path at run time", async () => {
  const source = '<?php $closure = function ($optional = 1, $required) {};'
  expect(await emit(source, 'ir')).not.toContain('/main.php')
  expect(await runNative(source)).toContain('Deprecated: {closure:main.php:1}(): Optional parameter $optional')
})
