// The types of arithmetic and comparisons, with the ranges of ints. A range that fits 64 bits needs no overflow check.

import { intMax, intMin, largest, smallest } from '../ir/constant.ts'
import { type ArithmeticOp, type ComparisonOp, foldArithmetic, foldComparison } from '../ir/fold.ts'
import {
  ARRAY,
  BOOL,
  constantOf,
  FALSE,
  FLOAT,
  INT,
  intRange,
  isConstant,
  isEmptyArray,
  may,
  NULL,
  NUMBER,
  never,
  only,
  restrict,
  STRING,
  TRUE,
  type Type,
  typeOf,
  typeOfConstant,
  union,
} from '../ir/type.ts'

/** The numbers that an operand can become. */
function numeric(type: Type): Type {
  if (may(type, STRING)) return typeOf(NUMBER)
  let result = restrict(type, NUMBER)
  if (may(type, NULL | FALSE)) result = union(result, intRange(0n, 0n))
  return may(type, TRUE) ? union(result, intRange(1n, 1n)) : result
}

function integral(type: Type): Type {
  const number = numeric(type)
  return may(number, FLOAT) ? typeOf(INT) : number
}

/** The bounds of the exact result for two ints. */
function exactRange(op: 'add' | 'subtract' | 'multiply', left: Type, right: Type): [bigint, bigint] {
  if (op === 'add') return [left.min + right.min, left.max + right.max]
  if (op === 'subtract') return [left.min - right.max, left.max - right.min]
  const corners = [left.min * right.min, left.min * right.max, left.max * right.min, left.max * right.max]
  return [smallest(...corners), largest(...corners)]
}

function overflowing(op: 'add' | 'subtract' | 'multiply', left: Type, right: Type): Type {
  const floats = may(left, FLOAT) || may(right, FLOAT) ? typeOf(FLOAT) : never
  if (!may(left, INT) || !may(right, INT)) return floats
  const [min, max] = exactRange(op, left, right)
  if (min >= intMin && max <= intMax) return union(intRange(min, max), floats)
  return union(intRange(largest(min, intMin), smallest(max, intMax)), typeOf(FLOAT))
}

function bitwise(op: ArithmeticOp, left: Type, right: Type): Type {
  if (left.tags === 0 || right.tags === 0) return never
  switch (op) {
    case 'modulo': {
      const bound = largest(-right.min, right.max, 1n) - 1n
      return intRange(left.min >= 0n ? 0n : -bound, smallest(bound, largest(left.max, 0n)))
    }
    case 'shiftRight':
      if (right.min < 0n || right.min > 63n) return typeOf(INT)
      return intRange(smallest(left.min >> right.min, 0n), largest(left.max >> right.min, 0n))
    case 'shiftLeft':
      if (left.min < 0n || right.min < 0n || right.max > 62n || left.max << right.max > intMax) return typeOf(INT)
      return intRange(0n, left.max << right.max)
    case 'bitAnd': {
      const limits = [left, right].filter(({ min }) => min >= 0n).map(({ max }) => max)
      return limits.length > 0 ? intRange(0n, smallest(...limits)) : typeOf(INT)
    }
    default:
      if (left.min < 0n || right.min < 0n) return typeOf(INT)
      return intRange(0n, (1n << BigInt(largest(left.max, right.max).toString(2).length)) - 1n)
  }
}

export function arithmeticType(op: ArithmeticOp, left: Type, right: Type): Type {
  const folded =
    isConstant(left) && isConstant(right) ? foldArithmetic(op, constantOf(left), constantOf(right)) : undefined
  if (folded !== undefined) return typeOfConstant(folded)
  const both = (tags: number): Type => (may(left, tags) && may(right, tags) ? typeOf(tags) : never)
  switch (op) {
    case 'add':
      return union(overflowing(op, numeric(left), numeric(right)), both(ARRAY))
    case 'subtract':
    case 'multiply':
      return overflowing(op, numeric(left), numeric(right))
    case 'divide':
    case 'power':
      return typeOf(only(left, FLOAT) || only(right, FLOAT) ? FLOAT : NUMBER)
    case 'bitAnd':
    case 'bitOr':
    case 'bitXor':
      return union(bitwise(op, integral(left), integral(right)), both(STRING))
    default:
      return bitwise(op, integral(left), integral(right))
  }
}

export const bitNotType = (operand: Type): Type =>
  operand.tags === INT ? intRange(~operand.max, ~operand.min) : typeOf(may(operand, STRING) ? INT | STRING : INT)

/** Of `++` and `--`. */
export function stepType(op: 'increment' | 'decrement', operand: Type): Type {
  let result = overflowing(op === 'increment' ? 'add' : 'subtract', restrict(operand, NUMBER), intRange(1n, 1n))
  if (may(operand, NULL)) result = union(result, op === 'increment' ? intRange(1n, 1n) : typeOf(NULL))
  if (may(operand, STRING)) result = union(result, typeOf(STRING | NUMBER))
  return union(result, restrict(operand, BOOL))
}

export function extremeType(op: 'min' | 'max', left: Type, right: Type): Type {
  if (left.tags !== INT || right.tags !== INT) return union(left, right)
  const pick = op === 'min' ? smallest : largest
  return intRange(pick(left.min, right.min), pick(left.max, right.max))
}

export function comparisonType(op: ComparisonOp, left: Type, right: Type): Type {
  const folded =
    isConstant(left) && isConstant(right) ? foldComparison(op, constantOf(left), constantOf(right)) : undefined
  if (folded !== undefined) return typeOfConstant(folded)
  if (op === 'identical' && isEmptyArray(left) && isEmptyArray(right)) return typeOf(TRUE)
  if (op === 'compare') return intRange(-1n, 1n)
  if (op === 'identical' && (left.tags & right.tags) === 0) return typeOf(FALSE)
  if (left.tags !== INT || right.tags !== INT) return typeOf(BOOL)
  if (op === 'less') return typeOf(left.max < right.min ? TRUE : left.min >= right.max ? FALSE : BOOL)
  if (op === 'lessOrEqual') return typeOf(left.max <= right.min ? TRUE : left.min > right.max ? FALSE : BOOL)
  return typeOf(left.max < right.min || left.min > right.max ? FALSE : BOOL)
}
