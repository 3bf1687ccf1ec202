// The faults that PHP finds in an expression while compiling it.

import {
  type ArrayLiteral,
  type Call,
  type ClassReference,
  type Expression,
  forEachChild,
  type Match,
  type MemberName,
  type MethodCall,
  type New,
  type Parameter,
  type StaticCall,
  type Ternary,
  type Yield,
  type YieldFrom,
} from '../syntax/ast.ts'
import { lowerCase } from '../syntax/source.ts'
import { checkClass } from './classes.ts'
import { checkFunction } from './functions.ts'
import { convertedNans, literalType, literalValue } from './literal-value.ts'
import { checkClassName, relativeClassWord, type Scope } from './scope.ts'
import {
  checkAssignRef,
  checkPlace,
  checkReferenced,
  checkTarget,
  checkWritable,
  isCall,
  isPlace,
  isShortCircuited,
  takesReferences,
} from './writes.ts'

export function checkExpression(scope: Scope, node: Expression): void {
  switch (node.kind) {
    case 'Variable':
    case 'String':
    case 'Int':
    case 'Constant':
      return
    case 'Property':
      checkExpression(scope, node.object)
      checkMemberName(scope, node.name)
      return
    case 'Call':
    case 'MethodCall':
    case 'StaticCall':
    case 'New':
      checkCallee(scope, node)
      checkArguments(scope, node)
      return
    case 'Assign':
      checkAssignment(scope, node.target, node.value)
      return
    case 'AssignRef':
      checkAssignRef(scope, node)
      return
    case 'CompoundAssign':
      if (node.operator === '??') checkExpression(scope, node.target)
      if (node.operator === '??') checkTarget(scope, node.target)
      else checkWritable(scope, node.target)
      checkExpression(scope, node.value)
      return
    case 'Update':
      checkWritable(scope, node.target)
      return
    case 'Array':
      checkArray(scope, node)
      return
    case 'StaticProperty':
    case 'ClassConstant':
      checkClassReference(scope, node.class)
      checkMemberName(scope, node.name)
      return
    case 'ClassName':
      checkClassNameFetch(scope, node.class)
      return
    case 'Instanceof':
      checkExpression(scope, node.operand)
      if (literalValue(node.operand) === undefined) checkClassReference(scope, node.class)
      return
    case 'Closure':
    case 'ArrowFunction':
      checkFunction(scope, node)
      return
    case 'Match':
      checkMatch(scope, node)
      return
    case 'Yield':
    case 'YieldFrom':
      checkYield(scope, node)
      return
    case 'Index':
      if (node.index) break
      scope.error('invalid-read', node, 'Cannot use [] for reading')
      break
    case 'Isset':
      for (const operand of node.operands.filter((candidate) => !isPlace(candidate))) {
        const message = 'Cannot use isset() on the result of an expression (you can use "null !== expression" instead)'
        scope.error('invalid-read', operand, message)
      }
      break
    case 'Cast':
      if (node.type === 'unset') scope.error('removed-feature', node, 'The (unset) cast is no longer supported')
      break
    case 'Ternary':
      checkTernaryNesting(scope, node)
      break
    case 'Binary':
      if (node.operator === '|>' && node.right.kind === 'ArrowFunction' && !node.right.parenthesized) {
        scope.error(
          'ambiguous-syntax',
          { ...node.right, line: node.left.line },
          'Arrow functions on the right hand side of |> must be parenthesized',
        )
      }
      for (const operand of convertedNans(node)) {
        const type = node.operator === '.' ? 'string' : 'bool'
        scope.warn('deprecated-declaration', operand, `unexpected NAN value was coerced to ${type}`)
      }
      // PHP does not compile the operand that a literal rules out.
      if (node.operator === '&&' && literalValue(node.left) === false) return
      if (node.operator === '||' && literalValue(node.left) === true) return
      break
  }
  forEachChild(node, (child) => checkExpression(scope, child as Expression))
}

export function checkMemberName(scope: Scope, name: MemberName): void {
  if (name.kind !== 'Identifier') checkExpression(scope, name)
}

function isLiteralOtherThanString(node: Expression): boolean {
  const value = literalValue(node)
  return value !== undefined && typeof value !== 'string'
}

