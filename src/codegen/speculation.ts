// Plans a second, optimistic copy of a function that loops.
//
// That copy has the types that hold if no guard fails (types/guards.ts), so its ints stay ints and its loops call no
// slow path that would rejoin them. A guard that fails hands the live values to the general copy, which repeats the
// instruction and finishes the call. Both copies come from one graph, so they count references alike.

import { forEachInstruction, hasLoop } from '../ir/graph.ts'
import type { Graph, Instruction } from '../ir/ir.ts'
import { guardedType } from '../types/guards.ts'
import { inferTypes } from '../types/infer.ts'
import type { Analysis } from '../types/resolve.ts'
import { transfer } from '../types/transfer.ts'
import { COUNTED, may, type Type } from '../types/type.ts'

export interface Speculation {
  readonly types: ReadonlyMap<Instruction, Type>
  readonly guards: ReadonlySet<Instruction>
}

/** Larger functions would cost the C compiler more than they gain. */
const mostInstructions = 1500
const mostGuards = 120
/** Loops must have one guard that unboxes a value for at most this many of their instructions. */
const instructionsPerGain = 30

function typesOf(graph: Graph): Map<Instruction, Type> {
  const types = new Map<Instruction, Type>()
  forEachInstruction(graph, (instruction) => void types.set(instruction, instruction.type))
  return types
}

export function applyTypes(types: ReadonlyMap<Instruction, Type>): void {
  for (const [instruction, type] of types) instruction.type = type
}

/** Whether some loop gains enough. The blocks of a loop lie between its header and its last edge back. */
function isWorthwhile({ blocks }: Graph, gains: (instruction: Instruction) => boolean): boolean {
  return blocks.some((latch) =>
    latch.successors.some((header) => {
      const body = blocks.slice(header.id, latch.id + 1).flatMap(({ instructions }) => instructions)
      return header.id <= latch.id && body.filter(gains).length * instructionsPerGain >= body.length
    }),
  )
}

export function planSpeculation(analysis: Analysis): Speculation | undefined {
  const { graph } = analysis
  if (!hasLoop(graph) || graph.instructionCount > mostInstructions) return undefined
  const general = typesOf(graph)
  const guards = new Set<Instruction>()
  inferTypes(analysis, (instruction) => {
    const type = transfer(analysis, instruction)
    const guarded = guardedType(analysis, instruction, type)
    if (guarded) guards.add(instruction)
    else guards.delete(instruction)
    return guarded ?? type
  })
  const types = typesOf(graph)
  const gains = (instruction: Instruction): boolean =>
    guards.has(instruction) &&
    !may(instruction.type, COUNTED) &&
    instruction.type.tags !== general.get(instruction)!.tags
  const worthwhile = guards.size <= mostGuards && isWorthwhile(graph, gains)
  applyTypes(general)
  return worthwhile ? { types, guards } : undefined
}
