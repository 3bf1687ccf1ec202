// What may stand in a constant, a default value or an attribute's argument.

import { type ClassReference, type Expression, forEachChild, Modifier, type New, type Node } from '../syntax/ast.ts'
import { checkArrayItems } from './expressions.ts'
import { checkFunction } from './functions.ts'
import { literalValue } from './literal-value.ts'
import { checkClassName, relativeClassWord, type Scope } from './scope.ts'

const invalidOperations = 'Constant expression contains invalid operations'

/** `line` is that of the declaration, which is where PHP reports a fault. */
export function checkConstantExpression(scope: Scope, root: Expression, line: number, allowsObjects: boolean): void {
  const visit = (node: Node): void => {
    const fault = faultOf(node, allowsObjects)
    if (fault) scope.error('invalid-constant-expression', { ...node, line }, fault)
    else if (node.kind === 'Closure') checkFunction(scope, node)
    else {
      if (node.kind === 'Array') checkArrayItems(scope, node)
      if (node.kind === 'ClassName' && node.class.kind === 'Name') checkClassName(scope, node.class, { ...node, line })
      const taken = branchTaken(node)
      if (taken) visit(taken)
      else forEachChild(node, visit)
    }
  }
  visit(root)
}

/** PHP drops the branch that a literal condition rules out before it looks at it. */
function branchTaken(node: Node): Expression | undefined {
  if (node.kind === 'Ternary') {
    const condition = literalValue(node.condition)
    if (typeof condition === 'boolean' || typeof condition === 'bigint')
      return condition ? (node.consequent ?? node.condition) : node.alternate
  } else if (node.kind === 'Binary' && /^(?:\?\?|&&|\|\|)$/.test(node.operator)) {
    const left = literalValue(node.left) ?? null
    if (node.operator === '??' ? left !== null : left === (node.operator === '||')) return node.left
  }
  return undefined
}

const isNamed = (reference: ClassReference): boolean =>
  reference.kind === 'Name' || typeof literalValue(reference) === 'string'

const isStatic = (reference: ClassReference): boolean =>
  reference.kind === 'Name' && relativeClassWord(reference.text) === 'static'

function faultOf(node: Node, allowsObjects: boolean): string | undefined {
  switch (node.kind) {
    case 'Int':
    case 'Float':
    case 'String':
    case 'Constant':
    case 'MagicConstant':
    case 'Name':
    case 'Identifier':
    case 'Unary':
    case 'Ternary':
    case 'Array':
    case 'ArrayItem':
    case 'Property':
    case 'Argument':
      return undefined
    case 'Binary':
      return node.operator === '|>' ? invalidOperations : undefined
    case 'Index':
      return node.index ? undefined : 'Cannot use [] for reading'
    case 'Cast':
      if (node.type === 'unset') return 'The (unset) cast is no longer supported'
      return node.type === 'object' && !allowsObjects ? 'Object casts are not supported in this context' : undefined
    case 'ClassConstant':
      if (!isNamed(node.class)) return 'Dynamic class names are not allowed in compile-time class constant references'
      return isStatic(node.class) ? '"static::" is not allowed in compile-time constants' : undefined
    case 'ClassName':
      if (!isNamed(node.class)) return '(expression)::class cannot be used in constant expressions'
      return isStatic(node.class) ? 'static::class cannot be used for compile-time class name resolution' : undefined
    case 'New':
      return allowsObjects ? newFault(node) : 'New expressions are not supported in this context'
    case 'Closure':
      if (!(node.modifiers & Modifier.Static)) return 'Closures in constant expressions must be static'
      return node.uses.length ? 'Cannot use(...) variables in constant expression' : undefined
    case 'Call':
      if (!node.firstClassCallable) return invalidOperations
      return isNamed(node.callee) ? undefined : 'Cannot use dynamic function name in constant expression'
    case 'StaticCall':
      if (!node.firstClassCallable) return invalidOperations
      if (node.name.kind !== 'Identifier' && !isNamed(node.name))
        return 'Cannot use dynamic method name in constant expression'
      return classFault(node.class)
    default:
      return invalidOperations
  }
}

function classFault(reference: New['class']): string | undefined {
  if (reference.kind === 'Class') return 'Cannot use anonymous class in constant expression'
  if (!isNamed(reference)) return 'Cannot use dynamic class name in constant expression'
  return isStatic(reference) ? '"static" is not allowed in compile-time constants' : undefined
}

function newFault(node: New): string | undefined {
  const fault = classFault(node.class)
  if (fault) return fault
  if (node.firstClassCallable) return 'Cannot create Closure for new expression'
  if (node.args.some((argument) => argument.spread))
    return 'Argument unpacking in constant expressions is not supported'
  const isOutOfOrder = node.args.some((argument, index) => argument.name === null && node.args[index - 1]?.name)
  return isOutOfOrder ? 'Cannot use positional argument after named argument' : undefined
}
