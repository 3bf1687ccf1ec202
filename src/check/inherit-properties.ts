// Properties and hooks against those that they override.

import type { ClassInfo, PropertyInfo } from '../program/program.ts'
import { someChild } from '../program/syntax-queries.ts'
import { type Hook, isFunctionLike, Modifier, type Node } from '../syntax/ast.ts'
import { lowerCase } from '../syntax/source.ts'
import { attributeNamed } from './attributes.ts'
import { type DeclaredType, declaredType, typeToString } from './declared-type.ts'
import { accessLevelMessage, type ClassLinker, isLessVisible, lineage, memberTable } from './linker.ts'
import { setterTypeMismatch, setVisibilityOf } from './properties.ts'
import { hookSignature } from './signatures.ts'
import { isSubtype } from './variance.ts'
import { isVariableNamed } from './writes.ts'

type HookKind = 'get' | 'set'
const hookKinds: readonly HookKind[] = ['get', 'set']

const nameOf = ({ owner, name }: PropertyInfo): string => `${owner.name}::$${name}`
const typeOf = ({ type, owner }: PropertyInfo): DeclaredType | null => type && declaredType(type, owner)
const hookOf = ({ hooks }: PropertyInfo, kind: HookKind): Hook | undefined =>
  hooks.find(({ name }) => lowerCase(name) === kind)

export const propertyTable = (start: ClassInfo): Map<string, PropertyInfo> =>
  memberTable(start, (owner) => owner.properties)

/** The declarations that `start` inherits of that name, and its own, from the nearest. */
function declarationsOf(start: ClassInfo, name: string): PropertyInfo[] {
  return lineage(start)
    .flatMap((owner) => owner.properties.filter((property) => property.name === name))
    .filter((property) => property.owner === start || !(property.modifiers & Modifier.Private))
}

function usesOwnValue(node: Node, name: string): boolean {
  if (node.kind === 'Property' && isVariableNamed(node.object, 'this')) {
    const written =
      node.name.kind === 'Identifier' ? node.name.name : node.name.kind === 'String' ? node.name.value : null
    if (written === name) return true
  }
  return someChild(node, (child) => !isFunctionLike(child) && child.kind !== 'Class' && usesOwnValue(child, name))
}

/** A virtual property has hooks and stores nothing. */
export const isVirtual = ({ owner, name }: PropertyInfo): boolean =>
  declarationsOf(owner, name).every(({ hooks }) => hooks.length > 0 && !hooks.some((hook) => usesOwnValue(hook, name)))

/** The nearest declaration that has such a hook. */
const hookProvider = ({ owner, name }: PropertyInfo, kind: HookKind): PropertyInfo | undefined =>
  declarationsOf(owner, name).find((property) => hookOf(property, kind))

const lacks = (property: PropertyInfo, kind: HookKind): boolean => isVirtual(property) && !hookProvider(property, kind)

/** As restricted beyond reading, or 0. */
function writeRestriction({ modifiers }: PropertyInfo): number {
  const level = setVisibilityOf(modifiers) || (modifiers & Modifier.Readonly ? Modifier.Protected : 0)
  return level > (modifiers & Modifier.Visibility) ? level : 0
}

export function checkPropertyOverride(linker: ClassLinker, child: PropertyInfo, parent: PropertyInfo): void {
  if (child === parent || parent.modifiers & Modifier.Private) return
  if (parent.modifiers & Modifier.Final || writeRestriction(parent) === Modifier.Private) {
    linker.error('final-override', `Cannot override final property ${nameOf(parent)}`)
    return
  }
  const fault = modifierFault(`${linker.class.name}::$${child.name}`, child, parent)
  if (fault) {
    linker.error('incompatible-declaration', fault)
    return
  }
  for (const kind of hookKinds) {
    const provider = hookProvider(parent, kind)
    const [own, inherited] = [hookOf(child, kind), provider && hookOf(provider, kind)]
    if (!own || !provider || !inherited) continue
    if (inherited.modifiers & Modifier.Final) {
      linker.error('final-override', `Cannot override final property hook ${nameOf(provider)}::${inherited.name}()`)
    } else linker.checkSignature(hookSignature(child, own), hookSignature(provider, inherited))
  }
  checkTypeOverride(linker, child, parent)
}

function modifierFault(name: string, child: PropertyInfo, parent: PropertyInfo): string | undefined {
  const differing = child.modifiers ^ parent.modifiers
  if (differing & Modifier.Static) {
    const word = ({ modifiers }: PropertyInfo): string => (modifiers & Modifier.Static ? 'static' : 'non static')
    return `Cannot redeclare ${word(parent)} ${nameOf(parent)} as ${word(child)} ${name}`
  }
  const isAbstract = parent.modifiers & Modifier.Abstract || parent.owner.kind === 'interface'
  if (differing & Modifier.Readonly && !isAbstract) {
    const word = ({ modifiers }: PropertyInfo): string => (modifiers & Modifier.Readonly ? 'readonly' : 'non-readonly')
    return `Cannot redeclare ${word(parent)} property ${nameOf(parent)} as ${word(child)} ${name}`
  }
  const restriction = writeRestriction(parent)
  if (writeRestriction(child) > (restriction || parent.modifiers & Modifier.Visibility) && !lacks(parent, 'set')) {
    const origin = `(as in class ${parent.owner.name})`
    return `Set access level of ${name} must be ${restriction ? `protected(set) ${origin} or weaker` : `omitted ${origin}`}`
  }
  return isLessVisible(child, parent) ? accessLevelMessage(name, parent) : undefined
}

