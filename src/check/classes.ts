// A class declaration on its own, before anything is known of what it inherits.

import {
  type ClassConstantDeclaration,
  type ClassDeclaration,
  type EnumCase,
  type Located,
  type Method,
  Modifier,
  type Name,
  type TraitUse,
} from '../syntax/ast.ts'
import { lowerCase } from '../syntax/source.ts'
import { checkAttributes } from './attributes.ts'
import { checkConstantExpression } from './constant-expressions.ts'
import { declaredType, TypeBit, typeToString } from './declared-type.ts'
import { checkFunction } from './functions.ts'
import { literalType, literalValue } from './literal-value.ts'
import { checkMagicMethod } from './magic-methods.ts'
import { checkNotReserved, declareSymbol } from './namespaces.ts'
import { checkProperty, unstorableBits } from './properties.ts'
import { checkClassName, relativeClassWord, Scope } from './scope.ts'
import { acceptsLiteral, checkType } from './types.ts'

export function checkClass(outer: Scope, node: ClassDeclaration): void {
  const scope = new Scope(outer.file, node)
  if (node.name !== null) {
    if (outer.class) scope.error('misplaced-statement', node, 'Class declarations may not be nested')
    checkNotReserved(scope, node, node.name, `${/^[ei]/.test(node.type) ? 'an' : 'a'} ${node.type} name`)
    declareSymbol(scope, 'class', node)
  }
  if (node.parent) checkAncestorName(scope, node.parent, 'class', node)
  checkAttributes(scope, node, 'class')
  for (const name of node.interfaces) checkAncestorName(scope, name, 'interface', node)
  const backing = node.backingType && declaredType(node.backingType, null)
  if (backing && (backing.classes.length || (backing.bits !== TypeBit.int && backing.bits !== TypeBit.string))) {
    scope.error('invalid-enum', node, `Enum backing type must be int or string, ${typeToString(backing)} given`)
  }
  checkMembers(scope, node)
}

function checkAncestorName(scope: Scope, name: Name, role: string, owner: Located): void {
  if (!relativeClassWord(name.text)) return
  const at = { ...name, line: owner.line }
  if (name.qualification === 'full') checkClassName(scope, name, at)
  else scope.error('invalid-class-name', at, `Cannot use "${name.text}" as ${role} name, as it is reserved`)
}

function checkMembers(scope: Scope, node: ClassDeclaration): void {
  const methods = new Set<string>()
  const constants = new Set<string>()
  for (const member of node.members) {
    if (member.kind === 'TraitUse') checkTraitUse(scope, member)
    else if (member.kind === 'PropertyDeclaration') checkProperty(scope, member)
    else if (member.kind === 'Method') {
      checkMethod(scope, member, methods.has(lowerCase(member.name)))
      methods.add(lowerCase(member.name))
    } else {
      if (member.kind === 'EnumCase') checkEnumCase(scope, member)
      else checkConstant(scope, member)
      if (lowerCase(member.name) === 'class') {
        const message = "A class constant must not be called 'class'; it is reserved for class name fetching"
        scope.error('invalid-member', member, message)
      } else if (constants.has(member.name)) {
        scope.error(
          'duplicate-declaration',
          member,
          `Cannot redefine class constant ${scope.className}::${member.name}`,
        )
      }
      constants.add(member.name)
      checkAttributes(scope, member, 'class constant')
    }
  }
  for (const name of enumMethodNames(node).filter((candidate) => methods.has(candidate))) {
    scope.error('duplicate-declaration', node, `Cannot redeclare ${scope.className}::${name}()`)
  }
}

/** In lower case: the methods that PHP gives an enum. */
export const enumMethodNames = ({ type, backingType }: ClassDeclaration): string[] =>
  type !== 'enum' ? [] : backingType ? ['cases', 'from', 'tryfrom'] : ['cases']

function checkMethod(scope: Scope, node: Method, isDuplicate: boolean): void {
  if (node.modifiers & Modifier.Private && node.modifiers & Modifier.Final && lowerCase(node.name) !== '__construct') {
    scope.warn('invalid-member', node, 'Private methods cannot be final as they are never overridden by other classes')
  }
  const fault = scope.class && methodFault(scope.class, scope.className, node)
  if (fault) scope.error('invalid-member', node, fault)
  else if (isDuplicate)
    scope.error('duplicate-declaration', node, `Cannot redeclare ${scope.className}::${node.name}()`)
  checkFunction(scope, node)
  checkMagicMethod(scope, node)
}

