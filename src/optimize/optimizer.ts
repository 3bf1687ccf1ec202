// Decides which versions of each function exist, and brings each to its final graph.
//
// A call with known targets asks for the version that fits its arguments' types. That version is optimised on the spot,
// so its result type and effects are known to the caller. Nothing is assumed about callers that cannot be seen: they use
// the uniform entry, which is a version like any other.

import { effectsOf } from '../analysis/effects.ts'
import { inferTypes } from '../analysis/infer.ts'
import type { Analysis } from '../analysis/resolve.ts'
import { contextType, declaredResultType, generalParameterType } from '../analysis/transfer.ts'
import { CALLABLE } from '../ir/declared.ts'
import { copyBlocks, forEachInstruction, hasLoop, renumber } from '../ir/graph.ts'
import { type Graph, type Instance, type Instruction, terminatorOf } from '../ir/ir.ts'
import { Effect } from '../ir/operations.ts'
import { isBuiltin, isGenerator, type Procedure } from '../ir/procedure.ts'
import { describeType, generalize, mayHoldIdentity, never, sameType, type Type, union } from '../ir/type.ts'
import { digest, type World } from '../ir/world.ts'
import { lowerProcedure } from '../lower/index.ts'
import { inline } from './devirtualize.ts'
import { Editor } from './editor.ts'
import { closuresStoredBy } from './indirect-calls.ts'
import { type PassRunner, runPasses } from './passes.ts'
import { deservesCode, isLavish, isSmall, versionLimit } from './plan.ts'

/** Callees deeper than this wait their turn, which bounds the compiler's own stack. */
const deepestNesting = 48
const mostUnrolledLevels = 2
/** In instructions. */
const largestUnrolled = 130
const mostRounds = 4

function copyOf(graph: Graph): Graph {
  const copy = { ...graph, blocks: copyBlocks(graph, () => undefined) }
  copy.blocks.forEach((block, id) => {
    block.id = id
  })
  renumber(copy)
  return copy
}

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
    blocks.flatMap(({ instructions }) => instructions.filter(({ op }) => op.startsWith('call') && op !== 'callee')),
  )
}

function countOf(graph: Graph, op: string): number {
  let count = 0
  forEachInstruction(graph, (instruction) => {
    if (instruction.op === op) count++
  })
  return count
}

export class Optimizer {
  readonly world: World
  readonly #timed: PassRunner
  readonly #bases = new Map<Procedure, Graph>()
  readonly #versions = new Map<Procedure, Map<string, Instance>>()
  readonly #active: Instance[] = []
  readonly #waiting: Instance[] = []
  readonly #storedClosures = new Set<Procedure>()

  constructor(world: World, timed: PassRunner) {
    this.world = world
    this.#timed = timed
  }

  /** What holds for every version. */
  #baseOf(procedure: Procedure): Graph {
    let graph = this.#bases.get(procedure)
    if (!graph) {
      graph = this.#timed('lower', () => lowerProcedure(this.world, procedure))
      runPasses({ world: this.world, graph, instance: null }, this.#timed, true)
      this.#bases.set(procedure, graph)
      if (this.world.whole && isLavish(this.world, procedure))
        for (const closure of closuresStoredBy(graph)) this.#storedClosures.add(closure)
    }
    return graph
  }

  sizeOf(procedure: Procedure): number {
    return this.#baseOf(procedure).instructionCount
  }

