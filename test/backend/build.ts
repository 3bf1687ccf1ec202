// Builds and runs units against the small runtime beside this file.
import { execFileSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { keyOf } from '../../src/toolchain/cache.ts'
import { createToolchain } from '../../src/toolchain/index.ts'
import { RoutineBuilder, symbol, word } from './random-unit.ts'

export const testRuntime = fileURLToPath(new URL('runtime', import.meta.url))

/** Ends the routine that `main` has been building. */
export const unitOf = (main, data = []) => ({
  name: 'test',
  files: [],
  routines: [main.end({ op: 'return', value: { kind: 'word', value: 0n } })],
  data,
})

/** Prints what a function of the runtime returns. */
export function printingUnit(target = 'next_count', args = [word(7)]) {
  const main = new RoutineBuilder('program', { exported: true })
  const signature = { params: args.map(({ kind }) => (kind === 'symbol' ? 'pointer' : kind)), returns: 'word' }
  const result = main.emit({ op: 'call', target, args, signature, to: main.register() })
  main.emit({ op: 'call', target: 'print_word', args: [result] })
  return unitOf(main, [{ symbol: 'text', content: [{ bytes: 'abc' }], linkage: 'local' }])
}

/** Needs zlib. */
export const checksumming = () => printingUnit(symbol('checksum'), [symbol('text'), word(3)])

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
