// Statements. PHP's grammar has three levels of them: those of the top of a file, which may import
// and declare constants; those of a block, which may declare functions and classes; and the lone
// body of an `if` or a loop, which may do neither.

import type {
  Attribute,
  Catch,
  ConstItem,
  Directive,
  Expression,
  If,
  Ifdef,
  Namespace,
  Statement,
  StaticVariable,
  SwitchCase,
  UseItem,
} from './ast.ts'
import { type Cursor, nestingCost } from './cursor.ts'
import { parseClassDeclaration } from './parse-classes.ts'
import {
  parseAttributedClosure,
  parseExpression,
  parseInfixes,
  parseOptionalExpression,
  parseParenthesized,
  startsExpression,
} from './parse-expressions.ts'
import { parseForeignDeclaration } from './parse-foreign.ts'
import { parseAttributes, parseFunctionDeclaration } from './parse-functions.ts'
import {
  parseArray,
  parseClassName,
  parseIdentifier,
  parseOperand,
  parsePlainVariable,
  parseSimpleVariable,
  parseVariable,
  requireVariable,
  startsOperand,
} from './parse-operands.ts'
import { Precedence } from './precedence.ts'
import { memberNameTypes, type Token, type TokenType } from './tokens.ts'

type Level = 'top' | 'block'

// biome-ignore format: a word list
const statementTypes: ReadonlySet<TokenType> = new Set<TokenType>([
  '{', ';', '(void)', 'T_INLINE_HTML', 'if', 'while', 'do', 'for', 'foreach', 'switch', 'break', 'continue', 'return',
  'global', 'echo', 'unset', 'declare', 'try', 'goto',
  'abstract', 'final', 'class', 'interface', 'trait', 'enum', '__halt_compiler',
])

function startsStatement(type: TokenType, level: Level): boolean {
  if (startsExpression(type) || statementTypes.has(type)) return true
  return level === 'top' && (type === 'namespace' || type === 'use' || type === 'const')
}

/** Statements up to one of `closers`, which is not consumed. On a stray token, PHP names `expected`. */
export function parseStatements(
  cursor: Cursor,
  level: Level,
  closers: readonly TokenType[],
  expected: readonly TokenType[] = [],
): Statement[] {
  const statements: Statement[] = []
  const parseItem = (): void => {
    if (!startsStatement(cursor.token.type, level)) cursor.unexpected(expected)
    const statement = parseDeclarationOrStatement(cursor, level)
    if (statement) statements.push(statement)
  }
  cursor.descend(nestingCost)
  while (!closers.includes(cursor.token.type)) {
    if (cursor.at('end of file')) cursor.unexpected(expected)
    cursor.recovering(parseItem)
  }
  cursor.depth -= nestingCost
  return statements
}

const closingBrace: readonly TokenType[] = ['}']

export function parseBlock(cursor: Cursor, level: Level = 'block'): Statement[] {
  cursor.expect('{')
  const body = parseStatements(cursor, level, closingBrace)
  cursor.next()
  return body
}

function parseDeclarationOrStatement(cursor: Cursor, level: Level): Statement | null {
  const first = cursor.token
  if (first.type === 'namespace') return parseNamespace(cursor)
  if (first.type === 'use') return parseUse(cursor)
  if (first.type === '__halt_compiler') return parseHaltCompiler(cursor, level)
  if (atIfdef(cursor)) return parseIfdef(cursor, level)
  const foreign = first.type === 'identifier' && parseForeignDeclaration(cursor)
  if (foreign) return foreign
  const attributes = parseAttributes(cursor)
  if (atFunctionDeclaration(cursor)) return parseFunctionDeclaration(cursor, attributes)
  if (atClassDeclaration(cursor)) return parseClassDeclaration(cursor, attributes)
  if (level === 'top' && cursor.at('const')) return parseConst(cursor, attributes)
  if (!attributes.length) return parseStatement(cursor)
  if (!cursor.at('function') && !cursor.at('fn') && !cursor.at('static')) cursor.unexpected()
  const expression = parseInfixes(cursor, parseAttributedClosure(cursor, attributes), Precedence.Lowest)
  return finishExpressionStatement(cursor, first, expression)
}

