// Instruction selection for x86-64, in AT&T syntax and with the System V convention.
//
// %rax, %r11, %xmm14 and %xmm15 are never allocated. A move to memory may use %rax, and nothing else.

import {
  type Convention,
  isSamePlace,
  type MachineRegister,
  machineRegisters,
  type Place,
  type Source,
  slotAt,
} from './convention.ts'
import type { FlowBlock } from './flow.ts'
import type { Condition, DoubleOperator, Operand, Register, Routine, Terminator, WordOperator } from './lir.ts'
import { bitsOfDouble, type Step } from './operands.ts'
import type { Output } from './output.ts'
import { type Flags, RoutineWriter, type Width, wordSource } from './routine-writer.ts'

type Load = Extract<Step, { op: 'load' }>
type Branch = Extract<Terminator, { op: 'branch' }>

const lettered = ['ax', 'cx', 'dx', 'bx', 'sp', 'bp', 'si', 'di']
const numbered = [8, 9, 10, 11, 12, 13, 14, 15].map((number) => `%r${number}`)
const names = {
  8: [...lettered.map((name) => `%r${name}`), ...numbered],
  4: [...lettered.map((name) => `%e${name}`), ...numbered.map((name) => `${name}d`)],
  1: [...lettered.map((name) => `%${name.replace('x', '')}l`), ...numbered.map((name) => `${name}b`)],
}
const [rax, rcx, rdx, rbx, , rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15] = machineRegisters('word', names[8])
const xmm = machineRegisters(
  'double',
  Array.from({ length: 16 }, (_, index) => `%xmm${index}`),
)

const convention: Convention = {
  word: {
    arguments: [rdi, rsi, rdx, rcx, r8, r9],
    results: [rax, rdx],
    callerSaved: [rcx, rsi, rdi, rdx, r8, r9, r10],
    calleeSaved: [rbx, rbp, r12, r13, r14, r15],
  },
  double: { arguments: xmm.slice(0, 8), results: [xmm[0]], callerSaved: xmm.slice(0, 14), calleeSaved: [] },
  fillsLastRegister: true,
  spare: r11,
}

/** Below the stack pointer, where the convention lets a routine keep a word between calls. */
const redZone = slotAt(-8)
const suffixes = { 1: 'b', 4: 'l', 8: 'q' }
const doubleMnemonics = { fadd: 'addsd', fsub: 'subsd', fmul: 'mulsd', fdiv: 'divsd' }

const wordFlags: Record<Condition, Flags> = {
  eq: ['e', 'ne'],
  ne: ['ne', 'e'],
  lt: ['l', 'ge'],
  le: ['le', 'g'],
  gt: ['g', 'le'],
  ge: ['ge', 'l'],
  below: ['b', 'ae'],
  notBelow: ['ae', 'b'],
}
const overflowFlags: Flags = ['o', 'no']

const fitsInt32 = (value: bigint): boolean => value >= -0x80000000n && value <= 0x7fffffffn
const isWordRegister = (source: Source): source is MachineRegister & { class: 'word' } =>
  source.kind === 'machine' && source.class === 'word'
const isDoubleRegister = (source: Source): source is MachineRegister & { class: 'double' } =>
  source.kind === 'machine' && source.class === 'double'
const isPlace = (source: Source): source is Place => source.kind === 'machine' || source.kind === 'slot'
const text = (place: Place): string => (place.kind === 'machine' ? place.name : `${place.offset}(%rsp)`)

export class X86Writer extends RoutineWriter {
  constructor(output: Output, routine: Routine) {
    super(output, routine, convention)
  }

  /** With the return address and the saved registers, a multiple of 16. */
  private get frameBytes(): number {
    return this.localBytes + ((this.localBytes / 8 + this.allocation.calleeSaved.length + 1) % 2) * 8
  }

