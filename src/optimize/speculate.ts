// Plans a second, optimistic copy of a function that loops or recurses.
//
// That copy has the types that hold if no guard fails (analysis/guards.ts), so its ints stay ints and its loops call no
// slow path that would rejoin them. A guard that fails hands the live values to the general copy, which repeats the
// instruction and finishes the call. Both copies come from one graph, so they count references alike.

import { type Guard, guardFor } from '../analysis/guards.ts'
import { applyTyping, type Typing, typingOf } from '../analysis/hints.ts'
import { inferTypes } from '../analysis/infer.ts'
import type { Analysis } from '../analysis/resolve.ts'
import { transfer } from '../analysis/transfer.ts'
import { forEachInstruction } from '../ir/graph.ts'
import type { Instruction } from '../ir/ir.ts'
import { COUNTED, may } from '../ir/type.ts'
import { speculation } from '../thresholds.ts'

export interface Speculation {
  readonly types: Typing
  readonly guards: ReadonlyMap<Instruction, Guard>
}

/** What runs repeatedly: the blocks from each loop's header to an edge back, and all of a function that recurses. */
function repeatedCode({ graph: { blocks }, version }: Analysis): Instruction[][] {
  const loops = blocks.flatMap((latch) =>
    latch.successors.filter(({ id }) => id <= latch.id).map(({ id }) => blocks.slice(id, latch.id + 1)),
  )
  return [...loops, ...(version?.recursive ? [blocks] : [])].map((body) =>
    body.flatMap(({ instructions }) => instructions),
  )
}

export function planSpeculation(analysis: Analysis, hints: Typing): Speculation | undefined {
  const { graph } = analysis
  const repeated = graph.instructionCount > speculation.largestFunction ? [] : repeatedCode(analysis)
  if (repeated.length === 0) return undefined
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
  const gains = (instruction: Instruction): boolean => {
    const { args, type } = guards.get(instruction)?.narrowed ?? {}
    const learnsClass = args?.some(
      (value, index) =>
        value.type.class && !general.get(instruction.args[index])?.class && value !== instruction.args[index],
    )
    return !!type && (learnsClass || (!may(type, COUNTED) && type.tags !== general.get(instruction)!.tags))
  }
  const worthwhile =
    guards.size <= speculation.mostGuards &&
    repeated.some((body) => body.filter(gains).length * speculation.instructionsPerGain >= body.length)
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
