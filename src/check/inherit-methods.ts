// Methods against those that they override or implement.

import type { ClassInfo, MethodInfo } from '../program/program.ts'
import { Modifier } from '../syntax/ast.ts'
import { lowerCase } from '../syntax/source.ts'
import { attributeNamed } from './attributes.ts'
import { enumMethodNames } from './classes.ts'
import { missingHooks } from './inherit-properties.ts'
import { accessLevelMessage, type ClassLinker, isLessVisible, lineage, memberTable } from './linker.ts'
import { methodSignature } from './signatures.ts'

export const methodTable = (start: ClassInfo): Map<string, MethodInfo> =>
  memberTable(start, (owner) => owner.methods, lowerCase)

const isConstructor = ({ name }: MethodInfo): boolean => lowerCase(name) === '__construct'
const isAbstract = ({ modifiers }: MethodInfo): boolean => (modifiers & Modifier.Abstract) !== 0

function declarationsOf(start: ClassInfo, name: string): MethodInfo[] {
  const key = lowerCase(name)
  return lineage(start).flatMap((owner) => owner.methods.filter((method) => lowerCase(method.name) === key))
}

/** Returns whether the two agree on being static. */
function checkStaticness(linker: ClassLinker, child: MethodInfo, parent: MethodInfo, parentOwner: ClassInfo): boolean {
  if (!((child.modifiers ^ parent.modifiers) & Modifier.Static)) return true
  const [from, to] = child.modifiers & Modifier.Static ? ['non static', 'static'] : ['static', 'non static']
  const message = `Cannot make ${from} method ${parentOwner.name}::${parent.name}() ${to} in class ${child.owner.name}`
  linker.error('incompatible-declaration', message, child)
  return false
}

export function checkMethodOverride(linker: ClassLinker, child: MethodInfo, parent: MethodInfo): void {
  if (child === parent || (child.file.origin === 'builtin' && parent.file.origin === 'builtin')) return
  if (parent.modifiers & Modifier.Private && !isAbstract(parent) && !isConstructor(parent)) return
  const parentName = `${parent.owner.name}::${parent.name}()`
  if (parent.modifiers & Modifier.Final) {
    linker.error('final-override', `Cannot override final method ${parentName}`, child)
    return
  }
  if (!checkStaticness(linker, child, parent, parent.owner)) return
  // Only an abstract constructor binds those below it.
  const contract = isConstructor(parent) ? declarationsOf(parent.owner, parent.name).find(isAbstract) : parent
  if (isAbstract(child) && !isAbstract(parent)) {
    const message = `Cannot make non abstract method ${parentName} abstract in class ${child.owner.name}`
    linker.error('incompatible-declaration', message, child)
  } else if (contract && isLessVisible(child, parent)) {
    const message = accessLevelMessage(`${child.owner.name}::${child.name}()`, { ...parent, owner: contract.owner })
    linker.error('incompatible-declaration', message, child)
  } else if (contract) linker.checkSignature(methodSignature(child), methodSignature(contract))
}

/** An abstract method of a trait asks for a signature, but not for a visibility. */
export function checkTraitRequirement(linker: ClassLinker, required: MethodInfo): void {
  const method = linker.class.findMethod(required.name)
  const trait = required.trait ?? required.owner
  if (!method || !checkStaticness(linker, method, required, trait)) return
  linker.checkSignature(methodSignature(method), methodSignature({ ...required, owner: linker.class }, trait))
}

export function checkMethodOverrideAttribute(linker: ClassLinker, method: MethodInfo): void {
  if (!attributeNamed(method.node.attributes, 'override')) return
  const required = linker.class.traitRequirements.filter(({ name }) => lowerCase(name) === lowerCase(method.name))
  const overrides = [...declarationsOf(linker.class, method.name), ...required].some(
    (other) => other !== method && (isAbstract(other) || !(other.modifiers & Modifier.Private || isConstructor(other))),
  )
  if (overrides) return
  const message = `${linker.class.name}::${method.name}() has #[\\Override] attribute, but no matching parent method exists`
  linker.error('nothing-overridden', message, method)
}

const longestList = 3

export function checkNothingAbstractRemains(linker: ClassLinker): void {
  const linked = linker.class
  const isDeclaredAbstract = (linked.modifiers & Modifier.Abstract) !== 0
  const provided = enumMethodNames(linked.node)
  // Even an abstract class must implement a trait's private method, since no subclass could.
  const missing = [...methodTable(linked)]
    .filter(([key, method]) => isAbstract(method) && !provided.includes(key))
    .filter(([, method]) => !isDeclaredAbstract || method.modifiers & Modifier.Private)
    .map(([, method]) => `${method.owner.name}::${method.name}`)
  if (!isDeclaredAbstract) missing.push(...missingHooks(linked))
  if (!missing.length) return
  const methods = missing.length > 1 ? 'methods' : 'method'
  const list = [...missing.slice(0, longestList), ...(missing.length > longestList ? ['...'] : [])].join(', ')
  const complaint =
    isDeclaredAbstract || linked.anonymous || linked.kind === 'enum'
      ? `must implement ${missing.length} abstract ${methods}`
      : `contains ${missing.length} abstract ${methods} and must therefore be declared abstract or implement the remaining ${methods}`
  linker.error('missing-implementation', `${linker.title} ${complaint} (${list})`)
}
