// Builds and runs units against the small runtime beside this file.
import { execFileSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { keyOf } from '../../src/toolchain/cache.ts'
import { createToolchain } from '../../src/toolchain/index.ts'

export const testRuntime = fileURLToPath(new URL('runtime', import.meta.url))

export async function buildUnit(unit, options) {
  const toolchain = createToolchain(options, testRuntime)
  return toolchain.link([await toolchain.cachedObject(keyOf(await toolchain.emitText(unit, 'c')), () => unit)])
}

export async function runUnit(unit, options) {
  const { path } = await buildUnit(unit, options)
  const [program, ...args] =
    options.target === 'linux-aarch64' && process.arch !== 'arm64' ? ['qemu-aarch64', path] : [path]
  return execFileSync(program, args, { encoding: 'latin1', maxBuffer: 2 ** 28 })
}
