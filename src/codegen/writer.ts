// Writes the low-level instructions of one routine.

import type { Field, Layouts } from '../backend/layouts.ts'
import type {
  Argument,
  Block,
  Condition,
  DoubleOperator,
  Instruction,
  Operand,
  Pair,
  Register,
  Signature,
  Terminator,
  WordOperator,
} from '../backend/lir.ts'

export const immediate = (value: number | bigint): Operand => ({ kind: 'word', value: BigInt(value) })
export const address = (name: string, offset = 0): Operand => ({ kind: 'symbol', name, offset })
export const stack = (offset: number): Operand => ({ kind: 'stack', offset })
export const pair = <Part extends Operand>(bits: Part, tag: Part): Pair<Part> => ({ kind: 'pair', bits, tag })
export const zero = immediate(0)

export const isDouble = (operand: Operand): boolean =>
  operand.kind === 'double' || (operand.kind === 'register' && operand.class === 'double')

/** A comparison that has not been made yet, so that a branch can make it. */
export interface Test {
  readonly condition: Condition
  readonly left: Operand
  readonly right: Operand
  /** Its left side is zero or one, and its right side zero. */
  readonly isOfBit?: boolean
}

export const test = (left: Operand, condition: Condition, right: Operand | number): Test => ({
  condition,
  left,
  right: typeof right === 'number' ? immediate(right) : right,
})
export const isSet = (bit: Operand): Test => ({ ...test(bit, 'ne', 0), isOfBit: true })
export const always = test(zero, 'eq', zero)
export const impossible = test(zero, 'ne', zero)

export class Writer {
  readonly layouts: Layouts
  readonly blocks: Block[] = []
  current: Block
  registerCount = 0
  stackBytes = 0
  #position: Instruction | undefined

  constructor(layouts: Layouts) {
    this.layouts = layouts
    this.current = this.block(false)
  }

  block(cold: boolean = this.current.cold): Block {
    // Blocks are not written in the order of their lines, so each says which it is on.
    const instructions = this.#position ? [this.#position] : []
    const block: Block = { id: this.blocks.length, instructions, terminator: { op: 'unreachable' }, cold }
    this.blocks.push(block)
    return block
  }

  register(kind: Register['class'] = 'word'): Register {
    return { kind: 'register', id: this.registerCount++, class: kind }
  }

  pair(): Pair<Register> {
    return pair(this.register(), this.register())
  }

  /** Makes sure that the stack area reaches past these bytes. */
  reserve(offset: number, bytes: number): Operand {
    this.stackBytes = Math.max(this.stackBytes, offset + bytes)
    return stack(offset)
  }

  add(instruction: Instruction): void {
    if (instruction.op === 'position') this.#position = instruction
    this.current.instructions.push(instruction)
  }

  move(to: Register, from: Operand): void {
    if (to !== from) this.add({ op: 'move', to, from })
  }

  compute(op: WordOperator | DoubleOperator, left: Operand, right: Operand): Register {
    const to = this.register(op.startsWith('f') ? 'double' : 'word')
    this.add({ op, to, left, right })
    return to
  }

  convert(op: 'bitcast' | 'toDouble', from: Operand): Register {
    const to = this.register(op === 'bitcast' && isDouble(from) ? 'word' : 'double')
    this.add({ op, to, from })
    return to
  }

  offset(base: Operand, bytes: number): Operand {
    if (base.kind === 'symbol' || base.kind === 'stack') return { ...base, offset: base.offset + bytes }
    return bytes === 0 ? base : this.compute('add', base, immediate(bytes))
  }

  load(base: Operand, offset = 0, bytes: 1 | 4 | 8 = 8, kind: Register['class'] = 'word'): Register {
    const to = this.register(kind)
    this.add({ op: 'load', to, address: base, offset, bytes })
    return to
  }

  store(base: Operand, offset: number, from: Operand, bytes: 1 | 4 | 8 = 8): void {
    this.add({ op: 'store', from, address: base, offset, bytes })
  }

  loadPointer(base: Operand, offset = 0): Register {
    return this.load(base, offset, this.layouts.pointerBytes)
  }

  offsetOf(field: Field): number {
    return this.layouts.fields[field].offset
  }

  /** As in C, a field that is an array gives its address. */
  read(base: Operand, field: Field): Operand {
    const { type, offset, bytes } = this.layouts.fields[field]
    return type === 'array' ? this.offset(base, offset) : this.load(base, offset, bytes as 4 | 8)
  }

  loadPair(base: Operand, offset = 0): Pair<Register> {
    return pair(this.load(base, offset), this.load(base, offset + 8))
  }

  storePair(base: Operand, offset: number, { bits, tag }: Pair): void {
    this.store(base, offset, bits)
    this.store(base, offset + 8, tag)
  }

  call(target: string | Operand, ...args: Argument[]): void {
    this.add({ op: 'call', target, args })
  }

  callForWord(target: string | Operand, ...args: Argument[]): Register {
    const to = this.register()
    this.add({ op: 'call', target, args, to })
    return to
  }

  callForPair(target: string | Operand, ...args: Argument[]): Pair<Register> {
    const to = this.pair()
    this.add({ op: 'call', target, args, to })
    return to
  }

  /** Calls a function that neither `php.h` nor the unit declares, and gives its result unless it has none. */
  callTyped(target: Operand, signature: Signature, ...args: Argument[]): Register | Pair<Register> | undefined {
    const { returns } = signature
    const to =
      returns === 'void'
        ? undefined
        : returns === 'pair'
          ? this.pair()
          : this.register(returns === 'double' ? returns : 'word')
    this.add({ op: 'call', target, args, to, signature, returnsBool: returns === 'bool' })
    return to
  }

  /** Zero or one. */
  truth(condition: Test): Operand {
    if (condition === always || condition === impossible) return immediate(Number(condition === always))
    if (condition.isOfBit && condition.condition === 'ne') return condition.left
    const to = this.register()
    this.add({ op: 'compare', to, ...condition })
    return to
  }

  end(terminator: Terminator, next: Block = this.current): void {
    this.current.terminator = terminator
    this.current = next
  }

  jump(target: Block, next: Block = target): void {
    this.end({ op: 'jump', target }, next)
  }

  branch(condition: Test, yes: Block, no: Block, next: Block = yes): void {
    if (condition === always || condition === impossible) this.jump(condition === always ? yes : no, next)
    else this.end({ op: 'branch', ...condition, yes, no }, next)
  }

  /** Continues if the condition holds. */
  require(condition: Test, otherwise: Block): void {
    if (condition !== always) this.branch(condition, this.block(), otherwise)
  }

  when(condition: Test, then: () => void, cold: boolean = this.current.cold): void {
    if (condition === impossible) return
    if (condition === always) {
      then()
      return
    }
    const done = this.block()
    this.branch(condition, this.block(cold), done)
    then()
    this.jump(done)
  }

  /** Runs `fast`, which may leave for the block that it is given; `slow` runs there. */
  attempt(fast: (bail: Block) => void, slow: () => void, cold = true): void {
    const [bail, done] = [this.block(cold || this.current.cold), this.block()]
    fast(bail)
    this.jump(done, bail)
    slow()
    this.jump(done)
  }
}
