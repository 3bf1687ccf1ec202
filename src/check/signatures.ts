// Whether one method or hook can stand in for another, and how PHP prints them when it cannot.

import {
  type ClassInfo,
  findAttribute,
  type MethodInfo,
  type ProgramFile,
  type PropertyInfo,
} from '../program/program.ts'
import type { Expression, FunctionLike, Hook } from '../syntax/ast.ts'
import { formatFloat, printExpression } from '../syntax/print.ts'
import { lowerCase } from '../syntax/source.ts'
import { type DeclaredType, declaredType, ofBits, orNull, TypeBit, typeToString } from './declared-type.ts'
import { isNullLiteral, literalValue } from './literal-value.ts'
import { all, type ClassLookup, isSubtype, type Verdict } from './variance.ts'

interface SignatureParameter {
  readonly name: string
  readonly type: DeclaredType | null
  readonly default: Expression | null
  readonly byRef: boolean
  readonly variadic: boolean
}

export interface Signature {
  /** Such as `A::f` or `A::$p::get`. */
  readonly name: string
  readonly owner: ClassInfo
  readonly file: ProgramFile
  readonly node: FunctionLike
  readonly params: readonly SignatureParameter[]
  readonly returnType: DeclaredType | null
}

function parametersOf(node: FunctionLike, owner: ClassInfo): SignatureParameter[] {
  return node.params.map((param) => {
    const type = param.type && declaredType(param.type, owner)
    return { ...param, type: type && isNullLiteral(param.default) ? orNull(type) : type }
  })
}

export function methodSignature({ name, node, owner, file }: MethodInfo, shownOwner = owner): Signature {
  const implied = lowerCase(node.name) === '__tostring' ? ofBits(TypeBit.string) : null
  const returnType = node.returnType ? declaredType(node.returnType, owner) : implied
  return { name: `${shownOwner.name}::${name}`, owner, file, node, params: parametersOf(node, owner), returnType }
}

export function hookSignature(property: PropertyInfo, node: Hook): Signature {
  const { owner, file } = property
  const type = property.type && declaredType(property.type, owner)
  const head = { name: `${owner.name}::$${property.name}::${node.name}`, owner, file, node }
  if (lowerCase(node.name) === 'get') return { ...head, params: [], returnType: type }
  const implied = { name: 'value', type, default: null, byRef: false, variadic: false }
  return {
    ...head,
    params: node.hasParameterList ? parametersOf(node, owner) : [implied],
    returnType: ofBits(TypeBit.void),
  }
}

const requiredCount = ({ params }: Signature): number =>
  params.findLastIndex((param) => !param.default && !param.variadic) + 1

/** 'tentative' when the only fault is against a return type that PHP does not enforce yet. */
export function isCompatible(lookup: ClassLookup, child: Signature, parent: Signature): Verdict | 'tentative' {
  if (requiredCount(child) > requiredCount(parent) || (parent.node.byRef && !child.node.byRef)) return false
  const parentRest = parent.params.find((param) => param.variadic)
  const childRest = child.params.find((param) => param.variadic)
  if (parentRest && !childRest) return false
  const verdicts: Verdict[] = []
  for (let position = 0; position < Math.max(parent.params.length, child.params.length); position++) {
    const inherited = parent.params[position] ?? parentRest
    const own = child.params[position] ?? childRest
    if (!inherited) continue
    if (!own || own.byRef !== inherited.byRef) return false
    if (!own.type || own.type.bits === TypeBit.mixed) continue
    verdicts.push(inherited.type !== null && isSubtype(lookup, inherited.type, own.type, parent.owner))
  }
  const parameters = all(verdicts)
  if (parameters === false || !parent.returnType) return parameters
  const result = child.returnType !== null && isSubtype(lookup, child.returnType, parent.returnType, child.owner)
  const isTentative = parent.file.origin === 'builtin' && findAttribute(parent.node.attributes, 'Tentative')
  if (result === false && isTentative) return parameters === true ? 'tentative' : parameters
  return all([parameters, result])
}

export function printSignature(signature: Signature): string {
  const required = requiredCount(signature)
  const params = signature.params.map(({ name, type, default: value, byRef, variadic }, position) => {
    const head = `${type ? `${typeToString(type)} ` : ''}${byRef ? '&' : ''}${variadic ? '...' : ''}$${name}`
    if (!value || position < required) return head
    return `${head} = ${signature.file.origin === 'builtin' ? printBuiltinDefault(value) : printDefault(value)}`
  })
  const returnType = signature.returnType ? `: ${typeToString(signature.returnType)}` : ''
  return `${signature.node.byRef ? '& ' : ''}${signature.name}(${params.join(', ')})${returnType}`
}

const printBuiltinDefault = (node: Expression): string =>
  node.kind === 'String' ? `"${node.value}"` : printExpression(node)

const longestDefault = 10

function printDefault(node: Expression): string {
  const value = literalValue(node)
  if (typeof value === 'string')
    return `'${value.slice(0, longestDefault)}${value.length > longestDefault ? '...' : ''}'`
  if (typeof value === 'number') return formatFloat(value)
  if (typeof value === 'object' && value) return value.isEmpty ? '[]' : '[...]'
  if (value !== undefined) return String(value)
  if (node.kind === 'Constant') return node.name.resolved
  if (node.kind === 'ClassConstant' && node.class.kind === 'Name' && node.name.kind === 'Identifier') {
    return `${node.class.resolved}::${node.name.name}`
  }
  return '<expression>'
}
