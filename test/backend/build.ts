// Builds and runs units against the small runtime beside this file.
import { execFileSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { keyOf } from '../../src/toolchain/cache.ts'
import { createToolchain } from '../../src/toolchain/index.ts'

export const testRuntime = fileURLToPath(new URL('runtime', import.meta.url))

/** Ends the routine that `main` has been building. */
export const unitOf = (main, data = []) => ({
  name: 'test',
  files: [],
  routines: [main.end({ op: 'return', value: { kind: 'word', value: 0n } })],
  data,
})

export async function buildUnit(unit, options, runtime = testRuntime) {
  const toolchain = createToolchain(options, runtime)
  return toolchain.link([await toolchain.cachedObject(keyOf(await toolchain.emitText(unit, 'c')), () => unit)])
}

export async function runUnit(unit, options, runtime = testRuntime) {
  const { path } = await buildUnit(unit, options, runtime)
  const [program, ...args] =
    options.target === 'linux-aarch64' && process.arch !== 'arm64' ? ['qemu-aarch64', path] : [path]
  return execFileSync(program, args, { encoding: 'latin1', maxBuffer: 2 ** 28 })
}