/** A property that is only read may narrow its type, and one that is only written may widen it. */
function checkTypeOverride(linker: ClassLinker, child: PropertyInfo, parent: PropertyInfo): void {
  const [own, inherited] = [typeOf(child), typeOf(parent)]
  if (!inherited) {
    if (!own) return
    const message = `Type of ${nameOf(child)} must be omitted to match the parent definition in class ${parent.owner.name}`
    linker.error('incompatible-declaration', message)
    return
  }
  const [mayNarrow, mayWiden] = [lacks(parent, 'set'), lacks(parent, 'get')]
  const fits =
    own &&
    (mayWiden || isSubtype(linker.lookup, own, inherited, child.owner) === true) &&
    (mayNarrow || isSubtype(linker.lookup, inherited, own, parent.owner) === true)
  if (fits) return
  const required = `${mayNarrow ? 'subtype of ' : mayWiden ? 'supertype of ' : ''}${typeToString(inherited)}`
  linker.error(
    'incompatible-declaration',
    `Type of ${nameOf(child)} must be ${required} (as in class ${parent.owner.name})`,
  )
}

/** The rules that depend on whether a property is virtual, which its ancestors have a say in. */
export function checkHookedProperty(linker: ClassLinker, property: PropertyInfo): void {
  const name = nameOf(property)
  // Without a parent PHP checks at once, having just compiled the last hook.
  const lastHook = { file: property.file, node: { ...property.node, line: property.hooks.at(-1)?.endLine ?? 0 } }
  const refuse = (message: string): void =>
    linker.error('invalid-hook', message, linker.class.parentName ? undefined : lastHook)
  const virtual = isVirtual(property)
  const getter = hookProvider(property, 'get')
  const hasSetter = hookProvider(property, 'set') !== undefined
  if (virtual && property.default) refuse(`Cannot specify default value for virtual hooked property ${name}`)
  else if (!virtual && hasSetter && getter && hookOf(getter, 'get')?.byRef) {
    refuse(
      `Get hook of backed property ${property.owner.name}::${property.name} with set hook may not return by reference`,
    )
  } else if (property.modifiers & Modifier.Abstract && property.hooks.every((hook) => hook.body)) {
    refuse(`Abstract property ${name} must specify at least one abstract hook`)
  } else if (virtual && writeRestriction(property) && !(getter && hasSetter)) {
    refuse(`${getter ? 'Read-only' : 'Write-only'} virtual property ${name} must not specify asymmetric visibility`)
  }
  const param = hookOf(property, 'set')?.params[0]
  const type = typeOf(property)
  if (
    param?.type &&
    type &&
    isSubtype(linker.lookup, type, declaredType(param.type, property.owner), property.owner) !== true
  ) {
    linker.error('invalid-hook', setterTypeMismatch(name, param), { file: property.file, node: param })
  }
}

/** The abstract hooks that nothing implements, by their names in messages. */
export function missingHooks(linked: ClassInfo): string[] {
  return [...propertyTable(linked).values()].flatMap((property) =>
    hookKinds.flatMap((kind) => {
      const providers = declarationsOf(linked, property.name).filter((candidate) => hookOf(candidate, kind))
      const [nearest] = providers
      if (!nearest || providers.some((provider) => hookOf(provider, kind)?.body)) return []
      const isStored = !isVirtual(property) && (kind === 'get' || !(property.modifiers & Modifier.Readonly))
      return isStored && nearest !== property ? [] : [`${nameOf(nearest)}::${kind}`]
    }),
  )
}

export function checkPropertyOverrideAttributes(linker: ClassLinker, property: PropertyInfo): void {
  const inherited = declarationsOf(linker.class, property.name).filter((other) => other !== property)
  if (!inherited.length && attributeNamed(property.node.attributes, 'override')) {
    linker.error(
      'nothing-overridden',
      `${nameOf(property)} has #[\\Override] attribute, but no matching parent property exists`,
    )
  }
  for (const kind of hookKinds) {
    const hook = hookOf(property, kind)
    if (!hook || !attributeNamed(hook.attributes, 'override') || inherited.some((other) => !lacks(other, kind)))
      continue
    const message = `${nameOf(property)}::${hook.name}() has #[\\Override] attribute, but no matching parent method exists`
    linker.error('nothing-overridden', message, { file: property.file, node: hook })
  }
}
