// The one project that every bundler builds: a Composer package with two entries of the same base name, in a folder
// whose name has a space and an accent.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { onTestFinished } from 'vitest'
import { temporaryProject } from '../helpers/project.ts'

export const greeter = (word: string) =>
  `<?php\nnamespace App\\Text;\nclass Greeter { public static function word(): string { return '${word}'; } }\n`

export const tool = `<?php
// A comment that only the source holds.
require __DIR__ . '/../../vendor/autoload.php';
require __DIR__ . '/name.php';
echo App\\Text\\Greeter::word(), ' ', NAME;
if ($argc > 1) fgets(STDIN);
`

export const script = (imports: string, ...executables: string[]) => `import { execFileSync } from 'node:child_process'
${imports}
console.log([${executables}].map((file) => execFileSync(file)).join(', '))
`

export const main = script(
  "import first from './first/tool.php?native'\nimport second from './second/tool.php?native'",
  'first',
  'second',
)

export function fixtureProject(files: Record<string, string> = {}) {
  const standard = {
    'package.json': '{ "type": "module" }',
    'composer.json': JSON.stringify({ autoload: { 'psr-4': { 'App\\': 'lib/' } } }),
    'lib/Text/Greeter.php': greeter('hello'),
    'src/first/tool.php': tool,
    'src/first/name.php': "<?php const NAME = 'world';",
    'src/second/tool.php': "<?php echo 'second';",
    'src/main.js': main,
  }
  return temporaryProject({ ...standard, ...files }, 'php-native café ')
}

export const expected = 'hello world, second'

export const runNode = async (file: string, options = {}) =>
  (await execa(process.execPath, [file], { cwd: '/', ...options })).stdout

export const filesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((name) => join(folder, name))
    .filter((file) => statSync(file).isFile())

const executableMagic = ['7f454c46', 'cffaedfe']
export const binariesIn = (folder: string) =>
  filesIn(folder).filter((file) => executableMagic.includes(readFileSync(file).toString('hex', 0, 4)))

/** Keeps the first tool running until the test ends. */
export async function keepRunning(file: string) {
  const child = spawn(file, ['wait'])
  onTestFinished(() => void child.kill())
  await once(child, 'spawn')
}
