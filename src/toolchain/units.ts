// Compiles units of low-level IR to objects. Each object is cached under the text that it was made from.
import { readFileSync, writeFileSync } from 'node:fs'
import { emitAssembly } from '../codegen/emit/assembly.ts'
import { type CFile, type COptions, emitC } from '../codegen/emit/c.ts'
import { splitUnit } from '../codegen/emit/split.ts'
import type { Routine, Unit } from '../codegen/lir.ts'
import { type Entry, keyOf } from './cache.ts'
import { readObjectSymbols } from './object-file.ts'
import { type Command, inTurn, runTool } from './run.ts'
import type { RuntimeEnvironment } from './runtime.ts'
import type { Target } from './targets.ts'
import type { ToolchainOptions } from './toolchain.ts'

export type UnitObject = Entry<{ readonly key: string; readonly defines: string[]; readonly needs: string[] }>

const bySymbol = (unit: Unit): Map<string, Routine> =>
  new Map(unit.routines.map((routine) => [routine.symbol, routine]))

/** The whole unit as one file of C, which carries the data as assembly. */
export function unitAsC(unit: Unit, options: COptions): string {
  const assembly = emitAssembly({ ...unit, routines: [] }, { platform: options.platform })
  return emitC({ routines: unit.routines, copies: [], known: bySymbol(unit), files: unit.files, assembly }, options)
}

/** Assembly for macOS has never been run, so there all code goes through the C compiler unless this says otherwise. */
export const usesAssembly = (target: Target): boolean =>
  process.env.PHP_NATIVE_EMITTER ? process.env.PHP_NATIVE_EMITTER === 'asm' : target.format === 'elf'

export class UnitCompiler {
  private readonly environment: RuntimeEnvironment
  private readonly options: ToolchainOptions
  private readonly cOptions: COptions

  constructor(environment: RuntimeEnvironment, options: ToolchainOptions) {
    this.environment = environment
    this.options = options
    const { tools, index } = environment
    this.cOptions = { platform: tools.target, declared: new Set(index.declared), debug: options.debug }
  }

  compile(unit: Unit): Promise<UnitObject[]> {
    const { mode, debug } = this.options
    const platform = this.environment.tools.target
    if (mode === 'dev') {
      const object = usesAssembly(platform)
        ? this.assemble(emitAssembly(unit, { platform, debug }))
        : this.compileC(unitAsC(unit, { ...this.cOptions, callsFastPaths: true }), '-O1')
      return Promise.all([object])
    }
    const { hot, rest, promoted } = splitUnit(unit)
    if (hot.length > 2) this.environment.onProgress?.(`Optimising the program in ${hot.length} parts`)
    const objects = hot.map((file) => this.compileC(emitC(file, { ...this.cOptions, promoted }), '-O2'))
    const assembled = usesAssembly(platform) ? rest : { ...rest, routines: [] }
    if (assembled !== rest) {
      const file: CFile = { routines: rest.routines, copies: [], known: bySymbol(unit), files: unit.files }
      objects.push(this.compileC(emitC(file, { ...this.cOptions, promoted, callsFastPaths: true }), '-O1'))
    }
    objects.push(this.assemble(emitAssembly(assembled, { platform, debug, promoted, separateSections: true })))
    return Promise.all(objects)
  }

  private assemble(text: string): Promise<UnitObject> {
    return this.translate('assemble the program', this.environment.tools.assembler, text, '')
  }

  private compileC(text: string, level: string): Promise<UnitObject> {
    const { tools, index } = this.environment
    const flags = [level, '-w', '-Wno-int-conversion', '-I.', ...tools.flags, ...tools.userFlags]
    if (this.options.debug) flags.push('-g')
    const command = [...tools.compiler, ...flags, '-c', '-x', 'c']
    return this.translate('compile the program', command, text, index.header.digest)
  }

  private async translate(purpose: string, command: Command, text: string, headers: string): Promise<UnitObject> {
    const { cache, tools, folder } = this.environment
    const key = keyOf('object', tools.identity, command.slice(1), headers, text)
    const write = (output: string): Promise<UnitObject['value']> =>
      cache.withTemporary(async (input) => {
        writeFileSync(input, text)
        await runTool(purpose, [...command, input, '-o', output], { cwd: folder })
        const symbols = readObjectSymbols(readFileSync(output), false)
        const needs = symbols.undefined.filter((symbol) => !symbols.optional.includes(symbol))
        return { key, defines: Object.keys(symbols.defines), needs }
      })
    return cache.getIntact(key) ?? inTurn(() => cache.putFile(key, write))
  }
}
