// Finds objects that are only filled and read by the function that makes them, which therefore need not be made.

import { writtenProperty } from '../analysis/containers.ts'
import { isQuietlyInstantiable } from '../analysis/effects.ts'
import { hierarchyOf } from '../analysis/hierarchy.ts'
import { type Analysis, resolveProperty } from '../analysis/resolve.ts'
import { accepts } from '../ir/declared.ts'
import { findUsers, forEachInstruction } from '../ir/graph.ts'
import { constant, Fetch, fetchOf, type Instruction, nullValue, unalias, WriteArgument } from '../ir/ir.ts'
import { MIXED, only } from '../ir/type.ts'
import { Modifier } from '../syntax/ast.ts'

/** With the value that each stands for. */
type Replacements = [Instruction, Instruction][]

/** Every write must be in the block that makes the object, so that all other blocks see one state. */
function replacementsFor({ world }: Analysis, object: Instruction, users: Instruction[][]): Replacements | undefined {
  const usesOf = (value: Instruction): Instruction[] =>
    users[value.id].flatMap((user) =>
      user.op === 'refine' && user.args[0] === value ? [user, ...usesOf(user)] : [user],
    )
  const slots = hierarchyOf(world)
    .defaultsOf(object.type.class!)!
    .map((value) => (value === undefined ? undefined : constant(value)))

  const standIn = (use: Instruction): Instruction | undefined => {
    const mentions = use.args.filter((value) => unalias(value) === object)
    if (mentions.length > 1) return undefined
    if (use.op === 'refine') return unalias(use) === object ? nullValue : undefined
    if (use.op === 'property' && mentions[0] === use.args[0] && fetchOf(use) === Fetch.Read) {
      const property = resolveProperty(world, object.type, use.args[1], use.args[2])
      return property && slots[property.slot]
    }
    if (use.op !== 'write' || use.block !== object.block || users[use.id].length > 0) return undefined
    const operand = use.args[WriteArgument.Operand]
    const isAssigned = use.data.action === 'assign' && use.data.steps.length === 1
    const property =
      isAssigned && mentions[0] === use.args[WriteArgument.Root] ? writtenProperty(world, use) : undefined
    if (!property?.writable || !only(operand.type, MIXED) || !accepts(property.type, operand.type)) return undefined
    if (property.info.modifiers & Modifier.Readonly && slots[property.slot]) return undefined
    slots[property.slot] = operand
    return nullValue
  }

  const replacements: Replacements = [[object, nullValue]]
  for (const use of usesOf(object).sort((left, right) => left.id - right.id)) {
    const value = standIn(use)
    if (!value) return undefined
    replacements.push([use, value])
  }
  return replacements
}

export function findLocalObjects(analysis: Analysis): Map<Instruction, Instruction> {
  const { world, graph, instanceFor } = analysis
  const candidates: Instruction[] = []
  if (instanceFor && !world.assume.lifetimes) {
    forEachInstruction(graph, (made) => {
      if (made.op === 'new' && made.type.class && isQuietlyInstantiable(world, made.args[0].type)) candidates.push(made)
    })
  }
  const users = candidates.length > 0 ? findUsers(graph) : []
  return new Map(candidates.flatMap((object) => replacementsFor(analysis, object, users) ?? []))
}
