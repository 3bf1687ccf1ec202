// Records what a branch has learnt about a value, by giving the code that it dominates an alias with a narrower type.

import { findDominators, orderBlocks, splitEdge } from '../ir/graph.ts'
import { type Block, type Instruction, isFloating, newInstruction, type PayloadOf, terminatorOf } from '../ir/ir.ts'
import type { Analysis } from '../types/resolve.ts'
import { classNamedBy } from '../types/transfer.ts'
import { ARRAY, FALSE, INT, instanceOf, MIXED, may, NULL, OBJECT, REF, TRUE, typeOf, UNDEF } from '../types/type.ts'

type Fact = { readonly value: Instruction; readonly other?: Instruction } & PayloadOf<'refine'>

const ANY = MIXED | UNDEF | REF

function factsOf(analysis: Analysis, condition: Instruction, holds: boolean): Fact[] {
  const [value, other] = condition.args
  const only = (tags: number): Fact[] => (may(value.type, ~tags) ? [{ value, bound: typeOf(tags & ANY) }] : [])
  switch (condition.op) {
    case 'not':
      return factsOf(analysis, value, !holds)
    case 'isType':
      return only(holds ? condition.data : ~condition.data)
    case 'toBool':
      return only(holds ? ~(NULL | FALSE) : ~(TRUE | OBJECT))
    case 'instanceOfNamed':
    case 'instanceOfClass':
      return holds ? [{ value, bound: instanceOf(classNamedBy(analysis, other)) }] : []
    case 'identical': {
      const narrowed = (one: Instruction, to: Instruction): Fact => ({
        value: one,
        bound: to.type.tags === INT ? to.type : typeOf(to.type.tags),
      })
      return holds && !may(other.type, ARRAY) ? [narrowed(value, other)] : []
    }
    case 'less':
    case 'lessOrEqual': {
      const strict = (condition.op === 'less') === holds
      const [low, high] = holds ? [value, other] : [other, value]
      if (!may(low.type, INT) || !may(high.type, INT)) return []
      return [
        { value: low, other: high, bound: typeOf(ANY), relation: strict ? 'lt' : 'le' },
        { value: high, other: low, bound: typeOf(ANY), relation: strict ? 'gt' : 'ge' },
      ]
    }
    default:
      return []
  }
}

function placeRefinements(analysis: Analysis): Map<Block, Instruction[]> {
  const placed = new Map<Block, Instruction[]>()
  for (const block of [...analysis.graph.blocks]) {
    const branch = terminatorOf(block)
    if (branch.op !== 'branch' || branch.data) continue
    block.instructions[block.instructions.length - 1] = { ...branch, data: 'refined' }
    block.successors.forEach((successor, position) => {
      const facts = factsOf(analysis, branch.args[0], position === 0).filter(({ value }) => !isFloating(value))
      if (facts.length === 0) return
      const target =
        successor.predecessors.length === 1 && successor.phis.length === 0 ? successor : splitEdge(block, successor)
      const aliases = facts.map(({ value, other, bound, relation }) => {
        const alias = newInstruction('refine', other ? [value, other] : [value], { bound, relation })
        alias.block = target
        alias.type = value.type
        return alias
      })
      placed.set(target, aliases)
    })
  }
  return placed
}

export function refineBranches(analysis: Analysis): void {
  const { graph } = analysis
  const placed = placeRefinements(analysis)
  if (placed.size === 0) return
  orderBlocks(graph)
  const dominators = findDominators(graph)
  const children = graph.blocks.map((): Block[] => [])
  for (const block of graph.blocks.slice(1)) children[dominators[block.id]].push(block)

  const current = new Map<Instruction, Instruction>()
  const latest = (value: Instruction): Instruction => current.get(value) ?? value
  const work: (Block | [Instruction, Instruction])[] = [graph.blocks[0]]
  for (let item = work.pop(); item; item = work.pop()) {
    if (Array.isArray(item)) {
      current.set(...item)
      continue
    }
    const aliases = placed.get(item) ?? []
    const originals = aliases.map(({ args }) => args[0])
    for (const alias of aliases) alias.args = alias.args.map(latest)
    originals.forEach((original, index) => {
      work.push([original, latest(original)])
      current.set(original, aliases[index])
    })
    for (const instruction of item.instructions)
      if (instruction.op !== 'writeResult') instruction.args = instruction.args.map(latest)
    item.instructions.unshift(...aliases)
    for (const { phis, predecessors } of item.successors) {
      const position = phis.length > 0 ? predecessors.indexOf(item) : -1
      for (const phi of phis) phi.args[position] = latest(phi.args[position])
    }
    work.push(...children[item.id])
  }
}
