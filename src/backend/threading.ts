// Sends a jump past the test that it leads to, where the jumping block settles that test or can make it directly.
//
// A fast path and its slow path meet again only to be told apart by a flag or a tag, so most such tests go.

import type { Block, Condition, Operand, Terminator } from './lir.ts'
import { forEachWrite, type Step, signedWord } from './operands.ts'

const MAX_JUMPS_THREADED = 16

const isEmpty = ({ instructions }: Block): boolean => instructions.every(({ op }) => op === 'position')

export function skipEmpty(block: Block): Block {
  for (let hops = 0; hops < MAX_JUMPS_THREADED && block.terminator.op === 'jump' && isEmpty(block); hops++)
    block = block.terminator.target
  return block
}

function writes(step: Step, operand: Operand): boolean {
  let found = false
  forEachWrite(step, (register) => {
    found ||= register === operand
  })
  return found
}

/** The position of the step that computes what the operand holds after all of them, through any moves; or -1. */
function findSource(steps: readonly Step[], operand: Operand): number {
  for (let index = steps.length - 1; index >= 0; index--) {
    const step = steps[index]
    if (!writes(step, operand)) continue
    if (step.op !== 'move' || step.from.kind !== 'register') return index
    operand = step.from
  }
  return -1
}

function holds(condition: Condition, left: bigint, right: bigint): boolean {
  const isUnsigned = condition === 'below' || condition === 'notBelow'
  const [first, second] = [left, right].map((value) => (isUnsigned ? BigInt.asUintN(64, value) : signedWord(value)))
  if (condition === 'eq' || condition === 'ne') return (first === second) === (condition === 'eq')
  if (condition === 'le' || condition === 'gt') return first <= second === (condition === 'le')
  return first < second === (condition === 'lt' || condition === 'below')
}

/** What to end `steps` with in place of a jump to `target`. */
export function threadJump(steps: readonly Step[], target: Block): Terminator {
  for (let hops = 0; hops < MAX_JUMPS_THREADED; hops++) {
    target = skipEmpty(target)
    const test = target.terminator
    if (test.op !== 'branch' || test.right.kind !== 'word' || !isEmpty(target)) break
    const position = findSource(steps, test.left)
    const source: Step | undefined = steps[position]
    const { condition, right, yes, no } = test
    const outcome = (value: bigint): Block => (holds(condition, value, right.value) ? yes : no)
    if (source?.op === 'compare') {
      const changesOperands = (step: Step): boolean => writes(step, source.left) || writes(step, source.right)
      if (outcome(1n) === outcome(0n) || steps.slice(position).some(changesOperands)) break
      const { condition, left, right } = source
      return { op: 'branch', condition, left, right, yes: outcome(1n), no: outcome(0n) }
    }
    if (source?.op !== 'move' || source.from.kind !== 'word') break
    target = outcome(source.from.value)
  }
  return { op: 'jump', target }
}
