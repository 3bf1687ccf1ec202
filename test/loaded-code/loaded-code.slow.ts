import { readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { runFile, runNative, temporaryProject } from '../helpers/index.ts'
import { installed } from '../program/load.ts'
import { ship } from '../program/ship.ts'

test.for([
  ['mixing', 'dev'],
  ['mixing', 'release'],
  ['files', 'dev'],
] as const)('%s prints what PHP prints in %s mode', async ([name, mode]) => {
  const folder = join(import.meta.dirname, 'programs', name)
  const { stdout } = await runFile(join(folder, 'main.php'), { mode })
  expect(stdout.toString().replaceAll(`${folder}/`, '')).toBe(readFileSync(join(folder, 'main.out'), 'utf8'))
})

const interpret = join(import.meta.dirname, 'programs/interpret.php')
const fixtures = join(import.meta.dirname, '../fixtures')
const differing = [
  'values/operand-order.out', // as docs/loaded-code.md says of builtins that PHP compiles to operations
  'objects/limited-traces.out', // its traces would show the `require`
]

test.for(
  readdirSync(fixtures, { recursive: true, encoding: 'utf8' }).filter(
    (name) => /^(?:arrays|basics|objects|syntax|values)\/.*\.out$/.test(name) && !differing.includes(name),
  ),
)('interpreted, a fixture prints %s', async (name) => {
  const path = join(fixtures, name)
  const { stdout } = await runFile(interpret, { args: [path.replace(/out$/, 'php')] })
  expect(stdout.toString().replaceAll(`${dirname(path)}/`, '')).toBe(readFileSync(path, 'utf8'))
})

test('interpreted, nested jump tables, labels and named arguments work as in PHP', async () => {
  const folder = join(import.meta.dirname, 'programs/bytecode')
  const { stdout } = await runFile(interpret, { args: [join(folder, 'main.php')] })
  expect(stdout.toString()).toBe(readFileSync(join(folder, 'main.out'), 'utf8'))
})

test('eval in a loop does not grow the heap', async () => {
  const source = `<?php for ($round = 0; $round < 20000; $round++) {
      if ($round === 2000) $before = memory_get_usage();
      $made = eval("return [fn(\\$p$round = 'v$round') => \\$p$round, new Exception('e$round')];");
    }
    echo memory_get_usage() - $before;`
  expect(JSON.parse(await runNative(source))).toBeLessThan(500_000)
})

test('an embedded file, which is packed beside the interpreter, reads as it was', async () => {
  const text = 'words'.repeat(1000)
  const { run } = await ship(
    temporaryProject({
      'data.txt': text,
      'main.php': `<?php eval($argv[1]); echo filesize(__DIR__ . '/data.txt'), file_get_contents(__DIR__ . '/data.txt');`,
    }),
    { embed: ['data.txt'] },
  )
  expect(await run([''])).toBe(`5000${text}`)
})

test('loaded code finds every class of a package, and only open source is in the executable', async () => {
  const library = (name: string, license: string) => ({
    license: [license],
    autoload: { 'psr-4': { [`${name}\\`]: 'src' } },
    sources: { 'src/Tool.php': `<?php namespace ${name}; class Tool { const NAME = '${name}'; } // ${name} comment` },
  })
  const { run, tool } = await ship(
    temporaryProject({
      'composer.json': '{}',
      'main.php': '<?php eval($argv[1]);',
      ...installed({ 'acme/open': library('Open', 'MIT'), 'acme/closed': library('Closed', 'proprietary') }),
    }),
  )
  expect(await run(['echo Open\\Tool::NAME, Closed\\Tool::NAME;'])).toBe('OpenClosed')
  expect(readFileSync(tool).includes('Closed comment')).toBe(false)
})
