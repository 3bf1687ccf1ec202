// Signatures of functions, methods, hooks and closures.

import { type FunctionDeclaration, type FunctionLike, Modifier, type Parameter } from '../syntax/ast.ts'
import { lowerCase, toBytes } from '../syntax/source.ts'
import { attributeNamed, checkAttributes } from './attributes.ts'
import { checkConstantExpression } from './constant-expressions.ts'
import { type DeclaredType, TypeBit, typeToString } from './declared-type.ts'
import { isNullLiteral, literalType, literalValue } from './literal-value.ts'
import { declareSymbol } from './namespaces.ts'
import { checkPropertyRules } from './properties.ts'
import { Scope, superglobals } from './scope.ts'
import { BodyChecker } from './statements.ts'
import { acceptsLiteral, checkType } from './types.ts'

export const isPromoted = (param: Parameter): boolean => param.modifiers !== 0 || param.hooks !== null

/** A function, method or closure that is declared in `outer`. */
export function checkFunction(outer: Scope, node: FunctionLike): void {
  const scope = new Scope(outer.file, node.kind === 'Function' ? null : outer.class, node, displayName(outer, node))
  if (node.kind === 'Function') checkFunctionName(outer, node)
  if (node.kind === 'Method' && lowerCase(node.name) === '__tostring') scope.impliedReturnBits = TypeBit.string
  checkSignatureAndBody(scope, node)
}

function displayName(outer: Scope, node: FunctionLike): string {
  if (node.kind === 'Function') return node.resolved
  if (node.kind === 'Method') return `${outer.className}::${node.name}`
  if (!outer.function) return `{closure:${toBytes(outer.file.source.path)}:${node.line}}`
  return `{closure:${outer.functionName}${outer.functionName.startsWith('{') ? '' : '()'}:${node.line}}`
}

function checkFunctionName(scope: Scope, node: FunctionDeclaration): void {
  declareSymbol(scope, 'function', node)
  if (lowerCase(node.resolved) === '__autoload') {
    scope.error('removed-feature', node, '__autoload() is no longer supported, use spl_autoload_register() instead')
  } else if (lowerCase(node.name) === 'assert') {
    const message = 'Defining a custom assert() function is not allowed, as the function has special semantics'
    scope.error('duplicate-declaration', node, message)
  }
}

/** `scope` is the function's own. */
export function checkSignatureAndBody(scope: Scope, node: FunctionLike): void {
  checkAttributes(scope, node, node.kind === 'Method' || node.kind === 'Hook' ? 'method' : 'function')
  const returnType = node.returnType && checkType(scope, node.returnType, node)
  if (node.byRef && returnType?.bits === TypeBit.void) {
    scope.deprecate(node, `${scope.functionName}(): Returning by reference from a void function is deprecated`)
  }
  const lastRequired = node.params.findLast((param) => !param.default && !param.variadic)
  for (const [position, param] of node.params.entries()) {
    checkParameterName(scope, node.params, position)
    checkParameter(scope, param, lastRequired)
  }
  if (returnType && node.isGenerator && !allowsGenerator(returnType)) {
    const message = `Generator return type must be a supertype of Generator, ${typeToString(returnType)} given`
    scope.error('invalid-return', { ...(node.returnType ?? node), line: (node.params.at(-1) ?? node).line }, message)
  }
  checkClosureUses(scope, node)
  if (attributeNamed(node.attributes, 'nodiscard') && returnType && returnType.bits & (TypeBit.void | TypeBit.never)) {
    const what = `${returnType.bits & TypeBit.void ? 'void' : 'never returning'} ${scope.class ? 'method' : 'function'}`
    scope.error(
      'invalid-attribute',
      node,
      `A ${what} does not return a value, but #[\\NoDiscard] requires a return value`,
    )
  }
  if (node.body) new BodyChecker(scope).run(node.body)
}

const allowsGenerator = ({ bits, classes }: DeclaredType): boolean =>
  (bits & TypeBit.object) !== 0 || classes.flat().some((name) => /^(?:Traversable|Iterator|Generator)$/i.test(name))

function checkParameterName(scope: Scope, params: readonly Parameter[], position: number): void {
  const param = params[position] as Parameter
  const { name } = param
  const refuse = (message: string): void => scope.error('invalid-parameter', param, message)
  if (superglobals.has(name)) refuse(`Cannot re-assign auto-global variable ${name}`)
  else if (params.find((other) => other.name === name) !== param) refuse(`Redefinition of parameter $${name}`)
  else if (name === 'this') refuse('Cannot use $this as parameter')
  else if (params[position - 1]?.variadic) refuse('Only the last parameter can be variadic')
  else if (param.variadic && param.default) refuse('Variadic parameter cannot have a default value')
}

function checkParameter(scope: Scope, param: Parameter, lastRequired: Parameter | undefined): void {
  if (param.default) checkConstantExpression(scope, param.default, param.line, true)
  const type = param.type && checkType(scope, param.type, param)
  const isImplicitlyNullable = type && !(type.bits & TypeBit.null) && isNullLiteral(param.default) && !isPromoted(param)
  if (isImplicitlyNullable) {
    const advice = 'the explicit nullable type must be used instead'
    scope.deprecate(
      param,
      `${scope.functionName}(): Implicitly marking parameter $${param.name} as nullable is deprecated, ${advice}`,
    )
  } else if (param.default && lastRequired && param.start < lastRequired.start) {
    const order = `Optional parameter $${param.name} declared before required parameter $${lastRequired.name}`
    scope.deprecate(param, `${scope.functionName}(): ${order} is implicitly treated as a required parameter`)
  }
  const value = param.default ? literalValue(param.default) : undefined
  if (type && type.bits & (TypeBit.void | TypeBit.never)) {
    scope.error(
      'invalid-type',
      param,
      `${type.bits & TypeBit.void ? 'void' : 'never'} cannot be used as a parameter type`,
    )
  } else if (type && value !== undefined && !isImplicitlyNullable && !acceptsLiteral(type, value)) {
    const what = `parameter $${param.name} of type ${typeToString(type)}`
    scope.error('invalid-default', param, `Cannot use ${literalType(value)} as default value for ${what}`)
  }
  if (!isPromoted(param)) checkAttributes(scope, param, 'parameter')
  else {
    checkAttributes(scope, param, 'parameter', 'property')
    checkPromotion(scope, param, type)
  }
}

function checkPromotion(scope: Scope, param: Parameter, type: DeclaredType | null): void {
  const owner = scope.function
  const refuse = (message: string): void => scope.error('invalid-parameter', param, message)
  if (owner?.kind !== 'Method' || lowerCase(owner.name) !== '__construct') {
    refuse('Cannot declare promoted property outside a constructor')
  } else if (owner.modifiers & Modifier.Abstract || scope.class?.type === 'interface') {
    refuse('Cannot declare promoted property in an abstract constructor')
  } else if (param.variadic) refuse('Cannot declare variadic promoted property')
  else checkPropertyRules(scope, param, type)
}

function checkClosureUses(scope: Scope, node: FunctionLike): void {
  for (const use of node.uses) {
    const { name } = use
    const refuse = (message: string): void =>
      scope.error('invalid-parameter', { ...use, line: node.uses[0].line }, message)
    if (name === 'this') refuse('Cannot use $this as lexical variable')
    else if (superglobals.has(name)) refuse('Cannot use auto-global as lexical variable')
    else if (scope.staticVariables.has(name)) refuse(`Cannot use variable $${name} twice`)
    else if (node.params.some((param) => param.name === name))
      refuse(`Cannot use lexical variable $${name} as a parameter name`)
    scope.staticVariables.add(name)
  }
}
