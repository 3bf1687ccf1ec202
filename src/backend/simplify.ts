// The little that is optimised before registers are allocated: constants, unused results and division.

import type { FlowBlock } from './flow.ts'
import type { Operand, Register, Routine, WordOperator } from './lir.ts'
import { forEachPart, forEachRead, forEachWrite, type Step, signedWord } from './operands.ts'

export type Constant = Exclude<Operand, Register>

export interface Code {
  readonly params: Routine['params']
  readonly blocks: readonly FlowBlock[]
  readonly registerCount: number
  /** By register: what it stands for, if it only ever holds one constant. Such a register needs no place. */
  readonly constants: readonly (Constant | undefined)[]
  readonly readCounts: Int32Array
}

const word = (value: bigint): Operand => ({ kind: 'word', value })

/** Granlund and Montgomery's division by multiplication, rounding towards zero. */
function divideByConstant(
  step: Step & { to: Register; left: Operand },
  divisor: bigint,
  fresh: () => Register,
): Step[] {
  const steps: Step[] = []
  const emit = (op: WordOperator | 'mulHigh', left: Operand, right: Operand): Register => {
    const to = fresh()
    steps.push({ op, to, left, right })
    return to
  }
  const dividend = step.left
  const magnitude = divisor < 0n ? -divisor : divisor
  const shift = BigInt((magnitude - 1n).toString(2).length)
  const sign = emit('sar', dividend, word(63n))
  let result: Register
  if ((magnitude & (magnitude - 1n)) === 0n) {
    const mask = word(magnitude - 1n)
    const bias = emit('and', sign, mask)
    const biased = emit('add', dividend, bias)
    result = step.op === 'rem' ? emit('sub', emit('and', biased, mask), bias) : emit('sar', biased, word(shift))
  } else {
    const high = emit('mulHigh', word(signedWord((1n << (63n + shift)) / magnitude + 1n)), dividend)
    result = emit('sub', emit('sar', emit('add', high, dividend), word(shift - 1n)), sign)
    if (step.op === 'rem') result = emit('sub', dividend, emit('mul', result, word(magnitude)))
  }
  if (step.op === 'div' && divisor < 0n) result = emit('sub', word(0n), result)
  steps.push({ op: 'move', to: step.to, from: result })
  return steps
}

/** Reading a register before its only write gives anything, so the write need not come first. */
function findConstants(routine: Routine, blocks: readonly FlowBlock[]): (Constant | undefined)[] {
  const constants = new Array<Constant | undefined>(routine.registerCount).fill(undefined)
  const written = new Uint8Array(routine.registerCount)
  let value: Constant | undefined
  const write = ({ id }: Register): void => {
    constants[id] = written[id] ? undefined : value
    written[id] = 1
  }
  for (const param of routine.params) forEachPart(param, write)
  for (const block of blocks) {
    for (const step of block.steps) {
      value = step.op === 'move' && step.from.kind !== 'register' ? step.from : undefined
      forEachWrite(step, write)
    }
    value = undefined
    forEachWrite(block.terminator, write)
  }
  return constants
}

function removeUnused(code: Code): void {
  const { blocks, readCounts, constants } = code
  let change = 1
  const count = (operand: Operand): void => {
    if (operand.kind === 'register') readCounts[operand.id] += change
  }
  for (const block of blocks) {
    for (const step of block.steps) forEachRead(step, count)
    forEachRead(block.terminator, count)
  }
  change = -1
  const isUnused = (step: Step): boolean =>
    step.op !== 'call' &&
    step.op !== 'store' &&
    step.op !== 'position' &&
    (readCounts[step.to.id] === 0 || constants[step.to.id] !== undefined)
  for (let index = blocks.length - 1; index >= 0; index--) {
    const block = blocks[index]
    if (!block.steps.some(isUnused)) continue
    const kept: Step[] = []
    for (const step of block.steps.toReversed()) {
      if (isUnused(step)) forEachRead(step, count)
      else kept.push(step)
    }
    block.steps = kept.reverse()
  }
}

/** A load whose only use is a move right after it goes where the move would put it. */
function forwardLoads({ blocks, readCounts }: Code): void {
  const feedsMove = (step: Step | undefined, next: Step | undefined): boolean =>
    step?.op === 'load' &&
    next?.op === 'move' &&
    next.from === step.to &&
    next.to.class === step.to.class &&
    readCounts[step.to.id] === 1
  for (const block of blocks) {
    const { steps } = block
    if (!steps.some((step, index) => feedsMove(step, steps[index + 1]))) continue
    block.steps = steps.flatMap((step, index) => {
      if (feedsMove(steps[index - 1], step)) return []
      return feedsMove(step, steps[index + 1])
        ? ({ ...step, to: (steps[index + 1] as { to: Register }).to } as Step)
        : step
    })
  }
}

export function simplify(routine: Routine, blocks: readonly FlowBlock[]): Code {
  const constants = findConstants(routine, blocks)
  const fresh = (): Register => ({ kind: 'register', id: constants.push(undefined) - 1, class: 'word' })
  const expand = (step: Step): Step | Step[] => {
    if (step.op !== 'div' && step.op !== 'rem') return step
    const divisor = step.right.kind === 'register' ? constants[step.right.id] : step.right
    if (divisor?.kind !== 'word') return step
    const value = signedWord(divisor.value)
    return value > 1n || value < -1n ? divideByConstant(step, value, fresh) : step
  }
  for (const block of blocks) {
    if (block.steps.some(({ op }) => op === 'div' || op === 'rem')) block.steps = block.steps.flatMap(expand)
  }
  const registerCount = constants.length
  const code = { params: routine.params, blocks, registerCount, constants, readCounts: new Int32Array(registerCount) }
  removeUnused(code)
  forwardLoads(code)
  return code
}
