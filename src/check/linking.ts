// When each class is linked, and what it can see by then.
//
// PHP links a simple top-level class while it compiles the file, if everything that takes is at hand,
// and any other class when its declaration runs. That decides when its messages appear.

import type { Diagnostic } from '../diagnostics/diagnostic.ts'
import { remember } from '../program/collections.ts'
import type { ClassInfo, Program } from '../program/program.ts'
import { lowerCase } from '../syntax/source.ts'
import { linkClass } from './inheritance.ts'
import type { ClassLookup } from './variance.ts'

interface Attempt {
  readonly diagnostics: readonly Diagnostic[]
  /** The classes that comparing types had to load. */
  readonly consulted: readonly ClassInfo[]
  readonly sawMissingClass: boolean
}

const attempts = new WeakMap<ClassInfo, Attempt>()

function lookUp(program: Program, linked: ClassInfo, name: string): ReturnType<ClassLookup> {
  if (name === linked.name) return linked
  const [only, another] = program.classes(name)
  if (only) return another ? 'unknown' : only
  const key = lowerCase(name)
  // A trait's `parent` is known only in the class that uses it.
  const mayExist =
    program.loadsCode ||
    linked.file.origin !== 'own' ||
    key === 'parent' ||
    program.mayBeAlias(name) ||
    program.leftOut.classes.includes(key)
  return mayExist ? 'unknown' : 'missing'
}

function attempt(program: Program, linked: ClassInfo, undeclared: readonly ClassInfo[]): Attempt {
  const consulted: ClassInfo[] = []
  let sawMissingClass = false
  const diagnostics = linkClass(linked, (name) => {
    const found = lookUp(program, linked, name)
    sawMissingClass ||= found === 'missing'
    if (typeof found === 'string') return found
    if (found !== linked) consulted.push(found)
    return undeclared.includes(found) ? 'missing' : found
  })
  return { diagnostics, consulted, sawMissingClass }
}

/** The outcome if every class of the program were declared. */
function firstAttempt(program: Program, linked: ClassInfo): Attempt {
  return remember(attempts, linked, () => attempt(program, linked, []))
}

/** Whether PHP is certain to link the class while compiling its file. */
export function isLinkedEarly(program: Program, linked: ClassInfo): boolean {
  if (linked.earlyBinding !== 'if-parent-loaded') return linked.earlyBinding === 'always'
  const isAtHand = (other: ClassInfo): boolean =>
    other.file.origin === 'builtin' ||
    (other.file === linked.file && other.node.start < linked.node.start && isLinkedEarly(program, other))
  if (!linked.parent || !isAtHand(linked.parent)) return false
  const { consulted, sawMissingClass } = firstAttempt(program, linked)
  return !sawMissingClass && consulted.every(isAtHand)
}

/** Every deprecation and fault of linking the class, in PHP's order. */
export function linkResult(program: Program, linked: ClassInfo): readonly Diagnostic[] {
  const { diagnostics, consulted } = firstAttempt(program, linked)
  const isDeclaredLater = (other: ClassInfo): boolean =>
    other.file === linked.file &&
    other.topLevel &&
    other.node.start > linked.node.start &&
    (other.earlyBinding === 'never' || other.isSubclassOf(linked))
  const undeclared = linked.topLevel ? consulted.filter(isDeclaredLater) : []
  return undeclared.length ? attempt(program, linked, undeclared).diagnostics : diagnostics
}
