// Functions of every kind, and what they are declared with: attributes, modifiers, types and parameters.

import {
  type ArrowFunction,
  type Attribute,
  type BuiltinTypeName,
  type Closure,
  type ClosureUse,
  type Expression,
  type FunctionDeclaration,
  type FunctionLike,
  type Hook,
  type Located,
  type Method,
  Modifier,
  type Parameter,
  type Statement,
  type TypeNode,
} from './ast.ts'
import type { Cursor } from './cursor.ts'
import { parseExpression } from './parse-expressions.ts'
import { parseBufferType } from './parse-foreign.ts'
import { parseArguments, parseIdentifier, parseName, startsName } from './parse-operands.ts'
import { parseBlock } from './parse-statements.ts'
import { lowerCase } from './source.ts'
import type { TokenType } from './tokens.ts'

export function parseAttributes(cursor: Cursor): Attribute[] {
  const attributes: Attribute[] = []
  const startsAttribute = (type: TokenType): boolean => startsName(type) || type === 'static'
  for (let group = 0; cursor.accept('#['); group++) {
    if (!startsAttribute(cursor.token.type)) cursor.unexpected()
    cursor.openList(startsAttribute, () => {
      const name = parseName(cursor)
      const invocation = cursor.at('(') ? parseArguments(cursor) : { args: [], firstClassCallable: false }
      attributes.push(cursor.finish(name, { kind: 'Attribute', name, group, ...invocation }))
    })
    cursor.expect(']')
  }
  return attributes
}

// Modifiers

export const modifierBits: ReadonlyMap<TokenType, number> = new Map<TokenType, number>([
  ['public', Modifier.Public],
  ['protected', Modifier.Protected],
  ['private', Modifier.Private],
  ['public(set)', Modifier.PublicSet],
  ['protected(set)', Modifier.ProtectedSet],
  ['private(set)', Modifier.PrivateSet],
  ['static', Modifier.Static],
  ['abstract', Modifier.Abstract],
  ['final', Modifier.Final],
  ['readonly', Modifier.Readonly],
])

const allowedModifiers = {
  class: Modifier.Abstract | Modifier.Final | Modifier.Readonly,
  'anonymous class': Modifier.Readonly,
  method: Modifier.Visibility | Modifier.Static | Modifier.Abstract | Modifier.Final,
  property: ~0,
  'class constant': Modifier.Visibility | Modifier.Final,
  parameter: Modifier.Visibility | Modifier.SetVisibility | Modifier.Readonly | Modifier.Final,
  'property hook': Modifier.Final,
}

type ModifierTarget = keyof typeof allowedModifiers
export type WrittenModifiers = readonly (Located & { type: TokenType })[]

export function readModifiers(cursor: Cursor, among = ~0): WrittenModifiers {
  const written = []
  while ((modifierBits.get(cursor.token.type) ?? 0) & among) written.push(cursor.next())
  return written
}

/** What modifiers are allowed is known only after the token that follows them. */
export function combineModifiers(cursor: Cursor, written: WrittenModifiers, target: ModifierTarget): number {
  let modifiers = 0
  for (const token of written) {
    const fault = modifierFault(modifiers, token.type, target)
    if (fault) cursor.report('Fatal error', 'invalid-modifier', token, fault, 'Remove this modifier.')
    else modifiers |= modifierBits.get(token.type) as number
  }
  return modifiers
}

function modifierFault(modifiers: number, type: TokenType, target: ModifierTarget): string | undefined {
  const bit = modifierBits.get(type) as number
  if (!(bit & allowedModifiers[target])) {
    return `Cannot use the ${type} modifier on ${target === 'anonymous class' ? 'an' : 'a'} ${target}`
  }
  if ([Modifier.Visibility, Modifier.SetVisibility].some((group) => bit & group && modifiers & group)) {
    return 'Multiple access type modifiers are not allowed'
  }
  if (modifiers & bit) return `Multiple ${type} modifiers are not allowed`
  const combined = modifiers | bit
  if (combined & Modifier.Final && combined & Modifier.Abstract) {
    return `Cannot use the final modifier on an abstract ${target}`
  }
  return undefined
}

// Types

// biome-ignore format: a word list
const builtinTypeNames: ReadonlySet<string> = new Set<BuiltinTypeName>([
  'int', 'float', 'string', 'bool', 'true', 'false', 'null', 'array', 'object', 'callable', 'iterable', 'mixed', 'void',
  'never', 'static',
])

export const isBuiltinTypeName = (lowerCaseName: string): lowerCaseName is BuiltinTypeName =>
  builtinTypeNames.has(lowerCaseName)

const startsSimpleType = (type: TokenType): boolean => startsName(type) || type === 'array' || type === 'callable'
export const startsType = (type: TokenType): boolean => startsSimpleType(type) || type === '?' || type === '('

