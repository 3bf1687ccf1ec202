// Gathers what one object file holds: some files or builtins, and everything of theirs that they lead to.

import { applyTyping, typingOf } from '../analysis/hints.ts'
import type { Analysis } from '../analysis/resolve.ts'
import type { Layouts } from '../backend/layouts.ts'
import type { Pointer, Routine, Unit } from '../backend/lir.ts'
import { forEachInstruction } from '../ir/graph.ts'
import { textOfValue, type Version } from '../ir/ir.ts'
import { hasTrait } from '../ir/operations.ts'
import { homeOf, isStatic, isTraitMethod, type Procedure } from '../ir/procedure.ts'
import type { World } from '../ir/world.ts'
import type { BaseGraphs } from '../optimize/base-graphs.ts'
import type { Observer } from '../optimize/passes.ts'
import type { OptimizedProgram } from '../optimize/program.ts'
import { insertRefcounts } from '../optimize/refcount.ts'
import { planSpeculation, type Speculation } from '../optimize/speculate.ts'
import type { ClassInfo, ProgramFile } from '../program/program.ts'
import type { Located } from '../syntax/ast.ts'
import { writeAdapter } from './adapter.ts'
import { classSymbol, entrySymbol, functionSymbol, Metadata, staticsSymbol } from './metadata.ts'
import { writeRoutines } from './routine.ts'
import { signatures } from './signatures.ts'
import { type Declarations, datumOf, fileSymbol, Statics } from './statics.ts'
import { translate } from './translate.ts'
import { address, zero } from './writer.ts'

export interface UnitOptions {
  readonly layouts: Layouts
  readonly observer: Observer
  readonly positions: boolean
  /** As in a release. Cold code then runs seldom, so it is written for size. */
  readonly optimizes: boolean
}

const everyFunction = ({ entries, versions }: OptimizedProgram): Analysis[] => [
  ...entries.values(),
  ...versions.values(),
]

/** Any other builtin is a unit of its own, compiled once for all programs. */
function builtinsToHold(optimized: OptimizedProgram): Set<ProgramFile> {
  const held = new Set([...optimized.entries.keys()].map(homeOf))
  for (const { graph } of everyFunction(optimized)) {
    forEachInstruction(graph, (instruction) => {
      if (instruction.op === 'closure') held.add(homeOf(instruction.data))
      for (const value of instruction.args)
        if (value.op === 'meta' && value.data.kind === 'statics') held.add(homeOf(value.data.procedure))
    })
  }
  return held
}

/** The constant keys and property names that optimised code reads. */
function fieldNamesIn(optimized: OptimizedProgram): Set<string> {
  const names = new Set<string>()
  for (const { graph } of everyFunction(optimized)) {
    forEachInstruction(graph, ({ op, args }) => {
      const name = hasTrait(op, 'member') && textOfValue(args[1])
      if (name) names.add(name)
    })
  }
  return names
}

/** A trait's text is also compiled in each file that uses it, and refers from there to what it declares. */
const isInTrait = ({ classes }: ProgramFile, { start }: Located): boolean =>
  classes.some((trait) => trait.type === 'trait' && trait.start <= start && start < trait.end)

function showOptimistic(analysis: Analysis, { types, guards }: Speculation, show: Required<Observer>['after']): void {
  const general = typingOf(analysis)
  applyTyping(types)
  show('speculate', analysis, new Set(guards.keys()))
  applyTyping(general)
}

export class UnitBuilder {
  readonly statics: Statics
  readonly metadata: Metadata
  readonly world: World
  readonly #options: UnitOptions
  readonly #holds: (file: ProgramFile) => boolean
  readonly #bases: BaseGraphs
  readonly #optimized: OptimizedProgram
  readonly #described = new Set<string>()
  readonly #work: (() => void)[] = []
  /** By symbol, in the order in which they were reached. */
  readonly #functions = new Map<string, Analysis>()
  readonly #adapters = new Map<string, Version>()

