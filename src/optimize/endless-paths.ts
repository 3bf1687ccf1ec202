// A value is released after its last use, and a variable's last use is the `keep` where its function returns. Pruning
// a branch can cut code off from that place: `while ($running)` loses its exit, and a certain error all that follows.
// What the lost code would have used is then kept at the branch, so that a lock is not released before the loop.

import { findLiveIn } from '../analysis/liveness.ts'
import { type Block, type Graph, isFloating, newInstruction, terminatorOf } from '../ir/ir.ts'
import { mayHoldIdentity } from '../ir/type.ts'

function reachedFrom(starts: readonly Block[], neighboursOf: (block: Block) => readonly Block[]): Set<Block> {
  const reached = new Set(starts)
  for (const block of reached) for (const neighbour of neighboursOf(block)) reached.add(neighbour)
  return reached
}

const returns = (block: Block): boolean => terminatorOf(block).op === 'return'

/** Whether an ordered graph has a loop from which it cannot return. */
export function hasEndlessLoop({ blocks }: Graph): boolean {
  const returning = reachedFrom(blocks.filter(returns), ({ predecessors }) => predecessors)
  return blocks.some((block) => !returning.has(block) && block.successors.some(({ id }) => id <= block.id))
}

/** `remaining` has the successors that each block of an ordered graph is about to be left with, by id. */
export function keepOnEndlessPaths(graph: Graph, remaining: readonly (readonly Block[])[]): void {
  const isCut = (block: Block): boolean => terminatorOf(block).op === 'branch' && remaining[block.id].length < 2
  if (!graph.blocks.some(isCut)) return
  const reached = [...reachedFrom([graph.blocks[0]], ({ id }) => remaining[id])]
  const returning = reachedFrom(reached.filter(returns), (block) =>
    block.predecessors.filter(({ id }) => remaining[id].includes(block)),
  )
  const stranded = reached.filter((block) => isCut(block) && !returning.has(block))
  if (stranded.length === 0) return
  const liveIn = findLiveIn(graph, (value) => (isFloating(value) ? undefined : value))
  for (const block of stranded) {
    const values = block.successors
      .filter((successor) => !remaining[block.id].includes(successor))
      .flatMap(({ id, phis, predecessors }) => [
        ...liveIn[id],
        ...phis.map(({ args }) => args[predecessors.indexOf(block)]),
      ])
      .filter((value) => !isFloating(value) && mayHoldIdentity(value.type))
    if (values.length === 0) continue
    const keep = newInstruction('keep', [...new Set(values)], undefined, terminatorOf(block).site)
    keep.block = block
    block.instructions.splice(-1, 0, keep)
  }
}
