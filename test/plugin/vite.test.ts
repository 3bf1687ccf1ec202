// What only Vite has: library mode, workers, the development server and Vitest.
import { readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { build, createServer, createServerModuleRunner } from 'vite'
import { expect, onTestFinished, test } from 'vitest'
import phpNative from '../../dist/vite.js'
import { distDirectory, packageRoot } from '../../src/paths.ts'
import { printedBy, stopAfterTest } from '../helpers/cli.ts'
import { viteConfig } from './bundlers.ts'
import { binariesIn, filesIn, fixtureProject, greeter, runNode, script, tool } from './project.ts'

const reexport = "export { default } from './first/tool.php?native'"
const plain = (root: string, options = {}) =>
  ({ root, configFile: false, logLevel: 'silent', plugins: [phpNative({ mode: 'dev', ...options })] }) as const

async function devServer(root: string, config = {}, options = {}) {
  const server = await createServer({ ...plain(root, options), server: { host: '127.0.0.1', port: 0 }, ...config })
  onTestFinished(() => server.close())
  return server
}

test('a library works as a module and as CommonJS, with nothing marked external', async () => {
  const project = fixtureProject({
    'src/main.js': reexport,
    'use.js': script("import a from './dist/lib.js'\nimport b from './dist/lib.cjs'", 'a', 'b'),
  })
  await build({
    ...plain(project.root),
    build: { lib: { entry: 'src/main.js', formats: ['es', 'cjs'], fileName: 'lib' } },
  })
  expect(await runNode(project.path('use.js'))).toBe('hello world, hello world')
})

test('a worker can import PHP', async () => {
  const project = fixtureProject({
    'src/main.js': "new Worker(new URL('./worker.js', import.meta.url), { type: 'module' })",
    'src/worker.js': "import tool from './first/tool.php?native'\npostMessage(tool)",
  })
  await build({
    ...plain(project.root),
    base: '/app/',
    build: { rollupOptions: { input: project.path('src/main.js') } },
  })
  const [binary] = binariesIn(project.path('dist'))
  const worker = filesIn(project.path('dist')).find((file) => /worker[^/]*\.js$/.test(file))!
  expect(readFileSync(worker, 'utf8')).toContain(binary.replace(project.path('dist'), '/app'))
  expect((await execa(binary)).stdout).toBe('hello world')
})

test.each([false, true])('an unused import emits nothing (browser: %s)', async (browser) => {
  const project = fixtureProject({ 'src/main.js': "import tool from './first/tool.php?native'\nconsole.log(1)" })
  await build(viteConfig({ root: project.root, browser }))
  expect(binariesIn(project.path('dist'))).toEqual([])
})

test.each(['ssrLoadModule', 'the module runner'])('%s recovers from a failure and follows new files', async (way) => {
  const project = fixtureProject({
    'src/main.js': reexport,
    'src/first/tool.php': `${tool}echo class_exists(App\\Deep\\Extra::class) ? '!' : '.';`,
    'lib/Text/Greeter.php': '<?php class {',
  })
  // A development server runs the executable, so it builds for this machine.
  const server = await devServer(project.root, {}, { target: 'macos-x86_64' })
  const runner = createServerModuleRunner(server.environments.ssr, { hmr: { logger: false } })
  onTestFinished(() => runner.close())
  const load = (id: string) => (way === 'ssrLoadModule' ? server.ssrLoadModule(id) : runner.import(id))
  const output = () => load('/src/main.js').then(async (module) => (await execa(module.default)).stdout, String)
  const shows = (text: string) => expect.poll(output).toContain(text)
  await shows('syntax error')
  project.write('lib/Text/Greeter.php', greeter('hello'))
  await shows('hello world.')
  project.write('lib/Deep/Extra.php', '<?php namespace App\\Deep; class Extra {}')
  await shows('hello world!')
  project.remove('lib/Deep')
  await shows('hello world.')
})

test('the development server serves the executable, and not the source', async () => {
  const project = fixtureProject()
  const server = await (await devServer(project.root, { base: '/app/' })).listen()
  const get = (path: string) => fetch(new URL(path, server.resolvedUrls!.local[0]))
  const code = await (await get('src/first/tool.php?import&native')).text()
  const download = await get(/"(\/app\/[^"]+)"/.exec(code)![1])
  project.write('download', Buffer.from(await download.arrayBuffer()))
  expect(binariesIn(project.root)).toEqual([project.path('download')])
  const sources = [
    'src/first/tool.php',
    'src/first/tool.php?native',
    'src/first/name.ph%70?import&raw',
    `@fs${project.path('lib/Text/Greeter.php')}`,
  ]
  for (const path of sources) expect((await get(path)).status).toBe(403)
})

test('the development server compiles the PHP of a pre-bundled dependency', async () => {
  const project = fixtureProject({
    'node_modules/helper/package.json': '{ "type": "module", "exports": "./index.js" }',
    'node_modules/helper/index.js': "export { default } from './helper.php?native'",
    'node_modules/helper/helper.php': '<?php echo 1;',
    'src/main.js': "export { default } from 'helper'",
  })
  const server = await (await devServer(project.root, { optimizeDeps: { include: ['helper'] } })).listen()
  let path = '/src/main.js'
  for (const step of [/"(.*\/deps\/helper.*?)"/, /"(.*helper\.php.*?)"/, /"(\/@php-native\/.*?)"/]) {
    const code = await (await fetch(new URL(path, server.resolvedUrls!.local[0]))).text()
    expect(code).toMatch(step)
    path = step.exec(code)![1]
  }
})

test('Vitest gets a path in every environment, and runs again when a PHP file appears', async () => {
  const project = fixtureProject({
    'src/first/tool.php': `${tool}echo class_exists(App\\Extra::class) ? '!' : '.';`,
    'client-like.js':
      "export default { name: 'client-like', viteEnvironment: 'client', setup: () => ({ teardown() {} }) }",
    'vitest.config.js': `import phpNative from ${JSON.stringify(join(distDirectory, 'vite.js'))}
      export default { plugins: [phpNative()], cacheDir: 'cache', test: { environment: './client-like.js', globals: true } }`,
    'tool.test.js': `${script("import tool from './src/first/tool.php?native'", 'tool')}test('runs', () => {})`,
  })
  symlinkSync(join(packageRoot, 'node_modules'), project.path('node_modules'))
  const vitest = execa('vitest', ['--watch', '--configLoader=native'], {
    cwd: project.root,
    preferLocal: true,
    reject: false,
    all: true,
  })
  stopAfterTest(vitest)
  const printed = printedBy(vitest)
  await expect.poll(printed).toMatch(/hello world\..*Waiting for file changes/s)
  project.write('lib/Extra.php', '<?php namespace App; class Extra {}')
  await expect.poll(printed).toContain('hello world!')
})
