// Arithmetic, comparisons and conversions. Known numbers are machine instructions; the rest goes to the runtime.
//
// The C compiler inlines the runtime's fast paths. The assembly emitter cannot, so for it ints are tested for here.

import { mayOverload } from '../../analysis/overloads.ts'
import type { Block, Condition, DoubleOperator, Pair, WordOperator } from '../../backend/lir.ts'
import { mayBeNumeric } from '../../ir/fold.ts'
import { type Instruction, textOfValue } from '../../ir/ir.ts'
import {
  ARRAY,
  BOOL,
  FALSE,
  FLOAT,
  INT,
  isEnumCase,
  may,
  NULL,
  NUMBER,
  OBJECT,
  only,
  STRING,
  Tag,
  TRUE,
  typeOf,
} from '../../ir/type.ts'
import { signatures } from '../signatures.ts'
import { type Held, plain, tested } from '../values.ts'
import { address, always, immediate, impossible, isDouble, type Test, test } from '../writer.ts'
import { borrowedList } from './calls.ts'
import type { Selector } from './selector.ts'

const wordOperators: Partial<Record<string, WordOperator>> = {
  add: 'add',
  increment: 'add',
  subtract: 'sub',
  decrement: 'sub',
  multiply: 'mul',
  modulo: 'rem',
  shiftLeft: 'shl',
  shiftRight: 'sar',
  bitAnd: 'and',
  bitOr: 'or',
  bitXor: 'xor',
}
const doubleOperators: Partial<Record<string, DoubleOperator>> = {
  add: 'fadd',
  subtract: 'fsub',
  multiply: 'fmul',
  divide: 'fdiv',
}
const conditions: Partial<Record<string, Condition>> = { equal: 'eq', identical: 'eq', less: 'lt', lessOrEqual: 'le' }
const opposites: Record<Condition, Condition> = {
  eq: 'ne',
  ne: 'eq',
  lt: 'ge',
  ge: 'lt',
  le: 'gt',
  gt: 'le',
  below: 'notBelow',
  notBelow: 'below',
}

const allAre = (values: readonly Instruction[], tags: number): boolean => values.every(({ type }) => only(type, tags))

function intsAreWorthTesting(code: Selector, { args }: Instruction): boolean {
  return (
    allAre(args, INT) ||
    (args.every(({ type }) => may(type, INT)) && (code.callsFastPaths || allAre(args, NUMBER | NULL)))
  )
}

function requireInts(code: Selector, { args }: Instruction, bail: Block): void {
  for (const value of args) code.require(code.is(value, INT), bail)
}

/** Adds, subtracts or multiplies ints, and leaves for `overflow` if the result is none. */
export function checkedArithmetic(code: Selector, { op, args: [first, second] }: Instruction, overflow: Block): Held {
  const [left, right] = [code.word(first), second ? code.word(second) : immediate(1)]
  const [to, ok] = [code.register(), code.block()]
  code.end({ op: 'checked', operator: wordOperators[op] as 'add', to, left, right, ok, overflow }, ok)
  return plain(to, Tag.Int)
}

/** Leaves for `bail` where the result is no int, or an error. */
function intArithmetic(code: Selector, instruction: Instruction, operator: WordOperator, bail: Block | null): Held {
  const [first, second] = instruction.args
  const [left, right] = [code.word(first), second ? code.word(second) : immediate(1)]
  if (bail && (operator === 'add' || operator === 'sub' || operator === 'mul') && may(instruction.type, FLOAT)) {
    return checkedArithmetic(code, instruction, bail)
  }
  if (bail && !isSafeOperand(operator, second))
    code.require(operator === 'rem' ? test(right, 'gt', 0) : test(right, 'below', 64), bail)
  return plain(code.compute(operator, left, right), Tag.Int)
}

function isSafeOperand(operator: WordOperator, right: Instruction): boolean {
  if (operator === 'rem') return right.type.min > 0n
  return (operator !== 'shl' && operator !== 'sar') || (right.type.min >= 0n && right.type.max < 64n)
}

/** Such a constant has no place in a machine instruction, even one that never runs. */
function isNeverSafe(operator: WordOperator, right: Instruction): boolean {
  if (operator === 'rem') return right.type.max <= 0n
  return (operator === 'shl' || operator === 'sar') && (right.type.max < 0n || right.type.min >= 64n)
}

export function selectArithmetic(code: Selector, instruction: Instruction): Held {
  const { op, args, type } = instruction
  const [wordOperator, doubleOperator] = [wordOperators[op], doubleOperators[op]]
  const runtime = (): Held => code.callRuntime(instruction)
  const inDoubles = (): Held =>
    plain(code.compute(doubleOperator!, code.number(args[0]), code.number(args[1])), Tag.Float)
  if (
    doubleOperator &&
    type.tags === FLOAT &&
    allAre(args, NUMBER) &&
    args.some((value) => value.type.tags === FLOAT)
  ) {
    if (op !== 'divide') return inDoubles()
    const divide = (bail: Block): Held => {
      code.require(test(code.number(args[1]), 'ne', { kind: 'double', value: 0 }), bail)
      return inDoubles()
    }
    return code.withFastPath(instruction, type, divide, runtime)
  }
  if (!wordOperator || !intsAreWorthTesting(code, instruction) || isNeverSafe(wordOperator, args[1])) return runtime()
  if (allAre(args, INT) && type.tags === INT && isSafeOperand(wordOperator, args[1]))
    return intArithmetic(code, instruction, wordOperator, null)
  if (code.compact) return runtime()
  const fast = (bail: Block): Held => {
    requireInts(code, instruction, bail)
    return intArithmetic(code, instruction, wordOperator, bail)
  }
  const rarelyFloat = args.every(
    (value) => !may(value.type, FLOAT) || value.type.min !== typeOf(INT).min || !doubleOperator,
  )
  return code.withFastPath(
    instruction,
    type,
    fast,
    doubleOperator && allAre(args, NUMBER) ? inDoubles : runtime,
    rarelyFloat,
  )
}

