// Writes one routine as assembly. All that architectures share is here: the frame, the order of blocks, calls and
// switches. A subclass selects the instructions.
//
// From the stack pointer up, a frame has outgoing arguments, spilled registers, the routine's stack area, and then
// what the prologue saves.

import { type Allocation, allocate } from './allocate.ts'
import {
  type Convention,
  isSamePlace,
  type MachineRegister,
  type Place,
  placeArguments,
  placeResult,
  type Source,
} from './convention.ts'
import { type FlowBlock, layOut } from './flow.ts'
import type { Condition, DoubleOperator, Operand, Register, Routine, Terminator, WordOperator } from './lir.ts'
import { forEachWrite, type Step, shapeOf, signedWord } from './operands.ts'
import type { Output } from './output.ts'
import { type Code, simplify } from './simplify.ts'

export type Width = 1 | 4 | 8
export type Call = Extract<Step, { op: 'call' }>

/** The architecture's names for the state of the flags in which something holds, and in which it does not. */
export type Flags = readonly [holds: string, fails: string]

interface Move {
  readonly to: Place
  from: Source
}

interface Case {
  readonly value: bigint
  readonly label: string
}

const MAX_CASES_IN_A_CHAIN = 4
const MAX_TABLE_ENTRIES_PER_CASE = 4n

export const wordSource = (value: bigint): Source => ({ kind: 'word', value })

export abstract class RoutineWriter {
  protected readonly output: Output
  protected readonly code: Code
  protected readonly allocation: Allocation
  /** Everything below what the prologue saves, before alignment. */
  protected readonly localBytes: number
  private readonly routine: Routine
  private readonly convention: Convention
  /** By block, for those that something jumps to. */
  private readonly labels: (string | undefined)[]
  private epilogueLabel?: string

  constructor(output: Output, routine: Routine, convention: Convention) {
    this.output = output
    this.routine = routine
    this.convention = convention
    this.code = simplify(routine, layOut(routine))
    this.allocation = allocate(this.code, convention)
    this.localBytes = this.allocation.bytes + Math.ceil(routine.stackBytes / 8) * 8
    this.labels = this.code.blocks.map(() => undefined)
  }

  /** Returns the distance from the stack pointer to the arguments on the stack. */
  protected abstract prologue(): number
  protected abstract epilogue(): void
  /** Copies 64 bits, also from one class of register to the other. */
  protected abstract move(to: Place, from: Source): void
  protected abstract wordOperation(operator: WordOperator | 'mulHigh', to: Place, left: Source, right: Source): void
  protected abstract doubleOperation(operator: DoubleOperator, to: Place, left: Source, right: Source): void
  protected abstract toDouble(to: Place, from: Source): void
  protected abstract load(to: Place, address: Source, offset: number, bytes: Width): void
  protected abstract store(from: Source, address: Source, offset: number, bytes: Width): void
  protected abstract compareWords(condition: Condition, left: Source, right: Source): Flags
  protected abstract compareDoubles(condition: Condition, left: Source, right: Source): Flags
  /** The flags tell whether it overflowed. */
  protected abstract checked(operator: 'add' | 'sub' | 'mul', to: Place, left: Source, right: Source): Flags
  protected abstract setIf(flags: Flags, to: Place): void
  protected abstract jumpIf(state: string, label: string): void
  protected abstract jump(label: string): void
  /** Goes to `labels[value - lowest]`, or else to `otherwise`. */
  protected abstract jumpThroughTable(value: Source, lowest: bigint, labels: string[], otherwise: string): void
  /** Calls the symbol, or else the address in the register that `indirectTarget` names. */
  protected abstract call(symbol: string | undefined): void
  protected abstract indirectTarget(): MachineRegister
  protected abstract extendBoolResult(): void
  protected abstract trap(): void

  /** May write several steps from `index` on as one instruction; returns how many, counting the terminator as one. */
  protected fuse(_block: FlowBlock, _index: number): number {
    return 0
  }

  write(): void {
    const { output, routine } = this
    output.define(routine.symbol, 'text', routine.exported ? 'exported' : 'local', routine.tier === 'hot')
    this.unwindNote('startproc')
    const firstPosition = routine.blocks[0].instructions.find((step) => step.op === 'position')
    if (firstPosition) this.writeStep(firstPosition)
    const moves: Move[] = []
    placeArguments(this.convention, routine.params, this.prologue(), (param, from) => this.receive(moves, param, from))
    this.moveAtOnce(moves)
    const starts = this.code.blocks.map((block) => this.writeBlock(block))
    for (const [index, label] of this.labels.entries()) if (label) output.labelLine(starts[index], label)
    this.unwindNote('endproc')
    output.endRoutine(routine.symbol)
  }

