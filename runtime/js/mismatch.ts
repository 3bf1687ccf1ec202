// Tells where inside a value something is wrong.
import type { Signatures, ValueType } from './signatures.ts'

type Classes = Signatures['classes']

/** Thrown from deep inside a value, and given its path on the way out. Not an Error: unions try and fail often. */
export class Mismatch {
  readonly path: (string | number)[] = []
  readonly problem: string

  constructor(problem: string) {
    this.problem = problem
  }
}

/** Adds a key to the path of a Mismatch on its way out. */
export function under(key: string | number, error: unknown): unknown {
  if (error instanceof Mismatch) error.path.unshift(key)
  return error
}

// By tag and not by `instanceof`, since a test runner's values come from another realm.
export const tagOf = (value: unknown): string => Object.prototype.toString.call(value).slice('[object '.length, -1)

export function describeValue(value: unknown): string {
  if (typeof value === 'string') return value.length > 40 ? 'a string' : JSON.stringify(value)
  if (typeof value === 'function' || (typeof value === 'object' && value)) return tagOf(value)
  return String(value)
}

export function describeType(type: ValueType, classes: Classes): string {
  switch (type.kind) {
    case 'literal':
      return JSON.stringify(type.value)
    case 'union':
      return [...new Set(type.members.map((member) => describeType(member, classes)))].join('|')
    case 'shape':
      return `${type.isList ? 'list' : 'array'}{${type.fields.map(({ name }) => name).join(', ')}}`
    case 'class': {
      const signature = classes[type.index]
      return 'cases' in signature ? signature.cases.map((value) => JSON.stringify(value)).join('|') : signature.name
    }
    case 'stream':
      return 'iterable'
    case 'callback':
      return 'callable'
    default:
      return type.kind
  }
}
