// The C types of the functions that generated code calls or defines, other than those that `php.h` declares.

import type { Signature, ValueType } from '../backend/lir.ts'
import { type DeclaredType, NEVER, VOID } from '../ir/declared.ts'
import { attributeOf, attributeText, hasUnknownDefault, type Procedure } from '../ir/procedure.ts'
import { ARRAY, BOOL, FLOAT, INT, MIXED, OBJECT, STRING, type Type, typeOf } from '../ir/type.ts'
import { symbolPart, type World } from '../ir/world.ts'
import { findAttribute } from '../program/program.ts'
import type { CType } from '../syntax/ast.ts'

export const signatures = {
  entry: { params: ['pointer', 'pointer', 'word', 'pointer'], returns: 'pair' },
  resume: { params: ['pointer', 'pointer', 'word', 'pointer'], returns: 'void' },
  extreme: { params: ['pair', 'pointer'], returns: 'pair' },
  receiveArguments: { params: ['pointer', 'pointer', 'pointer', 'word'], returns: 'bool' },
  releaseArguments: { params: ['pointer', 'word'], returns: 'void' },
  deferDiscard: { params: ['pair'], returns: 'void' },
  discardDeferred: { params: [], returns: 'void' },
  foreignString: { params: ['pointer'], returns: 'pointer' },
  packedAllocate: { params: ['word'], returns: 'pointer' },
} as const satisfies Record<string, Signature>

const unboxed: Readonly<Partial<Record<number, ValueType>>> = {
  [INT]: 'word',
  [FLOAT]: 'double',
  [BOOL]: 'bool',
  [STRING]: 'pointer',
  [ARRAY]: 'pointer',
  [OBJECT]: 'pointer',
}

/** How a declared type crosses into C; docs/runtime.md has the table. */
export function nativeType(declared: DeclaredType | null): Type {
  if (!declared) return typeOf(MIXED)
  const { mask, groups } = declared
  if (groups.length > 0) return typeOf(groups.length === 1 && mask === 0 ? OBJECT : MIXED)
  return typeOf(unboxed[mask] ? mask : MIXED)
}

export function nativeParameterType(world: World, procedure: Procedure, index: number): Type {
  const param = procedure.params[index]
  const mayBeUndefined = hasUnknownDefault(procedure, param) || findAttribute(param.attributes, 'Omissible')
  return nativeType(mayBeUndefined ? null : world.parameterType(procedure, index))
}

export const nativeSymbol = (procedure: Procedure): string =>
  attributeText(attributeOf(procedure, 'Native')) ??
  `php_${symbolPart(procedure.owner ? `${procedure.owner.name}_${procedure.name}` : procedure.name)}`

export function nativeSignature(world: World, procedure: Procedure): Signature {
  const params = procedure.params.map(({ variadic, byRef }, index) =>
    variadic || byRef ? 'pointer' : (unboxed[nativeParameterType(world, procedure, index).tags] ?? 'pair'),
  )
  if (procedure.kind === 'method') params.unshift('pointer')
  const declared = world.returnType(procedure)
  const isVoid = declared ? declared.mask & (VOID | NEVER) : /^__(?:con|de)struct$/.test(procedure.name)
  return { params, returns: isVoid ? 'void' : (unboxed[nativeType(declared).tags] ?? 'pair') }
}

const foreignTypes = {
  int: 'word',
  int32: 'int32',
  uint32: 'uint32',
  ptr: 'pointer',
  float: 'double',
  bool: 'bool',
  string: 'pointer',
  buffer: 'pointer',
  void: 'void',
} as const

export const foreignSignature = (params: readonly CType[], result: CType): Signature => ({
  params: params.map((type) => foreignTypes[type] as ValueType),
  returns: foreignTypes[result],
})
