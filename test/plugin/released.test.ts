// Packages that release 0.1.0 built are still taken along. released/ holds its JavaScript for `export { default as
// tool } from './tool.php?native'`, from four bundlers. Scripts stand in for the executables, under new digests.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { digestOf } from '../../src/plugin/binary.ts'
import { temporaryProject } from '../helpers/project.ts'
import { bundlers } from './bundlers.ts'
import { runNode, script } from './project.ts'

test.runIf(process.platform === 'linux').each([
  ['rollup.mjs', 'webpack', 'assets/'],
  ['vite.cjs', 'rolldown', ''],
  ['esbuild.mjs', 'rollup', ''],
  ['webpack.mjs', 'rspack', ''],
  ['rollup.mjs', 'esbuild', 'assets/'],
  ['webpack.mjs', 'vite', ''],
])('%s is bundled again by %s', async (file, bundler, folder) => {
  const project = temporaryProject({
    'package/package.json': '{}',
    'src/main.js': script(`import { tool } from '../package/${file}'`, 'tool'),
  })
  const released = readFileSync(join(import.meta.dirname, `released/${file}.txt`), 'utf8')
  const relabelled = released.replace(/php-native-binary:([0-9a-f]{32}):\d+/g, (_, digest) => {
    const standIn = Buffer.from(`#!/bin/sh\n# ${digest}\nprintf released\n`)
    project.write(`package/${folder}tool-${digest.slice(0, 10)}`, standIn)
    return `php-native-binary:${digestOf(standIn)}:${standIn.length}`
  })
  project.write(`package/${file}`, relabelled)
  await bundlers.find(({ name }) => name === bundler)!.build({ root: project.root })
  project.remove('package')
  expect(await runNode(project.path('dist/js/main.mjs'))).toBe('released')
})
