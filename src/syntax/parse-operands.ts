// Operands that can be indexed, called or have members, and the chains of accesses that follow them.

import type {
  Argument,
  ArrayItem,
  ArrayLiteral,
  Call,
  ClassReference,
  Expression,
  Identifier,
  Located,
  MagicConstantName,
  MemberName,
  Name,
  New,
  Variable,
  VariableVariable,
} from './ast.ts'
import { type Cursor, nestingCost } from './cursor.ts'
import { parseQuotedString } from './literals.ts'
import { parseAnonymousClass } from './parse-classes.ts'
import {
  parseAssignment,
  parseExpression,
  parseOptionalExpression,
  parseParenthesized,
  startsExpression,
} from './parse-expressions.ts'
import { parseBufferNew } from './parse-foreign.ts'
import { parseInterpolatedString } from './parse-strings.ts'
import { lowerCase } from './source.ts'
import { memberNameTypes, type Token, type TokenType } from './tokens.ts'

export type Invocation = Pick<Call, 'args' | 'firstClassCallable'>

const qualifications: Partial<Record<TokenType, Name['qualification']>> = {
  identifier: 'unqualified',
  'namespaced name': 'qualified',
  'fully qualified name': 'full',
  'namespace-relative name': 'relative',
}

// biome-ignore format: a word list
const operandTypes: ReadonlySet<string> = new Set([
  ...Object.keys(qualifications), 'variable', '$', 'quoted string', '"', '(', '[', 'array', 'new', 'static', 'readonly',
  '__LINE__', '__FILE__', '__DIR__', '__FUNCTION__', '__CLASS__', '__TRAIT__', '__METHOD__', '__PROPERTY__',
  '__NAMESPACE__',
])

// biome-ignore format: a word list
const variableKinds: ReadonlySet<string> = new Set<Expression['kind']>([
  'Variable', 'VariableVariable', 'Index', 'Property', 'StaticProperty', 'Call', 'MethodCall', 'StaticCall',
])

export const startsOperand = (type: TokenType): boolean => operandTypes.has(type)
export const startsName = (type: TokenType): boolean => qualifications[type] !== undefined
const startsSimpleVariable = (type: TokenType): boolean => type === 'variable' || type === '$'

/** What the grammar lets stand before `=` or after `&`. The checker refuses writes to calls. */
export const isVariable = (node: Expression): boolean => variableKinds.has(node.kind) && !node.parenthesized

/** A name, or `static` where a class is meant. */
export function parseClassName(cursor: Cursor): Name {
  if (!startsName(cursor.token.type) && !cursor.at('static')) cursor.unexpected()
  return parseName(cursor)
}

/** The next token as a name, whatever its type. */
export function parseName(cursor: Cursor): Name {
  const { type, start, end, line } = cursor.next()
  const qualification = qualifications[type] ?? 'unqualified'
  const prefix = qualification === 'full' ? '\\' : qualification === 'relative' ? 'namespace\\' : ''
  const text = type === 'static' ? type : cursor.file.text.slice(start + prefix.length, end)
  return { kind: 'Name', text, qualification, resolved: text, start, end, line }
}

/** A word, which here may be a keyword. */
export function parseIdentifier(cursor: Cursor): Identifier {
  if (!memberNameTypes.has(cursor.token.type)) cursor.unexpected()
  const { start, end, line } = cursor.token
  const name = cursor.text(cursor.next())
  if (name === '<?=') {
    cursor.report('Parse error', 'syntax-error', cursor.previous, 'Cannot use "<?=" as an identifier', 'Write a name.')
  }
  return { kind: 'Identifier', name, start, end, line }
}

/** The call that a keyword such as `exit` stands for. */
export function builtinCall(cursor: Cursor, keyword: Token, invocation: Invocation): Call {
  const { type, start, end, line } = keyword
  const callee: Name = { kind: 'Name', text: type, qualification: 'full', resolved: type, start, end, line }
  return cursor.finish(keyword, { kind: 'Call', callee, ...invocation })
}

export function parseVariable(cursor: Cursor): Expression {
  return requireVariable(cursor, parseOperand(cursor))
}

export function requireVariable(cursor: Cursor, operand: Expression): Expression {
  return isVariable(operand) ? operand : cursor.unexpected(['->', '?->', '['])
}

export function parseOperand(cursor: Cursor): Expression {
  const { token } = cursor
  switch (token.type) {
    case 'variable':
    case '$':
      return parseAccesses(cursor, parseSimpleVariable(cursor))
    case 'quoted string':
      return parseAccesses(cursor, parseQuotedString(cursor))
    case 'identifier':
    case 'namespaced name':
    case 'fully qualified name':
    case 'namespace-relative name':
    case 'static':
    case 'readonly':
      return parseAccesses(cursor, parseBufferNew(cursor) ?? parseNamedOperand(cursor))
    case '(': {
      const inner = parseParenthesized(cursor)
      inner.parenthesized = true
      return parseAccesses(cursor, inner)
    }
    case '[':
    case 'array':
      return parseAccesses(cursor, parseArray(cursor))
    case '"':
      return parseAccesses(cursor, parseInterpolatedString(cursor))
    case 'new':
      return parseNew(cursor)
    default:
      if (!startsOperand(token.type)) cursor.unexpected()
      cursor.next()
      return parseAccesses(
        cursor,
        cursor.finish(token, { kind: 'MagicConstant', name: token.type as MagicConstantName }),
      )
  }
}