  /** `holds` tells which files' declarations are this unit's to define. */
  constructor(world: World, options: UnitOptions, holds: (file: ProgramFile) => boolean) {
    this.world = world
    this.#options = options
    ;({ bases: this.#bases, optimized: this.#optimized } = translate(world, options.observer, options.optimizes))
    const builtins = builtinsToHold(this.#optimized)
    this.#holds = (file) => holds(file) || builtins.has(file)
    this.statics = new Statics(options.layouts, this.#declaration)
    this.metadata = new Metadata(world, this.statics, (procedure) => this.#entryOf(procedure))
  }

  #once(symbol: string, describe: () => void): void {
    if (this.#described.has(symbol)) return
    this.#described.add(symbol)
    this.#work.push(describe)
  }

  readonly #declaration: Declarations = (meta) => {
    const linkage = (file: ProgramFile, node: Located | null): 'exported' | 'local' =>
      file.origin === 'builtin' || (node && isInTrait(file, node)) ? 'exported' : 'local'
    if (meta.kind === 'class') {
      const { info } = meta
      if (this.#holds(info.file))
        this.#once(classSymbol(info), () => this.metadata.describeClass(info, linkage(info.file, info.node)))
      return address(classSymbol(info))
    }
    const { procedure } = meta
    if (meta.kind === 'annotations') {
      const datum = this.metadata.annotations(meta, procedure)
      return datum ? address(datum.symbol) : zero
    }
    const home = homeOf(procedure)
    if (this.#holds(home))
      this.#once(functionSymbol(procedure), () =>
        this.metadata.describeFunction(procedure, linkage(home, procedure.kind === 'function' ? procedure.node : null)),
      )
    return address(meta.kind === 'statics' ? staticsSymbol(procedure) : functionSymbol(procedure))
  }

  /**
   * A class has copies of its traits' methods, so a trait's own run only if they are static, or for a loaded class.
   * Their code serves any class, and so also the traits that take them over.
   */
  #entryOfTraitMethod(procedure: Procedure): Pointer | undefined {
    const { world } = this
    if (!isStatic(procedure) && !world.program.loadsCode)
      return { symbol: 'unreachable_entry', signature: signatures.entry }
    const written = procedure.owner!.methods.find(({ node }) => node === procedure.node)?.trait
    const original = written?.methods.find(({ node }) => node === procedure.node)
    if (!original) return undefined
    const shared = world.methodProcedure(original)
    return this.#holds(original.file)
      ? this.#entryOf(shared)
      : { symbol: entrySymbol(shared), signature: signatures.entry }
  }

  #entryOf(procedure: Procedure): Pointer {
    const ofTrait = isTraitMethod(procedure) && this.#entryOfTraitMethod(procedure)
    if (ofTrait) return ofTrait
    const symbol = entrySymbol(procedure)
    this.#once(symbol, () => {
      const version = this.#optimized.adapted.get(procedure)
      if (!version) return this.#include(symbol, this.#optimized.entries.get(procedure) ?? this.#bases.take(procedure))
      this.#adapters.set(symbol, version)
      this.#includeVersion(version)
    })
    return { symbol }
  }

  addFile(file: ProgramFile): void {
    const { statics } = this
    const main = datumOf(statics.meta({ kind: 'function', procedure: this.world.fileProcedure(file) }))
    statics.define(fileSymbol(file), statics.record('SourceFile', { key: statics.text(file.key), main }), 'exported')
    if (this.world.whole) return
    for (const node of file.classes)
      if (isInTrait(file, node)) for (const info of this.world.program.variantsOf(node)) this.addClass(info)
    for (const info of file.functions)
      if (isInTrait(file, info.node)) statics.meta({ kind: 'function', procedure: this.world.functionProcedure(info) })
  }

  addBuiltin(file: ProgramFile): void {
    const world = this.world
    for (const info of file.functions) this.statics.meta({ kind: 'function', procedure: world.functionProcedure(info) })
    for (const node of file.topLevelClasses) this.addClass(world.program.classOf(node))
  }

  addClass(info: ClassInfo): void {
    this.statics.meta({ kind: 'class', info })
  }

  #include(symbol: string, analysis: Analysis): void {
    this.#functions.set(symbol, analysis)
    forEachInstruction(analysis.graph, (instruction) => {
      for (const value of instruction.args)
        if (value.op === 'meta' && (value.data.kind === 'class' || value.data.kind === 'function'))
          this.statics.meta(value.data)
      if (instruction.op === 'closure') this.statics.meta({ kind: 'function', procedure: instruction.data })
      else if (instruction.op === 'invoke') this.#includeVersion(instruction.data)
    })
  }

  #includeVersion(version: Version): void {
    this.#once(version.symbol, () => this.#include(version.symbol, this.#optimized.versions.get(version)!))
  }

  /** Each function as it is reached. Writing one can mention another, as in its traces, whose entry is then needed too. */
  *functions(): Generator<[string, Analysis]> {
    while (this.#work.length > 0) {
      this.#work.pop()!()
      yield* this.#functions
      this.#functions.clear()
    }
  }

  #write(symbol: string, analysis: Analysis): Routine[] {
    const { observer, positions, optimizes } = this.#options
    const hints = this.#optimized.hints.get(analysis)
    const speculation = hints && observer.time('speculate', () => planSpeculation(analysis, hints))
    if (speculation && observer.after) showOptimistic(analysis, speculation, observer.after)
    const ownership = observer.time('refcount', () => insertRefcounts(analysis))
    observer.after?.('refcount', analysis)
    const compact = optimizes && analysis.tier === 'cold'
    const request = { symbol, analysis, ownership, speculation, statics: this.statics, compact, positions }
    return observer.time('codegen', () => writeRoutines(request))
  }

  *#routines(): Generator<Routine> {
    const { statics } = this
    const fields = fieldNamesIn(this.#optimized)
    for (const [symbol, analysis] of this.functions()) {
      yield* this.#write(symbol, analysis)
      analysis.graph.blocks = [] // its callers need only its version
    }
    for (const [symbol, version] of this.#adapters) yield writeAdapter(symbol, version, statics)
    if (!this.world.whole) return
    const names = Array.from(fields, (field) => statics.text(field))
    statics.define('php_field_names', [statics.table([...names, null])], 'exported')
  }

  finish(name: string): Unit {
    return { name, files: this.statics.files, routines: this.#routines(), data: this.statics.data }
  }
}
