// WebAssembly through each bundler.
import { readFileSync } from 'node:fs'
import { execa } from 'execa'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { compile } from '../../dist/index.js'
import { thisMachine } from '../../runtime/js/machine.ts'
import { hasChromium, launchChromium, serveOutput } from '../helpers/browser.ts'
import { temporaryProject } from '../helpers/project.ts'
import { hasWasmToolchain } from '../helpers/wasm.ts'
import { bundlers } from './bundlers.ts'
import { binariesIn, filesIn, runNode } from './project.ts'

const twice = '<?php #[Native\\Export] function twice(int $number): int { return 2 * $number; }'
const files = {
  'package.json': '{ "type": "module" }',
  'src/open.php': twice,
  'src/secret.php': twice,
  'src/main.js':
    "import path, { twice } from './open.php?native'\ntwice(21).then((n) => console.log(n, /wasm$/.test(path)))",
}
const modulesIn = (folder: string) => filesIn(folder).filter((file) => file.endsWith('.wasm'))
const [, rollup] = bundlers

describe.runIf(hasWasmToolchain)('WebAssembly', () => {
  let browser: Awaited<ReturnType<typeof launchChromium>>
  beforeAll(async () => void (hasChromium && (browser = await launchChromium())))
  afterAll(() => browser?.close())

  describe.each(bundlers)('$name', ({ build }) => {
    const options = { browser: ['src/open.php'] }

    test.runIf(hasChromium)('a page calls a public entry, also in a pool', async () => {
      const project = temporaryProject({
        ...files,
        'src/main.js': `import { $pool, twice } from './open.php?native'
          twice(1).then($pool().twice).then((number) => document.body.append(Object.assign(document.createElement('p'), { textContent: number })))`,
      })
      await build({ root: project.root, browser: true, minify: true, options })
      project.write('dist/index.html', '<script type="module" src="js/main.mjs"></script>')
      const [server, page] = await Promise.all([serveOutput(project.root), browser.newPage()])
      onTestFinished(async () => void (await Promise.all([page.close(), server.close()])))
      page.setDefaultTimeout(120_000)
      await page.goto(server.url)
      expect(await page.locator('p').textContent()).toBe('4')
      expect(binariesIn(project.path('dist'))).toEqual([])
    })

    test('neither another public entry nor the target allows a private one', async () => {
      const { root } = temporaryProject({
        ...files,
        'src/main.js': `${files['src/main.js']}\nimport * as secret from './secret.php?native'\nsecret.twice(1)`,
      })
      await expect(build({ root, browser: true, options: { ...options, target: 'wasm32' } })).rejects.toThrow(
        'browser: ["src/secret.php"]',
      )
    })

    test('takes along the module of a package for Node', async () => {
      const library = temporaryProject(files)
      await rollup.build({ root: library.root, options: { target: 'wasm32' } })
      const project = temporaryProject({ 'src/main.js': `import ${JSON.stringify(library.path('dist/js/main.mjs'))}` })
      await build({ root: project.root, minify: true })
      library.remove('dist')
      expect(await runNode(project.path('dist/js/main.mjs'), { env: { NO_COLOR: '1' } })).toBe('42 true')
    })
  })

  test("a bundle without pools leaves out the worker's script", async () => {
    const project = temporaryProject(files)
    await rollup.build({ root: project.root, browser: true, options: { browser: ['src/open.php'] } })
    expect(readFileSync(project.path('dist/js/main.mjs'), 'utf8')).not.toContain('calls.poolWith')
  })

  test.each([false, true])('is the fallback among targets (inline: %s)', async (inline) => {
    const project = temporaryProject({
      ...files,
      'elsewhere.js':
        "Object.defineProperty(process, 'arch', { value: 'riscv64' })\nawait import('./dist/js/main.mjs')",
    })
    await rollup.build({ root: project.root, options: { targets: [thisMachine(), 'wasm32'], inline } })
    expect(modulesIn(project.path('dist'))).toHaveLength(inline ? 0 : 1)
    const env = { NO_COLOR: '1' }
    expect(await runNode(project.path('dist/js/main.mjs'), { env })).toBe('42 false')
    expect(await runNode(project.path('elsewhere.js'), { env })).toBe('42 true')
  })

  test("is what a package's command falls back on", async () => {
    const project = temporaryProject({ 'src/main.js': '', 'tool.php': '<?php echo $argv[1]; exit(3);' })
    await rollup.build({ root: project.root, options: { targets: ['wasm32'], entries: { 'bin/tool': 'tool.php' } } })
    const { stdout, exitCode } = await execa(project.path('dist/bin/tool'), ['a b'], { reject: false })
    expect([stdout, exitCode]).toEqual(['a b', 3])
  })

  test('compile() gives a module that calls it', async () => {
    const { module } = await compile(temporaryProject(files).path('src/open.php'), { mode: 'dev', target: 'wasm32' })
    onTestFinished(module.$close)
    expect(module.$sync.twice(4)).toBe(8)
  })
})
