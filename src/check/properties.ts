// Property declarations and their hooks, as far as they can be judged without the parent class.

import { type Hook, Modifier, type Parameter, type PropertyDeclaration } from '../syntax/ast.ts'
import { lowerCase } from '../syntax/source.ts'
import { checkAttributes } from './attributes.ts'
import { checkConstantExpression } from './constant-expressions.ts'
import { type DeclaredType, orNull, TypeBit, typeToString } from './declared-type.ts'
import { checkSignatureAndBody, isPromoted } from './functions.ts'
import { literalType, literalValue } from './literal-value.ts'
import { Scope } from './scope.ts'
import { acceptsLiteral, checkType } from './types.ts'

type PropertyNode = PropertyDeclaration | Parameter

export const unstorableBits = TypeBit.void | TypeBit.never | TypeBit.callable

/** 1 for public, 2 for protected, 4 for private, as with the modifiers for reading. 0 if not written. */
export const setVisibilityOf = (modifiers: number): number => (modifiers & Modifier.SetVisibility) / Modifier.PublicSet

export function checkProperty(scope: Scope, node: PropertyDeclaration): void {
  const fault = modifierFault(scope, node)
  if (fault) {
    scope.error('invalid-member', node, fault)
    return
  }
  const type = node.type && checkType(scope, node.type, node)
  if (node.default) checkConstantExpression(scope, node.default, node.line, false)
  if (type && !(type.bits & unstorableBits)) checkDefault(scope, node, type)
  checkPropertyRules(scope, node, type)
  checkAttributes(scope, node, 'property')
}

function modifierFault(scope: Scope, { modifiers, hooks }: PropertyDeclaration): string | undefined {
  if (scope.class?.type === 'enum') return `Enum ${scope.className} cannot include properties`
  if (modifiers & Modifier.Final && modifiers & Modifier.Private) return 'Property cannot be both final and private'
  if (scope.class?.type === 'interface') {
    if (modifiers & Modifier.Final) return 'Property in interface cannot be final'
    if (modifiers & (Modifier.Protected | Modifier.Private))
      return 'Property in interface cannot be protected or private'
    if (modifiers & Modifier.Abstract) {
      return 'Property in interface cannot be explicitly abstract. All interface members are implicitly abstract'
    }
    if (!hooks) return 'Interfaces may only include hooked properties'
  }
  return modifiers & Modifier.Abstract && !hooks ? 'Only hooked properties may be declared abstract' : undefined
}

function checkDefault(scope: Scope, node: PropertyDeclaration, type: DeclaredType): void {
  const value = node.default ? literalValue(node.default) : undefined
  if (value === undefined || acceptsLiteral(type, value)) return
  const text = typeToString(type)
  const message =
    value === null && node.type?.kind !== 'IntersectionType'
      ? `Default value for property of type ${text} may not be null. Use the nullable type ${typeToString(orNull(type))} to allow null default value`
      : `Cannot use ${literalType(value)} as default value for property ${scope.className}::$${node.name} of type ${text}`
  scope.error('invalid-default', node, message)
}

function firstDeclarationOf(scope: Scope, name: string): PropertyNode | undefined {
  for (const member of scope.class?.members ?? []) {
    if (member.kind === 'PropertyDeclaration' && member.name === name) return member
    const promoted = member.kind === 'Method' && member.params.find((param) => isPromoted(param) && param.name === name)
    if (promoted) return promoted
  }
  return undefined
}

