// Removes each `keep` at which nothing can be freed, since something else holds its values for longer.
//
// A `keep` that may free an object may run a destructor, which takes a frame and a check for an exception. Most only
// mark the end of a variable that was a parameter, or that was read out of a container.

import { effectsOf } from '../analysis/effects.ts'
import { findOwnership, findReleasePoints, type Ownership } from '../analysis/ownership.ts'
import type { Analysis } from '../analysis/resolve.ts'
import { forEachInstruction, renumber } from '../ir/graph.ts'
import { type Block, type Instruction, nullValue, unalias } from '../ir/ir.ts'
import { Effect } from '../ir/operations.ts'
import { mayHoldIdentity } from '../ir/type.ts'
import { Editor } from './editor.ts'
import { hasEndlessLoop } from './endless-paths.ts'

function keepsIn({ graph }: Analysis): Instruction[] {
  const keeps: Instruction[] = []
  forEachInstruction(graph, (instruction) => instruction.op === 'keep' && keeps.push(instruction))
  return keeps
}

const originOf = (value: Instruction): Instruction => (value.op === 'own' ? originOf(value.args[0]) : unalias(value))
const isParameter = (value: Instruction): boolean => unalias(value).op === 'parameter' || unalias(value).op === 'rest'

/** A variable that only some paths set reaches the function's end as a phi, which would take a count on each of them. */
function isBorrowedPhi(analysis: Analysis, value: Instruction, keep: Instruction, { isOwned }: Ownership): boolean {
  if (value.op !== 'phi' || value.block !== keep.block) return false
  const { instructions } = keep.block!
  const isQuiet = (earlier: Instruction): boolean => effectsOf(analysis, earlier) === Effect.None
  return (
    value.args.every((input) => !isOwned(unalias(input))) &&
    instructions.slice(0, instructions.indexOf(keep)).every(isQuiet)
  )
}

/** Leaves out of each `keep` what a new object has taken, if the block goes on to keep or return that object. */
function dropStoredValues(analysis: Analysis, { instructions }: Block): void {
  const holders = new Map<Instruction, Instruction>()
  const isKeptFrom = (position: number, object: Instruction): boolean =>
    instructions
      .slice(position)
      .some(({ op, args }) => (op === 'keep' || op === 'return') && args.some((value) => originOf(value) === object))
  instructions.forEach((instruction, position) => {
    if (instruction.op === 'initialize') holders.set(originOf(instruction.args[1]), originOf(instruction.args[0]))
    else if (instruction.op === 'keep' && holders.size > 0) {
      const isHeld = (value: Instruction): boolean =>
        holders.has(originOf(value)) && isKeptFrom(position, holders.get(originOf(value))!)
      instruction.args = instruction.args.filter((value) => !isHeld(value))
    }
    if (holders.size > 0 && effectsOf(analysis, instruction) & Effect.Writes) holders.clear()
  })
}

export function elideKeeps(analysis: Analysis): void {
  const { graph, version, world } = analysis
  for (const block of graph.blocks) dropStoredValues(analysis, block)
  const keeps = world.assume.destructors ? keepsIn(analysis) : []
  // In a loop that never ends, a `keep` is itself the later use.
  if (keeps.length === 0 || hasEndlessLoop(graph)) return
  renumber(graph)
  const ownership = findOwnership(analysis)
  const releases = findReleasePoints(graph, ownership)
  const isFreedAt = (keep: Instruction, value: Instruction): boolean => {
    const owner = ownership.ownerOf(value)
    // With a handler, the value may die on the way there or on the way on.
    const onEdge = releases.get(keep.block!.instructions.at(-1)!)
    return (
      !!owner &&
      !isBorrowedPhi(analysis, value, keep, ownership) &&
      [releases.get(keep), onEdge].some((dying) => dying?.includes(owner))
    )
  }
  // PHP frees the parameters before the other variables. For that, a version must take them from its caller.
  const ordersParameters = keeps.some(
    (keep) => keep.args.some(isParameter) && keep.args.some((value) => isFreedAt(keep, value)),
  )
  if (version && ordersParameters) {
    version.consumes = version.parameterTypes.map(
      (type, index) => version.consumes[index] || (index > 0 && mayHoldIdentity(type)),
    )
    return
  }
  const needless = new Set(keeps.filter((keep) => !keep.args.some((value) => isFreedAt(keep, value))))
  new Editor(analysis, (_, instruction) => (needless.has(instruction) ? nullValue : undefined)).run()
}
