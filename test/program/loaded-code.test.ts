import { expect, test } from 'vitest'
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
