// Options, and the bundler settings that change how an executable is written or found.
import { createRequire } from 'node:module'
import * as esbuild from 'esbuild'
import { describe, expect, test } from 'vitest'
import phpNative from '../../dist/rollup.js'
import { findProgram } from '../../src/toolchain/run.ts'
import { bundlers, esbuildConfig, log } from './bundlers.ts'
import { binariesIn, expected, fixtureProject, runNode } from './project.ts'

const buildWith = (name: string) => bundlers.find((bundler) => bundler.name === name)!.build

test.each([
  [{ entrys: {} }, 'Unknown option "entrys". Did you mean "entries"?'],
  [{ mode: 'relase' }, 'Did you mean "release"?'],
  [{ define: 'DEBUG' }, 'must be a list'],
  [{ targets: ['linux-arm'] }, 'must be one of'],
  [{ targets: ['linux-x86_64'], target: 'linux-x86_64' }, 'cannot be combined'],
  [{ emit: 'ir' }, 'not for the plugin'],
  [{ entries: { '../tool': 'tool.php' } }, 'inside the output folder'],
])('refuses the options %j', (options, message) => {
  expect(() => phpNative(options)).toThrow(message)
})

test('the plugin can be required', () => {
  expect(createRequire(import.meta.url)('unplugin-php-native/webpack')).toBeTypeOf('function')
})

test('a build with no mode set is a release build', async () => {
  const project = fixtureProject()
  log.length = 0
  await buildWith('rollup')({ root: project.root, options: { mode: undefined } })
  expect(log.join()).toContain('built (release')
  expect(await runNode(project.path('dist/js/main.mjs'))).toBe(expected)
})

describe.runIf(process.arch === 'x64' && findProgram('aarch64-linux-gnu-gcc'))('several targets', () => {
  test.each(['rollup', 'webpack', 'esbuild'])('%s emits each, and the bundle runs the one that fits', async (name) => {
    const project = fixtureProject()
    await buildWith(name)({ root: project.root, options: { targets: ['linux-aarch64', 'linux-x86_64'] } })
    expect(binariesIn(project.path('dist'))).toHaveLength(4)
    expect(await runNode(project.path('dist/js/main.mjs'))).toBe(expected)
  })

  test('a machine that is not among them gets a clear error', async () => {
    const project = fixtureProject()
    await buildWith('rollup')({ root: project.root, options: { targets: ['linux-aarch64'] } })
    await expect(runNode(project.path('dist/js/main.mjs'))).rejects.toThrow('but this machine is linux-x86_64')
  })
})

describe.each(['webpack', 'rspack'])('%s', (name) => {
  test('a persistent cache keeps the executable runnable, and does not outlive an option', async () => {
    const project = fixtureProject({
      'src/second/tool.php': "<?php ifdef LOUD { echo 'SECOND'; } else { echo 'second'; }",
    })
    const directory = project.path('node_modules/.cache')
    const cache =
      name === 'webpack'
        ? { type: 'filesystem', cacheDirectory: directory }
        : { type: 'persistent', storage: { type: 'filesystem', directory } }
    for (const [define, output] of [
      [[], expected],
      [[], expected],
      [['LOUD'], 'hello world, SECOND'],
    ]) {
      await buildWith(name)({ root: project.root, config: { cache }, options: { define } })
      expect(binariesIn(project.path('dist'))).toHaveLength(2)
      expect(await runNode(project.path('dist/js/main.mjs'))).toBe(output)
      project.remove('dist')
    }
  })

  test.each(['electron-main', 'electron-preload'])('%s is a Node target', async (target) => {
    const project = fixtureProject()
    await buildWith(name)({ root: project.root, format: 'cjs', config: { target, output: { publicPath: '/static/' } } })
    expect(await runNode(project.path('dist/js/main.cjs'))).toBe(expected)
  })
})

describe('esbuild', () => {
  test.each([
    { publicPath: 'https://example.invalid/static', assetNames: 'bin/[name]' },
    { outdir: undefined, outExtension: undefined, outfile: 'dist/js/main.mjs' },
  ])('finds the executable with %j', async (config) => {
    const project = fixtureProject()
    await buildWith('esbuild')({ root: project.root, config })
    expect(await runNode(project.path('dist/js/main.mjs'))).toBe(expected)
  })

  test('writes nothing with write: false', async () => {
    const project = fixtureProject()
    const options = { entries: { greet: 'src/first/tool.php' } }
    const { outputFiles } = await esbuild.build(
      esbuildConfig({ root: project.root, options, config: { write: false } }),
    )
    expect(outputFiles).toHaveLength(4)
    expect(binariesIn(project.root)).toEqual([])
  })

  test('asks for an output path', async () => {
    const config = { outdir: undefined, write: false }
    await expect(buildWith('esbuild')({ root: fixtureProject().root, config })).rejects.toThrow('"outdir" or "outfile"')
  })
})
