// Divides a program into units, and has the toolchain compile those that it has not seen before.
//
// In dev mode each file is a unit; in release mode the whole program is one. A builtin that is not optimised with it
// is a unit of its own in either mode, compiled quickly and once for all programs.

import { type Layouts, layoutsOf } from '../backend/layouts.ts'
import type { Unit } from '../backend/lir.ts'
import { assumptionsOf } from '../ir/assumptions.ts'
import { World } from '../ir/world.ts'
import type { Observer, PassRunner } from '../optimize/passes.ts'
import type { Options } from '../options.ts'
import { sharedBuiltins } from '../program/builtins.ts'
import { digest } from '../program/digest.ts'
import type { Program, ProgramFile } from '../program/program.ts'
import { systemOf } from '../systems.ts'
import { resolveTarget } from '../toolchain/targets.ts'
import type { CompiledObject, Toolchain } from '../toolchain/toolchain.ts'
import { dependencyKey } from './cache-key.ts'
import { classSymbol, functionSymbol } from './metadata.ts'
import {
  addProgramTable,
  leftOutText,
  loaderSymbol,
  makesCalls,
  programTableKey,
  traceSymbol,
} from './program-table.ts'
import { UnitBuilder } from './unit.ts'

interface PlannedUnit {
  readonly name: string
  readonly key: () => string
  readonly gather: (after?: Observer['after']) => UnitBuilder
}

export class Planner {
  readonly #program: Program
  readonly #options: Options
  readonly #timed: PassRunner
  readonly #whole: World
  readonly #layouts: Layouts

  constructor(program: Program, options: Options, timed: PassRunner) {
    this.#program = program
    this.#options = options
    this.#timed = timed
    this.#layouts = layoutsOf(resolveTarget(options.target))
    this.#whole = new World(program, assumptionsOf(program), null)
  }

