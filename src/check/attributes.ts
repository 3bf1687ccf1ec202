// Attributes: their arguments, and where those that PHP itself defines may stand.

import { type Attribute, type ClassDeclaration, type Located, Modifier } from '../syntax/ast.ts'
import { lowerCase } from '../syntax/source.ts'
import { checkConstantExpression } from './constant-expressions.ts'
import type { Scope } from './scope.ts'

export type AttributeTarget = 'class' | 'function' | 'method' | 'property' | 'class constant' | 'parameter' | 'constant'

const builtinTargets: ReadonlyMap<string, readonly AttributeTarget[]> = new Map<string, AttributeTarget[]>([
  ['attribute', ['class']],
  ['allowdynamicproperties', ['class']],
  ['returntypewillchange', ['method']],
  ['sensitiveparameter', ['parameter']],
  ['override', ['method', 'property']],
  ['deprecated', ['class', 'function', 'method', 'class constant', 'constant']],
  ['nodiscard', ['function', 'method']],
  ['delayedtargetvalidation', ['class', 'function', 'method', 'property', 'class constant', 'parameter', 'constant']],
])

export const attributeNamed = (attributes: readonly Attribute[], lowerCaseName: string): Attribute | undefined =>
  attributes.find((attribute) => lowerCase(attribute.name.resolved) === lowerCaseName)

/** A promoted parameter is two targets at once. */
export function checkAttributes(
  scope: Scope,
  node: Located & { kind: string; attributes: readonly Attribute[] },
  ...targets: AttributeTarget[]
): void {
  const { attributes } = node
  if (!attributes.length) return
  for (const attribute of attributes) checkArguments(scope, attribute, node.line)
  // With this attribute, a misplaced one is reported only when Reflection instantiates it.
  const isDelayed = attributeNamed(attributes, 'delayedtargetvalidation') !== undefined
  for (const attribute of attributes) {
    const name = attribute.name.resolved
    const key = lowerCase(name)
    const allowed = builtinTargets.get(key)
    if (!allowed) continue
    const refuse = (message: string): void =>
      scope.error('invalid-attribute', { ...attribute, line: node.line }, message)
    if (!isDelayed && !targets.some((target) => allowed.includes(target))) {
      refuse(`Attribute "${name}" cannot target ${targets[0]} (allowed targets: ${allowed.join(', ')})`)
    } else if (attributeNamed(attributes, key) !== attribute) refuse(`Attribute "${name}" must not be repeated`)
    else if (!isDelayed && node.kind === 'Hook' && key === 'nodiscard') {
      refuse('#[\\NoDiscard] is not supported for property hooks')
    } else if (!isDelayed && node.kind === 'Class' && scope.class) {
      const misuse = classAttributeMisuse(key, scope.class)
      if (misuse) refuse(`Cannot apply ${misuse} ${scope.className}`)
    }
  }
}

function classAttributeMisuse(key: string, { type, modifiers }: ClassDeclaration): string | undefined {
  if (key === 'deprecated') return type === 'trait' ? undefined : `#[\\Deprecated] to ${type}`
  if (key === 'attribute' && (type !== 'class' || modifiers & Modifier.Abstract)) {
    return `#[\\Attribute] to ${type === 'class' ? 'abstract class' : type}`
  }
  if (key === 'allowdynamicproperties' && (type !== 'class' || modifiers & Modifier.Readonly)) {
    return `#[\\AllowDynamicProperties] to ${type === 'class' ? 'readonly class' : type}`
  }
  return undefined
}

function checkArguments(scope: Scope, attribute: Attribute, line: number): void {
  const refuse = (at: Located, message: string): void => scope.error('invalid-argument-list', { ...at, line }, message)
  if (attribute.firstClassCallable) refuse(attribute, 'Cannot create Closure as attribute argument')
  const names = new Set<string>()
  for (const argument of attribute.args) {
    if (argument.spread) refuse(argument, 'Cannot use unpacking in attribute argument list')
    else if (argument.name === null && names.size)
      refuse(argument, 'Cannot use positional argument after named argument')
    else if (argument.name !== null && names.has(argument.name))
      refuse(argument, `Duplicate named parameter $${argument.name}`)
    if (argument.name !== null) names.add(argument.name)
    checkConstantExpression(scope, argument.value, line, true)
  }
}
