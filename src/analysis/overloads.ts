// What follows for a value that may be an instance of a class with #[Overloads].

import { may, NUMBER, OBJECT, type Type, typeOf, union } from '../ir/type.ts'
import type { World } from '../ir/world.ts'
import { classOverloads, type Overload } from '../program/overloads.ts'
import type { ClassInfo } from '../program/program.ts'

/** A builtin is compiled once for all programs, while the cache key of any other file has this answer. */
const programOverloads = (world: World, kind: Overload): boolean =>
  (world.home?.origin === 'builtin' ? world.assume : world.actual).overloads.has(kind)

/** Using a property of a lazy object runs its initializer, much as an unset one runs a magic method. */
export const mayBeLazy = (world: World, info: ClassInfo): boolean =>
  info.file.origin !== 'builtin' && info.kind === 'class' && programOverloads(world, 'laziness')

export function mayOverload(world: World, type: Type, kind: Overload): boolean {
  if (!may(type, OBJECT) || !programOverloads(world, kind)) return false
  return !type.class || type.class.kind === 'interface' || classOverloads(type.class, kind)
}

/** The type of an arithmetic operator, given a rule that knows only ordinary operands. */
export function operatorType(world: World, operands: readonly Type[], rule: (...operands: Type[]) => Type): Type {
  const cast = (type: Type): Type => (mayOverload(world, type, 'casts') ? union(type, typeOf(NUMBER)) : type)
  const result = rule(...operands.map(cast))
  return operands.some((type) => mayOverload(world, type, 'operators')) ? union(result, typeOf(OBJECT)) : result
}