export function checkClassReference(scope: Scope, reference: ClassReference): void {
  if (reference.kind === 'Name') checkClassName(scope, reference)
  else if (isLiteralOtherThanString(reference)) scope.error('invalid-class-name', reference, 'Illegal class name')
  else checkExpression(scope, reference)
}

function checkClassNameFetch(scope: Scope, reference: ClassReference): void {
  // Only here may `self` and its kin be written with a backslash.
  const value = reference.kind === 'Name' ? undefined : literalValue(reference)
  if (reference.kind === 'Name') checkClassName(scope, { ...reference, qualification: 'unqualified' })
  else if (value === undefined || typeof value === 'string' || reference.kind === 'Int' || reference.kind === 'Float') {
    checkClassReference(scope, reference)
  } else {
    const type = typeof value === 'boolean' ? value : literalType(value)
    scope.error('invalid-class-name', reference, `Cannot use "::class" on ${type}`)
  }
}

function checkAssignment(scope: Scope, target: Expression, value: Expression): void {
  if (!takesReferences(target)) checkExpression(scope, value)
  else if (isPlace(value) || isCall(value)) checkReferenced(scope, value)
  else scope.error('invalid-write', target, 'Cannot assign reference to non referenceable value')
  checkTarget(scope, target)
}

type Invocation = Call | MethodCall | StaticCall | New

function checkCallee(scope: Scope, node: Invocation): void {
  if (node.kind === 'Call') {
    if (node.callee.kind !== 'Name') checkExpression(scope, node.callee)
    return
  }
  if (node.kind === 'New') {
    if (node.class.kind === 'Class') checkClass(scope, node.class)
    else checkClassReference(scope, node.class)
    if (node.firstClassCallable) scope.error('invalid-argument-list', node, 'Cannot create Closure for new expression')
    return
  }
  if (node.kind === 'MethodCall') checkExpression(scope, node.object)
  else if (!checkParentHookCall(scope, node)) checkClassReference(scope, node.class)
  checkMemberName(scope, node.name)
  if (node.name.kind !== 'Identifier' && isLiteralOtherThanString(node.name)) {
    scope.error('invalid-read', node.name, 'Method name must be a string')
  }
  if (node.kind === 'MethodCall' && node.firstClassCallable && isShortCircuited(node)) {
    scope.error('invalid-read', node, 'Cannot combine nullsafe operator with Closure creation')
  }
}

/** Returns whether the call is one of `parent::$property::get()` and `parent::$property::set()`. */
function checkParentHookCall(scope: Scope, node: StaticCall): boolean {
  const { class: property, name } = node
  if (property.kind !== 'StaticProperty' || property.parenthesized || property.name.kind !== 'Identifier') return false
  if (property.class.kind !== 'Name' || relativeClassWord(property.class.text) !== 'parent') return false
  if (name.kind !== 'Identifier' || !/^[gs]et$/i.test(name.name)) return false
  const call = `parent::$${property.name.name}::${name.name}()`
  const hook = lowerCase(scope.function?.name ?? '')
  const refuse = (message: string): void => scope.error('invalid-hook', node, message)
  if (!scope.class) refuse('Cannot use "parent" when no class scope is active')
  else if (node.firstClassCallable) refuse('Cannot create Closure for parent property hook call')
  else if (scope.property === null) refuse(`Must not use ${call} outside a property hook`)
  else if (scope.property !== property.name.name)
    refuse(`Must not use ${call} in a different property ($${scope.property})`)
  else if (hook !== lowerCase(name.name)) refuse(`Must not use ${call} in a different property hook (${hook})`)
  return true
}

/** Those of a function that this file has declared above the call. */
function knownParameters(scope: Scope, node: Invocation): readonly Parameter[] | undefined {
  if (node.kind !== 'Call' || node.callee.kind !== 'Name' || node.callee.fallback !== undefined) return undefined
  return scope.file.topLevelFunctions.get(lowerCase(node.callee.resolved))?.params
}

