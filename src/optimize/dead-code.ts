// Removes instructions that have no effect and whose results nothing needs.

import { effectsOf } from '../analysis/effects.ts'
import type { Analysis } from '../analysis/resolve.ts'
import { forEachInstruction, renumber } from '../ir/graph.ts'
import type { Instruction } from '../ir/ir.ts'

export function removeDeadCode(analysis: Analysis): void {
  const { graph } = analysis
  renumber(graph)
  const live = new Uint8Array(graph.instructionCount)
  const work: Instruction[] = []
  const mark = (instruction: Instruction): void => {
    if (instruction.id < 0 || live[instruction.id]) return
    live[instruction.id] = 1
    work.push(instruction)
  }
  forEachInstruction(graph, (instruction) => {
    if (effectsOf(analysis, instruction) !== 0) mark(instruction)
    if (instruction.op === 'catch') mark(instruction.data)
  })
  for (let next = work.pop(); next; next = work.pop()) next.args.forEach(mark)
  for (const block of graph.blocks) {
    block.phis = block.phis.filter(({ id }) => live[id])
    block.instructions = block.instructions.filter(({ id }) => live[id])
  }
  renumber(graph)
}