  #builder(home: ProgramFile | null, holds: (file: ProgramFile) => boolean, after?: Observer['after']): UnitBuilder {
    const world = home ? new World(this.#program, this.#whole.actual, home) : this.#whole
    const positions = this.#options.debug || this.#options.sourceMap
    return new UnitBuilder(
      world,
      {
        layouts: this.#layouts,
        observer: { time: this.#timed, after },
        positions,
        optimizes: this.#options.mode === 'release',
      },
      holds,
    )
  }

  /** The units of the program's own files and dependencies. */
  get own(): PlannedUnit[] {
    const program = this.#program
    const paths = (files: readonly ProgramFile[]): string =>
      this.#options.debug ? files.map(({ source }) => source.path).join() : ''
    const gather = (
      home: ProgramFile | null,
      files: readonly ProgramFile[],
      after?: Observer['after'],
    ): UnitBuilder => {
      const unit = this.#builder(home, (file) => (home ? file === home : file.origin !== 'builtin'), after)
      for (const file of files) unit.addFile(file)
      return unit
    }
    if (this.#options.mode === 'dev') {
      return program.files.map((file) => ({
        name: file.key,
        key: () => dependencyKey(program, this.#whole.actual, file) + paths([file]),
        gather: (after) => gather(file, [file], after),
      }))
    }
    const hashes = [...program.files, ...program.builtins.files].map(({ key, hash }) => key + hash)
    const key = (): string =>
      digest(
        `${hashes} ${program.preloads.length} ${program.classMap.size} ${program.loadsCode} ${paths(program.files)}`,
      )
    return [{ name: 'program', key, gather: (after) => gather(null, program.files, after) }]
  }

  #library(home: ProgramFile): PlannedUnit {
    const gather = (): UnitBuilder => {
      const unit = this.#builder(home, (file) => file === home)
      unit.addBuiltin(home)
      return unit
    }
    // Its code relies on the layouts, signatures and constants of the builtins that it reaches.
    const reached = (): string[] => this.#program.builtinClosure([home]).map(({ hash }) => hash)
    return { name: home.key, key: () => home.key + this.#options.mode + digest(reached().join()), gather }
  }

  #table(builtins: readonly ProgramFile[]): PlannedUnit {
    const { heapSize } = this.#options
    const gather = (): UnitBuilder => {
      const unit = this.#builder(this.#program.entry, () => false)
      addProgramTable(unit, unit.world, builtins, heapSize)
      return unit
    }
    return { name: 'table', key: () => digest(programTableKey(this.#program, builtins, heapSize)), gather }
  }

  /** The texts that the runtime may read, by symbol. */
  get #texts(): Record<string, () => string> {
    const builtins = sharedBuiltins(systemOf(this.#options.target))
    return {
      php_left_out: () => leftOutText(this.#program),
      php_extension_names: () =>
        builtins
          .byExtension()
          .map((words) => words.join(' '))
          .join('\n'),
    }
  }

  #text(symbol: string, text: string): PlannedUnit {
    const gather = (): UnitBuilder => {
      const unit = this.#builder(this.#program.entry, () => false)
      unit.statics.define(symbol, [unit.statics.text(text)], 'exported')
      return unit
    }
    return { name: symbol, key: () => digest(symbol + text), gather }
  }

  /** The symbol that stands for a builtin's declaration; a constant has none. */
  #symbolOf({ functions, topLevelClasses }: ProgramFile): string | undefined {
    if (functions.length > 0) return functionSymbol(this.#whole.functionProcedure(functions[0]))
    return topLevelClasses.length > 0 ? classSymbol(this.#program.classOf(topLevelClasses[0])) : undefined
  }

  #builtinDefining(symbol: string): ProgramFile | undefined {
    const program = this.#program
    if (symbol.startsWith('class_')) return program.builtinClassById(symbol.slice('class_'.length))?.file
    if (!symbol.startsWith('function_')) return undefined
    const [, ownerId] = /^function_(.+?)__/.exec(symbol) ?? []
    const owner = ownerId && program.builtinClassById(ownerId)
    if (owner) return owner.file
    const [info] = program.functions(symbol.slice('function_'.length), program.classes('Error')[0].file)
    return info?.file
  }

  units(): Unit[] {
    return this.own.map(({ name, gather }) => gather().finish(name))
  }

  async compile(toolchain: Toolchain, quick: Toolchain): Promise<CompiledObject[]> {
    const start = (tools: Toolchain, { name, key, gather }: PlannedUnit): Promise<CompiledObject> =>
      tools.cachedObject(key(), () => gather().finish(name))
    const objects = await Promise.all(this.own.map((unit) => start(toolchain, unit)))
    const defined = new Set(objects.flatMap(({ defines }) => defines))
    const builtins = new Set<ProgramFile>()
    let wanted = this.#program.builtins.files
    let needs: Set<string>
    // Generated code and C can each need builtins that the source never names.
    do {
      for (const file of wanted) builtins.add(file)
      const missing = wanted.filter((file) => !defined.has(this.#symbolOf(file) ?? '') && this.#symbolOf(file))
      objects.push(...(await Promise.all(missing.map((file) => start(quick, this.#library(file))))))
      const used = new Set(objects.flatMap((object) => [...object.needs, ...object.defines]))
      if (makesCalls(this.#program, [...builtins])) used.add(traceSymbol)
      if (this.#program.loadsCode) used.add(loaderSymbol)
      needs = new Set([...used, ...(await toolchain.runtimeNeeds(used))])
      const roots = [...needs].flatMap((symbol) => this.#builtinDefining(symbol) ?? [])
      wanted = this.#program
        .builtinClosure(roots.filter((file) => !builtins.has(file)))
        .filter((file) => !builtins.has(file))
    } while (wanted.length > 0)
    // A computed constant in the table may reach the lookups that read the list.
    const table = await start(quick, this.#table([...builtins]))
    const late = await toolchain.runtimeNeeds(table.needs)
    const texts = Object.entries(this.#texts).filter(([symbol]) => needs.has(symbol) || late.has(symbol))
    return [
      ...objects,
      table,
      ...(await Promise.all(texts.map(([symbol, text]) => start(quick, this.#text(symbol, text()))))),
    ]
  }
}