function parseNamedOperand(cursor: Cursor): Expression {
  const { type } = cursor.token
  const name = parseName(cursor)
  if (type === 'static' || (type !== 'readonly' && cursor.at('::'))) return parseStaticAccess(cursor, name)
  if (type !== 'readonly' && !cursor.at('(')) return cursor.finish(name, { kind: 'Constant', name })
  const { args, firstClassCallable } = parseArguments(cursor)
  return cursor.finish(name, { kind: 'Call', callee: name, args, firstClassCallable })
}

export function parsePlainVariable(cursor: Cursor): Variable {
  const { start, end, line } = cursor.token
  return { kind: 'Variable', name: cursor.variableName(), start, end, line }
}

export function variableNamedBy(cursor: Cursor, first: Located, name: Expression): Variable | VariableVariable {
  if (name.kind === 'String') return cursor.finish(first, { kind: 'Variable', name: name.value })
  return cursor.finish(first, { kind: 'VariableVariable', name })
}

export function parseSimpleVariable(cursor: Cursor): Variable | VariableVariable {
  if (cursor.at('variable')) return parsePlainVariable(cursor)
  const first = cursor.expect('$', ['variable', '$'])
  cursor.descend(nestingCost)
  return variableNamedBy(cursor, first, parseComputedName(cursor))
}

/** `{expression}`, or a variable that holds the name. */
function parseComputedName(cursor: Cursor): Expression {
  if (startsSimpleVariable(cursor.token.type)) return parseSimpleVariable(cursor)
  cursor.expect('{', ['variable', '{', '$'])
  const name = parseExpression(cursor)
  cursor.expect('}', [])
  return name
}

export function parseAccesses(cursor: Cursor, operand: Expression): Expression {
  const { depth } = cursor
  let node = operand
  for (;;) {
    const { type } = cursor.token
    if (type === '->' || type === '?->') node = parseMemberAccess(cursor, node, true)
    else if (type === '[') node = parseIndex(cursor, node)
    else if (type === '(' && isCallable(node)) {
      node = cursor.finish(node, { kind: 'Call', callee: node, ...parseArguments(cursor) })
    } else if (type === '::' && (node.kind !== 'MagicConstant' || node.parenthesized)) {
      node = parseStaticAccess(cursor, node)
    } else break
    cursor.descend(1)
  }
  cursor.depth = depth
  return node
}

const isCallable = (node: Expression): boolean => node.kind !== 'MagicConstant' || node.parenthesized === true

function parseIndex(cursor: Cursor, base: Expression): Expression {
  cursor.next()
  const index = parseOptionalExpression(cursor)
  cursor.expect(']')
  return cursor.finish(base, { kind: 'Index', base, index }, (index ?? base).line)
}

function parseMemberAccess(cursor: Cursor, object: Expression, mayCall: boolean): Expression {
  const nullsafe = cursor.next().type === '?->'
  const { type } = cursor.token
  if (type !== 'identifier' && type !== '{' && !startsSimpleVariable(type)) {
    cursor.unexpected(['identifier', 'variable', '{', '$'])
  }
  const name = type === 'identifier' ? parseIdentifier(cursor) : parseComputedName(cursor)
  if (!mayCall || !cursor.at('(')) return cursor.finish(object, { kind: 'Property', object, name, nullsafe }, name.line)
  const { args, firstClassCallable } = parseArguments(cursor)
  return cursor.finish(object, { kind: 'MethodCall', object, name, nullsafe, args, firstClassCallable }, name.line)
}

function parseStaticAccess(cursor: Cursor, owner: ClassReference): Expression {
  cursor.expect('::')
  const { type } = cursor.token
  const isProperty = startsSimpleVariable(type)
  if (!isProperty && type !== '{' && !memberNameTypes.has(type)) cursor.unexpected()
  const name: MemberName = isProperty || type === '{' ? parseComputedName(cursor) : parseIdentifier(cursor)
  if (cursor.at('(')) {
    const { args, firstClassCallable } = parseArguments(cursor)
    return cursor.finish(owner, { kind: 'StaticCall', class: owner, name, args, firstClassCallable }, name.line)
  }
  if (isProperty) return staticProperty(cursor, owner, name as Variable | VariableVariable)
  if (name.kind === 'Identifier' && lowerCase(name.name) === 'class') {
    return cursor.finish(owner, { kind: 'ClassName', class: owner })
  }
  return cursor.finish(owner, { kind: 'ClassConstant', class: owner, name }, name.line)
}

