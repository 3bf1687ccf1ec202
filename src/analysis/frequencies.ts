// Estimates how often each block of a function runs in one call, from its loops and branches alone.

import { findColdBlocks, findDominators } from '../ir/graph.ts'
import { type Graph, terminatorOf } from '../ir/ir.ts'
import { estimates } from '../thresholds.ts'

/** For each block, by id, the number of natural loops that hold it. */
function findLoopDepths({ blocks }: Graph): Int32Array {
  const depths = new Int32Array(blocks.length)
  for (const header of blocks) {
    const body = new Set(header.predecessors.filter(({ id }) => id >= header.id))
    if (body.size === 0) continue
    body.add(header)
    for (const block of body)
      if (block !== header) for (const from of block.predecessors) if (from.id > header.id) body.add(from)
    for (const { id } of body) depths[id]++
  }
  return depths
}

/** By block id. The way to an exception counts as never taken. */
export function estimateFrequencies(graph: Graph): Float64Array {
  const { blocks } = graph
  const [depths, cold, dominators] = [findLoopDepths(graph), findColdBlocks(graph), findDominators(graph)]
  /** Of being reached in one trip of each loop around it. */
  const chances = new Float64Array(blocks.length)
  chances[0] = 1
  for (const block of blocks) {
    const { id, successors } = block
    chances[id] = cold[id] ? 0 : Math.min(chances[id], chances[dominators[id]])
    const likely = successors.filter((next) => !cold[next.id])
    // A loop is sure both to go on and to end.
    const splits =
      terminatorOf(block).op === 'branch' && likely.filter((next) => depths[next.id] >= depths[id]).length > 1
    for (const next of likely) if (next.id > id) chances[next.id] += splits ? chances[id] / 2 : chances[id]
  }
  return chances.map((chance, id) => chance * estimates.tripsPerLoop ** depths[id])
}