function atFunctionDeclaration(cursor: Cursor): boolean {
  if (!cursor.at('function')) return false
  const name = cursor.peek(cursor.peek() === '&' ? 2 : 1)
  return name === 'identifier' || name === 'readonly' || (cursor.isBuiltin && (name === 'exit' || name === 'clone'))
}

const classKeywords: ReadonlySet<string> = new Set(['class', 'interface', 'trait', 'enum', 'abstract', 'final'])

const atClassDeclaration = (cursor: Cursor): boolean =>
  classKeywords.has(cursor.token.type) || (cursor.at('readonly') && cursor.peek() !== '(')

/** Null for a lone `;`. */
function parseStatement(cursor: Cursor): Statement | null {
  const first = cursor.token
  switch (first.type) {
    case 'variable':
      break
    case 'if':
      return parseIf(cursor)
    case 'return': {
      const value = parseOptionalOperand(cursor)
      return cursor.finish(first, { kind: 'Return', value }, (value ?? cursor.previous).line)
    }
    case 'break':
    case 'continue':
      return cursor.finish(first, {
        kind: first.type === 'break' ? 'Break' : 'Continue',
        depth: parseOptionalOperand(cursor),
      })
    case ';':
      cursor.next()
      return null
    case '{':
      return cursor.finish(first, { kind: 'Block', body: parseBlock(cursor) })
    case 'while': {
      cursor.next()
      const condition = parseParenthesized(cursor)
      return cursor.finish(first, { kind: 'While', condition, body: parseLoopBody(cursor, 'endwhile') })
    }
    case 'do':
      return parseDoWhile(cursor)
    case 'for':
      return parseFor(cursor)
    case 'foreach':
      return parseForeach(cursor)
    case 'switch':
      return parseSwitch(cursor)
    case 'try':
      return parseTry(cursor)
    case 'declare':
      return parseDeclare(cursor)
    case 'echo':
      return cursor.finish(first, { kind: 'Echo', values: parseKeywordList(cursor, parseExpression) })
    case 'T_INLINE_HTML': {
      const text: Expression = cursor.finish(first, { kind: 'String', value: cursor.text(cursor.next()) })
      return cursor.finish(first, { kind: 'Echo', values: [text] })
    }
    case 'global':
      return cursor.finish(first, { kind: 'Global', variables: parseKeywordList(cursor, parseSimpleVariable) })
    case 'static':
      if (cursor.peek() !== 'variable') break
      return cursor.finish(first, { kind: 'Static', variables: parseKeywordList(cursor, parseStaticVariable) })
    case 'unset':
      return parseUnset(cursor)
    case 'goto': {
      cursor.next()
      const label = cursor.identifier()
      cursor.expect(';')
      return cursor.finish(first, { kind: 'Goto', label })
    }
    case 'identifier': {
      if (cursor.peek() !== ':') break
      const name = cursor.identifier()
      cursor.next()
      return cursor.finish(first, { kind: 'Label', name })
    }
  }
  return finishExpressionStatement(cursor, first, parseDroppedExpression(cursor))
}

function finishExpressionStatement(cursor: Cursor, first: Token, expression: Expression): Statement {
  cursor.expect(';', [])
  return cursor.finish(first, { kind: 'ExpressionStatement', expression })
}

/** An expression whose value is not used, so that `(void)` may precede it. */
function parseDroppedExpression(cursor: Cursor): Expression {
  const first = cursor.token
  if (!cursor.accept('(void)')) return parseExpression(cursor)
  return cursor.finish(first, { kind: 'Cast', type: 'void' as const, operand: parseExpression(cursor) })
}

function parseOptionalOperand(cursor: Cursor): Expression | null {
  cursor.next()
  const operand = parseOptionalExpression(cursor)
  cursor.expect(';')
  return operand
}

