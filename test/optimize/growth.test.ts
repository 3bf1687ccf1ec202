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

test('the constants of a long literal are data, whatever stands among them', async () => {
  const constants = (start) => lines(20, (index) => `'k${start + index}' => ${index}, ${start},`)
  const source = `<?php
    $array = [${constants(0)} 50 => $argc, ${constants(10)} '7' => 1, 'k0' => 'last'];
    echo md5(json_encode($array));`
  expect((await emit(source, 'ir')).match(/arrayAdd/g)).toHaveLength(3)
  expect(await runNative(source)).toBe('d6b0574d2efa9a551d98125474a67b5b')
})

test("a notice about a closure gets the file's path at run time", async () => {
  const source = '<?php $closure = function ($optional = 1, $required) {};'
  expect(await emit(source, 'ir')).not.toContain('/main.php')
  expect(await runNative(source)).toContain('Deprecated: {closure:main.php:1}(): Optional parameter $optional')
})
