// The types that come out of arrays and objects, and what a write makes of them.

import { accepts } from '../ir/declared.ts'
import { foldElement } from '../ir/fold.ts'
import { Fetch, type InstructionOf, isUpdate, type Update, WriteArgument } from '../ir/ir.ts'
import {
  ARRAY,
  arrayOf,
  BOOL,
  constantOf,
  FALSE,
  INT,
  isConstant,
  may,
  mixed,
  NULL,
  NUMBER,
  never,
  OBJECT,
  only,
  REF,
  RESOURCE,
  restrict,
  STRING,
  type Type,
  typeOf,
  typeOfConstant,
  UNDEF,
  union,
} from '../ir/type.ts'
import type { World } from '../ir/world.ts'
import { arithmeticType, stepType } from './arithmetic.ts'
import type { ResolvedProperty } from './hierarchy.ts'
import { operatorType } from './overloads.ts'
import { resolveProperty } from './resolve.ts'

export const orNull = (type: Type): Type => union(type, typeOf(NULL))

/** As a variable reads: undef becomes null. */
export const definedType = (type: Type): Type => (may(type, UNDEF) ? orNull(restrict(type, ~UNDEF)) : type)

export const elementsOf = (type: Type): Type => (may(type, ARRAY) ? (type.element ?? mixed) : never)

/** The keys that a value can stand for; undef appends. */
export function keyTags(key: Type): number {
  const numeric = may(key, STRING) && (typeof key.known !== 'string' || /^-?\d/.test(key.known))
  return (numeric || may(key, UNDEF | BOOL | NUMBER | RESOURCE) ? INT : 0) | (may(key, STRING | NULL) ? STRING : 0)
}

export function elementType(container: Type, key: Type, fetch: number): Type {
  const folded =
    isConstant(container) && isConstant(key) && (fetch !== Fetch.List || container.tags === ARRAY)
      ? foldElement(constantOf(container), constantOf(key))
      : undefined
  if (folded !== undefined) return typeOfConstant(folded)
  if (may(container, OBJECT)) return mixed
  // A string's missing byte reads as the empty string.
  if (only(container, STRING) && fetch === Fetch.Read) return typeOf(STRING)
  return orNull(union(elementsOf(container), restrict(typeOf(container.tags), STRING)))
}

export const propertyType = (world: World, { type, info }: ResolvedProperty): Type => world.latticeType(type, info.file)

function updatedType(world: World, update: Update, old: Type, operand: Type): Type {
  if (update === 'concat') return typeOf(STRING)
  if (update.endsWith('crement'))
    return operatorType(world, [old], stepType.bind(null, update.endsWith('Increment') ? 'increment' : 'decrement'))
  return operatorType(world, [old, operand], arithmeticType.bind(null, update as 'add'))
}

/**
 * What a slot that held `old` holds once the write has gone through it from step `depth` on.
 * A `hopeful` answer takes it that ints do not overflow.
 */
export function typeAfter(
  world: World,
  write: InstructionOf<'write'>,
  old: Type,
  depth: number,
  hopeful = false,
): Type {
  const { steps, action } = write.data
  const operand = write.args[WriteArgument.Operand].type
  const plain = restrict(old, ~REF)
  const reference = restrict(old, REF)
  if (depth === steps.length) {
    if (action === 'unset') return never
    if (action === 'reference' || action === 'bind') return typeOf(REF)
    if (plain.tags === 0) return reference
    if (
      hopeful &&
      /^(?:add|subtract|multiply|.*crement)$/.test(action) &&
      only(plain, INT | NULL) &&
      only(operand, INT | UNDEF)
    )
      return typeOf(INT)
    return union(reference, action === 'assign' ? operand : updatedType(world, action, definedType(plain), operand))
  }
  if (steps[depth] !== 'element') return old
  let result = union(restrict(old, REF | OBJECT), typeOf(old.tags & (action === 'unset' ? ~(ARRAY | OBJECT) : STRING)))
  if (may(old, ARRAY | NULL | FALSE | UNDEF)) {
    const elements = may(old, ARRAY) ? old.element : never
    const keys = (may(old, ARRAY) ? old.keys : 0) | keyTags(write.args[WriteArgument.FirstStep + depth].type)
    result = union(
      result,
      arrayOf(elements && union(elements, typeAfter(world, write, orNull(elements), depth + 1, hopeful)), keys),
    )
  }
  return result
}

/** The new value of a local container. One that a handler sees may have been left half written. */
export function writtenType(world: World, write: InstructionOf<'write'>, caught: boolean): Type {
  if (write.data.root !== 'local') return typeOf(NULL)
  const old = write.args[WriteArgument.Root].type
  const written = typeAfter(world, write, old, 0)
  if (!caught) return written
  return union(union(written, orNull(old)), write.data.steps.length > 0 ? typeOf(ARRAY) : never)
}

/** The property that a write of one step on an object acts on. */
export function writtenProperty(world: World, { data, args }: InstructionOf<'write'>): ResolvedProperty | undefined {
  if (data.root !== 'object' || data.steps[0] !== 'property') return undefined
  return resolveProperty(world, args[WriteArgument.Root].type, args[WriteArgument.FirstStep], args[WriteArgument.Scope])
}

/** What the last step of a write finds, if only plain arrays lead there. */
export function overwrittenType({ data, args }: InstructionOf<'write'>): Type | undefined {
  if (data.root !== 'local') return undefined
  let type = args[WriteArgument.Root].type
  for (const step of data.steps) {
    if (step !== 'element' || !only(type, ARRAY | NULL | UNDEF) || (may(type, ARRAY) && !type.element)) return undefined
    type = orNull(elementsOf(type))
  }
  return may(type, REF) ? undefined : definedType(type)
}

export function writeResultType(world: World, write: InstructionOf<'write'>): Type {
  const { action, steps } = write.data
  if (action === 'reference') return typeOf(REF)
  const operand = write.args[WriteArgument.Operand].type
  const property = steps.length === 1 ? writtenProperty(world, write) : undefined
  if (property && !property.magic) {
    // The property may be a reference that another, more narrowly typed one shares, which converts scalars.
    const isKept = action === 'assign' && accepts(property.type, operand) && !may(operand, BOOL | NUMBER | STRING)
    return isKept ? operand : propertyType(world, property)
  }
  const old = overwrittenType(write)
  if (!old) return mixed
  if (!isUpdate(action)) return operand
  return action.startsWith('post') ? old : updatedType(world, action, old, operand)
}
