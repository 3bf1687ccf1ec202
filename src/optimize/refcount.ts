// Inserts the reference counts, and the checks for exceptions.
//
// An owned value holds one count from its definition to its last use on each path. A use that consumes it takes that
// count if it is the last, and a new one otherwise. So an array that is written at its last use is written in place.

import { mayThrow } from '../analysis/effects.ts'
import { findLiveBefore, findLiveIn } from '../analysis/liveness.ts'
import { consumes, findOwnership, type Ownership } from '../analysis/ownership.ts'
import type { Analysis } from '../analysis/resolve.ts'
import { forEachInstruction, orderBlocks, renumber, splitEdge } from '../ir/graph.ts'
import {
  type Block,
  type Graph,
  type Instruction,
  type InstructionOf,
  newInstruction,
  type Site,
  terminatorOf,
  unalias,
} from '../ir/ir.ts'
import type { Op } from '../ir/operations.ts'
import { isGenerator } from '../ir/procedure.ts'
import { COUNTED, may, mayHoldIdentity, REF, STRING } from '../ir/type.ts'
import { isVerifying } from '../ir/verify.ts'
import { verifyCounts } from './verify-counts.ts'
import { verifyTypes } from './verify-types.ts'

/** A version owns its arguments from the start, even those that it never looks at. */
function hoistParameters({ graph, version }: Analysis): void {
  if (!version) return
  const found = new Map<number, Instruction>()
  for (const block of graph.blocks) {
    block.instructions = block.instructions.filter((instruction) => {
      if (instruction.op !== 'parameter' && instruction.op !== 'rest') return true
      found.set(instruction.data, instruction)
      return false
    })
  }
  const [entry] = graph.blocks
  const parameters = version.parameterTypes.slice(1).map((type, index) => {
    const parameter = found.get(index) ?? newInstruction('parameter', [], index)
    parameter.type = type
    parameter.block = entry
    return parameter
  })
  entry.instructions.unshift(...parameters)
}

function prepare(analysis: Analysis): void {
  const { graph } = analysis
  hoistParameters(analysis)
  forEachInstruction(graph, (instruction) => {
    if (instruction.op === 'refine') instruction.args = [instruction.args[0]]
  })
  for (const block of graph.blocks) {
    if (block.predecessors.length < 2 && block.phis.length === 0) continue
    block.predecessors.forEach((predecessor, position) => {
      if (predecessor.successors.length > 1) splitEdge(predecessor, block, position)
    })
  }
  orderBlocks(graph)
  renumber(graph)
}

const byId = (left: Instruction, right: Instruction): number => left.id - right.id

/** Strings that are likely to be extended again. */
const accumulators: ReadonlySet<Instruction['op']> = new Set(['phi', 'parameter', 'toText', 'concat', 'append'])

class Counter {
  readonly #analysis: Analysis
  readonly #ownership: Ownership
  readonly #liveIn: Instruction[][]

  constructor(analysis: Analysis, ownership: Ownership) {
    this.#analysis = analysis
    this.#ownership = ownership
    this.#liveIn = findLiveIn(analysis.graph, ownership.ownerOf)
  }

