// A unit as C: registers are local variables and blocks are labels.
//
// A symbol that php.h declares goes by its own name, so that fast paths are inlined. Any other gets a prefixed name
// and an assembler label, and so cannot clash with a keyword, a macro or a function that the C compiler knows.
import { initializerOf, membersOf, wordLiteral } from './c-data.ts'
import type {
  Argument,
  Block,
  Condition,
  Data,
  Instruction,
  Operand,
  Register,
  Routine,
  Signature,
  SymbolDatum,
  Terminator,
} from './lir.ts'
import {
  bitsOfDouble,
  forEachPart,
  forEachRead,
  forEachWrite,
  hotBlocks,
  reachableBlocks,
  shapeOf,
  signatureOf,
} from './operands.ts'
import { checkedSymbol, type LineTables, type Platform, quotePath } from './output.ts'
import { markName } from './source-map.ts'

export interface CFile {
  readonly routines: readonly Routine[]
  /** Routines that another file defines, repeated here only to be inlined. */
  readonly copies: readonly Routine[]
  /** Every routine of the unit, by symbol. Only those that the file defines or repeats need their blocks. */
  readonly known: ReadonlyMap<string, Routine>
  readonly files: readonly string[]
  readonly data?: readonly Data[]
}

export interface COptions {
  readonly platform: Platform
  /** The functions and variables that php.h declares. */
  readonly declared: ReadonlySet<string>
  /** The local symbols that other files of the same unit refer to. */
  readonly promoted?: ReadonlySet<string>
  readonly debug?: LineTables
  /** Call the runtime's fast paths instead of inlining them. */
  readonly callsFastPaths?: boolean
}

type Call = Extract<Instruction, { op: 'call' }>

/** In steps and blocks, the largest routine that is offered for inlining. */
const MAX_INLINE_SIZE = 120

const prelude = `#include "php.h"
#pragma GCC visibility push(hidden)
// With the usual nine to one, a loop with many guards would seem to end at once.
#define expect(test, truth) __builtin_expect_with_probability(test, truth, 0.999)

typedef int64_t W;
typedef uint64_t U;
#define BITS(number) ((union { double from; W to; }){number}.to)
#define DOUBLE(bits) ((union { W from; double to; }){bits}.to)
// A register may be read before it is written, which Clang would take as proof that the path is never run.
#ifdef __clang__
#define ANY = 0
#else
#define ANY
#endif
// Clang takes two names with one label for one function, unless a label starts with its mark for "as it is".
#if defined(__clang__) && !defined(__APPLE__)
#define APART "\\001"
#else
#define APART
#endif`

const types = {
  word: 'W',
  double: 'double',
  pair: 'Value',
  pointer: 'void *',
  bool: 'bool',
  int32: 'int32_t',
  uint32: 'uint32_t',
  void: 'void',
}
const memoryTypes = { 1: 'uint8_t', 4: 'uint32_t', 8: 'W' }
const comparisons = { eq: '==', ne: '!=', lt: '<', le: '<=', gt: '>', ge: '>=', below: '<', notBelow: '>=' }
const operators = {
  add: '+',
  sub: '-',
  mul: '*',
  div: '/',
  rem: '%',
  and: '&',
  or: '|',
  xor: '^',
  sar: '>>',
  fadd: '+',
  fsub: '-',
  fmul: '*',
  fdiv: '/',
}

export const sizeOf = (routine: Routine): number =>
  routine.blocks.reduce((sum, block) => sum + 1 + block.instructions.filter(({ op }) => op !== 'position').length, 0)

/** Asked to inline a routine that recurses, GCC can go on for minutes. */
export const isInlinable = (routine: Routine): boolean =>
  routine.tier !== 'cold' && !routine.recursive && sizeOf(routine) <= MAX_INLINE_SIZE

function doubleLiteral(value: number): string {
  if (!Number.isFinite(value) || Object.is(value, -0)) return `DOUBLE(${wordLiteral(bitsOfDouble(value))})`
  return `(${value.toExponential()})`
}

const ownName = (symbol: string): string => `g_${symbol.replaceAll('.', '$')}`

