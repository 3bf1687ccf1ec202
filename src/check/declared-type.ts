// A type declaration in normal form, as PHP compares and prints it.

import { ARRAY, BOOL, FALSE, FLOAT, INT, MIXED, NULL, OBJECT, STRING, TRUE } from '../program/tags.ts'
import type { BuiltinTypeName, TypeNode } from '../syntax/ast.ts'
import { lowerCase } from '../syntax/source.ts'

/** The bits of the runtime's masks. */
export const TypeBit = {
  null: NULL,
  false: FALSE,
  true: TRUE,
  bool: BOOL,
  int: INT,
  float: FLOAT,
  string: STRING,
  array: ARRAY,
  object: OBJECT,
  /** Includes resources, which have no name of their own. */
  mixed: MIXED,
  callable: 1 << 16,
  static: 1 << 18,
  void: 1 << 19,
  never: 1 << 20,
} as const satisfies Record<Exclude<BuiltinTypeName, 'iterable'>, number>

export interface DeclaredType {
  readonly bits: number
  /** A union of intersections; a plain class is an intersection of one. */
  readonly classes: readonly (readonly string[])[]
}

/** What `self` and `parent` stand for. One that is null stays as written. */
export interface ClassNames {
  readonly name: string | null
  readonly parentName: string | null
}

export function declaredType(node: TypeNode, scope: ClassNames | null): DeclaredType {
  switch (node.kind) {
    case 'BuiltinType':
      return node.name === 'iterable' ? { bits: TypeBit.array, classes: [['Traversable']] } : ofBits(TypeBit[node.name])
    case 'Name': {
      const word = lowerCase(node.resolved)
      const meant = word === 'self' ? scope?.name : word === 'parent' ? scope?.parentName : null
      return { bits: 0, classes: [[meant ?? node.resolved]] }
    }
    case 'NullableType':
      return orNull(declaredType(node.type, scope))
    case 'IntersectionType':
      return { bits: 0, classes: [node.types.flatMap((member) => declaredType(member, scope).classes.flat())] }
    case 'UnionType': {
      const members = node.types.map((member) => declaredType(member, scope))
      return {
        bits: members.reduce((bits, member) => bits | member.bits, 0),
        classes: members.flatMap((member) => member.classes),
      }
    }
  }
}

export const ofBits = (bits: number): DeclaredType => ({ bits, classes: [] })

export const orNull = (type: DeclaredType): DeclaredType => ({ ...type, bits: type.bits | TypeBit.null })

// biome-ignore format: a word list
const printOrder = [
  'static', 'callable', 'object', 'array', 'string', 'int', 'float', 'bool', 'false', 'true', 'void', 'never',
] as const

export function typeToString({ bits, classes }: DeclaredType): string {
  if (bits === TypeBit.mixed) return 'mixed'
  const isUnion = bits !== 0 || classes.length > 1
  const parts = classes.map((names) => (names.length > 1 && isUnion ? `(${names.join('&')})` : names.join('&')))
  let remaining = bits
  for (const name of printOrder) {
    if ((remaining & TypeBit[name]) !== TypeBit[name]) continue
    parts.push(name)
    remaining &= ~TypeBit[name]
  }
  if (!(bits & TypeBit.null)) return parts.join('|')
  return parts.length === 1 && !parts[0]?.includes('&') ? `?${parts[0]}` : [...parts, 'null'].join('|')
}
