// Instruction selection for AArch64, with the standard convention, which Apple's matches for whole words.
//
// x15 to x17, d30 and d31 are never allocated. A move may use x16 for a value and x17 for an address; x15 is the spare.

import {
  type Convention,
  type MachineRegister,
  machineRegisters,
  type Place,
  type Slot,
  type Source,
} from './convention.ts'
import type { Condition, DoubleOperator, Routine, WordOperator } from './lir.ts'
import { bitsOfDouble } from './operands.ts'
import type { Output } from './output.ts'
import { type Flags, RoutineWriter, type Width, wordSource } from './routine-writer.ts'

const numberedNames = (prefix: string): string[] => Array.from({ length: 32 }, (_, index) => prefix + index)
const x = machineRegisters('word', numberedNames('x'))
const d = machineRegisters('double', numberedNames('d'))

const convention: Convention = {
  word: {
    arguments: x.slice(0, 8),
    results: [x[0], x[1]],
    callerSaved: [...x.slice(8, 15), ...x.slice(0, 8).reverse()],
    calleeSaved: x.slice(19, 29),
  },
  double: {
    arguments: d.slice(0, 8),
    results: [d[0]],
    callerSaved: [...d.slice(16, 30), ...d.slice(0, 8)],
    calleeSaved: d.slice(8, 16),
  },
  fillsLastRegister: false,
  spare: x[15],
}

const wordFlags: Record<Condition, Flags> = {
  eq: ['eq', 'ne'],
  ne: ['ne', 'eq'],
  lt: ['lt', 'ge'],
  le: ['le', 'gt'],
  gt: ['gt', 'le'],
  ge: ['ge', 'lt'],
  below: ['lo', 'hs'],
  notBelow: ['hs', 'lo'],
}
/** The signed "less" states also hold for a NaN. */
const doubleFlags: Record<Condition, Flags> = { ...wordFlags, lt: ['mi', 'pl'], le: ['ls', 'hi'] }
const overflowFlags: Flags = ['vs', 'vc']

const mnemonics = {
  add: 'add',
  sub: 'sub',
  mul: 'mul',
  div: 'sdiv',
  and: 'and',
  or: 'orr',
  xor: 'eor',
  shl: 'lsl',
  sar: 'asr',
  mulHigh: 'smulh',
}

/** A conditional branch reaches 1 MB; this many steps and blocks stay well within that. */
const MAX_SIZE_FOR_NEAR_BRANCHES = 8000

const fitsImmediate = (value: bigint): boolean => value >= 0n && value < 4096n
const isZero = (source: Source): boolean => source.kind === 'word' && source.value === 0n
const sizedName = (register: MachineRegister, bytes: Width): string =>
  bytes === 8 ? register.name : `w${register.index}`
const stackAddress = ({ offset }: Slot): Source => ({ kind: 'stack', offset })

function takesImmediate(operator: keyof typeof mnemonics, value: bigint): boolean {
  if (operator === 'add' || operator === 'sub') return fitsImmediate(value)
  if (operator === 'shl' || operator === 'sar') return true
  if (operator !== 'and' && operator !== 'or' && operator !== 'xor') return false
  const isOneRunOfBits = ((value + (value & -value)) & value) === 0n
  return value > 0n && isOneRunOfBits
}

export class AArch64Writer extends RoutineWriter {
  private readonly hasFarBranches: boolean

  constructor(output: Output, routine: Routine) {
    super(output, routine, convention)
    const size = this.code.blocks.reduce((sum, block) => sum + block.steps.length + block.successors.length, 0)
    this.hasFarBranches = size > MAX_SIZE_FOR_NEAR_BRANCHES
  }

  /** The frame record and the callee-saved registers. */
  private get savedBytes(): number {
    return 16 + 16 * Math.ceil(this.allocation.calleeSaved.length / 2)
  }

  private transferCalleeSaved(single: 'str' | 'ldr', pair: 'stp' | 'ldp'): void {
    const saved = this.allocation.calleeSaved
    for (let index = 0; index < saved.length; index++) {
      const memory = `[sp,#${16 + 8 * index}]`
      if (saved[index + 1]?.class === saved[index].class) {
        this.emit(`${pair} ${saved[index].name},${saved[++index].name},${memory}`)
      } else this.emit(`${single} ${saved[index].name},${memory}`)
    }
  }

