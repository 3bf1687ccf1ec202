// Hands what is already known down the dominator tree. What a branch has learnt about a value becomes an alias with a
// narrower type, and an instruction that repeats an earlier one gives way to it. Together they remove a guard that an
// enclosing guard implies or contradicts.

import { mayOverload } from '../analysis/overloads.ts'
import type { Analysis } from '../analysis/resolve.ts'
import { classNamedBy } from '../analysis/transfer.ts'
import { findDominators, handlerOf, orderBlocks, renumber, resolve, splitEdge } from '../ir/graph.ts'
import { type Block, type Instruction, isFloating, newInstruction, type PayloadOf, terminatorOf } from '../ir/ir.ts'
import { ARRAY, FALSE, INT, instanceOf, MIXED, may, NULL, OBJECT, REF, TRUE, typeOf, UNDEF } from '../ir/type.ts'
import { valueKey } from './value-numbering.ts'

type Fact = { readonly value: Instruction; readonly other?: Instruction } & PayloadOf<'refine'>

const ANY = MIXED | UNDEF | REF

function factsOf(analysis: Analysis, condition: Instruction, holds: boolean): Fact[] {
  const [value, other] = condition.args
  const only = (tags: number): Fact[] => (may(value.type, ~tags) ? [{ value, bound: typeOf(tags & ANY) }] : [])
  switch (condition.op) {
    case 'not':
      return [...factsOf(analysis, value, !holds), ...only(holds ? FALSE : TRUE)]
    case 'isType':
      return only(holds ? condition.data : ~condition.data)
    case 'toBool':
      if (holds) return only(~(NULL | FALSE))
      return only(mayOverload(analysis.world, value.type, 'casts') ? ~TRUE : ~(TRUE | OBJECT))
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
      const facts: Fact[] = [
        ...factsOf(analysis, branch.args[0], position === 0),
        { value: branch.args[0], bound: typeOf(position === 0 ? TRUE : FALSE) },
      ].filter(({ value }) => !isFloating(value))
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
  orderBlocks(graph)
  renumber(graph)
  const dominators = findDominators(graph)
  const children = graph.blocks.map((): Block[] => [])
  for (const block of graph.blocks.slice(1)) children[dominators[block.id]].push(block)

  const aliasOf = new Map<Instruction, Instruction>()
  const computed = new Map<string, Instruction>()
  const latest = (value: Instruction): Instruction => aliasOf.get(resolve(value)) ?? resolve(value)
  // A function undoes what a block added, once the blocks that it dominates are done.
  const work: (Block | (() => unknown))[] = [graph.blocks[0]]
  const visit = (instruction: Instruction): void => {
    if (instruction.op !== 'writeResult') instruction.args = instruction.args.map(latest)
    const key = valueKey(analysis, instruction)
    if (key === undefined) return
    instruction.replacement = computed.get(key) ?? null
    // One that throws to a handler has no value there.
    if (instruction.replacement || handlerOf(instruction)) return
    computed.set(key, instruction)
    work.push(() => computed.delete(key))
  }
  for (let item = work.pop(); item; item = work.pop()) {
    if (typeof item === 'function') {
      item()
      continue
    }
    const aliases = placed.get(item) ?? []
    const originals = aliases.map(({ args }) => resolve(args[0]))
    for (const alias of aliases) alias.args = alias.args.map(latest)
    originals.forEach((original, index) => {
      const outer = latest(original)
      work.push(() => aliasOf.set(original, outer))
      aliasOf.set(original, aliases[index])
    })
    item.instructions.forEach(visit)
    for (const instruction of item.instructions) if (instruction.replacement) instruction.block = null
    item.instructions = [...aliases, ...item.instructions.filter(({ replacement }) => !replacement)]
    for (const { phis, predecessors } of item.successors) {
      const position = phis.length > 0 ? predecessors.indexOf(item) : -1
      for (const phi of phis) phi.args[position] = latest(phi.args[position])
    }
    work.push(...children[item.id])
  }
}
