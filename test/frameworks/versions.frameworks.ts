// The peer ranges are true: the plugin's own tests pass with the oldest version of each major that they name.
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import packageInfo from '../../package.json' with { type: 'json' }
import { packageRoot } from '../../src/paths.ts'
import { installed } from './project.ts'

const oldest = Object.entries(packageInfo.peerDependencies).map(([name, range]) =>
  range.match(/\d[\d.]*/g)!.map((version) => `${name}@${version}`),
)
const rounds = Array.from({ length: Math.max(...oldest.map(({ length }) => length)) }, (_, round) =>
  oldest.flatMap((versions) => versions[round] ?? []),
)

test.each(rounds.map((packages) => [packages.join(' '), packages]))('%s', async (_, packages) => {
  const { root } = await installed(packages)
  const names = packages.map((name) => /[a-z]+/.exec(name)![0]).join('|')
  // Rspack 1.0 lacks the setting that one test uses.
  const wanted = `^(?!'rspack' builds again)('(${names})'|a library|a worker|the development server|ssrLoadModule)`
  const config = join(import.meta.dirname, 'bundlers.config.ts')
  const run = execa({ cwd: packageRoot, preferLocal: true, env: { BUNDLERS: root, NO_COLOR: '1' } })
  const { stdout } = await run`vitest run -c ${config} plugin/build plugin/vite exports/bundling -t ${wanted}`
  expect(stdout).toMatch(/Tests +\d\d+ passed/)
})

test('Vite 5 is refused by name', async () => {
  const project = await installed(['vite@5', '--legacy-peer-deps'], {
    'vite.config.js': "import phpNative from 'unplugin-php-native/vite'\nexport default { plugins: [phpNative()] }",
  })
  await expect(project.run`vite build`).rejects.toThrow('needs Vite 6 or later')
})