  /** The function as its uniform entry runs it. Unless it is `hot`, its calls are left as they are. */
  uniform(procedure: Procedure, hot: boolean): Analysis {
    const { world } = this
    const base = this.#baseOf(procedure)
    if (!world.whole) return { world, graph: base, instance: null }
    if (!hot) return { world, graph: copyOf(base), instance: null }
    const analysis = this.#optimize(copyOf(base), null)
    for (let next = this.#waiting.pop(); next; next = this.#waiting.pop()) this.#finish(next)
    return analysis
  }

  #optimize(graph: Graph, instance: Instance | null): Analysis {
    const analysis: Analysis = {
      world: this.world,
      graph,
      instance,
      instanceFor: this.#instanceFor,
      storedClosures: this.#storedClosures,
      readsArguments: (procedure) => this.#baseOf(procedure).needsArguments,
    }
    for (let round = 1; round <= mostRounds; round++) {
      const [calls, objects] = [callsIn(graph), countOf(graph, 'new')]
      runPasses(analysis, this.#timed, false)
      const left = callsIn(graph)
      if ([...calls].every((call) => left.has(call)) && countOf(graph, 'new') >= objects) break
    }
    return { world: this.world, graph, instance }
  }

  /** A function that calls itself returns what it would if those calls returned nothing more. */
  #narrowRecursion(instance: Instance): void {
    const analysis = { world: this.world, graph: instance.graph, instance }
    for (instance.returnType = never; ; ) {
      inferTypes(analysis)
      const found = generalize(union(instance.returnType, resultOf(instance.graph)))
      if (sameType(found, instance.returnType)) break
      instance.returnType = found
    }
    runPasses(analysis, this.#timed, false)
  }

  /** Most calls of a small function that calls itself only end the recursion. Copies of its body make those none. */
  #unrollRecursion(analysis: Analysis): void {
    const { graph, instance } = analysis
    // A copy that throws would release the variables around it early.
    if (!deservesCode(analysis) || hasLoop(graph) || this.world.assume.destructors) return
    const body = copyOf(graph)
    const isOwnCall = ({ op, data }: Instruction): boolean => op === 'invoke' && data === instance
    for (let level = 0; level < mostUnrolledLevels; level++) {
      const calls = graph.blocks.flatMap(({ instructions }) => instructions.filter(isOwnCall)).length
      if (calls === 0 || graph.instructionCount + calls * body.instructionCount > largestUnrolled) return
      new Editor(analysis, (editor, call) => (isOwnCall(call) ? inline(editor, body, call.args) : undefined)).run()
      runPasses(analysis, this.#timed, false)
    }
  }

  #finish(instance: Instance): void {
    this.#active.push(instance)
    const analysis = this.#optimize(instance.graph, instance)
    if (!isGenerator(instance.procedure)) {
      if (instance.recursive) {
        this.#narrowRecursion(instance)
        this.#unrollRecursion(analysis)
      } else instance.returnType = resultOf(instance.graph)
    }
    // Callers would drop the code after a call that cannot return, and with it the end of their variables' lives.
    if (instance.returnType.tags === 0 && this.world.assume.destructors)
      instance.returnType = declaredResultType(this.world, instance.procedure)
    instance.effects = summarizeEffects(analysis)
    instance.state = 'done'
    this.#active.pop()
  }

  /** A callable's name is kept, since it says what will be called. */
  #keyTypes(procedure: Procedure, types: readonly Type[]): Type[] {
    return types.map((type, index) => {
      const callable = index > 0 && (this.world.parameterType(procedure, index - 1)?.mask ?? 0) & CALLABLE
      return callable && typeof type.known === 'string' ? type : generalize(type)
    })
  }

  readonly #instanceFor = (procedure: Procedure, given: readonly Type[]): Instance | undefined => {
    const { world } = this
    const base = this.#baseOf(procedure)
    if (base.needsArguments || given.some(({ tags }) => tags === 0)) return undefined
    let versions = this.#versions.get(procedure)
    if (!versions) this.#versions.set(procedure, (versions = new Map()))
    let types = this.#keyTypes(procedure, given)
    let key = types.map(describeType).join(', ')
    if (!versions.has(key) && versions.size >= versionLimit(world, base, types)) {
      // Any other version of a large function would only repeat its uniform entry.
      if (!isSmall(base)) return undefined
      types = [
        contextType(world, procedure),
        ...procedure.params.map((_, index) => generalParameterType(world, procedure, index)),
      ]
      key = types.map(describeType).join(', ')
    }
    let instance = versions.get(key)
    if (instance) {
      if (instance.state !== 'done') instance.recursive = true
      return instance
    }
    instance = {
      symbol: `call_${procedure.id}_${digest(key, 8)}`,
      procedure,
      parameterTypes: types,
      consumes: types.map(
        (type, index) =>
          base.writtenParameters.has(index - 1) || (index > 0 && world.assume.destructors && mayHoldIdentity(type)),
      ),
      graph: copyOf(base),
      returnType: declaredResultType(world, procedure),
      effects: Effect.Any,
      state: 'optimizing',
      recursive: false,
    }
    versions.set(key, instance)
    if (this.#active.length < deepestNesting) this.#finish(instance)
    else {
      instance.recursive = true
      this.#waiting.push(instance)
    }
    return instance
  }
}

/** What calling the function can do. */
export function summarizeEffects(analysis: Analysis): number {
  const { procedure } = analysis.graph
  // Of a generator, only the defaults of its parameters run during the call.
  if (isGenerator(procedure))
    return procedure.params.some((param) => param.default) ? Effect.Any : Effect.Acts | Effect.Throws | Effect.Observes
  // A loop might never end, which is something that a program can count on.
  let effects: number = hasLoop(analysis.graph) ? Effect.Acts : Effect.None
  forEachInstruction(analysis.graph, (instruction) => {
    if (instruction.op === 'unwind') effects |= Effect.Throws
    else if (!/^(?:jump|branch|return)$/.test(instruction.op)) effects |= effectsOf(analysis, instruction)
  })
  // The library has no sites of its own, so it needs a frame to say where it was called.
  return isBuiltin(procedure) && effects & (Effect.Throws | Effect.Warns) ? effects | Effect.Observes : effects
}
