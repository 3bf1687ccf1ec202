// PHP values known at build time. An int is a bigint, a float a number, and `undefined` is an unset variable.

export type Key = bigint | string
export type Constant = undefined | null | boolean | bigint | number | string | ConstantArray

export interface ConstantArray {
  readonly entries: ReadonlyMap<Key, Constant>
}

export const intMax = 2n ** 63n - 1n
export const intMin = -(2n ** 63n)

const ascending = (left: bigint, right: bigint): number => (left < right ? -1 : Number(left > right))
export const smallest = (...values: bigint[]): bigint => values.sort(ascending)[0]
export const largest = (...values: bigint[]): bigint => values.sort(ascending)[values.length - 1]

export const fitsInt = (value: bigint): boolean => value >= intMin && value <= intMax
export const isArray = (value: Constant): value is ConstantArray => typeof value === 'object' && value !== null

/** The array key that a value stands for, unless using it as one warns or throws. */
export function keyOf(value: Constant): Key | undefined {
  if (typeof value === 'bigint') return value
  if (typeof value === 'boolean') return value ? 1n : 0n
  if (typeof value !== 'string') return undefined
  if (!/^(?:0|-?[1-9]\d{0,18})$/.test(value)) return value
  const number = BigInt(value)
  return fitsInt(number) ? number : value
}

export function isList(array: ConstantArray): boolean {
  let expected = 0n
  for (const key of array.entries.keys()) if (key !== expected++) return false
  return true
}

/** The result of `(bool)`, unless the conversion warns. */
export function truthOf(value: Constant): boolean | undefined {
  if (isArray(value)) return value.entries.size > 0
  return Number.isNaN(value) ? undefined : Boolean(value) && value !== '0'
}

/** The result of `(string)`, unless it warns or, as for a float, depends on a run-time setting. */
export function textOf(value: Constant): string | undefined {
  if (typeof value === 'string') return value
  if (typeof value === 'bigint') return String(value)
  if (value === true) return '1'
  return value === false || value === null ? '' : undefined
}

export function describeConstant(value: Constant): string {
  if (value === undefined) return 'undef'
  if (typeof value === 'string') return JSON.stringify(value)
  if (typeof value === 'number') return Object.is(value, -0) ? '-0.0' : `${value}${Number.isInteger(value) ? '.0' : ''}`
  if (!isArray(value)) return String(value)
  const items = [...value.entries].map(([key, item]) => `${describeConstant(key)} => ${describeConstant(item)}`)
  return `[${items.join(', ')}]`
}