  protected prologue(): number {
    const { savedBytes } = this
    const frameBytes = 16 * Math.ceil(this.localBytes / 16)
    this.emit(`stp x29,x30,[sp,#-${savedBytes}]!\nmov x29,sp`)
    this.transferCalleeSaved('str', 'stp')
    this.unwindNote(`def_cfa x29,${savedBytes}`)
    for (const [index, { name }] of [x[29], x[30], ...this.allocation.calleeSaved].entries()) {
      this.unwindNote(`offset ${name},${8 * index - savedBytes}`)
    }
    if (frameBytes > 0) this.emit(`sub sp,sp,${this.addend(wordSource(BigInt(frameBytes)), x[16])}`)
    return savedBytes + frameBytes
  }

  protected epilogue(): void {
    if (this.localBytes > 0) this.emit('mov sp,x29')
    this.transferCalleeSaved('ldr', 'ldp')
    this.emit(`ldp x29,x30,[sp],#${this.savedBytes}\nret`)
  }

  private inRegister(source: Source, scratch: MachineRegister): MachineRegister {
    if (source.kind === 'machine' && source.class === scratch.class) return source
    this.move(scratch, source)
    return scratch
  }

  /** The last operand of an addition, a subtraction or a comparison. */
  private addend(source: Source, scratch: MachineRegister): string {
    if (source.kind === 'word' && fitsImmediate(source.value)) return `#${source.value}`
    return this.inRegister(source, scratch).name
  }

  private page(symbol: string): string {
    return this.output.isElf ? symbol : `${symbol}@PAGE`
  }

  private pageOffset(symbol: string): string {
    return this.output.isElf ? `:lo12:${symbol}` : `${symbol}@PAGEOFF`
  }

  /** Uses x17, and x15 for an offset out of reach from a base that is itself in x17. */
  private memory(address: Source, offset: number, bytes: Width): string {
    if (address.kind === 'symbol') {
      this.move(x[17], { ...address, offset: address.offset + offset })
      return '[x17]'
    }
    const base = address.kind === 'stack' ? 'sp' : this.inRegister(address, x[17]).name
    if (address.kind === 'stack') offset += address.offset
    const isScaled = offset >= 0 && offset % bytes === 0 && offset < 4096 * bytes
    if (isScaled || (offset >= -256 && offset < 256)) return `[${base},#${offset}]`
    const index = base === 'x17' ? x[15] : x[17]
    this.moveInteger(index, BigInt(offset))
    return `[${base},${index.name}]`
  }

  private moveInteger({ name }: MachineRegister, value: bigint): void {
    const filler = value < 0n ? 0xffffn : 0n
    const lowest = value & 0xffffn
    this.emit(`mov ${name},#${value < 0n ? lowest - 0x10000n : lowest}`)
    for (let shift = 16n; shift < 64n; shift += 16n) {
      const part = (value >> shift) & 0xffffn
      if (part !== filler) this.emit(`movk ${name},#${part},lsl #${shift}`)
    }
  }

  protected move(to: Place, from: Source): void {
    if (to.kind === 'slot') this.store(from, stackAddress(to), 0, 8)
    else if (from.kind === 'slot') this.load(to, stackAddress(from), 0, 8)
    else if (from.kind === 'machine') {
      this.emit(`${to.class === 'word' && from.class === 'word' ? 'mov' : 'fmov'} ${to.name},${from.name}`)
    } else if (to.class === 'double') this.move(to, this.inRegister(from, x[16]))
    else if (from.kind === 'word') this.moveInteger(to, from.value)
    else if (from.kind === 'double') this.moveInteger(to, bitsOfDouble(from.value))
    else if (from.kind === 'stack') this.emit(`add ${to.name},sp,${this.addend(wordSource(BigInt(from.offset)), to)}`)
    else {
      // Mach-O has no room for a negative offset in these relocations.
      const symbol = this.output.name(from.name, Math.max(0, from.offset))
      const [name, offset] = symbol.split('+')
      const suffix = offset ? `+${offset}` : ''
      this.emit(`adrp ${to.name},${this.page(name)}${suffix}`)
      this.emit(`add ${to.name},${to.name},${this.pageOffset(name)}${suffix}`)
      if (from.offset < 0) this.emit(`sub ${to.name},${to.name},#${-from.offset}`)
    }
  }

  protected store(from: Source, address: Source, offset: number, bytes: Width): void {
    let value = bytes === 8 ? 'xzr' : 'wzr'
    if (!isZero(from))
      value = sizedName(from.kind === 'machine' && bytes === 8 ? from : this.inRegister(from, x[16]), bytes)
    this.emit(`${bytes === 1 ? 'strb' : 'str'} ${value},${this.memory(address, offset, bytes)}`)
  }