/** `keyword item, item;` */
function parseKeywordList<Item>(cursor: Cursor, parseItem: (cursor: Cursor) => Item): Item[] {
  cursor.next()
  const items = cursor.commaList(parseItem)
  cursor.expect(';', [',', ';'])
  return items
}

function parseStaticVariable(cursor: Cursor): StaticVariable {
  const first = cursor.token
  const name = cursor.variableName()
  return cursor.finish(first, {
    kind: 'StaticVariable',
    name,
    value: cursor.accept('=') ? parseExpression(cursor) : null,
  })
}

function parseUnset(cursor: Cursor): Statement {
  const first = cursor.next()
  cursor.expect('(')
  if (!startsOperand(cursor.token.type)) cursor.unexpected()
  const targets = cursor.openList(startsOperand, parseVariable)
  cursor.expect(')', cursor.previous.type === ',' ? undefined : ['->', '?->', '['])
  cursor.expect(';')
  return cursor.finish(first, { kind: 'Unset', targets })
}

// Control flow

function parseBody(cursor: Cursor): Statement[] {
  if (cursor.at('{')) return parseBlock(cursor)
  cursor.descend(nestingCost)
  const statement = parseStatement(cursor)
  cursor.depth -= nestingCost
  return statement ? [statement] : []
}

function parseLoopBody(cursor: Cursor, closer: TokenType): Statement[] {
  if (!cursor.accept(':')) return parseBody(cursor)
  const body = parseStatements(cursor, 'block', [closer])
  cursor.next()
  cursor.expect(';')
  return body
}

const branchClosers: readonly TokenType[] = ['elseif', 'else', 'endif']

/** From `if` or `elseif`. The first branch decides between braces and the alternative syntax for all. */
function parseIf(cursor: Cursor, inheritedSyntax?: 'colons' | 'braces'): If {
  const first = cursor.next()
  const condition = parseParenthesized(cursor)
  const syntax = inheritedSyntax ?? (cursor.at(':') ? 'colons' : 'braces')
  if (syntax === 'colons') cursor.expect(':')
  const consequent =
    syntax === 'colons' ? parseStatements(cursor, 'block', branchClosers, branchClosers) : parseBody(cursor)
  let alternate: Statement[] | null = null
  if (cursor.at('elseif')) {
    cursor.descend(1)
    alternate = [parseIf(cursor, syntax)]
    cursor.depth--
  } else if (cursor.accept('else')) {
    if (syntax === 'colons' && !cursor.at(':')) cursor.unexpected([':'])
    alternate = syntax === 'colons' ? parseLoopBody(cursor, 'endif') : parseBody(cursor)
  } else if (syntax === 'colons') {
    cursor.next()
    cursor.expect(';')
  }
  return cursor.finish(first, { kind: 'If', condition, consequent, alternate })
}

function parseDoWhile(cursor: Cursor): Statement {
  const first = cursor.next()
  const body = parseBody(cursor)
  cursor.expect('while')
  const condition = parseParenthesized(cursor)
  cursor.expect(';')
  return cursor.finish(first, { kind: 'DoWhile', body, condition })
}

function parseFor(cursor: Cursor): Statement {
  const first = cursor.next()
  const parseClause = (): Expression[] =>
    startsExpression(cursor.token.type) || cursor.at('(void)') ? cursor.commaList(parseDroppedExpression) : []
  cursor.expect('(')
  const init = parseClause()
  cursor.expect(';')
  const conditions = parseClause()
  const test = conditions.at(-1)
  if (test?.kind === 'Cast' && test.type === 'void') cursor.unexpected([','])
  cursor.expect(';')
  const step = parseClause()
  cursor.expect(')')
  return cursor.finish(first, { kind: 'For', init, conditions, step, body: parseLoopBody(cursor, 'endfor') })
}