  protected emit(text: string): void {
    this.output.line(text)
  }

  protected unwindNote(directive: string): void {
    if (this.output.options.debug) this.emit(`.cfi_${directive}`)
  }

  protected source(operand: Operand): Source {
    if (operand.kind === 'register') {
      const constant = this.code.constants[operand.id]
      return constant ? this.source(constant) : this.allocation.places[operand.id]!
    }
    if (operand.kind === 'stack') return { kind: 'stack', offset: operand.offset + this.allocation.bytes }
    return operand.kind === 'word' && operand.value > 0x7fffffffn ? wordSource(signedWord(operand.value)) : operand
  }

  /** A result that nothing reads goes to the spare register. */
  protected place(register: Register): Place {
    return this.allocation.places[register.id] ?? this.convention.spare
  }

  /** Ends `block` by going to the first target if the flags hold, and else to the second. */
  protected branch(block: FlowBlock, flags: Flags, yes: FlowBlock, no: FlowBlock): void {
    if (yes.index === block.index + 1 || (no.cold && !yes.cold)) {
      this.jumpIf(flags[1], this.labelOf(no))
      if (yes.index !== block.index + 1) this.jump(this.labelOf(yes))
    } else {
      this.jumpIf(flags[0], this.labelOf(yes))
      if (no.index !== block.index + 1) this.jump(this.labelOf(no))
    }
  }

  private labelOf({ index }: FlowBlock): string {
    return (this.labels[index] ??= this.output.newLabel())
  }

  /** Returns the number of its first line. */
  private writeBlock(block: FlowBlock): number {
    if (block.isLoopHeader && !block.cold) this.emit('.p2align 4')
    const start = this.output.lineCount
    let index = 0
    while (index < block.steps.length) {
      const step = block.steps[index]
      const fused = step.op === 'load' ? this.fuse(block, index) : 0
      if (fused === 0 && step.op === 'call') this.writeCall(step, this.allocation.liveAfter(block.index, index))
      else if (fused === 0 && !this.allocation.isDead(block.index, index)) this.writeStep(step as Exclude<Step, Call>)
      index += fused || 1
    }
    if (index === block.steps.length) this.writeTerminator(block, block)
    return start
  }

  private writeStep(step: Exclude<Step, Call>): void {
    switch (step.op) {
      case 'position':
        if (this.output.options.debug) this.emit(`.loc ${step.file + 1} ${step.line} ${step.column}`)
        break
      case 'move':
      case 'bitcast':
        this.copy(this.place(step.to), this.source(step.from))
        break
      case 'toDouble':
        if (this.isRead(step.to)) this.toDouble(this.place(step.to), this.source(step.from))
        break
      case 'load':
        this.load(this.place(step.to), this.source(step.address), step.offset, step.bytes)
        break
      case 'store':
        this.store(this.source(step.from), this.source(step.address), step.offset, step.bytes)
        break
      case 'compare':
        this.setIf(this.compare(step), this.place(step.to))
        break
      case 'fadd':
      case 'fsub':
      case 'fmul':
      case 'fdiv':
        if (!this.isRead(step.to)) break
        this.doubleOperation(step.op, this.place(step.to), this.source(step.left), this.source(step.right))
        break
      default:
        this.wordOperation(step.op, this.place(step.to), this.source(step.left), this.source(step.right))
    }
  }

  private isRead(register: Register): boolean {
    return this.allocation.places[register.id] !== undefined
  }

  private compare({ condition, left, right }: { condition: Condition; left: Operand; right: Operand }): Flags {
    return shapeOf(left) === 'double'
      ? this.compareDoubles(condition, this.source(left), this.source(right))
      : this.compareWords(condition, this.source(left), this.source(right))
  }

  /** Writes the terminator of `owner` at the end of `block`. */
  private writeTerminator(block: FlowBlock, owner: FlowBlock): void {
    const { terminator, successors } = owner
    switch (terminator.op) {
      case 'jump': {
        const [target] = successors
        if (target.index === block.index + 1) break
        // Repeating a loop's test at its end saves a jump on every turn.
        const isBareTest = target.terminator.op === 'branch' && target.steps.length === 0
        if (isBareTest && !block.cold) this.writeTerminator(block, target)
        else this.jump(this.labelOf(target))
        break
      }
      case 'branch':
        this.branch(block, this.compare(terminator), successors[0], successors[1])
        break
      case 'checked': {
        const { operator, to, left, right } = terminator
        const overflows = this.checked(operator, this.place(to), this.source(left), this.source(right))
        this.branch(block, overflows, successors[1], successors[0])
        break
      }
      case 'switch': {
        const label = (index: number): string => this.labelOf(successors[index])
        const cases = terminator.cases.map(({ value }, index) => ({ value: signedWord(value), label: label(index) }))
        cases.sort((left, right) => Number(left.value - right.value))
        const distinct = cases.filter(({ value }, index) => index === 0 || value !== cases[index - 1].value)
        this.writeSwitch(this.source(terminator.value), distinct, label(cases.length))
        break
      }
      case 'return':
        this.writeReturn(block, terminator)
        break
      case 'unreachable':
        this.trap()
    }
  }

