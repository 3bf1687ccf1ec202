// DNS records and the system's log, against mocks in namespaces of their own. PHP 8.5 wrote services.txt the same way.
import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import { compile } from '../src/index.ts'
import { packageRoot } from '../src/paths.ts'
import { temporaryProject } from './helpers/index.ts'

const folder = join(packageRoot, 'test/fixtures/isolated')
const isolated = ['-rmn', 'sh', join(folder, 'isolate.sh')]
const canIsolate = spawnSync('unshare', [...isolated, 'true']).status === 0

test.skipIf(!canIsolate).each(['dev', 'release'] as const)('%s reads records and writes the log', async (mode) => {
  const { root } = temporaryProject({ 'main.php': readFileSync(join(folder, 'services.php')) })
  const { executable } = await compile('main.php', { mode, cwd: root, output: join(root, 'program') })
  const { stdout } = await execa('unshare', [...isolated, executable], { stripFinalNewline: false })
  expect(stdout).toBe(readFileSync(join(folder, 'services.txt'), 'utf8'))
})