function checkArguments(scope: Scope, node: Invocation): void {
  let hasNamed = false
  let hasSpread = false
  for (const [position, argument] of node.args.entries()) {
    const { name, spread, value } = argument
    const refuse = (message: string): void =>
      scope.error('invalid-argument-list', { ...argument, line: node.line }, message)
    if (spread && hasNamed) refuse('Cannot use argument unpacking after named arguments')
    else if (!spread && name === null && hasSpread) refuse('Cannot use positional argument after argument unpacking')
    else if (!spread && name === null && hasNamed) refuse('Cannot use positional argument after named argument')
    hasNamed ||= name !== null
    hasSpread ||= spread
    if (value.kind === 'Variable') continue
    const parameter = name === null ? knownParameters(scope, node)?.[position] : undefined
    if (spread || isShortCircuited(value) || parameter?.byRef === false) checkExpression(scope, value)
    else checkPlace(scope, value, parameter ? 'write' : 'argument')
  }
}

/** The faults of the literal itself, whatever its values are. */
export function checkArrayItems(scope: Scope, node: ArrayLiteral): void {
  if (node.syntax === 'list') scope.error('invalid-array', node, 'Cannot use list() as standalone expression')
  const hole = node.items.indexOf(null)
  if (hole >= 0) scope.error('invalid-array', node.items[hole - 1] ?? node, 'Cannot use empty array elements in arrays')
  for (const item of node.items) {
    const spread = item?.spread ? literalValue(item.value) : undefined
    const key = item?.key ? literalValue(item.key) : undefined
    const isBadSpread = spread !== undefined && literalType(spread) !== 'array'
    const isBadKey = key !== undefined && literalType(key) === 'array'
    // In an array that is not constant, the same faults are thrown when it is built.
    if (!(isBadSpread || isBadKey) || literalValue(node) === undefined) continue
    const message = isBadSpread
      ? `Only arrays and Traversables can be unpacked, ${literalType(spread)} given`
      : 'Illegal offset type'
    scope.error('invalid-array', node, message)
  }
}

function checkArray(scope: Scope, node: ArrayLiteral): void {
  checkArrayItems(scope, node)
  for (const item of node.items) {
    if (item?.key) checkExpression(scope, item.key)
    if (item?.byRef) checkWritable(scope, item.value)
    else if (item) checkExpression(scope, item.value)
  }
}

function checkTernaryNesting(scope: Scope, { condition, consequent }: Ternary): void {
  if (condition.kind !== 'Ternary' || condition.parenthesized || !(condition.consequent || consequent)) return
  const [written, left, right] = !condition.consequent
    ? ['a ?: b ? c : d', '(a ?: b) ? c : d', 'a ?: (b ? c : d)']
    : consequent
      ? ['a ? b : c ? d : e', '(a ? b : c) ? d : e', 'a ? b : (c ? d : e)']
      : ['a ? b : c ?: d', '(a ? b : c) ?: d', 'a ? b : (c ?: d)']
  const message = `Unparenthesized \`${written}\` is not supported. Use either \`${left}\` or \`${right}\``
  scope.error('ambiguous-syntax', condition, message)
}

function checkMatch(scope: Scope, node: Match): void {
  checkExpression(scope, node.subject)
  const secondDefault = node.arms.filter((arm) => !arm.conditions)[1]
  if (secondDefault)
    scope.error('duplicate-declaration', secondDefault, 'Match expressions may only contain one default arm')
  for (const arm of node.arms) forEachChild(arm, (child) => checkExpression(scope, child as Expression))
}

function checkYield(scope: Scope, node: Yield | YieldFrom): void {
  if (!scope.function)
    scope.error('misplaced-statement', node, 'The "yield" expression can only be used inside a function')
  if (node.kind === 'YieldFrom') {
    if (scope.function?.byRef)
      scope.error('invalid-return', node, 'Cannot use "yield from" inside a by-reference generator')
    checkExpression(scope, node.operand)
    return
  }
  if (node.key) checkExpression(scope, node.key)
  if (node.value) checkResult(scope, node.value, scope.function?.byRef ?? false)
}

/** What a function returns or yields. */
export function checkResult(scope: Scope, value: Expression, byRef: boolean): void {
  if (byRef && isPlace(value)) checkReferenced(scope, value)
  else checkExpression(scope, value)
}