  protected prologue(): number {
    let depth = 8
    for (const { name } of this.allocation.calleeSaved) {
      this.emit(`push ${name}`)
      this.unwindNote(`def_cfa_offset ${(depth += 8)}`)
      this.unwindNote(`offset ${name},-${depth}`)
    }
    if (this.frameBytes > 0) this.emit(`sub $${this.frameBytes},%rsp`)
    this.unwindNote(`def_cfa_offset ${(depth += this.frameBytes)}`)
    return depth
  }

  protected epilogue(): void {
    if (this.frameBytes > 0) this.emit(`add $${this.frameBytes},%rsp`)
    for (const { name } of this.allocation.calleeSaved.toReversed()) this.emit(`pop ${name}`)
    this.emit('ret')
  }

  /** An ELF executable is not position independent, so its addresses fit in 31 bits. */
  private immediate(source: Source): string | undefined {
    if (source.kind === 'word') return fitsInt32(source.value) ? `$${source.value}` : undefined
    if (source.kind === 'symbol' && this.output.isElf) return `$${this.output.name(source.name, source.offset)}`
    return undefined
  }

  private inRegister(source: Source, scratch: MachineRegister): MachineRegister {
    if (source.kind === 'machine' && source.class === scratch.class) return source
    this.move(scratch, source)
    return scratch
  }

  private registerOrMemory(source: Source, scratch: MachineRegister): string {
    return text(source.kind === 'slot' ? source : this.inRegister(source, scratch))
  }

  private wordOperand(source: Source, scratch: MachineRegister): string {
    return this.immediate(source) ?? this.registerOrMemory(source, scratch)
  }

  private doubleOperand(source: Source): string {
    if (source.kind === 'double') return `${this.output.doubleLabel(bitsOfDouble(source.value))}(%rip)`
    return this.registerOrMemory(source, xmm[14])
  }

  private memory(address: Source, offset: number): string {
    if (address.kind === 'symbol') return `${this.output.name(address.name, address.offset + offset)}(%rip)`
    if (address.kind === 'stack') return `${address.offset + offset}(%rsp)`
    return `${offset || ''}(${this.inRegister(address, r11).name})`
  }

  protected move(to: Place, from: Source): void {
    if (to.kind === 'slot') this.storeTo(text(to), from, 8)
    else if (isPlace(from)) {
      const mnemonic = isDoubleRegister(to) && isDoubleRegister(from) ? 'movaps' : 'movq'
      this.emit(`${mnemonic} ${text(from)},${to.name}`)
    } else if (to.class === 'word') this.moveConstant(to, from)
    else if (from.kind !== 'double') this.move(to, this.inRegister(from, rax))
    else if (Object.is(from.value, 0)) this.emit(`xorps ${to.name},${to.name}`)
    else this.emit(`movsd ${this.doubleOperand(from)},${to.name}`)
  }

  private moveConstant(to: MachineRegister, from: Exclude<Source, Place>): void {
    const low = names[4][to.index]
    if (from.kind === 'word' || from.kind === 'double') {
      const value = from.kind === 'word' ? from.value : bitsOfDouble(from.value)
      if (value === 0n) this.emit(`xor ${low},${low}`)
      else this.emit(`mov $${value},${value > 0n && value <= 0xffffffffn ? low : to.name}`)
    } else if (from.kind === 'symbol' && this.output.isElf) this.emit(`mov ${this.immediate(from)},${low}`)
    else this.emit(`lea ${this.memory(from, 0)},${to.name}`)
  }

  private storeTo(memory: string, from: Source, bytes: Width): void {
    if (from.kind === 'double') from = wordSource(bitsOfDouble(from.value))
    if (from.kind === 'word' && bytes < 8) from = wordSource(BigInt.asIntN(8 * bytes, from.value))
    const immediate = (from.kind === 'word' || bytes === 8) && this.immediate(from)
    if (immediate) this.emit(`mov${suffixes[bytes]} ${immediate},${memory}`)
    else if (isDoubleRegister(from) && bytes === 8) this.emit(`movsd ${from.name},${memory}`)
    else this.emit(`mov ${names[bytes][this.inRegister(from, rax).index]},${memory}`)
  }

