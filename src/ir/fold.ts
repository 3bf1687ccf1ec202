// Computes operators on constants. The answer is `undefined` wherever PHP would warn or throw, and for the rarer mixes
// of types: those are left to the runtime, which is the one full statement of PHP's rules.

import { type Constant, fitsInt, intMin, isArray, keyOf, textOf, truthOf } from './constant.ts'

export type ArithmeticOp =
  | 'add'
  | 'subtract'
  | 'multiply'
  | 'divide'
  | 'power'
  | 'modulo'
  | 'shiftLeft'
  | 'shiftRight'
  | 'bitAnd'
  | 'bitOr'
  | 'bitXor'
export type ComparisonOp = 'equal' | 'identical' | 'less' | 'lessOrEqual' | 'compare'

const isNumber = (value: Constant): value is bigint | number => typeof value === 'bigint' || typeof value === 'number'

function foldInts(op: ArithmeticOp, left: bigint, right: bigint): Constant {
  const orFloat = (exact: bigint): Constant => (fitsInt(exact) ? exact : foldFloats(op, Number(left), Number(right)))
  switch (op) {
    case 'add':
      return orFloat(left + right)
    case 'subtract':
      return orFloat(left - right)
    case 'multiply':
      return orFloat(left * right)
    case 'divide':
      if (right === 0n) return undefined
      return left % right === 0n ? orFloat(left / right) : Number(left) / Number(right)
    case 'power':
      return right >= 0n && right < 64n && fitsInt(left ** right) ? left ** right : undefined
    case 'modulo':
      return right === 0n ? undefined : left % right
    case 'shiftLeft':
      return right < 0n ? undefined : right > 63n ? 0n : BigInt.asIntN(64, left << right)
    case 'shiftRight':
      return right < 0n ? undefined : left >> (right > 63n ? 63n : right)
    case 'bitAnd':
      return left & right
    case 'bitOr':
      return left | right
    case 'bitXor':
      return left ^ right
  }
}

function foldFloats(op: ArithmeticOp, left: number, right: number): Constant {
  if (op === 'add') return left + right
  if (op === 'subtract') return left - right
  if (op === 'multiply') return left * right
  return op === 'divide' && right !== 0 ? left / right : undefined
}

export function foldArithmetic(op: ArithmeticOp, left: Constant, right: Constant): Constant {
  if (typeof left === 'bigint' && typeof right === 'bigint') return foldInts(op, left, right)
  return isNumber(left) && isNumber(right) ? foldFloats(op, Number(left), Number(right)) : undefined
}

export const mayBeNumeric = (text: string): boolean => /^[\s+\-.]*\d/.test(text)

export function foldComparison(op: ComparisonOp, left: Constant, right: Constant): Constant {
  if (op === 'identical') return isArray(left) && isArray(right) ? undefined : left === right
  let pair: [bigint | number | string, bigint | number | string]
  if (isNumber(left) && isNumber(right)) {
    pair = typeof left === typeof right ? [left, right] : [Number(left), Number(right)]
    if (pair.some(Number.isNaN)) return undefined
  } else if (typeof left === 'string' && typeof right === 'string' && !(mayBeNumeric(left) && mayBeNumeric(right))) {
    pair = [left, right]
  } else return undefined
  const order = pair[0] < pair[1] ? -1n : pair[0] > pair[1] ? 1n : 0n
  return op === 'compare' ? order : op === 'equal' ? order === 0n : op === 'less' ? order < 0n : order <= 0n
}

export function foldToInt(value: Constant): Constant {
  if (typeof value === 'number') return Math.abs(value) < -Number(intMin) ? BigInt(Math.trunc(value)) : undefined
  const key = value === null ? 0n : keyOf(value)
  return typeof key === 'bigint' ? key : undefined
}

export const foldToFloat = (value: Constant): Constant => (isNumber(value) ? Number(value) : undefined)

export function foldNot(value: Constant): Constant {
  const truth = truthOf(value)
  return truth === undefined ? undefined : !truth
}

export function foldConcat(parts: readonly Constant[]): Constant {
  const texts = parts.map(textOf)
  return texts.includes(undefined) ? undefined : texts.join('')
}

export function foldElement(container: Constant, index: Constant): Constant {
  const key = keyOf(index)
  if (key === undefined) return undefined
  if (isArray(container)) return container.entries.get(key)
  return typeof container === 'string' &&
    typeof key === 'bigint' &&
    typeof index !== 'boolean' &&
    typeof index !== 'number'
    ? container.at(Number(key))
    : undefined
}
