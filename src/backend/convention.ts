// Machine registers, places in the frame, and where the C convention puts arguments.
import type { Argument, Operand, Pair, Register } from './lir.ts'
import { shapeOf } from './operands.ts'
import type { Constant } from './simplify.ts'

/** There is one object for each, so they can be compared by identity. */
export interface MachineRegister {
  readonly kind: 'machine'
  readonly class: Register['class']
  /** Below 32, and unique within its class. */
  readonly index: number
  readonly name: string
}

/** A word of memory, at a distance from the stack pointer. */
export interface Slot {
  readonly kind: 'slot'
  readonly offset: number
}

export type Place = MachineRegister | Slot
export type Source = Place | Constant

export interface RegisterSet {
  readonly arguments: readonly MachineRegister[]
  readonly results: readonly MachineRegister[]
  /** Those that may be allocated, in order of preference. */
  readonly callerSaved: readonly MachineRegister[]
  readonly calleeSaved: readonly MachineRegister[]
}

export interface Convention {
  readonly word: RegisterSet
  readonly double: RegisterSet
  /** After a pair that did not fit, a word may still take the last register. */
  readonly fillsLastRegister: boolean
  /** Never allocated, and not used by a move, so it can hold a word while others change places. */
  readonly spare: MachineRegister
}

export const slotAt = (offset: number): Slot => ({ kind: 'slot', offset })

export const isSamePlace = (left: Source, right: Source): boolean =>
  left === right || (left.kind === 'slot' && right.kind === 'slot' && left.offset === right.offset)

export function machineRegisters(registerClass: Register['class'], names: readonly string[]): MachineRegister[] {
  return names.map((name, index) => ({ kind: 'machine', class: registerClass, index, name }))
}

/** Tells where each word goes, counting stack arguments from `stackOffset`; returns the bytes that those take. */
export function placeArguments<Part extends Operand>(
  convention: Convention,
  args: readonly (Part | Pair<Part>)[],
  stackOffset: number,
  visit: (part: Part, place: Place) => void,
): number {
  const words = convention.word.arguments
  const doubles = convention.double.arguments
  let wordCount = 0
  let doubleCount = 0
  let bytes = 0
  const onStack = (): Slot => slotAt(stackOffset + (bytes += 8) - 8)
  for (const argument of args) {
    if (argument.kind === 'pair') {
      const fits = wordCount + 2 <= words.length
      if (!fits && !convention.fillsLastRegister) wordCount = words.length
      visit(argument.bits, fits ? words[wordCount++] : onStack())
      visit(argument.tag, fits ? words[wordCount++] : onStack())
    } else if (shapeOf(argument) === 'double') {
      visit(argument, doubleCount < doubles.length ? doubles[doubleCount++] : onStack())
    } else visit(argument, wordCount < words.length ? words[wordCount++] : onStack())
  }
  return bytes
}

export function placeResult<Part extends Operand>(
  convention: Convention,
  result: Part | Pair<Part>,
  visit: (part: Part, place: MachineRegister) => void,
): void {
  if (result.kind === 'pair') {
    visit(result.bits, convention.word.results[0])
    visit(result.tag, convention.word.results[1])
  } else visit(result, convention[shapeOf(result as Argument) === 'double' ? 'double' : 'word'].results[0])
}
