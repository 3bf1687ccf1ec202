// Decides which versions of each function exist, and brings each to its final graph.
//
// A call with known targets asks for the version that fits its arguments' types. That version is optimised on the spot,
// so its result type and effects are known to the caller. Nothing is assumed about callers that cannot be seen: they use
// the uniform entry, which is a version like any other.

import { summarizeEffects } from '../analysis/effects.ts'
import { inferTypes } from '../analysis/infer.ts'
import type { Analysis } from '../analysis/resolve.ts'
import type { Summary } from '../analysis/summary.ts'
import { contextType, declaredResultType, generalParameterType } from '../analysis/transfer.ts'
import type { Tier } from '../backend/lir.ts'
import { CALLABLE } from '../ir/declared.ts'
import { forEachInstruction, hasLoop } from '../ir/graph.ts'
import { type Graph, type Instruction, terminatorOf, type Version } from '../ir/ir.ts'
import { Effect } from '../ir/operations.ts'
import { isBuiltin, isGenerator, type Procedure } from '../ir/procedure.ts'
import { describeType, generalize, never, sameType, type Type, union } from '../ir/type.ts'
import type { World } from '../ir/world.ts'
import { remember } from '../program/collections.ts'
import { digest } from '../program/digest.ts'
import { inlining, versions } from '../thresholds.ts'
import { type BaseGraphs, copyOf } from './base-graphs.ts'
import { inline } from './devirtualize.ts'
import { Editor } from './editor.ts'
import { finalPasses, type Observer, passes, runPasses } from './passes.ts'
import { isSmall, type Plan, versionLimit } from './plan.ts'

function resultOf(graph: Graph): Type {
  let type = never
  for (const block of graph.blocks) {
    const { op, args } = terminatorOf(block)
    if (op === 'return') type = union(type, args[0].type)
  }
  return type
}

function callsIn({ blocks }: Graph): Set<Instruction> {
  return new Set(
    blocks.flatMap(({ instructions }) => instructions.filter(({ op }) => op === 'call' || op === 'callWithArray')),
  )
}

function countOf(graph: Graph, op: string): number {
  let count = 0
  forEachInstruction(graph, (instruction) => {
    if (instruction.op === op) count++
  })
  return count
}

const keyOf = (tier: Tier, types: readonly Type[]): string => `${tier} ${types.map(describeType).join(', ')}`

const generalTypes = (world: World, procedure: Procedure): Type[] => [
  contextType(world, procedure),
  ...procedure.params.map((_, index) => generalParameterType(world, procedure, index)),
]

export class Optimizer {
  readonly #world: World
  readonly #bases: BaseGraphs
  readonly #plan: Plan
  readonly #summary: Summary | undefined
  readonly #observer: Observer
  readonly #storedClosures: readonly Procedure[]
  readonly #versions = new Map<Procedure, Map<string, Version>>()
  readonly #active: Version[] = []
  readonly #waiting: Version[] = []

  constructor(world: World, bases: BaseGraphs, summary: Summary | undefined, plan: Plan, observer: Observer) {
    this.#world = world
    this.#bases = bases
    this.#plan = plan
    this.#summary = summary
    this.#observer = observer
    this.#storedClosures = [...(summary?.targets.storedClosures ?? [])].filter((closure) => plan(closure) === 'hot')
  }

  /** The function as its uniform entry runs it. */
  uniform(procedure: Procedure, tier: Tier): Analysis {
    const analysis = this.#optimize(copyOf(this.#bases.of(procedure)), null, tier)
    this.#finishWaiting()
    return analysis
  }

  /** The version for any arguments. */
  general(procedure: Procedure): Version {
    const version = this.#version(procedure, generalTypes(this.#world, procedure), this.#plan(procedure))
    this.#finishWaiting()
    return version
  }

  #finishWaiting(): void {
    for (let next = this.#waiting.pop(); next; next = this.#waiting.pop()) this.#finish(next)
  }

  #runPasses(analysis: Analysis): void {
    runPasses(passes, analysis, this.#observer)
  }

  #optimize(graph: Graph, version: Version | null, tier: Tier): Analysis {
    const finished: Analysis = { world: this.#world, summary: this.#summary, graph, version, tier }
    const analysis: Analysis = {
      ...finished,
      versionFor: (procedure, types) => this.#versionFor(procedure, types, tier),
      storedClosures: this.#storedClosures,
      isOptimized: (procedure) => this.#tierOfVersion(procedure, [], tier) !== 'cold',
      readsArguments: (procedure) => this.#bases.of(procedure).needsArguments,
    }
    for (let round = 1; round <= inlining.mostRounds; round++) {
      const [calls, objects, stores] = [callsIn(graph), countOf(graph, 'new'), countOf(graph, 'initialize')]
      this.#runPasses(analysis)
      const left = callsIn(graph)
      const keptObjects = countOf(graph, 'new') >= objects && countOf(graph, 'initialize') <= stores
      if ([...calls].every((call) => left.has(call)) && keptObjects) break
    }
    if (this.#world.assume.lifetimes) runPasses(finalPasses, finished, this.#observer)
    return finished
  }

  /** A function that calls itself returns what it would if those calls returned nothing more. */
  #narrowRecursion(analysis: Analysis, version: Version): void {
    for (version.returnType = never; ; ) {
      inferTypes(analysis)
      const found = generalize(union(version.returnType, resultOf(version.graph)))
      if (sameType(found, version.returnType)) break
      version.returnType = found
    }
    this.#runPasses(analysis)
  }

