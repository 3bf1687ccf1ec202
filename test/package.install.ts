// The package as others install it. This needs the npm registry and some minutes, so it has a command of its own:
// npm run test:install
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { execa } from 'execa'
import { afterAll, beforeAll, expect, test } from 'vitest'
import packageInfo from '../package.json' with { type: 'json' }
import { packageRoot } from '../src/paths.ts'
import { copyOfExample, reportHeading } from './helpers/examples.ts'
import { temporaryProject } from './helpers/project.ts'
import { runNode, script } from './plugin/project.ts'

const folder = mkdtempSync(join(tmpdir(), 'php-native-pack-'))
const tarball = join(folder, `${packageInfo.name}-${packageInfo.version}.tgz`)
const viteVersion = packageInfo.devDependencies.vite
const inFolder = (cwd: string) => execa({ cwd, env: { NODE_ENV: undefined } })

beforeAll(() => inFolder(packageRoot)`npm pack --pack-destination ${folder}`)
afterAll(() => rmSync(folder, { recursive: true }))

test('publint is clean', async () => {
  expect((await inFolder(packageRoot)`npx publint --strict ${tarball}`).stdout).toContain('All good')
})

test.each([
  ['npm pack', tarball],
  ['a git URL', `git+file://${packageRoot}`],
])('installed from %s, it builds the Vite example and has types', async (_, source) => {
  const project = copyOfExample('vite')
  const run = inFolder(project.root)
  await run`npm pkg set ${`devDependencies.unplugin-php-native=${source}`}`
  await run`npm install --no-audit --no-fund`
  expect((await run`npm start`).stdout).toContain(reportHeading)
  expect((await run`npx php-native --version`).stdout).toBe(packageInfo.version)
  project.write(
    'typed.ts',
    `import phpNative from 'unplugin-php-native/vite'
    import { defineConfig } from 'vite'
    import report from './php/report.php?native'
    defineConfig({ plugins: [phpNative({ define: [report] })] })
    // @ts-expect-error
    phpNative({ mode: 'fast' })`,
  )
  const tsc = join(packageRoot, 'node_modules/.bin/tsc')
  await run`${tsc} typed.ts --noEmit --strict --skipLibCheck --module nodenext --types unplugin-php-native/client`
})

test('in a pnpm workspace without install scripts, an app runs the executables of its siblings', async () => {
  const config = (build: object, ssr = {}) => `import phpNative from 'unplugin-php-native/vite'
    export default { plugins: [phpNative()], build: ${JSON.stringify(build)}, ssr: ${JSON.stringify(ssr)} }`
  const manifest = (name: string, fields: object) =>
    JSON.stringify({ name, type: 'module', scripts: { build: 'vite build' }, ...fields })
  const sibling = (name: string, main: string) => ({
    [`${name}/package.json`]: manifest(name, { exports: main }),
    [`${name}/vite.config.js`]: config({ lib: { entry: 'index.js', formats: ['es'], fileName: 'index' } }),
    [`${name}/index.js`]: "export { default } from './tool.php?native'",
    [`${name}/tool.php`]: `<?php echo '${name}';`,
  })
  const names = ['source', 'external', 'bundled']
  const project = temporaryProject({
    'pnpm-workspace.yaml': "packages: ['*']\n",
    'package.json': JSON.stringify({
      devDependencies: { vite: viteVersion, 'unplugin-php-native': `file:${tarball}` },
    }),
    ...sibling('source', './index.js'),
    ...sibling('external', './dist/index.js'),
    ...sibling('bundled', './dist/index.js'),
    'app/package.json': manifest('app', {
      dependencies: Object.fromEntries(names.map((name) => [name, 'workspace:*'])),
    }),
    'app/vite.config.js': config({ ssr: 'main.js' }, { external: ['external'] }),
    'app/main.js': script(names.map((name) => `import ${name} from '${name}'`).join('\n'), ...names),
  })
  const run = inFolder(project.root)
  await run`npx --yes pnpm@10 install --ignore-scripts`
  await run`npx --yes pnpm@10 --filter !source --recursive run build`
  for (const gone of ['source', 'bundled', 'external/tool.php']) project.remove(gone)
  expect(await runNode(project.path('app/dist/main.js'))).toBe('source, external, bundled')
})
