// What frameworks do to a Vite build, without the frameworks. test/frameworks has the real ones.
import { expect, test } from 'vitest'
import { temporaryProject } from '../helpers/project.ts'
import { bundlers } from './bundlers.ts'
import { binariesIn, runNode, script } from './project.ts'

const [{ build }] = bundlers
const files = {
  'src/tool.php': "<?php echo 'second';",
  'src/main.js': script("import tool from './tool.php?native'", 'tool'),
}

test.each([
  ['its own kind of application', { appType: 'custom' }],
  ['a plugin that works on the output', { plugins: [{ name: 'adapter', closeBundle() {} }] }],
])("with %s, a server's executable is not among the assets, and may get lost", async (_, config) => {
  const project = temporaryProject(files)
  await build({ root: project.root, config: { ...config, build: { copyPublicDir: false } } })
  expect(binariesIn(project.path('dist'))).toEqual([expect.stringContaining('dist/php-native/tool-')])
  const run = () => runNode(project.path('dist/js/main.mjs'), { env: { TMPDIR: project.path('tmp') } })
  expect(await run()).toBe('second')
  expect(binariesIn(project.root)).toHaveLength(1)
  project.remove('dist/php-native')
  expect(await run()).toBe('second')
  expect(binariesIn(project.path('tmp'))).toHaveLength(1)
})

test('a server build into the public folder emits no executable, whatever the options say', async () => {
  const project = temporaryProject(files)
  await build({ root: project.root, config: { appType: 'custom' }, options: { inline: false } })
  expect(binariesIn(project.path('dist'))).toEqual([])
})

test("a PHP function that only a shared module's server half uses leaves nothing in the browser", async () => {
  const project = temporaryProject({
    'src/api.php': '<?php #[Native\\Export] function one(): int { return 1; }',
    'src/main.js': "import { one } from './api.php?native'\nconsole.log(import.meta.env.SSR ? one() : 0)",
  })
  await build({ root: project.root, browser: true })
  expect(binariesIn(project.path('dist'))).toEqual([])
})
