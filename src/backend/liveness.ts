// Where each register holds a value that is still needed.
//
// Steps and terminators are numbered in output order from 1; step 0 writes the parameters. Step n reads at point 2n
// and writes at point 2n + 1, so a result can take the place of an operand that ends there.

import { type FlowBlock, weightOf } from './flow.ts'
import type { Operand, Register, Terminator } from './lir.ts'
import { forEachPart, forEachRead, forEachWrite, type Step } from './operands.ts'
import type { Code } from './simplify.ts'

export interface Lifetime {
  readonly class: Register['class']
  /** Pairs of a last and a first point, both included, in descending order. */
  ranges: number[]
  /** Of the steps that read and write it. */
  weight: number
  /** It spans too many blocks to be followed, so `ranges` is incomplete and it needs memory of its own. */
  unbounded: boolean
}

export interface Liveness {
  /** By register; absent for one that is never read. */
  readonly lifetimes: (Lifetime | undefined)[]
  /** By block, the number of its first step; one more entry ends the last block. */
  readonly firstSteps: Int32Array
  /** By step: it is a move or a comparison whose result is overwritten or forgotten before any read. */
  readonly deadSteps: Uint8Array
}

// Together these keep the time linear in the size of the routine.
const BLOCK_VISITS_PER_ROUTINE = 2_000_000
const MIN_BLOCK_VISITS_PER_REGISTER = 200

const stepAt = (block: FlowBlock, index: number): Step | Terminator =>
  index < block.steps.length ? block.steps[index] : block.terminator

/** By block, the registers that are live at its end. */
function findLiveOut(code: Code, lifetimes: Liveness['lifetimes']): number[][] {
  const { blocks, constants, registerCount } = code
  const readFirstIn = new Array<number[] | undefined>(registerCount).fill(undefined)
  const writtenIn = new Array<number[] | undefined>(registerCount).fill(undefined)
  const lastSeenIn = new Int32Array(registerCount).fill(-1)
  const lastWrittenIn = new Int32Array(registerCount).fill(-1)
  let current = 0
  let crossingCount = 0
  const read = (operand: Operand): void => {
    if (operand.kind !== 'register' || constants[operand.id]) return
    const { id } = operand
    lifetimes[id] ??= { class: operand.class, ranges: [], weight: 0, unbounded: false }
    if (lastSeenIn[id] === current) return
    lastSeenIn[id] = current
    if (readFirstIn[id]) readFirstIn[id].push(current)
    else {
      readFirstIn[id] = [current]
      crossingCount++
    }
  }
  const write = ({ id }: Register): void => {
    if (lastWrittenIn[id] === current) return
    lastSeenIn[id] = lastWrittenIn[id] = current
    if (writtenIn[id]) writtenIn[id].push(current)
    else writtenIn[id] = [current]
  }
  for (const param of code.params) forEachPart(param, write)
  for (const block of blocks) {
    current = block.index
    for (let index = 0; index <= block.steps.length; index++) {
      forEachRead(stepAt(block, index), read)
      forEachWrite(stepAt(block, index), write)
    }
  }

  const liveOut = blocks.map((): number[] => [])
  const writes = new Int32Array(blocks.length).fill(-1)
  const reached = new Int32Array(blocks.length).fill(-1)
  const found = new Int32Array(blocks.length)
  const limit = Math.max(MIN_BLOCK_VISITS_PER_REGISTER, BLOCK_VISITS_PER_ROUTINE / crossingCount)
  for (let id = 0; id < registerCount; id++) {
    const pending = readFirstIn[id]
    if (!pending) continue
    for (const index of writtenIn[id] ?? []) writes[index] = id
    let count = 0
    while (pending.length > 0 && count <= limit) {
      for (const { index } of blocks[pending.pop()!].predecessors) {
        if (reached[index] === id) continue
        reached[index] = id
        found[count++] = index
        if (writes[index] !== id) pending.push(index)
      }
    }
    if (count > limit) lifetimes[id]!.unbounded = true
    else while (count > 0) liveOut[found[--count]].push(id)
  }
  return liveOut
}

export function analyzeLiveness(code: Code): Liveness {
  const { blocks, registerCount } = code
  const lifetimes = new Array<Lifetime | undefined>(registerCount).fill(undefined)
  const liveOut = findLiveOut(code, lifetimes)
  const firstSteps = new Int32Array(blocks.length + 1)
  firstSteps[0] = 1
  for (const { index, steps } of blocks) firstSteps[index + 1] = firstSteps[index] + steps.length + 1

  const deadSteps = new Uint8Array(firstSteps[blocks.length])

  // Going backwards, a range opens as far back as the block's start, and a write then cuts it short.
  const liveIn = new Int32Array(registerCount).fill(-1)
  let current = 0
  let blockStart = 0
  let point = 0
  let weight = 0
  const open = (id: number, ranges: number[]): void => {
    liveIn[id] = current
    if (ranges.length > 0 && ranges[ranges.length - 1] === point + 1) ranges[ranges.length - 1] = blockStart
    else ranges.push(point, blockStart)
  }
  const read = (operand: Operand): void => {
    const lifetime = operand.kind === 'register' && lifetimes[operand.id]
    if (!lifetime) return
    lifetime.weight += weight
    if (liveIn[operand.id] !== current) open(operand.id, lifetime.ranges)
  }
  const write = ({ id }: Register): void => {
    const lifetime = lifetimes[id]
    if (!lifetime) return
    lifetime.weight += weight
    if (liveIn[id] === current) lifetime.ranges[lifetime.ranges.length - 1] = point
    else lifetime.ranges.push(point, point)
    liveIn[id] = -1
  }
  for (current = blocks.length - 1; current >= 0; current--) {
    const block = blocks[current]
    blockStart = 2 * firstSteps[current]
    weight = weightOf(block)
    point = 2 * firstSteps[current + 1] - 1
    for (const id of liveOut[current]) open(id, lifetimes[id]!.ranges)
    for (let index = block.steps.length; index >= 0; index--) {
      const step = stepAt(block, index)
      if (
        (step.op === 'move' || step.op === 'compare') &&
        liveIn[step.to.id] !== current &&
        !lifetimes[step.to.id]?.unbounded
      ) {
        deadSteps[point >> 1] = 1
        point -= 2
        continue
      }
      forEachWrite(step, write)
      point--
      forEachRead(step, read)
      point--
    }
  }
  current = 0
  for (const param of code.params) forEachPart(param, write)
  return { lifetimes, firstSteps, deadSteps }
}