  /** The counts around one use of `args`. `live` is updated from after it to before it. */
  #use(
    args: readonly Instruction[],
    isConsumed: (index: number) => boolean,
    live: Set<Instruction>,
  ): [Instruction[], Instruction[]] {
    const { ownerOf } = this.#ownership
    const retained: Instruction[] = []
    const dying: Instruction[] = []
    for (const value of args) {
      const owner = ownerOf(value)
      if (!owner || live.has(owner)) continue
      live.add(owner)
      dying.push(owner)
    }
    const lent = dying.length > 0 ? args.map((value, index) => !isConsumed(index) && ownerOf(value)) : []
    args.forEach((value, index) => {
      if (!isConsumed(index) || !may(value.type, COUNTED)) return
      const last = dying.indexOf(unalias(value))
      if (last >= 0 && !lent.includes(dying[last])) dying.splice(last, 1)
      else retained.push(value)
    })
    return [
      retained.map((value) => newInstruction('retain', [value])),
      dying.map((value) => newInstruction('release', [value])),
    ]
  }

  /** What is live at the end of a block, having put the counts of its edges in place. */
  #leave(block: Block, reversed: Instruction[]): Set<Instruction> {
    const { successors } = block
    const terminator = terminatorOf(block)
    const live = new Set(successors.flatMap(({ id }) => this.#liveIn[id]))
    if (successors.length === 1) {
      const [{ phis, predecessors }] = successors
      const position = phis.length > 0 ? predecessors.indexOf(block) : 0
      const [before, after] = this.#use(
        phis.map(({ args }) => args[position]),
        (index) => consumes(phis[index], 0),
        live,
      )
      reversed.push(...after.reverse(), ...before)
    } else if (successors.length === 2) {
      const results = terminator.op === 'catch' ? [terminator.data, block.instructions.at(-2)!] : []
      for (const value of results) if (this.#ownership.isOwned(value)) live.add(value)
      successors.forEach((successor, position) => {
        const staying = new Set(this.#liveIn[successor.id])
        const op = terminator.op === 'catch' && position === 1 ? 'discard' : 'release'
        const dying = [...live].filter((value) => !staying.has(value)).sort(byId)
        successor.instructions.unshift(...dying.map((value) => newInstruction(op, [value])))
      })
    } else if (terminator.op === 'return') {
      const [before, after] = this.#use(terminator.args, () => true, live)
      reversed.push(...after, ...before)
    }
    return live
  }

  /** The operation that does the same with a first operand that it may consume, if this is that operand's last use. */
  #consumingForm(instruction: Instruction, live: Set<Instruction>): Op | undefined {
    if (instruction.op !== 'concat' && instruction.op !== 'deref') return undefined
    const { isOwned } = this.#ownership
    const [first] = instruction.args
    if (!first || !isOwned(unalias(first)) || live.has(unalias(first))) return undefined
    if (instruction.op === 'deref') return isOwned(instruction) && first.type.tags !== REF ? 'unwrap' : undefined
    return first.type.tags === STRING && accumulators.has(unalias(first).op) ? 'append' : undefined
  }

  count(block: Block, own: readonly Instruction[]): Instruction[] {
    const terminator = own[own.length - 1]
    const reversed = [terminator]
    const live = this.#leave(block, reversed)
    for (let position = own.length - 2; position >= 0; position--) {
      const projection = own[position].op === 'writeResult' ? own[position--] : undefined
      const instruction = own[position]
      const results = [instruction, ...(projection ? [projection] : [])].filter(this.#ownership.isOwned)
      for (const value of results) if (!live.has(value)) reversed.push(newInstruction('release', [value]))
      const caught = terminator.op === 'catch' && terminator.data === instruction
      // As arguments, they stay live even where only their aliases are used afterwards.
      if (instruction.op === 'suspend') instruction.args = instruction.data.owned = [...live].sort(byId)
      if (!caught && mayThrow(this.#analysis, instruction)) {
        reversed.push(newInstruction('check', [...new Set([...live, ...results])].sort(byId), { guarded: instruction }))
      }
      for (const value of results) live.delete(value)
      ;(instruction as { op: Op }).op = this.#consumingForm(instruction, live) ?? instruction.op
      const [before, after] = this.#use(instruction.args, (index) => consumes(instruction, index), live)
      if (instruction.op !== 'abandon') reversed.push(...after.reverse())
      if (projection) reversed.push(projection)
      reversed.push(instruction, ...before)
    }
    for (const phi of block.phis)
      if (this.#ownership.isOwned(phi) && !live.has(phi)) reversed.push(newInstruction('release', [phi]))
    reversed.reverse()
    if (this.#analysis.world.actual.destructors) placeReleases(reversed)
    return reversed
  }
}

/** A destructor is called from the place of whatever came before the release, and not from inside a builtin. */
function placeReleases(instructions: readonly Instruction[]): void {
  const placeOf = ({ op, site }: Instruction): Site | null =>
    site && (op === 'native' || op === 'verifyArgument') ? (site.parent ?? site) : site
  let site = instructions.map(placeOf).find(Boolean) ?? null
  for (const instruction of instructions) {
    if (instruction.op === 'release' && mayHoldIdentity(instruction.args[0].type)) instruction.site = site
    else site = placeOf(instruction) ?? site
  }
}

/** Tells each suspension which values are needed after it. */
function findSuspendedValues(graph: Graph): void {
  for (const [instruction, others] of findLiveBefore(graph, ({ op }) => op === 'suspend')) {
    ;(instruction as { data: InstructionOf<'suspend'>['data'] }).data = { owned: [], others }
  }
}

export function insertRefcounts(analysis: Analysis): Ownership {
  const { graph } = analysis
  prepare(analysis)
  if (isVerifying) verifyTypes(analysis)
  const ownership = findOwnership(analysis)
  if (isGenerator(graph.procedure)) findSuspendedValues(graph)
  const counter = new Counter(analysis, ownership)
  // Last to first: a block that a branch leads to comes later, and is finished before counts are put at its start.
  for (const block of graph.blocks.toReversed()) block.instructions = counter.count(block, block.instructions)
  if (isVerifying) verifyCounts(graph, ownership)
  return ownership
}