const prototype = (declarator: string, { params, returns }: Signature): string =>
  `${types[returns]} ${declarator}(${params.map((type) => types[type]).join(', ') || 'void'})`

class CWriter {
  private readonly file: CFile
  private readonly options: COptions
  private readonly lines: string[] = []
  /** By what they declare. */
  private readonly declarations = new Map<string, string>()
  private readonly defined: ReadonlySet<Routine>
  private hot = new Set<Block>()
  private labels = new Map<Block, string>()
  private position = ''
  /** Functions of the runtime that are called under a second name, so that they are not inlined. */
  private readonly outlined = new Set<string>()
  private mayInline: (name: string) => boolean = () => true

  constructor(file: CFile, options: COptions) {
    this.file = file
    this.options = options
    this.defined = new Set(file.routines)
  }

  write(): string {
    const { routines, copies, data = [] } = this.file
    this.writeData(data)
    for (const routine of [...copies, ...routines]) this.writeRoutine(routine)
    return [
      // Or the name of a temporary file would get into the object.
      '#line 1 "generated.c"',
      this.options.callsFastPaths ? '#define FAST extern inline __attribute__((gnu_inline, noinline))' : '',
      prelude,
      ...this.declarations.values(),
      ...Array.from(
        this.outlined,
        (name) => `extern __typeof__(${name}) outlined_${name} ${this.label(name, 'APART ')};`,
      ),
      this.lines.join('\n'),
      '',
    ].join('\n')
  }

  private specifiersOf(routine: Routine): string {
    if (this.file.copies.includes(routine)) return 'extern inline __attribute__((gnu_inline)) '
    if (!this.defined.has(routine)) return ''
    const isGlobal = routine.exported || this.options.promoted?.has(routine.symbol)
    if (isGlobal) return isInlinable(routine) ? 'inline __attribute__((gnu_inline)) ' : ''
    return isInlinable(routine) ? 'static inline ' : 'static '
  }

  private isDeclared(symbol: string): boolean {
    return this.options.declared.has(symbol) && !this.file.known.has(symbol)
  }

  private identifier(symbol: string, signature?: Signature): string {
    if (this.isDeclared(symbol)) return symbol
    const name = ownName(symbol)
    const routine = this.file.known.get(symbol)
    if (routine)
      return this.declare(name, symbol, () => this.specifiersOf(routine) + prototype(name, signatureOf(routine)))
    if (!signature) return this.declare(name, symbol, () => `extern char ${name}[]`)
    // Two `extern` declarations may give one function different types. It may come from a shared library.
    const typed = `${name}$${signature.returns}$${signature.params.join('$')}`
    return this.declare(typed, symbol, () => `__attribute__((visibility("default"))) ${prototype(typed, signature)}`)
  }

  private declare(name: string, symbol: string, declaration: () => string): string {
    if (!this.declarations.has(name)) this.declarations.set(name, `${declaration()} ${this.label(symbol)};`)
    return name
  }

  private label(symbol: string, prefix = ''): string {
    const { platform } = this.options
    return `__asm__(${prefix}"${platform.format === 'macho' ? '_' : ''}${checkedSymbol(symbol)}")`
  }

  /** All is declared before any is defined, since data may refer to any other. */
  private writeData(data: readonly Data[]): void {
    const shared = `__attribute__((${this.options.platform.format === 'coff' ? 'selectany' : 'weak'})) `
    const typeNames = new Map<string, string>()
    const definitions = data.map((each) => {
      const [name, members] = [ownName(each.symbol), membersOf(each)]
      const isLocal = each.linkage === 'local' && !this.options.promoted?.has(each.symbol)
      if (!typeNames.has(members)) {
        const type = `struct data${typeNames.size}`
        typeNames.set(members, type)
        this.declarations.set(type, `${type} { ${members} };`)
      }
      const declarator = `${typeNames.get(members)} ${name}`
      this.declare(name, each.symbol, () => `${isLocal ? 'static' : 'extern'} ${declarator}`)
      return `${isLocal ? 'static ' : each.linkage === 'shared' ? shared : ''}${declarator}`
    })
    const addressOf = ({ symbol, offset, signature }: SymbolDatum): string =>
      `(char *)&${this.identifier(symbol, signature)}${offset ? ` + ${offset}` : ''}`
    for (const [index, each] of data.entries())
      this.lines.push(`${definitions[index]} = ${initializerOf(each, addressOf)};`)
  }