function parseForeach(cursor: Cursor): Statement {
  const first = cursor.next()
  cursor.expect('(')
  const subject = parseExpression(cursor)
  cursor.expect('as', [])
  let key: Expression | null = null
  let byRef = cursor.accept('&')
  let value = parseForeachTarget(cursor, byRef)
  if (cursor.accept('=>')) {
    key = value
    if (byRef)
      cursor.report('Fatal error', 'invalid-write', key, 'Key element cannot be a reference', 'Remove the "&".')
    byRef = cursor.accept('&')
    value = parseForeachTarget(cursor, byRef)
  }
  cursor.expect(')', value.kind === 'Array' && value.syntax === 'list' ? undefined : ['->', '?->', '['])
  const body = parseLoopBody(cursor, 'endforeach')
  return cursor.finish(first, { kind: 'Foreach', subject, key, value, byRef, body }, subject.line)
}

function parseForeachTarget(cursor: Cursor, byRef: boolean): Expression {
  if (byRef) return parseVariable(cursor)
  if (cursor.at('list')) return parseArray(cursor)
  const target = parseOperand(cursor)
  const isPattern = target.kind === 'Array' && target.syntax === 'short' && !target.parenthesized
  return isPattern ? target : requireVariable(cursor, target)
}

function parseSwitch(cursor: Cursor): Statement {
  const first = cursor.next()
  const subject = parseParenthesized(cursor)
  const closer = cursor.accept(':') ? 'endswitch' : '}'
  if (closer === '}') cursor.expect('{', [':', '{'])
  cursor.accept(';')
  const closers: TokenType[] = closer === '}' ? ['case', 'default', closer] : [closer, 'case', 'default']
  const cases: SwitchCase[] = []
  while (!cursor.accept(closer)) cases.push(parseSwitchCase(cursor, closers))
  if (closer === 'endswitch') cursor.expect(';')
  return cursor.finish(first, { kind: 'Switch', subject, cases })
}

function parseSwitchCase(cursor: Cursor, closers: readonly TokenType[]): SwitchCase {
  const first = cursor.at('default') ? cursor.next() : cursor.expect('case', closers)
  const test = first.type === 'case' ? parseExpression(cursor) : null
  if (cursor.accept(';')) {
    const message = 'Case statements followed by a semicolon (;) are deprecated, use a colon (:) instead'
    cursor.report('Deprecated', 'deprecated-syntax', cursor.previous, message, 'End the case with ":".')
  } else cursor.expect(':', test ? [] : [':', ';'])
  return cursor.finish(first, { kind: 'SwitchCase', test, body: parseStatements(cursor, 'block', closers, closers) })
}

function parseTry(cursor: Cursor): Statement {
  const first = cursor.next()
  const body = parseBlock(cursor)
  const catches: Catch[] = []
  while (cursor.at('catch')) {
    const keyword = cursor.next()
    cursor.expect('(')
    const types = [parseClassName(cursor)]
    while (cursor.accept('|')) types.push(parseClassName(cursor))
    const variable = cursor.at('variable') ? parsePlainVariable(cursor) : null
    cursor.expect(')')
    catches.push(cursor.finish(keyword, { kind: 'Catch', types, variable, body: parseBlock(cursor) }))
  }
  return cursor.finish(first, {
    kind: 'Try',
    body,
    catches,
    finally: cursor.accept('finally') ? parseBlock(cursor) : null,
  })
}

// Declarations and directives

function parseDeclare(cursor: Cursor): Statement {
  const first = cursor.next()
  cursor.expect('(')
  const directives = cursor.commaList((): Directive => {
    const { name, value } = parseConstItem(cursor)
    return cursor.finish(value, { kind: 'Directive', name, value })
  })
  cursor.expect(')', [',', ')'])
  const body = cursor.accept(';') ? null : parseLoopBody(cursor, 'enddeclare')
  return cursor.finish(first, { kind: 'Declare', directives, body })
}

function parseConst(cursor: Cursor, attributes: Attribute[]): Statement {
  return cursor.finish(cursor.token, { kind: 'Const', items: parseKeywordList(cursor, parseConstItem), attributes })
}

function parseConstItem(cursor: Cursor): ConstItem {
  const first = cursor.token
  const name = cursor.identifier()
  cursor.expect('=')
  const value = parseExpression(cursor)
  return cursor.finish(first, { kind: 'ConstItem', name, resolved: name, value, docComment: cursor.takeDocComment() })
}

