import { expect, test } from 'vitest'
import { interruptsOf } from '../../src/program/interrupts.ts'
import { installed, load, messages } from './load.ts'

const withPackage = (main: string, license = 'MIT') =>
  load({
    'composer.json': {},
    'main.php': `<?php $tool = new Lib\\Tool; ${main}`,
    ...installed({
      'acme/lib': {
        license: [license],
        autoload: { 'psr-4': { 'Lib\\': 'src' } },
        sources: {
          'src/Tool.php': '<?php namespace Lib; class Tool { function add() {} function run($x) { require $x; } }',
          'src/Spare.php': '<?php namespace Lib; class Spare {}',
        },
      },
    }),
  })

test('eval brings the interpreter with a warning, unless the option decides', () => {
  const files = { 'main.php': '<?php eval($argv[1]);' }
  expect(messages(load(files))).toEqual([expect.stringMatching(/^warning: This eval can load code/)])
  expect(messages(load(files, { interpreter: 'always' }))).toEqual([])
  expect(load(files, { interpreter: 'never' }).loadsCode).toBe(false)
})

test('loops check for signals only if compiled code asks for that', () => {
  const checks = (main: string) => interruptsOf(load({ 'main.php': `<?php eval($argv[1]); ${main}` })).signals
  expect([checks(''), checks('pcntl_async_signals(true);')]).toEqual([false, true])
})

test.for([
  ['file_put_contents($argv[1], "");', true],
  ['$argv[1]->dumpFile();', true],
  ['// copy() is not called', false],
])('with %s an absent include may appear: %s', ([code, mayAppear]) => {
  expect(load({ 'main.php': `<?php include __DIR__ . '/absent.php'; ${code}` }).loadsCode).toBe(mayAppear)
})

test('an include in a method of a package that nothing calls does not bring it', () => {
  expect(withPackage('$tool->add();').loadsCode).toBe(false)
})

test('classes that only loaded code can name are carried if open source, and compiled otherwise', () => {
  const spare = 'vendor/acme/lib/src/Spare.php'
  expect(withPackage('$tool->run($argv[1]);').carried.map(({ key }) => key)).toEqual([spare])
  const closed = withPackage('$tool->run($argv[1]);', 'proprietary')
  expect(closed.carried).toEqual([])
  expect(closed.files.map(({ key }) => key)).toContain(spare)
})

test("a licence that only the package's own composer.json gives counts", () => {
  const sources = { 'composer.json': '{"license": "MIT"}', 'src/Spare.php': '<?php class Spare {}' }
  const { carried } = load({
    'composer.json': {},
    'main.php': '<?php eval($argv[1]);',
    ...installed({ 'acme/lib': { autoload: { classmap: ['src'] }, sources } }),
  })
  expect(carried.map(({ key }) => key)).toEqual(['vendor/acme/lib/src/Spare.php'])
})

test('a constant with a computed name links no further library', () => {
  const names = (main: string) =>
    load({ 'main.php': `<?php ${main}` })
      .builtins.files.map(({ key }) => key)
      .join()
  expect(names('echo constant($argv[1]);')).not.toMatch(/libxml|openssl/)
  expect(names('echo constant($argv[1]), libxml_get_errors();')).toMatch(/libxml/)
})

test('loaded code may declare a global function that compiled code did not fall back on', () => {
  const main = '<?php namespace App; function resolve() {} require __DIR__ . "/user.php"; eval($argv[1]);'
  const { boundNames } = load(
    { 'main.php': main, 'user.php': '<?php namespace App; resolve(); strlen("");' },
    { mode: 'release' },
  )
  expect(boundNames).toEqual(['function app\\resolve', 'function app\\strlen', 'function strlen'])
})
