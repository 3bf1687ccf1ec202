// Removes the edges that cannot be taken, and puts what is left in its simplest shape.

import { canTake } from '../analysis/infer.ts'
import type { Analysis } from '../analysis/resolve.ts'
import {
  addEdge,
  append,
  applyReplacements,
  keepOnlySuccessor,
  moveSuccessors,
  orderBlocks,
  removePredecessor,
  removeTrivialPhis,
} from '../ir/graph.ts'
import { type Block, constant, terminatorOf, textOfValue } from '../ir/ir.ts'
import { constantOf, isConstant } from '../ir/type.ts'
import { keepOnEndlessPaths } from './endless-paths.ts'

export function pruneBranches(analysis: Analysis): void {
  const { graph, world } = analysis
  const remaining = graph.blocks.map((block) =>
    block.successors.length < 2
      ? block.successors
      : block.successors.filter((_, index) => canTake(analysis, block, index)),
  )
  if (world.assume.lifetimes) keepOnEndlessPaths(graph, remaining)
  for (const block of graph.blocks) {
    for (const phi of block.phis) if (isConstant(phi.type)) phi.replacement = constant(constantOf(phi.type))
    const live = remaining[block.id]
    if (live.length < block.successors.length) keepOnlySuccessor(block, live[0])
  }
  orderBlocks(graph)
  removeTrivialPhis(graph)
}

const isEmpty = (block: Block): boolean =>
  block.phis.length === 0 && block.instructions.length === 1 && terminatorOf(block).op === 'jump'

/** The edge by which control from `from` arrives, once a block that only jumps is skipped. */
const arrival = (from: Block, to: Block): [Block, Block] => (isEmpty(to) ? [to, to.successors[0]] : [from, to])

function haveSameInputs({ phis, predecessors }: Block, one: Block, other: Block): boolean {
  const [left, right] = [predecessors.indexOf(one), predecessors.indexOf(other)]
  return phis.every(({ args }) => args[left] === args[right])
}

function foldEmptyBranch(block: Block): void {
  const [[yesFrom, yes], [noFrom, no]] = block.successors.map((successor) => arrival(block, successor))
  if (yes === no && haveSameInputs(yes, yesFrom, noFrom)) keepOnlySuccessor(block, block.successors[0])
}

/** What a block that only prints constants does; such blocks are common, and where they stand does not matter. */
function printedBy({ phis, instructions }: Block): string | undefined {
  const texts = instructions.slice(0, -1).map(({ op, args }) => (op === 'echo' ? textOfValue(args[0]) : undefined))
  return phis.length > 0 || texts.includes(undefined) ? undefined : JSON.stringify(texts)
}

/** Of the blocks that do the same and then jump here with the same values, all but one become a jump to that one. */
function mergeIdenticalPredecessors(block: Block): void {
  const first = new Map<string, Block>()
  for (const from of [...block.predecessors]) {
    const printed = from.successors.length === 1 && from.instructions.length > 1 ? printedBy(from) : undefined
    // Nothing may jump to the entry.
    if (printed === undefined || from.predecessors.length === 0) continue
    const twin = first.get(printed)
    if (!twin) first.set(printed, from)
    else if (haveSameInputs(block, twin, from)) {
      removePredecessor(block, from)
      from.instructions = from.instructions.slice(-1)
      from.successors = []
      addEdge(from, twin)
    }
  }
}

/** An exception leaves the function by itself, so a handler that only passes it on is needless. */
function dropEmptyHandler(block: Block): void {
  const [normal, handler] = block.successors
  if (handler.instructions[0].op === 'unwind') keepOnlySuccessor(block, normal)
}

/** Tells whether a branch went. */
export function normalizeControlFlow({ graph }: Analysis): boolean {
  let folded = false
  for (const block of graph.blocks) if (block.predecessors.length > 1) mergeIdenticalPredecessors(block)
  for (const block of graph.blocks) {
    const terminator = terminatorOf(block)
    if (terminator.op === 'catch') dropEmptyHandler(block)
    if (terminator.op !== 'branch') continue
    while (terminator.args[0].op === 'not') {
      terminator.args = [terminator.args[0].args[0]]
      block.successors.reverse()
    }
    foldEmptyBranch(block)
    folded ||= block.successors.length === 1
  }
  orderBlocks(graph)
  for (const block of graph.blocks) {
    while (
      block.successors.length === 1 &&
      block.successors[0].predecessors.length === 1 &&
      block.successors[0] !== block
    ) {
      const [next] = block.successors
      block.instructions.pop()
      for (const phi of next.phis) phi.replacement = phi.args[0]
      for (const instruction of next.instructions) append(block, instruction)
      moveSuccessors(next, block)
    }
  }
  orderBlocks(graph)
  applyReplacements(graph)
  return folded
}
