// Which values are still needed at a place in a graph.

import { forEachInstruction } from '../ir/graph.ts'
import { type Block, type Graph, type Instruction, isFloating, unalias } from '../ir/ir.ts'
import { remember } from '../program/collections.ts'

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

/** Whether something uses a value, or an alias of it, at the instruction of a block that has that id, or later. */
export type LivenessTest = (value: Instruction, block: Block, id: number) => boolean

export function livenessTest(graph: Graph): LivenessTest {
  const liveIn = findLiveIn(graph, (value) => (isFloating(value) ? undefined : unalias(value)))
  const lastUses = new Map<Block, Map<Instruction, number>>()
  const findLastUses = (block: Block): Map<Instruction, number> => {
    const last = new Map<Instruction, number>()
    for (const { id, args } of block.instructions) for (const value of args) last.set(unalias(value), id)
    for (const { id, phis, predecessors } of block.successors) {
      const position = phis.length > 0 ? predecessors.indexOf(block) : 0
      for (const value of [...liveIn[id], ...phis.map(({ args }) => args[position])]) last.set(unalias(value), Infinity)
    }
    return last
  }
  return (value, block, id) => (remember(lastUses, block, () => findLastUses(block)).get(value) ?? -1) >= id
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
