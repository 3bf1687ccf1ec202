// Gives each register one place for its whole life: a machine register, or a word of the frame.
//
// Registers joined by moves are merged, and the most used then choose first among the machine registers that are free
// throughout their ranges. One that stays in a caller-saved register across a call is saved and restored around that
// call, which costs next to nothing when the call is cold. No edge needs a move, so blocks can be emitted as they are.

import { type Convention, type MachineRegister, type Place, placeArguments, placeResult, slotAt } from './convention.ts'
import { weightOf } from './flow.ts'
import type { Operand, Register } from './lir.ts'
import { analyzeLiveness, type Lifetime } from './liveness.ts'
import type { Code } from './simplify.ts'

export interface Allocation {
  /** By register; absent for one that is never read. */
  readonly places: readonly (Place | undefined)[]
  readonly calleeSaved: readonly MachineRegister[]
  /** Outgoing arguments and spilled registers take this much at the bottom of the frame. */
  readonly bytes: number
  isDead(block: number, step: number): boolean
  /** The caller-saved registers that hold a value just after a step, each with the place to keep it during a call. */
  liveAfter(block: number, step: number): [MachineRegister, Place][]
}

/** A lifetime, or several merged, in need of a place. */
interface Candidate extends Lifetime {
  mergedInto?: Candidate
  place?: Place
  /** It saves a move if it has this register, or the same one as its partner. */
  hint?: MachineRegister
  partner?: Candidate
  priority: number
  callWeight: number
}

/** Longer lists of ranges are not merged, which bounds the time that one move can take. */
const MAX_MERGED_RANGES = 400
/** A push and a pop, less a little because later candidates use the register for free. */
const FIRST_CALLEE_SAVE_COST = 1.5
const SHARED_SLOTS = 32

function representative(candidate: Candidate): Candidate {
  while (candidate.mergedInto) candidate = candidate.mergedInto
  return candidate
}

/** Both lists as one, or nothing if they overlap. */
function joinRanges(left: readonly number[], right: readonly number[]): number[] | undefined {
  const joined: number[] = []
  for (let inLeft = 0, inRight = 0; inLeft < left.length || inRight < right.length; ) {
    const takesLeft = inRight === right.length || (inLeft < left.length && left[inLeft] > right[inRight])
    const last = takesLeft ? left[inLeft++] : right[inRight++]
    const first = takesLeft ? left[inLeft++] : right[inRight++]
    const above = joined.length > 0 ? joined[joined.length - 1] : Number.MAX_SAFE_INTEGER
    if (last >= above) return undefined
    if (last + 1 === above) joined[joined.length - 1] = first
    else joined.push(last, first)
  }
  return joined
}

function merge(kept: Candidate, other: Candidate): void {
  if (kept === other || kept.class !== other.class || kept.unbounded || other.unbounded) return
  const ranges = kept.ranges.length + other.ranges.length <= MAX_MERGED_RANGES && joinRanges(kept.ranges, other.ranges)
  if (!ranges) return
  kept.ranges = ranges
  kept.weight += other.weight
  kept.hint ??= other.hint
  kept.partner ??= other.partner
  other.mergedInto = kept
}

/** For each point, a mask of the places that are taken. */
class Occupancy {
  readonly masks: Int32Array

  constructor(points: number) {
    this.masks = new Int32Array(points)
  }

  takenDuring(ranges: readonly number[]): number {
    let taken = 0
    for (let index = 0; index < ranges.length; index += 2) {
      for (let point = ranges[index]; point >= ranges[index + 1]; point--) taken |= this.masks[point]
    }
    return taken
  }

  take(ranges: readonly number[], place: number): void {
    for (let index = 0; index < ranges.length; index += 2) {
      for (let point = ranges[index]; point >= ranges[index + 1]; point--) this.masks[point] |= 1 << place
    }
  }
}

class Allocator {
  private readonly code: Code
  private readonly convention: Convention
  private readonly firstSteps: Int32Array
  private readonly deadSteps: Uint8Array
  private readonly candidates: (Candidate | undefined)[]
  /** By step, the weight of all calls before it. */
  private readonly callWeightBefore: Float64Array
  private readonly occupancy: Record<Register['class'] | 'slot', Occupancy>
  private readonly calleeSaved: MachineRegister[] = []
  private readonly sharedSlots: Place[] = []
  private readonly saveSlots = new Map<MachineRegister, Place>()
  private bytes = 0

  constructor(code: Code, convention: Convention) {
    const { lifetimes, firstSteps, deadSteps } = analyzeLiveness(code)
    const stepCount = firstSteps[code.blocks.length]
    this.code = code
    this.convention = convention
    this.firstSteps = firstSteps
    this.deadSteps = deadSteps
    this.candidates = lifetimes.map(
      (lifetime) =>
        lifetime && {
          class: lifetime.class,
          ranges: lifetime.ranges,
          weight: lifetime.weight,
          unbounded: lifetime.unbounded,
          mergedInto: undefined,
          place: undefined,
          hint: undefined,
          partner: undefined,
          priority: 0,
          callWeight: 0,
        },
    )
    this.callWeightBefore = new Float64Array(stepCount + 1)
    const points = 2 * stepCount
    this.occupancy = { word: new Occupancy(points), double: new Occupancy(points), slot: new Occupancy(points) }
  }

