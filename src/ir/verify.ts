// Checks the invariants of a graph. Tests run it after every pass.

import { findDominators } from './graph.ts'
import { type Block, type Graph, type Instruction, isFloating, terminatorOf } from './ir.ts'
import { printGraph } from './print.ts'

export const isVerifying: boolean = !!process.env.PHP_NATIVE_VERIFY

const successorCounts: Partial<Record<Instruction['op'], number>> = {
  jump: 1,
  branch: 2,
  catch: 2,
  return: 0,
  unwind: 0,
  unreachable: 0,
}

function findFault(graph: Graph): string | undefined {
  const dominators = findDominators(graph)
  const positions = new Map<Instruction, number>()
  for (const { phis, instructions } of graph.blocks) {
    for (const phi of phis) positions.set(phi, -1)
    instructions.forEach((instruction, position) => void positions.set(instruction, position))
  }
  const isAvailable = (value: Instruction, block: Block, position: number): boolean => {
    if (isFloating(value)) return true
    if (!positions.has(value)) return false
    if (value.block === block) return positions.get(value)! < position
    let id = block.id
    while (id > value.block!.id) id = dominators[id]
    return id === value.block!.id
  }
  for (const block of graph.blocks) {
    const { id, phis, instructions, predecessors, successors } = block
    if (successorCounts[terminatorOf(block).op] !== new Set(successors).size) return `b${id} has the wrong successors`
    if (successors.some((successor) => !successor.predecessors.includes(block)))
      return `an edge from b${id} is one-sided`
    if (predecessors.some((predecessor) => !predecessor.successors.includes(block)))
      return `an edge to b${id} is one-sided`
    for (const { args } of phis) {
      const sound =
        args.length === predecessors.length &&
        args.every((value, index) => isAvailable(value, predecessors[index], Infinity))
      if (!sound) return `a phi of b${id} has an input that is not available`
    }
    for (const [position, { op, args, block: home }] of instructions.entries()) {
      if (home !== block) return `${op} in b${id} thinks that it is elsewhere`
      if (op in successorCounts && position < instructions.length - 1) return `${op} does not end b${id}`
      if (!args.every((value) => isAvailable(value, block, position)))
        return `${op} in b${id} uses a value that is not available`
    }
  }
  return undefined
}

export function verifyGraph(graph: Graph, after: string): void {
  const fault = findFault(graph)
  if (fault) throw new Error(`After "${after}", ${fault}:\n${printGraph(graph)}`)
}