/** Against a constant string, the length and first byte usually settle it. */
function selectTextComparison(code: Selector, { op, args }: Instruction): Held | undefined {
  const position = args.findIndex((value) => textOfValue(value) !== undefined)
  if (position < 0 || (op !== 'identical' && op !== 'equal')) return undefined
  const [text, other] = [textOfValue(args[position])!, args[1 - position]]
  if (op === 'equal' && (mayBeNumeric(text) || other.type.tags !== STRING)) return undefined
  const known = [code.word(args[position]), immediate(text.length), immediate(text.charCodeAt(0) || 0)]
  const compare = (): Held => code.callFor('bool', typeOf(BOOL), 'op_is_text', [code.box(other), ...known])
  if (!code.takesShortPaths) return compare()
  const result = code.allocate(typeOf(BOOL))
  const compareIfAlike = (differs: Block): void => {
    code.require(code.is(other, STRING), differs)
    code.require(test(code.read(code.word(other), 'String.length'), 'eq', text.length), differs)
    if (text) code.require(test(code.load(code.word(other), code.offsetOf('String.data'), 1), 'eq', known[2]), differs)
    code.assign(result, text.length > 1 ? compare() : tested(always))
  }
  code.attempt(compareIfAlike, () => code.assign(result, tested(impossible)), false)
  return result
}

export function selectComparison(code: Selector, instruction: Instruction): Held {
  const { op, args } = instruction
  const [left, right] = args
  const condition = conditions[op]
  const asWords = (): Held => tested(test(code.word(left), condition!, code.word(right)))
  if (!condition) return code.callRuntime(instruction)
  if (allAre(args, INT) || (op === 'identical' && allAre(args, OBJECT))) return asWords()
  if (op === 'identical' ? allAre(args, FLOAT) : allAre(args, NUMBER) && args.some(({ type }) => type.tags === FLOAT)) {
    return tested(test(code.number(left), condition, code.number(right)))
  }
  const other = args.find((_, index) => isEnumCase(args[1 - index].type))
  if (other && op === 'equal') {
    const sameCase = (bail: Block): Held => {
      code.require(code.is(other, OBJECT), bail)
      return asWords()
    }
    return code.withFastPath(instruction, typeOf(BOOL), sameCase, () => code.callRuntime(instruction))
  }
  const text = selectTextComparison(code, instruction)
  if (text || !intsAreWorthTesting(code, instruction)) return text ?? code.callRuntime(instruction)
  const fast = (bail: Block): Held => {
    requireInts(code, instruction, bail)
    return asWords()
  }
  return code.withFastPath(instruction, typeOf(BOOL), fast, () => code.callRuntime(instruction), false)
}

export function selectExtreme(code: Selector, instruction: Instruction): Held {
  const { op, args, type } = instruction
  const [first, ...rest] = args
  const ints = (bail: Block): Held => {
    requireInts(code, instruction, bail)
    const best = code.register()
    code.move(best, code.word(first))
    for (const other of rest)
      code.when(test(code.word(other), op === 'min' ? 'lt' : 'gt', best), () => code.move(best, code.word(other)))
    return plain(best, Tag.Int)
  }
  const runtime = (): Held => {
    if (rest.length === 1)
      return code.callForPair(
        'op_extreme',
        code.box(first),
        code.box(rest[0]),
        immediate(op === 'min' ? -1 : 1),
        code.site(instruction),
      )
    code.enterSite(instruction)
    return code.callTyped(address(`php_${op}`), signatures.extreme, code.box(first), borrowedList(code, rest)) as Pair
  }
  return args.every((value) => may(value.type, INT))
    ? code.withFastPath(instruction, type, ints, runtime, false)
    : runtime()
}

export function negate(code: Selector, condition: Test): Test {
  if (condition === always || condition === impossible) return condition === always ? impossible : always
  // With a NaN, neither an ordering nor its opposite holds.
  const ordersDoubles = isDouble(condition.left) && condition.condition !== 'eq' && condition.condition !== 'ne'
  return ordersDoubles
    ? test(code.truth(condition), 'eq', 0)
    : { ...condition, condition: opposites[condition.condition] }
}

export function lengthOf(code: Selector, value: Instruction): Held {
  const length = may(value.type, STRING)
    ? code.read(code.word(value), 'String.length')
    : code.read(code.word(value), 'Array.count')
  return plain(length, Tag.Int)
}

export function selectToBool(code: Selector, instruction: Instruction): Held {
  const [value] = instruction.args
  const { type } = value
  const isPlain = !mayOverload(code.world, type, 'casts')
  const runtime = (): Held => code.callRuntime(instruction, isPlain ? 'op_plain_to_bool' : 'op_to_bool')
  if (isPlain && only(type, NULL | BOOL | OBJECT)) return tested(code.is(value, TRUE | OBJECT))
  if (type.tags === INT) return tested(test(code.word(value), 'ne', 0))
  if (type.tags === ARRAY) return tested(test(code.asWord(lengthOf(code, value)), 'ne', 0))
  if (!code.callsFastPaths || !may(type, BOOL)) return runtime()
  const fast = (bail: Block): Held => {
    code.require(code.is(value, NULL | FALSE | TRUE), bail)
    return tested(code.is(value, TRUE))
  }
  return code.withFastPath(instruction, typeOf(BOOL), fast, runtime, false)
}
