// Compiles units of low-level IR to objects. Each object is cached under the text that it was made from.
import { readFileSync } from 'node:fs'
import { setImmediate } from 'node:timers/promises'
import pLimit from 'p-limit'
import { AssemblyFile, emitAssembly } from '../backend/assembly.ts'
import { type CFile, type COptions, emitC } from '../backend/c.ts'
import type { Routine, Unit } from '../backend/lir.ts'
import type { LineTables } from '../backend/output.ts'
import type { Listing } from '../backend/source-map.ts'
import { splitUnit } from '../backend/split.ts'
import { Batch } from './batch.ts'
import { digestOf, type Entry, objectKeyOf } from './cache.ts'
import { readObjectSymbols } from './object-file.ts'
import { type Command, inTurn, runTool, type ToolResult } from './run.ts'
import type { RuntimeEnvironment } from './runtime.ts'
import type { Target } from './targets.ts'
import type { ToolchainOptions } from './toolchain.ts'
import type { Tools } from './tools.ts'
import { conventionFlags } from './wasm.ts'

export type UnitObject = Entry<{ readonly key: string; readonly defines: string[]; readonly needs: string[] }>

/** The whole unit as one file of C. */
export function unitAsC(unit: Unit, options: COptions): string {
  const routines = [...unit.routines]
  const known = new Map(routines.map((routine) => [routine.symbol, routine]))
  return emitC({ ...unit, routines, copies: [], known }, options)
}

/** Assembly for macOS has never been run, so there all code goes through the C compiler unless this says otherwise. */
export const usesAssembly = (target: Target): boolean =>
  process.env.PHP_NATIVE_EMITTER && target.format !== 'wasm'
    ? process.env.PHP_NATIVE_EMITTER === 'asm'
    : target.format === 'elf'

/** A text for the assembler or, with its level of optimisation, for the C compiler. */
interface Part {
  readonly text: string | Buffer
  readonly level?: 'quick' | 'plain' | 'full'
}

// biome-ignore format: a word list
/** Plain code is optimised for size, which costs it 2% in speed. Without these passes GCC takes half as long on it. */
const costlyPasses = [
  'code-hoisting', 'expensive-optimizations', 'gcse', 'inline', 'ipa-cp', 'ipa-icf', 'ipa-sra', 'partial-inlining',
  'rerun-cse-after-loop', 'schedule-insns2', 'store-merging', 'tree-pre', 'tree-pta', 'tree-vectorize', 'tree-vrp',
]

function optimizationFlags(level: Part['level'], { family, target }: Tools): string[] {
  // Hoisting puts what both copies of a loop compute between an operation and the test for its overflow.
  if (level === 'full') return family === 'gcc' ? ['-O2', '-fno-code-hoisting'] : ['-O2']
  // A module is downloaded.
  if (target.format === 'wasm') return [level === 'plain' ? '-Os' : '-Oz']
  return level === 'plain' && family === 'gcc' ? ['-Os', ...costlyPasses.map((pass) => `-fno-${pass}`)] : ['-O1']
}

export class UnitCompiler {
  private readonly environment: RuntimeEnvironment
  private readonly options: ToolchainOptions
  private readonly declared: ReadonlySet<string>
  private readonly inOrder = pLimit(1)
  private readonly assembler: Batch

  constructor(environment: RuntimeEnvironment, options: ToolchainOptions) {
    this.environment = environment
    this.options = options
    this.declared = new Set(environment.index.declared)
    this.assembler = new Batch('assemble the program', environment.tools.assembler, () => this.inOrder.activeCount > 0)
  }

