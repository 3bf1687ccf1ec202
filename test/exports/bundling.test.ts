import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { createServer } from 'vite'
import { describe, expect, onTestFinished, test } from 'vitest'
import { compile } from '../../dist/index.js'
import phpNative from '../../dist/vite.js'
import { isRunning } from '../../src/toolchain/cache.ts'
import { runCli } from '../helpers/cli.ts'
import { temporaryProject } from '../helpers/project.ts'
import { bundlers } from '../plugin/bundlers.ts'
import { runNode } from '../plugin/project.ts'

const library = readFileSync(join(import.meta.dirname, 'library.php'))

describe.each(bundlers)('$name', ({ build }) => {
  const files = {
    'src/text.php': library,
    'src/main.js':
      "import path, { twice } from './text.php?native'\ntwice(21).then((n) => console.log(n, typeof path))",
  }

  test('a Node build can call a function', async () => {
    const project = temporaryProject(files)
    await build({ root: project.root, format: 'cjs', minify: true })
    expect(await runNode(project.path('dist/js/main.cjs'), { env: { NO_COLOR: '1' } })).toBe('42 string')
    expect(existsSync(project.path('src/text.php?native.d.ts'))).toBe(true)
  })

  test('a browser build says why it cannot', async () => {
    await expect(build({ root: temporaryProject(files).root, browser: true })).rejects.toThrow(
      /"twice" cannot be used in a browser.* browser: \["src\/text.php"\]/,
    )
  })
})

test('an edit in the development server swaps the child and the declarations', async () => {
  const version = (type: string, value: string) => `<?php
    #[Native\\Export] function version(): ${type} { return ${value}; }
    #[Native\\Export] function processId(): int { return getmypid(); }`
  const script = `export * from './api.php?native'
    import { $pool } from './api.php?native'
    export const pool = $pool()`
  const project = temporaryProject({ 'api.php': version('int', '1'), 'route.js': script })
  const server = await createServer({
    root: project.root,
    configFile: false,
    logLevel: 'silent',
    plugins: [phpNative()],
    server: { ws: false },
  })
  onTestFinished(() => server.close())
  const route = () => server.ssrLoadModule('/route.js')
  const firstChild = await (await route()).processId()
  project.write('api.php', version('string', "'two'"))
  await expect.poll(async () => (await route()).version()).toBe('two')
  await expect.poll(() => isRunning(firstChild)).toBe(false)
  expect(readFileSync(project.path('api.php?native.d.ts'), 'utf8')).toContain('Promise<string>')
  const poolChild = await (await route()).pool.processId()
  project.write('route.js', `${script}; export const isEdited = true`)
  await expect.poll(async () => (await route()).isEdited).toBe(true)
  await expect.poll(() => isRunning(poolChild)).toBe(false)
  await (await route()).$close()
})

test.each(['change', 'unlink'])('on %s, a pool is closed although Vite has dropped the script', async (event) => {
  const project = temporaryProject({
    'api.php': '<?php #[Native\\Export] function processId(): int { return getmypid(); }',
    'route.js': "import { $pool } from './api.php?native'\nexport const pool = $pool()",
  })
  const server = await createServer({
    root: project.root,
    configFile: false,
    logLevel: 'silent',
    plugins: [phpNative()],
    server: { ws: false, watch: null },
  })
  onTestFinished(() => server.close())
  const child = await (await server.ssrLoadModule('/route.js')).pool.processId()
  server.environments.ssr.moduleGraph.onFileChange(project.path('route.js'))
  server.watcher.emit(event, project.path('route.js'))
  await server.ssrLoadModule('/route.js')
  await expect.poll(() => isRunning(child)).toBe(false)
})

