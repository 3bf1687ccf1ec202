// Follows each new object for as long as only the function that makes it can see it.
//
// Until then a store to a property can neither fail nor free anything. An object that is never seen need not be made.

import { writtenProperty } from '../analysis/containers.ts'
import { isQuietlyInstantiable } from '../analysis/effects.ts'
import { hierarchyOf } from '../analysis/hierarchy.ts'
import { type Analysis, resolveProperty } from '../analysis/resolve.ts'
import { accepts } from '../ir/declared.ts'
import { findUsers, forEachInstruction, isLoopHeader } from '../ir/graph.ts'
import {
  constant,
  Fetch,
  fetchOf,
  type Graph,
  type Instruction,
  type InstructionOf,
  nullValue,
  type PayloadOf,
  textOfValue,
  unalias,
  WriteArgument,
} from '../ir/ir.ts'
import { MIXED, only } from '../ir/type.ts'

export interface FreshObjects {
  /** The instructions that go with an object that is not made, each with the value that it stands for. */
  readonly dissolved: Map<Instruction, Instruction>
  /** The writes that are the first to their slots. */
  readonly firstWrites: Map<Instruction, PayloadOf<'initialize'>>
}

/** In the order of the graph, with those of its aliases. */
function usesOf(value: Instruction, users: Instruction[][]): Instruction[] {
  const find = (used: Instruction): Instruction[] =>
    users[used.id].flatMap((user) => (user.op === 'refine' && user.args[0] === used ? [user, ...find(user)] : [user]))
  return find(value).sort((left, right) => left.id - right.id)
}

const isUsedOnlyAs = (use: Instruction, index: number, object: Instruction): boolean =>
  use.args.every((value, position) => (unalias(value) === object) === (position === index))

function slotAssignedBy({ world }: Analysis, write: InstructionOf<'write'>): number | undefined {
  const { type } = write.args[WriteArgument.Operand]
  const isAssignment = write.data.action === 'assign' && write.data.steps.length === 1
  const property = isAssignment ? writtenProperty(world, write) : undefined
  return property?.writable && only(type, MIXED) && accepts(property.type, type) ? property.slot : undefined
}

const inertOps: ReadonlySet<Instruction['op']> = new Set(['context', 'parameter', 'refine', 'keep', 'return'])

/** Whether a constructor does nothing but store its arguments, which runs no other code if its object is new. */
export function onlyInitializes(analysis: Analysis, { blocks }: Graph): boolean {
  const stores = blocks[0].instructions.filter(({ op }) => !inertOps.has(op))
  const slots = stores.map((store) =>
    store.op === 'write' && unalias(store.args[WriteArgument.Root]).op === 'context'
      ? slotAssignedBy(analysis, store)
      : undefined,
  )
  return blocks.length === 1 && !slots.includes(undefined) && new Set(slots).size === slots.length
}

function findFirstWrites(
  analysis: Analysis,
  object: Instruction,
  uses: readonly Instruction[],
  found: FreshObjects,
): void {
  const defaults = hierarchyOf(analysis.world).defaultsOf(object.type.class!)!
  const written = new Set<number>()
  for (const use of uses) {
    if (use.op === 'refine' || use.op === 'keep' || use.op === 'findConstructor') continue
    if (use.op === 'initialize' && isUsedOnlyAs(use, 0, object)) {
      written.add(use.data.slot)
      continue
    }
    if (use.op !== 'write' || !isUsedOnlyAs(use, WriteArgument.Root, object)) return
    const slot = slotAssignedBy(analysis, use)
    const mayRepeat = analysis.graph.blocks.slice(object.block!.id + 1, use.block!.id + 1).some(isLoopHeader)
    if (slot === undefined || written.has(slot) || mayRepeat) return
    written.add(slot)
    found.firstWrites.set(use, { name: textOfValue(use.args[WriteArgument.FirstStep])!, slot, old: defaults[slot] })
  }
}

/** Every store must be in the block that makes the object, so that all other blocks see one state. */
function dissolve({ world }: Analysis, object: Instruction, uses: readonly Instruction[], found: FreshObjects): void {
  const slots = hierarchyOf(world)
    .defaultsOf(object.type.class!)!
    .map((value) => (value === undefined ? undefined : constant(value)))
  const standIn = (use: Instruction): Instruction | undefined => {
    if (!isUsedOnlyAs(use, 0, object)) return undefined
    if (use.op === 'refine') return nullValue
    if (use.op === 'property' && fetchOf(use) === Fetch.Read) {
      const property = resolveProperty(world, object.type, use.args[1], use.args[2])
      return property && slots[property.slot]
    }
    if (use.op !== 'initialize' || use.block !== object.block) return undefined
    slots[use.data.slot] = use.args[1]
    return nullValue
  }
  const standIns = uses.map(standIn)
  if (standIns.includes(undefined)) return
  found.dissolved.set(object, nullValue)
  uses.forEach((use, index) => void found.dissolved.set(use, standIns[index]!))
}

export function findFreshObjects(analysis: Analysis): FreshObjects {
  const { world, graph, versionFor } = analysis
  const found: FreshObjects = { dissolved: new Map(), firstWrites: new Map() }
  let users: Instruction[][] | undefined
  if (!versionFor) return found
  forEachInstruction(graph, (made) => {
    if (made.op !== 'new' || !made.type.class || !isQuietlyInstantiable(world, made.args[0].type)) return
    const uses = usesOf(made, (users ??= findUsers(graph)))
    findFirstWrites(analysis, made, uses, found)
    if (!world.assume.lifetimes) dissolve(analysis, made, uses, found)
  })
  return found
}