  private writeReturn(block: FlowBlock, { value }: Extract<Terminator, { op: 'return' }>): void {
    const moves: Move[] = []
    if (value) placeResult(this.convention, value, (part, to) => moves.push({ to, from: this.source(part) }))
    this.moveAtOnce(moves)
    if (this.epilogueLabel && (block.cold || this.routine.tier === 'cold')) {
      this.jump(this.epilogueLabel)
      return
    }
    if (!this.epilogueLabel) this.emit(`${(this.epilogueLabel = this.output.newLabel())}:`)
    this.epilogue()
  }

  private writeSwitch(value: Source, cases: readonly Case[], otherwise: string): void {
    if (cases.length <= MAX_CASES_IN_A_CHAIN) {
      for (const entry of cases) this.jumpIf(this.compareWords('eq', value, wordSource(entry.value))[0], entry.label)
      this.jump(otherwise)
      return
    }
    const lowest = cases[0].value
    const span = cases[cases.length - 1].value - lowest + 1n
    if (span <= MAX_TABLE_ENTRIES_PER_CASE * BigInt(cases.length)) {
      const labels = new Array<string>(Number(span)).fill(otherwise)
      for (const entry of cases) labels[Number(entry.value - lowest)] = entry.label
      this.jumpThroughTable(value, lowest, labels, otherwise)
      return
    }
    const middle = cases.length >> 1
    const upperHalf = this.output.newLabel()
    this.jumpIf(this.compareWords('ge', value, wordSource(cases[middle].value))[0], upperHalf)
    this.writeSwitch(value, cases.slice(0, middle), otherwise)
    this.emit(`${upperHalf}:`)
    this.writeSwitch(value, cases.slice(middle), otherwise)
  }

  private writeCall(call: Call, live: [MachineRegister, Place][]): void {
    const { target, to } = call
    forEachWrite(call, (result) => {
      if (live.length > 0) live = live.filter(([register]) => register !== this.place(result))
    })
    for (const [register, slot] of live) this.move(slot, register)
    const moves: Move[] = []
    placeArguments(this.convention, call.args, 0, (part, place) => moves.push({ to: place, from: this.source(part) }))
    const callee = typeof target === 'string' ? undefined : this.source(target)
    if (callee && callee.kind !== 'symbol') moves.push({ to: this.indirectTarget(), from: callee })
    this.moveAtOnce(moves)
    if (typeof target === 'string') this.call(this.output.name(target))
    else this.call(callee?.kind === 'symbol' ? this.output.name(callee.name, callee.offset) : undefined)
    if (to) {
      if (call.returnsBool) this.extendBoolResult()
      const results: Move[] = []
      placeResult(this.convention, to, (part, from) => this.receive(results, part, from))
      this.moveAtOnce(results)
    }
    for (const [register, slot] of live) this.move(register, slot)
  }

  private receive(moves: Move[], register: Register, from: Place): void {
    if (this.isRead(register)) moves.push({ to: this.place(register), from })
  }

  protected copy(to: Place, from: Source): void {
    if (!isSamePlace(to, from)) this.move(to, from)
  }

  /** No slot is both read and written here, so only registers can stand in each other's way. */
  private moveAtOnce(moves: readonly Move[]): void {
    const pending: Move[] = []
    for (const move of moves) {
      if (move.to.kind === 'slot') this.copy(move.to, move.from)
      else if (move.from.kind === 'machine' && move.from !== move.to) pending.push(move)
    }
    while (pending.length > 0) {
      const ready = pending.findIndex(({ to }) => !pending.some(({ from }) => from === to))
      if (ready >= 0) {
        const [{ to, from }] = pending.splice(ready, 1)
        this.copy(to, from)
        continue
      }
      const blocked = pending[0].to
      this.move(this.convention.spare, blocked)
      for (const move of pending) if (move.from === blocked) move.from = this.convention.spare
    }
    for (const { to, from } of moves) if (to.kind === 'machine' && from.kind !== 'machine') this.move(to, from)
  }
}