/** The rules that declared and promoted properties share. */
export function checkPropertyRules(scope: Scope, node: PropertyNode, type: DeclaredType | null): void {
  const name = `${scope.className}::$${node.name}`
  const modifiers = node.modifiers | ((scope.class?.modifiers ?? 0) & Modifier.Readonly)
  const isReadonly = (modifiers & Modifier.Readonly) !== 0
  const setVisibility = setVisibilityOf(modifiers)
  const refuse = (message: string): void => scope.error('invalid-member', node, message)
  if (type && type.bits & unstorableBits) refuse(`Property ${name} cannot have type ${typeToString(type)}`)
  else if (firstDeclarationOf(scope, node.name) !== node)
    scope.error('duplicate-declaration', node, `Cannot redeclare ${name}`)
  else if (isReadonly && !type) refuse(`Readonly property ${name} must have type`)
  else if (isReadonly && node.kind !== 'Parameter' && node.default)
    refuse(`Readonly property ${name} cannot have default value`)
  else if (isReadonly && modifiers & Modifier.Static) refuse(`Static property ${name} cannot be readonly`)
  else if (setVisibility && !type) refuse(`Property with asymmetric visibility ${name} must have type`)
  else if (setVisibility && setVisibility < (modifiers & Modifier.Visibility)) {
    refuse(`Visibility of property ${name} must not be weaker than set visibility`)
  } else if (node.hooks && isReadonly) refuse('Hooked properties cannot be readonly')
  else if (node.hooks?.length === 0) refuse('Property hook list must not be empty')
  else for (const hook of node.hooks ?? []) checkHook(scope, node, hook, type)
}

function checkHook(outer: Scope, property: PropertyNode, hook: Hook, type: DeclaredType | null): void {
  const name = `${outer.className}::$${property.name}`
  const fault = hookModifierFault(outer, property, hook) ?? hookSignatureFault(name, property, hook)
  if (fault) {
    outer.error('invalid-hook', hook, fault)
    return
  }
  const scope = new Scope(outer.file, outer.class, hook, `${name}::${hook.name}`, property.name)
  const isSetter = lowerCase(hook.name) === 'set'
  scope.impliedReturnBits = isSetter ? TypeBit.void : type?.bits
  if (isSetter && hook.byRef) {
    scope.deprecate(hook, `${scope.functionName}(): Returning by reference from a void function is deprecated`)
  }
  checkSignatureAndBody(scope, hook)
  if (property.hooks?.find((other) => lowerCase(other.name) === lowerCase(hook.name)) !== hook) {
    scope.error('duplicate-declaration', hook, `Cannot redeclare property hook "${hook.name}"`)
  }
}

function hookModifierFault(scope: Scope, { modifiers }: PropertyNode, hook: Hook): string | undefined {
  const inInterface = scope.class?.type === 'interface'
  const isFinal = (hook.modifiers & Modifier.Final) !== 0
  if (modifiers & Modifier.Static) return 'Cannot declare hooks for static property'
  if (isFinal && modifiers & Modifier.Private) return 'Property hook cannot be both final and private'
  if (!inInterface && (hook.body || !(modifiers & Modifier.Abstract))) {
    return hook.body ? undefined : 'Non-abstract property hook must have a body'
  }
  if (hook.body) return 'Abstract property hook cannot have body'
  if (modifiers & Modifier.Private) return 'Property hook cannot be both abstract and private'
  return isFinal ? 'Property hook cannot be both abstract and final' : undefined
}

function hookSignatureFault(name: string, property: PropertyNode, hook: Hook): string | undefined {
  const kind = lowerCase(hook.name)
  if (kind !== 'get' && kind !== 'set')
    return `Unknown hook "${hook.name}" for property ${name}, expected "get" or "set"`
  if (!hook.hasParameterList) return undefined
  if (kind === 'get') return `get hook of property ${name} must not have a parameter list`
  const [param] = hook.params
  if (!param || hook.params.length > 1)
    return `${hook.name} hook of property ${name} must accept exactly one parameters`
  const subject = `Parameter $${param.name} of ${hook.name} hook ${name}`
  if (param.byRef) return `${subject} must not be pass-by-reference`
  if (param.variadic) return `${subject} must not be variadic`
  if (param.default) return `${subject} must not have a default value`
  return !param.type !== !property.type ? setterTypeMismatch(name, param) : undefined
}

export const setterTypeMismatch = (property: string, param: Parameter): string =>
  `Type of parameter $${param.name} of hook ${property}::set must be compatible with property type`
