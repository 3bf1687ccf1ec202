// Large constant arrays as bytes, which take a tenth of the room of their initializers. `array_literal.c` reads them.
//
// A value is its tag and then: for an int a number, with the sign in its lowest bit; for a float its bits as a number;
// for a string its length and bytes; for an array twice its count, plus one if keys precede its values, and its items.
// A number is groups of seven bits, lowest first, each but the last with the eighth set.

import { bitsOfDouble } from '../backend/operands.ts'
import { type Constant, type ConstantArray, isArray, isList } from './constant.ts'
import { Tag, tagOf, typeOfConstant } from './type.ts'

/** Smaller arrays share their strings with the code, which makes looking up their keys quicker. */
const fewestPackedValues = 256

const valueCount = (value: Constant): number =>
  isArray(value) ? [...value.entries.values()].reduce<number>((sum, item) => sum + valueCount(item), 1) : 1

export const isWorthPacking = (array: ConstantArray): boolean => valueCount(array) > fewestPackedValues

function packNumber(number: bigint | number): string {
  let [rest, bytes] = [BigInt.asUintN(64, BigInt(number)), '']
  for (; rest > 127n; rest >>= 7n) bytes += String.fromCharCode(Number(rest & 127n) + 128)
  return bytes + String.fromCharCode(Number(rest))
}

export const packInt = (value: bigint): string => packNumber((value << 1n) ^ (value >> 63n))

export function pack(value: Constant): string {
  if (isArray(value)) {
    const hasKeys = !isList(value)
    const items = [...value.entries].map(([key, item]) => (hasKeys ? pack(key) : '') + pack(item))
    return packNumber(Tag.Array) + packNumber(items.length * 2 + Number(hasKeys)) + items.join('')
  }
  const tag = packNumber(tagOf(typeOfConstant(value))!)
  if (typeof value === 'bigint') return tag + packInt(value)
  if (typeof value === 'number') return tag + packNumber(bitsOfDouble(value))
  return typeof value === 'string' ? tag + packNumber(value.length) + value : tag
}