function staticProperty(cursor: Cursor, owner: ClassReference, variable: Variable | VariableVariable): Expression {
  const name: MemberName =
    variable.kind === 'Variable' ? cursor.finish(variable, { kind: 'Identifier', name: variable.name }) : variable.name
  return cursor.finish(owner, { kind: 'StaticProperty', class: owner, name })
}

const startsArgument = (type: TokenType): boolean =>
  startsExpression(type) || type === '...' || memberNameTypes.has(type)

export function parseArguments(cursor: Cursor): Invocation {
  cursor.expect('(')
  const firstClassCallable = cursor.at('...') && cursor.peek() === ')'
  if (firstClassCallable) cursor.next()
  const args = cursor.openList(startsArgument, parseArgument)
  cursor.expect(')', args.length ? undefined : [])
  return { args, firstClassCallable }
}

function parseArgument(cursor: Cursor): Argument {
  const { type, start, line } = cursor.token
  let name: string | null = null
  if (memberNameTypes.has(type) && (cursor.peek() === ':' || !startsExpression(type))) {
    name = parseIdentifier(cursor).name
    cursor.expect(':')
  }
  if (type !== 'identifier' && memberNameTypes.has(type)) cursor.possibleArgumentName = cursor.index
  const spread = name === null && cursor.accept('...')
  const value = parseExpression(cursor)
  return { kind: 'Argument', name, value, spread, start, end: cursor.previous.end, line }
}

/** The class after `new` or `instanceof`: a name, a variable without calls, or an expression in parentheses. */
export function parseClassReference(cursor: Cursor, expected: readonly TokenType[] = []): ClassReference {
  if (cursor.at('(')) return Object.assign(parseParenthesized(cursor), { parenthesized: true })
  const isNamed = startsName(cursor.token.type) || cursor.at('static')
  if (!isNamed && !startsSimpleVariable(cursor.token.type)) cursor.unexpected(expected)
  let node: ClassReference = isNamed ? parseName(cursor) : parseSimpleVariable(cursor)
  for (; ; cursor.descend(1)) {
    if (cursor.accept('::')) node = staticProperty(cursor, node, parseSimpleVariable(cursor))
    else if (node.kind === 'Name') return node
    else if (cursor.at('[')) node = parseIndex(cursor, node)
    else if (cursor.at('->') || cursor.at('?->')) node = parseMemberAccess(cursor, node, false)
    else return node
  }
}

const anonymousClassStarts: readonly TokenType[] = ['class', '#[', 'abstract', 'final', 'readonly']

function parseNew(cursor: Cursor): Expression {
  const first = cursor.next()
  if (anonymousClassStarts.includes(cursor.token.type)) {
    const node: New = cursor.finish(first, { kind: 'New', ...parseAnonymousClass(cursor) })
    return parseAccesses(cursor, node)
  }
  const target = parseClassReference(cursor, ['class'])
  if (!cursor.at('('))
    return cursor.finish(first, { kind: 'New', class: target, args: [], firstClassCallable: false }, target.line)
  const { args, firstClassCallable } = parseArguments(cursor)
  return parseAccesses(
    cursor,
    cursor.finish(first, { kind: 'New', class: target, args, firstClassCallable }, target.line),
  )
}

export function parseArray(cursor: Cursor): ArrayLiteral {
  const first = cursor.next()
  const syntax: ArrayLiteral['syntax'] = first.type === '[' ? 'short' : first.type === 'list' ? 'list' : 'long'
  if (syntax !== 'short') cursor.expect('(')
  cursor.descend(1)
  const items = cursor.commaList(parseArrayItem)
  cursor.depth--
  if (items.at(-1) === null) items.pop()
  const mayGoOn = items.at(-1)?.byRef && cursor.previous.type !== ','
  cursor.expect(syntax === 'short' ? ']' : ')', mayGoOn ? ['->', '?->', '['] : undefined)
  return cursor.finish(first, { kind: 'Array', items, syntax }, (items[0] ?? first).line)
}

function parseArrayItem(cursor: Cursor): ArrayItem | null {
  const { type, start, line } = cursor.token
  if (!startsExpression(type) && type !== '&' && type !== '...') return null
  const spread = cursor.accept('...')
  let key: Expression | null = null
  let byRef = !spread && cursor.accept('&')
  let value = spread ? parseExpression(cursor) : parseItemValue(cursor, byRef)
  if (!spread && !byRef && !(value.kind === 'Array' && value.syntax === 'list') && cursor.accept('=>')) {
    key = value
    byRef = cursor.accept('&')
    value = parseItemValue(cursor, byRef)
  }
  return { kind: 'ArrayItem', key, value, byRef, spread, start, end: cursor.previous.end, line }
}

function parseItemValue(cursor: Cursor, byRef: boolean): Expression {
  if (byRef) return parseVariable(cursor)
  return cursor.at('list') ? parseAssignment(cursor, parseArray(cursor)) : parseExpression(cursor)
}