/** The statements after `namespace A;` are moved into its body once the whole list has been read. */
function parseNamespace(cursor: Cursor): Namespace {
  const first = cursor.next()
  let name: string | null = null
  if (cursor.at('namespaced name')) name = cursor.text(cursor.next())
  else if (memberNameTypes.has(cursor.token.type)) name = parseIdentifier(cursor).name
  cursor.takeDocComment()
  const braced = name === null || !cursor.accept(';')
  return cursor.finish(first, { kind: 'Namespace', name, braced, body: braced ? parseBlock(cursor, 'top') : [] })
}

const importNames: readonly TokenType[] = ['identifier', 'fully qualified name', 'namespaced name']
const groupedImportNames: readonly TokenType[] = ['identifier', 'namespaced name']

function parseImportType(cursor: Cursor): UseItem['type'] {
  return cursor.accept('function') ? 'function' : cursor.accept('const') ? 'const' : 'class'
}

function parseImportName(cursor: Cursor, allowed: readonly TokenType[]): string {
  if (!allowed.includes(cursor.token.type)) cursor.unexpected(allowed)
  return cursor.text(cursor.next()).replace(/^\\/, '')
}

function parseUseItem(cursor: Cursor, type: UseItem['type'], prefix: string): UseItem {
  const first = cursor.token
  const name = prefix + parseImportName(cursor, prefix ? groupedImportNames : importNames)
  return cursor.finish(first, { kind: 'UseItem', type, name, alias: cursor.accept('as') ? cursor.identifier() : null })
}

function parseUse(cursor: Cursor): Statement {
  const first = cursor.next()
  const type = parseImportType(cursor)
  if (type === 'class' && !importNames.includes(cursor.token.type)) cursor.unexpected()
  const isGroup = cursor.peek() === '\\'
  const items = isGroup ? parseUseGroup(cursor, type) : cursor.commaList(() => parseUseItem(cursor, type, ''))
  cursor.expect(';', isGroup ? undefined : [',', ';'])
  return cursor.finish(first, { kind: 'Use', items })
}

function parseUseGroup(cursor: Cursor, type: UseItem['type']): UseItem[] {
  const prefix = `${parseImportName(cursor, importNames)}\\`
  const starts: readonly TokenType[] =
    type === 'class' ? [...groupedImportNames, 'function', 'const'] : groupedImportNames
  cursor.next()
  cursor.expect('{')
  if (!starts.includes(cursor.token.type)) cursor.unexpected(starts)
  const items = cursor.openList(
    (next) => starts.includes(next),
    () => parseUseItem(cursor, type === 'class' ? parseImportType(cursor) : type, prefix),
  )
  cursor.expect('}')
  return items
}

function parseHaltCompiler(cursor: Cursor, level: Level): Statement {
  const first = cursor.next()
  cursor.expect('(')
  cursor.expect(')')
  const { end } = cursor.expect(';')
  if (level !== 'top') {
    const message = '__HALT_COMPILER() can only be used from the outermost scope'
    cursor.report('Fatal error', 'misplaced-statement', first, message, 'Move it to the top level of the file.')
  }
  return cursor.finish(first, { kind: 'HaltCompiler', offset: end })
}

/** No PHP statement is two words and a brace, so `ifdef` stays usable as a name. */
const atIfdef = (cursor: Cursor): boolean =>
  cursor.at('identifier') &&
  memberNameTypes.has(cursor.peek()) &&
  cursor.peek(2) === '{' &&
  cursor.text(cursor.token) === 'ifdef'

function parseIfdef(cursor: Cursor, level: Level): Ifdef {
  const first = cursor.next()
  const symbol = parseIdentifier(cursor).name
  const consequent = parseBlock(cursor, level)
  let alternate: Statement[] | null = null
  cursor.descend(1)
  if (cursor.accept('else')) alternate = atIfdef(cursor) ? [parseIfdef(cursor, level)] : parseBlock(cursor, level)
  cursor.depth--
  return cursor.finish(first, { kind: 'Ifdef', symbol, consequent, alternate })
}
