// Which values are still needed at a place in a graph.

import { forEachInstruction } from '../ir/graph.ts'
import type { Block, Graph, Instruction } from '../ir/ir.ts'

/** For each block, the values that are live once its phis have run, and that are defined before it. */
export function findLiveIn(graph: Graph, tracked: (value: Instruction) => Instruction | undefined): Instruction[][] {
  const usedIn = new Map<Instruction, Block[]>()
  forEachInstruction(graph, ({ op, args }, home) => {
    for (let index = 0; index < args.length; index++) {
      const value = tracked(args[index])
      const place = op === 'phi' ? home.predecessors[index] : home
      if (!value || value.block === place) continue
      const places = usedIn.get(value)
      if (places) places.push(place)
      else usedIn.set(value, [place])
    }
  })
  const liveIn = graph.blocks.map((): Instruction[] => [])
  for (const [value, work] of usedIn) {
    for (let block = work.pop(); block; block = work.pop()) {
      const live = liveIn[block.id]
      if (block === value.block || live[live.length - 1] === value) continue
      live.push(value)
      work.push(...block.predecessors)
    }
  }
  return liveIn
}

/** The values that are live just before each of the chosen instructions. */
export function findLiveBefore(
  graph: Graph,
  isChosen: (instruction: Instruction) => boolean,
): Map<Instruction, Instruction[]> {
  const liveIn = findLiveIn(graph, (value) => (value.id >= 0 ? value : undefined))
  const found = new Map<Instruction, Instruction[]>()
  for (const block of graph.blocks) {
    if (!block.instructions.some(isChosen)) continue
    const live = new Set<Instruction>()
    for (const { id, phis, predecessors } of block.successors) {
      for (const value of [...liveIn[id], ...phis.map(({ args }) => args[predecessors.indexOf(block)])]) live.add(value)
    }
    for (const instruction of block.instructions.toReversed()) {
      live.delete(instruction)
      for (const value of instruction.args) live.add(value)
      if (isChosen(instruction))
        found.set(
          instruction,
          [...live].filter(({ id }) => id >= 0),
        )
    }
  }
  return found
}