  run(): Allocation {
    for (const { to, from } of this.survey().sort((left, right) => right.weight - left.weight)) {
      merge(representative(to), representative(from))
    }
    const queue = this.candidates.filter((candidate) => candidate && !candidate.mergedInto) as Candidate[]
    for (const candidate of queue) this.measure(candidate)
    for (const candidate of queue.sort((left, right) => right.priority - left.priority)) this.assign(candidate)
    return {
      places: this.candidates.map((candidate) => candidate && representative(candidate).place),
      calleeSaved: this.calleeSaved,
      bytes: this.bytes,
      isDead: (block, step) => this.deadSteps[this.firstSteps[block] + step] === 1,
      liveAfter: (block, step) => this.liveAfter(2 * (this.firstSteps[block] + step) + 1),
    }
  }

  private candidateOf(operand: Operand): Candidate | undefined {
    return operand.kind === 'register' ? this.candidates[operand.id] : undefined
  }

  /** Notes the calls and the hints, and returns the moves. */
  private survey(): { to: Candidate; from: Candidate; weight: number }[] {
    const { convention } = this
    const moves = []
    const hint = (operand: Operand, place: Place): void => {
      const candidate = this.candidateOf(operand)
      if (candidate && place.kind === 'machine' && place.class === candidate.class) candidate.hint ??= place
    }
    placeArguments(convention, this.code.params, 0, hint)
    let callWeight = 0
    let number = 1
    for (const block of this.code.blocks) {
      const weight = weightOf(block)
      for (const step of block.steps) {
        if (step.op === 'call') {
          callWeight += weight
          this.bytes = Math.max(this.bytes, placeArguments(convention, step.args, 0, hint))
          if (step.to) placeResult(convention, step.to, hint)
        } else if (step.op === 'move' || 'left' in step) {
          const to = this.candidateOf(step.to)
          const from = this.candidateOf(step.op === 'move' ? step.from : step.left)
          if (to && from) {
            to.partner ??= from
            from.partner ??= to
            if (step.op === 'move') moves.push({ to, from, weight })
          }
        }
        this.callWeightBefore[++number] = callWeight
      }
      this.callWeightBefore[++number] = callWeight
    }
    return moves
  }

  private measure(candidate: Candidate): void {
    const { ranges } = candidate
    let length = 1
    for (let index = 0; index < ranges.length; index += 2) {
      length += ranges[index] - ranges[index + 1] + 1
      const firstCrossed = (ranges[index + 1] + 1) >> 1
      const afterLastCrossed = (ranges[index] + 1) >> 1
      candidate.callWeight += this.callWeightBefore[afterLastCrossed] - this.callWeightBefore[firstCrossed]
    }
    candidate.priority = candidate.weight / Math.sqrt(length)
  }

  private assign(candidate: Candidate): void {
    const register = candidate.unbounded ? undefined : this.chooseRegister(candidate)
    if (register) this.occupancy[candidate.class].take(candidate.ranges, register.index)
    candidate.place = register ?? this.chooseSlot(candidate)
  }

  private chooseRegister(candidate: Candidate): MachineRegister | undefined {
    const { callerSaved, calleeSaved } = this.convention[candidate.class]
    const taken = this.occupancy[candidate.class].takenDuring(candidate.ranges)
    const partnerPlace = candidate.partner && representative(candidate.partner).place
    const preference = (register: MachineRegister): number =>
      register === candidate.hint ? 0.02 : register === partnerPlace ? 0.01 : 0
    let best: MachineRegister | undefined
    let bestCost = candidate.weight
    let bestIsCallerSaved = false
    for (const register of callerSaved) {
      const cost = 2 * candidate.callWeight - preference(register)
      if (taken & (1 << register.index) || cost >= bestCost) continue
      best = register
      bestCost = cost
      bestIsCallerSaved = true
    }
    for (const register of calleeSaved) {
      if (taken & (1 << register.index)) continue
      const cost = (this.calleeSaved.includes(register) ? 0.005 : FIRST_CALLEE_SAVE_COST) - preference(register)
      if (cost >= bestCost) continue
      best = register
      bestCost = cost
      bestIsCallerSaved = false
    }
    if (!best) return undefined
    if (!bestIsCallerSaved) {
      if (!this.calleeSaved.includes(best)) this.calleeSaved.push(best)
    } else if (candidate.callWeight > 0 && !this.saveSlots.has(best)) this.saveSlots.set(best, this.newSlot())
    return best
  }

  private chooseSlot({ ranges, unbounded }: Candidate): Place {
    const taken = unbounded ? -1 : this.occupancy.slot.takenDuring(ranges)
    if (taken === -1) return this.newSlot()
    const lowestFree = SHARED_SLOTS - 1 - Math.clz32(~taken & (taken + 1))
    this.occupancy.slot.take(ranges, lowestFree)
    return (this.sharedSlots[lowestFree] ??= this.newSlot())
  }

  private newSlot(): Place {
    return slotAt((this.bytes += 8) - 8)
  }

  private liveAfter(point: number): [MachineRegister, Place][] {
    const live = []
    for (const entry of this.saveSlots) {
      if (this.occupancy[entry[0].class].masks[point] & (1 << entry[0].index)) live.push(entry)
    }
    return live
  }
}

export const allocate = (code: Code, convention: Convention): Allocation => new Allocator(code, convention).run()
