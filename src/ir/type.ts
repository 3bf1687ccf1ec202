// The lattice of what a value can be: a set of tags, sharpened by facts about each kind in the set.
//
// Arrays are values, so what is known of their elements cannot be spoilt from afar, as long as none is a reference.
// An array that may hold a reference therefore has no element type.

import type { ClassInfo } from '../program/program.ts'
import {
  ARRAY,
  BOOL,
  CALLEE,
  FALSE,
  FLOAT,
  INT,
  MIXED,
  NULL,
  OBJECT,
  RAW,
  REF,
  RESOURCE,
  STRING,
  Tag,
  TRUE,
  UNDEF,
} from '../program/tags.ts'
import { Modifier } from '../syntax/ast.ts'
import { type Constant, describeConstant, intMax, intMin, isArray, largest, smallest } from './constant.ts'
import type { Procedure } from './procedure.ts'

export * from '../program/tags.ts'

export interface ClosureType {
  readonly procedure: Procedure
  readonly captures: readonly Type[]
}

export interface Type {
  readonly tags: number
  /** The range of its ints. */
  readonly min: bigint
  readonly max: bigint
  /** Its objects are instances of this; a RAW class is this or a descendant. */
  readonly class: ClassInfo | null
  readonly exact: boolean
  readonly closure: ClosureType | null
  /** What its arrays hold, and the tags of their keys. */
  readonly element: Type | null
  readonly keys: number
  /** The one float, string or array that it can be. */
  readonly known: Constant
}

/** Keeps the lattice finite. */
const deepestNesting = 3

const plainTypes = new Map<number, Type>()

export function typeOf(tags: number): Type {
  let type = plainTypes.get(tags)
  if (!type) {
    type = {
      tags,
      min: intMin,
      max: intMax,
      class: null,
      exact: false,
      closure: null,
      element: null,
      keys: INT | STRING,
      known: undefined,
    }
    plainTypes.set(tags, type)
  }
  return type
}

export const never = typeOf(0)
export const mixed = typeOf(MIXED)

export const may = (type: Type, tags: number): boolean => (type.tags & tags) !== 0
export const only = (type: Type, tags: number): boolean => (type.tags & ~tags) === 0

/** The tag of a type that has only one. A raw word counts as an int. */
export function tagOf({ tags }: Type): number | undefined {
  if (tags === RAW) return Tag.Int
  return tags === 0 ? Tag.Null : (tags & (tags - 1)) === 0 && tags !== CALLEE ? 31 - Math.clz32(tags) : undefined
}

export const isEnumCase = (type: Type): boolean => type.tags === OBJECT && type.class?.kind === 'enum'
export const isEmptyArray = (type: Type): boolean => type.tags === ARRAY && type.element?.tags === 0

export const intRange = (min: bigint, max: bigint): Type => (min > max ? never : { ...typeOf(INT), min, max })
/** Of a length, a count or a position, which memory bounds. */
export const sizeType = intRange(0n, 2n ** 48n)

export function instanceOf(info: ClassInfo | null | undefined, exact = false, tags = OBJECT): Type {
  return info ? { ...typeOf(tags), class: info, exact: exact || isFinal(info) } : typeOf(tags)
}

export const isFinal = (info: ClassInfo): boolean => (info.modifiers & Modifier.Final) !== 0

/** Without constants and ranges, and with nothing nested deeper than `depth`. */
export function generalize(type: Type, depth = deepestNesting): Type {
  const tags = may(type, BOOL) ? type.tags | BOOL : type.tags
  if (!type.class && !type.closure && !type.element) return typeOf(tags)
  const nested = (inner: Type): Type => generalize(inner, depth - 1)
  const { closure, element } = type
  return {
    ...typeOf(tags),
    class: type.class,
    exact: type.exact,
    closure: closure && depth > 0 ? { procedure: closure.procedure, captures: closure.captures.map(nested) } : null,
    element: element && depth > 0 ? nested(element) : null,
    keys: element && depth > 0 ? type.keys : INT | STRING,
  }
}

export function arrayOf(element: Type | null, keys: number = INT | STRING): Type {
  if (!element || may(element, REF)) return typeOf(ARRAY)
  return { ...typeOf(ARRAY), element: generalize(element, deepestNesting - 1), keys }
}

const arrayTypes = new WeakMap<object, Type>()

export function typeOfConstant(value: Constant): Type {
  if (value === undefined) return typeOf(UNDEF)
  if (value === null) return typeOf(NULL)
  if (typeof value === 'boolean') return typeOf(value ? TRUE : FALSE)
  if (typeof value === 'bigint') return intRange(value, value)
  if (!isArray(value)) return { ...typeOf(typeof value === 'number' ? FLOAT : STRING), known: value }
  let type = arrayTypes.get(value)
  if (!type) {
    let element = never
    let keys = 0
    for (const [key, item] of value.entries) {
      element = union(element, generalize(typeOfConstant(item)))
      keys |= typeof key === 'bigint' ? INT : STRING
    }
    type = { ...arrayOf(element, keys), known: value }
    arrayTypes.set(value, type)
  }
  return type
}

export function isConstant(type: Type): boolean {
  const { tags } = type
  if (tags === INT) return type.min === type.max
  return tags === UNDEF || tags === NULL || tags === TRUE || tags === FALSE || type.known !== undefined
}

/** The value of a type for which `isConstant` holds. */
export function constantOf(type: Type): Constant {
  const { tags } = type
  return tags === INT ? type.min : tags === NULL ? null : tags === TRUE ? true : tags === FALSE ? false : type.known
}