  protected store(from: Source, address: Source, offset: number, bytes: Width): void {
    this.storeTo(this.memory(address, offset), from, bytes)
  }

  protected load(to: Place, address: Source, offset: number, bytes: Width): void {
    const memory = this.memory(address, offset)
    const result = to.kind === 'machine' && (to.class === 'word' || bytes === 8) ? to : rax
    if (bytes === 8) this.emit(`movq ${memory},${result.name}`)
    else this.emit(`${bytes === 1 ? 'movzbl' : 'mov'} ${memory},${names[4][result.index]}`)
    this.copy(to, result)
  }

  protected wordOperation(operator: WordOperator | 'mulHigh', to: Place, left: Source, right: Source): void {
    if (operator === 'div' || operator === 'rem' || operator === 'mulHigh')
      this.wideOperation(operator, to, left, right)
    else if ((operator === 'shl' || operator === 'sar') && right.kind !== 'word') this.shift(operator, to, left, right)
    else if (operator === 'sub' && right.kind === 'word' && right.value > 0n && fitsInt32(right.value))
      this.wordOperation('add', to, left, wordSource(-right.value))
    else if (operator === 'add' && isWordRegister(to) && isWordRegister(left) && to !== left && to !== right) {
      if (isWordRegister(right)) this.emit(`lea (${left.name},${right.name}),${to.name}`)
      else if (right.kind === 'word' && fitsInt32(right.value)) this.emit(`lea ${right.value}(${left.name}),${to.name}`)
      else this.arithmetic(operator, to, left, right)
    } else this.arithmetic(operator, to, left, right)
  }

  /** Leaves the flags of the operation. */
  private arithmetic(operator: WordOperator, to: Place, left: Source, right: Source): void {
    const commutes = operator !== 'sub' && operator !== 'shl' && operator !== 'sar'
    if (commutes && (isSamePlace(to, right) || !isPlace(left))) [left, right] = [right, left]
    const inMemory = to.kind === 'slot' && isSamePlace(to, left) && right.kind !== 'slot' && operator !== 'mul'
    const result = inMemory || (to.kind === 'machine' && to !== right && to !== r11) ? to : rax
    const operand = this.wordOperand(right, r11)
    if (operator === 'mul' && right.kind === 'word' && fitsInt32(right.value) && isPlace(left)) {
      this.emit(`imul ${operand},${text(left)},${text(result)}`)
    } else {
      this.copy(result, left)
      this.emit(`${operator === 'mul' ? 'imul' : operator}q ${operand},${text(result)}`)
    }
    this.copy(to, result)
  }

  private shift(operator: 'shl' | 'sar', to: Place, left: Source, count: Source): void {
    this.move(rax, left)
    if (count !== rcx) {
      this.move(r11, rcx)
      this.move(rcx, count)
    }
    this.emit(`${operator} %cl,%rax`)
    if (count !== rcx) this.move(rcx, r11)
    this.move(to, rax)
  }

  /** These instructions write %rdx, which waits in %r11. */
  private wideOperation(operator: 'div' | 'rem' | 'mulHigh', to: Place, left: Source, right: Source): void {
    if (!isPlace(right)) this.move(redZone, right)
    const operand = right === rdx ? r11 : isPlace(right) ? right : redZone
    this.move(r11, rdx)
    this.move(rax, left)
    this.emit(operator === 'mulHigh' ? `imulq ${text(operand)}` : `cqto\nidivq ${text(operand)}`)
    if (to !== r11) this.copy(to, operator === 'div' ? rax : rdx)
    if (to !== rdx) this.move(rdx, r11)
  }

  protected checked(operator: 'add' | 'sub' | 'mul', to: Place, left: Source, right: Source): Flags {
    this.arithmetic(operator, to, left, right)
    return overflowFlags
  }

