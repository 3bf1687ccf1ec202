// Links a class to its traits, its parent and its interfaces, in PHP's order, so that the first fault is PHP's.

import type { Diagnostic } from '../diagnostics/diagnostic.ts'
import type { ClassConstantInfo, ClassInfo } from '../program/program.ts'
import { Modifier } from '../syntax/ast.ts'
import { lowerCase } from '../syntax/source.ts'
import { waysOut } from './catalogue.ts'
import { type DeclaredType, declaredType, typeToString } from './declared-type.ts'
import {
  checkMethodOverride,
  checkMethodOverrideAttribute,
  checkNothingAbstractRemains,
  checkTraitRequirement,
  methodTable,
} from './inherit-methods.ts'
import {
  checkHookedProperty,
  checkPropertyOverride,
  checkPropertyOverrideAttributes,
  propertyTable,
} from './inherit-properties.ts'
import { accessLevelMessage, allInterfaces, ClassLinker, isLessVisible, memberTable } from './linker.ts'
import { magicSignatures } from './magic-methods.ts'
import { type ClassLookup, isSubtype } from './variance.ts'

export function linkClass(linked: ClassInfo, lookup: ClassLookup): Diagnostic[] {
  const linker = new ClassLinker(linked, lookup)
  for (const { kind, message, at } of linked.traitProblems) {
    // PHP throws for a trait that is missing or is no trait, and the program may catch that.
    if (kind === 'missing' || kind === 'not-a-trait') return []
    const code = 'invalid-trait-use'
    linker.diagnostics.push({ code, severity: 'error', phpLevel: 'Fatal error', at, message, help: waysOut[code] })
  }
  checkAncestorKinds(linker)
  if (linker.diagnostics.length) return linker.diagnostics
  if (linked.parent) checkMembersAgainst(linker, linked.parent)
  for (const required of linked.traitRequirements) checkTraitRequirement(linker, required)
  for (const implemented of linked.interfaces) checkMembersAgainst(linker, implemented)
  // The rest concludes from what is absent.
  if (!linked.complete) return linker.diagnostics
  for (const property of linked.properties) if (property.hooks.length) checkHookedProperty(linker, property)
  if (linked.kind === 'class' || linked.kind === 'enum') {
    checkBuiltinInterfaces(linker)
    // Methods of an interface that may not be implemented at all are not worth listing.
    if (!linker.diagnostics.some(({ code }) => code === 'invalid-inheritance')) checkNothingAbstractRemains(linker)
  }
  if (linked.kind === 'enum') checkEnum(linker)
  if (linked.kind !== 'trait') {
    for (const method of linked.methods) checkMethodOverrideAttribute(linker, method)
    for (const property of linked.properties) checkPropertyOverrideAttributes(linker, property)
  }
  return linker.diagnostics
}

function checkAncestorKinds(linker: ClassLinker): void {
  const { name, parent, interfaces, modifiers, node } = linker.class
  const implied = node.type !== 'enum' ? [] : node.backingType ? ['UnitEnum', 'BackedEnum'] : ['UnitEnum']
  const isImplied = (listed: ClassInfo, position: number): boolean =>
    position < node.interfaces.length && implied.includes(listed.name)
  const refuse = (message: string): void => linker.error('invalid-inheritance', message)
  if (parent && parent.kind !== 'class') refuse(`Class ${name} cannot extend ${parent.kind} ${parent.name}`)
  else if (parent && parent.modifiers & Modifier.Final) refuse(`Class ${name} cannot extend final class ${parent.name}`)
  else if (parent && (modifiers ^ parent.modifiers) & Modifier.Readonly) {
    const [own, inherited] = modifiers & Modifier.Readonly ? ['Readonly', 'non-readonly'] : ['Non-readonly', 'readonly']
    refuse(`${own} class ${name} cannot extend ${inherited} class ${parent.name}`)
  }
  for (const [position, implemented] of interfaces.entries()) {
    if (implemented.kind !== 'interface')
      refuse(`${name} cannot implement ${implemented.name} - it is not an interface`)
    else if (
      isImplied(implemented, position) ||
      (interfaces.indexOf(implemented) < position && !parent?.isSubclassOf(implemented))
    ) {
      refuse(`${linker.title} cannot implement previously implemented interface ${implemented.name}`)
    }
  }
}

function checkMembersAgainst(linker: ClassLinker, ancestor: ClassInfo): void {
  const linked = linker.class
  const checkProperties = (): void => {
    for (const [name, inherited] of propertyTable(ancestor)) {
      checkPropertyOverride(linker, linked.findProperty(name) ?? inherited, inherited)
    }
  }
  if (ancestor.kind !== 'interface') checkProperties()
  for (const [name, inherited] of memberTable(ancestor, (owner) => owner.constants)) {
    checkConstantOverride(linker, linked.findConstant(name) ?? inherited, inherited, ancestor)
  }
  for (const [name, inherited] of methodTable(ancestor)) {
    checkMethodOverride(linker, linked.findMethod(name) ?? inherited, inherited)
  }
  if (ancestor.kind === 'interface') checkProperties()
}

