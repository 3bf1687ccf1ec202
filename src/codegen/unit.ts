// Gathers what one object file holds: some files or builtins, and everything of theirs that they lead to.

import { guessTypes } from '../analysis/hints.ts'
import type { Analysis } from '../analysis/resolve.ts'
import type { Datum, Routine, Unit } from '../backend/lir.ts'
import { mentionsOf } from '../ir/assumptions.ts'
import { findColdBlocks, forEachInstruction, hasLoop } from '../ir/graph.ts'
import { type Instance, type Instruction, textOfValue } from '../ir/ir.ts'
import { printGraph } from '../ir/print.ts'
import { isBuiltin, isNative, type Procedure, qualifiedName } from '../ir/procedure.ts'
import { describeType } from '../ir/type.ts'
import type { World } from '../ir/world.ts'
import { Optimizer, summarizeEffects } from '../optimize/optimizer.ts'
import type { PassRunner } from '../optimize/passes.ts'
import { deservesCode, findWorthInlining, shortFastPaths } from '../optimize/plan.ts'
import { insertRefcounts } from '../optimize/refcount.ts'
import { planSpeculation } from '../optimize/speculate.ts'
import type { ClassInfo, ProgramFile } from '../program/program.ts'
import type { Located } from '../syntax/ast.ts'
import { lowerCase } from '../syntax/source.ts'
import { classSymbol, entrySymbol, functionSymbol, Metadata, staticsSymbol } from './metadata.ts'
import { writeRoutines } from './routine.ts'
import { type Declarations, datumOf, fileSymbol, record, Statics } from './statics.ts'
import { address, zero } from './writer.ts'

export interface UnitOptions {
  readonly timed: PassRunner
  readonly positions: boolean
  /** In a release, code that is not optimised runs seldom, so it is written for size. */
  readonly favorsSize: boolean
}

/** The runtime calls these by itself. */
const calledByRuntime =
  /^(?:__(?!construct)|\$|offset(?:get|set|exists|unset)$|current$|key$|next$|valid$|rewind$|getiterator$|count$|jsonserialize$)/

/** In instructions. The library's larger functions spend their time in C. */
const largestHotBuiltin = 200

/** A trait's text is also compiled in each file that uses it, and refers from there to what it declares. */
const isInTrait = ({ classes }: ProgramFile, { start }: Located): boolean =>
  classes.some((trait) => trait.type === 'trait' && trait.start <= start && start < trait.end)

export class UnitBuilder {
  readonly statics: Statics
  readonly metadata: Metadata
  readonly world: World
  readonly #options: UnitOptions
  readonly #holds: (file: ProgramFile) => boolean
  readonly #optimizer: Optimizer
  readonly #described = new Set<string>()
  readonly #work: (() => void)[] = []
  /** Uniform entries that have been asked for, and not yet optimised. */
  readonly #entries = new Set<Procedure>()
  readonly #optimized = new Map<string, { readonly analysis: Analysis; readonly cold: boolean }>()
  /** The ids or names of what optimised code still calls through uniform entries; `*` for computed names. */
  readonly #calledByName = new Set<string>()

  /** The constant keys and property names that optimised code reads. */
  readonly #fieldNames = new Set<string>()

  /** Versions have had their counts inserted, so no new code may inline them. */
  #closed = false

  constructor(world: World, options: UnitOptions, holds: (file: ProgramFile) => boolean) {
    this.world = world
    this.#options = options
    this.#holds = holds
    this.#optimizer = new Optimizer(world, options.timed)
    this.statics = new Statics(this.#declaration)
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
      return typeof datum === 'object' && 'symbol' in datum ? address(datum.symbol) : zero
    }
    const home = procedure.owner?.file ?? procedure.file
    if (this.#holds(home))
      this.#once(functionSymbol(procedure), () =>
        this.metadata.describeFunction(procedure, linkage(home, procedure.kind === 'function' ? procedure.node : null)),
      )
    return address(meta.kind === 'statics' ? staticsSymbol(procedure) : functionSymbol(procedure))
  }

  #entryOf(procedure: Procedure): Datum {
    const symbol = entrySymbol(procedure)
    if (!this.#optimized.has(symbol)) this.#entries.add(procedure)
    return { symbol }
  }

  addFile(file: ProgramFile): void {
    const { statics } = this
    const main = datumOf(statics.meta({ kind: 'function', procedure: this.world.fileProcedure(file) }))
    statics.define(fileSymbol(file), record('SourceFile', { key: statics.text(file.key), main }), 'exported')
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

  /** Whether a uniform entry is likely to run much. The others are only there for calls that nobody can foresee. */
  #isHot(procedure: Procedure): boolean {
    const { kind } = procedure
    if (kind !== 'function' && kind !== 'method') return kind === 'closure' || kind === 'file'
    const name = lowerCase(procedure.name)
    const { facts, files } = this.world.program
    const called =
      this.#calledByName.has(procedure.id) ||
      this.#calledByName.has(name) ||
      (kind === 'method' && calledByRuntime.test(name))
    if (isBuiltin(procedure))
      return called && !isNative(procedure) && this.#optimizer.sizeOf(procedure) <= largestHotBuiltin
    if (called) return true
    return (
      (facts.namesInStrings.has(name) && !files.some((file) => mentionsOf(file).probed.has(name))) ||
      (kind === 'method' && this.#calledByName.has('*') && !facts.calledMethods.has(name))
    )
  }

  #noteCall({ args: [callee] }: Instruction): void {
    const [first, second] = callee.args
    const named = first?.op === 'meta' ? first.data : undefined
    let name: string | undefined
    if (callee.op === 'findMethod' || callee.op === 'findStaticMethod') name = textOfValue(second) ?? '*'
    else if (named?.kind === 'function') this.#calledByName.add(named.procedure.id)
    else if (named?.kind === 'functionName') name = named.fallback ?? named.name
    if (name) this.#calledByName.add(lowerCase(name))
  }

