// Gives every instruction its type, by optimistic propagation along the edges that can be taken.
//
// Types start empty and only grow, so a loop keeps the narrowest type that is consistent with itself. Constants are
// types, which makes this sparse conditional constant propagation as well.

import { intMax, intMin } from '../ir/constant.ts'
import { hasLoop, isLoopHeader, renumber } from '../ir/graph.ts'
import { type Block, type Instruction, terminatorOf } from '../ir/ir.ts'
import { FALSE, INT, may, never, sameType, TRUE, type Type, union } from '../ir/type.ts'
import { searches } from '../thresholds.ts'
import { mayThrow } from './effects.ts'
import type { Analysis } from './resolve.ts'
import { transfer } from './transfer.ts'

/** What these pass on is worth a guess even while some of their arguments have none. */
const storesGuesses: ReadonlySet<Instruction['op']> = new Set(['write', 'initialize', 'invoke', 'closure'])

/** A range that keeps growing jumps to the next of these, so that loops settle. */
const bounds = [2n ** 8n, 2n ** 32n, 2n ** 49n, intMax]

function widen(old: Type, type: Type): Type {
  if (!may(old, INT) || (old.min === type.min && old.max === type.max)) return type
  const max = type.max > old.max ? bounds.find((bound) => bound >= type.max)! : type.max
  const floor = type.min >= -1n ? (type.min >= 0n ? 0n : -1n) : -(bounds.find((bound) => -bound <= type.min) ?? -intMin)
  return { ...type, min: type.min < old.min ? (floor === -intMax ? intMin : floor) : type.min, max }
}

/** Whether control can pass from a reached block to its successor at that position. */
export function canTake(analysis: Analysis, block: Block, position: number): boolean {
  const terminator = terminatorOf(block)
  if (terminator.op === 'branch') return may(terminator.args[0].type, position === 0 ? TRUE : FALSE)
  return terminator.op !== 'catch' || position === 0 || (!!terminator.data.block && mayThrow(analysis, terminator.data))
}

export function inferTypes(
  analysis: Analysis,
  typeOf = (instruction: Instruction): Type => transfer(analysis, instruction),
  /** Takes every edge, and lets an instruction see arguments of which nothing is known. */
  guessing = false,
): void {
  const { graph } = analysis
  renumber(graph)
  const { blocks, instructionCount } = graph
  // An instruction is looked at again only if one of its arguments has changed since.
  const changedAt = new Int32Array(instructionCount)
  const seenAt = new Int32Array(instructionCount).fill(-1)
  /** A bit for each successor that can be taken. */
  const taken = new Uint8Array(blocks.length)
  const reached = new Uint8Array(blocks.length)
  let clock = 0
  reached[0] = 1
  for (const block of blocks) {
    for (const phi of block.phis) phi.type = never
    for (const instruction of block.instructions) instruction.type = never
  }

  const update = (instruction: Instruction, type: Type): void => {
    if (sameType(type, instruction.type)) return
    instruction.type = type
    changedAt[instruction.id] = ++clock
  }
  const isStale = ({ id, args, op }: Instruction): boolean =>
    seenAt[id] < 0 ||
    // These look through an argument at that argument's own.
    op === 'call' ||
    op === 'callWithArray' ||
    op === 'passingMode' ||
    op === 'writeResult' ||
    args.some((argument) => argument.op === 'lend' || (argument.id >= 0 && changedAt[argument.id] > seenAt[id]))

  /** Gives whether a phi has changed. */
  const merge = (block: Block): boolean => {
    const { predecessors } = block
    const isLoop = isLoopHeader(block)
    const before = clock
    for (const phi of block.phis) {
      let type = phi.type
      for (let index = 0; index < predecessors.length; index++) {
        const from = predecessors[index]
        if (taken[from.id] & (from.successors[0] === block ? 1 : 2)) type = union(type, phi.args[index].type)
      }
      update(phi, isLoop ? widen(phi.type, type) : type)
    }
    return clock !== before
  }

  const visit = (block: Block): void => {
    merge(block)
    for (const instruction of block.instructions) {
      if (!isStale(instruction)) continue
      seenAt[instruction.id] = clock
      if (
        instruction.args.some(({ type }) => type.tags === 0) &&
        instruction.op !== 'writeResult' &&
        !(guessing && storesGuesses.has(instruction.op))
      )
        continue
      update(instruction, union(instruction.type, typeOf(instruction)))
    }
    block.successors.forEach((successor, position) => {
      if (taken[block.id] & (1 << position) || !(guessing || canTake(analysis, block, position))) return
      taken[block.id] |= 1 << position
      reached[successor.id] = 1
      clock++
    })
  }

  // A short loop settles before what follows it. Otherwise a row of loops could take a sweep each.
  const nextAfter = (block: Block): number => {
    const header = block.successors.find(({ id }) => id <= block.id && block.id - id < searches.mostLoopBlocks)
    return header && merge(header) ? header.id : block.id + 1
  }

  const loops = hasLoop(graph)
  for (let before = -1; before !== clock; ) {
    before = clock
    for (let id = 0; id < blocks.length; id = reached[id] ? nextAfter(blocks[id]) : id + 1)
      if (reached[id]) visit(blocks[id])
    if (!loops) break
  }
}
