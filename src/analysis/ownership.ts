// Decides which values hold a reference count of their own.
//
// A value read out of an array, object or reference can do without one if nothing that might free it happens before its
// last use. It is then borrowed, and each of its uses also keeps alive the value that it was read from.

import { findUsers } from '../ir/graph.ts'
import {
  type Block,
  type Graph,
  type Instruction,
  isFloating,
  terminatorOf,
  textOfValue,
  unalias,
  WriteArgument,
} from '../ir/ir.ts'
import { Effect, hasTrait, operations } from '../ir/operations.ts'
import { ARRAY, COUNTED, may, mayHoldIdentity, OBJECT, only, REF } from '../ir/type.ts'
import { append, remember } from '../program/collections.ts'
import { searches } from '../thresholds.ts'
import { destructorEffects, effectsOf } from './effects.ts'
import { hierarchyOf } from './hierarchy.ts'
import { findLiveIn, type LivenessTest, livenessTest } from './liveness.ts'
import type { Analysis } from './resolve.ts'

export interface Ownership {
  isOwned(value: Instruction): boolean
  /** The owned value that must be alive for this one to be usable, if there is one. */
  ownerOf(value: Instruction): Instruction | undefined
}

export function consumes(instruction: Instruction, index: number): boolean {
  switch (instruction.op) {
    case 'phi':
      return may(instruction.type, COUNTED)
    case 'call':
      return index >= 2
    case 'closure':
      return index >= 3
    case 'invoke':
      return instruction.data.consumes[index]
    case 'write': {
      const { root, action } = instruction.data
      return index === WriteArgument.Root
        ? root === 'local'
        : index === WriteArgument.Operand && (action === 'assign' || action === 'bind')
    }
    default: {
      const consumed = operations[instruction.op].consumes
      return consumed === 'all' || consumed.includes(index)
    }
  }
}

const lastsToReturn: ReadonlySet<Instruction['op']> = new Set(['context', 'parameter', 'capture', 'load', 'address'])

function isPlainRead({ world }: Analysis, { op, args }: Instruction): boolean {
  switch (op) {
    case 'deref':
    case 'variable':
    case 'slotValue':
      return true
    case 'element':
      return !may(args[0].type, OBJECT) || !world.assume.arrayAccess
    case 'iteratorValue':
    case 'iteratorKey':
      return only(args[0].type, ARRAY)
    case 'property':
      return !hierarchyOf(world).intercepts(args[0].type, textOfValue(args[1]))
    default:
      return false
  }
}

/** When an instruction may free or change what a borrowed value points to. */
const Disturbance = { None: 0, After: 1, During: 2 } as const

function assignOwnership(
  analysis: Analysis,
  all: readonly Instruction[],
  disturbs: Uint8Array,
  isLive: () => LivenessTest,
): Ownership {
  const { graph, version, world } = analysis
  const users = findUsers(graph)
  const count = graph.instructionCount
  const owned = new Uint8Array(count)
  /** Takes its place among the uses of its first argument. */
  const dependent = new Uint8Array(count)

  /** Calls `visit` for each use of the value and of what depends on it; stops at the first true. */
  const someUse = (value: Instruction, visit: (user: Instruction, index: number) => boolean): boolean =>
    users[value.id].some(
      (user) =>
        user.args.some((argument, index) => argument === value && visit(user, index)) ||
        (dependent[user.id] === 1 && user.args[0] === value && someUse(user, visit)),
    )
  /** The instructions that take the value's count. A jump stands for the phi that it leads to. */
  const consumersOf = (value: Instruction): Instruction[] =>
    users[value.id].flatMap((user) => {
      if (user.op === 'refine' || user.op === 'defined') return consumersOf(user)
      const uses = user.args.flatMap((argument, index) => (argument === value && consumes(user, index) ? index : []))
      return uses.map((index) => (user.op === 'phi' ? terminatorOf(user.block!.predecessors[index]) : user))
    })
  const consumers = new Map<Instruction, Set<number>>()

  const isDisturbed = (value: Instruction, disturbanceAt = (id: number): number => disturbs[id]): boolean => {
    const searched = new Set<Block>()
    const isDisturbedBefore = (block: Block, end: number): boolean => {
      const first = block.instructions[0].id
      for (let id = end - 1; id >= first && id !== value.id; id--) if (disturbanceAt(id)) return true
      if (block === value.block) return false
      return block.predecessors.some((predecessor) => isDisturbedThrough(predecessor))
    }
    const isDisturbedThrough = (block: Block): boolean => {
      if (searched.has(block)) return false
      searched.add(block)
      return searched.size > searches.mostBlocks || isDisturbedBefore(block, block.instructions.at(-1)!.id + 1)
    }
    return someUse(value, (user, index) => {
      if (user.op === 'phi') return isDisturbedThrough(user.block!.predecessors[index])
      return (
        (disturbanceAt(user.id) === Disturbance.During && !consumes(user, index)) ||
        isDisturbedBefore(user.block!, user.id)
      )
    })
  }

  /** An array that this function holds keeps its elements, whatever else happens, until the function gives it up. */
  const isStable = (read: Instruction): boolean => {
    const [{ type }, array] = [read.args[0], unalias(read.args[0])]
    if (read.op === 'property' || may(type, OBJECT | REF) || type.element === null) return false
    // Borrowing keeps the array alive, and with it the objects in its other elements.
    if (read.op === 'element' && world.assume.lifetimes && mayHoldIdentity(type.element)) return false
    if (isFloating(array)) return true
    const ends = remember(consumers, array, () => new Set(consumersOf(array).map(({ id }) => id)))
    return ends.size === 0 || !isDisturbed(read, (id) => (ends.has(id) ? Disturbance.During : Disturbance.None))
  }

  /** Borrowing would put off the release of the container, which frees its id and runs its destructor. */
  const outlivesContainer = (read: Instruction): boolean => {
    if (!world.assume.lifetimes || !mayHoldIdentity(read.args[0].type)) return false
    let root = unalias(read.args[0])
    while (isPlainRead(analysis, root)) root = unalias(root.args[0])
    if (isFloating(root) || lastsToReturn.has(root.op)) return false
    // A use that comes at once, before anything is made or called, cannot tell.
    return someUse(read, (user, index) =>
      user.op === 'phi'
        ? !isLive()(root, user.block!.predecessors[index], Infinity)
        : !(user.id === read.id + 1 && !effectsOf(analysis, user)) && !isLive()(root, user.block!, user.id),
    )
  }

  // Backwards, so that what depends on a value is settled before the value.
  for (const instruction of all.toReversed()) {
    const { id, op } = instruction
    if (op === 'refine' || op === 'defined' || hasTrait(op, 'view')) dependent[id] = 1
    else if (!may(instruction.type, COUNTED) || operations[op].borrowed) continue
    else if (instruction.op === 'parameter' || instruction.op === 'rest') {
      owned[id] = Number(
        version
          ? version.consumes[instruction.data + 1]
          : op === 'rest' || graph.writtenParameters.has(instruction.data),
      )
    } else if (
      isPlainRead(analysis, instruction) &&
      (isStable(instruction) || !isDisturbed(instruction)) &&
      !outlivesContainer(instruction)
    )
      dependent[id] = 1
    else owned[id] = 1
  }

  return {
    isOwned: ({ id }) => id >= 0 && id < count && owned[id] === 1,
    ownerOf(value) {
      while (value.id >= 0 && dependent[value.id]) value = value.args[0]
      return value.id >= 0 && owned[value.id] ? value : undefined
    },
  }
}

