// What a type written in the source means: to the runtime's checks, and in the lattice.

import { TypeBit, typeToString } from '../check/declared-type.ts'
import type { ClassInfo } from '../program/program.ts'
import type { BuiltinTypeName, Name, Parameter, TypeNode } from '../syntax/ast.ts'
import { lowerCase } from '../syntax/source.ts'
import { isNullConstant } from './procedure.ts'
import { ARRAY, instanceOf, MIXED, may, NULL, OBJECT, STRING, type Type, typeOf, union } from './type.ts'

export const { callable: CALLABLE, static: STATIC, void: VOID, never: NEVER } = TypeBit
/** Reflection tells these two from the unions that they stand for. */
const ITERABLE = 1 << 17
const ANYTHING = 1 << 21

const masks: Record<BuiltinTypeName, number> = { ...TypeBit, iterable: ITERABLE | ARRAY, mixed: ANYTHING | MIXED }

export interface DeclaredType {
  /** The tags that it accepts outright, and the flags above. */
  readonly mask: number
  /** A union of intersections of class names, in which `self` and `parent` are resolved if they can be. */
  readonly groups: readonly (readonly string[])[]
}

export function declaredType(node: TypeNode, owner: ClassInfo | null): DeclaredType {
  let mask = 0
  const groups: string[][] = []
  const nameOf = ({ resolved }: Name): string => {
    const word = lowerCase(resolved)
    const relative = word === 'self' ? owner && runtimeName(owner) : word === 'parent' ? owner?.parentName : null
    return relative ?? resolved
  }
  const visit = (part: TypeNode): void => {
    if (part.kind === 'BuiltinType') mask |= masks[part.name]
    else if (part.kind === 'Name') groups.push([nameOf(part)])
    else if (part.kind === 'IntersectionType') groups.push((part.types as Name[]).map(nameOf))
    else if (part.kind === 'UnionType') part.types.forEach(visit)
    else {
      mask |= NULL
      visit(part.type)
    }
  }
  visit(node)
  return { mask, groups }
}

/** A default of null makes the type nullable. */
export function parameterType(param: Parameter, owner: ClassInfo | null): DeclaredType | null {
  if (!param.type) return null
  const type = declaredType(param.type, owner)
  return isNullConstant(param.default) ? { ...type, mask: type.mask | NULL } : type
}

/** The name that the class has at run time: an anonymous one is made unique by its place. */
export function runtimeName(info: ClassInfo): string {
  if (!info.anonymous) return info.name
  return `${info.name}\0${info.file.key}:${info.node.line}$${info.file.classes.indexOf(info.node).toString(16)}`
}

/** As PHP prints it. */
export function typeText({ mask, groups }: DeclaredType): string {
  const classes = groups.map((names) => names.map((name) => name.replace(/\0.*/s, '')))
  if (mask & ITERABLE) classes.push(['Traversable'])
  return typeToString({ bits: mask & ~(ITERABLE | ANYTHING), classes })
}

export type ClassLookup = (name: string) => ClassInfo | null

/** Every value that passes the check. */
export function latticeType(declared: DeclaredType | null, lookup: ClassLookup): Type {
  if (!declared) return typeOf(MIXED)
  const { mask, groups } = declared
  let tags = mask & MIXED
  if (mask & CALLABLE) tags |= STRING | ARRAY | OBJECT
  if (mask & (ITERABLE | STATIC)) tags |= OBJECT
  if (mask & VOID) tags |= NULL
  return groups.reduce((type, [name]) => union(type, instanceOf(lookup(name))), typeOf(tags))
}

/** The tags of a type whose values are sure to pass the check as they are. */
export function acceptedTags({ mask, groups }: DeclaredType, type: Type): number {
  const tags = mask & MIXED
  if (!may(type, OBJECT)) return tags
  const info = type.class
  const fits =
    (mask & CALLABLE && (type.closure || info?.name === 'Closure')) ||
    (mask & ITERABLE && info?.isSubclassOf('Traversable')) ||
    groups.some((names) => names.every((name) => info?.isSubclassOf(name)))
  return fits ? tags | OBJECT : tags
}

export const accepts = (declared: DeclaredType | null, type: Type): boolean =>
  (type.tags & ~(declared ? acceptedTags(declared, type) : MIXED)) === 0
