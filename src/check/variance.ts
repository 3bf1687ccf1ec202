// Subtyping between declared types.
//
// PHP loads a class to answer only when the names alone do not settle it, and fails if it cannot.
// So an answer is yes, no, or the class that was missing.

import type { ClassInfo } from '../program/program.ts'
import { Modifier } from '../syntax/ast.ts'
import { lowerCase } from '../syntax/source.ts'
import { type DeclaredType, TypeBit } from './declared-type.ts'

export type Verdict = boolean | { readonly missing: string }

/** 'unknown' is a class that may exist at run time but cannot be inspected now; it gets the benefit of the doubt. */
export type ClassLookup = (name: string) => ClassInfo | 'missing' | 'unknown'

export function all(verdicts: readonly Verdict[]): Verdict {
  return verdicts.includes(false) ? false : (verdicts.find((verdict) => verdict !== true) ?? true)
}

/** Stops at the first yes, so that no more classes are looked up than needed. */
function some<Item>(items: readonly Item[], judge: (item: Item) => Verdict): Verdict {
  let result: Verdict = false
  for (const item of items) {
    const verdict = judge(item)
    if (verdict === true) return true
    result ||= verdict
  }
  return result
}

/** `self` is the class in which `subtype` is written, which `static` is at least. */
export function isSubtype(
  lookup: ClassLookup,
  subtype: DeclaredType,
  supertype: DeclaredType,
  self: ClassInfo,
): Verdict {
  if (subtype.bits === TypeBit.never) return true
  if (supertype.bits === TypeBit.mixed) return !(subtype.bits & TypeBit.void)
  let added = subtype.bits & ~supertype.bits
  if (added & TypeBit.static && (supertype.bits & TypeBit.object || acceptsInstanceOf(supertype, self))) {
    added &= ~TypeBit.static
  }
  if (added) return false
  return all(subtype.classes.map((names) => isIntersectionSubtype(lookup, names, supertype, self)))
}

const acceptsInstanceOf = ({ classes }: DeclaredType, self: ClassInfo): boolean =>
  !self.complete || classes.some((names) => names.every((name) => self.isSubclassOf(name)))

const sameName = (left: string, right: string): boolean => left === right || lowerCase(left) === lowerCase(right)

function isIntersectionSubtype(
  lookup: ClassLookup,
  names: readonly string[],
  supertype: DeclaredType,
  self: ClassInfo,
): Verdict {
  const isNamed = (required: string): boolean => names.some((name) => sameName(name, required))
  if (supertype.classes.some((option) => option.every(isNamed))) return true
  // A final class has no subclass for `static` to mean.
  if (supertype.bits & TypeBit.static && self.modifiers & Modifier.Final && isNamed(self.name)) return true
  if (supertype.bits & TypeBit.callable && isNamed('Closure')) return true
  if (supertype.bits & TypeBit.object) return some(names, (name) => lookup(name) !== 'missing' || { missing: name })
  return some(supertype.classes, (option) =>
    all(option.map((required) => isNamed(required) || some(names, (name) => isSubclass(lookup, name, required)))),
  )
}

function isSubclass(lookup: ClassLookup, name: string, ancestorName: string): Verdict {
  const subclass = lookup(name)
  if (subclass === 'missing') return { missing: name }
  if (subclass === 'unknown' || !subclass.complete || subclass.isSubclassOf(ancestorName)) return true
  const ancestor = lookup(ancestorName)
  return ancestor === 'missing' ? { missing: ancestorName } : ancestor === 'unknown'
}
