import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { build } from 'esbuild'
import { execa } from 'execa'
import { afterAll, afterEach, beforeAll } from 'vitest'
import phpNative from '../../dist/esbuild.js'

/** Bundles a PHP file of this folder before the tests. `php` then holds its exports. */
export function bundled(name: string, mode: 'dev' | 'release' = 'dev') {
  const source = join(import.meta.dirname, name)
  const folder = mkdtempSync(join(tmpdir(), 'php-native-calls-'))
  const outfile = join(folder, 'dist/library.mjs')
  // biome-ignore lint/suspicious/noExplicitAny: the declarations have tests of their own
  const php: Record<string, any> = {}

  beforeAll(async () => {
    const plugins = [phpNative({ mode, types: false })]
    const entryPoints = [`${source}?native`]
    await build({ entryPoints, outfile, bundle: true, platform: 'node', format: 'esm', logLevel: 'silent', plugins })
    Object.assign(php, await import(outfile))
  })
  afterEach(() => php.$close())
  afterAll(() => rmSync(folder, { recursive: true }))

  /** Runs code in a Node of its own, which leads a process group. */
  function inNode(code: string) {
    const script = `import * as php from ${JSON.stringify(outfile)}\n${code}`
    return execa(process.execPath, ['--expose-gc', '--input-type=module', '-e', script], {
      reject: false,
      detached: true,
    })
  }
  return { php, source, inNode }
}
