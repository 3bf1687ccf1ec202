// Plans a second, optimistic copy of a function that loops.
//
// That copy has the types that hold if no guard fails (types/guards.ts), so its ints stay ints and its loops call no
// slow path that would rejoin them. A guard that fails hands the live values to the general copy, which repeats the
// instruction and finishes the call. Both copies come from one graph, so they count references alike.

import { forEachInstruction, hasLoop } from '../ir/graph.ts'
import type { Graph, Instruction } from '../ir/ir.ts'
import { type Guard, guardFor } from '../types/guards.ts'
import { applyTyping, type Typing, typingOf } from '../types/hints.ts'
import { inferTypes } from '../types/infer.ts'
import type { Analysis } from '../types/resolve.ts'
import { transfer } from '../types/transfer.ts'
import { COUNTED, may } from '../types/type.ts'

export interface Speculation {
  readonly types: Typing
  readonly guards: ReadonlyMap<Instruction, Guard>
}

/** Larger functions would cost the C compiler more than they gain. */
const mostInstructions = 1500
const mostGuards = 200
/** Loops must have one guard that unboxes a value for at most this many of their instructions. */
const instructionsPerGain = 30

/** Whether some loop gains enough. The blocks of a loop lie between its header and its last edge back. */
function isWorthwhile({ blocks }: Graph, gains: (instruction: Instruction) => boolean): boolean {
  return blocks.some((latch) =>
    latch.successors.some((header) => {
      const body = blocks.slice(header.id, latch.id + 1).flatMap(({ instructions }) => instructions)
      return header.id <= latch.id && body.filter(gains).length * instructionsPerGain >= body.length
    }),
  )
}

export function planSpeculation(analysis: Analysis, hints: Typing): Speculation | undefined {
  const { graph } = analysis
  if (!hasLoop(graph) || graph.instructionCount > mostInstructions) return undefined
  const general = typingOf(analysis)
  inferTypes(
    analysis,
    (instruction) => guardFor(analysis, instruction, hints)?.narrowed.type ?? transfer(analysis, instruction),
  )
  const guards = new Map<Instruction, Guard>()
  forEachInstruction(graph, (instruction) => {
    const guard = instruction.args.every(({ type }) => type.tags !== 0) && guardFor(analysis, instruction, hints)
    if (guard) guards.set(instruction, guard)
  })
  const types = typingOf(analysis)
  const gains = (instruction: Instruction): boolean =>
    guards.has(instruction) &&
    !may(instruction.type, COUNTED) &&
    instruction.type.tags !== general.get(instruction)!.tags
  const worthwhile = guards.size <= mostGuards && isWorthwhile(graph, gains)
  applyTyping(general)
  return worthwhile ? { types, guards } : undefined
}

/** Values are found by their ids, so a guard's stand-ins must follow when the graph is numbered again. */
export function renumberGuards({ guards }: Speculation): void {
  for (const [original, { narrowed }] of guards) {
    narrowed.id = original.id
    narrowed.args.forEach((value, index) => {
      value.id = original.args[index].id
    })
  }
}