const constantType = ({ node, owner }: ClassConstantInfo): DeclaredType | null =>
  node.kind === 'ClassConstantDeclaration' && node.type ? declaredType(node.type, owner) : null

function checkConstantOverride(
  linker: ClassLinker,
  child: ClassConstantInfo,
  parent: ClassConstantInfo,
  through: ClassInfo,
): void {
  if (child === parent || (child.modifiers & Modifier.Private && child.owner !== linker.class)) return
  if (parent.modifiers & Modifier.Private) return
  const [own, inherited] = [`${child.owner.name}::${child.name}`, `${parent.owner.name}::${parent.name}`]
  const [ownType, inheritedType] = [constantType(child), constantType(parent)]
  if (parent.modifiers & Modifier.Final)
    linker.error('final-override', `${own} cannot override final constant ${inherited}`)
  else if (child.owner !== linker.class) {
    linker.error('duplicate-declaration', `${linker.title} inherits both ${own} and ${inherited}, which is ambiguous`)
  } else if (isLessVisible(child, parent)) {
    linker.error(
      'incompatible-declaration',
      accessLevelMessage(own, parent, through.kind === 'interface' ? 'interface' : 'class'),
    )
  } else if (inheritedType && !(ownType && isSubtype(linker.lookup, ownType, inheritedType, child.owner) === true)) {
    const message = `Type of ${own} must be compatible with ${inherited} of type ${typeToString(inheritedType)}`
    linker.error('incompatible-declaration', message)
  }
}

/** Some of PHP's interfaces say who may implement them. */
function checkBuiltinInterfaces(linker: ClassLinker): void {
  const linked = linker.class
  const { name, kind, node } = linked
  const is = (...ancestors: string[]): boolean => ancestors.some((ancestor) => linked.isSubclassOf(ancestor))
  const refuse = (message: string, line = node.line): void =>
    linker.error('invalid-inheritance', message, { file: linked.file, node: { ...node, line } })
  const isAbstract = linked.modifiers & Modifier.Abstract
  for (const { name: implemented } of allInterfaces(linked)) {
    if (implemented === 'Throwable' && !is('Exception', 'Error')) {
      refuse(
        `${linker.title} cannot implement interface Throwable${kind === 'enum' ? '' : ', extend Exception or Error instead'}`,
      )
    } else if (implemented === 'Traversable' && !isAbstract && !is('Iterator', 'IteratorAggregate')) {
      refuse(`${linker.title} must implement interface Traversable as part of either Iterator or IteratorAggregate`, 0)
    } else if (implemented === 'Iterator' && is('IteratorAggregate')) {
      refuse(`Class ${name} cannot implement both Iterator and IteratorAggregate at the same time`)
    } else if ((implemented === 'UnitEnum' || implemented === 'BackedEnum') && kind !== 'enum') {
      refuse(`Non-enum class ${name} cannot implement interface ${implemented}`)
    } else if (implemented === 'BackedEnum' && !node.backingType) {
      refuse(`Non-backed enum ${name} cannot implement interface BackedEnum`)
    } else if (implemented === 'DateTimeInterface' && !is('DateTime', 'DateTimeImmutable')) {
      refuse("DateTimeInterface can't be implemented by user classes")
    } else if (implemented === 'Serializable' && !isAbstract) checkSerializable(linker)
  }
}

function checkSerializable(linker: ClassLinker): void {
  const linked = linker.class
  if (linked.findMethod('__serialize') && linked.findMethod('__unserialize')) return
  const advice =
    'Implement __serialize() and __unserialize() instead (or in addition, if support for old PHP versions is necessary)'
  const message = `${linked.name} implements the Serializable interface, which is deprecated. ${advice}`
  linker.report('Deprecated', 'deprecated-declaration', message)
}

const magicSpellings: Readonly<Record<string, string>> = { __tostring: '__toString', __debuginfo: '__debugInfo' }

function checkEnum(linker: ClassLinker): void {
  const linked = linker.class
  const refuse = (what: string): void => linker.error('invalid-enum', `Enum ${linked.name} cannot ${what}`)
  if (linked.properties.some((property) => property.trait)) refuse('include properties')
  for (const method of linked.methods) {
    const key = lowerCase(method.name)
    const signature = magicSignatures.get(key)
    if (signature && !signature.allowedInEnums) refuse(`include magic method ${magicSpellings[key] ?? key}`)
  }
  if (linked.isSubclassOf('Serializable')) refuse('implement the Serializable interface')
}
