// What follows for a value that may be an instance of a class with #[Overloads].

import { may, NUMBER, OBJECT, type Type, typeOf, union } from '../ir/type.ts'
import type { World } from '../ir/world.ts'
import { classOverloads, type Overload } from '../program/overloads.ts'

export function mayOverload(world: World, type: Type, kind: Overload): boolean {
  // A builtin is compiled once for all programs, while the cache key of any other file has this answer.
  const { overloads } = world.home?.origin === 'builtin' ? world.assume : world.actual
  if (!may(type, OBJECT) || !overloads.has(kind)) return false
  return !type.class || type.class.kind === 'interface' || classOverloads(type.class, kind)
}

/** The type of an arithmetic operator, given a rule that knows only ordinary operands. */
export function operatorType(world: World, operands: readonly Type[], rule: (...operands: Type[]) => Type): Type {
  const cast = (type: Type): Type => (mayOverload(world, type, 'casts') ? union(type, typeOf(NUMBER)) : type)
  const result = rule(...operands.map(cast))
  return operands.some((type) => mayOverload(world, type, 'operators')) ? union(result, typeOf(OBJECT)) : result
}
