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
import { type Graph, type Instance, type Instruction, terminatorOf } from '../ir/ir.ts'
import { Effect } from '../ir/operations.ts'
import { isBuiltin, isGenerator, type Procedure } from '../ir/procedure.ts'
import { describeType, generalize, never, sameType, type Type, union } from '../ir/type.ts'
import { digest, type World } from '../ir/world.ts'
import { remember } from '../program/collections.ts'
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
  readonly #summary: Summary
  readonly #observer: Observer
  readonly #storedClosures: readonly Procedure[]
  readonly #versions = new Map<Procedure, Map<string, Instance>>()
  readonly #active: Instance[] = []
  readonly #waiting: Instance[] = []

  constructor(world: World, bases: BaseGraphs, summary: Summary, plan: Plan, observer: Observer) {
    this.#world = world
    this.#bases = bases
    this.#plan = plan
    this.#summary = summary
    this.#observer = observer
    this.#storedClosures = [...summary.targets.storedClosures].filter((closure) => plan(closure) === 'hot')
  }

  /** The function as its uniform entry runs it. */
  uniform(procedure: Procedure): Analysis {
    const analysis = this.#optimize(copyOf(this.#bases.of(procedure)), null, this.#plan(procedure))
    this.#finishWaiting()
    return analysis
  }

  /** The version for any arguments. */
  general(procedure: Procedure): Instance {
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

  #optimize(graph: Graph, instance: Instance | null, tier: Tier): Analysis {
    const finished: Analysis = { world: this.#world, summary: this.#summary, graph, instance, tier }
    const analysis: Analysis = {
      ...finished,
      instanceFor: (procedure, types) => this.#instanceFor(procedure, types, tier),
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
  #narrowRecursion(analysis: Analysis, instance: Instance): void {
    for (instance.returnType = never; ; ) {
      inferTypes(analysis)
      const found = generalize(union(instance.returnType, resultOf(instance.graph)))
      if (sameType(found, instance.returnType)) break
      instance.returnType = found
    }
    this.#runPasses(analysis)
  }

  /** Most calls of a small function that calls itself only end the recursion. Copies of its body make those none. */
  #unrollRecursion(analysis: Analysis): void {
    const { graph, instance } = analysis
    if (analysis.tier !== 'hot' || hasLoop(graph)) return
    const body = copyOf(graph)
    const isOwnCall = ({ op, data }: Instruction): boolean => op === 'invoke' && data === instance
    for (let level = 0; level < inlining.mostUnrolledLevels; level++) {
      const calls = graph.blocks.flatMap(({ instructions }) => instructions.filter(isOwnCall)).length
      if (calls === 0 || graph.instructionCount + calls * body.instructionCount > inlining.largestUnrolled) return
      new Editor(analysis, (editor, call) => (isOwnCall(call) ? inline(editor, body, call.args) : undefined)).run()
      this.#runPasses(analysis)
    }
  }

  #finish(instance: Instance): void {
    this.#active.push(instance)
    const analysis = this.#optimize(instance.graph, instance, instance.tier)
    if (!isGenerator(instance.procedure)) {
      if (instance.recursive) {
        this.#narrowRecursion(analysis, instance)
        this.#unrollRecursion(analysis)
      } else instance.returnType = resultOf(instance.graph)
    }
    // Callers would drop the code after a call that cannot return, and with it the end of their variables' lives.
    if (instance.returnType.tags === 0 && this.#world.assume.destructors)
      instance.returnType = declaredResultType(this.#world, instance.procedure)
    instance.effects = summarizeEffects(analysis)
    instance.state = 'done'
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

  #instanceFor(procedure: Procedure, given: readonly Type[], caller: Tier): Instance | undefined {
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

  #versionsOf(procedure: Procedure): Map<string, Instance> {
    return remember(this.#versions, procedure, () => new Map<string, Instance>())
  }

  #version(procedure: Procedure, types: readonly Type[], tier: Tier): Instance {
    const [world, base, known] = [this.#world, this.#bases.of(procedure), this.#versionsOf(procedure)]
    const key = keyOf(tier, types)
    let instance = known.get(key)
    if (instance) {
      if (instance.state !== 'done') instance.recursive = true
      return instance
    }
    instance = {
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
    known.set(key, instance)
    if (this.#active.length < versions.deepestNesting) this.#finish(instance)
    else {
      instance.recursive = true
      this.#waiting.push(instance)
    }
    return instance
  }
}