/** Whether the next `&` marks a parameter as by reference, rather than joining two types. */
const atReferenceMark = (cursor: Cursor): boolean =>
  cursor.at('&') && (cursor.peek() === 'variable' || cursor.peek() === '...' || cursor.peek() === '$')

export function parseType(cursor: Cursor, allowsStatic: boolean): TypeNode {
  const first = cursor.token
  if (cursor.accept('?'))
    return cursor.finish(first, { kind: 'NullableType', type: parseSimpleType(cursor, allowsStatic) })
  const isGrouped = cursor.at('(')
  const head = parseUnionMember(cursor, allowsStatic)
  if (!isGrouped && !cursor.at('|')) return parseIntersection(cursor, head, allowsStatic)
  const types = [head]
  cursor.expect('|')
  do types.push(parseUnionMember(cursor, allowsStatic))
  while (cursor.accept('|'))
  return cursor.finish(first, { kind: 'UnionType', types })
}

function parseUnionMember(cursor: Cursor, allowsStatic: boolean): TypeNode {
  if (!cursor.accept('(')) return parseSimpleType(cursor, allowsStatic)
  const type = parseIntersection(cursor, parseSimpleType(cursor, allowsStatic), allowsStatic)
  if (type.kind !== 'IntersectionType') cursor.unexpected(['&'])
  cursor.expect(')', ['&', ')'])
  return type
}

function parseIntersection(cursor: Cursor, head: TypeNode, allowsStatic: boolean): TypeNode {
  const types = [head]
  while (!atReferenceMark(cursor) && cursor.accept('&')) types.push(parseSimpleType(cursor, allowsStatic))
  return types.length > 1 ? cursor.finish(head, { kind: 'IntersectionType', types }) : head
}

function parseSimpleType(cursor: Cursor, allowsStatic: boolean): TypeNode {
  if (!startsSimpleType(cursor.token.type) && !(allowsStatic && cursor.at('static'))) cursor.unexpected()
  const name = parseBufferType(cursor) ?? parseName(cursor)
  const word = lowerCase(name.text)
  if (name.qualification !== 'unqualified' || !isBuiltinTypeName(word)) return name
  return cursor.finish(name, { kind: 'BuiltinType', name: word })
}

export const parseOptionalType = (cursor: Cursor): TypeNode | null =>
  startsType(cursor.token.type) ? parseType(cursor, false) : null

export const parseReturnType = (cursor: Cursor): TypeNode | null =>
  cursor.accept(':') ? parseType(cursor, true) : null

// Parameters

function parseParameters(cursor: Cursor): Parameter[] {
  cursor.expect('(')
  const params = cursor.openList((type) => type !== ')', parseParameter)
  cursor.expect(')')
  return params
}

function parseParameter(cursor: Cursor): Parameter {
  const attributes = parseAttributes(cursor)
  const first = cursor.token
  const modifiers = combineModifiers(cursor, readModifiers(cursor), 'parameter')
  const type = parseOptionalType(cursor)
  const byRef = atReferenceMark(cursor) && cursor.accept('&')
  const variadic = cursor.accept('...')
  const { line } = type ?? cursor.token
  const name = cursor.variableName()
  const docComment = cursor.takeDocComment()
  const value = cursor.accept('=') ? parseExpression(cursor) : null
  const hooks = cursor.at('{') ? parseHooks(cursor, name) : null
  return cursor.finish(
    first,
    { kind: 'Parameter', name, type, default: value, byRef, variadic, modifiers, hooks, attributes, docComment },
    line,
  )
}

// Functions

/** A function without parameters or body yet. It takes the pending doc comment. */
function startFunction<Kind extends FunctionLike['kind']>(
  cursor: Cursor,
  kind: Kind,
  first: Located,
  head: Pick<FunctionLike, 'name' | 'modifiers' | 'byRef' | 'attributes' | 'line'>,
): Omit<Method, 'kind'> & { kind: Kind } {
  return {
    kind,
    name: head.name,
    resolved: head.name,
    modifiers: head.modifiers,
    byRef: head.byRef,
    attributes: head.attributes,
    docComment: cursor.takeDocComment(),
    params: [],
    uses: [],
    returnType: null,
    body: null,
    short: false,
    isGenerator: false,
    start: first.start,
    end: first.end,
    line: head.line,
    endLine: head.line,
  }
}

function finishFunction<Node extends FunctionLike>(
  cursor: Cursor,
  node: Node,
  parseBody: () => Statement[] | null,
): Node {
  const { sawYield } = cursor
  cursor.sawYield = false
  node.body = parseBody()
  node.isGenerator = cursor.sawYield
  cursor.sawYield = sawYield
  node.end = cursor.previous.end
  // PHP has read one more token by the time it knows that an arrow function is over.
  node.endLine = node.kind === 'ArrowFunction' ? cursor.token.line : cursor.previous.line
  return node
}