function methodFault(owner: ClassDeclaration, className: string, node: Method): string | undefined {
  const { modifiers, body } = node
  const name = `${className}::${node.name}()`
  if (owner.type === 'interface') {
    if (modifiers & (Modifier.Protected | Modifier.Private))
      return `Access type for interface method ${name} must be public`
    if (modifiers & Modifier.Final) return `Interface method ${name} must not be final`
    if (modifiers & Modifier.Abstract) return `Interface method ${name} must not be abstract`
    return body ? `Interface function ${name} cannot contain body` : undefined
  }
  if (!(modifiers & Modifier.Abstract)) return body ? undefined : `Non-abstract method ${name} must contain body`
  if (owner.name === null) return `Anonymous class method ${node.name}() must not be abstract`
  if (owner.type === 'enum') return `Enum method ${name} must not be abstract`
  if (owner.type === 'class' && !(owner.modifiers & Modifier.Abstract)) {
    return `Class ${className} declares abstract method ${node.name}() and must therefore be declared abstract`
  }
  if (owner.type === 'class' && modifiers & Modifier.Private)
    return `Abstract function ${name} cannot be declared private`
  return body ? `Abstract function ${name} cannot contain body` : undefined
}

function checkConstant(scope: Scope, node: ClassConstantDeclaration): void {
  const name = `${scope.className}::${node.name}`
  const type = node.type && checkType(scope, node.type, node)
  const value = literalValue(node.value)
  checkConstantExpression(scope, node.value, node.line, false)
  if (type && type.bits & unstorableBits) {
    scope.error('invalid-type', node, `Class constant ${name} cannot have type ${typeToString(type)}`)
  } else if (node.modifiers & Modifier.Private && node.modifiers & Modifier.Final) {
    scope.error(
      'invalid-member',
      node,
      `Private constant ${name} cannot be final as it is not visible to other classes`,
    )
  } else if (type && value !== undefined && !acceptsLiteral(type, value)) {
    const message = `Cannot use ${literalType(value)} as value for class constant ${name} of type ${typeToString(type)}`
    scope.error('invalid-default', node, message)
  } else if (scope.class?.type === 'interface' && node.modifiers & (Modifier.Protected | Modifier.Private)) {
    scope.error('invalid-member', node, `Access type for interface constant ${name} must be public`)
  }
}

function checkEnumCase(scope: Scope, node: EnumCase): void {
  const refuse = (message: string): void => scope.error('invalid-enum', node, message)
  if (scope.class?.type !== 'enum') refuse('Case can only be used in enums')
  else if (scope.class.backingType && !node.value)
    refuse(`Case ${node.name} of backed enum ${scope.className} must have a value`)
  else if (!scope.class.backingType && node.value) {
    refuse(`Case ${node.name} of non-backed enum ${scope.className} must not have a value`)
  } else if (node.value) checkConstantExpression(scope, node.value, node.line, false)
}

const unaliasableModifiers = { static: Modifier.Static, abstract: Modifier.Abstract }

function checkTraitUse(scope: Scope, node: TraitUse): void {
  if (scope.class?.type === 'interface') {
    const message = `Cannot use traits inside of interfaces. ${node.traits[0]?.text} is used in ${scope.className}`
    scope.error('invalid-trait-use', node, message)
  }
  for (const name of node.traits) checkAncestorName(scope, name, 'trait', node)
  for (const rule of node.adaptations) {
    const names = rule.kind === 'TraitPrecedence' ? [rule.trait, ...rule.insteadof] : rule.trait ? [rule.trait] : []
    for (const name of names) checkAncestorName(scope, name, 'trait', node)
    for (const [word, bit] of Object.entries(unaliasableModifiers)) {
      if (rule.kind !== 'TraitAlias' || !(rule.modifiers & bit)) continue
      scope.error(
        'invalid-trait-use',
        { ...rule, line: node.line },
        `Cannot use "${word}" as method modifier in trait alias`,
      )
    }
  }
}