test.each([{ module: 'preserve' }, { module: 'nodenext', allowArbitraryExtensions: true }])(
  'tsc checks calls with %j',
  async (options) => {
    const project = temporaryProject({
      'package.json': '{ "type": "module" }',
      'tsconfig.json': JSON.stringify({
        compilerOptions: { ...options, target: 'es2022', strict: true, noEmit: true, types: [] },
      }),
      'composer.json': JSON.stringify({ autoload: { 'psr-4': { 'App\\': 'lib' } } }),
      'lib/Row.php': '<?php namespace App; class Row { public ?float $price = null; }',
      'a/text.php': library,
      'objects.php': readFileSync(join(import.meta.dirname, 'objects.php')),
      'objects.ts': readFileSync(join(import.meta.dirname, 'objects.ts.txt')),
      'b/text.php': `<?php use App\\Row;
      /** @return array<int, array{Row, 'new'|'old'}> */
      #[Native\\Export] function slugify(bool $default) { return []; }`,
      'main.ts': `import path, { slugify, tally, enlarge, sum, $pool, type Size } from './a/text.php?native'
      import { slugify as other } from './b/text.php?native'
      // @ts-expect-error
      import { absent } from './a/text.php?native'
      const texts: string[] = [path, await slugify('a', 2), ...(await tally(['a'])).unique, await $pool().slugify('')]
      const size: Size | undefined = (await enlarge({ name: 'a' }))?.parts[0].size
      const total: bigint = await sum(1, 2n)
      const [{ price }, age]: [{ price: number | null }, 'new' | 'old'] = (await other(true))[0]
      // @ts-expect-error
      await slugify(true)
      // @ts-expect-error
      await other('a')
      // @ts-expect-error
      const wrong: number = await slugify('a')
      // @ts-expect-error
      await enlarge({ name: 'a', size: 'xl' })`,
    })
    expect((await runCli(project, ['types'], { env: { CC: 'no-such-compiler' } })).exitCode).toBe(0)
    expect((await execa('tsc', ['-p', project.root], { preferLocal: true, reject: false })).stdout).toBe('')
  },
)

test.each([
  ['#[Native\\Export] function f(): callable {}', 'A callable result cannot pass'],
  ['#[Native\\Export] function f(int &$n) {}', 'A reference cannot pass'],
  ['#[Native\\Export] function f(): ArrayObject {}', 'ArrayObject cannot pass'],
  ['#[Native\\Export(fast: true)] function f() {}', 'does not take this argument'],
  ['class A { #[Native\\Export] static function f() {} }', 'Only a named function'],
  [
    'namespace A; #[\\Native\\Export] function f() {} namespace B; #[\\Native\\Export] function f() {}',
    'already exported',
  ],
])('refuses %s', async (code, message) => {
  const { exitCode, stderr } = await runCli(temporaryProject({ 'main.php': `<?php ${code}` }), ['types', 'main.php'])
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining(message)])
})

test.each(['namespace App; #[Native\\Export]', '#[Export]', '#[Native\\Exprot]'])('warns of %s', async (code) => {
  const project = temporaryProject({ 'main.php': `<?php ${code} function f() {}` })
  const { exitCode, stderr } = await runCli(project, ['check', 'main.php'])
  expect([exitCode, stderr]).toEqual([0, expect.stringContaining('use Native\\Export;')])
})

test('compile() gives a module that calls the exports', async () => {
  const project = temporaryProject({ 'text.php': library })
  const { module, executable } = await compile(project.path('text.php'), { mode: 'dev' })
  expect([await module.twice(2), module.$sync.twice(3), module.default]).toEqual([4, 6, executable])
  await module.$close()
})

test("exportClass exports a package's class, and names one that is missing", async () => {
  const packages = [
    {
      name: 'a/b',
      version: '1.0.0',
      autoload: { 'psr-4': { 'A\\': '' }, files: ['start.php'] },
      'install-path': '../a/b',
    },
  ]
  const project = temporaryProject({
    'composer.json': '{}',
    'vendor/autoload.php': "<?php require __DIR__ . '/composer/autoload_real.php';",
    'vendor/a/b/start.php': "<?php const FIRST = 'a';",
    'vendor/composer/installed.json': JSON.stringify({ packages }),
    'vendor/a/b/Pair.php': `<?php namespace A; class Pair {
      /** @return string[] */ function names() { return ['left' => FIRST]; }
      function byReference(&$value) {} }`,
  })
  const build = (name: string) =>
    compile('vendor/autoload.php', { cwd: project.root, mode: 'dev', exportClass: [name] })
  const { module } = await build('A\\Pair as Two')
  expect(await new module.Two().names()).toEqual({ left: 'a' })
  await module.$close()
  await expect(build('A\\Triple')).rejects.toThrow('exportClass names A\\Triple')
})