  private emit(statement: string): void {
    this.lines.push(`${this.position}  ${statement}`)
  }

  private writeRoutine(routine: Routine): void {
    const reachable = reachableBlocks(routine)
    const blocks = routine.blocks.filter((block) => reachable.has(block))
    this.hot = hotBlocks(routine)
    this.labels = new Map(blocks.map((block, index) => [block, `b${index}`]))
    const firstPosition = blocks[0].instructions.find(({ op }) => op === 'position')
    if (firstPosition) this.writeInstruction(firstPosition)
    const signature = signatureOf(routine)
    const params = signature.params.map((type, index) => `${types[type]} p${index}`).join(', ') || 'void'
    const name = this.identifier(routine.symbol)
    this.lines.push(`\n${this.position}${this.specifiersOf(routine)}${types[signature.returns]} ${name}(${params}) {`)
    this.declareRegisters(routine, blocks)
    if (routine.stackBytes > 0) this.emit(`_Alignas(8) char stack[${routine.stackBytes}];`)
    for (const [index, param] of routine.params.entries()) this.emit(this.assignment(param, `p${index}`))
    for (const block of blocks) {
      this.lines.push(`${this.labels.get(block)}:`)
      this.mayInline = (callee) => !block.cold && (routine.inlines?.has(callee) ?? true)
      for (const instruction of block.instructions) this.writeInstruction(instruction)
      this.writeTerminator(block.terminator, routine)
    }
    this.lines.push('}')
  }

  private declareRegisters(routine: Routine, blocks: readonly Block[]): void {
    const registers = { word: new Set<number>(), double: new Set<number>() }
    const note = (operand: Operand): void => {
      if (operand.kind === 'register') registers[operand.class].add(operand.id)
    }
    for (const param of routine.params) forEachPart(param, note)
    for (const block of blocks) {
      for (const step of [...block.instructions, block.terminator]) {
        forEachRead(step, note)
        forEachWrite(step, note)
      }
    }
    for (const shape of ['word', 'double'] as const) {
      const names = Array.from(registers[shape], (id) => `r${id} ANY`)
      if (names.length > 0) this.emit(`${types[shape]} ${names.join(', ')};`)
    }
    this.emit('Value pair;')
  }

  private pointer(address: Operand, offset: number): string {
    if (address.kind === 'stack') return `(stack + ${address.offset + offset})`
    if (address.kind !== 'symbol') return `((char *)${this.value(address)} + ${offset})`
    return `((char *)&${this.identifier(address.name)} + ${address.offset + offset})`
  }

  private value(argument: Argument): string {
    switch (argument.kind) {
      case 'register':
        return `r${argument.id}`
      case 'word':
        return wordLiteral(argument.value)
      case 'double':
        return doubleLiteral(argument.value)
      case 'pair':
        return `((Value){${this.bitsAs('word', argument.bits)}, ${this.value(argument.tag)}})`
      default:
        return `(W)${this.pointer(argument, 0)}`
    }
  }

  private bitsAs(shape: Register['class'], operand: Operand): string {
    if (shapeOf(operand) === shape) return this.value(operand)
    return `${shape === 'word' ? 'BITS' : 'DOUBLE'}(${this.value(operand)})`
  }

  private assignment(to: NonNullable<Call['to']>, expression: string): string {
    if (to.kind === 'register') return `r${to.id} = (${types[to.class]})${expression};`
    const bits = to.bits.class === 'double' ? 'DOUBLE(pair.bits)' : 'pair.bits'
    return `pair = ${expression}; r${to.bits.id} = ${bits}; r${to.tag.id} = pair.tag;`
  }

  private test({ condition, left, right }: { condition: Condition; left: Operand; right: Operand }): string {
    const cast = condition === 'below' || condition === 'notBelow' ? '(U)' : ''
    return `${cast}${this.value(left)} ${comparisons[condition]} ${cast}${this.value(right)}`
  }

