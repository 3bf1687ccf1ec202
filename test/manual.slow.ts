// Runs the manual's snippets. A line that ends in a comment with a quoted text must give that text.
import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { build } from 'esbuild'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import phpNative from '../dist/esbuild.js'
import { distDirectory } from '../src/paths.ts'
import { installed, installPackages } from './helpers/examples.ts'
import { runNative, temporaryProject } from './helpers/index.ts'
import { filesIn, sectionOf, snippetsIn, textOf } from './helpers/manual.ts'

const exported = `<?php\n${snippetsIn(textOf('docs/calls.md'), 'php').join('\n')}`

const withAssertions = (code: string) =>
  `import { equal } from 'node:assert/strict'\n${code.replace(/^(?!const |using )(.+?) \/\/ ('[^']*')$/gm, 'equal($1, $2)')}`

/** A project in which the shell finds `php-native`, with or without `npx`. */
function withShell(files: Record<string, string>) {
  const project = installed(temporaryProject(files))
  mkdirSync(project.path('node_modules/.bin'))
  symlinkSync(join(distDirectory, 'cli.js'), project.path('node_modules/.bin/php-native'))
  const env = { PATH: project.path('node_modules/.bin') + delimiter + process.env.PATH }
  return { ...project, shell: (script: string) => execa('sh', ['-ec', script], { cwd: project.root, env }) }
}

/** What the snippets on calls take for granted. */
const surroundings = `
  import { open } from 'node:fs/promises'
  import * as php from './text.php?native'
  Object.assign(globalThis, php, {
    file: await open('ids.txt'),
    signal: new AbortController().signal,
    logger: console,
    onOutput: console.log,
    text: 'One title',
    titles: ['One title', 'And another'],
  })`

const calls = ['docs/calls.md', 'docs/browser.md']
  .flatMap((page) => snippetsIn(textOf(page), 'ts'))
  .filter((code) => !/vendor\/autoload|WebAssembly\.Module/.test(code)) // examples/commonmark and exports/wasm.slow.ts have these

test.for(calls)('snippet %# on calls runs', async (code) => {
  const project = temporaryProject({
    'text.php': exported,
    'ids.txt': '7\n200\n',
    'surroundings.ts': surroundings,
    'main.ts': `import './surroundings.ts'\n${withAssertions(code)}\nconsole.log('done')`,
  })
  await build({
    absWorkingDir: project.root,
    entryPoints: ['main.ts'],
    outfile: 'dist/main.mjs',
    bundle: true,
    platform: 'node',
    target: 'node20',
    format: 'esm',
    plugins: [phpNative({ mode: 'dev', types: false })],
  })
  expect((await execa(process.execPath, ['dist/main.mjs'], { cwd: project.root })).stdout).toMatch(/done$/)
})

test('the README goes from a package to a bundle', async () => {
  const readme = textOf('README.md')
  const project = withShell({
    ...filesIn(readme),
    'package.json': '{ "type": "module" }',
    'text.php': exported,
    'site.less': 'a {}',
    // In place of what `composer require` installs.
    'vendor/bin/lessc': '<?php copy($argv[1], $argv[2]);',
  })
  await project.shell(snippetsIn(readme, 'sh')[0].replace(/^composer .*/, ''))
  await project.run('vite', 'build')
  await project.run('node', 'dist/main.js')
  expect(readFileSync(project.path('site.css'), 'utf8')).toBe('a {}')
})

test('the README runs and builds without a bundler', async () => {
  const project = withShell({ 'tool.php': '<?php echo $argc, "\\n";' })
  const commands = snippetsIn(textOf('README.md'), 'sh').find((code) => code.includes('php-native run'))
  expect((await project.shell(`${commands}./tool`)).stdout).toBe('3\n1')
})

test('compile() builds an executable, and gives a module', async () => {
  const [builds, calls] = snippetsIn(sectionOf('docs/cli.md', '## `compile()`'), 'js|ts')
  const project = withShell({
    'src/tool.php': '<?php ifdef PRO { echo "pro"; }',
    'text.php': exported,
    'main.ts': builds + calls,
  })
  await project.run('esbuild', 'main.ts', '--outfile=main.mjs')
  await project.run('node', 'main.mjs')
  expect((await project.shell('bin/tool')).stdout).toBe('pro')
})

test('extern functions and packed records work as shown', async () => {
  const source = snippetsIn(textOf('docs/calling-c.md'), 'php').join('\n')
  expect(await runNative(`<?php ${source} echo ' ', atoi('42 items'), ' ', cbrt(8), ' ', $points[3]->x;`)).toBe(
    '1000 42 2 1.5',
  )
})

const twig = '/usr/share/php/Twig'
if (!existsSync(twig)) console.warn("Skipping the snippets on templates: they need Debian's php-twig.")

test.skipIf(!existsSync(twig))('Twig templates are compiled ahead, and interpreted once they are edited', async () => {
  const section = sectionOf('docs/loaded-code.md', '### Compiling Twig templates')
  const project = withShell({
    ...filesIn(section),
    'composer.json': '{ "require": { "twig/twig": "*" } }',
    'templates/page.twig': 'Hello {{ name|upper }}',
  })
  installPackages(project, { 'twig/twig': { folder: twig, autoload: { 'psr-4': { 'Twig\\': '' } } } })
  await project.shell(snippetsIn(section, 'sh')[0])
  expect((await project.shell('./main Ann')).stdout).toBe('Hello ANN')
  project.write('templates/page.twig', 'Bye {{ name }}')
  expect((await project.shell('./main Ann')).stdout).toBe('Bye Ann')
})