/** The instructions after which an owned value dies that may run a destructor. A branch stands for its edges. */
export function findReleasePoints(graph: Graph, { ownerOf, isOwned }: Ownership): Map<Instruction, Instruction[]> {
  const tracked = (value: Instruction): Instruction | undefined => {
    const owner = ownerOf(value)
    return owner && mayHoldIdentity(owner.type) ? owner : undefined
  }
  const liveIn = findLiveIn(graph, tracked)
  const points = new Map<Instruction, Instruction[]>()
  for (const block of graph.blocks) {
    const { instructions, successors } = block
    const last = terminatorOf(block)
    const live = new Set(successors.flatMap(({ id }) => liveIn[id]))
    const diesOnEdge = (value: Instruction): boolean => successors.some(({ id }) => !liveIn[id].includes(value))
    for (const value of live) if (successors.length > 1 && diesOnEdge(value)) append(points, last, value)
    for (const { phis, predecessors } of successors)
      for (const { args } of phis) live.add(tracked(args[predecessors.indexOf(block)]) ?? last)
    for (const instruction of instructions.toReversed()) {
      if (isOwned(instruction) && tracked(instruction) && !live.has(instruction))
        append(points, instruction, instruction)
      instruction.args.forEach((value, index) => {
        const owner = tracked(value)
        if (owner && !live.has(owner) && !(consumes(instruction, index) && owner === unalias(value)))
          append(points, instruction, owner)
        if (owner) live.add(owner)
      })
    }
  }
  return points
}

export function findOwnership(analysis: Analysis): Ownership {
  const { graph, tier } = analysis
  const all = graph.blocks.flatMap(({ phis, instructions }) => [...phis, ...instructions])
  const disturbs = Uint8Array.from(all, (instruction) =>
    instruction.op !== 'keep' && effectsOf(analysis, instruction) & Effect.Writes
      ? Disturbance.During
      : Disturbance.None,
  )
  let liveness: LivenessTest | undefined
  const assign = (): Ownership => assignOwnership(analysis, all, disturbs, () => (liveness ??= livenessTest(graph)))
  const noteRelease = ({ id, op }: Instruction): boolean => {
    if (disturbs[id]) return false
    disturbs[id] = op === 'keep' ? Disturbance.During : Disturbance.After
    return true
  }
  if (!(destructorEffects(analysis) & Effect.Writes)) return assign()
  // A destructor can change anything. Each value that must be owned for that is one more whose release can run one.
  for (let round = 0; tier !== 'cold' && round < searches.mostOwnershipRounds; round++) {
    const ownership = assign()
    if ([...findReleasePoints(graph, ownership).keys()].filter(noteRelease).length === 0) return ownership
  }
  const mayRelease = ({ op, args }: Instruction): boolean =>
    op !== 'refine' && args.some((value) => !isFloating(value) && mayHoldIdentity(value.type))
  all.filter(mayRelease).forEach(noteRelease)
  return assign()
}