  private callee(call: Call): string {
    const { target, signature } = call
    const name = typeof target === 'string' ? target : target.kind === 'symbol' && target.offset === 0 && target.name
    if (name && this.isDeclared(name) && !this.mayInline(name)) {
      this.outlined.add(name)
      return `outlined_${name}`
    }
    if (name && (signature || this.isDeclared(name) || this.file.known.has(name)))
      return this.identifier(name, signature)
    if (!signature) throw new Error(`A call of ${name || 'a pointer'} has no signature`)
    return `((${prototype('(*)', signature)})${this.value(target as Operand)})`
  }

  private writeInstruction(step: Instruction): void {
    switch (step.op) {
      case 'position': {
        if (!this.options.debug) break
        const name = this.options.debug === 'marks' ? markName(step.file, step.column) : this.file.files[step.file]
        this.position = `#line ${step.line || 1} ${quotePath(name)}\n`
        break
      }
      case 'store': {
        const type = shapeOf(step.from) === 'double' ? 'double' : memoryTypes[step.bytes]
        this.emit(`*(${type} *)${this.pointer(step.address, step.offset)} = ${this.value(step.from)};`)
        break
      }
      case 'call': {
        const call = `${this.callee(step)}(${step.args.map((argument) => this.value(argument)).join(', ')})`
        this.emit(step.to ? this.assignment(step.to, call) : `${call};`)
        break
      }
      default:
        this.emit(`r${step.to.id} = ${this.expression(step)};`)
    }
  }

  private expression(step: Exclude<Instruction, { op: 'position' | 'store' | 'call' }>): string {
    switch (step.op) {
      case 'move':
      case 'bitcast':
        return this.bitsAs(step.to.class, step.from)
      case 'toDouble':
        return this.value(step.from)
      case 'load': {
        const type = step.to.class === 'double' ? 'double' : memoryTypes[step.bytes]
        return `*(${step.isVolatile ? 'volatile ' : ''}${type} *)${this.pointer(step.address, step.offset)}`
      }
      case 'compare':
        return this.test(step)
      case 'shl':
        return `(U)${this.value(step.left)} << ${this.value(step.right)}`
      default:
        return `${this.value(step.left)} ${operators[step.op]} ${this.value(step.right)}`
    }
  }

  private goto(block: Block): string {
    return `goto ${this.labels.get(block)};`
  }

  private writeBranch(test: string, yes: Block, no: Block): void {
    if (this.hot.has(yes) !== this.hot.has(no)) test = `expect(${test}, ${Number(this.hot.has(yes))})`
    this.emit(`if (${test}) ${this.goto(yes)} ${this.goto(no)}`)
  }

  private writeTerminator(terminator: Terminator, routine: Routine): void {
    switch (terminator.op) {
      case 'jump':
        this.emit(this.goto(terminator.target))
        break
      case 'branch':
        this.writeBranch(this.test(terminator), terminator.yes, terminator.no)
        break
      case 'checked': {
        const { operator, to, left, right } = terminator
        const isEmulated = operator === 'mul' && this.options.platform.format === 'wasm'
        const check = isEmulated ? 'multiply_overflows' : `__builtin_${operator}_overflow`
        const test = `${check}(${this.value(left)}, ${this.value(right)}, &r${to.id})`
        this.writeBranch(test, terminator.overflow, terminator.ok)
        break
      }
      case 'switch': {
        const targets = new Map(terminator.cases.toReversed().map(({ value, target }) => [wordLiteral(value), target]))
        this.emit(`switch (${this.value(terminator.value)}) {`)
        for (const [value, target] of targets) this.emit(`case ${value}: ${this.goto(target)}`)
        this.emit(`default: ${this.goto(terminator.otherwise)} }`)
        break
      }
      case 'return':
        if (routine.returns === 'void') this.emit('return;')
        else this.emit(`return ${terminator.value ? this.value(terminator.value) : `(${types[routine.returns]}){0}`};`)
        break
      case 'unreachable':
        this.emit('__builtin_unreachable();')
    }
  }
}

export const emitC = (file: CFile, options: COptions): string => new CWriter(file, options).write()
