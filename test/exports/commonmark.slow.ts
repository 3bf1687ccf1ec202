import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { installedExample, installPackages } from '../helpers/examples.ts'

const debian = '/usr/share/php'
const isInstalled = existsSync(join(debian, 'League/CommonMark'))
if (!isInstalled) console.warn("Skipping the CommonMark example: it needs Debian's php-league-commonmark.")

const folders = {
  'league/commonmark': 'League/CommonMark',
  'league/config': 'League/Config',
  'dflydev/dot-access-data': 'Dflydev/DotAccessData',
  'nette/utils': 'Nette',
  'psr/event-dispatcher': 'Psr/EventDispatcher',
  'symfony/deprecation-contracts': 'Symfony/Contracts/Deprecation',
}

test.skipIf(!isInstalled)('commonmark: TypeScript uses a class of a package, with no PHP of its own', async () => {
  const example = installedExample('commonmark')
  const sources = Object.entries(folders).map(([name, folder]) => {
    const autoload = name.includes('deprecation') ? { files: ['function.php'] } : { classmap: [''] }
    return [name, { folder: join(debian, folder), autoload }]
  })
  installPackages(example, Object.fromEntries(sources))

  await example.run('vite', 'build', '--mode', 'development')
  await example.run('tsc', '--skipLibCheck', 'false')
  const { stdout } = await example.run('node', 'dist/main.js', '# A ~~b~~ <c>')
  expect(stdout).toBe('<h1>A <del>b</del> &lt;c&gt;</h1>')
})
