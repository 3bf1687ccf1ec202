// The values that PHP knows while it compiles, which decide some of its errors and are quoted in others.

import type { Binary, Expression, Name } from '../syntax/ast.ts'
import { lowerCase } from '../syntax/source.ts'
import { relativeClassWord } from './scope.ts'

/** Of an array, only whether it is empty matters. */
export type Literal = null | boolean | bigint | number | string | { readonly isEmpty: boolean }
export type LiteralType = 'null' | 'bool' | 'int' | 'float' | 'string' | 'array'

const namedLiterals: ReadonlyMap<string, Literal> = new Map([
  ['null', null],
  ['true', true],
  ['false', false],
])

export const namedLiteral = (name: Name): Literal | undefined =>
  namedLiterals.get(lowerCase(name.qualification === 'unqualified' ? name.text : name.resolved))

/** Undefined when it takes more than literals and simple arithmetic to know. */
export function literalValue(node: Expression): Literal | undefined {
  switch (node.kind) {
    case 'Int':
    case 'Float':
    case 'String':
      return node.value
    case 'Constant':
      return namedLiteral(node.name)
    case 'ClassName':
      return node.class.kind === 'Name' && !relativeClassWord(node.class.text) ? node.class.resolved : undefined
    case 'Array': {
      const isKnown = (part: Expression | null): boolean => !part || literalValue(part) !== undefined
      const allKnown = node.items.every((item) => item && !item.byRef && isKnown(item.key) && isKnown(item.value))
      return allKnown ? { isEmpty: node.items.length === 0 } : undefined
    }
    case 'Unary': {
      const operand = literalValue(node.operand)
      if (typeof operand === 'boolean' && node.operator === '!') return !operand
      if (typeof operand !== 'bigint' && typeof operand !== 'number') return undefined
      return node.operator === '-' ? -operand : node.operator === '+' ? operand : undefined
    }
    case 'Binary':
      return arithmeticValue(node)
    default:
      return undefined
  }
}

function arithmeticValue(node: Binary): Literal | undefined {
  const right = literalValue(node.right)
  if (typeof right !== 'bigint' && typeof right !== 'string') return undefined
  const left = literalValue(node.left)
  if (typeof left !== 'bigint' && typeof left !== 'string') return undefined
  if (node.operator === '.') return `${left}${right}`
  if (typeof left !== 'bigint' || typeof right !== 'bigint') return undefined
  const results: Partial<Record<Binary['operator'], bigint>> = {
    '+': left + right,
    '-': left - right,
    '*': left * right,
    '|': left | right,
    '&': left & right,
    '<<': right >= 0n && right < 64n ? BigInt.asIntN(64, left << right) : undefined,
  }
  const result = results[node.operator]
  return result === undefined || BigInt.asIntN(64, result) === result ? result : Number(result)
}

export function literalType(value: Literal): LiteralType {
  if (value === null) return 'null'
  if (typeof value === 'boolean') return 'bool'
  if (typeof value === 'bigint') return 'int'
  if (typeof value === 'number') return 'float'
  return typeof value === 'string' ? 'string' : 'array'
}

const floatOperations: Partial<Record<Binary['operator'], (left: number, right: number) => number | undefined>> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '/': (left, right) => (right === 0 ? undefined : left / right),
}

/** Near enough to tell whether it is NAN. */
function roughNumber(node: Expression): number | undefined {
  if (node.kind === 'Int' || node.kind === 'Float') return Number(node.value)
  if (node.kind === 'Constant')
    return node.name.resolved === 'NAN' ? NaN : node.name.resolved === 'INF' ? Infinity : undefined
  if (node.kind === 'Unary' && (node.operator === '-' || node.operator === '+')) {
    const operand = roughNumber(node.operand)
    return operand !== undefined && node.operator === '-' ? -operand : operand
  }
  const operate = node.kind === 'Binary' && floatOperations[node.operator]
  if (!operate) return undefined
  const right = roughNumber(node.right)
  const left = right === undefined ? undefined : roughNumber(node.left)
  return left === undefined ? undefined : operate(left, right!)
}

const isNan = (node: Expression): boolean => Number.isNaN(roughNumber(node))

/** The operands that are NAN and that PHP converts while it compiles, once for each warning that it then gives. */
export function convertedNans({ operator, left, right }: Binary): Expression[] {
  if (operator === '.') return [left, right].filter(isNan)
  if (operator === '||' && isNan(left)) return [left, left]
  if (operator === '&&' && isNan(left)) return [left, right].filter(isNan)
  const isLogical = operator === '&&' || operator === '||'
  return isLogical && isNan(right) && literalValue(left) === (operator === '&&') ? [right] : []
}

export const isNullLiteral = (node: Expression | null): boolean => node !== null && literalValue(node) === null