  /** Lazily, so that a tool can start on one part while the next is written. */
  private *partsOf(unit: Unit, debug: LineTables): Generator<Part> {
    const platform = this.environment.tools.target
    const cOptions = { platform, declared: this.declared, debug }
    if (this.options.mode === 'dev') {
      if (usesAssembly(platform)) yield { text: emitAssembly(unit, { platform, debug }) }
      else yield { text: unitAsC(unit, { ...cOptions, callsFastPaths: true }), level: 'quick' }
      return
    }
    const assembly = usesAssembly(platform) && new AssemblyFile(unit, { platform, debug, separateSections: true })
    const rest: Routine[] = []
    const addToRest = (routine: Routine): unknown => (assembly ? assembly.add(routine) : rest.push(routine))
    const { hot, known, promoted } = splitUnit(unit, addToRest, !assembly)
    if (assembly) yield { text: assembly.finish(promoted) }
    if (hot.length > 4) this.environment.onProgress?.(`Optimising the program in ${hot.length} parts`)
    for (const file of hot)
      yield { text: emitC(file, { ...cOptions, promoted }), level: file.isPlain ? 'plain' : 'full' }
    if (assembly) return
    const file: CFile = { ...unit, routines: rest, copies: [], known }
    for (const without of [{ data: [] }, { routines: [] }])
      yield { text: emitC({ ...file, ...without }, { ...cOptions, promoted, callsFastPaths: true }), level: 'quick' }
  }

  /** Units are built one at a time, with pauses in which tools that have finished are seen to. */
  async compile(build: () => Unit): Promise<UnitObject[]> {
    const objects: Promise<UnitObject>[] = []
    await this.inOrder(async () => {
      for (const part of this.partsOf(build(), this.options.debug && 'lines')) {
        const object = this.translate(part)
        // A failure is reported below, however early it comes.
        object.catch(() => {})
        objects.push(object)
        await setImmediate()
      }
    })
    return Promise.all(objects)
  }

  /** The assembly that `compile` gives to the assembler, with marks for the source positions. */
  list(unit: Unit): Promise<Listing[]> {
    const { compiler } = this.environment.tools
    const listPart = async (part: Part): Promise<Listing> => {
      if (!part.level) return { text: part.text.toString(), files: unit.files }
      const { stdout } = await this.compileC([...compiler, ...this.flagsFor(part), '-g1', '-S'], part.text, '-')
      return { text: stdout, files: unit.files }
    }
    return Promise.all(Array.from(this.partsOf(unit, 'marks'), listPart))
  }

  private flagsFor({ level }: Part): string[] {
    const { flags, userFlags } = this.environment.tools
    if (!level) return []
    const debug = this.options.debug ? ['-g', `-fdebug-prefix-map=${this.environment.folder}=.`] : []
    return [
      ...optimizationFlags(level, this.environment.tools),
      // Endless recursion must overflow the stack, and not become an endless loop.
      '-fno-optimize-sibling-calls',
      '-w',
      '-Wno-int-conversion',
      '-Ic',
      ...flags,
      ...conventionFlags(this.environment.tools.target),
      ...debug,
      ...userFlags,
      '-c',
    ]
  }

  private compileC(command: Command, text: Part['text'], output: string): Promise<ToolResult> {
    const { cache, folder: cwd } = this.environment
    const compile = (input: string): Promise<ToolResult> =>
      runTool('compile the program', [...command, input, '-o', output], { cwd })
    return inTurn(() => cache.withInput(text, '.c', compile))
  }

  private async translate(part: Part): Promise<UnitObject> {
    const { cache, tools, index } = this.environment
    const flags = this.flagsFor(part)
    const headers = part.level && index.header.digest
    const key = objectKeyOf(tools.identity, this.options.mode, flags, headers, digestOf(part.text))
    const write = async (output: string): Promise<UnitObject['value']> => {
      if (part.level) await this.compileC([...tools.objectCompiler, ...flags], part.text, output)
      else await cache.withInput(part.text, '.s', (input) => this.assembler.run([input, '-o', output]))
      // Shared data is most of the symbols, and only the other parts of the same unit can be in need of it.
      const symbols = readObjectSymbols(readFileSync(output), this.options.mode === 'dev' ? 'strong' : 'names')
      const needs = symbols.undefined.filter((symbol) => !symbols.optional.includes(symbol))
      return { key, defines: Object.keys(symbols.defines), needs }
    }
    return cache.getIntact(key) ?? cache.putFile(key, write)
  }
}
