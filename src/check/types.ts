// Whether a type declaration is well formed, and whether a literal fits it.

import type { IntersectionType, Located, Name, TypeNode, UnionType } from '../syntax/ast.ts'
import { isBuiltinTypeName } from '../syntax/parse-functions.ts'
import { lowerCase } from '../syntax/source.ts'
import { type DeclaredType, declaredType, ofBits, TypeBit, typeToString } from './declared-type.ts'
import { type Literal, literalType } from './literal-value.ts'
import { checkNotReserved } from './namespaces.ts'
import { checkClassName, relativeClassWord, type Scope } from './scope.ts'

/** PHP reports a faulty type on the line of the declaration that has it, `owner`. */
export function checkType(scope: Scope, node: TypeNode, owner: Located): DeclaredType {
  const at = { ...node, line: owner.line }
  const type = declaredType(node, scope.classNames)
  const fault = faultOf(scope, node, at) ?? standaloneFault(node, type)
  if (fault) scope.error('invalid-type', at, fault)
  return type
}

function faultOf(scope: Scope, node: TypeNode, at: Located): string | undefined {
  switch (node.kind) {
    case 'BuiltinType':
      if (node.name !== 'static' || scope.class || !scope.isClassKnown) return undefined
      return 'Cannot use "static" when no class scope is active'
    case 'Name':
      return classTypeFault(scope, node, at)
    case 'NullableType':
      return faultOf(scope, node.type, at)
    case 'IntersectionType':
      return intersectionFault(scope, node, at)
    case 'UnionType':
      return unionFault(scope, node, at)
  }
}

function standaloneFault(node: TypeNode, { bits, classes }: DeclaredType): string | undefined {
  if (node.kind === 'NullableType' && bits === TypeBit.mixed) {
    return 'Type mixed cannot be marked as nullable since mixed already includes null'
  }
  if (node.kind === 'NullableType' && bits === TypeBit.null && !classes.length)
    return 'null cannot be marked as nullable'
  if (bits & TypeBit.void && (bits !== TypeBit.void || classes.length))
    return 'Void can only be used as a standalone type'
  if (bits & TypeBit.never && (bits !== TypeBit.never || classes.length))
    return 'never can only be used as a standalone type'
  return undefined
}

const confusableTypes: ReadonlyMap<string, string | null> = new Map([
  ['boolean', 'bool'],
  ['integer', 'int'],
  ['double', 'float'],
  ['resource', null],
])

function classTypeFault(scope: Scope, name: Name, at: Located): string | undefined {
  const word = lowerCase(name.text)
  if (isBuiltinTypeName(word) && !/^(?:array|callable|static)$/.test(word)) {
    return `Type declaration '${word}' must be unqualified`
  }
  if (relativeClassWord(word)) checkClassName(scope, name, at)
  else checkNotReserved(scope, at, name.resolved, 'a type name')
  const meant = confusableTypes.get(name.text)
  if (meant !== undefined && name.qualification === 'unqualified' && !scope.file.imports.class.has(word)) {
    const problem = meant
      ? `will be interpreted as a class name. Did you mean "${meant}"?`
      : 'is not a supported builtin type and will be interpreted as a class name.'
    const orImport = scope.file.namespace === null ? '' : ' or import the class with "use"'
    scope.warn(
      'confusable-type',
      at,
      `"${name.text}" ${problem} Write "\\${name.resolved}"${orImport} to suppress this warning`,
    )
  }
  return undefined
}

function intersectionFault(scope: Scope, node: IntersectionType, at: Located): string | undefined {
  const seen = new Set<string>()
  for (const member of node.types) {
    const fault = faultOf(scope, member, at)
    if (fault) return fault
    const text = typeToString(declaredType(member, scope.classNames))
    if (member.kind !== 'Name' || relativeClassWord(text)) return `Type ${text} cannot be part of an intersection type`
    if (seen.has(lowerCase(text))) return `Duplicate type ${text} is redundant`
    seen.add(lowerCase(text))
  }
  return undefined
}

function unionFault(scope: Scope, node: UnionType, at: Located): string | undefined {
  let bits = 0
  const classes: (readonly string[])[] = []
  for (const member of node.types) {
    const fault = faultOf(scope, member, at)
    if (fault) return fault
    const type = declaredType(member, scope.classNames)
    if (type.bits === TypeBit.mixed) return 'Type mixed can only be used as a standalone type'
    if (bits & type.bits) return `Duplicate type ${typeToString(ofBits(bits & type.bits))} is redundant`
    if (bits & TypeBit.bool && type.bits & TypeBit.bool)
      return 'Type contains both true and false, bool must be used instead'
    bits |= type.bits
    for (const added of type.classes) {
      const redundancy = classes.map((earlier) => redundancyBetween(earlier, added)).find(Boolean)
      if (redundancy) return redundancy
      classes.push(added)
    }
  }
  const namesClass = bits & TypeBit.static || node.types.some((member) => member.kind !== 'BuiltinType')
  if (!(bits & TypeBit.object && namesClass)) return undefined
  return `Type ${typeToString({ bits, classes })} contains both object and a class type, which is redundant`
}

function redundancyBetween(earlier: readonly string[], added: readonly string[]): string | undefined {
  const [wider, narrower] = added.length < earlier.length ? [added, earlier] : [earlier, added]
  if (!wider.every((name) => narrower.some((other) => lowerCase(other) === lowerCase(name)))) return undefined
  if (narrower.length === 1) return `Duplicate type ${added[0]} is redundant`
  const reason = wider.length === narrower.length ? 'with' : 'as it is more restrictive than'
  return `Type ${narrower.join('&')} is redundant ${reason} type ${wider.join('&')}`
}

/** As a default value or a constant: the only conversion is from int to float. */
export function acceptsLiteral({ bits }: DeclaredType, value: Literal): boolean {
  if (typeof value === 'boolean') return (bits & (value ? TypeBit.true : TypeBit.false)) !== 0
  return (bits & (TypeBit[literalType(value)] | (typeof value === 'bigint' ? TypeBit.float : 0))) !== 0
}
