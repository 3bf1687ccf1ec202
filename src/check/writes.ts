// What may be written to, referenced, unset and destructured.

import type { ArrayLiteral, AssignRef, Expression } from '../syntax/ast.ts'
import { lowerCase } from '../syntax/source.ts'
import { checkClassReference, checkExpression, checkMemberName } from './expressions.ts'
import type { Scope } from './scope.ts'

/** 'argument' is for a call that may turn out to take a reference. */
type Access = 'write' | 'unset' | 'argument'

export const isVariableNamed = (node: Expression, name: string): boolean =>
  node.kind === 'Variable' && node.name === name

export const isCall = (node: Expression): boolean =>
  node.kind === 'Call' ||
  node.kind === 'MethodCall' ||
  node.kind === 'StaticCall' ||
  (node.kind === 'Binary' && node.operator === '|>')

export const isPlace = ({ kind }: Expression): boolean =>
  kind === 'Variable' ||
  kind === 'Index' ||
  kind === 'Property' ||
  kind === 'StaticProperty' ||
  kind === 'VariableVariable'

/** Whether a `?->` earlier in the chain can skip the expression. */
export function isShortCircuited(node: Expression): boolean {
  if (node.kind === 'Index') return isShortCircuited(node.base)
  if (node.kind === 'Property' || node.kind === 'MethodCall') return node.nullsafe || isShortCircuited(node.object)
  if (node.kind !== 'StaticProperty' && node.kind !== 'StaticCall') return false
  return node.class.kind !== 'Name' && isShortCircuited(node.class)
}

/** PHP compiles these to instructions, whose result cannot be a reference. */
// biome-ignore format: a word list
const intrinsics: ReadonlySet<string> = new Set([
  'strlen', 'count', 'sizeof', 'gettype', 'get_class', 'get_called_class', 'func_num_args', 'func_get_args', 'boolval',
  'intval', 'floatval', 'doubleval', 'strval', 'array_key_exists', 'is_null', 'is_bool', 'is_int', 'is_integer', 'is_long',
  'is_float', 'is_double', 'is_string', 'is_array', 'is_object', 'is_resource', 'is_scalar',
])

const builtinResult = 'Cannot use result of built-in function in write context'

function checkReferenceableCall(scope: Scope, node: Expression): void {
  if (node.kind !== 'Call' || node.callee.kind !== 'Name' || node.callee.fallback !== undefined) return
  const word = lowerCase(node.callee.resolved)
  if (
    intrinsics.has(word) &&
    node.args.length <= (word === 'array_key_exists' ? 2 : 1) &&
    node.args.every(({ name, spread }) => name === null && !spread)
  ) {
    scope.error('invalid-write', node, builtinResult)
  }
}

export function checkPlace(scope: Scope, node: Expression, access: Access): void {
  if (node.kind === 'Index') {
    const { base, index } = node
    if (!index && access === 'write' && isVariableNamed(base, 'GLOBALS'))
      scope.error('invalid-write', node, 'Cannot append to $GLOBALS')
    checkContainer(scope, base, access)
    if (index) checkExpression(scope, index)
    else if (access === 'unset') scope.error('invalid-write', node, 'Cannot use [] for unsetting')
  } else if (node.kind === 'Property') {
    checkContainer(scope, node.object, access)
    checkMemberName(scope, node.name)
  } else if (node.kind === 'StaticProperty') {
    checkClassReference(scope, node.class)
    checkMemberName(scope, node.name)
  } else checkExpression(scope, node)
}

function checkContainer(scope: Scope, node: Expression, access: Access): void {
  checkPlace(scope, node, access)
  if (access === 'argument' || isPlace(node)) return
  if (isCall(node)) checkReferenceableCall(scope, node)
  else if (node.kind === 'Clone') scope.error('invalid-write', node, builtinResult)
  else {
    scope.error('invalid-write', node, 'Cannot use temporary expression in write context')
  }
}

function unwritableReason(node: Expression): string | undefined {
  if (node.kind === 'MethodCall' || node.kind === 'StaticCall') return "Can't use method return value in write context"
  if (isCall(node)) return "Can't use function return value in write context"
  if (isShortCircuited(node)) return "Can't use nullsafe operator in write context"
  if (isVariableNamed(node, 'GLOBALS')) return '$GLOBALS can only be modified using the $GLOBALS[$name] = $value syntax'
  return undefined
}

export function checkWritable(scope: Scope, node: Expression, access: Access = 'write'): void {
  const reason = unwritableReason(node)
  if (reason) scope.error('invalid-write', node, reason)
  else checkPlace(scope, node, access)
}

/** The left side of `=`, or what `foreach` or a pattern assigns to. */
export function checkTarget(scope: Scope, node: Expression): void {
  if (node.kind === 'Array') checkPattern(scope, node)
  else if (isVariableNamed(node, 'this')) scope.error('invalid-write', node, 'Cannot re-assign $this')
  else checkWritable(scope, node)
}

/** What is returned, yielded or destructured by reference. */
export function checkReferenced(scope: Scope, node: Expression): void {
  if (isShortCircuited(node)) scope.error('invalid-write', node, 'Cannot take reference of a nullsafe chain')
  else checkPlace(scope, node, 'write')
}

export function checkAssignRef(scope: Scope, { target, value }: AssignRef): void {
  checkTarget(scope, target)
  if (isVariableNamed(value, 'GLOBALS')) scope.error('invalid-write', value, 'Cannot acquire reference to $GLOBALS')
  checkReferenced(scope, value)
  checkReferenceableCall(scope, value)
}

export const takesReferences = (pattern: Expression): boolean =>
  pattern.kind === 'Array' && pattern.items.some((item) => item && (item.byRef || takesReferences(item.value)))

function checkPattern(scope: Scope, pattern: ArrayLiteral): void {
  const fault = patternFault(pattern)
  if (fault) {
    scope.error('invalid-write', pattern, fault)
    return
  }
  for (const item of pattern.items) {
    if (item?.key) checkExpression(scope, item.key)
    if (item) checkTarget(scope, item.value)
  }
}

function patternFault({ items, syntax }: ArrayLiteral): string | undefined {
  const first = items.find((item) => item !== null)
  if (!first) return 'Cannot use empty list'
  for (const item of items) {
    if (!item) {
      if (first.key) return 'Cannot use empty array entries in keyed array assignment'
    } else if (item.spread) return 'Spread operator is not supported in assignments'
    else if (!item.key !== !first.key) return 'Cannot mix keyed and unkeyed array entries in assignments'
    else if (item.value.kind === 'Array') {
      if (item.value.syntax === 'long') return 'Cannot assign to array(), use [] instead'
      if (item.value.syntax !== syntax) return 'Cannot mix [] and list()'
    } else if (!isAssignable(item.value)) return 'Assignments can only happen to writable values'
  }
  return undefined
}

function isAssignable(node: Expression): boolean {
  let root = node
  while (root.kind === 'Index' || (root.kind === 'Property' && !root.nullsafe)) {
    root = root.kind === 'Index' ? root.base : root.object
  }
  return (isPlace(root) || isCall(root)) && !isShortCircuited(root)
}
