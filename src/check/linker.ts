// The state of linking one class to its ancestors, and the questions that all of its checks ask.

import type { Diagnostic, PhpLevel } from '../diagnostics/diagnostic.ts'
import {
  type ClassConstantInfo,
  type ClassInfo,
  findAttribute,
  type MethodInfo,
  type ProgramFile,
  type PropertyInfo,
} from '../program/program.ts'
import { type Located, Modifier } from '../syntax/ast.ts'
import { attributeNamed } from './attributes.ts'
import { type Code, phpDiagnostic } from './catalogue.ts'
import { isCompatible, printSignature, type Signature } from './signatures.ts'
import type { ClassLookup } from './variance.ts'

interface Place {
  readonly file: ProgramFile
  readonly node: Located
}

export class ClassLinker {
  readonly class: ClassInfo
  readonly lookup: ClassLookup
  readonly diagnostics: Diagnostic[] = []

  constructor(linked: ClassInfo, lookup: ClassLookup) {
    this.class = linked
    this.lookup = lookup
  }

  /** Such as `Enum Suit`. */
  get title(): string {
    const { kind, name } = this.class
    return `${kind.charAt(0).toUpperCase()}${kind.slice(1)} ${name}`
  }

  report(level: PhpLevel, code: Code, message: string, place: Place = this.class): void {
    const { file, node } = place.file.origin === 'builtin' ? this.class : place
    if (this.diagnostics.some((earlier) => earlier.message === message)) return
    this.diagnostics.push(phpDiagnostic(level, code, file.source, node, message))
  }

  error(code: Code, message: string, place?: Place): void {
    this.report('Fatal error', code, message, place)
  }

  checkSignature(child: Signature, parent: Signature): void {
    const verdict = isCompatible(this.lookup, child, parent)
    if (verdict === true || (verdict === 'tentative' && attributeNamed(child.node.attributes, 'returntypewillchange')))
      return
    const [own, inherited] = [printSignature(child), printSignature(parent)]
    if (verdict === 'tentative') {
      const otherwise = 'or the #[\\ReturnTypeWillChange] attribute should be used to temporarily suppress the notice'
      const message = `Return type of ${own} should either be compatible with ${inherited}, ${otherwise}`
      this.report('Deprecated', 'tentative-return-type', message, child)
    } else {
      const message = verdict
        ? `Could not check compatibility between ${own} and ${inherited}, because class ${verdict.missing} is not available`
        : `Declaration of ${own} must be compatible with ${inherited}`
      this.error('incompatible-declaration', message, child)
    }
  }
}

export const isLessVisible = (child: { modifiers: number }, parent: { modifiers: number }): boolean =>
  (child.modifiers & Modifier.Visibility) > (parent.modifiers & Modifier.Visibility)

export function accessLevelMessage(
  member: string,
  parent: { modifiers: number; owner: ClassInfo },
  kind = 'class',
): string {
  const isPublic = parent.modifiers & Modifier.Public
  const level = isPublic ? 'public' : 'protected'
  return `Access level to ${member} must be ${level} (as in ${kind} ${parent.owner.name})${isPublic ? '' : ' or weaker'}`
}

/** Every interface of a class: its parent's, then its own, each followed by those that it extends. */
export function allInterfaces({ parent, interfaces }: ClassInfo): ClassInfo[] {
  const inherited = parent ? allInterfaces(parent) : []
  return [...new Set([...inherited, ...interfaces.flatMap((own) => [own, ...allInterfaces(own)])])]
}

/** The class, its parents from the nearest, and then its interfaces: the order in which members are inherited. */
export function lineage(start: ClassInfo): ClassInfo[] {
  const classes: ClassInfo[] = []
  for (let current: ClassInfo | null = start; current; current = current.parent) classes.push(current)
  return [...classes, ...allInterfaces(start)]
}

type AnyMember = MethodInfo | PropertyInfo | ClassConstantInfo

/** A builtin's `#[Internal]` members do not exist as far as user classes are concerned. */
export const isVisible = ({ file, node }: AnyMember): boolean =>
  file.origin !== 'builtin' || !findAttribute(node.attributes, 'Internal')

/** The members that a class has, own or inherited, by key. */
export function memberTable<Member extends AnyMember>(
  start: ClassInfo,
  membersOf: (owner: ClassInfo) => readonly Member[],
  keyOf: (name: string) => string = (name) => name,
): Map<string, Member> {
  const table = new Map<string, Member>()
  for (const member of lineage(start).flatMap(membersOf).filter(isVisible)) {
    const key = keyOf(member.name)
    if (!table.has(key)) table.set(key, member)
  }
  return table
}
