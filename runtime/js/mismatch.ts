// What the two directions of conversion share: telling where inside a value something is wrong.
import type { Signatures, ValueType } from './signatures.ts'

export type Classes = Signatures['classes']

export const mixed: ValueType = { kind: 'mixed' }

/** Thrown from deep inside a value, and given its path on the way out. Not an Error: unions try and fail often. */
export class Mismatch {
  path = ''
  readonly problem: string

  constructor(problem: string) {
    this.problem = problem
  }
}

/** Converts the part of a value that is under a key. */
export function under<Result>(key: string | number, convert: () => Result): Result {
  try {
    return convert()
  } catch (error) {
    if (error instanceof Mismatch) error.path = `[${JSON.stringify(key)}]${error.path}`
    throw error
  }
}

/** The conversion gives undefined for a value of another kind, and throws for one that is wrong further in. */
export function firstMatch<Result>(types: readonly ValueType[], convert: (type: ValueType) => Result | undefined) {
  let firstMismatch: Mismatch | undefined
  for (const type of types) {
    try {
      const result = convert(type)
      if (result !== undefined) return result
    } catch (error) {
      if (!(error instanceof Mismatch)) throw error
      firstMismatch ??= error
    }
  }
  if (firstMismatch) throw firstMismatch
}

export function describeType(type: ValueType, classes: Classes): string {
  switch (type.kind) {
    case 'literal':
      return JSON.stringify(type.value)
    case 'union':
      return type.members.map((member) => describeType(member, classes)).join('|')
    case 'shape':
      return `${type.isList ? 'list' : 'array'}{${type.fields.map(({ name }) => name).join(', ')}}`
    case 'class': {
      const signature = classes[type.index]
      return 'cases' in signature ? signature.cases.map((value) => JSON.stringify(value)).join('|') : signature.name
    }
    default:
      return type.kind
  }
}
