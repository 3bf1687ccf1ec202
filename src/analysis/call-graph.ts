// Which functions each function is likely to call, and how often.
//
// It guides effort and never correctness: a call that it misses still works, through a uniform entry.

import { CALLABLE } from '../ir/declared.ts'
import { forEachInstruction } from '../ir/graph.ts'
import { type Graph, type Instruction, textOfValue, unalias, WriteArgument } from '../ir/ir.ts'
import { attributeOf, isBuiltin, isNative, type Procedure } from '../ir/procedure.ts'
import { ARRAY, may, OBJECT, only, STRING, type Type } from '../ir/type.ts'
import type { World } from '../ir/world.ts'
import { estimates } from '../thresholds.ts'
import { elementsOf } from './containers.ts'
import { estimateFrequencies } from './frequencies.ts'
import type { CallTargets, Targets } from './targets.ts'

export interface CallEdge {
  /** The call reaches one of these. Calls that are dispatched alike share the list. */
  readonly targets: Targets
  /** In one call of the caller. */
  readonly frequency: number
}

export interface CallNode {
  /** In instructions. */
  readonly size: number
  /** How often its average instruction runs in one call. */
  readonly intensity: number
  readonly edges: readonly CallEdge[]
}

export type CallGraph = ReadonlyMap<Procedure, CallNode>

const iterationMethods = ['getIterator', 'rewind', 'valid', 'current', 'key', 'next']

const protocolMethods = ['count', 'jsonSerialize', '__serialize', '__toString']

/** The methods that the runtime calls on the first argument of an operation, if it is an object. */
const implicitMethods: Partial<Record<Instruction['op'], readonly string[]>> = {
  element: ['offsetGet'],
  elementIsset: ['offsetExists'],
  elementEmpty: ['offsetExists'],
  toText: ['__toString'],
  toPrintable: ['__toString'],
  echo: ['__toString'],
  clone: ['__cloned', '__clone'],
  findConstructor: ['__destruct'],
  iteratorSeek: iterationMethods,
}

class EdgeFinder {
  readonly edges: CallEdge[] = []
  readonly #world: World
  readonly #targets: CallTargets
  readonly #isInBuiltin: boolean
  #frequency = 0

  constructor(world: World, targets: CallTargets, caller: Procedure) {
    this.#world = world
    this.#targets = targets
    this.#isInBuiltin = isBuiltin(caller)
  }

  #add(targets: Targets, factor = 1): void {
    this.edges.push({ targets, frequency: this.#frequency * factor })
  }

  #addImplicit(receiver: Type, names: readonly string[]): void {
    if (!may(receiver, OBJECT)) return
    const chance = receiver.class || only(receiver, OBJECT) ? 1 : estimates.chanceOfOverloading
    for (const name of names) this.#add(this.#targets.methods(receiver, name), chance)
  }

  #addProperty(receiver: Type, name: Instruction, access: 'get' | 'set' | 'isset'): void {
    const text = textOfValue(name)
    if (text !== undefined && receiver.class?.findProperty(text)?.hooks.length === 0) return
    this.#addImplicit(receiver, [`__${access}`])
    if (text !== undefined) this.#add(this.#targets.hooks(text))
  }

  /** A builtin's callback counts as called from a loop here, since the builtin serves many callers. */
  #addCallbacks(builtin: Procedure, args: readonly Instruction[]): void {
    args.forEach((value, index) => {
      const mask = this.#world.parameterType(builtin, index)?.mask ?? 0
      if (mask & CALLABLE && may(value.type, OBJECT | STRING | ARRAY))
        this.#add(this.#targets.callables(value, undefined), estimates.tripsPerLoop)
    })
  }

  /** Such as count() and json_encode(). */
  #addNative(native: Procedure, args: readonly Instruction[]): void {
    this.#addCallbacks(native, args)
    if (attributeOf(native, 'Pure') || attributeOf(native, 'Leaf')) return
    for (const { type } of args) this.#addImplicit(type.tags === ARRAY ? elementsOf(type) : type, protocolMethods)
  }

  #addCall(callee: Instruction, args: readonly Instruction[] | undefined): void {
    const find = unalias(callee)
    if (find.op === 'findCallback' && this.#isInBuiltin) return
    const targets = this.#targets.of(find, args?.length)
    this.#add(targets)
    if (args && targets.length === 1 && isBuiltin(targets[0])) this.#addCallbacks(targets[0], args)
  }

  visit(instruction: Instruction, frequency: number): void {
    const { args } = instruction
    this.#frequency = frequency
    const implicit = implicitMethods[instruction.op]
    if (implicit) this.#addImplicit(args[0].type, implicit)
    else if (instruction.op === 'call') this.#addCall(args[0], args.slice(2))
    else if (instruction.op === 'callWithArray' || instruction.op === 'closureFrom') this.#addCall(args[0], undefined)
    else if (instruction.op === 'closure') this.#add([instruction.data])
    else if (instruction.op === 'native') this.#addNative(instruction.data, args.slice(1))
    else if (instruction.op === 'property') this.#addProperty(args[0].type, args[1], 'get')
    else if (instruction.op === 'propertyIsset') this.#addProperty(args[0].type, args[1], 'isset')
    else if (instruction.op === 'write' && instruction.data.steps.length > 0) {
      const { type } = args[WriteArgument.Root]
      if (instruction.data.root === 'local') this.#addImplicit(type, ['offsetSet'])
      else if (instruction.data.root === 'object') this.#addProperty(type, args[WriteArgument.FirstStep], 'set')
    }
  }
}

/** What a graph calls through uniform entries. */
export function describeCalls(world: World, targets: CallTargets, graph: Graph): CallNode {
  const frequencies = estimateFrequencies(graph)
  const finder = new EdgeFinder(world, targets, graph.procedure)
  let work = 0
  forEachInstruction(graph, (instruction, { id }) => {
    work += frequencies[id]
    if (frequencies[id] > 0) finder.visit(instruction, frequencies[id])
  })
  return { size: graph.instructionCount, intensity: work / graph.instructionCount, edges: finder.edges }
}

/** `graphOf` gives a function's graph with its local types. */
export function buildCallGraph(
  world: World,
  targets: CallTargets,
  roots: readonly Procedure[],
  graphOf: (procedure: Procedure) => Graph,
): CallGraph {
  const nodes = new Map<Procedure, CallNode>()
  const reached = new Set(roots)
  const followed = new Set<Targets>()
  for (const procedure of reached) {
    const graph = graphOf(procedure)
    const node = describeCalls(world, targets, graph)
    nodes.set(procedure, node)
    if (!isBuiltin(procedure)) targets.noteClosures(graph)
    for (const edge of node.edges) {
      if (followed.has(edge.targets)) continue
      followed.add(edge.targets)
      for (const target of edge.targets) if (target.body && !isNative(target)) reached.add(target)
    }
  }
  return nodes
}