  protected doubleOperation(operator: DoubleOperator, to: Place, left: Source, right: Source): void {
    if (to === right && (operator === 'fadd' || operator === 'fmul')) [left, right] = [right, left]
    const result = to.kind === 'machine' && (to !== right || to === left) ? to : xmm[15]
    this.copy(result, left)
    this.emit(`${doubleMnemonics[operator]} ${this.doubleOperand(right)},${result.name}`)
    this.copy(to, result)
  }

  protected toDouble(to: Place, from: Source): void {
    const result = to.kind === 'machine' ? to : xmm[15]
    // The conversion keeps the upper half of its target, and so would wait for whatever last wrote it.
    this.emit(`xorps ${result.name},${result.name}`)
    this.emit(`cvtsi2sdq ${this.registerOrMemory(from, rax)},${result.name}`)
    this.copy(to, result)
  }

  protected compareWords(condition: Condition, left: Source, right: Source): Flags {
    if (left.kind === 'machine' && right.kind === 'word' && right.value === 0n) {
      this.emit(`test ${left.name},${left.name}`)
    } else {
      const subject = right.kind === 'slot' ? this.inRegister(left, rax).name : this.registerOrMemory(left, rax)
      this.emit(`cmpq ${this.wordOperand(right, r11)},${subject}`)
    }
    return wordFlags[condition]
  }

  /** A NaN looks like "below and equal", so orderings are asked as "above", and equality through a mask. */
  protected compareDoubles(condition: Condition, left: Source, right: Source): Flags {
    if (condition === 'eq' || condition === 'ne') {
      this.move(xmm[15], left)
      this.emit(`cmpeqsd ${this.doubleOperand(right)},%xmm15\nmovd %xmm15,%eax\ntest %eax,%eax`)
      return wordFlags[condition === 'eq' ? 'ne' : 'eq']
    }
    if (condition === 'lt' || condition === 'le') [left, right] = [right, left]
    const subject = this.inRegister(left, xmm[15])
    this.emit(`ucomisd ${this.doubleOperand(right)},${subject.name}`)
    return condition === 'lt' || condition === 'gt' ? ['a', 'be'] : wordFlags.notBelow
  }

  protected setIf(flags: Flags, to: Place): void {
    const result = to.kind === 'machine' ? to : rax
    this.emit(`set${flags[0]} %al\nmovzbl %al,${names[4][result.index]}`)
    this.copy(to, result)
  }

  /** Of 7 bits, which any width takes as it is. */
  private smallConstant(operand: Operand): string | undefined {
    const source = this.source(operand)
    return source.kind === 'word' && source.value >= 0n && source.value < 128n ? this.immediate(source) : undefined
  }

  /** The terminator, if it compares a register that has this many reads in all with a small constant. */
  private testOf({ terminator }: FlowBlock, tested: Register, reads: number): Branch | undefined {
    const isOnlyUse =
      terminator.op === 'branch' && terminator.left === tested && this.code.readCounts[tested.id] === reads
    return isOnlyUse && this.smallConstant(terminator.right) ? terminator : undefined
  }

  private testsForZero(block: FlowBlock, tested: Register, reads: number): boolean {
    const test = this.testOf(block, tested, reads)
    return (test?.condition === 'eq' || test?.condition === 'ne') && this.smallConstant(test.right) === '$0'
  }

  /** Ends the block with an instruction on the memory that was to be loaded, and a branch on its flags. */
  private branchOnMemory(block: FlowBlock, instruction: string, load: Load, byte = 0): void {
    this.emit(`${instruction},${this.memory(this.source(load.address), load.offset + byte)}`)
    this.branch(block, wordFlags[(block.terminator as Branch).condition], block.successors[0], block.successors[1])
  }

