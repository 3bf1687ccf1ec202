// Ways to ship that take a build for each bundler, or for a second machine.
import { once } from 'node:events'
import { chmodSync, mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { describe, expect, test } from 'vitest'
import { distDirectory } from '../../src/paths.ts'
import { findProgram } from '../../src/toolchain/run.ts'
import { temporaryProject } from '../helpers/project.ts'
import { bundlers } from './bundlers.ts'
import { binariesIn, expected, fixtureProject, runNode, script } from './project.ts'

const [vite, rollup] = bundlers
const one = '<?php #[Native\\Export] function one(): int { return 1; }'

test.each(bundlers)('$name puts executables inline, which a build without the plugin keeps', async ({ build }) => {
  const project = fixtureProject()
  await build({ root: project.root, minify: true, options: { inline: true } })
  expect(binariesIn(project.path('dist'))).toEqual([])
  const output = { file: project.path('again.mjs') }
  await rollup.build({ root: project.root, input: 'dist/js/main.mjs', config: { plugins: [], output } })
  expect(await runNode(output.file, { env: { TMPDIR: project.path('tmp') } })).toBe(expected)
})

test.each(bundlers)("$name leaves out of a browser build what only a server's branch uses", async ({ build }) => {
  const project = fixtureProject({
    'src/main.js': "import tool from './second/tool.php?native'\nconsole.log(false ? tool : 'client')",
  })
  await build({ root: project.root, browser: true, minify: true })
  expect(binariesIn(project.path('dist'))).toEqual([])
})

test('an inline executable cannot have external files', async () => {
  const options = { inline: true, external: ['data/*'] }
  await expect(rollup.build({ root: fixtureProject().root, options })).rejects.toThrow('Use "embed"')
})

test('a server build bundles a package that ships PHP source', async () => {
  const project = temporaryProject({
    'package.json': '{ "dependencies": { "helper": "*" } }',
    'node_modules/helper/package.json': '{ "type": "module", "peerDependencies": { "unplugin-php-native": "*" } }',
    'node_modules/helper/index.js': "export { default } from './helper.php?native'",
    'node_modules/helper/helper.php': "<?php echo 'helper';",
    'src/main.js': script("import helper from 'helper'", 'helper'),
  })
  await vite.build({ root: project.root })
  expect(await runNode(project.path('dist/js/main.mjs'))).toBe('helper')
})

test("Node's hooks serve import, require and new URL(), with the options in package.json", async () => {
  const project = temporaryProject({
    'package.json': '\uFEFF{ "phpNative": { "define": ["LOUD"] } }',
    'one.php': one,
    'tool.php': "<?php ifdef LOUD { echo 'TOOL'; } else { echo 'tool'; }",
    'broken.php': '<?php\n$one = ;',
    'required.cjs': "module.exports = require('./one.php?native')",
    'main.mjs': `${script(
      "import { fileURLToPath } from 'node:url'\nimport required from './required.cjs'",
      "fileURLToPath(new URL('./tool.php?native', import.meta.url))",
    )}
      console.log(await required.one() + await (await import('./one.php?native')).one() + '')
      await import('./broken.php?native').catch(({ message }) => console.log(message))`,
  })
  const { stdout } = await execa('node', ['--import', join(distDirectory, 'register.js'), project.path('main.mjs')])
  expect(stdout).toMatch(/^TOOL\n2\n.*broken\.php:2/s)
})

describe.runIf(process.arch === 'x64' && findProgram('aarch64-linux-gnu-gcc'))('for other machines', () => {
  const names = 'built for linux-aarch64, but this machine is linux-x86_64. Build it with target: "linux-x86_64"'

  test('the path is refused at the import, and a function at its call', async () => {
    const project = fixtureProject({
      'src/one.php': one,
      'src/calls.js': "import { one } from './one.php?native'\none().catch(({ message }) => console.log(message))",
    })
    await rollup.build({ root: project.root, options: { target: 'linux-aarch64' } })
    await expect(runNode(project.path('dist/js/main.mjs'))).rejects.toThrow(names)
    await rollup.build({ root: project.root, input: 'src/calls.js', options: { target: 'linux-aarch64' } })
    expect(await runNode(project.path('dist/js/main.mjs'))).toContain(names)
  })

  const command = {
    'src/main.js': '',
    'src/tool.php': `<?php echo json_encode([$argv, getenv('PHP_NATIVE_ARGV0')]); exit((int) fgets(STDIN));`,
  }
  const entries = { "bin/o'tool": 'src/tool.php' }

  test.each(bundlers)('$name emits a command that keeps its name, arguments, status and signals', async ({ build }) => {
    const project = temporaryProject(command, 'php-native café ')
    await build({ root: project.root, options: { entries, targets: ['linux-aarch64', 'linux-x86_64'] } })
    const binaries = binariesIn(project.path('dist'))
    expect(binaries).toHaveLength(2)
    for (const file of binaries) chmodSync(file, 0o644)
    const link = project.path('.bin/named')
    mkdirSync(project.path('.bin'))
    symlinkSync("../dist/bin/o'tool", link)
    const { stdout, exitCode } = await execa(link, ['a b', '$HOME', ''], { input: '3', reject: false })
    expect([JSON.parse(stdout), exitCode]).toEqual([[[link, 'a b', '$HOME', ''], false], 3])
    const running = execa(link, { reject: false })
    await once(running.stdout, 'data')
    running.kill('SIGTERM')
    expect((await running).signal).toBe('SIGTERM')
  })

  test('a command says which machines it is for', async () => {
    const project = temporaryProject(command)
    await rollup.build({ root: project.root, options: { entries, targets: ['linux-aarch64'] } })
    await expect(execa(project.path("dist/bin/o'tool"))).rejects.toThrow(
      'linux-aarch64, but this machine is Linux x86_64',
    )
  })
})