function parseSignature(cursor: Cursor, node: FunctionLike): void {
  node.params = parseParameters(cursor)
  if (node.kind === 'Closure' && cursor.accept('use')) node.uses = parseClosureUses(cursor)
  node.returnType = parseReturnType(cursor)
}

function parseOptionalBody(cursor: Cursor, expected: readonly TokenType[]): Statement[] | null {
  if (cursor.at('{')) return parseBlock(cursor)
  cursor.expect(';', expected)
  return null
}

export function parseFunctionHead(cursor: Cursor, attributes: Attribute[] = []): FunctionDeclaration {
  const first = cursor.expect('function')
  const byRef = cursor.accept('&')
  const name = cursor.text(cursor.next())
  const node = startFunction(cursor, 'Function', first, { name, modifiers: 0, byRef, attributes, line: first.line })
  parseSignature(cursor, node)
  return node
}

export const parseFunctionDeclaration = (cursor: Cursor, attributes: Attribute[]): FunctionDeclaration =>
  finishFunction(cursor, parseFunctionHead(cursor, attributes), () => parseBlock(cursor))

export function parseMethod(cursor: Cursor, first: Located, attributes: Attribute[], modifiers: number): Method {
  const { line } = cursor.next()
  const byRef = cursor.accept('&')
  const { name } = parseIdentifier(cursor)
  const node = startFunction(cursor, 'Method', first, { name, modifiers, byRef, attributes, line })
  parseSignature(cursor, node)
  return finishFunction(cursor, node, () => parseOptionalBody(cursor, [';', '{']))
}

export function parseClosure(cursor: Cursor, attributes: Attribute[]): Closure | ArrowFunction {
  const first = cursor.token
  const modifiers = cursor.accept('static') ? Modifier.Static : 0
  const { type, line } = cursor.at('fn') ? cursor.next() : cursor.expect('function', ['function', 'fn'])
  const head = { name: '{closure}', modifiers, byRef: cursor.accept('&'), attributes, line }
  const node = startFunction(cursor, type === 'fn' ? 'ArrowFunction' : 'Closure', first, head) as
    | Closure
    | ArrowFunction
  parseSignature(cursor, node)
  if (node.kind === 'Closure') return finishFunction(cursor, node, () => parseBlock(cursor))
  const returns = !(node.returnType?.kind === 'BuiltinType' && node.returnType.name === 'never')
  node.short = true
  return finishFunction(cursor, node, () => {
    cursor.expect('=>')
    return [shortBody(cursor, parseExpression(cursor), returns)]
  })
}

function shortBody(cursor: Cursor, value: Expression, returns: boolean): Statement {
  if (returns) return cursor.finish(value, { kind: 'Return', value })
  return cursor.finish(value, { kind: 'ExpressionStatement', expression: value })
}

function parseClosureUses(cursor: Cursor): ClosureUse[] {
  const startsUse = (type: TokenType): boolean => type === 'variable' || type === '&'
  cursor.expect('(')
  if (!startsUse(cursor.token.type)) cursor.unexpected(['variable', '&'])
  const uses = cursor.openList(startsUse, (): ClosureUse => {
    const first = cursor.token
    return cursor.finish(first, { kind: 'ClosureUse', byRef: cursor.accept('&'), name: cursor.variableName() })
  })
  cursor.expect(')')
  return uses
}

export function parseHooks(cursor: Cursor, property: string): Hook[] {
  const hooks: Hook[] = []
  cursor.next()
  while (!cursor.accept('}')) hooks.push(parseHook(cursor, property))
  return hooks
}

function parseHook(cursor: Cursor, property: string): Hook {
  const attributes = parseAttributes(cursor)
  const first = cursor.token
  const modifiers = combineModifiers(cursor, readModifiers(cursor), 'property hook')
  const byRef = cursor.accept('&')
  const { line } = cursor.token
  const name = cursor.identifier()
  const head = startFunction(cursor, 'Hook', first, { name, modifiers, byRef, attributes, line })
  const node: Hook = Object.assign(head, { hasParameterList: cursor.at('(') })
  if (node.hasParameterList) node.params = parseParameters(cursor)
  return finishFunction(cursor, node, () => {
    node.short = cursor.accept('=>')
    if (!node.short) return parseOptionalBody(cursor, ['=>', ';', '{'])
    const value = parseExpression(cursor)
    const isSetter = lowerCase(name) === 'set'
    const statement = shortBody(cursor, isSetter ? assignProperty(cursor, property, value) : value, !isSetter)
    cursor.expect(';', [])
    return [statement]
  })
}

function assignProperty(cursor: Cursor, property: string, value: Expression): Expression {
  const target: Expression = cursor.finish(value, {
    kind: 'Property',
    object: cursor.finish(value, { kind: 'Variable', name: 'this' }),
    name: cursor.finish(value, { kind: 'Identifier', name: property }),
    nullsafe: false,
  })
  return cursor.finish(value, { kind: 'Assign', target, value })
}
