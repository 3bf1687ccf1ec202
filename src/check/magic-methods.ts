// The signatures that PHP requires of magic methods.

import { type Method, Modifier } from '../syntax/ast.ts'
import { lowerCase } from '../syntax/source.ts'
import { attributeNamed } from './attributes.ts'
import { declaredType, ofBits, TypeBit, typeToString } from './declared-type.ts'
import type { Scope } from './scope.ts'

interface MagicSignature {
  /** What each parameter must accept, 0 for anything. Absent if their number is free. */
  readonly params?: readonly number[]
  /** What a return type must stay within. */
  readonly returns?: number | 'undeclared'
  readonly isStatic?: true
  readonly mayBeHidden?: true
  readonly allowedInEnums?: true
}

const { string, array, bool, object } = TypeBit

export const magicSignatures: ReadonlyMap<string, MagicSignature> = new Map<string, MagicSignature>([
  ['__construct', { returns: 'undeclared', mayBeHidden: true }],
  ['__destruct', { params: [], returns: 'undeclared', mayBeHidden: true }],
  ['__clone', { params: [], returns: TypeBit.void, mayBeHidden: true }],
  ['__get', { params: [string] }],
  ['__set', { params: [string, 0], returns: TypeBit.void }],
  ['__unset', { params: [string], returns: TypeBit.void }],
  ['__isset', { params: [string], returns: bool }],
  ['__call', { params: [string, array], allowedInEnums: true }],
  ['__callstatic', { params: [string, array], isStatic: true, allowedInEnums: true }],
  ['__tostring', { params: [], returns: string }],
  ['__debuginfo', { params: [], returns: array | TypeBit.null }],
  ['__serialize', { params: [], returns: array }],
  ['__unserialize', { params: [array], returns: TypeBit.void }],
  ['__set_state', { params: [array], returns: object, isStatic: true }],
  ['__invoke', { allowedInEnums: true }],
  ['__sleep', { params: [], returns: array }],
  ['__wakeup', { params: [], returns: TypeBit.void }],
])

export function checkMagicMethod(scope: Scope, node: Method): void {
  const signature = node.name.startsWith('__') && magicSignatures.get(lowerCase(node.name))
  if (!signature) return
  const name = `${scope.className}::${node.name}`
  const shapeFault = shapeFaultOf(node, signature)
  if (shapeFault) {
    scope.error('invalid-magic-method', node, `Method ${name}() ${shapeFault}`)
    return
  }
  if (!signature.mayBeHidden && node.modifiers & (Modifier.Protected | Modifier.Private)) {
    scope.warn('invalid-magic-method', node, `The magic method ${name}() must have public visibility`)
  }
  const typeFault = typeFaultOf(node, signature)
  if (typeFault) scope.error('invalid-magic-method', node, `${name}(): ${typeFault} when declared`)
  else if (signature.returns === 'undeclared' && node.returnType) {
    scope.error('invalid-magic-method', node, `Method ${name}() cannot declare a return type`)
  } else if (
    (signature.returns === 'undeclared' || signature.returns === TypeBit.void) &&
    attributeNamed(node.attributes, 'nodiscard')
  ) {
    scope.error('invalid-attribute', node, `Method ${name} cannot be #[\\NoDiscard]`)
  }
}

function shapeFaultOf(node: Method, { params, isStatic }: MagicSignature): string | undefined {
  const fixed = node.params.filter((param) => !param.variadic)
  if (params && fixed.length !== params.length) {
    if (!params.length) return 'cannot take arguments'
    return `must take exactly ${params.length} argument${params.length > 1 ? 's' : ''}`
  }
  if (params && fixed.some((param) => param.byRef)) return 'cannot take arguments by reference'
  if (!(node.modifiers & Modifier.Static) === !isStatic) return undefined
  return isStatic ? 'must be static' : 'cannot be static'
}

function typeFaultOf(node: Method, { params = [], returns }: MagicSignature): string | undefined {
  for (const [position, bits] of params.entries()) {
    const param = node.params[position]
    if (bits && param?.type && !(declaredType(param.type, null).bits & bits)) {
      return `Parameter #${position + 1} ($${param.name}) must be of type ${typeToString(ofBits(bits))}`
    }
  }
  if (typeof returns !== 'number' || !node.returnType) return undefined
  const { bits, classes } = declaredType(node.returnType, null)
  const allowed = returns | TypeBit.never | (returns === object ? TypeBit.static : 0)
  const fits = !(bits & ~allowed) && (returns === object || !classes.length)
  return fits ? undefined : `Return type must be ${typeToString(ofBits(returns))}`
}
