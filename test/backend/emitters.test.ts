import { describe, expect, test, vi } from 'vitest'
import { emitAssembly } from '../../src/backend/assembly.ts'
import { splitUnit } from '../../src/backend/split.ts'
import { createToolchain } from '../../src/toolchain/index.ts'
import { findProgram } from '../../src/toolchain/run.ts'
import { runUnit, testRuntime, unitOf } from './build.ts'
import { RoutineBuilder, randomUnit, symbol, word } from './random-unit.ts'

const canRunArm = process.arch === 'arm64' || (findProgram('aarch64-linux-gnu-gcc') && findProgram('qemu-aarch64'))
const assemblyTargets = [undefined, ...(canRunArm && process.platform === 'linux' ? ['linux-aarch64'] : [])]
const platform = { architecture: 'x86_64', format: 'elf' }

describe.each(assemblyTargets)('assembly for %s', (target) => {
  test.each([1, 2])('agrees with the C compiler on random program %i', async (seed) => {
    const expected = await runUnit(randomUnit(seed, 30), { mode: 'release' })
    expect(expected.length).toBeGreaterThan(1000)
    expect(await runUnit(randomUnit(seed, 30), { mode: 'dev', target })).toBe(expected)
  })

  test('divides by constants as integers do', async () => {
    const edges = [2n, 3n, 7n, 10n, 641n, 1n << 31n, (1n << 32n) + 1n, 1n << 62n, (1n << 63n) - 1n]
    const values = [...edges, ...edges.map((value) => -value), -(1n << 63n)]
    const main = new RoutineBuilder('program', { exported: true })
    const expected = []
    for (const dividend of [0n, 1n, -1n, ...values]) {
      const left = main.emit({ op: 'add', to: main.register(), left: word(dividend), right: word(0) })
      for (const divisor of values) {
        for (const op of ['div', 'rem']) {
          const result = main.emit({ op, to: main.register(), left, right: word(divisor) })
          main.emit({ op: 'call', target: 'print_word', args: [result] })
        }
        expected.push(`${dividend / divisor}\n${dividend % divisor}\n`)
      }
    }
    const unit = unitOf(main)
    expect(emitAssembly(unit, { platform })).not.toContain('idiv')
    expect(await runUnit(unit, { mode: 'dev', target })).toBe(expected.join(''))
  })

  test('keeps thousands of registers alive across thousands of blocks', async () => {
    const main = new RoutineBuilder('program', { exported: true })
    const counts = Array.from({ length: 5000 }, () => {
      const to = main.emit({ op: 'call', target: 'next_count', args: [word(1)], to: main.register() })
      const [yes, no] = [main.newBlock(), main.newBlock(true)]
      no.terminator = { op: 'return', value: word(1) }
      main.end({ op: 'branch', condition: 'gt', left: to, right: word(0), yes, no }, yes)
      return to
    })
    const sum = counts.reduce((left, right) => main.emit({ op: 'add', to: main.register(), left, right }))
    main.emit({ op: 'call', target: 'print_word', args: [sum] })
    expect(await runUnit(unitOf(main), { mode: 'dev', target })).toBe(`${(5000 * 5001) / 2}\n`)
  })
})

test.each(['asm', 'c'])('a release in several files, its cold code in %s, behaves as one', async (emitter) => {
  const unit = randomUnit(3, 150, 20)
  const expected = await runUnit(unit, { mode: 'dev' })
  vi.stubEnv('PHP_NATIVE_EMITTER', emitter)
  expect(splitUnit(unit, () => {}).hot.length).toBeGreaterThan(1)
  expect(await runUnit(unit, { mode: 'release' }).finally(vi.unstubAllEnvs)).toBe(expected)
})

test.each(['asm', 'c'])('bytes stay data with the %s emitter', async (emitter) => {
  vi.stubEnv('PHP_NATIVE_EMITTER', emitter)
  const bytes = '"\n.text\nud2 \\ */ ??/ %rax \xff1\r'
  const main = new RoutineBuilder('program', { exported: true })
  main.emit({ op: 'call', target: 'print_text', args: [symbol('text')] })
  const unit = unitOf(main, [{ symbol: 'text', content: [{ bytes: `${bytes}\0` }], linkage: 'local' }])
  expect(await runUnit(unit, { mode: 'dev' }).finally(vi.unstubAllEnvs)).toBe(`${bytes}\n`)
})

test('a symbol cannot carry assembly', () => {
  expect(() => emitAssembly(unitOf(new RoutineBuilder('a\nud2')), { platform })).toThrow('Invalid symbol')
})

test.each(['dev', 'release'])('the %s source map points at the instructions of each statement', async (mode) => {
  const main = new RoutineBuilder('program', { exported: true })
  main.emit({ op: 'position', file: 0, line: 3, column: 5 })
  main.emit({ op: 'call', target: 'print_word', args: [word(1)] })
  main.emit({ op: 'position', file: 1, line: 40, column: 9 })
  main.emit({ op: 'call', target: 'is_odd', args: [word(2)] })
  const unit = { ...unitOf(main), files: ['a.php', 'lib/"é".php'] }
  const { assembly, map } = await createToolchain({ mode }, testRuntime).sourceMap([unit])
  const placeOf = (callee) => {
    const line = assembly.split('\n').findIndex((text) => text.startsWith('\t') && text.includes(callee)) + 1
    return JSON.parse(map).mappings.find((entry) => entry.assemblyLine <= line && line <= entry.lastAssemblyLine)
  }
  expect(placeOf('print_word')).toMatchObject({ file: 'a.php', line: 3, column: 5 })
  expect(placeOf('is_odd')).toMatchObject({ file: 'lib/"é".php', line: 40, column: 9 })
})