  protected load(to: Place, address: Source, offset: number, bytes: Width): void {
    const result = to.kind === 'machine' && (to.class === 'word' || bytes === 8) ? to : x[16]
    this.emit(`${bytes === 1 ? 'ldrb' : 'ldr'} ${sizedName(result, bytes)},${this.memory(address, offset, bytes)}`)
    this.copy(to, result)
  }

  protected wordOperation(operator: WordOperator | 'mulHigh', to: Place, left: Source, right: Source): void {
    const result = to.kind === 'machine' ? to : x[16]
    const first = this.inRegister(left, x[16]).name
    if (operator === 'rem') {
      const divisor = this.inRegister(right, x[17]).name
      this.emit(`sdiv x15,${first},${divisor}\nmsub ${result.name},x15,${divisor},${first}`)
    } else {
      const isImmediate = right.kind === 'word' && takesImmediate(operator, right.value)
      const second = isImmediate ? `#${right.value}` : this.inRegister(right, x[17]).name
      this.emit(`${mnemonics[operator]} ${result.name},${first},${second}`)
    }
    this.copy(to, result)
  }

  protected checked(operator: 'add' | 'sub' | 'mul', to: Place, left: Source, right: Source): Flags {
    const result = to.kind === 'machine' && to !== x[15] ? to : x[16]
    const first = this.inRegister(left, x[16]).name
    if (operator === 'mul') {
      const operands = `${first},${this.inRegister(right, x[17]).name}`
      this.emit(`smulh x15,${operands}\nmul ${result.name},${operands}\ncmp x15,${result.name},asr #63`)
    } else this.emit(`${operator}s ${result.name},${first},${this.addend(right, x[17])}`)
    this.copy(to, result)
    return operator === 'mul' ? wordFlags.ne : overflowFlags
  }

  protected doubleOperation(operator: DoubleOperator, to: Place, left: Source, right: Source): void {
    const result = to.kind === 'machine' ? to : d[30]
    this.emit(`${operator} ${result.name},${this.inRegister(left, d[30]).name},${this.inRegister(right, d[31]).name}`)
    this.copy(to, result)
  }

  protected toDouble(to: Place, from: Source): void {
    const result = to.kind === 'machine' ? to : d[30]
    this.emit(`scvtf ${result.name},${this.inRegister(from, x[16]).name}`)
    this.copy(to, result)
  }

  protected compareWords(condition: Condition, left: Source, right: Source): Flags {
    this.emit(`cmp ${this.inRegister(left, x[16]).name},${this.addend(right, x[17])}`)
    return wordFlags[condition]
  }

  protected compareDoubles(condition: Condition, left: Source, right: Source): Flags {
    this.emit(`fcmp ${this.inRegister(left, d[30]).name},${this.inRegister(right, d[31]).name}`)
    return doubleFlags[condition]
  }

  protected setIf(flags: Flags, to: Place): void {
    const result = to.kind === 'machine' ? to : x[16]
    this.emit(`cset ${result.name},${flags[0]}`)
    this.copy(to, result)
  }

  protected jumpIf(state: string, label: string): void {
    if (!this.hasFarBranches) {
      this.emit(`b.${state} ${label}`)
      return
    }
    const pairs = [...Object.values(wordFlags), ...Object.values(doubleFlags), overflowFlags]
    const [holds, fails] = pairs.find((flags) => flags.includes(state))!
    const skip = this.output.newLabel()
    this.emit(`b.${state === holds ? fails : holds} ${skip}\nb ${label}\n${skip}:`)
  }

  protected jump(label: string): void {
    this.emit(`b ${label}`)
  }

  protected jumpThroughTable(value: Source, lowest: bigint, labels: string[], otherwise: string): void {
    const table = this.output.newLabel()
    this.wordOperation('sub', x[16], value, wordSource(lowest))
    this.jumpIf(this.compareWords('notBelow', x[16], wordSource(BigInt(labels.length)))[0], otherwise)
    this.emit(`adr x17,${table}\nadd x17,x17,x16,lsl #2\nbr x17\n${table}:`)
    for (const label of labels) this.jump(label)
  }

  protected call(symbol: string | undefined): void {
    this.emit(symbol ? `bl ${symbol}` : 'blr x8')
  }

  protected indirectTarget(): MachineRegister {
    return x[8]
  }

  protected extendBoolResult(): void {
    this.emit('and x0,x0,#255')
  }

  protected trap(): void {
    this.emit('brk #1')
  }
}