  /** Most calls of a small function that calls itself only end the recursion. Copies of its body make those none. */
  #unrollRecursion(analysis: Analysis): void {
    const { graph, version } = analysis
    if (analysis.tier !== 'hot' || hasLoop(graph)) return
    const body = copyOf(graph)
    const isOwnCall = ({ op, data }: Instruction): boolean => op === 'invoke' && data === version
    for (let level = 0; level < inlining.mostUnrolledLevels; level++) {
      const calls = graph.blocks.flatMap(({ instructions }) => instructions.filter(isOwnCall)).length
      if (calls === 0 || graph.instructionCount + calls * body.instructionCount > inlining.largestUnrolled) return
      new Editor(analysis, (editor, call) => (isOwnCall(call) ? inline(editor, body, call.args) : undefined)).run()
      this.#runPasses(analysis)
    }
  }

  #finish(version: Version): void {
    this.#active.push(version)
    const analysis = this.#optimize(version.graph, version, version.tier)
    if (!isGenerator(version.procedure)) {
      if (version.recursive) {
        this.#narrowRecursion(analysis, version)
        this.#unrollRecursion(analysis)
      } else version.returnType = resultOf(version.graph)
    }
    // Callers would drop the code after a call that cannot return, and with it the end of their variables' lives.
    if (version.returnType.tags === 0 && this.#world.assume.destructors)
      version.returnType = declaredResultType(this.#world, version.procedure)
    version.effects = summarizeEffects(analysis)
    version.state = 'done'
    this.#active.pop()
  }

  /** A callable's name is kept, since it says what will be called. */
  #keyTypes(procedure: Procedure, types: readonly Type[]): Type[] {
    return types.map((type, index) => {
      const callable = index > 0 && (this.#world.parameterType(procedure, index - 1)?.mask ?? 0) & CALLABLE
      return callable && typeof type.known === 'string' ? type : generalize(type)
    })
  }

  /** A builtin serves many callers, and gets the effort of each, or of its callback. */
  #tierOfVersion(procedure: Procedure, types: readonly Type[], caller: Tier): Tier {
    const planned = this.#plan(procedure)
    const callsHotCode = types.slice(1).some(({ closure }) => closure && this.#plan(closure.procedure) === 'hot')
    if (isBuiltin(procedure) && planned !== 'cold') return callsHotCode ? 'hot' : caller
    // What a rare call returns can still decide the types of a hot loop.
    return planned === 'cold' && caller === 'hot' ? 'warm' : planned
  }

  #versionFor(procedure: Procedure, given: readonly Type[], caller: Tier): Version | undefined {
    const tier = this.#tierOfVersion(procedure, given, caller)
    if (tier === 'cold') return undefined
    const base = this.#bases.of(procedure)
    if (base.needsArguments || given.some(({ tags }) => tags === 0)) return undefined
    const known = this.#versionsOf(procedure)
    const types = this.#keyTypes(procedure, given)
    const isAllowed = known.has(keyOf(tier, types)) || known.size < versionLimit(tier, base, types)
    // A builtin's uniform entry is compiled once for all programs.
    if (!isAllowed && isBuiltin(procedure) && !isSmall(base)) return undefined
    return this.#version(procedure, isAllowed ? types : generalTypes(this.#world, procedure), tier)
  }

  #versionsOf(procedure: Procedure): Map<string, Version> {
    return remember(this.#versions, procedure, () => new Map<string, Version>())
  }

  #version(procedure: Procedure, types: readonly Type[], tier: Tier): Version {
    const [world, base, known] = [this.#world, this.#bases.of(procedure), this.#versionsOf(procedure)]
    const key = keyOf(tier, types)
    let version = known.get(key)
    if (version) {
      if (version.state !== 'done') version.recursive = true
      return version
    }
    version = {
      symbol: `call_${procedure.id}_${digest(key, 8)}`,
      procedure,
      tier,
      parameterTypes: types,
      isGeneral: generalTypes(world, procedure).every((type, index) => sameType(type, types[index])),
      consumes: types.map((_, index) => base.writtenParameters.has(index - 1)),
      graph: copyOf(base),
      returnType: declaredResultType(world, procedure),
      effects: Effect.Any,
      state: 'optimizing',
      recursive: false,
    }
    known.set(key, version)
    if (this.#active.length < versions.deepestNesting) this.#finish(version)
    else {
      version.recursive = true
      this.#waiting.push(version)
    }
    return version
  }
}