/** The part of a type that has these tags. */
export function restrict(type: Type, tags: number): Type {
  const kept = type.tags & tags
  if (kept === type.tags) return type
  if ((kept & (INT | OBJECT | ARRAY)) === 0) return typeOf(kept)
  const objects = kept & OBJECT ? type : never
  const arrays = kept & ARRAY ? type : never
  const ints = kept & INT ? type : never
  return assemble(kept, ints.min, ints.max, objects, arrays.element, arrays.keys)
}

type ObjectFacts = Pick<Type, 'class' | 'exact' | 'closure'>

function assemble(
  tags: number,
  min: bigint,
  max: bigint,
  objects: ObjectFacts,
  element: Type | null,
  keys: number,
): Type {
  const { class: info, exact, closure } = objects
  if (!info && !closure && !element && min === intMin && max === intMax) return typeOf(tags)
  return { tags, min, max, class: info, exact, closure, element, keys: element ? keys : INT | STRING, known: undefined }
}

function commonAncestor(left: ClassInfo | null, right: ClassInfo | null): ClassInfo | null {
  if (!left || !right || left === right) return right && left
  if (left.isSubclassOf(right)) return right
  for (let ancestor: ClassInfo | null = left; ancestor; ancestor = ancestor.parent) {
    if (right.isSubclassOf(ancestor)) return ancestor
  }
  return left.interfaces.find((shared) => right.isSubclassOf(shared)) ?? null
}

function unionOfObjects(left: Type, right: Type): ObjectFacts {
  if (!may(left, OBJECT | RAW)) return right
  if (!may(right, OBJECT | RAW)) return left
  const [one, other] = [left.closure, right.closure]
  const closure =
    one && one.procedure === other?.procedure
      ? { procedure: one.procedure, captures: one.captures.map((type, index) => union(type, other.captures[index])) }
      : null
  const exact = left.exact && right.exact && left.class === right.class
  return { class: commonAncestor(left.class, right.class), exact, closure }
}

export function union(left: Type, right: Type): Type {
  if (left === right || right.tags === 0) return left
  if (left.tags === 0) return right
  if (left.known !== undefined && Object.is(left.known, right.known)) return left
  let { min, max } = may(left, INT) ? left : right
  if (may(right, INT)) {
    if (right.min < min) min = right.min
    if (right.max > max) max = right.max
  }
  let { element, keys } = may(left, ARRAY) ? left : right
  if (may(left, ARRAY) && may(right, ARRAY)) {
    element = element && right.element && union(element, right.element)
    keys |= right.keys
  }
  return assemble(left.tags | right.tags, min, max, unionOfObjects(left, right), element, keys)
}

/** Holds every value that both types hold. */
export function intersect(type: Type, bound: Type): Type {
  let tags = type.tags & bound.tags
  const min = largest(type.min, bound.min)
  const max = smallest(type.max, bound.max)
  if (min > max) tags &= ~INT
  if (type.known !== undefined) return restrict(type, tags)
  const isSharper = bound.closure ? !type.closure : bound.class && !type.exact && !type.class?.isSubclassOf(bound.class)
  const sharper = isSharper ? bound : type
  const arrays = type.element ? type : bound
  const whole = assemble(type.tags | bound.tags | CALLEE, min, max, sharper, arrays.element, arrays.keys)
  return tags & RAW ? type : restrict(whole, tags)
}

export function sameType(left: Type | null, right: Type | null): boolean {
  if (left === right) return true
  if (!left || !right || left.tags !== right.tags || left.min !== right.min || left.max !== right.max) return false
  if (left.class !== right.class || left.exact !== right.exact || left.keys !== right.keys) return false
  if (!Object.is(left.known, right.known) || left.closure?.procedure !== right.closure?.procedure) return false
  const captures = left.closure?.captures ?? []
  return (
    sameType(left.element, right.element) &&
    captures.every((capture, index) => sameType(capture, right.closure!.captures[index]))
  )
}

/** Releasing it may free an object, a resource or a reference, which a program can notice. */
export function mayHoldIdentity(type: Type): boolean {
  // The cases of an enum are never freed.
  const mortal = type.class?.kind === 'enum' ? RESOURCE | REF : OBJECT | RESOURCE | REF
  return may(type, mortal) || (may(type, ARRAY) && (!type.element || mayHoldIdentity(type.element)))
}

/** Distinct types have distinct descriptions. */
export function describeType(type: Type): string {
  if (type.known !== undefined && !isArray(type.known)) return describeConstant(type.known)
  const { closure, element, min, max } = type
  const named = type.class && `${type.exact ? '=' : ''}${type.class.id}`
  const bound = (value: bigint): string => (value === intMin || value === intMax ? '' : String(value))
  const parts: [number, string][] = [
    [MIXED, named || element || closure || min !== intMin || max !== intMax ? '' : 'mixed'],
    [UNDEF, 'undef'],
    [NULL, 'null'],
    [BOOL, 'bool'],
    [FALSE, 'false'],
    [TRUE, 'true'],
    [INT, min === intMin && max === intMax ? 'int' : `int<${bound(min)}..${bound(max)}>`],
    [FLOAT, 'float'],
    [STRING, 'string'],
    [ARRAY, element ? `array<${describeType(typeOf(type.keys))}, ${describeType(element)}>` : 'array'],
    [OBJECT, closure ? `${closure.procedure.id}(${closure.captures.map(describeType).join(', ')})` : named || 'object'],
    [RESOURCE, 'resource'],
    [REF, 'ref'],
    [RAW, named ? `class<${named}>` : 'raw'],
    [CALLEE, 'callee'],
  ]
  let rest = type.tags
  const names: string[] = []
  for (const [tags, name] of parts) {
    if (!name || (rest & tags) !== tags) continue
    rest &= ~tags
    names.push(name)
  }
  return names.join('|') || 'never'
}