  /** Code that runs once is `cold` itself, and yet leads to what is not. */
  #include(symbol: string, analysis: Analysis, cold: boolean, isUnlikely = cold): void {
    this.#optimized.set(symbol, { analysis, cold })
    const rare = findColdBlocks(analysis.graph)
    forEachInstruction(analysis.graph, (instruction, block) => {
      for (const value of instruction.args)
        if (value.op === 'meta' && /^(?:class|function)$/.test(value.data.kind)) this.statics.meta(value.data)
      const field = !cold && /^(?:element|property)/.test(instruction.op) && textOfValue(instruction.args[1])
      if (field) this.#fieldNames.add(field)
      if (instruction.op === 'closure') this.statics.meta({ kind: 'function', procedure: instruction.data })
      else if (instruction.op === 'new' && instruction.type.class) this.addClass(instruction.type.class)
      else if (!isUnlikely && !rare[block.id] && (instruction.op === 'call' || instruction.op === 'callWithArray'))
        this.#noteCall(instruction)
      else if (instruction.op === 'invoke') {
        const instance = instruction.data
        this.#once(instance.symbol, () =>
          this.#include(instance.symbol, { world: this.world, graph: instance.graph, instance }, false),
        )
      }
    })
  }

  /** Optimises all that has been asked for, the hot first, since only they make others hot. */
  #optimizeAll(): void {
    for (;;) {
      for (let next = this.#work.pop(); next; next = this.#work.pop()) next()
      if (this.#entries.size === 0) return
      const hot = [...this.#entries].filter(
        (procedure) => !this.world.whole || (!this.#closed && this.#isHot(procedure)),
      )
      for (const procedure of hot.length > 0 ? hot : [...this.#entries]) {
        this.#entries.delete(procedure)
        const analysis = this.#optimizer.uniform(procedure, hot.length > 0)
        const runsOnce = procedure.kind === 'file' && !hasLoop(analysis.graph)
        this.#include(entrySymbol(procedure), analysis, hot.length === 0 || runsOnce, hot.length === 0)
      }
    }
  }

  /** Recursion made the first summaries assume the worst. This finds the least that is consistent. */
  #settleEffects(): void {
    const versions = [...this.#optimized.values()]
      .flatMap(({ analysis }) => (analysis.instance ? [analysis] : []))
      .reverse()
    for (const { instance } of versions) instance!.effects = 0
    for (let changed = true; changed; ) {
      changed = false
      for (const analysis of versions) {
        const effects = summarizeEffects(analysis)
        changed ||= effects !== analysis.instance!.effects
        analysis.instance!.effects = effects
      }
    }
  }

  /** The optimised IR of the program's own functions. */
  printIr(): string {
    this.#optimizeAll()
    const title = (instance: Instance | null, procedure: Procedure): string =>
      `${qualifiedName(procedure) || '{main}'}${instance ? `(${instance.parameterTypes.slice(1).map(describeType).join(', ')})` : ''}`
    return [...this.#optimized.values()]
      .filter(({ analysis }) => !isBuiltin(analysis.graph.procedure) || analysis.instance)
      .map(({ analysis: { graph, instance } }) => printGraph(graph, title(instance, graph.procedure)))
      .join('\n')
  }

  finish(name: string): Unit {
    const { timed, positions, favorsSize } = this.#options
    const { statics } = this
    const routines: Routine[] = []
    const written = new Set<string>()
    this.#optimizeAll()
    this.#settleEffects()
    const hot = [...this.#optimized.values()].flatMap(({ analysis, cold }) =>
      this.world.whole && !cold ? [analysis] : [],
    )
    const hints = timed('propagate', () => guessTypes(hot.filter(deservesCode)))
    const inlining = findWorthInlining(hot)
    // Writing a routine can mention a function that is in its traces, whose entry is then needed too.
    while (written.size < this.#optimized.size) {
      for (const [symbol, { analysis, cold }] of [...this.#optimized]) {
        if (written.has(symbol)) continue
        written.add(symbol)
        const guessed = hints.get(analysis)
        const speculation = guessed && timed('propagate', () => planSpeculation(analysis, guessed))
        const ownership = timed('refcount', () => insertRefcounts(analysis))
        const compact = favorsSize && (cold || !this.world.whole)
        const frugal = !inlining.has(analysis)
        const request = { symbol, analysis, ownership, speculation, statics, cold, compact, frugal, positions }
        for (const routine of timed('codegen', () => writeRoutines(request))) {
          routines.push(frugal ? { ...routine, inlines: shortFastPaths } : routine)
        }
      }
      this.#closed = true
      this.#optimizeAll()
    }
    if (this.world.whole)
      statics.define(
        'php_field_names',
        [statics.table([...[...this.#fieldNames].map((field) => statics.text(field)), 0])],
        'exported',
      )
    return { name, files: statics.files, routines, data: statics.data }
  }
}