  private fuseComparison(block: FlowBlock, load: Load): number {
    const test = this.testOf(block, load.to, 1)
    if (!test || (load.bytes < 8 && test.condition !== 'eq' && test.condition !== 'ne')) return 0
    this.branchOnMemory(block, `cmp${suffixes[load.bytes]} ${this.smallConstant(test.right)}`, load)
    return 2
  }

  private fuseBitTest(block: FlowBlock, load: Load, mask: Step): number {
    if (mask.op !== 'and' || mask.left !== load.to || this.code.readCounts[load.to.id] !== 1) return 0
    const bits = this.source(mask.right)
    if (bits.kind !== 'word' || bits.value <= 0n || !this.testsForZero(block, mask.to, 1)) return 0
    const byte = (bits.value.toString(2).length - 1) >> 3
    const high = bits.value >> BigInt(8 * byte)
    if (byte >= load.bytes || high << BigInt(8 * byte) !== bits.value) return 0
    this.branchOnMemory(block, `testb $${high}`, load, byte)
    return 3
  }

  /** As for a count, which may then be tested for having run out. */
  private fuseUpdate(block: FlowBlock, load: Load, index: number): number {
    const [change, store] = [block.steps[index + 1], block.steps.at(index + 2)]
    if ((change.op !== 'add' && change.op !== 'sub') || change.left !== load.to || store?.op !== 'store') return 0
    const amount = this.smallConstant(change.right)
    const isSameMemory = store.address === load.address && store.offset === load.offset && store.bytes === load.bytes
    const keepsAddress = load.address !== load.to && load.address !== change.to
    if (!amount || !isSameMemory || !keepsAddress || store.from !== change.to) return 0
    const { readCounts } = this.code
    const instruction = `${change.op}${suffixes[load.bytes]} ${amount}`
    const reads = readCounts[load.to.id] + (change.to === load.to ? 0 : readCounts[change.to.id])
    const endsBlock = change.op === 'sub' && index + 3 === block.steps.length
    if (reads === 3 && endsBlock && this.testsForZero(block, change.to, 2)) {
      this.branchOnMemory(block, instruction, load)
      return 4
    }
    if (reads !== 2) return 0
    this.emit(`${instruction},${this.memory(this.source(load.address), load.offset)}`)
    return 3
  }

  /** A load that only feeds a test, or an addition that is stored back, works on memory directly. */
  protected override fuse(block: FlowBlock, index: number): number {
    const load = block.steps[index]
    if (load.op !== 'load' || load.to.class !== 'word') return 0
    const following = block.steps.length - index - 1
    if (following === 0) return this.fuseComparison(block, load)
    return following === 1 ? this.fuseBitTest(block, load, block.steps[index + 1]) : this.fuseUpdate(block, load, index)
  }

  protected jumpIf(state: string, label: string): void {
    this.emit(`j${state} ${label}`)
  }

  protected jump(label: string): void {
    this.emit(`jmp ${label}`)
  }

  protected jumpThroughTable(value: Source, lowest: bigint, labels: string[], otherwise: string): void {
    const table = this.output.newLabel()
    this.move(rax, value)
    if (lowest !== 0n) this.emit(`sub ${this.wordOperand(wordSource(lowest), r11)},%rax`)
    this.emit(`cmp $${labels.length},%rax\njae ${otherwise}`)
    this.emit(
      `lea ${table}(%rip),%r11\nmovslq (%r11,%rax,4),%rax\nadd %r11,%rax\njmp *%rax\nud2\n.p2align 2\n${table}:`,
    )
    for (const label of labels) this.emit(`.long ${label}-${table}`)
  }

  protected call(symbol: string | undefined): void {
    this.emit(`call ${symbol ?? '*%r10'}`)
  }

  protected indirectTarget(): MachineRegister {
    return r10
  }

  protected extendBoolResult(): void {
    this.emit('movzbl %al,%eax')
  }

  protected trap(): void {
    this.emit('ud2')
  }
}
